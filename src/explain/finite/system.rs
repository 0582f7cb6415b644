//! One measure's unknowns and first-step equations on a plan.

use super::eliminate::{Amount, Linear, chain, restated};
use super::plan::Route;
use super::study::{event_of, total_of};
use super::telling::Teller;
use crate::algebra::{Expr, Value};
use crate::document::{Block, Formula, Step, StepKind, Table, Text, text};
use crate::error::Result;
use crate::explain::equation::{Way, weighted};
use crate::explain::words::capital;
use crate::model::{Event, Situation, Story, Total};
use crate::verify::Measure;

/// With more unknowns than this, the moves go in a table.
const MOST_IN_PROSE: usize = 3;

pub struct System<'a> {
    pub teller: &'a Teller<'a>,
    pub measure: &'a Measure,
    pub names: &'a [Expr],
    /// The unknowns of the measures that this one rests on: the chance of its event, if it has one, and its mean.
    pub below: &'a [Vec<Expr>],
}

impl System<'_> {
    pub fn unknowns(&self) -> Result<Block> {
        let (teller, words) = (self.teller, &self.teller.page.words);
        let meaning = |unknown: usize| {
            let position = if unknown == 0 {
                teller.study.chain.position(0)
            } else {
                teller.position(teller.plan.kept[unknown])
            };
            Ok(Formula::equation(
                self.names[unknown].clone(),
                words.typed_measure(self.measure, &position)?,
            ))
        };
        let mut blocks = Vec::new();
        if let [name] = self.names {
            let (start, position) = (teller.study.instance.start()?, teller.position(0));
            let is_bare =
                words.clause(&position)?.is_none() && teller.study.chain.position(0) == start;
            let meaning = match self.measure {
                _ if is_bare => words.whole_measure(self.measure),
                Measure::Chance(Event::Outcome(_)) | Measure::Moment { on: None, .. } => {
                    text![words.measure(self.measure), " ", words.when(&position)?]
                }
                _ => text![words.measure(self.measure), ", ", words.when(&position)?],
            };
            blocks.push(Block::Paragraph(text!["Let ", name, " be ", meaning, "."]));
        } else {
            let lead = text![
                "Each unknown is ",
                words.measure(self.measure),
                ", from one position",
                self.position_note(),
                "."
            ];
            let mut table = Table {
                header: vec!["Unknown".into(), "Position".into()],
                rows: Vec::new(),
            };
            for (unknown, &spot) in teller.plan.kept.iter().enumerate() {
                let alike = if teller.plan.graph.spots[spot].members.len() > 1 {
                    ", or any like it"
                } else {
                    ""
                };
                let start = if unknown == 0 && alike.is_empty() {
                    " (the start)"
                } else {
                    ""
                };
                let defined: Result<Formula> = meaning(unknown);
                table.rows.push(vec![
                    defined?.into(),
                    text![words.description(&teller.position(spot))?, alike, start],
                ]);
            }
            blocks.extend([Block::Paragraph(lead), Block::Table(table)]);
        }
        // Where few positions are folded, the paths speak for themselves.
        let is_plain = self.names.len() == 1
            && (teller.plan.graph.spots.len() <= 4
                || teller.study.instance.game.story == Story::Turns);
        if teller.plan.kept.len() < teller.plan.graph.spots.len()
            && self.below.is_empty()
            && !is_plain
        {
            let loops = teller
                .plan
                .exits
                .iter()
                .flat_map(|exits| &exits.routes)
                .any(|route| teller.plan.unknown_at(&route.to).is_some());
            let note = match (loops, self.names.len()) {
                (false, _) => {
                    "No other position needs an unknown, since we can follow every path to its end."
                }
                (true, 1) => {
                    "No other position needs an unknown, since play cannot loop without coming back to the start."
                }
                (true, _) => {
                    "No other position needs an unknown, since play cannot loop without passing through one of these."
                }
            };
            blocks.push(Block::Paragraph(note.into()));
        }
        if total_of(self.measure) == Some(Total::Steps)
            && self.below.is_empty()
            && self.names.len() > 1
            && words.step() != "step"
        {
            blocks.push(Block::Paragraph(
                format!("One step is one {}.", words.step()).into(),
            ));
        }
        let title = match (self.names.len(), self.below.is_empty()) {
            (1, true) => "Name the unknown.",
            (_, true) => "Name the unknowns.",
            (1, false) => "Name another unknown.",
            (_, false) => "Name a further set of unknowns.",
        };
        Ok(Block::Step(Step::new(StepKind::Unknowns, title, blocks)))
    }

    fn position_note(&self) -> Text {
        match self
            .teller
            .study
            .instance
            .situation(&self.teller.position(0))
        {
            Some(Situation::Seen(_)) => {
                text![
                    ". A position is the longest run of latest ",
                    self.teller.page.words.steps(),
                    " that begins a pattern"
                ]
            }
            _ => Text::default(),
        }
    }

    /// The step that sets up the equations, and their simplified right sides.
    pub fn equations(&self, tell_moves: bool) -> Result<(Block, Vec<Linear>)> {
        let (teller, plan) = (self.teller, self.teller.plan);
        // Another event makes other moves count, so those are told again.
        let again =
            !tell_moves && self.names.len() == 1 && matches!(self.measure, Measure::Chance(_));
        let in_prose = again || (tell_moves && self.names.len() <= MOST_IN_PROSE);
        let mut lead = match (tell_moves, again) {
            (true, _) => Text::default(),
            (false, true) => {
                "The cases are the same as before, but now these are the ones that count.".into()
            }
            (false, false) => "The moves are the same as before. ".into(),
        };
        lead.push(self.principle());
        let mut blocks: Vec<Block> = (!lead.is_empty())
            .then_some(Block::Paragraph(lead))
            .into_iter()
            .collect();
        if tell_moves && !in_prose {
            blocks.push(Block::Table(teller.table(self.names)?));
            blocks.extend(
                plan.exits
                    .iter()
                    .any(|exits| exits.has_more)
                    .then(|| Block::Paragraph(self.the_rest())),
            );
        }
        let (mut lines, mut rows) = (Vec::new(), Vec::new());
        for (unknown, (&spot, exits)) in plan.kept.iter().zip(&plan.exits).enumerate() {
            let ways = exits
                .routes
                .iter()
                .map(|route| teller.way(spot, route, self.worth(route, true)));
            let mut ways = ways.collect::<Result<Vec<_>>>()?;
            ways.retain(|way| !again || !way.worth.is_zero());
            let (line, row) = self.equation(unknown, &ways)?;
            rows.push(row);
            if in_prose {
                blocks.extend(self.prose(spot, &ways, exits.has_more && !again)?);
                blocks.push(chain(line));
            } else {
                lines.push(line);
            }
        }
        blocks.extend((!lines.is_empty()).then_some(Block::Display(lines)));
        let (which, step) = (
            if self.names.len() == 1 {
                "first"
            } else {
                "next"
            },
            teller.page.words.step(),
        );
        let title = if plan.is_stepwise() {
            format!("Condition on the {which} {step}.")
        } else {
            format!(
                "Condition on the {which} few {}.",
                teller.page.words.steps()
            )
        };
        Ok((
            Block::Step(Step::new(StepKind::Equations, title, blocks)),
            rows,
        ))
    }

    fn prose(&self, spot: usize, ways: &[Way], has_more: bool) -> Result<Vec<Block>> {
        let mut sentences = self.teller.page.tell(ways);
        sentences.extend(has_more.then(|| self.the_rest()));
        let from = (self.names.len() > 1)
            .then(|| self.teller.place(spot))
            .transpose()?;
        let lead = from.map(|place| Block::Paragraph(text!["From ", place, ":"]));
        Ok(lead.into_iter().chain([Block::List(sentences)]).collect())
    }

    fn the_rest(&self) -> Text {
        match event_of(self.measure) {
            Some(event) => {
                text![
                    "On every other path ",
                    self.teller
                        .page
                        .words
                        .event(&Event::Not(Box::new(event.clone()))),
                    "."
                ]
            }
            None => "Every other path counts as 0.".into(),
        }
    }

    /// Why the equations have their shape.
    fn principle(&self) -> Text {
        let words = &self.teller.page.words;
        match self.measure {
            Measure::Chance(_) if self.names.len() <= MOST_IN_PROSE => Text::default(),
            Measure::Chance(_) => "Each move contributes its probability, times the chance from where it leads.".into(),
            Measure::Moment { order: 1, on: Some(event), .. } => text![
                "What a move adds counts only if ",
                words.event(event),
                ", so it is multiplied by the probability of that from where the move leads."
            ],
            Measure::Moment { order: 1, .. } if self.has_common_step() => capital(text![
                "the ",
                words.step(),
                " itself counts 1, and what is still to come depends on where it leads."
            ]),
            Measure::Moment { order: 1, .. } => {
                "Each case counts what it adds, plus what is still to come from where it leads.".into()
            }
            Measure::Moment { .. } => {
                "The total is what a move adds plus the rest. Its square has three terms: the square \
                                       of the first part, twice the product of the parts, and the square of the rest."
                    .into()
            }
            Measure::Generating { z, .. } => {
                text!["Each ", words.step(), " brings a factor ", self.teller.page.show(z), "."]
            }
        }
    }

    /// Whether every route adds the same one step, which can then stand in front.
    fn has_common_step(&self) -> bool {
        matches!(
            self.measure,
            Measure::Moment {
                total: Total::Steps,
                order: 1,
                ..
            }
        ) && self.teller.plan.is_stepwise()
    }

    fn equation(&self, unknown: usize, ways: &[Way]) -> Result<(Formula, Linear)> {
        let (page, plan) = (self.teller.page, self.teller.plan);
        let lead = match self.below.first() {
            _ if !self.has_common_step() => Expr::integer(0),
            Some(chances) => chances[unknown].clone(),
            None => Expr::integer(1),
        };
        let put_in = |expr: &Expr| page.with_values_of(expr, &|name| !self.names.contains(name));
        let mut row = Linear::default();
        row.add(
            None,
            Amount {
                value: page.value(&lead)?,
                shown: put_in(&lead),
            },
        );
        for route in &plan.exits[unknown].routes {
            let known = self.worth(route, false);
            let way = Way::bare(route.written(), put_in(&known));
            row.add(
                None,
                Amount {
                    value: &route.chance * page.value(&known)?,
                    shown: weighted(&[way]),
                },
            );
            if let Some(next) = plan.unknown_at(&route.to) {
                let factor = self.factor(route);
                row.add(
                    Some(next),
                    Amount {
                        value: &route.chance * page.value(&factor)?,
                        shown: route.written() * factor,
                    },
                );
            }
        }
        let (row, arisen) = (row.simplified(page), lead + weighted(ways));
        let mut line = Formula::equation(self.names[unknown].clone(), arisen.clone());
        if !self.below.is_empty() {
            line = restated(line, put_in(&arisen));
        }
        Ok((page.check(restated(line, row.expr(self.names)))?, row))
    }

    /// What multiplies the unknown at a route's end.
    fn factor(&self, route: &Route) -> Expr {
        match self.measure {
            Measure::Generating { z, .. } => {
                self.teller.page.show(z).pow(Expr::integer(route.steps))
            }
            _ => Expr::integer(1),
        }
    }

    /// What a route is worth; without `own`, only the part that holds none of this system's unknowns.
    fn worth(&self, route: &Route, own: bool) -> Expr {
        let (page, plan) = (self.teller.page, self.teller.plan);
        let (next, counts) = (
            plan.unknown_at(&route.to),
            plan.graph.counts(&route.to) != Some(false),
        );
        let at = |names: &[Expr]| next.map_or(Expr::integer(0), |next| names[next].clone());
        let onward = if own {
            at(self.names)
        } else {
            Expr::integer(0)
        };
        let ended = Expr::integer(u8::from(counts && next.is_none()));
        let Measure::Moment { order, on, .. } = self.measure else {
            return self.factor(route) * (ended + onward);
        };
        let chance = if on.is_some() {
            at(&self.below[0]) + ended
        } else {
            Expr::integer(1)
        };
        let gain = &route.gain;
        match (order, self.below.last()) {
            (2, Some(means)) => {
                page.show(&(gain * gain)) * chance
                    + page.show(&(gain * Value::from(2))) * at(means)
                    + onward
            }
            _ if self.has_common_step() => onward,
            _ if matches!(page.show(gain), Expr::Negative(_)) => onward + page.show(gain) * chance,
            _ => page.show(gain) * chance + onward,
        }
    }
}
