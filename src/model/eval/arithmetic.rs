//! Sums, products, powers and remainders, on machine integers for as long as those will do.

use dashu_base::BitTest;
use num_traits::Signed;

use super::{Evaluator, depends_on, mismatch, undefined};
use crate::algebra::atom::Undefined;
use crate::algebra::range::Constraint;
use crate::algebra::{Function, Relation, SeriesKind, Symbol, Value};
use crate::budget;
use crate::error::{Error, Result};
use crate::model::Datum;
use crate::model::datum::brief;
use crate::model::term::{SeriesTerm, Term};
use crate::syntax::game::Operator;

/// The most binary digits in a power, and the most terms in a sum or a product that is worked out term by term.
const MOST_BITS: u64 = 1 << 22;
pub(super) const MOST_TERMS: i64 = 1_000_000;
const MOST_NESTED_TERMS: u64 = 25_000_000;

fn values(left: &Datum, right: &Datum) -> (Value, Value) {
    left.value()
        .zip(right.value())
        .expect("both have been checked to be numbers")
}

/// The sum of two numbers.
pub fn add(left: &Datum, right: &Datum) -> Datum {
    if let (Datum::Integer(a), Datum::Integer(b)) = (left, right)
        && let Some(sum) = a.checked_add(*b)
    {
        return Datum::Integer(sum);
    }
    let (a, b) = values(left, right);
    Datum::from(a + b)
}

pub(super) fn subtract(left: &Datum, right: &Datum) -> Datum {
    if let (Datum::Integer(a), Datum::Integer(b)) = (left, right)
        && let Some(difference) = a.checked_sub(*b)
    {
        return Datum::Integer(difference);
    }
    let (a, b) = values(left, right);
    Datum::from(a - b)
}

impl Evaluator<'_> {
    pub(super) fn sum(&mut self, terms: &[(bool, Term)]) -> Result<Datum> {
        let first = self.datum(&terms[0].1)?;
        if !first.is_number() && first.items().is_none() {
            return Err(mismatch("a number", &first).at(terms[0].1.span));
        }
        terms[1..].iter().try_fold(first, |total, (minus, term)| {
            self.sum_of(total, *minus, term)
        })
    }

    pub(super) fn sum_of(&mut self, total: Datum, minus: bool, term: &Term) -> Result<Datum> {
        if !total.is_number() {
            let more = self.datum(term)?;
            return self.combine(&total, minus, &more);
        }
        let number = self.numeric(term)?;
        Ok(if minus {
            subtract(&total, &number)
        } else {
            add(&total, &number)
        })
    }

    pub(super) fn product(&mut self, factors: &[(Operator, Term)]) -> Result<Datum> {
        let mut product = self.numeric(&factors[0].1)?;
        for (operator, term) in &factors[1..] {
            let factor = self.numeric(term)?;
            product = self
                .apply(&product, *operator, &factor)
                .map_err(|error| error.at(term.span))?;
        }
        Ok(product)
    }

    pub(super) fn apply(
        &mut self,
        left: &Datum,
        operator: Operator,
        right: &Datum,
    ) -> Result<Datum> {
        if let (&Datum::Integer(a), &Datum::Integer(b)) = (left, right) {
            let small = match operator {
                Operator::Times | Operator::Beside => a.checked_mul(b),
                Operator::Over => a.checked_rem(b).filter(|&rest| rest == 0).map(|_| a / b),
                Operator::Mod => (b > 0).then(|| a.rem_euclid(b)),
            };
            if let Some(result) = small {
                return Ok(Datum::Integer(result));
            }
        }
        let (a, b) = values(left, right);
        match operator {
            Operator::Times | Operator::Beside => Ok(a * b),
            _ if b.is_zero() => Err(undefined(Undefined::DivisionByZero)),
            Operator::Over => a
                .checked_div(&b)
                .ok_or_else(|| undefined(Undefined::DivisionByZero)),
            Operator::Mod => self.remainder(&a, &b),
        }
        .map(Datum::from)
    }

    fn remainder(&mut self, value: &Value, modulus: &Value) -> Result<Value> {
        if let (Some(a), Some(b)) = (value.as_rational(), modulus.as_rational()) {
            return Ok(Value::from(&a - (&a / &b).floor() * b));
        }
        let domain = &self.instance.domain;
        let mut near = [0, 1, -1]
            .into_iter()
            .map(|turns| value - Value::from(turns) * modulus);
        if let Some(rest) = near.find(|rest| {
            domain.proves(rest, Relation::GreaterOrEqual)
                && domain.proves(&(rest - modulus), Relation::Less)
        }) {
            return Ok(rest);
        }
        self.unsettled += 1;
        match &mut self.oracle {
            Some(oracle) => oracle.remainder(value, modulus),
            None if self.outside_rules => {
                Value::call(Function::Mod, vec![value.clone(), modulus.clone()]).map_err(undefined)
            }
            None => {
                let symbolic = if modulus.is_rational() {
                    value
                } else {
                    modulus
                };
                Err(depends_on(
                    symbolic,
                    &format!("the remainder of {value} by {modulus}"),
                ))
            }
        }
    }

    pub(super) fn power(&mut self, base: &Term, exponent: &Term) -> Result<Datum> {
        let (base, exponent) = (self.numeric(base)?, self.numeric(exponent)?);
        if let (Datum::Integer(a), Datum::Integer(b)) = (&base, &exponent)
            && let Some(power) = u32::try_from(*b).ok().and_then(|b| a.checked_pow(b))
        {
            return Ok(Datum::Integer(power));
        }
        if let (Some(x), Some(times)) = (base.rational(), exponent.rational()) {
            let bits = x.numer().abs().bit_len().max(x.denom().bit_len()) - 1;
            if times.abs().to_integer() * bits > MOST_BITS.into() {
                let error =
                    Error::limit("this power is too large: the limit is about a million digits");
                return Err(error.with_hint("use a smaller exponent"));
            }
        }
        let (a, b) = values(&base, &exponent);
        let power = a.pow(&b).map_err(undefined)?;
        if !power.is_rational() && exponent.is_fraction() {
            self.allow_root(&power)?;
        }
        Ok(Datum::from(power))
    }

    pub(super) fn allow_root(&mut self, root: &Value) -> Result<()> {
        self.unsettled += 1;
        if self.outside_rules {
            return Ok(());
        }
        let error = Error::input(format!("a rule cannot use the root `{}`", brief(root)));
        Err(error.with_hint("make it a parameter; roots may stand in questions"))
    }

    /// The first and the last index, if both are known.
    pub(super) fn indices_of(
        &mut self,
        series: &SeriesTerm,
    ) -> Result<Option<std::ops::RangeInclusive<i64>>> {
        Ok(match (self.whole(&series.from)?, self.whole(&series.to)?) {
            (Datum::Integer(from), Datum::Integer(to)) if to.saturating_sub(from) < MOST_TERMS => {
                Some(from..=to)
            }
            _ => None,
        })
    }

    pub(super) fn series(&mut self, series: &SeriesTerm) -> Result<Datum> {
        let Some(mut indices) = self.indices_of(series)? else {
            return self.symbolic_series(series);
        };
        let is_sum = series.kind == SeriesKind::Sum;
        let repeats = self.repeats * indices.size_hint().0.max(1) as u64;
        if repeats > MOST_NESTED_TERMS {
            return Err(Error::limit(format!(
                "these nested sums pass the limit of {MOST_NESTED_TERMS} terms in all"
            ))
            .with_hint("write the inner one in closed form"));
        }
        let outer = std::mem::replace(&mut self.repeats, repeats);
        let total = indices.try_fold(Datum::Integer(i64::from(!is_sum)), |total, index| {
            budget::charge(20);
            self.set(series.slot, Datum::Integer(index));
            let term = self.numeric(&series.term)?;
            if is_sum {
                Ok(add(&total, &term))
            } else {
                self.apply(&total, Operator::Times, &term)
            }
        });
        self.repeats = outer;
        total
    }

    /// A range that runs backwards is empty, so which way it runs must be settled as any other condition is.
    fn symbolic_series(&mut self, series: &SeriesTerm) -> Result<Datum> {
        let (from, to) = (self.number(&series.from)?, self.number(&series.to)?);
        let forwards = Constraint::new(&to - &from + Value::one(), Relation::GreaterOrEqual);
        if !self.holds(&forwards.value, forwards.relation)? {
            return Ok(Datum::Integer(i64::from(
                series.kind == SeriesKind::Product,
            )));
        }
        let (index, term) = self.general_term(series, Self::number);
        let term = term.map_err(|error| match error.missing_parameter() {
            Some(missing) if missing == index.name() => {
                depends_on(&(&to - &from), "the number of terms")
            }
            _ => error,
        })?;
        let domain = self.instance.domain.assuming(forwards);
        let total = Value::series_on(&domain, series.kind, &term, &index, &from, &to);
        total.map(Datum::from).map_err(undefined)
    }

    /// A symbol for the index, and what `read` makes of the term there.
    pub(super) fn general_term<T>(
        &mut self,
        series: &SeriesTerm,
        read: fn(&mut Self, &Term) -> T,
    ) -> (Symbol, T) {
        let mut index = series.index.clone();
        while self.is_in_use(&index) {
            index = Symbol::integer(&format!("{index}0"));
        }
        self.set(series.slot, Datum::Number(index.clone().into()));
        // The oracle knows nothing of the index, so it cannot settle anything in the term.
        let oracle = self.oracle.take();
        self.indices.push(index.clone());
        let term = read(self, &series.term);
        self.indices.pop();
        self.oracle = oracle;
        (index, term)
    }

    fn is_in_use(&self, symbol: &Symbol) -> bool {
        let mentions = |datum: &Datum| datum.value().is_some_and(|value| value.mentions(symbol));
        let mut parameters = self.instance.game.parameters.iter();
        let is_parameter = parameters.any(|parameter| parameter.symbol.name() == symbol.name());
        is_parameter || self.indices.contains(symbol) || self.slots.iter().any(mentions)
    }
}
