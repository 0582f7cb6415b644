//! Proves a relation on a whole world, or finds a point at which it fails.

use super::evaluate::Notes;
use super::{Context, Evaluator, Fault, Halt, Treat, World};
use crate::algebra::atom::Assignment;
use crate::algebra::range::Constraint;
use crate::algebra::{Expr, Rational, Relation, Value};
use crate::budget::{self, Work};
use crate::verify::Extended::{self, Finite, Infinite, MinusInfinite, Undefined};

/// The work that one claim may take.
const ALLOWANCE: Work = 20_000_000_000;
const SAMPLES: usize = 12;
const MOST_SPLITS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Exact(Relation),
    /// The left side less the right lies between these.
    Within(Rational, Rational),
}

pub struct Goal<'a> {
    pub sides: [&'a Expr; 2],
    pub test: Test,
    /// Whether points at which a side divides by 0 are passed over.
    pub excuses_poles: bool,
}

#[derive(Clone, Debug)]
pub enum Finding {
    Holds,
    /// It speaks only of positions that the game does not have.
    Vacuous,
    Fails(Box<Counterexample>),
    Open(String),
}

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub point: Assignment,
    pub sides: Result<[Extended; 2], Fault>,
}

impl<'a> Goal<'a> {
    pub fn new(sides: [&'a Expr; 2], test: Test) -> Goal<'a> {
        Goal {
            sides,
            test,
            excuses_poles: false,
        }
    }

    pub fn equation(sides: [&'a Expr; 2]) -> Goal<'a> {
        Goal::new(sides, Test::Exact(Relation::Equal))
    }
}

impl Test {
    /// What the left side less the right must satisfy.
    pub fn constraints(&self, gap: &Value) -> Vec<Constraint> {
        let from = |bound: &Rational, relation| Constraint {
            value: gap - Value::from(bound.clone()),
            relation,
        };
        match self {
            Test::Exact(relation) => vec![Constraint {
                value: gap.clone(),
                relation: *relation,
            }],
            Test::Within(low, high) => vec![
                from(low, Relation::GreaterOrEqual),
                from(high, Relation::LessOrEqual),
            ],
        }
    }
}

fn fails(world: &World, sides: Result<[Extended; 2], Fault>) -> Finding {
    Finding::Fails(Box::new(Counterexample {
        point: world.pins.clone(),
        sides,
    }))
}

impl Finding {
    pub fn holds(&self) -> bool {
        matches!(self, Finding::Holds)
    }

    /// The finding for a world, from those for its parts.
    fn of_all(parts: impl Iterator<Item = Finding>) -> Finding {
        let mut all = Finding::Vacuous;
        for part in parts {
            match (&all, &part) {
                (_, Finding::Fails(_)) => return part,
                (Finding::Open(_), _) | (_, Finding::Vacuous) => {}
                _ => all = part,
            }
        }
        all
    }
}

impl Context<'_, '_> {
    pub fn decide(&self, goal: &Goal<'_>, world: &World) -> Finding {
        let search = Search {
            context: self,
            goal,
        };
        let job = || match search.over(world, 0) {
            finding if finding.holds() || self.exceptions.is_empty() => finding,
            _ => Finding::of_all(
                self.without_exceptions(world)
                    .iter()
                    .map(|part| search.over(part, 0)),
            ),
        };
        budget::attempt(ALLOWANCE, job)
            .unwrap_or_else(|error| Finding::Open(error.message().to_owned()))
    }
}

struct Search<'a, 'g> {
    context: &'a Context<'a, 'g>,
    goal: &'a Goal<'a>,
}

impl Search<'_, '_> {
    fn sides(&self, world: &World) -> Result<([Extended; 2], Notes), Halt> {
        let evaluator = Evaluator::new(self.context, world, Treat::Known);
        let sides = [
            evaluator.value(self.goal.sides[0])?,
            evaluator.value(self.goal.sides[1])?,
        ];
        Ok((sides, evaluator.notes.take()))
    }

    /// What the sides must satisfy. Infinite sides are compared as 1 and −1, against 0.
    fn demands(&self, sides: &[Extended; 2]) -> Option<Vec<Constraint>> {
        let rank = |side: &Extended| match side {
            Finite(_) => Some(0),
            Infinite => Some(1),
            MinusInfinite => Some(-1),
            Undefined => None,
        };
        Some(match (sides, &self.goal.test) {
            ([Finite(left), Finite(right)], test) => test.constraints(&(left - right)),
            ([left, right], Test::Exact(_)) => self
                .goal
                .test
                .constraints(&Value::from(rank(left)? - rank(right)?)),
            ([left, right], _) => {
                Test::Exact(Relation::Equal).constraints(&Value::from(rank(left)? - rank(right)?))
            }
        })
    }

    fn over(&self, world: &World, splits: usize) -> Finding {
        let (sides, notes) = match self.sides(world) {
            Ok(found) => found,
            Err(Halt::Absent) => return Finding::Vacuous,
            Err(Halt::Fault(Fault::DividesByZero)) if self.goal.excuses_poles => {
                return Finding::Vacuous;
            }
            Err(Halt::Split(cut)) if splits < MOST_SPLITS => {
                return Finding::of_all(
                    world
                        .split(&cut)
                        .iter()
                        .map(|part| self.over(part, splits + 1)),
                );
            }
            Err(Halt::NeedsIndices) if splits < MOST_SPLITS => {
                return Finding::of_all(
                    self.instances(world)
                        .iter()
                        .map(|part| self.over(part, MOST_SPLITS / 2 + splits)),
                );
            }
            Err(Halt::Open(reason)) => {
                return self.refute(world, &[]).unwrap_or(Finding::Open(reason));
            }
            Err(_) => {
                return self
                    .refute(world, &[])
                    .unwrap_or(Finding::Open("it falls into too many cases".to_owned()));
            }
        };
        let Some(demands) = self.demands(&sides) else {
            return Finding::Open("it names a quantity that does not exist".to_owned());
        };
        // A value that is not 0 as it stands may still be 0 on the range, but a point will seldom be needed to tell.
        let is_met = |it: &Constraint| {
            it.relation.accepts(std::cmp::Ordering::Equal) && it.value.by_parity().is_zero()
        };
        if !demands.iter().all(is_met) {
            let is_equation = demands[0].relation == Relation::Equal;
            let is_proved = || {
                demands
                    .iter()
                    .all(|demand| world.decide(demand) == Some(true))
            };
            if is_equation || !is_proved() {
                match self.refute(world, &demands) {
                    Some(refuted) => return refuted,
                    None if is_equation && is_proved() => {}
                    None => {
                        return Finding::Open(
                            "it holds wherever it was tried, but no proof was found".to_owned(),
                        );
                    }
                }
            }
        }
        self.divisions(world, &notes)
    }

    fn instances(&self, world: &World) -> Vec<World> {
        let window = self.context.truth.and_then(|truth| truth.window(world));
        window.map_or_else(Vec::new, |window| {
            world.instances(&self.context.free_indices(&self.goal.sides), window)
        })
    }

    /// Looks for a counterexample among the sample points, and then wherever a demand is not met.
    fn refute(&self, world: &World, demands: &[Constraint]) -> Option<Finding> {
        let try_at = |point: Assignment| self.at_point(&world.pinned(&point)?);
        world
            .domain
            .samples(1)
            .into_iter()
            .find_map(try_at)
            .or_else(|| {
                let witnesses = demands.iter().filter_map(|demand| {
                    world
                        .domain
                        .witness(&demand.value, demand.relation.negated())
                });
                world
                    .domain
                    .samples(SAMPLES)
                    .into_iter()
                    .skip(1)
                    .chain(witnesses)
                    .find_map(try_at)
            })
    }

    fn at_point(&self, point: &World) -> Option<Finding> {
        match self.sides(point) {
            Ok((sides, _)) => {
                let is_number =
                    |side: &Extended| side.finite().is_none_or(|value| value.symbols().is_empty());
                let is_broken = self
                    .demands(&sides)?
                    .iter()
                    .any(|demand| point.decide(demand) == Some(false));
                (is_broken && sides.iter().all(is_number)).then(|| fails(point, Ok(sides)))
            }
            Err(Halt::Fault(fault)) if !self.goal.excuses_poles => Some(fails(point, Err(fault))),
            Err(_) => None,
        }
    }

    /// An identity holds only where none of its divisors is 0. With no game there is no range to test that on.
    fn divisions(&self, world: &World, notes: &Notes) -> Finding {
        let divisors = notes
            .divisors
            .iter()
            .filter(|_| self.context.lexicon.game.is_some() && !self.goal.excuses_poles);
        Finding::of_all([Finding::Holds].into_iter().chain(divisors.map(|divisor| {
            let top = Value::from(divisor.numerator());
            let divides = |value: &Value| {
                let rest = Value::from(value.denominator()).checked_div(&top);
                rest.is_some_and(|rest| rest.denominator_factors().1.is_empty())
            };
            if notes.proved.iter().any(divides)
                || world.decide(&Constraint {
                    value: divisor.clone(),
                    relation: Relation::NotEqual,
                }) == Some(true)
            {
                return Finding::Holds;
            }
            let zero = world
                .domain
                .witness(divisor, Relation::Equal)
                .and_then(|point| world.pinned(&point));
            match zero.map(|zero| (self.at_point(&zero), zero)) {
                Some((Some(refuted), _)) => refuted,
                _ if self.is_product_of_safe_factors(world, notes, divisor) => Finding::Holds,
                _ => Finding::Open(
                    "it divides by something that is not shown to differ from 0".to_owned(),
                ),
            }
        })))
    }

    /// Whether the divisor, over a denominator of the game's own, is plainly not 0.
    fn is_product_of_safe_factors(&self, world: &World, notes: &Notes, divisor: &Value) -> bool {
        let factors = notes
            .proved
            .iter()
            .flat_map(|value| value.denominator_factors().1);
        let rest = factors.fold(Value::from(divisor.numerator()), |rest, (factor, _)| {
            rest.checked_div(&factor.into())
                .map_or(rest.clone(), |reduced| reduced.numerator().into())
        });
        world.decide(&Constraint {
            value: rest,
            relation: Relation::NotEqual,
        }) == Some(true)
    }
}
