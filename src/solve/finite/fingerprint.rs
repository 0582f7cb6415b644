//! Values at one fixed point, modulo a prime, so that sums of chances are compared at the cost of a word.
//!
//! Two different sums share a fingerprint about once in 2⁶² times, and then the kernel rejects the candidate.

use std::hash::{BuildHasher, Hash};
use std::ops::{Add, Mul};

use rustc_hash::FxBuildHasher;

use crate::algebra::{Int, Poly, Value};
use crate::budget;

const PRIME: u64 = (1 << 62) - 57;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub const ZERO: Fingerprint = Fingerprint(0);
    pub const ONE: Fingerprint = Fingerprint(1);

    /// A fingerprint that bears no relation to any other.
    pub fn of_label(label: &impl Hash) -> Fingerprint {
        // The hash is nearly linear in its input, so it is scrambled.
        let hash = FxBuildHasher.hash_one((label, 1u8));
        Fingerprint(
            (hash ^ hash >> 31)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(29)
                % PRIME,
        )
        .pow(3)
    }

    pub fn of_values(values: &[Value]) -> Vec<Fingerprint> {
        let parts = |value: &Value| match value.as_rational() {
            Some(number) => (
                Fingerprint::of_integer(number.numer()),
                Fingerprint::of_integer(number.denom()),
            ),
            None => (
                Fingerprint::of_poly(&value.numerator()),
                Fingerprint::of_poly(&value.denominator()),
            ),
        };
        // One inversion serves all the denominators.
        let (mut fractions, mut product): (Vec<_>, _) =
            (values.iter().map(parts).collect(), Fingerprint::ONE);
        for (top, bottom) in &mut fractions {
            (*top, product) = (*top * product, product * *bottom);
        }
        let mut inverse = product.pow(PRIME - 2);
        for (top, bottom) in fractions.iter_mut().rev() {
            (*top, inverse) = (*top * inverse, inverse * *bottom);
        }
        fractions
            .into_iter()
            .map(|(quotient, _)| quotient)
            .collect()
    }

    fn of_integer(n: &Int) -> Fingerprint {
        budget::charge(100);
        Fingerprint((n % PRIME as i64).rem_euclid(PRIME as i64) as u64)
    }

    fn of_poly(poly: &Poly) -> Fingerprint {
        poly.terms()
            .iter()
            .fold(Fingerprint::ZERO, |sum, (coefficient, powers)| {
                let powers = powers
                    .iter()
                    .map(|(atom, power)| Fingerprint::of_label(atom).pow((*power).into()));
                sum + powers.fold(Fingerprint::of_integer(coefficient), Mul::mul)
            })
    }

    fn pow(self, exponent: u64) -> Fingerprint {
        let bits = (0..u64::BITS - exponent.leading_zeros())
            .rev()
            .map(|bit| exponent >> bit & 1 == 1);
        bits.fold(Fingerprint::ONE, |power, bit| {
            if bit {
                power * power * self
            } else {
                power * power
            }
        })
    }
}

impl Add for Fingerprint {
    type Output = Fingerprint;
    fn add(self, other: Fingerprint) -> Fingerprint {
        let sum = self.0 + other.0;
        Fingerprint(sum.checked_sub(PRIME).unwrap_or(sum))
    }
}

impl Mul for Fingerprint {
    type Output = Fingerprint;
    fn mul(self, other: Fingerprint) -> Fingerprint {
        Fingerprint((u128::from(self.0) * u128::from(other.0) % u128::from(PRIME)) as u64)
    }
}
