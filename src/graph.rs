//! Searches of a directed graph whose nodes are the numbers below `size`, and whose arcs a function gives.
//!
//! These are our own because they charge their work to the budget, never recurse, and need no copy of a chain of a
//! million positions.

use crate::budget;

/// Marks the seeds and all that `next` leads to from them, not passing through old marks.
/// Returns the newly marked, in breadth-first order.
pub fn flood<I: IntoIterator<Item = usize>>(
    marked: &mut [bool],
    seeds: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> Vec<usize> {
    let mut is_new = |node: &usize| !std::mem::replace(&mut marked[*node], true);
    let mut found: Vec<usize> = seeds.into_iter().filter(&mut is_new).collect();
    let mut done = 0;
    while let Some(&node) = found.get(done) {
        budget::charge(20);
        found.extend(next(node).into_iter().filter(&mut is_new));
        done += 1;
    }
    found
}

/// Whether each node can be reached from a seed, in any number of moves.
pub fn reachable<I: IntoIterator<Item = usize>>(
    size: usize,
    seeds: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> Vec<bool> {
    let mut marked = vec![false; size];
    flood(&mut marked, seeds, next);
    marked
}

/// For each node, those with an arc to it, in rising order.
pub struct Predecessors {
    starts: Vec<u32>,
    sources: Vec<u32>,
}

impl Predecessors {
    pub fn new<I: IntoIterator<Item = usize>>(size: usize, next: impl Fn(usize) -> I) -> Self {
        let mut starts = vec![0u32; size + 1];
        (0..size).flat_map(&next).for_each(|to| starts[to] += 1);
        (0..size).for_each(|node| starts[node + 1] += starts[node]);
        budget::charge(10 * u64::from(starts[size]));
        let mut sources = vec![0; starts[size] as usize];
        for from in (0..size).rev() {
            for to in next(from) {
                starts[to] -= 1;
                sources[starts[to] as usize] = from as u32;
            }
        }
        Predecessors { starts, sources }
    }

    pub fn of(&self, node: usize) -> impl ExactSizeIterator<Item = usize> {
        let range = self.starts[node] as usize..self.starts[node + 1] as usize;
        self.sources[range].iter().map(|&from| from as usize)
    }

    /// Whether each node can reach one that passes `is_goal`, in any number of moves.
    pub fn reaching(&self, is_goal: impl Fn(usize) -> bool) -> Vec<bool> {
        let size = self.starts.len() - 1;
        let goals = (0..size).filter(|&node| is_goal(node));
        reachable(size, goals, |node| self.of(node))
    }
}

/// Strongly connected components, each of which leads only into itself and into those before it.
#[derive(Default)]
pub struct Components {
    members: Vec<usize>,
    ends: Vec<usize>,
}

impl Components {
    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        let bounds = [0].iter().chain(&self.ends).zip(&self.ends);
        bounds.map(|(&start, &end)| &self.members[start..end])
    }
}

/// In a depth-first search, a node that reaches no earlier open node closes a component (Tarjan 1972).
pub fn components<I: IntoIterator<Item = usize>>(
    size: usize,
    next: impl Fn(usize) -> I,
) -> Components {
    const UNSEEN: usize = 0;
    const CLOSED: usize = usize::MAX;
    let mut components = Components::default();
    // For an open node, the lowest height in `open` that it is known to reach.
    let mut low = vec![UNSEEN; size];
    let (mut open, mut path) = (Vec::new(), Vec::new());
    for root in 0..size {
        let mut entering = Some(root).filter(|&root| low[root] == UNSEEN);
        loop {
            if let Some(node) = entering.take() {
                open.push(node);
                low[node] = open.len();
                path.push((node, open.len(), next(node).into_iter().peekable()));
            }
            let Some((node, height, targets)) = path.last_mut() else {
                break;
            };
            budget::charge(10);
            match targets.peek() {
                Some(&target) if low[target] == UNSEEN => entering = Some(target),
                Some(&target) => {
                    low[*node] = low[*node].min(low[target]);
                    targets.next();
                }
                None => {
                    if low[*node] == *height {
                        let members = open.drain(*height - 1..);
                        components
                            .members
                            .extend(members.inspect(|&member| low[member] = CLOSED));
                        components.ends.push(components.members.len());
                    }
                    path.pop();
                }
            }
        }
    }
    components
}
