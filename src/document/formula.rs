//! Chains of formulas, as they are drafted. Nothing here says that one is true.

use num_traits::Signed;

use crate::algebra::shape::plain;
use crate::algebra::{Expr, Int, Rational, Relation, Value, decimal};

/// A decimal with more places than this is shown as a fraction.
const MOST_PLACES: usize = 8;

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

/// A value; as a decimal if that is wanted, and a short one is exact.
pub fn number(value: &Value, as_decimal: bool) -> Expr {
    let exact = |x: Rational| {
        let places = (0..=MOST_PLACES)
            .find(|&places| (Int::from(10).pow(places) % x.denom()).is_zero())
            .filter(|&places| places > 0)?;
        let size = Expr::Decimal(decimal(&x.abs(), places).trim_end_matches('0').to_owned());
        Some(if x.is_negative() { -size } else { size })
    };
    value
        .as_rational()
        .filter(|_| as_decimal)
        .and_then(exact)
        .unwrap_or_else(|| plain(value))
}
