//! The range of a sum or a product.

use super::Undefined;
use crate::algebra::{Domain, Relation, Symbol, Value};

/// An index with its first and last values. The range ends at most one below its start.
#[derive(Clone, Debug)]
pub(super) struct IndexRange<'a> {
    pub index: Symbol,
    pub from: Value,
    pub to: Value,
    pub knowing: Knowing<'a>,
}

/// What a rewrite may suppose. Written through factorials, or with an end moved, a product can become 0 × ∞ at a point
/// where it has a value; and a later cancellation would hide that.
#[derive(Clone, Copy, Debug)]
pub(super) enum Knowing<'a> {
    /// Whatever seems likely. The kernel will prove the result defined.
    Guess,
    /// The ends may move, as they could before a substitution; no more is supposed.
    Substitution,
    Domain(&'a Domain),
}

impl IndexRange<'_> {
    /// Whether `count` may be taken not to be negative.
    pub fn may_count(&self, count: &Value) -> bool {
        match self.knowing {
            Knowing::Guess => true,
            Knowing::Substitution => count.sign().is_some_and(|sign| sign.is_ge()),
            Knowing::Domain(domain) => domain.proves(count, Relation::GreaterOrEqual),
        }
    }

    pub fn length(&self) -> Value {
        &self.to - &self.from + Value::one()
    }

    pub fn variable(&self) -> Value {
        self.index.clone().into()
    }

    /// `term`, `steps` places further on.
    pub fn shifted(&self, term: &Value, steps: i64) -> Result<Value, Undefined> {
        term.with(&self.index, &(self.variable() + Value::from(steps)))
    }
}
