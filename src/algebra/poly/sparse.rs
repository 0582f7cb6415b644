//! Sparse polynomials: a cell for each monomial that turns up.

use std::sync::Arc;

use super::Poly;
use super::limbs::{self, Limbs};
use crate::algebra::repr::KeyLayout;

const VACANT: u32 = u32::MAX;

/// Numbers keys in order of first appearance. The table holds numbers only, so a key of any length is stored once.
/// Probing it is the inner loop of a sparse product, and so it is written out here.
pub struct Monomials {
    words: usize,
    count: usize,
    keys: Vec<u64>,
    table: Vec<u32>,
}

impl Monomials {
    pub fn new(words: usize, expected: usize) -> Monomials {
        let table = vec![VACANT; (2 * expected + 2).next_power_of_two()];
        Monomials {
            words,
            count: 0,
            keys: Vec::with_capacity(expected * words),
            table,
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of the product of two monomials.
    #[inline]
    pub fn slot_of_product(&mut self, a: &[u64], b: &[u64]) -> usize {
        self.keys.extend(a.iter().zip(b).map(|(a, b)| a + b));
        let place = self.place(self.count);
        if self.table[place] != VACANT {
            self.keys.truncate(self.count * self.words);
            return self.table[place] as usize;
        }
        self.table[place] = self.count as u32;
        self.count += 1;
        if 2 * self.count > self.table.len() {
            self.grow();
        }
        self.count - 1
    }

    /// The polynomial that has these cells as the coefficients of the monomials.
    pub fn collect(&self, layout: Arc<KeyLayout>, cells: &Limbs) -> Poly {
        let mut order: Vec<usize> = (0..self.count)
            .filter(|&slot| !limbs::is_zero(cells.cell(slot)))
            .collect();
        // The keys arrive in sorted runs, which a stable sort merges.
        if self.words == 1 {
            order.sort_by_key(|&slot| std::cmp::Reverse(self.keys[slot]));
        } else {
            order.sort_by(|&a, &b| self.key(b).cmp(self.key(a)));
        }
        let keys = order
            .iter()
            .flat_map(|&slot| self.key(slot))
            .copied()
            .collect();
        let words = order
            .iter()
            .flat_map(|&slot| cells.cell(slot))
            .copied()
            .collect();
        Poly::assemble(
            layout,
            keys,
            Limbs {
                width: cells.width,
                words,
            },
        )
    }

    #[inline]
    fn key(&self, slot: usize) -> &[u64] {
        &self.keys[slot * self.words..][..self.words]
    }

    /// Where the key in `slot` is in the table, or else where it belongs.
    #[inline]
    fn place(&self, slot: usize) -> usize {
        let key = self.key(slot);
        let hash = key.iter().fold(0u64, |hash, word| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9)
        });
        let mut place = (hash >> (64 - self.table.len().ilog2())) as usize;
        while self.table[place] != VACANT && !self.key(self.table[place] as usize).iter().eq(key) {
            place = (place + 1) & (self.table.len() - 1);
        }
        place
    }

    fn grow(&mut self) {
        self.table = vec![VACANT; 4 * self.table.len()];
        for slot in 0..self.count {
            let place = self.place(slot);
            self.table[place] = slot as u32;
        }
    }
}
