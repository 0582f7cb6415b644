//! Worked solutions for `solve … for`: from the equation to the roots that lie in range.

mod factor;
mod verdict;

pub use verdict::statement;

use super::page::Page;
use super::words;
use crate::algebra::atom::Assignment;
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Relation, Symbol, Value, engine};
use crate::document::{Block, Formula, Step, StepKind, text};
use crate::error::Result;
use crate::solve::finding::Finding;
use crate::solve::roots::Roots;

/// `left = right`, from a formula that is the left side less the right.
pub fn equation(difference: &Expr) -> Formula {
    let (left, right) = sides_of(difference);
    Formula::equation(left, right)
}

fn sides_of(difference: &Expr) -> (Expr, Expr) {
    match difference {
        Expr::Sum(terms) => match &terms[..] {
            [left @ .., Expr::Negative(right)] => (Expr::sum(left.to_vec()), (**right).clone()),
            _ => (difference.clone(), Expr::integer(0)),
        },
        _ => (difference.clone(), Expr::integer(0)),
    }
}

/// The steps that follow the working of the equation's quantities, up to the answer. `sides` is the left side
/// less the right, with each quantity's formula in its place.
pub fn closing(
    page: &mut Page<'_>,
    finding: &Finding,
    sides: Expr,
    digits: usize,
) -> Result<Vec<Block>> {
    let (instance, question) = (page.instance, &finding.question);
    let Some(unknown) = &question.solve_for else {
        return Ok(Vec::new());
    };
    let asked = equation(&instance.query(question)?.formula);
    let is_general = instance.point == Assignment::default();
    let (mut blocks, mut answers) = (Vec::new(), Vec::new());
    let step = |title, blocks| Block::Step(Step::new(StepKind::Solve, title, blocks));
    let at_points = finding
        .values
        .iter()
        .map(|at| (at.point.clone(), &at.roots));
    let all = [(Assignment::default(), &finding.roots)].into_iter();
    for (point, roots) in all.chain(at_points.filter(|(point, _)| *point != Assignment::default()))
    {
        let given = (point != Assignment::default()).then(|| words::assignment(&point));
        let answer = match roots {
            Some(Ok(roots)) if point == instance.point => {
                blocks.push(step(
                    text!["Solve for ", unknown, "."],
                    working(page, &asked, &sides, roots, digits)?,
                ));
                verdict::clause(roots)
            }
            Some(Ok(roots)) => {
                if let (true, Some(Err(_)), Some(given)) = (is_general, &finding.roots, &given)
                    && let Some(values) = sides_at(&page.spelt_out(&sides), &point)
                {
                    let there = instance.game.at(&point)?;
                    let mut page = page.for_instance(&there)?;
                    let [left, right] = values.map(|side| page.show(&side));
                    let sides = Expr::Sum(vec![left, Expr::Negative(Box::new(right))]);

                    let title = text!["Put ", given, ", and solve for ", unknown, "."];
                    blocks.push(step(
                        title,
                        working(&mut page, &asked, &sides, roots, digits)?,
                    ));
                }
                verdict::clause(roots)
            }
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
    blocks.push(Block::Step(Step::new(StepKind::Answer, "Answer.", answers)));
    Ok(blocks)
}

fn sides_at(difference: &Expr, point: &Assignment) -> Option<[Value; 2]> {
    let (left, right) = sides_of(difference);
    Some([left.value_at(point).ok()?, right.value_at(point).ok()?])
}

fn working(
    page: &mut Page<'_>,
    asked: &Formula,
    sides: &Expr,
    roots: &Roots,
    digits: usize,
) -> Result<Vec<Block>> {
    let written = <[Expr; 2]>::from(sides_of(sides));
    let mut blocks = vec![
        Block::Paragraph(text!["We need ", asked, ", that is"]),
        Block::Display(vec![equation(sides)]),
    ];
    let mut difference = None;
    if let (Ok(left), Ok(right)) = (page.value(&written[0]), page.value(&written[1])) {
        let gap = difference.insert(&left - &right);
        if gap.is_zero() {
            blocks.push(Block::Paragraph(text![
                "The two sides are the same, whatever ",
                &roots.unknown,
                " is."
            ]));
        } else {
            blocks.extend(reduced(page, &written, [&left, &right], &roots.unknown));
            blocks.extend(cleared(page, &left, &right, &roots.unknown)?);
            blocks.extend(factor::solved(page, &gap.numerator(), roots, digits)?);
        }
    }
    blocks.extend(verdict::sifted(page, roots, difference.as_ref(), digits)?);
    Ok(blocks)
}

/// Writes each side as one fraction in lowest terms, unless its denominator can be seen already.
fn reduced(
    page: &Page<'_>,
    written: &[Expr; 2],
    values: [&Value; 2],
    unknown: &Symbol,
) -> Vec<Block> {
    let [left, right] = [0, 1].map(|side| {
        let (form, value) = (&written[side], values[side]);
        let bottom = positive(page, value.denominator().into());
        let shows_it = |shown: &Expr| {
            page.value(shown)
                .ok()
                .and_then(|shown| shown.checked_div(&bottom))
                .is_some_and(|ratio| ratio.is_rational())
        };
        if !bottom.mentions(unknown) || matches!(form, Expr::Quotient(_, shown) if shows_it(shown))
        {
            return form.clone();
        }
        whole_form(page, &(value * &bottom)) / whole_form(page, &bottom)
    });
    if left == written[0] && right == written[1] {
        return Vec::new();
    }
    vec![
        Block::Paragraph("In lowest terms this is".into()),
        Block::Display(vec![Formula::equation(left, right)]),
    ]
}

/// A polynomial's short form, unless that brings back the fraction that is being cleared.
fn whole_form(page: &Page<'_>, value: &Value) -> Expr {
    let short = page.show(value);
    if short.any(&|part| matches!(part, Expr::Quotient(..))) {
        plain(value)
    } else {
        short
    }
}

fn positive(page: &Page<'_>, value: Value) -> Value {
    if page.instance.domain.proves(&value, Relation::LessOrEqual) {
        -value
    } else {
        value
    }
}

/// Multiplies both sides by their least common denominator, if that holds the unknown.
fn cleared(page: &Page<'_>, left: &Value, right: &Value, unknown: &Symbol) -> Result<Vec<Block>> {
    let (first, second) = (left.denominator(), right.denominator());
    let common = engine::divide(&first, &engine::gcd(&first, &second)).unwrap_or(first);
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
    let result = Formula::equation(
        whole_form(page, &(left * &multiplier)),
        whole_form(page, &(right * &multiplier)),
    );
    Ok(vec![Block::Paragraph(reason), Block::Display(vec![result])])
}
