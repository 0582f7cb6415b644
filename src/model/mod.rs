//! Games with their names resolved and their shorthands lowered to states, and the running of their rules.

mod chain;
pub mod counter;
mod datum;
mod eval;
mod game;
mod instance;
mod lower;
mod point;
mod position;
mod query;
mod question;
mod ranges;
mod resolve;
mod rules;
mod run;
mod story;
mod term;
#[cfg(test)]
mod tests;

pub use chain::{Chain, Edge, Node, ValueId};
pub use datum::Datum;
pub use eval::Oracle;
pub use game::{Game, GameId, Parameter};
pub use instance::{Instance, Phrase, Piece};
pub use position::{Outcome, Position, StateId, Target};
pub use question::{Event, Quantity, Query, Question, Statistic, Total};
pub use run::{Branch, Move, Play, Visit};
pub use story::{Aim, Contest, Face, Players, Race, Situation, Story};
