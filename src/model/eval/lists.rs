//! Lists, sets, ranges and families.

use std::sync::Arc;

use super::{Evaluator, known, mismatch};
use crate::algebra::{Relation, Value};
use crate::budget;
use crate::error::{Error, Result};
use crate::model::Datum;
use crate::model::datum::brief;
use crate::model::term::Term;
use crate::syntax::game::MOST_NESTING;

/// The most items in a list, counting those of the lists inside it.
pub(super) const MOST_ITEMS: usize = 1_000_000;

pub(super) fn too_long() -> Error {
    Error::limit(format!(
        "this list is too large: the limit is {MOST_ITEMS} items, nested {MOST_NESTING} deep"
    ))
    .with_hint("keep only what the rules need, for example with `last(xs, k)` or a count")
}

fn within_limits(collection: Datum) -> Result<Datum> {
    fn count(items: &[Datum]) -> usize {
        items.len()
            + items
                .iter()
                .filter_map(Datum::items)
                .map(|inner| count(inner))
                .sum::<usize>()
    }
    let (length, size) = collection
        .items()
        .map_or((0, 0), |items| (items.len(), count(items)));
    budget::charge(10 * size as u64);
    if size > MOST_ITEMS || (size > length && collection.depth() > MOST_NESTING) {
        Err(too_long())
    } else {
        Ok(collection)
    }
}

pub(super) fn list(items: Vec<Datum>) -> Result<Datum> {
    within_limits(Datum::List(items.into()))
}

pub fn numbers(from: i64, to: i64) -> Result<Arc<[Datum]>> {
    if to.saturating_sub(from) >= MOST_ITEMS as i64 {
        return Err(too_long());
    }
    budget::charge(5 * to.saturating_sub(from).max(0) as u64);
    Ok((from..=to).map(Datum::Integer).collect())
}

/// The longest end of `draws` that starts one of the patterns.
pub fn overlap<'d, 'p>(
    draws: &'d [Datum],
    patterns: impl Iterator<Item = &'p [Datum]> + Clone,
) -> &'d [Datum] {
    let starts = |end: &[Datum], pattern: &[Datum]| {
        budget::charge(5);
        // The last draw is the one most likely to differ.
        pattern.get(end.len() - 1) == end.last() && {
            budget::charge(end.len() as u64);
            pattern.starts_with(end)
        }
    };
    let mut ends = (0..draws.len()).map(|start| &draws[start..]);
    ends.find(|end| patterns.clone().any(|pattern| starts(end, pattern)))
        .unwrap_or(&[])
}

impl Evaluator<'_> {
    pub fn items(&mut self, term: &Term) -> Result<Arc<[Datum]>> {
        let datum = self.datum(term)?;
        datum
            .items()
            .cloned()
            .ok_or_else(|| mismatch("a list or a set", &datum).at(term.span))
    }

    pub(super) fn ordered(&mut self, term: &Term) -> Result<Arc<[Datum]>> {
        match self.datum(term)? {
            Datum::List(items) => Ok(items),
            other => Err(mismatch("a list", &other).at(term.span)),
        }
    }

    pub(super) fn range(&mut self, from: &Term, to: &Term) -> Result<Datum> {
        numbers(
            self.integer(from, "this range")?,
            self.integer(to, "this range")?,
        )
        .map(Datum::List)
    }

    pub(super) fn set_of(&mut self, mut items: Vec<Datum>) -> Result<Datum> {
        items.sort_by(Datum::order);
        items.dedup();
        if items.iter().any(Datum::is_symbolic) {
            for item in std::mem::take(&mut items) {
                if !self.among(&item, &items)? {
                    items.push(item);
                }
            }
        }
        within_limits(Datum::Set(items.into()))
    }

    /// `+` and `-` where the left side is a list or a set.
    pub(super) fn combine(&mut self, left: &Datum, minus: bool, right: &Datum) -> Result<Datum> {
        match (left, minus, right) {
            (Datum::List(a), false, Datum::List(b)) => {
                within_limits(Datum::List(a.iter().chain(b.iter()).cloned().collect()))
            }
            (Datum::Set(a), false, Datum::Set(b)) => self.set_of([&a[..], b].concat()),
            (Datum::Set(a), true, Datum::Set(b)) => {
                let mut kept = Vec::new();
                for item in a.iter() {
                    if !self.among(item, b)? {
                        kept.push(item.clone());
                    }
                }
                Ok(Datum::Set(kept.into()))
            }
            (_, false, _) => Err(Error::input(format!(
                "{} cannot be added to {}",
                right.described(),
                left.described()
            ))
            .with_hint("join lists with `xs + [x]`, and sets with `s + {x}`")),
            (_, true, _) => Err(Error::input(format!(
                "{} cannot be taken from {}",
                right.described(),
                left.described()
            ))
            .with_hint("only a set can be taken from a set, as in `s - {x}`")),
        }
    }

    pub(super) fn item(&mut self, list: &Term, index: &Term) -> Result<Datum> {
        let items = self.ordered(list)?;
        Ok(items[self.place_in(items.len(), index)?].clone())
    }

    /// The place, from 0, that an index names among `length` items.
    pub(super) fn place_in(&mut self, length: usize, term: &Term) -> Result<usize> {
        let index = self.whole(term)?;
        if let Datum::Integer(n) = index
            && (1..=length as i64).contains(&n)
        {
            return Ok(n as usize - 1);
        }
        for place in (0..length).filter(|_| index.is_symbolic()) {
            if self.equal(&index, &Datum::Integer(place as i64 + 1))? {
                return Ok(place);
            }
        }
        Err(no_item(&index, &Datum::Integer(length as i64)).at(term.span))
    }

    /// A parameter's value; for a family, the list of its members.
    pub(super) fn parameter(&mut self, index: usize) -> Result<Datum> {
        let symbol = &self.instance.game.parameters[index].symbol;
        if let Some(members) = self.instance.values.families.get(symbol) {
            return Ok(Datum::list_of(members));
        }
        let Some(size) = self.instance.family_size(index) else {
            let given = self.instance.values.symbols.get(symbol).cloned();
            return Ok(given.unwrap_or_else(|| symbol.clone().into()).into());
        };
        let size = known(&size.into(), &format!("the size of the family {symbol}"))?;
        let member = |place: &Datum| Value::member(symbol, Vec::from_iter(place.value())).into();
        Ok(Datum::List(numbers(1, size)?.iter().map(member).collect()))
    }

    pub(super) fn member(&mut self, family: usize, index: &Term) -> Result<Datum> {
        let symbol = &self.instance.game.parameters[family].symbol;
        if let Some(members) = self.instance.values.families.get(symbol) {
            return Ok(members[self.place_in(members.len(), index)?].clone().into());
        }
        let place = self.whole_value(index)?;
        let size = self
            .instance
            .family_size(family)
            .expect("only a family has members");
        let surely = |value: Value| self.instance.domain.proves(&value, Relation::Less);
        // While the ranges are still being read, the size stands at 0.
        if surely(&place - Value::one()) || (!size.is_zero() && surely(&size - &place)) {
            return Err(no_item(&place.into(), &size.into()).at(index.span));
        }
        Ok(Value::member(symbol, vec![place]).into())
    }
}

fn no_item(index: &Datum, length: &Datum) -> Error {
    let hint = match length {
        Datum::Integer(0) => "the list is empty".to_owned(),
        _ => format!("the items are numbered from 1 to {length}"),
    };
    Error::input(format!("there is no item {}", brief(index))).with_hint(hint)
}
