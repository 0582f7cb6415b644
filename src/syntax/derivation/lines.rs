//! What Markdown and plain text put around a line: bullets, numbers, headings, emphasis and table rules.

use super::glyphs::{
    CELL, EDGE, Glyph, HEADING, PARAGRAPH, char_at, find, run_end, spell, starts_with,
};

pub fn without_markdown(glyphs: &[Glyph]) -> Vec<Glyph> {
    let glyphs = without_comments(glyphs);
    let mut out = Vec::with_capacity(glyphs.len());
    let (mut displayed, mut in_item, mut previous): (bool, bool, &[Glyph]) = (false, false, &[]);
    let mut lines = glyphs
        .split_inclusive(|glyph| glyph.char == '\n')
        .peekable();
    while let Some(line) = lines.next() {
        let text = spell(line);
        if displayed {
            out.extend(line);
        } else if is_rule(text.trim()) {
            out.push(line[0].with(EDGE));
            out.extend(line.last().filter(|last| last.char == '\n'));
        } else {
            let (start, is_heading) = lead(line, previous);
            // A paragraph at the margin is no longer part of the numbered item above it. It heads any indented text.
            if in_item
                && !is_heading
                && line[0].char.is_alphabetic()
                && spell(previous).trim().is_empty()
            {
                in_item = lines
                    .peek()
                    .is_some_and(|next| next[0].char == ' ' && !spell(next).trim().is_empty());
                out.push(line[0].with(HEADING));
                out.extend((!in_item).then(|| line[0].with(PARAGRAPH)));
            }
            if is_heading {
                let number: Vec<Glyph> = line[..start]
                    .iter()
                    .copied()
                    .filter(|it| it.char.is_ascii_digit())
                    .collect();
                in_item = !number.is_empty();
                out.push(line[0].with(HEADING));
                out.extend(
                    number
                        .iter()
                        .copied()
                        .chain(number.last().map(|last| last.with('.'))),
                );
            }
            out.extend(cells(without_emphasis(&line[start..])));
        }
        displayed ^= text.matches("$$").count() % 2 == 1;
        let count = |marks: [&str; 2]| {
            marks
                .iter()
                .map(|mark| text.matches(mark).count())
                .sum::<usize>()
        };
        let (opened, closed) = (count(["\\[", "\\begin{"]), count(["\\]", "\\end{"]));
        displayed = if opened == closed || text.contains("aligned}") {
            displayed
        } else {
            opened > closed
        };
        previous = line;
    }
    out
}

fn without_comments(glyphs: &[Glyph]) -> Vec<Glyph> {
    let (mut kept, mut at) = (Vec::with_capacity(glyphs.len()), 0);
    while let Some((start, end)) =
        find(glyphs, at, "<!--").and_then(|start| Some((start, find(glyphs, start, "-->")?)))
    {
        kept.extend(&glyphs[at..start]);
        at = end + 3;
    }
    kept.extend(&glyphs[at..]);
    kept
}

/// An underline, a table's rule or a code fence.
fn is_rule(line: &str) -> bool {
    line.starts_with("```")
        || line.chars().count() >= 3 && line.chars().all(|char| "-=_*~─━|:+ ".contains(char))
}

/// Where a line starts after its bullet or number, and whether it is a heading.
fn lead(line: &[Glyph], previous: &[Glyph]) -> (usize, bool) {
    let start = run_end(line, 0, |char| char == ' ');
    let spaced = |end: usize| char_at(line, end) == ' ';
    let digits = |from: usize| run_end(line, from, |char| char.is_ascii_digit());
    let label = |from: usize| {
        digits(from).max(run_end(line, from, |char| char.is_ascii_lowercase()).min(from + 3))
    };
    let operator_at = |end: usize| {
        "+-*/·=^≈<>≤≥(".contains(char_at(line, run_end(line, end, |char| char == ' ')))
    };
    // A number that ends a wrapped sentence is no item's number.
    let goes_on = previous.len() > 60
        && previous
            .iter()
            .rfind(|glyph| !glyph.char.is_whitespace())
            .is_some_and(|last| last.char.is_lowercase())
        && previous.iter().all(|glyph| glyph.char != '=');
    match char_at(line, start) {
        '#' => (run_end(line, start, |char| char == '#'), true),
        '>' if start == 0 => (run_end(line, start, |char| "> ".contains(char)), false),
        '•' => (start + 1, false),
        '-' | '*' | '+' if spaced(start + 1) && is_bullet(line, start, previous) => {
            (start + 1, false)
        }
        '*' if starts_with(&line[start..], "**") => (start, spell(line).trim_end().ends_with("**")),
        '0'..='9'
            if ".)".contains(char_at(line, digits(start)))
                && spaced(digits(start) + 1)
                && !goes_on =>
        {
            (digits(start) + 1, true)
        }
        'a'..='h' if char_at(line, start + 1) == ')' && spaced(start + 2) => (start + 2, true),
        '(' | '[' => {
            let end = label(start + 1);
            let is_label = end > start + 1 && ")]".contains(char_at(line, end)) && spaced(end + 1);
            (
                if is_label && !operator_at(end + 1) {
                    end + 1
                } else {
                    start
                },
                false,
            )
        }
        _ => (start, false),
    }
}

/// A sign at the start of a line goes on with the formula above, unless the line stands by itself.
fn is_bullet(line: &[Glyph], start: usize, previous: &[Glyph]) -> bool {
    let text = spell(&line[start + 1..]);
    let outside = text.split(['(', '[']).next().unwrap_or_default();
    let has_words = outside
        .split(|char: char| !char.is_alphabetic())
        .filter(|word| word.len() > 2)
        .count()
        > 1;
    let above = run_end(previous, 0, |char| char == ' ');
    let follows_formula = previous.iter().any(|glyph| "=+-".contains(glyph.char));
    let stands_alone = has_words || text.contains('$') || text.contains('=') && start <= above;
    line[start].typed != '−' && (stands_alone || !follows_formula)
}

/// Drops backticks, and stars or underscores that hug a stretch of the line.
fn without_emphasis(line: &[Glyph]) -> Vec<Glyph> {
    let mut kept: Vec<Option<Glyph>> = line.iter().map(|&glyph| Some(glyph)).collect();
    let (mut open, mut in_math, mut at) = (Vec::<(usize, usize)>::new(), false, 0);
    while at < line.len() {
        let char = line[at].char;
        let end = run_end(line, at, |next| next == char);
        let before = at.checked_sub(1).map_or(' ', |before| line[before].char);
        let after = char_at(line, end);
        match char {
            '$' => in_math = !in_math,
            '`' => kept[at..end]
                .iter_mut()
                .for_each(|glyph| *glyph = glyph.map(|glyph| glyph.with(' '))),
            '*' | '_' if !in_math => {
                let closes = before != ' ' && (after.is_whitespace() || ".,;:!?)|".contains(after));
                let opener = open
                    .last()
                    .copied()
                    .filter(|&(start, stop)| line[start].char == char && stop - start == end - at);
                if let Some((start, stop)) = opener.filter(|_| closes) {
                    open.pop();
                    (start..stop)
                        .chain(at..end)
                        .for_each(|place| kept[place] = None);
                } else if " (".contains(before) && !after.is_whitespace() {
                    open.push((at, end));
                }
            }
            _ => {}
        }
        at = end;
    }
    kept.into_iter().flatten().collect()
}

/// In a row that starts and ends with a bar, the bars outside brackets part the cells.
fn cells(mut line: Vec<Glyph>) -> Vec<Glyph> {
    let text = spell(&line);
    if text.starts_with("| ") && text.trim_end().ends_with('|') {
        let mut depth = 0usize;
        for glyph in &mut line {
            match glyph.char {
                '(' | '[' => depth += 1,
                ')' | ']' => depth = depth.saturating_sub(1),
                '|' if depth == 0 => glyph.char = CELL,
                _ => {}
            }
        }
    }
    line
}
