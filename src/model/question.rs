//! What a file asks.

use std::sync::Arc;

use super::Quantity;
use super::term::Term;
use crate::algebra::{Expr, Symbol};
use crate::source::Span;

/// One `find` or `solve` line.
#[derive(Clone, Debug)]
pub struct Question {
    pub name: Option<String>,
    /// As the JSON shows it: `P(1 wins)`.
    pub text: String,
    pub span: Span,
    /// For `solve … for p`, the parameter; the formula is then the left side less the right.
    pub solve_for: Option<Symbol>,
    pub(super) formula: Arc<Term>,
}

/// A question with the parameters' values put in.
#[derive(Clone, Debug)]
pub struct Query {
    /// Arithmetic on the quantities, each of which stands in it as an [`Expr::Quantity`].
    pub formula: Expr,
    /// Each such `Expr::Quantity`, with its meaning.
    pub quantities: Vec<(Expr, Quantity)>,
}
