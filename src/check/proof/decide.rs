//! Proves a relation on a whole region, or finds a point at which it fails.

use super::context::Context;
use super::evaluate::Notes;
use crate::algebra::atom::Assignment;
use crate::algebra::range::Constraint;
use crate::algebra::{Expr, Rational, Relation, Value};
use crate::budget::{self, Work};
use crate::check::region::{CachedRegion, IllegalStep, NoValue};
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
pub enum Validity {
    Holds,
    /// It speaks only of positions that the game does not have.
    Vacuous,
    Fails(Box<Counterexample>),
    Open(String),
}

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub point: Assignment,
    pub sides: Result<[Extended; 2], IllegalStep>,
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

    pub fn excusing_poles(self) -> Goal<'a> {
        Goal {
            excuses_poles: true,
            ..self
        }
    }
}

impl Test {
    /// Whether the left side less the right is a number that passes.
    pub fn accepts(&self, gap: &Value) -> bool {
        let point = CachedRegion::at(Assignment::default());
        gap.symbols().is_empty() && point.holds(&self.constraints(gap)).unwrap_or(false)
    }
    /// What the left side less the right must satisfy.
    pub fn constraints(&self, gap: &Value) -> Vec<Constraint> {
        let from = |bound: &Rational, relation| {
            Constraint::new(gap - Value::from(bound.clone()), relation)
        };
        match self {
            Test::Exact(relation) => vec![Constraint::new(gap.clone(), *relation)],
            Test::Within(low, high) => vec![
                from(low, Relation::GreaterOrEqual),
                from(high, Relation::LessOrEqual),
            ],
        }
    }
}

fn fails(region: &CachedRegion, sides: Result<[Extended; 2], IllegalStep>) -> Validity {
    Validity::Fails(Box::new(Counterexample {
        point: region.pins.clone(),
        sides,
    }))
}

impl Validity {
    pub fn holds(&self) -> bool {
        matches!(self, Validity::Holds)
    }

    /// For a region, from its parts.
    fn of_all(parts: impl Iterator<Item = Validity>) -> Validity {
        let mut all = Validity::Vacuous;
        for part in parts {
            match (&all, &part) {
                (_, Validity::Fails(_)) => return part,
                (Validity::Open(_), _) | (_, Validity::Vacuous) => {}
                _ => all = part,
            }
        }
        all
    }
}

impl Context<'_, '_> {
    pub fn decide(&self, goal: &Goal<'_>, region: &CachedRegion) -> Validity {
        let search = ProofAttempt {
            context: self,
            goal,
        };
        let job = || match search.over(region, 0) {
            validity if validity.holds() || self.derivation.exceptions.is_empty() => validity,
            _ => Validity::of_all(
                self.without_exceptions(region)
                    .iter()
                    .map(|part| search.over(part, 0)),
            ),
        };
        budget::attempt(ALLOWANCE, job)
            .unwrap_or_else(|error| Validity::Open(error.message().to_owned()))
    }

    pub fn proves(&self, goal: &Goal<'_>, region: &CachedRegion) -> bool {
        self.decide(goal, region).holds()
    }
}

struct ProofAttempt<'a, 'g> {
    context: &'a Context<'a, 'g>,
    goal: &'a Goal<'a>,
}

impl ProofAttempt<'_, '_> {
    fn sides(&self, region: &CachedRegion) -> Result<([Extended; 2], Notes), NoValue> {
        let evaluator = self.context.evaluator(region);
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
        let ranks = || Some(Value::from(rank(&sides[0])? - rank(&sides[1])?));
        Some(match (sides, &self.goal.test) {
            ([Finite(left), Finite(right)], test) => test.constraints(&(left - right)),
            (_, test @ Test::Exact(_)) => test.constraints(&ranks()?),
            _ => vec![Constraint::new(ranks()?, Relation::Equal)],
        })
    }

    fn over(&self, region: &CachedRegion, splits: usize) -> Validity {
        let (sides, notes) = match self.sides(region) {
            Ok(found) => found,
            Err(NoValue::Absent) => return Validity::Vacuous,
            Err(NoValue::IllegalStep(IllegalStep::DividesByZero)) if self.goal.excuses_poles => {
                return Validity::Vacuous;
            }
            Err(NoValue::Split(cut)) if splits < MOST_SPLITS => {
                return Validity::of_all(
                    region
                        .split(&cut)
                        .iter()
                        .map(|part| self.over(part, splits + 1)),
                );
            }
            Err(NoValue::NeedsIndices) if splits < MOST_SPLITS => {
                return Validity::of_all(
                    self.instances(region)
                        .iter()
                        .map(|part| self.over(part, MOST_SPLITS / 2 + splits)),
                );
            }
            Err(NoValue::Open(reason)) => {
                return self.refute(region, &[]).unwrap_or(Validity::Open(reason));
            }
            Err(_) => {
                return self
                    .refute(region, &[])
                    .unwrap_or(Validity::Open("it falls into too many cases".to_owned()));
            }
        };
        let Some(demands) = self.demands(&sides) else {
            return Validity::Open("it names a quantity that does not exist".to_owned());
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
                    .all(|demand| region.decide(demand) == Some(true))
            };
            if is_equation || !is_proved() {
                match self.refute(region, &demands) {
                    Some(refuted) => return refuted,
                    None if is_equation && is_proved() => {}
                    None => {
                        return Validity::Open(
                            "it holds wherever it was tried, but no proof was found".to_owned(),
                        );
                    }
                }
            }
        }
        self.divisions(region, &notes)
    }

    fn instances(&self, region: &CachedRegion) -> Vec<CachedRegion> {
        let table = self
            .context
            .solved
            .and_then(|solved| solved.shaped_like(region));
        let indices = self.context.lexicon.free_indices(&self.goal.sides);
        table.map_or_else(Vec::new, |table| region.instances(&indices, table.window))
    }

    /// Looks for a counterexample among the sample points, and then wherever a demand is not met.
    fn refute(&self, region: &CachedRegion, demands: &[Constraint]) -> Option<Validity> {
        let try_at = |point: Assignment| self.at_point(&region.pinned(&point)?);
        let domain = &region.domain;
        let witnesses = demands
            .iter()
            .filter_map(|demand| domain.witness(&demand.value, demand.relation.negated()));
        // The first point nearly always tells, and the others take time to find.
        let first = domain.samples(1).into_iter().find_map(try_at);
        first.or_else(|| {
            domain
                .samples(SAMPLES)
                .into_iter()
                .skip(1)
                .chain(witnesses)
                .find_map(try_at)
        })
    }

    fn at_point(&self, point: &CachedRegion) -> Option<Validity> {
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
            Err(NoValue::IllegalStep(fault)) if !self.goal.excuses_poles => {
                Some(fails(point, Err(fault)))
            }
            Err(_) => None,
        }
    }

    /// An identity holds only where none of its divisors is 0. With no game there is no range to test that on.
    fn divisions(&self, region: &CachedRegion, notes: &Notes) -> Validity {
        let divisors = notes
            .divisors
            .iter()
            .filter(|_| self.context.lexicon.game.is_some() && !self.goal.excuses_poles);
        Validity::of_all([Validity::Holds].into_iter().chain(divisors.map(|divisor| {
            let top = Value::from(divisor.numerator());
            let divides = |value: &Value| {
                let rest = Value::from(value.denominator()).checked_div(&top);
                rest.is_some_and(|rest| rest.denominator_factors().1.is_empty())
            };
            if notes.proved.iter().any(divides) || region.proves(divisor, Relation::NotEqual) {
                return Validity::Holds;
            }
            let zero = region
                .domain
                .witness(divisor, Relation::Equal)
                .and_then(|point| region.pinned(&point));
            match zero.map(|zero| (self.at_point(&zero), zero)) {
                Some((Some(refuted), _)) => refuted,
                _ if self.is_product_of_safe_factors(region, notes, divisor) => Validity::Holds,
                _ => Validity::Open(
                    "it divides by something that is not shown to differ from 0".to_owned(),
                ),
            }
        })))
    }

    /// Whether the divisor, over a denominator of the game's own, is plainly not 0.
    fn is_product_of_safe_factors(
        &self,
        region: &CachedRegion,
        notes: &Notes,
        divisor: &Value,
    ) -> bool {
        let factors = notes
            .proved
            .iter()
            .flat_map(|value| value.denominator_factors().1);
        let rest = factors.fold(Value::from(divisor.numerator()), |rest, (factor, _)| {
            rest.checked_div(&factor.into())
                .map_or(rest.clone(), |reduced| reduced.numerator().into())
        });
        region.proves(&rest, Relation::NotEqual)
    }
}
