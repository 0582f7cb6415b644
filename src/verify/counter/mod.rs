//! The kernel for games with a counter.
//!
//! It splits the parameters' domain into regions itself, so that they cover it, and asks for a [`Candidate`] on each.
//! A candidate is accepted once the rules, run again here, show that
//!
//! - its pieces are disjoint, hold the start, and hold every position that they lead to (`equations`);
//! - the chances are probabilities, and the first-step equation holds at every position (`equations`);
//! - play ends, or is trapped for good, with probability 1, so that there is no other solution (`paths`);
//! - its formulas have a value throughout the region (`defined`).

mod boundary;
mod cases;
mod defined;
mod equations;
pub mod modes;
mod paths;
mod task;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use task::Task;

use super::{Measure, Piecewise, Verified};
use crate::algebra::Value;
use crate::error::{Error, Result};
use crate::model::counter::{Attempt, Halt, Interval, MOST_SPLITS, Region, Rules};
use crate::model::{Instance, Position};
use cases::Leaf;
use defined::Conditions;

/// A guess at a measure for every position of a region.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub interval: Interval,
    /// Formulas in the counter: one for each power of the measure's total from 0 on, or just one if it has no total.
    pub values: Vec<Value>,
}

pub type Proposer<'a> = dyn Fn(&Task<'_>) -> Attempt<Candidate> + 'a;

/// The rules, set to tell apart the winners whom the measure names.
pub fn rules<'a>(
    instance: &'a Instance<'a>,
    measure: &Measure,
    from: &Position,
) -> Result<Rules<'a>> {
    Ok(Rules::new(
        instance,
        &Region::whole(instance),
        from,
        measure.winners(),
    )?)
}

/// The measure at `from` on the whole of the instance's domain.
pub fn prove(
    rules: &Rules<'_>,
    measure: &Measure,
    from: &Position,
    propose: &Proposer<'_>,
) -> Result<Verified<Piecewise>> {
    Claim {
        rules,
        measure,
        from,
        propose,
    }
    .on(&Region::whole(rules.instance))
}

struct Claim<'a> {
    rules: &'a Rules<'a>,
    measure: &'a Measure,
    from: &'a Position,
    propose: &'a Proposer<'a>,
}

impl Claim<'_> {
    /// Proves the claim wherever some formulas in the real parameters are not 0, and then again at their zeros.
    fn on(&self, root: &Region) -> Result<Verified<Piecewise>> {
        let mut conditions = Conditions {
            constraints: Vec::new(),
            families: boundary::ClosedFamily::all(self.rules),
        };
        let (mut leaves, guess) = self.leaves(root, &mut conditions)?;
        let mut answer = cases::merged(&mut leaves, guess, &conditions)?;
        // The zeros of a formula in the game's size cannot be listed, and looking for them is slow.
        let (listed, kept): (Vec<_>, Vec<_>) = conditions
            .constraints
            .into_iter()
            .partition(|constraint| defined::is_real(&constraint.value));
        answer.valid_when = listed;
        if !conditions.families.is_empty() {
            boundary::extend(&mut answer, &conditions.families, &leaves, self.measure)?;
        }
        let mut nonzero = answer.nonzero;
        let completed = Verified(answer).completed(&root.domain, &mut |point| {
            let mut special = root
                .at(point)
                .ok_or_else(|| Error::input("the point lies outside the ranges"))?;
            special.constraints.clear();
            let answer = self.on(&special);
            nonzero &= answer.as_ref().is_ok_and(|answer| answer.nonzero);
            answer
        })?;
        let mut answer = Piecewise {
            nonzero,
            ..completed.0
        };
        answer.require(&kept);
        Ok(Verified(answer))
    }

    /// Regions that cover `root`, each with its proved value; and the first value proposed, which is not proved.
    fn leaves(
        &self,
        root: &Region,
        conditions: &mut Conditions,
    ) -> Result<(Vec<Leaf>, Option<Value>)> {
        let (mut pending, mut leaves, mut splits) =
            (vec![(root.clone(), None::<Rc<Candidate>>)], Vec::new(), 0);
        let mut guess = None;
        while let Some((region, mut candidate)) = pending.pop() {
            match self.leaf(&region, &mut candidate, conditions) {
                Ok(leaf) => leaves.push(leaf),
                Err(Halt::Undecided(gap)) if splits < MOST_SPLITS => {
                    splits += 1;
                    guess = guess.or_else(|| {
                        let task = Task::new(self.rules, &region, self.measure, self.from).ok()?;
                        equations::value_at_start(&task, candidate.as_ref()?).ok()
                    });
                    for part in region.split(&gap).into_iter().rev() {
                        let kept = candidate.clone().filter(|_| part.pins == region.pins);
                        pending.push((part, kept));
                    }
                }
                Err(halt) => return Err(halt.into()),
            }
        }
        Ok((leaves, guess))
    }

    fn leaf(
        &self,
        region: &Region,
        kept: &mut Option<Rc<Candidate>>,
        conditions: &mut Conditions,
    ) -> Attempt<Leaf> {
        let task = Task::new(self.rules, region, self.measure, self.from)?;
        let candidate = match kept {
            Some(candidate) => candidate,
            None => kept.insert(Rc::new((self.propose)(&task)?)),
        };
        let spans = equations::spans(&task, candidate)?;
        let round = if conditions.families.is_empty() {
            None
        } else {
            boundary::round(&spans)
        };
        let mut proof = defined::Proof::new(&task, conditions);
        let graph = paths::Graph::new(&task, &spans, &mut proof)?;
        for (span, &is_trapped) in spans.iter().zip(&graph.trapped) {
            equations::substitute(&task, candidate, span, is_trapped)?;
        }
        let (value, nonzero) = graph.verdict(
            &task,
            &spans,
            equations::value_at_start(&task, candidate)?,
            &mut proof,
        )?;
        proof.formulas(candidate)?;
        Ok(Leaf {
            region: region.clone(),
            value,
            nonzero,
            divisors: proof.divisors,
            round,
        })
    }
}
