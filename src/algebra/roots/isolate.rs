//! Real roots, each in an interval that is proved to hold no other.
//!
//! An interval is halved until Descartes' rule finds at most one root in it (Collins and Akritas, 1976). The engine's
//! gcd only makes that end: one that is too small costs work, and misplaces no root.

use std::cmp::Ordering;

use super::Univariate;
use crate::algebra::{Rational, decimal, whole};
use crate::sort::Arrange;

const MOST_HALVINGS: usize = 4000;

/// A real algebraic number: `low` itself if `low == high`, and otherwise the only root of a square-free
/// polynomial strictly between them. The polynomial then has opposite signs at the two ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RealRoot {
    poly: Univariate,
    low: Rational,
    high: Rational,
}

/// The distinct roots of `poly`, which is not 0, strictly between `low` and `high`, in rising order.
/// Their closed intervals touch neither one another nor the ends.
pub fn isolate(poly: &Univariate, low: &Rational, high: &Rational) -> Vec<RealRoot> {
    if low >= high || poly.variations(low, high) == 0 {
        return Vec::new();
    }
    let mut poly = poly.square_free();
    for end in [low, high] {
        if poly.sign_at(end).is_eq() {
            poly = poly.without(end);
        }
    }
    let (mut roots, mut pending) = (Vec::new(), vec![(low.clone(), high.clone())]);
    while let Some((low, high)) = pending.pop() {
        let between = |low: &Rational, high: &Rational| RealRoot {
            poly: poly.clone(),
            low: low.clone(),
            high: high.clone(),
        };
        match poly.variations(&low, &high) {
            0 => {}
            1 => roots.push(between(&low, &high).inside(&low, &high)),
            _ => {
                let middle = midpoint(&low, &high);
                if poly.sign_at(&middle).is_eq() {
                    roots.push(between(&middle, &middle));
                    poly = poly.without(&middle);
                }
                pending.extend([(low, middle.clone()), (middle, high)]);
            }
        }
    }
    roots.arrange_by(|a, b| a.low.cmp(&b.low));
    roots
}

pub fn midpoint(low: &Rational, high: &Rational) -> Rational {
    (low + high) / whole(2)
}

impl RealRoot {
    pub fn low(&self) -> &Rational {
        &self.low
    }

    pub fn high(&self) -> &Rational {
        &self.high
    }

    /// Halves the interval until it is no wider than `width`.
    pub fn narrow(&mut self, width: &Rational) {
        while &self.high - &self.low > *width {
            self.halve();
        }
    }

    /// The exact sign of `other` at this root.
    pub fn sign_of(&self, other: &Univariate) -> Ordering {
        let mut root = self.clone();
        if !root.is_settled_for(other) {
            let common = self.poly.gcd(other);
            if common.sign_at(&self.low) != common.sign_at(&self.high) {
                return Ordering::Equal;
            }
            while !root.is_settled_for(other) {
                root.halve();
            }
        }
        other.sign_at(&midpoint(&root.low, &root.high))
    }

    /// The correctly rounded decimal of an irrational root.
    pub fn decimal(&self, digits: usize) -> String {
        let mut root = self.clone();
        root.narrow(&whole(10).pow(-(digits as i32)));
        // Only a rational root can lie on a tie between two roundings, and then no interval settles it.
        for _ in 0..MOST_HALVINGS {
            if decimal(&root.low, digits) == decimal(&root.high, digits) {
                break;
            }
            root.halve();
        }
        decimal(&root.high, digits)
    }

    /// Neighbouring decimals, of at least `digits` places, between which this is the only root.
    pub fn between_decimals(&self, digits: usize) -> [Rational; 2] {
        let (mut root, mut unit) = (self.clone(), whole(10).pow(-(digits as i32)));
        while root.low < root.high {
            let low = (&root.low / &unit).floor() * &unit;
            let high = &low + &unit;
            if high < root.high {
                root.halve();
            } else if self.low <= low && high <= self.high {
                return [low, high];
            } else {
                unit /= whole(10);
            }
            // A rational root on a decimal stays between two cells for ever.
            if &root.high - &root.low < unit.pow(4) / whole(1_000_000) {
                break;
            }
        }
        [root.low, root.high]
    }

    fn is_settled_for(&self, other: &Univariate) -> bool {
        self.low == self.high || other.variations(&self.low, &self.high) == 0
    }

    fn inside(mut self, low: &Rational, high: &Rational) -> RealRoot {
        while self.low == *low || self.high == *high {
            self.halve();
        }
        self
    }

    fn halve(&mut self) {
        let middle = midpoint(&self.low, &self.high);
        match self.poly.sign_at(&middle) {
            Ordering::Equal => (self.low, self.high) = (middle.clone(), middle),
            sign if sign == self.poly.sign_at(&self.low) => self.low = middle,
            _ => self.high = middle,
        }
    }
}
