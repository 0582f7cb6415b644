//! Matches unknowns that have a variable subscript.

use std::rc::Rc;

use super::{Matcher, Use};
use crate::check::game::{Scheme, Stated};
use crate::check::proof::{Evaluator, Meaning, Treat};

/// How many instances of a general equation are tried before it counts as true.
const MOST_INSTANCES: usize = 12;
const ALLOWANCE: crate::budget::Work = 3_000_000_000;

impl Matcher<'_, '_, '_> {
    /// If `anchoring`, the last family is made to be the question's, unless a plain unknown can be.
    pub(super) fn families(&mut self, anchoring: bool) {
        let uses = self.uses;
        let is_open = |used: &&Use| {
            used.arity > 0
                && !matches!(
                    self.context.meanings.get(&used.name),
                    Some(Meaning::Defined(..))
                )
        };
        let mut open: Vec<&Use> = uses.all.iter().filter(is_open).collect();
        if anchoring {
            open = open
                .into_iter()
                .rfind(|used| !used.name.contains('('))
                .into_iter()
                .collect();
        }
        // A second round judges the equations that join two families.
        for used in open.iter().chain(open.iter().filter(|_| open.len() > 1)) {
            let best = crate::budget::attempt(ALLOWANCE, || self.best_scheme(used, anchoring))
                .ok()
                .flatten();
            match best {
                Some(scheme) => self
                    .context
                    .meanings
                    .insert(used.name.clone(), Meaning::Family(scheme)),
                None => self.context.meanings.remove(&used.name),
            };
        }
    }

    fn best_scheme(&mut self, used: &Use, anchoring: bool) -> Option<Rc<Scheme>> {
        let bare = |text: &str| text.replace([' ', '='], "");
        let mut schemes = Scheme::all(self.truth, self.catalogue, used.arity);
        let stem = used.name.split('[').next().unwrap_or_default();
        if let Some(stated) = schemes
            .iter()
            .position(|scheme| bare(&scheme.named.text) == bare(stem))
        {
            return Some(Rc::new(schemes.swap_remove(stated)));
        }
        if stem.contains(" from ") {
            return Scheme::typed(self.truth, self.catalogue, stem, schemes).map(Rc::new);
        }
        let is_it = |name: &crate::algebra::Expr| {
            self.context
                .lexicon
                .unknown(name)
                .is_some_and(|it| it.name == used.name)
        };
        let words = self
            .script
            .descriptions
            .iter()
            .find(|(name, _)| is_it(name))
            .map(|(_, words)| &words[..]);
        if let Stated::Loosely(wish) = self.truth.stated(
            self.catalogue,
            &crate::algebra::Symbol::real("u_").into(),
            words,
        ) {
            schemes.retain(|scheme| {
                wish.event.as_ref().is_none_or(|event| {
                    scheme.named.text.contains(event) || scheme.named.text.contains("# wins")
                })
            });
        }
        schemes.sort_by_cached_key(|scheme| std::cmp::Reverse(scheme.reach_as(stem)));
        let mut best: Option<(usize, Rc<Scheme>)> = None;
        for scheme in schemes
            .into_iter()
            .filter(|scheme| scheme.is_asked || !anchoring)
            .map(Rc::new)
        {
            self.context
                .meanings
                .insert(used.name.clone(), Meaning::Family(scheme.clone()));
            let bound = best.as_ref().map_or(usize::MAX, |(faults, _)| *faults);
            // Counting down is rare, and counting up from the wrong end must not pass for it.
            let bound = if scheme.is_reversed {
                bound.min(3)
            } else {
                bound
            };
            let faults = self.faults(used, bound);
            if faults < bound {
                best = Some((faults, scheme));
            }
            if faults == 0 {
                break;
            }
        }
        best.map(|(_, scheme)| scheme)
    }

    /// Two for each false equation, and three for one that names no position. Counting stops at `bound`.
    fn faults(&self, used: &Use, bound: usize) -> usize {
        let helpers = self
            .roles
            .definitions
            .values()
            .filter(|name| self.uses.reaches(name, &used.name));
        let claims = used.claims.iter().chain(
            helpers
                .filter_map(|name| self.uses.get(name))
                .flat_map(|helper| &helper.claims),
        );
        let mut faults = 0;
        for claim in claims
            .map(|&at| &self.script.claims[at])
            .filter(|claim| claim.is_equation())
        {
            let Some(world) =
                self.context
                    .sampled(&claim.scope, &claim.sides(), &self.catalogue.point)
            else {
                continue;
            };
            let instances = world.instances(
                &self.context.free_indices(&claim.sides()),
                self.catalogue.window,
            );
            let gaps = instances.iter().map(|world| {
                Evaluator::new(self.context, world, Treat::Known).difference(claim.sides())
            });
            let mut gaps = gaps
                .filter(|gap| !matches!(gap, Err(crate::check::proof::Halt::Absent)))
                .take(MOST_INSTANCES)
                .peekable();
            faults += match gaps.peek() {
                None => 3,
                Some(_) => 2 * usize::from(gaps.any(|gap| gap.is_ok_and(|gap| !gap.is_zero()))),
            };
            if faults >= bound {
                break;
            }
        }
        faults
    }
}
