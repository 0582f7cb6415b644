//! Whether a claim answers the game's question, and claims that are not simply true or false of the game.

use super::{Judge, Ruling, rounding};
use crate::algebra::atom::Assignment;
use crate::algebra::{Expr, Series, SeriesKind, Symbol, Value};
use crate::check::Status;
use crate::check::feedback;
use crate::check::game::{Named, Stated, Wish};
use crate::check::proof::{Evaluator, Goal, Test, Treat, World};
use crate::check::script::Role;
use crate::document::text;
use crate::syntax::derivation::Sign;
use crate::verify::Extended;

impl Judge<'_, '_, '_> {
    /// Whether a formula has, for some subscript, the value that the game asks for.
    fn is_asked(&self, at: usize, formula: &Expr) -> bool {
        let Some((truth, catalogue)) = self.context.truth.zip(self.catalogue) else {
            return false;
        };
        let Some(world) =
            self.context
                .sampled(&self.script.claims[at].scope, &[formula], &catalogue.point)
        else {
            return false;
        };
        let evaluator = Evaluator::new(self.context, &world, Treat::Known);
        let goals: Vec<Extended> = truth
            .asked()
            .iter()
            .filter_map(|goal| evaluator.quantity(goal, None).ok())
            .collect();
        let instances = world.instances(&self.context.free_indices(&[formula]), catalogue.window);
        instances.iter().any(|world| {
            Evaluator::new(self.context, world, Treat::Known)
                .value(formula)
                .is_ok_and(|value| goals.contains(&value))
        })
    }

    /// A special result answers only at one of the game's own `at` points.
    fn is_general(&self, world: &World) -> bool {
        let is_free = |symbol: &Symbol| !self.context.lexicon.is_parameter(symbol);
        let is_within =
            |point: &Assignment| {
                world.pins.symbols.iter().all(|(symbol, value)| {
                    is_free(symbol) || point.symbols.get(symbol) == Some(value)
                }) && world
                    .pins
                    .families
                    .iter()
                    .all(|(name, members)| point.families.get(name) == Some(members))
            };
        is_within(&Assignment::default())
            || self
                .context
                .truth
                .is_some_and(|truth| truth.points.iter().any(is_within))
    }

    pub(super) fn answers(&self, at: usize, ruling: &Ruling, world: &World) -> bool {
        let (claim, head) = (&self.script.claims[at], &self.script.head(at).left[0]);
        let is_name = |side: &Expr| self.context.lexicon.unknown(side).is_some();
        let is_nameless =
            at + 1 == self.script.claims.len() && self.context.lexicon.unknowns(head).is_empty();
        let asks_arithmetic = self
            .context
            .truth
            .is_some_and(|truth| truth.goals.len() > truth.asked().len());
        let is_worked_out = asks_arithmetic && !self.context.lexicon.unknowns(head).is_empty();
        let subject = match ruling.sides() {
            [_, right]
                if self.context.is_closed(right)
                    && (is_name(head) || is_nameless || is_worked_out) =>
            {
                head
            }
            [left, right] if is_name(left) && self.context.is_closed(right) => left,
            [left, right] if is_name(right) && self.context.is_closed(left) => right,
            _ => return false,
        };
        let is_sought = self.context.truth.is_some_and(|truth| {
            truth.equations.len() == truth.game.questions.len() && !truth.equations.is_empty()
        });
        (claim.is_equation() || claim.sign == Sign::About)
            && !is_sought
            && self.is_general(world)
            && self.is_asked(at, subject)
    }

    /// An abbreviation is right by definition, if it does some work. Otherwise it says something that cannot be
    /// checked.
    pub(super) fn definition(&self, at: usize) -> Ruling {
        let claim = &self.script.claims[at];
        let (sides, name) = (claim.sides(), &self.roles.definitions[&at]);
        let world = self.context.world(&claim.scope, &sides);
        let finding = self.context.decide(
            &Goal {
                excuses_poles: true,
                ..Goal::equation(sides)
            },
            &world,
        );
        let is_used = self.uses.get(name).is_some_and(|used| {
            used.claims
                .iter()
                .any(|&it| !std::ptr::eq(self.script.head(it), claim))
        });
        let is_stated = self.context.lexicon.unknown(sides[1]).is_some();
        let is_meant =
            is_used || is_stated || claim.role != Role::Plain || self.does_work(at, &world);
        match finding {
            crate::check::proof::Finding::Open(reason) if !is_used => {
                Ruling::new(Status::Undecided, sides, feedback::undecided(&reason))
            }
            _ if is_meant => Ruling::new(
                Status::Ok,
                sides,
                text!["It defines ", feedback::shown(sides[0]), "."],
            ),
            _ => Ruling::new(
                Status::Undecided,
                sides,
                feedback::undecided(
                    "its left side matches no quantity of the game, and is not used again",
                ),
            ),
        }
    }

    /// Whether an abbreviation's value is one that the game has, or one that a later line uses.
    fn does_work(&self, at: usize, world: &World) -> bool {
        let Some((truth, catalogue)) = self.context.truth.zip(self.catalogue) else {
            return false;
        };
        let [name, body] = self.script.claims[at].sides();
        if let Some(index) = self.context.free_indices(&[body]).pop_first() {
            let total = |from: i64| Series {
                kind: SeriesKind::Sum,
                term: body.clone(),
                index: index.clone(),
                from: Expr::integer(from),
                to: Expr::Infinity,
            };
            let is_whole = |total: &Expr| {
                self.is_asked(at, total)
                    || self
                        .context
                        .decide(&Goal::equation([total, &Expr::integer(1)]), world)
                        .holds()
            };
            return (0..=1).any(|from| is_whole(&Expr::Series(Box::new(total(from)))));
        }
        let Some(sample) =
            self.context
                .sampled(&self.script.claims[at].scope, &[body], &catalogue.point)
        else {
            return false;
        };
        let evaluator = Evaluator::new(self.context, &sample, Treat::Known);
        let Ok(value) = evaluator.number(body) else {
            return false;
        };
        let is_it = |part: &Expr| evaluator.number(part).is_ok_and(|it| it == value);
        let later = (at..self.script.claims.len())
            .filter(|&it| self.script.head(it).left[0] != *name)
            .take(12);
        let words = self
            .script
            .descriptions
            .iter()
            .find(|(described, _)| described == name)
            .map(|(_, words)| &words[..]);
        let wish = if let Stated::Loosely(wish) = truth.stated(catalogue, name, words) {
            wish
        } else {
            Wish::default()
        };
        let is_known = |(_, known): (_, Value)| known == value;
        self.is_asked(at, body) && truth.asked().iter().any(|goal| wish.fits(goal))
            || later
                .flat_map(|it| self.script.claims[it].sides())
                .any(|side| side.any(&is_it))
            || catalogue.moves().into_iter().any(is_known)
            || catalogue.entries(truth, &wish).any(is_known)
    }

    /// For `solve … for p`, a line need hold only where the equation does.
    pub(super) fn at_solutions(&self, at: usize, ruling: &Ruling, world: &World) -> Option<Ruling> {
        let truth = self.context.truth?;
        let (claim, [left, right]) = (&self.script.claims[at], ruling.sides());
        let head = &self.script.head(at).left[0];
        truth.equations.iter().find_map(|(question, difference)| {
            let unknown = question.solve_for.clone()?;
            let is_result = *head == unknown.clone().into()
                && !self.context.lexicon.variables(right).contains(&unknown);
            let (right, test) = match claim.sign {
                Sign::Exact(relation) => (right.clone(), Test::Exact(relation)),
                _ => rounding::tolerance(right, 0)?,
            };
            let holds_at =
                |root: &crate::solve::roots::ShownRoot| match (&root.exact, &root.isolated) {
                    (Some(exact), _) => {
                        let Ok(there) = exact.value().map(|value| world.forcing(&unknown, value))
                        else {
                            return false;
                        };
                        self.context
                            .decide(
                                &Goal {
                                    excuses_poles: true,
                                    ..Goal::new([left, &right], test.clone())
                                },
                                &there,
                            )
                            .holds()
                    }
                    (None, Some((polynomial, ends))) => {
                        self.holds_at_isolated(
                            &unknown,
                            polynomial,
                            ends,
                            [left, &right],
                            &test,
                            world,
                        ) == Some(true)
                    }
                    _ => false,
                };
            let mut roots = truth.roots(question, world)?;
            // A root that exists only at a special value of another parameter is not the general working's concern.
            let is_special = |root: &crate::solve::roots::ShownRoot| {
                root.when
                    .as_ref()
                    .is_some_and(|when| when.to_string().contains("=="))
            };
            roots.retain(|root| is_result || !is_special(root));
            let is_right = match &roots[..] {
                _ if is_result => roots.iter().any(holds_at),
                [] => {
                    claim.is_equation()
                        && self.is_multiple(ruling.sides(), difference, &unknown, world)
                            == Some(true)
                }
                _ => roots.iter().all(holds_at),
            };
            let is_rejected =
                is_result && !is_right && self.is_other_root(at, &unknown, &right, world);
            let note = if is_result {
                ""
            } else {
                "It holds where the game's equation does."
            };
            (is_right || is_rejected).then(|| Ruling {
                answers: is_right && is_result,
                ..Ruling::new(Status::Ok, ruling.sides(), note)
            })
        })
    }

    /// Whether an equation follows from the game's by multiplying. Where that has no solution, no point can tell.
    fn is_multiple(
        &self,
        sides: [&Expr; 2],
        difference: &Named,
        unknown: &Symbol,
        world: &World,
    ) -> Option<bool> {
        let own = Evaluator::new(self.context, world, Treat::Known)
            .quantity(difference, None)
            .ok()?;
        let own =
            Some(Value::from(own.finite()?.numerator())).filter(|own| own.mentions(unknown))?;
        let ratio = Value::from(
            self.context
                .generic(sides, world, Treat::Known)
                .ok()?
                .numerator(),
        )
        .checked_div(&own)?;
        Some(!Value::from(ratio.denominator()).mentions(unknown))
    }

    /// Whether a value outside the range solves the last equation before it.
    fn is_other_root(&self, at: usize, unknown: &Symbol, root: &Expr, world: &World) -> bool {
        let is_equation = |ruling: &&Ruling| {
            ruling.status == Status::Ok
                && ruling.sides[0] != unknown.clone().into()
                && !ruling.message.is_empty()
        };
        let solves = |equation: &Ruling| {
            let value = root.value().ok()?;
            let gap = self
                .context
                .generic(equation.sides(), world, Treat::Known)
                .ok()?
                .with(unknown, &value)
                .ok()?;
            Some(gap.is_zero() && world.pinned(&Assignment::of(unknown, &value)).is_none())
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
        sides: [&Expr; 2],
        test: &Test,
        world: &World,
    ) -> Option<bool> {
        let polynomial = polynomial.value().ok()?;
        let gap = self.context.generic(sides, world, Treat::Known).ok()?;
        let Test::Within(low, high) = test else {
            let rest = Value::from(gap.numerator()).checked_div(&polynomial)?;
            return Some(
                *test == Test::Exact(crate::algebra::Relation::Equal)
                    && !Value::from(rest.denominator()).mentions(unknown),
            );
        };
        let centre = (Value::from(unknown.clone()) - gap).as_rational()?;
        let [from, to] = [
            ends[0].value().ok()?.as_rational()?,
            ends[1].value().ok()?.as_rational()?,
        ];
        let (from, to) = (from.max(&centre + low), to.min(&centre + high));
        let sign = |at: &crate::algebra::Rational| {
            polynomial.with(unknown, &at.clone().into()).ok()?.sign()
        };
        Some(from < to && sign(&from)? != sign(&to)?)
    }
}
