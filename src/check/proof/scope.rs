//! From a claim's suppositions to the world that it speaks of.

use std::collections::BTreeSet;

use super::world::Step;
use super::{Context, Evaluator, Halt, Treat, World};
use crate::algebra::atom::Assignment;
use crate::algebra::range::{Bound, Constraint, Range};
use crate::algebra::{Expr, Relation, Symbol, Value};
use crate::check::script::Supposition;

impl Context<'_, '_> {
    pub fn free_indices(&self, sides: &[&Expr]) -> BTreeSet<Symbol> {
        sides
            .iter()
            .flat_map(|side| self.lexicon.variables(side))
            .filter(|it| self.lexicon.is_index(it))
            .collect()
    }

    /// The world in which formulas are judged, under the suppositions that bear on them.
    pub fn world(&self, scope: &[Supposition], sides: &[&Expr]) -> World {
        let indices = self.free_indices(sides);

        let has_family = sides
            .iter()
            .flat_map(|side| self.lexicon.occurrences(side))
            .any(|(it, _)| !it.indices.is_empty());
        let world = indices.iter().fold(self.whole.clone(), |world, index| {
            let low = (!has_family).then(|| Bound {
                value: Value::zero(),
                included: true,
            });
            let declare = || Some(world.declaring(index, Range { low, high: None }));
            world
                .part(Step::Index(index.clone(), has_family), declare)
                .unwrap_or(world)
        });
        let bears = |it: &&Supposition| {
            self.free_indices(&[&it.left, &it.right])
                .is_subset(&indices)
        };
        let (members, others): (Vec<_>, Vec<_>) = scope
            .iter()
            .filter(bears)
            .partition(|it| self.family_of(&it.left).is_some());
        let world = others.into_iter().fold(world, |world, supposition| {
            self.supposing(world, supposition)
        });
        let mut families = Assignment::default();
        for Supposition { left, right, .. } in members
            .into_iter()
            .filter(|it| it.relation == Relation::Equal)
        {
            let given = if let Expr::List(members) = right {
                &members[..]
            } else {
                std::slice::from_ref(right)
            };
            let values = given.iter().filter_map(|member| member.value().ok());
            self.family_of(left).into_iter().for_each(|name| {
                families
                    .families
                    .entry(name.clone())
                    .or_default()
                    .extend(values.clone())
            });
        }
        if families.families.is_empty() {
            world
        } else {
            world.pinned(&families).unwrap_or(world)
        }
    }

    /// The left side less the right, away from every special case.
    pub fn generic(&self, sides: [&Expr; 2], world: &World, treat: Treat) -> Result<Value, Halt> {
        crate::budget::charge(10_000);
        match Evaluator::new(self, world, treat).difference(sides) {
            Err(Halt::Split(cut)) => {
                let mut parts = world.split(&cut);
                parts.retain(|part| part.domain.constraints() != world.domain.constraints());
                parts.sort_by_key(|part| part.pins.symbols.len());
                let mut values = parts.iter().map(|part| self.generic(sides, part, treat));
                values
                    .find(|value| !matches!(value, Err(Halt::Absent)))
                    .unwrap_or(Err(Halt::Absent))
            }
            found => found,
        }
    }

    /// The claim's world at the point where unknowns are matched, or as near to it as its suppositions allow.
    pub fn sampled(
        &self,
        scope: &[Supposition],
        sides: &[&Expr],
        point: &Assignment,
    ) -> Option<World> {
        if scope.is_empty() && self.free_indices(sides).is_empty() {
            return Some(World::at(point.clone()));
        }
        self.world(scope, sides)
            .near(point, |symbol| self.lexicon.is_parameter(symbol))
    }

    /// The parts of a world that lie outside the cases worked apart, other than a case that it lies in.
    pub fn without_exceptions(&self, world: &World) -> Vec<World> {
        self.exceptions
            .iter()
            .fold(vec![world.clone()], |parts, case| {
                let outside = |part: &World| {
                    let evaluator = Evaluator::new(self, part, Treat::Known);
                    let constraint = |it: &Supposition| {
                        Ok(Constraint {
                            value: evaluator.difference([&it.left, &it.right])?,
                            relation: it.relation,
                        })
                    };
                    match case
                        .iter()
                        .map(constraint)
                        .collect::<Result<Vec<_>, Halt>>()
                        .and_then(|all| part.holds(&all))
                    {
                        Err(Halt::Split(cut)) => part.failing(&cut),
                        _ => vec![part.clone()],
                    }
                };
                crate::budget::charge(100_000 * parts.len() as u64);
                parts.iter().flat_map(outside).collect()
            })
    }

    fn family_of<'e>(&self, expr: &'e Expr) -> Option<&'e Symbol> {
        let (Expr::Symbol(name) | Expr::Indexed(name, _)) = expr else {
            return None;
        };
        self.lexicon
            .vocabulary
            .families
            .contains(name.name())
            .then_some(name)
    }

    /// A value outside the range, such as p = 1, is still put into the formulas.
    fn supposing(
        &self,
        world: World,
        Supposition {
            left,
            relation,
            right,
        }: &Supposition,
    ) -> World {
        let evaluator = Evaluator::new(self, &world, Treat::Known);
        let (Ok(from), Ok(to)) = (evaluator.number(left), evaluator.number(right)) else {
            return world;
        };
        if let Some(narrowed) = world.narrowed(&[Constraint {
            value: &from - &to,
            relation: *relation,
        }]) {
            return narrowed;
        }
        if let (Expr::Symbol(symbol), Relation::Equal, false) = (left, relation, from.is_rational())
        {
            return world.forcing(symbol, to);
        }
        world
    }
}
