//! A game in English. Start in `game`, whose [`Words`] the other files extend; `phrases` has the grammar.

mod game;
mod moves;
mod phrases;
mod ranges;
mod step;
mod typed;

pub use game::Words;
pub use moves::EventName;
pub use phrases::{capital, datum, joined, lower, pattern, phrase, value};
pub use ranges::{assignment, ranges};
