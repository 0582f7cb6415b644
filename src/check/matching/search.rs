//! The search for the meanings of plain unknowns. It solves the set-up equations at the sample point,
//! leaving out as few as it must, until one unknown is the question's and the others have values that the game has.

use std::cell::Cell;
use std::cmp::Reverse;

use super::matcher::Matcher;
use super::uses::Use;
use crate::algebra::Value;
use crate::check::claims::ClaimRole;
use crate::check::game::{Clues, TableEntry};
use crate::check::proof::{Added, Premises, has_unknown, stand_in};
use crate::sort::Arrange;

/// Pairs of equations are left out only from systems up to this size.
const MOST_FOR_PAIRS: usize = 14;
/// How many values are tried for an unknown that the equations leave open, and for all such unknowns together.
const MOST_CANDIDATES: usize = 80;
const MOST_TRIALS: usize = 2000;

pub struct Scalar<'a> {
    pub used: &'a Use,
    clues: &'a Clues,
    /// The claim that would make it an abbreviation.
    definition: Option<usize>,
    /// The last claim that gives its value.
    result: Option<usize>,
    /// Whether it may be the chance of one move.
    is_letter: bool,
}

#[derive(Clone)]
pub struct Match {
    /// For each scalar.
    pub entries: Vec<Option<TableEntry>>,
    anchor: Option<usize>,
    /// Unknowns that should be quantities of the game, and are not.
    pub strays: usize,
    /// How many are at the positions that their names point to, and how many are at some position.
    pointed_to: usize,
    placed: usize,
}

pub struct MeaningSearch<'a, 'm, 'c, 'g> {
    matcher: &'a Matcher<'m, 'c, 'g>,
    pub scalars: Vec<Scalar<'a>>,
    /// The set-up equations: those that do not follow from the ones before.
    equations: Vec<(usize, Value)>,
    goals: Vec<Option<Value>>,
    /// The scalars that may be the question's, the likeliest first. Empty if that is settled.
    pub anchors: Vec<usize>,
    trials: Cell<usize>,
}

impl<'a, 'm, 'c, 'g> MeaningSearch<'a, 'm, 'c, 'g> {
    pub(super) fn new(
        matcher: &'a Matcher<'m, 'c, 'g>,
        open: &[&'a Use],
        gaps: Vec<(usize, Value)>,
    ) -> Self {
        let Matcher {
            derivation,
            claims,
            lexicon,
            context,
            ..
        } = matcher;
        let scalar = |&used: &&'a Use| {
            let definition = used
                .definition
                .filter(|at| matcher.helpers.definitions.contains_key(at));
            let is_closed = definition.is_some_and(|at| context.is_closed(&claims[at].right[0]));
            let is_solved_for = claims[used.claims[0]]
                .sides()
                .iter()
                .all(|side| lexicon.unknowns(side).contains(&used.name));
            let is_result = |&at: &usize| {
                *derivation.head(at) == used.first_form && context.is_closed(&claims[at].right[0])
            };
            let result = (used.claims[0]..claims.len()).rfind(is_result);
            let is_letter = is_closed || used.definition.is_none() && !is_solved_for;
            Scalar {
                used,
                clues: &matcher.clues[&used.name],
                definition,
                result,
                is_letter,
            }
        };
        let scalars: Vec<Scalar<'a>> = open.iter().map(scalar).collect();
        let mut anchors: Vec<usize> = if matcher.is_anchored() {
            Vec::new()
        } else {
            (0..scalars.len()).collect()
        };
        anchors.retain(|&at| {
            let (scalar, definition) = (&scalars[at], scalars[at].definition.map(|it| &claims[it]));
            let is_introduced = definition.is_some_and(|it| it.role == ClaimRole::Definition)
                && scalar.used.claims.len() > 1;
            let is_general =
                definition.is_some_and(|it| !lexicon.free_indices(&it.sides()).is_empty());
            let may_be_goal = scalar.clues.is_answer || matcher.may_be_some_goal(scalar.clues);
            may_be_goal && !is_general && !(is_introduced && scalar.is_letter)
        });
        anchors.arrange_by_key(|&at| {
            let Scalar {
                used,
                clues,
                definition,
                result,
                is_letter,
            } = &scalars[at];
            let is_abbreviation = definition.is_some() && used.claims.len() > 2 && *is_letter;
            (
                !clues.is_answer,
                is_abbreviation,
                Reverse(*result),
                Reverse(used.definition.map(Reverse)),
            )
        });
        let (equations, goals) = (set_up(gaps), matcher.goals());
        MeaningSearch {
            matcher,
            scalars,
            equations,
            goals,
            anchors,
            trials: Cell::new(0),
        }
    }

    /// The best match with one of these sets of equations left out.
    pub(super) fn best(&self, omissions: &[Vec<usize>]) -> Option<Match> {
        let matches = omissions.iter().flat_map(|omitted| {
            let mut premises = Premises::default();
            let mut kept = self
                .equations
                .iter()
                .filter(|(at, _)| !omitted.contains(at));
            let is_consistent =
                kept.all(|(at, gap)| premises.add(gap, *at) != Added::Contradiction);
            if is_consistent {
                self.anchored(&premises, omitted)
            } else {
                Vec::new()
            }
        });
        let place = |anchor: usize| self.anchors.iter().position(|&at| at == anchor);
        matches.min_by_key(|it| {
            (
                it.strays,
                Reverse((it.pointed_to, it.placed)),
                it.anchor.and_then(place),
            )
        })
    }

    pub(super) fn with_mistakes(&self) -> Option<Match> {
        // Of two lines that cannot both be right, the later is the likelier slip.
        let claims: Vec<usize> = self.equations.iter().rev().map(|(at, _)| *at).collect();
        let singles: Vec<Vec<usize>> = claims.iter().map(|&at| vec![at]).collect();
        let pairs = || {
            let few = &claims[..if claims.len() <= MOST_FOR_PAIRS {
                claims.len()
            } else {
                0
            }];
            few.iter()
                .flat_map(|&a| {
                    few.iter()
                        .filter(move |&&b| b < a)
                        .map(move |&b| vec![a, b])
                })
                .collect::<Vec<_>>()
        };
        let is_whole = |found: &Match| found.strays == 0;
        let single = self.best(&singles);
        let whole = single
            .clone()
            .filter(is_whole)
            .or_else(|| self.best(&pairs()).filter(is_whole));
        whole.or(single.filter(|found| found.strays == 1 && found.placed > 2))
    }

    /// Whether the question's unknown is more than an abbreviation that happens to have its value.
    pub(super) fn is_firm(&self, found: &Match) -> bool {
        let is_bound = |(scalar, entry): (&Scalar<'_>, &Option<TableEntry>)| {
            entry.is_some() || !scalar.clues.are_binding()
        };
        self.scalars.iter().zip(&found.entries).all(is_bound)
            && found.anchor.is_none_or(|at| {
                self.anchors[0] == at
                    || self.scalars[at].definition.is_none() && self.scalars[at].result.is_some()
            })
    }

    fn anchored(&self, premises: &Premises, omitted: &[usize]) -> Vec<Match> {
        if self.anchors.is_empty() {
            return self
                .completed(premises, omitted, None)
                .into_iter()
                .collect();
        }
        let trials = self
            .anchors
            .iter()
            .flat_map(|&at| self.goals.iter().enumerate().map(move |goal| (at, goal)));
        let trial = |(at, (goal, value)): (usize, (usize, &Option<Value>))| {
            let scalar = &self.scalars[at];
            self.matcher.may_be_goal(scalar.clues, goal).then_some(())?;
            let premises = self.assuming(premises, scalar, value.as_ref()?)?;
            let mut found = self.completed(&premises, omitted, Some(at))?;
            found.entries[at] = Some(TableEntry::Goal(goal));
            Some(found)
        };
        trials.filter_map(trial).collect()
    }

    fn assuming(
        &self,
        premises: &Premises,
        scalar: &Scalar<'_>,
        value: &Value,
    ) -> Option<Premises> {
        let unknown = stand_in(&scalar.used.name);
        if premises
            .value_of(&unknown)
            .is_some_and(|known| known != *value)
        {
            return None;
        }
        let mut more = premises.clone();
        (more.add(&(Value::from(unknown) - value), usize::MAX) != Added::Contradiction)
            .then_some(more)
    }

    /// Looks up every value that the premises fix, and tries the game's values for the rest.
    fn completed(
        &self,
        premises: &Premises,
        omitted: &[usize],
        anchor: Option<usize>,
    ) -> Option<Match> {
        let mut found = Match {
            entries: Vec::new(),
            anchor,
            strays: 0,
            pointed_to: 0,
            placed: 0,
        };
        let mut open = None;
        for (at, scalar) in self.scalars.iter().enumerate() {
            let is_defined = scalar.definition.is_some_and(|it| !omitted.contains(&it));
            let value = premises.value_of(&stand_in(&scalar.used.name));
            open = open.or((value.is_none() && !is_defined).then_some(scalar));
            let entry = value
                .as_ref()
                .filter(|_| anchor != Some(at))
                .and_then(|value| self.look_up(scalar, value, is_defined));
            found.strays += usize::from(
                value.is_some() && entry.is_none() && !is_defined && anchor != Some(at),
            );
            let position = if anchor == Some(at) {
                Some(TableEntry::At {
                    column: 0,
                    position: 0,
                    taken: 0,
                })
            } else {
                entry
            };
            found.pointed_to +=
                usize::from(position.is_some_and(|entry| self.is_pointed_to(scalar, entry)));
            found.placed += usize::from(matches!(
                position,
                Some(TableEntry::At { .. } | TableEntry::Goal(_))
            ));
            found.entries.push(entry.filter(|_| !is_defined));
        }
        let Some(scalar) = open.filter(|_| found.strays == 0) else {
            return Some(found);
        };
        self.candidates(scalar).into_iter().find_map(|(_, value)| {
            (self.trials.replace(self.trials.get() + 1) < MOST_TRIALS).then_some(())?;
            self.completed(&self.assuming(premises, scalar, &value)?, omitted, anchor)
                .filter(|found| found.strays == 0)
        })
    }

    fn is_pointed_to(&self, scalar: &Scalar<'_>, entry: TableEntry) -> bool {
        let TableEntry::At { position, .. } = entry else {
            return false;
        };
        let Matcher { solved, table, .. } = self.matcher;
        !scalar.clues.hints.is_empty()
            && scalar
                .clues
                .point_to(solved.game, &table.chain.position(position))
    }

    fn entries<'s>(
        &'s self,
        scalar: &'s Scalar<'_>,
    ) -> impl Iterator<Item = (TableEntry, Value)> + 's {
        let Matcher { solved, table, .. } = self.matcher;
        let goals = self
            .goals
            .iter()
            .enumerate()
            .filter(|(goal, _)| self.matcher.may_be_goal(scalar.clues, *goal));
        let goals =
            goals.filter_map(|(goal, value)| Some((TableEntry::Goal(goal), value.clone()?)));
        // Each list is worked out only if it is reached.
        let moves = (scalar.is_letter && !scalar.clues.are_binding())
            .then_some(table)
            .into_iter()
            .flat_map(|it| it.moves());
        let others = (!scalar.clues.is_answer)
            .then_some(table)
            .into_iter()
            .flat_map(|it| it.entries(solved, scalar.clues));
        let (first, last) = if scalar.definition.is_none() {
            (Some(moves), None)
        } else {
            (None, Some(moves))
        };
        goals
            .chain(first.into_iter().flatten())
            .chain(others)
            .chain(last.into_iter().flatten())
    }

    /// An abbreviation is looked for only among the likeliest columns, since it need not be found.
    fn look_up(&self, scalar: &Scalar<'_>, value: &Value, is_defined: bool) -> Option<TableEntry> {
        let size = self.matcher.table.chain.size();
        let mut entries = self.entries(scalar).take(if is_defined {
            size + self.goals.len()
        } else {
            usize::MAX
        });
        let (first, _) = entries.find(|(_, known)| known == value)?;
        let nearby = entries.take(if scalar.clues.hints.is_empty() {
            0
        } else {
            size
        });
        let alike = nearby
            .filter(|(_, known)| known == value)
            .map(|(entry, _)| entry);
        Some(
            [first]
                .into_iter()
                .chain(alike)
                .find(|&entry| self.is_pointed_to(scalar, entry))
                .unwrap_or(first),
        )
    }

    /// The values to try, those that its name points to first.
    fn candidates(&self, scalar: &Scalar<'_>) -> Vec<(TableEntry, Value)> {
        let may_be_move = scalar.is_letter && scalar.clues.kind.is_none();
        let mut all = if may_be_move {
            self.matcher.table.moves()
        } else {
            Vec::new()
        };
        all.truncate(MOST_CANDIDATES / 2);
        all.extend(self.entries(scalar).take(MOST_CANDIDATES * 10));
        all.arrange_by_key(|(entry, _)| !self.is_pointed_to(scalar, *entry));
        all.truncate(MOST_CANDIDATES);
        all
    }

    /// Where too much is wrong for that: goes by the names, and then by the order in which positions are met.
    pub(super) fn guess(&self) -> Match {
        let mut entries: Vec<Option<TableEntry>> = vec![None; self.scalars.len()];
        let is_away = |at: usize, entry| {
            self.is_pointed_to(&self.scalars[at], entry)
                && !matches!(entry, TableEntry::At { position: 0, .. })
        };
        let points_away = |&at: &usize| {
            self.candidates(&self.scalars[at])
                .first()
                .is_some_and(|it| is_away(at, it.0))
        };
        let anchor = self
            .anchors
            .iter()
            .copied()
            .find(|at| !points_away(at))
            .or(self.anchors.first().copied());
        if let Some(at) = anchor {
            entries[at] = (0..self.goals.len())
                .find(|&goal| self.matcher.may_be_goal(self.scalars[at].clues, goal))
                .map(TableEntry::Goal);
        }
        for (at, scalar) in self
            .scalars
            .iter()
            .enumerate()
            .filter(|(at, scalar)| anchor != Some(*at) && scalar.definition.is_none())
        {
            let candidates = self.candidates(scalar);
            let is_step =
                |position: usize| position > 0 && self.matcher.table.chain.is_step(position);
            let is_apt = |entry: &TableEntry| match entry {
                _ if self.is_pointed_to(scalar, *entry) || scalar.clues.are_binding() => true,
                TableEntry::At { position, .. } => {
                    is_step(*position) && !entries.contains(&Some(*entry)) && !scalar.is_letter
                }
                _ => false,
            };
            entries[at] = candidates.into_iter().map(|(entry, _)| entry).find(is_apt);
            if scalar.clues.is_answer && entries[at].is_none() {
                entries[at] = Some(TableEntry::Goal(0));
            }
        }
        Match {
            entries,
            anchor,
            strays: 0,
            pointed_to: 0,
            placed: 0,
        }
    }
}

/// Keeps the equations that do not follow from those before them, whether or not those are right.
fn set_up(gaps: Vec<(usize, Value)>) -> Vec<(usize, Value)> {
    let (mut kept, mut oldest, mut newest) = (
        Vec::<(usize, Value)>::new(),
        Premises::default(),
        Premises::default(),
    );
    for (at, gap) in gaps.into_iter().filter(|(_, gap)| has_unknown(gap)) {
        if oldest.imply(&gap) || newest.imply(&gap) {
            continue;
        }
        oldest.add(&gap, at);
        if newest.add(&gap, at) == Added::Contradiction {
            newest = Premises::default();
            newest.add_all(
                [&gap]
                    .into_iter()
                    .chain(kept.iter().rev().map(|(_, gap)| gap)),
                at,
            );
        }
        kept.push((at, gap));
    }
    kept
}
