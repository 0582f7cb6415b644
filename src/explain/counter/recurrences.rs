//! The general solution of each recurrence: which method it takes, and those of unrolling and of differences.

use super::lesson::Lesson;
use super::provisos::title;
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Series, SeriesKind, Symbol, Value};
use crate::document::{Block, Formula, StepKind, Text, text};
use crate::error::Result;
use crate::explain::finite::chain;
use crate::explain::step;
use crate::model::Players;
use crate::model::counter::{counter, evaluate, has_counter};
use crate::solve::counter::characteristic;
use crate::solve::counter::recurrence::Recurrence;
use crate::solve::counter::table::Stage;

const CONSTANTS: [&str; 8] = ["A", "B", "C", "D", "F", "G", "K", "L"];

impl Lesson<'_, '_> {
    /// A step for each stage of the solution.
    pub fn recurrences(&mut self) -> Result<Vec<Block>> {
        let mut steps = Vec::new();
        for stage in &self.solution.tables[self.order].derivation.stages {
            let (first, mut blocks) = (&stage.system[0], Vec::new());
            let shifts: Vec<i64> = first.terms.keys().map(|&(_, shift)| shift).collect();
            if shifts.is_empty()
                && !self.leans_on_others(first.segment)
                && self.stays(first.segment).is_none()
            {
                continue;
            }
            let name = self.shifted(first.segment, 0)?;
            self.name_constants(stage);
            self.focus_on(first.segment);
            if !shifts.is_empty() {
                blocks.extend(self.rewritten(stage)?);
            }
            let action = match (&stage.system[..], &shifts[..]) {
                (_, []) => {
                    let told = text![
                        "Put what is known into its equation. For ",
                        self.range(&first.range),
                        ","
                    ];
                    blocks.extend([
                        Block::Paragraph(told),
                        chain(self.general(first.segment, None)?),
                    ]);
                    text!["find ", name, "."]
                }
                ([only], &[shift @ (1 | -1)]) => {
                    blocks.extend(self.unroll(only, shift)?);
                    text!["unroll the equation for ", name, "."]
                }
                _ => {
                    blocks.extend(match &stage.scaled {
                        Some(scaled) => self.scaled(scaled)?,
                        None if characteristic::sides(&stage.system).is_some() => {
                            self.characteristic(&stage.system)?
                        }
                        None => self.differences(first)?,
                    });
                    text!["solve the recurrence for ", name, "."]
                }
            };
            steps.push(step(
                StepKind::Solve,
                title(&self.provisos.solving, action),
                blocks,
            ));
        }
        Ok(steps)
    }

    fn name_constants(&mut self, stage: &Stage) {
        let derivation = &self.solution.tables[self.order].derivation;
        let mut fresh: Vec<(usize, usize)> = Vec::new();
        for (&number, coefficient) in stage
            .system
            .iter()
            .flat_map(|own| &derivation.formulas[own.segment].terms)
        {
            let is_named = self.constants.contains_key(&number)
                || derivation.sites.values().any(|&own| own == number);
            if !is_named && fresh.iter().all(|&(_, other)| other != number) {
                fresh.push((coefficient.atoms().len(), number));
            }
        }
        fresh.sort_unstable();
        // Where A and B are players, they cannot be constants too.
        let has_labels = matches!(self.page.instance.players(), Ok(Players::Listed(players)) if !players.is_empty());
        let letter =
            (has_labels && !fresh.is_empty()).then(|| self.page.names.take(&["c", "b", "a"]));
        for (place, (_, number)) in (1..).zip(fresh) {
            let name = match &letter {
                Some(letter) => Expr::Indexed(letter.clone(), vec![Expr::integer(place)]),
                None => self.page.names.take(&CONSTANTS).into(),
            };
            self.page
                .know(&name, derivation.values[&number].known.clone());
            self.constants.insert(number, name);
        }
    }

    /// The chance that a segment's step leaves the position as it is.
    fn stays(&self, segment: usize) -> Option<Value> {
        let segment = &self.solution.plan.segments[segment];
        let site = segment.interval.site(counter().into());
        let staying = segment
            .moves
            .iter()
            .filter(|step| step.site() == Some(&site));
        staying
            .map(|step| {
                self.task
                    .weights(self.order, segment.is_step, step)
                    .swap_remove(self.order)
            })
            .reduce(|a, b| a + b)
    }

    /// Whether a segment's equation holds formulas that have been found before.
    fn leans_on_others(&self, segment: usize) -> bool {
        self.order > usize::from(self.task.is_sure())
            || self.solution.plan.segments[segment]
                .targets
                .iter()
                .flatten()
                .any(|&other| other != segment)
    }

    /// The recurrences in the form in which they are solved, if that differs from the first-step equations.
    fn rewritten(&mut self, stage: &Stage) -> Result<Vec<Block>> {
        let (first, mut actions) = (&stage.system[0], Vec::new());
        if !stage.folded.is_empty() {
            let names = stage
                .folded
                .iter()
                .map(|&segment| self.shifted(segment, 0))
                .collect::<Result<Vec<_>>>()?;
            actions.push(text![
                "replace ",
                Text::listed(names, "and"),
                " by what its own equation says"
            ]);
        } else if stage.system.len() == 1 && self.leans_on_others(first.segment) {
            actions.push("put in the formulas found so far".into());
        }
        if let Some(stay) = self.stays(first.segment) {
            let divisor = self.show(&(Value::one() - stay))?;
            actions.push(text![
                "collect ",
                self.shifted(first.segment, 0)?,
                " on the left, and divide by ",
                divisor
            ]);
        }
        if actions.is_empty() {
            return Ok(Vec::new());
        }
        let mut lines = Vec::new();
        for recurrence in &stage.system {
            let mut terms = vec![self.linear(&recurrence.rest.given(&self.endings()))?];
            for (&(segment, shift), coefficient) in recurrence.terms.iter().rev() {
                terms.push(self.show(coefficient)? * self.shifted(segment, shift)?);
            }
            let line = Formula::equation(self.shifted(recurrence.segment, 0)?, Expr::sum(terms));
            lines.push(self.page.check(line)?);
        }
        let actions = actions
            .into_iter()
            .reduce(|all, one| text![all, "; then ", one])
            .unwrap_or_default();
        Ok(vec![
            Block::Paragraph(text![
                "First ",
                actions,
                ". For ",
                self.range(&first.range),
                ","
            ]),
            Block::Display(lines),
        ])
    }

    /// A segment's unknown and its general solution, with the values at the endings put in; by way of `written`.
    fn general(&mut self, segment: usize, written: Option<Expr>) -> Result<Formula> {
        let formula =
            self.solution.tables[self.order].derivation.formulas[segment].given(&self.endings());
        let (name, closed) = (self.shifted(segment, 0)?, self.linear(&formula)?);
        // A sum that is written another way may have another normal form; it is then not shown.
        let line = written.and_then(|written| {
            self.page
                .check(Formula::equation(name.clone(), written))
                .ok()
        });
        // A sum that does not close says no more than the line before it.
        let is_open = closed
            .any(&|part| matches!(part, Expr::Series(series) if series.kind == SeriesKind::Sum));
        match line {
            Some(line) if is_open => Ok(line),
            line => self.page.check(line.unwrap_or(name.into()).equals(closed)),
        }
    }

    fn unroll(&mut self, recurrence: &Recurrence, shift: i64) -> Result<Vec<Block>> {
        let (range, here) = (&recurrence.range, Value::from(self.index.clone()));
        let (ratio, step) = (
            &recurrence.terms[&(recurrence.segment, shift)],
            Value::from(shift),
        );
        let last = if shift > 0 { &range.high } else { &range.low };
        let end = range.site(last + &step);
        let others: Vec<&str> = ["j", "k", "l", "i", "t"]
            .into_iter()
            .filter(|&name| name != self.index.name())
            .collect();
        let outer = Symbol::integer(&self.page.names.free(&others));
        let inner = Symbol::integer(
            &self.page.names.free(
                &others
                    .into_iter()
                    .filter(|&name| name != outer.name())
                    .collect::<Vec<_>>(),
            ),
        );
        let series = |kind, term: Expr, index: &Symbol, far: &Value| {
            let (from, to) = if shift > 0 {
                (&here, far)
            } else {
                (far, &here)
            };
            Expr::Series(Box::new(Series {
                kind,
                term,
                index: index.clone(),
                from: plain(from),
                to: plain(to),
            }))
        };
        let weight = |lesson: &Self, at: &Value, index: &Symbol| -> Result<Expr> {
            let factor = lesson.show(&evaluate(ratio, &index.clone().into())?)?;
            Ok(if has_counter(ratio) {
                series(SeriesKind::Product, factor, index, &(at - &step))
            } else {
                factor.pow(lesson.page.show(&((at - &here) * &step)))
            })
        };
        let rest = &recurrence.rest.given(&self.endings());
        let (running, rest_there) = (
            weight(self, &outer.clone().into(), &inner)?,
            rest.at(&outer.clone().into())?,
        );
        let sum = match (rest_there == *rest, running.is_one()) {
            _ if rest.is_zero() => Expr::integer(0),
            (true, true) => self.linear(rest)? * self.show(&((&end.at - &here) * &step))?,
            (true, false) => self.linear(rest)? * series(SeriesKind::Sum, running, &outer, last),
            (false, _) => series(
                SeriesKind::Sum,
                self.linear(&rest_there)? * running,
                &outer,
                last,
            ),
        };
        let (next, end_name) = (
            self.shifted(recurrence.segment, shift)?,
            self.unknown(self.order, &end, None)?,
        );
        let written = weight(self, &end.at, &outer)? * end_name.clone() + sum;
        let reach = self.range(&self.solution.tables[self.order].bands[recurrence.segment].reach);
        let told = text![
            "Replace ",
            next,
            " by its own equation, and go on in that way until ",
            end_name,
            " is reached. For ",
            reach,
            ","
        ];
        Ok(vec![
            Block::Paragraph(told),
            chain(self.general(recurrence.segment, Some(written))?),
        ])
    }

    pub(super) fn general_solutions(
        &mut self,
        system: &[Recurrence],
        mut opening: Text,
    ) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        for own in system {
            let reach = self.range(&self.solution.tables[self.order].bands[own.segment].reach);
            let told = text![std::mem::take(&mut opening), "For ", reach, ","];
            blocks.extend([
                Block::Paragraph(told),
                chain(self.general(own.segment, None)?),
            ]);
        }
        Ok(blocks)
    }

    /// A walk whose chances vary: its differences obey an equation of the first order.
    fn differences(&mut self, recurrence: &Recurrence) -> Result<Vec<Block>> {
        let (segment, letter) = (recurrence.segment, self.page.names.take(&["d"]));
        let (down, up) = (
            &recurrence.terms[&(segment, -1)],
            &recurrence.terms[&(segment, 1)],
        );
        let (index, mut sides) = (Expr::from(self.index.clone()), Vec::new());
        for (shift, subscript) in [(0, index.clone()), (-1, index - Expr::integer(1))] {
            let (name, meaning) = (
                Expr::Indexed(letter.clone(), vec![subscript]),
                self.shifted(segment, shift + 1)? - self.shifted(segment, shift)?,
            );
            self.page.know(&name, self.page.value(&meaning)?);
            sides.push((name, meaning));
        }
        let rest = self.linear(
            &recurrence.rest.times(
                &Value::from(-1)
                    .checked_div(up)
                    .ok_or_else(super::unworked)?,
            ),
        )?;
        let ratio = self.show(&down.checked_div(up).unwrap_or_else(Value::zero))?;
        let line = self.page.check(Formula::equation(
            sides[0].0.clone(),
            ratio * sides[1].0.clone() + rest,
        ))?;
        let (name, meaning) = sides.swap_remove(0);
        let mut blocks = vec![
            Block::Paragraph(text!["Let ", Formula::equation(name, meaning), "."]),
            Block::Paragraph(text![
                "The chances of the two neighbours total 1, so for ",
                self.range(&recurrence.range),
                " the equation says"
            ]),
            Block::Display(vec![line]),
        ];
        let opening = "Unroll this down to the first difference, and add the differences up. That leaves two constants open. ";
        blocks.extend(self.general_solutions(std::slice::from_ref(recurrence), opening.into())?);
        Ok(blocks)
    }
}
