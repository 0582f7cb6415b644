//! Sources, with their arguments worked out.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_integer::IterBinomial;

use super::lists::MOST_ITEMS;
use crate::algebra::{Int, Rational, Value, fraction};
use crate::budget;
use crate::error::{Error, Result};
use crate::model::Datum;

/// The most additions spent on the totals of dice, and the most trials of a binomial that is listed in full.
const MOST_DICE_WORK: u64 = 10_000_000;
const MOST_TRIALS: u64 = 5_000;

/// A distribution. It has at least one face.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Law {
    Range(i64, i64),
    /// Equally likely items; repeats count.
    Items(Arc<[Datum]>),
    Dice {
        count: u64,
        sides: u64,
    },
    /// Chances that total 1.
    Weights(Vec<(Datum, Value)>),
    Binomial(u64, Value),
}

/// Faces with the number of ways to get each, and the number of ways in all.
pub type Counts = (Vec<(Datum, Int)>, Int);

fn too_large(limit: &str) -> Error {
    Error::limit(format!("this source is too large: the limit is {limit}")).with_hint(
        "use a smaller one, or give the chances of the few cases that matter with `chance` lines",
    )
}

impl Law {
    /// `None` unless the law comes from equally likely cases.
    pub fn counts(&self) -> Result<Option<Counts>> {
        let ways: Vec<(Datum, Int)> = match self {
            Law::Range(from, to) if to.abs_diff(*from) >= MOST_ITEMS as u64 => {
                return Err(too_large("a million values"));
            }
            Law::Range(from, to) => (*from..=*to)
                .map(|face| (Datum::Integer(face), Int::from(1)))
                .collect(),
            Law::Dice { count, sides } => dice(*count, *sides)?,
            Law::Items(items) => merged(items.iter().map(|item| (item.clone(), Int::from(1)))),
            Law::Weights(_) | Law::Binomial(..) => return Ok(None),
        };
        budget::charge(50 * ways.len() as u64);
        let total = ways.iter().map(|(_, ways)| ways).sum();
        Ok(Some((ways, total)))
    }

    /// Every face with its chance, which may be 0.
    pub fn faces(&self) -> Result<Vec<(Datum, Value)>> {
        match self {
            Law::Weights(faces) => Ok(faces.clone()),
            Law::Range(from, to) if to.abs_diff(*from) < MOST_ITEMS as u64 => {
                budget::charge(20 * to.abs_diff(*from));
                let chance = Value::from(fraction(1, to - from + 1));
                Ok((*from..=*to)
                    .map(|face| (Datum::Integer(face), chance.clone()))
                    .collect())
            }
            Law::Binomial(trials, chance) => binomial(*trials, chance),
            _ => {
                let (ways, total) = self.counts()?.expect("every other law counts its cases");
                let each = Value::from(Rational::new_raw(Int::ONE, total));
                Ok(ways
                    .into_iter()
                    .map(|(face, ways)| (face, Value::from(ways) * &each))
                    .collect())
            }
        }
    }
}

/// Adds up the weights of equal faces, which keep the place of the first.
fn merged(faces: impl Iterator<Item = (Datum, Int)>) -> Vec<(Datum, Int)> {
    let (mut places, mut distinct) = (BTreeMap::new(), Vec::<(Datum, Int)>::new());
    for (face, ways) in faces {
        budget::charge(200);
        match *places.entry(face.clone()).or_insert(distinct.len()) {
            place if place < distinct.len() => distinct[place].1 += ways,
            _ => distinct.push((face, ways)),
        }
    }
    distinct
}

fn dice(count: u64, sides: u64) -> Result<Vec<(Datum, Int)>> {
    let totals = count.saturating_mul(sides);
    if sides > MOST_ITEMS as u64
        || totals > MOST_ITEMS as u64
        || totals.saturating_mul(count) > MOST_DICE_WORK
    {
        return Err(too_large("a million totals, and about a thousand dice"));
    }
    let (sides, mut ways) = (sides as usize, vec![Int::from(1)]);
    for thrown in 0..count {
        budget::charge((ways.len() + sides) as u64 * (20 + thrown / 8));
        let mut window = Int::from(0);
        let slide = |total: usize| {
            if let Some(entering) = ways.get(total) {
                window += entering;
            }
            if let Some(leaving) = total.checked_sub(sides) {
                window -= &ways[leaving];
            }
            window.clone()
        };
        ways = (0..ways.len() + sides - 1).map(slide).collect();
    }
    Ok((count as i64..).map(Datum::Integer).zip(ways).collect())
}

fn binomial(trials: u64, chance: &Value) -> Result<Vec<(Datum, Value)>> {
    if trials > MOST_TRIALS {
        return Err(too_large(&format!("{MOST_TRIALS} trials")));
    }
    let powers = |base: Value| {
        std::iter::successors(Some(Value::one()), |power| Some(power * &base))
            .take(trials as usize + 1)
            .collect::<Vec<_>>()
    };
    let (successes, failures) = (powers(chance.clone()), powers(Value::one() - chance));
    let chances =
        IterBinomial::new(Int::from(trials)).zip(successes.iter().zip(failures.iter().rev()));
    Ok((0..)
        .map(Datum::Integer)
        .zip(chances.map(|(ways, (hits, misses))| Value::from(ways) * hits * misses))
        .collect())
}
