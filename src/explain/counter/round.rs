//! A game that goes round one circle of positions until it ends: the whole round becomes one equation.

use super::equations::Row;
use super::lesson::Lesson;
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Series, SeriesKind, Symbol, Value};
use crate::document::{Block, Formula, StepKind, Text, text};
use crate::error::Result;
use crate::explain::equation::Way;
use crate::explain::page::Working;
use crate::explain::step;
use crate::explain::words::{self, Said};
use crate::model::counter::{Destination, Move, Site, has_counter};
use crate::verify::Measure;

/// Positions that play passes one after another.
struct Leg {
    row: Row,
    first: Site,
    last: Site,
    /// The one move that does not end the game.
    onward: Move,
    /// The moves that end it as wanted. Only a single position has any.
    wanted: Vec<Move>,
}

impl Leg {
    fn length(&self) -> Value {
        let gap = &self.last.at - &self.first.at;
        Value::one() + if self.falls() { -gap } else { gap }
    }

    fn falls(&self) -> bool {
        self.onward
            .site()
            .is_some_and(|site| site.shift() == Some(-1))
    }

    /// Whether `next` goes on where this leg ends, and in the same way.
    fn runs_into(&self, next: &Leg) -> bool {
        let onward = Value::from(if self.falls() || next.falls() { -1 } else { 1 });
        self.wanted.is_empty()
            && next.wanted.is_empty()
            && self.first.family == next.first.family
            && &next.first.at - &self.last.at == onward
            && self.onward.branch.chance == next.onward.branch.chance
    }
}

impl Lesson<'_, '_> {
    /// The legs of the circle from the start back to it, if that is all that play can do.
    fn legs(&self) -> Result<Option<Vec<Leg>>> {
        let (mut rows, mut legs, mut site) =
            (self.rows()?, Vec::<Leg>::new(), self.task.start.clone());
        while legs.is_empty() || site != self.task.start || !rows.is_empty() {
            let enters = |row: &Row| {
                row.interval.family == site.family
                    && [&row.interval.low, &row.interval.high].contains(&&site.at)
            };
            let Some(row) = rows.iter().position(enters).map(|index| rows.remove(index)) else {
                return Ok(None);
            };
            let moves = || row.moves.iter().map(|(step, _)| step.clone());
            let counts = |step: &Move| matches!(&step.to, Destination::End(outcome) if self.task.measure.counts(Some(outcome)));
            let wanted: Vec<Move> = moves().filter(counts).collect();
            let Ok([onward]) = <[Move; 1]>::try_from(
                moves()
                    .filter(|step| step.site().is_some())
                    .collect::<Vec<_>>(),
            ) else {
                return Ok(None);
            };
            let Some(target) = onward.site() else {
                return Ok(None);
            };
            let (shift, last) = if site.at == row.interval.low {
                (1, &row.interval.high)
            } else {
                (-1, &row.interval.low)
            };
            if row.segment.is_some()
                && (target.family != site.family
                    || target.shift() != Some(shift)
                    || !wanted.is_empty())
            {
                return Ok(None);
            }
            let last = row.interval.site(last.clone());
            let first = std::mem::replace(&mut site, target.from(&last.at));
            let leg = Leg {
                row,
                first,
                last,
                onward,
                wanted,
            };
            match legs.last_mut() {
                Some(earlier) if earlier.runs_into(&leg) && earlier.row.segment.is_some() => {
                    earlier.last = leg.last
                }
                Some(earlier) if earlier.runs_into(&leg) && leg.row.segment.is_some() => {
                    *earlier = Leg {
                        first: earlier.first.clone(),
                        ..leg
                    }
                }
                _ => legs.push(leg),
            }
        }
        legs.retain(|leg| leg.row.is_step);
        Ok(legs
            .iter()
            .any(|leg| !leg.wanted.is_empty())
            .then_some(legs))
    }

    /// The chance of passing every position of a leg.
    fn passing(&mut self, leg: &Leg) -> Result<Expr> {
        let each = self.chance(&leg.onward, &leg.row.site.at)?;
        if leg.row.segment.is_none() || !has_counter(&leg.onward.chance) {
            return Ok(each.pow(plain(&leg.length())));
        }
        let (from, to) = if leg.falls() {
            (&leg.last, &leg.first)
        } else {
            (&leg.first, &leg.last)
        };
        let (index, from, to) = (self.index.clone(), plain(&from.at), plain(&to.at));
        Ok(Expr::Series(Box::new(Series {
            kind: SeriesKind::Product,
            term: each,
            index,
            from,
            to,
        })))
    }

    /// A clause that says how play passes a leg on which the event cannot happen.
    fn passage(&self, leg: &Leg, is_first: bool) -> Result<Text> {
        let (words, count) = (&self.page.words, words::value(&leg.length()));
        let place = |site: &Site| words.position(&self.position(site)?);
        Ok(
            match (self.event(&leg.row, &leg.onward)?, leg.row.segment) {
                (Said::Attempt { hits: false, .. }, Some(_)) => {
                    text![
                        "each of the ",
                        if is_first { "first " } else { "next " },
                        count,
                        " players ",
                        words.miss()
                    ]
                }
                (Said::Label(label), Some(_)) => {
                    text![
                        "play passes the ",
                        count,
                        " positions from ",
                        place(&leg.first)?,
                        " to ",
                        place(&leg.last)?,
                        " (",
                        label,
                        " each time)"
                    ]
                }
                (_, Some(_)) => {
                    text![
                        "play passes the ",
                        count,
                        " positions from ",
                        place(&leg.first)?,
                        " to ",
                        place(&leg.last)?
                    ]
                }
                (said @ Said::Attempt { .. }, None) => self.page.event_text(&said),
                (_, None) => text!["play gets past ", place(&leg.first)?],
            },
        )
    }

    /// A sentence for one way out of a position at which the event can happen.
    fn attempt(&self, way: &Way) -> Text {
        let opening = text![
            "With probability ",
            &way.chance,
            ", ",
            self.page.event_text(&way.event)
        ];
        match way.event {
            Said::Attempt { hits: true, .. } => text![opening, " and wins."],
            Said::Attempt { hits: false, .. } => text![opening, " and the turn passes on."],
            _ => self.page.tell(std::slice::from_ref(way)).swap_remove(0),
        }
    }

    /// The steps for a chance in a game that is one circle, with the name of that chance; `None` for any other game.
    pub fn round(&mut self, name: Option<Expr>, working: &mut Working) -> Result<Option<Expr>> {
        let Measure::Chance(event) = &self.task.measure else {
            return Ok(None);
        };
        let Some(legs) = self.legs()?.filter(|_| self.solution.traps.is_empty()) else {
            return Ok(None);
        };
        if legs
            .iter()
            .any(|leg| leg.row.segment.is_some() && has_counter(&leg.onward.chance))
        {
            // Products are printed with this letter, so the geometric series must take another.
            self.index = Symbol::integer(self.page.names.take(&["j", "i", "l"]).name());
        }
        let name =
            name.unwrap_or_else(|| self.page.names.take_for(&self.task.measure, true).into());
        self.page.know(
            &name,
            self.solution.tables[0].at(self.task, &self.task.start)?,
        );
        let (event, start) = (
            self.page.words.event(event),
            self.page.words.when(&self.position(&self.task.start)?)?,
        );
        let told = text![
            "Let ",
            &name,
            " be the probability that ",
            &event,
            " ",
            start,
            "."
        ];
        working.steps.push(step(
            StepKind::Unknowns,
            "Name the unknown.",
            vec![Block::Paragraph(told)],
        ));

        let (mut sentences, mut so_far, mut chances) = (Vec::new(), Vec::new(), Vec::new());
        for (place, leg) in legs.iter().enumerate() {
            let passing = self.passing(leg)?;
            if leg.wanted.is_empty() {
                let opening = if place == 0 {
                    words::capital(event.clone())
                } else {
                    text!["After that, ", &event]
                };
                sentences.push(text![
                    opening,
                    " only if ",
                    self.passage(leg, place == 0)?,
                    ", which has probability ",
                    &passing,
                    "."
                ]);
            } else {
                let mut ways = Vec::new();
                for step in leg.wanted.iter().chain([&leg.onward]) {
                    let chance = self.chance(step, &leg.row.site.at)?;
                    chances.extend(
                        step.site()
                            .is_none()
                            .then(|| chance.clone() * Expr::product(so_far.clone())),
                    );
                    let then = if step.site().is_none() {
                        self.sequel(&leg.row, step)?
                    } else {
                        "play goes on".into()
                    };
                    ways.push(Way {
                        chance,
                        event: self.event(&leg.row, step)?,
                        then,
                        worth: Expr::integer(0),
                    });
                }
                sentences.extend(ways.iter().map(|way| self.attempt(way)));
            }
            so_far.push(passing);
        }
        sentences.push("The game is then back where it began.".into());
        let (first, ratio) = (Expr::sum(chances), Expr::product(so_far));
        let written = Formula::equation(name.clone(), first.clone() + ratio.clone() * name.clone());
        let [first, ratio] = [first, ratio].map(|part| {
            Ok::<_, crate::error::Error>(self.page.simplest(part.clone(), &self.page.value(&part)?))
        });
        let (first, ratio) = (first?, ratio?);
        let line = self
            .page
            .check(written.equals(first.clone() + ratio.clone() * name.clone()))?;
        let told = sentences
            .into_iter()
            .reduce(|all, one| text![all, " ", one])
            .unwrap_or_default();
        let heading = if legs[0].wanted.is_empty() {
            "follow one round.".into()
        } else {
            format!("condition on the first {}.", self.page.words.step())
        };
        let heading = super::provisos::title(&self.provisos.round, heading);
        working.steps.push(step(
            StepKind::Equations,
            heading,
            vec![Block::Paragraph(told), Block::Chain(line)],
        ));
        self.restart(&name, first, ratio, working)?;
        Ok(Some(name))
    }
}
