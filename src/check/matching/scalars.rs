//! Gives meanings to the unknowns that have no variable subscript.

use std::collections::BTreeMap;

use super::search::{Scalar, Search};
use super::{Matcher, Use};
use crate::algebra::{Expr, Value};
use crate::check::game::{Entry, Wish};
use crate::check::proof::{Evaluator, Meaning, Treat};

impl Matcher<'_, '_, '_> {
    /// Returns whether the question has its unknown. Unless `forcing`, gives up if a family might be that instead.
    pub(super) fn scalars(&mut self, forcing: bool) -> bool {
        let is_open = |used: &&Use| {
            self.wishes.contains_key(&used.name)
                && !self.is_spelt_out(used)
                && !self.roles.constants.contains(&used.name)
                && !self.roles.roots.contains(&used.name)
        };
        let open: Vec<&Use> = self.uses.all.iter().filter(is_open).collect();
        let defined: BTreeMap<String, Meaning> = open
            .iter()
            .filter_map(|used| self.context.meanings.remove_entry(&used.name))
            .collect();
        let bare = self.gaps();
        self.context.meanings.extend(defined.clone());
        let gaps = bare
            .into_iter()
            .zip(self.gaps())
            .map(|((at, bare), (_, full))| (at, bare.or(full)));
        let search = Search::new(
            self,
            &open,
            gaps.filter_map(|(at, gap)| Some((at, gap?))).collect(),
        );
        let has_family = self.uses.all.iter().any(|used| {
            matches!(
                self.context.meanings.get(&used.name),
                Some(Meaning::Family(_))
            )
        });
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
        let named = |(scalar, entry): (&Scalar<'_>, &Option<Entry>)| {
            Some((
                scalar.used.name.clone(),
                Meaning::Quantity(self.catalogue.named(self.truth, (*entry)?)?),
            ))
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

    /// Each equation's left side less its right at the sample point, in the unknowns that have no meaning yet.
    fn gaps(&self) -> Vec<(usize, Option<Value>)> {
        let is_helper =
            |name: &String| self.roles.constants.contains(name) || self.roles.roots.contains(name);
        let gap = |at: usize| {
            let claim = &self.script.claims[at];
            // A later link of a chain says what its head is, unless it only rounds.
            let is_bare = self.context.lexicon.unknowns(&claim.left[0]).is_empty()
                && !claim.right[0].any(&|part| matches!(part, Expr::Decimal(_)));
            let sides = if is_bare {
                [&self.script.head(at).left[0], &claim.right[0]]
            } else {
                claim.sides()
            };
            let names: Vec<String> = sides
                .iter()
                .flat_map(|side| self.context.lexicon.unknowns(side))
                .collect();
            (claim.is_equation()
                && names.iter().any(|name| self.wishes.contains_key(name))
                && !names.iter().any(is_helper))
            .then_some(())?;
            let world = self
                .context
                .sampled(&claim.scope, &sides, &self.catalogue.point)
                .filter(|world| world.pins == self.catalogue.point)?;
            let evaluate = || {
                Evaluator::new(self.context, &world, Treat::Partly)
                    .difference(sides)
                    .ok()
            };
            crate::budget::attempt(1_000_000_000, evaluate)
                .ok()?
                .filter(|gap| gap.symbols().iter().all(|it| it.name().starts_with('?')))
        };
        (0..self.script.claims.len())
            .map(|at| (at, gap(at)))
            .collect()
    }

    pub(super) fn wishes_for(&self, wish: &Wish, goal: usize) -> bool {
        let may_be = !wish.is_answer || goal < self.truth.asked().len();
        may_be
            && wish.position.is_none_or(|position| position == 0)
            && wish.fits(&self.truth.goals[goal])
    }

    pub(super) fn wishes_for_goal(&self, wish: &Wish) -> bool {
        (0..self.truth.goals.len()).any(|goal| self.wishes_for(wish, goal))
    }
}
