//! A finite game, explored.

use super::positions::Positions;
use super::{Outcome, Position};
use crate::algebra::Value;

/// An index into [`Chain::values`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// A position, by its number in the chain.
    Position(u32),
    /// An index into [`Chain::outcomes`].
    Outcome(u32),
}

/// A move whose chance is not identically 0. A position's moves differ in target or in gains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub to: Node,
    pub chance: ValueId,
    /// Read through [`Chain::gain`]. Equal gains have equal numbers, and no gain at all has 0.
    pub gains: u32,
}

/// A finite game, explored and unmerged. Free positions are in it too, each with one edge of chance 1.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    pub(super) positions: Positions,
    pub(super) is_step: Vec<bool>,
    /// Where each position's edges end.
    pub(super) ends: Vec<usize>,
    pub(super) edges: Vec<Edge>,
    pub(super) values: Vec<Value>,
    pub(super) gains: Vec<Vec<Value>>,
    pub(super) outcomes: Vec<Outcome>,
}

impl Chain {
    pub fn size(&self) -> usize {
        self.ends.len()
    }

    pub fn position(&self, index: usize) -> Position {
        self.positions.get(index)
    }

    pub fn index_of(&self, position: &Position) -> Option<usize> {
        self.positions.find(position)
    }

    pub fn is_step(&self, index: usize) -> bool {
        self.is_step[index]
    }

    pub fn edges(&self, index: usize) -> &[Edge] {
        &self.edges[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    /// The positions that one move can lead to.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = usize> {
        self.edges(index).iter().filter_map(|edge| match edge.to {
            Node::Position(next) => Some(next as usize),
            Node::Outcome(_) => None,
        })
    }

    /// The distinct chances.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub fn chance(&self, edge: &Edge) -> &Value {
        &self.values[edge.chance.0 as usize]
    }

    /// What a tally gains along an edge.
    pub fn gain(&self, edge: &Edge, tally: usize) -> &Value {
        &self.gains[edge.gains as usize][tally]
    }

    /// The outcomes that can be reached.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }
}
