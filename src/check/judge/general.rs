//! General solutions of recurrences: their constants, and their characteristic equations.

use std::collections::BTreeMap;

use super::{Judge, Ruling};
use crate::algebra::atom::Assignment;
use crate::algebra::shape::plain;
use crate::algebra::{Atom, Expr, Symbol, Value};
use crate::check::Status;
use crate::check::feedback::{self, Kind, Mistake};
use crate::check::proof::{Evaluator, Halt, Meaning, Premises, Treat, World, stand_in};
use crate::document::{Formula, text};

#[derive(Default)]
pub struct Solutions {
    /// The special values, if any, for which each constant was found.
    found_at: BTreeMap<String, Assignment>,
    /// The last characteristic polynomial that was wrong, with its claim.
    spoilt: Option<(Value, usize)>,
}

/// Whether `whole` has every root of `part` other than 0.
fn has_roots_of(whole: &Value, part: &Value, variable: &Symbol) -> bool {
    let rest = Value::from(whole.numerator()).checked_div(&part.numerator().into());
    let is_harmless = |factor: &crate::algebra::Poly| {
        factor.term_count() == 1 || !Value::from(factor.clone()).mentions(variable)
    };
    part.mentions(variable)
        && rest.is_some_and(|rest| {
            rest.denominator_factors()
                .1
                .iter()
                .all(|(factor, _)| is_harmless(factor))
        })
}

impl Judge<'_, '_, '_> {
    /// Fixes the constants that a claim brings in. Rules on it if it is about characteristic roots.
    pub(super) fn general_solution(&mut self, at: usize, world: &World) -> Option<Ruling> {
        let sides = self.script.claims[at].sides();
        let names: Vec<String> = sides
            .iter()
            .flat_map(|side| self.context.lexicon.unknowns(side))
            .collect();
        if sides
            .iter()
            .any(|side| self.uses.has_general_member(self.context.lexicon, side))
        {
            self.find_constants(sides, &names, world);
            return None;
        }
        let is_other = |name: &String| {
            !self.roles.roots.contains(name)
                && !matches!(self.context.meanings.get(name), Some(Meaning::Defined(..)))
        };
        let root = names
            .iter()
            .find(|name| self.roles.roots.contains(*name))
            .filter(|_| self.script.claims[at].is_equation() && !names.iter().any(is_other))?;
        Some(self.characteristic(at, root, world))
    }

    fn find_constants(&mut self, sides: [&Expr; 2], names: &[String], world: &World) {
        let is_stale = |name: &&String| {
            self.roles.constants.contains(*name)
                && self.general.found_at.get(*name) != Some(&world.pins)
        };
        let stale: Vec<&String> = names.iter().filter(is_stale).collect();
        if stale.is_empty() {
            return;
        }
        stale
            .iter()
            .for_each(|name| _ = self.context.meanings.remove(*name));
        let lexicon = self.context.lexicon;
        let running = sides
            .iter()
            .flat_map(|side| lexicon.variables(side))
            .filter(|it| lexicon.varies(it))
            .max_by_key(|it| lexicon.is_index(it));
        let gaps: Vec<Value> = match (
            self.context.generic(sides, world, Treat::Partly),
            running,
            self.catalogue,
        ) {
            (Ok(gap), Some(index), _) => (1..=stale.len() as i64 + 1)
                .filter_map(|at| gap.with(&index, &at.into()).ok())
                .collect(),
            (Err(Halt::NeedsIndices), _, Some(catalogue)) => {
                let instances =
                    world.instances(&self.context.free_indices(&sides), catalogue.window);
                instances
                    .iter()
                    .filter_map(|world| self.context.generic(sides, world, Treat::Partly).ok())
                    .take(stale.len() + 1)
                    .collect()
            }
            _ => Vec::new(),
        };
        let mut premises = Premises::default();
        gaps.iter().for_each(|gap| _ = premises.add(gap, 0));
        for name in stale {
            self.context.meanings.extend(
                premises
                    .value_of(&stand_in(name))
                    .map(|value| (name.clone(), Meaning::Fixed(value))),
            );
            self.general
                .found_at
                .insert(name.clone(), world.pins.clone());
        }
    }

    /// The characteristic polynomial of each earlier recurrence, the latest first, with its claim.
    fn polynomials(&self, before: usize, variable: &Symbol, world: &World) -> Vec<(Value, usize)> {
        let lexicon = self.context.lexicon;
        let polynomial = |at: usize| {
            let sides = self.rulings[at].sides();
            let members = sides.iter().flat_map(|side| lexicon.occurrences(side));
            let subscripts = members.filter_map(|(_, member)| lexicon.subscript(member));
            let index = subscripts
                .flat_map(|it| lexicon.variables(&it))
                .max_by_key(|it| (lexicon.is_index(it), lexicon.varies(it)))?;
            let with_members = |fill: &dyn Fn(Value) -> Expr| {
                let member = |part: &Expr| {
                    let subscript = lexicon.subscript(part)?;
                    Some(fill(Value::from(
                        (subscript.value().ok()? - Value::from(index.clone())).as_i64()?,
                    )))
                };
                let filled = sides.map(|side| side.replace(&member));
                self.context
                    .generic([&filled[0], &filled[1]], world, Treat::Partly)
                    .ok()
            };
            let power =
                |shift: Value| Expr::from(Symbol::real(&variable.name()[1..])).pow(plain(&shift));
            let found = with_members(&power)? - with_members(&|_| Expr::integer(0))?;
            (found.mentions(variable)
                && found.numerator().term_count() > 1
                && !found.mentions(&index))
            .then_some((found, at))
        };
        (0..before)
            .rev()
            .filter(|&at| self.script.claims[at].is_equation())
            .filter_map(polynomial)
            .take(6)
            .collect()
    }

    fn characteristic(&mut self, at: usize, name: &str, world: &World) -> Ruling {
        let (sides, variable) = (self.script.claims[at].sides(), stand_in(name));
        self.context.meanings.remove(name);
        let evaluator = Evaluator::new(self.context, world, Treat::Partly);
        let indices = self
            .context
            .free_indices(&sides)
            .into_iter()
            .map(|index| (index, Value::from(3)));
        let gap = evaluator.binding(indices, || evaluator.difference(sides));
        let polynomials = self.polynomials(at, &variable, world);
        let (Ok(gap), Some((latest, _))) = (gap, polynomials.first()) else {
            return Ruling::new(
                Status::Undecided,
                sides,
                feedback::undecided("no recurrence with fixed coefficients comes before it"),
            );
        };
        let is_equation = self.uses.get(name).is_some_and(|used| used.claims[0] == at)
            && gap.numerator().degree(&Atom::symbol(variable.clone())) > 1;
        let fits = |polynomial: &Value| {
            gap.is_zero()
                || has_roots_of(&gap, polynomial, &variable)
                || !is_equation && has_roots_of(polynomial, &gap, &variable)
        };
        let mut ruling = Ruling::new(Status::Ok, sides, "");
        match polynomials
            .iter()
            .chain(&self.general.spoilt)
            .find(|(polynomial, _)| fits(polynomial))
        {
            Some((_, source)) if self.rulings[*source].is_false() => {
                self.carry(&mut ruling, *source)
            }
            Some((_, source)) if self.rulings[*source].status == Status::Ok => {}
            Some(_) => {
                ruling = Ruling::new(
                    Status::Undecided,
                    sides,
                    feedback::undecided("its recurrence is undecided"),
                )
            }
            None => {
                let named = |part: &Expr| {
                    (*part == variable.clone().into()).then(|| Symbol::real(name).into())
                };
                let right = Formula::equation(
                    plain(&latest.numerator().into()).replace(&named),
                    Expr::integer(0),
                );
                ruling = Ruling::new(
                    Status::Wrong,
                    sides,
                    text![
                        "The characteristic equation of the recurrence is ",
                        right,
                        "."
                    ],
                );
                ruling.mistake = Some(Mistake {
                    kind: Kind::Characteristic,
                    advice: text![],
                    mended: None,
                });
                self.general.spoilt = Some((gap.clone(), at));
            }
        }
        // Later lines may use the letter for the root that was named last.
        let last = if let Expr::Product(factors) = sides[0] {
            factors.last().unwrap_or(sides[0])
        } else {
            sides[0]
        };
        let mut premises = Premises::default();
        Evaluator::new(self.context, world, Treat::Partly)
            .difference([last, sides[1]])
            .iter()
            .for_each(|gap| _ = premises.add(gap, at));
        self.context.meanings.extend(
            premises
                .value_of(&variable)
                .map(|root| (name.to_owned(), Meaning::Fixed(root))),
        );
        ruling
    }
}
