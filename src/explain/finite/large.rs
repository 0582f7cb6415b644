//! A game with too many unknowns to solve by hand: the general equation, a table of values and the result.

use std::collections::{BTreeMap, BTreeSet};

use super::general::{MOST_CHECKED, MOST_TERMS, general_equations, right_side};
use super::measures::FiniteSteps;
use super::proved::ProvedChain;
use crate::algebra::roots::decimal_of;
use crate::algebra::shape::length;
use crate::algebra::{Expr, Value};
use crate::document::{Block, StepKind, Table, Text, paragraph, text};
use crate::equation::Measure;
use crate::error::Result;
use crate::explain::draft::Draft;
use crate::sort::Arrange;

use crate::model::{Target, Total};
use crate::solve;

/// A table shows every position up to this many, and otherwise the first few.
const MOST_ROWS: usize = 24;
const FIRST_ROWS: usize = 10;
/// A longer value is shown as a decimal, or not at all.
const LONGEST_CELL: usize = 45;

impl FiniteSteps<'_, '_> {
    pub fn outline(&mut self, measure: &Measure, name: Option<Expr>) -> Result<Expr> {
        let name = self.proved.name_start(self.page, name, measure)?;
        let count = self.proved.steps().count();
        let named = text![
            format!("Play can reach {count} positions. Each has an unknown: "),
            self.page.words.measure(measure),
            " from there. That is too many to solve for by hand, so we show the pattern of the equations, and \
         their solution."
        ];
        let mut unknowns = vec![Block::Paragraph(named)];
        let mut equations = vec![Block::Paragraph(principle(self.page, measure))];
        match general_equations(self.page, self.proved, measure)? {
            Some((meanings, blocks)) => {
                unknowns.push(meanings);
                equations.extend(blocks);
            }
            None => equations.extend(first_equation(self.page, self.proved, measure)?),
        }
        let mut solved = vec![paragraph![
            "Eliminate the unknowns one at a time, in exact arithmetic. That working is left out."
        ]];
        solved.extend(values(self.page, self.proved, measure)?);
        solved.extend([
            paragraph!["At the start,"],
            Block::Display(vec![self.page.quote(&name)?]),
        ]);
        self.working.steps.extend([
            Block::step(StepKind::Unknowns, "Name the unknowns.", unknowns),
            Block::step(
                StepKind::Equations,
                format!("Condition on the next {}.", self.page.words.step()),
                equations,
            ),
            Block::step(StepKind::Solve, "Solve the equations.", solved),
        ]);
        let mut check = Text::from(
            "The values found satisfy the equation of every position, including those not shown.",
        );
        if self.proved.surely_ends()? && measure.discount().is_none() {
            check.push(" The game ends with probability 1, so there is no other solution.");
        }
        self.working.note(check);
        Ok(name)
    }
}

fn principle(page: &Draft<'_>, measure: &Measure) -> Text {
    let words = &page.words;
    let average = "average of the unknowns that its moves lead to, each weighted by the probability of the move";
    let (lead, ending) = match (measure.total(), measure.discount(), measure.event()) {
        (_, Some(z), _) => {
            return text![
                "A position's unknown is ",
                page.show(z),
                " times the ",
                average,
                "."
            ];
        }
        (None, _, Some(event)) => (
            Text::default(),
            text!["1 if ", words.event(event), ", and otherwise as 0"],
        ),
        _ if *measure == Measure::mean(Total::Steps) => (
            text!["1, for the ", words.step(), " itself, plus "],
            "0".into(),
        ),
        _ => (
            "what its next move adds to it on average, plus ".into(),
            "0".into(),
        ),
    };
    text![
        "A position's unknown is ",
        lead,
        "the ",
        average,
        ". An ending counts as ",
        ending,
        "."
    ]
}

/// The equation of the first position at which a step is taken.
fn first_equation(
    page: &mut Draft<'_>,
    proved: &ProvedChain<'_>,
    measure: &Measure,
) -> Result<Vec<Block>> {
    let Some(first) = proved
        .steps()
        .next()
        .map(|index| proved.chain.position(index))
    else {
        return Ok(Vec::new());
    };
    let visit = proved.instance.visit(&first)?;
    let mut names = BTreeMap::new();
    let targets = visit.branches.iter().filter_map(|branch| {
        if let Target::Position(next) = &branch.target {
            Some(next)
        } else {
            None
        }
    });
    for position in targets.take(MOST_TERMS).chain([&first]) {
        let Some(index) = proved.chain.index_of(position) else {
            continue;
        };
        let name = page.words.typed_measure(measure, position)?;
        proved.name(page, &name, measure, index)?;
        names.insert(position.clone(), name);
    }
    let Some(right) = right_side(page, measure, &visit, &mut |next| names.get(next).cloned())
    else {
        return Ok(Vec::new());
    };
    let line = page.equation(&names[&first], right)?;
    Ok(vec![
        paragraph!["For example, at the start,"],
        Block::Display(vec![line]),
    ])
}

/// A table of the values, with one row for each group of alike positions.
fn values(page: &Draft<'_>, proved: &ProvedChain<'_>, measure: &Measure) -> Result<Vec<Block>> {
    let mut rows: Vec<usize> = proved.steps().collect();
    let count = rows.len();
    if count <= MOST_CHECKED {
        let (classes, mut seen) = (
            solve::finite::classes(&proved.chain, measure),
            BTreeSet::new(),
        );
        rows.retain(|&index| seen.insert(classes[index]));
    }
    let groups = rows.len();
    if groups > MOST_ROWS {
        rows.truncate(FIRST_ROWS);
    } else {
        rows.arrange_by_key(|&index| proved.chain.position(index));
    }
    let mut table = Table {
        header: vec!["Position".into(), "Value".into()],
        rows: Vec::new(),
    };
    for index in rows {
        if let Some(cell) = cell(page, &proved.value(measure, index)?) {
            table.rows.push(vec![
                page.words.description(&proved.chain.position(index))?,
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
    Ok(vec![paragraph![told], Block::Table(table)])
}

fn cell(page: &Draft<'_>, value: &Value) -> Option<Text> {
    let exact = (value.words() <= LONGEST_CELL)
        .then(|| page.cell(value).ok())
        .flatten()
        .filter(|exact| length(&exact.first) <= LONGEST_CELL);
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
        (Some(exact), Some(_)) if length(&exact.first) <= LONGEST_CELL / 3 => Some(exact.into()),
        (_, decimal) => decimal.map(|decimal| text!["about ", Expr::Decimal(decimal)]),
    }
}
