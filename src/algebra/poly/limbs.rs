//! A polynomial's coefficients, side by side in one allocation.

use std::borrow::Cow;

use dashu_base::{BitTest, DivRem, Sign};
use dashu_int::UBig;
use smallvec::SmallVec;

use crate::algebra::Int;

/// Integers in two's complement, each of `width` words, the least significant word first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Limbs {
    pub width: usize,
    pub words: Vec<u64>,
}

/// The words that hold a sign and this many bits.
pub fn width_for(bits: usize) -> usize {
    bits / 64 + 1
}

impl Limbs {
    pub fn zeros(count: usize, width: usize) -> Limbs {
        Limbs {
            width,
            words: vec![0; count * width],
        }
    }

    pub fn from_ints<'a>(ints: impl Iterator<Item = &'a Int> + Clone) -> Limbs {
        let (count, bits) = ints.clone().fold((0, 0), |(count, bits), n| {
            (count + 1, n.bit_len().max(bits))
        });
        super::limits::check_size(count, width_for(bits));
        let mut limbs = Limbs::zeros(count, width_for(bits));
        for (cell, n) in limbs.words.chunks_exact_mut(limbs.width).zip(ints) {
            write(cell, n);
        }
        limbs
    }

    #[inline]
    pub fn cell(&self, index: usize) -> &[u64] {
        &self.words[index * self.width..][..self.width]
    }

    pub fn cells(&self) -> std::slice::ChunksExact<'_, u64> {
        self.words.chunks_exact(self.width)
    }

    /// The least b such that every integer lies in [−2ᵇ, 2ᵇ).
    pub fn bits(&self) -> usize {
        let (mut top, mut union) = (0, 0);
        for cell in self.cells() {
            let fill = sign_fill(cell);
            match (top + 1..self.width).rev().find(|&i| cell[i] != fill) {
                Some(higher) => (top, union) = (higher, cell[higher] ^ fill),
                None => union |= cell[top] ^ fill,
            }
        }
        64 * top + (64 - union.leading_zeros() as usize)
    }

    /// The same integers in another width, which must hold them.
    pub fn resized(&self, width: usize) -> Cow<'_, Limbs> {
        if width == self.width {
            return Cow::Borrowed(self);
        }
        let mut resized = Limbs::zeros(self.words.len() / self.width, width);
        for (new, old) in resized.words.chunks_exact_mut(width).zip(self.cells()) {
            let fill = sign_fill(old);
            new.iter_mut()
                .enumerate()
                .for_each(|(i, word)| *word = old.get(i).copied().unwrap_or(fill));
        }
        Cow::Owned(resized)
    }
}

/// All ones for a negative integer, and otherwise 0.
#[inline]
pub fn sign_fill(cell: &[u64]) -> u64 {
    (cell[cell.len() - 1] as i64 >> 63) as u64
}

#[inline]
pub fn is_negative(cell: &[u64]) -> bool {
    sign_fill(cell) != 0
}

#[inline]
pub fn is_zero(cell: &[u64]) -> bool {
    cell.iter().all(|&word| word == 0)
}

#[inline]
pub fn negate(cell: &mut [u64]) {
    let mut carry = true;
    for word in cell {
        (*word, carry) = (!*word).overflowing_add(u64::from(carry));
    }
}

/// The absolute value.
#[inline]
pub fn magnitude(cell: &[u64]) -> SmallVec<[u64; 8]> {
    let mut words = SmallVec::from_slice(cell);
    if is_negative(cell) {
        negate(&mut words);
    }
    words
}

pub fn read(cell: &[u64]) -> Int {
    match *cell {
        [word] => Int::from(word as i64),
        [low, high] => Int::from((u128::from(high) << 64 | u128::from(low)) as i128),
        _ if is_negative(cell) => -Int::from(UBig::from_words(&magnitude(cell))),
        _ => UBig::from_words(cell).into(),
    }
}

/// Writes `n` into a cell of zeros that is wide enough.
pub fn write(cell: &mut [u64], n: &Int) {
    let (sign, words) = n.as_sign_words();
    cell[..words.len()].copy_from_slice(words);
    if sign == Sign::Negative {
        negate(cell);
    }
}

/// Adds `factor` times `cell` to `sum`, or subtracts it, and drops what does not fit.
#[inline(always)]
pub fn add_multiple<const SUBTRACT: bool>(sum: &mut [u64], cell: &[u64], factor: u64) {
    let mut carry = 0u64;
    // Not `zip`, which is inlined in full only by link-time optimisation.
    let cell = &cell[..sum.len()];
    for (i, target) in sum.iter_mut().enumerate() {
        let product = u128::from(cell[i]) * u128::from(factor) + u128::from(carry);
        let (low, over) = if SUBTRACT {
            target.overflowing_sub(product as u64)
        } else {
            target.overflowing_add(product as u64)
        };
        *target = low;
        carry = ((product >> 64) as u64).wrapping_add(u64::from(over));
    }
}

/// Adds `factor` times each of `cells` to the cell of `sums` that `slots` names. Both have one width.
#[inline]
pub fn scatter(
    sums: &mut Limbs,
    slots: impl Iterator<Item = usize> + Clone,
    cells: &Limbs,
    factor: &[u64],
) {
    let negative = is_negative(factor);
    for (shift, &word) in magnitude(factor)
        .iter()
        .enumerate()
        .take(sums.width)
        .filter(|(_, word)| **word != 0)
    {
        let (width, sums, slots) = (sums.width, &mut sums.words[..], slots.clone());
        // A width that is known at compile time unrolls the inner loop.
        match (width, shift) {
            (1, 0) => scatter_word(sums, slots, &cells.words, (1, 0), word, negative),
            (2, 0) => scatter_word(sums, slots, &cells.words, (2, 0), word, negative),
            (3, 0) => scatter_word(sums, slots, &cells.words, (3, 0), word, negative),
            (4, 0) => scatter_word(sums, slots, &cells.words, (4, 0), word, negative),
            shape => scatter_word(sums, slots, &cells.words, shape, word, negative),
        }
    }
}

#[inline(always)]
fn scatter_word(
    sums: &mut [u64],
    slots: impl Iterator<Item = usize>,
    cells: &[u64],
    (width, shift): (usize, usize),
    factor: u64,
    negative: bool,
) {
    let mut cells = cells.chunks_exact(width);
    for slot in slots {
        let Some(cell) = cells.next() else { return };
        let sum = &mut sums[slot * width + shift..][..width - shift];
        if negative {
            add_multiple::<true>(sum, cell, factor)
        } else {
            add_multiple::<false>(sum, cell, factor)
        }
    }
}

/// The quotient, if nothing is left over.
pub fn exactly(n: Int, divisor: &Int) -> Option<Int> {
    let (quotient, remainder) = n.div_rem(divisor);
    remainder.is_zero().then_some(quotient)
}
