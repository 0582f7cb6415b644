//! The names whose meaning needs no search, and what the searches for the others share.

use std::collections::{BTreeMap, BTreeSet};

use super::uses::{Use, Uses};
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Value};
use crate::budget::{self, Work};
use crate::check::claims::{Claim, ClaimRole, Derivation, Lexicon};
use crate::check::game::{Clues, NamedQuery, SampleTable, SolvedGame, StatedMeaning};
use crate::check::proof::{Context, Interpretation};
use crate::check::region::CachedRegion;

/// The names that stand for no quantity of the game.
#[derive(Default)]
pub struct HelperNames {
    /// The claims that define an abbreviation, with its name.
    pub definitions: BTreeMap<usize, String>,
    /// The constants of general solutions.
    pub constants: BTreeSet<String>,
    /// The variables of characteristic equations.
    pub roots: BTreeSet<String>,
}

pub struct Matcher<'a, 'c, 'g> {
    pub context: &'a mut Context<'c, 'g>,
    pub solved: &'c SolvedGame<'g>,
    pub table: &'a SampleTable,
    pub lexicon: &'c Lexicon<'c>,
    pub derivation: &'c Derivation,
    pub claims: &'c [Claim],
    pub uses: &'a Uses,
    /// For each plain name that is still to be matched.
    pub clues: BTreeMap<String, Clues>,
    pub helpers: HelperNames,
}

/// Puts the names' meanings into the context. With no solved game, they have none.
pub fn bind(context: &mut Context<'_, '_>, uses: &Uses) -> HelperNames {
    let Some((solved, table)) = context.solved.zip(context.table.clone()) else {
        return HelperNames::default();
    };
    let (lexicon, derivation, (clues, helpers)) =
        (context.lexicon, context.derivation, Default::default());
    let (table, claims) = (&table, &derivation.claims);
    let mut matcher = Matcher {
        context,
        solved,
        table,
        lexicon,
        derivation,
        claims,
        uses,
        clues,
        helpers,
    };
    matcher.stated();
    uses.all.iter().for_each(|used| matcher.note_helper(used));
    matcher.families(false);
    if !matcher.scalars(false) {
        matcher.families(true);
        matcher.scalars(true);
    }
    let mut helpers = matcher.helpers;
    helpers
        .definitions
        .retain(|_, name| context.definition(name).is_some());
    helpers
}

impl Matcher<'_, '_, '_> {
    pub fn mean(&mut self, used: &Use, meaning: Interpretation) {
        self.context.meanings.insert(used.name.clone(), meaning);
    }

    fn stated(&mut self) {
        let mut overlaps = Vec::new();
        for used in self.uses.scalars() {
            let words = self.derivation.description(|name| *name == used.first_form);
            match self.solved.stated(self.table, &used.first_form, words) {
                // What is stated in the game's own language comes before what words suggest.
                StatedMeaning::Quantity(_) if self.is_spelt_out(used) => {}
                StatedMeaning::Quantity(named) => self.mean(used, Interpretation::Quantity(named)),
                StatedMeaning::Overlap(scales) => overlaps.push((used, scales)),
                StatedMeaning::Loosely(clues) => _ = self.clues.insert(used.name.clone(), clues),
            }
        }
        // Overlap numbers are all in one scale: the one in which more of them are as the author gives them.
        let given = |at: usize| {
            budget::attempt(Work::MAX, || self.claims[at].right[0].value().ok())
                .ok()
                .flatten()
        };
        let is_given = |used: &Use, value: &Value| {
            used.claims
                .iter()
                .any(|&at| given(at).as_ref() == Some(value))
        };
        let score = |scale: usize| {
            overlaps
                .iter()
                .filter(|(used, scales)| scales.get(scale).is_some_and(|it| is_given(used, it)))
                .count()
        };
        let scale = usize::from(score(1) > score(0));
        for (used, scales) in &overlaps {
            if let Some(value) = scales.get(scale).or(scales.first()) {
                self.mean(
                    used,
                    Interpretation::Quantity(NamedQuery::formula(plain(value))),
                );
            }
        }
    }

    /// As in `x = P(A wins from turn(B))`.
    pub fn is_spelt_out(&self, used: &Use) -> bool {
        let is_quantity = |part: &Expr| {
            matches!(part, Expr::Quantity(_, parts) if parts.iter().all(|it| matches!(it, Expr::Word(_))))
                || matches!(part, Expr::Indexed(name, _) if name.name().contains('#'))
        };
        let is_name = !is_quantity(&used.first_form) && !matches!(used.first_form, Expr::Word(_));
        let is_firm = |it: &String| {
            !self.uses.reaches(it, &used.name) || !self.clues.contains_key(it) && !it.contains("[X")
        };
        match used
            .definition
            .filter(|&at| is_name && at == used.claims[0])
            .map(|at| &self.claims[at].right[0])
        {
            Some(Expr::Product(factors)) => factors.iter().all(is_quantity),
            Some(other) => is_quantity(other) && self.lexicon.unknowns(other).iter().all(is_firm),
            None => false,
        }
    }

    /// Notes a name if it is a constant, a characteristic root or an abbreviation.
    fn note_helper(&mut self, used: &Use) {
        if self.context.meanings.contains_key(&used.name)
            || self.clues.get(&used.name).is_some_and(Clues::are_binding)
        {
            return;
        }
        let first = &self.claims[used.claims[0]];
        let is_name = matches!(used.first_form, Expr::Symbol(_));
        let is_introduced = used
            .definition
            .is_some_and(|at| self.claims[at].role == ClaimRole::Definition);
        let is_first = used.definition == Some(used.claims[0]);
        let is_general = self.lexicon.has_general_member(&first.sides());
        let is_linear = is_linear(first.sides(), &used.first_form);
        let is_family = |it: &Use| {
            it.claims[0] <= used.claims[0] && self.lexicon.subscript(&it.first_form).is_some()
        };
        let follows_family =
            first.role == ClaimRole::Characteristic && self.uses.all.iter().any(is_family);
        let has_few_indices =
            || self.lexicon.free_indices(&first.sides()).len() <= usize::from(!is_linear);
        let may_define =
            || self.is_spelt_out(used) || self.uses.may_define(used, self.derivation, self.lexicon);
        if is_name && is_general && first.is_equation() && (!is_introduced || is_first) && is_linear
        {
            self.helpers.constants.insert(used.name.clone());
        } else if is_name && follows_family && !is_first && !is_general && has_few_indices() {
            self.helpers.roots.insert(used.name.clone());
        } else if let Some(at) = used.definition.filter(|_| may_define()) {
            let [name, body] = self.claims[at].sides();
            let symbol = |index: &Expr| {
                if let Expr::Symbol(it) = index {
                    Some(it.clone())
                } else {
                    None
                }
            };
            let needs = |it: &Use| {
                self.lexicon
                    .unknowns_in(self.context.definition(&it.name).as_slice())
            };
            if !self
                .uses
                .leads(self.lexicon.unknowns(body), &used.name, &needs)
            {
                let indices = name.children().into_iter().filter_map(symbol).collect();
                self.mean(used, Interpretation::Defined(indices, body.clone()));
                self.helpers.definitions.insert(at, used.name.clone());
            }
        }
    }

    /// What the game asks for, at the sample point. An infinite mean has no number.
    pub fn goals(&self) -> Vec<Option<Value>> {
        let sample = CachedRegion::at(self.table.point.clone());
        let evaluator = self.context.evaluator(&sample);
        self.solved
            .goals
            .iter()
            .map(|goal| evaluator.quantity(goal, None).ok()?.finite().cloned())
            .collect()
    }

    /// Whether some name is already known to be what the game asks for.
    pub fn is_anchored(&self) -> bool {
        let (goals, sample) = (self.goals(), CachedRegion::at(self.table.point.clone()));
        let is_goal = |it: &Expr| {
            self.context
                .evaluator(&sample)
                .number(it)
                .is_ok_and(|it| goals.contains(&Some(it)))
        };
        let is_asked = |used: &Use| match self.context.meanings.get(&used.name) {
            Some(Interpretation::Family(indexing)) => indexing.is_asked,
            Some(Interpretation::Quantity(NamedQuery { query, .. }))
                if !query.quantities.is_empty() =>
            {
                let is_named = self
                    .solved
                    .goals
                    .iter()
                    .any(|goal| goal.query.quantities == query.quantities);
                !self.clues.contains_key(&used.name) && (is_named || is_goal(&used.first_form))
            }
            _ => false,
        };
        let last = self
            .claims
            .len()
            .checked_sub(1)
            .map(|last| self.derivation.head(last));
        self.uses.all.iter().any(is_asked)
            || last.is_some_and(|head| !self.lexicon.has_unknown(head) && is_goal(head))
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
