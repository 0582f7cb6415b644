//! Searches of a chain's graph.

use crate::budget;
use crate::model::{Chain, Node};

/// For each position, those that can move to it.
pub struct Predecessors {
    starts: Vec<u32>,
    sources: Vec<u32>,
}

/// The positions that `position` can move to.
pub fn successors(chain: &Chain, position: usize) -> impl Iterator<Item = usize> {
    chain
        .edges(position)
        .iter()
        .filter_map(|edge| match edge.to {
            Node::Position(to) => Some(to as usize),
            Node::Outcome(_) => None,
        })
}

impl Predecessors {
    pub fn new(chain: &Chain) -> Predecessors {
        let size = chain.size();
        let mut starts = vec![0u32; size + 1];
        (0..size)
            .flat_map(|from| successors(chain, from))
            .for_each(|to| starts[to] += 1);
        (0..size).for_each(|position| starts[position + 1] += starts[position]);
        budget::charge(10 * u64::from(starts[size]));
        let mut sources = vec![0; starts[size] as usize];
        for from in (0..size).rev() {
            for to in successors(chain, from) {
                starts[to] -= 1;
                sources[starts[to] as usize] = from as u32;
            }
        }
        Predecessors { starts, sources }
    }

    pub fn of(&self, position: usize) -> impl Iterator<Item = usize> {
        let range = self.starts[position] as usize..self.starts[position + 1] as usize;
        self.sources[range].iter().map(|&from| from as usize)
    }

    /// Whether each position can reach one that passes `is_goal`, in any number of moves.
    pub fn reaching(&self, is_goal: impl Fn(usize) -> bool) -> Vec<bool> {
        let size = self.starts.len() - 1;
        let mut marked = vec![false; size];
        flood(
            &mut marked,
            (0..size).filter(|&position| is_goal(position)),
            |position| self.of(position),
        );
        marked
    }
}

/// Whether each position can be reached from `start`.
pub fn reachable(chain: &Chain, start: usize) -> Vec<bool> {
    let mut marked = vec![false; chain.size()];
    flood(&mut marked, [start], |position| successors(chain, position));
    marked
}

/// Marks the seeds and all that `next` leads to from them, not passing through old marks. Returns the newly marked.
pub fn flood<I: Iterator<Item = usize>>(
    marked: &mut [bool],
    seeds: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> Vec<usize> {
    let mut is_new = |position: &usize| !std::mem::replace(&mut marked[*position], true);
    let mut found: Vec<usize> = seeds.into_iter().filter(&mut is_new).collect();
    let mut done = 0;
    while let Some(&position) = found.get(done) {
        budget::charge(20);
        found.extend(next(position).filter(&mut is_new));
        done += 1;
    }
    found
}

/// Whether a position can move at once to an outcome whose index passes `test`.
pub fn can_end(chain: &Chain, position: usize, test: impl Fn(usize) -> bool) -> bool {
    chain
        .edges(position)
        .iter()
        .any(|edge| matches!(edge.to, Node::Outcome(outcome) if test(outcome as usize)))
}
