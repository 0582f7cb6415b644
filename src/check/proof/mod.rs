//! Exact evaluation, proof and refutation of claims, once their unknowns have meanings.

mod decide;
mod evaluate;
mod limit;
mod premises;
mod scope;
mod series;
mod world;

pub use decide::{Counterexample, Finding, Goal, Test};
pub use evaluate::{Evaluator, Treat, stand_in};
pub use premises::{Added, Premises, has_unknown};
pub use world::{Fault, Halt, World};

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::game::{Named, Scheme, Truth};
use super::script::{Lexicon, Supposition};
use crate::algebra::{Expr, Symbol, Value};

/// What one of the author's names stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    Quantity(Named),
    Family(Rc<Scheme>),
    /// An abbreviation, or a sequence of them.
    Defined(Vec<Symbol>, Expr),
    /// A value that the working itself fixes, such as a constant of a general solution.
    Fixed(Value),
}

/// All that evaluation needs to know of one derivation.
pub struct Context<'a, 'g> {
    pub lexicon: &'a Lexicon<'a>,
    /// `None` if there is no game, or if it cannot be solved.
    pub truth: Option<&'a Truth<'g>>,
    /// The whole range of the parameters.
    pub whole: World,
    /// Cases that are worked apart.
    pub exceptions: &'a [Vec<Supposition>],
    pub meanings: BTreeMap<String, Meaning>,
    /// Abbreviations that were worked out wrongly.
    pub spoilt: BTreeSet<String>,
}

impl Context<'_, '_> {
    /// Whether a formula is in the parameters alone, once its abbreviations are put back.
    pub fn is_closed(&self, expr: &Expr) -> bool {
        self.lexicon
            .unknowns(expr)
            .iter()
            .all(|name| match self.meanings.get(name) {
                Some(Meaning::Defined(_, body)) => self.is_closed(body),
                Some(Meaning::Quantity(named)) => named.query.quantities.is_empty(),
                _ => false,
            })
    }
}
