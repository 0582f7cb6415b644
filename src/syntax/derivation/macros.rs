//! A LaTeX file's comments and its own commands.

use std::collections::BTreeMap;

use super::glyphs::{Glyph, char_at, closing, run_end, spell};
use crate::budget;

/// Expansion stops here, and leaves a command that calls itself as an unknown one.
const MOST_ROUNDS: usize = 6;
const MOST_GLYPHS: usize = 1 << 22;

struct Macro {
    arguments: usize,
    body: Vec<Glyph>,
}

/// The name of the command whose backslash is at `at`, and where it ends.
pub fn command(glyphs: &[Glyph], at: usize) -> (String, usize) {
    let end = run_end(glyphs, at + 1, |char| char.is_ascii_alphabetic())
        .max(at + 2)
        .min(glyphs.len());
    (spell(&glyphs[at + 1..end]), end)
}

/// What stands in the `open` bracket that comes next, and where it ends.
pub fn argument(glyphs: &[Glyph], from: usize, open: char) -> Option<(&[Glyph], usize)> {
    let at = run_end(glyphs, from, |char| char == ' ');
    let end = (char_at(glyphs, at) == open).then(|| closing(glyphs, at))??;
    Some((&glyphs[at + 1..end], end + 1))
}

/// A `%` straight after a digit is kept: its author meant "per cent".
pub fn without_comments(glyphs: &[Glyph]) -> Vec<Glyph> {
    let (mut kept, mut at) = (Vec::<Glyph>::with_capacity(glyphs.len()), 0);
    while at < glyphs.len() {
        let before = kept.last().map_or('\n', |glyph| glyph.char);
        match glyphs[at].char {
            '%' if !before.is_ascii_digit() => {
                at = run_end(glyphs, at, |char| char != '\n');
                let alone = kept
                    .iter()
                    .rev()
                    .find(|glyph| glyph.char != ' ')
                    .is_none_or(|glyph| glyph.char == '\n');
                at += usize::from(alone);
            }
            char => {
                let end = (at + 1 + usize::from(char == '\\')).min(glyphs.len());
                kept.extend(&glyphs[at..end]);
                at = end;
            }
        }
    }
    kept
}

/// Takes out the definitions of commands, and puts their bodies where they are used.
pub fn expanded(glyphs: &[Glyph]) -> Vec<Glyph> {
    let (mut macros, mut rest, mut at) = (BTreeMap::new(), Vec::with_capacity(glyphs.len()), 0);
    while at < glyphs.len() {
        if let Some((name, found, end)) = definition(glyphs, at) {
            macros.insert(name, found);
            at = end;
        } else {
            rest.push(glyphs[at]);
            at += 1;
        }
    }
    for _ in 0..if macros.is_empty() { 0 } else { MOST_ROUNDS } {
        rest = expand_once(&rest, &macros);
    }
    rest
}

fn definition(glyphs: &[Glyph], at: usize) -> Option<(String, Macro, usize)> {
    let (keyword, end) = (glyphs[at].char == '\\').then(|| command(glyphs, at))?;
    if ![
        "newcommand",
        "renewcommand",
        "providecommand",
        "DeclareMathOperator",
        "def",
    ]
    .contains(&keyword.as_str())
    {
        return None;
    }
    let start = run_end(glyphs, end, |char| "*{ ".contains(char));
    let (name, end) = (char_at(glyphs, start) == '\\').then(|| command(glyphs, start))?;
    let after = run_end(glyphs, end, |char| {
        "} #".contains(char) || char.is_ascii_digit()
    });
    let (arguments, after) = match argument(glyphs, after, '[') {
        Some((count, after)) => (
            spell(count)
                .trim()
                .parse()
                .ok()
                .filter(|&count| count < 10)?,
            after,
        ),
        None => (
            glyphs[end..after]
                .iter()
                .filter(|glyph| glyph.char == '#')
                .count(),
            after,
        ),
    };
    let (body, end) = argument(glyphs, after, '{')?;
    Some((
        name,
        Macro {
            arguments,
            body: body.to_vec(),
        },
        end,
    ))
}

fn expand_once(glyphs: &[Glyph], macros: &BTreeMap<String, Macro>) -> Vec<Glyph> {
    let (mut out, mut at) = (Vec::with_capacity(glyphs.len()), 0);
    budget::charge(4 * glyphs.len() as u64);
    while at < glyphs.len() {
        let (name, end) = if glyphs[at].char == '\\' {
            command(glyphs, at)
        } else {
            (String::new(), at + 1)
        };
        let room = MOST_GLYPHS.saturating_sub(out.len());
        let call = macros
            .get(&name)
            .and_then(|found| call(found, glyphs, at, end, room));
        let (body, end) = call.unwrap_or_else(|| (glyphs[at..end].to_vec(), end));
        out.extend(body);
        at = end;
    }
    out
}

fn call(
    found: &Macro,
    glyphs: &[Glyph],
    at: usize,
    mut end: usize,
    room: usize,
) -> Option<(Vec<Glyph>, usize)> {
    let mut given = Vec::new();
    for _ in 0..found.arguments {
        let (inside, after) = argument(glyphs, end, '{')?;
        given.push(inside);
        end = after;
    }
    // The empty braces keep the body apart from letters on either side.
    let gap = [glyphs[at].with('{'), glyphs[at].with('}')];
    let (mut body, mut parts) = (gap.to_vec(), found.body.iter());
    while let Some(part) = parts.next().filter(|_| body.len() < room) {
        match part.char {
            '#' => body
                .extend(*given.get((parts.next()?.char.to_digit(10)? as usize).checked_sub(1)?)?),
            char => body.push(glyphs[at].with(char)),
        }
    }
    budget::charge(4 * body.len() as u64);
    body.extend(gap);
    (body.len() < room).then_some((body, end))
}
