//! A first-step equation with the event of every term, and how to solve it for its own unknown.

use super::page::{Page, has_quotient, is_long_number};
use super::words::{self, Said};
use crate::algebra::{Expr, Relation};
use crate::document::{Formula, Text, text};
use crate::error::Result;
use crate::model::Outcome;

/// One way in which play can go on.
#[derive(Clone, Debug)]
pub struct Way {
    /// As it arose.
    pub chance: Expr,
    pub event: Said,
    /// A clause that says where this leads: "A wins", "the game is back where it began". It may be empty.
    pub then: Text,
    /// What is then left to find: an unknown, 1, 0, or such as `2 + m`.
    pub worth: Expr,
}

impl Way {
    /// A way that is not told.
    pub fn bare(chance: Expr, worth: Expr) -> Way {
        Way {
            chance,
            event: Said::Nothing,
            then: Text::default(),
            worth,
        }
    }
}

/// `u = rest + ratio·u`, solved for `u`.
pub struct Isolated {
    /// "Collect α, and divide by 1 − r, which is positive because 0 < p < 1."
    pub reason: Text,
    /// `1 − r`, simplified.
    pub divisor: Expr,
    /// `(1 − r) u = rest`
    pub collected: Formula,
    /// `u = rest/(1 − r)`
    pub divided: Formula,
}

impl Page<'_> {
    /// A sentence for each way: "With probability p, player 1 flips heads and wins."
    pub fn tell(&self, ways: &[Way]) -> Vec<Text> {
        let sentence = |way: &Way| {
            let opening = if way.chance.is_one() {
                "With certainty".into()
            } else {
                text!["With probability ", &way.chance]
            };
            let and_then = if way.then.is_empty() {
                Text::default()
            } else {
                text![", so ", &way.then]
            };
            match &way.event {
                said @ Said::Attempt { player, hits: true }
                    if way.then == self.words.outcome(&Outcome::Wins(player.clone())) =>
                {
                    text![opening, ", ", self.event_text(said), " and wins."]
                }
                Said::Label(label) => text![opening, " (", label, "), ", &way.then, "."],
                Said::Nothing => text![opening, ", ", &way.then, "."],
                clause => text![opening, ", ", self.event_text(clause), and_then, "."],
            }
        };
        ways.iter().map(sentence).collect()
    }

    /// The event alone, as for a cell of a table.
    pub fn event_text(&self, event: &Said) -> Text {
        match event {
            Said::Attempt { player, hits } => {
                text![
                    self.words.player(player),
                    " ",
                    if *hits {
                        self.words.hit()
                    } else {
                        self.words.miss()
                    }
                ]
            }
            Said::Clause(words) | Said::Label(words) => words.clone(),
            Said::Nothing => Text::default(),
        }
    }

    /// Solves `unknown = rest + ratio·unknown`, where `ratio` is less than 1. `rest` may hold other unknowns.
    pub fn isolate(&mut self, unknown: &Expr, rest: Expr, ratio: Expr) -> Result<Isolated> {
        let written = Expr::integer(1) - ratio;
        let value = self.value(&written)?;
        let subtracts_sum =
            |term: &Expr| matches!(term, Expr::Negative(size) if matches!(**size, Expr::Sum(_)));
        let is_simple = |term: &Expr| !has_quotient(term) && !subtracts_sum(term);
        let is_product = matches!(&written, Expr::Sum(terms) if terms.iter().all(is_simple));
        let divisor = if (is_product && !value.is_rational()) || is_long_number(&value) {
            written
        } else {
            self.show(&value)
        };
        self.offer(&divisor);
        let reason = match value.as_rational() {
            Some(_) => text!["Collect ", unknown, ", and divide by ", &divisor, "."],
            None => text![
                "Collect ",
                unknown,
                ", and divide by ",
                &divisor,
                ", ",
                self.why_not_zero(&divisor)?,
                "."
            ],
        };
        let collected = Formula::equation(divisor.clone() * unknown.clone(), rest.clone());
        Ok(Isolated {
            reason,
            collected,
            divided: Formula::equation(unknown.clone(), rest / divisor.clone()),
            divisor,
        })
    }

    /// "which is positive because 0 < p < 1", or as much of that as is proved.
    pub fn why_not_zero(&self, divisor: &Expr) -> Result<Text> {
        let (value, domain) = (self.value(divisor)?, &self.instance.domain);
        let signs = domain.signs(&value);
        if signs.zero {
            return Ok(match domain.zeros(&value) {
                Some(zeros) if !zeros.is_empty() => {
                    text![
                        "which is 0 only where ",
                        Text::listed(zeros.iter().map(words::assignment), "or where")
                    ]
                }
                _ => "wherever that is not 0".into(),
            });
        }
        let sign = match domain.decide(&value, Relation::Greater) {
            Some(true) => "positive",
            Some(false) => "negative",
            None => "not 0",
        };
        let symbols = value.symbols();
        let reals = words::ranges(self.instance, |symbol| {
            !symbol.is_integer() && symbols.contains(symbol)
        });
        let ranges = if reals.is_empty() {
            words::ranges(self.instance, |symbol| symbols.contains(symbol))
        } else {
            reals
        };
        Ok(match ranges.len() {
            1..=3 => text!["which is ", sign, " because ", Text::listed(ranges, "and")],
            _ => text!["which is ", sign, " throughout the parameters' ranges"],
        })
    }
}

/// The right side of a first-step equation: each chance times its worth. Ways that are worth 0 add no term.
pub fn weighted(ways: &[Way]) -> Expr {
    let term = |Way { chance, worth, .. }: &Way| match worth.clone().split_sign() {
        (_, Expr::Number(_)) if chance.any(&|part| matches!(part, Expr::Symbol(_))) => {
            worth.clone() * chance.clone()
        }
        _ => chance.clone() * worth.clone(),
    };
    Expr::sum(ways.iter().map(term))
}
