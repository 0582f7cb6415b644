//! Exact algebra. It lies under every phase and knows none of them.
//!
//! An [`Expr`] keeps the shape that a reader should see; a [`Value`] is canonical.

pub mod atom;
mod cache;
mod condition;
pub mod engine;
mod expr;
mod greek;
pub mod job;

mod number;
pub mod poly;
pub mod range;
pub mod roots;
pub mod shape;
mod spelling;
mod symbol;
pub mod value;

pub use atom::Atom;
pub use cache::Cache;
pub use condition::{Condition, Relation};
pub use expr::{Expr, Function, Series, SeriesKind};
pub use greek::GREEK;
pub use number::{Int, Rational, approximately, decimal, fraction, whole};
pub use poly::Poly;
pub use range::{Domain, Signs};
pub use symbol::Symbol;
pub use value::Value;
