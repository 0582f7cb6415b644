//! Which roots are solutions, and the answer in words.

use crate::algebra::{Condition, Expr, Rational, Relation, Value, whole};
use crate::document::{Block, Formula, Text, text};
use crate::error::Result;
use crate::explain::page::Page;
use crate::explain::words;
use crate::solve::roots::{Roots, ShownRoot};
use crate::verify::roots::Fault;

/// The answer as a sentence.
pub fn statement(roots: &Roots) -> Text {
    words::capital(text![clause(roots), "."])
}

pub fn clause(roots: &Roots) -> Text {
    let unknown = &roots.unknown;
    let mut parts: Vec<Text> = Vec::new();
    for root in &roots.roots {
        let mut part = Text::from(valued(Expr::from(unknown.clone()).into(), root));
        if let Some((polynomial, [low, high])) = &root.isolated {
            let end = |end: &Expr| {
                end.value()
                    .ok()
                    .and_then(|end| end.as_rational())
                    .map_or(end.clone(), |x| interval_end(&x))
            };
            part.push(text![
                " (the root of ",
                polynomial,
                " between ",
                end(low),
                " and ",
                end(high),
                ")"
            ]);
        }
        parts.push(
            root.when
                .iter()
                .fold(part, |part, when| text![part, ", if ", when]),
        );
    }
    let is_plain = roots.every.is_none() && roots.roots.iter().all(|root| root.when.is_none());
    parts.extend(roots.every.iter().map(|when| match when {
        Condition::All(none) if none.is_empty() => {
            text!["every value of ", unknown, " in its range is a solution"]
        }
        _ => text![
            "if ",
            when,
            ", every value of ",
            unknown,
            " in its range is a solution"
        ],
    }));
    let answer = match parts.len() {
        0 => text!["no value of ", unknown, " in its range is a solution"],
        _ if is_plain => Text::listed(parts, "or"),
        _ => parts
            .into_iter()
            .reduce(|all, part| text![all, "; ", part])
            .unwrap_or_default(),
    };
    roots.valid_when.iter().fold(answer, |answer, when| {
        text![answer, " (among the values with ", when, ")"]
    })
}

/// `start = exact ≈ decimal`, with whichever of the two say something.
fn valued(start: Formula, root: &ShownRoot) -> Formula {
    let exact = root.exact.iter().cloned().fold(start, Formula::equals);
    let (Some(shown), value) = (
        &root.decimal,
        root.exact.as_ref().and_then(|exact| exact.value().ok()),
    ) else {
        return exact;
    };
    match value {
        Some(value) if value.is_integer() => exact,
        Some(value) if decimal(shown).value().as_ref() == Ok(&value) => {
            exact.related(Relation::Equal, decimal(shown.trim_end_matches('0')))
        }
        _ => exact.about(decimal(shown)),
    }
}

pub fn decimal(digits: &str) -> Expr {
    digits
        .strip_prefix('-')
        .map_or(Expr::Decimal(digits.into()), |size| {
            -Expr::Decimal(size.into())
        })
}

/// The end of an isolating interval, as a decimal if it is one.
pub fn interval_end(x: &Rational) -> Expr {
    let places = (1..100).find(|&places| (x * whole(10).pow(places)).is_integer());
    let spelt = places
        .filter(|_| !x.is_integer())
        .map(|places| crate::algebra::decimal(x, places as usize));
    spelt
        .filter(|spelt| !spelt.contains('e'))
        .map_or(Expr::number(x.clone()), |spelt| {
            decimal(spelt.trim_end_matches('0'))
        })
}

/// Says which roots are rejected and why, and which are kept. `difference` is the general formula.
pub fn sifted(
    page: &Page<'_>,
    roots: &Roots,
    difference: Option<&Value>,
    digits: usize,
) -> Result<Vec<Block>> {
    let unknown = &roots.unknown;
    let range = words::ranges(page.instance, |symbol| symbol == unknown).pop();
    let range = range.map_or("the range".into(), |range| text!["the range ", range]);
    let (mut outside, mut fractional, mut false_roots, mut special) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    // A root with a condition or a symbol may, somewhere, be the same number as a special value.
    let all_numbers = roots.roots.iter().all(|root| root.decimal.is_some());
    for (root, fault) in &roots.proved.rejected {
        let Some(shown) = ShownRoot::of(root, &page.shaper, digits)? else {
            continue;
        };
        match (fault, shown.exact) {
            (Fault::OutOfRange, Some(exact)) => outside.push(exact),
            (Fault::NotWhole, Some(exact)) => fractional.push(exact),
            (Fault::Fails(given), Some(exact)) if given.relation != Relation::Equal => {
                false_roots.push(exact)
            }
            (Fault::Fails(_), Some(exact)) if all_numbers => special.push(exact),
            _ => {}
        }
    }
    let rejected = |roots: Vec<Expr>, one: Text, several: Text| match roots.len() {
        0 => None,
        1 => Some(text![
            "The root ",
            Text::listed(roots, "and"),
            one,
            ", so it is rejected."
        ]),
        _ => Some(text![
            "The roots ",
            Text::listed(roots, "and"),
            several,
            ", so they are rejected."
        ]),
    };
    let original = " satisfy the original equation";
    let mut sentences = Vec::from_iter(rejected(
        outside,
        text![" lies outside ", &range],
        text![" lie outside ", &range],
    ));
    sentences.extend(rejected(
        fractional,
        " is not a whole number".into(),
        " are not whole numbers".into(),
    ));
    sentences.extend(rejected(
        false_roots,
        text![" does not", original],
        text![" do not", original],
    ));
    if !special.is_empty() {
        let values = Text::listed(special, "or");
        sentences.push(text![
            "Where ",
            unknown,
            " is ",
            values,
            " the game is a special case, and the equation fails."
        ]);
    }
    for ShownRoot { exact, when, .. } in &roots.roots {
        let Some(exact) = exact else { continue };
        let there = difference.and_then(|gap| {
            Value::from(gap.numerator())
                .with(unknown, &exact.value().ok()?)
                .ok()
        });
        let is_general = there.is_some_and(|there| there.is_zero());
        sentences.push(match (when, is_general) {
            (None, true) => text!["The root ", exact, " lies in ", &range, "."],
            (None, false) => {
                text![
                    "Where ",
                    unknown,
                    " is ",
                    exact,
                    " the game is a special case, and the equation holds."
                ]
            }
            (Some(when), true) => text![
                "The root ",
                exact,
                " is a solution in range only if ",
                when,
                "."
            ],
            (Some(when), false) => text![
                "A special case adds the solution ",
                exact,
                " if ",
                when,
                "."
            ],
        });
    }
    Ok(sentences
        .into_iter()
        .reduce(|all, next| text![all, " ", next])
        .map(Block::Paragraph)
        .into_iter()
        .collect())
}
