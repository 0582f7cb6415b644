//! Values written into a formula, which keeps its shape.

use crate::algebra::atom::Assignment;
use crate::algebra::shape::plain;
use crate::algebra::{Condition, Expr};

/// The parts that no symbol is left in are worked out. `None` if one of them is undefined.
pub fn put(expr: &Expr, point: &Assignment) -> Option<Expr> {
    if *expr == Expr::Infinity {
        return Some(Expr::Infinity);
    }
    if !is_open(expr, point) {
        return expr.value_at(point).ok().map(|value| plain(&value));
    }
    // A family's members cannot be written into a sum over them.
    if matches!(expr, Expr::Indexed(family, _) if point.families.contains_key(family)) {
        return None;
    }
    let mut parts = expr
        .children()
        .into_iter()
        .map(|child| put(child, point))
        .collect::<Option<Vec<_>>>()?
        .into_iter();
    let put = expr.map(|child| parts.next().unwrap_or_else(|| child.clone()));
    (!matches!(&put, Expr::Quotient(_, bottom) if bottom.is_zero())).then(|| put.tidied())
}

pub fn put_condition(condition: &Condition, point: &Assignment) -> Option<Condition> {
    let all = |parts: &[Condition]| {
        parts
            .iter()
            .map(|part| put_condition(part, point))
            .collect::<Option<_>>()
    };
    Some(match condition {
        Condition::Compare(left, relation, right) => {
            Condition::Compare(put(left, point)?, *relation, put(right, point)?)
        }
        Condition::All(parts) => Condition::All(all(parts)?),
        Condition::Any(parts) => Condition::Any(all(parts)?),
    })
}

fn is_open(expr: &Expr, point: &Assignment) -> bool {
    expr.any(&|part| match part {
        Expr::Symbol(symbol) => !point.symbols.contains_key(symbol),
        Expr::Indexed(family, _) => !point.families.contains_key(family),
        _ => *part == Expr::Infinity,
    })
}
