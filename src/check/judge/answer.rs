//! Whether a claim answers the game's question, and claims that are not simply true or false of the game.

use super::rounding;
use super::ruling::{Judge, Ruling};
use crate::algebra::atom::Assignment;
use crate::algebra::{Expr, Rational, Relation, Series, SeriesKind, Symbol, Value};
use crate::check::claims::ClaimRole;
use crate::check::feedback;
use crate::check::game::{Clues, NamedQuery, StatedMeaning};
use crate::check::proof::{Goal, Test, Unknowns, Validity};
use crate::check::region::CachedRegion;
use crate::document::text;
use crate::solve::roots::ShownRoot;
use crate::syntax::derivation::Comparator;
use crate::verify::Extended;

impl Judge<'_, '_, '_> {
    /// Whether a formula has, for some subscript, the value that the game asks for.
    fn is_asked(&self, at: usize, formula: &Expr) -> bool {
        let Some((solved, table)) = self.context.sample() else {
            return false;
        };
        let Some(region) = self
            .context
            .sampled(&self.claims[at].scope, &[formula], &table.point)
        else {
            return false;
        };
        let evaluator = self.context.evaluator(&region);
        let goals: Vec<Extended> = solved
            .asked()
            .iter()
            .filter_map(|goal| evaluator.quantity(goal, None).ok())
            .collect();
        let instances = region.instances(&self.lexicon.free_indices(&[formula]), table.window);
        instances.iter().any(|region| {
            self.context
                .evaluator(region)
                .value(formula)
                .is_ok_and(|value| goals.contains(&value))
        })
    }

    /// A special result answers only at one of the game's own `at` points.
    fn is_general(&self, region: &CachedRegion) -> bool {
        let is_free = |symbol: &Symbol| !self.lexicon.is_parameter(symbol);
        let is_within =
            |point: &Assignment| {
                region.pins.symbols.iter().all(|(symbol, value)| {
                    is_free(symbol) || point.symbols.get(symbol) == Some(value)
                }) && region
                    .pins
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
        let Some(sample) = self
            .context
            .sampled(&self.claims[at].scope, &[body], &table.point)
        else {
            return false;
        };
        let evaluator = self.context.evaluator(&sample);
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

    /// For `solve … for p`, a line need hold only where the equation does.
    pub(super) fn at_solutions(
        &self,
        at: usize,
        ruling: &Ruling,
        region: &CachedRegion,
    ) -> Option<Ruling> {
        let solved = self.context.solved?;
        let (claim, [left, right]) = (&self.claims[at], ruling.sides());
        let head = self.derivation.head(at);
        solved.equations.iter().find_map(|(question, difference)| {
            let unknown = question.solve_for.clone()?;
            let is_result = *head == unknown.clone().into()
                && !self.lexicon.variables(right).contains(&unknown);
            let (right, test) = match claim.sign {
                Comparator::Exact(relation) => (right.clone(), Test::Exact(relation)),
                _ => rounding::tolerance(right, 0)?,
            };
            let goal = Goal::new([left, &right], test).excusing_poles();
            let holds_at = |root: &ShownRoot| match (&root.exact, &root.isolated) {
                (Some(exact), _) => exact.value().is_ok_and(|value| {
                    self.context.proves(&goal, &region.forcing(&unknown, value))
                }),
                (None, Some((polynomial, ends))) => {
                    self.holds_at_isolated(&unknown, polynomial, ends, &goal, region) == Some(true)
                }
                _ => false,
            };
            let mut roots = solved.roots(question, region)?;
            // A root that exists only at a special value of another parameter is not the general working's concern.
            let is_special = |root: &ShownRoot| {
                root.when
                    .as_ref()
                    .is_some_and(|when| when.to_string().contains("=="))
            };
            roots.retain(|root| is_result || !is_special(root));
            let is_right = match &roots[..] {
                _ if is_result => roots.iter().any(holds_at),
                [] => {
                    claim.is_equation()
                        && self.is_multiple(ruling.sides(), difference, &unknown, region)
                            == Some(true)
                }
                _ => roots.iter().all(holds_at),
            };
            let is_rejected =
                is_result && !is_right && self.is_other_root(at, &unknown, &right, region);
            let note = if is_result {
                ""
            } else {
                "It holds where the game's equation does."
            };
            (is_right || is_rejected).then(|| Ruling {
                answers: is_right && is_result,
                ..Ruling::ok(ruling.sides(), note)
            })
        })
    }

    /// Whether an equation follows from the game's by multiplying. Where that has no solution, no point can tell.
    fn is_multiple(
        &self,
        sides: [&Expr; 2],
        difference: &NamedQuery,
        unknown: &Symbol,
        region: &CachedRegion,
    ) -> Option<bool> {
        let own = self
            .context
            .evaluator(region)
            .quantity(difference, None)
            .ok()?;
        let own =
            Some(Value::from(own.finite()?.numerator())).filter(|own| own.mentions(unknown))?;
        let ratio = Value::from(
            self.context
                .generic(sides, region, Unknowns::Interpreted)
                .ok()?
                .numerator(),
        )
        .checked_div(&own)?;
        Some(!Value::from(ratio.denominator()).mentions(unknown))
    }

    /// Whether a value outside the range solves the last equation before it.
    fn is_other_root(
        &self,
        at: usize,
        unknown: &Symbol,
        root: &Expr,
        region: &CachedRegion,
    ) -> bool {
        let is_equation = |ruling: &&Ruling| {
            ruling.is_ok()
                && ruling.sides[0] != unknown.clone().into()
                && !ruling.message.is_empty()
        };
        let solves = |equation: &Ruling| {
            let value = root.value().ok()?;
            let gap = self
                .context
                .generic(equation.sides(), region, Unknowns::Interpreted)
                .ok()?
                .with(unknown, &value)
                .ok()?;
            Some(gap.is_zero() && region.pinned(&Assignment::of(unknown, &value)).is_none())
        };
        self.rulings[..at]
            .iter()
            .rfind(is_equation)
            .and_then(solves)
            == Some(true)
    }

    fn holds_at_isolated(
        &self,
        unknown: &Symbol,
        polynomial: &Expr,
        ends: &[Expr; 2],
        Goal { sides, test, .. }: &Goal<'_>,
        region: &CachedRegion,
    ) -> Option<bool> {
        let polynomial = polynomial.value().ok()?;
        let gap = self
            .context
            .generic(*sides, region, Unknowns::Interpreted)
            .ok()?;
        let Test::Within(low, high) = test else {
            let rest = Value::from(gap.numerator()).checked_div(&polynomial)?;
            return Some(
                *test == Test::Exact(Relation::Equal)
                    && !Value::from(rest.denominator()).mentions(unknown),
            );
        };
        let centre = (Value::from(unknown.clone()) - gap).as_rational()?;
        let [from, to] = [
            ends[0].value().ok()?.as_rational()?,
            ends[1].value().ok()?.as_rational()?,
        ];
        let (from, to) = (from.max(&centre + low), to.min(&centre + high));
        let sign = |at: &Rational| polynomial.with(unknown, &at.clone().into()).ok()?.sign();
        Some(from < to && sign(&from)? != sign(&to)?)
    }
}
