//! Gcd and full factorisation by Symbolica, through its public interface.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};

use symbolica::prelude::{
    Factorize, Integer, IntegerRing, MultivariatePolynomial, PolyVariable, Z, symbol,
};

use super::Common;
use crate::algebra::{Atom, Poly};
use crate::budget::{self, Work};
use crate::error::{Error, Result};

type Foreign = MultivariatePolynomial<IntegerRing, u32>;

thread_local! {
    static CHOSEN: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread's job runs on Symbolica.
pub fn is_chosen() -> bool {
    CHOSEN.get()
}

/// Without a licence key Symbolica allows one thread, so the first thread to ask is the only one served.
pub fn using<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    static OWNER: OnceLock<ThreadId> = OnceLock::new();
    if *OWNER.get_or_init(|| thread::current().id()) != thread::current().id() {
        let error =
            Error::input("the Symbolica engine is in use by another thread of this program");
        return Err(
            error.with_hint("make every call that uses it from one thread, or use the open engine")
        );
    }
    let _restore = Restore(CHOSEN.replace(true));
    job()
}

/// Puts the earlier choice back, also when a job is stopped.
struct Restore(bool);

impl Drop for Restore {
    fn drop(&mut self) {
        CHOSEN.set(self.0);
    }
}

/// See [`super::common_factor`].
pub fn common_factor(a: &Poly, b: &Poly) -> Option<Common> {
    let atoms = super::atoms_of_both(a, b);
    let gcd = import(&export(a, &atoms).gcd(&export(b, &atoms)), &atoms)
        .primitive()
        .1;
    (!gcd.is_constant())
        .then(|| Common::checked(gcd, a, b).expect("a gcd divides both polynomials"))
}

/// The irreducible factors of a primitive polynomial whose leading coefficient is positive.
pub fn factors(poly: &Poly) -> Vec<(Poly, u32)> {
    let factors = export(poly, poly.atoms()).factor().into_iter();
    let factors = factors
        .map(|(factor, exponent)| (import(&factor, poly.atoms()).primitive().1, exponent as u32));
    let factors: Vec<_> = factors
        .filter(|(factor, _)| !factor.is_constant())
        .collect();
    let product = factors
        .iter()
        .fold(Poly::one(), |product, (factor, exponent)| {
            &product * &factor.pow(*exponent)
        });
    assert!(product == *poly, "factors multiply to the polynomial");
    factors
}

fn export(poly: &Poly, atoms: &[Atom]) -> Foreign {
    // A call cannot be interrupted, so it is charged for here.
    budget::charge(5000 + 1000 * poly.words() as Work);
    let variables = (0..atoms.len())
        .map(|index| PolyVariable::Symbol(symbol!(format!("x{index}"))))
        .collect();
    let mut foreign = Foreign::new(&Z, Some(poly.term_count()), Arc::new(variables));
    for (n, exponents) in super::exponent_rows(poly, atoms)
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
