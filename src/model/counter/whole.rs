//! Linear formulas in whole numbers, such as `n - k + 1`.

use num_integer::Integer;
use smallvec::SmallVec;

use crate::algebra::{Poly, Symbol, Value};

/// Coefficients are kept small enough for sums of them to fit.
const LARGEST: i64 = 1 << 48;

type Slopes<'a> = SmallVec<[(&'a Symbol, i64); 4]>;

/// The coefficient of each symbol, and the constant.
fn terms(poly: &Poly) -> Option<(Slopes<'_>, i64)> {
    let (mut terms, mut constant) = (Slopes::new(), 0);
    for (coefficient, atom) in poly.linear_terms()? {
        let coefficient = i64::try_from(coefficient)
            .ok()
            .filter(|size| (-LARGEST..LARGEST).contains(size))?;
        match atom {
            None => constant = coefficient,
            Some(atom) => terms.push((
                atom.as_symbol().filter(|symbol| symbol.is_integer())?,
                coefficient,
            )),
        }
    }
    Some((terms, constant))
}

/// The coefficient of `symbol`, if `value` is a whole linear formula.
pub fn slope(value: &Value, symbol: &Symbol) -> Option<i64> {
    let top = value.is_polynomial().then(|| value.numerator())?;
    let found = terms(&top)?
        .0
        .into_iter()
        .find(|(other, _)| *other == symbol);
    Some(found.map_or(0, |(_, slope)| slope))
}

pub fn is_linear(value: &Value) -> bool {
    value.is_polynomial() && terms(&value.numerator()).is_some()
}

/// The whole linear formula with coprime coefficients that is at least 0 exactly where `value` is.
pub fn reduced(value: &Value) -> Option<Value> {
    value.denominator().as_constant()?;
    let top = value.numerator();
    let (terms, constant) = terms(&top)?;
    let common = terms
        .iter()
        .fold(0, |common, (_, coefficient)| common.gcd(coefficient));
    if common <= 1 {
        return Some(top.clone().into());
    }
    let scaled = terms.into_iter().map(|(symbol, coefficient)| {
        Value::from(symbol.clone()) * Value::from(coefficient / common)
    });
    Some(scaled.sum::<Value>() + Value::from(constant.div_euclid(common)))
}

/// The value of `symbol` at which `value` is 0, if its coefficient is 1 or −1.
pub fn root(value: &Value, symbol: &Symbol) -> Option<Value> {
    let slope = slope(value, symbol).filter(|slope| slope.abs() == 1)?;
    Some(Value::from(symbol.clone()) - value * Value::from(slope))
}
