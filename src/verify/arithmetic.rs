//! Arithmetic on proved answers, with their infinities and their special cases.

use super::piecewise::by_sign;
use super::verified::Topic;
use super::{GameRegion, Piecewise, Verified};
use crate::algebra::range::Constraint;
use crate::algebra::{Domain, Expr, Function, Relation, Value, atom};
use crate::equation::Extended::{self, Finite, Infinite, MinusInfinite, Undefined};
use crate::error::{Error, Result};
use crate::model::{Instance, Quantity, Question};
use crate::region::equations;

/// The answer to a question. `prove` is asked for each quantity in it.
pub fn answer(
    instance: &Instance<'_>,
    question: &Question,
    prove: &mut dyn FnMut(&Quantity) -> Result<Verified<Piecewise>>,
) -> Result<Verified<Piecewise>> {
    let (query, mut quantities) = (instance.query(question)?, Vec::new());
    for (name, quantity) in query.quantities {
        quantities.push((
            name,
            prove(&quantity)?.premise(instance, &Topic::Quantity(quantity))?,
        ));
    }
    let value = evaluate(&instance.domain, &query.formula, &quantities)
        .map_err(|error| error.at(question.span))?;
    Ok(Verified::new(
        GameRegion::of(instance),
        Topic::Question(question.text.clone()),
        value,
    ))
}

fn evaluate(domain: &Domain, expr: &Expr, quantities: &[(Expr, Piecewise)]) -> Result<Piecewise> {
    if let Some((_, answer)) = quantities.iter().find(|(name, _)| name == expr) {
        return Ok(answer.clone());
    }
    let inner = |part: &Expr| evaluate(domain, part, quantities);
    let fold = |parts: &[Expr],
                unit: Value,
                join: fn(&Domain, &Piecewise, &Piecewise) -> Result<Piecewise>| {
        parts
            .iter()
            .try_fold(Piecewise::from(unit), |so_far, part| {
                join(domain, &so_far, &inner(part)?)
            })
    };
    match expr {
        Expr::Infinity => Ok(Infinite.into()),
        Expr::Sum(terms) => fold(terms, Value::zero(), add),
        Expr::Product(factors) => fold(factors, Value::one(), |domain, a, b| {
            Piecewise::combine(domain, &[a, b], &|on, x| Ok(product(on, &x[0], &x[1])))
        }),
        Expr::Negative(operand) => subtract(domain, &Value::zero().into(), &inner(operand)?),
        Expr::Quotient(top, bottom) => divide(domain, &inner(top)?, &inner(bottom)?),
        Expr::Power(base, exponent) => {
            Piecewise::combine(domain, &[&inner(base)?, &inner(exponent)?], &|domain, x| {
                power(domain, &x[0], &x[1])
            })
        }
        Expr::Call(function, arguments) => {
            let arguments = arguments.iter().map(inner).collect::<Result<Vec<_>>>()?;
            Piecewise::combine(domain, &arguments.iter().collect::<Vec<_>>(), &|_, x| {
                call(*function, x)
            })
        }
        other => defined(other.value_on(domain)),
    }
}

pub(super) fn add(domain: &Domain, a: &Piecewise, b: &Piecewise) -> Result<Piecewise> {
    Piecewise::combine(domain, &[a, b], &|_, x| Ok(sum(&x[0], &x[1]).into()))
}

pub(super) fn subtract(domain: &Domain, a: &Piecewise, b: &Piecewise) -> Result<Piecewise> {
    Piecewise::combine(domain, &[a, b], &|_, x| {
        Ok(sum(&x[0], &negated(&x[1])).into())
    })
}

fn divide(domain: &Domain, top: &Piecewise, bottom: &Piecewise) -> Result<Piecewise> {
    Piecewise::combine(domain, &[top, bottom], &|domain, x| {
        Ok(match (&x[0], &x[1]) {
            (Finite(top), Finite(divisor)) => {
                let quotient = top.checked_div(divisor).map_or(Undefined, Finite);
                if bottom.nonzero {
                    quotient.into()
                } else {
                    unless_zero(domain, divisor, quotient)
                }
            }
            (Finite(_), Infinite | MinusInfinite) => Value::zero().into(),
            (infinite, Finite(_)) => product(domain, infinite, &x[1]),
            _ => Undefined.into(),
        })
    })
}

/// `answer`, except that it is undefined where `divisor` is 0.
pub(super) fn unless_zero(domain: &Domain, divisor: &Value, answer: Extended) -> Piecewise {
    if answer == Undefined || domain.proves(divisor, Relation::NotEqual) {
        return answer.into();
    }
    let top = Value::from(divisor.numerator());
    let zeros = match domain.zeros(&top) {
        Some(points) => points.iter().map(equations).collect(),
        None => vec![vec![Constraint::new(top, Relation::Equal)]],
    };
    Piecewise {
        cases: zeros.into_iter().map(|when| (when, Undefined)).collect(),
        ..answer.into()
    }
}

fn negated(x: &Extended) -> Extended {
    match x {
        Finite(value) => Finite(-value),
        Infinite => MinusInfinite,
        MinusInfinite => Infinite,
        Undefined => Undefined,
    }
}

fn sum(a: &Extended, b: &Extended) -> Extended {
    match (a, b) {
        (Finite(a), Finite(b)) => Finite(a + b),
        (Finite(_), other) | (other, Finite(_)) => other.clone(),
        _ if a == b => a.clone(),
        _ => Undefined,
    }
}

fn product(domain: &Domain, a: &Extended, b: &Extended) -> Piecewise {
    match (a, b) {
        (Finite(a), Finite(b)) => (a * b).into(),
        (Undefined, _) | (_, Undefined) => Undefined.into(),
        (Finite(factor), infinite) | (infinite, Finite(factor)) => by_sign(
            domain,
            factor,
            [negated(infinite), Undefined, infinite.clone()],
        ),
        _ => if a == b { Infinite } else { MinusInfinite }.into(),
    }
}

fn power(domain: &Domain, base: &Extended, exponent: &Extended) -> Result<Piecewise> {
    match (base, exponent) {
        (Undefined, _) | (_, Undefined) => Ok(Undefined.into()),
        (Finite(base), Finite(exponent)) => {
            let value = defined(base.pow(exponent))?;
            let divides = domain.proves(exponent, Relation::Less);
            Ok(if divides {
                unless_zero(domain, base, value.general)
            } else {
                value
            })
        }
        (Infinite, Finite(exponent)) => Ok(by_sign(
            domain,
            exponent,
            [Finite(Value::zero()), Undefined, Infinite],
        )),
        _ => Err(infinite_argument()),
    }
}

fn call(function: Function, arguments: &[Extended]) -> Result<Piecewise> {
    let finite: Vec<Value> = arguments
        .iter()
        .filter_map(|argument| argument.finite().cloned())
        .collect();
    let extreme = |decisive: Extended, neutral: Extended| match &finite[..] {
        _ if arguments.contains(&decisive) => Ok(decisive.into()),
        [] => Ok(neutral.into()),
        [only] => Ok(only.clone().into()),
        _ => defined(Value::call(function, finite.clone())),
    };
    match function {
        _ if finite.len() == arguments.len() => defined(Value::call(function, finite)),
        _ if arguments.contains(&Undefined) => Ok(Undefined.into()),
        Function::Max => extreme(Infinite, MinusInfinite),
        Function::Min => extreme(MinusInfinite, Infinite),
        Function::Abs => Ok(Infinite.into()),
        Function::Sqrt if arguments == [Infinite] => Ok(Infinite.into()),
        Function::Floor | Function::Ceil => Ok(arguments[0].clone().into()),
        _ => Err(infinite_argument()),
    }
}

fn infinite_argument() -> Error {
    Error::no_answer("the question puts an infinite mean where only a number can stand")
}

fn defined(value: std::result::Result<Value, atom::Undefined>) -> Result<Piecewise> {
    match value {
        Ok(value) => Ok(value.into()),
        Err(atom::Undefined::NotAValue) => {
            Err(Error::no_answer("part of the question is not a number"))
        }
        Err(atom::Undefined::DivisionByZero | atom::Undefined::OutOfRange(_)) => {
            Ok(Undefined.into())
        }
    }
}
