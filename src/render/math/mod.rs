//! Formulas in print. [`layout`] settles brackets and signs once; each notation then only spells the marks.

pub mod layout;
pub mod lines;
pub mod mathml;
mod names;
pub mod tex;
pub mod unicode;

#[cfg(test)]
mod tests;

use crate::algebra::{Relation, SeriesKind};
use crate::document::Link;

/// A piece of a typeset formula.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Digits(String),
    /// A variable's name, in italics.
    Name(String),
    /// A function's name, upright.
    Function(&'static str),
    /// A user's words, upright.
    Words(String),
    Sign(MathSign),
    Link(Link),
    Row(Vec<Mark>),
    Fenced(Fence, Box<Mark>),
    Fraction(Box<Mark>, Box<Mark>),
    Subscript(Box<Mark>, Box<Mark>),
    Superscript(Box<Mark>, Box<Mark>),
    Root(Box<Mark>),
    Binomial(Box<Mark>, Box<Mark>),
    Harmonic(Box<Mark>, Option<Box<Mark>>),
    /// A sum or product sign, with its first and last index.
    Big(SeriesKind, Box<Mark>, Box<Mark>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MathSign {
    Plus,
    Minus,
    /// A leading minus.
    Negative,
    Times,
    /// The cross before a power of ten.
    Cross,
    /// A small gap between factors.
    Gap,
    Slash,
    /// The slash of a formula that is one large quotient.
    WideSlash,
    Mod,
    Comma,
    Given,
    Factorial,
    Dots,
    Infinity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fence {
    Round,
    Square,
    Bars,
    Floor,
    Ceiling,
}

/// How a sign is written in each notation, and how wide it is in print.
struct SignForms {
    unicode: &'static str,
    tex: &'static str,
    width: usize,
}

impl MathSign {
    fn forms(self) -> SignForms {
        let (unicode, tex, width) = match self {
            MathSign::Plus => (" + ", " + ", 130),
            MathSign::Minus => (" − ", " - ", 130),
            MathSign::Negative => ("−", "-", 80),
            MathSign::Times => (" · ", " \\cdot ", 80),
            MathSign::Cross => (" × ", " \\times ", 130),
            MathSign::Gap => (" ", "\\,", 17),
            MathSign::Slash => ("/", "/", 50),
            MathSign::WideSlash => (" / ", "/", 50),
            MathSign::Mod => (" mod ", " \\bmod ", 250),
            MathSign::Comma => (", ", ", ", 50),
            MathSign::Given => (" | ", " \\mid ", 80),
            MathSign::Factorial => ("!", "!", 50),
            MathSign::Dots => ("⋯", "\\cdots", 130),
            MathSign::Infinity => ("∞", "\\infty", 130),
        };
        SignForms {
            unicode,
            tex,
            width,
        }
    }
}

impl Fence {
    fn characters(self) -> (char, char) {
        match self {
            Fence::Round => ('(', ')'),
            Fence::Square => ('[', ']'),
            Fence::Bars => ('|', '|'),
            Fence::Floor => ('⌊', '⌋'),
            Fence::Ceiling => ('⌈', '⌉'),
        }
    }
}

impl Mark {
    /// Whether brackets around this must grow.
    fn is_tall(&self) -> bool {
        match self {
            Mark::Fraction(..) | Mark::Binomial(..) | Mark::Big(..) => true,
            Mark::Row(marks) => marks.iter().any(Mark::is_tall),
            Mark::Fenced(_, inner) | Mark::Root(inner) | Mark::Superscript(inner, _) => {
                inner.is_tall()
            }
            _ => false,
        }
    }

    /// The printed width in hundredths of an em, a little on the safe side.
    pub fn width(&self) -> usize {
        let letters = |text: &str, each: usize| text.chars().count() * each;
        match self {
            Mark::Digits(digits) => letters(digits, 50),
            Mark::Name(name) => letters(name, 62),
            Mark::Function(name) => letters(name, 60),
            Mark::Words(words) => letters(words, 58),
            Mark::Sign(sign) => sign.forms().width,
            Mark::Link(_) => 130,
            Mark::Row(marks) => row_width(marks),
            Mark::Fenced(_, inner) => inner.width() + if inner.is_tall() { 175 } else { 80 },
            Mark::Fraction(top, bottom) => top.width().max(bottom.width()) + 25,
            Mark::Subscript(base, small) | Mark::Superscript(base, small) => {
                base.width() + small.width() * 3 / 4 + 5
            }
            Mark::Root(inner) => inner.width() + 100,
            Mark::Binomial(top, bottom) => top.width().max(bottom.width()) + 150,
            Mark::Harmonic(count, _) => 190 + count.width() * 3 / 4,
            Mark::Big(_, from, to) => 160.max(from.width().max(to.width()) * 3 / 4),
        }
    }
}

pub fn row_width(marks: &[Mark]) -> usize {
    marks.iter().map(Mark::width).sum()
}

fn link_character(link: Link) -> char {
    match link {
        Link::About => '≈',
        Link::Exact(Relation::Equal) => '=',
        Link::Exact(Relation::NotEqual) => '≠',
        Link::Exact(Relation::Less) => '<',
        Link::Exact(Relation::LessOrEqual) => '≤',
        Link::Exact(Relation::Greater) => '>',
        Link::Exact(Relation::GreaterOrEqual) => '≥',
    }
}
