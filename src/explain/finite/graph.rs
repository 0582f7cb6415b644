//! The positions that matter for a measure, with alike ones merged and settled ones cut off.

use std::collections::BTreeMap;

use super::study::{Study, event_of, total_of};
use crate::algebra::shape::length;
use crate::algebra::{Expr, Value};
use crate::budget;
use crate::error::{Error, Result};
use crate::explain::page::Page;
use crate::explain::words::Said;
use crate::model::{Branch, Datum, Edge, Event, Node, Outcome, Position, Target, Total};
use crate::verify::Measure;

/// Past this many groups of positions, no folding leaves few enough unknowns to be worth the search.
const MOST_SPOTS: usize = 300;

/// A product of numbers that is longer than this is shown worked out.
const LONGEST_CHANCE: usize = 12;
/// With more moves than this, those that are hard to tell apart are put together by where they lead.
const MOST_APART: usize = 5;
/// In a chain no larger than this, the least position of a group stands for it.
const MOST_SORTED: usize = 5000;

/// Why a position needs no unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// The measure's event cannot happen from it.
    Hopeless,
    Certain,
    /// Play never ends from it.
    Endless,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    Spot(usize),
    Outcome(Outcome),
    /// With the position's number in the chain.
    Settled(Fate, usize),
}

#[derive(Clone, Debug)]
pub struct Move {
    pub chance: Value,
    pub written: Expr,
    pub event: Said,
    /// The name and the values of the one draw that tells the event, if there is one. No values are all the rest.
    pub draw: Option<(String, Vec<Datum>)>,
    /// What the measure's total gains.
    pub gain: Value,
    pub is_step: bool,
    pub to: End,
    /// The position that the rule names, which may be a free one on the way to `to`.
    pub named: Option<Position>,
}

/// A group of alike positions.
#[derive(Clone, Debug)]
pub struct Spot {
    /// Numbers in the chain. The first stands for the group.
    pub members: Vec<usize>,
    pub moves: Vec<Move>,
}

/// Spots in breadth-first order from the start.
#[derive(Clone, Debug)]
pub struct Graph {
    pub spots: Vec<Spot>,
    pub measure: Measure,
}

impl Graph {
    /// `None` if there are too many spots. `classes` says which positions are alike.
    pub fn new(
        page: &mut Page<'_>,
        study: &Study<'_>,
        measure: &Measure,
        classes: &[u32],
    ) -> Result<Option<Graph>> {
        let start = match study.through_free(Node::Position(0), total_of(measure)) {
            (Node::Position(index), gain) if gain.is_zero() => index as usize,
            _ => 0,
        };
        let mut order: Vec<usize> = study.steps().collect();
        let is_small = order.len() <= MOST_SORTED;
        if is_small {
            order.sort_by_cached_key(|&index| study.chain.position(index));
        }
        let least = order
            .iter()
            .rev()
            .filter(|_| is_small)
            .map(|&index| (classes[index], index))
            .collect();
        let mut builder = Builder {
            study,
            measure,
            classes,
            least,
            firsts: vec![start],
            spot_of: BTreeMap::new(),
        };
        if study.chain.is_step(start) {
            builder.spot_of.insert(classes[start], 0);
        }
        let mut spots = Vec::new();
        while let Some(&first) = builder.firsts.get(spots.len()) {
            if builder.firsts.len() > MOST_SPOTS {
                return Ok(None);
            }
            let position = study.chain.position(first);
            let visit = study.instance.visit(&position)?;
            let branches = visit
                .branches
                .iter()
                .filter(|branch| !branch.chance.is_zero());
            let moves =
                branches.map(|branch| builder.follow(page, &position, branch, visit.is_step));
            let moves = moves.collect::<Result<_>>()?;
            spots.push(Spot {
                members: vec![first],
                moves: tidied(page, moves),
            });
        }
        for index in order {
            budget::charge(20);
            if let Some(&spot) = builder
                .spot_of
                .get(&classes[index])
                .filter(|&&spot| builder.firsts[spot] != index)
            {
                spots[spot].members.push(index);
            }
        }
        Ok(Some(Graph {
            spots,
            measure: measure.clone(),
        }))
    }

    /// Whether plays that come to this end are in the measure's event. `None` for a spot.
    pub fn counts(&self, end: &End) -> Option<bool> {
        match end {
            End::Spot(_) => None,
            End::Outcome(outcome) => Some(self.measure.counts(Some(outcome))),
            End::Settled(Fate::Hopeless, _) => Some(false),
            End::Settled(Fate::Certain, _) => Some(true),
            End::Settled(Fate::Endless, _) => Some(
                self.measure.counts(None) && !matches!(self.measure, Measure::Generating { .. }),
            ),
        }
    }

    /// The spots that one move leads to.
    pub fn successors(&self, spot: usize) -> impl Iterator<Item = usize> + '_ {
        self.spots[spot].moves.iter().filter_map(|step| {
            if let End::Spot(next) = step.to {
                Some(next)
            } else {
                None
            }
        })
    }
}

struct Builder<'a> {
    study: &'a Study<'a>,
    measure: &'a Measure,
    classes: &'a [u32],
    /// The least position of each class.
    least: BTreeMap<u32, usize>,
    firsts: Vec<usize>,
    spot_of: BTreeMap<u32, usize>,
}

impl Builder<'_> {
    fn follow(
        &mut self,
        page: &mut Page<'_>,
        from: &Position,
        branch: &Branch,
        is_step: bool,
    ) -> Result<Move> {
        budget::charge(2000);
        let total = total_of(self.measure);
        let mut gain = match total {
            Some(Total::Tally(tally)) => branch.gains[tally].clone(),
            Some(Total::Steps) if is_step => Value::one(),
            _ => Value::zero(),
        };
        let (to, named) = match &branch.target {
            Target::Outcome(outcome) => (End::Outcome(outcome.clone()), None),
            Target::Position(next) => {
                let index = self.study.chain.index_of(next);
                let index =
                    index.ok_or_else(|| Error::unverified("a move leaves the explored game"))?;
                let (node, more) = self.study.through_free(Node::Position(index as u32), total);
                gain = gain + more;
                (self.end(node)?, Some(next.clone()))
            }
        };
        let is_unwieldy = length(&branch.written) > LONGEST_CHANCE && branch.chance.is_rational();
        let written = if is_unwieldy {
            page.show(&branch.chance)
        } else {
            page.arisen(&branch.written)
        };
        let (event, draw) = (
            page.words.branch(from, branch)?,
            page.words.lone_draw(from, branch),
        );
        Ok(Move {
            chance: branch.chance.clone(),
            written,
            event,
            draw,
            gain,
            is_step,
            to,
            named,
        })
    }

    fn end(&mut self, node: Node) -> Result<End> {
        let index = match node {
            Node::Outcome(outcome) => {
                return Ok(End::Outcome(
                    self.study.chain.outcomes()[outcome as usize].clone(),
                ));
            }
            Node::Position(index) => index as usize,
        };
        let mut class = self.classes[index];
        match (
            fate(self.study, self.measure, index)?,
            self.study.chain.edges(index),
        ) {
            // One forced move is sooner told than explained away. It gets a class of its own.
            (
                Some(_),
                [
                    Edge {
                        to: Node::Outcome(_),
                        ..
                    },
                ],
            ) => class = u32::MAX - index as u32,
            (Some(fate), _) => return Ok(End::Settled(fate, index)),
            (None, _) => {}
        }
        let spot = *self.spot_of.entry(class).or_insert(self.firsts.len());
        if spot == self.firsts.len() {
            self.firsts
                .push(self.least.get(&class).copied().unwrap_or(index));
        }
        Ok(End::Spot(spot))
    }
}

/// The moves as they are best told: a long list of values last is "anything else", and many tangled moves are summed.
fn tidied(page: &Page<'_>, mut moves: Vec<Move>) -> Vec<Move> {
    let count = moves.len();
    if moves.iter().all(|step| step.draw.is_some()) {
        let is_many = |step: &&mut Move| {
            step.draw
                .as_ref()
                .is_some_and(|(_, values)| values.len() > 4)
        };
        let mut many = moves.iter_mut().filter(is_many);
        if let (
            Some(Move {
                draw: Some((name, values)),
                event,
                ..
            }),
            None,
            2..=MOST_APART,
        ) = (many.next(), many.next(), count)
        {
            values.clear();
            *event = page.words.drew(name, values);
        }
        moves.sort_by_key(|step| {
            step.draw
                .as_ref()
                .is_some_and(|(_, values)| values.is_empty())
        });
        return moves;
    }
    if count <= MOST_APART
        || moves.iter().all(|step| step.written == moves[0].written)
        || moves.iter().any(|step| !step.chance.is_rational())
    {
        return moves;
    }
    let mut summed: Vec<Move> = Vec::new();
    for step in moves {
        budget::charge(20 * summed.len() as u64);
        match summed
            .iter_mut()
            .find(|known| known.to == step.to && known.gain == step.gain)
        {
            Some(known) => {
                known.chance = &known.chance + step.chance;
                (known.written, known.event, known.draw) =
                    (page.show(&known.chance), Said::Nothing, None);
            }
            None => summed.push(step),
        }
    }
    summed
}

/// What settles a position's value without an equation, if anything does.
pub fn fate(study: &Study<'_>, measure: &Measure, index: usize) -> Result<Option<Fate>> {
    let is_chance = matches!(measure, Measure::Chance(_));
    if study.value(&Measure::Chance(Event::Ends), index)?.is_zero() {
        return Ok((is_chance || study.value(measure, index)?.is_zero()).then_some(Fate::Endless));
    }
    let Some(event) = event_of(measure) else {
        return Ok(None);
    };
    let chance = study.value(&Measure::Chance(event.clone()), index)?;
    Ok(if chance.is_zero() {
        Some(Fate::Hopeless)
    } else {
        (is_chance && chance.is_one()).then_some(Fate::Certain)
    })
}
