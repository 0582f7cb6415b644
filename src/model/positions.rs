//! Positions, numbered and packed into a few bytes each.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::budget;
use crate::model::{Datum, Position, StateId};

const VACANT: u32 = u32::MAX;

/// What the two lowest bits of a code say of the rest.
const SMALL: u64 = 0;
const KEPT: u64 = 1;
const LIST: u64 = 2;
const SET: u64 = 3;

#[derive(Clone, Debug, Default)]
pub struct Positions {
    bytes: Vec<u8>,
    /// Where each position's bytes end.
    ends: Vec<usize>,
    /// An open hash table, at most half full, of positions' numbers. Their hashes spare most looks at the bytes.
    /// A probe reads one place in memory, where a library table reads two and is slower on millions of positions.
    table: Vec<(u32, u32)>,
    /// Labels and the numbers that are not small, each with its weight.
    kept: Vec<(Datum, usize)>,
    kept_ids: FxHashMap<Datum, u64>,
    kept_weight: usize,
    scratch: Vec<u8>,
}

fn put(bytes: &mut Vec<u8>, mut code: u64) {
    while code >= 0x80 {
        bytes.push(code as u8 | 0x80);
        code >>= 7;
    }
    bytes.push(code as u8);
}

fn take(bytes: &mut &[u8]) -> u64 {
    let (mut code, mut shift) = (0, 0);
    while let Some((&byte, rest)) = bytes.split_first() {
        *bytes = rest;
        code |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    code
}

/// Packs the data, and gives their weight. `keep` numbers and weighs whatever is not packed in place.
fn pack(
    bytes: &mut Vec<u8>,
    data: &[Datum],
    keep: &mut impl FnMut(&Datum) -> Option<(u64, usize)>,
) -> Option<usize> {
    let mut weight = data.len();
    for datum in data {
        match datum {
            Datum::Integer(n) if n.unsigned_abs() < 1 << 60 => {
                put(bytes, (((n << 1) ^ (n >> 63)) as u64) << 2 | SMALL)
            }
            Datum::List(items) | Datum::Set(items) => {
                put(
                    bytes,
                    (items.len() as u64) << 2
                        | if matches!(datum, Datum::List(_)) {
                            LIST
                        } else {
                            SET
                        },
                );
                weight += pack(bytes, items, keep)?;
            }
            _ => {
                let (id, own) = keep(datum)?;
                put(bytes, id << 2 | KEPT);
                weight += own - 1;
            }
        }
    }
    Some(weight)
}

impl Positions {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Roughly the bytes in use.
    pub fn memory(&self) -> usize {
        self.bytes.len() + self.kept_weight / 4 + 200 * self.kept.len()
    }

    /// The position's number, which is the next one if it is new; and its weight.
    pub fn insert(&mut self, state: StateId, arguments: &[Datum]) -> (u32, usize) {
        let mut packed = std::mem::take(&mut self.scratch);
        packed.clear();
        put(&mut packed, state.0.into());
        let weight = pack(&mut packed, arguments, &mut |datum| Some(self.keep(datum))).unwrap_or(0);
        budget::charge(50 + 10 * weight as u64);
        if 2 * self.count() >= self.table.len() {
            self.grow();
        }
        let (slot, hash) = self.slot(&packed);
        if self.table[slot].0 == VACANT {
            self.table[slot] = (self.count() as u32, hash);
            self.bytes.extend_from_slice(&packed);
            self.ends.push(self.bytes.len());
        }
        self.scratch = packed;
        (self.table[slot].0, weight)
    }

    fn keep(&mut self, datum: &Datum) -> (u64, usize) {
        let id = self.kept_ids.get(datum).copied().unwrap_or_else(|| {
            let weight = datum.weight();
            self.kept_ids.insert(datum.clone(), self.kept.len() as u64);
            self.kept.push((datum.clone(), weight));
            self.kept_weight += weight;
            self.kept.len() as u64 - 1
        });
        (id, self.kept[id as usize].1)
    }

    pub fn find(&self, position: &Position) -> Option<usize> {
        let mut packed = Vec::new();
        put(&mut packed, position.state.0.into());
        pack(&mut packed, &position.arguments, &mut |datum| {
            self.kept_ids.get(datum).map(|&id| (id, 1))
        })?;
        let found = if self.table.is_empty() {
            VACANT
        } else {
            self.table[self.slot(&packed).0].0
        };
        (found != VACANT).then_some(found as usize)
    }

    pub fn get(&self, index: usize) -> Position {
        let mut arguments = Vec::new();
        Position {
            state: self.read(index, &mut arguments),
            arguments,
        }
    }

    /// Gives the state, and puts its arguments in a buffer that can be used again.
    pub fn read(&self, index: usize, arguments: &mut Vec<Datum>) -> StateId {
        let mut bytes = self.packed(index);
        let state = StateId(take(&mut bytes) as u32);
        arguments.clear();
        while !bytes.is_empty() {
            arguments.push(self.unpack(&mut bytes));
        }
        state
    }

    fn unpack(&self, bytes: &mut &[u8]) -> Datum {
        let code = take(bytes);
        match (code & 3, code >> 2) {
            (SMALL, folded) => Datum::Integer((folded >> 1) as i64 ^ -((folded & 1) as i64)),
            (KEPT, id) => self.kept[id as usize].0.clone(),
            (LIST, length) => Datum::List((0..length).map(|_| self.unpack(bytes)).collect()),
            (_, length) => Datum::Set((0..length).map(|_| self.unpack(bytes)).collect()),
        }
    }

    fn packed(&self, index: usize) -> &[u8] {
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    /// Where these bytes are in the table, or would be put; and their hash.
    fn slot(&self, packed: &[u8]) -> (usize, u32) {
        let hash = FxBuildHasher.hash_one(packed) as u32;
        (self.probe(hash, |index| self.packed(index) == packed), hash)
    }

    fn probe(&self, hash: u32, is_wanted: impl Fn(usize) -> bool) -> usize {
        let mask = self.table.len() - 1;
        let mut slot = hash as usize & mask;
        while let (index, other) = self.table[slot]
            && index != VACANT
            && !(other == hash && is_wanted(index as usize))
        {
            slot = (slot + 1) & mask;
        }
        slot
    }

    fn grow(&mut self) {
        let larger = vec![(VACANT, 0); (2 * self.table.len()).max(64)];
        for entry in std::mem::replace(&mut self.table, larger)
            .into_iter()
            .filter(|entry| entry.0 != VACANT)
        {
            let slot = self.probe(entry.1, |_| false);
            self.table[slot] = entry;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algebra::{Value, fraction};

    #[test]
    fn positions_read_back_and_keep_their_numbers() {
        let half = Datum::from(Value::from(fraction(1, 2)));
        let edges = [
            0,
            -1,
            63,
            -64,
            (1 << 60) - 1,
            1 - (1 << 60),
            1 << 60,
            i64::MIN,
            i64::MAX,
        ]
        .map(Datum::Integer);
        let others = [
            Datum::label("A"),
            Datum::Boolean(true),
            half,
            Datum::List([].into()),
            Datum::Set([].into()),
            Datum::List(edges.clone().into()),
        ];
        let data: Vec<Datum> = edges.into_iter().chain(others).collect();
        let pairs = data
            .iter()
            .flat_map(|a| data.iter().map(move |b| vec![a.clone(), b.clone()]));
        let all: Vec<Position> = pairs
            .map(|arguments| Position {
                state: StateId(300),
                arguments,
            })
            .collect();
        let mut positions = Positions::default();
        for (index, position) in all.iter().enumerate() {
            assert_eq!(positions.find(position), None);
            assert_eq!(
                positions.insert(position.state, &position.arguments).0,
                index as u32
            );
        }
        for (index, position) in all.iter().enumerate() {
            assert_eq!(
                (&positions.get(index), positions.find(position)),
                (position, Some(index))
            );
        }
    }
}
