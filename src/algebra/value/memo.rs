//! Remembers recent results on small formulas. A proof asks for `n − i + 1` and its like thousands of times.

use std::convert::Infallible;

use super::Value;
use crate::algebra::{Atom, Cache, Symbol};
use crate::budget::{self, Work};

/// Larger operands seldom come again, and would be costly to compare and to keep.
const MOST_WORDS: usize = 24;
const LOOKING_UP: Work = 50;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Operation {
    Sum,
    Difference,
    Product,
    /// The second operand is put for this symbol in the first.
    Substitution(Symbol),
    /// The symbol as a value. The operands are 0.
    Variable(Symbol),
}

thread_local! {
    pub static RECENT: Cache<(Operation, Value, Value), Value> = const { Cache::new(1 << 13) };
}

/// The remembered result, or else what `work` gives.
#[inline]
pub fn recall<E>(
    operation: Operation,
    a: &Value,
    b: &Value,
    work: impl FnOnce() -> Result<Value, E>,
) -> Result<Value, E> {
    // Looking at a pending value would reduce it, and numbers are quicker to work out than to look up.
    if a.is_pending()
        || b.is_pending()
        || a.words() + b.words() > MOST_WORDS
        || (a.is_rational() && b.is_rational())
    {
        return work();
    }
    look_up(operation, a, b, work)
}

/// Values of one symbol share their atom, which makes comparing them quick.
pub fn variable(symbol: Symbol) -> Value {
    let (zero, operation) = (Value::zero(), Operation::Variable(symbol.clone()));
    let Ok(value) =
        look_up::<Infallible>(operation, &zero, &zero, || Ok(Atom::symbol(symbol).into()));
    value
}

fn look_up<E>(
    operation: Operation,
    a: &Value,
    b: &Value,
    work: impl FnOnce() -> Result<Value, E>,
) -> Result<Value, E> {
    budget::charge(LOOKING_UP);
    let is_key = |key: &(Operation, Value, Value)| key.0 == operation && key.1 == *a && key.2 == *b;
    if let Some(known) = RECENT.with(|recent| recent.find((&operation, a, b), is_key)) {
        return Ok(known);
    }
    let result = work()?;
    if result.words() <= 4 * MOST_WORDS {
        RECENT.with(|recent| recent.insert((operation, a.clone(), b.clone()), result.clone()));
    }
    Ok(result)
}
