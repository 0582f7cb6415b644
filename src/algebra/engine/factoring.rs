//! The open engine's factoring. It goes as far as is cheap, and is complete for one atom and a small degree.

use dashu_base::{SquareRoot, UnsignedAbs};

use super::checked::Factorisation;
use super::crates;
use super::gcd::{common_factor, of_all};
use crate::algebra::{Atom, Int, Poly};
use crate::budget::{self, Work};

/// The work allowed for one attempt to split a polynomial.
const ALLOWANCE: Work = 200_000_000;
/// The work allowed for a complete factorisation in one atom.
const UNIVARIATE_ALLOWANCE: Work = 30_000_000;

/// Coprime factors of a primitive polynomial whose leading coefficient is positive.
pub fn factors(poly: &Poly) -> Factorisation {
    let (powers, rest) = poly.without_monomial();
    let mut done: Vec<_> = powers
        .into_iter()
        .map(|(atom, exponent)| (Poly::atom(atom), exponent))
        .collect();
    let mut pending = vec![(rest, 1)];
    while let Some((poly, multiplicity)) = pending.pop() {
        if poly.is_constant() {
            continue;
        }
        match budget::attempt(ALLOWANCE, || split(&poly)) {
            Ok(Splitting::Parts(parts)) => {
                pending.extend(parts.into_iter().map(|(part, k)| (part, k * multiplicity)))
            }
            Ok(Splitting::Final(parts)) => {
                done.extend(parts.into_iter().map(|part| (part, multiplicity)))
            }
            Err(_) => done.push((poly, multiplicity)),
        }
    }
    done
}

/// Coprime factors.
enum Splitting {
    /// They may split further.
    Parts(Factorisation),
    Final(Vec<Poly>),
}

fn split(poly: &Poly) -> Splitting {
    let mut atoms: Vec<&Atom> = poly.atoms().iter().collect();
    atoms.sort_by_key(|atom| poly.degree(atom));
    for &atom in &atoms {
        let content = of_all(
            poly.by_powers(atom)
                .into_iter()
                .map(|(_, coefficient)| coefficient),
        );
        if let Some(rest) = poly.quotient(&content).filter(|_| !content.is_one()) {
            return Splitting::Parts(vec![(content, 1), (rest, 1)]);
        }
        if poly.degree(atom) == 1 {
            return Splitting::Final(vec![poly.clone()]);
        }
    }
    // From here on, every factor holds every atom.
    if let Some(parts) = square_free(poly, atoms[0]) {
        return Splitting::Parts(parts);
    }
    let parts = match atoms[..] {
        [atom, ..] if poly.degree(atom) == 2 => quadratic(poly, atom),
        [_] if crates::factoring_work(poly) <= UNIVARIATE_ALLOWANCE => Some(crates::factors(poly)),
        [atom] => {
            return simple_root(poly, atom)
                .map_or(Splitting::Final(vec![poly.clone()]), Splitting::Parts);
        }
        [atom, other] => homogeneous(poly, atom, other),
        _ => None,
    };
    Splitting::Final(parts.unwrap_or_else(|| vec![poly.clone()]))
}

/// The product of the factors of each multiplicity, or `None` if none is repeated (Yun, 1976).
/// Every factor holds `atom`.
fn square_free(poly: &Poly, atom: &Atom) -> Option<Factorisation> {
    let [_, mut distinct, mut slope] = common_factor(poly, &poly.derivative(atom))?.parts();
    let mut parts = Vec::new();
    for multiplicity in 1.. {
        slope = &slope - &distinct.derivative(atom);
        if slope.is_zero() {
            parts.push((distinct, multiplicity));
            break;
        }
        if let Some(common) = common_factor(&distinct, &slope) {
            let factor;
            [factor, distinct, slope] = common.parts();
            parts.push((factor, multiplicity));
        }
    }
    Some(parts)
}

/// The two factors that are linear in `atom`, if the discriminant is a square.
fn quadratic(poly: &Poly, atom: &Atom) -> Option<Vec<Poly>> {
    let [c, b, a] = &poly.coefficients(atom)[..] else {
        return None;
    };
    let root = square_root(&Poly::sum_of_products(&[
        (b, b),
        (&a.scaled(&Int::from(-4)), c),
    ]))?;
    let [factor, rest, _] = common_factor(poly, &(&poly.derivative(atom) + &root))?.parts();
    Some(vec![factor, rest])
}

fn square_root(poly: &Poly) -> Option<Poly> {
    if poly.is_zero() || poly.degrees().iter().any(|degree| degree % 2 == 1) {
        return None;
    }
    let (content, rest) = poly.primitive();
    let halves: Factorisation = factors(&rest)
        .into_iter()
        .map(|(factor, times)| (factor, times / 2))
        .collect();
    let root = Poly::product(&halves).scaled(&content.unsigned_abs().sqrt().into());
    (&root * &root == *poly).then_some(root)
}

/// Splits off one of the linear factors that chances commonly have.
fn simple_root(poly: &Poly, atom: &Atom) -> Option<Factorisation> {
    [(1, -1), (1, 1), (2, -1), (1, -2)]
        .into_iter()
        .find_map(|(slope, constant): (i8, i8)| {
            let line = Poly::from_dense(atom, &[constant.into(), slope.into()]);
            let [_, rest, _] = common_factor(poly, &line)?.parts();
            Some(vec![(line, 1), (rest, 1)])
        })
}

/// Factors a square-free form in two atoms by setting `other` to 1.
fn homogeneous(poly: &Poly, atom: &Atom, other: &Atom) -> Option<Vec<Poly>> {
    let total = |powers: &[(Atom, u32)]| powers.iter().map(|(_, exponent)| exponent).sum::<u32>();
    let mut terms = poly.terms();
    if terms
        .iter()
        .any(|(_, powers)| total(powers) != poly.degree(atom))
    {
        return None;
    }
    terms
        .iter_mut()
        .for_each(|(_, powers)| powers.retain(|(kept, _)| kept == atom));
    let restore = |(factor, _): (Poly, u32)| {
        let mut terms = factor.terms();
        terms.iter_mut().for_each(|(_, powers)| {
            powers.push((other.clone(), factor.degree(atom) - total(powers)))
        });
        Poly::from_terms(terms).primitive().1
    };
    Some(
        factors(&Poly::from_terms(terms).primitive().1)
            .into_iter()
            .map(restore)
            .collect(),
    )
}
