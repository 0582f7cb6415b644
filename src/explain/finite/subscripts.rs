//! Subscripts that tell the unknowns of several positions apart.

use std::collections::BTreeSet;

use crate::algebra::{Expr, Symbol};
use crate::model::{Datum, Game, Position};

const LONGEST_SUBSCRIPT: usize = 7;

/// One unknown for each position, with a subscript that recalls it where that is short.
pub fn subscripted(game: &Game, letter: &Symbol, positions: &[Position]) -> Vec<Expr> {
    if positions.len() == 1 {
        return vec![letter.clone().into()];
    }
    if let Some(listed) = with_commas(letter, positions) {
        return listed;
    }
    let arguments =
        |position: &Position| position.arguments.iter().map(subscript).collect::<String>();
    let state = |position: &Position| {
        game.state_name(position.state).to_owned() + arguments(position).as_str()
    };
    let initial = |position: &Position| {
        game.state_name(position.state)
            .chars()
            .take(1)
            .collect::<String>()
            + arguments(position).as_str()
    };
    let is_fit = |marks: &Vec<String>| {
        let is_short = |mark: &String| {
            mark.len() <= LONGEST_SUBSCRIPT && mark.chars().all(|c| c.is_ascii_alphanumeric())
        };
        marks.iter().all(is_short) && marks.iter().collect::<BTreeSet<_>>().len() == marks.len()
    };
    let ways: [&dyn Fn(&Position) -> String; 3] = [&arguments, &state, &initial];
    let natural = ways
        .into_iter()
        .map(|way| positions.iter().map(way).collect())
        .find(is_fit);
    // Numbers would be taken for the positions' own, if they have any.
    let has_arguments = positions
        .iter()
        .any(|position| !position.arguments.is_empty());
    let serial = |place: usize| {
        if has_arguments {
            char::from(b'a' + place as u8).to_string()
        } else {
            (place + 1).to_string()
        }
    };
    let marks = natural.unwrap_or_else(|| (0..positions.len()).map(serial).collect());
    marks
        .iter()
        .map(|mark| {
            if mark.is_empty() {
                letter.clone()
            } else {
                Symbol::real(&format!("{letter}_{mark}"))
            }
            .into()
        })
        .collect()
}

/// Subscripts such as `2,A`, where numbers and labels would otherwise run together.
fn with_commas(letter: &Symbol, positions: &[Position]) -> Option<Vec<Expr>> {
    let is_number = |argument: &Datum| matches!(argument, Datum::Integer(0..));
    let is_label = |argument: &Datum| matches!(argument, Datum::Label(name) if name.chars().all(|c| c.is_ascii_alphabetic()));
    let is_fit = |position: &Position| {
        let arguments = &position.arguments;
        position.state == positions[0].state
            && arguments
                .iter()
                .all(|argument| is_number(argument) || is_label(argument))
            && arguments.iter().any(is_number)
            && arguments.iter().any(is_label)
            && arguments
                .iter()
                .map(|argument| subscript(argument).len())
                .sum::<usize>()
                <= LONGEST_SUBSCRIPT
    };
    let name = |position: &Position| {
        Expr::Indexed(
            letter.clone(),
            position.arguments.iter().map(Datum::expr).collect(),
        )
    };
    positions
        .iter()
        .all(is_fit)
        .then(|| positions.iter().map(name).collect())
}

fn subscript(argument: &Datum) -> String {
    match argument {
        Datum::List(items) => items.iter().map(subscript).collect(),
        other => other.to_string(),
    }
}
