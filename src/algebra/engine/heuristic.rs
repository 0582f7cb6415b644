//! The heuristic gcd (Char, Geddes and Gonnet, 1989): put a large power of 2 for an atom, take the gcd of the
//! results, and read the polynomial off its digits. A candidate that divides both is the gcd.

use dashu_base::BitTest;
use num_integer::Integer;

use super::crates::atoms_of_both;
use super::modular;
use crate::algebra::{Atom, Int, Poly};
use crate::budget::{self, Work};

/// The work that [`gcd`] takes, roughly. It depends on the degrees, however few the terms are.
pub fn work(a: &Poly, b: &Poly) -> Work {
    let atoms = atoms_of_both(a, b);
    let mut lengths = atoms
        .iter()
        .map(|atom| Work::from(a.degree(atom).max(b.degree(atom))) + 1);
    let last = lengths.next_back().unwrap_or(1);
    let words = lengths.fold(a.bits().max(b.bits()) as Work + 8, Work::saturating_mul) / 64 + 1;
    words
        .saturating_mul(last)
        .saturating_mul(4 * last + 6 * words)
}

/// The gcd of two primitive polynomials, if this method finds it.
pub fn gcd(a: &Poly, b: &Poly) -> Option<Poly> {
    if a.is_constant() || b.is_constant() {
        return Some(Poly::one());
    }
    let [atom, others @ ..] = &atoms_of_both(a, b)[..] else {
        return None;
    };
    if others.is_empty() {
        return modular::gcd(a, b, atom);
    }
    // The base must be more than twice the coefficients of one of the two.
    let least = a.bits().min(b.bits()) + 8;
    [least, least + 13, 2 * least + 1]
        .into_iter()
        .find_map(|bits| {
            let [(left_content, left), (right_content, right)] =
                [a, b].map(|poly| at(poly, atom, bits).primitive());
            if left.is_zero() || right.is_zero() {
                return None;
            }
            let image = gcd(&left, &right)?.scaled(&left_content.gcd(&right_content));
            let candidate = from_digits(&image, atom, bits).primitive().1;
            (a.quotient(&candidate).is_some() && b.quotient(&candidate).is_some())
                .then_some(candidate)
        })
}

/// `poly` with 2 to the power `bits` for `atom`.
fn at(poly: &Poly, atom: &Atom, bits: usize) -> Poly {
    Poly::from_terms(poly.terms().into_iter().map(|(n, mut powers)| {
        let exponent = powers
            .iter()
            .position(|(other, _)| other == atom)
            .map_or(0, |place| powers.remove(place).1);
        budget::charge((exponent as usize * bits / 32) as Work);
        (n << (exponent as usize * bits), powers)
    }))
}

/// Undoes [`at`], taking each digit as the remainder nearest to 0.
fn from_digits(poly: &Poly, atom: &Atom, bits: usize) -> Poly {
    let (half, mask) = (Int::ONE << (bits - 1), (Int::ONE << bits) - Int::ONE);
    let mut terms = Vec::new();
    for (mut n, powers) in poly.terms() {
        let mut exponent = 0;
        while !n.is_zero() {
            budget::charge(100 + n.bit_len() as Work / 32);
            n += &half;
            terms.push((
                (&n & &mask) - &half,
                [&powers[..], &[(atom.clone(), exponent)]].concat(),
            ));
            n >>= bits;
            exponent += 1;
        }
    }
    Poly::from_terms(terms)
}
