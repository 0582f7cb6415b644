//! Putting values for atoms.

use super::{Denominator, Fraction, Value, View};
use crate::algebra::{Atom, Int, Poly};

/// A linear formula of at most this many words is added up term by term.
const SHORT: usize = 16;

impl Value {
    /// Replaces, all at once, the atoms for which `swap` has a value. `None` if the denominator becomes 0.
    pub fn replace_atoms(&self, swap: &dyn Fn(&Atom) -> Option<Value>) -> Option<Value> {
        let View::Function(fraction) = self.view() else {
            return Some(self.clone());
        };
        let images: Vec<(Atom, Value)> = self
            .atoms()
            .into_iter()
            .filter_map(|atom| swap(&atom).map(|image| (atom, image)))
            .collect();
        if images.is_empty() {
            return Some(self.clone());
        }
        if let Some(terms) = fraction
            .top
            .linear_terms()
            .filter(|_| fraction.bottom.is_one() && self.words() <= SHORT)
        {
            let image = |atom: &Atom| match images.iter().find(|(own, _)| own == atom) {
                Some((_, image)) => image.clone(),
                None => atom.clone().into(),
            };
            let terms: Vec<_> = terms
                .map(|(n, atom)| (Value::from(n), atom.map_or_else(Value::one, image)))
                .collect();
            return Some(Value::sum_of_products(
                &terms
                    .iter()
                    .map(|(n, image)| (n, image))
                    .collect::<Vec<_>>(),
            ));
        }
        let swaps: Vec<Swap> = images
            .into_iter()
            .map(|(atom, image)| {
                let Fraction { top, bottom } = image.fraction().into_owned();
                Swap {
                    atom,
                    top,
                    expanded: bottom.expanded(),
                    bottom,
                }
            })
            .collect();
        let mut under = Value::from(fraction.bottom.scale.clone()).powi(-1)?;
        for (factor, exponent) in &fraction.bottom.factors {
            under = under * replace(factor, &swaps).powi(-i64::from(*exponent))?;
        }
        Some(replace(&fraction.top, &swaps) * under)
    }
}

/// An atom, and the fraction that replaces it.
struct Swap {
    atom: Atom,
    top: Poly,
    bottom: Denominator,
    expanded: Poly,
}

/// Works with polynomials over one known denominator, and reduces once.
fn replace(poly: &Poly, swaps: &[Swap]) -> Value {
    let swaps: Vec<(&Swap, u32)> = swaps
        .iter()
        .map(|swap| (swap, poly.degree(&swap.atom)))
        .filter(|s| s.1 > 0)
        .collect();
    let bottom = swaps
        .iter()
        .fold(Denominator::whole(Int::ONE), |all, (swap, degree)| {
            all.times(&swap.bottom.pow(*degree))
        });
    Fraction {
        top: cleared(poly, &swaps),
        bottom,
    }
    .reduced()
}

/// `poly` after the swaps, times each denominator to the degree that is paired with it.
fn cleared(poly: &Poly, swaps: &[(&Swap, u32)]) -> Poly {
    let Some((&(swap, degree), rest)) = swaps.split_first() else {
        return poly.clone();
    };
    // Horner's rule, from the highest power down; `scale` is the power of the denominator that a term lacks.
    let (mut sum, mut scale, mut reached) = (Poly::zero(), Poly::one(), degree);
    for (exponent, coefficient) in poly.by_powers(&swap.atom).into_iter().rev() {
        let step = reached - exponent;
        scale = &scale * &swap.expanded.pow(step);
        sum = Poly::sum_of_products(&[
            (&sum, &swap.top.pow(step)),
            (&scale, &cleared(&coefficient, rest)),
        ]);
        reached = exponent;
    }
    &sum * &swap.top.pow(reached)
}
