//! Fraction-free elimination (Bareiss 1968) for a sparse matrix of polynomials: each step divides by the last pivot,
//! exactly, and so needs no gcd.
//!
//! The unknowns eliminated so far fall into connected sets, the *elements*. A row is kept multiplied by the determinant
//! of each element that it touches, and of no other, so its entries are minors and every division is exact.

use std::collections::{BTreeMap, VecDeque};

use super::lu::SparseRow;
use crate::algebra::value::Denominator;
use crate::algebra::{Poly, Value};
use crate::budget::{self, Work};

/// The sum of the entries, each times its unknown, is `right`.
#[derive(Clone)]
pub struct PolynomialRow {
    /// None is 0.
    pub entries: BTreeMap<usize, Poly>,
    pub right: Poly,
}

/// x = Ax + b with no denominators. The unknowns of the result are x times the denominator returned.
pub fn clear(rows: &[SparseRow<Value>], constants: &[Value]) -> (Vec<PolynomialRow>, Denominator) {
    let (rights, common) = Value::over_common_denominator(&constants.iter().collect::<Vec<_>>());
    let clear_row = |(index, (row, right)): (usize, (&SparseRow<Value>, Poly))| {
        let (tops, bottom) =
            Value::over_common_denominator(&row.iter().map(|(_, entry)| entry).collect::<Vec<_>>());
        let scale = bottom.expanded();
        let mut entries = BTreeMap::from([(index, scale.clone())]);
        for ((column, _), top) in row.iter().zip(&tops) {
            let entry = entries.entry(*column).or_insert_with(Poly::zero);
            *entry = &*entry - top;
        }
        entries.retain(|_, entry| !entry.is_zero());
        PolynomialRow {
            entries,
            right: &right * &scale,
        }
    };
    (
        rows.iter().zip(rights).enumerate().map(clear_row).collect(),
        common,
    )
}

/// The determinant, and each unknown times it. `None` if a pivot is 0.
pub fn solve(system: &[PolynomialRow]) -> Option<(Poly, Vec<Poly>)> {
    let triangle = eliminate(system)?;
    let last = system.len() - 1;
    let determinant = triangle[last].entries[&last].clone();
    let mut solution = BackSubstitution::new(system, &determinant);
    for unknown in (0..=last).rev() {
        if solution.known[unknown].is_none() {
            let value = if unknown == last {
                triangle[last].right.clone()
            } else {
                solution.isolate(&triangle[unknown], unknown)
            };
            solution.learn(unknown, value);
        }
    }
    let known = solution.known.into_iter().collect::<Option<_>>()?;
    Some((determinant, known))
}

/// A connected set of eliminated unknowns.
struct Element {
    determinant: Poly,
    /// The unknowns that touch it, in order.
    border: Vec<usize>,
}

/// Each row in terms of its own unknown and later ones. The matrix must be connected.
fn eliminate(system: &[PolynomialRow]) -> Option<Vec<PolynomialRow>> {
    let mut borders = vec![Vec::new(); system.len()];
    for (index, row) in system.iter().enumerate() {
        row.entries
            .keys()
            .filter(|&&other| other != index)
            .for_each(|&other| borders[index.min(other)].push(index.max(other)));
    }
    // Each element waits at the first unknown of its border, which will absorb it.
    let mut waiting: Vec<Vec<Element>> = system.iter().map(|_| Vec::new()).collect();
    let mut rows = system.to_vec();
    for (index, mut border) in borders.into_iter().enumerate() {
        budget::progress("solving", index as u64, Some(system.len() as u64));
        let absorbed = std::mem::take(&mut waiting[index]);
        border.extend(absorbed.iter().flat_map(|element| &element.border[1..]));
        border.sort_unstable();
        border.dedup();
        let (done, rest) = rows.split_at_mut(index + 1);
        let pivot = &done[index];
        let determinant = pivot.entries.get(&index)?.clone();
        for &other in &border {
            budget::charge(50 * (absorbed.len() + 1) as Work);
            let shared = absorbed
                .iter()
                .filter(|element| element.border.binary_search(&other).is_ok());
            let divisor = shared.fold(Poly::one(), |product, element| {
                &product * &element.determinant
            });
            rest[other - index - 1].absorb(pivot, index, &divisor);
        }
        if let Some(&first) = border.first() {
            waiting[first].push(Element {
                determinant,
                border,
            });
        }
    }
    Some(rows)
}

impl PolynomialRow {
    /// Removes `unknown` by means of its own row, and divides by the determinants that both rows carried.
    fn absorb(&mut self, pivot: &PolynomialRow, unknown: usize, divisor: &Poly) {
        let factor = self
            .entries
            .remove(&unknown)
            .map_or_else(Poly::zero, |entry| -&entry);
        let (lead, zero) = (&pivot.entries[&unknown], Poly::zero());
        if factor.is_zero() && lead == divisor {
            return;
        }
        let combine = |own: &Poly, above: &Poly| {
            exactly(
                &Poly::sum_of_products(&[(lead, own), (&factor, above)]),
                divisor,
            )
        };
        if !factor.is_zero() {
            pivot
                .entries
                .keys()
                .skip(1)
                .for_each(|&column| _ = self.entries.entry(column).or_insert_with(Poly::zero));
        }
        self.entries.retain(|column, entry| {
            budget::charge(30);
            *entry = combine(entry, pivot.entries.get(column).unwrap_or(&zero));
            !entry.is_zero()
        });
        self.right = combine(&self.right, &pivot.right);
    }
}

/// Back substitution. An original equation with one unknown left gives it far more cheaply than an eliminated
/// row does, since its entries are small; so each value found is followed up through those.
struct BackSubstitution<'a> {
    system: &'a [PolynomialRow],
    determinant: &'a Poly,
    known: Vec<Option<Poly>>,
    /// The equations in which each unknown occurs.
    users: Vec<Vec<usize>>,
    /// How many unknowns of each equation are still open.
    open: Vec<usize>,
}

impl<'a> BackSubstitution<'a> {
    fn new(system: &'a [PolynomialRow], determinant: &'a Poly) -> BackSubstitution<'a> {
        let mut users = vec![Vec::new(); system.len()];
        for (index, row) in system.iter().enumerate() {
            row.entries
                .keys()
                .for_each(|&unknown| users[unknown].push(index));
        }
        let open = system.iter().map(|row| row.entries.len()).collect();
        BackSubstitution {
            system,
            determinant,
            known: vec![None; system.len()],
            users,
            open,
        }
    }

    fn learn(&mut self, unknown: usize, value: Poly) {
        let (mut ready, mut found) = (VecDeque::new(), Some((unknown, value)));
        while let Some((unknown, value)) = found {
            self.known[unknown] = Some(value);
            for &user in &self.users[unknown] {
                self.open[user] -= 1;
                match (self.open[user], &self.known[user]) {
                    // An equation gives its own unknown with the least to divide by.
                    (1, None) => ready.push_front(user),
                    (1, Some(_)) => ready.push_back(user),
                    _ => {}
                }
            }
            found = std::iter::from_fn(|| ready.pop_front()).find_map(|index| {
                let row = &self.system[index];
                let &unknown = row
                    .entries
                    .keys()
                    .find(|&&unknown| self.known[unknown].is_none())?;
                Some((unknown, self.isolate(row, unknown)))
            });
        }
    }

    /// The one unknown of `row` that is still open, times the determinant.
    fn isolate(&self, row: &PolynomialRow, unknown: usize) -> Poly {
        // Moving the divisor's sign to the small factors saves a pass over the large result.
        let flip = row.entries[&unknown].leading_coefficient() < 0.into();
        let signed = |poly: &Poly, negate: bool| if negate { -poly } else { poly.clone() };
        let known = row.entries.iter().filter_map(|(&other, entry)| {
            Some((signed(entry, !flip), self.known[other].as_ref()?))
        });
        let products: Vec<_> = known
            .chain([(signed(&row.right, flip), self.determinant)])
            .collect();
        let sum = Poly::sum_of_products(&products.iter().map(|(a, b)| (a, *b)).collect::<Vec<_>>());
        exactly(&sum, &signed(&row.entries[&unknown], flip))
    }
}

fn exactly(poly: &Poly, divisor: &Poly) -> Poly {
    poly.quotient(divisor).expect("a minor is a polynomial")
}
