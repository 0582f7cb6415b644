//! Worked solutions for games with finitely many positions.
//!
//! Start in `measures`. It has alike positions merged (`lumping`) and most others folded into routes (`reduction`),
//! and then writes the few equations that are left (`system`). A game that stays too large goes to `large`, and a
//! question that compares the number of steps to `counts` or `recurrence`.

mod chances;
mod counts;

mod events;
mod general;
mod large;
mod lumping;
mod measures;
mod proved;
mod recurrence;
mod reduction;
mod routes;
mod subscripts;
mod system;

use std::cell::RefCell;
use std::rc::Rc;

pub use measures::FiniteSteps;
pub use proved::ProvedChain;

use super::conway;
use super::draft::{Draft, optional};
use super::working::Working;
use crate::algebra::{Expr, Value};
use crate::document::{Block, StepKind, paragraph, text};
use crate::equation::{Extended, Measure};
use crate::error::Result;
use crate::model::{Event, Quantity, Statistic, Total};
use crate::solve::Solver;
use chances::{implies, total};
use measures::combine;

impl<'a> FiniteSteps<'a> {
    /// Works a quantity, whose proved value is `answer` if that is known.
    pub fn working(
        &mut self,
        page: &mut Draft<'a>,
        solver: &'a RefCell<Solver<'_>>,
        quantity: &Quantity,
        name: Option<Expr>,
        answer: Option<&Value>,
    ) -> Result<Working> {
        if !self.chains.contains_key(&quantity.from) {
            let proved = ProvedChain::new(page.instance, &quantity.from, solver)?;
            self.chains.insert(quantity.from.clone(), Rc::new(proved));
        }
        let proved = self.chains[&quantity.from].clone();
        let mut working = Working::default();
        page.suppose_no_case();
        let bounds = counts::bounds(quantity);
        if !bounds.is_empty() {
            working.name = Some(if bounds.iter().all(|bound| bound.is_rational()) {
                self.counted(page, &proved, quantity, name, &mut working)?
            } else {
                self.recurred(page, &proved, quantity, name, answer, &mut working)?
            });
            working.second.clear();
            return Ok(working);
        }
        let result = match (&quantity.statistic, &quantity.given) {
            (Statistic::Probability(event), None) => {
                Some(self.chance(page, &proved, event, name, &mut working)?)
            }
            (Statistic::Probability(event), Some(given)) => {
                let both = if implies(&proved, event, given) {
                    event.clone()
                } else {
                    Event::And(vec![event.clone(), given.clone()])
                };
                let top = self.chance(page, &proved, &both, None, &mut working)?;
                let bottom = self.chance(page, &proved, given, None, &mut working)?;
                Some(combine(page, quantity, name, top / bottom, &mut working)?)
            }
            _ => self.moments(page, &proved, quantity, name, &mut working)?,
        };
        // A series for a mere part of the answer would be no second way to it.
        if result.is_none() || quantity.given.is_some() {
            working.second.clear();
        }
        working.name = result;
        let is_alone = match &page.instance.game.questions[..] {
            [only] => page.instance.query(only)?.quantities.len() == 1,
            _ => false,
        };
        if let (Statistic::Probability(event), None, true) =
            (&quantity.statistic, &quantity.given, is_alone)
        {
            working.checks.extend(total(page, &proved, event));
        }
        let (name, is_shown) = (
            |page: &mut Draft<'_>, measure: &Measure| proved.name_start(page, None, measure),
            self.overlaps_shown,
        );
        if let Some((second, needs)) =
            optional(conway::second_method(page, quantity, &name, is_shown))?.flatten()
        {
            working.second.push(second);
            (working.second_needs, self.overlaps_shown) = (needs, true);
        }
        Ok(working)
    }

    /// A mean, a variance or a generating function. It has no name if it is not finite.
    fn moments(
        &mut self,
        page: &mut Draft<'a>,
        proved: &ProvedChain<'a>,
        quantity: &Quantity,
        name: Option<Expr>,
        working: &mut Working,
    ) -> Result<Option<Expr>> {
        let (on, top) = (
            &quantity.given,
            Measure::of(&quantity.statistic, quantity.given.as_ref()),
        );
        let lower = if top.discount().is_some() {
            Vec::from_iter(on.clone().map(Measure::chance))
        } else {
            top.lower()
        };
        let measures = [lower, vec![top]].concat();
        for measure in &measures {
            let value = proved.table(measure)?.value(0);
            if value.finite().is_none() {
                self.divergence(page, proved, measure, &value, working)?;
                if let (Statistic::Variance(_), Some(Block::Step(last)), true) = (
                    &quantity.statistic,
                    working.steps.last_mut(),
                    value != Extended::Undefined,
                ) {
                    last.blocks
                        .push(paragraph!["The variance is then infinite too."]);
                }
                return Ok(None);
            }
        }
        if let [_] = measures[..] {
            return Ok(self.measures(page, proved, &measures, name, working)?.pop());
        }
        let mut parts = self.measures(page, proved, &measures, None, working)?;
        let chance = if on.is_some() {
            parts.remove(0)
        } else {
            Expr::integer(1)
        };
        let mean = parts[0].clone() / chance.clone();
        let formula = match parts.get(1) {
            Some(square) => square.clone() / chance - mean.pow(Expr::integer(2)),
            None => mean,
        };
        combine(page, quantity, name, formula, working).map(Some)
    }

    /// Why a measure has no finite value.
    fn divergence(
        &mut self,
        page: &mut Draft<'a>,
        proved: &ProvedChain<'a>,
        measure: &Measure,
        value: &Extended,
        working: &mut Working,
    ) -> Result<()> {
        let Some(total) = measure.total() else {
            let told = "The terms of the series that defines the generating function do not shrink to 0, so \
             it has no finite sum.";
            working.add(
                StepKind::Solve,
                "See whether the series converges.",
                vec![paragraph![told]],
            );
            return Ok(());
        };
        let never = self.chance(page, proved, &Event::Never, None, working)?;
        let course = match value {
            Extended::Infinite => {
                " grows past every bound. However small their share, such plays make the mean infinite."
            }
            Extended::MinusInfinite => {
                " falls below every bound. However small their share, such plays make the mean minus infinity."
            }
            _ => " rises or falls without end, in a way that leaves the mean undefined.",
        };
        let chance = page.quote(&never)?;
        let which = if total == Total::Steps {
            "Then the "
        } else {
            "On some of those plays the "
        };
        let told = match page.value(&never)?.is_one() && *value == Extended::Infinite {
            true => text![
                "So the ",
                page.words.total(total),
                " grows past every bound, and its mean is infinite."
            ],
            false => text![
                "With probability ",
                chance,
                ", which is positive, the game never ends. ",
                which,
                page.words.total(total),
                course
            ],
        };
        working.add(
            StepKind::Solve,
            "See what the endless plays do to the mean.",
            vec![Block::Paragraph(told)],
        );
        Ok(())
    }
}
