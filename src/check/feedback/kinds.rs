//! The mistakes that have names, and what is said of each.

use crate::check::proof::Fault;
use crate::document::{Formula, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Exponent,
    Swapped,
    Sign,
    LostStep,
    MissingCase,
    DoubledCase,
    MissingFactor,
    FalseRestart,
    SquareOfDifference,
    SeriesStart,
    Brackets,
    RunOn,
    EarlyRounding,
    Rounding,
    DividesByZero,
    InfiniteMean,
    DivergentSeries,
    Characteristic,
    SetUp,
    Algebra,
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub kind: Kind,
    pub advice: Text,
    pub mended: Option<Formula>,
}

impl Kind {
    /// A short name, and what to say before the mended line.
    pub(super) fn words(self) -> (&'static str, &'static str) {
        match self {
            Kind::Exponent => ("exponent off by one", "An exponent is off by one."),
            Kind::Swapped => (
                "chance swapped with its complement",
                "A chance is swapped with its complement.",
            ),
            Kind::Sign => ("sign", "A sign is wrong."),
            Kind::LostStep => ("step not counted", "The step just taken is not counted."),
            Kind::MissingCase => ("missing case", "A case is missing."),
            Kind::DoubledCase => ("doubled case", "A case is counted twice, or cannot happen."),
            Kind::MissingFactor => (
                "missing factor",
                "A term leaves out the chance of what must happen first.",
            ),
            Kind::FalseRestart => (
                "false restart",
                "A term goes to the wrong position: it forgets progress, or keeps too much.",
            ),
            Kind::SquareOfDifference => (
                "power of a sum",
                "The power of a sum is not the sum of the powers.",
            ),
            Kind::SeriesStart => (
                "series started at the wrong index",
                "The series starts at the wrong index.",
            ),
            Kind::Brackets => ("missing brackets", "Brackets are missing."),
            Kind::RunOn => (
                "= used for \"and next\"",
                "The sign = is used for \"and next\": start a new equation for the next step.",
            ),
            Kind::EarlyRounding => ("early rounding", ""),
            Kind::Rounding => ("rounding", "The figure is not right to the digits written."),
            Kind::DividesByZero => (
                "division by 0",
                "Treat that case apart, or say that it is left out.",
            ),
            Kind::InfiniteMean => (
                "infinite mean",
                "An equation for a mean can be solved only if the mean is finite.",
            ),
            Kind::DivergentSeries => ("divergent series", "The series diverges there."),
            Kind::Characteristic => ("characteristic equation", ""),
            Kind::SetUp => ("set-up", "The equation does not describe the game."),
            Kind::Algebra => ("algebra", ""),
        }
    }

    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub(super) fn plainly(self) -> Mistake {
        Mistake {
            kind: self,
            advice: self.words().1.into(),
            mended: None,
        }
    }
}

impl From<Fault> for Kind {
    fn from(fault: Fault) -> Kind {
        if fault == Fault::DividesByZero {
            Kind::DividesByZero
        } else {
            Kind::InfiniteMean
        }
    }
}
