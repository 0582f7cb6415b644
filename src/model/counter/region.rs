//! A part of the parameters' domain on which the ends of intervals keep one order.

use super::{Interval, RegionError, RegionResult, Site, counter, map_numbers, refusal, whole};
use crate::algebra::atom::Assignment;
use crate::algebra::range::{Constraint, Range};
use crate::algebra::{Cache, Domain, Relation, Symbol, Value};
use crate::budget;
use crate::error::Error;
use crate::model::{Instance, Position};
use crate::region::Region;
use crate::sort::Arrange;

/// A side of a split that leaves a formula at most this many values is taken one value at a time.
const FEW: i64 = 3;
/// A formula that stays below this is bounded.
const BOUNDED: i64 = 16;

/// How often a domain may be split.
pub const MOST_SPLITS: usize = 600;

/// A [`Region`] that compares whole linear formulas, and is split where it cannot.
#[derive(Clone, Debug)]
pub struct OrderedRegion {
    /// Its constraints are what the splits have added, in order.
    region: Region,
    /// The whole-number symbols without a value. A later one is solved for before an earlier one.
    pub integers: Vec<Symbol>,
    /// What the domain says of the whole numbers alone, which is far quicker to reason about.
    counts: Domain,
    settled: Cache<Value, bool>,
    /// What [`OrderedRegion::put`] has made of each formula.
    images: Cache<Value, Value>,
}

impl std::ops::Deref for OrderedRegion {
    type Target = Region;
    fn deref(&self) -> &Region {
        &self.region
    }
}

impl std::ops::DerefMut for OrderedRegion {
    fn deref_mut(&mut self) -> &mut Region {
        &mut self.region
    }
}

impl OrderedRegion {
    fn new(region: Region, integers: Vec<Symbol>) -> OrderedRegion {
        let (domain, mut counts) = (&region.domain, Domain::default());
        for symbol in &integers {
            counts.declare(
                symbol.clone(),
                domain.range(symbol).cloned().unwrap_or_default(),
            );
        }
        for constraint in domain.constraints() {
            if constraint
                .value
                .symbols()
                .iter()
                .all(|it| integers.contains(it))
            {
                counts.assume(constraint);
            }
        }
        OrderedRegion {
            region,
            integers,
            counts,
            settled: Cache::default(),
            images: Cache::default(),
        }
    }

    /// All of an instance's domain, which may hold whole-number symbols that are not the game's parameters.
    pub fn whole(instance: &Instance<'_>) -> OrderedRegion {
        let (domain, parameters) = (&instance.domain, instance.game.parameters.iter());
        let parameters = parameters
            .filter(|it| it.family.is_none())
            .map(|it| it.symbol.clone());
        let others = domain
            .constraints()
            .into_iter()
            .flat_map(|it| it.value.symbols());
        let mut integers = Vec::new();
        for symbol in parameters.chain(others) {
            if symbol.is_integer() && domain.range(&symbol).is_some() && !integers.contains(&symbol)
            {
                integers.push(symbol);
            }
        }
        OrderedRegion::new(instance.domain.clone().into(), integers)
    }

    /// Does a job on the widest part of the region that settles all its comparisons.
    pub fn widest<T>(
        mut self,
        mut job: impl FnMut(&OrderedRegion) -> RegionResult<T>,
    ) -> Result<(OrderedRegion, T), Error> {
        for _ in 0..MOST_SPLITS {
            match job(&self) {
                Err(RegionError::Undecided(gap)) => match self.split(&gap).into_iter().next() {
                    Some(widest) => self = widest,
                    None => break,
                },
                done => return Ok((self, done?)),
            }
        }
        Err(RegionError::Undecided(Value::zero()).into())
    }

    /// The formula with the pinned symbols' values put in.
    pub fn put(&self, value: &Value) -> RegionResult<Value> {
        if self.pins.is_empty() || value.is_rational() {
            return Ok(value.clone());
        }
        Ok(self
            .images
            .try_recall(value.clone(), || value.substitute(&self.pins))?)
    }

    pub fn put_position(&self, position: &Position) -> RegionResult<Position> {
        map_numbers(position, &|value| self.put(value))
    }

    /// [`Domain::decide`] for a formula in whole numbers.
    pub fn decide(&self, value: &Value, relation: Relation) -> Option<bool> {
        self.counts.decide(value, relation)
    }

    /// Whether `value` is at least 0 everywhere, or nowhere, if either is proved.
    fn settles(&self, value: &Value) -> Option<bool> {
        if let Some(number) = value.as_i64() {
            return Some(number >= 0);
        }
        if let Some(known) = self.settled.get(value) {
            return Some(known);
        }
        budget::charge(1000);
        let truth = self.decide(value, Relation::GreaterOrEqual)?;
        self.settled.insert(value.clone(), truth);
        Some(truth)
    }

    /// Whether `low ≤ high` is proved.
    pub fn proves_order(&self, low: &Value, high: &Value) -> bool {
        self.settles(&(high - low)) == Some(true)
    }

    /// Whether `low ≤ high`.
    pub fn in_order(&self, low: &Value, high: &Value) -> RegionResult<bool> {
        let gap = high - low;
        self.settles(&gap)
            .ok_or_else(|| match whole::reduced(&gap) {
                Some(gap) => RegionError::Undecided(gap),
                None => refusal("the counter's range is not linear in the parameters"),
            })
    }

    pub fn min(&self, a: &Value, b: &Value) -> RegionResult<Value> {
        let takes_b = self.proves_order(b, a) || !self.in_order(a, b)?;
        Ok(Value::clone(if takes_b { b } else { a }))
    }

    pub fn max(&self, a: &Value, b: &Value) -> RegionResult<Value> {
        let takes_b = self.proves_order(a, b) || !self.in_order(b, a)?;
        Ok(Value::clone(if takes_b { b } else { a }))
    }

    /// Which of the intervals holds the site.
    pub fn locate<'a>(
        &self,
        intervals: impl IntoIterator<Item = &'a Interval>,
        site: &Site,
    ) -> RegionResult<Option<usize>> {
        let mut doubt = None;
        for (index, interval) in intervals
            .into_iter()
            .enumerate()
            .filter(|(_, other)| other.family == site.family)
        {
            match (
                self.in_order(&interval.low, &site.at),
                self.in_order(&site.at, &interval.high),
            ) {
                (Ok(true), Ok(true)) => return Ok(Some(index)),
                (Ok(false), _) | (_, Ok(false)) => {}
                (Err(error), _) | (_, Err(error)) => doubt = doubt.or(Some(error)),
            }
        }
        doubt.map_or(Ok(None), Err)
    }

    /// Whether the interval is proved to hold the site.
    pub fn proves_within(&self, interval: &Interval, site: &Site) -> bool {
        interval.family == site.family
            && self.proves_order(&interval.low, &site.at)
            && self.proves_order(&site.at, &interval.high)
    }

    /// False only if the two are proved to share no position.
    pub fn may_meet(&self, a: &Interval, b: &Interval) -> bool {
        let before =
            |a: &Interval, b: &Interval| self.proves_order(&(&a.high + Value::one()), &b.low);
        a.family == b.family && !before(a, b) && !before(b, a)
    }

    /// A split that brings `value` nearer to being a number, if it takes only a few small values.
    pub fn narrowing(&self, value: &Value) -> Option<RegionError> {
        self.proves_order(value, &BOUNDED.into()).then_some(())?;
        (-BOUNDED..=BOUNDED)
            .rev()
            .find_map(|bound| self.in_order(&bound.into(), value).err())
    }

    /// The domain with the counter in an interval.
    pub fn over(&self, interval: &Interval) -> Domain {
        let mut domain = self.domain.clone();
        domain.declare(
            counter(),
            Range::closed(interval.low.clone(), interval.high.clone()),
        );
        domain
    }

    /// Regions that make up this one, on each of which `value ≥ 0` is settled. The widest comes first.
    pub fn split(&self, value: &Value) -> Vec<OrderedRegion> {
        let sides = [value.clone(), Value::from(-1) - value].into_iter();
        let sides: Vec<(OrderedRegion, Value)> = sides
            .filter_map(|gap| Some((self.side(&gap)?, gap)))
            .collect();
        let is_thin = |(side, gap): &(OrderedRegion, Value)| {
            side.solution(gap).is_some() && side.proves_order(gap, &(FEW - 1).into())
        };
        // Where both sides are thin, they keep their symbols, so that a formula may still be found.
        let (is_lopsided, mut parts) = (!sides.iter().all(is_thin), Vec::new());
        for side in sides {
            if is_lopsided && is_thin(&side) {
                parts.extend(
                    (0..FEW).filter_map(|number| self.where_zero(&(&side.1 - Value::from(number)))),
                );
            } else {
                parts.extend(side.0.tightened());
            }
        }
        parts.arrange_by_key(|part| part.pins.symbols.len());
        parts
    }

    /// The part where `value ≥ 0`.
    fn side(&self, value: &Value) -> Option<OrderedRegion> {
        let mut side = self.clone();
        let constraint = Constraint::new(value.clone(), Relation::GreaterOrEqual);
        side.domain.assume(constraint.clone());
        side.counts.assume(constraint.clone());
        side.constraints.push(constraint);
        side.settled.insert(value.clone(), true);
        side.settled.insert(Value::from(-1) - value, false);
        (!side.counts.is_empty()).then_some(side)
    }

    fn solution(&self, value: &Value) -> Option<(Symbol, Value)> {
        self.integers
            .iter()
            .rev()
            .find_map(|symbol| Some((symbol.clone(), whole::root(value, symbol)?)))
    }

    /// The part where `value`, which has a [`OrderedRegion::solution`], is 0.
    fn where_zero(&self, value: &Value) -> Option<OrderedRegion> {
        let (symbol, root) = self.solution(value)?;
        let mut part = self.at(&Assignment::of(&symbol, &root))?;
        part.constraints
            .push(Constraint::new(value.clone(), Relation::Equal));
        part.tightened()
    }

    /// The same region with values for the symbols that have no room left.
    fn tightened(self) -> Option<OrderedRegion> {
        let ends = self.integers.iter().flat_map(|symbol| {
            let range = self.domain.range(symbol).cloned().unwrap_or_default();
            range
                .constraints(&symbol.clone().into())
                .into_iter()
                .map(|end| Some(end.value))
        });
        let sides = self
            .constraints
            .iter()
            .map(|constraint| self.put(&constraint.value).ok());
        let is_tight = |gap: &Value| {
            let zero = Value::zero();
            self.solution(gap).is_some()
                && self.proves_order(gap, &zero)
                && self.proves_order(&zero, gap)
        };
        match ends.chain(sides).flatten().find(is_tight) {
            Some(gap) => self.where_zero(&gap),
            None => Some(self),
        }
    }

    /// The part where some more symbols have values; `None` if there is none.
    pub fn at(&self, point: &Assignment) -> Option<OrderedRegion> {
        let region = Region {
            pins: self.pins.then(point)?,
            domain: self.domain.at(point)?,
            constraints: self.constraints.clone(),
        };
        let integers = self
            .integers
            .iter()
            .filter(|symbol| !point.symbols.contains_key(symbol))
            .cloned()
            .collect();
        Some(OrderedRegion::new(region, integers))
    }
}
