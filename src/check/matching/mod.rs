//! Gives the author's names their meanings: those that are stated first, and then the best match.

mod families;
mod scalars;
mod search;
mod uses;

use std::collections::{BTreeMap, BTreeSet};

pub use uses::{Use, Uses};

use super::game::{Catalogue, Stated, Truth, Wish};
use super::proof::{Context, Evaluator, Meaning, Treat, World};
use super::script::{Role, Script};
use crate::algebra::{Expr, Value};

/// The jobs of the names that stand for no quantity of the game.
#[derive(Default)]
pub struct Roles {
    /// The claims that define an abbreviation, with its name.
    pub definitions: BTreeMap<usize, String>,
    /// The constants of general solutions.
    pub constants: BTreeSet<String>,
    /// The variables of characteristic equations.
    pub roots: BTreeSet<String>,
}

struct Matcher<'a, 'c, 'g> {
    context: &'a mut Context<'c, 'g>,
    truth: &'c Truth<'g>,
    catalogue: &'a Catalogue,
    script: &'a Script,
    uses: &'a Uses,
    wishes: BTreeMap<String, Wish>,
    roles: Roles,
}

pub fn bind<'c, 'g>(
    context: &mut Context<'c, 'g>,
    truth: &'c Truth<'g>,
    catalogue: &Catalogue,
    script: &Script,
    uses: &Uses,
) -> Roles {
    let mut matcher = Matcher {
        context,
        truth,
        catalogue,
        script,
        uses,
        wishes: BTreeMap::new(),
        roles: Roles::default(),
    };
    matcher.stated();
    matcher.helpers();
    matcher.families(false);
    if !matcher.scalars(false) {
        matcher.families(true);
        matcher.scalars(true);
    }
    let Matcher {
        context, mut roles, ..
    } = matcher;
    roles
        .definitions
        .retain(|_, name| matches!(context.meanings.get(name), Some(Meaning::Defined(..))));
    roles
}

impl Matcher<'_, '_, '_> {
    fn sample(&self) -> World {
        World::at(self.catalogue.point.clone())
    }

    fn stated(&mut self) {
        let mut overlaps = Vec::new();
        for used in self.uses.all.iter().filter(|used| used.arity == 0) {
            let words = self
                .script
                .descriptions
                .iter()
                .find(|(name, _)| *name == used.first_form)
                .map(|(_, words)| &words[..]);
            match self.truth.stated(self.catalogue, &used.first_form, words) {
                // What is stated in the game's own language comes before what words suggest.
                Stated::Quantity(_) if self.is_spelt_out(used) => {}
                Stated::Quantity(named) => {
                    _ = self
                        .context
                        .meanings
                        .insert(used.name.clone(), Meaning::Quantity(named))
                }
                Stated::Overlap(scales) => overlaps.push((used, scales)),
                Stated::Loosely(wish) => _ = self.wishes.insert(used.name.clone(), wish),
            }
        }
        let is_given = |used: &Use, value: &Value| {
            used.claims.iter().any(|&at| {
                crate::budget::attempt(crate::budget::Work::MAX, || {
                    self.script.claims[at].right[0].value().as_ref() == Ok(value)
                })
                .unwrap_or(false)
            })
        };
        let score = |scale: &usize| {
            overlaps
                .iter()
                .filter(|(used, scales)| scales.get(*scale).is_some_and(|it| is_given(used, it)))
                .count()
        };
        let scale = usize::from(score(&1) > score(&0));
        for (used, scales) in &overlaps {
            let value = scales
                .get(scale)
                .or(scales.first())
                .map(crate::algebra::shape::plain);
            self.context.meanings.extend(value.map(|value| {
                (
                    used.name.clone(),
                    Meaning::Quantity(super::game::Named::formula(value)),
                )
            }));
        }
    }

    /// As in `x = P(A wins from turn(B))`.
    fn is_spelt_out(&self, used: &Use) -> bool {
        let is_quantity = |part: &Expr| {
            matches!(part, Expr::Quantity(_, parts) if parts.iter().all(|it| matches!(it, Expr::Word(_))))
                || matches!(part, Expr::Indexed(name, _) if name.name().contains('#'))
        };
        let is_name = !is_quantity(&used.first_form) && !matches!(used.first_form, Expr::Word(_));
        is_name
            && used.definition == used.claims.first().copied()
            && used
                .definition
                .is_some_and(|at| match &self.script.claims[at].right[0] {
                    Expr::Product(factors) => factors.iter().all(is_quantity),
                    other => {
                        is_quantity(other)
                            && self.context.lexicon.unknowns(other).iter().all(|it| {
                                !self.uses.reaches(it, &used.name)
                                    || !self.wishes.contains_key(it) && !it.contains("[X")
                            })
                    }
                })
    }

    /// Finds the abbreviations, the constants and the characteristic roots.
    fn helpers(&mut self) {
        for used in self.uses.all.iter() {
            if self.context.meanings.contains_key(&used.name)
                || self.wishes.get(&used.name).is_some_and(Wish::is_binding)
            {
                continue;
            }
            let first = &self.script.claims[used.claims[0]];
            let is_introduced = used
                .definition
                .is_some_and(|at| self.script.claims[at].role == Role::Definition);
            let follows_family = self.uses.all.iter().any(|other| {
                other.claims[0] <= used.claims[0]
                    && first.role == Role::Characteristic
                    && self.context.lexicon.subscript(&other.first_form).is_some()
            });
            let is_general = first
                .sides()
                .iter()
                .any(|side| self.uses.has_general_member(self.context.lexicon, side));
            let is_name = matches!(used.first_form, Expr::Symbol(_));
            let is_first = used.definition == Some(used.claims[0]);
            if is_name
                && is_general
                && first.is_equation()
                && (!is_introduced || is_first)
                && is_linear(first.sides(), &used.first_form)
            {
                self.roles.constants.insert(used.name.clone());
            } else if is_name
                && follows_family
                && !is_first
                && !is_general
                && self.context.free_indices(&first.sides()).len()
                    <= usize::from(!is_linear(first.sides(), &used.first_form))
            {
                self.roles.roots.insert(used.name.clone());
            } else if let Some(at) = used.definition.filter(|_| {
                self.is_spelt_out(used)
                    || self
                        .uses
                        .may_define(used, self.script, self.context.lexicon)
            }) {
                let indices = self.script.claims[at].left[0]
                    .children()
                    .into_iter()
                    .filter_map(|it| {
                        if let Expr::Symbol(it) = it {
                            Some(it.clone())
                        } else {
                            None
                        }
                    });
                let body = self.script.claims[at].right[0].clone();
                if !self.leads_back(&body, &used.name) {
                    self.context
                        .meanings
                        .insert(used.name.clone(), Meaning::Defined(indices.collect(), body));
                    self.roles.definitions.insert(at, used.name.clone());
                }
            }
        }
    }

    /// Whether a formula depends on `name` through the abbreviations so far.
    fn leads_back(&self, body: &Expr, name: &str) -> bool {
        let (mut seen, mut next) = (BTreeSet::new(), self.context.lexicon.unknowns(body));
        while let Some(other) = next.pop() {
            crate::budget::charge(200);
            if let Some(Meaning::Defined(_, body)) = self
                .context
                .meanings
                .get(&other)
                .filter(|_| !seen.contains(&other))
            {
                next.extend(self.context.lexicon.unknowns(body));
            }
            seen.insert(other);
        }
        seen.contains(name)
    }

    /// What the game asks for, at the sample point. An infinite mean has no number.
    fn goals(&self) -> Vec<Option<Value>> {
        let sample = self.sample();
        let evaluator = Evaluator::new(self.context, &sample, Treat::Known);
        self.truth
            .goals
            .iter()
            .map(|goal| evaluator.quantity(goal, None).ok()?.finite().cloned())
            .collect()
    }

    /// Whether some name is already known to be what the game asks for.
    fn is_anchored(&self) -> bool {
        let goals = self.goals();
        let is_goal = |value: Option<Value>| value.is_some() && goals.contains(&value);
        let sample = self.sample();
        let evaluator = Evaluator::new(self.context, &sample, Treat::Known);
        let by_name =
            self.uses
                .all
                .iter()
                .any(|used| match self.context.meanings.get(&used.name) {
                    Some(Meaning::Family(scheme)) => scheme.is_asked,
                    Some(Meaning::Quantity(named))
                        if !named.query.quantities.is_empty()
                            && !self.wishes.contains_key(&used.name) =>
                    {
                        self.truth
                            .goals
                            .iter()
                            .any(|goal| goal.query.quantities == named.query.quantities)
                            || is_goal(evaluator.number(&used.first_form).ok())
                    }
                    _ => false,
                });
        let nameless = self
            .script
            .claims
            .len()
            .checked_sub(1)
            .map(|last| &self.script.head(last).left[0]);
        by_name
            || nameless.is_some_and(|head| {
                self.context.lexicon.unknowns(head).is_empty()
                    && is_goal(evaluator.number(head).ok())
            })
    }
}

/// Whether a name is never raised to a power, or divided by.
fn is_linear(sides: [&Expr; 2], name: &Expr) -> bool {
    let has_name = |part: &Expr| part.any(&|inner| inner == name);
    let bends = |part: &Expr| match part {
        Expr::Power(..) | Expr::Call(..) | Expr::Indexed(..) => has_name(part),
        Expr::Quotient(_, bottom) => has_name(bottom),
        Expr::Product(factors) => factors.iter().filter(|factor| has_name(factor)).count() > 1,
        _ => false,
    };
    !sides.iter().any(|side| side.any(&bends))
}
