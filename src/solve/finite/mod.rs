//! Finite chains: settle what graph search can, merge what is alike, and solve for the rest.

mod bisimulation;
mod fingerprint;
pub mod forms;
mod quotient;
pub mod tail;
#[cfg(test)]
mod tests;
mod traps;

use super::linear::{self, Equation};
use crate::algebra::{Domain, Value};
use crate::error::{Error, Result};
use crate::model::Chain;
use crate::verify::finite::graph::{Predecessors, can_end};
use crate::verify::finite::survey::{Role, Survey};
use crate::verify::finite::{Candidate, Layers, Table, binomial_terms, step_weight};
use crate::verify::{self, Measure, Verified};
use quotient::Quotient;

pub fn table(chain: &Chain, domain: &Domain, measure: &Measure) -> Result<Verified<Table>> {
    verify::finite::table(chain, domain, measure, candidate(chain, domain, measure)?)
}

/// A class for each position, numbered in order of first appearance. Positions of one class are alike for `measure`
/// and its lower powers: they move to each class with the same chances and gains. A free position that gains nothing
/// is in the class of its target, and those that the graph shows to be as good as ended share one class for each end.
pub fn classes(chain: &Chain, measure: &Measure) -> Vec<u32> {
    Roles::new(chain, measure)
        .quotient(chain, measure)
        .into_classes()
}

pub fn candidate(chain: &Chain, domain: &Domain, measure: &Measure) -> Result<Candidate> {
    let (roles, weight) = (Roles::new(chain, measure), step_weight(domain, measure));
    let quotient = roles.quotient(chain, measure);
    let mut layers = Layers::new();
    for layer in 0..=measure.order() {
        let equation = |class| match quotient
            .member(class)
            .map(|position| roles.of(position, layer))
        {
            Ok(Role::Solved) => first_step(&quotient, class, &weight, &layers),
            Ok(Role::Known(one)) | Err(one) => constant(one && layer == 0),
            Ok(Role::Unbounded) => constant(false),
        };
        let values = solved((0..quotient.size()).map(equation).collect())?;
        layers.push(values);
    }
    Ok(Candidate {
        rows: quotient.into_classes(),
        layers,
        traps: traps::find(chain, domain, measure, &roles.survey)?,
    })
}

/// The kernel's survey, and what else the graph shows.
struct Roles {
    survey: Survey,
    /// For each position, whether the measure to the power 0 is 1 or 0, if it is surely one of them.
    certain: Vec<Option<bool>>,
}

impl Roles {
    fn new(chain: &Chain, measure: &Measure) -> Roles {
        let (survey, before) = (Survey::new(chain, measure), Predecessors::new(chain));
        let counts: Vec<bool> = chain
            .outcomes()
            .iter()
            .map(|outcome| measure.counts(Some(outcome)))
            .collect();
        let [can_fail, can_count] = [false, true].map(|wanted| {
            let ends_so = |position| can_end(chain, position, |outcome| counts[outcome] == wanted);
            before.reaching(|position| {
                ends_so(position) || survey.role(position, 0) == Role::Known(wanted)
            })
        });
        let is_discounted = matches!(measure, Measure::Generating { .. });
        let certainty =
            |(fails, counts): (bool, bool)| (!counts || !fails && !is_discounted).then_some(counts);
        Roles {
            survey,
            certain: can_fail.into_iter().zip(can_count).map(certainty).collect(),
        }
    }

    fn of(&self, position: usize, layer: usize) -> Role {
        match self.certain[position] {
            Some(counts) if layer == 0 || !counts => Role::Known(counts),
            _ => self.survey.role(position, layer),
        }
    }

    fn quotient<'a>(&self, chain: &'a Chain, measure: &'a Measure) -> Quotient<'a> {
        let is_known = |position| matches!(self.of(position, measure.order()), Role::Known(_));
        Quotient::new(chain, measure, |position| {
            self.certain[position].filter(|_| is_known(position))
        })
    }
}

fn constant(is_one: bool) -> Equation {
    Equation {
        constant: i64::from(is_one).into(),
        terms: Vec::new(),
    }
}

/// A class's equation for the next power of the total, given the `lower` ones.
fn first_step(quotient: &Quotient<'_>, class: usize, weight: &Value, lower: &Layers) -> Equation {
    let mut equation = constant(false);
    for (to, chance, gain) in quotient.moves(class, weight) {
        for (power, factor) in binomial_terms(&chance, &gain, lower.len()) {
            match (lower.get(power), equation.terms.last_mut()) {
                (Some(known), _) => equation.constant = &equation.constant + factor * &known[to],
                (None, Some((last, sum))) if *last == to => *sum = &*sum + factor,
                (None, _) => equation.terms.push((to, factor)),
            }
        }
    }
    equation
}

fn solved(equations: Vec<Equation>) -> Result<Vec<Value>> {
    linear::fixed_point(equations)
        .ok_or_else(|| Error::unverified("the first-step equations have no one solution"))
}
