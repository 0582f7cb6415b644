//! The ways in which a formula fails to have a value.

/// Why a formula has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Undefined {
    DivisionByZero,
    /// Such as the root of a negative number, or a member that the family lacks. Holds the reason in words.
    OutOfRange(String),
    /// Words, dots, a quantity, a list or infinity.
    NotAValue,
}

pub fn out_of_range<T>(reason: impl Into<String>) -> Result<T, Undefined> {
    Err(Undefined::OutOfRange(reason.into()))
}

pub fn too_large(what: &str, limit: impl std::fmt::Display) -> ! {
    crate::budget::too_large(
        crate::error::Error::limit(format!("{what} is too large: the limit is {limit}"))
            .with_hint("use smaller numbers"),
    )
}
