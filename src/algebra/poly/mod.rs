//! Polynomials in atoms, with integer coefficients.
//!
//! A polynomial is two flat arrays, of packed exponents (`layout`) and of fixed-width coefficients (`limbs`), so
//! arithmetic allocates nothing for a single term. Start at `product`, which does `+`, `-` and `*`, and `quotient`.

mod dense_quotient;
mod grid;
mod image;
mod layout;
pub(super) mod limbs;
pub mod limits;
mod parts;
mod product;
mod quotient;
pub mod residue;
mod sparse;
#[cfg(test)]
pub mod tests;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, OnceLock};

use self::limbs::Limbs;
use self::limits::Held;
use self::sparse::Monomials;
pub use super::repr::Poly;
use super::repr::{KeyLayout, Terms};
use super::{Atom, Int};
use crate::budget::{self, Work};

/// What a polynomial takes up beside its terms.
const HEADER_WORDS: usize = 32;

impl Poly {
    pub fn zero() -> Poly {
        static ZERO: LazyLock<Poly> =
            LazyLock::new(|| Poly::assemble(KeyLayout::constant(), vec![], Limbs::zeros(0, 1)));
        ZERO.clone()
    }

    pub fn one() -> Poly {
        Poly::constant(Int::ONE)
    }

    pub fn constant(n: Int) -> Poly {
        static SMALL: [OnceLock<Poly>; 256] = [const { OnceLock::new() }; 256];
        let make = || Poly::term(KeyLayout::constant(), vec![0], &n);
        match i8::try_from(&n) {
            Ok(0) => Poly::zero(),
            Ok(small) => SMALL[usize::from(small.cast_unsigned())]
                .get_or_init(make)
                .clone(),
            Err(_) => make(),
        }
    }

    pub fn atom(atom: Atom) -> Poly {
        let (layout, mut key) = (KeyLayout::new(vec![atom], &[1]), vec![0]);
        layout.raise(&mut key, 0, 1);
        Poly::term(layout, key, &Int::ONE)
    }

    /// The terms may come in any order, and monomials and atoms may repeat.
    pub fn from_terms(terms: impl IntoIterator<Item = (Int, Vec<(Atom, u32)>)>) -> Poly {
        let terms: Vec<_> = terms.into_iter().collect();
        let mut atoms: Vec<Atom> = Vec::new();
        let mut most = 0;
        for (_, powers) in &terms {
            budget::charge(100 * (powers.len() as Work + 1));
            for (atom, _) in powers {
                if let Err(place) = atoms.binary_search(atom) {
                    atoms.insert(place, atom.clone());
                }
                let same = powers.iter().filter(|(other, _)| other == atom);
                most = most.max(limits::check_degree(
                    same.map(|&(_, exponent)| u64::from(exponent)).sum(),
                ));
            }
        }
        let degrees = vec![most; atoms.len()];
        let layout = KeyLayout::new(atoms, &degrees);
        let (mut monomials, mut sums) = (Monomials::new(layout.words, terms.len()), Vec::new());
        let (mut key, unit) = (vec![0; layout.words], vec![0; layout.words]);
        for (n, powers) in terms {
            key.fill(0);
            for (field, exponent) in powers
                .iter()
                .filter_map(|(atom, e)| Some((layout.position(atom)?, *e)))
            {
                layout.raise(&mut key, field, exponent);
            }
            let slot = monomials.slot_of_product(&key, &unit);
            sums.resize(monomials.count(), Int::ZERO);
            sums[slot] += n;
        }
        monomials.collect(layout, &Limbs::from_ints(sums.iter()))
    }

    /// Each coefficient with its atoms and their exponents, none of which is 0. The leading term is first, and
    /// the order is lexicographic.
    pub fn terms(&self) -> Vec<(Int, Vec<(Atom, u32)>)> {
        budget::charge((self.term_count() * (50 + 10 * self.atoms().len())) as Work);
        let powers = |key| {
            let exponents =
                (0..self.atoms().len()).map(|field| (field, self.0.layout.get(key, field)));
            exponents
                .filter(|&(_, exponent)| exponent > 0)
                .map(|(field, e)| (self.atoms()[field].clone(), e))
                .collect()
        };
        self.integers().zip(self.keys().map(powers)).collect()
    }

    /// Each coefficient with its atom, or with none for the constant, if the polynomial is linear.
    pub fn linear_terms(&self) -> Option<impl Iterator<Item = (Int, Option<&Atom>)>> {
        // The terms of a linear polynomial are its atoms in order, and then the constant.
        let (layout, count) = (&self.0.layout, self.atoms().len());
        let is_lone = |(place, key): (usize, &[u64])| {
            (0..count).all(|field| layout.get(key, field) == u32::from(field == place))
        };
        let is_linear = (count..=count + 1).contains(&self.term_count())
            && self.keys().enumerate().all(is_lone);
        is_linear.then(|| {
            self.integers()
                .zip(self.atoms().iter().map(Some).chain([None]))
        })
    }

    /// The coefficient of each term, in the order of [`Poly::terms`].
    pub fn integers(&self) -> impl Iterator<Item = Int> {
        self.0.coefficients.cells().map(limbs::read)
    }

    pub fn term_count(&self) -> usize {
        let (words, keys) = (self.0.layout.words, self.0.keys.len());
        if words == 1 { keys } else { keys / words }
    }

    /// The machine words that the terms take up.
    pub fn words(&self) -> usize {
        self.0.keys.len() + self.0.coefficients.words.len()
    }

    /// No coefficient is larger in size than 2 to this power.
    pub fn bits(&self) -> usize {
        self.0.bits
    }

    /// The atoms that occur, in order.
    pub fn atoms(&self) -> &[Atom] {
        &self.0.layout.atoms
    }

    /// The degree in each of [`Poly::atoms`].
    pub fn degrees(&self) -> &[u32] {
        &self.0.degrees
    }

    pub fn degree(&self, atom: &Atom) -> u32 {
        self.0
            .layout
            .position(atom)
            .map_or(0, |field| self.0.degrees[field])
    }

    pub fn is_zero(&self) -> bool {
        self.0.keys.is_empty()
    }

    pub fn is_one(&self) -> bool {
        self.is_constant() && self.0.coefficients.words == [1]
    }

    pub fn is_constant(&self) -> bool {
        self.0.degrees.is_empty()
    }

    pub fn as_constant(&self) -> Option<Int> {
        self.is_constant().then(|| self.leading_coefficient())
    }

    /// 0 for the zero polynomial.
    pub fn leading_coefficient(&self) -> Int {
        self.integers().next().unwrap_or_default()
    }

    fn term(layout: Arc<KeyLayout>, key: Vec<u64>, coefficient: &Int) -> Poly {
        Poly::assemble(layout, key, Limbs::from_ints([coefficient].into_iter()))
    }

    /// Makes a polynomial from falling keys and coefficients that are not 0, in any layout and width that hold them.
    fn assemble(mut layout: Arc<KeyLayout>, mut keys: Vec<u64>, mut coefficients: Limbs) -> Poly {
        let mut degrees = layout.degrees_of(&keys);
        let least = if degrees.contains(&0) {
            let used = layout
                .atoms
                .iter()
                .zip(&degrees)
                .filter(|(_, degree)| **degree > 0);
            let atoms = used.map(|(atom, _)| atom.clone()).collect();
            degrees.retain(|degree| *degree > 0);
            KeyLayout::new(atoms, &degrees)
        } else {
            layout.clone().fitted(&degrees)
        };
        if !Arc::ptr_eq(&least, &layout) {
            keys = least.repack(&layout, &keys).into_owned();
            layout = least;
        }
        let bits = coefficients.bits();
        if let Cow::Owned(narrower) = coefficients.resized(limbs::width_for(bits)) {
            coefficients = narrower;
        }
        let _held = Held::new(HEADER_WORDS + keys.capacity() + coefficients.words.capacity());
        Poly(Arc::new(Terms {
            layout,
            degrees,
            keys,
            coefficients,
            bits,
            images: OnceLock::new(),
            _held,
        }))
    }

    fn keys(&self) -> std::slice::ChunksExact<'_, u64> {
        self.0.keys.chunks_exact(self.0.layout.words)
    }

    fn keys_in(&self, layout: &KeyLayout) -> Cow<'_, [u64]> {
        layout.repack(&self.0.layout, &self.0.keys)
    }

    fn identity(&self) -> (usize, &[Atom], &[u32], &[u64], &Limbs) {
        (
            self.0.keys.len(),
            self.atoms(),
            self.degrees(),
            &self.0.keys,
            &self.0.coefficients,
        )
    }
}

impl PartialEq for Poly {
    fn eq(&self, other: &Poly) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.identity() == other.identity()
    }
}

impl Eq for Poly {}

impl Ord for Poly {
    fn cmp(&self, other: &Poly) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            Ordering::Equal
        } else {
            self.identity().cmp(&other.identity())
        }
    }
}

impl PartialOrd for Poly {
    fn partial_cmp(&self, other: &Poly) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Poly {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Terms {
            keys, coefficients, ..
        } = &*self.0;
        self.atoms().iter().for_each(|atom| atom.hash(state));
        keys.iter()
            .chain(&coefficients.words)
            .for_each(|&word| state.write_u64(word));
    }
}

impl fmt::Debug for Poly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.terms().fmt(f)
    }
}
