//! What the steps must suppose of the parameters: a game that is large enough, and no division by 0.

use super::lesson::Lesson;
use crate::algebra::atom::{AtomKind, Factored};
use crate::algebra::range::Constraint;
use crate::algebra::{Relation, Symbol, Value};
use crate::document::{Text, text};
use crate::error::Result;
use crate::explain::words::capital;
use crate::model::Datum;
use crate::model::counter::{Cell, Region};
use crate::solve::counter::characteristic;
use crate::verify::Piecewise;

/// For the first-step equations, for their solution, and for the value at the start.
#[derive(Default)]
pub struct Provisos {
    pub equations: Vec<Text>,
    pub solving: Vec<Text>,
    pub answer: Vec<Text>,
    /// That a round can end the game, where members of a family may be 0.
    pub round: Vec<Text>,
    /// The values that the working sets aside, though its result holds there too.
    pub harmless: Vec<Text>,
}

/// "For n ≥ 3, solve the recurrence." A condition in a step's title holds for the whole step.
pub fn title(proviso: &[Text], action: impl Into<Text>) -> Text {
    if proviso.is_empty() {
        capital(action.into())
    } else {
        text!["For ", Text::listed(proviso, "and"), ", ", action]
    }
}

impl Lesson<'_, '_> {
    pub fn find_provisos(&self, laid_out: &Region, proved: &Piecewise) -> Result<Provisos> {
        let state = |constraint: &Constraint| Text::from(self.page.shaper.condition(constraint));
        let bounds = |symbol: &Symbol| {
            self.layout.cells.iter().any(|Cell { interval, .. }| {
                let arguments = interval.family.arguments.iter().filter_map(Datum::value);
                arguments
                    .chain([interval.low.clone(), interval.high.clone()])
                    .any(|part| part.mentions(symbol))
            })
        };
        let sizes = |region: &Region, all: bool| -> Vec<Text> {
            let implied = |place: usize, old: &Constraint| {
                region.constraints[place + 1..].iter().any(|later| {
                    (&old.value - &later.value)
                        .as_i64()
                        .is_some_and(|gap| gap >= 0)
                })
            };
            let needed = region
                .constraints
                .iter()
                .enumerate()
                .filter(|(place, constraint)| !implied(*place, constraint));
            needed
                .filter(|(_, constraint)| all || constraint.value.symbols().iter().all(bounds))
                .map(|(_, constraint)| state(constraint))
                .collect()
        };
        let of_families = proved.cases.iter().filter_map(|(when, _)| match &when[..] {
            [Constraint { value, relation }]
                if value.any_atom(&|atom| matches!(atom.kind(), AtomKind::Member(..))) =>
            {
                Some(Constraint {
                    value: value.clone(),
                    relation: relation.negated(),
                })
            }
            _ => None,
        });
        let exceptions = self.exceptions(proved)?;
        let listed = || {
            proved
                .cases
                .iter()
                .flat_map(|(when, _)| when)
                .chain(&proved.valid_when)
        };
        let is_harmless = |aside: &&Constraint| {
            let symbols = aside.value.symbols();
            listed().all(|case| case.value.symbols().is_disjoint(&symbols))
        };
        let equation = |aside: &Constraint| {
            state(&Constraint {
                relation: Relation::Equal,
                ..aside.clone()
            })
        };
        let harmless = exceptions
            .iter()
            .filter(is_harmless)
            .map(equation)
            .collect();
        let of_families: Vec<Constraint> = of_families.collect();
        let round = of_families.iter().map(state).collect();
        let reals = exceptions
            .into_iter()
            .chain(of_families)
            .chain(proved.valid_when.clone());
        let reals: Vec<Text> = reals.map(|constraint| state(&constraint)).collect();
        let by_size = proved.cases.iter().any(|(when, _)| {
            when.iter()
                .flat_map(|case| case.value.symbols())
                .all(|symbol| symbol.is_integer())
        });
        let solving = [sizes(self.task.region, false), reals.clone()].concat();
        let answer = if by_size {
            [sizes(self.task.region, true), reals].concat()
        } else {
            reals
        };
        Ok(Provisos {
            equations: sizes(laid_out, false),
            solving,
            answer,
            harmless,
            round,
        })
    }

    /// The values of the real parameters at which the working would divide by 0, or its roots would meet.
    fn exceptions(&self, proved: &Piecewise) -> Result<Vec<Constraint>> {
        let mut suspects: Vec<Value> = proved
            .cases
            .iter()
            .flat_map(|(when, _)| when)
            .filter(|case| case.relation == Relation::Equal)
            .map(|case| case.value.clone())
            .collect();
        for table in &self.solution.tables {
            let formulas = table
                .derivation
                .formulas
                .iter()
                .chain(table.derivation.values.values());
            suspects.extend(
                formulas
                    .flat_map(|formula| formula.terms.values().chain([&formula.known]))
                    .map(|part| part.denominator().into()),
            );
            let systems = table
                .derivation
                .stages
                .iter()
                .map(|it| it.scaled.as_ref().map_or(&it.system, |it| &it.system));
            for system in systems.filter(|system| system.iter().all(|own| own.is_constant())) {
                let roots = characteristic::roots(system)?;
                suspects.extend(roots.iter().flat_map(|(a, _)| {
                    roots
                        .iter()
                        .map(move |(b, _)| if a == b { a.clone() } else { a - b })
                }));
            }
        }
        let (domain, mut found) = (&self.page.instance.domain, Vec::new());
        for (factor, _) in suspects
            .iter()
            .flat_map(|suspect| Factored::of(suspect).factors)
        {
            let is_real = factor
                .atoms()
                .iter()
                .all(|atom| atom.as_symbol().is_some_and(|symbol| !symbol.is_integer()));
            let constraint = Constraint {
                value: factor.into(),
                relation: Relation::NotEqual,
            };
            if is_real
                && !found.contains(&constraint)
                && domain
                    .zeros(&constraint.value)
                    .is_some_and(|zeros| !zeros.is_empty())
            {
                found.push(constraint);
            }
        }
        found.sort_by_key(|constraint| constraint.value.numerator().term_count());
        Ok(found)
    }
}
