//! Exact division on a grid, where both polynomials are treated as having one variable.

use super::Poly;
use super::grid::{self, DenseGrid};
use super::limbs::{self, Limbs, exactly};
use super::limits::MOST_WORDS;
use super::product::LONG_PRODUCT_WORK;
use crate::algebra::Int;
use crate::budget::{self, Work};

pub enum Division {
    Exact(Poly),
    Inexact,
    /// The polynomials are too sparse, or the quotient's coefficients outgrew their cells.
    Unsettled,
}

/// A polynomial with the slots of its terms.
struct Placed<'a> {
    poly: &'a Poly,
    slots: Vec<u32>,
}

/// No degree of `divisor` may pass that of `dividend`.
pub fn divide(dividend: &Poly, divisor: &Poly) -> Division {
    // The products of the divisor's terms with the quotient's must fit, and the first guess is that they barely grow.
    let spare = divisor.term_count().ilog2() as usize + 2;
    let narrow = limbs::width_for(dividend.bits().max(divisor.bits()) + spare + 12);
    let wide = limbs::width_for(dividend.bits() + divisor.bits() + spare + 64);
    let most = (64 * dividend.term_count()).min(MOST_WORDS / wide);
    let Some(grid) = DenseGrid::new(&dividend.0.layout, &dividend.0.degrees, most) else {
        return Division::Unsettled;
    };
    let [top, bottom] = [dividend, divisor].map(|poly| Placed {
        poly,
        slots: grid.slots(poly),
    });
    let first = grid::lowest(&top.slots).checked_sub(grid::lowest(&bottom.slots));
    let count = grid::span(&top.slots)
        .checked_sub(grid::span(&bottom.slots) - 1)
        .filter(|&count| count > 0);
    let (Some(first), Some(count)) = (first, count) else {
        return Division::Inexact;
    };
    for width in [narrow, wide] {
        let (cells, exact) = if divisor.0.coefficients.words.len() > 3 * LONG_PRODUCT_WORK {
            packed(&top, &bottom, count, width)
        } else {
            long_division(&top, &bottom, count, width)
        };
        if cells.bits() + divisor.bits() + spare < 64 * width {
            return if exact {
                Division::Exact(grid.collect(&cells, first))
            } else {
                Division::Inexact
            };
        }
    }
    Division::Unsettled
}

/// The quotient's cells by one division of long integers, and whether it left nothing.
fn packed(top: &Placed, bottom: &Placed, count: usize, width: usize) -> (Limbs, bool) {
    budget::charge((3 * grid::span(&top.slots) * width * LONG_PRODUCT_WORK) as Work);
    let [top, bottom] =
        [top, bottom].map(|placed| grid::pack(&placed.slots, &placed.poly.0.coefficients, width));
    match exactly(top, &bottom) {
        None => (Limbs::zeros(0, width), false),
        Some(quotient) => {
            // One more digit shows whether the quotient spills over its cells.
            let mut cells = grid::unpack(&quotient, count + 1, width);
            let spilt = cells.words.drain(count * width..).any(|word| word != 0);
            (cells, !spilt)
        }
    }
}

/// The quotient's cells as far as the division went, and whether it left nothing.
fn long_division(top: &Placed, bottom: &Placed, count: usize, width: usize) -> (Limbs, bool) {
    let (first, below) = (grid::lowest(&top.slots), grid::span(&bottom.slots) - 1);
    let mut cells = Limbs::zeros(count + below, width);
    let slots = top.slots.iter().map(|&slot| slot as usize - first);
    limbs::scatter(
        &mut cells,
        slots,
        &top.poly.0.coefficients.resized(width),
        &[1],
    );
    let (lead, steps) = (bottom.poly.leading_coefficient(), steps(bottom));
    for place in (below..count + below).rev() {
        let (rest, cell) = cells.words[..(place + 1) * width].split_at_mut(place * width);
        if limbs::is_zero(cell) {
            continue;
        }
        budget::charge((10 + (steps.len() + 2) * (width + 2)) as Work);
        if !divide_cell(cell, &lead) {
            cells.words.drain(..(place + 1) * width);
            return (cells, false);
        }
        for step in &steps {
            let target = &mut rest[(place - step.distance) * width..][step.shift..width];
            if step.negative {
                limbs::add_multiple::<false>(target, cell, step.word);
            } else {
                limbs::add_multiple::<true>(target, cell, step.word);
            }
        }
    }
    let exact = cells.words.drain(..below * width).all(|word| word == 0);
    (cells, exact)
}

/// One word of one of the divisor's later terms.
struct DivisorWord {
    /// How many cells the term lies below the leading one.
    distance: usize,
    shift: usize,
    word: u64,
    negative: bool,
}

fn steps(divisor: &Placed) -> Vec<DivisorWord> {
    let mut steps = Vec::new();
    for (slot, cell) in divisor
        .slots
        .iter()
        .zip(divisor.poly.0.coefficients.cells())
        .skip(1)
    {
        let (distance, negative) = ((divisor.slots[0] - slot) as usize, limbs::is_negative(cell));
        let words = limbs::magnitude(cell)
            .into_iter()
            .enumerate()
            .filter(|&(_, word)| word != 0);
        steps.extend(words.map(|(shift, word)| DivisorWord {
            distance,
            shift,
            word,
            negative,
        }));
    }
    steps
}

/// Divides in place, if that leaves nothing.
#[inline]
fn divide_cell(cell: &mut [u64], divisor: &Int) -> bool {
    if *divisor == Int::NEG_ONE {
        limbs::negate(cell);
    } else if !divisor.is_one() {
        let Some(quotient) = exactly(limbs::read(cell), divisor) else {
            return false;
        };
        cell.fill(0);
        limbs::write(cell, &quotient);
    }
    true
}
