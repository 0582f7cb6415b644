//! Names for unknowns that avoid the game's own, and one another.

use std::collections::BTreeSet;

use crate::algebra::Symbol;
use crate::model::{Game, Total};
use crate::verify::Measure;

const SPARE: [&str; 22] = [
    "u", "v", "w", "y", "f", "g", "h", "c", "d", "b", "a", "r", "s", "t", "beta", "gamma", "delta",
    "lambda", "mu", "rho", "sigma", "tau",
];

/// The letters in use on a page. A letter is taken with all its subscripts.
#[derive(Clone, Debug, Default)]
pub struct Names {
    taken: BTreeSet<String>,
}

impl Names {
    pub fn new(game: &Game) -> Names {
        let parameters = game
            .parameters
            .iter()
            .map(|parameter| parameter.symbol.name());
        let abbreviations = game.abbreviations.iter().map(|(name, _)| name.name());
        let questions = game
            .questions
            .iter()
            .filter_map(|question| question.name.as_deref());
        let all = parameters
            .chain(abbreviations)
            .chain(questions)
            .chain(game.tallies.iter().map(String::as_str));
        Names {
            taken: all.map(|name| letter(name).to_owned()).collect(),
        }
    }

    /// The first free name among those wanted, or else a spare one. It is not taken: use this for an index.
    pub fn free(&self, wanted: &[&str]) -> String {
        let simple = wanted.iter().chain(&SPARE).map(|name| name.to_string());
        let primed =
            (1..).flat_map(|primes| SPARE.map(|name| format!("{name}{}", "'".repeat(primes))));
        simple
            .chain(primed)
            .find(|name| !self.taken.contains(name))
            .unwrap_or_default()
    }

    /// Takes the first free name among those wanted, or else a spare one.
    pub fn take(&mut self, wanted: &[&str]) -> Symbol {
        let name = self.free(wanted);
        self.taken.insert(name.clone());
        Symbol::real(&name)
    }

    /// Takes a letter that suits the measure. A `lone` unknown has no subscript.
    pub fn take_for(&mut self, measure: &Measure, lone: bool) -> Symbol {
        self.take(match measure {
            Measure::Chance(_) if lone => &["alpha", "beta", "gamma", "delta", "x", "y"],
            Measure::Chance(_) => &["x", "y", "u", "v", "w"],
            Measure::Moment {
                order: 1,
                on: Some(_),
                ..
            } => &["w", "v"],
            Measure::Moment {
                order: 1,
                total: Total::Steps,
                ..
            } => &["m", "t", "mu"],
            Measure::Moment { order: 1, .. } => &["v", "c", "w"],
            Measure::Moment { .. } => &["s", "r"],
            Measure::Generating { .. } => &["g", "f", "h"],
        })
    }
}

/// `p` for `p_A` and `p1`; `alpha` for `α`.
fn letter(name: &str) -> &str {
    match name
        .split('_')
        .next()
        .unwrap_or(name)
        .trim_end_matches(|c: char| c.is_ascii_digit())
    {
        "α" => "alpha",
        "β" => "beta",
        "γ" => "gamma",
        "δ" => "delta",
        "λ" => "lambda",
        "μ" => "mu",
        "ρ" => "rho",
        "σ" => "sigma",
        "τ" => "tau",
        other => other,
    }
}
