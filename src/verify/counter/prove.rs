//! Splitting the domain until a candidate is proved on each part.

use std::rc::Rc;

use super::cases::{self, ProvedRegion};
use super::conditions::{ClosedFamily, Suppositions, is_real};
use super::{CounterCandidate, CounterProblem, boundary, defined, equations, paths};
use crate::algebra::Value;
use crate::equation::Measure;
use crate::error::{Error, Result};
use crate::model::Position;
use crate::model::counter::{CounterRules, MOST_SPLITS, OrderedRegion, RegionError, RegionResult};
use crate::verify::exceptions::completed;
use crate::verify::verified::{Topic, misapplied};
use crate::verify::{GameRegion, MeasureFrom, Piecewise, Verified};

type Proposer<'a> = dyn Fn(&CounterProblem<'_>) -> RegionResult<CounterCandidate> + 'a;

/// The measure at `from` on the whole domain of the rules, which must tell apart the winners whom it names.
pub fn prove(
    rules: &CounterRules<'_>,
    measure: &Measure,
    from: &Position,
    propose: &Proposer<'_>,
) -> Result<Verified<Piecewise>> {
    if rules.watched != measure.winners() {
        return Err(misapplied());
    }
    let value = CounterClaim {
        rules,
        measure,
        from,
        propose,
    }
    .on(&OrderedRegion::whole(&rules.instance))?;
    let topic = Topic::Measure(MeasureFrom {
        measure: measure.clone(),
        from: from.clone(),
        beyond: None,
    });
    Ok(Verified::new(GameRegion::of(&rules.instance), topic, value))
}

struct CounterClaim<'a> {
    rules: &'a CounterRules<'a>,
    measure: &'a Measure,
    from: &'a Position,
    propose: &'a Proposer<'a>,
}

impl CounterClaim<'_> {
    /// Proves the claim wherever some formulas in the real parameters are not 0, and then again at their zeros.
    fn on(&self, root: &OrderedRegion) -> Result<Piecewise> {
        let mut conditions = Suppositions {
            constraints: Vec::new(),
            families: ClosedFamily::all(&self.rules.instance),
        };
        let (mut leaves, guess) = self.leaves(root, &mut conditions)?;
        let mut answer = cases::merged(&mut leaves, guess, &conditions)?;
        // The zeros of a formula in the game's size cannot be listed, and looking for them is slow.
        let (listed, kept): (Vec<_>, Vec<_>) = conditions
            .constraints
            .into_iter()
            .partition(|constraint| is_real(&constraint.value));
        answer.valid_when = listed;
        if !conditions.families.is_empty() {
            boundary::extend(
                &mut answer,
                &root.domain,
                &conditions.families,
                &leaves,
                self.measure,
            )?;
        }
        let mut nonzero = answer.nonzero;
        let mut answer = completed(answer, &root.domain, &mut |point| {
            let mut special = root
                .at(point)
                .ok_or_else(|| Error::input("the point lies outside the ranges"))?;
            special.constraints.clear();
            let answer = self.on(&special);
            nonzero &= answer.as_ref().is_ok_and(|answer| answer.nonzero);
            answer
        })?;
        answer.nonzero = nonzero;
        answer.require(&kept);
        Ok(answer)
    }

    /// Regions that cover `root`, each with its proved value; and the first value proposed, which is not proved.
    fn leaves(
        &self,
        root: &OrderedRegion,
        conditions: &mut Suppositions,
    ) -> Result<(Vec<ProvedRegion>, Option<Value>)> {
        let (mut pending, mut leaves, mut splits) = (
            vec![(root.clone(), None::<Rc<CounterCandidate>>)],
            Vec::new(),
            0,
        );
        let mut guess = None;
        while let Some((region, mut candidate)) = pending.pop() {
            match self.leaf(&region, &mut candidate, conditions) {
                Ok(leaf) => leaves.push(leaf),
                Err(RegionError::Undecided(gap)) if splits < MOST_SPLITS => {
                    splits += 1;
                    guess = guess.or_else(|| {
                        let problem =
                            CounterProblem::new(self.rules, &region, self.measure, self.from)
                                .ok()?;
                        equations::value_at_start(&problem, candidate.as_ref()?).ok()
                    });
                    for part in region.split(&gap).into_iter().rev() {
                        let kept = candidate.clone().filter(|_| part.pins == region.pins);
                        pending.push((part, kept));
                    }
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok((leaves, guess))
    }

    fn leaf(
        &self,
        region: &OrderedRegion,
        kept: &mut Option<Rc<CounterCandidate>>,
        conditions: &mut Suppositions,
    ) -> RegionResult<ProvedRegion> {
        let problem = CounterProblem::new(self.rules, region, self.measure, self.from)?;
        let candidate = match kept {
            Some(candidate) => candidate,
            None => kept.insert(Rc::new((self.propose)(&problem)?)),
        };
        let spans = equations::spans(&problem, candidate)?;
        let round = if conditions.families.is_empty() {
            None
        } else {
            boundary::round(&region.domain, &spans)
        };
        let mut proof = defined::DefinednessProof::new(&problem, conditions);
        let graph = paths::IntervalGraph::new(&problem, &spans, &mut proof)?;
        for (span, &is_trapped) in spans.iter().zip(&graph.trapped) {
            equations::substitute(&problem, candidate, span, is_trapped)?;
        }
        let solution = equations::value_at_start(&problem, candidate)?;
        let (value, nonzero) = graph.verdict(&problem, &spans, solution, &mut proof)?;
        proof.formulas(candidate)?;
        Ok(ProvedRegion {
            region: region.clone(),
            value,
            nonzero,
            divisors: proof.divisors,
            round,
        })
    }
}
