//! Building blocks for the printed formula.

use super::CounterSolution;
use crate::algebra::atom::Factored;
use crate::algebra::shape::{is_entangled, plain};
use crate::algebra::{Expr, Value};
use crate::model::counter::{CounterLayout, CounterMove, RegionResult, has_counter};
use crate::verify::counter::CounterProblem;

/// Keeps the chances as they were written, and the odds of each walk.
pub fn note_chances(
    problem: &CounterProblem<'_>,
    layout: &CounterLayout,
    forms: &mut Vec<Expr>,
) -> RegionResult<()> {
    for cell in &layout.cells {
        let moves = cell.moves(problem.rules)?;
        let fixed = || {
            moves
                .iter()
                .filter(|step| !has_counter(&step.chance) && step.branch.chance == step.chance)
        };
        let towards = |shift| {
            fixed().find(|step| step.site().is_some_and(|site| site.shift() == Some(shift)))
        };
        let written = |step: &CounterMove| step.branch.written.clone();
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
pub fn note_determinant(
    problem: &CounterProblem<'_>,
    solution: &CounterSolution,
    forms: &mut Vec<Expr>,
) {
    let Some(table) = solution
        .tables
        .iter()
        .find(|table| !table.derivation.pivots.is_empty())
    else {
        return;
    };
    let pivots = &table.derivation.pivots;
    if !pivots.iter().any(|pivot| is_entangled(&pivot.numerator())) {
        return;
    }
    let determinant: Value = pivots.iter().cloned().product();
    let numerator = table
        .at(problem, &problem.start)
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
