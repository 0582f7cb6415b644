//! Values and domains from text, for tests. The letters i to n are whole numbers.

use super::{Bound, Constraint, Domain};
use crate::algebra::atom::{Assignment, testing::expr};
use crate::algebra::{Relation, Value};

/// Reads constraints such as `0 < p, p < 1, n != 2`, and declares their symbols in order of appearance.
pub fn domain(text: &str) -> Domain {
    use Relation::*;
    let relations = [
        ("<=", LessOrEqual),
        (">=", GreaterOrEqual),
        ("!=", NotEqual),
        ("==", Equal),
        ("<", Less),
        (">", Greater),
    ];
    let mut domain = Domain::default();
    for part in text.split_terminator(',') {
        let split = |&(sign, relation): &(&str, Relation)| Some((part.split_once(sign)?, relation));
        let ((left, right), given) = relations.iter().find_map(split).expect(part);
        let value = value(left) - value(right);
        for symbol in value.symbols() {
            domain.declare(
                symbol.clone(),
                domain.range(&symbol).cloned().unwrap_or_default(),
            );
        }
        // A comparison of a symbol with a number is an end of its range, as it would be in a game.
        let (name, number, relation) = if right.trim().parse::<i64>().is_ok() {
            (left, right, given)
        } else {
            (right, left, given.reversed())
        };
        let symbol = value
            .symbols()
            .pop_first()
            .filter(|symbol| symbol.name() == name.trim());
        match (symbol, number.trim().parse::<i64>()) {
            (Some(symbol), Ok(end)) if !matches!(relation, Equal | NotEqual) => {
                let mut range = domain.range(&symbol).cloned().unwrap_or_default();
                let side = if matches!(relation, Less | LessOrEqual) {
                    &mut range.high
                } else {
                    &mut range.low
                };
                *side = Some(Bound {
                    value: end.into(),
                    included: matches!(relation, LessOrEqual | GreaterOrEqual),
                });
                domain.declare(symbol, range);
            }
            _ => domain.assume(Constraint {
                value,
                relation: given,
            }),
        }
    }
    domain
}

/// A series is not cut off where its range runs backwards, as the atoms of a normal form are not.
pub fn value(text: &str) -> Value {
    expr(text)
        .value_if_defined(&Assignment::default(), &Domain::default())
        .expect(text)
}
