//! A polynomial over a factored denominator.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use smallvec::SmallVec;

use super::{Denominator, Fraction, Large, Value, number, radicals};
use crate::algebra::{Int, Poly};

impl Fraction {
    pub fn reduced(self) -> Value {
        let top = radicals::reduce(self.top);
        if top.is_zero() {
            return Value::zero();
        }
        let (top, bottom) = self.bottom.cancel(top);
        Fraction { top, bottom }.into_value()
    }

    /// The fraction must be in lowest terms.
    pub fn into_value(self) -> Value {
        match self.top.as_constant() {
            Some(top) if self.bottom.factors.is_empty() => {
                number::in_lowest_terms(top, self.bottom.scale)
            }
            _ => Value::large(Large::Function(self)),
        }
    }

    /// Like [`Fraction::into_value`], for a product whose numerator may hold the square of a root.
    pub fn into_product(self) -> Value {
        if radicals::squared(&self.top).is_some() {
            self.reduced()
        } else {
            self.into_value()
        }
    }

    /// A value that is put in lowest terms when it is first looked at.
    pub fn deferred(self) -> Value {
        match radicals::reduce(self.top) {
            top if top.is_zero() => Value::zero(),
            top => Value::large(Large::Deferred(Fraction { top, ..self }, OnceLock::new())),
        }
    }

    /// Each numerator is cancelled against the other's denominator.
    pub fn times(&self, other: &Fraction) -> Fraction {
        let (left, under_right) = other.bottom.clone().cancel(self.top.clone());
        let (right, under_left) = self.bottom.clone().cancel(other.top.clone());
        Fraction {
            top: &left * &right,
            bottom: under_left.times(&under_right),
        }
    }

    /// The sum of these products over their least common denominator, with nothing cancelled.
    pub fn sum_of_products(products: &[(&Fraction, &Fraction)]) -> Fraction {
        if products
            .iter()
            .all(|(a, b)| a.bottom.is_one() && b.bottom.is_one())
        {
            let tops: SmallVec<[_; 4]> = products.iter().map(|(a, b)| (&a.top, &b.top)).collect();
            return Fraction {
                top: Poly::sum_of_products(&tops),
                bottom: Denominator::whole(Int::ONE),
            };
        }
        let bottoms: Vec<Denominator> = products
            .iter()
            .map(|(a, b)| a.bottom.times(&b.bottom))
            .collect();
        let (bottom, multipliers) = Denominator::common(&bottoms.iter().collect::<Vec<_>>());
        let raise = |((a, b), multiplier): (&(&Fraction, &Fraction), Poly)| {
            let (short, long) = if a.top.words() <= b.top.words() {
                (a, b)
            } else {
                (b, a)
            };
            (&short.top * &multiplier, long.top.clone())
        };
        let tops: Vec<(Poly, Poly)> = products.iter().zip(multipliers).map(raise).collect();
        Fraction {
            top: Poly::sum_of_products(&tops.iter().map(|(a, b)| (a, b)).collect::<Vec<_>>()),
            bottom,
        }
    }

    /// The numerator and the factors of the denominator.
    pub fn polys(&self) -> impl Iterator<Item = &Poly> {
        [&self.top]
            .into_iter()
            .chain(self.bottom.factors.iter().map(|(factor, _)| factor))
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Fraction) -> bool {
        self.top == other.top && self.bottom.compare(&other.bottom).is_eq()
    }
}

impl Eq for Fraction {}

impl Hash for Fraction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.top.hash(state);
        if !self.bottom.is_one() {
            self.bottom.fingerprint().hash(state);
        }
    }
}
