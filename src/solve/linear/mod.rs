//! Linear systems over values.

mod fraction_free;
mod lifting;
mod lu;
mod order;
#[cfg(test)]
mod tests;

use self::lu::Lu;
use crate::algebra::Value;
use crate::algebra::poly::limits::Held;
pub use crate::matrix::solve as dense;
use crate::{budget, graph};

/// One unknown's equation: it equals `constant` plus each coefficient times its unknown.
#[derive(Clone, Debug)]
pub struct Equation {
    pub constant: Value,
    pub terms: Vec<(usize, Value)>,
}

/// The entries of one row of a sparse matrix, with their columns.
type Row<T> = Vec<(usize, T)>;

/// Solves x = Ax + b for every unknown, where A holds chances of a chain that play leaves. `None` if a pivot is 0.
pub fn fixed_point(mut equations: Vec<Equation>) -> Option<Vec<Value>> {
    let count = equations.len();
    let components = graph::components(count, |row| {
        equations[row].terms.iter().map(|&(unknown, _)| unknown)
    });
    let mut values = vec![Value::zero(); count];
    let mut places = vec![None; count];
    let mut done = 0;
    for members in components.iter() {
        members
            .iter()
            .enumerate()
            .for_each(|(place, &member)| places[member] = Some(place));
        let local = |&member: &usize| restrict(&mut equations[member], &places, &values);
        let (rows, constants) = members.iter().map(local).unzip();
        for (&member, value) in members.iter().zip(component(rows, constants)?) {
            (values[member], places[member]) = (value, None);
        }
        if (done + members.len()) / PROGRESS_EVERY > done / PROGRESS_EVERY {
            budget::progress("solving", done as u64, Some(count as u64));
        }
        done += members.len();
    }
    Some(values)
}

const PROGRESS_EVERY: usize = 256;

/// Takes an equation apart: its terms within the component, and the value of all the rest.
fn restrict(
    equation: &mut Equation,
    places: &[Option<usize>],
    values: &[Value],
) -> (Row<Value>, Value) {
    let (terms, one) = (std::mem::take(&mut equation.terms), Value::one());
    let outside = terms
        .iter()
        .filter(|(unknown, _)| places[*unknown].is_none());
    let known = outside
        .map(|(unknown, coefficient)| (coefficient, &values[*unknown]))
        .chain([(&one, &equation.constant)]);
    let constant = Value::sum_of_products(&known.collect::<smallvec::SmallVec<[_; 8]>>());
    (
        terms
            .into_iter()
            .filter_map(|(unknown, coefficient)| Some((places[unknown]?, coefficient)))
            .collect(),
        constant,
    )
}

/// Solves x = Ax + b where every unknown depends on every other.
fn component(rows: Vec<Row<Value>>, constants: Vec<Value>) -> Option<Vec<Value>> {
    if let [row] = &rows[..] {
        let leaving = row
            .iter()
            .fold(Value::one(), |rest, (_, chance)| rest - chance);
        return Some(vec![constants[0].checked_div(&leaving)?]);
    }
    let order = order::fill_reducing(&rows);
    let (rows, constants) = order.arrange(rows, constants);
    let solution = match Lu::new(&rows, |entry| entry.words() <= small_words(entry)) {
        Some(lu) => lu.solve(constants),
        None => without_gcds(&rows, &constants, order.has_fill())?,
    };
    Some(order.restore(solution))
}

/// Elimination in lowest terms is best while every entry stays within this size.
fn small_words(entry: &Value) -> usize {
    if entry.is_rational() { 0 } else { 16 }
}

/// Solves over one common denominator, and leaves each value to be reduced when it is needed.
fn without_gcds(rows: &[Row<Value>], constants: &[Value], fill: bool) -> Option<Vec<Value>> {
    // Two copies of each row, as a map.
    let _held = Held::new(rows.iter().map(|row| 64 + 8 * row.len()).sum());
    let (system, common) = fraction_free::clear(rows, constants);
    let lifted = if fill { lifting::solve(&system) } else { None };
    let (bottom, tops) = lifted.or_else(|| fraction_free::solve(&system))?;
    Value::all_over(tops, &bottom, &common)
}
