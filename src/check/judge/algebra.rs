//! With no game to ask, the first equations are taken as given, and the rest must follow from them.

use std::collections::BTreeSet;

use super::{Judge, Ruling};
use crate::algebra::{Expr, Symbol, Value};
use crate::check::Status;
use crate::check::feedback::{self, Kind, Mistake};
use crate::check::proof::{
    Added, Evaluator, Meaning, Premises, Treat, World, has_unknown, stand_in,
};
use crate::check::script::Role;
use crate::document::{Text, text};

#[derive(Default)]
pub struct Given {
    claims: Vec<usize>,
    /// Unknowns that have had an equation of their own.
    subjects: BTreeSet<String>,
}

impl Judge<'_, '_, '_> {
    pub(super) fn by_algebra(&mut self, at: usize, world: &World) -> Ruling {
        if at == 0 {
            self.read_ahead(world);
        }
        let sides = self.script.claims[at].sides();
        let names = |side: &&Expr| self.context.lexicon.unknowns(side);
        let is_settled = sides
            .iter()
            .flat_map(names)
            .all(|name| self.context.meanings.contains_key(&name));
        let mut ruling = match self.given.claims.contains(&at) {
            true => self.taken_as_given(at),
            false if is_settled || !self.script.claims[at].is_equation() => {
                self.by_readings(at, world)
            }
            false => self.by_premises(at, world),
        };
        if ruling.status == Status::Wrong
            && let Some(source) = self.follows_from_wrong(at, &ruling, world)
        {
            ruling.mistake = None;
            self.carry(&mut ruling, source);
        }
        let rests_on_givens = sides
            .iter()
            .any(|side| !self.context.lexicon.unknowns(side).is_empty());
        if self.context.lexicon.game.is_some() && ruling.status == Status::Ok && rests_on_givens {
            ruling = Ruling::new(
                Status::Undecided,
                ruling.sides(),
                feedback::undecided("it follows from the set-up, which cannot be checked"),
            );
        }
        ruling
    }

    /// Takes in the abbreviations that come after their first use, as in "where q = 1 − p".
    fn read_ahead(&mut self, world: &World) {
        for used in self.uses.all.iter().filter(|used| used.arity == 0) {
            let is_late = |&at: &usize| {
                at > used.claims[0] && self.script.claims[at].role == Role::Definition
            };
            if let Some(at) = used.definition.filter(is_late).filter(|_| {
                self.uses
                    .may_define(used, self.script, self.context.lexicon)
            }) {
                self.give(at, world);
            }
        }
    }

    fn taken_as_given(&self, at: usize) -> Ruling {
        let sides = self.script.claims[at].sides();
        match self.context.lexicon.game {
            None => Ruling::new(Status::Ok, sides, "It is taken as given."),
            Some(_) => Ruling::new(
                Status::Undecided,
                sides,
                feedback::undecided(
                    "the game cannot be solved, so a set-up equation cannot be checked",
                ),
            ),
        }
    }

    fn subject(&self, sides: [&Expr; 2], world: &World) -> Option<Symbol> {
        self.context.lexicon.unknown(sides[0])?;
        Evaluator::new(self.context, world, Treat::Opaque)
            .number(sides[0])
            .ok()?
            .symbols()
            .pop_first()
    }

    /// The claims as premises, each general one at the subscripts that `goal` uses.
    fn premises(
        &self,
        claims: impl Iterator<Item = usize>,
        goal: [&Expr; 2],
        world: &World,
    ) -> Premises {
        let (lexicon, mut premises) = (self.context.lexicon, Premises::default());
        let evaluator = Evaluator::new(self.context, world, Treat::Opaque);
        let subscripts = goal
            .iter()
            .flat_map(|side| lexicon.occurrences(side))
            .flat_map(|(unknown, _)| unknown.indices);
        let places: BTreeSet<Value> = subscripts
            .filter_map(|index| evaluator.number(index).ok())
            .collect();
        for at in claims.filter(|&at| self.script.claims[at].is_equation()) {
            let claim = &self.script.claims[at];
            let right = self
                .rulings
                .get(at)
                .map_or(&claim.right[0], |ruling| &ruling.sides[1]);
            let sides = [&self.script.head(at).left[0], right];
            let bindings: Vec<Option<(Symbol, Value)>> =
                match self.context.free_indices(&sides).pop_first() {
                    Some(index) => places
                        .iter()
                        .map(|place| Some((index.clone(), place.clone())))
                        .collect(),
                    None => vec![None],
                };
            for binding in bindings {
                let is_excluded = |it: &crate::check::script::Supposition| {
                    let gap = evaluator.binding(binding.clone(), || {
                        evaluator.difference([&it.left, &it.right])
                    });
                    gap.ok()
                        .and_then(|gap| gap.sign())
                        .map_or(it.relation == crate::algebra::Relation::Equal, |sign| {
                            !it.relation.accepts(sign)
                        })
                };
                if let Ok(gap) = evaluator.binding(binding.clone(), || evaluator.difference(sides))
                    && !claim.scope.iter().any(is_excluded)
                {
                    premises.add_for(&gap, [at].into(), self.subject(sides, world).as_ref());
                }
            }
        }
        premises
    }

    fn give(&mut self, at: usize, world: &World) {
        let sides = self.script.claims[at].sides();
        self.given.claims.push(at);
        self.given.subjects.extend(
            self.context
                .lexicon
                .unknown(sides[0])
                .map(|_| sides[0].to_string()),
        );
        let general = World::new(Default::default(), world.domain.clone());
        let premises = self.premises(
            self.given.claims.iter().copied(),
            sides,
            if self.script.claims[at].scope.is_empty() {
                &general
            } else {
                world
            },
        );
        for used in self.uses.all.iter().filter(|used| used.arity == 0) {
            let value = premises.value_of(&stand_in(&used.name));
            self.context
                .meanings
                .extend(value.map(|value| (used.name.clone(), Meaning::Fixed(value))));
        }
    }

    /// Whether an equation may be part of the set-up: it brings in a new unknown, or is the first for its left side.
    fn is_fresh(&self, at: usize) -> bool {
        let claim = &self.script.claims[at];
        let is_new = self.uses.all.iter().any(|used| used.claims[0] == at);
        let is_first = self
            .context
            .lexicon
            .unknown(&claim.left[0])
            .is_some_and(|unknown| {
                let is_general = self
                    .uses
                    .has_general_member(self.context.lexicon, &claim.left[0]);
                let has_equation = |&given: &usize| {
                    self.uses.has_general_member(
                        self.context.lexicon,
                        &self.script.claims[given].left[0],
                    ) && self
                        .context
                        .lexicon
                        .unknowns(&self.script.claims[given].left[0])
                        .contains(&unknown.name)
                };
                !(self.given.subjects.contains(&claim.left[0].to_string())
                    || is_general && self.given.claims.iter().any(has_equation))
            });
        let is_opening = self.given.subjects.is_empty() && self.given.claims.len() == at;
        claim.previous.is_none() && (is_new || is_first || is_opening)
    }

    fn by_premises(&mut self, at: usize, world: &World) -> Ruling {
        let claim = &self.script.claims[at];
        let sides = claim.sides();
        let mut premises = self.premises(self.given.claims.iter().copied(), sides, world);
        let evaluator = Evaluator::new(self.context, world, Treat::Partly);
        let follows = |sides: &[&Expr; 2]| {
            evaluator
                .difference(*sides)
                .ok()
                .and_then(|gap| premises.reduce(&gap))
                .is_some_and(|(rest, _)| rest.is_zero())
        };
        if let Some(sides) = claim
            .left
            .iter()
            .flat_map(|left| claim.right.iter().map(move |right| [left, right]))
            .find(follows)
        {
            return Ruling::new(Status::Ok, sides, "");
        }
        let gap = match evaluator.difference(sides) {
            Ok(gap) => gap,
            Err(_) => {
                return Ruling::new(
                    Status::Undecided,
                    sides,
                    feedback::undecided("it cannot be worked out from the lines above"),
                );
            }
        };
        let (is_linear, rest) = (
            premises.is_linear(),
            premises.reduce(&gap).map(|(rest, _)| rest),
        );
        let clashes = premises.add_for(&gap, [at].into(), self.subject(sides, world).as_ref())
            == Added::Contradiction;
        if !clashes && self.is_fresh(at) {
            self.give(at, world);
            return self.taken_as_given(at);
        }
        // With subscripts or a quadratic, there may be a good reason that is out of reach here.
        let is_plain = self.uses.all.iter().all(|used| used.arity == 0)
            && is_linear
            && self.context.lexicon.game.is_none();
        let is_formula = rest.as_ref().is_some_and(|rest| {
            rest.is_rational()
                || has_unknown(rest)
                || rest.atoms().iter().all(|it| it.as_symbol().is_some())
        });
        if is_formula && (clashes || is_plain) {
            let lines: BTreeSet<usize> =
                self.given.claims.iter().map(|&it| self.line(it)).collect();
            let lines = Text::listed(lines.iter().map(ToString::to_string), "and");
            let message = text![
                if clashes {
                    "It contradicts"
                } else {
                    "It does not follow from"
                },
                " the equations given in line ",
                lines,
                "."
            ];
            return Ruling {
                mistake: Some(Mistake {
                    kind: Kind::Algebra,
                    advice: text![],
                    mended: None,
                }),
                ..Ruling::new(Status::Wrong, sides, message)
            };
        }
        Ruling::new(
            Status::Undecided,
            sides,
            feedback::undecided("it fits the lines above, but is not shown to follow from them"),
        )
    }

    fn follows_from_wrong(&self, at: usize, ruling: &Ruling, world: &World) -> Option<usize> {
        let is_exact = |it: &usize| {
            self.rulings[*it].exact.is_none() && self.rulings[*it].status != Status::Undecided
        };
        let premises = self.premises(
            (at.saturating_sub(40)..at).rev().filter(is_exact),
            ruling.sides(),
            world,
        );
        let (right, test) = super::rounding::tolerance(&ruling.sides[1], 0)
            .filter(|_| !self.script.claims[at].is_equation())
            .unzip();
        let gap = Evaluator::new(self.context, world, Treat::Opaque)
            .difference([&ruling.sides[0], right.as_ref().unwrap_or(&ruling.sides[1])])
            .ok()?;
        let (rest, sources) = premises.reduce(&gap)?;
        let is_near = test.is_some_and(|test| {
            rest.is_rational() && world.holds(&test.constraints(&rest)).unwrap_or(false)
        });
        sources
            .into_iter()
            .rfind(|&it| self.rulings[it].is_false())
            .filter(|_| rest.is_zero() || is_near)
    }
}
