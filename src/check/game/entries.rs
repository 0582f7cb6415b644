//! What an unknown may stand for: the candidates in a catalogue, and their names in the game.

use std::collections::BTreeSet;

use super::columns::MOST_OUTCOMES;
use super::{Catalogue, Named, Truth, Wish};
use crate::algebra::atom::Assignment;
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Value};
use crate::budget;
use crate::check::words::Kind;
use crate::model::Node;

/// Differences between neighbours are offered only in chains up to this size.
const SMALL: usize = 200;

/// A candidate for an unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// One of [`Truth::goals`].
    Goal(usize),
    /// A column at a position, after this many steps already taken.
    At {
        column: usize,
        position: usize,
        taken: i64,
    },
    /// A mean less that at a neighbour, or a chance over that at a neighbour: what it takes to get there.
    Between {
        column: usize,
        position: usize,
        next: usize,
    },
    /// The chance of one move, or of its failing.
    Move {
        position: usize,
        edge: usize,
        fails: bool,
    },
    Certain(bool),
}

impl Catalogue {
    /// The candidates that a wish allows, the likeliest first, each with its value. They are worked out as needed.
    pub fn entries<'a>(
        &'a self,
        truth: &'a Truth<'_>,
        wish: &'a Wish,
    ) -> impl Iterator<Item = (Entry, Value)> + 'a {
        let columns = move || {
            (0..self.columns.len()).filter(move |&column| wish.allows(&self.columns[column]))
        };
        let positions = move || wish.position.map_or(0..self.chain.size(), |at| at..at + 1);
        let at = move |column: usize, taken: i64| {
            let values = self.values(truth, column);
            budget::charge(20 * values.len() as u64);
            positions().filter_map(move |position| {
                let value = values[position].as_ref()?;
                Some((
                    Entry::At {
                        column,
                        position,
                        taken,
                    },
                    if taken == 0 {
                        value.clone()
                    } else {
                        value + Value::from(taken)
                    },
                ))
            })
        };
        let is_mean = move |column: &usize| self.columns[*column].kind == Some(Kind::Mean);
        let later = columns().filter(is_mean).flat_map(move |column| {
            self.gains(truth, wish)
                .into_iter()
                .flat_map(move |taken| at(column, taken))
        });
        let is_free = wish.position.is_none() && wish.event.is_none();
        let between = columns()
            .filter(move |&it| is_free && self.columns[it].is_asked)
            .flat_map(move |it| self.between(truth, it));
        let certain = [false, true]
            .into_iter()
            .filter(move |_| wish.position.is_none())
            .map(|it| (Entry::Certain(it), i64::from(it).into()));
        columns()
            .flat_map(move |column| at(column, 0))
            .chain(later)
            .chain(certain)
            .chain(between)
    }

    /// What a conditional mean may have added up already: some steps, or what one move adds to a tally.
    fn gains(&self, truth: &Truth<'_>, wish: &Wish) -> BTreeSet<i64> {
        let edges =
            (0..self.chain.size().min(SMALL)).flat_map(|position| self.chain.edges(position));
        let gains = edges.flat_map(|edge| {
            (0..truth.game.tallies.len()).filter_map(|tally| self.chain.gain(edge, tally).as_i64())
        });
        wish.taken
            .iter()
            .copied()
            .chain(gains.filter(|&gain| gain != 0 && !wish.taken.is_empty()))
            .collect()
    }

    fn between(&self, truth: &Truth<'_>, column: usize) -> Vec<(Entry, Value)> {
        let values = self.values(truth, column);
        let pairs = (0..self.chain.size())
            .filter(|_| values.len() <= SMALL)
            .flat_map(|position| {
                let next = move |edge: &crate::model::Edge| {
                    if let Node::Position(next) = edge.to {
                        Some((position, next as usize))
                    } else {
                        None
                    }
                };
                self.chain.edges(position).iter().filter_map(next)
            });
        let entry = |(position, next): (usize, usize)| {
            let (here, there) = (values[position].as_ref()?, values[next].as_ref()?);
            let value = if self.columns[column].kind? == Kind::Mean {
                here - there
            } else {
                here.checked_div(there)?
            };
            let is_chance = self.columns[column].kind == Some(Kind::Mean)
                || (Value::one() - &value).sign()?.is_gt();
            (value.sign()?.is_gt() && is_chance).then_some((
                Entry::Between {
                    column,
                    position,
                    next,
                },
                value,
            ))
        };
        pairs.filter_map(entry).collect()
    }

    /// The chances of single moves, each value once.
    pub fn moves(&self) -> Vec<(Entry, Value)> {
        let mut found: Vec<(Entry, Value)> = Vec::new();
        for (position, fails) in (0..self.chain.size().min(SMALL))
            .flat_map(|position| [(position, false), (position, true)])
        {
            for (edge, chance) in self
                .chain
                .edges(position)
                .iter()
                .map(|edge| self.chain.chance(edge))
                .enumerate()
                .take(MOST_OUTCOMES)
            {
                let value = if fails {
                    Value::one() - chance
                } else {
                    chance.clone()
                };
                if !chance.is_one()
                    && found.len() < SMALL
                    && found.iter().all(|(_, known)| *known != value)
                {
                    found.push((
                        Entry::Move {
                            position,
                            edge,
                            fails,
                        },
                        value,
                    ));
                }
            }
        }
        found
    }

    /// The entry in the parameters, and no longer at this one point.
    pub fn named(&self, truth: &Truth<'_>, entry: Entry) -> Option<Named> {
        let at = |column: usize, position: usize| {
            let lifted = self.lifted(truth, position);
            let origin = if position == 0 {
                String::new()
            } else {
                format!(" from {}", truth.instance.spell(&lifted))
            };
            self.columns[column].named.from(&lifted, &origin)
        };
        Some(match entry {
            Entry::Goal(goal) => truth.goals[goal].clone(),
            Entry::Certain(is) => Named::formula(Expr::integer(i64::from(is))),
            Entry::At {
                column,
                position,
                taken: 0,
            } => at(column, position),
            Entry::At {
                column,
                position,
                taken,
            } => {
                let mut named = at(column, position);
                named.query.formula = Expr::integer(taken) + named.query.formula;
                Named {
                    text: format!("{taken} + {}", named.text),
                    ..named
                }
            }
            Entry::Between {
                column,
                position,
                next,
            } => {
                let (mut here, there) = (at(column, position), at(column, next));
                let (name, is_mean) = (
                    Expr::Quantity(String::new(), Vec::new()),
                    self.columns[column].kind == Some(Kind::Mean),
                );
                here.query.formula = if is_mean {
                    here.query.formula - name.clone()
                } else {
                    here.query.formula / name.clone()
                };
                here.query
                    .quantities
                    .push((name, there.query.quantities.first()?.1.clone()));
                Named {
                    text: format!(
                        "{} {} {}",
                        here.text,
                        if is_mean { '-' } else { '/' },
                        there.text
                    ),
                    ..here
                }
            }
            Entry::Move {
                position,
                edge,
                fails,
            } => {
                let wanted = self.chain.chance(&self.chain.edges(position)[edge]);
                let visit = truth.instance.visit(&self.lifted(truth, position)).ok();
                let mut chances = visit
                    .into_iter()
                    .flat_map(|visit| visit.branches)
                    .map(|branch| branch.chance);
                let general =
                    chances.find(|chance| chance.substitute(&self.point).as_ref() == Ok(wanted));
                let chance = general
                    .or_else(|| (self.point == Assignment::default()).then(|| wanted.clone()))?;
                Named::formula(plain(&if fails { Value::one() - chance } else { chance }))
            }
        })
    }
}
