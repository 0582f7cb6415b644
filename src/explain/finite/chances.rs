//! The probabilities of a game's endings, and how they follow from one another.

use super::measures::Record;
use super::study::Study;
use super::{Finite, chain};
use crate::algebra::Expr;
use crate::algebra::shape::length;
use crate::budget::{self, Work};
use crate::document::{Block, Formula, Text, text};
use crate::error::Result;
use crate::explain::page::{Page, Working};
use crate::model::{Event, Outcome};
use crate::verify::Measure;

/// The work allowed for the check that the chances total 1.
const TOTALLING: Work = 5_000_000;
const LONGEST_OTHER: usize = 30;

impl<'a> Finite<'a> {
    pub(super) fn chance(
        &mut self,
        page: &mut Page<'a>,
        study: &Study<'a>,
        event: &Event,
        name: Option<Expr>,
        working: &mut Working,
    ) -> Result<Expr> {
        let measure = Measure::Chance(event.clone());
        if self.find(&measure, &study.chain.position(0)).is_none()
            && let Some(found) =
                self.by_earlier_chances(page, study, event, name.clone(), working)?
        {
            return Ok(found);
        }
        Ok(self
            .measures(page, study, &[measure], name, working)?
            .remove(0))
    }

    /// An event that earlier ones make up, or that they leave over.
    fn by_earlier_chances(
        &mut self,
        page: &mut Page<'a>,
        study: &Study<'a>,
        event: &Event,
        name: Option<Expr>,
        working: &mut Working,
    ) -> Result<Option<Expr>> {
        let (start, all) = (study.chain.position(0), endings(study)?);
        let within = |event: &Event| -> Vec<bool> {
            all.iter().map(|ending| holds(event, *ending)).collect()
        };
        for inside in [true, false] {
            let mut left: Vec<bool> = within(event).iter().map(|&holds| holds == inside).collect();
            let (mut parts, mut events) = (Vec::new(), Vec::new());
            for record in &self.records {
                let (Measure::Chance(earlier), Some(known)) =
                    (&record.measure, record.solved(&start))
                else {
                    continue;
                };
                let covers = within(earlier);
                if covers.contains(&true)
                    && covers
                        .iter()
                        .zip(&left)
                        .all(|(&covers, &left)| left || !covers)
                {
                    left.iter_mut()
                        .zip(covers)
                        .for_each(|(left, covers)| *left &= !covers);
                    parts.push(known.clone());
                    events.push(earlier.clone());
                }
            }
            if parts.is_empty() || left.contains(&true) {
                continue;
            }
            let (measure, others) = (
                Measure::Chance(event.clone()),
                page.words.event(&Event::Or(events)),
            );
            let name = name.map_or_else(|| page.words.typed_measure(&measure, &start), Ok)?;
            let value = study.value(&measure, 0)?;
            page.know(&name, value);
            let formula = if inside {
                Expr::sum(parts)
            } else {
                Expr::sum(
                    [Expr::integer(1)]
                        .into_iter()
                        .chain(parts.into_iter().map(|part| -part)),
                )
            };
            let line = page.conclude(&name, &formula)?;

            let told = match (inside, !study.surely_ends()?) {
                (true, _) => text!["This happens just when ", others, "."],
                (false, true) => text![
                    "Either ",
                    page.words.event(event),
                    ", or else ",
                    others,
                    "."
                ],
                (false, false) => text![
                    "The game ends with probability 1, so either ",
                    page.words.event(event),
                    ", or else ",
                    others,
                    "."
                ],
            };
            working.lean(vec![Block::Paragraph(told), chain(line)]);
            self.records
                .push(Record::lone(measure, start, name.clone()));
            return Ok(Some(name));
        }
        Ok(None)
    }
}

/// The check that an event's chance and those of the other endings total 1, where these are few and short.
pub fn total(page: &Page<'_>, study: &Study<'_>, event: &Event) -> Option<Text> {
    budget::attempt(TOTALLING, || other_chances(page, study, event))
        .flatten()
        .ok()
        .flatten()
}

fn other_chances(page: &Page<'_>, study: &Study<'_>, event: &Event) -> Result<Option<Text>> {
    let (mut sum, mut others) = (study.value(&Measure::Chance(event.clone()), 0)?, Vec::new());
    let left: Vec<_> = endings(study)?
        .into_iter()
        .filter(|ending| !holds(event, *ending))
        .collect();
    if sum.is_zero() || !(1..=3).contains(&left.len()) {
        return Ok(None);
    }
    for ending in left {
        let measure =
            Measure::Chance(ending.map_or(Event::Never, |outcome| Event::Outcome(outcome.clone())));
        if !study.exceptions(&measure)?.is_empty() {
            return Ok(None);
        }
        let chance = study.value(&measure, 0)?;
        others.push(Formula::equation(
            page.words
                .typed_measure(&measure, &study.chain.position(0))?,
            page.show(&chance),
        ));
        sum = sum + chance;
    }
    let is_short = others
        .iter()
        .all(|other| length(other.last()) <= LONGEST_OTHER);
    Ok((is_short && sum.is_one()).then(|| {
        text![
            "The same method gives ",
            Text::listed(others, "and"),
            ", and the chances total 1."
        ]
    }))
}

/// The ways in which play can end; `None` is that it never does.
pub fn endings<'a>(study: &'a Study<'_>) -> Result<Vec<Option<&'a Outcome>>> {
    let never = (!study.surely_ends()?).then_some(None);
    Ok(study
        .chain
        .outcomes()
        .iter()
        .map(Some)
        .chain(never)
        .collect())
}

pub fn implies(study: &Study<'_>, event: &Event, other: &Event) -> bool {
    let mut endings = study.chain.outcomes().iter().map(Some).chain([None]);
    endings.all(|ending| !holds(event, ending) || holds(other, ending))
}

pub fn holds(event: &Event, ending: Option<&Outcome>) -> bool {
    Measure::Chance(event.clone()).counts(ending)
}
