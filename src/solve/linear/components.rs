//! Strongly connected components, by Tarjan's method with a stack of its own.

use super::Equation;
use crate::budget;

const UNSEEN: usize = 0;
const FINISHED: usize = usize::MAX;

/// Sets of unknowns, each of which depends only on itself and on those before it.
#[derive(Default)]
pub struct Components {
    members: Vec<usize>,
    ends: Vec<usize>,
}

impl Components {
    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        [0].iter()
            .chain(&self.ends)
            .zip(&self.ends)
            .map(|(&start, &end)| &self.members[start..end])
    }
}

pub fn in_order(equations: &[Equation]) -> Components {
    let mut components = Components::default();
    // For an open unknown, the lowest height in `open` that it is known to reach.
    let mut low = vec![UNSEEN; equations.len()];
    let (mut open, mut path) = (Vec::new(), Vec::new());
    for root in 0..equations.len() {
        if low[root] == UNSEEN {
            open.push(root);
            low[root] = open.len();
            path.push((root, open.len(), 0));
        }
        while let Some((unknown, height, next)) = path.last_mut() {
            budget::charge(10);
            match equations[*unknown].terms.get(*next) {
                Some(&(target, _)) if low[target] == UNSEEN => {
                    open.push(target);
                    low[target] = open.len();
                    path.push((target, open.len(), 0));
                }
                Some(&(target, _)) => {
                    low[*unknown] = low[*unknown].min(low[target]);
                    *next += 1;
                }
                None => {
                    if low[*unknown] == *height {
                        open[*height - 1..]
                            .iter()
                            .for_each(|&member| low[member] = FINISHED);
                        components.members.extend(open.drain(*height - 1..));
                        components.ends.push(components.members.len());
                    }
                    path.pop();
                }
            }
        }
    }
    components
}
