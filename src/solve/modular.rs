//! Arithmetic modulo the prime 2⁶² − 57.
//!
//! The algebra's prime, 2⁶¹ − 1, would not serve: modulo it, a chance of 2⁻⁶² is 1/2.

use std::ops::{Add, Mul};

use dashu_base::RemEuclid;

use crate::algebra::Int;

pub const PRIME: u64 = (1 << 62) - 57;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remainder(pub u64);

impl Remainder {
    pub fn of(n: &Int) -> Remainder {
        Remainder(
            u64::try_from(n.rem_euclid(Int::from(PRIME)))
                .expect("a remainder is less than the prime"),
        )
    }

    #[inline]
    pub fn reduce(n: u128) -> Remainder {
        let once = Remainder::fold(n);
        Remainder(once as u64 & ((1 << 62) - 1)) + Remainder((once >> 62) as u64 * 57)
    }

    /// A number below 2⁷² with the same remainder.
    #[inline]
    pub fn fold(n: u128) -> u128 {
        u128::from(n as u64) + (n >> 64) * (4 * 57)
    }

    pub fn pow(self, exponent: u64) -> Remainder {
        let bits = (0..u64::BITS - exponent.leading_zeros())
            .rev()
            .map(|bit| exponent >> bit & 1 == 1);
        bits.fold(Remainder(1), |power, bit| {
            if bit {
                power * power * self
            } else {
                power * power
            }
        })
    }

    /// By Fermat's little theorem. It is 0 for 0.
    pub fn inverse(self) -> Remainder {
        self.pow(PRIME - 2)
    }
}

impl Add for Remainder {
    type Output = Remainder;
    #[inline]
    fn add(self, other: Remainder) -> Remainder {
        let sum = self.0 + other.0;
        Remainder(sum.min(sum.wrapping_sub(PRIME)))
    }
}

impl Mul for Remainder {
    type Output = Remainder;
    #[inline]
    fn mul(self, other: Remainder) -> Remainder {
        Remainder::reduce(u128::from(self.0) * u128::from(other.0))
    }
}
