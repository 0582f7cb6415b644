//! Whether a claim answers the game's question, and whether a definition does any work.

use super::ruling::{Judge, Ruling};
use crate::algebra::atom::Assignment;
use crate::algebra::{Expr, Series, SeriesKind, Symbol, Value};
use crate::check::claims::ClaimRole;
use crate::check::feedback;
use crate::check::game::{Clues, StatedMeaning};
use crate::check::proof::{Goal, Validity};
use crate::check::region::CachedRegion;
use crate::document::text;
use crate::syntax::derivation::Comparator;
use crate::verify::Extended;

impl Judge<'_, '_, '_> {
    /// Whether a formula has, for some subscript, the value that the game asks for.
    fn is_asked(&self, at: usize, formula: &Expr) -> bool {
        let Some(solved) = self.context.solved else {
            return false;
        };
        self.context
            .sample_instances(&self.claims[at].scope, &[formula])
            .iter()
            .flatten()
            .any(|instance| {
                let evaluator = self.context.evaluator(instance);
                let is_goal = |value: Extended| {
                    solved
                        .asked()
                        .iter()
                        .any(|it| evaluator.quantity(it, None).is_ok_and(|it| it == value))
                };
                evaluator.value(formula).is_ok_and(is_goal)
            })
    }

    /// A special result answers only at one of the game's own `at` points.
    fn is_general(&self, region: &CachedRegion) -> bool {
        let is_free = |symbol: &Symbol| !self.lexicon.is_parameter(symbol);
        let pins = &region.pins;
        let is_within = |point: &Assignment| {
            pins.symbols
                .iter()
                .all(|(symbol, value)| is_free(symbol) || point.symbols.get(symbol) == Some(value))
                && pins
                    .families
                    .iter()
                    .all(|(name, members)| point.families.get(name) == Some(members))
        };
        is_within(&Assignment::default())
            || self
                .context
                .solved
                .is_some_and(|solved| solved.points.iter().any(is_within))
    }

    pub(super) fn answers(&self, at: usize, ruling: &Ruling, region: &CachedRegion) -> bool {
        let (claim, head) = (&self.claims[at], self.derivation.head(at));
        let is_name = |side: &Expr| self.lexicon.unknown(side).is_some();
        let is_last = at + 1 == self.claims.len();
        let asks_arithmetic = self
            .context
            .solved
            .is_some_and(|solved| solved.goals.len() > solved.asked().len());
        let may_be_asked = is_name(head)
            || if self.lexicon.has_unknown(head) {
                asks_arithmetic
            } else {
                is_last
            };
        let subject = match ruling.sides() {
            [_, right] if self.context.is_closed(right) && may_be_asked => head,
            [left, right] if is_name(left) && self.context.is_closed(right) => left,
            [left, right] if is_name(right) && self.context.is_closed(left) => right,
            _ => return false,
        };
        let is_sought = self.context.solved.is_some_and(|solved| {
            solved.equations.len() == solved.game.questions.len() && !solved.equations.is_empty()
        });
        (claim.is_equation() || claim.sign == Comparator::About)
            && !is_sought
            && self.is_general(region)
            && self.is_asked(at, subject)
    }

    /// An abbreviation is right by definition, if it does some work. Otherwise it says something that cannot be
    /// checked.
    pub(super) fn definition(&self, at: usize, region: &CachedRegion) -> Ruling {
        let (sides, name) = (self.claims[at].sides(), &self.helpers.definitions[&at]);
        let mut uses = self
            .uses
            .get(name)
            .into_iter()
            .flat_map(|used| &used.claims);
        let is_used = uses.any(|&it| self.derivation.first_link(it) != at);
        let is_stated =
            self.lexicon.unknown(sides[1]).is_some() || self.claims[at].role != ClaimRole::Plain;
        match self
            .context
            .decide(&Goal::equation(sides).excusing_poles(), region)
        {
            Validity::Open(reason) if !is_used => Ruling::undecided(sides, &reason),
            _ if is_used || is_stated || self.does_work(at, region) => {
                Ruling::ok(sides, text!["It defines ", feedback::shown(sides[0]), "."])
            }
            _ => Ruling::undecided(
                sides,
                "its left side matches no quantity of the game, and is not used again",
            ),
        }
    }

    /// Whether an abbreviation's value is one that the game has, or one that a later line uses.
    fn does_work(&self, at: usize, region: &CachedRegion) -> bool {
        let Some((solved, table)) = self.context.sample() else {
            return false;
        };
        let [name, body] = self.claims[at].sides();
        if let Some(index) = self.lexicon.free_indices(&[body]).pop_first() {
            return (0..=1).map(Expr::integer).any(|from| {
                let (kind, term, index, to) =
                    (SeriesKind::Sum, body.clone(), index.clone(), Expr::Infinity);
                let total = Expr::Series(Box::new(Series {
                    kind,
                    term,
                    index,
                    from,
                    to,
                }));
                self.is_asked(at, &total)
                    || self
                        .context
                        .proves(&Goal::equation([&total, &Expr::integer(1)]), region)
            });
        }
        let sample = self
            .context
            .sampled(&self.claims[at].scope, &[body], &table.point);
        let Some(evaluator) = sample.as_ref().map(|sample| self.context.evaluator(sample)) else {
            return false;
        };
        let Ok(value) = evaluator.number(body) else {
            return false;
        };
        let is_it = |part: &Expr| evaluator.number(part).is_ok_and(|it| it == value);
        let later = (at..self.claims.len())
            .filter(|&it| *self.derivation.head(it) != *name)
            .take(12);
        let words = self.derivation.description(|described| described == name);
        let clues = if let StatedMeaning::Loosely(clues) = solved.stated(table, name, words) {
            clues
        } else {
            Clues::default()
        };
        let is_known = |(_, known): (_, Value)| known == value;
        self.is_asked(at, body) && solved.asked().iter().any(|goal| clues.fit(goal))
            || later
                .flat_map(|it| self.claims[it].sides())
                .any(|side| side.any(&is_it))
            || table.moves().into_iter().any(is_known)
            || table.entries(solved, &clues).any(is_known)
    }
}
