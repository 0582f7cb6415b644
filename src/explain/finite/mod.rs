//! Worked solutions for games with finitely many positions.

mod chances;
mod counts;
pub(super) mod eliminate;
mod events;
mod graph;
mod large;
mod measures;
mod pattern;
mod plan;
mod recurrence;
mod study;
mod subscripts;
mod system;
mod telling;

use std::collections::BTreeMap;
use std::rc::Rc;

use chances::{implies, total};
pub use eliminate::chain;
use measures::Record;
pub use study::Proofs;
use study::Study;

use super::page::{Page, Working};
use super::{conway, step};
use crate::algebra::{Expr, Value};
use crate::document::{Block, Formula, StepKind, text};
use crate::error::Result;
use crate::model::{Event, Position, Quantity, Statistic, Total};

use crate::verify::{Extended, Measure};

/// What has been worked so far on one page, so that later questions can lean on it.
#[derive(Clone)]
pub struct Finite<'a> {
    pub proofs: &'a dyn Proofs,
    studies: BTreeMap<Position, Rc<Study<'a>>>,
    records: Vec<Record>,
    /// The routes that have been told, as the position and the chances of each kept spot.
    told: Vec<Vec<(Position, Vec<Value>)>>,
    overlaps_shown: bool,
}

impl<'a> Finite<'a> {
    pub fn new(proofs: &'a dyn Proofs) -> Finite<'a> {
        Finite {
            proofs,
            studies: BTreeMap::new(),
            records: Vec::new(),
            told: Vec::new(),
            overlaps_shown: false,
        }
    }

    /// Works a quantity, whose proved value is `answer` if that is known. Fails with a missing parameter if the
    /// game is not finite as it stands.
    pub fn working(
        &mut self,
        page: &mut Page<'a>,
        quantity: &Quantity,
        name: Option<Expr>,
        answer: Option<&Value>,
    ) -> Result<Working> {
        if !self.studies.contains_key(&quantity.from) {
            let study = Study::new(page.instance, &quantity.from, self.proofs)?;
            self.studies.insert(quantity.from.clone(), Rc::new(study));
        }
        let study = self.studies[&quantity.from].clone();
        let mut working = Working {
            is_generic: true,
            ..Working::default()
        };
        let bounds = counts::bounds(quantity);
        if !bounds.is_empty() {
            working.name = Some(if bounds.iter().all(|bound| bound.is_rational()) {
                self.counted(page, &study, quantity, name, &mut working)?
            } else {
                self.recurred(page, &study, quantity, name, answer, &mut working)?
            });
            working.second.clear();
            return Ok(working);
        }
        let result = match (&quantity.statistic, &quantity.given) {
            (Statistic::Probability(event), None) => {
                Some(self.chance(page, &study, event, name, &mut working)?)
            }
            (Statistic::Probability(event), Some(given)) => {
                let both = if implies(&study, event, given) {
                    event.clone()
                } else {
                    Event::And(vec![event.clone(), given.clone()])
                };
                let top = self.chance(page, &study, &both, None, &mut working)?;
                let bottom = self.chance(page, &study, given, None, &mut working)?;
                Some(combine(page, quantity, name, top / bottom, &mut working)?)
            }
            _ => self.moments(page, &study, quantity, name, &mut working)?,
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
            working.checks.extend(total(page, &study, event));
        }
        if let Some(second) = conway::second_method(
            page,
            quantity,
            &|measure| study.value(measure, 0),
            self.overlaps_shown,
        )? {
            working.second.push(second);
            working.second_needs = conway::needs(page)?;
            self.overlaps_shown = true;
        }
        Ok(working)
    }

    /// A mean, a variance or a generating function. It has no name if it is not finite.
    fn moments(
        &mut self,
        page: &mut Page<'a>,
        study: &Study<'a>,
        quantity: &Quantity,
        name: Option<Expr>,
        working: &mut Working,
    ) -> Result<Option<Expr>> {
        let on = quantity.given.clone();
        let moment = |total: &Total, order| Measure::Moment {
            total: *total,
            order,
            on: on.clone(),
        };
        let mut measures: Vec<Measure> = on.clone().map(Measure::Chance).into_iter().collect();
        match &quantity.statistic {
            Statistic::Mean(total) => measures.push(moment(total, 1)),
            Statistic::Variance(total) => measures.extend([moment(total, 1), moment(total, 2)]),
            Statistic::Generating(z) => measures.push(Measure::Generating {
                z: z.clone(),
                on: on.clone(),
            }),
            Statistic::Probability(event) => measures.push(Measure::Chance(event.clone())),
        }
        for measure in &measures {
            let value = study.table(measure)?.value(0);
            if value.finite().is_none() {
                self.divergence(page, study, measure, &value, working)?;
                if let (Statistic::Variance(_), Some(Block::Step(last)), true) = (
                    &quantity.statistic,
                    working.steps.last_mut(),
                    value != Extended::Undefined,
                ) {
                    last.blocks.push(Block::Paragraph(
                        "The variance is then infinite too.".into(),
                    ));
                }
                return Ok(None);
            }
        }
        if let [_] = measures[..] {
            return Ok(self.measures(page, study, &measures, name, working)?.pop());
        }
        let mut parts = self.measures(page, study, &measures, None, working)?;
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
        page: &mut Page<'a>,
        study: &Study<'a>,
        measure: &Measure,
        value: &Extended,
        working: &mut Working,
    ) -> Result<()> {
        let Measure::Moment { total, .. } = measure else {
            let told = "The terms of the series that defines the generating function do not shrink to 0, so \
             it has no finite sum.";
            working.steps.push(step(
                StepKind::Solve,
                "See whether the series converges.",
                vec![Block::Paragraph(told.into())],
            ));
            return Ok(());
        };
        let never = self.chance(page, study, &Event::Never, None, working)?;
        let course = match value {
            Extended::Infinite => {
                " grows past every bound. However small their share, such plays make the mean infinite."
            }
            Extended::MinusInfinite => {
                " falls below every bound. However small their share, such plays make the mean minus infinity."
            }
            _ => " rises or falls without end, in a way that leaves the mean undefined.",
        };
        let chance = Formula::from(never.clone()).equals(page.show(&page.value(&never)?));
        let which = if *total == Total::Steps {
            "Then the "
        } else {
            "On some of those plays the "
        };
        let told = match page.value(&never)?.is_one() && *value == Extended::Infinite {
            true => text![
                "So the ",
                page.words.total(*total),
                " grows past every bound, and its mean is infinite."
            ],
            false => text![
                "With probability ",
                chance,
                ", which is positive, the game never ends. ",
                which,
                page.words.total(*total),
                course
            ],
        };
        working.steps.push(step(
            StepKind::Solve,
            "See what the endless plays do to the mean.",
            vec![Block::Paragraph(told)],
        ));
        Ok(())
    }
}

/// The step that makes a quantity of the measures worked for it.
fn combine(
    page: &mut Page<'_>,
    quantity: &Quantity,
    name: Option<Expr>,
    formula: Expr,
    working: &mut Working,
) -> Result<Expr> {
    let name = name.map_or_else(|| page.words.typed_quantity(quantity), Ok)?;
    let Ok(value) = page.value(&formula) else {
        let told = "The condition has probability 0, so nothing is defined given it.";
        working.steps.push(step(
            StepKind::Solve,
            "Look at the condition.",
            vec![Block::Paragraph(told.into())],
        ));
        return Ok(name);
    };
    page.know(&name, value);
    let title = match (&quantity.statistic, &quantity.given) {
        (Statistic::Variance(_), None) => {
            "Subtract the square of the mean from the mean of the square."
        }
        (Statistic::Variance(_), Some(_)) => {
            "Divide by the probability of the condition, and subtract the square of the mean."
        }
        (_, Some(_)) => "Divide by the probability of the condition.",
        (_, None) => "Turn this into what was asked.",
    };
    working.steps.push(step(
        StepKind::Solve,
        title,
        vec![chain(page.conclude(&name, &formula)?)],
    ));
    Ok(name)
}
