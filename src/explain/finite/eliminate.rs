//! A small linear system solved as by hand: substitute, collect, divide.

use std::collections::{BTreeMap, BTreeSet};

use crate::algebra::shape::length;
use crate::algebra::{Expr, Value};
use crate::document::{Block, Formula, Text, text};
use crate::error::{Error, Result};
use crate::explain::page::{Page, has_quotient};

/// A line longer than this teaches nothing.
const LONGEST_LINE: usize = 400;

/// A value, and the form in which it stands on the page.
#[derive(Clone, Debug)]
pub struct Amount {
    pub value: Value,
    pub shown: Expr,
}

impl Amount {
    fn times(&self, other: &Amount) -> Amount {
        Amount {
            value: &self.value * &other.value,
            shown: self.shown.clone() * other.shown.clone(),
        }
    }
}

/// A constant, under `None`, and a multiple of each unknown.
#[derive(Clone, Debug, Default)]
pub struct Linear(BTreeMap<Option<usize>, Amount>);

impl Linear {
    pub fn add(&mut self, unknown: Option<usize>, more: Amount) {
        let sum = match self.0.remove(&unknown) {
            Some(known) => Amount {
                value: known.value + more.value,
                shown: known.shown + more.shown,
            },
            None => more,
        };
        if !sum.value.is_zero() {
            self.0.insert(unknown, sum);
        }
    }

    pub fn simplified(self, page: &Page<'_>) -> Linear {
        let simplify = |Amount { value, shown }| Amount {
            shown: page.simplest(shown, &value),
            value,
        };
        Linear(
            self.0
                .into_iter()
                .map(|(unknown, amount)| (unknown, simplify(amount)))
                .collect(),
        )
    }

    /// The constant for `None`.
    pub fn part(&self, unknown: Option<usize>) -> Option<&Amount> {
        self.0.get(&unknown)
    }

    pub fn unknowns(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.keys().flatten().copied()
    }

    pub fn expr(&self, names: &[Expr]) -> Expr {
        self.with(&|unknown| names[unknown].clone())
    }

    fn with(&self, stand_in: &dyn Fn(usize) -> Expr) -> Expr {
        Expr::sum(self.0.iter().map(|(unknown, amount)| match unknown {
            Some(unknown) => amount.shown.clone() * stand_in(*unknown),
            None => amount.shown.clone(),
        }))
    }
}

/// The working for the first unknown, and the lines that would then give the others.
pub struct Solved {
    pub blocks: Vec<Block>,
    pub rest: Vec<Formula>,
}

/// Solves the system in which each unknown equals its row.
pub fn solve(page: &mut Page<'_>, names: &[Expr], rows: &[Linear]) -> Result<Solved> {
    let mut solver = Solver {
        page,
        names,
        expressed: BTreeMap::new(),
        blocks: Vec::new(),
        run: None,
    };
    let (circles, mut rest) = (circles(rows), Vec::new());
    for circle in &circles {
        for &unknown in circle.iter().rev() {
            solver.express(unknown, rows[unknown].clone())?;
        }
        let mut lines = Vec::new();
        for &unknown in &circle[1..] {
            let (line, row) = solver.substitute(unknown, solver.expressed[&unknown].clone())?;
            solver.expressed.insert(unknown, row);
            lines.extend(line);
        }
        let outside = (0..rows.len()).filter(|row| !circle.contains(row));
        if outside
            .flat_map(|row| rows[row].unknowns())
            .any(|used| circle[1..].contains(&used))
            && !lines.is_empty()
        {
            solver.run = None;
            solver.blocks.extend([
                Block::Paragraph("Substitute back.".into()),
                Block::Display(lines),
            ]);
        } else {
            rest.extend(lines);
        }
    }
    Ok(Solved {
        blocks: solver.blocks,
        rest,
    })
}

/// The sets of unknowns that depend on one another, each after those that it needs.
fn circles(rows: &[Linear]) -> Vec<Vec<usize>> {
    let reach = |from: usize| {
        let (mut seen, mut pending) = (BTreeSet::from([from]), vec![from]);
        while let Some(row) = pending.pop() {
            pending.extend(rows[row].unknowns().filter(|&next| seen.insert(next)));
        }
        seen
    };
    let reach: Vec<BTreeSet<usize>> = (0..rows.len()).map(reach).collect();
    let circle = |first: usize| {
        reach[first]
            .iter()
            .copied()
            .filter(|&other| reach[other].contains(&first))
            .collect()
    };
    let mut circles: Vec<Vec<usize>> = (0..rows.len()).map(circle).collect();
    circles.sort_by_key(|circle| (reach[circle[0]].len(), circle[0]));
    circles.dedup();
    circles
}

struct Solver<'a, 'b> {
    page: &'a mut Page<'b>,
    names: &'a [Expr],
    /// The unknowns that have been written in terms of those not yet reached.
    expressed: BTreeMap<usize, Linear>,
    blocks: Vec<Block>,
    /// The lines of the last two blocks, if these only substitute values.
    run: Option<Vec<Formula>>,
}

impl Solver<'_, '_> {
    /// Rids an unknown's row of itself and of all that are already expressed.
    fn express(&mut self, unknown: usize, row: Linear) -> Result<()> {
        let name = &self.names[unknown];
        let used: Vec<&Expr> = row
            .unknowns()
            .filter(|used| self.expressed.contains_key(used))
            .map(|used| &self.names[used])
            .collect();
        let (line, mut row) = self.substitute(unknown, row)?;
        if let Some(line) = line {
            let is_final = row.unknowns().next().is_none();
            match (is_final, self.run.take()) {
                (true, Some(mut run)) => {
                    run.push(line);
                    self.blocks.truncate(self.blocks.len() - 2);
                    self.blocks.extend([
                        Block::Paragraph(
                            "Work back towards the start, substituting each value as it is found."
                                .into(),
                        ),
                        Block::Display(run.clone()),
                    ]);
                    self.run = Some(run);
                }
                _ => {
                    let told = text![
                        "Substitute for ",
                        Text::listed(used, "and"),
                        " in the equation for ",
                        name,
                        "."
                    ];
                    self.run = is_final.then(|| vec![line.clone()]);
                    self.blocks.extend([Block::Paragraph(told), chain(line)]);
                }
            }
        }
        if let Some(ratio) = row.0.remove(&Some(unknown)) {
            let isolated = self
                .page
                .isolate(name, row.expr(self.names), ratio.shown.clone())?;
            self.run = None;
            let is_nested = row
                .0
                .values()
                .any(|amount| !amount.value.is_rational() && has_quotient(&amount.shown));
            let divisor = Value::one() - ratio.value;
            for amount in row.0.values_mut() {
                let value = amount
                    .value
                    .checked_div(&divisor)
                    .ok_or_else(|| Error::unverified("a worked step divides by 0"))?;
                *amount = Amount {
                    shown: self
                        .page
                        .simplest(amount.shown.clone() / isolated.divisor.clone(), &value),
                    value,
                };
            }
            let is_plain = is_nested
                || (!divisor.is_rational() && has_quotient(&isolated.divisor))
                || row.unknowns().next().is_some();
            let divided = if is_plain || row.0.is_empty() {
                Formula::from(name.clone())
            } else {
                isolated.divided
            };
            let lines = [isolated.collected, divided.equals(row.expr(self.names))]
                .map(|line| self.checked(line));
            self.blocks.extend([
                Block::Paragraph(isolated.reason),
                Block::Display(lines.into_iter().collect::<Result<_>>()?),
            ]);
        }
        if let (Some(constant), None) = (row.part(None), row.unknowns().next()) {
            self.page.adopt(&constant.value, &constant.shown);
        }
        self.expressed.insert(unknown, row);
        Ok(())
    }

    /// Puts in the other unknowns that are expressed, until none is left. The line is `None` if there were none.
    fn substitute(&self, unknown: usize, mut row: Linear) -> Result<(Option<Formula>, Linear)> {
        let known = |other: usize| self.expressed.get(&other).filter(|_| other != unknown);
        let mut line = Formula::from(self.names[unknown].clone());
        while row.unknowns().any(|other| known(other).is_some()) {
            let put_in = row.with(&|other| {
                known(other).map_or_else(|| self.names[other].clone(), |row| row.expr(self.names))
            });
            let mut next = Linear::default();
            for (other, amount) in row.0 {
                match other.and_then(known) {
                    Some(inner) => inner
                        .0
                        .iter()
                        .for_each(|(last, part)| next.add(*last, amount.times(part))),
                    None => next.add(other, amount),
                }
            }
            row = next.simplified(self.page);
            line = restated(line.equals(put_in), row.expr(self.names));
        }
        Ok((
            (!line.links.is_empty())
                .then(|| self.checked(line))
                .transpose()?,
            row,
        ))
    }

    fn checked(&self, line: Formula) -> Result<Formula> {
        if line
            .links
            .iter()
            .any(|(_, side)| length(side) > LONGEST_LINE)
        {
            return Err(Error::limit("the working is too long to show"));
        }
        self.page.check(line)
    }
}

/// Adds `= next`, unless that only puts the last side's terms in another order.
pub fn restated(line: Formula, next: Expr) -> Formula {
    let terms = |side: &Expr| -> BTreeSet<String> {
        if let Expr::Sum(terms) = side {
            terms.iter().map(Expr::to_string).collect()
        } else {
            [side.to_string()].into()
        }
    };
    if terms(line.last()) == terms(&next) && line.last().children().len() == next.children().len() {
        line
    } else {
        line.equals(next)
    }
}

/// A short chain on one line, and a long one link under link.
pub fn chain(line: Formula) -> Block {
    const SHORT: usize = 50;
    let size: usize = line
        .links
        .iter()
        .map(|(_, side)| side.to_string().len())
        .sum();
    if size <= SHORT || line.links.len() < 2 {
        Block::Display(vec![line])
    } else {
        Block::Chain(line)
    }
}
