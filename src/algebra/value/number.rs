//! Values that are rational numbers. Gcds are taken of the smallest parts that will do (Henrici, 1956).

use std::num::NonZeroI64;

use dashu_base::{BitTest, EstimatedLog2, Gcd};
use num_integer::Integer;

use super::{Large, Repr, Value};
use crate::algebra::poly::limits;
use crate::algebra::{Int, Rational};
use crate::budget::{self, Work};

pub fn words(n: &Int) -> usize {
    n.as_sign_words().1.len()
}

/// The value of a fraction whose parts are coprime and whose denominator is positive.
pub fn in_lowest_terms(top: Int, bottom: Int) -> Value {
    match (
        i64::try_from(&top),
        i64::try_from(&bottom).ok().and_then(NonZeroI64::new),
    ) {
        (Ok(0), _) => Value::zero(),
        (Ok(top), Some(bottom)) => Value(Repr::Small(top, bottom)),
        _ => Value::large(Large::Number(Rational::new_raw(top, bottom))),
    }
}

#[inline]
fn from_wide(top: i128, bottom: i128) -> Value {
    match (
        i64::try_from(top),
        i64::try_from(bottom).ok().and_then(NonZeroI64::new),
    ) {
        (Ok(top), Some(bottom)) if top != 0 => Value(Repr::Small(top, bottom)),
        _ => in_lowest_terms(top.into(), bottom.into()),
    }
}

/// `positive` keeps the result within range.
#[inline]
fn small_gcd(n: i64, positive: i64) -> i64 {
    if positive == 1 || n == 1 {
        1
    } else {
        Gcd::gcd(n.unsigned_abs(), positive as u64) as i64
    }
}

#[inline]
pub fn small_sum((a, b): (i64, i64), (c, d): (i64, i64)) -> Value {
    let wide = i128::from;
    let shared = if b == d { b } else { small_gcd(b, d) };
    if shared == 1 {
        return from_wide(wide(a) * wide(d) + wide(c) * wide(b), wide(b) * wide(d));
    }
    let top = wide(a) * wide(d / shared) + wide(c) * wide(b / shared);
    if let Ok(top) = i64::try_from(top) {
        let common = small_gcd(top, shared);
        return from_wide(wide(top / common), wide(b / shared) * wide(d / common));
    }
    let common = small_gcd((top % wide(shared)) as i64, shared);
    from_wide(top / wide(common), wide(b / shared) * wide(d / common))
}

#[inline]
pub fn small_product((a, b): (i64, i64), (c, d): (i64, i64)) -> Value {
    let (left, right) = (small_gcd(a, d), small_gcd(c, b));
    if left == 1 && right == 1 {
        return from_wide(i128::from(a) * i128::from(c), i128::from(b) * i128::from(d));
    }
    from_wide(
        i128::from(a / left) * i128::from(c / right),
        i128::from(b / right) * i128::from(d / left),
    )
}

pub fn sum(x: &Rational, y: &Rational) -> Value {
    let shared = gcd(x.denom(), y.denom());
    let (left, right) = (x.denom() / &shared, y.denom() / &shared);
    let top = times(x.numer(), &right) + times(y.numer(), &left);
    let common = gcd(&top, &shared);
    in_lowest_terms(top / &common, times(&left, &(y.denom() / &common)))
}

pub fn product(x: &Rational, y: &Rational) -> Value {
    let (left, right) = (gcd(x.numer(), y.denom()), gcd(y.numer(), x.denom()));
    let top = times(&(x.numer() / &left), &(y.numer() / &right));
    in_lowest_terms(top, times(&(x.denom() / &right), &(y.denom() / &left)))
}

/// The sum of these fractions over their least common denominator, with nothing cancelled.
pub fn unreduced_sum(fractions: impl Iterator<Item = (Int, Int)>) -> (Int, Int) {
    let (mut top, mut bottom) = (Int::ZERO, Int::ONE);
    for (other_top, other_bottom) in fractions {
        if bottom == other_bottom {
            top += other_top;
        } else {
            let shared = gcd(&bottom, &other_bottom);
            let (left, right) = (&bottom / &shared, other_bottom / &shared);
            top = times(&top, &right) + times(&other_top, &left);
            bottom = times(&bottom, &right);
        }
    }
    (top, bottom)
}

/// `bottom` must be positive.
pub fn reduced(top: Int, bottom: Int) -> Value {
    let common = gcd(&top, &bottom);
    in_lowest_terms(top / &common, bottom / &common)
}

pub fn power(n: &Int, exponent: u64) -> Int {
    if n.bit_len() <= 1 {
        return n.pow(if exponent == 0 {
            0
        } else {
            2 - exponent as usize % 2
        });
    }
    let bits = (f64::from(n.log2_bounds().0) * exponent as f64) as usize;
    limits::check_bits(bits);
    budget::charge(50 + 2 * bits as Work);
    n.pow(exponent as usize)
}

pub fn times(a: &Int, b: &Int) -> Int {
    limits::check_bits(a.bit_len() + b.bit_len());
    budget::charge(30 + (words(a) * words(b)).min(60 * (words(a) + words(b))) as Work);
    a * b
}

pub fn gcd(a: &Int, b: &Int) -> Int {
    if a.is_one() || b.is_one() {
        return Int::ONE;
    }
    let shorter = words(a).min(words(b));
    budget::charge((50 + 200 * shorter + 2 * words(a) * words(b)) as Work);
    Integer::gcd(a, b)
}

/// The least common multiple of two positive integers.
pub fn lcm(a: &Int, b: &Int) -> Int {
    if a == b {
        a.clone()
    } else {
        times(a, &(b / gcd(a, b)))
    }
}
