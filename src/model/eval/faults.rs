//! Data of the wrong kind, and data that wait for a parameter.

use crate::algebra::Value;
use crate::algebra::atom::Undefined;
use crate::error::{Error, Result};
use crate::model::Datum;

pub fn mismatch(wanted: &str, found: &Datum) -> Error {
    let hint = match found {
        Datum::Boolean(_) => "turn a condition into a value with `if … then … else …`",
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

pub fn undefined(why: Undefined) -> Error {
    match why {
        Undefined::DivisionByZero => Error::input("division by zero")
            .with_hint("deal with this case first, with an `if` or a narrower range"),
        Undefined::OutOfRange(reason) => {
            Error::input(reason).with_hint("keep the arguments within the function's range")
        }
        Undefined::NotAValue => Error::input("this is not a number"),
    }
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
            "{what} depends on {value}, which is not a fraction"
        )),
    }
}
