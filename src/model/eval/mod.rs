//! The evaluator. The same code runs the rules with machine integers, exact numbers and symbols.
//!
//! Start at [`Evaluator::compound`], which hands each kind of term to its file. A comparison of symbols goes to the
//! domain and then to an [`Oracle`]; without one, the parameter needs a value. `written` gives a term's formula as
//! the file wrote it, in place of its value.

mod arithmetic;
mod builtin;
mod compare;
mod evaluator;
mod faults;
mod law;
mod lists;
mod source;
mod written;

pub use arithmetic::add;
use evaluator::Arguments;
pub use evaluator::{Evaluator, Oracle};
pub use faults::{depends_on, known};
use faults::{mismatch, undefined};
pub use law::Law;
pub use lists::{numbers, overlap};
pub use source::WrittenChance;
pub use written::rest_of_one;

use super::Datum;
use super::term::{Term, TermKind};
use crate::budget;
use crate::error::{Error, Result};

impl Evaluator<'_> {
    pub(super) fn compound(&mut self, term: &Term) -> Result<Datum> {
        budget::charge(20);
        match &term.kind {
            TermKind::Constant(_)
            | TermKind::Decimal(..)
            | TermKind::Local(_)
            | TermKind::Named(..) => self.datum(term),
            TermKind::Alias(inner) => self.datum(inner),
            TermKind::Fixed(cell, inner) => self.fixed(*cell, inner),
            TermKind::Apply(body, arguments) => self.calling(arguments, |it| it.datum(body)),
            TermKind::Parameter(index) => self.parameter(*index),
            TermKind::Member(family, index) => self.member(*family, index),
            TermKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
            TermKind::Sum(terms) => self.sum(terms),
            TermKind::Product(factors) => self.product(factors),
            TermKind::Negative(inner) => self.sum_of(Datum::Integer(0), true, inner),
            TermKind::Power(base, exponent) => self.power(base, exponent),
            TermKind::Series(series) => self.series(series),
            TermKind::Range(from, to) => self.range(from, to),
            TermKind::List(items) => lists::list(self.data(items)?),
            TermKind::Set(items) => self.data(items).and_then(|items| self.set_of(items)),
            TermKind::Index(list, index) => self.item(list, index),
            TermKind::Compare(..)
            | TermKind::In(..)
            | TermKind::Not(_)
            | TermKind::And(_)
            | TermKind::Or(_) => self.truth(term).map(Datum::Boolean),
            TermKind::Cases(cases, otherwise) => self
                .case(cases, otherwise)
                .and_then(|chosen| self.datum(chosen)),
            TermKind::ChanceOf(faces, source) => self.chance_of(faces, source).map(Datum::from),
            TermKind::Source(_) => Err(Error::input(
                "this is a source of random values, not a value",
            )
            .with_hint("draw from it first, as in `draw x from d6`, and use the name")),
            TermKind::Quantity(_) => Err(Error::input("`P`, `E` and `Var` cannot stand here")
                .with_hint(
                    "a question may only do arithmetic on them, as in `P(A wins) - P(B wins)`",
                )),
        }
    }

    fn fixed(&mut self, cell: usize, term: &Term) -> Result<Datum> {
        if let Some(kept) = self.instance.cells[cell].get() {
            return Ok(kept.clone());
        }
        let before = self.unsettled;
        let datum = self.datum(term)?;
        if self.unsettled == before {
            self.instance.cells[cell].get_or_init(|| datum.clone());
        }
        Ok(datum)
    }

    fn case<'t>(&mut self, cases: &'t [(Term, Term)], otherwise: &'t Term) -> Result<&'t Term> {
        for (condition, term) in cases {
            if self.truth(condition)? {
                return Ok(term);
            }
        }
        Ok(otherwise)
    }
}
