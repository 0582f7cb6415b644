//! The bridge to `zippel-gcd`, `polyfactor` and `polycore`. They cannot be interrupted, so their work is charged first.

use num_bigint::BigInt;
use num_rational::BigRational;
use polycore::{Monomial, Order, Uni};

use crate::algebra::poly::limits::{SMALLER_GAME, refuse};
use crate::algebra::{Atom, Int, Poly};
use crate::budget::{self, Work};

/// About ten seconds.
const MOST_GCD_WORK: Work = 10_000_000_000;

/// The work that [`gcd`] takes, roughly.
pub fn gcd_work(a: &Poly, b: &Poly) -> Work {
    let degrees = a.degrees().iter().chain(b.degrees());
    let degrees: Work = degrees.map(|&degree| Work::from(degree)).sum();
    ((a.words() + b.words()) as Work * 80).saturating_mul(degrees + 100)
}

/// The primitive gcd, by sparse interpolation: one image modulo a prime shows which terms occur, and further
/// images give their coefficients (Zippel, 1979).
pub fn gcd(a: &Poly, b: &Poly) -> Poly {
    let (atoms, work) = (atoms_of_both(a, b), gcd_work(a, b));
    if work > MOST_GCD_WORK {
        refuse(
            "a formula here passes the size limit for reducing it to lowest terms",
            SMALLER_GAME,
        );
    }
    budget::charge(work);
    let gcd = zippel_gcd::zippel(&export(a, &atoms), &export(b, &atoms));
    let powers = |monomial: &Monomial| {
        atoms
            .iter()
            .cloned()
            .zip(monomial.exps().iter().copied())
            .collect()
    };
    Poly::from_terms(
        gcd.terms
            .iter()
            .map(|(monomial, c)| (import(c.numer()), powers(monomial))),
    )
    .primitive()
    .1
}

/// The work that [`factors`] takes, roughly.
pub fn factoring_work(poly: &Poly) -> Work {
    let degree = Work::from(poly.degrees()[0]);
    degree
        .saturating_pow(3)
        .saturating_mul(200 * (degree + poly.bits() as Work))
}

/// The irreducible factors of a square-free primitive polynomial in one atom.
pub fn factors(poly: &Poly) -> Vec<Poly> {
    budget::charge(factoring_work(poly));
    let atom = &poly.atoms()[0];
    let coefficients = poly
        .coefficients(atom)
        .iter()
        .map(|c| rational(&c.leading_coefficient()))
        .collect();
    let factors = polyfactor::factor(&Uni::new(coefficients))
        .into_iter()
        .map(|(factor, _)| {
            let integers = Vec::from_iter(factor.primitive().0.iter().map(|c| import(c.numer())));
            Poly::from_dense(atom, &integers).primitive().1
        });
    factors.collect()
}

/// The small fraction that is `n` modulo `modulus`, if there is one (Wang, 1981). Its denominator is positive.
pub fn fraction_modulo(n: &Int, modulus: &Int) -> Option<(Int, Int)> {
    let words = modulus.as_sign_words().1.len() as Work;
    budget::charge(words * (500 + 10 * words));
    let fraction = polycore::crt::wang(rational(n).numer(), rational(modulus).numer())?;
    Some((import(fraction.numer()), import(fraction.denom())))
}

fn export(poly: &Poly, atoms: &[Atom]) -> polycore::Poly<BigRational> {
    let terms =
        exponent_rows(poly, atoms).map(|(n, exponents)| (Monomial::new(exponents), rational(&n)));
    polycore::Poly::new(terms.collect(), atoms.len(), Order::Lex)
}

fn rational(n: &Int) -> BigRational {
    BigRational::from_integer(BigInt::from_signed_bytes_le(&n.to_le_bytes()))
}

fn import(n: &BigInt) -> Int {
    Int::from_le_bytes(&n.to_signed_bytes_le())
}

pub fn atoms_of_both(a: &Poly, b: &Poly) -> Vec<Atom> {
    let mut atoms = [a.atoms(), b.atoms()].concat();
    atoms.sort();
    atoms.dedup();
    atoms
}

/// Each coefficient with the exponent of every one of `atoms`, as other libraries want them.
pub fn exponent_rows(poly: &Poly, atoms: &[Atom]) -> impl Iterator<Item = (Int, Vec<u32>)> {
    poly.terms().into_iter().map(|(n, powers)| {
        let exponent = |atom| {
            powers
                .iter()
                .find(|(other, _)| other == atom)
                .map_or(0, |&(_, exponent)| exponent)
        };
        (n, atoms.iter().map(exponent).collect())
    })
}
