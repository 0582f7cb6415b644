//! The kernel for finite chains.
//!
//! A candidate is put into the first-step equation of every position of the unmerged chain. Graph search shows which
//! positions have a value by definition, and that play leaves the others, so that no other solution exists.

mod convergence;
mod drift;
mod equations;
mod exits;
pub mod graph;
pub mod length;
pub mod survey;
pub mod tail;

pub use convergence::step_weight;
pub use drift::{Trap, common_sign};
pub use equations::{Layers, binomial_terms};

use super::{Extended, Measure, Piecewise, Verified};
use crate::algebra::range::Constraint;
use crate::algebra::{Domain, Relation, Value};
use crate::error::{Error, Result};
use crate::model::{Chain, Outcome};
use convergence::Convergence;
use drift::Drifts;
use equations::{Equations, Sides};
use survey::Survey;

/// A measure's claimed value at every position.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Where each position's values stand in `layers`. Any positions may share a row; the kernel checks each.
    pub rows: Vec<u32>,
    /// A generating function is given in terms of [`step_weight`].
    pub layers: Layers,
    /// Where a total grows without end.
    pub traps: Vec<Trap>,
}

/// A measure's value at every position of a chain, wherever no chance in the chain is 0.
#[derive(Clone, Debug)]
pub struct Table {
    measure: Measure,
    rows: Vec<u32>,
    layers: Layers,
    survey: Survey,
    /// Chances that are not proved to be positive, each as `chance >= 0`.
    doubtful: Vec<Constraint>,
    limits: Limits,
}

/// What is known of the sums that need not converge.
#[derive(Clone, Debug)]
enum Limits {
    Total(Drifts),
    Series(Convergence),
}

/// Proves the candidate, or says where it fails.
pub fn table(
    chain: &Chain,
    domain: &Domain,
    measure: &Measure,
    candidate: Candidate,
) -> Result<Verified<Table>> {
    let Candidate {
        rows,
        mut layers,
        traps,
    } = candidate;
    check_winners(chain, domain, measure)?;
    let doubtful = equations::check_chances(chain, domain)?;
    let survey = Survey::new(chain, measure);
    let weight = step_weight(domain, measure);
    let equations = Equations::new(chain, measure, &weight, &rows, &[&layers])?;
    equations.check(&Sides::fixed_point(&layers), |position, layer| {
        survey.role(position, layer)
    })?;
    let limits = match measure {
        Measure::Generating { z, .. } => Limits::Series(Convergence::new(
            chain,
            domain,
            z,
            &survey,
            &rows,
            &mut layers[0],
        )?),
        _ => Limits::Total(Drifts::new(chain, domain, measure, &survey, &traps)?),
    };
    Ok(Verified(Table {
        measure: measure.clone(),
        rows,
        layers,
        survey,
        doubtful,
        limits,
    }))
}

/// Winners are told apart by their formulas, which is right only if different formulas never name one player.
fn check_winners(chain: &Chain, domain: &Domain, measure: &Measure) -> Result<()> {
    let named = measure.winners();
    for outcome in chain.outcomes() {
        let Outcome::Wins(winner) = outcome else {
            continue;
        };
        for gap in winner
            .value()
            .iter()
            .flat_map(|winner| named.iter().map(move |other| winner - other))
        {
            if let Some(symbol) = gap
                .symbols()
                .first()
                .filter(|_| !domain.proves(&gap, Relation::NotEqual))
            {
                let name = symbol.name();
                return Err(Error::needs_value(
                    name,
                    format!("which player is meant depends on `{name}`"),
                ));
            }
        }
    }
    Ok(())
}

fn rejected(reason: impl std::fmt::Display) -> Error {
    Error::unverified(format!("an answer failed its verification: {reason}"))
}

impl Table {
    /// A generating function has this value where it converges. A total whose drift has no one sign on the
    /// domain is undefined here; [`Verified::answer`] tells its cases apart.
    pub fn value(&self, position: usize) -> Extended {
        self.divergence(position).map_or_else(
            || Extended::Finite(self.finite(position).clone()),
            |it| it.general,
        )
    }

    /// A lower power's value, or the measure's own, at a position where the measure is finite.
    pub fn layer(&self, layer: usize, position: usize) -> &Value {
        &self.layers[layer][self.rows[position] as usize]
    }

    fn finite(&self, position: usize) -> &Value {
        self.layer(self.measure.order(), position)
    }

    fn divergence(&self, position: usize) -> Option<Piecewise> {
        match &self.limits {
            Limits::Total(drifts) => drifts.divergence(position, self.measure.order()),
            Limits::Series(convergence) => convergence.divergence(position).map(Piecewise::from),
        }
    }
}

impl Verified<Table> {
    /// The value at one position of the table's chain. Its `valid_when` leaves out, as `x != 0`, the parameter values
    /// at which the graph changes in a way that matters.
    pub fn answer(
        &self,
        chain: &Chain,
        domain: &Domain,
        start: usize,
    ) -> Result<Verified<Piecewise>> {
        let divergence = self.divergence(start);
        let exceptions = exits::exceptions(self, chain, domain, start, divergence.is_some());
        let mut answer = divergence.unwrap_or_else(|| self.finite(start).clone().into());
        answer.require(&self.doubtful);
        answer.require(&exceptions.into_iter().map(nonzero).collect::<Vec<_>>());
        if let Limits::Series(convergence) = &self.limits {
            answer.require(&convergence.conditions(self, chain, domain, start)?);
        }
        answer.nonzero = exits::is_always_possible(self, chain, domain, start);
        Ok(Verified(answer.tidied(domain)))
    }
}

fn nonzero(value: Value) -> Constraint {
    Constraint {
        value: value.numerator().into(),
        relation: Relation::NotEqual,
    }
}
