//! Looking names up, and what to say of one that means nothing.

use std::sync::Arc;

use super::Resolver;
use super::calls::builtin_names;
use crate::error::{Error, Result};
use crate::model::names::Defined;
use crate::model::term::{Term, TermKind};
use crate::source::Span;
use crate::syntax::game::{MOST_NESTING, closest, too_deep};

/// One level of brackets can hold this many levels of a tree: a sum of products of negated powers, and so on.
const NODES_IN_A_LEVEL: usize = 6;

impl Resolver<'_> {
    pub(super) fn local(&self, name: &str) -> Option<&TermKind> {
        let innermost = self.frame.scope.iter().rfind(|(local, _)| local == name);
        innermost.map(|(_, kind)| kind)
    }

    pub(super) fn is_declared(&self, name: &str) -> bool {
        self.local(name).is_some()
            || self.names.global.contains_key(name)
            || self.answer(name).is_some()
    }

    pub(super) fn answer(&self, name: &str) -> Option<&Defined> {
        self.names
            .answers
            .get(name)
            .filter(|_| self.frame.is_question)
    }

    /// Notes that a tree of this height hangs from the present node.
    pub(super) fn reach(&mut self, height: usize, span: Span) -> Result<()> {
        self.deepest = self.deepest.max(self.depth + height);
        if self.deepest > NODES_IN_A_LEVEL * (MOST_NESTING + 1) {
            Err(too_deep(span))
        } else {
            Ok(())
        }
    }

    /// Resolves something that others may use by name, and measures it.
    pub(super) fn measured(
        &mut self,
        resolve: impl FnOnce(&mut Self) -> Result<Term>,
    ) -> Result<Defined> {
        let (depth, deepest) = (self.depth, std::mem::take(&mut self.deepest));
        // With the two nodes of a body such as `1 - p`, a name counts as one level.
        self.depth += NODES_IN_A_LEVEL - 2;
        let term = Arc::new(resolve(self)?);
        let height = self.deepest - depth;
        (self.depth, self.deepest) = (depth, deepest.max(self.deepest));
        Ok(Defined { term, height })
    }

    pub(super) fn definition(&mut self, index: usize, used: Span) -> Result<Arc<Term>> {
        if let Some(Defined { term, height }) = self.names.defined[index].clone() {
            return self.reach(height, used).map(|()| term);
        }
        if let Some(first) = self.pending.iter().position(|&pending| pending == index) {
            return Err(self.circular(first).at(used));
        }
        let definition = self.definitions[index];
        self.pending.push(index);
        let defined = self.measured(|it| {
            let body = it.framed(definition.formals.as_deref().unwrap_or(&[]), |it| {
                it.term(&definition.body)
            })?;
            Ok(match (&definition.formals, &body.kind) {
                (Some(_), _)
                | (None, TermKind::Fixed(..) | TermKind::Constant(_) | TermKind::Decimal(..)) => {
                    body
                }
                (None, _) => it.keep(Term::new(
                    TermKind::Apply(Arc::new(body), Vec::new()),
                    definition.body.span,
                )),
            })
        })?;
        self.pending.pop();
        Ok(self.names.defined[index].insert(defined).term.clone())
    }

    fn circular(&self, first: usize) -> Error {
        let name = |index: &usize| format!("`{}`", self.definitions[*index].name.text);
        let others: Vec<_> = self.pending[first + 1..].iter().take(5).map(name).collect();
        let through = if others.is_empty() {
            String::new()
        } else {
            format!(", through {}", others.join(", "))
        };
        Error::input(format!(
            "{} is defined in terms of itself{through}",
            name(&self.pending[first])
        ))
        .with_hint("a `let` cannot be recursive; what repeats belongs in a state")
    }

    pub(super) fn unknown(&self, name: &str, span: Span) -> Error {
        let lower = name.to_lowercase();
        let (message, hint) = match &*lower {
            _ if self.names.states.contains_key(name) => (
                format!("`{name}` is a state, not a value"),
                "a state stands after `->`, `start` or `from`".to_owned(),
            ),
            "win" | "lose" | "tie" | "stop" | "ends" | "never" => (
                format!("`{name}` is an event, not a value"),
                format!("ask for its probability with `find P({lower})`"),
            ),
            "steps" if self.frame.is_question => (
                "`steps` has no one value".to_owned(),
                "ask for `E(steps)` or `P(steps == 3)`".to_owned(),
            ),
            "steps" => (
                "rules cannot read `steps`".to_owned(),
                "count them in an argument of the state".to_owned(),
            ),
            "inf" => (
                "`inf` is not a number".to_owned(),
                "it can only end a parameter's range".to_owned(),
            ),
            _ => (format!("unknown name `{name}`"), self.repair(name)),
        };
        Error::input(message).with_hint(hint).at(span)
    }

    fn repair(&self, name: &str) -> String {
        let locals = self.frame.scope.iter().map(|(local, _)| local.as_str());
        let declared = locals.chain(self.names.global.keys().map(String::as_str));
        let mut splits = name
            .char_indices()
            .skip(1)
            .take(16)
            .map(|(at, _)| name.split_at(at));
        let sides = name.strip_prefix(['d', 'D']).unwrap_or("");
        if let Some((left, right)) =
            splits.find(|(left, right)| self.is_declared(left) && self.is_declared(right))
        {
            format!("for a product, write `{left}*{right}`")
        } else if let Some(near) = closest(name, declared.chain(builtin_names())) {
            format!("did you mean `{near}`?")
        } else if sides.parse::<u64>().is_ok() {
            format!("did you mean `d{sides}`?")
        } else if self.is_declared(sides) {
            format!("a die with {sides} sides is written `1..{sides}`")
        } else if name.starts_with(char::is_uppercase) {
            format!(
                "declare it with `players {name}, …`, `labels {name}, …` or `param {name} in …`"
            )
        } else {
            format!(
                "declare it, as in `param {name} in (0, 1)`, `let {name} = 1/2` or `labels {name}`"
            )
        }
    }
}
