//! A measure at every position: one linear system for each order, on the merged chain.

use super::quotient::Quotient;
use super::traps;
use crate::algebra::Domain;
use crate::equation::Measure;
use crate::error::Result;
use crate::model::Chain;
use crate::solve::linear::{self, FixedPointEquation};
use crate::verify::finite::reachability::{Reachability, ValueKind, ends_at_once, predecessors};
use crate::verify::finite::{FiniteCandidate, Layers, formal};

/// A class for each position, numbered in order of first appearance. Positions of one class are alike for `measure`
/// and its lower powers: they move to each class with the same chances and gains. A free position that gains nothing
/// is in the class of its target, and those that the graph shows to be as good as ended share one class for each end.
pub fn classes(chain: &Chain, measure: &Measure) -> Vec<u32> {
    Precomputation::new(chain, measure)
        .quotient(chain, measure)
        .into_classes()
}

pub fn candidate(chain: &Chain, domain: &Domain, measure: &Measure) -> Result<FiniteCandidate> {
    let (known, formal) = (Precomputation::new(chain, measure), formal(domain, measure));
    let quotient = known.quotient(chain, &formal);
    let mut layers = Layers::new();
    for layer in 0..=measure.order() {
        let equation = |class| match quotient
            .member(class)
            .map(|position| known.of(position, layer))
        {
            Ok(ValueKind::Solved) => first_step(&quotient, class, &layers),
            Ok(ValueKind::Known(one)) | Err(one) => constant(one && layer == 0),
            Ok(ValueKind::Unbounded) => constant(false),
        };
        let values = linear::fixed_point((0..quotient.size()).map(equation).collect())?;
        layers.push(values);
    }
    Ok(FiniteCandidate {
        rows: quotient.into_classes(),
        layers,
        traps: traps::find(chain, domain, measure, &known.reachability)?,
    })
}

/// The kernel's search of the graph, and the positions where that shows a chance to be 0 or 1.
struct Precomputation {
    reachability: Reachability,
    /// For each position, whether the measure to the power 0 is 1 or 0, if it is surely one of them.
    certain: Vec<Option<bool>>,
}

impl Precomputation {
    fn new(chain: &Chain, measure: &Measure) -> Precomputation {
        let (reachability, before) = (Reachability::new(chain, measure), predecessors(chain));
        let counts: Vec<bool> = chain
            .outcomes()
            .iter()
            .map(|outcome| measure.counts(Some(outcome)))
            .collect();
        let [can_fail, can_count] = [false, true].map(|wanted| {
            let ends_so =
                |position| ends_at_once(chain, position, |outcome| counts[outcome] == wanted);
            before.reaching(|position| {
                ends_so(position) || reachability.kind(position, 0) == ValueKind::Known(wanted)
            })
        });
        let is_discounted = measure.discount().is_some();
        let certainty =
            |(fails, counts): (bool, bool)| (!counts || !fails && !is_discounted).then_some(counts);
        Precomputation {
            reachability,
            certain: can_fail.into_iter().zip(can_count).map(certainty).collect(),
        }
    }

    fn of(&self, position: usize, layer: usize) -> ValueKind {
        match self.certain[position] {
            Some(counts) if layer == 0 || !counts => ValueKind::Known(counts),
            _ => self.reachability.kind(position, layer),
        }
    }

    fn quotient<'a>(&self, chain: &'a Chain, measure: &'a Measure) -> Quotient<'a> {
        let is_known = |position| matches!(self.of(position, measure.order()), ValueKind::Known(_));
        Quotient::new(chain, measure, |position| {
            self.certain[position].filter(|_| is_known(position))
        })
    }
}

fn constant(is_one: bool) -> FixedPointEquation {
    FixedPointEquation {
        constant: i64::from(is_one).into(),
        terms: Vec::new(),
    }
}

/// A class's equation for the next power of the total, given the `lower` ones.
fn first_step(quotient: &Quotient<'_>, class: usize, lower: &Layers) -> FixedPointEquation {
    let mut equation = constant(false);
    for (to, order, weight) in quotient.terms(class, lower.len()) {
        match (lower.get(order), equation.terms.last_mut()) {
            (Some(known), _) => equation.constant = &equation.constant + weight * &known[to],
            (None, Some((last, sum))) if *last == to => *sum = &*sum + weight,
            (None, _) => equation.terms.push((to, weight)),
        }
    }
    equation
}
