//! p-adic lifting (Dixon 1982) for a system of numbers: eliminate once modulo a prime, then find the solution's digits
//! in that base, one solve at a time, until they spell fractions that satisfy the system.

use dashu_base::{BitTest, RemEuclid};

use super::fraction_free::PolynomialRow;
use super::lu::{Lu, LuEntry, SparseRow};
use crate::algebra::poly::limits::Held;
use crate::algebra::{Int, Poly, engine};
use crate::budget::{self, Work};

/// 2⁶² − 57.
const PRIME: u64 = (1 << 62) - 57;

/// A common denominator, and each unknown times it. `None` unless every entry is an integer and no pivot is a
/// multiple of the prime.
pub fn solve(system: &[PolynomialRow]) -> Option<(Poly, Vec<Poly>)> {
    let integers = |row: &PolynomialRow| {
        row.entries
            .iter()
            .map(|(&column, entry)| Some((column, entry.as_constant()?)))
            .collect()
    };
    let matrix: Vec<SparseRow<Int>> = system.iter().map(integers).collect::<Option<_>>()?;
    let rights: Vec<Int> = system
        .iter()
        .map(|row| row.right.as_constant())
        .collect::<Option<_>>()?;
    let lu = Lu::new(&as_fixed_point(&matrix), |_| true)?;
    let (mut residuals, mut digits) = (rights.clone(), Vec::new());
    let mut held = Held::default();
    loop {
        for _ in 0..2 + digits.len() / 4 {
            held.grow(matrix.len());
            digits.push(next_digits(&lu, &matrix, &mut residuals));
        }
        let solves = |(bottom, tops): &(Int, Vec<Int>)| {
            let left = |row: &SparseRow<Int>| {
                row.iter()
                    .map(|(column, entry)| entry * &tops[*column])
                    .sum::<Int>()
            };
            matrix
                .iter()
                .zip(&rights)
                .all(|(row, right)| left(row) == right * bottom)
        };
        if let Some((bottom, tops)) = fractions(&digits).filter(solves) {
            return Some((
                Poly::constant(bottom),
                tops.into_iter().map(Poly::constant).collect(),
            ));
        }
    }
}

/// Mx = b is x = (I − M)x + b.
fn as_fixed_point(matrix: &[SparseRow<Int>]) -> Vec<SparseRow<Digit>> {
    let negated = |(column, entry): &(usize, Int)| (*column, Digit::of(&-entry));
    matrix
        .iter()
        .enumerate()
        .map(|(index, row)| row.iter().map(negated).chain([(index, Digit(1))]).collect())
        .collect()
}

fn next_digits(lu: &Lu<Digit>, matrix: &[SparseRow<Int>], residuals: &mut [Int]) -> Vec<Digit> {
    let digits = lu.solve(residuals.iter().map(Digit::of).collect());
    for (row, residual) in matrix.iter().zip(residuals) {
        budget::charge((30 * row.len() + residual.bit_len() / 8) as Work);
        row.iter()
            .for_each(|(column, entry)| *residual -= entry * digits[*column].0);
        *residual /= PRIME;
    }
    digits
}

/// Small fractions with these digits, over one denominator, if there are any.
fn fractions(digits: &[Vec<Digit>]) -> Option<(Int, Vec<Int>)> {
    let modulus = Int::from(PRIME).pow(digits.len());
    // A word to spare makes a false fraction unlikely, so an early try ends at the first unknown.
    let small = |n: &Int| 2 * n.bit_len() + 64 < modulus.bit_len();
    let (mut bottom, mut tops) = (Int::ONE, Vec::<Int>::new());
    for unknown in 0..digits[0].len() {
        budget::charge((digits.len() * (30 + 3 * digits.len())) as Work);
        let whole = digits
            .iter()
            .rev()
            .fold(Int::ZERO, |high, digit| high * PRIME + digit[unknown].0);
        let scaled = Int::from((whole * &bottom).rem_euclid(&modulus));
        if let Some(top) = [&scaled - &modulus, scaled.clone()].into_iter().find(small) {
            tops.push(top);
            continue;
        }
        let (top, further) = engine::fraction_modulo(&scaled, &modulus)?;
        bottom *= &further;
        if !small(&top) || !small(&bottom) {
            return None;
        }
        tops.iter_mut().for_each(|earlier| *earlier *= &further);
        tops.push(top);
    }
    Some((bottom, tops))
}

/// A remainder modulo [`PRIME`].
#[derive(Clone, Copy)]
struct Digit(u64);

impl Digit {
    fn of(n: &Int) -> Digit {
        Digit(
            u64::try_from(n.rem_euclid(Int::from(PRIME)))
                .expect("a remainder is less than the prime"),
        )
    }

    #[inline]
    fn reduce(n: u128) -> Digit {
        let once = Digit::fold(n);
        let twice = (once as u64 & ((1 << 62) - 1)) + (once >> 62) as u64 * 57;
        Digit(twice.min(twice.wrapping_sub(PRIME)))
    }

    /// A number below 2⁷² with the same remainder.
    #[inline]
    fn fold(n: u128) -> u128 {
        u128::from(n as u64) + (n >> 64) * (4 * 57)
    }
}

impl LuEntry for Digit {
    const ONE: Digit = Digit(1);

    #[inline]
    fn plus(&self, other: &Digit) -> Digit {
        let sum = self.0 + other.0;
        Digit(sum.min(sum.wrapping_sub(PRIME)))
    }

    #[inline]
    fn times(&self, other: &Digit) -> Digit {
        Digit::reduce(u128::from(self.0) * u128::from(other.0))
    }

    fn star(&self) -> Option<Digit> {
        let base = Digit(1).plus(&Digit(PRIME - self.0));
        // Fermat's little theorem.
        let step = |power: Digit, bit: u32| {
            power.times(&power).times(if (PRIME - 2) >> bit & 1 == 1 {
                &base
            } else {
                &Digit(1)
            })
        };
        (base.0 != 0).then(|| (0..62).rev().fold(Digit(1), step))
    }

    #[inline]
    fn plus_row(&self, row: &[(usize, Digit)], unknowns: &[Digit]) -> Digit {
        let product = |(column, entry): &(usize, Digit)| {
            u128::from(entry.0) * u128::from(unknowns[*column].0)
        };
        Digit::reduce(row.chunks(8).fold(self.0.into(), |sum, chunk| {
            Digit::fold(sum + chunk.iter().map(product).sum::<u128>())
        }))
    }
}
