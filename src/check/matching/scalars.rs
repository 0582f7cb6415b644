//! Gives meanings to the unknowns that have no variable subscript.

use std::collections::BTreeMap;

use super::matcher::Matcher;
use super::search::{MeaningSearch, Scalar};
use super::uses::Use;
use crate::algebra::{Expr, Value};
use crate::check::game::{Clues, TableEntry};
use crate::check::proof::{Interpretation, SideEvaluator, Unknowns};

impl Matcher<'_, '_, '_> {
    /// Returns whether the question has its unknown. Unless `forcing`, gives up if a family might be that instead.
    pub(super) fn scalars(&mut self, forcing: bool) -> bool {
        let is_open = |used: &&Use| {
            self.clues.contains_key(&used.name)
                && !self.is_spelt_out(used)
                && !self.is_auxiliary(&used.name)
        };
        let open: Vec<&Use> = self.uses.all.iter().filter(is_open).collect();
        let defined: BTreeMap<String, Interpretation> = open
            .iter()
            .filter_map(|used| self.context.meanings.remove_entry(&used.name))
            .collect();
        let bare = self.gaps();
        self.context.meanings.extend(defined.clone());
        let gaps = bare
            .into_iter()
            .zip(self.gaps())
            .enumerate()
            .filter_map(|(at, (bare, full))| Some((at, bare.or(full)?)));
        let search = MeaningSearch::new(self, &open, gaps.collect());
        let has_family = self
            .context
            .meanings
            .values()
            .any(|it| matches!(it, Interpretation::Family(_)));
        let exact = search
            .best(&[Vec::new()])
            .filter(|found| found.strays == 0 || search.is_firm(found));
        if !search.anchors.is_empty() && exact.is_none() && has_family && !forcing
            || open.is_empty() && !self.is_anchored() && !forcing
        {
            return false;
        }
        let found = exact
            .or_else(|| search.with_mistakes())
            .unwrap_or_else(|| search.guess());
        let named = |(scalar, entry): (&Scalar<'_>, &Option<TableEntry>)| {
            let quantity = self.table.named(self.solved, (*entry)?)?;
            Some((scalar.used.name.clone(), Interpretation::Quantity(quantity)))
        };
        let meanings: Vec<_> = search
            .scalars
            .iter()
            .zip(&found.entries)
            .filter_map(named)
            .collect();
        self.context.meanings.extend(meanings);
        true
    }

    fn is_auxiliary(&self, name: &str) -> bool {
        self.helpers.constants.contains(name) || self.helpers.roots.contains(name)
    }

    /// Each equation's left side less its right at the sample point, in the unknowns that have no meaning yet.
    fn gaps(&self) -> Vec<Option<Value>> {
        let gap = |at: usize| {
            let claim = &self.claims[at];
            // A later link of a chain says what its head is, unless it only rounds.
            let is_bare = !self.lexicon.has_unknown(&claim.left[0])
                && !claim.right[0].any(&|part| matches!(part, Expr::Decimal(_)));
            let sides = if is_bare {
                [self.derivation.head(at), &claim.right[0]]
            } else {
                claim.sides()
            };
            let names = self.lexicon.unknowns_in(&sides);
            let is_open = names.iter().any(|it| self.clues.contains_key(it))
                && !names.iter().any(|it| self.is_auxiliary(it));
            (claim.is_equation() && is_open).then_some(())?;
            let point = &self.table.point;
            let region = self
                .context
                .sampled(&claim.scope, &sides, point)
                .filter(|region| region.pins == *point)?;
            let evaluate = || {
                SideEvaluator::new(self.context, &region, Unknowns::Mixed)
                    .difference(sides)
                    .ok()
            };
            let gap = crate::budget::attempt(1_000_000_000, evaluate).ok()??;
            gap.symbols()
                .iter()
                .all(|it| it.name().starts_with('?'))
                .then_some(gap)
        };
        (0..self.claims.len()).map(gap).collect()
    }

    pub(super) fn may_be_goal(&self, clues: &Clues, goal: usize) -> bool {
        let may_be = !clues.is_answer || goal < self.solved.asked().len();
        may_be
            && clues.position.is_none_or(|position| position == 0)
            && clues.fit(&self.solved.goals[goal])
    }

    pub(super) fn may_be_some_goal(&self, clues: &Clues) -> bool {
        (0..self.solved.goals.len()).any(|goal| self.may_be_goal(clues, goal))
    }
}
