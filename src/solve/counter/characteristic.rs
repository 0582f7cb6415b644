//! Recurrences with constant coefficients, one or several at once, by the method of undetermined coefficients.
//!
//! Every solution is a sum of polynomials in the counter times powers, whose bases are the characteristic roots and
//! the bases on the right side. Comparing coefficients fixes the polynomials, but for one constant a root.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::linear::{LinearForm, eliminate};
use super::recurrence::Recurrence;
use crate::algebra::roots::by_square_roots;
use crate::algebra::{Atom, Symbol, Value};
use crate::matrix::determinant;
use crate::model::counter::{RegionResult, counter, evaluate, has_counter, refusal};
use crate::verify::counter::modes::modes;

/// The characteristic polynomial grows too fast with more states than this.
const MOST_STATES: usize = 6;

/// For each base, the coefficients of the polynomial that goes with its powers.
pub type Exponential = BTreeMap<Value, Vec<LinearForm>>;

/// The formula as polynomials times powers, if it is one.
fn exponential(formula: &LinearForm) -> Option<Exponential> {
    let (mut found, variable) = (Exponential::new(), Value::from(counter()));
    let parts = formula
        .terms
        .iter()
        .map(|(&number, part)| (LinearForm::unknown(number), part));
    for (unit, part) in parts.chain([(Value::one().into(), &formula.known)]) {
        for (shape, coefficient) in modes(part) {
            let degree = shape.numerator().degree(&Atom::symbol(counter())) as usize;
            let power = shape.checked_div(&variable.powi(degree as i64)?)?;
            let base = evaluate(&power, &(&variable + Value::one()))
                .ok()?
                .checked_div(&power)?;
            let scale =
                (!has_counter(&base)).then(|| power.checked_div(&base.pow(&variable).ok()?))??;
            let coefficients = found.entry(base).or_default();
            coefficients.resize(coefficients.len().max(degree + 1), LinearForm::zero());
            coefficients[degree].add(
                &(coefficient * Some(scale).filter(|scale| !has_counter(scale))?),
                &unit,
            );
        }
    }
    Some(found)
}

/// The right sides, if this method applies to the system.
pub fn sides(system: &[Recurrence]) -> Option<Vec<Exponential>> {
    system
        .iter()
        .map(|own| own.is_constant().then(|| exponential(&own.rest))?)
        .collect()
}

/// The coefficients of the characteristic polynomial, the constant first. It has no root 0.
pub fn polynomial(system: &[Recurrence]) -> RegionResult<Vec<Value>> {
    let root = Symbol::real("#root");
    let mut rows = Vec::new();
    for recurrence in system {
        let mut row: Vec<Value> = system
            .iter()
            .map(|other| i64::from(other.segment == recurrence.segment).into())
            .collect();
        for (&(segment, shift), coefficient) in &recurrence.terms {
            let column = system
                .iter()
                .position(|other| other.segment == segment)
                .unwrap_or_default();
            row[column] =
                &row[column] - coefficient * Value::from(root.clone()).pow(&shift.into())?;
        }
        rows.push(row);
    }
    let coefficients = determinant(rows)
        .numerator()
        .coefficients(&Atom::symbol(root));
    Ok(coefficients
        .into_iter()
        .skip_while(|coefficient| coefficient.is_zero())
        .map(Value::from)
        .collect())
}

pub fn roots(system: &[Recurrence]) -> RegionResult<Vec<(Value, u32)>> {
    if system.len() > MOST_STATES {
        return Err(refusal(format!(
            "more than {MOST_STATES} states move one counter between them"
        )));
    }
    let unsolvable = || refusal("the characteristic equation needs more than real square roots");
    match &polynomial(system)?[..] {
        [] => Err(refusal(
            "it could not be shown from which positions play must end",
        )),
        [_] => Ok(Vec::new()),
        [constant, slope] => Ok(vec![(-constant.over(slope)?, 1)]),
        coefficients => {
            let roots = by_square_roots(coefficients).ok_or_else(unsolvable)?;
            let found: u32 = roots.iter().map(|(_, times)| times).sum();
            if found as usize + 1 == coefficients.len() {
                Ok(roots)
            } else {
                Err(unsolvable())
            }
        }
    }
}

/// The general solution of each recurrence. `sides` are their right sides; new constants are numbered from `next` on.
pub fn solve(
    system: &[Recurrence],
    sides: &[Exponential],
    next: &mut usize,
) -> RegionResult<Vec<LinearForm>> {
    let mut lengths: BTreeMap<Value, usize> = BTreeMap::new();
    for (base, coefficients) in sides.iter().flatten() {
        let length = lengths.entry(base.clone()).or_default();
        *length = coefficients.len().max(*length);
    }
    for (root, times) in roots(system)? {
        *lengths.entry(root).or_default() += times as usize;
    }
    let (mut solutions, variable) = (
        vec![LinearForm::zero(); system.len()],
        Value::from(counter()),
    );
    for (base, length) in lengths {
        let first = *next;
        *next += system.len() * length;
        let number = |row: usize, degree: usize| first + degree * system.len() + row;
        let mut equations = Vec::new();
        for (row, recurrence) in system.iter().enumerate() {
            let mut sums: Vec<LinearForm> = (0..length)
                .map(|degree| LinearForm::unknown(number(row, degree)))
                .collect();
            for (sum, known) in sums
                .iter_mut()
                .zip(sides[row].get(&base).into_iter().flatten())
            {
                sum.add(&Value::from(-1), known);
            }
            for (&(segment, shift), coefficient) in &recurrence.terms {
                let column = system
                    .iter()
                    .position(|other| other.segment == segment)
                    .unwrap_or_default();
                let weight = -coefficient * base.pow(&shift.into())?;
                for degree in 0..length {
                    let shifted = (&variable + Value::from(shift))
                        .numerator()
                        .pow(degree as u32);
                    for (sum, part) in sums
                        .iter_mut()
                        .zip(shifted.coefficients(&Atom::symbol(counter())))
                    {
                        sum.add(
                            &(&weight * Value::from(part)),
                            &LinearForm::unknown(number(column, degree)),
                        );
                    }
                }
            }
            equations.extend(sums);
        }
        let solved = eliminate(equations, |number, _| {
            (number >= first).then_some(Reverse(number))
        });
        let solved = solved
            .ok_or_else(|| refusal("the recurrence has no particular solution of the usual form"))?
            .solved;
        let mut shape = base.pow(&variable)?;
        for degree in 0..length {
            for (row, solution) in solutions.iter_mut().enumerate() {
                solution.add(
                    &shape,
                    &LinearForm::unknown(number(row, degree)).given(&solved),
                );
            }
            shape = shape * &variable;
        }
    }
    Ok(solutions)
}
