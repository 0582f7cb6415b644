//! From questions to candidates, which the kernel turns into answers. Nothing here is trusted.
//!
//! Start in `solver`, which takes a question to the kernel and keeps what questions share. `method` chooses how a game
//! is solved, and each method has a folder: `finite`, which rests on `linear`, and `counter`. `roots` proposes the
//! solutions of `solve … for`, and `finding` shapes proved answers for print.

pub mod counter;
pub mod finding;
pub mod finite;
mod linear;
mod method;
mod modular;
pub mod roots;
mod solver;
#[cfg(test)]
mod tests;

pub use method::Method;
pub use solver::{ProvedAnswer, Solver};
