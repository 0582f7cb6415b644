//! Closed forms for games with a counter.
//!
//! On a long interval of the counter the first-step equations are a linear recurrence, in which the value at any fixed
//! position is an unknown constant. The equations at the intervals' ends then form a small linear system.

pub mod characteristic;
pub mod linear;
pub mod recurrence;
pub mod scaling;
pub mod segments;
mod system;
pub mod table;

use std::cell::RefCell;

use super::Answer;
use crate::algebra::atom::Factored;
use crate::algebra::shape::{is_entangled, plain};
use crate::algebra::{Expr, Value};
use crate::budget;
use crate::error::{Error, ErrorKind, Result};
use crate::model::counter::{Attempt, Cell, Halt, Interval, Layout, Move, has_counter, refusal};
use crate::model::{Instance, Position, Quantity};
use crate::verify::counter::{self as kernel, Candidate, Piece, Task};
use crate::verify::{self, Measure, Piecewise, Verified};
use segments::Plan;
use system::System;
use table::Table;

/// The work that one measure may take.
const ALLOWANCE: budget::Work = 1_000_000_000;
/// Intervals of at most this many positions are solved one position at a time: at first, and if that fails.
const SHORT: [i64; 2] = [3, 24];
/// How many positions next to its ends a system of recurrences may take to settle into its general solution.
const MOST_MARGIN: i64 = 2;

/// One quantity of a game whose chain has a shape that depends on integer parameters.
pub fn answer(instance: &Instance<'_>, quantity: &Quantity) -> Result<Answer> {
    let forms = RefCell::new(Vec::new());
    let proved = verify::quantity(instance, quantity, &mut |part| match part.beyond {
        Some(_) => Err(refusal(
            "the question compares `steps` with a value in a game whose size is left open",
        )
        .into()),
        None => prove(instance, &part.measure, &quantity.from, &forms),
    })?;
    Ok(Answer {
        proved,
        forms: forms.into_inner(),
    })
}

/// A measure at one position, whose arguments may hold whole-number symbols of the instance's domain.
pub fn measure(
    instance: &Instance<'_>,
    measure: &Measure,
    from: &Position,
) -> Result<Verified<Piecewise>> {
    prove(instance, measure, from, &RefCell::default())
}

fn prove(
    instance: &Instance<'_>,
    measure: &Measure,
    from: &Position,
    forms: &RefCell<Vec<Expr>>,
) -> Result<Verified<Piecewise>> {
    let job = || {
        let rules = kernel::rules(instance, measure, from)?;
        kernel::prove(&rules, measure, from, &|task| {
            let layout = Layout::new(task.rules, task.region, task.start.clone())?;
            let is_general = task.region.pins == Default::default();
            if is_general {
                note_forms(task, &layout, &mut forms.borrow_mut())?;
            }
            let solution = Solution::new(task, &layout)?;
            if is_general {
                note_determinant(task, &solution, &mut forms.borrow_mut());
            }
            solution.candidate(task)
        })
    };
    budget::attempt(ALLOWANCE, job)
        .unwrap_or_else(|_| Err(Error::from(refusal("the formula grows too large"))))
}

/// Keeps the chances as they were written, and the odds of each walk, as building blocks for the printed formula.
fn note_forms(task: &Task<'_>, layout: &Layout, forms: &mut Vec<Expr>) -> Attempt<()> {
    for cell in &layout.cells {
        let moves = cell.moves(task.rules)?;
        let fixed = || {
            moves
                .iter()
                .filter(|step| !has_counter(&step.chance) && step.branch.chance == step.chance)
        };
        let towards = |shift| {
            fixed().find(|step| step.site().is_some_and(|site| site.shift() == Some(shift)))
        };
        let written = |step: &Move| step.branch.written.clone();
        let odds = towards(-1)
            .zip(towards(1))
            .map(|(down, up)| written(down) / written(up));
        for form in fixed().map(written).chain(odds) {
            if !forms.contains(&form) && form.value().is_ok_and(|value| !value.is_rational()) {
                forms.push(form);
            }
        }
    }
    Ok(())
}

/// Keeps the determinant of the equations at the ends, if it holds a root that values would clear from it. A
/// conditional answer divides by the chance's numerator instead.
fn note_determinant(task: &Task<'_>, solution: &Solution, forms: &mut Vec<Expr>) {
    let Some(table) = solution
        .tables
        .iter()
        .find(|table| !table.derivation.pivots.is_empty())
    else {
        return;
    };
    if !table
        .derivation
        .pivots
        .iter()
        .any(|pivot| is_entangled(&pivot.numerator()))
    {
        return;
    }
    let determinant: Value = table.derivation.pivots.iter().cloned().product();
    let numerator = table
        .at(task, &task.start)
        .ok()
        .map(|value| value * &determinant);
    for divisor in [determinant].iter().chain(&numerator) {
        let factors = Factored::of(divisor)
            .factors
            .into_iter()
            .filter(|(factor, times)| *times > 0 && is_entangled(factor));
        let form = plain(&factors.map(|(factor, _)| Value::from(factor)).product());
        if !form.is_one() && !forms.contains(&form) {
            forms.push(form);
        }
    }
}

/// A formula for every position of a layout. It is only a guess until the kernel has proved it.
pub struct Solution {
    pub plan: Plan,
    /// The cells from which play cannot end.
    pub traps: Vec<Interval>,
    /// One for each power of the measure's total.
    pub tables: Vec<Table>,
}

impl Solution {
    pub fn new(task: &Task<'_>, layout: &Layout) -> Attempt<Solution> {
        let is_middling = |cell: &Cell| {
            cell.interval.sites(SHORT[0]).is_none() && cell.interval.sites(SHORT[1]).is_some()
        };
        match Solution::with_points(task, layout, SHORT[0]) {
            Err(Halt::Failed(error))
                if error.kind() == ErrorKind::NoAnswer && layout.cells.iter().any(is_middling) =>
            {
                Solution::with_points(task, layout, SHORT[1])
            }
            done => done,
        }
    }

    fn with_points(task: &Task<'_>, layout: &Layout, short: i64) -> Attempt<Solution> {
        let (plan, traps) = (
            Plan::new(task, layout, short)?,
            layout.traps(task.rules, task.region)?,
        );
        let mut tables: Vec<Table> = task
            .is_sure()
            .then(|| Table::constant(&plan, &Value::one()))
            .into_iter()
            .collect();
        while tables.len() <= task.measure.order() {
            let attempt = |margin| {
                System::new(task, layout, &plan, &traps, &tables, margin)
                    .solve()
                    .transpose()
            };
            let table = (0..=MOST_MARGIN).find_map(attempt);
            tables.push(table.unwrap_or_else(|| {
                Err(refusal(
                    "the equations at the ends of the counter's range disagree",
                ))
            })?);
        }
        Ok(Solution {
            plan,
            traps,
            tables,
        })
    }

    pub fn candidate(&self, task: &Task<'_>) -> Attempt<Candidate> {
        let (last, mut pieces) = (&self.tables[self.tables.len() - 1], Vec::new());
        for (index, band) in last.bands.iter().enumerate() {
            let values = self
                .tables
                .iter()
                .map(|table| table.bands[index].formula.clone())
                .collect();
            pieces.push(Piece {
                interval: band.core.clone(),
                values,
            });
        }
        for site in last.points.keys() {
            let values = self
                .tables
                .iter()
                .map(|table| table.at(task, site))
                .collect::<Attempt<_>>()?;
            pieces.push(Piece {
                interval: Interval::point(site),
                values,
            });
        }
        Ok(Candidate { pieces })
    }
}
