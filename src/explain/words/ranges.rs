//! The parameters' ranges and values, as a reader would state them.

use super::game::Words;
use crate::algebra::atom::Assignment;
use crate::algebra::{Expr, Symbol};
use crate::document::{Checked, Text, number};
use crate::model::Instance;

/// `0 < p < 1` and `n ≥ 2`, for each parameter that is still open and that `wanted` accepts.
pub fn ranges(instance: &Instance<'_>, wanted: impl Fn(&Symbol) -> bool) -> Vec<Checked> {
    let symbols = instance
        .game
        .parameters
        .iter()
        .map(|parameter| &parameter.symbol);
    symbols
        .filter(|symbol| wanted(symbol))
        .filter_map(|symbol| Checked::range(symbol, &instance.domain))
        .collect()
}

/// "n = 5 and p = 1/3".
pub fn assignment(point: &Assignment) -> Text {
    Text::listed(Checked::coordinates(point, false), "and")
}

impl Words<'_> {
    /// The same, in decimals if the file gives the values so.
    pub fn point(&self, point: &Assignment) -> Text {
        Text::listed(Checked::coordinates(point, self.is_decimal(point)), "and")
    }

    /// Whether each value of the point that is not whole stands in the file as a decimal, and some value does.
    pub fn is_decimal(&self, point: &Assignment) -> bool {
        let values = point
            .symbols
            .values()
            .chain(point.families.values().flatten());
        let mut broken = values.filter(|value| value.as_i64().is_none()).peekable();
        let is_typed = |value| match number(value, true).split_sign() {
            (_, Expr::Decimal(digits)) => self.instance.game.source.text.contains(&digits),
            _ => false,
        };
        broken.peek().is_some() && broken.all(is_typed)
    }
}
