//! Values and domains from text, for tests. The letters i to n are whole numbers.

use super::{Bound, Constraint, Domain};
use crate::algebra::{Function, Relation, SeriesKind, Symbol, Value};

/// Reads constraints such as `0 < p, p < 1, n != 2`, and declares their symbols in order of appearance.
pub fn domain(text: &str) -> Domain {
    use Relation::*;
    let relations = [
        ("<=", LessOrEqual),
        (">=", GreaterOrEqual),
        ("!=", NotEqual),
        ("==", Equal),
        ("<", Less),
        (">", Greater),
    ];
    let mut domain = Domain::default();
    for part in text.split_terminator(',') {
        let split = |&(sign, relation): &(&str, Relation)| Some((part.split_once(sign)?, relation));
        let ((left, right), given) = relations.iter().find_map(split).expect(part);
        let value = value(left) - value(right);
        for symbol in value.symbols() {
            domain.declare(
                symbol.clone(),
                domain.range(&symbol).cloned().unwrap_or_default(),
            );
        }
        // A comparison of a symbol with a number is an end of its range, as it would be in a game.
        let (name, number, relation) = if right.trim().parse::<i64>().is_ok() {
            (left, right, given)
        } else {
            (right, left, given.reversed())
        };
        let symbol = value
            .symbols()
            .pop_first()
            .filter(|symbol| symbol.name() == name.trim());
        match (symbol, number.trim().parse::<i64>()) {
            (Some(symbol), Ok(end)) if !matches!(relation, Equal | NotEqual) => {
                let mut range = domain.range(&symbol).cloned().unwrap_or_default();
                let side = if matches!(relation, Less | LessOrEqual) {
                    &mut range.high
                } else {
                    &mut range.low
                };
                *side = Some(Bound {
                    value: end.into(),
                    included: matches!(relation, LessOrEqual | GreaterOrEqual),
                });
                domain.declare(symbol, range);
            }
            _ => domain.assume(Constraint {
                value,
                relation: given,
            }),
        }
    }
    domain
}

pub fn value(text: &str) -> Value {
    let packed = text.replace(' ', "");
    let mut reader = Reader(&packed);
    let value = reader.sum();
    assert_eq!(reader.0, "", "{text}");
    value
}

struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn eat(&mut self, sign: char) -> bool {
        self.0
            .strip_prefix(sign)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn sum(&mut self) -> Value {
        let mut total = if self.0.starts_with('-') {
            Value::zero()
        } else {
            self.product()
        };
        while self.0.starts_with(['+', '-']) {
            total = if self.eat('+') || !self.eat('-') {
                total + self.product()
            } else {
                total - self.product()
            };
        }
        total
    }

    fn product(&mut self) -> Value {
        let mut total = self.power();
        while self.0.starts_with(['*', '/']) {
            total = if self.eat('*') || !self.eat('/') {
                total * self.power()
            } else {
                total.over(&self.power()).unwrap()
            };
        }
        total
    }

    fn power(&mut self) -> Value {
        let base = self.primary();
        if self.eat('^') {
            base.pow(&self.power()).unwrap()
        } else {
            base
        }
    }

    fn list(&mut self, closer: char) -> Vec<Value> {
        let mut items = vec![self.sum()];
        while !self.eat(closer) {
            assert!(self.eat(','), "{}", self.0);
            items.push(self.sum());
        }
        items
    }

    fn primary(&mut self) -> Value {
        let word;
        (word, self.0) = self.0.split_at(
            self.0
                .find(|c: char| !c.is_alphanumeric())
                .unwrap_or(self.0.len()),
        );
        if self.eat('[') {
            return Value::member(&Symbol::real(word), self.list(']'));
        }
        if !self.eat('(') {
            let symbol = if ("i"..="n").contains(&word) {
                Symbol::integer(word)
            } else {
                Symbol::real(word)
            };
            return word.parse::<i64>().map_or(symbol.into(), Value::from);
        }
        match (word, &self.list(')')[..]) {
            ("", [inner]) => inner.clone(),
            ("sum" | "product", [term, index, from, to]) => {
                let kind = if word == "sum" {
                    SeriesKind::Sum
                } else {
                    SeriesKind::Product
                };
                Value::series(kind, term, index.symbols().first().unwrap(), from, to).unwrap()
            }
            (_, arguments) => {
                use Function::*;
                let mut all = [
                    Sqrt, Abs, Min, Max, Floor, Ceil, Mod, Choose, Factorial, Harmonic,
                ]
                .into_iter();
                let function = all
                    .find(|function| format!("{function:?}").eq_ignore_ascii_case(word))
                    .expect(word);
                Value::call(function, arguments.to_vec()).unwrap()
            }
        }
    }
}
