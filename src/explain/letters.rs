//! Letters for unknowns that avoid the game's own, and one another.

use std::collections::BTreeSet;

use crate::algebra::GREEK;
use crate::algebra::{Domain, Expr, Symbol};
use crate::equation::Measure;
use crate::model::{Game, Total};

const SPARE: [&str; 22] = [
    "u", "v", "w", "y", "f", "g", "h", "c", "d", "b", "a", "r", "s", "t", "beta", "gamma", "delta",
    "lambda", "mu", "rho", "sigma", "tau",
];

/// The letters in use on a page. A letter is taken with all its subscripts.
#[derive(Clone, Debug, Default)]
pub struct Letters {
    taken: BTreeSet<String>,
}

impl Letters {
    pub fn new(game: &Game) -> Letters {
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
        Letters {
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
        self.take(match measure.order() {
            0 if !measure.is_chance() => &["g", "f", "h"],
            0 if lone => &["alpha", "beta", "gamma", "delta", "x", "y"],
            0 => &["x", "y", "u", "v", "w"],
            1 if measure.event().is_some() => &["w", "v"],
            1 if measure.total() == Some(Total::Steps) => &["m", "t", "mu"],
            1 => &["v", "c", "w"],
            _ => &["s", "r"],
        })
    }

    /// The formula with a new index for each series whose own is taken, is a symbol of `domain`, or is that of a series
    /// around it.
    pub fn with_free_indices(&self, formula: &Expr, domain: &Domain) -> Expr {
        let Expr::Series(series) = formula else {
            return formula.map(|part| self.with_free_indices(part, domain));
        };
        let (mut inside, mut series) = (self.clone(), series.clone());
        let old = series.index.clone();
        if !inside.taken.insert(old.name().to_owned()) || domain.range(&old).is_some() {
            let is_free = |name: &&str| {
                let index = Symbol::integer(name);
                domain.range(&index).is_none()
                    && !formula.any(&|part| matches!(part, Expr::Symbol(own) if *own == index))
            };
            let wanted = Vec::from_iter(["j", "k", "l", "i"].into_iter().filter(is_free));
            series.index = Symbol::integer(inside.take(&wanted).name());
        }
        // Inner series have given up the old letter by the time that it is replaced.
        let term = inside.with_free_indices(&series.term, domain);
        series.term = term
            .replace(&|part| (*part == old.clone().into()).then(|| series.index.clone().into()));
        Expr::Series(series)
    }
}

/// `p` for `p_A` and `p1`; `alpha` for `α`.
fn letter(name: &str) -> &str {
    let stem = name
        .split('_')
        .next()
        .unwrap_or(name)
        .trim_end_matches(|c: char| c.is_ascii_digit());
    GREEK
        .iter()
        .find(|(_, sign)| stem.chars().eq([*sign]))
        .map_or(stem, |(spelt, _)| spelt)
}
