//! Where a total never stops changing, and which way it drifts there.

use super::solved;
use crate::algebra::{Domain, Value};
use crate::error::{Error, Result};
use crate::model::{Chain, Node};
use crate::solve::linear::Equation;
use crate::verify::Measure;
use crate::verify::finite::graph::{Predecessors, flood, successors};
use crate::verify::finite::survey::{Survey, gain};
use crate::verify::finite::{Trap, common_sign};

pub fn find(
    chain: &Chain,
    domain: &Domain,
    measure: &Measure,
    survey: &Survey,
) -> Result<Vec<Trap>> {
    let Some(gains) = &survey.gains else {
        return Ok(Vec::new());
    };
    let restless: Vec<usize> = (0..chain.size())
        .filter(|&position| gains.restless[position])
        .collect();
    let has_one_sign = |members: &[usize]| common_sign(chain, domain, measure, members).is_some();
    let classes = if has_one_sign(&restless) {
        vec![restless]
    } else {
        closed_classes(chain, &restless)
    };
    let trap = |members: Vec<usize>| {
        let balance = if has_one_sign(&members) {
            None
        } else {
            Some(balance(chain, measure, &members)?)
        };
        Ok(Trap { members, balance })
    };
    classes.into_iter().map(trap).collect()
}

/// The least sets that play cannot leave, within one such set.
fn closed_classes(chain: &Chain, positions: &[usize]) -> Vec<Vec<usize>> {
    let before = Predecessors::new(chain);
    let unmarked = || vec![false; chain.size()];
    let claims = |marked: &mut [bool], root: usize| {
        !flood(marked, [root], |position| before.of(position)).is_empty()
    };
    let (mut first_pass, mut second_pass, mut in_a_class) = (unmarked(), unmarked(), unmarked());
    let roots: Vec<usize> = positions
        .iter()
        .copied()
        .filter(|&root| claims(&mut first_pass, root))
        .collect();
    // A root reaches no earlier one. If it reaches no later one either, all that it reaches leads back to it.
    let class = |root| {
        let mut members = flood(&mut in_a_class, [root], |position| {
            successors(chain, position)
        });
        members.sort_unstable();
        members
    };
    roots
        .into_iter()
        .rev()
        .filter(|&root| claims(&mut second_pass, root))
        .map(class)
        .collect()
}

/// The drift is the mean gain of a trip from the first member back to it, over the trip's mean number of moves.
fn balance(chain: &Chain, measure: &Measure, members: &[usize]) -> Result<(Value, Vec<Value>)> {
    let until_return = |cost: &dyn Fn(usize) -> Value| {
        let equation = |&member: &usize| {
            let mut terms: Vec<(usize, Value)> = Vec::new();
            for edge in chain.edges(member) {
                let Node::Position(to) = edge.to else {
                    continue;
                };
                let Ok(place @ 1..) = members.binary_search(&(to as usize)) else {
                    continue;
                };
                match terms.iter_mut().find(|(other, _)| *other == place) {
                    Some((_, sum)) => *sum = &*sum + chain.chance(edge),
                    None => terms.push((place, chain.chance(edge).clone())),
                }
            }
            Equation {
                constant: cost(member),
                terms,
            }
        };
        solved(members.iter().map(equation).collect())
    };
    let mean_gain = |at| {
        chain
            .edges(at)
            .iter()
            .map(|edge| chain.chance(edge) * gain(chain, measure, at, edge))
            .sum()
    };
    let (gains, moves) = (until_return(&mean_gain)?, until_return(&|_| Value::one())?);
    let drift = gains[0]
        .checked_div(&moves[0])
        .ok_or_else(|| Error::unverified("a round trip takes no moves"))?;
    let potentials = gains
        .iter()
        .zip(&moves)
        .map(|(gain, moves)| gain - &drift * moves)
        .collect();
    Ok((drift, potentials))
}
