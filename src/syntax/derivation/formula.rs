//! Parses one formula, and lists the ways in which each side of it can be read.

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

use super::commands::is_read;
use super::glyphs::{self, Glyph};
use super::lexeme::{Class, Lexeme};
use super::names::Names;
use super::term::Builder;
use super::{Chain, Side, Sign, Token, TokenKind, Unreadable};
use crate::algebra::{Expr, Relation};
use crate::budget;
use crate::source::Span;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/math.pest"]
pub struct Grammar;

const MOST_READINGS: usize = 16;

/// A formula in the grammar's spelling, with the place in the source of each byte.
pub struct Typed {
    text: String,
    places: Vec<Span>,
    is_tex: bool,
    claims: bool,
    unknown_command: Option<(usize, String)>,
    /// The first bracket that is not closed, or not opened.
    stray_bracket: Option<usize>,
}

impl Typed {
    pub fn new(lexemes: &[Lexeme], glyphs: &[Glyph]) -> Typed {
        let (mut text, mut places, mut open) = (String::new(), Vec::new(), Vec::new());
        let (mut unknown_command, mut unopened, mut claims) = (None, None, false);
        for lexeme in lexemes {
            match lexeme.class {
                Class::Open => open.push(text.len()),
                Class::Close if open.pop().is_none() => unopened = unopened.or(Some(text.len())),
                Class::Relation => {
                    claims |= open.is_empty() && lexeme.text != "→" || lexeme.text == "="
                }
                _ if lexeme
                    .text
                    .strip_prefix('\\')
                    .is_some_and(|name| !is_read(name)) =>
                {
                    unknown_command.get_or_insert((text.len(), lexeme.text.clone()));
                }
                _ => {}
            }
            text.push_str(&lexeme.text);
            places.resize(text.len(), glyphs::span(&glyphs[lexeme.range.clone()]));
        }
        let is_tex = lexemes.iter().any(|lexeme| lexeme.marked);
        Typed {
            text,
            places,
            is_tex,
            claims,
            unknown_command,
            stray_bracket: unopened.or(open.first().copied()),
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        let end = self.text[..end]
            .trim_end()
            .len()
            .max(start + 1)
            .min(self.places.len());
        self.places[start.min(end - 1)].to(self.places[end - 1])
    }
}

/// Why a formula has no reading, and at which byte of it.
pub struct Fault(pub usize, pub String);

pub fn parse(typed: &Typed, names: &Names<'_>) -> Token {
    budget::charge(500 * typed.text.len() as u64);
    let kind = match chain(typed, names) {
        Ok(chain) => TokenKind::Math(chain),
        Err(Fault(at, reason)) => {
            let at = typed.places[at.min(typed.places.len() - 1)].start;
            TokenKind::Unreadable(Unreadable {
                at,
                reason,
                claims: typed.claims || typed.unknown_command.is_some(),
            })
        }
    };
    Token {
        span: typed.span(0, typed.text.len()),
        kind,
    }
}

fn chain(typed: &Typed, names: &Names<'_>) -> Result<Chain, Fault> {
    if let Some((at, command)) = &typed.unknown_command {
        return Err(Fault(*at, format!("the command `{command}` is not known")));
    }
    if let Some(at) = typed.stray_bracket {
        return Err(Fault(at, "this bracket has no partner".to_owned()));
    }
    let pairs = Grammar::parse(Rule::formula, &typed.text).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        match typed.text[at..].chars().next() {
            Some(found) => Fault(at, format!("`{found}` cannot stand here")),
            None => Fault(at, "the formula ends too soon".to_owned()),
        }
    })?;
    let (mut sides, mut before) = (Vec::new(), None);
    for pair in pairs {
        let (start, end) = (pair.as_span().start(), pair.as_span().end());
        match pair.as_rule() {
            Rule::relation => before = Some((sign(pair.as_str()), start)),
            Rule::sum => sides.push(Side {
                sign: before.map(|(sign, _)| sign),
                span: typed.span(before.map_or(start, |(_, start)| start), end),
                readings: readings(&pair, names, typed.is_tex)?,
                is_ratio: pair.as_str().contains(':'),
            }),
            _ => {}
        }
    }
    Ok(Chain { sides })
}

fn sign(text: &str) -> Sign {
    match text {
        "≈" => Sign::About,
        "→" => Sign::Tends,
        "≠" => Sign::Exact(Relation::NotEqual),
        "≤" => Sign::Exact(Relation::LessOrEqual),
        "≥" => Sign::Exact(Relation::GreaterOrEqual),
        "<" => Sign::Exact(Relation::Less),
        ">" => Sign::Exact(Relation::Greater),
        _ => Sign::Exact(Relation::Equal),
    }
}

/// An author writes each doubtful form in one way, so there is a reading for each choice among the forms met.
fn readings(sum: &Pair<'_, Rule>, names: &Names<'_>, is_tex: bool) -> Result<Vec<Expr>, Fault> {
    let mut builder = Builder::new(names, is_tex, 0);
    let mut readings = vec![builder.sum(sum.clone())?];
    let met = builder.doubts_met();
    let choices = (1..=met)
        .filter(|choice| choice & !met == 0)
        .take(MOST_READINGS - 1);
    for choice in choices {
        budget::charge(500 * sum.as_str().len() as u64);
        if let Some(other) = Builder::new(names, is_tex, choice)
            .sum(sum.clone())
            .ok()
            .filter(|it| !readings.contains(it))
        {
            readings.push(other);
        }
    }
    Ok(readings)
}
