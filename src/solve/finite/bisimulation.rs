//! The coarsest partition of a weighted graph in which the nodes of a block send the same weight to every block.
//!
//! Merging each block gives a chain with the same answers: this is lumping (Kemeny and Snell 1960), or probabilistic
//! bisimulation (Larsen and Skou 1991). Blocks are split by the weight that their nodes send to a splitter, and the
//! largest piece of a block never becomes a splitter itself, so that each arc is visited O(log n) times (Hopcroft 1971;
//! for chains, Derisavi, Hermanns and Sanders 2003).

use std::ops::Range;

use crate::budget;
use crate::graph::Predecessors;
use crate::solve::modular::Remainder;

#[derive(Clone, Copy)]
pub struct WeightedArc {
    pub from: u32,
    pub to: u32,
    pub weight: Remainder,
}

/// A block for each node. Nodes with different labels stay apart.
pub fn coarsest(labels: &[u8], arcs: &[WeightedArc]) -> Vec<u32> {
    let target = |arc: usize| arcs.get(arc).map(|arc| arc.to as usize);
    let incoming = Predecessors::new(labels.len().max(arcs.len()), target);
    let mut partition = Partition::new(labels);
    let mut sent: Vec<Option<Remainder>> = vec![None; labels.len()];
    let mut senders: Vec<(u32, Remainder, u32)> = Vec::new();
    while let Some(splitter) = partition.splitters.pop() {
        partition.blocks[splitter].is_splitter = false;
        for &node in &partition.nodes[partition.blocks[splitter].places.clone()] {
            let arriving = incoming.of(node as usize);
            budget::charge(10 + 30 * arriving.len() as u64);
            for arc in arriving.map(|arc| arcs[arc]) {
                let total = sent[arc.from as usize].get_or_insert_with(|| {
                    senders.push((
                        partition.block_of[arc.from as usize],
                        Remainder(0),
                        arc.from,
                    ));
                    Remainder(0)
                });
                *total = *total + arc.weight;
            }
        }
        senders
            .iter_mut()
            .for_each(|(_, weight, node)| *weight = sent[*node as usize].take().unwrap_or(*weight));
        senders.retain(|&(block, ..)| partition.blocks[block as usize].places.len() > 1);
        senders.sort_unstable_by_key(|&(block, weight, _)| (block, weight));
        senders
            .chunk_by(|a, b| a.0 == b.0)
            .for_each(|of_one_block| partition.split(of_one_block));
        senders.clear();
    }
    partition.block_of
}

struct PartitionBlock {
    /// Where its nodes stand in [`Partition::nodes`].
    places: Range<usize>,
    is_splitter: bool,
}

struct Partition {
    nodes: Vec<u32>,
    place_of: Vec<u32>,
    block_of: Vec<u32>,
    blocks: Vec<PartitionBlock>,
    splitters: Vec<usize>,
}

impl Partition {
    fn new(labels: &[u8]) -> Partition {
        let mut nodes: Vec<u32> = (0..labels.len() as u32).collect();
        nodes.sort_by_key(|&node| labels[node as usize]);
        let (mut place_of, mut block_of, mut blocks) =
            (vec![0; labels.len()], vec![0; labels.len()], Vec::new());
        let mut place = 0;
        for alike in nodes.chunk_by(|&a, &b| labels[a as usize] == labels[b as usize]) {
            for &node in alike {
                (place_of[node as usize], block_of[node as usize]) =
                    (place as u32, blocks.len() as u32);
                place += 1;
            }
            blocks.push(PartitionBlock {
                places: place - alike.len()..place,
                is_splitter: true,
            });
        }
        Partition {
            nodes,
            place_of,
            block_of,
            splitters: (0..blocks.len()).collect(),
            blocks,
        }
    }

    /// Splits one block by the weights that some of its nodes send, which are sorted.
    fn split(&mut self, senders: &[(u32, Remainder, u32)]) {
        let (old, first_new) = (senders[0].0 as usize, self.blocks.len());
        for alike in senders.chunk_by(|a, b| a.1 == b.1) {
            if alike.len() < self.blocks[old].places.len() {
                self.split_off(old, alike.iter().map(|&(.., node)| node));
            }
        }
        let pieces = [old].into_iter().chain(first_new..self.blocks.len());
        let largest = pieces
            .clone()
            .max_by_key(|&piece| self.blocks[piece].places.len());
        let spared = if self.blocks[old].is_splitter {
            Some(old)
        } else {
            largest
        };
        for piece in pieces.filter(|&piece| Some(piece) != spared) {
            self.blocks[piece].is_splitter = true;
            self.splitters.push(piece);
        }
    }

    fn split_off(&mut self, old: usize, leaving: impl Iterator<Item = u32>) {
        let end = self.blocks[old].places.end;
        for node in leaving {
            self.blocks[old].places.end -= 1;
            let (place, last) = (
                self.place_of[node as usize] as usize,
                self.blocks[old].places.end,
            );
            self.place_of.swap(node as usize, self.nodes[last] as usize);
            self.nodes.swap(place, last);
            self.block_of[node as usize] = self.blocks.len() as u32;
        }
        self.blocks.push(PartitionBlock {
            places: self.blocks[old].places.end..end,
            is_splitter: false,
        });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Refines by whole signatures until nothing changes.
    fn naive(labels: &[u8], arcs: &[WeightedArc]) -> Vec<u32> {
        let mut blocks: Vec<u32> = labels.iter().map(|&label| label.into()).collect();
        for _ in 0..labels.len() {
            let mut signatures: Vec<_> = blocks
                .iter()
                .map(|&block| (block, BTreeMap::new()))
                .collect();
            for arc in arcs {
                let sum = signatures[arc.from as usize]
                    .1
                    .entry(blocks[arc.to as usize])
                    .or_insert(Remainder(0));
                *sum = *sum + arc.weight;
            }
            blocks = first_equal(&signatures);
        }
        blocks
    }

    fn first_equal<T: PartialEq>(items: &[T]) -> Vec<u32> {
        items
            .iter()
            .map(|item| items.iter().position(|other| other == item).unwrap() as u32)
            .collect()
    }

    #[test]
    fn agrees_with_naive_refinement() {
        let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(1);
        let (one, mut merges) = (Remainder(1), 0);
        for _ in 0..500 {
            let size = random.random_range(1..14u32);
            let labels: Vec<u8> = (0..size)
                .map(|_| random.random_ratio(1, 6).into())
                .collect();
            let mut arcs = Vec::new();
            for from in 0..size {
                let weights = if random.random_ratio(1, 2) {
                    vec![one, one]
                } else {
                    vec![one + one]
                };
                arcs.extend(weights.into_iter().map(|weight| WeightedArc {
                    from,
                    to: random.random_range(0..size),
                    weight,
                }));
            }
            let found = first_equal(&coarsest(&labels, &arcs));
            assert_eq!(found, naive(&labels, &arcs));
            merges += (0..)
                .zip(found)
                .filter(|&(node, first)| node != first)
                .count();
        }
        assert!(merges > 500);
    }
}
