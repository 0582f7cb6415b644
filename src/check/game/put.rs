//! Values put into the events and positions of a quantity.

use crate::algebra::Value;
use crate::algebra::atom::Assignment;
use crate::check::proof::Halt;
use crate::model::{Datum, Event, Outcome, Quantity, Statistic};

/// The quantity with values for the symbols in it.
pub fn put(quantity: &Quantity, point: &Assignment) -> std::result::Result<Quantity, Halt> {
    let mut new = quantity.clone();
    let mut failed = None;
    let mut change = |value: &Value| {
        value.substitute(point).unwrap_or_else(|undefined| {
            failed = Some(undefined);
            value.clone()
        })
    };
    new.from
        .arguments
        .iter_mut()
        .for_each(|argument| put_datum(argument, &mut change));
    new.given
        .iter_mut()
        .for_each(|event| put_event(event, &mut change));
    match &mut new.statistic {
        Statistic::Probability(event) => put_event(event, &mut change),
        Statistic::Generating(z) => *z = change(z),
        _ => {}
    }
    failed.map_or(Ok(new), |undefined| Err(undefined.into()))
}

fn put_datum(datum: &mut Datum, change: &mut dyn FnMut(&Value) -> Value) {
    match datum {
        Datum::Number(value) => *datum = change(value).into(),
        Datum::List(items) => {
            let mut changed = items.to_vec();
            changed.iter_mut().for_each(|item| put_datum(item, change));
            *items = changed.into();
        }
        _ => {}
    }
}

fn put_event(event: &mut Event, change: &mut dyn FnMut(&Value) -> Value) {
    match event {
        Event::Outcome(Outcome::Wins(player)) => put_datum(player, change),
        Event::Steps(_, count) => *count = change(count),
        Event::Not(inner) => put_event(inner, change),
        Event::And(parts) | Event::Or(parts) => {
            parts.iter_mut().for_each(|part| put_event(part, change))
        }
        _ => {}
    }
}
