//! Values put into a formula, with the arithmetic on the way.

use super::answer::rounded;
use super::finite::chain;

use super::page::Page;
use super::step;
use super::words::number;
use crate::algebra::atom::Assignment;
use crate::algebra::shape::length;
use crate::algebra::{Expr, SeriesKind, Value};
use crate::document::{Block, Formula, StepKind, text};
use crate::solve::finding::{General, PointValue};

/// A longer stage of arithmetic is skipped.
const LONGEST_STAGE: usize = 110;
/// A sum or a product of more terms is not written out.
const MOST_TERMS: i64 = 8;

/// The step "Put n = 5 and p = 1/3", for the quantity called `name`.
pub fn at_point(page: &Page<'_>, name: &Expr, general: &General, value: &PointValue) -> Block {
    let (point, decimals) = (&value.point, page.words.is_decimal(&value.point));
    let blocks = match value.exact.as_ref().map(|exact| (exact, &exact.formula)) {
        Err(error) => vec![Block::Paragraph(text![
            "There is no answer here: ",
            error.message(),
            "."
        ])],
        Ok((_, None)) => vec![Block::Paragraph(text!["Here ", name, " is not defined."])],
        Ok((exact, Some(result))) => {
            // A value too large to multiply out was only written into the formula, and is not worked out here either.
            let is_written =
                exact.answer.proved.general.finite().is_some_and(|proved| {
                    point.symbols.keys().any(|symbol| proved.mentions(symbol))
                });
            let is_long = is_written || length(result) > LONGEST_STAGE;
            let gives = |formula: &&Expr| {
                is_long
                    || formula
                        .value_at(point)
                        .is_ok_and(|found| result.value() == Ok(found))
            };
            let special = general
                .cases
                .iter()
                .filter(|_| !is_long)
                .filter_map(|(_, formula)| formula.as_ref())
                .find(gives);
            let shown = general
                .answer
                .proved
                .general
                .finite()
                .map(|value| page.spelt_out(&page.show(value)));
            let ordinary = shown
                .as_ref()
                .filter(|_| !is_long || general.cases.is_empty())
                .filter(gives);
            let mut line = Formula::from(name.clone());
            if let Some(written) = ordinary
                .or(special)
                .and_then(|formula| written_at(formula, point, decimals))
            {
                let depths: &[usize] = if value.decimal.is_some() && !is_long {
                    &[usize::MAX, 2, 1]
                } else {
                    &[usize::MAX]
                };
                let stages = depths
                    .iter()
                    .filter_map(|&depth| worked_below(&written, depth, decimals));
                line = stages
                    .filter(|stage| length(stage) <= LONGEST_STAGE)
                    .fold(line, Formula::equals);
            }
            if !is_long || value.decimal.is_none() {
                line = line.equals(result.clone());
            }
            let note = match (ordinary, &exact.valid_when) {
                (_, Some(condition)) => Some(text!["Where ", condition, ":"]),
                (None, None) if general.valid_when.is_some() => Some(
                    "This lies outside the range of the formula, so the game is solved afresh."
                        .into(),
                ),
                (None, None) if special.is_some() => {
                    Some("This is a special case, with its own formula.".into())
                }
                _ => None,
            };
            note.map(Block::Paragraph)
                .into_iter()
                .chain([chain(rounded(line, value.decimal.as_deref()))])
                .collect()
        }
    };
    step(
        StepKind::Evaluate,
        text!["Put ", page.words.point(point), "."],
        blocks,
    )
}

/// The formula with the point's values in place of its symbols, and no arithmetic done but in exponents.
fn written_at(formula: &Expr, point: &Assignment, decimals: bool) -> Option<Expr> {
    let worked_out = |part: &Expr| {
        part.value_at(point)
            .ok()
            .map(|value| number(&value, decimals))
    };
    match formula {
        Expr::Symbol(_) | Expr::Indexed(..) => worked_out(formula),
        Expr::Power(base, exponent) => {
            Some(written_at(base, point, decimals)?.pow(worked_out(exponent)?))
        }
        Expr::Series(series) => {
            let [from, to] =
                [&series.from, &series.to].map(|end| end.value_at(point).ok()?.as_i64());
            let (from, to) = from
                .zip(to)
                .filter(|(from, to)| to.saturating_sub(*from) < MOST_TERMS)?;
            let term = |index: i64| {
                let mut point = point.clone();
                point
                    .symbols
                    .insert(series.index.clone(), Value::from(index));
                written_at(&series.term, &point, decimals)
            };
            let terms = (from..=to).map(term).collect::<Option<Vec<_>>>()?;
            Some(if series.kind == SeriesKind::Sum {
                Expr::sum(terms)
            } else {
                Expr::product(terms)
            })
        }
        _ => rebuilt(formula, |child| written_at(child, point, decimals)),
    }
}

/// The formula with every part that lies `depth` levels down worked out.
fn worked_below(formula: &Expr, depth: usize, decimals: bool) -> Option<Expr> {
    match depth.checked_sub(1) {
        None => formula.value().ok().map(|value| number(&value, decimals)),
        Some(_) if matches!(formula, Expr::Negative(_)) => {
            rebuilt(formula, |child| worked_below(child, depth, decimals))
        }
        Some(deeper) => rebuilt(formula, |child| worked_below(child, deeper, decimals)),
    }
}

/// The formula around changed children, tidied.
fn rebuilt(formula: &Expr, change: impl Fn(&Expr) -> Option<Expr>) -> Option<Expr> {
    let mut parts = formula
        .children()
        .into_iter()
        .map(change)
        .collect::<Option<Vec<_>>>()?
        .into_iter();
    Some(
        formula
            .map(|child| parts.next().unwrap_or_else(|| child.clone()))
            .tidied(),
    )
}
