//! The kernel for finite chains.
//!
//! A candidate is put into the first-step equation of every position of the unmerged chain (`equations`). Graph search
//! shows which positions have a value by definition, and that play leaves the others, so that no other solution exists
//! (`reachability`). `drift` and `convergence` deal with sums that may diverge.
//!
//! Start in `table`, which proves a measure at every position. `answer` takes its value at one, and `length` and
//! `tail` count only the plays of more than a number, or a symbol, of steps.

mod answer;
mod convergence;
mod drift;
mod equations;
mod length;
pub mod reachability;
mod table;
pub mod tail;

pub use convergence::formal;
pub use drift::{Trap, common_sign};
pub use equations::Layers;
pub use table::{FiniteCandidate, ValueTable, check_winners, explore, table};
