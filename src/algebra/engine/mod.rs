//! Gcd, exact division and factoring, behind one small interface.

mod crates;
mod factoring;
mod gcd;
mod heuristic;
mod modular;
#[cfg(feature = "symbolica")]
mod symbolica;
#[cfg(test)]
mod tests;

pub use self::crates::fraction_modulo;
use super::memory::Memory;
use super::{Atom, Int, Poly};
use crate::error::Result;

/// The factors of a longer polynomial are not remembered.
const MOST_WORDS_KEPT: usize = 1000;

thread_local! {
    static FACTORS: Memory<Poly, Vec<(Poly, u32)>> = const { Memory::new() };
}

/// The polynomial engine that does gcds and factoring.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The built-in engine, made of open crates.
    #[default]
    Open,
    /// Symbolica. It needs a build with the cargo feature `symbolica`.
    Symbolica,
}

/// Runs `job` with `engine` as this thread's engine. Fails if the build lacks it.
pub fn using<T>(engine: Engine, job: impl FnOnce() -> Result<T>) -> Result<T> {
    let job = || Memory::during(&FACTORS, job);
    match engine {
        Engine::Open => job(),
        #[cfg(feature = "symbolica")]
        Engine::Symbolica => symbolica::using(job),
        #[cfg(not(feature = "symbolica"))]
        Engine::Symbolica => Err(crate::Error::input("this build does not have the Symbolica engine").with_hint(
            "build with `cargo build --release --features symbolica`; you need your own right to run Symbolica",
        )),
    }
}

/// The greatest common divisor, with a positive leading coefficient.
pub fn gcd(a: &Poly, b: &Poly) -> Poly {
    if a.is_zero() || b.is_zero() {
        let other = if a.is_zero() { b } else { a };
        return if other.leading_coefficient() < Int::ZERO {
            -other
        } else {
            other.clone()
        };
    }
    let content = a.content_within(b.content_within(Int::ZERO));
    common_factor(a, b)
        .map_or_else(Poly::one, |common| common.factor)
        .scaled(&content)
}

/// The gcd of two polynomials without its integer content, and each of them divided by it.
pub struct Common {
    pub factor: Poly,
    pub rests: [Poly; 2],
}

/// What two polynomials, neither of them 0, have in common. `None` if that is only a number.
pub fn common_factor(a: &Poly, b: &Poly) -> Option<Common> {
    if a.is_constant() || b.is_constant() {
        return None;
    }
    #[cfg(feature = "symbolica")]
    if symbolica::is_chosen() {
        return symbolica::common_factor(a, b);
    }
    gcd::common_factor(a, b)
}

impl Common {
    /// `None` unless `factor` divides both.
    fn checked(factor: Poly, a: &Poly, b: &Poly) -> Option<Common> {
        Some(Common {
            rests: [a.quotient(&factor)?, b.quotient(&factor)?],
            factor,
        })
    }
}

/// `a / b`, if that is a polynomial.
pub fn divide(a: &Poly, b: &Poly) -> Option<Poly> {
    a.quotient(b)
}

/// The signed content, and coprime primitive factors with their multiplicities. Their product is
/// always `a`; where the work allowed runs out, a factor may still be reducible.
pub fn factor(a: &Poly) -> (Int, Vec<(Poly, u32)>) {
    let (content, rest) = a.primitive();
    if rest.is_constant() {
        return (content, Vec::new());
    }
    let sorted = || {
        let mut factors = primitive_factors(&rest);
        factors.sort();
        factors
    };
    if rest.words() > MOST_WORDS_KEPT {
        return (content, sorted());
    }
    (
        content,
        FACTORS.with(|known| known.recall(rest.clone(), sorted)),
    )
}

fn primitive_factors(poly: &Poly) -> Vec<(Poly, u32)> {
    #[cfg(feature = "symbolica")]
    if symbolica::is_chosen() {
        return symbolica::factors(poly);
    }
    factoring::factors(poly)
}

fn atoms_of_both(a: &Poly, b: &Poly) -> Vec<Atom> {
    let mut atoms = [a.atoms(), b.atoms()].concat();
    atoms.sort();
    atoms.dedup();
    atoms
}

/// Each coefficient with the exponent of every one of `atoms`, as other libraries want them.
fn exponent_rows(poly: &Poly, atoms: &[Atom]) -> impl Iterator<Item = (Int, Vec<u32>)> {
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
