//! Arguments that rise or fall together, as the two colours in an urn do, so that one subscript names both.

use std::collections::BTreeMap;

use super::solved::SolvedGame;
use super::table::SampleTable;
use crate::algebra::Value;
use crate::model::{Datum, Position, StateId};

/// Fewer positions than this line up by chance.
const FEWEST_POSITIONS: usize = 3;

/// The argument `follower` is always `offset` plus `sign` times the argument `leader`.
#[derive(Clone, Debug)]
pub struct Coupling {
    pub state: StateId,
    pub leader: usize,
    pub follower: usize,
    sign: i64,
    offset: Value,
}

impl Coupling {
    pub fn all(solved: &SolvedGame<'_>, table: &SampleTable) -> Vec<Coupling> {
        let mut by_state: BTreeMap<StateId, Vec<(usize, Position)>> = BTreeMap::new();
        for index in 0..table.chain.size() {
            let position = table.chain.position(index);
            if position.arguments.len() > 1 {
                by_state
                    .entry(position.state)
                    .or_default()
                    .push((index, position));
            }
        }
        let mut couplings = Vec::new();
        for (&state, members) in by_state
            .iter()
            .filter(|(_, members)| members.len() >= FEWEST_POSITIONS)
        {
            let count = members[0].1.arguments.len();
            for (leader, follower) in (0..count)
                .flat_map(|a| (0..count).map(move |b| (a, b)))
                .filter(|(a, b)| a != b)
            {
                crate::budget::charge(100);
                for sign in [1, -1] {
                    let offset = |position: &Position| {
                        let [leader, follower] =
                            [leader, follower].map(|slot| position.arguments[slot].value());
                        Some(follower? - leader? * Value::from(sign))
                    };
                    let (first, rest) = (&members[0].1, &members[1..]);
                    let moves =
                        |other: &Position| other.arguments[leader] != first.arguments[leader];
                    if rest.iter().all(|(_, other)| offset(other) == offset(first))
                        && rest.iter().any(|it| moves(&it.1))
                    {
                        let general = offset(&table.lifted(&solved.instance, members[0].0));
                        couplings.extend(general.map(|offset| Coupling {
                            state,
                            leader,
                            follower,
                            sign,
                            offset,
                        }));
                    }
                }
            }
        }
        couplings
    }

    /// The follower's value beside this value of the leader.
    pub fn beside(&self, leader: &Value) -> Value {
        &self.offset + leader * Value::from(self.sign)
    }

    /// The follower in words, with `#` for the leader.
    pub fn label(&self) -> Datum {
        Datum::label(&format!(
            "{} {} #",
            self.offset,
            if self.sign < 0 { '-' } else { '+' }
        ))
    }
}
