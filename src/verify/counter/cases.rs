//! From a value on each of many small regions to one formula with as few exceptions as can be shown.

use std::collections::BTreeSet;

use super::conditions::Suppositions;
use super::defined::{factors, is_nonzero};
use crate::algebra::range::Constraint;
use crate::algebra::{Relation, Value};
use crate::budget;
use crate::equation::Extended;
use crate::error::{Error, Result};
use crate::model::counter::OrderedRegion;
use crate::sort::Arrange;
use crate::verify::Piecewise;
use crate::verify::piecewise::divisors;

/// A region with its proved value.
pub struct ProvedRegion {
    pub region: OrderedRegion,
    pub value: Extended,
    pub nonzero: bool,
    /// Formulas that are not 0 on the region.
    pub divisors: BTreeSet<Value>,
    /// The chance that one round ends the game, if that is needed and the game is one circle.
    pub round: Option<Value>,
}

impl ProvedRegion {
    /// Whether the constraints hold on all of the region, or on none of it, if either is proved.
    fn meets(&self, when: &[Constraint]) -> Option<bool> {
        budget::charge(2000 * when.len() as u64);
        let truth = |old: &Constraint| {
            self.region
                .decide(&self.region.put(&old.value).ok()?, old.relation)
        };
        let truths: Vec<_> = when.iter().map(truth).collect();
        if truths.contains(&Some(false)) {
            Some(false)
        } else {
            truths.into_iter().try_fold(true, |_, truth| truth)
        }
    }

    /// Whether another region's formula is right here too, and never 0/0.
    fn accepts(&self, other: &Extended) -> bool {
        let (Extended::Finite(own), Extended::Finite(formula)) = (&self.value, other) else {
            return self.value == *other;
        };
        let is_known = |factor: Value| {
            self.divisors.contains(&factor) || is_nonzero(&self.region.domain, &factor)
        };
        let is_safe = |divisor: Value| {
            self.region
                .put(&divisor)
                .is_ok_and(|divisor| !divisor.is_zero() && factors(&divisor).all(is_known))
        };
        formula == own
            || self.region.put(formula).is_ok_and(|here| here == *own)
                && divisors(formula).all(is_safe)
    }

    fn is_served_by(&self, answer: &Piecewise) -> bool {
        for (when, value) in &answer.cases {
            match self.meets(when) {
                Some(false) => {}
                _ if !self.accepts(value) => return false,
                Some(true) => return true,
                None => {}
            }
        }
        self.accepts(&answer.general)
    }
}

/// The widest region gives the general formula; if a short range has been split into single values, `guess` may. Each
/// region for which the answer so far is wrong puts a case in front, with no more constraints than keep it off the
/// regions before.
pub fn merged(
    leaves: &mut [ProvedRegion],
    guess: Option<Value>,
    conditions: &Suppositions,
) -> Result<Piecewise> {
    leaves.arrange_by_key(|leaf| leaf.region.pins.symbols.len());
    leaves
        .iter_mut()
        .for_each(|leaf| leaf.region = conditions.within(&leaf.region));
    let widest = leaves
        .first()
        .ok_or_else(|| Error::input("no values of the parameters meet all their conditions"))?;
    let guess = guess
        .map(Extended::Finite)
        .filter(|guess| !widest.region.pins.symbols.is_empty() && widest.accepts(guess));
    let mut answer = Piecewise::from(guess.unwrap_or_else(|| widest.value.clone()));
    answer.nonzero = leaves.iter().all(|leaf| leaf.nonzero);
    for (done, leaf) in leaves.iter().enumerate().skip(1) {
        if leaf.is_served_by(&answer) {
            continue;
        }
        let spoilt: Vec<&ProvedRegion> = leaves[..done]
            .iter()
            .filter(|other| !other.accepts(&leaf.value))
            .collect();
        let mut when = leaf.region.constraints.clone();
        when.arrange_by_key(|constraint| constraint.relation != Relation::Equal);
        for index in (0..when.len()).rev() {
            let constraint = when.remove(index);
            if !spoilt.iter().all(|other| other.meets(&when) == Some(false)) {
                when.insert(index, constraint);
            }
        }
        answer.cases.insert(0, (when, leaf.value.clone()));
    }
    Ok(answer)
}
