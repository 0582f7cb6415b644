//! Exact numbers, and their decimals.

use dashu_base::BitTest;
use num_traits::Signed;

/// An integer of any size. Small ones need no allocation.
pub type Int = dashu_int::IBig;

pub type Rational = num_rational::Ratio<Int>;

pub fn whole(n: impl Into<Int>) -> Rational {
    Rational::from_integer(n.into())
}

pub fn fraction(top: i64, bottom: i64) -> Rational {
    Rational::new(top.into(), bottom.into())
}

/// The nearest floating-point number, or nearly. It is for drawing and for estimates, and decides nothing.
pub fn approximately(x: &Rational) -> f64 {
    // A decimal always reads as a float.
    decimal(x, 17).parse().unwrap_or(f64::NAN)
}

/// Leading zeros past this many are written as a power of ten.
const MOST_LEADING_ZEROS: usize = 12;

/// `x` to `digits` places, or to `digits` significant digits if that shows more. Halves round away from 0.
pub fn decimal(x: &Rational, digits: usize) -> String {
    let (top, bottom) = (x.numer().abs(), x.denom());
    let ten = Int::from(10);
    let zeros = leading_zeros(&top, bottom);
    let mut places = if digits == 0 { 0 } else { digits + zeros };
    let mut shown = ((&top * ten.pow(places) * 2u8 + bottom) / (bottom * 2u8)).to_string();
    if places > digits && shown.len() > digits {
        // 0.099996 has rounded up to 0.1000, which has a significant digit more.
        shown.pop();
        places -= 1;
    }
    let sign = if x.is_negative() && shown != "0" {
        "-"
    } else {
        ""
    };
    if zeros > MOST_LEADING_ZEROS && digits > 0 {
        let point = if digits > 1 { "." } else { "" };
        return format!(
            "{sign}{}{point}{}e-{}",
            &shown[..1],
            &shown[1..],
            places + 1 - digits
        );
    }
    let padded = "0".repeat((places + 1).saturating_sub(shown.len())) + shown.as_str();
    let (before, after) = padded.split_at(padded.len() - places);
    format!("{sign}{before}{}{after}", if places > 0 { "." } else { "" })
}

/// How many zeros stand between the point and the first digit of `top / bottom`.
fn leading_zeros(top: &Int, bottom: &Int) -> usize {
    if top.is_zero() || top >= bottom {
        return 0;
    }
    // 0.30102 is just under log10(2), so this never overshoots.
    let mut zeros = (bottom.bit_len() - top.bit_len()).saturating_sub(1) * 30102 / 100_000;
    let mut scaled = top * Int::from(10).pow(zeros + 1);
    while scaled < *bottom {
        scaled *= 10u8;
        zeros += 1;
    }
    zeros
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_round_exactly() {
        for (top, bottom, digits, shown) in [
            (81, 211, 4, "0.3839"),
            (2, 5, 4, "0.4000"),
            (0, 1, 4, "0.0000"),
            (-7, 2, 0, "-4"),
            (1, 8, 2, "0.13"),
            (1, 21845, 4, "0.00004578"),
            (1, 100, 4, "0.01000"),
            (99_996, 1_000_000, 4, "0.1000"),
            (99_996, 100_000, 4, "1.0000"),
            (-147, 10, 4, "-14.7000"),
            (1, 3_000_000_000_000_000, 4, "3.333e-16"),
        ] {
            assert_eq!(decimal(&fraction(top, bottom), digits), shown);
        }
    }
}
