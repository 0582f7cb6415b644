//! Gcd and full factorisation by Symbolica, through its public interface.

use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};

use symbolica::prelude::{
    Factorize, Integer, IntegerRing, MultivariatePolynomial, PolyVariable, Z, symbol,
};

use super::checked::{CommonFactor, Factorisation};
use super::crates::{atoms_of_both, exponent_rows};
use crate::algebra::{Atom, Poly};
use crate::budget::{self, Work};
use crate::error::{Error, Result};

type Foreign = MultivariatePolynomial<IntegerRing, u32>;

/// Without a licence key Symbolica allows one thread, so the first thread to ask is the only one served.
pub fn claim_thread() -> Result<()> {
    static OWNER: OnceLock<ThreadId> = OnceLock::new();
    if *OWNER.get_or_init(|| thread::current().id()) != thread::current().id() {
        let error =
            Error::input("the Symbolica engine is in use by another thread of this program");
        return Err(
            error.with_hint("make every call that uses it from one thread, or use the open engine")
        );
    }
    Ok(())
}

/// The gcd without its integer content.
pub fn common_factor(a: &Poly, b: &Poly) -> Option<CommonFactor> {
    let atoms = atoms_of_both(a, b);
    let gcd = import(&export(a, &atoms).gcd(&export(b, &atoms)), &atoms)
        .primitive()
        .1;
    CommonFactor::new(gcd, a, b)
}

/// The irreducible factors of a primitive polynomial whose leading coefficient is positive.
pub fn factors(poly: &Poly) -> Factorisation {
    let factors = export(poly, poly.atoms()).factor().into_iter();
    let factors = factors
        .map(|(factor, exponent)| (import(&factor, poly.atoms()).primitive().1, exponent as u32));
    factors
        .filter(|(factor, _)| !factor.is_constant())
        .collect()
}

fn export(poly: &Poly, atoms: &[Atom]) -> Foreign {
    // A call cannot be interrupted, so it is charged for here.
    budget::charge(5000 + 1000 * poly.words() as Work);
    let variables = (0..atoms.len())
        .map(|index| PolyVariable::Symbol(symbol!(format!("x{index}"))))
        .collect();
    let mut foreign = Foreign::new(&Z, Some(poly.term_count()), Arc::new(variables));
    for (n, exponents) in exponent_rows(poly, atoms)
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
    {
        foreign.append_monomial(
            n.to_string()
                .parse::<Integer>()
                .expect("decimal digits are an integer"),
            &exponents,
        );
    }
    foreign
}

fn import(foreign: &Foreign, atoms: &[Atom]) -> Poly {
    Poly::from_terms(foreign.into_iter().map(|term| {
        let n = term
            .coefficient
            .to_string()
            .parse()
            .expect("an integer prints as decimal digits");
        (
            n,
            atoms
                .iter()
                .cloned()
                .zip(term.exponents.iter().copied())
                .collect(),
        )
    }))
}
