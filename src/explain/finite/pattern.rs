//! The general equation of a large game, found by running its rules with symbols for a position's numbers.

use std::collections::BTreeMap;

use super::large::{MOST_CHECKED, right_side};
use super::study::{Study, total_of};
use crate::algebra::atom::Assignment;
use crate::algebra::{Expr, Rational, Relation, Symbol, Value, whole};
use crate::budget;
use crate::document::Formula;
use crate::error::{Error, Result};
use crate::explain::page::Page;
use crate::model::{Branch, Datum, Oracle, Position, Target, Total, Visit};
use crate::verify::Measure;

/// More general equations or end values than this are no summary.
const MOST_FAMILIES: usize = 4;

/// Settles the rules' questions as they fall at one position.
struct Example(Assignment);

impl Example {
    fn number(&self, value: &Value) -> Result<Rational> {
        let number = value
            .substitute(&self.0)
            .ok()
            .and_then(|value| value.as_rational());
        number.ok_or_else(|| Error::no_answer("a rule depends on a parameter"))
    }
}

impl Oracle for Example {
    fn decide(&mut self, value: &Value, relation: Relation) -> Result<bool> {
        Ok(relation.accepts(self.number(value)?.cmp(&whole(0))))
    }

    fn remainder(&mut self, value: &Value, modulus: &Value) -> Result<Value> {
        let turns = (self.number(value)? / self.number(modulus)?).floor();
        Ok(value - modulus * Value::from(turns))
    }
}

/// The equations in general: the unknowns' meanings, an equation for each set of labels, and any few end values.
pub struct Pattern {
    pub meanings: Vec<Formula>,
    pub lines: Vec<Formula>,
    pub ends: Vec<Formula>,
}

/// `None` unless every position obeys the pattern.
pub fn general_equations(
    page: &mut Page<'_>,
    study: &Study<'_>,
    measure: &Measure,
) -> Result<Option<Pattern>> {
    let Some(families) = families(study) else {
        return Ok(None);
    };
    let mut names = page.names.clone();
    let letter = names.take_for(measure, false);
    let arity = study.chain.position(families[0][0]).arguments.len();
    let indices: Vec<Symbol> = (0..arity)
        .map(|_| Symbol::integer(names.take(&["i", "j", "k", "l"]).name()))
        .collect();
    let subscripted = |position: &Position| {
        Expr::Indexed(
            letter.clone(),
            position.arguments.iter().map(Datum::expr).collect(),
        )
    };
    let (mut meanings, mut lines) = (Vec::new(), Vec::new());
    for family in &families {
        let mut found = None;
        for example in [family.len() / 2, family.len() / 3, family.len() / 5, 0] {
            let (general, point) = generalised(&study.chain.position(family[example]), &indices);
            let Ok(visit) = study.instance.visit_with(&general, &mut Example(point)) else {
                continue;
            };
            let same_state =
                &mut |next: &Position| (next.state == general.state).then(|| subscripted(next));
            if let Some(right) = right_side(page, measure, &visit, same_state)
                && holds_throughout(study, measure, family, &indices, &visit)?
            {
                found = Some((general, right));
                break;
            }
        }
        let Some((general, right)) = found else {
            return Ok(None);
        };
        let origin = format!(" from {}", study.instance.spell(&general));
        meanings.push(Formula::equation(
            subscripted(&general),
            page.words.typed_from(measure, &origin)?,
        ));
        lines.push(Formula::equation(subscripted(&general), right));
    }
    page.names.take(&[letter.name()]);
    let state = study.chain.position(families[0][0]).state;
    let mut free: Vec<usize> = (0..study.chain.size())
        .filter(|&index| !study.chain.is_step(index))
        .collect();
    free.retain(|&index| study.chain.position(index).state == state);
    free.sort_by_key(|&index| study.chain.position(index));
    let end = |&index: &usize| {
        Ok(Formula::equation(
            subscripted(&study.chain.position(index)),
            page.show(&study.value(measure, index)?),
        ))
    };
    let ends = if free.len() <= MOST_FAMILIES {
        free.iter().map(end).collect::<Result<_>>()?
    } else {
        Vec::new()
    };
    Ok(Some(Pattern {
        meanings,
        lines,
        ends,
    }))
}

/// The positions at which a step is taken, by their labels, if they are of one state with whole numbers and labels.
fn families(study: &Study<'_>) -> Option<Vec<Vec<usize>>> {
    let mut families: BTreeMap<Vec<Option<Datum>>, Vec<usize>> = BTreeMap::new();
    let state = study
        .chain
        .position(
            study
                .steps()
                .next()
                .filter(|_| study.chain.size() <= MOST_CHECKED)?,
        )
        .state;
    for index in study.steps() {
        let position = study.chain.position(index);
        let label = |argument: Datum| match argument {
            Datum::Integer(_) => Some(None),
            Datum::Label(_) => Some(Some(argument)),
            _ => None,
        };
        let labels = position
            .arguments
            .into_iter()
            .map(label)
            .collect::<Option<_>>()
            .filter(|_| position.state == state)?;
        families.entry(labels).or_default().push(index);
    }
    (families.len() <= MOST_FAMILIES).then(|| families.into_values().collect())
}

/// The position with a symbol for each whole number, and the values of those symbols.
fn generalised(position: &Position, indices: &[Symbol]) -> (Position, Assignment) {
    let (mut general, mut point) = (position.clone(), Assignment::default());
    let numbers = general
        .arguments
        .iter_mut()
        .filter(|argument| matches!(argument, Datum::Integer(_)));
    for (argument, index) in numbers.zip(indices) {
        point
            .symbols
            .extend(argument.value().map(|value| (index.clone(), value)));
        *argument = Value::from(index.clone()).into();
    }
    (general, point)
}

/// Whether the proved values satisfy the visit's equation at each position of the family where its terms exist,
/// and that is so at most of them.
fn holds_throughout(
    study: &Study<'_>,
    measure: &Measure,
    family: &[usize],
    indices: &[Symbol],
    visit: &Visit,
) -> Result<bool> {
    let mut covered = 0;
    for &index in family {
        budget::charge(2000);
        let (_, point) = generalised(&study.chain.position(index), indices);
        let Some(terms) = visit
            .branches
            .iter()
            .map(|branch| term_at(study, measure, branch, &point))
            .collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let (own, one) = (study.value(measure, index)?, Value::one());
        let (step, minus) = (
            Value::from(i64::from(matches!(
                measure,
                Measure::Moment {
                    total: Total::Steps,
                    ..
                }
            ))),
            -&one,
        );
        let products: Vec<(&Value, &Value)> = terms
            .iter()
            .map(|(chance, worth)| (chance, worth))
            .chain([(&step, &one), (&minus, &own)])
            .collect();
        if !Value::products_cancel(&products) {
            return Ok(false);
        }
        covered += 1;
    }
    Ok(2 * covered > family.len())
}

fn term_at(
    study: &Study<'_>,
    measure: &Measure,
    branch: &Branch,
    point: &Assignment,
) -> Option<(Value, Value)> {
    let mut worth = match &branch.target {
        Target::Outcome(outcome) => Value::from(i64::from(
            measure.order() == 0 && measure.counts(Some(outcome)),
        )),
        Target::Position(next) => {
            let put = |argument: &Datum| {
                argument.value().map_or(Some(argument.clone()), |value| {
                    value.substitute(point).ok().map(Datum::from)
                })
            };
            let arguments = next.arguments.iter().map(put).collect::<Option<_>>()?;
            study
                .value(
                    measure,
                    study.chain.index_of(&Position {
                        state: next.state,
                        arguments,
                    })?,
                )
                .ok()?
        }
    };
    if let Some(Total::Tally(tally)) = total_of(measure) {
        worth = worth + branch.gains[tally].substitute(point).ok()?;
    }
    let chance = branch.chance.substitute(point).ok()?;
    Some((
        if let Measure::Generating { z, .. } = measure {
            chance * z
        } else {
            chance
        },
        worth,
    ))
}
