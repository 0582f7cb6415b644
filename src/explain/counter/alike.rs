//! Games that need just one unknown, because their positions are alike or play only ever restarts.

use std::collections::BTreeMap;

use super::equations::IntervalMoves;
use super::steps::CounterSteps;
use crate::algebra::{Expr, Value};
use crate::document::{Block, StepKind, text};
use crate::error::Result;
use crate::explain::series::Restart;
use crate::explain::words::joined;
use crate::explain::working::Working;
use crate::model::counter::{CounterTarget, has_counter};

impl CounterSteps<'_, '_> {
    /// Whether every position ends the game with the same chances, and adds the same to the total.
    pub fn are_alike(&self) -> Result<bool> {
        let profile = |row: &IntervalMoves| {
            let mut chances: BTreeMap<_, Value> = BTreeMap::new();
            for (step, _) in &row.moves {
                let fate = if let CounterTarget::End(outcome) = &step.to {
                    Some(self.problem.measure.counts(Some(outcome)))
                } else {
                    None
                };
                let chance = chances
                    .entry((fate, self.problem.gain(row.is_step, step)))
                    .or_insert_with(Value::zero);
                *chance = &*chance + &step.chance;
            }
            (row.is_step, chances)
        };
        let profiles: Vec<_> = self.rows()?.iter().map(profile).collect();
        let is_fixed = profiles[0]
            .1
            .iter()
            .all(|((_, gain), chance)| !has_counter(gain) && !has_counter(chance));
        Ok(is_fixed
            && self.solution.traps.is_empty()
            && profiles.iter().all(|profile| *profile == profiles[0]))
    }

    /// The steps for a game whose positions are all alike, so that one unknown serves.
    pub fn alike(&mut self, name: Option<Expr>, working: &mut Working) -> Result<Expr> {
        let measure = self.measure();
        let name = name.unwrap_or_else(|| self.page.letters.take_for(&measure, true).into());
        self.common.push(name.clone());
        let told = text![
            "At every position the next ",
            self.page.words.step(),
            " ends the game with the same chances and counts the \
             same, so the position makes no difference. Let ",
            &name,
            " be ",
            self.page.words.measure(&measure),
            "."
        ];
        working.add(
            StepKind::Unknowns,
            "Name the unknown.",
            vec![Block::Paragraph(told)],
        );
        self.page.suppose(&[]);
        let row = self.row_at(&self.problem.start)?;
        let (mut ways, line) = self.equation(&row)?;
        let mut ratio = Value::zero();
        for (way, (step, _)) in ways
            .iter_mut()
            .zip(&row.moves)
            .filter(|(_, (step, _))| step.site().is_some())
        {
            way.then = "the game goes on as if from the start".into();
            ratio = ratio + &self.problem.weights(self.order, row.is_step, step)[self.order];
        }
        let value = self.page.value(&name)?;
        let (first, ratio) = (
            self.show(&(&value * (Value::one() - &ratio)))?,
            self.show(&ratio)?,
        );
        let told = joined(
            self.what_a_step_adds()
                .into_iter()
                .chain(self.page.tell(&ways)),
            " ",
        );
        let line = self
            .page
            .check(line.equals(first.clone() + ratio.clone() * name.clone()))?;
        let action = format!("Condition on the next {}.", self.page.words.step());
        working.add(
            StepKind::Equations,
            action,
            vec![Block::Paragraph(told), Block::chain(line)],
        );
        self.restart(&name, first, ratio, working)?;
        Ok(name)
    }

    /// Solves `name = first + ratio·name`, and sums the geometric series as a second method.
    pub fn restart(
        &mut self,
        name: &Expr,
        first: Expr,
        ratio: Expr,
        working: &mut Working,
    ) -> Result<()> {
        if ratio.is_zero() {
            return Ok(());
        }
        let heading = self
            .page
            .title(&self.conditions.answer, text!["solve for ", name, "."])?;
        let isolated = self.page.isolate(name, first.clone(), ratio.clone())?;
        let answer = self.page.show(&self.page.value(name)?);
        let lines = vec![
            self.page.check(isolated.collected)?,
            self.page.check(isolated.divided.equals(answer))?,
        ];

        working.add(
            StepKind::Solve,
            heading,
            vec![Block::Paragraph(isolated.reason), Block::Display(lines)],
        );
        if self.order == usize::from(self.problem.measure.is_sure())
            && self.order == self.problem.measure.order()
        {
            let restart = Restart {
                name,
                place: "the start".into(),
                first: &first,
                ratio: &ratio,
            };
            let title = self
                .page
                .title(&self.conditions.answer, "another way: a geometric series.")?;
            working
                .second
                .extend(restart.worked(self.page, &self.measure(), title)?);
        }
        Ok(())
    }
}
