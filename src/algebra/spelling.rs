//! Formulas spelt in the game language, with every `*` written out, so that they read back.

use std::fmt::{self, Display, Formatter};

use num_traits::Signed;

use super::{Condition, Expr, Function, Relation, SeriesKind, Symbol};

/// How tightly a formula holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Signed,
    Product,
    Power,
    Atom,
}

fn binding(expr: &Expr) -> Binding {
    match expr {
        Expr::Sum(_) | Expr::Call(Function::Mod, _) => Binding::Sum,
        Expr::Negative(_) => Binding::Signed,
        Expr::Number(x) if x.is_negative() => Binding::Signed,
        Expr::Decimal(text) if text.starts_with('-') => Binding::Signed,
        Expr::Number(x) if !x.is_integer() => Binding::Product,
        Expr::Decimal(text) if text.contains('e') => Binding::Product,
        Expr::Product(_) | Expr::Quotient(..) => Binding::Product,
        Expr::Power(..) => Binding::Power,
        _ => Binding::Atom,
    }
}

/// A formula, in brackets unless it binds at least this tightly.
struct Within<'a>(&'a Expr, Binding);

impl Display for Within<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if binding(self.0) < self.1 {
            write!(f, "({})", self.0)
        } else {
            self.0.fmt(f)
        }
    }
}

fn joined(
    f: &mut Formatter<'_>,
    items: impl IntoIterator<Item = impl Display>,
    between: &str,
) -> fmt::Result {
    for (place, item) in items.into_iter().enumerate() {
        write!(f, "{}{item}", if place == 0 { "" } else { between })?;
    }
    Ok(())
}

fn enclosed(
    f: &mut Formatter<'_>,
    head: &str,
    brackets: [char; 2],
    parts: &[Expr],
    between: &str,
) -> fmt::Result {
    write!(f, "{head}{}", brackets[0])?;
    joined(f, parts, between)?;
    write!(f, "{}", brackets[1])
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Expr::Number(x) => write!(f, "{x}"),
            Expr::Decimal(text) => match text.split_once('e') {
                Some((digits, exponent)) => write!(f, "{digits}*10^({exponent})"),
                None => f.write_str(text),
            },
            Expr::Word(text) => f.write_str(text),
            Expr::Symbol(symbol) => symbol.fmt(f),
            Expr::Indexed(name, indices) => enclosed(f, name.name(), ['[', ']'], indices, ", "),
            Expr::Quantity(head, parts) => enclosed(f, head, ['(', ')'], parts, " | "),
            Expr::List(items) => enclosed(f, "", ['[', ']'], items, ", "),
            Expr::Sum(terms) => terms
                .iter()
                .enumerate()
                .try_for_each(|(place, term)| match term {
                    _ if place == 0 => Within(term, Binding::Signed).fmt(f),
                    Expr::Negative(size) => write!(f, " - {}", Within(size, Binding::Product)),
                    _ => write!(f, " + {}", Within(term, Binding::Product)),
                }),
            Expr::Negative(size) => write!(f, "-{}", Within(size, Binding::Product)),
            Expr::Product(factors) => joined(
                f,
                factors.iter().map(|factor| Within(factor, Binding::Power)),
                "*",
            ),
            Expr::Quotient(top, bottom) => {
                let least = if matches!(**top, Expr::Product(_)) {
                    Binding::Product
                } else {
                    Binding::Power
                };
                write!(
                    f,
                    "{}/{}",
                    Within(top, least),
                    Within(bottom, Binding::Power)
                )
            }
            Expr::Power(base, exponent) => {
                write!(
                    f,
                    "{}^{}",
                    Within(base, Binding::Atom),
                    Within(exponent, Binding::Atom)
                )
            }
            Expr::Call(Function::Mod, parts) => joined(
                f,
                parts.iter().map(|part| Within(part, Binding::Power)),
                " mod ",
            ),
            Expr::Call(function, parts) => enclosed(f, function.name(), ['(', ')'], parts, ", "),
            Expr::Series(series) => {
                let name = if series.kind == SeriesKind::Sum {
                    "sum"
                } else {
                    "product"
                };
                write!(
                    f,
                    "{name}({}, {}, {}, {})",
                    series.term, series.index, series.from, series.to
                )
            }
            Expr::Dots => f.write_str("..."),
            Expr::Infinity => f.write_str("inf"),
        }
    }
}

impl Function {
    pub fn name(self) -> &'static str {
        match self {
            Function::Sqrt => "sqrt",
            Function::Abs => "abs",
            Function::Min => "min",
            Function::Max => "max",
            Function::Floor => "floor",
            Function::Ceil => "ceil",
            Function::Mod => "mod",
            Function::Choose => "choose",
            Function::Factorial => "factorial",
            Function::Harmonic => "harmonic",
        }
    }
}

impl Display for Symbol {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Display for Relation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Relation::Equal => "==",
            Relation::NotEqual => "!=",
            Relation::Less => "<",
            Relation::LessOrEqual => "<=",
            Relation::Greater => ">",
            Relation::GreaterOrEqual => ">=",
        })
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Condition::Compare(left, relation, right) => write!(f, "{left} {relation} {right}"),
            Condition::All(parts) if parts.is_empty() => f.write_str("0 == 0"),
            Condition::Any(parts) if parts.is_empty() => f.write_str("0 == 1"),
            Condition::All(parts) => {
                let bracketed = |part: &Condition| match part {
                    Condition::Any(_) => format!("({part})"),
                    _ => part.to_string(),
                };
                joined(f, parts.iter().map(bracketed), " and ")
            }
            Condition::Any(parts) => joined(f, parts, " or "),
        }
    }
}
