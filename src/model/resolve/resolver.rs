//! The state of name resolution: the local names in scope, and their slots.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::model::names::NameTable;
use crate::model::term::{Term, TermKind};
use crate::syntax::game::{Definition, Excerpt, Name};

/// The most names that one state or function may have of its own.
const MOST_LOCALS: usize = 1000;

pub(super) struct Resolver<'a> {
    pub(super) input: Excerpt<'a>,
    pub(super) names: NameTable,
    /// The `let` lines, which are resolved when they are first used.
    pub(super) definitions: Vec<&'a Definition>,
    /// The definitions that are being resolved, outermost first.
    pub(super) pending: Vec<usize>,
    pub(super) frame: LocalScope,
    /// Whether terms that use no local name get a cell. Instances have cells only for the file's own terms.
    pub(super) keeps: bool,
    pub(super) depth: usize,
    pub(super) deepest: usize,
}

/// The local names of one state, function or question.
#[derive(Default)]
pub(super) struct LocalScope {
    pub(super) scope: Vec<(String, TermKind)>,
    pub(super) slots: usize,
    /// How often a local name has been used, and how often a quantity.
    pub(super) local_uses: usize,
    pub(super) quantities: usize,
    pub(super) is_question: bool,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(input: Excerpt<'a>, names: NameTable, keeps: bool) -> Resolver<'a> {
        let (definitions, pending) = (Vec::new(), Vec::new());
        Resolver {
            input,
            names,
            definitions,
            pending,
            frame: LocalScope::default(),
            keeps,
            depth: 0,
            deepest: 0,
        }
    }

    /// Runs `resolve` in a new frame, whose first slots have these names.
    pub(super) fn framed<T>(
        &mut self,
        formals: &[Name],
        resolve: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::take(&mut self.frame);
        self.bind_all(formals)?;
        let resolved = resolve(self);
        self.frame = outer;
        resolved
    }

    /// Gives each name a new slot.
    pub(super) fn bind_all(&mut self, names: &[Name]) -> Result<Vec<usize>> {
        let bind = |(place, name): (usize, &Name)| {
            if names[..place]
                .iter()
                .any(|earlier| earlier.text == name.text)
            {
                let error = Error::input(format!("`{}` is named twice on this line", name.text));
                return Err(error.with_hint("give each its own name").at(name.span));
            }
            self.bind(name, TermKind::Local)
        };
        names.iter().enumerate().map(bind).collect()
    }

    pub(super) fn bind(
        &mut self,
        name: &Name,
        meaning: impl FnOnce(usize) -> TermKind,
    ) -> Result<usize> {
        if self.frame.scope.len() == MOST_LOCALS {
            let error = Error::input(format!(
                "there are more than {MOST_LOCALS} local names here, which is the limit"
            ));
            return Err(error
                .with_hint("split the state up, or keep the values in a list")
                .at(name.span));
        }
        self.frame
            .scope
            .push((name.text.clone(), meaning(self.frame.slots)));
        self.frame.slots += 1;
        Ok(self.frame.slots - 1)
    }

    pub(super) fn keep(&mut self, term: Term) -> Term {
        if !self.keeps || term.is_source {
            return term;
        }
        self.names.cells += 1;
        let span = term.span;
        Term::new(TermKind::Fixed(self.names.cells - 1, Arc::new(term)), span)
    }
}
