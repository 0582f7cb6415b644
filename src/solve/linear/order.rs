//! The order of elimination, by minimum degree (Tinney and Walker 1967): eliminating an unknown joins all its
//! neighbours, so always take one that has the fewest.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::lu::SparseRow;
use crate::budget::{self, Work};

type Neighbours = SmallVec<[u32; 4]>;

pub struct EliminationOrder {
    /// Each unknown's turn.
    turns: Vec<usize>,
    /// How many entries the elimination will update, hubs aside.
    updates: usize,
}

impl EliminationOrder {
    /// Whether elimination does much more for each unknown than it does on a chain or a narrow strip.
    pub fn has_fill(&self) -> bool {
        self.updates > 8 * self.turns.len()
    }

    /// The system with its unknowns numbered by their turns.
    pub fn arrange<T, C>(
        &self,
        mut rows: Vec<SparseRow<T>>,
        mut constants: Vec<C>,
    ) -> (Vec<SparseRow<T>>, Vec<C>) {
        rows.iter_mut()
            .flatten()
            .for_each(|(column, _)| *column = self.turns[*column]);
        let mut turns = self.turns.clone();
        for place in 0..turns.len() {
            while turns[place] != place {
                let turn = turns[place];
                rows.swap(place, turn);
                constants.swap(place, turn);
                turns.swap(place, turn);
            }
        }
        (rows, constants)
    }

    /// Undoes [`EliminationOrder::arrange`] for the solution.
    pub fn restore<C: Clone>(&self, solution: Vec<C>) -> Vec<C> {
        self.turns
            .iter()
            .map(|&turn| solution[turn].clone())
            .collect()
    }
}

/// Minimum degree, on the graph with its arrows taken both ways.
pub fn fill_reducing<T>(rows: &[SparseRow<T>]) -> EliminationOrder {
    let mut graph = undirected(rows);
    // A hub, such as the state to which every failure returns, would be visited at each step. It goes last.
    let crowd = 16.max(4 * rows.len().isqrt());
    let hubs: Vec<bool> = graph
        .iter()
        .map(|neighbours| neighbours.len() > crowd)
        .collect();
    graph
        .iter_mut()
        .for_each(|neighbours| neighbours.retain(|other| !hubs[*other as usize]));

    let mut queue = DegreeQueue::default();
    (0..rows.len())
        .rev()
        .filter(|&node| !hubs[node])
        .for_each(|node| queue.push(graph[node].len(), node));
    let (mut turns, mut taken) = (vec![usize::MAX; rows.len()], 0);
    let (mut merged, mut updates) = (Vec::new(), 0);
    while let Some((degree, node)) = queue.pop() {
        if turns[node] != usize::MAX || graph[node].len() != degree {
            continue;
        }
        (turns[node], taken) = (taken, taken + 1);
        let clique = std::mem::take(&mut graph[node]);
        updates += degree * degree;
        for &other in &clique {
            let neighbours = &mut graph[other as usize];
            budget::charge(30 + 3 * (neighbours.len() + clique.len()) as Work);
            union(neighbours, &clique, &mut merged);
            let before = neighbours.len();
            neighbours.clear();
            neighbours.extend(
                merged
                    .iter()
                    .copied()
                    .filter(|&n| n != other && n as usize != node),
            );
            if neighbours.len() != before {
                queue.push(neighbours.len(), other as usize);
            }
        }
    }
    turns
        .iter_mut()
        .filter(|turn| **turn == usize::MAX)
        .zip(taken..)
        .for_each(|(turn, next)| *turn = next);
    EliminationOrder { turns, updates }
}

fn undirected<T>(rows: &[SparseRow<T>]) -> Vec<Neighbours> {
    let mut graph = vec![Neighbours::new(); rows.len()];
    for (node, row) in rows.iter().enumerate() {
        budget::charge(30 * row.len() as Work);
        for &(other, _) in row.iter().filter(|(other, _)| *other != node) {
            graph[node].push(other as u32);
            graph[other].push(node as u32);
        }
    }
    for neighbours in &mut graph {
        neighbours.sort_unstable();
        neighbours.dedup();
    }
    graph
}

/// Merges two sorted sets.
fn union(a: &[u32], b: &[u32], merged: &mut Vec<u32>) {
    merged.clear();
    let (mut i, mut j) = (0, 0);
    while let (Some(&x), Some(&y)) = (a.get(i), b.get(j)) {
        merged.push(x.min(y));
        (i, j) = (i + usize::from(x <= y), j + usize::from(y <= x));
    }
    merged.extend(a[i..].iter().chain(&b[j..]));
}

/// Nodes by degree. Among equals the longest waiting goes first, so that eliminated regions grow evenly.
#[derive(Default)]
struct DegreeQueue {
    buckets: Vec<VecDeque<usize>>,
    least: usize,
}

impl DegreeQueue {
    fn push(&mut self, degree: usize, node: usize) {
        if degree >= self.buckets.len() {
            self.buckets.resize_with(degree + 1, VecDeque::new);
        }
        self.buckets[degree].push_back(node);
        self.least = self.least.min(degree);
    }

    fn pop(&mut self) -> Option<(usize, usize)> {
        loop {
            match self.buckets.get_mut(self.least)?.pop_front() {
                Some(node) => return Some((self.least, node)),
                None => self.least += 1,
            }
        }
    }
}
