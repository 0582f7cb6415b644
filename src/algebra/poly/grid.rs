//! Dense polynomials: a cell for every monomial up to given degrees.
//!
//! Numbering the cells turns several variables into one, and reading the cells as the digits of an integer turns a
//! product of polynomials into one of integers. Both steps are Kronecker's substitution (1882).

use std::sync::Arc;

use dashu_base::Sign;
use dashu_int::UBig;
use smallvec::SmallVec;

use super::Poly;
use super::limbs::{self, Limbs};
use crate::algebra::Int;
use crate::algebra::repr::{Exponents, KeyLayout};

/// Numbers the monomials so that multiplying them adds their numbers. The monomial 1 is cell 0.
pub struct DenseGrid {
    layout: Arc<KeyLayout>,
    degrees: Exponents,
    strides: SmallVec<[u32; 4]>,
}

impl DenseGrid {
    /// `None` if it would have more than `most` cells.
    pub fn new(layout: &Arc<KeyLayout>, degrees: &Exponents, most: usize) -> Option<DenseGrid> {
        let mut strides = SmallVec::from_elem(0, degrees.len());
        let mut size = 1usize;
        for (stride, &degree) in strides.iter_mut().zip(degrees).rev() {
            *stride = size as u32;
            size = size
                .checked_mul(degree as usize + 1)
                .filter(|&size| size <= most)?;
        }
        Some(DenseGrid {
            layout: layout.clone(),
            degrees: degrees.clone(),
            strides,
        })
    }

    /// The cell of each term, so in falling order.
    pub fn slots(&self, poly: &Poly) -> Vec<u32> {
        let own = &poly.0.layout;
        let mut slots = vec![0; poly.term_count()];
        for (field, position) in self.layout.positions(own).into_iter().enumerate() {
            let stride = self.strides[position];
            own.for_each_exponent(&poly.0.keys, field, &mut slots, |slot, exponent| {
                *slot += exponent * stride
            });
        }
        slots
    }

    /// The polynomial that has these cells from the slot `first` on.
    pub fn collect(&self, cells: &Limbs, first: usize) -> Poly {
        match (cells.width, self.layout.words) {
            (1, 1) => self.collect_with(cells, first, 1, 1),
            (2, 1) => self.collect_with(cells, first, 2, 1),
            (3, 1) => self.collect_with(cells, first, 3, 1),
            (width, words) => self.collect_with(cells, first, width, words),
        }
    }

    #[inline(always)]
    fn collect_with(&self, cells: &Limbs, first: usize, width: usize, key_words: usize) -> Poly {
        let count = cells
            .words
            .chunks_exact(width)
            .filter(|cell| !limbs::is_zero(cell))
            .count();
        if count == 0 {
            return Poly::zero();
        }
        let mut keys = Vec::with_capacity(count * key_words);
        let mut words = Vec::with_capacity(count * width);
        let last = (first + cells.words.len() / width - 1) as u32;
        let digits = self
            .strides
            .iter()
            .zip(&self.degrees)
            .map(|(stride, degree)| last / stride % (degree + 1));
        let (mut exponents, mut key): (Vec<u32>, _) = (digits.collect(), vec![0; key_words]);
        exponents
            .iter()
            .enumerate()
            .for_each(|(field, &degree)| self.layout.raise(&mut key, field, degree));
        for cell in cells.words.chunks_exact(width).rev() {
            if !limbs::is_zero(cell) {
                keys.extend_from_slice(&key[..key_words]);
                words.extend_from_slice(cell);
            }
            for (field, exponent) in exponents.iter_mut().enumerate().rev() {
                if *exponent > 0 {
                    *exponent -= 1;
                    self.layout.lower(&mut key, field, 1);
                    break;
                }
                *exponent = self.degrees[field];
                self.layout.raise(&mut key, field, *exponent);
            }
        }
        Poly::assemble(self.layout.clone(), keys, Limbs { width, words })
    }
}

pub fn lowest(slots: &[u32]) -> usize {
    slots[slots.len() - 1] as usize
}

/// The number of cells from the lowest term to the highest.
pub fn span(slots: &[u32]) -> usize {
    slots[0] as usize - lowest(slots) + 1
}

/// Kronecker's substitution: the one integer whose digits, each `width` words wide, are the cells from the
/// lowest term on.
pub fn pack(slots: &[u32], coefficients: &Limbs, width: usize) -> Int {
    let (first, length) = (lowest(slots), span(slots) * width);
    let mut parts = [vec![0; length], vec![0; length]];
    for (&slot, cell) in slots.iter().zip(coefficients.cells()) {
        let part = &mut parts[usize::from(limbs::is_negative(cell))];
        part[(slot as usize - first) * width..][..cell.len()]
            .copy_from_slice(&limbs::magnitude(cell));
    }
    Int::from(UBig::from_words(&parts[0])) - Int::from(UBig::from_words(&parts[1]))
}

/// The lowest `count` digits of `packed`, each taken as the remainder nearest to 0.
pub fn unpack(packed: &Int, count: usize, width: usize) -> Limbs {
    let (sign, words) = packed.as_sign_words();
    let mut cells = Limbs::zeros(count, width);
    cells
        .words
        .iter_mut()
        .zip(words)
        .for_each(|(target, &word)| *target = word);
    let mut carry = false;
    for cell in cells.words.chunks_exact_mut(width) {
        for word in cell.iter_mut() {
            (*word, carry) = word.overflowing_add(u64::from(carry));
        }
        carry |= limbs::is_negative(cell);
        if sign == Sign::Negative {
            limbs::negate(cell);
        }
    }
    cells
}
