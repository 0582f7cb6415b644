//! The chances met in a game, each kept once, so that arithmetic on them is mostly looking up.

use rustc_hash::FxHashMap;

use crate::algebra::Value;
use crate::model::{Datum, ValueId};

pub const ZERO: ValueId = ValueId(0);
pub const ONE: ValueId = ValueId(1);

/// The bytes that a number takes up, with its entries in the tables that keep it.
pub fn memory_for(value: &Value) -> usize {
    8 * value.words() + if value.is_rational() { 140 } else { 1000 }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ChanceOperation {
    Add,
    Subtract,
    Multiply,
}

#[derive(Default)]
pub struct Chances {
    values: Vec<Value>,
    ids: FxHashMap<Datum, ValueId>,
    /// Not a [`crate::algebra::Cache`]: it is read for every edge of a chain, where a lock would tell.
    results: FxHashMap<(ChanceOperation, ValueId, ValueId), ValueId>,
    checked: Vec<bool>,
    pub memory: usize,
}

impl Chances {
    pub fn new() -> Chances {
        let mut chances = Chances::default();
        for known in [0, 1] {
            chances.id(Datum::Integer(known));
        }
        chances
    }

    pub fn id(&mut self, number: Datum) -> ValueId {
        *self.ids.entry(number).or_insert_with_key(|number| {
            let value = number
                .value()
                .expect("a chance has been checked to be a number");
            self.memory += memory_for(&value);
            self.values.push(value);
            self.checked.push(false);
            ValueId(self.values.len() as u32 - 1)
        })
    }

    pub fn value(&self, id: ValueId) -> &Value {
        &self.values[id.0 as usize]
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// True the first time that it is asked of a chance.
    pub fn needs_check(&mut self, id: ValueId) -> bool {
        !std::mem::replace(&mut self.checked[id.0 as usize], true)
    }

    pub fn add(&mut self, a: ValueId, b: ValueId) -> ValueId {
        if a == ZERO {
            b
        } else {
            self.apply(ChanceOperation::Add, a, b)
        }
    }

    pub fn subtract(&mut self, a: ValueId, b: ValueId) -> ValueId {
        if b == ZERO {
            a
        } else {
            self.apply(ChanceOperation::Subtract, a, b)
        }
    }

    pub fn multiply(&mut self, a: ValueId, b: ValueId) -> ValueId {
        match (a, b) {
            (ONE, other) | (other, ONE) => other,
            _ => self.apply(ChanceOperation::Multiply, a, b),
        }
    }

    fn apply(&mut self, operation: ChanceOperation, a: ValueId, b: ValueId) -> ValueId {
        if let Some(&known) = self.results.get(&(operation, a, b)) {
            return known;
        }
        let (left, right) = (self.value(a), self.value(b));
        let result = self.id(Datum::from(match operation {
            ChanceOperation::Add => left + right,
            ChanceOperation::Subtract => left - right,
            ChanceOperation::Multiply => left * right,
        }));
        self.results.insert((operation, a, b), result);
        result
    }
}
