//! The kernel. It alone makes a [`Verified`], and it imports no solver.

mod arithmetic;
pub mod counter;

mod exceptions;
pub mod finite;
mod piecewise;
pub mod printed;
mod quantity;

pub mod roots;

pub use crate::equation::{Extended, Measure};
pub use crate::region::Region;
pub use arithmetic::formula;
pub use piecewise::Piecewise;
pub use quantity::{Part, impossible_condition, quantity};

/// Something that the kernel has proved. Only modules inside `verify` can make one.
#[derive(Clone, Debug)]
pub struct Verified<T>(T);

impl<T> std::ops::Deref for Verified<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}
