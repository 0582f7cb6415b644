//! The values of sums, products and limits in a derivation.

use super::evaluate::{SideEvaluator, open, sum};
use super::limit;
use crate::algebra::range::{Bound, Constraint, Range};
use crate::algebra::{Expr, Relation, Series, SeriesKind, Symbol, Value};
use crate::budget;
use crate::check::region::{CachedRegion, NoValue};
use crate::verify::Extended::{self, Finite, Infinite};

/// A series up to this long is worked out term by term.
const LONGEST_LOOP: i64 = 300;

/// The work allowed for closing one series.
const SERIES_WORK: budget::Work = 100_000_000;

impl SideEvaluator<'_, '_> {
    pub(super) fn series(&self, series: &Series) -> Result<Extended, NoValue> {
        let (from, to) = (self.number(&series.from)?, self.value(&series.to)?);
        let length = to
            .finite()
            .and_then(|to| (to - &from).as_i64())
            .filter(|&length| length < LONGEST_LOOP);
        if let Some(length) = length {
            let term = |step: i64| {
                self.binding([(series.index.clone(), &from + Value::from(step))], || {
                    self.value(&series.term)
                })
            };
            let terms = (0..=length).map(term).collect::<Result<_, _>>()?;
            return if series.kind == SeriesKind::Sum {
                sum(terms)
            } else {
                self.product(terms)
            };
        }
        if let Some(total) = (to == Infinite)
            .then(|| self.geometric(series, &from))
            .flatten()
        {
            return Ok(Finite(total));
        }
        let index = Symbol::integer(&format!("?index{}", self.bound.borrow().len()));
        let end = |value: &Value| Bound {
            value: value.clone(),
            included: true,
        };
        let inner = self.region.declaring(
            &index,
            Range {
                low: Some(end(&from)),
                high: to.finite().map(end),
            },
        );
        let evaluator = self.on(&inner);
        let term = match evaluator.binding([(series.index.clone(), index.clone().into())], || {
            evaluator.number(&series.term)
        }) {
            Err(NoValue::Split(cut)) if cut.iter().any(|it| it.value.mentions(&index)) => {
                return open("its terms have no one formula");
            }
            Err(NoValue::NeedsIndices | NoValue::Absent) => {
                return open("its terms have no one formula");
            }
            Ok(term)
                if term
                    .symbols()
                    .iter()
                    .any(|it| *it != index && it.name().contains("?index") && !it.is_integer()) =>
            {
                return open("it adds up unknowns");
            }
            term => term?,
        };
        self.notes.borrow_mut().divisors.extend(
            evaluator
                .notes
                .take()
                .divisors
                .into_iter()
                .filter(|it| !it.mentions(&index)),
        );
        let up_to = |to: &Value| match budget::attempt(SERIES_WORK, || {
            Value::series(series.kind, &term, &index, &from, to)
        }) {
            Ok(total) => Ok(total?),
            Err(limit) => open(limit.message()),
        };
        match to {
            Finite(to) => Ok(Finite(up_to(&to)?)),
            Infinite => {
                let last = Symbol::integer("?last");
                let partial = up_to(&last.clone().into())?;
                limit::at_infinity(&partial, &last, &self.region.domain)
                    .map_or_else(|| open("its series is not shown to converge"), Ok)
            }
            _ => open("its series has no end"),
        }
    }

    /// A geometric series that is shown to converge needs no symbolic power: two of its terms are enough.
    fn geometric(&self, series: &Series, from: &Value) -> Option<Value> {
        (series.kind == SeriesKind::Sum && limit::is_exponential(&series.term, &series.index))
            .then_some(())?;
        let term = |step: i64| {
            self.binding([(series.index.clone(), from + Value::from(step))], || {
                self.number(&series.term)
            })
            .ok()
        };
        let first = term(0)?;
        let ratio = term(1)?.checked_div(&first)?;
        let is_positive = |value: Value| self.region.proves(&value, Relation::Greater);
        (is_positive(Value::one() - &ratio) && is_positive(Value::one() + &ratio))
            .then(|| first.checked_div(&(Value::one() - ratio)))?
    }

    pub(super) fn limit(&self, parts: &[Expr]) -> Result<Extended, NoValue> {
        let [body, Expr::Symbol(variable), target] = parts else {
            return open("its limit cannot be read");
        };
        let mut pins = self.region.pins.clone();
        let freed = pins
            .symbols
            .remove(variable)
            .and_then(|_| self.context.whole.domain.at(&pins));
        let mut free = CachedRegion::new(pins, freed.unwrap_or_else(|| self.region.domain.clone()));
        let target = self.value(target)?;
        let value = loop {
            let value = self.on(&free).number(body);
            // Near its target, a variable is at none of its special values.
            let Err(NoValue::Split(cut)) = &value else {
                break value?;
            };
            let special = cut
                .iter()
                .find(|it| it.relation == Relation::Equal && it.value.mentions(variable))
                .ok_or_else(|| NoValue::Split(cut.clone()))?;
            budget::charge(100_000);
            let apart = Constraint::new(special.value.clone(), Relation::NotEqual);
            free = CachedRegion::new(free.pins.clone(), free.domain.assuming(apart));
        };
        let found = match target {
            Finite(point) => limit::at_point(&value, variable, &point).map(Finite),
            Infinite => limit::at_infinity(&value, variable, &free.domain),
            _ => None,
        };
        found.map_or_else(|| open("its limit cannot be found"), Ok)
    }
}
