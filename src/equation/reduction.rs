//! Which measures a quantity needs.

use super::Measure;
use crate::model::{Event, Quantity, Statistic};

/// A quantity in terms of measures: `joint`/`condition`, less the square of `mean`/`condition`.
/// Their events may still compare `steps` with values.
pub struct Reduction {
    pub joint: Measure,
    /// For a variance, whose `joint` is the second moment, the first.
    pub mean: Option<Measure>,
    /// The chance of what is given.
    pub condition: Option<Measure>,
}

impl Reduction {
    pub fn of(quantity: &Quantity) -> Reduction {
        let joint = Measure::of(&quantity.statistic, quantity.given.as_ref());
        let is_centred = matches!(quantity.statistic, Statistic::Variance(_));
        Reduction {
            mean: is_centred.then(|| joint.of_order(1)),
            condition: quantity.given.clone().map(Measure::chance),
            joint,
        }
    }
}

impl Measure {
    /// The highest measure that a statistic needs, counting only the plays in `given`.
    pub fn of(statistic: &Statistic, given: Option<&Event>) -> Measure {
        let on = given.cloned();
        match statistic {
            Statistic::Probability(event) => Measure::chance(match on {
                Some(given) => Event::And(vec![event.clone(), given]),
                None => event.clone(),
            }),
            Statistic::Mean(total) => Measure::moment(*total, 1, on),
            Statistic::Variance(total) => Measure::moment(*total, 2, on),
            Statistic::Generating(z) => Measure::generating(z.clone(), on),
        }
    }
}
