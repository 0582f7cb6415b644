//! A small game's moves as a player sees them: from one step to the next, with free visits passed through.

use std::collections::BTreeMap;

use crate::algebra::Value;
use crate::document::{Text, text};
use crate::error::{Error, Result};
use crate::explain::words::{datum, pattern};
use crate::model::{Branch, Instance, Outcome, Position, Situation, Target};

/// Free visits are not shown, so this many are allowed for each position that is.
const FREE_FOR_EACH: usize = 4;

pub struct Moves {
    /// Play begins at the first.
    pub positions: Vec<Position>,
    pub numbers: BTreeMap<Position, usize>,
    /// For each position. A target is an outcome or one of the positions.
    pub branches: Vec<Vec<Branch>>,
}

impl Moves {
    /// Fails if there are more than `most` positions.
    pub fn new(instance: &Instance<'_>, most: usize) -> Result<Moves> {
        let too_many = || Error::limit(format!("the game has more than {most} states"));
        let mut start = instance.start()?;
        // This finds a loop of free visits, which `passed` would follow for ever.
        instance
            .explore(std::slice::from_ref(&start), most * FREE_FOR_EACH)
            .map_err(|error| match error.kind() {
                crate::error::ErrorKind::Limit => too_many(),
                _ => error,
            })?;
        let mut gains = vec![Value::zero(); instance.game.tallies.len()];
        if let Target::Position(first) =
            passed(instance, Target::Position(start.clone()), &mut gains)?
            && gains.iter().all(Value::is_zero)
        {
            start = first;
        }
        let mut moves = Moves {
            numbers: BTreeMap::from([(start.clone(), 0)]),
            positions: vec![start],
            branches: Vec::new(),
        };
        while let Some(position) = moves.positions.get(moves.branches.len()) {
            let mut branches = instance.visit(position)?.branches;
            for branch in &mut branches {
                branch.target = passed(instance, branch.target.clone(), &mut branch.gains)?;
                if let Target::Position(next) = &branch.target
                    && !moves.numbers.contains_key(next)
                {
                    moves.numbers.insert(next.clone(), moves.positions.len());
                    moves.positions.push(next.clone());
                }
            }
            moves.branches.push(branches);
        }
        if moves.positions.len() > most {
            Err(too_many())
        } else {
            Ok(moves)
        }
    }
}

/// Where play stands after any free visits, whose gains are added to `gains`.
fn passed(instance: &Instance<'_>, mut target: Target, gains: &mut [Value]) -> Result<Target> {
    while let Target::Position(position) = &target {
        let visit = instance.visit(position)?;
        let (false, Some(only)) = (visit.is_step, visit.branches.into_iter().next()) else {
            break;
        };
        gains
            .iter_mut()
            .zip(&only.gains)
            .for_each(|(total, gain)| *total = &*total + gain);
        target = only.target;
    }
    Ok(target)
}

/// A position in few letters: `point(4)`, or `HT` in a race.
pub fn position_label(instance: &Instance<'_>, position: &Position) -> Text {
    match instance.situation(position) {
        Some(Situation::Seen(faces)) if faces.is_empty() => "start".into(),
        Some(Situation::Seen(faces)) => pattern(&faces).into(),
        _ if position.arguments.is_empty() => instance.game.state_name(position.state).into(),
        _ => text![
            instance.game.state_name(position.state),
            "(",
            arguments(position),
            ")"
        ],
    }
}

pub fn arguments(position: &Position) -> Text {
    let joined = |(place, argument)| text![if place == 0 { "" } else { ", " }, datum(argument)];
    position
        .arguments
        .iter()
        .enumerate()
        .map(joined)
        .fold(Text::default(), Text::then)
}

pub fn outcome_label(outcome: &Outcome) -> Text {
    match outcome {
        Outcome::Win => "win".into(),
        Outcome::Lose => "lose".into(),
        Outcome::Tie => "tie".into(),
        Outcome::Stop => "stop".into(),
        Outcome::Wins(player) => text![datum(player), " wins"],
    }
}
