//! Which spots get an unknown, and the routes between them once the others are folded away.

use std::collections::BTreeSet;

use super::graph::{End, Graph};
use super::study::Study;
use crate::algebra::{Expr, Value};
use crate::budget;
use crate::error::Result;
use crate::explain::page::Page;
use crate::solve;
use crate::verify::Measure;

/// More unknowns than this are not solved for by hand.
const MOST_UNKNOWNS: usize = 12;
/// An equation with more routes, more factors or more paths behind one route than these is a monster.
const MOST_ROUTES: usize = 8;
const MOST_FACTORS: usize = 40;
const MOST_PATHS: u64 = 40;
/// A position with more kinds of move than this is not told move by move.
const MOST_MOVES: usize = 30;
/// So few equations are clearest as they arise, one step each.
const FEW: usize = 4;
/// How many of a route's paths are kept, to be told.
pub const TOLD_PATHS: usize = 4;
/// A chain no larger than this is also tried with no merging, which can give simpler equations.
const MOST_UNMERGED: usize = 100;

/// A spot, and the number of one of its moves.
pub type Leg = (usize, usize);

/// Paths that have the same chances in some order, and the same gain and end.
#[derive(Clone, Debug)]
pub struct Route {
    /// The chances of one path as they arose, each with its power.
    pub factors: Vec<(Expr, u32)>,
    pub count: u64,
    /// Of all the paths together.
    pub chance: Value,
    pub gain: Value,
    pub steps: u32,
    pub to: End,
    /// The first few paths.
    pub paths: Vec<Vec<Leg>>,
    /// The spots from which the paths make their last move.
    pub lasts: BTreeSet<usize>,
}

impl Route {
    pub fn written(&self) -> Expr {
        let mut powers: Vec<Expr> = self
            .factors
            .iter()
            .map(|(chance, power)| chance.clone().pow(Expr::integer(*power)))
            .collect();
        powers.sort_by_key(|power| power.any(&|part| matches!(part, Expr::Symbol(_))));
        Expr::product(std::iter::once(Expr::integer(self.count)).chain(powers))
    }

    fn is_like(&self, other: &Route) -> bool {
        (&self.to, self.steps, &self.gain, self.factors.len())
            == (&other.to, other.steps, &other.gain, other.factors.len())
            && self
                .factors
                .iter()
                .all(|factor| other.factors.contains(factor))
    }
}

/// The routes out of a spot.
#[derive(Clone, Debug, Default)]
pub struct Exits {
    pub routes: Vec<Route>,
    /// Whether some routes that are worth nothing were left out.
    pub has_more: bool,
}

pub struct Plan {
    pub graph: Graph,
    /// The spots that get an unknown, in order. The first is the start.
    pub kept: Vec<usize>,
    /// For each kept spot.
    pub exits: Vec<Exits>,
}

impl Plan {
    /// `None` if too many unknowns are left.
    pub fn new(page: &mut Page<'_>, study: &Study<'_>, measure: &Measure) -> Result<Option<Plan>> {
        let classes = solve::finite::classes(&study.chain, measure);
        let Some(merged) = Graph::new(page, study, measure, &classes)?.and_then(Plan::fold) else {
            return Ok(None);
        };
        let merges = merged.graph.spots.iter().any(|spot| spot.members.len() > 1);
        if merges
            && merged.kept.len() < merged.graph.spots.len()
            && study.chain.size() <= MOST_UNMERGED
        {
            let apart: Vec<u32> = (0..study.chain.size() as u32).collect();
            let unmerged = Graph::new(page, study, measure, &apart)?.and_then(Plan::fold);
            if let Some(unmerged) = unmerged.filter(|unmerged| unmerged.cost() <= merged.cost()) {
                return Ok(Some(unmerged));
            }
        }
        Ok(Some(merged))
    }

    fn cost(&self) -> (usize, usize) {
        let live = |route: &&Route| self.graph.counts(&route.to) != Some(false);
        (
            self.kept.len(),
            self.exits
                .iter()
                .flat_map(|exits| &exits.routes)
                .filter(live)
                .count(),
        )
    }

    /// The number of a kept spot's unknown.
    pub fn unknown_at(&self, end: &End) -> Option<usize> {
        self.kept.iter().position(|&spot| *end == End::Spot(spot))
    }

    /// The position, as its number in the chain, that an unknown is defined at.
    pub fn index(&self, unknown: usize) -> usize {
        self.graph.spots[self.kept[unknown]].members[0]
    }

    pub fn is_stepwise(&self) -> bool {
        self.exits
            .iter()
            .flat_map(|exits| &exits.routes)
            .all(|route| route.steps == 1)
    }

    fn fold(graph: Graph) -> Option<Plan> {
        let mut keep = loop_breakers(&graph);
        let has_loop = keep[1..].contains(&true);
        loop {
            let kept: Vec<usize> = (0..keep.len()).filter(|&spot| keep[spot]).collect();
            if kept.len() > MOST_UNKNOWNS {
                return None;
            }
            let mut folder = Folder {
                graph: &graph,
                keep: &keep,
                done: vec![None; keep.len()],
            };
            match kept
                .iter()
                .map(|&spot| folder.exits(spot))
                .collect::<std::result::Result<Vec<_>, _>>()
            {
                Ok(exits) if exits.iter().any(|exits| exits.routes.len() > MOST_MOVES) => {
                    return None;
                }
                // A few positions without loops are clearer one by one than as many paths.
                Ok(exits)
                    if !has_loop
                        && kept.len() < keep.len()
                        && keep.len() <= FEW + 1
                        && exits[0].routes.len() > FEW + 2
                        && !returns(&exits[0]) =>
                {
                    keep.fill(true)
                }
                Ok(exits) => return Some(Plan { graph, kept, exits }),
                // Equations of one step each are clearer than a few long ones and a few short.
                Err(_) if keep.len() <= MOST_UNKNOWNS && !has_loop => keep.fill(true),
                Err(spots) => spots.into_iter().for_each(|spot| keep[spot] = true),
            }
        }
    }
}

fn returns(exits: &Exits) -> bool {
    exits.routes.iter().any(|route| route.to == End::Spot(0))
}

/// The start, and enough spots that every loop passes through one.
fn loop_breakers(graph: &Graph) -> Vec<bool> {
    let count = graph.spots.len();
    let mut keep: Vec<bool> = (0..count)
        .map(|spot| spot == 0 || graph.successors(spot).any(|next| next == spot))
        .collect();
    let reach: Vec<BTreeSet<usize>> = (0..count)
        .map(|spot| reached(graph, spot, &|_| true))
        .collect();
    let mut tangled = Vec::new();
    for first in 0..count {
        let circle: Vec<usize> = reach[first]
            .iter()
            .copied()
            .filter(|&spot| reach[spot].contains(&first))
            .collect();
        if circle.first() != Some(&first) {
            continue;
        }
        let breaks_all = |breaker: &usize| {
            let inside = |spot: usize| spot != *breaker && circle.binary_search(&spot).is_ok();
            circle.iter().all(|&spot| {
                spot == *breaker || (!keep[spot] && !reached(graph, spot, &inside).contains(&spot))
            })
        };
        match circle.iter().copied().find(breaks_all) {
            Some(breaker) => keep[breaker] = true,
            None => tangled.extend(circle),
        }
    }
    let must_stay = keep.clone();
    tangled.iter().for_each(|&spot| keep[spot] = true);
    if keep.iter().filter(|&&kept| kept).count() > FEW {
        // A spot with one caller, to which it does not return, only lengthens that caller's paths.
        for &spot in tangled.iter().filter(|&&spot| !must_stay[spot]) {
            let mut callers =
                (0..count).filter(|&caller| graph.successors(caller).any(|next| next == spot));
            if let (Some(caller), None) = (callers.next(), callers.next()) {
                keep[spot] = graph.successors(spot).any(|next| next == caller);
            }
        }
    }
    keep
}

/// The spots that one or more moves lead to, through those that are `inside`.
fn reached(graph: &Graph, from: usize, inside: &dyn Fn(usize) -> bool) -> BTreeSet<usize> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
    while let Some(spot) = pending.pop() {
        budget::charge(50 * graph.spots[spot].moves.len() as u64);
        pending.extend(
            graph
                .successors(spot)
                .filter(|&next| inside(next) && seen.insert(next)),
        );
    }
    seen
}

struct Folder<'a> {
    graph: &'a Graph,
    keep: &'a [bool],
    done: Vec<Option<Exits>>,
}

impl Folder<'_> {
    /// Fails with the spots to keep, where folding them would make a monster.
    fn exits(&mut self, spot: usize) -> std::result::Result<Exits, Vec<usize>> {
        if let Some(exits) = &self.done[spot] {
            return Ok(exits.clone());
        }
        let (mut exits, mut folded) = (Exits::default(), Vec::new());
        for (number, step) in self.graph.spots[spot].moves.iter().enumerate() {
            let onward = match step.to {
                End::Spot(next) if !self.keep[next] => {
                    folded.push(next);
                    self.exits(next)?
                }
                _ => Exits {
                    routes: vec![arrival(step.to.clone(), spot)],
                    has_more: false,
                },
            };
            exits.has_more |= onward.has_more;
            for route in onward.routes {
                add(&mut exits.routes, self.prefixed((spot, number), route));
            }
        }
        let is_live = |route: &Route| self.graph.counts(&route.to) != Some(false);
        if exits.has_more
            || (!folded.is_empty()
                && exits.routes.iter().filter(|route| !is_live(route)).count() > 2)
        {
            exits.routes.retain(is_live);
            exits.has_more = true;
        }
        let live: Vec<&Route> = exits.routes.iter().filter(|route| is_live(route)).collect();
        let factors: usize = live.iter().map(|route| route.factors.len()).sum();
        let is_monster = live.len() > MOST_ROUTES
            || factors > MOST_FACTORS
            || live.iter().any(|route| route.count > MOST_PATHS);
        if is_monster && !folded.is_empty() {
            return Err(folded);
        }
        self.done[spot] = Some(exits.clone());
        Ok(exits)
    }

    fn prefixed(&self, leg: Leg, mut route: Route) -> Route {
        budget::charge(500 + 20 * route.steps as u64);
        let step = &self.graph.spots[leg.0].moves[leg.1];
        if !step.chance.is_one() {
            let same = route
                .factors
                .iter()
                .position(|(chance, _)| *chance == step.written);
            let power = same.map_or(0, |place| route.factors.remove(place).1);
            route.factors.insert(0, (step.written.clone(), power + 1));
        }
        route.paths.iter_mut().for_each(|path| path.insert(0, leg));
        Route {
            chance: &step.chance * route.chance,
            gain: &step.gain + route.gain,
            steps: route.steps + u32::from(step.is_step),
            ..route
        }
    }
}

/// The route of no moves, at the end of a move from `last`.
fn arrival(to: End, last: usize) -> Route {
    let (chance, gain) = (Value::one(), Value::zero());
    Route {
        factors: Vec::new(),
        count: 1,
        chance,
        gain,
        steps: 0,
        to,
        paths: vec![Vec::new()],
        lasts: [last].into(),
    }
}

fn add(routes: &mut Vec<Route>, route: Route) {
    budget::charge(30 * routes.len() as u64);
    let Some(like) = routes.iter_mut().find(|like| like.is_like(&route)) else {
        return routes.push(route);
    };
    like.count = like.count.saturating_add(route.count);
    like.chance = &like.chance + route.chance;
    like.paths.extend(route.paths);
    like.paths.truncate(TOLD_PATHS);
    like.lasts.extend(route.lasts);
}
