//! Formulas that are linear in unknown constants, and their elimination.

use std::collections::BTreeMap;

use crate::algebra::Value;
use crate::budget;
use crate::model::counter::{RegionResult, evaluate};

/// A known part, plus a multiple of each numbered unknown.
#[derive(Clone, Debug, PartialEq)]
pub struct LinearForm {
    pub known: Value,
    pub terms: BTreeMap<usize, Value>,
}

impl From<Value> for LinearForm {
    fn from(known: Value) -> LinearForm {
        LinearForm {
            known,
            terms: BTreeMap::new(),
        }
    }
}

impl LinearForm {
    pub fn zero() -> LinearForm {
        Value::zero().into()
    }

    pub fn unknown(number: usize) -> LinearForm {
        LinearForm {
            known: Value::zero(),
            terms: [(number, Value::one())].into(),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.known.is_zero() && self.terms.is_empty()
    }

    /// Adds `factor` times `other`.
    pub fn add(&mut self, factor: &Value, other: &LinearForm) {
        if factor.is_zero() {
            return;
        }
        self.known = &self.known + factor * &other.known;
        for (&number, coefficient) in &other.terms {
            let sum = self.terms.remove(&number).unwrap_or_else(Value::zero) + factor * coefficient;
            self.terms.extend((!sum.is_zero()).then_some((number, sum)));
        }
    }

    pub fn minus(mut self, other: &LinearForm) -> LinearForm {
        self.add(&Value::from(-1), other);
        self
    }

    pub fn times(&self, factor: &Value) -> LinearForm {
        let mut product = LinearForm::zero();
        product.add(factor, self);
        product
    }

    /// Applies a linear operation.
    pub fn map(
        &self,
        operation: impl Fn(&Value) -> RegionResult<Value>,
    ) -> RegionResult<LinearForm> {
        let mut image = LinearForm::from(if self.known.is_zero() {
            Value::zero()
        } else {
            operation(&self.known)?
        });
        for (&number, coefficient) in &self.terms {
            image.add(&operation(coefficient)?, &LinearForm::unknown(number));
        }
        Ok(image)
    }

    /// The formula where the counter has a value.
    pub fn at(&self, counter: &Value) -> RegionResult<LinearForm> {
        self.map(|part| evaluate(part, counter))
    }

    /// The formula with the solved unknowns replaced.
    pub fn given(&self, solved: &BTreeMap<usize, LinearForm>) -> LinearForm {
        let mut result = LinearForm::from(self.known.clone());
        for (&number, coefficient) in &self.terms {
            result.add(
                coefficient,
                solved.get(&number).unwrap_or(&LinearForm::unknown(number)),
            );
        }
        result
    }
}

pub struct Elimination {
    pub solved: BTreeMap<usize, LinearForm>,
    /// What was divided by. Their product is the determinant.
    pub pivots: Vec<Value>,
}

/// The cheapest equation and unknown whose coefficient can be divided by. If each vanishes for even sizes or for odd
/// ones, two equations are added up.
fn pivot<C: Ord>(
    equations: &mut [LinearForm],
    cost: impl Fn(usize, &LinearForm) -> Option<C>,
) -> Option<(usize, usize)> {
    let rows = equations.iter().enumerate();
    let choices =
        rows.flat_map(|(row, equation)| equation.terms.keys().map(move |&number| (row, number)));
    let mut choices: Vec<_> = choices
        .filter_map(|(row, number)| Some((cost(number, &equations[row])?, row, number)))
        .collect();
    choices.sort();
    if let Some(&(_, row, number)) = choices
        .iter()
        .find(|(_, row, number)| !equations[*row].terms[number].divides_zero())
    {
        return Some((row, number));
    }
    let mut pairs = choices.iter().flat_map(|a| {
        choices
            .iter()
            .filter(move |b| a.1 != b.1 && a.2 == b.2)
            .map(move |b| (a, b))
    });
    let (row, other, number) = pairs.find_map(|(&(_, row, number), &(_, other, _))| {
        let sum = &equations[row].terms[&number] + &equations[other].terms[&number];
        (!sum.is_zero() && !sum.divides_zero()).then_some((row, other, number))
    })?;
    let other = equations[other].clone();
    equations[row].add(&Value::one(), &other);
    Some((row, number))
}

/// Solves `equation = 0` for as many unknowns as it can, in terms of the rest. `cost` ranks the choices of unknown
/// and equation, or rules one out. `None` if some equation is left over.
pub fn eliminate<C: Ord>(
    mut equations: Vec<LinearForm>,
    cost: impl Fn(usize, &LinearForm) -> Option<C>,
) -> Option<Elimination> {
    let (mut steps, mut pivots) = (Vec::<(usize, LinearForm)>::new(), Vec::new());
    loop {
        budget::charge(100 * equations.len().pow(2) as u64);
        equations.retain(|equation| !equation.is_zero());
        if equations.is_empty() {
            break;
        }
        let (row, number) = pivot(&mut equations, &cost)?;
        let mut rest = equations.remove(row);
        let pivot = rest.terms.remove(&number)?;
        let value = rest.times(&Value::from(-1).checked_div(&pivot)?);
        for equation in &mut equations {
            if let Some(coefficient) = equation.terms.remove(&number) {
                equation.add(&coefficient, &value);
            }
        }
        steps.push((number, value));
        pivots.push(pivot);
    }
    let mut solved = BTreeMap::new();
    for (number, value) in steps.into_iter().rev() {
        solved.insert(number, value.given(&solved));
    }
    Some(Elimination { solved, pivots })
}
