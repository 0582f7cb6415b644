//! Running text with formulas in it.

use crate::algebra::{Condition, Expr, Relation, Symbol};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(pub Vec<Inline>);

#[derive(Clone, Debug, PartialEq)]
pub enum Inline {
    Words(String),
    Math(Formula),
    Strong(String),
    /// Something to type, or a line as it was read.
    Code(String),
}

/// What joins two formulas in a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Exact(Relation),
    About,
}

/// One formula, or a chain such as `a = b ≈ c` or `0 < p < 1`.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub first: Expr,
    pub links: Vec<(Link, Expr)>,
}

impl Formula {
    pub fn equation(left: Expr, right: Expr) -> Formula {
        Formula::from(left).related(Relation::Equal, right)
    }

    pub fn related(mut self, relation: Relation, next: Expr) -> Formula {
        self.links.push((Link::Exact(relation), next));
        self
    }

    /// Adds `= next`, unless the chain already ends in a formula spelt the same way.
    pub fn equals(self, next: Expr) -> Formula {
        if self.last().to_string() == next.to_string() {
            self
        } else {
            self.related(Relation::Equal, next)
        }
    }

    pub fn about(mut self, next: Expr) -> Formula {
        self.links.push((Link::About, next));
        self
    }

    pub fn last(&self) -> &Expr {
        self.links.last().map_or(&self.first, |(_, last)| last)
    }
}

impl From<Expr> for Formula {
    fn from(first: Expr) -> Formula {
        Formula {
            first,
            links: Vec::new(),
        }
    }
}

/// Joins strings, formulas, conditions and other texts: `text!["Let ", alpha, " be the chance."]`.
macro_rules! text {
    ($($part:expr),* $(,)?) => {
        $crate::document::Text::default()$(.then($part))*
    };
}
pub(crate) use text;

impl Text {
    pub fn push(&mut self, more: impl Into<Text>) {
        for inline in more.into().0 {
            match (self.0.last_mut(), inline) {
                (_, Inline::Words(next)) if next.is_empty() => {}
                (Some(Inline::Words(words)), Inline::Words(next)) => words.push_str(&next),
                (_, inline) => self.0.push(inline),
            }
        }
    }

    pub fn then(mut self, more: impl Into<Text>) -> Text {
        self.push(more);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// "a, b and c", with `conjunction` before the last item.
    pub fn listed(items: impl IntoIterator<Item = impl Into<Text>>, conjunction: &str) -> Text {
        let mut items = items.into_iter().enumerate().peekable();
        let mut list = Text::default();
        while let Some((place, item)) = items.next() {
            if place > 0 {
                list.push(if items.peek().is_some() {
                    ", ".to_owned()
                } else {
                    format!(" {conjunction} ")
                });
            }
            list.push(item);
        }
        list
    }
}

impl From<Inline> for Text {
    fn from(inline: Inline) -> Text {
        Text(vec![inline])
    }
}

impl From<String> for Text {
    fn from(words: String) -> Text {
        Inline::Words(words).into()
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Text {
        words.to_owned().into()
    }
}

impl From<Formula> for Text {
    fn from(formula: Formula) -> Text {
        Inline::Math(formula).into()
    }
}

impl From<Expr> for Text {
    fn from(expr: Expr) -> Text {
        Formula::from(expr).into()
    }
}

impl From<Symbol> for Text {
    fn from(symbol: Symbol) -> Text {
        Expr::from(symbol).into()
    }
}

impl From<Condition> for Text {
    fn from(condition: Condition) -> Text {
        match condition {
            Condition::Compare(left, relation, right) => {
                Formula::from(left).related(relation, right).into()
            }
            Condition::All(parts) => Text::listed(parts.into_iter().map(either), "and"),
            Condition::Any(parts) => Text::listed(parts, "or"),
        }
    }
}

/// One part of a conjunction, with its alternatives kept together.
fn either(part: Condition) -> Text {
    if matches!(part, Condition::Any(_)) {
        text!["(", part, ")"]
    } else {
        part.into()
    }
}

impl<T: Clone + Into<Text>> From<&T> for Text {
    fn from(borrowed: &T) -> Text {
        borrowed.clone().into()
    }
}
