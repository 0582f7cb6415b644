//! Arithmetic modulo the prime 2⁶¹ − 1.

use std::ops::{Add, Mul, Sub};

use dashu_base::Sign;

use super::limbs;
use crate::algebra::Int;
use crate::budget::{self, Work};

pub const PRIME: u64 = (1 << 61) - 1;

/// A remainder, from 0 to [`PRIME`] − 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Residue(u64);

impl Residue {
    pub const ZERO: Residue = Residue(0);
    pub const ONE: Residue = Residue(1);

    #[inline]
    pub fn new(n: u128) -> Residue {
        let folded = (n as u64 & PRIME) + ((n >> 61) as u64 & PRIME) + (n >> 122) as u64;
        Residue::below_twice((folded & PRIME) + (folded >> 61))
    }

    pub fn of(n: &Int) -> Residue {
        let (sign, words) = n.as_sign_words();
        let size = words.iter().rev().fold(Residue::ZERO, Residue::then_word);
        if sign == Sign::Negative {
            Residue::ZERO - size
        } else {
            size
        }
    }

    #[inline]
    pub(super) fn of_cell(cell: &[u64]) -> Residue {
        cell.iter().rev().fold(
            Residue(limbs::sign_fill(cell) & (PRIME - 1)),
            Residue::then_word,
        )
    }

    pub fn get(self) -> u64 {
        self.0
    }

    pub fn pow(self, exponent: u64) -> Residue {
        (0..u64::BITS - exponent.leading_zeros())
            .rev()
            .fold(Residue::ONE, |power, bit| {
                if exponent >> bit & 1 == 1 {
                    power * power * self
                } else {
                    power * power
                }
            })
    }

    pub fn inverse(self) -> Option<Residue> {
        (self != Residue::ZERO).then(|| self.pow(PRIME - 2))
    }

    /// Appends a less significant word; 2⁶⁴ is 8 here.
    #[inline]
    fn then_word(self, word: &u64) -> Residue {
        let shifted = self.0 << 3;
        let folded = (shifted & PRIME) + (shifted >> 61) + (word & PRIME) + (word >> 61);
        Residue::below_twice((folded & PRIME) + (folded >> 61))
    }

    #[inline]
    fn below_twice(n: u64) -> Residue {
        Residue(n.min(n.wrapping_sub(PRIME)))
    }
}

impl Add for Residue {
    type Output = Residue;
    #[inline]
    fn add(self, other: Residue) -> Residue {
        Residue::below_twice(self.0 + other.0)
    }
}

impl Sub for Residue {
    type Output = Residue;
    #[inline]
    fn sub(self, other: Residue) -> Residue {
        Residue::below_twice(self.0 + PRIME - other.0)
    }
}

impl Mul for Residue {
    type Output = Residue;
    #[inline]
    fn mul(self, other: Residue) -> Residue {
        let product = u128::from(self.0) * u128::from(other.0);
        Residue::below_twice((product as u64 & PRIME) + (product >> 61) as u64)
    }
}

/// The degree of the gcd of two polynomials in one variable, whose constant terms come first.
pub fn gcd_degree(a: &[Residue], b: &[Residue]) -> usize {
    let trim = |poly: &mut Vec<Residue>| {
        poly.truncate(
            poly.iter()
                .rposition(|&c| c != Residue::ZERO)
                .map_or(0, |i| i + 1),
        )
    };
    let (mut a, mut b) = (a.to_vec(), b.to_vec());
    trim(&mut a);
    trim(&mut b);
    while b.len() > 1 {
        let lead = b[b.len() - 1];
        // Scaling the dividend at each step costs less than an inverse, unless there is much to scale.
        let steps = (a.len() + 1).saturating_sub(b.len());
        let inverse = if steps * a.len() > 200 {
            lead.inverse()
        } else {
            None
        };
        while a.len() >= b.len() {
            let mut top = a.pop().unwrap_or_default();
            if top == Residue::ZERO {
                continue;
            }
            budget::charge(2 * b.len() as Work);
            match inverse {
                Some(inverse) => top = top * inverse,
                None => a.iter_mut().for_each(|c| *c = *c * lead),
            }
            let start = a.len() + 1 - b.len();
            a[start..]
                .iter_mut()
                .zip(&b)
                .for_each(|(c, &d)| *c = *c - top * d);
        }
        trim(&mut a);
        std::mem::swap(&mut a, &mut b);
    }
    if b.is_empty() {
        a.len().saturating_sub(1)
    } else {
        0
    }
}
