//! Exact division.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::Poly;
use super::dense_quotient::{self, Division};
use super::limbs::{self, Limbs, exactly};
use super::limits;
use crate::algebra::Int;
use crate::algebra::repr::{Exponents, KeyLayout};
use crate::budget::{self, Work};

type PackedKey = SmallVec<[u64; 2]>;

impl Poly {
    /// `self / divisor`, if that is a polynomial.
    pub fn quotient(&self, divisor: &Poly) -> Option<Poly> {
        if divisor.is_zero() {
            return None;
        }
        if self.is_zero() || divisor.is_one() {
            return Some(self.clone());
        }
        if divisor.as_constant() == Some(Int::NEG_ONE) {
            return Some(-self);
        }
        let layout = &self.0.layout;
        if divisor
            .atoms()
            .iter()
            .any(|atom| layout.position(atom).is_none())
        {
            return None;
        }
        let degrees = self.0.degrees.iter().zip(layout.degrees(divisor));
        let room = degrees.map(|(top, bottom)| top.checked_sub(bottom));
        let room: Exponents = room.collect::<Option<_>>()?;
        if divisor.term_count() == 1 {
            return self.over_term(divisor, &room);
        }
        if self == divisor {
            return Some(Poly::one());
        }
        match dense_quotient::divide(self, divisor) {
            // On a grid the exponents of one atom can spill into the next, but not if the degrees fit.
            Division::Exact(quotient) => {
                let mut degrees = layout.degrees(&quotient).into_iter().zip(room);
                degrees.all(|(own, most)| own <= most).then_some(quotient)
            }
            Division::Inexact => None,
            Division::Unsettled => self.over_sparse(divisor, &room),
        }
    }

    fn over_term(&self, term: &Poly, room: &[u32]) -> Option<Poly> {
        let (layout, cells) = (&self.0.layout, &self.0.coefficients);
        budget::charge(4 * self.words() as Work);
        let (shift, mut keys) = (term.keys_in(layout), self.0.keys.clone());
        let fields: Vec<usize> = (0..room.len())
            .filter(|&field| room[field] < self.0.degrees[field])
            .collect();
        for key in keys.chunks_exact_mut(layout.words) {
            for &field in &fields {
                let by = layout.get(&shift, field);
                layout.get(key, field).checked_sub(by)?;
                layout.lower(key, field, by);
            }
        }
        let divisor = term.leading_coefficient();
        if divisor.is_one() || divisor == Int::NEG_ONE {
            return Some(Poly::assemble(layout.clone(), keys, cells.clone()).scaled(&divisor));
        }
        budget::charge(
            (self.term_count() * (30 + 2 * cells.width * term.0.coefficients.width)) as Work,
        );
        let quotients: Vec<Int> = self
            .integers()
            .map(|n| exactly(n, &divisor))
            .collect::<Option<_>>()?;
        Some(Poly::assemble(
            layout.clone(),
            keys,
            Limbs::from_ints(quotients.iter()),
        ))
    }

    /// Long division. `room` holds the degrees that the quotient must have.
    fn over_sparse(&self, divisor: &Poly, room: &[u32]) -> Option<Poly> {
        let layout = &self.0.layout;
        let divisor_keys = divisor.keys_in(layout);
        let mut rest = divisor_keys
            .chunks_exact(layout.words)
            .zip(divisor.integers());
        let (lead_key, lead) = rest.next()?;
        let rest: Vec<(&[u64], Int)> = rest.collect();
        let term_work = 80 + self.0.coefficients.width * divisor.0.coefficients.width;
        // Mignotte's bound (1974) on the coefficients of a factor.
        let most_words = limbs::width_for(self.0.bits + room.iter().sum::<u32>() as usize + 64);

        let mut dividend = self.keys().zip(self.integers()).peekable();
        let mut owed: BTreeMap<PackedKey, Int> = BTreeMap::new();
        let (mut keys, mut quotients) = (Vec::new(), Vec::new());
        loop {
            let next = dividend.next_if(|(key, _)| {
                owed.last_key_value()
                    .is_none_or(|(due, _)| **key >= due[..])
            });
            let (key, n) = match next {
                Some((key, n)) => (
                    PackedKey::from_slice(key),
                    n + owed.remove(key).unwrap_or_default(),
                ),
                None if owed.is_empty() => break,
                None => owed.pop_last()?,
            };
            if n.is_zero() {
                continue;
            }
            let (key, n) = (key_over(layout, key, lead_key, room)?, exactly(n, &lead)?);
            let words = n.as_sign_words().1.len();
            if words > most_words {
                return None;
            }
            budget::charge((divisor.term_count() * (term_work + words)) as Work);
            limits::check_size(quotients.len() + owed.len(), words + layout.words);
            for (other, m) in &rest {
                *owed
                    .entry(key.iter().zip(*other).map(|(a, b)| a + b).collect())
                    .or_default() -= &n * m;
            }
            keys.extend(key);
            quotients.push(n);
        }
        Some(Poly::assemble(
            layout.clone(),
            keys,
            Limbs::from_ints(quotients.iter()),
        ))
    }
}

/// The quotient of two monomials, if it is one whose exponents are within `room`.
fn key_over(
    layout: &KeyLayout,
    mut key: PackedKey,
    divisor: &[u64],
    room: &[u32],
) -> Option<PackedKey> {
    for (field, &room) in room.iter().enumerate() {
        let by = layout.get(divisor, field);
        layout
            .get(&key, field)
            .checked_sub(by)
            .filter(|&left| left <= room)?;
        layout.lower(&mut key, field, by);
    }
    Some(key)
}
