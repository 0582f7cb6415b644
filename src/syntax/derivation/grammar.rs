//! The parser that pest makes for one formula.

#[derive(pest_derive::Parser)]
#[grammar = "grammar/math.pest"]
pub struct MathGrammar;

/// Why a formula has no reading, and at which byte of it.
#[derive(Clone)]
pub struct ParseFault {
    pub at: usize,
    pub reason: String,
}

impl ParseFault {
    pub fn new(at: usize, reason: impl Into<String>) -> ParseFault {
        ParseFault {
            at,
            reason: reason.into(),
        }
    }
}
