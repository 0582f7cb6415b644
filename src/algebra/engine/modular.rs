//! The gcd in one atom (Brown, 1971): take it modulo one prime after another, and combine the results until they
//! settle on a polynomial that divides both.

use dashu_base::RemEuclid;
use num_integer::Integer;
use polycore::Primes;
use polycore::fast::PrimeField;
use polycore::modp;

use crate::algebra::{Atom, Int, Poly};
use crate::budget::{self, Work};

/// The gcd of two primitive polynomials in `atom` alone.
pub fn gcd(a: &Poly, b: &Poly, atom: &Atom) -> Option<Poly> {
    let (left, right) = (a.dense_coefficients()?, b.dense_coefficients()?);
    // The gcd's own leading coefficient divides this, so images that are scaled to it are of one polynomial.
    let lead = a.leading_coefficient().gcd(&b.leading_coefficient());
    let (mut known, mut modulus) = (Vec::new(), Int::ONE);
    for field in Primes::new().filter_map(PrimeField::new) {
        let prime = field.modulus();
        budget::charge((4 * left.len() * right.len() + 6 * (a.words() + b.words()) + 5000) as Work);
        let reduce = |poly: &[Int]| poly.iter().map(|n| residue(n, prime)).collect::<Vec<_>>();
        let image = field.scale(
            &field.gcd(&reduce(&left), &reduce(&right)),
            residue(&lead, prime),
        );
        // An unlucky prime gives too high a degree, or nothing at all.
        if image.is_empty() || (!known.is_empty() && image.len() > known.len()) {
            continue;
        }
        if image.len() != known.len() {
            (known, modulus) = (vec![Int::ZERO; image.len()], Int::ONE);
        }
        if !combine(&mut known, &mut modulus, &image, prime) {
            let candidate = Poly::from_dense(atom, &known).primitive().1;
            if a.quotient(&candidate).is_some() && b.quotient(&candidate).is_some() {
                return Some(candidate);
            }
        }
    }
    None
}

/// Chinese remaindering, to the integers nearest to 0. Returns whether any of them changed.
fn combine(known: &mut [Int], modulus: &mut Int, image: &[u64], prime: u64) -> bool {
    let inverse = modp::inv(residue(modulus, prime), prime);
    let mut changed = false;
    for (n, &wanted) in known.iter_mut().zip(image) {
        let step = modp::mul(modp::sub(wanted, residue(n, prime), prime), inverse, prime);
        *n += &*modulus * modp::symmetric(step, prime);
        changed |= step != 0;
    }
    *modulus *= prime;
    changed
}

fn residue(n: &Int, prime: u64) -> u64 {
    u64::try_from(n.rem_euclid(Int::from(prime))).expect("a remainder is less than the prime")
}
