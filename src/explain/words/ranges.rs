//! The parameters' ranges and values, as a reader would state them.

use num_traits::Signed;

use super::Words;
use crate::algebra::atom::Assignment;
use crate::algebra::range::Bound;
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Int, Rational, Relation, Symbol, Value, decimal};
use crate::document::{Formula, Text};
use crate::model::Instance;

/// A decimal with more places than this is shown as a fraction.
const MOST_PLACES: usize = 8;

/// `0 < p < 1` and `n ≥ 2`, for each parameter that is still open and that `wanted` accepts.
pub fn ranges(instance: &Instance<'_>, wanted: impl Fn(&Symbol) -> bool) -> Vec<Formula> {
    let below = |bound: &Bound| {
        if bound.included {
            Relation::LessOrEqual
        } else {
            Relation::Less
        }
    };
    let point = &instance.point;
    let open = instance.game.parameters.iter().filter(|parameter| {
        let symbol = &parameter.symbol;
        wanted(symbol)
            && !point.symbols.contains_key(symbol)
            && !point.families.contains_key(symbol)
    });
    open.filter_map(|parameter| {
        let range = instance.domain.range(&parameter.symbol)?;
        let name = match parameter.family {
            Some(_) => Expr::Indexed(parameter.symbol.clone(), vec![Symbol::integer("i").into()]),
            None => parameter.symbol.clone().into(),
        };
        Some(match (&range.low, &range.high) {
            (Some(low), Some(high)) => Formula::from(plain(&low.value))
                .related(below(low), name)
                .related(below(high), plain(&high.value)),
            (Some(low), None) => {
                Formula::from(name).related(below(low).reversed(), plain(&low.value))
            }
            (None, Some(high)) => Formula::from(name).related(below(high), plain(&high.value)),
            (None, None) => return None,
        })
    })
    .collect()
}

/// "n = 5 and p = 1/3".
pub fn assignment(point: &Assignment) -> Text {
    spelt(point, &plain)
}

impl Words<'_> {
    /// The same, in decimals if the file gives the values so.
    pub fn point(&self, point: &Assignment) -> Text {
        spelt(point, &|value| number(value, self.is_decimal(point)))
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

/// A value; as a decimal if that is wanted, and a short one is exact.
pub fn number(value: &Value, as_decimal: bool) -> Expr {
    let exact = |x: Rational| {
        let places = (0..=MOST_PLACES)
            .find(|&places| (Int::from(10).pow(places) % x.denom()).is_zero())
            .filter(|&places| places > 0)?;
        let size = Expr::Decimal(decimal(&x.abs(), places).trim_end_matches('0').to_owned());
        Some(if x.is_negative() { -size } else { size })
    };
    value
        .as_rational()
        .filter(|_| as_decimal)
        .and_then(exact)
        .unwrap_or_else(|| plain(value))
}

fn spelt(point: &Assignment, shown: &dyn Fn(&Value) -> Expr) -> Text {
    let symbols = point
        .symbols
        .iter()
        .map(|(symbol, value)| Formula::equation(symbol.clone().into(), shown(value)));
    let members = point.families.iter().flat_map(|(family, values)| {
        values.iter().zip(1..).map(move |(value, index)| {
            Formula::equation(
                Expr::Indexed(family.clone(), vec![Expr::integer(index)]),
                shown(value),
            )
        })
    });
    Text::listed(symbols.chain(members), "and")
}
