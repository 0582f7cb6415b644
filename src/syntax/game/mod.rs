//! Game files as syntax trees.
//!
//! Start at [`file`]. `scan` cuts the text into statements in plain typography, grammar/game.pest parses each, and
//! `statement`, `expression` and `text` build its `tree`. `mistakes` words what the grammar finds missing.

mod builder;
mod expression;
mod grammar;
mod mistakes;
mod scan;
mod statement;
mod text;
mod tree;

use builder::{TreeBuilder, lone};
use grammar::Rule;
pub use mistakes::{closest, decimal_comma};
pub use scan::{Excerpt, too_deep};
pub use tree::*;

pub use super::typography::MOST_NESTING;
use crate::error::Result;

/// Reads a whole file.
pub fn file(input: Excerpt<'_>) -> Result<File> {
    let mut file = File::default();
    for line in scan::lines(input) {
        let line = line?;
        let mut builder = TreeBuilder {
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
pub fn question(input: Excerpt<'_>) -> Result<Asked> {
    lone(
        input,
        Rule::lone_question,
        &mut Mentions::default(),
        |builder, mut pairs| builder.asked(pairs.remove(0)),
    )
}

/// Reads `n = 5, p = 1/3`.
pub fn point(input: Excerpt<'_>) -> Result<Vec<(Name, Ast)>> {
    lone(
        input,
        Rule::lone_point,
        &mut Mentions::default(),
        |builder, pairs| builder.settings(pairs.into_iter()),
    )
}
