//! A formula for each order of a measure at every position of a layout.

use super::segments::Segmentation;
use super::system::BoundarySystem;
use super::table::CounterTable;
use crate::algebra::Value;
use crate::error::ErrorKind;
use crate::model::counter::{Cell, CounterLayout, Interval, RegionError, RegionResult, refusal};
use crate::verify::counter::{CandidatePiece, CounterCandidate, CounterProblem};

/// Intervals of at most this many positions are solved one position at a time: at first, and if that fails.
const SHORT: [i64; 2] = [3, 24];
/// How many positions next to its ends a system of recurrences may take to settle into its general solution.
const MOST_MARGIN: i64 = 2;

/// It is only a guess until the kernel has proved it.
pub struct CounterSolution {
    pub plan: Segmentation,
    /// The cells from which play cannot end.
    pub traps: Vec<Interval>,
    /// One for each power of the measure's total.
    pub tables: Vec<CounterTable>,
}

impl CounterSolution {
    pub fn new(
        problem: &CounterProblem<'_>,
        layout: &CounterLayout,
    ) -> RegionResult<CounterSolution> {
        let is_middling = |cell: &Cell| {
            cell.interval.sites(SHORT[0]).is_none() && cell.interval.sites(SHORT[1]).is_some()
        };
        match CounterSolution::with_points(problem, layout, SHORT[0]) {
            Err(RegionError::Failed(error))
                if error.kind() == ErrorKind::NoAnswer && layout.cells.iter().any(is_middling) =>
            {
                CounterSolution::with_points(problem, layout, SHORT[1])
            }
            done => done,
        }
    }

    fn with_points(
        problem: &CounterProblem<'_>,
        layout: &CounterLayout,
        short: i64,
    ) -> RegionResult<CounterSolution> {
        let (plan, traps) = (
            Segmentation::new(problem, layout, short)?,
            layout.traps(problem.rules, problem.region)?,
        );
        let mut tables: Vec<CounterTable> = problem
            .measure
            .is_sure()
            .then(|| CounterTable::constant(&plan, &Value::one()))
            .into_iter()
            .collect();
        while tables.len() <= problem.measure.order() {
            let attempt = |margin| {
                BoundarySystem::new(problem, layout, &plan, &traps, &tables, margin)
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
        Ok(CounterSolution {
            plan,
            traps,
            tables,
        })
    }

    pub fn candidate(&self, problem: &CounterProblem<'_>) -> RegionResult<CounterCandidate> {
        let (last, mut pieces) = (&self.tables[self.tables.len() - 1], Vec::new());
        for (index, band) in last.bands.iter().enumerate() {
            let values = self
                .tables
                .iter()
                .map(|table| table.bands[index].formula.clone())
                .collect();
            pieces.push(CandidatePiece {
                interval: band.core.clone(),
                values,
            });
        }
        for site in last.points.keys() {
            let values = self
                .tables
                .iter()
                .map(|table| table.at(problem, site))
                .collect::<RegionResult<_>>()?;
            pieces.push(CandidatePiece {
                interval: Interval::point(site),
                values,
            });
        }
        Ok(CounterCandidate { pieces })
    }
}
