//! The values that rules compute with.

use std::cmp::Ordering;
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use dashu_base::BitTest;

use crate::algebra::shape::plain;
use crate::algebra::{Expr, Poly, Rational, Value, whole};

/// A value that rules compute with.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Datum {
    Integer(i64),
    /// Any other number, or a formula in parameters or a counter.
    Number(Value),
    Label(Arc<str>),
    /// The value of a condition, as in `let tiebreak = g == 6`.
    Boolean(bool),
    List(Arc<[Datum]>),
    /// Sorted, with no repeats.
    Set(Arc<[Datum]>),
}

impl Datum {
    pub fn label(name: &str) -> Datum {
        Datum::Label(name.into())
    }

    pub(super) fn list_of(values: &[Value]) -> Datum {
        Datum::List(values.iter().cloned().map(Datum::from).collect())
    }

    /// The number, if it is one.
    pub fn value(&self) -> Option<Value> {
        match self {
            Datum::Integer(n) => Some(Value::from(*n)),
            Datum::Number(value) => Some(value.clone()),
            _ => None,
        }
    }

    /// As a formula: a label or a set is a `Word`.
    pub fn expr(&self) -> Expr {
        match self {
            Datum::Integer(n) => Expr::integer(*n),
            Datum::Number(value) => plain(value),
            Datum::List(items) => Expr::List(items.iter().map(Datum::expr).collect()),
            _ => Expr::Word(self.to_string()),
        }
    }

    /// The items of a list or a set.
    pub fn items(&self) -> Option<&Arc<[Datum]>> {
        match self {
            Datum::List(items) | Datum::Set(items) => Some(items),
            _ => None,
        }
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Datum::Integer(_) | Datum::Number(_))
    }

    /// Whether it is a plain number that is not whole.
    pub(super) fn is_fraction(&self) -> bool {
        matches!(self, Datum::Number(value) if value.is_rational() && !value.is_integer())
    }

    pub(super) fn rational(&self) -> Option<Rational> {
        match self {
            Datum::Integer(n) => Some(whole(*n)),
            Datum::Number(value) => value.as_rational(),
            _ => None,
        }
    }

    /// Whether a symbol stands anywhere in it.
    pub fn is_symbolic(&self) -> bool {
        match self {
            Datum::Number(value) => !value.is_rational(),
            Datum::List(items) | Datum::Set(items) => items.iter().any(Datum::is_symbolic),
            _ => false,
        }
    }

    /// The order of sets: plain numbers by size, and after them all else by its form.
    pub(super) fn order(&self, other: &Datum) -> Ordering {
        if let (Datum::Integer(a), Datum::Integer(b)) = (self, other) {
            return a.cmp(b);
        }
        match (self.rational(), other.rational()) {
            (Some(a), Some(b)) => a.cmp(&b),
            (a, b) => b.is_some().cmp(&a.is_some()).then_with(|| self.cmp(other)),
        }
    }

    /// How large it is: one for each item, and the binary digits of a number that is not small.
    pub(super) fn weight(&self) -> usize {
        let digits = |poly: &Poly| {
            poly.terms()
                .iter()
                .map(|(n, atoms)| n.bit_len() + 8 * atoms.len())
                .sum::<usize>()
        };
        match self {
            Datum::Number(value) => match value.as_rational() {
                Some(x) => x.numer().bit_len() + x.denom().bit_len(),
                None => digits(&value.numerator()) + digits(&value.denominator()),
            },
            Datum::List(items) | Datum::Set(items) => {
                1 + items.iter().map(Datum::weight).sum::<usize>()
            }
            _ => 1,
        }
    }

    /// How many lists stand inside one another.
    pub(super) fn depth(&self) -> usize {
        self.items().map_or(0, |items| {
            1 + items.iter().map(Datum::depth).max().unwrap_or(0)
        })
    }

    /// For a message: "the label `A`".
    pub(super) fn described(&self) -> String {
        let kind = match self {
            Datum::Integer(_) | Datum::Number(_) => "number",
            Datum::Label(_) => "label",
            Datum::Boolean(_) => return "a condition".to_owned(),
            Datum::List(_) => "list",
            Datum::Set(_) => "set",
        };
        format!("the {kind} `{}`", brief(self))
    }
}

/// Cut short, so that a message stays readable.
pub(super) fn brief(shown: impl Display) -> String {
    const MOST: usize = 60;
    let text = shown.to_string();
    text.char_indices()
        .nth(MOST)
        .map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

/// With commas between.
pub(super) fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// A whole number that fits always becomes an `Integer`.
impl From<Value> for Datum {
    fn from(value: Value) -> Datum {
        value.as_i64().map_or(Datum::Number(value), Datum::Integer)
    }
}

impl Display for Datum {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Datum::Integer(n) => n.fmt(f),
            Datum::Number(value) => plain(value).fmt(f),
            Datum::Label(name) => name.fmt(f),
            Datum::Boolean(truth) => truth.fmt(f),
            Datum::List(items) => write!(f, "[{}]", joined(items.iter())),
            Datum::Set(items) => write!(f, "{{{}}}", joined(items.iter())),
        }
    }
}
