//! Events, split into how play ends and how long it lasts.

use std::cmp::Ordering;

use crate::algebra::atom::AtomKind;
use crate::algebra::{Relation, Value};
use crate::error::{Error, Result};
use crate::model::{Datum, Event, Outcome};

pub const SURE: Event = Event::And(Vec::new());
pub const IMPOSSIBLE: Event = Event::Or(Vec::new());

/// Whether an event that does not mention `steps` holds of a play that ends so, or never.
pub fn holds(event: &Event, ending: Option<&Outcome>) -> bool {
    match event {
        Event::Outcome(outcome) => ending == Some(outcome),
        Event::Ends => ending.is_some(),
        Event::Never => ending.is_none(),
        Event::Steps(..) => {
            unreachable!("comparisons of the length are settled before a measure is made")
        }
        Event::Not(inner) => !holds(inner, ending),
        Event::And(parts) => parts.iter().all(|part| holds(part, ending)),
        Event::Or(parts) => parts.iter().any(|part| holds(part, ending)),
    }
}

pub(super) fn winners(event: &Event) -> Vec<Value> {
    match event {
        Event::Outcome(Outcome::Wins(winner)) => winner.value().into_iter().collect(),
        Event::Not(inner) => winners(inner),
        Event::And(parts) | Event::Or(parts) => parts.iter().flat_map(winners).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn map_winners<E>(
    event: &Event,
    change: &dyn Fn(&Value) -> std::result::Result<Value, E>,
) -> std::result::Result<Event, E> {
    let all = |parts: &[Event]| {
        let parts = parts.iter().map(|part| map_winners(part, change));
        parts.collect::<std::result::Result<_, E>>()
    };
    Ok(match event {
        Event::Outcome(Outcome::Wins(Datum::Number(winner))) => {
            Event::Outcome(Outcome::Wins(change(winner)?.into()))
        }
        Event::Not(inner) => Event::Not(Box::new(map_winners(inner, change)?)),
        Event::And(parts) => Event::And(all(parts)?),
        Event::Or(parts) => Event::Or(all(parts)?),
        other => other.clone(),
    })
}

/// Adds the *cuts*: each whole number c such that the event may differ between c steps and c + 1.
pub fn collect_cuts(event: &Event, cuts: &mut Vec<Value>) -> Result<()> {
    match event {
        Event::Steps(relation, bound) => {
            let (below, up_to) = cuts_around(bound)?;
            let needed = match relation {
                Relation::Less | Relation::GreaterOrEqual => vec![below],
                Relation::LessOrEqual | Relation::Greater => vec![up_to],
                Relation::Equal | Relation::NotEqual => vec![below, up_to],
            };
            for cut in needed {
                if !cuts.contains(&cut) {
                    cuts.push(cut);
                }
            }
            Ok(())
        }
        Event::Not(inner) => collect_cuts(inner, cuts),
        Event::And(parts) | Event::Or(parts) => {
            parts.iter().try_for_each(|part| collect_cuts(part, cuts))
        }
        Event::Outcome(_) | Event::Ends | Event::Never => Ok(()),
    }
}

/// The greatest whole number below `bound`, and the greatest that does not exceed it.
fn cuts_around(bound: &Value) -> Result<(Value, Value)> {
    if let Some(number) = bound.as_rational() {
        return Ok((
            Value::from(number.ceil()) - Value::one(),
            number.floor().into(),
        ));
    }
    let is_whole =
        |kind: &AtomKind| matches!(kind, AtomKind::Symbol(symbol) if symbol.is_integer());
    if bound.is_polynomial() && bound.atoms().iter().all(|atom| is_whole(atom.kind())) {
        return Ok((bound - Value::one(), bound.clone()));
    }
    Err(Error::no_answer(
        "`steps` is compared with a formula that need not be a whole number",
    ))
}

/// What is left of the event for plays whose length exceeds the cuts in `passed`, and none of its others.
pub fn settle(event: &Event, passed: &[Value]) -> Result<Event> {
    Ok(match event {
        Event::Steps(relation, bound) => {
            let (below, up_to) = cuts_around(bound)?;
            let length = match (passed.contains(&below), passed.contains(&up_to)) {
                (_, true) => Ordering::Greater,
                (true, false) => Ordering::Equal,
                (false, false) => Ordering::Less,
            };
            if relation.accepts(length) {
                SURE
            } else {
                IMPOSSIBLE
            }
        }
        Event::Not(inner) => match settle(inner, passed)? {
            inner if inner == SURE => IMPOSSIBLE,
            inner if inner == IMPOSSIBLE => SURE,
            inner => Event::Not(Box::new(inner)),
        },
        Event::And(parts) => join(parts, passed, Event::And, IMPOSSIBLE)?,
        Event::Or(parts) => join(parts, passed, Event::Or, SURE)?,
        ending => ending.clone(),
    })
}

fn join(
    parts: &[Event],
    passed: &[Value],
    connective: fn(Vec<Event>) -> Event,
    decisive: Event,
) -> Result<Event> {
    let mut kept = Vec::new();
    for part in parts {
        match settle(part, passed)? {
            part if part == decisive => return Ok(decisive),
            part if part == connective(Vec::new()) || kept.contains(&part) => {}
            part => kept.push(part),
        }
    }
    Ok(if kept.len() == 1 {
        kept.remove(0)
    } else {
        connective(kept)
    })
}
