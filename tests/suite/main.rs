//! Integration tests, in one binary so that they link once.

mod check;
mod cli;
mod counter;
mod errors;
mod finite;
mod layers;
mod manual;
mod penney;
mod roots;
mod solutions;
mod teaching;
