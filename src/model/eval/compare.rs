//! Conditions. One that holds a symbol goes to the domain, and then to the oracle.

use std::mem::discriminant;

use super::{Evaluator, depends_on, mismatch};
use crate::algebra::{Relation, Value};
use crate::budget;
use crate::error::{Error, Result};
use crate::model::Datum;
use crate::model::datum::brief;
use crate::model::term::{Term, TermKind};

fn same_kind(left: &Datum, right: &Datum) -> bool {
    (left.is_number() && right.is_number()) || discriminant(left) == discriminant(right)
}

fn incomparable(left: &Datum, right: &Datum) -> Error {
    let hint = match (left, right) {
        (Datum::List(_) | Datum::Set(_), _) | (_, Datum::List(_) | Datum::Set(_)) => {
            "`x in xs` asks whether x is among the items, and `sorted(xs)` makes a list of a set"
        }
        (Datum::Boolean(_), _) | (_, Datum::Boolean(_)) => {
            "a condition stands alone, or with `and`, `or` and `not`"
        }
        _ => "compare labels with labels, and numbers with numbers",
    };
    Error::input(format!(
        "{} cannot be compared with {}",
        left.described(),
        right.described()
    ))
    .with_hint(hint)
}

impl<'a> Evaluator<'a> {
    pub fn truth(&mut self, term: &Term) -> Result<bool> {
        match &term.kind {
            TermKind::Compare(first, links) => self
                .chain(first, links)
                .map_err(|error| error.at(term.span)),
            TermKind::In(item, items) => self
                .contains(items, item)
                .map_err(|error| error.at(term.span)),
            TermKind::Not(inner) => Ok(!self.truth(inner)?),
            TermKind::And(parts) => Ok(!self.any(parts, |it, part| Ok(!it.truth(part)?))?),
            TermKind::Or(parts) => self.any(parts, Self::truth),
            _ => match self.datum(term)? {
                Datum::Boolean(truth) => Ok(truth),
                other => Err(Error::input(format!(
                    "this must be a condition, but it is {}",
                    other.described()
                ))
                .with_hint("write each comparison in full, as in `x == 1 or x == 2`")
                .at(term.span)),
            },
        }
    }

    /// The first `assume` line that is false at the instance's values.
    pub fn broken_assumption(&mut self) -> Option<&'a Term> {
        let mut assumptions = self.instance.game.rules.assumptions.iter();
        assumptions.find(|assumption| matches!(self.truth(assumption), Ok(false)))
    }

    fn any<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Result<bool>,
    ) -> Result<bool> {
        for item in items {
            budget::charge(10);
            if test(self, item)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn chain(&mut self, first: &Term, links: &[(Relation, Term)]) -> Result<bool> {
        let mut left = self.datum(first)?;
        for (relation, term) in links {
            let right = self.datum(term)?;
            if !self.compare(&left, *relation, &right)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    #[inline]
    pub fn compare(&mut self, left: &Datum, relation: Relation, right: &Datum) -> Result<bool> {
        match (left, right) {
            (Datum::Integer(a), Datum::Integer(b)) => Ok(relation.accepts(a.cmp(b))),
            _ => self.compare_any(left, relation, right),
        }
    }

    fn compare_any(&mut self, left: &Datum, relation: Relation, right: &Datum) -> Result<bool> {
        if let (Some(a), Some(b)) = (left.value(), right.value()) {
            let difference = a - b;
            let settled = self.settle(&difference, relation)?;
            return settled.ok_or_else(|| {
                depends_on(
                    &difference,
                    &format!("whether {} {relation} {}", brief(left), brief(right)),
                )
            });
        }
        match relation {
            _ if !same_kind(left, right) => Err(incomparable(left, right)),
            Relation::Equal => self.equal(left, right),
            Relation::NotEqual => Ok(!self.equal(left, right)?),
            _ => Err(Error::input(format!(
                "`{relation}` compares numbers, but this is {}",
                left.described()
            ))
            .with_hint("use `==`, `!=` or `in`")),
        }
    }

    /// Whether `value` stands in `relation` to 0, if anything can tell.
    fn settle(&mut self, value: &Value, relation: Relation) -> Result<Option<bool>> {
        if let Some(sign) = value.sign() {
            return Ok(Some(relation.accepts(sign)));
        }
        if let Some(decided) = self.instance.domain.decide(value, relation) {
            return Ok(Some(decided));
        }
        self.unsettled += 1;
        self.oracle
            .as_mut()
            .map(|oracle| oracle.decide(value, relation))
            .transpose()
    }

    pub fn holds(&mut self, value: &Value, relation: Relation) -> Result<bool> {
        let settled = self.settle(value, relation)?;
        settled.ok_or_else(|| depends_on(value, &format!("whether {} {relation} 0", brief(value))))
    }

    /// Things of different kinds are simply unequal here, so that a list may mix them.
    pub fn equal(&mut self, left: &Datum, right: &Datum) -> Result<bool> {
        match (left, right) {
            _ if left == right => Ok(true),
            _ if !left.is_symbolic() && !right.is_symbolic() => Ok(false),
            _ if left.is_number() && right.is_number() => {
                self.compare(left, Relation::Equal, right)
            }
            (Datum::List(a), Datum::List(b)) if a.len() == b.len() => {
                Ok(!self.any(a.iter().zip(b.iter()), |it, (a, b)| Ok(!it.equal(a, b)?))?)
            }
            (Datum::Set(a), Datum::Set(b)) if a.len() == b.len() => {
                Ok(!self.any(a.iter(), |it, a| Ok(!it.among(a, b)?))?)
            }
            _ => Ok(false),
        }
    }

    pub fn among(&mut self, item: &Datum, items: &[Datum]) -> Result<bool> {
        budget::charge(items.len() as u64);
        Ok(items.contains(item) || self.any(items, |it, other| it.equal(item, other))?)
    }

    /// A range or a set that is written out is not built, since its size may depend on a symbol.
    fn contains(&mut self, items: &Term, item: &Term) -> Result<bool> {
        let kept = match &items.kind {
            TermKind::Fixed(cell, _) => self.instance.cells[*cell].get().cloned(),
            _ => None,
        };
        let datum = self.datum(item)?;
        let all = match (kept, &items.bare().kind) {
            (_, TermKind::Range(from, to)) => {
                let (from, to) = (self.whole(from)?, self.whole(to)?);
                let inside = self.compare(&datum, Relation::GreaterOrEqual, &from)?
                    && self.compare(&datum, Relation::LessOrEqual, &to)?;
                return Ok(inside && self.is_whole(&datum)?);
            }
            (Some(kept), _) => kept,
            (None, TermKind::Set(listed)) => match self.data::<Vec<_>>(listed)? {
                listed if listed.iter().any(Datum::is_symbolic) => Datum::List(listed.into()),
                _ => self.datum(items)?,
            },
            (None, _) => self.datum(items)?,
        };
        let all = all
            .items()
            .ok_or_else(|| mismatch("a list or a set", &all).at(items.span))?;
        match all.first() {
            Some(first) if !all.iter().any(|other| same_kind(&datum, other)) => {
                Err(incomparable(&datum, first))
            }
            _ => self.among(&datum, all),
        }
    }

    pub fn is_whole(&mut self, number: &Datum) -> Result<bool> {
        let Datum::Number(value) = number else {
            return Ok(true);
        };
        match value.as_rational() {
            Some(x) => Ok(x.is_integer()),
            None if value.is_polynomial()
                && value.symbols().iter().all(|symbol| symbol.is_integer()) =>
            {
                Ok(true)
            }
            None => Err(depends_on(
                value,
                &format!("whether {} is whole", brief(number)),
            )),
        }
    }
}
