//! A game with too many unknowns to solve by hand: the general equation, a table of values and the result.

use std::collections::{BTreeMap, BTreeSet};

use super::pattern::{Pattern, general_equations};
use super::study::{Study, total_of};
use crate::algebra::roots::decimal_of;
use crate::algebra::shape::length;
use crate::algebra::{Expr, Value};
use crate::document::{Block, Formula, StepKind, Table, Text, text};
use crate::error::Result;
use crate::explain::page::{Page, Working};
use crate::explain::step;
use crate::model::{Branch, Position, Target, Total, Visit};
use crate::solve;
use crate::verify::Measure;

/// A table shows every position up to this many, and otherwise the first few.
const MOST_ROWS: usize = 24;
const FIRST_ROWS: usize = 10;
/// A longer value is shown as a decimal, or not at all.
const LONGEST_CELL: usize = 45;
const MOST_TERMS: usize = 8;
/// A general equation is checked at every position, so it is sought only among this many.
pub(super) const MOST_CHECKED: usize = 20_000;

pub fn work(
    page: &mut Page<'_>,
    study: &Study<'_>,
    measure: &Measure,
    name: Option<Expr>,
    working: &mut Working,
) -> Result<Expr> {
    let start = study.chain.position(0);
    let name = name.map_or_else(|| page.words.typed_measure(measure, &start), Ok)?;
    let value = study.value(measure, 0)?;
    page.know(&name, value.clone());
    let count = study.steps().count();
    let named = text![
        format!("Play can reach {count} positions. Each has an unknown: "),
        page.words.measure(measure),
        " from there. That is too many to solve for by hand, so we show the pattern of the equations, and \
         their solution."
    ];
    let mut unknowns = vec![Block::Paragraph(named)];
    let mut equations = vec![Block::Paragraph(principle(page, measure))];
    match general_equations(page, study, measure)? {
        Some(Pattern {
            meanings,
            lines,
            ends,
        }) => {
            unknowns.push(Block::Display(meanings));
            equations.extend([
                Block::Paragraph("Wherever play goes on, this reads".into()),
                Block::Display(lines),
            ]);
            if !ends.is_empty() {
                equations.push(Block::Paragraph(text![
                    "At the ends, ",
                    Text::listed(ends, "and"),
                    "."
                ]));
            }
        }
        None => equations.extend(first_equation(page, study, measure)?),
    }
    let mut solved = vec![Block::Paragraph(
        "Eliminate the unknowns one at a time, in exact arithmetic. That working is left out."
            .into(),
    )];
    solved.extend(values(page, study, measure)?);
    solved.extend([
        Block::Paragraph("At the start,".into()),
        Block::Display(vec![Formula::equation(name.clone(), page.show(&value))]),
    ]);
    working.steps.extend([
        step(StepKind::Unknowns, "Name the unknowns.", unknowns),
        step(
            StepKind::Equations,
            format!("Condition on the next {}.", page.words.step()),
            equations,
        ),
        step(StepKind::Solve, "Solve the equations.", solved),
    ]);
    let mut check = Text::from(
        "The values found satisfy the equation of every position, including those not shown.",
    );
    if study.surely_ends()? && !matches!(measure, Measure::Generating { .. }) {
        check.push(" The game ends with probability 1, so there is no other solution.");
    }
    working.note(check);
    Ok(name)
}

fn principle(page: &Page<'_>, measure: &Measure) -> Text {
    let words = &page.words;
    let average = "average of the unknowns that its moves lead to, each weighted by the probability of the move";
    match measure {
        Measure::Chance(event) => text![
            "A position's unknown is the ",
            average,
            ". An ending counts as 1 if ",
            words.event(event),
            ", and otherwise as 0."
        ],
        Measure::Moment {
            total: Total::Steps,
            order: 1,
            on: None,
        } => {
            text![
                "A position's unknown is 1, for the ",
                words.step(),
                " itself, plus the ",
                average,
                ". An ending counts as 0."
            ]
        }
        Measure::Moment { .. } => text![
            "A position's unknown is what its next move adds to it on average, plus the ",
            average,
            ". An ending counts as 0."
        ],
        Measure::Generating { z, .. } => text![
            "A position's unknown is ",
            page.show(z),
            " times the ",
            average,
            "."
        ],
    }
}

/// The right side of a visit's equation, where `unknown` names a position's. `None` if it needs other measures too.
pub(super) fn right_side(
    page: &mut Page<'_>,
    measure: &Measure,
    visit: &Visit,
    unknown: &mut dyn FnMut(&Position) -> Option<Expr>,
) -> Option<Expr> {
    if matches!(
        measure,
        Measure::Moment { order: 2.., .. } | Measure::Moment { on: Some(_), .. }
    ) || visit.branches.len() > MOST_TERMS
    {
        return None;
    }
    let term = |branch: &Branch| {
        let onward = match &branch.target {
            Target::Position(next) => unknown(next)?,
            Target::Outcome(outcome) => Expr::integer(u8::from(
                measure.order() == 0 && measure.counts(Some(outcome)),
            )),
        };
        let gain = if let Some(Total::Tally(tally)) = total_of(measure) {
            page.show(&branch.gains[tally])
        } else {
            Expr::integer(0)
        };
        Some(page.arisen(&branch.written) * (gain + onward))
    };
    let average = Expr::sum(
        visit
            .branches
            .iter()
            .map(term)
            .collect::<Option<Vec<_>>>()?,
    );
    Some(match measure {
        Measure::Moment {
            total: Total::Steps,
            ..
        } if visit.is_step => Expr::integer(1) + average,
        Measure::Generating { z, .. } if visit.is_step => page.show(z) * average,
        _ => average,
    })
}

/// The equation of the first position at which a step is taken.
fn first_equation(page: &mut Page<'_>, study: &Study<'_>, measure: &Measure) -> Result<Vec<Block>> {
    let Some(first) = study
        .steps()
        .next()
        .map(|index| study.chain.position(index))
    else {
        return Ok(Vec::new());
    };
    let visit = study.instance.visit(&first)?;
    let mut names = BTreeMap::new();
    let targets = visit.branches.iter().filter_map(|branch| {
        if let Target::Position(next) = &branch.target {
            Some(next)
        } else {
            None
        }
    });
    for position in targets.take(MOST_TERMS).chain([&first]) {
        let Some(index) = study.chain.index_of(position) else {
            continue;
        };
        let name = page.words.typed_measure(measure, position)?;
        page.know(&name, study.value(measure, index)?);
        names.insert(position.clone(), name);
    }
    let Some(right) = right_side(page, measure, &visit, &mut |next| names.get(next).cloned())
    else {
        return Ok(Vec::new());
    };
    let line = page.check(Formula::equation(names[&first].clone(), right))?;
    Ok(vec![
        Block::Paragraph("For example, at the start,".into()),
        Block::Display(vec![line]),
    ])
}

/// A table of the values, with one row for each group of alike positions.
fn values(page: &Page<'_>, study: &Study<'_>, measure: &Measure) -> Result<Vec<Block>> {
    let mut rows: Vec<usize> = study.steps().collect();
    let count = rows.len();
    if count <= MOST_CHECKED {
        let (classes, mut seen) = (
            solve::finite::classes(&study.chain, measure),
            BTreeSet::new(),
        );
        rows.retain(|&index| seen.insert(classes[index]));
    }
    let groups = rows.len();
    if groups > MOST_ROWS {
        rows.truncate(FIRST_ROWS);
    } else {
        rows.sort_by_key(|&index| study.chain.position(index));
    }
    let mut table = Table {
        header: vec!["Position".into(), "Value".into()],
        rows: Vec::new(),
    };
    for index in rows {
        if let Some(cell) = cell(page, &study.value(measure, index)?) {
            table.rows.push(vec![
                page.words.description(&study.chain.position(index))?,
                cell,
            ]);
        }
    }
    let merged = if groups < count {
        format!("Positions from which play goes on alike share a value, which leaves {groups}. ")
    } else {
        String::new()
    };
    let told = match table.rows.len() {
        0 => return Ok(Vec::new()),
        shown if shown == groups => format!("{merged}The values are these."),
        shown => format!(
            "{merged}The table shows {shown} values near the start, and leaves out {}.",
            groups - shown
        ),
    };
    Ok(vec![Block::Paragraph(told.into()), Block::Table(table)])
}

fn cell(page: &Page<'_>, value: &Value) -> Option<Text> {
    let exact = (value.words() <= LONGEST_CELL)
        .then(|| page.show(value))
        .filter(|exact| length(exact) <= LONGEST_CELL);
    // A value just short of a whole number needs more places to tell it from that.
    let is_telling = |decimal: &String| {
        decimal.trim_end_matches('0').len() > decimal.find('.').map_or(0, |point| point + 1)
    };
    let mut decimals = (page.digits..page.digits + 8).map_while(|digits| decimal_of(value, digits));
    match (
        exact,
        decimals
            .find(is_telling)
            .or_else(|| decimal_of(value, page.digits)),
    ) {
        (Some(exact), None) => Some(exact.into()),
        (Some(exact), Some(_)) if length(&exact) <= LONGEST_CELL / 3 => Some(exact.into()),
        (_, decimal) => decimal.map(|decimal| text!["about ", Expr::Decimal(decimal)]),
    }
}
