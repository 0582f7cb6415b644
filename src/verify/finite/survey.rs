//! What graph search alone shows of a measure.

use super::graph::{Predecessors, can_end};
use crate::algebra::Value;
use crate::model::{Chain, Edge, Total};
use crate::verify::Measure;

/// How a position gets its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// By definition: 1 if true, else 0.
    Known(bool),
    /// From its first-step equation. Play leaves such positions with probability 1, so the solution is unique.
    Solved,
    /// No finite value is claimed for it.
    Unbounded,
}

#[derive(Clone, Debug)]
pub struct Survey {
    /// Whether each position can reach an outcome. Play from any other never ends.
    pub can_end: Vec<bool>,
    /// Whether a play that never ends is in the measure's event.
    pub counts_endless: bool,
    /// The measure, to the power 0, of a play that never ends.
    endless_value: bool,
    /// Only where play can go on for ever, that counts, and a total is measured.
    pub gains: Option<Gains>,
}

/// Where a total stops changing.
#[derive(Clone, Debug)]
pub struct Gains {
    /// Play never ends, and gains nothing more.
    pub quiet: Vec<bool>,
    /// Play can neither end nor go quiet, so it gains for ever.
    pub restless: Vec<bool>,
    /// Play can become restless.
    pub unbounded: Vec<bool>,
}

impl Survey {
    pub fn new(chain: &Chain, measure: &Measure) -> Survey {
        let before = Predecessors::new(chain);
        let can_end = before.reaching(|position| can_end(chain, position, |_| true));
        let counts_endless = measure.counts(None);
        let gains =
            (measure.order() > 0 && counts_endless && can_end.contains(&false)).then(|| {
                let gains = |position| {
                    chain
                        .edges(position)
                        .iter()
                        .any(|it| !gain(chain, measure, position, it).is_zero())
                };
                let quiet =
                    complement(before.reaching(|position| can_end[position] || gains(position)));
                let restless =
                    complement(before.reaching(|position| can_end[position] || quiet[position]));
                let unbounded = before.reaching(|position| restless[position]);
                Gains {
                    quiet,
                    restless,
                    unbounded,
                }
            });
        let endless_value =
            counts_endless && !matches!(measure, Measure::Generating { z, .. } if !z.is_one());
        Survey {
            can_end,
            counts_endless,
            endless_value,
            gains,
        }
    }

    /// For the total to the power `layer`.
    pub fn role(&self, position: usize, layer: usize) -> Role {
        match &self.gains {
            Some(gains) if layer > 0 && gains.unbounded[position] => Role::Unbounded,
            Some(gains) if layer > 0 && !gains.quiet[position] => Role::Solved,
            _ if self.can_end[position] => Role::Solved,
            _ => Role::Known(layer == 0 && self.endless_value),
        }
    }
}

/// What the measure's total gains on a move from `position`; 0 if it has no total.
pub fn gain(chain: &Chain, measure: &Measure, position: usize, edge: &Edge) -> Value {
    match measure {
        Measure::Moment {
            total: Total::Steps,
            ..
        } if chain.is_step(position) => Value::one(),
        Measure::Moment {
            total: Total::Tally(tally),
            ..
        } => chain.gain(edge, *tally).clone(),
        _ => Value::zero(),
    }
}

fn complement(mut marks: Vec<bool>) -> Vec<bool> {
    marks.iter_mut().for_each(|mark| *mark = !*mark);
    marks
}
