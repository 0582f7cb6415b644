//! What a derivation says: its claims in order, each with the case that it is made in.

mod chains;
mod dots;
mod lexicon;
mod mentions;
mod scope;
mod sentence;
mod tables;
mod wording;

pub use lexicon::{Lexicon, Unknown};

use crate::algebra::{Expr, Relation};
use crate::source::Span;
use crate::syntax::derivation::{Sign, Token, Unreadable};

pub const EQUALS: Sign = Sign::Exact(Relation::Equal);

#[derive(Default)]
pub struct Script {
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
    pub sign: Sign,
    pub right: Vec<Expr>,
    pub span: Span,
    /// The offset of the relation, which decides the claim's line.
    pub at: usize,
    /// The link before this one in its chain.
    pub previous: Option<usize>,
    pub scope: Vec<Supposition>,
    pub role: Role,
}

/// What the words around a claim make of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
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

impl Claim {
    /// The likeliest reading of both sides.
    pub fn sides(&self) -> [&Expr; 2] {
        [&self.left[0], &self.right[0]]
    }

    pub fn is_equation(&self) -> bool {
        self.sign == EQUALS
    }
}

impl Script {
    pub fn new(tokens: &[Token], lexicon: &Lexicon<'_>) -> Script {
        let mut reader = scope::Reader::new(lexicon);
        sentence::sentences(tokens, lexicon)
            .into_iter()
            .for_each(|sentence| reader.take(sentence));
        reader.finish()
    }

    /// The first link of the chain that a claim belongs to.
    pub fn head(&self, mut claim: usize) -> &Claim {
        while let Some(previous) = self.claims[claim].previous {
            crate::budget::charge(1);
            claim = previous;
        }
        &self.claims[claim]
    }
}
