//! The values that a measure can take.

use crate::algebra::Value;

/// A value, or what stands for one where a mean diverges.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Extended {
    Finite(Value),
    Infinite,
    MinusInfinite,
    /// A mean with no limit, or a condition of probability 0.
    Undefined,
}

impl Extended {
    pub fn finite(&self) -> Option<&Value> {
        match self {
            Extended::Finite(value) => Some(value),
            _ => None,
        }
    }

    /// Changes a finite value, and keeps any other.
    pub fn try_map(&self, change: impl FnOnce(&Value) -> Option<Value>) -> Option<Extended> {
        match self {
            Extended::Finite(value) => change(value).map(Extended::Finite),
            other => Some(other.clone()),
        }
    }
}
