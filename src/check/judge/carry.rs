//! What follows from earlier lines, tested at one point. Nothing is proved here: it only tells a fresh mistake
//! from a carried one, and a derived line from one that merely is true.

use super::{Judge, Ruling, rounding};
use crate::algebra::atom::Assignment;
use crate::algebra::{Expr, Relation, Symbol, Value};
use crate::check::Status;
use crate::check::feedback::anywhere;
use crate::check::proof::{Counterexample, Evaluator, Goal, Meaning, Premises, Test, Treat, World};
use crate::check::script::Role;
use crate::syntax::derivation::Sign;

/// How many claims back a premise may lie.
const MEMORY: usize = 150;

impl Judge<'_, '_, '_> {
    /// The equations that a claim makes at a point: its own, and that between its chain's head and its right side.
    fn gaps(&self, at: usize, point: &Assignment) -> Vec<Value> {
        if let Some(known) = self.gaps.borrow().get(&(at, point.clone())) {
            return known.clone();
        }
        let (claim, ruling) = (&self.script.claims[at], &self.rulings[at]);
        let head = claim
            .previous
            .map(|_| [&self.script.head(at).left[0], &ruling.sides[1]]);
        let has_unknown = |sides: &[&Expr; 2]| {
            sides
                .iter()
                .any(|side| !self.context.lexicon.unknowns(side).is_empty())
        };
        let equations = head
            .into_iter()
            .chain([ruling.sides()])
            .filter(has_unknown)
            .filter(|_| claim.is_equation() && ruling.exact.is_none());
        let gaps: Vec<Value> = equations
            .flat_map(|sides| self.instances(at, sides, point))
            .flatten()
            .collect();
        self.gaps
            .borrow_mut()
            .insert((at, point.clone()), gaps.clone());
        gaps
    }

    /// The left side less the right, for every value of the subscripts. `None` if the claim does not speak of the
    /// point.
    fn instances(&self, at: usize, sides: [&Expr; 2], point: &Assignment) -> Option<Vec<Value>> {
        let world = self
            .context
            .sampled(&self.script.claims[at].scope, &sides, point)?;
        point
            .symbols
            .iter()
            .all(|(symbol, value)| world.pins.symbols.get(symbol) == Some(value))
            .then_some(())?;
        let window = self.catalogue?.window;
        let lexicon = self.context.lexicon;
        let subscripts = sides
            .iter()
            .flat_map(|side| lexicon.occurrences(side))
            .flat_map(|(unknown, _)| unknown.indices);
        let running: Option<Symbol> = subscripts
            .flat_map(|index| lexicon.variables(index))
            .find(|it| lexicon.is_parameter(it) && lexicon.varies(it));
        let bindings: Vec<Option<(Symbol, Value)>> = match running {
            Some(symbol) => (window.0..=window.1)
                .map(|value| Some((symbol.clone(), value.into())))
                .collect(),
            None => vec![None],
        };
        let worlds = world.instances(&self.context.free_indices(&sides), window);
        let gap = |world: &World, binding: &Option<(Symbol, Value)>| {
            let evaluator = Evaluator::new(self.context, world, Treat::Opaque);
            evaluator
                .binding(binding.clone(), || evaluator.difference(sides))
                .ok()
        };
        Some(
            worlds
                .iter()
                .flat_map(|world| {
                    bindings
                        .iter()
                        .filter_map(move |binding| gap(world, binding))
                })
                .collect(),
        )
    }

    /// Contradictory lines are never pooled: of two that clash, the one that comes first here is kept.
    fn pooled(&self, order: impl Iterator<Item = usize>, point: &Assignment) -> Premises {
        let mut premises = Premises::default();
        order.for_each(|at| {
            self.gaps(at, point)
                .iter()
                .for_each(|gap| _ = premises.add(gap, at))
        });
        premises
    }

    fn point_for(&self, at: usize, sides: [&Expr; 2]) -> Option<Assignment> {
        let mut point = self
            .context
            .sampled(
                &self.script.claims[at].scope,
                &sides,
                &self.catalogue?.point,
            )?
            .pins
            .clone();
        point
            .symbols
            .retain(|symbol, _| self.context.lexicon.is_parameter(symbol));
        Some(point)
    }

    /// A false claim from which this one follows.
    pub(super) fn carried_from(
        &self,
        at: usize,
        ruling: &Ruling,
        counter: &Counterexample,
        world: &World,
    ) -> Option<usize> {
        let earlier = || (at.saturating_sub(MEMORY)..at).rev();
        let spoilt = || earlier().filter(|&it| self.rulings[it].is_false());
        let last = spoilt().next()?;
        if let Err(fault) = counter.sides {
            let is_same = |it: &usize| {
                self.rulings[*it]
                    .mistake
                    .as_ref()
                    .is_some_and(|mistake| mistake.kind == fault.into())
            };
            let excused = Goal {
                excuses_poles: true,
                ..Goal::equation(ruling.sides())
            };
            if let Some(first) = spoilt()
                .find(is_same)
                .filter(|_| self.context.decide(&excused, world).holds())
            {
                return Some(first);
            }
        }
        let (claim, [left, right]) = (&self.script.claims[at], ruling.sides());
        let (right, test) = match (
            claim.sign,
            rounding::tolerance(right, if claim.sign == Sign::About { 0 } else { 3 }),
        ) {
            (Sign::About | Sign::Exact(Relation::Equal), Some(near)) => near,
            (Sign::Exact(relation), _) => (right.clone(), Test::Exact(relation)),
            _ => (right.clone(), Test::Exact(Relation::Equal)),
        };
        let pooled = || {
            let point = self.point_for(at, [left, &right])?;
            let gaps = self
                .instances(at, [left, &right], &point)
                .filter(|gaps| !gaps.is_empty())?;
            let wrong_first = spoilt()
                .filter(|&it| self.rulings[it].status == Status::Wrong)
                .chain(earlier());
            let orders: [Vec<usize>; 3] = [
                earlier().collect(),
                wrong_first.collect(),
                [last].into_iter().chain(earlier().rev()).collect(),
            ];
            orders.into_iter().find_map(|order| {
                self.follows(&self.pooled(order.into_iter(), &point), &gaps, &test)
            })
        };
        pooled()
            .or_else(|| spoilt().find(|&source| self.reuses(source, [left, &right], &test, world)))
            .or_else(|| self.odds_of_wrong(at, &right, world))
    }

    fn follows(&self, premises: &Premises, gaps: &[Value], test: &Test) -> Option<usize> {
        let point = World::at(Assignment::default());
        let mut source = None;
        for gap in gaps {
            let (rest, sources) = premises.reduce(gap)?;
            (rest.symbols().is_empty() && point.holds(&test.constraints(&rest)).ok()?)
                .then_some(())?;
            source = source.or(sources.into_iter().rfind(|&it| self.rulings[it].is_false()));
        }
        source
    }

    /// Whether the claim is true once a wrong value in it is put right.
    fn reuses(&self, source: usize, sides: [&Expr; 2], test: &Test, world: &World) -> bool {
        let (right, wrong) = (
            &self.script.head(source).left[0],
            &self.rulings[source].sides[1],
        );
        let put_right = |part: &Expr| (part == wrong).then(|| right.clone());
        let once = |side: &Expr| anywhere(side, &|part| put_right(part).into_iter().collect());
        let everywhere = [sides.map(|side| side.replace(&put_right))];
        let mended = once(sides[1])
            .into_iter()
            .take(8)
            .map(|new| [sides[0].clone(), new])
            .chain(everywhere);
        let mut mended = mended.filter(|[left, right]| {
            sides != [left, right] && self.context.lexicon.unknowns(wrong).is_empty()
        });
        mended.any(|[left, right]| {
            self.context
                .decide(&Goal::new([&left, &right], test.clone()), world)
                .holds()
        })
    }

    /// A closing sentence that only repeats the wrong result, as a chance or as odds.
    fn odds_of_wrong(&self, at: usize, right: &Expr, world: &World) -> Option<usize> {
        let claim = &self.script.claims[at];
        let is_closing = claim.role == Role::Odds
            || matches!(claim.left[0], Expr::Word(_) | Expr::Quantity(..))
                && claim.previous.is_none();
        let repeats = |source: &usize| {
            let earlier = &self.rulings[*source].sides[1];
            let near = rounding::tolerance(right, 0)
                .filter(|_| matches!(right, Expr::Decimal(_)))
                .map(|(_, test)| test);
            self.context.is_closed(earlier)
                && self
                    .context
                    .decide(
                        &Goal::new(
                            [earlier, right],
                            near.unwrap_or(Test::Exact(Relation::Equal)),
                        ),
                        world,
                    )
                    .holds()
        };
        (at.saturating_sub(4)..at)
            .rev()
            .filter(|&it| is_closing && self.rulings[it].is_false())
            .find(repeats)
    }

    /// Says so if a result is true of the game, but comes from nowhere.
    pub(super) fn note_derivation(&self, at: usize, ruling: &mut Ruling) {
        let (claim, [left, right]) = (&self.script.claims[at], ruling.sides());
        let meaning = self
            .context
            .lexicon
            .unknown(left)
            .and_then(|unknown| self.context.meanings.get(&unknown.name));
        let is_quantity = match meaning {
            Some(Meaning::Quantity(named)) => !named.query.quantities.is_empty(),
            Some(Meaning::Defined(_, body)) => {
                !self.context.is_closed(body) && !self.roles.definitions.contains_key(&at)
            }
            other => matches!(other, Some(Meaning::Family(_))),
        };
        let is_end = right.is_zero() || right.is_one();
        let is_result = claim.is_equation()
            && ruling.exact.is_none()
            && is_quantity
            && self.context.is_closed(right)
            && !is_end;
        if self.is_bare
            || !is_result
            || claim.role == Role::Odds
            || right.any(&|part| matches!(part, Expr::Series(_)))
        {
            return;
        }
        let is_derived = || {
            let point = &self.catalogue?.point;
            let (premises, taken) = &mut *self.truths.borrow_mut();
            for earlier in (std::mem::replace(taken, at)..at)
                .filter(|&it| self.rulings[it].status == Status::Ok)
            {
                self.gaps(earlier, point)
                    .iter()
                    .for_each(|gap| _ = premises.add(gap, earlier));
            }
            let gaps = self.instances(at, [left, right], point)?;
            Some(
                gaps.iter()
                    .all(|gap| premises.reduce(gap).is_some_and(|(rest, _)| rest.is_zero())),
            )
        };
        let restates = self
            .rulings
            .iter()
            .any(|earlier| earlier.status == Status::Ok && earlier.sides[1] == *right);
        if !restates
            && self.script.claims[at]
                .scope
                .iter()
                .all(|it| it.relation != Relation::Equal)
            && is_derived() == Some(false)
        {
            ruling.note("It is true of the game, but it was not derived from the lines above.");
        }
    }
}
