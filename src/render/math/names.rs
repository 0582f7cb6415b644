//! How a name is set: `alpha` as α, and `p_A` or `p1` with a subscript.

use super::{Mark, MathSign};
use crate::algebra::{GREEK, Relation};
use crate::document::Link;

/// The name by which TeX knows a Greek letter.
pub fn greek_name(letter: char) -> Option<&'static str> {
    GREEK
        .iter()
        .find(|(_, known)| *known == letter)
        .map(|(name, _)| *name)
}

fn letter(name: &str) -> Option<String> {
    let greek = GREEK
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, letter)| letter.to_string());
    greek.or_else(|| (name.chars().count() == 1).then(|| name.to_owned()))
}

pub fn mark(name: &str) -> Mark {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let (base, script) = name.split_once('_').unwrap_or(name.split_at(stem.len()));
    match letter(base) {
        Some(base) if !script.is_empty() => {
            Mark::Subscript(Box::new(Mark::Name(base)), Box::new(token_mark(script)))
        }
        _ => Mark::Name(letter(name).unwrap_or_else(|| name.to_owned())),
    }
}

/// A number, a letter or a word.
fn token_mark(script: &str) -> Mark {
    if script.bytes().all(|byte| byte.is_ascii_digit()) {
        Mark::Digits(script.to_owned())
    } else {
        letter(script).map_or_else(|| Mark::Words(script.to_owned()), Mark::Name)
    }
}

/// Words as typed in a question, with their signs and powers set as mathematics: `steps <= k - 1`, `z^steps`.
pub fn typed(words: &str) -> Mark {
    let mut marks: Vec<Mark> = Vec::new();
    for token in words.split(' ') {
        let mark = sign(token).unwrap_or_else(|| power(token));
        let is_sign = |mark: &Mark| matches!(mark, Mark::Sign(_) | Mark::Link(_));
        let space = if is_sign(&mark) || marks.last().is_none_or(is_sign) {
            ""
        } else {
            " "
        };
        match (marks.last_mut(), mark) {
            (Some(Mark::Words(before)), Mark::Words(word)) => *before += &format!("{space}{word}"),
            (_, Mark::Words(word)) => marks.push(Mark::Words(format!("{space}{word}"))),
            (_, mark) => marks.extend(
                (!space.is_empty())
                    .then(|| Mark::Words(space.to_owned()))
                    .into_iter()
                    .chain([mark]),
            ),
        }
    }
    Mark::Row(marks)
}

fn sign(token: &str) -> Option<Mark> {
    use Relation::*;
    let mut relations = [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual].into_iter();
    Some(match token {
        "+" => Mark::Sign(MathSign::Plus),
        "-" => Mark::Sign(MathSign::Minus),
        "=" => Mark::Link(Link::Exact(Equal)),
        _ => Mark::Link(Link::Exact(
            relations.find(|relation| relation.to_string() == token)?,
        )),
    })
}

fn power(token: &str) -> Mark {
    let is_plain = |part: &str| !part.is_empty() && part.chars().all(char::is_alphanumeric);
    match token.split_once('^') {
        Some((base, exponent)) if is_plain(base) && is_plain(exponent) => {
            Mark::Superscript(Box::new(token_mark(base)), Box::new(token_mark(exponent)))
        }
        _ => Mark::Words(token.to_owned()),
    }
}
