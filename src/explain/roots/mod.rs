//! Worked solutions for `solve … for`: from the equation to the roots that lie in range.
//!
//! This file clears the denominators, `factor` solves what is left, and `verdict` says which roots are solutions.

mod factor;
mod verdict;

use super::draft::{Draft, optional};
use super::results::{asked_equation, clause, sides_of};
use super::words;
use crate::algebra::atom::Assignment;
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Relation, Symbol, Value, engine};
use crate::document::{Block, StepKind, Text, paragraph, text};
use crate::error::Result;
use crate::solve::finding::{Finding, General};
use crate::solve::roots::Roots;

/// The steps that follow the working of the equation's quantities, up to the answer. `sides` is the left side
/// less the right, with each quantity's formula in its place; without it, there is only the answer.
pub fn closing(page: &mut Draft<'_>, finding: &Finding, sides: Option<Expr>) -> Result<Vec<Block>> {
    let (instance, question) = (page.instance, &finding.question);
    let Some(unknown) = &question.solve_for else {
        return Ok(Vec::new());
    };
    let asked = asked_equation(&instance.query(question)?);

    let (mut blocks, mut answers) = (Vec::new(), Vec::new());
    let at_points = finding
        .values
        .iter()
        .filter(|at| !at.point.is_empty())
        .map(|at| (at.point.clone(), &at.roots, &at.exact));
    for (point, roots, exact) in [(Assignment::default(), &finding.roots, &finding.general)]
        .into_iter()
        .chain(at_points)
    {
        let given = (!point.is_empty()).then(|| words::assignment(&point));
        if let (Some(Ok(roots)), Some(sides), Ok(exact)) = (roots, &sides, exact) {
            if point == instance.point {
                let steps = optional(working(page, &asked, sides_of(sides), roots, exact))?;
                blocks.extend(steps.map(|steps| {
                    Block::step(StepKind::Solve, text!["Solve for ", unknown, "."], steps)
                }));
            } else if let (true, Some(Err(_)), Some(given)) =
                (instance.point.is_empty(), &finding.roots, &given)
                && let [Ok(left), Ok(right)] =
                    sides_of(&page.spelt_out(sides)).map(|side| side.value_at(&point))
            {
                let there = instance.game.at(&point)?;
                let mut page = page.for_instance(&there)?;
                let (sides, title) = (
                    [page.show(&left), page.show(&right)],
                    text!["Put ", given, ", and solve for ", unknown, "."],
                );
                let steps = optional(working(&mut page, &asked, sides, roots, exact))?;
                blocks.extend(steps.map(|steps| Block::step(StepKind::Solve, title, steps)));
            }
        }
        let answer = match roots {
            Some(Ok(roots)) => clause(roots),
            Some(Err(error)) if given.is_some() || finding.values.is_empty() => {
                error.message().into()
            }
            _ => continue,
        };
        answers.push(Block::Paragraph(match given {
            Some(given) => text!["With ", given, ": ", answer, "."],
            None => words::capital(text![answer, "."]),
        }));
    }
    blocks.push(Block::step(StepKind::Answer, "Answer.", answers));
    Ok(blocks)
}

/// `exact` is the proved difference of the sides.
fn working(
    page: &mut Draft<'_>,
    asked: &Text,
    written: [Expr; 2],
    roots: &Roots,
    exact: &General,
) -> Result<Vec<Block>> {
    page.suppose(&[]);
    let (unknown, difference) = (&roots.unknown, exact.answer.proved.general.finite());
    let (Ok(left), Ok(right), Some(gap)) =
        (page.value(&written[0]), page.value(&written[1]), difference)
    else {
        return Ok([
            vec![paragraph!["We need ", asked, "."]],
            verdict::sifted(page, roots, difference)?,
        ]
        .concat());
    };
    let mut blocks = vec![
        paragraph!["We need ", asked, ", that is"],
        page.to_solve(written.clone(), gap)?,
    ];
    if gap.is_zero() {
        blocks.push(paragraph![
            "The two sides are the same, whatever ",
            unknown,
            " is."
        ]);
    } else {
        let lowest = [(&written[0], &left), (&written[1], &right)]
            .map(|(form, value)| in_lowest_terms(page, form, value, unknown));
        if lowest != written {
            blocks.extend([
                paragraph!["In lowest terms this is"],
                page.to_solve(lowest, gap)?,
            ]);
        }
        blocks.extend(cleared(page, [&left, &right], gap, unknown)?);
        blocks.extend(factor::solved(page, &gap.numerator(), roots)?);
    }
    blocks.extend(verdict::sifted(page, roots, difference)?);
    Ok(blocks)
}

/// A side as one fraction in lowest terms, unless its denominator can be seen already.
fn in_lowest_terms(page: &Draft<'_>, form: &Expr, value: &Value, unknown: &Symbol) -> Expr {
    let bottom = positive(page, value.denominator().into());
    let shows_it = |shown: &Expr| {
        page.value(shown)
            .ok()
            .and_then(|shown| shown.checked_div(&bottom))
            .is_some_and(|ratio| ratio.is_rational())
    };
    if !bottom.mentions(unknown) || matches!(form, Expr::Quotient(_, shown) if shows_it(shown)) {
        return form.clone();
    }
    whole_form(page, &(value * &bottom)) / whole_form(page, &bottom)
}

/// A polynomial's short form, unless that brings back the fraction that is being cleared.
fn whole_form(page: &Draft<'_>, value: &Value) -> Expr {
    let short = page.show(value);
    if short.any(&|part| matches!(part, Expr::Quotient(..))) {
        plain(value)
    } else {
        short
    }
}

fn positive(page: &Draft<'_>, value: Value) -> Value {
    if page.instance.domain.proves(&value, Relation::LessOrEqual) {
        -value
    } else {
        value
    }
}

/// Multiplies both sides by their least common denominator, if that holds the unknown.
fn cleared(
    page: &Draft<'_>,
    [left, right]: [&Value; 2],
    gap: &Value,
    unknown: &Symbol,
) -> Result<Vec<Block>> {
    let (first, second) = (left.denominator(), right.denominator());
    let common = first
        .quotient(&engine::gcd(&first, &second))
        .unwrap_or(first);
    let multiplier = positive(page, Value::from(&common * &second));
    if !multiplier.mentions(unknown) {
        return Ok(Vec::new());
    }
    let shown = whole_form(page, &multiplier);
    let reason = text![
        "Multiply both sides by ",
        &shown,
        ", ",
        page.why_not_zero(&shown)?,
        "."
    ];
    let sides = [left, right].map(|side| whole_form(page, &(side * &multiplier)));
    Ok(vec![
        Block::Paragraph(reason),
        page.to_solve(sides, &(gap * multiplier))?,
    ])
}
