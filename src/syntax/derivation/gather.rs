//! Gathers lexemes into words, marks and formulas, and joins formulas that run over several lines.

use super::formula::{Typed, parse};
use super::glyphs::{self, CELL, EDGE, Glyph, HEADING, PARAGRAPH, UNCLOSED};
use super::lexeme::{Around, Class, Lexeme, lexemes};
use super::names::{NamesInUse, Vocabulary};
use super::{Break, Token, TokenKind, Unreadable, prose};
use crate::error::Result;
use crate::source::Span;

/// This many spaces part two formulas, or a formula from a remark.
const WIDE_GAP: usize = 3;

enum Gathered {
    Done(Token),
    Formula(Vec<Lexeme>),
}

pub fn tokens(glyphs: &[Glyph], declared: &Vocabulary) -> Result<Vec<Token>> {
    let mut all = lexemes(glyphs)?;
    let names = NamesInUse::survey(&all, declared);
    let is_prose = prose::find(&mut all, &names);
    let mut gatherer = TokenGatherer {
        glyphs,
        is_prose: &is_prose,
        pieces: Vec::new(),
        formula: Vec::new(),
        line_is_blank: false,
    };
    (0..all.len()).for_each(|at| gatherer.take(Around { all: &all, at }));
    gatherer.close();
    let token = |piece| match piece {
        Gathered::Done(token) => token,
        Gathered::Formula(lexemes) => parse(&Typed::new(&lexemes, glyphs), &names),
    };
    Ok(gatherer.pieces.into_iter().map(token).collect())
}

struct TokenGatherer<'a> {
    glyphs: &'a [Glyph],
    is_prose: &'a [bool],
    pieces: Vec<Gathered>,
    formula: Vec<Lexeme>,
    line_is_blank: bool,
}

impl TokenGatherer<'_> {
    fn take(&mut self, place: Around<'_>) {
        let (lexeme, is_prose) = (place.this(), self.is_prose[place.at]);
        let span = glyphs::span(&self.glyphs[lexeme.range.clone()]);
        let first = lexeme.text.chars().next().unwrap_or(' ');
        let was_blank = self.line_is_blank;
        self.line_is_blank = first == '\n' || was_blank && lexeme.class == Class::Space;
        match (lexeme.class, first) {
            (Class::Space, _) if is_prose || self.formula.is_empty() => {}
            (Class::Space, _) if self.parts_formulas(place) => {
                self.push(span, TokenKind::Mark('\t'))
            }
            (_, EDGE) => self.close(),
            (_, CELL) => self.push(span, TokenKind::Mark('|')),
            (_, HEADING) => self.push(span, TokenKind::Break(Break::Heading)),
            (_, PARAGRAPH) => self.push(span, TokenKind::Break(Break::Paragraph)),
            (_, '\n') => self.push(
                span,
                TokenKind::Break(if was_blank {
                    Break::Paragraph
                } else {
                    Break::Line
                }),
            ),
            (_, UNCLOSED) => self.unclosed(span),
            (Class::Letters | Class::Number, _) if is_prose => {
                self.push(span, TokenKind::Word(lexeme.text.clone()))
            }
            (_, '=') if self.defines_in_words(place) => self.push(span, TokenKind::Mark('=')),
            (_, '→') if self.formula.is_empty() || self.word_follows(place) => {
                self.push(span, TokenKind::Mark('⇒'))
            }
            _ if is_prose => self.push(span, TokenKind::Mark(first)),
            _ => self.formula.push(lexeme.clone()),
        }
    }

    fn word_follows(&self, place: Around<'_>) -> bool {
        let is_gap = |at: &usize| {
            place.all[*at].class == Class::Space || place.all[*at].text.starts_with(EDGE)
        };
        let next = (place.at + 1..place.all.len()).find(|at| !is_gap(at));
        next.is_some_and(|next| {
            self.is_prose[next]
                && (place.all[next].class == Class::Letters || place.all[next].text == "⎨")
        })
    }

    /// As in `E = flips still needed`.
    fn defines_in_words(&self, sign: Around<'_>) -> bool {
        self.word_follows(sign)
            && !self
                .formula
                .iter()
                .any(|lexeme| lexeme.class == Class::Relation)
    }

    fn parts_formulas(&self, space: Around<'_>) -> bool {
        let joining = [Class::Operator, Class::Relation];
        let last = self
            .formula
            .iter()
            .rfind(|lexeme| lexeme.class != Class::Space);
        let is_open = last.is_some_and(|last| joining.contains(&last.class));
        let goes_on = is_open || space.is_beside(1, &joining) || space.is_beside(1, &[Class::Edge]);
        space.this().text.len() >= WIDE_GAP && !goes_on && open_brackets(&self.formula) == 0
    }

    /// The formula before a stray dollar sign has lost its start, so it is not read.
    fn unclosed(&mut self, span: Span) {
        let first = self
            .formula
            .first()
            .map_or(span, |first| self.glyphs[first.range.start].span());
        self.formula.clear();
        let reason = "a `$` or an environment is opened or closed, but not both";
        self.push(
            first.to(span),
            TokenKind::Unreadable(Unreadable::claim(span.start, reason)),
        );
    }

    fn push(&mut self, span: Span, kind: TokenKind) {
        self.close();
        self.pieces.push(Gathered::Done(Token { span, kind }));
    }

    fn close(&mut self) {
        let mut formula = std::mem::take(&mut self.formula);
        while formula.pop_if(|last| last.class == Class::Space).is_some() {}
        if formula.is_empty() {
            return;
        }
        if let Some(at) = self.continued(&formula) {
            self.pieces.truncate(at + 1);
            if let Some(Gathered::Formula(earlier)) = self.pieces.last_mut() {
                earlier.push(Lexeme {
                    class: Class::Space,
                    text: " ".to_owned(),
                    ..formula[0].clone()
                });
                earlier.extend(formula);
            }
        } else {
            self.pieces.push(Gathered::Formula(formula));
        }
    }

    /// The earlier formula that this one goes on with, across nothing but the end of a line.
    fn continued(&self, formula: &[Lexeme]) -> Option<usize> {
        let is_line_end = |piece: &Gathered| {
            matches!(
                piece,
                Gathered::Done(Token {
                    kind: TokenKind::Break(Break::Line),
                    ..
                })
            )
        };
        let at = self.pieces.iter().rposition(|piece| !is_line_end(piece))?;
        let Gathered::Formula(earlier) = &self.pieces[at] else {
            return None;
        };
        let is_unfinished = earlier
            .last()
            .is_some_and(|last| matches!(last.class, Class::Operator | Class::Relation));
        let is_relation = |lexeme: &Lexeme| lexeme.class == Class::Relation;
        // "−x = 2" under a finished equation is an equation of its own, unless it is spaced like a term.
        let is_spaced = formula
            .get(1)
            .is_some_and(|next| next.class == Class::Space);
        let both_relate = formula.iter().any(is_relation) && earlier.iter().any(is_relation);
        let is_negation = formula[0].text == "-" && both_relate;
        let adds = formula[0].class == Class::Operator
            && (!is_negation || is_spaced && !formula[0].marked);
        let closes = open_brackets(earlier) > 0
            && formula
                .iter()
                .any(|it| it.partner.is_some() && it.class == Class::Close)
            && open_brackets(earlier.iter().chain(formula)) < open_brackets(earlier);
        let ends_in_operator = earlier
            .last()
            .is_some_and(|last| last.class == Class::Operator);
        let starts_anew =
            both_relate && ends_in_operator && !is_relation(&formula[0]) && !formula[0].marked;
        let repeats_sign = is_relation(&formula[0]) && is_unfinished;
        (is_unfinished && !starts_anew && !repeats_sign || adds || closes).then_some(at)
    }
}

fn open_brackets<'a>(formula: impl IntoIterator<Item = &'a Lexeme>) -> usize {
    formula.into_iter().fold(0, |open: usize, lexeme| {
        crate::budget::charge(1);
        match lexeme.class {
            Class::Open => open + 1,
            Class::Close => open.saturating_sub(1),
            _ => open,
        }
    })
}
