//! The games that ship with the library.

use super::Input;
use crate::error::{Error, Result};

/// A built-in game.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    name: &'static str,
    summary: &'static str,
    text: &'static str,
}

macro_rules! catalogue {
    ($($name:literal: $summary:literal,)*) => {
        &[$(Example {
            name: $name,
            summary: $summary,
            text: include_str!(concat!("../../examples/", $name, ".game")),
        }),*]
    };
}

const EXAMPLES: &[Example] = catalogue! {
    "passing-the-coin": "n players in a ring; the first head wins",
    "duel": "two unequal shooters take turns",
    "shoot-out": "both shoot in every round, and ties are replayed",
    "unequal-shooters": "n shooters, each with a chance of their own",
    "golden-coin": "the bias that makes a game fair",
    "penney": "a race between two patterns of flips",
    "wait-for-hth": "the mean wait for a pattern",
    "length-of-hh": "the chance that HH first appears on flip k",
    "run-of-heads": "the mean wait for n heads in a row",
    "craps": "the pass line, with two dice",
    "tennis": "holding serve, through deuce",
    "urn": "drawing without replacement",
    "three-doors": "the mean and variance of a running total",
    "cube-walk": "a random walk to the opposite corner",
    "gamblers-ruin": "reaching N chips from k, fair or biased",
    "coupon-collector": "the mean wait for a full set",
};

/// Every built-in game.
pub fn examples() -> &'static [Example] {
    EXAMPLES
}

/// The built-in game of this name.
pub fn example(name: &str) -> Result<&'static Example> {
    let wanted = name.strip_suffix(".game").unwrap_or(name);
    EXAMPLES
        .iter()
        .find(|example| example.name == wanted)
        .ok_or_else(|| {
            let is_close = |example: &&Example| {
                example.name.contains(wanted)
                    || strsim::damerau_levenshtein(example.name, wanted) <= 2
            };
            let hint = match EXAMPLES.iter().find(is_close) {
                Some(close) => format!("did you mean `{}`?", close.name),
                None => "`firststep examples` lists them".to_owned(),
            };
            Error::input(format!("there is no example called `{name}`")).with_hint(hint)
        })
}

impl Example {
    /// Its name, such as `passing-the-coin`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it shows, in a few words.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// The game file.
    pub fn text(&self) -> &'static str {
        self.text
    }

    /// The game, ready for a job.
    pub fn input(&self) -> Input {
        Input::new(format!("{}.game", self.name), self.text)
    }
}
