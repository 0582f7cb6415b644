//! Expressions with their names resolved.

use std::sync::Arc;

use super::{Datum, Outcome, StateId, Total};
use crate::algebra::{Function, Relation, SeriesKind, Symbol};
use crate::source::Span;
use crate::syntax::game::Operator;

#[derive(Clone, Debug)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
    /// Whether it may stand for a source that is not also a value.
    pub is_source: bool,
    /// Whether a `P`, `E` or `Var` stands in it.
    pub asks: bool,
}

#[derive(Clone, Debug)]
pub enum TermKind {
    Constant(Datum),
    /// A number with the digits that were typed for it.
    Decimal(Datum, String),
    /// An argument, a draw or an index, by its slot in the frame.
    Local(usize),
    /// A local `let`: its slot, and the term that fills it.
    Named(usize, Arc<Term>),
    /// A local `let` for a source, which is worked out where it is used.
    Alias(Arc<Term>),
    /// A term that uses no local name, with the cell in which an instance keeps its value.
    Fixed(usize, Arc<Term>),
    /// A definition's body, which runs in a frame of its own, and the arguments for its first slots.
    Apply(Arc<Term>, Vec<Term>),
    Parameter(usize),
    Member(usize, Box<Term>),
    Builtin(Builtin, Vec<Term>),
    /// Each term with whether it is subtracted.
    Sum(Vec<(bool, Term)>),
    Product(Vec<(Operator, Term)>),
    Negative(Box<Term>),
    Power(Box<Term>, Box<Term>),
    Series(Box<SeriesTerm>),
    Range(Box<Term>, Box<Term>),
    List(Vec<Term>),
    Set(Vec<Term>),
    Index(Box<Term>, Box<Term>),
    Compare(Box<Term>, Vec<(Relation, Term)>),
    In(Box<Term>, Box<Term>),
    Not(Box<Term>),
    And(Vec<Term>),
    Or(Vec<Term>),
    /// The value of the first case whose condition holds, or else the last term.
    Cases(Vec<(Term, Term)>, Box<Term>),
    Source(Box<SourceTerm>),
    /// The chance that a draw from the second gives the first, or one of its items.
    ChanceOf(Box<Term>, Box<Term>),
    Quantity(Box<QuantityTerm>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Math(Function),
    Size,
    Count,
    Sorted,
    Last,
    Replace,
    Next,
    /// The longest end of a list that starts one of some patterns. Only races use it.
    Overlap,
}

#[derive(Clone, Debug)]
pub struct SeriesTerm {
    pub kind: SeriesKind,
    pub index: Symbol,
    pub slot: usize,
    pub term: Term,
    pub from: Term,
    pub to: Term,
}

#[derive(Clone, Debug)]
pub enum SourceTerm {
    /// Equally likely faces.
    Faces(Arc<[Datum]>),
    Coin(Term),
    Dice {
        count: u64,
        sides: u64,
    },
    Table(Vec<(Term, Term)>),
    Urn(Vec<(Term, Term)>),
    Binomial(Term, Term),
}

#[derive(Clone, Debug)]
pub struct QuantityTerm {
    pub statistic: StatisticTerm,
    pub given: Option<EventTerm>,
    pub from: Option<PositionTerm>,
}

#[derive(Clone, Debug)]
pub enum StatisticTerm {
    Probability(EventTerm),
    Mean(Total),
    Variance(Total),
    Generating(Term),
}

#[derive(Clone, Debug)]
pub enum EventTerm {
    Outcome(Ending, Span),
    Ends,
    Never,
    Steps(Relation, Term),
    Not(Box<EventTerm>),
    And(Vec<EventTerm>),
    Or(Vec<EventTerm>),
}

/// A state with terms for its arguments.
#[derive(Clone, Debug)]
pub struct PositionTerm {
    pub state: StateId,
    pub arguments: Vec<Term>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Ending {
    Plain(Outcome),
    Wins(Term),
}

impl Term {
    pub fn new(kind: TermKind, span: Span) -> Term {
        let is_source = match &kind {
            TermKind::Source(_) | TermKind::Alias(_) => true,
            TermKind::Apply(body, _) => body.is_source,
            TermKind::Cases(cases, otherwise) => {
                otherwise.is_source || cases.iter().any(|(_, term)| term.is_source)
            }
            _ => false,
        };
        Term {
            kind,
            span,
            is_source,
            asks: false,
        }
    }

    /// The term without the cell that keeps its value.
    pub fn bare(&self) -> &Term {
        match &self.kind {
            TermKind::Fixed(_, inner) => inner,
            _ => self,
        }
    }
}
