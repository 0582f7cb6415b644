//! Every position's chances and moments at one unremarkable point. Unknowns are matched against these numbers.

use std::rc::Rc;

use super::Truth;
use super::columns::{Column, columns};
use crate::algebra::atom::Assignment;
use crate::algebra::{Symbol, Value, fraction};
use crate::budget::{self, Work};
use crate::error::{Error, Result};
use crate::model::{Chain, Datum, Position};

/// Sizes far enough apart that a position near one of them, or near 0, is told from the others; then smaller ones.
const SIZES: [(&[i64], Work); 2] = [
    (&[9, 5, 13, 17, 2], 100_000_000),
    (&[4, 2, 3], 3_000_000_000),
];
const SHARES: [(i64, i64); 8] = [
    (3, 11),
    (2, 13),
    (7, 17),
    (4, 19),
    (10, 23),
    (1, 29),
    (17, 31),
    (23, 7),
];

pub struct Catalogue {
    pub point: Assignment,
    pub chain: Rc<Chain>,
    /// The parameters that shape the chain, and that the derivation leaves open.
    pub open_sizes: Vec<Symbol>,
    /// Just beyond the least and the greatest whole number in any position.
    pub window: (i64, i64),
    /// What the game asks about comes first.
    pub columns: Vec<Column>,
}

impl Catalogue {
    pub fn new(truth: &Truth<'_>, pins: &Assignment) -> Result<Catalogue> {
        let explore = |(sizes, allowance): (&[i64], Work)| {
            let point = sample(truth, pins, sizes)
                .ok_or_else(|| Error::no_answer("no point lies in the parameters' range"))?;
            let start = truth.game.at(&point)?.start()?;
            Ok((
                budget::attempt(allowance, || {
                    truth.solver.borrow_mut().chain(&point, &start)
                })??,
                point,
            ))
        };
        let has_sizes = truth
            .game
            .parameters
            .iter()
            .any(|it| it.symbol.is_integer() && !pins.symbols.contains_key(&it.symbol));
        let (chain, point) = if has_sizes {
            explore(SIZES[0]).or_else(|_: Error| explore(SIZES[1]))?
        } else {
            explore(SIZES[1])?
        };
        let needs_sizes = has_sizes && {
            let instance = truth.game.at(pins)?;
            instance
                .start()
                .and_then(|start| instance.explore(&[start], chain.size()))
                .is_err()
        };
        let sizes = point
            .symbols
            .keys()
            .filter(|it| needs_sizes && it.is_integer() && !pins.symbols.contains_key(it));
        let wholes = (0..chain.size())
            .flat_map(|at| chain.position(at).arguments)
            .filter_map(|it| super::scheme::count(&it));
        let window = wholes.fold(
            (0, truth.vocabulary.players.len() as i64),
            |(low, high), at| (at.min(low), at.max(high)),
        );
        let (open_sizes, columns) = (sizes.cloned().collect(), columns(truth, &chain));
        Ok(Catalogue {
            point,
            chain,
            open_sizes,
            window: (window.0.saturating_sub(1), window.1.saturating_add(1)),
            columns,
        })
    }

    /// A whole number in the sizes: n − 1 if it is one less than n here.
    pub fn lift(&self, number: i64) -> Value {
        let near = |gap: i64| {
            let is_near = |size: &&Symbol| {
                self.point.symbols[*size]
                    .as_i64()
                    .is_some_and(|size| size > 2 && size + gap == number && (size > 4 || gap == 0))
            };
            self.open_sizes
                .iter()
                .find(is_near)
                .map(|size| Value::from(size.clone()) + Value::from(gap))
        };
        let mirrored = || (number < 0).then(|| -self.lift(-number));
        [0, -1, 1]
            .into_iter()
            .find_map(near)
            .or_else(mirrored)
            .unwrap_or_else(|| number.into())
    }

    pub fn lifted(&self, truth: &Truth<'_>, index: usize) -> Position {
        let mut position = self.chain.position(index);
        if index == 0 {
            return truth.instance.start().unwrap_or(position);
        }
        for argument in &mut position.arguments {
            if let Datum::Integer(number) = *argument {
                *argument = self.lift(number).into();
            }
        }
        position
    }
}

/// A point at which no two parameters are equal, and none is special.
fn sample(truth: &Truth<'_>, pins: &Assignment, sizes: &[i64]) -> Option<Assignment> {
    let mut point = pins.clone();
    let open = truth
        .game
        .parameters
        .iter()
        .filter(|it| it.family.is_none() && !pins.symbols.contains_key(&it.symbol));
    for symbol in open.map(|parameter| &parameter.symbol) {
        let shares = SHARES
            .iter()
            .map(|&(top, bottom)| Value::from(fraction(top, bottom)));
        let offers: Vec<Value> = if symbol.is_integer() {
            sizes.iter().map(|&size| size.into()).collect()
        } else {
            shares.collect()
        };
        let with = |value: Value| {
            let mut more = point.clone();
            more.symbols.insert(symbol.clone(), value);
            truth.game.domain.at(&more).map(|_| more)
        };
        let unused = offers
            .into_iter()
            .filter(|offer| !point.symbols.values().any(|value| value == offer));
        point = unused
            .into_iter()
            .find_map(with)
            .unwrap_or_else(|| point.clone());
    }
    let rest = truth.game.domain.at(&point)?.samples(1).pop()?;
    point.symbols.extend(rest.symbols.clone());
    point.families.extend(rest.families);
    let values = point.clone();
    for value in point.symbols.values_mut() {
        *value = value.substitute(&values).ok()?;
    }
    Some(point)
}
