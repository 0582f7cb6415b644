//! Claims, and the derivation that they make.

use crate::algebra::{Expr, Relation};
use crate::source::Span;
use crate::syntax::derivation::{Comparator, Unreadable};

pub const EQUALS: Comparator = Comparator::Exact(Relation::Equal);

#[derive(Default)]
pub struct Derivation {
    pub claims: Vec<Claim>,
    pub unreadable: Vec<Unreadable>,
    /// Cases that are worked "instead" of the general one, which therefore does not speak of them.
    pub exceptions: Vec<Vec<Supposition>>,
    /// Names with the words that say what they stand for.
    pub descriptions: Vec<(Expr, Vec<String>)>,
}

/// One link of a chain.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The readings of each side, the likeliest first.
    pub left: Vec<Expr>,
    pub sign: Comparator,
    pub right: Vec<Expr>,
    pub span: Span,
    /// The offset of the relation, which decides the claim's line.
    pub at: usize,
    /// The link before this one in its chain.
    pub previous: Option<usize>,
    pub scope: Vec<Supposition>,
    pub role: ClaimRole,
}

/// What the words around a claim make of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClaimRole {
    #[default]
    Plain,
    /// After "let", "put" or "where".
    Definition,
    /// Near the word "characteristic".
    Characteristic,
    /// The left side's readings are the chances that the odds may be of.
    Odds,
}

/// A substitution or a case.
#[derive(Clone, Debug, PartialEq)]
pub struct Supposition {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

impl Supposition {
    pub fn sides(&self) -> [&Expr; 2] {
        [&self.left, &self.right]
    }

    pub fn is_equation(&self) -> bool {
        self.relation == Relation::Equal
    }
}

impl Claim {
    /// The likeliest reading of both sides.
    pub fn sides(&self) -> [&Expr; 2] {
        [&self.left[0], &self.right[0]]
    }

    pub fn is_equation(&self) -> bool {
        self.sign == EQUALS
    }
}

impl Derivation {
    /// The first link of the chain that a claim belongs to.
    pub fn first_link(&self, mut claim: usize) -> usize {
        while let Some(previous) = self.claims[claim].previous {
            crate::budget::charge(1);
            claim = previous;
        }
        claim
    }

    /// The formula that a claim's chain starts from.
    pub fn head(&self, claim: usize) -> &Expr {
        &self.claims[self.first_link(claim)].left[0]
    }

    /// The words that describe the first name to pass `is_it`.
    pub fn description(&self, is_it: impl Fn(&Expr) -> bool) -> Option<&[String]> {
        self.descriptions
            .iter()
            .find(|(name, _)| is_it(name))
            .map(|(_, words)| &words[..])
    }
}

/// The formula and all its parts, each before its own parts.
pub fn parts(expr: &Expr) -> impl Iterator<Item = &Expr> {
    let mut next = vec![expr];
    std::iter::from_fn(move || {
        next.pop()
            .inspect(|part| next.extend(part.children().into_iter().rev()))
    })
}
