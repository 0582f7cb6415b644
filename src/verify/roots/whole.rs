//! Whole-number solutions of an equation that is not polynomial.

use super::search::{Root, RootSearch};
use crate::algebra::range::Constraint;
use crate::algebra::{Domain, Relation, Value};
use crate::error::Result;

const MOST_TRIALS: i64 = 4096;

impl RootSearch<'_> {
    /// Tries each value in turn, until the signs of `value` show that no later one is a root.
    pub(super) fn by_trial(
        &mut self,
        value: &Value,
        domain: &Domain,
        region: &[Constraint],
    ) -> Result<()> {
        let x = Value::from(self.atom.clone());
        let declared = domain
            .range(self.unknown)
            .and_then(|range| range.low.as_ref()?.value.as_i64());
        let is_floor =
            |first: &i64| domain.proves(&(&x - Value::from(*first)), Relation::GreaterOrEqual);
        let Some(first) = declared
            .or(Some(0).filter(is_floor))
            .filter(|first| first.abs() < i64::MAX / 2)
        else {
            return Err(
                self.refusal("it is not a polynomial equation, and the range has no least value")
            );
        };
        for tried in 0..=MOST_TRIALS {
            let next = Value::from(first + tried);
            if tried.count_ones() <= 1 {
                let rest = domain.assuming(Constraint::new(&x - &next, Relation::GreaterOrEqual));
                if rest.is_empty() || rest.proves(value, Relation::NotEqual) {
                    return Ok(());
                }
            }
            if value
                .with(self.unknown, &next)
                .is_ok_and(|there| there.is_zero())
            {
                self.admit(Root::Exact(next), region)?;
            }
        }
        let why = format!(
            "solutions above {} could not be ruled out",
            first + MOST_TRIALS
        );
        Err(self.refusal(&why).with_hint(format!(
            "give {} a last value, such as `in 1..100`",
            self.unknown.name()
        )))
    }
}
