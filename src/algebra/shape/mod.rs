//! From a canonical value to the formula that a textbook would print.
//!
//! A value is factored into a [`term::Term`], whose factors may be regrouped; each factor is written as the
//! best of a few sums; and the whole competes with ways of splitting it into a sum of simpler values. Signs are
//! arranged last, for the winner alone. A large value gets only the cheapest of these steps.

mod blocks;
mod condition;
mod conjugates;
mod facts;
mod form;
mod large;
mod plain;
mod powers;
mod rebase;
mod search;
mod sums;
mod term;
#[cfg(test)]
mod tests;

pub use conjugates::is_entangled;
pub use plain::{length, plain};

use std::collections::{BTreeMap, BTreeSet};

use self::facts::Facts;
use self::search::Search;
use super::atom::{Assignment, orient};

use super::{Atom, Domain, Expr, Poly, Symbol, Value};
use crate::budget::{self, Work};

/// The work allowed for the whole search, and for the one without splits that stands in for it.
const SEARCH_WORK: [(u8, Work); 2] = [(2, 20_000_000), (0, 10_000_000)];
/// Only so many offered forms are kept, and none longer than this.
const MOST_OFFERS: usize = 48;
const LONGEST_OFFER: usize = 80;
const LONGEST_DIVISOR: usize = 3000;
/// The work allowed for forms over an offered divisor.
const DIVISOR_WORK: Work = 200_000_000;

/// Chooses short forms, keeping the structure that a game gave.
#[derive(Clone, Debug)]
pub struct Shaper {
    facts: Facts,
    /// The `let` names, as values for their symbols.
    names: Assignment,
    /// The shortest way offered to write each value.
    offers: BTreeMap<Value, Expr>,
    /// The numerators of the offers that are linear.
    lines: BTreeSet<Poly>,
    /// The offers that hold both roots and powers, which a formula may have been divided by.
    divisors: BTreeSet<Poly>,
}

impl Shaper {
    /// Signs are arranged so that factors are positive on `domain`. A formula divides by nothing new that
    /// can be 0 there, so the narrower the domain, the freer the choice.
    pub fn new(domain: &Domain) -> Shaper {
        Shaper {
            facts: Facts::new(domain),
            names: Assignment::default(),
            offers: BTreeMap::new(),
            lines: BTreeSet::new(),
            divisors: BTreeSet::new(),
        }
    }

    /// The same names and offers on another domain, such as that of a special case or of a counter.
    pub fn on(&self, domain: &Domain) -> Shaper {
        Shaper {
            facts: Facts::new(domain),
            ..self.clone()
        }
    }

    /// Offers a form that arose in the game, such as `1 - p` or `1 - (1 - a)(1 - b)`, as a building block.
    pub fn offer(&mut self, form: &Expr) {
        if form.has_open_exponent() && length(form) <= LONGEST_DIVISOR {
            let value = budget::attempt(SEARCH_WORK[1].1, || self.value_of(form))
                .ok()
                .flatten();
            self.divisors
                .extend(value.map(|value| value.numerator()).filter(is_entangled));
        }
        self.offer_sums(form);
    }

    fn offer_sums(&mut self, form: &Expr) {
        if self.offers.len() >= MOST_OFFERS || length(form) > LONGEST_OFFER {
            return;
        }
        form.children()
            .into_iter()
            .for_each(|part| self.offer_sums(part));
        if !matches!(form, Expr::Sum(_)) {
            return;
        }
        let value = budget::attempt(SEARCH_WORK[1].1, || self.value_of(form))
            .ok()
            .flatten();
        if let Some(value) =
            value.filter(|value| value.numerator().term_count() > 1 && !large::is_large(value))
        {
            self.keep(value, form.clone());
        }
    }

    /// Offers a `let` name, to be used where it is shorter.
    pub fn name(&mut self, name: Symbol, meaning: Value) {
        if !meaning.is_rational() && !large::is_large(&meaning) && length(&plain(&meaning)) > 1 {
            self.keep(meaning.clone(), name.clone().into());
        }
        self.names.symbols.insert(name, meaning);
    }

    fn keep(&mut self, value: Value, form: Expr) {
        let top = value.numerator();
        if top.term_count() > 1
            && top
                .terms()
                .iter()
                .all(|(_, atoms)| matches!(atoms.as_slice(), [] | [(_, 1)]))
        {
            self.lines.insert(orient(&top.primitive().1).1);
        }
        if self
            .offers
            .get(&value)
            .is_none_or(|kept| length(&form) < length(kept))
        {
            self.offers.insert(value, form);
        }
    }

    /// The value of a formula that may use the names, if it is defined.
    pub fn value_of(&self, expr: &Expr) -> Option<Value> {
        expr.value_if_defined(&self.names, self.facts.domain()).ok()
    }

    /// The shortest form found. Its value, once names are put back, is `value`.
    pub fn shape(&self, value: &Value) -> Expr {
        let direct = self.direct(value);
        if self.divisors.is_empty() {
            return direct;
        }
        let divided = budget::attempt(DIVISOR_WORK, || conjugates::shape(self, value))
            .ok()
            .flatten();
        divided
            .filter(|form| length(form) < length(&direct))
            .unwrap_or(direct)
    }

    /// The shortest form found that keeps the value's own denominator.
    fn direct(&self, value: &Value) -> Expr {
        if let Some(x) = value.as_rational() {
            return Expr::number(x);
        }
        if large::is_large(value) {
            return large::shape(self, value);
        }
        let search = |(depth, work)| {
            let found =
                budget::attempt(work, || Search::new(self, value).expr(value, depth)).ok()?;
            // Shifted ends and merged powers need not fall back into the same atoms.
            let only_symbols = value.atoms().iter().all(|atom| atom.as_symbol().is_some());
            (only_symbols || self.value_of(&found).as_ref() == Some(value)).then_some(found)
        };
        SEARCH_WORK
            .into_iter()
            .find_map(search)
            .unwrap_or_else(|| large::shape(self, value))
    }

    fn is_complement(&self, poly: &Poly) -> bool {
        matches!(poly.atoms(), [atom] if self.facts.is_chance(atom) && *poly == blocks::complement(atom))
    }

    /// The polynomials in these atoms that are worth keeping whole: 1 minus each chance, and the linear offers.
    fn blocks(&self, atoms: &[Atom]) -> Vec<Poly> {
        let mut blocks: Vec<Poly> = atoms
            .iter()
            .filter(|atom| self.facts.is_chance(atom))
            .map(blocks::complement)
            .collect();
        for line in self
            .lines
            .iter()
            .filter(|line| line.atoms().iter().all(|atom| atoms.contains(atom)))
        {
            if !blocks.contains(line) {
                blocks.push(line.clone());
            }
        }
        blocks
    }
}
