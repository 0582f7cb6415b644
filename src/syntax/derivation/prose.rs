//! Tells the words and the punctuation of prose from the mathematics among them.

use super::glyphs::DECIMAL_COMMA;
use super::lexeme::{Around, Class, Lexeme};
use super::names::{NamesInUse, among, is_function, is_greek};

const SIGNS: [Class; 2] = [Class::Operator, Class::Relation];
const ENDS_OPERAND: [Class; 4] = [Class::Letters, Class::Number, Class::Close, Class::Operand];
const STARTS_OPERAND: [Class; 4] = [Class::Letters, Class::Number, Class::Open, Class::Operand];

/// Words that could be taken for products of letters.
const SHORT_WORDS: &str = "am an as at be by do eg go he ie if in is it me my no of ok on or so to up us we all and \
    any are but can for get has its let not now one our per put say see set the too two use was hence then thus";
/// Words that a number or a label follows in prose.
const NUMBERED: &str = "player step state line equation eq case round part method from";

/// For each lexeme, whether it is prose. Words that stand for signs are respelt as those.
pub fn find(all: &mut [Lexeme], names: &NamesInUse<'_>) -> Vec<bool> {
    let held = held_by_formulas(all);
    (0..all.len()).for_each(|at| join_exponent(all, at, names));
    (0..all.len()).for_each(|at| respell(all, at, held[at]));
    let mut prose: Vec<bool> = (0..all.len())
        .map(|at| {
            all[at].class == Class::Letters
                && !all[at].marked
                && !held[at]
                && is_word(Around { all, at }, names)
        })
        .collect();
    for at in (0..all.len()).filter(|&at| !all[at].marked && !held[at]) {
        prose[at] = prose[at] || goes_with_word(Around { all, at }, &prose, names);
    }
    let enclosed = mark_asides(all, &held, &mut prose);
    let mut bars = 0;
    for at in 0..all.len() {
        bars = if all[at].class == Class::Edge {
            0
        } else {
            bars + usize::from(all[at].text == "|" && !held[at])
        };
        if all[at].class == Class::Punctuation && !held[at] && !prose[at] {
            punctuate(all, at, enclosed[at], bars, &mut prose);
        }
    }
    prose
}

/// What stands in the brackets of `P(…)`, of a subscript or of a series belongs to the formula, even words.
fn held_by_formulas(all: &[Lexeme]) -> Vec<bool> {
    let mut held = vec![false; all.len()];
    for at in (0..all.len()).filter(|&at| all[at].class == Class::Open) {
        let before = Around { all, at }.touching_text(-1);
        let is_head = before.ends_with(['P', 'E'])
            || matches!(before, "Pr" | "Prob" | "Var" | "lim" | "_" | "∑" | "∏");
        let is_series = matches!(before, "sum" | "product" | "prod");
        if let Some(end) = all[at]
            .partner
            .filter(|_| (is_head || is_series) && !held[at])
        {
            held[at - 1..=end].fill(true);
        }
    }
    held
}

/// Makes one number of `3.3e-16`, unless e is an unknown.
fn join_exponent(all: &mut [Lexeme], at: usize, names: &NamesInUse<'_>) {
    let digits = at
        + 2
        + usize::from(
            all.get(at + 2)
                .is_some_and(|sign| matches!(sign.text.as_str(), "-" | "+")),
        );
    let is_number = |place: usize| all.get(place).is_some_and(|it| it.class == Class::Number);
    if is_number(at) && is_number(digits) && all[at + 1].text == "e" && !names.is_unknown("e") {
        all[at + 1].text = "⏨".to_owned();
        all[at + 1].class = Class::Operator;
    }
}

fn respell(all: &mut [Lexeme], at: usize, held: bool) {
    let place = Around { all, at };
    let is_operand = |way: isize, classes: &[Class]| {
        let is_word = |next: &Lexeme| {
            next.class == Class::Letters && next.text.chars().count() > 1 && !is_greek(&next.text)
        };
        place
            .beside(way)
            .is_some_and(|next| classes.contains(&next.this().class) && !is_word(next.this()))
    };
    let between = || is_operand(-1, &ENDS_OPERAND) && is_operand(1, &STARTS_OPERAND);
    let opens_series = || {
        let sign = all[..at]
            .iter()
            .rposition(|lexeme| lexeme.text == "=")
            .unwrap_or(0);
        let open = all[..sign]
            .iter()
            .rposition(|lexeme| lexeme.class == Class::Open);
        open.is_some_and(|open| {
            matches!(
                Around { all, at: open }.touching_text(-1),
                "∑" | "∏" | "sum" | "prod"
            )
        })
    };
    let (class, text) = match all[at].text.as_str() {
        "inf" | "infinity" | "infty" | "oo"
            if held || place.is_beside(-1, &SIGNS) || place.touches(-1, &[Class::Open]) =>
        {
            (Class::Operand, "∞")
        }
        "to" | "…" if held && opens_series() => (Class::Operator, "‥"),
        "…" if all[at].range.len() == 2 && between() => (Class::Punctuation, "‥"),
        "sum" | "Sum" if starts_series(place) => (Class::Operand, "∑"),
        "prod" | "product" if starts_series(place) => (Class::Operand, "∏"),
        "times" if !held && between() => (Class::Operator, "*"),
        "plus" if !held && between() => (Class::Operator, "+"),
        "minus" if !held && between() => (Class::Operator, "-"),
        // The grammar has no remainder, so the line is reported, and not cut short.
        "mod" if !held && between() => (Class::Operator, "mod"),
        "equals" if !held && between() => (Class::Relation, "="),
        "squared" if !held && is_operand(-1, &ENDS_OPERAND) => (Class::Operand, "^2"),
        "percent" if place.is_beside(-1, &[Class::Number]) => (Class::Operand, "%"),
        _ => return,
    };
    (all[at].class, all[at].text) = (class, text.to_owned());
}

/// `sum_{k=0}` or `sum(k = 0 to n)`, but not `sum(term, k, 0, n)`.
fn starts_series(place: Around<'_>) -> bool {
    let index = place
        .touching(1)
        .filter(|open| open.this().text == "(")
        .and_then(|open| open.beside(1));
    place.touching_text(1) == "_" || index.is_some_and(|index| index.text_beside(1) == "=")
}

fn is_hyphen(place: Around<'_>) -> bool {
    let is_word = |way: isize| {
        let next = place.touching_text(way);
        place.touches(way, &[Class::Letters])
            && (next.len() > 2 && !is_greek(next) || among(SHORT_WORDS, next))
    };
    let joins = |way: isize| place.touches(way, &[Class::Letters, Class::Number]);
    let calls = place
        .touching(1)
        .is_some_and(|next| next.touches(1, &[Class::Open]));
    matches!(place.this().text.as_str(), "-" | "/")
        && joins(-1)
        && joins(1)
        && (is_word(-1) || is_word(1))
        && !calls
}

fn is_word(place: Around<'_>, names: &NamesInUse<'_>) -> bool {
    let run = place.this().text.as_str();
    let has_sign = |way: isize| {
        place
            .beside(way)
            .is_some_and(|next| SIGNS.contains(&next.this().class) && !is_hyphen(next))
    };
    let (before, after) = (place.touching_text(-1), place.touching_text(1));
    let is_contraction = before == "'" && among("s t d m ll re ve", run);
    let is_abbreviation = after == "."
        && place
            .all
            .get(place.at + 2)
            .is_some_and(|next| next.class == Class::Letters);
    let is_ordinal = place.touches(-1, &[Class::Number]) && among("st nd rd th", run);
    if is_contraction || is_abbreviation || is_ordinal {
        return true;
    }
    if run.chars().count() == 1 || names.is_number(run) || is_function(run) && after == "(" {
        return false;
    }
    if matches!(before, "^" | "_") || matches!(after, "^" | "_") {
        return false;
    }
    if among(SHORT_WORDS, run) && !(has_sign(-1) && has_sign(1)) && !names.is_subject(run) {
        return !(place.touches(-1, &[Class::Number, Class::Operator])
            && place.is_beside(1, &[Class::Edge]));
    }
    let in_formula = has_sign(-1) || has_sign(1);
    let is_glued =
        place.touches(-1, &[Class::Number, Class::Close]) || place.touches(1, &[Class::Number]);
    let is_inside =
        place.touches(1, &[Class::Open, Class::Close]) || place.touches(-1, &[Class::Open]);
    let follows_operand = place.is_beside(-1, &[Class::Close, Class::Number, Class::Operand]);
    let is_factor = |last: Around<'_>| {
        last.touching_text(-1) == "_"
            || last.this().text != "a" && names.is_number(&last.this().text)
    };
    let follows_factor = follows_operand || place.beside(-1).is_some_and(is_factor);
    if names.known_factors(run).is_some()
        && (in_formula || is_glued || is_inside || follows_factor || is_greek(run))
    {
        return false;
    }
    if run.chars().all(|char| char.is_uppercase())
        || names.is_subject(run)
        || names.declared.is_player(run)
    {
        return !(in_formula
            || names.is_subject(run)
                && (follows_operand || is_glued)
                && !place.is_beside(1, &[Class::Letters]));
    }
    let bounded = |way: isize| {
        has_sign(way)
            || !place.is_beside(
                way,
                if way < 0 {
                    &ENDS_OPERAND
                } else {
                    &STARTS_OPERAND
                },
            )
    };
    let is_operand = in_formula && bounded(-1) && bounded(1);
    let defines = place.text_beside(-1) == "=" && !has_sign(1) && run.len() > 2;
    !(is_operand && !defines || is_glued && run.len() <= 2)
}

/// Articles, hyphens, apostrophes and the numbers of players are part of the prose around them.
fn goes_with_word(place: Around<'_>, prose: &[bool], names: &NamesInUse<'_>) -> bool {
    let this = place.this();
    let word = |next: Option<Around<'_>>| next.is_some_and(|next| prose[next.at]);
    let has_sign = place.is_beside(-1, &SIGNS) || place.is_beside(1, &SIGNS);
    let is_numbered = word(place.beside(-1)) && among(NUMBERED, place.text_beside(-1));
    let stands_apart = place.touches(1, &[Class::Space]) && !has_sign;
    match this.class {
        Class::Operator => {
            is_hyphen(place) && (word(place.touching(-1)) || word(place.touching(1)))
        }
        Class::Punctuation => {
            this.text == "'" && (word(place.touching(-1)) || word(place.touching(1)))
        }
        Class::Number => {
            is_numbered
                && stands_apart
                && place.is_beside(1, &[Class::Letters])
                && !word(place.beside(1))
        }
        Class::Letters if is_numbered && stands_apart && names.is_label(&this.text) => true,
        Class::Letters => {
            let is_article =
                matches!(this.text.as_str(), "a" | "A" | "I") && !names.is_number(&this.text);
            is_article
                && stands_apart
                && (word(place.beside(1))
                    || word(place.beside(-1)) && place.is_beside(1, &[Class::Number]))
        }
        _ => false,
    }
}

/// Marks the brackets of asides. Returns which lexemes stand inside the other brackets.
fn mark_asides(all: &[Lexeme], held: &[bool], prose: &mut [bool]) -> Vec<bool> {
    let mut enclosed = vec![false; all.len()];
    for at in (0..all.len()).filter(|&at| all[at].class == Class::Open && !held[at]) {
        let place = Around { all, at };
        let Some(end) = all[at].partner else {
            prose[at] = place.touching(1).is_some_and(|next| prose[next.at]);
            continue;
        };
        crate::budget::charge((end - at) as u64);
        let is_foreign = |inner: usize| all[inner].class == Class::Edge && all[inner].text != "\n";
        let says_more = |inner: usize| {
            prose[inner] || is_foreign(inner) || all[inner].class == Class::Relation && !held[inner]
        };
        let is_aside = (at + 1..end).any(says_more) && !(all[at].marked && all[at].text == "{");
        if is_aside || !enclosed[at] && is_note(place, end) {
            (prose[at], prose[end]) = (true, true);
        } else {
            enclosed[at..end].fill(true);
        }
    }
    for at in
        (0..all.len()).filter(|&at| all[at].class == Class::Close && all[at].partner.is_none())
    {
        prose[at] = at > 0 && prose[at - 1];
    }
    enclosed
}

/// A percentage or an equation's number, in brackets after a formula.
fn is_note(open: Around<'_>, end: usize) -> bool {
    let close = Around { at: end, ..open };
    let inside: Vec<&Lexeme> = open.all[open.at + 1..end]
        .iter()
        .filter(|it| it.class != Class::Space)
        .collect();
    let gap = open
        .touching(-1)
        .filter(|before| before.this().class == Class::Space)
        .map_or(0, |it| it.this().text.len());
    let is_last =
        close.is_beside(1, &[Class::Edge, Class::Punctuation]) && !open.is_beside(-1, &SIGNS);
    match inside[..] {
        [number, sign] => is_last && gap > 0 && number.class == Class::Number && sign.text == "%",
        [only] => {
            only.text == "*"
                || is_last
                    && gap > 1
                    && only
                        .text
                        .chars()
                        .all(|char| char.is_ascii_digit() || "iv".contains(char))
        }
        _ => false,
    }
}

fn punctuate(all: &mut [Lexeme], at: usize, enclosed: bool, bars: usize, prose: &mut [bool]) {
    let place = Around { all, at };
    let between_digits = place.touches(-1, &[Class::Number]) && place.touches(1, &[Class::Number]);
    let follows_operand = place.touches(-1, &ENDS_OPERAND) && !prose[at - 1];
    match all[at].text.as_str() {
        "," if between_digits && is_decimal_comma(place, enclosed) => {
            all[at].text = DECIMAL_COMMA.to_string()
        }
        "," | ";" if enclosed => {}
        ":" if between_digits || enclosed => {}
        ":" if place.touches(-1, &[Class::Space])
            && (place.is_beside(-1, &[Class::Number, Class::Close])
                || place
                    .beside(-1)
                    .is_some_and(|it| it.this().class == Class::Letters && !prose[it.at]))
            && place.is_beside(1, &[Class::Number, Class::Open]) => {}
        "'" if follows_operand || place.touching_text(-1) == "'" => {}
        "!" if follows_operand
            && !(place.touches(-1, &[Class::Number]) && place.is_beside(1, &[Class::Edge])) => {}
        "|" => {
            let rest = all[at + 1..]
                .iter()
                .take_while(|lexeme| lexeme.class != Class::Edge);
            let (length, later) = (
                rest.clone().count(),
                rest.filter(|lexeme| lexeme.text == "|").count(),
            );
            crate::budget::charge(length as u64);
            // A lone bar starts a note of what is done to both sides.
            if bars % 2 == 1 && later == 0 && place.touches(-1, &[Class::Space]) {
                let says_more = all[at..=at + length]
                    .iter()
                    .any(|lexeme| lexeme.class == Class::Relation);
                prose[at..=at + if says_more { 0 } else { length }].fill(true);
            }
        }
        "." | "," | ";" | ":" | "?" | "!" | "'" | "\"" | "⇒" | "⎨" | "⎬" | "∈" | "‥" | "—"
        | "#" => prose[at] = true,
        // Any other sign is unreadable in the middle of a formula, and harmless beside one.
        _ => {
            prose[at] = !(place.is_beside(-1, &ENDS_OPERAND) && place.is_beside(1, &STARTS_OPERAND)
                || place.is_beside(-1, &SIGNS))
        }
    }
}

/// `0,25` is a number; `f(1,2)` and `1,2,3` are lists.
fn is_decimal_comma(place: Around<'_>, enclosed: bool) -> bool {
    let is_comma = |at: Option<usize>| {
        at.and_then(|at| place.all.get(at))
            .is_some_and(|lexeme| lexeme.text == ",")
    };
    let goes_on = is_comma(Some(place.at + 2))
        && place
            .all
            .get(place.at + 3)
            .is_some_and(|next| next.class != Class::Space);
    let in_thousands = place.touching_text(1).len() == 3;
    let is_list = !in_thousands && (goes_on || is_comma(place.at.checked_sub(2)));
    let is_index = place.at >= 3
        && (place.all[place.at - 3].class == Class::Letters || place.all[place.at - 3].text == "_");
    let is_pair = enclosed && (is_index || place.touching_text(-1) != "0");
    !is_list && !is_pair
}
