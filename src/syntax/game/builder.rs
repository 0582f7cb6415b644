//! Parses one line, and keeps what is needed to turn that parse into a tree.

use pest::Parser;

use super::grammar::{GameGrammar, Pair, Rule};
use super::mistakes;
use super::scan::{self, Excerpt, LogicalLine, too_deep};
use super::tree::Mentions;
use crate::error::{Error, Result};
use crate::source::Span;

pub struct TreeBuilder<'a> {
    pub input: Excerpt<'a>,
    pub line: &'a LogicalLine,
    pub mentions: &'a mut Mentions,
    /// The levels of nesting that brackets do not show.
    pub depth: usize,
}

impl<'a> TreeBuilder<'a> {
    pub fn parse(&self, rule: Rule) -> Result<Vec<Pair<'a>>> {
        let whole = self.line.span(0, self.line.text.len());
        let pairs = GameGrammar::parse(rule, &self.line.text).map_err(|_| too_deep(whole))?;
        match pairs
            .clone()
            .flatten()
            .find_map(|pair| mistakes::report(self.line, &pair))
        {
            Some(error) => Err(error),
            None => Ok(pairs.filter(|pair| pair.as_rule() != Rule::EOI).collect()),
        }
    }

    pub fn span(&self, pair: &Pair<'_>) -> Span {
        let start = pair.as_span().start();
        self.line
            .span(start, start + pair.as_str().trim_end().len())
    }
}

/// Reads a text that is one `rule`, on one line.
pub fn lone<T>(
    input: Excerpt<'_>,
    rule: Rule,
    mentions: &mut Mentions,
    build: impl FnOnce(&mut TreeBuilder<'_>, Vec<Pair<'_>>) -> Result<T>,
) -> Result<T> {
    let mut lines = scan::lines(input);
    let line = lines
        .next()
        .unwrap_or_else(|| Ok(LogicalLine::empty(input.offset)))?;
    if let Some(more) = lines.next() {
        return Err(Error::input("this must fit on one line").at(more?.span(0, 1)));
    }
    let mut builder = TreeBuilder {
        input,
        line: &line,
        mentions,
        depth: 0,
    };
    let pairs = builder.parse(rule)?;
    build(&mut builder, pairs)
}
