//! A measure's first-step equations, on one region.

use crate::algebra::Value;
use crate::model::counter::{Attempt, Move, Region, Rules, Site};
use crate::model::{Datum, Event, Outcome, Position, Total};
use crate::verify::Measure;

pub struct Task<'a> {
    pub rules: &'a Rules<'a>,
    pub region: &'a Region,
    /// With the region's values put in.
    pub measure: Measure,
    pub start: Site,
}

impl<'a> Task<'a> {
    pub fn new(
        rules: &'a Rules<'a>,
        region: &'a Region,
        measure: &Measure,
        from: &Position,
    ) -> Attempt<Task<'a>> {
        let put = |on: &Option<Event>| {
            on.as_ref()
                .map(|event| restricted(event, region))
                .transpose()
        };
        let measure = match measure {
            Measure::Chance(event) => Measure::Chance(restricted(event, region)?),
            &Measure::Moment {
                total,
                order,
                ref on,
            } => Measure::Moment {
                total,
                order,
                on: put(on)?,
            },
            Measure::Generating { z, on } => Measure::Generating {
                z: region.put(z)?,
                on: put(on)?,
            },
        };
        Ok(Task {
            rules,
            region,
            measure,
            start: rules.site(&region.put_position(from)?)?,
        })
    }

    /// Whether the power 0 is 1 at every position, as it is for a moment over all plays.
    pub fn is_sure(&self) -> bool {
        matches!(self.measure, Measure::Moment { on: None, .. })
    }

    /// What a move adds to the measure's total.
    pub fn gain(&self, is_step: bool, step: &Move) -> Value {
        match self.measure {
            Measure::Moment {
                total: Total::Tally(tally),
                ..
            } => step.gains[tally].clone(),
            _ => i64::from(is_step).into(),
        }
    }

    /// The equation for the power `order` of the total takes from a move each power up to `order` at its
    /// destination, times these weights.
    pub fn weights(&self, order: usize, is_step: bool, step: &Move) -> Vec<Value> {
        let mut weights = match &self.measure {
            Measure::Generating { z, .. } if is_step => vec![&step.chance * z],
            _ => vec![step.chance.clone()],
        };
        // The binomial theorem, from the highest power down.
        for power in (1..=order as i64).rev() {
            let ratio = crate::algebra::fraction(power, order as i64 - power + 1);
            weights.insert(
                0,
                &weights[0] * self.gain(is_step, step) * Value::from(ratio),
            );
        }
        weights
    }

    /// The power `order` once play has ended so, or is trapped for good and adds no more to the total.
    pub fn ending(&self, order: usize, ending: Option<&Outcome>) -> Value {
        let fades = ending.is_none() && matches!(self.measure, Measure::Generating { .. });
        i64::from(order == 0 && !fades && self.measure.counts(ending)).into()
    }
}

fn restricted(event: &Event, region: &Region) -> Attempt<Event> {
    let all = |parts: &[Event]| {
        parts
            .iter()
            .map(|part| restricted(part, region))
            .collect::<Attempt<_>>()
    };
    Ok(match event {
        Event::Outcome(Outcome::Wins(Datum::Number(winner))) => {
            Event::Outcome(Outcome::Wins(region.put(winner)?.into()))
        }
        Event::Not(inner) => Event::Not(Box::new(restricted(inner, region)?)),
        Event::And(parts) => Event::And(all(parts)?),
        Event::Or(parts) => Event::Or(all(parts)?),
        other => other.clone(),
    })
}
