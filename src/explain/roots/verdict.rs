//! Which roots are solutions.

use crate::algebra::{Condition, Relation, Value};
use crate::document::{Block, CheckedCondition, Text, paragraph, text};
use crate::error::Result;
use crate::explain::draft::Draft;
use crate::explain::words;
use crate::solve::roots::{Roots, ShownRoot};
use crate::verify::roots::{Rejection, Root};

/// Says which roots are rejected and why, and which are kept. `difference` is the general formula.
pub fn sifted(page: &Draft<'_>, roots: &Roots, difference: Option<&Value>) -> Result<Vec<Block>> {
    let unknown = &roots.unknown;
    let range = words::ranges(page.instance, |symbol| symbol == unknown).pop();
    let range = range.map_or("the range".into(), |range| text!["the range ", range]);
    let (mut outside, mut fractional, mut false_roots, mut special) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    // A root with a condition or a symbol may, somewhere, be the same number as a special value.
    let all_numbers = roots.roots.iter().all(|root| root.decimal.is_some());
    for (root, fault) in &roots.proved.rejected {
        let Some(shown) = ShownRoot::of(root, &page.shaper, page.digits)? else {
            continue;
        };
        match (fault, shown.exact) {
            (Rejection::OutOfRange, Some(exact)) => outside.push(exact),
            (Rejection::NotWhole, Some(exact)) => fractional.push(exact),
            (Rejection::Fails(given), Some(exact)) if given.relation != Relation::Equal => {
                false_roots.push(exact)
            }
            (Rejection::Fails(_), Some(exact)) if all_numbers => special.push(exact),
            _ => {}
        }
    }
    let original = "not satisfy the original equation";
    let reasons = [
        (
            outside,
            text!["lies outside ", &range],
            text!["lie outside ", &range],
        ),
        (
            fractional,
            "is not a whole number".into(),
            "are not whole numbers".into(),
        ),
        (
            false_roots,
            text!["does ", original],
            text!["do ", original],
        ),
    ];
    let mut sentences = Vec::new();
    for (roots, one, several) in reasons {
        match &roots[..] {
            [] => {}
            [root] => sentences.push(text!["The root ", root, " ", one, ", so it is rejected."]),
            _ => sentences.push(text![
                "The roots ",
                Text::listed(roots, "and"),
                " ",
                several,
                ", so they are rejected."
            ]),
        }
    }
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
    for exact in roots.roots.iter().filter_map(|root| root.exact.as_ref()) {
        let value = page.value(exact)?;
        let mut regions = Vec::new();
        for solution in roots
            .proved
            .solutions
            .iter()
            .filter(|solution| solution.root == Root::Exact(value.clone()))
        {
            for region in &solution.when {
                let parts = region
                    .iter()
                    .map(|part| page.condition(part))
                    .collect::<Result<_>>()?;
                regions.push(CheckedCondition::joined(parts, Condition::All));
            }
        }
        // A region without constraints is the whole range.
        let when = regions
            .into_iter()
            .collect::<Option<_>>()
            .and_then(|all| CheckedCondition::joined(all, Condition::Any));
        let there =
            difference.and_then(|gap| Value::from(gap.numerator()).with(unknown, &value).ok());
        let is_general = there.is_some_and(|there| there.is_zero());
        sentences.push(match (when, is_general) {
            (None, true) => text!["The root ", exact, " lies in ", &range, "."],
            (None, false) => text![
                "Where ",
                unknown,
                " is ",
                exact,
                " the game is a special case, and the equation holds."
            ],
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
    Ok(Vec::from_iter(
        (!sentences.is_empty()).then(|| paragraph![words::joined(sentences, " ")]),
    ))
}
