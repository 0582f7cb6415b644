//! What may be found of a line, and of a whole derivation.

/// What was found of one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LineStatus {
    /// Nothing to check.
    Prose,
    /// Proved.
    Ok,
    /// Follows correctly from a wrong line.
    Carried,
    /// Neither proved nor refuted, or not readable.
    Undecided,
    /// A fresh mistake.
    Wrong,
}

/// What was found of a whole derivation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every line is proved, and one of them answers the question.
    Valid,
    /// A line is wrong.
    Invalid,
    /// No line is wrong, but one is undecided, or nothing answers the question.
    Undecided,
}

impl LineStatus {
    /// As reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            LineStatus::Prose => "prose",
            LineStatus::Ok => "ok",
            LineStatus::Carried => "carried",
            LineStatus::Undecided => "undecided",
            LineStatus::Wrong => "wrong",
        }
    }
}

impl Verdict {
    /// As reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Valid => "valid",
            Verdict::Invalid => "invalid",
            Verdict::Undecided => "undecided",
        }
    }
}
