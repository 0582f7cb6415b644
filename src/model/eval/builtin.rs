//! The built-in functions.

use super::arithmetic::{add, subtract};
use super::lists::{list, overlap};
use super::{Evaluator, mismatch, undefined};
use crate::algebra::{Function, Relation, Value};
use crate::budget;
use crate::error::{Error, Result};
use crate::model::Datum;
use crate::model::datum::brief;
use crate::model::instance::Seating;
use crate::model::term::{Builtin, Term};
use crate::syntax::game::Operator;

impl Evaluator<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Term]) -> Result<Datum> {
        let first = &arguments[0];
        match builtin {
            Builtin::Math(function @ (Function::Min | Function::Max)) => {
                let candidates = if arguments.len() == 1 {
                    self.items(first)?
                } else {
                    self.data(arguments)?
                };
                self.extreme(function, &candidates)
            }
            Builtin::Math(function) => self.math(function, arguments),
            Builtin::Size => Ok(Datum::Integer(self.items(first)?.len() as i64)),
            Builtin::Count => {
                let (items, wanted) = (self.items(first)?, self.datum(&arguments[1])?);
                budget::charge(10 * items.len() as u64);
                items
                    .iter()
                    .map(|item| self.equal(item, &wanted).map(i64::from))
                    .sum::<Result<_>>()
                    .map(Datum::Integer)
            }
            Builtin::Sorted => self
                .items(first)
                .and_then(|items| self.sorted(items.to_vec())),
            Builtin::Last => {
                let items = self.ordered(first)?;
                let count = self.integer(&arguments[1], "the number of items")?;
                let count = usize::try_from(count).map_err(|_| {
                    Error::input(format!("a list has no last {count} items"))
                        .with_hint("the count must be 0 or more")
                })?;
                list(items[items.len().saturating_sub(count)..].to_vec())
            }
            Builtin::Replace => {
                let mut items = self.ordered(first)?.to_vec();
                let place = self.place_in(items.len(), &arguments[1])?;
                items[place] = self.datum(&arguments[2])?;
                list(items)
            }
            Builtin::Next => self.datum(first).and_then(|player| self.next(&player)),
            Builtin::Overlap => {
                let (draws, patterns) = (self.items(first)?, self.items(&arguments[1])?);
                let patterns = patterns
                    .iter()
                    .filter_map(Datum::items)
                    .map(|faces| &faces[..]);
                Ok(Datum::List(overlap(&draws, patterns).into()))
            }
        }
    }

    fn math(&mut self, function: Function, arguments: &[Term]) -> Result<Datum> {
        let first = self.numeric(&arguments[0])?;
        match (function, &first) {
            (Function::Floor | Function::Ceil, Datum::Integer(_)) => return Ok(first),
            (Function::Abs, _) => {
                match self.ordering(&first, Relation::GreaterOrEqual, &Datum::Integer(0))? {
                    Some(true) => return Ok(first),
                    Some(false) => return Ok(subtract(&Datum::Integer(0), &first)),
                    None => {}
                }
            }
            _ => {}
        }
        let mut values: Vec<Value> = first.value().into_iter().collect();
        for argument in &arguments[1..] {
            values.push(self.number(argument)?);
        }
        let result = Value::call(function, values).map_err(undefined)?;
        if function == Function::Sqrt && !result.is_rational() {
            self.allow_root(&result)?;
        }
        Ok(result.into())
    }

    /// A comparison, or `None` where it may be left open in a formula.
    fn ordering(
        &mut self,
        left: &Datum,
        relation: Relation,
        right: &Datum,
    ) -> Result<Option<bool>> {
        match self.compare(left, relation, right) {
            Err(error) if self.outside_rules && error.missing_parameter().is_some() => Ok(None),
            decided => decided.map(Some),
        }
    }

    fn extreme(&mut self, function: Function, candidates: &[Datum]) -> Result<Datum> {
        if let Some(other) = candidates.iter().find(|candidate| !candidate.is_number()) {
            return Err(mismatch("a number", other));
        }
        let (first, rest) = candidates.split_first().ok_or_else(|| {
            Error::input(format!("an empty list has no `{}`", function.name()))
                .with_hint("deal with this case first, with an `if`")
        })?;
        let keeps = if function == Function::Min {
            Relation::LessOrEqual
        } else {
            Relation::GreaterOrEqual
        };
        rest.iter().try_fold(first.clone(), |best, other| {
            match self.ordering(&best, keeps, other)? {
                Some(kept) => Ok(if kept { best } else { other.clone() }),
                None => Value::call(
                    function,
                    best.value().into_iter().chain(other.value()).collect(),
                )
                .map(Datum::from)
                .map_err(undefined),
            }
        })
    }

    fn sorted(&mut self, mut items: Vec<Datum>) -> Result<Datum> {
        items.sort_by(Datum::order);
        // Formulas come after the plain numbers, and sink to their places one comparison at a time.
        for end in 1..items.len() {
            if items[end].is_number() && items[end].is_symbolic() {
                let mut place = end;
                while place > 0
                    && self.compare(&items[place - 1], Relation::Greater, &items[place])?
                {
                    items.swap(place - 1, place);
                    place -= 1;
                }
            }
        }
        list(items)
    }

    fn next(&mut self, player: &Datum) -> Result<Datum> {
        self.check_player(player)?;
        match self.instance.seating()? {
            Seating::Range(first, last) => {
                let one = Datum::Integer(1);
                let seat = add(&subtract(player, first), &one);
                let seats = add(&subtract(last, first), &one);
                Ok(add(&self.apply(&seat, Operator::Mod, &seats)?, first))
            }
            Seating::Listed(players) => {
                for (seat, seated) in players.iter().enumerate() {
                    if self.equal(player, seated)? {
                        return Ok(players[(seat + 1) % players.len()].clone());
                    }
                }
                Err(Error::input("`next` needs players")
                    .with_hint("declare them, as in `players A, B, C`"))
            }
        }
    }

    /// Fails if the file names its players and this is surely not one of them.
    pub fn check_player(&self, player: &Datum) -> Result<()> {
        let seating = self.instance.seating()?;
        let surely_less = |a: &Datum, b: &Datum| match subtract(a, b) {
            Datum::Integer(difference) => difference < 0,
            other => other
                .value()
                .is_some_and(|difference| self.instance.domain.proves(&difference, Relation::Less)),
        };
        let is_stranger = match seating {
            Seating::Listed(players) => {
                budget::charge(players.len() as u64);
                let is_plain = || !player.is_symbolic() && !players.iter().any(Datum::is_symbolic);
                !players.is_empty()
                    && !players.contains(player)
                    && (is_plain() || !players.iter().any(Datum::is_number))
            }
            Seating::Range(first, last) => {
                !player.is_number()
                    || player.is_fraction()
                    || surely_less(player, first)
                    || surely_less(last, player)
            }
        };
        if is_stranger {
            let error = Error::input(format!("`{}` is not a player", brief(player)));
            return Err(error.with_hint(format!("the players are {}", brief(seating))));
        }
        Ok(())
    }
}
