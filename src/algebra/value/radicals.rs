//! Atoms whose squares are free of them: square roots and (−1)ⁿ.

use crate::algebra::{Atom, Poly};

/// An atom of `poly` that stands squared or higher, and its square.
pub fn squared(poly: &Poly) -> Option<(Atom, Poly)> {
    let high = poly
        .atoms()
        .iter()
        .zip(poly.degrees())
        .filter(|(_, degree)| **degree >= 2);
    high.into_iter()
        .find_map(|(atom, _)| atom.square().map(|square| (atom.clone(), square)))
}

/// Replaces the square of every such atom.
pub fn reduce(mut poly: Poly) -> Poly {
    while let Some((atom, square)) = squared(&poly) {
        let root = Poly::atom(atom.clone());
        let power = |exponent: u32| &square.pow(exponent / 2) * &root.pow(exponent % 2);
        let parts: Vec<_> = poly
            .by_powers(&atom)
            .into_iter()
            .map(|(exponent, c)| (c, power(exponent)))
            .collect();
        poly = Poly::sum_of_products(&parts.iter().map(|(a, b)| (a, b)).collect::<Vec<_>>());
    }
    poly
}

/// A multiplier, and its product with the reduced `poly`, which is free of such atoms. A divisor of zero,
/// such as 1 + (−1)ⁿ, has no such multiplier, and keeps its atom.
pub fn rationalise(mut poly: Poly) -> (Poly, Poly) {
    let mut multiplier = Poly::one();
    // The outermost root goes first, since clearing it brings in those under it.
    while let Some(atom) = poly
        .atoms()
        .iter()
        .filter(|atom| depth(atom) > 0)
        .max_by_key(|atom| depth(atom))
        .cloned()
    {
        let free = poly.coefficients(&atom).swap_remove(0);
        let conjugate = if free.is_zero() {
            Poly::atom(atom)
        } else {
            &(&free + &free) - &poly
        };
        let norm = reduce(&poly * &conjugate);
        if norm.is_zero() {
            break;
        }
        (multiplier, poly) = (reduce(&multiplier * &conjugate), norm);
    }
    (multiplier, poly)
}

/// How deeply roots are nested in `atom`.
fn depth(atom: &Atom) -> usize {
    atom.square().map_or(0, |square| {
        1 + square.atoms().iter().map(depth).max().unwrap_or(0)
    })
}
