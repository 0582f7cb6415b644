//! Where a value is 0.
//!
//! The numerator is split into factors that multiply back, and need not be irreducible. A factor is solved for a
//! symbol, or by the quadratic formula; or else special values are set aside, each solved on its own, until the
//! sign tests exclude 0 on the rest. A factor that none of these accounts for makes the whole list unknown.

use super::{Constraint, Domain};
use crate::algebra::atom::Assignment;
use crate::algebra::roots::of_low_degree;
use crate::algebra::{Poly, Relation, Symbol, Value, engine};
use crate::budget::{self, Work};
use crate::sort::Arrange;

const ALLOWANCE: Work = 200_000_000;
/// How many special values may be set aside, one after another, in the hope that no zero is left.
const MOST_SET_ASIDE: usize = 8;
/// How many of those may be values of a whole number, of which there is always another.
const MOST_SMALL_NUMBERS: usize = 3;

impl Domain {
    /// Where the numerator of `value` is 0, as assignments such as p = 1/2, r = p, or a = 0 and b = 0. Each is
    /// proved to be a zero, and every zero in the domain is proved to be among them.
    pub fn zeros(&self, value: &Value) -> Option<Vec<Assignment>> {
        let top = Value::from(value.numerator());
        let is_zero = |point: &Assignment| {
            top.substitute(point).is_ok_and(|there| {
                there.is_zero()
                    || self
                        .at(point)
                        .is_none_or(|face| face.proves(&there, Relation::Equal))
            })
        };
        self.possible_zeros(value)
            .filter(|points| points.iter().all(is_zero))
    }

    /// Assignments that are proved to cover every zero, if any are found. One may take in other points too:
    /// p = 0 covers the zeros of pᵏ, which is 1 there if k is 0.
    pub fn possible_zeros(&self, value: &Value) -> Option<Vec<Assignment>> {
        let mut found = budget::attempt(ALLOWANCE, || {
            self.around(value).zeros_of(&value.numerator())
        })
        .ok()??;
        found.arrange_by_key(|point| (point.symbols.len(), point.clone()));
        let mut kept: Vec<Assignment> = Vec::new();
        for point in found {
            if !kept.iter().any(|wider| covers(wider, &point)) {
                kept.push(point);
            }
        }
        Some(kept)
    }

    fn zeros_of(&self, poly: &Poly) -> Option<Vec<Assignment>> {
        match self.decide(&poly.clone().into(), Relation::NotEqual) {
            Some(true) => return Some(Vec::new()),
            Some(false) => return Some(vec![Assignment::default()]),
            None => {}
        }
        let mut found = Vec::new();
        for (factor, _) in engine::factor(poly).1 {
            found.extend(self.zeros_of_factor(&factor)?);
        }
        Some(found)
    }

    fn zeros_of_factor(&self, factor: &Poly) -> Option<Vec<Assignment>> {
        let value = Value::from(factor.clone());
        let (mut rest, mut found) = (self.clone(), Vec::new());
        let mut small_numbers = 0;
        for _ in 0..MOST_SET_ASIDE {
            let signs = rest.signs(&value);
            if !signs.zero {
                return Some(found);
            }
            let equation =
                |value: &Value| rest.solved(&Constraint::new(value.clone(), Relation::Equal));
            // A value of one sign is 0 only on an edge, which says more than solving for a symbol does.
            let direct = || {
                equation(&value)
                    .map(|point| vec![point])
                    .or_else(|| rest.surd_zeros(factor))
            };
            let mut pivots: Vec<_> = rest
                .pivots(&value)
                .into_iter()
                .filter_map(|pivot| Some((equation(&pivot)?, pivot)))
                .collect();
            let vanishes =
                |point: &Assignment| value.substitute(point).is_ok_and(|there| there.is_zero());
            pivots
                .arrange_by_key(|(point, pivot)| (!vanishes(point), rest.signs(pivot).is_mixed()));
            // Setting aside other values cannot part the two signs.
            let hopeful = !signs.is_mixed()
                || !found.is_empty()
                || value.symbols().iter().all(Symbol::is_integer);
            let pivot = pivots
                .into_iter()
                .next()
                .filter(|(point, _)| hopeful || vanishes(point));
            if (signs.is_mixed() || pivot.is_none() || factor.atoms().len() == 1)
                && let Some(points) = direct()
            {
                found.extend(points.into_iter().filter(|point| rest.at(point).is_some()));
                return Some(found);
            }
            let (point, pivot) = pivot?;
            small_numbers += usize::from(pivot.is_integer());
            if small_numbers > MOST_SMALL_NUMBERS {
                return None;
            }
            if let Some(face) = rest.at(&point) {
                let there = face.zeros_of(&value.substitute(&point).ok()?.numerator())?;
                found.extend(
                    there
                        .iter()
                        .map(|more| point.then(more))
                        .collect::<Option<Vec<_>>>()?,
                );
            }
            rest.assume(Constraint::new(pivot, Relation::NotEqual));
        }
        None
    }

    /// The zeros of a quadratic in one real symbol.
    fn surd_zeros(&self, factor: &Poly) -> Option<Vec<Assignment>> {
        let [atom] = factor.atoms() else { return None };
        let symbol = atom.as_symbol().filter(|symbol| !symbol.is_integer())?;
        let point = |root| Assignment::of(symbol, &root);
        Some(
            of_low_degree(factor, atom)?
                .into_iter()
                .map(point)
                .collect(),
        )
    }
}

pub fn covers(wider: &Assignment, point: &Assignment) -> bool {
    let holds = |(symbol, value): (&Symbol, &Value)| {
        (Value::from(symbol.clone()) - value)
            .substitute(point)
            .is_ok_and(|gap| gap.is_zero())
    };
    wider.symbols.iter().all(holds)
}
