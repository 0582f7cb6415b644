//! Formulas as text, for the tests of the algebra, which cannot use the game's parser above it.

use super::Assignment;
use crate::algebra::range::Range;
use crate::algebra::{Domain, Expr, Function, Series, SeriesKind, Symbol, Value};

/// The letters i to n and N stand for whole numbers.
pub fn symbol(name: &str) -> Symbol {
    if name.len() == 1 && "ijklmnN".contains(name) {
        Symbol::integer(name)
    } else {
        Symbol::real(name)
    }
}

pub fn expr(text: &str) -> Expr {
    let spaced = "+-*/^()[],".chars().fold(text.to_owned(), |text, mark| {
        text.replace(mark, &format!(" {mark} "))
    });
    let mut reader = Reader(spaced.split_whitespace().rev().collect());
    let read = reader.sum();
    assert!(reader.0.is_empty(), "cannot read {text}");
    read
}

/// The value where the formula is defined, with 1 ≤ k ≤ n.
pub fn value(text: &str) -> Value {
    let mut domain = Domain::default();
    domain.declare(symbol("k"), Range::closed(Value::one(), symbol("n").into()));
    let value = expr(text).value_if_defined(&Assignment::default(), &domain);
    value.unwrap_or_else(|fault| panic!("{text}: {fault:?}"))
}

/// `n=3; p=1/2; w=1/2,1/3`, where a list is a family.
pub fn point(text: &str) -> Assignment {
    let mut point = Assignment::default();
    for (name, given) in text
        .split(';')
        .filter_map(|pair| pair.trim().split_once('='))
    {
        if given.contains(',') {
            point
                .families
                .insert(symbol(name), given.split(',').map(value).collect());
        } else {
            point.symbols.insert(symbol(name), value(given));
        }
    }
    point
}

struct Reader<'a>(Vec<&'a str>);

impl Reader<'_> {
    fn take(&mut self, word: &str) -> bool {
        self.0.pop_if(|next| *next == word).is_some()
    }

    fn sum(&mut self) -> Expr {
        let mut terms = vec![self.product()];
        while self.take("+") || self.0.last() == Some(&"-") {
            terms.push(self.product());
        }
        if terms.len() == 1 {
            terms.remove(0)
        } else {
            Expr::Sum(terms)
        }
    }

    fn product(&mut self) -> Expr {
        if self.take("-") {
            return -self.product();
        }
        let mut all = self.power();
        loop {
            all = match () {
                () if self.take("*") => Expr::Product(vec![all, self.power()]),
                () if self.take("/") => all / self.power(),
                () => return all,
            }
        }
    }

    fn power(&mut self) -> Expr {
        let base = self.operand();
        if self.take("^") {
            Expr::Power(base.into(), self.power().into())
        } else {
            base
        }
    }

    fn list(&mut self, close: &str) -> Vec<Expr> {
        let mut items = vec![self.sum()];
        while self.take(",") {
            items.push(self.sum());
        }
        assert!(self.take(close));
        items
    }

    fn operand(&mut self) -> Expr {
        use Function::*;
        let word = self.0.pop().expect("an operand");
        if word == "(" {
            return self.list(")").remove(0);
        } else if let Ok(number) = word.parse::<u64>() {
            return Expr::integer(number);
        } else if self.take("[") {
            return Expr::Indexed(symbol(word), self.list("]"));
        } else if !self.take("(") {
            return symbol(word).into();
        }
        let parts = self.list(")");
        let functions = [
            Sqrt, Abs, Min, Max, Floor, Ceil, Mod, Choose, Factorial, Harmonic,
        ];
        if let Some(function) = functions
            .into_iter()
            .find(|function| function.name() == word)
        {
            return Expr::Call(function, parts);
        }
        let Ok([term, Expr::Symbol(index), from, to]) = <[Expr; 4]>::try_from(parts) else {
            panic!("bad {word}")
        };
        let kind = if word == "sum" {
            SeriesKind::Sum
        } else {
            SeriesKind::Product
        };
        Expr::Series(Box::new(Series {
            kind,
            term,
            index,
            from,
            to,
        }))
    }
}
