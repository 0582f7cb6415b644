//! First-step analysis of games of chance: proved closed forms, worked solutions, and a checker for hand derivations.
//!
#![doc = include_str!("../docs/library.md")]

mod algebra;
mod api;
mod budget;
mod check;
mod document;
mod equation;
mod error;
mod explain;
mod graph;
mod matrix;
mod model;
mod region;
mod render;
mod solve;
mod sort;
mod source;
mod syntax;
mod teach;
mod verify;

pub use api::*;
pub use error::{Error, ErrorKind};
