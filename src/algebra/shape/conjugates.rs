//! Undoing the clearing of roots from a denominator.
//!
//! A value has no square root and no (−1)ⁿ below the bar, which can double its length for each of them. The divisor
//! that the working really met gives the short form back.

use super::grouping::{grouped, is_special};
use super::{Shaper, length};
use crate::algebra::atom::Factored;
use crate::algebra::{Expr, Poly, Value};

/// A divisor is scaled so that one of its first few terms is 1.
const MOST_SCALES: usize = 4;
/// A variance divides by a square.
const HIGHEST_POWER: i64 = 2;

/// The shortest form of `value` over a power of one of the offered divisors.
pub fn shape(shaper: &Shaper, value: &Value) -> Option<Expr> {
    let below = value.denominator();
    let divides = |factor: &Poly| below.quotient(factor).is_some();
    let is_safe = |part: &Value| {
        let factors = Factored::of(&part.denominator().into()).factors;
        factors
            .iter()
            .all(|(factor, _)| divides(factor) || shaper.facts.is_nonzero(&factor.clone().into()))
    };
    let over = |divisor: &Value| {
        let times = (1..=HIGHEST_POWER).find(|&times| {
            divisor
                .powi(times)
                .is_some_and(|power| is_cleared(&(value * power)))
        })?;
        let top = value * divisor.powi(times)?;
        // With its reciprocal defined, the divisor is not 0.
        [&top, divisor, &divisor.powi(-1)?]
            .into_iter()
            .all(is_safe)
            .then_some(())?;
        let ([top, under], [bottom, over]) =
            (parts(shaper.direct(&top)), parts(shaper.direct(divisor)));
        let raised = |base: Expr| base.pow(Expr::integer(times));
        Some(raised(over) * top / (under * raised(bottom)))
    };
    if is_cleared(value) {
        return None;
    }
    shaper
        .divisors
        .iter()
        .flat_map(scaled)
        .filter_map(|divisor| over(&divisor))
        .min_by_key(length)
}

/// A formula's numerator and denominator.
fn parts(form: Expr) -> [Expr; 2] {
    match form.split_sign() {
        (minus, Expr::Quotient(top, bottom)) => [if minus { -*top } else { *top }, *bottom],
        (minus, whole) => [if minus { -whole } else { whole }, Expr::integer(1)],
    }
}

/// Whether no sum with a power in it is left below the bar.
fn is_cleared(value: &Value) -> bool {
    value
        .denominator_factors()
        .1
        .iter()
        .all(|(factor, _)| factor.term_count() == 1 || !factor.atoms().iter().any(is_special))
}

/// The divisor, and its quotients by its terms.
fn scaled(divisor: &Poly) -> Vec<Value> {
    let whole = Value::from(divisor.clone());
    let terms = grouped(divisor, &is_special).into_iter().take(MOST_SCALES);
    let quotients = terms.filter_map(|(powers, coefficient)| {
        whole.checked_div(&(powers * Value::from(coefficient)))
    });
    quotients.chain([whole.clone()]).collect()
}
