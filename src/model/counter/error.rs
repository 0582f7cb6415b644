//! Why work on a region stops: it must be split, or there is no closed form.

use crate::algebra::Value;
use crate::algebra::atom::Undefined;
use crate::error::Error;

#[derive(Debug)]
pub enum RegionError {
    /// The region does not settle whether this whole linear formula is at least 0.
    Undecided(Value),
    Failed(Error),
}

pub type RegionResult<T> = Result<T, RegionError>;

/// Says why the game lies outside the class that gets closed forms.
pub fn refusal(reason: impl std::fmt::Display) -> RegionError {
    RegionError::Failed(Error::no_answer(format!(
        "no closed form was found, because {reason}"
    )))
}

impl From<RegionError> for Error {
    fn from(error: RegionError) -> Error {
        match error {
            RegionError::Failed(error) => error,
            RegionError::Undecided(_) => {
                refusal("the parameters' range falls into too many cases").into()
            }
        }
    }
}

impl From<Error> for RegionError {
    fn from(error: Error) -> RegionError {
        RegionError::Failed(error)
    }
}

impl From<Undefined> for RegionError {
    fn from(undefined: Undefined) -> RegionError {
        match undefined {
            Undefined::OutOfRange(reason) => {
                refusal(format!("a formula on the way has no value ({reason})"))
            }
            Undefined::DivisionByZero | Undefined::NotAValue => {
                refusal("the sums that its equations lead to do not close")
            }
        }
    }
}
