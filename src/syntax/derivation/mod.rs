//! Hand derivations: prose and mathematics, as their authors typed them.
//!
//! `glyphs` makes typography uniform, `markup` strips Markdown and LaTeX, `lexeme` and `prose` tell words from
//! mathematics, and `formula` parses the mathematics. The result is one flat row of tokens.

mod commands;
mod formula;
mod glyphs;
mod lexeme;
mod lines;
mod macros;
mod markup;
mod names;
mod operand;
mod prose;
mod term;
#[cfg(test)]
mod tests;
mod tokens;

pub use names::{Vocabulary, canonical};

use crate::algebra::{Expr, Relation};
use crate::document::{Formula, Link, Text};
use crate::error::Result;
use crate::source::{Source, Span};

/// The head of the [`Expr::Quantity`] that holds a limit: its formula, its variable and where that goes.
pub const LIMIT: &str = "lim";

#[derive(Clone, Debug)]
pub struct Token {
    pub span: Span,
    pub kind: TokenKind,
}

#[derive(Clone, Debug)]
pub enum TokenKind {
    Word(String),
    /// Punctuation. `⇒` stands for every arrow between statements, and `|` for the edge of a table's cell.
    Mark(char),
    Break(Break),
    Math(Chain),
    Unreadable(Unreadable),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    Line,
    Paragraph,
    /// A heading or a numbered item starts here.
    Heading,
}

/// A formula, or several with relations between them.
#[derive(Clone, Debug)]
pub struct Chain {
    /// Never empty. The first has a sign only if the chain goes on from something before it.
    pub sides: Vec<Side>,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub sign: Option<Sign>,
    /// From the sign, if there is one, to the end of the formula.
    pub span: Span,
    /// What the formula may mean, the likeliest first. Never empty.
    pub readings: Vec<Expr>,
    /// Whether it was typed with a colon, as odds are.
    pub is_ratio: bool,
}

/// What stands between two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Exact(Relation),
    About,
    Tends,
}

#[derive(Clone, Debug)]
pub struct Unreadable {
    /// The offset in the source at which reading stopped.
    pub at: usize,
    pub reason: String,
    /// Whether it holds a relation, or a command that may be one.
    pub claims: bool,
}

/// Reads a derivation. Only nesting past the limit is an error: what cannot be read becomes a token.
pub fn read(source: &Source, declared: &Vocabulary) -> Result<Vec<Token>> {
    let is_tex = markup::is_tex(source);
    let glyphs = markup::strip(&glyphs::uniform(&source.text), is_tex);
    tokens::of(&glyphs, declared).map_err(|error| error.within(source))
}

/// What a user typed between dollar signs, ready to be printed in any format. `None` if it cannot be read.
pub fn typeset(typed: &str) -> Option<Text> {
    let source = Source::new("text.tex", format!("\\({typed}\\)"));
    let mut text = Text::default();
    for token in read(&source, &Vocabulary::default()).ok()? {
        let space = if text.is_empty() { "" } else { " " };
        text = match token.kind {
            TokenKind::Word(word) => text.then(space).then(word),
            TokenKind::Mark(mark @ (',' | '.' | ';' | ':')) => text.then(mark.to_string()),
            TokenKind::Math(chain) => text.then(space).then(printable(&chain)?),
            TokenKind::Break(_) => text,
            TokenKind::Mark(_) | TokenKind::Unreadable(_) => return None,
        };
    }
    (!text.is_empty()).then_some(text)
}

/// The likeliest reading of a text that is one formula, with no relation.
pub fn formula(text: &str, declared: &Vocabulary) -> Option<Expr> {
    match &read(&Source::new("", text.trim()), declared).ok()?[..] {
        [
            Token {
                kind: TokenKind::Math(Chain { sides }),
                ..
            },
        ] if sides.len() == 1 => sides[0].readings.first().cloned(),
        _ => None,
    }
}

fn printable(chain: &Chain) -> Option<Formula> {
    let plain = |side: &Side| {
        let is_limit = |part: &Expr| matches!(part, Expr::Quantity(head, _) if head == LIMIT);
        side.readings
            .first()
            .filter(|expr| !expr.any(&is_limit))
            .cloned()
    };
    let (first, rest) = chain
        .sides
        .split_first()
        .filter(|(first, _)| first.sign.is_none())?;
    let links = rest.iter().map(|side| match side.sign? {
        Sign::Exact(relation) => Some((Link::Exact(relation), plain(side)?)),
        Sign::About => Some((Link::About, plain(side)?)),
        Sign::Tends => None,
    });
    Some(Formula {
        first: plain(first)?,
        links: links.collect::<Option<_>>()?,
    })
}
