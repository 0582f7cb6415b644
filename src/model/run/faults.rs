//! Chances that are negative, exceed 1 or fall short of it.

use super::chances::ONE;
use super::walk::Walker;
use crate::algebra::{Domain, Relation, Symbol, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::model::datum::{brief, joined};
use crate::model::eval::{Evaluator, depends_on};
use crate::model::point::spelt;
use crate::model::rules::{Line, State};
use crate::model::{Datum, Instance, Position, ValueId};

/// How a chance is shown to be negative.
enum Evidence {
    Always,
    /// The values of the parameters, in words.
    At(String),
}

impl Walker<'_> {
    /// Looks at each chance once. One that can be neither proved nor refuted is left to the kernel.
    fn negative(&mut self, id: ValueId) -> Result<Option<Evidence>> {
        if !self.chances.needs_check(id) {
            return Ok(None);
        }
        let (instance, value) = (self.evaluator.instance, self.chances.value(id));
        if value.is_rational() {
            return Ok(self
                .evaluator
                .holds(value, Relation::Less)?
                .then_some(Evidence::Always));
        }
        if self.evaluator.oracle.is_some() {
            return Ok(None);
        }
        let symbols = value.symbols();
        let is_counted = symbols.iter().any(Symbol::is_integer);
        if !is_counted && self.checks_left == 0 {
            self.unchecked.push(id);
            return Ok(None);
        }
        self.checks_left = self.checks_left.saturating_sub(1);
        let signs = instance.domain.signs(value);
        let witness = signs
            .negative
            .then(|| instance.domain.witness(value, Relation::Less))
            .flatten();
        // Where an earlier chance is 0, play may never get here.
        if witness.is_some() && is_counted && self.may_be_cut_off {
            return Err(depends_on(value, "which states can be reached"));
        }
        self.may_be_cut_off |= is_counted && signs.zero;
        let Some(mut point) = witness else {
            return Ok(None);
        };
        let whole = instance
            .values
            .then(&point)
            .unwrap_or_else(|| point.and(&instance.values));
        let there = Instance::new(instance.game, whole, Domain::default());
        if Evaluator::for_formulas(&there)
            .broken_assumption()
            .is_some()
        {
            return Ok(None);
        }
        point.symbols.retain(|symbol, _| symbols.contains(symbol));
        point.families.retain(|symbol, _| symbols.contains(symbol));
        Ok(Some(if symbols.is_empty() {
            Evidence::Always
        } else {
            Evidence::At(brief(spelt(&point)))
        }))
    }

    /// Checks the chance of a `chance` line, or of a face of a source.
    #[inline]
    pub(super) fn check_chance(&mut self, id: ValueId, face: Option<&Datum>) -> Result<()> {
        let Some(evidence) = self.negative(id)? else {
            return Ok(());
        };
        let subject = face.map_or("this chance".into(), |face| {
            format!("the chance of `{}`", brief(face))
        });
        let chance = brief(self.chances.value(id));
        let message = format!("{subject} is {chance}, which is negative");
        Err(match evidence {
            Evidence::Always => Error::input(message).with_hint("a chance lies between 0 and 1"),
            Evidence::At(point) => Error::input(format!("{message} at {point}"))
                .with_hint(format!("narrow the ranges, or add `assume {chance} >= 0`")),
        })
    }

    /// Checks what the `chance` lines so far leave of 1.
    #[inline]
    pub(super) fn check_rest(&mut self, rest: ValueId, is_alone: bool) -> Result<()> {
        let Some(evidence) = self.negative(rest)? else {
            return Ok(());
        };
        let total = brief(Value::one() - self.chances.value(rest));
        let subject = if is_alone {
            format!("this chance is {total}")
        } else {
            format!("the chances so far total {total}")
        };
        let message = format!("{subject}, which is more than 1");
        Err(match evidence {
            Evidence::Always if is_alone => {
                Error::input(message).with_hint("a percentage needs its sign, as in `30%`")
            }
            Evidence::Always => Error::input(message).with_hint(
                "consecutive `chance` lines are alternatives of one event, and nothing is rescaled",
            ),
            Evidence::At(point) => Error::input(format!("{message} at {point}"))
                .with_hint(format!("narrow the ranges, or add `assume {total} <= 1`")),
        })
    }

    pub(super) fn check_nothing_lost(&mut self, state: &State, position: &Position) -> Result<()> {
        let (lost, draws) = (self.chances.value(self.lost.0), &self.lost.1);
        let is_nothing = match self.evaluator.oracle {
            Some(_) => self.evaluator.holds(lost, Relation::Equal)?,
            None => self.evaluator.instance.domain.proves(lost, Relation::Equal),
        };
        if is_nothing {
            return Ok(());
        }
        let name = brief(self.evaluator.instance.spell(position));
        let has_chances = state
            .lines
            .iter()
            .any(|line| matches!(line, Line::Chances(_)));
        let message = if !draws.is_empty() && !has_chances {
            let drawn = draws
                .iter()
                .map(|(name, face)| format!("{name} = {}", brief(face)));
            format!("no rule of `{name}` applies when {}", joined(drawn))
        } else if self.lost.0 == ONE && !has_chances {
            format!("no rule of `{name}` applies")
        } else {
            format!(
                "the chances in `{name}` total {}, so {} is left over",
                brief(Value::one() - lost),
                brief(lost)
            )
        };
        Err(Error::input(message)
            .with_hint("end the state with `else -> …`, to say where play goes then")
            .at(state.span))
    }

    /// Adds the position to a fault in the rules.
    pub(super) fn in_position(&self, error: Error, position: &Position) -> Error {
        if error.kind() != ErrorKind::Input || position.arguments.is_empty() {
            return error;
        }
        let message = format!(
            "{} (in `{}`)",
            error.message(),
            brief(self.evaluator.instance.spell(position))
        );
        error.reworded(message)
    }
}

/// The error for positions that lead round to the first without a step.
pub(super) fn free_loop(
    instance: &Instance<'_>,
    positions: impl Iterator<Item = Position>,
) -> Error {
    const MOST_SHOWN: usize = 5;
    let positions: Vec<Position> = positions.take(MOST_SHOWN + 1).collect();
    let mut names: Vec<String> = positions
        .iter()
        .map(|position| brief(instance.spell(position)))
        .collect();
    if let Some(last) = names.get_mut(MOST_SHOWN) {
        "…".clone_into(last);
    }
    let round = format!("{} -> {}", names.join(" -> "), names[0]);
    let hint = "only a `draw` or a `chance` line is a step; \
        a forced move that should count is `chance 1 -> …`";
    let message = format!("play goes round a loop without taking a step: {round}");
    let error = Error::input(message).with_hint(hint);
    let span = instance
        .states()
        .map(|states| states[positions[0].state.0 as usize].span);
    instance
        .game
        .placed(span.into_iter().fold(error, Error::at))
}
