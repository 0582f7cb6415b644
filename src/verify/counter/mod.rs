//! The kernel for games with a counter.
//!
//! It splits the parameters' domain into regions itself, so that they cover it, and asks for a [`CounterCandidate`] on each.
//! A candidate is accepted once the rules, run again here, show that
//!
//! - its pieces are disjoint, hold the start, and hold every position that they lead to (`equations`);
//! - the chances are probabilities, and the first-step equation holds at every position (`equations`);
//! - play ends, or is trapped for good, with probability 1, so that there is no other solution (`paths`);
//! - its formulas have a value throughout the region (`defined`).
//!
//! Start in `prove`. `cases` joins the regions' values, and `boundary` extends them to the ends of families' ranges.

mod boundary;
mod cases;
mod conditions;
mod defined;
mod equations;
pub mod modes;
mod paths;
mod problem;
mod prove;
#[cfg(test)]
mod tests;

pub use problem::{CandidatePiece, CounterCandidate, CounterProblem};
pub use prove::prove;
