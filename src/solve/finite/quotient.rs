//! A chain with its like positions merged.

use super::bisimulation::{WeightedArc, coarsest};
use super::fingerprint;
use crate::algebra::Value;
use crate::budget;
use crate::equation::Measure;
use crate::model::{Chain, Edge, Node, Total};

/// The nodes are the positions, and then two ends: one for plays that do not count, and one for those that do.
pub struct Quotient<'a> {
    chain: &'a Chain,
    measure: &'a Measure,
    /// The end that each outcome is.
    ends: Vec<u32>,
    class_of: Vec<u32>,
    /// A node of each class, which stands for itself.
    members: Vec<u32>,
}

impl<'a> Quotient<'a> {
    /// A position is merged with an end if `settled` says with which.
    pub fn new(
        chain: &'a Chain,
        measure: &'a Measure,
        settled: impl Fn(usize) -> Option<bool>,
    ) -> Quotient<'a> {
        let end = |outcome| chain.size() as u32 + u32::from(measure.counts(Some(outcome)));
        let ends = chain.outcomes().iter().map(end).collect();
        let mut quotient = Quotient {
            chain,
            measure,
            ends,
            class_of: Vec::new(),
            members: Vec::new(),
        };
        let stand_ins = quotient.stand_ins(settled);
        let mut labels: Vec<u8> = (0..chain.size())
            .map(|position| chain.is_step(position).into())
            .collect();
        labels.extend([2, 3]);
        let blocks = coarsest(&labels, &quotient.arcs(&stand_ins));
        let mut class_of_block = vec![None; labels.len()];
        for stand_in in stand_ins {
            let class =
                *class_of_block[blocks[stand_in as usize] as usize].get_or_insert_with(|| {
                    quotient.members.push(stand_in);
                    quotient.members.len() as u32 - 1
                });
            quotient.class_of.push(class);
        }
        quotient
    }

    fn target(&self, edge: &Edge) -> usize {
        match edge.to {
            Node::Position(position) => position as usize,
            Node::Outcome(outcome) => self.ends[outcome as usize] as usize,
        }
    }

    /// For each node, where play from it first meets a step, a gain or an end.
    fn stand_ins(&self, settled: impl Fn(usize) -> Option<bool>) -> Vec<u32> {
        let (chain, size) = (self.chain, self.chain.size());
        let next = |node: usize| match (settled(node), chain.edges(node)) {
            (Some(counts), _) => size + usize::from(counts),
            (_, [edge])
                if !chain.is_step(node) && self.measure.gain_along(chain, node, edge).is_zero() =>
            {
                self.target(edge)
            }
            _ => node,
        };
        let mut stand_ins: Vec<u32> = (0..size)
            .map(next)
            .chain([size, size + 1])
            .map(|node| node as u32)
            .collect();
        // Free visits form no loop, so this doubling of the pointers ends.
        for _ in 0..u32::BITS {
            budget::charge(5 * size as u64);
            let mut has_changed = false;
            for node in (0..size).rev() {
                let further = stand_ins[stand_ins[node] as usize];
                has_changed |= std::mem::replace(&mut stand_ins[node], further) != further;
            }
            if !has_changed {
                break;
            }
        }
        stand_ins
    }

    fn arcs(&self, stand_ins: &[u32]) -> Vec<WeightedArc> {
        let chances = fingerprint::of_values(self.chain.values());
        let mut arcs = Vec::new();
        for from in
            (0..self.chain.size()).filter(|&position| stand_ins[position] as usize == position)
        {
            for edge in self.chain.edges(from) {
                let mut weight = chances[edge.chance.0 as usize];
                if let Some(Total::Tally(tally)) = self.measure.total() {
                    weight = weight * fingerprint::of_label(self.chain.gain(edge, tally));
                }
                arcs.push(WeightedArc {
                    from: from as u32,
                    to: stand_ins[self.target(edge)],
                    weight,
                });
            }
        }
        arcs
    }

    pub fn size(&self) -> usize {
        self.members.len()
    }

    /// A position of the class; or, if the class is an end, whether plays that reach it count.
    pub fn member(&self, class: usize) -> Result<usize, bool> {
        let node = self.members[class] as usize;
        node.checked_sub(self.chain.size())
            .map_or(Ok(node), |end| Err(end == 1))
    }

    /// The terms of a class's equation for one order: each as a class, an order and a weight, sorted by class.
    pub fn terms(&self, class: usize, order: usize) -> Vec<(usize, usize, Value)> {
        let Ok(position) = self.member(class) else {
            return Vec::new();
        };
        let (chain, mut terms) = (self.chain, Vec::new());
        for edge in chain.edges(position) {
            budget::charge(50);
            let (to, gain) = (
                self.class_of[self.target(edge)] as usize,
                self.measure.gain_along(chain, position, edge),
            );
            let weights =
                self.measure
                    .weights(order, chain.is_step(position), chain.chance(edge), &gain);
            terms.extend(weights.map(|(lower, weight)| (to, lower, weight)));
        }
        terms.sort_by_key(|&(to, ..)| to);
        terms
    }

    /// Each position's class.
    pub fn into_classes(mut self) -> Vec<u32> {
        self.class_of.truncate(self.chain.size());
        self.class_of
    }
}
