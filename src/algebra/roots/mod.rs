//! Roots of polynomials, and decimals of numbers that hold square roots.
//!
//! `formula` gives every root of a polynomial that splits into linear and quadratic factors, `nested` proposes some
//! roots of others, and `isolate` encloses every real root of a polynomial with integer coefficients.

mod formula;
mod isolate;
mod nested;
mod surd;
#[cfg(test)]
mod tests;
mod univariate;

pub use formula::{by_square_roots, coefficients_in, discriminant, of_low_degree, shifted};
pub use isolate::{RealRoot, isolate, midpoint};
pub use nested::by_nested_roots;
pub use surd::decimal_of;
pub use univariate::Univariate;
