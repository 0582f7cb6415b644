//! The kernel. It alone makes a [`Verified`], which says what it is about, and it imports no solver.
//!
//! Start in `verified`. Each method has a folder that proves a proposed measure: `finite` and `counter`. Whatever the
//! method, `quantity` combines measures into a quantity, `arithmetic` combines quantities into the answer to a
//! question, and `exceptions` fills in the points that a general proof leaves out. `roots` proves the solutions of an
//! equation between answers.

mod arithmetic;
pub mod counter;
mod exceptions;
pub mod finite;
mod piecewise;
pub mod printed;
mod quantity;
pub mod roots;
#[cfg(test)]
mod tests;
mod verified;

pub use arithmetic::answer;
pub use piecewise::Piecewise;
pub use quantity::{impossible_condition, quantity};
pub use verified::{GameRegion, MeasureFrom, Verified};

pub use crate::equation::Extended;
