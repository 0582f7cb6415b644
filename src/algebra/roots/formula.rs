//! Roots by the linear and the quadratic formula.
//!
//! The factors multiply back, so no root is missed. Symbolic coefficients are taken in general position: where a
//! leading one is 0, a root has no value.

use crate::algebra::{Atom, Poly, Symbol, Value, engine};
use crate::budget::{Work, charge};

/// The coefficients of `unknown`⁰, `unknown`¹, and so on.
pub fn coefficients_in(poly: &Poly, unknown: &Atom) -> Vec<Value> {
    poly.coefficients(unknown)
        .into_iter()
        .map(Value::from)
        .collect()
}

/// The roots of the polynomial with these coefficients (constant first), with their multiplicities,
/// if it splits into linear and quadratic factors. A discriminant that is a square leaves no `sqrt`.
pub fn by_square_roots(coefficients: &[Value]) -> Option<Vec<(Value, u32)>> {
    let (factors, unknown) = factored(coefficients)?;
    let mut roots: Vec<(Value, u32)> = Vec::new();
    for (factor, multiplicity) in factors {
        for root in of_low_degree(&factor, &unknown)? {
            match roots.iter_mut().find(|(known, _)| *known == root) {
                Some((_, count)) => *count += multiplicity,
                None => roots.push((root, multiplicity)),
            }
        }
    }
    Some(roots)
}

/// The factors of the polynomial with these coefficients, unless it is 0, and the atom that is its unknown.
pub fn factored(coefficients: &[Value]) -> Option<(Vec<(Poly, u32)>, Atom)> {
    let unknown = Atom::symbol(Symbol::real("#root"));
    let x = Value::from(unknown.clone());
    let poly = coefficients
        .iter()
        .rev()
        .fold(Value::zero(), |sum, coefficient| sum * &x + coefficient)
        .numerator();
    (!poly.is_zero()).then(|| (engine::factor(&poly).1, unknown))
}

/// The roots in `unknown` by the linear or the quadratic formula, with +√ first.
/// `None` for a higher degree, or a discriminant that is a negative number.
pub fn of_low_degree(poly: &Poly, unknown: &Atom) -> Option<Vec<Value>> {
    match &coefficients_in(poly, unknown)[..] {
        [_] => Some(Vec::new()),
        [b, a] => Some(vec![(-b).checked_div(a)?]),
        [c, b, a] => {
            let root = discriminant(a, b, c).either_sqrt().ok()?;
            [&root - b, -&root - b]
                .iter()
                .map(|top| top.checked_div(&(a + a)))
                .collect()
        }
        _ => None,
    }
}

pub fn discriminant(a: &Value, b: &Value, c: &Value) -> Value {
    b * b - Value::from(4) * a * c
}

/// The coefficients of f(x + step).
pub fn shifted(mut coefficients: Vec<Value>, step: &Value) -> Vec<Value> {
    let degree = coefficients.len() - 1;
    for first in (0..degree).filter(|_| !step.is_zero()) {
        charge(200 * (degree - first) as Work);
        for place in (first..degree).rev() {
            let carried = if step.is_one() {
                coefficients[place + 1].clone()
            } else {
                &coefficients[place + 1] * step
            };
            coefficients[place] = &coefficients[place] + carried;
        }
    }
    coefficients
}
