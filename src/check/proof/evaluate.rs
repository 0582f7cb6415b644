//! The value of a formula in a world, with the author's unknowns standing for their meanings.

use std::cell::RefCell;

use super::{Context, Fault, Halt, Meaning, World};
use crate::algebra::range::Constraint;
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Relation, Symbol, Value};
use crate::budget;
use crate::check::game::Named;
use crate::check::script::Unknown;
use crate::syntax::derivation::LIMIT;
use crate::verify::Extended::{self, Finite, Infinite, MinusInfinite, Undefined};

const DEEPEST_DEFINITION: usize = 500;

/// What becomes of an unknown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treat {
    /// It takes its meaning, and must have one.
    Known,
    /// It takes its meaning, or else stays a symbol.
    Partly,
    /// It stays a symbol, unless it is a sound abbreviation.
    Opaque,
}

/// What evaluation met on its way.
#[derive(Default)]
pub struct Notes {
    /// What was divided by, where that is not a number.
    pub divisors: Vec<Value>,
    /// The game's own values, whose denominators the kernel has proved not to be 0.
    pub proved: Vec<Value>,
}

pub struct Evaluator<'a, 'g> {
    pub(super) context: &'a Context<'a, 'g>,
    pub(super) world: &'a World,
    pub(super) treat: Treat,
    /// Indices that a series, a sequence's definition or a premise has bound, innermost last.
    pub(super) bound: RefCell<Vec<(Symbol, Value)>>,
    pub notes: RefCell<Notes>,
}

/// The symbol for an unknown that has no value yet. No author can type its name.
pub fn stand_in(name: &str) -> Symbol {
    Symbol::real(&format!("?{name}"))
}

pub(super) fn open<T>(reason: impl Into<String>) -> Result<T, Halt> {
    Err(Halt::Open(reason.into()))
}

impl<'a, 'g> Evaluator<'a, 'g> {
    pub fn new(context: &'a Context<'a, 'g>, world: &'a World, treat: Treat) -> Evaluator<'a, 'g> {
        Evaluator {
            context,
            world,
            treat,
            bound: RefCell::default(),
            notes: RefCell::default(),
        }
    }

    pub fn number(&self, expr: &Expr) -> Result<Value, Halt> {
        // A number that is too large leaves its own line undecided, not the whole derivation.
        let depth = self.bound.borrow().len();
        let value =
            budget::attempt(budget::Work::MAX, || self.value(expr)).unwrap_or_else(|limit| {
                self.bound.borrow_mut().truncate(depth);
                open(limit.message())
            });
        match value? {
            Finite(value) => Ok(value),
            Undefined => open("it names a quantity that does not exist"),
            _ => open("it does arithmetic with an infinite quantity"),
        }
    }

    pub fn difference(&self, [left, right]: [&Expr; 2]) -> Result<Value, Halt> {
        Ok(self.number(left)? - self.number(right)?)
    }

    pub fn binding<T>(
        &self,
        bindings: impl IntoIterator<Item = (Symbol, Value)>,
        job: impl FnOnce() -> T,
    ) -> T {
        let depth = self.bound.borrow().len();
        self.bound.borrow_mut().extend(bindings);
        let outcome = job();
        self.bound.borrow_mut().truncate(depth);
        outcome
    }

    pub fn value(&self, expr: &Expr) -> Result<Extended, Halt> {
        budget::charge(200);
        let numbers = |parts: &[Expr]| {
            parts
                .iter()
                .map(|part| self.number(part))
                .collect::<Result<Vec<_>, _>>()
        };
        if let Some(bound) = self.bound(expr) {
            return Ok(Finite(bound));
        }
        if let Some(unknown) = self.context.lexicon.unknown(expr) {
            return self.unknown(&unknown, numbers(unknown.indices)?);
        }
        Ok(Finite(match expr {
            Expr::Symbol(symbol) => match self.context.lexicon.abbreviation(symbol) {
                Some(formula) => return self.value(formula),
                None => self
                    .world
                    .pins
                    .symbols
                    .get(symbol)
                    .cloned()
                    .unwrap_or_else(|| symbol.clone().into()),
            },
            Expr::Indexed(family, indices) => self
                .world
                .put(&Value::member(family, numbers(indices)?))
                .map_err(|_| Halt::Absent)?,
            Expr::Sum(terms) => {
                return sum(terms
                    .iter()
                    .map(|term| self.value(term))
                    .collect::<Result<_, _>>()?);
            }
            Expr::Negative(size) => {
                return self.product(vec![Finite((-1).into()), self.value(size)?]);
            }
            Expr::Product(factors) => {
                return self.product(
                    factors
                        .iter()
                        .map(|it| self.value(it))
                        .collect::<Result<_, _>>()?,
                );
            }
            Expr::Quotient(top, bottom) => {
                return self.product(vec![self.value(top)?, Finite(self.reciprocal(bottom)?)]);
            }
            Expr::Power(base, exponent) => self.power(base, &self.number(exponent)?)?,
            Expr::Call(function, arguments) => Value::call(*function, numbers(arguments)?)?,
            Expr::Series(series) => return self.series(series),
            Expr::Quantity(head, parts) if head == LIMIT => return self.limit(parts),
            Expr::Infinity => return Ok(Infinite),
            Expr::Dots => {
                return open("the terms before the dots do not fix a pattern; write three or more");
            }
            _ => expr.value()?,
        }))
    }

    fn bound(&self, expr: &Expr) -> Option<Value> {
        let Expr::Symbol(symbol) = expr else {
            return None;
        };
        self.bound
            .borrow()
            .iter()
            .rev()
            .find(|(index, _)| index == symbol)
            .map(|(_, value)| value.clone())
    }

    fn unknown(&self, unknown: &Unknown<'_>, indices: Vec<Value>) -> Result<Extended, Halt> {
        let is_opaque = self.treat == Treat::Opaque;
        let value = match (self.context.meanings.get(&unknown.name), self.context.truth) {
            (Some(Meaning::Defined(..)), _) if self.bound.borrow().len() > DEEPEST_DEFINITION => {
                return open("its definitions are nested too deeply");
            }
            (Some(Meaning::Defined(names, body)), _)
                if !(is_opaque && self.context.spoilt.contains(&unknown.name)) =>
            {
                let depth = (stand_in(""), Value::zero());
                return self.binding(names.iter().cloned().zip(indices).chain([depth]), || {
                    self.value(body)
                });
            }
            (Some(Meaning::Family(scheme)), Some(truth)) => {
                let member = scheme.member(truth, &indices, self.world)?;
                if is_opaque {
                    None
                } else {
                    Some(self.quantity(&member.0, member.1.as_ref())?)
                }
            }
            (Some(Meaning::Quantity(named)), _) if !is_opaque => Some(self.quantity(named, None)?),
            (Some(Meaning::Fixed(value)), _) if !is_opaque => Some(Finite(self.world.put(value)?)),
            _ if self.treat == Treat::Known => {
                return open(format!(
                    "`{}` matches no quantity of the game",
                    unknown.name.replace('#', "…")
                ));
            }
            _ => None,
        };
        let spelt = indices.iter().fold(unknown.name.clone(), |name, index| {
            name.replacen('#', &plain(index).to_string(), 1)
        });
        Ok(value.unwrap_or_else(|| Finite(stand_in(&spelt).into())))
    }

    pub fn quantity(
        &self,
        named: &Named,
        slot: Option<&crate::check::game::Slot>,
    ) -> Result<Extended, Halt> {
        let Some(truth) = self.context.truth else {
            return open("the game cannot be solved");
        };
        let mut values = Vec::new();
        for (name, quantity) in &named.query.quantities {
            let value = truth.value(quantity, slot, self.world)?;
            self.notes
                .borrow_mut()
                .proved
                .extend(value.finite().filter(|value| !value.is_rational()).cloned());
            values.push((name, value));
        }
        if let [(name, value)] = &values[..]
            && **name == named.query.formula
        {
            return Ok(value.clone());
        }
        // A mean on an event of probability 0 adds nothing.
        let has_zero = matches!(named.query.formula, Expr::Product(_))
            && values
                .iter()
                .any(|(_, it)| it.finite().is_some_and(Value::is_zero));
        let held = |at: usize| Symbol::integer(&format!("?{at}"));
        let formula = named.query.formula.replace(&|part| {
            let at = values.iter().position(|(name, _)| *name == part)?;
            Some(match values[at].1 {
                Finite(_) => held(at).into(),
                Infinite => Expr::Infinity,
                MinusInfinite => -Expr::Infinity,
                Undefined if has_zero => Expr::integer(0),
                Undefined => Expr::List(Vec::new()),
            })
        });
        let finite = values
            .iter()
            .enumerate()
            .filter_map(|(at, (_, value))| Some((held(at), value.finite()?.clone())));
        self.binding(finite, || self.value(&formula))
    }

    pub(super) fn product(&self, factors: Vec<Extended>) -> Result<Extended, Halt> {
        let finite: Value = factors
            .iter()
            .filter_map(Extended::finite)
            .cloned()
            .product();
        if factors.iter().all(|factor| factor.finite().is_some()) || finite.is_zero() {
            return Ok(Finite(finite));
        }
        if factors.contains(&Undefined) {
            return Ok(Undefined);
        }
        let is = |relation| {
            self.world.holds(&[Constraint {
                value: finite.clone(),
                relation,
            }])
        };
        let turns = factors
            .iter()
            .filter(|factor| **factor == MinusInfinite)
            .count()
            % 2
            == 1;
        Ok(
            match (is(Relation::Equal)?, is(Relation::Greater)? != turns) {
                (true, _) => Finite(Value::zero()),
                (_, true) => Infinite,
                (_, false) => MinusInfinite,
            },
        )
    }

    /// Divides by one factor at a time, since the sign of each is easier to tell than that of their product.
    fn reciprocal(&self, divisor: &Expr) -> Result<Value, Halt> {
        match divisor {
            Expr::Product(factors) => factors
                .iter()
                .map(|factor| self.reciprocal(factor))
                .product(),
            Expr::Power(base, exponent) => self.power(base, &-self.number(exponent)?),
            _ => self.power(divisor, &(-1).into()),
        }
    }

    fn power(&self, base: &Expr, exponent: &Value) -> Result<Value, Halt> {
        let base = self.number(base)?;
        if !base.is_rational()
            && self.world.decide(&Constraint {
                value: exponent.clone(),
                relation: Relation::GreaterOrEqual,
            }) != Some(true)
        {
            self.notes.borrow_mut().divisors.push(base.clone());
        }
        Ok(base.pow(exponent)?)
    }
}

pub(super) fn sum(terms: Vec<Extended>) -> Result<Extended, Halt> {
    match [Undefined, Infinite, MinusInfinite].map(|special| terms.contains(&special)) {
        [true, ..] => Ok(Undefined),
        [_, true, true] => Err(Halt::Fault(Fault::SubtractsInfinity)),
        [_, true, _] => Ok(Infinite),
        [_, _, true] => Ok(MinusInfinite),
        _ => Ok(Finite(
            terms.iter().filter_map(Extended::finite).cloned().sum(),
        )),
    }
}
