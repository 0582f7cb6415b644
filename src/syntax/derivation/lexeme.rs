//! The smallest pieces of a text, before it is known which are prose.

use std::ops::Range;

use super::glyphs::{CELL, EDGE, Glyph, HEADING, PARAGRAPH, char_at, run_end, spell, starts_with};
use crate::budget;
use crate::error::{Error, Result};
use crate::syntax::typography::{MOST_NESTING, is_fraction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Letters,
    Number,
    /// A command, or a sign that stands for a formula by itself.
    Operand,
    Open,
    Close,
    Relation,
    Operator,
    Space,
    /// A line break, or the edge of a formula, a cell or a paragraph.
    Edge,
    Punctuation,
}

#[derive(Clone, Debug)]
pub struct Lexeme {
    pub class: Class,
    /// In the grammar's spelling, which may be shorter than what was typed.
    pub text: String,
    pub range: Range<usize>,
    pub marked: bool,
    /// The other bracket of a pair.
    pub partner: Option<usize>,
}

/// Signs typed as several characters, the longest first.
const DIGRAPHS: [(&str, &str); 15] = [
    ("<=>", "⇒"),
    ("==>", "⇒"),
    ("-->", "⇒"),
    ("...", "…"),
    ("=/=", "≠"),
    ("=>", "⇒"),
    ("->", "→"),
    ("<=", "≤"),
    (">=", "≥"),
    ("!=", "≠"),
    ("==", "="),
    (":=", "="),
    ("~=", "≈"),
    ("**", "^"),
    ("..", "…"),
];

pub fn lexemes(glyphs: &[Glyph]) -> Result<Vec<Lexeme>> {
    let (mut all, mut open, mut at) = (Vec::<Lexeme>::new(), Vec::<usize>::new(), 0);
    while at < glyphs.len() {
        budget::charge(50);
        let mut lexeme = next(glyphs, at);
        match lexeme.class {
            Class::Open if open.len() >= MOST_NESTING => {
                let error = Error::input(format!(
                    "brackets are nested more than {MOST_NESTING} levels deep"
                ));
                return Err(error
                    .at(glyphs[at].span())
                    .with_hint("give an inner part a name of its own"));
            }
            Class::Open => open.push(all.len()),
            Class::Close => {
                lexeme.partner = open.pop();
                if let Some(partner) = lexeme.partner {
                    all[partner].partner = Some(all.len());
                }
            }
            Class::Edge if ends_paragraph(glyphs, at) => open.clear(),
            _ => {}
        }
        at = lexeme.range.end;
        if lexeme.class == Class::Letters
            && matches!(lexeme.text.as_str(), "P" | "E" | "Pr" | "Var")
        {
            at = past_space_before_event(glyphs, at);
        }
        all.push(lexeme);
    }
    Ok(all)
}

/// In `P (A wins)` the space means nothing; in `P (1 - q)` it may.
fn past_space_before_event(glyphs: &[Glyph], at: usize) -> usize {
    let open = run_end(glyphs, at, |char| char == ' ');
    let end = run_end(glyphs, open + 1, |char| {
        char.is_alphanumeric() || char == ' '
    });
    let is_marked = glyphs
        .get(open)
        .is_some_and(|glyph| glyph.marked && "([".contains(glyph.char));
    let has_word = || {
        spell(&glyphs[open + 1..end])
            .split(' ')
            .any(|word| word.len() > 3 && word.is_ascii())
    };
    if is_marked && has_word() { open } else { at }
}

fn ends_paragraph(glyphs: &[Glyph], at: usize) -> bool {
    matches!(glyphs[at].char, HEADING | PARAGRAPH) || starts_with(&glyphs[at..], "\n\n")
}

fn next(glyphs: &[Glyph], at: usize) -> Lexeme {
    let Glyph { char, marked, .. } = glyphs[at];
    let lexeme = |class, text, end| Lexeme {
        class,
        text,
        range: at..end,
        marked,
        partner: None,
    };
    let digraph = DIGRAPHS
        .iter()
        .find(|(typed, _)| !char.is_alphanumeric() && starts_with(&glyphs[at..], typed));
    if let Some((typed, sign)) = digraph {
        let end = if *sign == "…" {
            run_end(glyphs, at, |char| char == '.')
        } else {
            at + typed.len()
        };
        return lexeme(
            sign.chars().next().map_or(Class::Punctuation, class),
            (*sign).to_owned(),
            end,
        );
    }
    let digits = |from: usize| run_end(glyphs, from, |char| char.is_ascii_digit());
    let starts_number = |at: usize| ".‚".contains(char_at(glyphs, at)) && digits(at + 1) > at + 1;
    let end = match char {
        '~' => return lexeme(Class::Relation, "≈".to_owned(), at + 1),
        '\\' => run_end(glyphs, at + 1, |char| char.is_ascii_alphabetic()),
        ' ' => run_end(glyphs, at, |char| char == ' '),
        _ if char.is_ascii_digit() || starts_number(at) => {
            let mut end = digits(at);
            while starts_number(end) {
                end = digits(end + 1);
            }
            let repeats = ".‚".contains(char_at(glyphs, end))
                && starts_with(&glyphs[end + 1..], "\\overline");
            let end = end + usize::from(repeats);
            return lexeme(Class::Number, spell(&glyphs[at..end]), end);
        }
        _ if char.is_alphabetic() => run_end(glyphs, at, char::is_alphabetic),
        _ => at + 1,
    };
    lexeme(class(char), spell(&glyphs[at..end]), end)
}

fn class(char: char) -> Class {
    match char {
        '(' | '[' | '{' => Class::Open,
        ')' | ']' | '}' => Class::Close,
        '=' | '≈' | '≠' | '≤' | '≥' | '<' | '>' | '→' => Class::Relation,
        '+' | '-' | '*' | '·' | '/' | '^' | '_' | '±' => Class::Operator,
        '\\' | '∞' | '…' | '∑' | '∏' | '√' | '%' => Class::Operand,
        _ if is_fraction(char) => Class::Operand,
        ' ' => Class::Space,
        '\n' | EDGE | HEADING | PARAGRAPH | CELL => Class::Edge,
        _ if char.is_alphabetic() => Class::Letters,
        _ => Class::Punctuation,
    }
}

/// A lexeme's surroundings.
#[derive(Clone, Copy)]
pub struct Around<'a> {
    pub all: &'a [Lexeme],
    pub at: usize,
}

impl<'a> Around<'a> {
    pub fn this(self) -> &'a Lexeme {
        &self.all[self.at]
    }

    /// The very next lexeme, forwards for 1 and backwards for −1.
    pub fn touching(self, way: isize) -> Option<Around<'a>> {
        self.at
            .checked_add_signed(way)
            .filter(|&at| at < self.all.len())
            .map(|at| Around { at, ..self })
    }

    /// The next lexeme that is not a space.
    pub fn beside(self, way: isize) -> Option<Around<'a>> {
        let mut next = self.touching(way)?;
        while next.this().class == Class::Space {
            next = next.touching(way)?;
        }
        Some(next)
    }

    pub fn touches(self, way: isize, classes: &[Class]) -> bool {
        classes.contains(
            &self
                .touching(way)
                .map_or(Class::Edge, |next| next.this().class),
        )
    }

    pub fn is_beside(self, way: isize, classes: &[Class]) -> bool {
        classes.contains(
            &self
                .beside(way)
                .map_or(Class::Edge, |next| next.this().class),
        )
    }

    pub fn touching_text(self, way: isize) -> &'a str {
        self.touching(way).map_or("", |next| &next.this().text)
    }

    pub fn text_beside(self, way: isize) -> &'a str {
        self.beside(way).map_or("", |next| &next.this().text)
    }
}
