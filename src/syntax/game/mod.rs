//! Game files as syntax trees.

mod expression;
mod mistakes;
mod scan;
mod statement;
mod text;
mod tree;
mod typography;

use pest::Parser;

pub use mistakes::{closest, decimal_comma};
pub use tree::*;

use crate::error::{Error, Result};
use crate::source::Span;

/// How deeply brackets, operators and definitions may nest.
pub const MOST_NESTING: usize = 200;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/game.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Text to be read, and the offset at which its spans begin.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a str,
    pub offset: usize,
}

impl<'a> Input<'a> {
    pub fn slice(self, span: Span) -> &'a str {
        let within = span
            .start
            .checked_sub(self.offset)
            .zip(span.end.checked_sub(self.offset));
        within
            .and_then(|(start, end)| self.text.get(start..end))
            .unwrap_or("")
    }

    fn part(self, span: Span) -> Input<'a> {
        Input {
            text: self.slice(span),
            offset: span.start,
        }
    }
}

/// Reads a whole file.
pub fn file(input: Input<'_>) -> Result<File> {
    let mut file = File::default();
    for line in scan::lines(input) {
        let line = line?;
        let mut builder = Builder {
            input,
            line: &line,
            mentions: &mut file.mentions,
            depth: 0,
        };
        let pair = builder.parse(Rule::statement)?.remove(0);
        file.statements
            .push((builder.span(&pair), builder.statement(pair)?));
    }
    Ok(file)
}

/// Reads one question, with or without its `find`.
pub fn question(input: Input<'_>) -> Result<Asked> {
    lone(
        input,
        Rule::lone_question,
        &mut Mentions::default(),
        |builder, mut pairs| builder.asked(pairs.remove(0)),
    )
}

/// Reads `n = 5, p = 1/3`.
pub fn point(input: Input<'_>) -> Result<Vec<(Name, Node)>> {
    lone(
        input,
        Rule::lone_point,
        &mut Mentions::default(),
        |builder, pairs| builder.settings(pairs.into_iter()),
    )
}

fn lone<T>(
    input: Input<'_>,
    rule: Rule,
    mentions: &mut Mentions,
    build: impl FnOnce(&mut Builder<'_>, Vec<Pair<'_>>) -> Result<T>,
) -> Result<T> {
    let mut lines = scan::lines(input);
    let line = lines
        .next()
        .unwrap_or_else(|| Ok(scan::Line::empty(input.offset)))?;
    if let Some(more) = lines.next() {
        return Err(Error::input("this must fit on one line").at(more?.span(0, 1)));
    }
    let mut builder = Builder {
        input,
        line: &line,
        mentions,
        depth: 0,
    };
    let pairs = builder.parse(rule)?;
    build(&mut builder, pairs)
}

pub fn too_deep(span: Span) -> Error {
    Error::input(format!(
        "this is nested more than {MOST_NESTING} levels deep, which is the limit"
    ))
    .with_hint("write it with fewer levels of brackets, operators and definitions")
    .at(span)
}

/// Turns the parse of one line into a tree.
struct Builder<'a> {
    input: Input<'a>,
    line: &'a scan::Line,
    mentions: &'a mut Mentions,
    /// The levels of nesting that brackets do not show.
    depth: usize,
}

impl<'a> Builder<'a> {
    fn parse(&self, rule: Rule) -> Result<Vec<Pair<'a>>> {
        let whole = self.line.span(0, self.line.text.len());
        let pairs = Grammar::parse(rule, &self.line.text).map_err(|_| too_deep(whole))?;
        match pairs
            .clone()
            .flatten()
            .find_map(|pair| mistakes::report(self.line, &pair))
        {
            Some(error) => Err(error),
            None => Ok(pairs.filter(|pair| pair.as_rule() != Rule::EOI).collect()),
        }
    }

    fn span(&self, pair: &Pair<'_>) -> Span {
        let start = pair.as_span().start();
        self.line
            .span(start, start + pair.as_str().trim_end().len())
    }
}

/// The parts of a pair, which the grammar guarantees.
struct Parts<'a>(pest::iterators::Pairs<'a, Rule>);

impl<'a> Parts<'a> {
    fn of(pair: Pair<'a>) -> Parts<'a> {
        Parts(pair.into_inner())
    }

    fn part(&mut self) -> Pair<'a> {
        self.0.next().expect("the grammar gives this part")
    }

    fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0
            .peek()
            .filter(|pair| pair.as_rule() == rule)
            .and_then(|_| self.0.next())
    }

    fn repeated(&mut self, rule: Rule) -> Vec<Pair<'a>> {
        std::iter::from_fn(|| self.optional(rule)).collect()
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;
    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}
