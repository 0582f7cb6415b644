//! Limits of quotients of polynomials and exponentials: at infinity by their fastest terms, and at a point by
//! l'Hôpital's rule.

use std::collections::BTreeMap;

use crate::algebra::atom::AtomKind;
use crate::algebra::{Atom, Domain, Expr, Poly, Relation, Symbol, Value};
use crate::verify::Extended;

const MOST_DERIVATIVES: usize = 6;

/// rateⁿ·n^degree.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Growth {
    rate: Value,
    degree: u32,
}

/// The value with the variable one greater.
fn next(value: &Value, variable: &Symbol) -> Option<Value> {
    value
        .with(variable, &(Value::from(variable.clone()) + Value::one()))
        .ok()
}

/// The polynomial as a sum of such terms, with their coefficients.
fn growths(poly: &Poly, variable: &Symbol) -> Option<BTreeMap<Growth, Value>> {
    let mut terms: BTreeMap<Growth, Value> = BTreeMap::new();
    for (coefficient, atoms) in poly.terms() {
        let (mut rate, mut degree, mut coefficient) = (Value::one(), 0, Value::from(coefficient));
        for (atom, power) in atoms {
            let factor = Value::from(atom.clone()).powi(power.into())?;
            match atom.kind() {
                _ if !atom.mentions(variable) => coefficient = coefficient * factor,
                AtomKind::Symbol(_) => degree += power,
                AtomKind::Power(..) => {
                    rate = rate
                        * next(&factor, variable)?
                            .checked_div(&factor)
                            .filter(|step| !step.mentions(variable))?;
                    coefficient = coefficient * factor.with(variable, &Value::zero()).ok()?;
                }
                _ => return None,
            }
        }
        let total = terms
            .entry(Growth { rate, degree })
            .or_insert_with(Value::zero);
        *total = &*total + coefficient;
    }
    terms.retain(|_, coefficient| !coefficient.is_zero());
    Some(terms)
}

/// Whether `slow` over `fast` tends to 0 on the whole domain.
fn is_slower(slow: &Growth, fast: &Growth, domain: &Domain) -> bool {
    let is_small = |ratio: Value| {
        [Value::one() - &ratio, Value::one() + &ratio]
            .iter()
            .all(|gap| domain.proves(gap, Relation::Greater))
    };
    if slow.rate == fast.rate {
        slow.degree < fast.degree
    } else {
        slow.rate.checked_div(&fast.rate).is_some_and(is_small)
    }
}

fn fastest<'a>(
    terms: &'a BTreeMap<Growth, Value>,
    domain: &Domain,
) -> Option<(&'a Growth, &'a Value)> {
    terms.iter().find(|(own, _)| {
        terms
            .keys()
            .all(|other| other == *own || is_slower(other, own, domain))
    })
}

pub fn at_infinity(value: &Value, variable: &Symbol, domain: &Domain) -> Option<Extended> {
    let (top, bottom) = (
        growths(&value.numerator(), variable)?,
        growths(&value.denominator(), variable)?,
    );
    let (scale, divisor) = fastest(&bottom, domain)?;
    let lasting: BTreeMap<_, _> = top
        .into_iter()
        .filter(|(growth, _)| !is_slower(growth, scale, domain))
        .collect();
    if bottom.len() > 1 && !domain.proves(divisor, Relation::NotEqual) {
        return None;
    }
    if lasting.is_empty() {
        return Some(Extended::Finite(Value::zero()));
    }
    let (growth, coefficient) = fastest(&lasting, domain)?;
    let ratio = coefficient.checked_div(divisor)?;
    if growth == scale {
        return Some(Extended::Finite(ratio));
    }
    let grows = is_slower(scale, growth, domain)
        && domain.proves(&growth.rate.checked_div(&scale.rate)?, Relation::Greater);
    let signs = domain.signs(&ratio);
    match (signs.is_positive(), signs.is_negative()) {
        (true, _) if grows => Some(Extended::Infinite),
        (_, true) if grows => Some(Extended::MinusInfinite),
        _ => None,
    }
}

/// Whether a formula is plainly a constant times a constant to the power `index`.
pub fn is_exponential(term: &Expr, index: &Symbol) -> bool {
    let is_fixed =
        |part: &Expr| !part.any(&|inner| matches!(inner, Expr::Symbol(symbol) if symbol == index));
    let is_linear = |exponent: &Expr| {
        let step = |value: Value| Some(next(&value, index)? - value);
        exponent
            .value()
            .ok()
            .and_then(step)
            .is_some_and(|step| !step.mentions(index))
    };
    match term {
        _ if is_fixed(term) => true,
        Expr::Product(_) | Expr::Quotient(..) | Expr::Negative(_) => {
            term.children().iter().all(|it| is_exponential(it, index))
        }
        Expr::Power(base, exponent) => is_fixed(base) && is_linear(exponent),
        _ => false,
    }
}

pub fn at_point(value: &Value, variable: &Symbol, point: &Value) -> Option<Value> {
    let (mut top, mut bottom) = (
        Value::from(value.numerator()),
        Value::from(value.denominator()),
    );
    for _ in 0..MOST_DERIVATIVES {
        let (above, below) = (
            top.with(variable, point).ok()?,
            bottom.with(variable, point).ok()?,
        );
        if !below.is_zero() || !above.is_zero() {
            return above.checked_div(&below);
        }
        (top, bottom) = (derivative(&top, variable)?, derivative(&bottom, variable)?);
    }
    None
}

fn derivative(value: &Value, variable: &Symbol) -> Option<Value> {
    let inner = |atom: &Atom| match atom.kind() {
        AtomKind::Symbol(_) => Some(Value::one()),
        AtomKind::Power(base, exponent) if !exponent.mentions(variable) => {
            (Value::from(atom.clone()) * exponent * derivative(base, variable)?).checked_div(base)
        }
        _ => None,
    };
    let atoms = value.atoms();
    atoms
        .iter()
        .filter(|atom| atom.mentions(variable))
        .map(|atom| Some(value.derivative(atom) * inner(atom)?))
        .sum()
}
