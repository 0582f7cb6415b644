//! Running a state's lines.
//!
//! Start at `walk`, which runs one visit and tells a listener of each way out. `explore` listens to find the whole
//! chain, `visit` to keep the chances as they were written, and `play` follows one branch at random.

mod chances;
mod explore;
mod faults;
mod growth;
mod play;
mod sampler;
mod visit;
mod walk;

pub use play::{PlayedMove, RandomPlay};

pub use visit::{Branch, Visit};
