//! The evaluator. The same code runs the rules with numbers and with symbols.

mod arithmetic;
mod builtin;
mod compare;
mod law;
mod lists;
mod source;
mod written;

use smallvec::SmallVec;

pub use arithmetic::add;
pub use law::Law;
pub use lists::{numbers, overlap};
pub use source::Share;
pub use written::rest_of_one;

use super::rules::{Part, Template};
use super::term::{Kind, Term};
use super::{Datum, Instance, Phrase, Piece, Quantity};
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Relation, Symbol, Value};
use crate::budget;
use crate::error::{Error, Result};

/// Settles what the rules cannot settle alone while a symbol stands in a position or a guard.
pub trait Oracle {
    /// Whether `value` stands in `relation` to 0.
    fn decide(&mut self, value: &Value, relation: Relation) -> Result<bool>;
    /// `value mod modulus`, as a formula without `mod`.
    fn remainder(&mut self, value: &Value, modulus: &Value) -> Result<Value>;
    /// What is drawn from a range with a symbolic end. The rules go on as if it were certain, and the caller weighs it.
    fn pick(&mut self, _low: &Value, _high: &Value) -> Result<Option<Value>> {
        Ok(None)
    }
}

pub type Arguments = SmallVec<[Datum; 4]>;

pub struct Evaluator<'a> {
    pub instance: &'a Instance<'a>,
    pub oracle: Option<&'a mut dyn Oracle>,
    /// Outside the rules, `min`, `max`, `abs`, `mod` and `sqrt` may stay in a formula.
    outside_rules: bool,
    /// The frames of the state and of the functions that it has called; the last begins at `base`.
    slots: Vec<Datum>,
    base: usize,
    /// Counts the results that hold only here, so that no cell keeps one.
    unsettled: usize,
    /// The indices of the symbolic sums that are open.
    indices: Vec<Symbol>,
    /// The product of the lengths of the sums that are being added up term by term.
    repeats: u64,
    /// The written forms of functions' arguments, by their place in `slots`.
    shapes: Vec<(usize, Expr)>,
    /// How many more parts the formula that is being written may have.
    fuel: usize,
    /// The quantities met in writing a question.
    pub quantities: Vec<(Expr, Quantity)>,
}

impl<'a> Evaluator<'a> {
    pub fn for_rules(
        instance: &'a Instance<'a>,
        oracle: Option<&'a mut dyn Oracle>,
    ) -> Evaluator<'a> {
        Evaluator {
            oracle,
            outside_rules: false,
            ..Evaluator::for_formulas(instance)
        }
    }

    pub fn for_formulas(instance: &'a Instance<'a>) -> Evaluator<'a> {
        Evaluator {
            instance,
            oracle: None,
            outside_rules: true,
            slots: Vec::new(),
            base: 0,
            unsettled: 0,
            indices: Vec::new(),
            repeats: 1,
            shapes: Vec::new(),
            fuel: 0,
            quantities: Vec::new(),
        }
    }

    /// Begins a state's frame.
    pub fn enter(&mut self, arguments: &[Datum]) {
        self.slots.clear();
        self.slots.extend_from_slice(arguments);
    }

    pub fn get(&self, slot: usize) -> &Datum {
        &self.slots[self.base + slot]
    }

    pub fn set(&mut self, slot: usize, datum: Datum) {
        let place = self.base + slot;
        if place >= self.slots.len() {
            self.slots.resize(place + 1, Datum::Integer(0));
        }
        self.slots[place] = datum;
    }

    /// Runs `body` in a new frame.
    pub fn framed<T>(
        &mut self,
        arguments: Arguments,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        budget::charge(100);
        let outer = std::mem::replace(&mut self.base, self.slots.len());
        self.slots.extend(arguments);
        let result = body(self);
        self.slots.truncate(self.base);
        self.base = outer;
        result
    }

    #[inline]
    pub fn datum(&mut self, term: &Term) -> Result<Datum> {
        match &term.kind {
            Kind::Constant(datum) | Kind::Decimal(datum, _) => Ok(datum.clone()),
            Kind::Local(slot) | Kind::Named(slot, _) => Ok(self.get(*slot).clone()),
            _ => self.compound(term).map_err(|error| error.at(term.span)),
        }
    }

    pub fn data<T: FromIterator<Datum>>(&mut self, terms: &[Term]) -> Result<T> {
        terms.iter().map(|term| self.datum(term)).collect()
    }

    fn compound(&mut self, term: &Term) -> Result<Datum> {
        budget::charge(20);
        match &term.kind {
            Kind::Constant(_) | Kind::Decimal(..) | Kind::Local(_) | Kind::Named(..) => {
                self.datum(term)
            }
            Kind::Alias(inner) => self.datum(inner),
            Kind::Fixed(cell, inner) => self.fixed(*cell, inner),
            Kind::Apply(body, arguments) => {
                let arguments = self.data(arguments)?;
                self.framed(arguments, |it| it.datum(body))
            }
            Kind::Parameter(index) => self.parameter(*index),
            Kind::Member(family, index) => self.member(*family, index),
            Kind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
            Kind::Sum(terms) => self.sum(terms),
            Kind::Product(factors) => self.product(factors),
            Kind::Negative(inner) => self.sum_of(Datum::Integer(0), true, inner),
            Kind::Power(base, exponent) => self.power(base, exponent),
            Kind::Series(series) => self.series(series),
            Kind::Range(from, to) => self.range(from, to),
            Kind::List(items) => lists::list(self.data(items)?),
            Kind::Set(items) => self.data(items).and_then(|items| self.set_of(items)),
            Kind::Index(list, index) => self.item(list, index),
            Kind::Compare(..) | Kind::In(..) | Kind::Not(_) | Kind::And(_) | Kind::Or(_) => {
                self.truth(term).map(Datum::Truth)
            }
            Kind::Cases(cases, otherwise) => self
                .case(cases, otherwise)
                .and_then(|chosen| self.datum(chosen)),
            Kind::ChanceOf(faces, source) => self.chance_of(faces, source).map(Datum::from),
            Kind::Source(_) => Err(
                Error::input("this is a source of random values, not a value")
                    .with_hint("draw from it first, as in `draw x from d6`, and use the name"),
            ),
            Kind::Quantity(_) => Err(Error::input("`P`, `E` and `Var` cannot stand here")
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

    /// A datum that must be a number.
    pub fn numeric(&mut self, term: &Term) -> Result<Datum> {
        let datum = self.datum(term)?;
        if datum.is_number() {
            Ok(datum)
        } else {
            Err(mismatch("a number", &datum).at(term.span))
        }
    }

    pub fn number(&mut self, term: &Term) -> Result<Value> {
        let datum = self.datum(term)?;
        datum
            .value()
            .ok_or_else(|| mismatch("a number", &datum).at(term.span))
    }

    /// A number that must be whole, if it is not a formula.
    pub fn whole(&mut self, term: &Term) -> Result<Datum> {
        let datum = self.numeric(term)?;
        if matches!(&datum, Datum::Number(value) if value.as_rational().is_some_and(|x| !x.is_integer()))
        {
            let error = Error::input(format!(
                "this must be a whole number, but it is {}",
                super::datum::brief(datum)
            ));
            return Err(error
                .with_hint("round it with `floor` or `ceil`")
                .at(term.span));
        }
        Ok(datum)
    }

    /// A whole number that must be known, because it is `what`.
    pub fn integer(&mut self, term: &Term, what: &str) -> Result<i64> {
        known(&self.whole(term)?, what).map_err(|error| error.at(term.span))
    }

    pub fn phrase(&mut self, template: &Template) -> Result<Phrase> {
        let outer = std::mem::replace(&mut self.outside_rules, true);
        let mut phrase = Vec::new();
        let filled = self.fill(template, &mut phrase);
        self.outside_rules = outer;
        filled.map(|()| phrase)
    }

    fn fill(&mut self, template: &Template, phrase: &mut Phrase) -> Result<()> {
        for part in template {
            match part {
                Part::Words(more) => match phrase.last_mut() {
                    Some(Piece::Words(words)) => words.push_str(more),
                    _ => phrase.push(Piece::Words(more.clone())),
                },
                Part::Math(math) => phrase.push(Piece::Math(math.clone())),
                Part::Value(term) => phrase.push(Piece::Value(self.shown(term)?)),
                Part::Either(condition, yes, no) => {
                    let chosen = if self.truth(condition)? { yes } else { no };
                    self.fill(chosen, phrase)?;
                }
            }
        }
        Ok(())
    }
}

fn mismatch(wanted: &str, found: &Datum) -> Error {
    let hint = match found {
        Datum::Truth(_) => "turn a condition into a value with `if … then … else …`",
        Datum::Label(_) => "labels can only be compared with `==`, `!=` and `in`",
        Datum::List(_) => "`xs[1]` is a list's first item, and `size(xs)` its length",
        Datum::Set(_) => "`sorted(xs)` lists a set's items, and `size(xs)` counts them",
        Datum::Integer(_) | Datum::Number(_) => {
            "a list is written `[1, 2]` or `1..n`, and a set `{1, 2}`"
        }
    };
    Error::input(format!(
        "this must be {wanted}, but it is {}",
        found.described()
    ))
    .with_hint(hint)
}

/// A whole number as a machine integer.
pub fn known(number: &Datum, what: &str) -> Result<i64> {
    match number {
        Datum::Integer(n) => Ok(*n),
        Datum::Number(value) if number.is_symbolic() => Err(depends_on(value, what)),
        _ => Err(
            Error::limit(format!("{what} is too large: the limit is 2^63 - 1"))
                .with_hint("use a smaller number"),
        ),
    }
}

/// The error for something that cannot be settled while `value` holds a symbol.
pub fn depends_on(value: &Value, what: &str) -> Error {
    let symbols = value.symbols();
    match symbols
        .iter()
        .find(|symbol| symbol.is_integer())
        .or(symbols.first())
    {
        Some(symbol) => Error::needs_value(symbol.name(), format!("{what} depends on `{symbol}`"))
            .with_hint(format!(
                "give `{symbol}` a value, with an `at` line or --at"
            )),
        None => Error::no_answer(format!(
            "{what} depends on {}, which is not a fraction",
            plain(value)
        )),
    }
}
