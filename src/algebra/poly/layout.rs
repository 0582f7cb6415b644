//! How a monomial's exponents are packed into a key.
//!
//! Keys compare as their monomials do in lexicographic order, and add as their monomials multiply
//! (as in Monagan and Pearce, 2007).

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use smallvec::SmallVec;

use super::Poly;
use crate::algebra::Atom;
use crate::algebra::repr::{Exponents, KeyLayout};

impl KeyLayout {
    pub fn constant() -> Arc<KeyLayout> {
        static EMPTY: LazyLock<Arc<KeyLayout>> = LazyLock::new(|| KeyLayout::new(Vec::new(), &[]));
        EMPTY.clone()
    }

    /// The one layout for these atoms and degrees.
    pub fn new(atoms: Vec<Atom>, degrees: &[u32]) -> Arc<KeyLayout> {
        let bits = field_bits(degrees);
        let per_word = (64 / bits) as usize;
        let places = (0..atoms.len())
            .map(|i| (i / per_word, 64 - bits * (i % per_word + 1) as u32))
            .collect();
        Arc::new(KeyLayout {
            bits,
            words: atoms.len().div_ceil(per_word).max(1),
            places,
            atoms,
        })
    }

    /// This layout if it is the one for `degrees`, or else the one that is.
    pub fn fitted(self: Arc<KeyLayout>, degrees: &[u32]) -> Arc<KeyLayout> {
        if self.bits == field_bits(degrees) {
            self
        } else {
            KeyLayout::new(self.atoms.clone(), degrees)
        }
    }

    /// A layout with the atoms of all these polynomials. Its fields may be too narrow until it is `fitted`.
    pub fn covering<'a>(polys: impl Iterator<Item = &'a Poly> + Clone) -> Arc<KeyLayout> {
        let Some(widest) = polys
            .clone()
            .map(|poly| &poly.0.layout)
            .max_by_key(|layout| layout.atoms.len())
        else {
            return KeyLayout::constant();
        };
        let others = polys
            .filter(|poly| !Arc::ptr_eq(&poly.0.layout, widest))
            .flat_map(Poly::atoms);
        let mut atoms: Vec<Atom> = others
            .filter(|atom| widest.position(atom).is_none())
            .cloned()
            .collect();
        if atoms.is_empty() {
            return widest.clone();
        }
        atoms.extend_from_slice(&widest.atoms);
        atoms.sort();
        atoms.dedup();
        let degrees = Exponents::from_elem(0, atoms.len());
        KeyLayout::new(atoms, &degrees)
    }

    pub fn position(&self, atom: &Atom) -> Option<usize> {
        self.atoms.binary_search(atom).ok()
    }

    /// Where the atoms of `part`, all of which are here, stand in this layout.
    pub fn positions(&self, part: &KeyLayout) -> SmallVec<[usize; 4]> {
        if self.atoms.len() == part.atoms.len() {
            return (0..self.atoms.len()).collect();
        }
        part.atoms
            .iter()
            .filter_map(|atom| self.position(atom))
            .collect()
    }

    /// The degree of `poly` in each atom of this layout.
    pub fn degrees(&self, poly: &Poly) -> Exponents {
        let mut degrees = Exponents::from_elem(0, self.atoms.len());
        for (position, &degree) in self
            .positions(&poly.0.layout)
            .into_iter()
            .zip(&poly.0.degrees)
        {
            degrees[position] = degree;
        }
        degrees
    }

    #[inline]
    pub fn get(&self, key: &[u64], field: usize) -> u32 {
        let (word, shift) = self.places[field];
        ((key[word] >> shift) & ((1 << self.bits) - 1)) as u32
    }

    /// Pairs each target with one field of the key in the same place.
    #[inline]
    pub fn for_each_exponent<T>(
        &self,
        keys: &[u64],
        field: usize,
        targets: &mut [T],
        act: impl Fn(&mut T, u32),
    ) {
        let ((word, shift), mask) = (self.places[field], (1 << self.bits) - 1);
        let act = |(target, key): (&mut T, &u64)| act(target, ((key >> shift) & mask) as u32);
        if self.words == 1 {
            targets.iter_mut().zip(keys).for_each(act);
        } else {
            targets
                .iter_mut()
                .zip(keys.iter().skip(word).step_by(self.words))
                .for_each(act);
        }
    }

    #[inline]
    pub fn raise(&self, key: &mut [u64], field: usize, by: u32) {
        let (word, shift) = self.places[field];
        key[word] += u64::from(by) << shift;
    }

    #[inline]
    pub fn lower(&self, key: &mut [u64], field: usize, by: u32) {
        let (word, shift) = self.places[field];
        key[word] -= u64::from(by) << shift;
    }

    /// The first field in which two unequal keys differ.
    #[inline]
    pub fn first_difference(&self, a: &[u64], b: &[u64]) -> usize {
        let word = a.iter().zip(b).position(|(a, b)| a != b).unwrap_or(0);
        let before = if word == 0 {
            0
        } else {
            word * (64 / self.bits) as usize
        };
        before + ((a[word] ^ b[word]).leading_zeros() / self.bits) as usize
    }

    /// The greatest exponent of each atom.
    pub fn degrees_of(&self, keys: &[u64]) -> Exponents {
        let union = |word| {
            keys.iter()
                .skip(word)
                .step_by(self.words)
                .fold(0, |all, key| all | key)
        };
        let union: SmallVec<[u64; 2]> = (0..self.words).map(union).collect();
        let degree = |field| match self.get(&union, field) {
            bound @ 0..=1 => bound,
            _ if field == 0 => self.get(keys, 0),
            _ => keys
                .chunks_exact(self.words)
                .map(|key| self.get(key, field))
                .max()
                .unwrap_or(0),
        };
        (0..self.atoms.len()).map(degree).collect()
    }

    /// Keys of the layout `from` in this one. Atoms that this one lacks are dropped.
    pub fn repack<'a>(&self, from: &KeyLayout, keys: &'a [u64]) -> Cow<'a, [u64]> {
        if std::ptr::eq(self, from) || (self.bits == from.bits && self.atoms == from.atoms) {
            return Cow::Borrowed(keys);
        }
        if from.atoms.is_empty() && self.words == 1 {
            return Cow::Borrowed(keys);
        }
        let mut packed = vec![0; keys.len() / from.words * self.words];
        for (field, atom) in from.atoms.iter().enumerate() {
            let Some(target) = self.position(atom) else {
                continue;
            };
            let ((source, down), (target, up)) = (from.places[field], self.places[target]);
            let mask = (1 << from.bits) - 1;
            if from.words == 1 && self.words == 1 {
                packed
                    .iter_mut()
                    .zip(keys)
                    .for_each(|(new, old)| *new |= ((old >> down) & mask) << up);
            } else {
                for (new, old) in packed
                    .chunks_exact_mut(self.words)
                    .zip(keys.chunks_exact(from.words))
                {
                    new[target] |= ((old[source] >> down) & mask) << up;
                }
            }
        }
        Cow::Owned(packed)
    }
}

/// Fields fill one word if they can, so that the layout seldom changes as degrees grow.
fn field_bits(degrees: &[u32]) -> u32 {
    let needed = u32::BITS
        - degrees
            .iter()
            .fold(0, |all, degree| all | degree)
            .leading_zeros();
    needed.max((64 / degrees.len().max(1) as u32).clamp(2, 32))
}
