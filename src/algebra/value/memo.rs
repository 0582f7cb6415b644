//! Remembers recent results on small formulas. A proof asks for `n − i + 1` and its like thousands of times.

use std::cell::RefCell;
use std::convert::Infallible;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Value;
use crate::algebra::{Atom, Symbol};
use crate::budget::{self, Work};

const SLOTS: usize = 1 << 12;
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

struct Entry {
    operation: Operation,
    operands: [Value; 2],
    result: Value,
}

thread_local! {
    /// Empty outside a job.
    static RECENT: RefCell<Vec<Option<Box<Entry>>>> = const { RefCell::new(Vec::new()) };
}

/// Runs a job with a memory of its own, so that its counted work does not depend on earlier jobs.
pub fn remembering<T>(job: impl FnOnce() -> T) -> T {
    let outer = RECENT.replace(std::iter::repeat_with(|| None).take(SLOTS).collect());
    let outcome = job();
    RECENT.set(outer);
    outcome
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
    let slot = FxBuildHasher.hash_one((&operation, a, b)) as usize % SLOTS;
    let is_same = |entry: &&Entry| {
        entry.operation == operation && entry.operands[0] == *a && entry.operands[1] == *b
    };
    let known = RECENT
        .with_borrow(|recent| Some(recent.get(slot)?.as_deref().filter(is_same)?.result.clone()));
    if let Some(known) = known {
        return Ok(known);
    }
    let result = work()?;
    if result.words() <= 4 * MOST_WORDS {
        let entry = Box::new(Entry {
            operation,
            operands: [a.clone(), b.clone()],
            result: result.clone(),
        });
        RECENT.with_borrow_mut(|recent| recent.get_mut(slot).map(|place| place.replace(entry)));
    }
    Ok(result)
}
