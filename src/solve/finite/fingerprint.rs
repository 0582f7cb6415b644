//! Values at one fixed point, modulo a prime, so that sums of chances are compared at the cost of a word.
//!
//! Two different sums share a fingerprint about once in 2⁶² times, and then the kernel rejects the candidate.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::algebra::{Poly, Value};
use crate::budget;
use crate::solve::modular::{PRIME, Remainder};

/// A fingerprint that bears no relation to any other.
pub fn of_label(label: &impl Hash) -> Remainder {
    // The hash is nearly linear in its input, so it is scrambled.
    let hash = FxBuildHasher.hash_one((label, 1u8));
    let scrambled = (hash ^ hash >> 31)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .rotate_left(29);
    Remainder(scrambled % PRIME).pow(3)
}

pub fn of_values(values: &[Value]) -> Vec<Remainder> {
    budget::charge(200 * values.len() as u64);
    let parts = |value: &Value| match value.as_rational() {
        Some(number) => (Remainder::of(number.numer()), Remainder::of(number.denom())),
        None => (of_poly(&value.numerator()), of_poly(&value.denominator())),
    };
    // One inversion serves all the denominators (Montgomery 1987).
    let (mut fractions, mut product): (Vec<_>, _) =
        (values.iter().map(parts).collect(), Remainder(1));
    for (top, bottom) in &mut fractions {
        (*top, product) = (*top * product, product * *bottom);
    }
    let mut inverse = product.inverse();
    for (top, bottom) in fractions.iter_mut().rev() {
        (*top, inverse) = (*top * inverse, inverse * *bottom);
    }
    fractions
        .into_iter()
        .map(|(quotient, _)| quotient)
        .collect()
}

fn of_poly(poly: &Poly) -> Remainder {
    budget::charge(100 * poly.term_count() as u64);
    poly.terms()
        .iter()
        .fold(Remainder(0), |sum, (coefficient, powers)| {
            let powers = powers
                .iter()
                .map(|(atom, power)| of_label(atom).pow((*power).into()));
            sum + powers.fold(Remainder::of(coefficient), |product, power| product * power)
        })
}
