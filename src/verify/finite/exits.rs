//! Where a table still holds although some chances are 0.
//!
//! The equations are identities, so they hold there too. Their solution is still unique while play can leave the
//! solved positions, and it is enough for that if a few sums of chances are not 0.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::graph::{Predecessors, can_end, reachable};
use super::survey::{Role, gain};
use super::{Limits, Table};
use crate::algebra::range::Constraint;
use crate::algebra::{Domain, Relation, Value};
use crate::budget;
use crate::model::{Chain, Node, Total};
use crate::verify::Measure;

/// The table's value at `start` is right wherever none of these is 0.
pub fn exceptions(
    table: &Table,
    chain: &Chain,
    domain: &Domain,
    start: usize,
    diverges: bool,
) -> Vec<Value> {
    if table.doubtful.is_empty() && !diverges {
        return Vec::new();
    }
    let within = reachable(chain, start);
    let is_plain_series = matches!(&table.limits, Limits::Series(series) if series.is_bounded());
    match &table.measure {
        Measure::Moment {
            total: Total::Steps,
            ..
        } if diverges => {
            let mut search = Search::new(
                chain,
                domain,
                &within,
                |_| false,
                |at| !table.survey.can_end[at],
            );
            while !search.is_safe[start] && search.assume_an_exit() {}
            search.assumed
        }
        measure
            if diverges || matches!(measure, Measure::Generating { .. }) && !is_plain_series =>
        {
            everything_that_may_vanish(table, chain, domain, &within)
        }
        measure => {
            let is_known =
                |position| matches!(table.survey.role(position, measure.order()), Role::Known(_));
            let mut search = Search::new(chain, domain, &within, |_| true, is_known);
            while search.assume_an_exit() {}
            search.assumed
        }
    }
}

/// Whether the measure is the chance of an event that can happen from `start` on the whole domain.
pub fn is_always_possible(table: &Table, chain: &Chain, domain: &Domain, start: usize) -> bool {
    let Measure::Chance(_) = table.measure else {
        return false;
    };
    if table.doubtful.is_empty() {
        return !table.finite(start).is_zero();
    }
    let counts = |outcome: usize| table.measure.counts(Some(&chain.outcomes()[outcome]));
    let is_sure = |position| table.survey.role(position, 0) == Role::Known(true);
    Search::new(chain, domain, &reachable(chain, start), counts, is_sure).is_safe[start]
}

fn everything_that_may_vanish(
    table: &Table,
    chain: &Chain,
    domain: &Domain,
    within: &[bool],
) -> Vec<Value> {
    let mut values = BTreeSet::new();
    for position in (0..chain.size()).filter(|&position| within[position]) {
        for edge in chain.edges(position) {
            budget::charge(100);
            values.insert(chain.chance(edge).clone());
            if !table.survey.can_end[position] {
                values.insert(gain(chain, &table.measure, position, edge));
            }
        }
    }
    values
        .into_iter()
        .filter(|value| !value.is_zero() && !domain.proves(value, Relation::NotEqual))
        .collect()
}

/// A search backwards from some goals, along sets of moves whose total chance is positive.
struct Search<'a> {
    chain: &'a Chain,
    before: Predecessors,
    within: &'a [bool],
    is_goal_outcome: Vec<bool>,
    /// Whether each position is known to have a way to a goal.
    is_safe: Vec<bool>,
    /// Positions that have a move to safety, but whose chance of one may be 0.
    waiting: VecDeque<usize>,
    /// Where everything in `assumed` is positive.
    domain: Domain,
    assumed: Vec<Value>,
    is_positive: FxHashMap<Value, bool>,
}

impl<'a> Search<'a> {
    fn new(
        chain: &'a Chain,
        domain: &Domain,
        within: &'a [bool],
        is_goal_outcome: impl Fn(usize) -> bool,
        is_goal: impl Fn(usize) -> bool,
    ) -> Search<'a> {
        let is_safe: Vec<bool> = (0..chain.size()).map(is_goal).collect();
        let before = Predecessors::new(chain);
        let next_to_goals = (0..chain.size())
            .filter(|&at| is_safe[at])
            .flat_map(|goal| before.of(goal));
        let first = (0..chain.size())
            .filter(|&at| can_end(chain, at, &is_goal_outcome))
            .chain(next_to_goals)
            .collect();
        let mut search = Search {
            chain,
            before,
            within,
            is_goal_outcome: (0..chain.outcomes().len()).map(is_goal_outcome).collect(),
            is_safe,
            waiting: VecDeque::new(),
            domain: domain.clone(),
            assumed: Vec::new(),
            is_positive: FxHashMap::default(),
        };
        search.spread(first);
        search
    }

    fn chance_of_safety(&self, position: usize) -> Value {
        let is_safe = |node| match node {
            Node::Position(to) => self.is_safe[to as usize],
            Node::Outcome(outcome) => self.is_goal_outcome[outcome as usize],
        };
        let edges = self
            .chain
            .edges(position)
            .iter()
            .filter(|edge| is_safe(edge.to));
        edges.map(|edge| self.chain.chance(edge).clone()).sum()
    }

    fn spread(&mut self, mut queue: VecDeque<usize>) {
        while let Some(position) = queue.pop_front() {
            budget::charge(100);
            if self.is_safe[position] || !self.within[position] {
                continue;
            }
            let entry = self.is_positive.entry(self.chance_of_safety(position));
            if *entry.or_insert_with_key(|chance| self.domain.proves(chance, Relation::Greater)) {
                self.is_safe[position] = true;
                queue.extend(self.before.of(position));
            } else {
                self.waiting.push_back(position);
            }
        }
    }

    /// Assumes that one more position has a way to safety. False if none is left.
    fn assume_an_exit(&mut self) -> bool {
        let Some(&position) = self
            .waiting
            .iter()
            .find(|&&position| !self.is_safe[position])
        else {
            return false;
        };
        let chance = self.chance_of_safety(position);
        self.domain.assume(Constraint {
            value: chance.clone(),
            relation: Relation::Greater,
        });
        self.is_positive.retain(|_, is_positive| *is_positive);
        self.is_positive.insert(chance.clone(), true);
        self.assumed.push(chance);
        let waiting = std::mem::take(&mut self.waiting);
        self.spread(waiting);
        true
    }
}
