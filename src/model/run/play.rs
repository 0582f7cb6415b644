//! Playing the rules forward at random, one visit at a time, without exploring.

use num_traits::ToPrimitive;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::chances::Chances;
use super::faults::free_loop;
use super::growth::MOST_WEIGHT;
use super::walk::{Path, Walker};
use crate::algebra::{Int, Value};
use crate::budget;
use crate::error::{Error, Result};
use crate::model::eval::{Law, depends_on};
use crate::model::rules::Exit;
use crate::model::{Datum, Instance, Phrase, Position, Target, ValueId};

/// The most dice or trials in one draw, and the most distinct chances that are remembered.
const MOST_THROWS: u64 = 1_000_000;
const MOST_CHANCES: usize = 1 << 18;

/// A source of random choices. Each is right to within 2⁻⁶⁴.
pub struct Luck {
    generator: ChaCha8Rng,
    thresholds: FxHashMap<ValueId, u128>,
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

impl Luck {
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

/// What happened in one visit.
#[derive(Clone, Debug)]
pub struct Move {
    pub is_step: bool,
    pub target: Target,
    /// What each tally gained.
    pub gains: Vec<Datum>,
    /// The rule's name for its event, and each draw with its name. Only [`Play::narrate`] gives these.
    pub event: Option<Phrase>,
    pub draws: Vec<(String, Datum)>,
}

/// Plays a game whose parameters all have values. The same seed gives the same moves.
pub struct Play<'a> {
    walker: Walker<'a>,
    /// The free visits since the last step, and one of their positions, by which a loop is noticed.
    free_run: (u64, Option<Position>),
}

impl Instance<'_> {
    pub fn play(&self, seed: u64) -> Result<Play<'_>> {
        Play::with(self, ChaCha8Rng::seed_from_u64(seed))
    }
}

impl<'a> Play<'a> {
    fn with(instance: &'a Instance<'a>, generator: ChaCha8Rng) -> Result<Play<'a>> {
        let mut walker = Walker::new(instance, None)?;
        walker.luck = Some(Luck {
            generator,
            thresholds: FxHashMap::default(),
        });
        Ok(Play {
            walker,
            free_run: (0, None),
        })
    }

    /// Visits a position once. Free visits may go on for ever without a loop, so cap the visits, not the steps.
    /// A position that passes the size limit gives an error of the kind `Limit`; play can go on from another.
    pub fn advance(&mut self, position: &Position) -> Result<Move> {
        self.visit(position, false)
    }

    /// The same, with the draws and the event's name.
    pub fn narrate(&mut self, position: &Position) -> Result<Move> {
        self.visit(position, true)
    }

    fn visit(&mut self, position: &Position, tells: bool) -> Result<Move> {
        let instance = self.walker.evaluator.instance;
        if position.arguments.iter().map(Datum::weight).sum::<usize>() > MOST_WEIGHT {
            return Err(Error::limit(format!(
                "a state passes the size limit of {MOST_WEIGHT} items or binary digits"
            )));
        }
        if self.walker.chances.count() > MOST_CHANCES
            && let Some(luck) = self.walker.luck.take()
        {
            self.walker = Play::with(instance, luck.generator)?.walker;
        }
        let mut made = None;
        self.walker.visit(
            position.state,
            &position.arguments,
            &mut |walker: &mut Walker<'a>, path: Path<'a>, exit: &'a Exit| {
                let event = exit
                    .event
                    .as_ref()
                    .filter(|_| tells)
                    .map(|event| walker.evaluator.phrase(event))
                    .transpose()?;
                let draws = walker
                    .draws(path)
                    .filter(|_| tells)
                    .map(|(name, face)| (name.to_owned(), face.clone()))
                    .collect();
                let target = walker.target(exit)?;
                walker.gains(
                    exit,
                    &mut made
                        .insert(Move {
                            is_step: path.is_step,
                            target,
                            gains: Vec::new(),
                            event,
                            draws,
                        })
                        .gains,
                )
            },
        )?;
        let made = made.expect("a visit that loses nothing leaves by some rule");
        self.watch(position, &made).map(|()| made)
    }

    /// Brent's search for a loop among the free visits.
    fn watch(&mut self, position: &Position, made: &Move) -> Result<()> {
        let (count, marked) = &mut self.free_run;
        match &made.target {
            Target::Position(next) if !made.is_step => {
                if marked.as_ref() == Some(next) {
                    let round = [next.clone()]
                        .into_iter()
                        .chain((position != next).then(|| position.clone()));
                    return Err(free_loop(self.walker.evaluator.instance, round));
                }
                *count += 1;
                // Short runs are common and cannot be told from the start of another play.
                if *count >= 64 && count.is_power_of_two() {
                    *marked = Some(next.clone());
                }
            }
            _ => self.free_run = (0, None),
        }
        Ok(())
    }
}
