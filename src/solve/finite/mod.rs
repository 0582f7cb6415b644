//! Finite chains: settle what graph search can, merge what is alike, and solve for the rest.
//!
//! Start in `candidate`. `quotient` merges positions by `bisimulation`; `traps` finds where a total diverges; `tail`
//! finds a formula in the number of steps; and `chains` keeps what has been explored and proved.

mod bisimulation;
mod candidate;
mod chains;
mod fingerprint;
mod forms;
mod quotient;
pub mod tail;
#[cfg(test)]
mod tests;
mod traps;

pub use candidate::classes;
pub use chains::Chains;
