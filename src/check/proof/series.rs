//! The values of sums, products and limits in a derivation. As in the game language, a range that runs backwards is
//! empty.

use super::evaluate::{SideEvaluator, finite, open, sum};
use super::limit;
use crate::algebra::range::{Bound, Constraint, Range};
use crate::algebra::{Expr, Relation, Series, SeriesKind, Symbol, Value};
use crate::budget;
use crate::check::region::{CachedRegion, NoValue};
use crate::verify::Extended::{self, Finite, Infinite};

/// A series up to this long is worked out term by term.
const LONGEST_LOOP: i64 = 300;

const NO_FORMULA: &str = "its terms have no one formula";

/// The work allowed for closing one series.
const SERIES_WORK: budget::Work = 100_000_000;

impl SideEvaluator<'_, '_> {
    pub(super) fn series(&self, series: &Series) -> Result<Extended, NoValue> {
        let (from, to) = (self.number(&series.from)?, self.value(&series.to)?);
        let mut length = None;
        if let Finite(to) = &to {
            let forwards = Constraint::new(to - &from + Value::one(), Relation::GreaterOrEqual);
            length = forwards.value.as_i64();
            match self.region.decide(&forwards) {
                Some(true) => {}
                Some(false) => length = Some(0),
                None => self.notes.borrow_mut().forwards.push(forwards),
            }
        }
        if let Some(length) = length.filter(|&length| length <= LONGEST_LOOP) {
            let terms =
                (0..length).map(|step| self.term(series, &from + Value::from(step), self.region));
            let terms = terms.collect::<Result<_, _>>()?;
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
        let range = Range {
            low: Some(end(&from)),
            high: to.finite().map(end),
        };
        let term = match self.term(
            series,
            index.clone().into(),
            &self.region.declaring(&index, range.clone()),
        ) {
            Err(NoValue::Split(cut)) if cut.iter().any(|it| it.value.mentions(&index)) => {
                return open(NO_FORMULA);
            }
            Err(NoValue::NeedsIndices | NoValue::Absent) => return open(NO_FORMULA),
            term => finite(term?)?,
        };
        if term
            .symbols()
            .iter()
            .any(|it| it.name().contains("?index") && !it.is_integer())
        {
            return open("it adds up unknowns");
        }
        // A range that depends on this index cannot split the region, so its end stays clamped.
        self.notes
            .borrow_mut()
            .forwards
            .retain(|it| !it.value.mentions(&index));
        let up_to = |to: &Value, region: &CachedRegion| {
            let close = || Value::series_on(&region.domain, series.kind, &term, &index, &from, to);
            budget::attempt(SERIES_WORK, close)
                .map_or_else(|limit| open(limit.message()), |total| Ok(total?))
        };
        match to {
            Finite(to) => Ok(Finite(up_to(&to, self.region)?)),
            Infinite => {
                let last = Symbol::integer("?last");
                let partial = up_to(&last.clone().into(), &self.region.declaring(&last, range))?;
                let total = limit::at_infinity(&partial, &last, &self.region.domain);
                total.map_or_else(|| open("its series is not shown to converge"), Ok)
            }
            _ => open("its series has no end"),
        }
    }

    /// The term at one value of the index, on a region that knows the range of any symbol in that value.
    fn term(
        &self,
        series: &Series,
        index: Value,
        region: &CachedRegion,
    ) -> Result<Extended, NoValue> {
        let mut inside = self.on(region);
        inside.in_series = true;
        inside.notes.swap(&self.notes);
        let term = inside.binding([(series.index.clone(), index)], || {
            inside.value(&series.term)
        });
        inside.notes.swap(&self.notes);
        term
    }

    /// A geometric series that is shown to converge needs no symbolic power: two of its terms are enough.
    fn geometric(&self, series: &Series, from: &Value) -> Option<Value> {
        (series.kind == SeriesKind::Sum && limit::is_exponential(&series.term, &series.index))
            .then_some(())?;
        let term = |step: i64| {
            finite(
                self.term(series, from + Value::from(step), self.region)
                    .ok()?,
            )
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
            let evaluator = self.on(&free);
            let value = evaluator.number(body);
            // Near its target a variable is at none of its special values, and a range that grows with it runs forwards.
            let grows = |it: &Constraint| {
                target == Infinite
                    && limit::at_infinity(&it.value, variable, &free.domain) == Some(Infinite)
            };
            let is_special =
                |it: &&Constraint| it.relation == Relation::Equal && it.value.mentions(variable);
            let nearby = match (
                value,
                evaluator.notes.take().forwards.into_iter().find(grows),
            ) {
                (_, Some(forwards)) => forwards,
                (Err(NoValue::Split(cut)), _) => match cut.iter().find(is_special) {
                    Some(special) => Constraint::new(special.value.clone(), Relation::NotEqual),
                    None => return Err(NoValue::Split(cut)),
                },
                (value, _) => break value?,
            };
            budget::charge(100_000);
            free = CachedRegion::new(free.pins.clone(), free.domain.assuming(nearby));
        };
        let found = match target {
            Finite(point) => limit::at_point(&value, variable, &point).map(Finite),
            Infinite => limit::at_infinity(&value, variable, &free.domain),
            _ => None,
        };
        found.map_or_else(|| open("its limit cannot be found"), Ok)
    }
}
