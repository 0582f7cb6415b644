//! How a quantity reduces to measures, and how their proved values make its own.

use super::Extended::{Finite, Infinite, Undefined};
use super::arithmetic::{add, subtract, unless_zero};
use super::{Measure, Piecewise, Verified};
use crate::algebra::atom::Assignment;
use crate::algebra::range::Constraint;
use crate::algebra::{Domain, Relation, Value};
use crate::budget;
use crate::equation::event::{IMPOSSIBLE, SURE, collect_cuts, settle};
use crate::error::{Error, Result};
use crate::model::{Event, Instance, Quantity, Statistic};

/// A measure at a quantity's starting position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub measure: Measure,
    /// Only plays of more than this many steps count. It is a whole number, or a polynomial in whole numbers.
    pub beyond: Option<Value>,
}

type Prover<'a> = dyn FnMut(&Part) -> Result<Verified<Piecewise>> + 'a;

/// The quantity on the instance's domain. `prove` is asked for each part that it needs, from `quantity.from`.
pub fn quantity(
    instance: &Instance<'_>,
    quantity: &Quantity,
    prove: &mut Prover<'_>,
) -> Result<Verified<Piecewise>> {
    let domain = &instance.domain;
    let given = quantity.given.clone().unwrap_or(SURE);
    let weight = match &quantity.given {
        Some(event) => Some(mean_on(domain, event, &Measure::Chance, prove)?),
        None => None,
    };
    // At an `at` point the condition may be impossible only there, which is no mistake in the question.
    let is_impossible = |weight: &Piecewise| weight.is_zero() && !weight.has_exceptions();
    if instance.point == Assignment::default() && weight.as_ref().is_some_and(is_impossible) {
        return Err(impossible_condition());
    }
    let mut conditional = |event: &Event, measure: &dyn Fn(Event) -> Measure| {
        let joint = mean_on(domain, event, measure, prove)?;
        weight.as_ref().map_or_else(
            || Ok(joint.clone()),
            |weight| condition(domain, &joint, weight),
        )
    };
    let on = |event: Event| (event != SURE).then_some(event);
    let answer = match &quantity.statistic {
        Statistic::Probability(event) => {
            conditional(&Event::And(vec![event.clone(), given]), &Measure::Chance)?
        }
        Statistic::Generating(z) => conditional(&given, &|event| Measure::Generating {
            z: z.clone(),
            on: on(event),
        })?,
        &Statistic::Mean(total) => conditional(&given, &|event| Measure::Moment {
            total,
            order: 1,
            on: on(event),
        })?,
        &Statistic::Variance(total) => {
            let mut moment = |order| {
                conditional(&given, &|event| Measure::Moment {
                    total,
                    order,
                    on: on(event),
                })
            };
            variance(domain, &moment(1)?, &moment(2)?)?
        }
    };
    Ok(Verified(answer))
}

pub fn impossible_condition() -> Error {
    Error::input("the condition has probability 0, so nothing can be asked given it")
        .with_hint("ask about a condition that can happen")
}

/// Divides by the probability of a condition.
fn condition(domain: &Domain, joint: &Piecewise, weight: &Piecewise) -> Result<Piecewise> {
    Piecewise::combine(domain, &[joint, weight], &|domain, values| {
        let Some(chance) = values[1].finite().filter(|chance| !chance.is_zero()) else {
            return Ok(Undefined.into());
        };
        let quotient = match &values[0] {
            Finite(joint) => joint.checked_div(chance).map_or(Undefined, Finite),
            infinite => infinite.clone(),
        };
        Ok(if weight.nonzero {
            quotient.into()
        } else {
            unless_zero(domain, chance, quotient)
        })
    })
}

/// A total with an infinite mean has an infinite variance.
fn variance(domain: &Domain, mean: &Piecewise, square: &Piecewise) -> Result<Piecewise> {
    Piecewise::combine(domain, &[mean, square], &|_, values| {
        Ok(match values {
            [Finite(mean), Finite(square)] => Finite(square - mean * mean),
            [Undefined, _] | [_, Undefined] => Undefined,
            _ => Infinite,
        }
        .into())
    })
}

/// A measure on any event. Between two cuts the event depends on the ending alone, so it is a sum over such stretches.
fn mean_on(
    domain: &Domain,
    event: &Event,
    measure: &dyn Fn(Event) -> Measure,
    prove: &mut Prover<'_>,
) -> Result<Piecewise> {
    let mut cuts = Vec::new();
    collect_cuts(event, &mut cuts)?;
    in_order(domain, Vec::new(), &cuts, &mut |domain, cuts| {
        let mut total: Option<Piecewise> = None;
        for passed in 0..=cuts.len() {
            let ending = settle(event, &cuts[..passed])?;
            if ending != IMPOSSIBLE {
                let stretch = between(
                    domain,
                    ending,
                    [cuts[..passed].last(), cuts.get(passed)],
                    measure,
                    prove,
                )?;
                total = Some(total.map_or_else(
                    || Ok(stretch.clone()),
                    |total| add(domain, &total, &stretch),
                )?);
            }
        }
        Ok(total.unwrap_or_else(|| Value::zero().into()))
    })
}

/// The measure of plays that end as `ending` says, after more steps than `low` and at most `high`.
fn between(
    domain: &Domain,
    ending: Event,
    [low, high]: [Option<&Value>; 2],
    measure: &dyn Fn(Event) -> Measure,
    prove: &mut Prover<'_>,
) -> Result<Piecewise> {
    let measure = match measure(ending.clone()) {
        chance @ Measure::Chance(_) => chance,
        // Endless plays would cancel between the two tails, but not where they make both infinite.
        _ if high.is_some() => measure(Event::And(vec![ending, Event::Ends])),
        other => other,
    };
    let mut tail = |beyond: Option<&Value>| {
        prove(&Part {
            measure: measure.clone(),
            beyond: beyond.cloned(),
        })
    };
    let from_low = tail(low)?.0;
    if high.is_none() {
        return Ok(from_low);
    }
    if matches!(measure, Measure::Generating { .. }) && from_low.general.finite().is_none() {
        return Err(Error::no_answer(
            "the generating function diverges here without the bound on `steps`",
        ));
    }
    subtract(domain, &from_low, &tail(high)?.0)
}

type Job<'a> = dyn FnMut(&Domain, &[Value]) -> Result<Piecewise> + 'a;

/// Runs `job` with the cuts in rising order, splitting the domain where it does not settle that order.
fn in_order(
    domain: &Domain,
    mut sorted: Vec<Value>,
    rest: &[Value],
    job: &mut Job<'_>,
) -> Result<Piecewise> {
    for (done, cut) in rest.iter().enumerate() {
        budget::charge(1000 * sorted.len() as u64);
        let place = sorted
            .iter()
            .take_while(|&other| domain.proves(&(other - cut), Relation::LessOrEqual))
            .count();
        if sorted
            .get(place)
            .is_some_and(|next| !domain.proves(&(next - cut), Relation::GreaterOrEqual))
        {
            return at_each_place(domain, &sorted, cut, &rest[done + 1..], job);
        }
        sorted.insert(place, cut.clone());
    }
    job(domain, &sorted)
}

/// One case for each place that `cut` can take among the sorted ones.
fn at_each_place(
    domain: &Domain,
    sorted: &[Value],
    cut: &Value,
    rest: &[Value],
    job: &mut Job<'_>,
) -> Result<Piecewise> {
    let mut answer: Option<Piecewise> = None;
    for (before, after) in (0..=sorted.len()).rev().map(|place| sorted.split_at(place)) {
        let sides = [
            (before.last(), Relation::LessOrEqual),
            (after.first(), Relation::Greater),
        ]
        .into_iter();
        let when: Vec<_> = sides
            .filter_map(|(other, relation)| {
                Some(Constraint {
                    value: other? - cut,
                    relation,
                })
            })
            .collect();
        let narrowed = when
            .iter()
            .fold(domain.clone(), |domain, side| domain.assuming(side.clone()));
        if !narrowed.is_empty() {
            let inner = in_order(
                &narrowed,
                [before, std::slice::from_ref(cut), after].concat(),
                rest,
                job,
            )?;
            let mut joined =
                answer.map_or_else(|| inner.clone(), |answer| answer.overridden(&when, &inner));
            joined.require(&inner.valid_when);
            answer = Some(Piecewise {
                nonzero: false,
                ..joined
            });
        }
    }
    Ok(answer.unwrap_or(Undefined.into()).tidied(domain))
}
