//! What each of a game's names means.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::term::Term;
use super::{Datum, StateId};
use crate::algebra::{Symbol, Value};
use crate::error::{Error, Result};
use crate::source::Span;
use crate::syntax::game::Name;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub symbol: Symbol,
    /// The size, if this is a family.
    pub family: Option<Value>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct NameTable {
    pub global: BTreeMap<String, NameKind>,
    /// Each state with its number of arguments, which a shorthand leaves open.
    pub states: BTreeMap<String, (StateId, Option<usize>)>,
    pub defined: Vec<Option<Defined>>,
    /// The questions that have names.
    pub answers: BTreeMap<String, Defined>,
    /// The players of a race, who may be spelt like numbers or lists.
    pub racers: Vec<Datum>,
    pub state_names: Vec<String>,
    pub parameters: Vec<Parameter>,
    /// How many values an instance may keep.
    pub cells: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Parameter(usize),
    Value(usize),
    /// A definition and its number of arguments.
    Function(usize, usize),
    Tally(usize),
    Label,
}

#[derive(Clone, Debug)]
pub struct Defined {
    /// A function's body, or the whole term for a value.
    pub term: Arc<Term>,
    pub height: usize,
}

impl NameKind {
    pub fn noun(self) -> &'static str {
        match self {
            NameKind::Parameter(_) => "a parameter",
            NameKind::Value(_) => "a `let` name",
            NameKind::Function(..) => "a function",
            NameKind::Tally(_) => "a tally",
            NameKind::Label => "a label",
        }
    }
}

impl NameTable {
    pub fn declare(&mut self, name: &Name, meaning: NameKind) -> Result<()> {
        match self.global.insert(name.text.clone(), meaning) {
            Some(earlier) if (earlier, meaning) != (NameKind::Label, NameKind::Label) => {
                let error = Error::input(format!("`{}` is already {}", name.text, earlier.noun()));
                Err(error
                    .with_hint("give one of the two another name")
                    .at(name.span))
            }
            _ => Ok(()),
        }
    }

    /// Makes a label of a name that has no other meaning.
    pub fn offer_label(&mut self, name: &str) {
        self.global
            .entry(name.to_owned())
            .or_insert(NameKind::Label);
    }
}
