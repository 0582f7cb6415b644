//! Positions with a symbolic counter, intervals of them, and the moves between them.

use std::sync::LazyLock;

use super::{RegionResult, whole};
use crate::algebra::{Symbol, Value};
use crate::model::{Branch, Datum, Outcome, Position};

/// The symbol that stands for the counter. No game can spell it.
pub fn counter() -> Symbol {
    static COUNTER: LazyLock<Symbol> = LazyLock::new(|| Symbol::integer("#i"));
    COUNTER.clone()
}

/// `formula` where the counter has the value `at`.
pub fn evaluate(formula: &Value, at: &Value) -> RegionResult<Value> {
    Ok(if has_counter(formula) {
        formula.with(&counter(), at)?
    } else {
        formula.clone()
    })
}

pub fn has_counter(formula: &Value) -> bool {
    formula.mentions(&counter())
}

/// A position with [`counter`] in the place of its counter, if it has one.
pub type Family = Position;

/// A family with a value for its counter; 0 if it has none. In a [`CounterMove`], `at` may hold the old counter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub family: Family,
    pub at: Value,
}

/// The positions of a family from `low` to `high`. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    pub family: Family,
    pub low: Value,
    pub high: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CounterTarget {
    /// A winner who is one of those asked about is named as the question names them.
    End(Outcome),
    /// Its counter is fixed, or is the old one or its negative plus a fixed amount.
    Site(Site),
}

/// A branch of the rules, with the region's values put in.
#[derive(Clone, Debug)]
pub struct CounterMove {
    pub chance: Value,
    pub gains: Vec<Value>,
    pub to: CounterTarget,
    /// As the rules gave it, for the worked solution.
    pub branch: Branch,
}

impl CounterMove {
    pub fn site(&self) -> Option<&Site> {
        match &self.to {
            CounterTarget::Site(site) => Some(site),
            CounterTarget::End(_) => None,
        }
    }
}

impl Site {
    /// What a rise of 1 in the old counter adds to the new one.
    pub fn slope(&self) -> i64 {
        if has_counter(&self.at) {
            whole::slope(&self.at, &counter()).unwrap_or(0)
        } else {
            0
        }
    }

    /// What the move adds to the counter, if that is a number.
    pub fn shift(&self) -> Option<i64> {
        (&self.at - Value::from(counter())).as_i64()
    }

    /// Where the move leads from the old counter `at`.
    pub fn from(&self, at: &Value) -> Site {
        let at = match self.slope() {
            0 => self.at.clone(),
            1 => &self.at - Value::from(counter()) + at,
            _ => &self.at + Value::from(counter()) - at,
        };
        Site {
            family: self.family.clone(),
            at,
        }
    }

    /// Where the move leads from the old counters `low` to `high`.
    pub fn image(&self, low: &Value, high: &Value) -> Interval {
        let (low, high) = if self.slope() < 0 {
            (high, low)
        } else {
            (low, high)
        };
        Interval {
            family: self.family.clone(),
            low: self.from(low).at,
            high: self.from(high).at,
        }
    }

    /// The first and last old counter from which a move whose slope is not 0 leads into `low` to `high`.
    pub fn preimage(&self, low: &Value, high: &Value) -> (Value, Value) {
        let offset = self.from(&Value::zero()).at;
        if self.slope() < 0 {
            (&offset - high, &offset - low)
        } else {
            (low - &offset, high - &offset)
        }
    }
}

impl Interval {
    pub fn point(site: &Site) -> Interval {
        Interval {
            family: site.family.clone(),
            low: site.at.clone(),
            high: site.at.clone(),
        }
    }

    pub fn site(&self, at: Value) -> Site {
        Site {
            family: self.family.clone(),
            at,
        }
    }

    pub fn between(&self, low: Value, high: Value) -> Interval {
        Interval {
            family: self.family.clone(),
            low,
            high,
        }
    }

    pub fn is_point(&self) -> bool {
        self.low == self.high
    }

    /// Every position, if they number at most `most` whatever the parameters are.
    pub fn sites(&self, most: i64) -> Option<Vec<Site>> {
        let last = (&self.high - &self.low)
            .as_i64()
            .filter(|&last| last < most)?;
        Some(
            (0..=last)
                .map(|offset| self.site(&self.low + Value::from(offset)))
                .collect(),
        )
    }
}

/// The position with each formula among its arguments changed.
pub fn map_numbers(
    position: &Position,
    change: &dyn Fn(&Value) -> RegionResult<Value>,
) -> RegionResult<Position> {
    let one = |datum: &Datum| {
        Ok(if let Datum::Number(value) = datum {
            change(value)?.into()
        } else {
            datum.clone()
        })
    };
    Ok(Position {
        state: position.state,
        arguments: position
            .arguments
            .iter()
            .map(one)
            .collect::<RegionResult<_>>()?,
    })
}
