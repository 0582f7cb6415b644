//! Which method solves a game.
//!
//! The choice is made before any equation is written, from what the rules show when they are run from the start.

use super::finite::Chains;
use crate::equation::Measure;
use crate::error::Result;
use crate::model::{Instance, Position};
use crate::verify::finite::check_winners;

/// Each has a folder here that proposes, and one in `verify` that proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The positions can be listed, whatever the open parameters are.
    Finite,
    /// Which positions there are, or who wins in them, depends on an open parameter.
    Counter,
}

impl Method {
    /// The method for play from the game's own start.
    pub fn of_game(instance: &Instance<'_>, max_states: usize) -> Result<Method> {
        Method::choose(
            &mut Chains::new(max_states),
            instance,
            &instance.start()?,
            None,
        )
    }

    /// The positions that are found on the way stay in `chains`.
    pub(super) fn choose(
        chains: &mut Chains,
        instance: &Instance<'_>,
        from: &Position,
        measure: Option<&Measure>,
    ) -> Result<Method> {
        let listed = chains.holding(instance, from).and_then(|chain| {
            measure.map_or(Ok(()), |measure| {
                check_winners(chain, &instance.domain, measure)
            })
        });
        match listed {
            Ok(()) => Ok(Method::Finite),
            Err(error) if error.missing_parameter().is_some() => Ok(Method::Counter),
            Err(error) => Err(error),
        }
    }
}
