//! A game that goes round one circle of positions until it ends: the whole round becomes one equation.

use super::equations::IntervalMoves;
use super::steps::CounterSteps;
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Series, SeriesKind, Symbol, Value};
use crate::document::{Block, Formula, StepKind, Text, text};
use crate::error::Result;
use crate::explain::draft::optional;
use crate::explain::equation::Way;
use crate::explain::words::{self, EventName};
use crate::explain::working::Working;
use crate::model::counter::{CounterMove, CounterTarget, Site, has_counter};

/// Positions that play passes one after another.
struct Leg {
    row: IntervalMoves,
    first: Site,
    last: Site,
    /// The one move that does not end the game.
    onward: CounterMove,
    /// The moves that end it as wanted. Only a single position has any.
    wanted: Vec<CounterMove>,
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

impl CounterSteps<'_, '_> {
    /// The legs of the circle from the start back to it, if that is all that play can do.
    fn legs(&self) -> Result<Option<Vec<Leg>>> {
        let (mut rows, mut legs, mut site) =
            (self.rows()?, Vec::<Leg>::new(), self.problem.start.clone());
        while legs.is_empty() || site != self.problem.start || !rows.is_empty() {
            let enters = |row: &IntervalMoves| {
                row.interval.family == site.family
                    && [&row.interval.low, &row.interval.high].contains(&&site.at)
            };
            let Some(row) = rows.iter().position(enters).map(|index| rows.remove(index)) else {
                return Ok(None);
            };
            let moves = || row.moves.iter().map(|(step, _)| step.clone());
            let counts = |step: &CounterMove| matches!(&step.to, CounterTarget::End(outcome) if self.problem.measure.counts(Some(outcome)));
            let wanted: Vec<CounterMove> = moves().filter(counts).collect();
            let Ok([onward]) = <[CounterMove; 1]>::try_from(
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
                (EventName::Attempt { hits: false, .. }, Some(_)) => {
                    text![
                        "each of the ",
                        if is_first { "first " } else { "next " },
                        count,
                        " players ",
                        words.miss()
                    ]
                }
                (said, Some(_)) => {
                    let passes = text![
                        "play passes the ",
                        count,
                        " positions from ",
                        place(&leg.first)?,
                        " to ",
                        place(&leg.last)?
                    ];
                    if let EventName::Label(label) = said {
                        text![passes, " (", label, " each time)"]
                    } else {
                        passes
                    }
                }
                (said @ EventName::Attempt { .. }, None) => self.page.event_text(&said),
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
            EventName::Attempt { hits: true, .. } => text![opening, " and wins."],
            EventName::Attempt { hits: false, .. } => text![opening, " and the turn passes on."],
            _ => self.page.tell(std::slice::from_ref(way)).swap_remove(0),
        }
    }

    /// The steps for a chance in a game that is one circle, with the name of that chance; `None` for any other game.
    pub fn round(&mut self, name: Option<Expr>, working: &mut Working) -> Result<Option<Expr>> {
        let Some(event) = self
            .problem
            .measure
            .event()
            .filter(|_| self.problem.measure.is_chance())
        else {
            return Ok(None);
        };
        let Some(legs) = self.legs()?.filter(|_| self.solution.traps.is_empty()) else {
            return Ok(None);
        };
        if legs
            .iter()
            .any(|leg| leg.row.segment.is_some() && has_counter(&leg.onward.chance))
        {
            self.index = Symbol::integer(&self.page.letters.free(&["j", "i", "l"]));
        }
        let action = if legs[0].wanted.is_empty() {
            "follow one round.".into()
        } else {
            format!("condition on the first {}.", self.page.words.step())
        };
        let heading = self.page.title(&self.conditions.round, &action)?;
        let name = name.unwrap_or_else(|| {
            self.page
                .letters
                .take_for(&self.problem.measure, true)
                .into()
        });
        self.page.know(&name, self.start_value(0)?);
        let (event, start) = (
            self.page.words.event(event),
            self.page.words.when(&self.position(&self.problem.start)?)?,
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
        working.add(
            StepKind::Unknowns,
            "Name the unknown.",
            vec![Block::Paragraph(told)],
        );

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
        let simplest = |part: Expr| {
            self.page
                .value(&part)
                .map(|value| self.page.simplest(part, &value))
        };
        let (first, ratio) = (simplest(first)?, simplest(ratio)?);
        let line = written.equals(first.clone() + ratio.clone() * name.clone());
        // A leg may have no length, or less, in games that are too small for the layout.
        let (heading, line) = match optional(self.page.check(line.clone()))? {
            Some(line) => (heading, line),
            None => (
                self.page.title(&self.conditions.solving, action)?,
                self.page.check(line)?,
            ),
        };
        let told = words::joined(sentences, " ");

        working.add(
            StepKind::Equations,
            heading,
            vec![Block::Paragraph(told), Block::Chain(line)],
        );
        self.restart(&name, first, ratio, working)?;
        Ok(Some(name))
    }
}
