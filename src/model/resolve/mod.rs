//! From a syntax tree to rules: every name is looked up, and every statement is put in its place.

mod calls;
mod declarations;
mod layout;
mod names;
mod questions;
mod shorthand;
mod states;
mod terms;

use std::sync::Arc;

pub use declarations::{Declarations, Extent, Setting, declarations};
pub use names::Names;

use super::Question;
use super::term::{Kind, Term};
use crate::error::{Error, Result};
use crate::syntax::game::{self as syntax, Definition, Input, Name};

/// The most names that one state or function may have of its own.
const MOST_LOCALS: usize = 1000;

struct Resolver<'a> {
    input: Input<'a>,
    names: Names,
    /// The `let` lines, which are resolved when they are first used.
    definitions: Vec<&'a Definition>,
    /// The definitions that are being resolved, outermost first.
    pending: Vec<usize>,
    frame: Frame,
    /// Whether terms that use no local name get a cell. Instances have cells only for the file's own terms.
    keeps: bool,
    depth: usize,
    deepest: usize,
}

/// The local names of one state, function or question.
#[derive(Default)]
struct Frame {
    scope: Vec<(String, Kind)>,
    slots: usize,
    /// How often a local name has been used, and how often a quantity.
    local_uses: usize,
    quantities: usize,
    is_question: bool,
}

impl<'a> Resolver<'a> {
    fn new(input: Input<'a>, names: Names, keeps: bool) -> Resolver<'a> {
        let (definitions, pending) = (Vec::new(), Vec::new());
        Resolver {
            input,
            names,
            definitions,
            pending,
            frame: Frame::default(),
            keeps,
            depth: 0,
            deepest: 0,
        }
    }

    /// Runs `resolve` in a new frame, whose first slots have these names.
    fn framed<T>(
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
    fn bind_all(&mut self, names: &[Name]) -> Result<Vec<usize>> {
        let bind = |(place, name): (usize, &Name)| {
            if names[..place]
                .iter()
                .any(|earlier| earlier.text == name.text)
            {
                let error = Error::input(format!("`{}` is named twice on this line", name.text));
                return Err(error.with_hint("give each its own name").at(name.span));
            }
            self.bind(name, Kind::Local)
        };
        names.iter().enumerate().map(bind).collect()
    }

    fn bind(&mut self, name: &Name, meaning: impl FnOnce(usize) -> Kind) -> Result<usize> {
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

    fn keep(&mut self, term: Term) -> Term {
        if !self.keeps || term.is_source {
            return term;
        }
        self.names.cells += 1;
        let span = term.span;
        Term::new(Kind::Fixed(self.names.cells - 1, Arc::new(term)), span)
    }
}

/// Reads a question that is not in the game's file.
pub fn question(names: &Names, input: Input<'_>) -> Result<Question> {
    Resolver::new(input, names.clone(), false).question(&syntax::question(input)?)
}

/// Reads values for the parameters that are not in the game's file.
pub fn point(names: &Names, input: Input<'_>) -> Result<Vec<Setting>> {
    Resolver::new(input, names.clone(), false).settings(&syntax::point(input)?)
}
