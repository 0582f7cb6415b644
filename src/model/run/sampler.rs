//! Random choices by exact chances.

use num_traits::ToPrimitive;
use rand::Rng;
use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::chances::Chances;
use crate::algebra::{Int, Value};
use crate::budget;
use crate::error::{Error, Result};
use crate::model::eval::{Law, depends_on};
use crate::model::{Datum, ValueId};

/// The most dice or trials in one draw.
const MOST_THROWS: u64 = 1_000_000;

/// A source of random choices. Each is right to within 2⁻⁶⁴.
pub struct Sampler {
    pub generator: ChaCha8Rng,
    pub thresholds: FxHashMap<ValueId, u128>,
}

/// How many of the 2⁶⁴ random words count as an event of this chance.
fn threshold(chance: &Value) -> Result<u128> {
    let exact = chance
        .as_rational()
        .ok_or_else(|| depends_on(chance, "this chance"))?;
    Ok((exact.numer() * (Int::from(1) << 64) / exact.denom())
        .to_u128()
        .unwrap_or(0))
}

impl Sampler {
    fn word(&mut self) -> u128 {
        self.generator.next_u64().into()
    }

    fn below(&mut self, count: u128) -> u128 {
        (self.word() * count) >> 64
    }

    pub(super) fn draw(&mut self, law: &Law) -> Result<Datum> {
        let total = |count: u64, one: &mut dyn FnMut() -> u128| {
            if count > MOST_THROWS {
                return Err(Error::limit(format!(
                    "this source is too large: the limit is {MOST_THROWS} dice or trials"
                )));
            }
            budget::charge(10 * count);
            let total: u128 = (0..count).map(|_| one()).sum();
            Ok(i64::try_from(total)
                .map_or_else(|_| Value::from(Int::from(total)).into(), Datum::Integer))
        };
        match law {
            Law::Range(from, to) => Ok(Datum::Integer(
                from.wrapping_add(self.below(u128::from(to.abs_diff(*from)) + 1) as i64),
            )),
            Law::Items(items) => Ok(items[self.below(items.len() as u128) as usize].clone()),
            Law::Dice { count, sides } => total(*count, &mut || self.below((*sides).into()) + 1),
            Law::Binomial(trials, chance) => threshold(chance)
                .and_then(|hits| total(*trials, &mut || u128::from(self.word() < hits))),
            Law::Weights(faces) => {
                let (word, mut so_far) = (self.word(), Value::zero());
                for (face, chance) in faces {
                    so_far = so_far + chance;
                    if word < threshold(&so_far)? {
                        return Ok(face.clone());
                    }
                }
                unreachable!("the chances total 1")
            }
        }
    }

    /// Picks an alternative, given what each leaves of 1; or none of them.
    pub(super) fn pick(
        &mut self,
        rests: impl Iterator<Item = ValueId>,
        chances: &Chances,
    ) -> Result<Option<usize>> {
        let word = self.word();
        for (place, rest) in rests.enumerate() {
            let known = self.thresholds.get(&rest).copied();
            let left = known.map_or_else(|| threshold(chances.value(rest)), Ok)?;
            self.thresholds.insert(rest, left);
            if word >= left {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}
