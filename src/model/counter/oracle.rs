//! The answers to guards while the counter is a symbol.
//!
//! Every guard is answered as it would be at one given site, and each answer bounds the interval around that site on
//! which the rules run the same way.

use super::{
    OrderedRegion, RegionError, RegionResult, counter, evaluate, has_counter, refusal, whole,
};
use crate::algebra::roots::{by_square_roots, coefficients_in};
use crate::algebra::{Atom, Relation, Symbol, Value};
use crate::error::{Error, Result};
use crate::model::Oracle;

/// How often `mod` may wrap in one direction.
const MOST_WRAPS: i64 = 3;

pub struct GuardOracle<'a> {
    pub region: &'a OrderedRegion,
    /// The counter at which guards are answered.
    pub at: &'a Value,
    pub lows: Vec<Value>,
    pub highs: Vec<Value>,
    pub draw: Option<OpenDraw>,
    /// Why the run was broken off, which the rules' own errors cannot carry.
    pub error: Option<RegionError>,
}

/// A draw from a range with a symbolic end, treated like a second counter that is tried from its lowest value up.
#[derive(Clone)]
pub struct OpenDraw {
    pub low: Value,
    pub high: Value,
    pub at: Value,
    pub highs: Vec<Value>,
    /// Whether this run has reached the draw.
    pub is_made: bool,
}

/// The symbol that stands for the value drawn.
pub fn drawn() -> Symbol {
    Symbol::integer("#d")
}

fn not_linear() -> RegionError {
    refusal("a guard does more than compare the counter with sums of parameters")
}

impl GuardOracle<'_> {
    /// Whether a formula that is linear in whole numbers is at least 0.
    pub fn at_least_zero(&mut self, value: &Value) -> RegionResult<bool> {
        let value = whole::reduced(value).ok_or_else(not_linear)?;
        let slope = |symbol: &Symbol| whole::slope(&value, symbol).unwrap_or(0);
        let (is_drawn, symbol) = if slope(&drawn()) != 0 {
            (true, drawn())
        } else {
            (false, counter())
        };
        if slope(&symbol) == 0 {
            return self.region.in_order(&Value::zero(), &value);
        }
        let (root, rises) = (
            whole::root(&value, &symbol).ok_or_else(not_linear)?,
            slope(&symbol) > 0,
        );
        let at = self
            .draw
            .as_ref()
            .filter(|_| is_drawn)
            .map_or(self.at, |draw| &draw.at);
        let truth = self.at_least_zero(&if rises { at - &root } else { &root - at })?;
        let end = if truth {
            root
        } else {
            root - Value::from(slope(&symbol))
        };
        match (&mut self.draw, truth == rises) {
            (Some(draw), false) if is_drawn => draw.highs.push(end),
            _ if is_drawn => {}
            (_, false) => self.highs.push(end),
            (_, true) => self.lows.push(end),
        }
        Ok(truth)
    }

    /// Whether `value` stands in `relation` to 0.
    pub fn compare(&mut self, value: &Value, relation: Relation) -> RegionResult<bool> {
        let top = Value::from(value.numerator());
        let is_positive = |value: Value| {
            value.is_rational() || self.region.domain.proves(&value, Relation::Greater)
        };
        if !whole::is_linear(&top) || !is_positive(value.denominator().into()) {
            if has_counter(value) || value.mentions(&drawn()) {
                return Err(not_linear());
            }
            let truth = self.region.domain.decide(value, relation);
            return truth.ok_or_else(|| {
                refusal("a guard depends on the parameters in a way that is not linear in whole numbers")
            });
        }
        Ok(match relation {
            Relation::GreaterOrEqual => self.at_least_zero(&top)?,
            Relation::LessOrEqual => self.at_least_zero(&-top)?,
            Relation::Equal => self.at_least_zero(&top)? && self.at_least_zero(&-top)?,
            strict => !self.compare(&top, strict.negated())?,
        })
    }

    /// Whether a chance is 0 at this counter. Such a move is not made, which may be all that bounds the counter.
    pub fn vanishes(&mut self, chance: &Value) -> RegionResult<bool> {
        let coefficients = coefficients_in(&chance.numerator(), &Atom::symbol(counter()));
        if coefficients.len() < 2 {
            return Ok(false);
        }

        for (root, _) in by_square_roots(&coefficients).unwrap_or_default() {
            let gap = Value::from(counter()) - &root;
            if whole::is_linear(&root)
                && !has_counter(&root)
                && self.compare(&gap, Relation::Equal)?
            {
                return Ok(evaluate(chance, &root)?.is_zero());
            }
        }
        Ok(false)
    }

    fn wrap(&mut self, value: &Value, modulus: &Value) -> RegionResult<Value> {
        let size = self.region.put(modulus)?;
        if has_counter(&size) || !self.compare(&size, Relation::Greater)? {
            return Err(refusal(
                "`mod` divides by something other than a fixed positive number",
            ));
        }
        let mut rest = value.clone();
        for _ in 0..=MOST_WRAPS {
            let here = self.region.put(&rest)?;
            if self.compare(&here, Relation::Less)? {
                rest = rest + modulus;
            } else if self.compare(&(here - &size), Relation::GreaterOrEqual)? {
                rest = rest - modulus;
            } else {
                return Ok(rest);
            }
        }
        Err(refusal(
            "`mod` wraps again and again along the counter's range",
        ))
    }

    fn start_draw(&mut self, low: &Value, high: &Value) -> RegionResult<Value> {
        let (low, high) = (self.region.put(low)?, self.region.put(high)?);
        if !self.at_least_zero(&(&high - &low))? {
            return Err(refusal("a draw may have no values"));
        }
        let draw = self.draw.get_or_insert(OpenDraw {
            at: low.clone(),
            low,
            high,
            highs: Vec::new(),
            is_made: false,
        });
        if std::mem::replace(&mut draw.is_made, true) {
            return Err(refusal("one step draws twice from ranges of open length"));
        }
        Ok(drawn().into())
    }

    fn kept<T>(&mut self, attempt: RegionResult<T>) -> Result<T> {
        attempt.map_err(|error| {
            self.error = Some(error);
            Error::no_answer("the run was broken off")
        })
    }
}

impl Oracle for GuardOracle<'_> {
    fn decide(&mut self, value: &Value, relation: Relation) -> Result<bool> {
        let value = self.region.put(value);
        let attempt = value.and_then(|value| self.compare(&value, relation));
        self.kept(attempt)
    }

    fn pick(&mut self, low: &Value, high: &Value) -> Result<Option<Value>> {
        let attempt = self.start_draw(low, high);
        self.kept(attempt).map(Some)
    }

    fn remainder(&mut self, value: &Value, modulus: &Value) -> Result<Value> {
        let attempt = self.wrap(value, modulus);
        self.kept(attempt)
    }
}
