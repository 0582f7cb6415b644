//! The general equation of a large game, found by running its rules with symbols for a position's numbers.

use std::collections::BTreeMap;

use super::proved::ProvedChain;
use crate::algebra::atom::Assignment;
use crate::algebra::{Expr, Rational, Relation, Symbol, Value, whole};
use crate::document::{Block, Formula, Text, paragraph};
use crate::equation::Measure;
use crate::error::{Error, Result};
use crate::explain::draft::{Draft, optional};
use crate::explain::equation::worth;
use crate::model::{Branch, Datum, Oracle, Position, Target, Total, Visit};
use crate::sort::Arrange;

pub const MOST_TERMS: usize = 8;
/// A general equation is checked at every position, so it is sought only among this many.
pub const MOST_CHECKED: usize = 20_000;
/// More general equations or end values than this are no summary.
const MOST_FAMILIES: usize = 4;

/// Settles the rules' questions as they fall at one position.
struct SamplePosition(Assignment);

impl SamplePosition {
    fn number(&self, value: &Value) -> Result<Rational> {
        let number = value
            .substitute(&self.0)
            .ok()
            .and_then(|value| value.as_rational());
        number.ok_or_else(|| Error::no_answer("a rule depends on a parameter"))
    }
}

impl Oracle for SamplePosition {
    fn decide(&mut self, value: &Value, relation: Relation) -> Result<bool> {
        Ok(relation.accepts(self.number(value)?.cmp(&whole(0))))
    }

    fn remainder(&mut self, value: &Value, modulus: &Value) -> Result<Value> {
        let turns = (self.number(value)? / self.number(modulus)?).floor();
        Ok(value - modulus * Value::from(turns))
    }
}

/// The right side of a visit's equation, where `unknown` names a position's. `None` if it needs other measures too.
pub fn right_side(
    page: &mut Draft<'_>,
    measure: &Measure,
    visit: &Visit,
    unknown: &mut dyn FnMut(&Position) -> Option<Expr>,
) -> Option<Expr> {
    if !measure.lower().is_empty() || visit.branches.len() > MOST_TERMS {
        return None;
    }
    let term = |branch: &Branch| {
        let onward = match &branch.target {
            Target::Position(next) => unknown(next)?,
            Target::Outcome(outcome) => {
                page.show(&measure.at_ending(measure.order(), Some(outcome)))
            }
        };
        // The step itself stands in front.
        let gain = measure.gain(false, |tally| &branch.gains[tally]);
        let term = |weight: &Value, order| {
            Ok(if order < measure.order() {
                page.show(weight)
            } else {
                onward.clone()
            })
        };
        let worth = worth(measure, &gain, term).ok()?;
        Some(page.arisen(&branch.written) * worth)
    };
    let average = Expr::sum(
        visit
            .branches
            .iter()
            .map(term)
            .collect::<Option<Vec<_>>>()?,
    );
    Some(match (measure.total(), measure.discount()) {
        (Some(Total::Steps), _) if visit.is_step => Expr::integer(1) + average,
        (_, Some(z)) if visit.is_step => page.show(z) * average,
        _ => average,
    })
}

/// The unknowns' meanings; and an equation for each set of labels, with any few end values. `None` unless most
/// positions obey these equations, and no position contradicts them.
pub fn general_equations(
    page: &mut Draft<'_>,
    proved: &ProvedChain<'_>,
    measure: &Measure,
) -> Result<Option<(Block, Vec<Block>)>> {
    let Some(families) = families(proved) else {
        return Ok(None);
    };
    let mut names = page.letters.clone();
    let letter = names.take_for(measure, false);
    let arity = proved.chain.position(families[0][0]).arguments.len();
    let indices: Vec<Symbol> = (0..arity)
        .map(|_| Symbol::integer(names.take(&["i", "j", "k", "l"]).name()))
        .collect();
    let subscripted = |position: &Position| {
        Expr::Indexed(
            letter.clone(),
            position.arguments.iter().map(Datum::expr).collect(),
        )
    };
    let (mut meanings, mut lines, mut is_everywhere) = (Vec::new(), Vec::new(), true);
    'families: for family in &families {
        let points = Vec::from_iter(
            family
                .iter()
                .map(|&index| generalised(&proved.chain.position(index), &indices).1),
        );
        for example in [family.len() / 2, family.len() / 3, family.len() / 5, 0] {
            let (general, point) = generalised(&proved.chain.position(family[example]), &indices);
            let Ok(visit) = proved
                .instance
                .visit_with(&general, &mut SamplePosition(point))
            else {
                continue;
            };
            let mut named = vec![general.clone()];
            let same_state = &mut |next: &Position| {
                named.extend((!named.contains(next)).then(|| next.clone()));
                (next.state == general.state).then(|| subscripted(next))
            };
            let Some(right) = right_side(page, measure, &visit, same_state) else {
                continue;
            };
            let (name, members) = (
                subscripted(&general),
                Vec::from_iter(named.iter().map(subscripted)),
            );
            let value = |member: usize, point: &Assignment| {
                proved
                    .value(measure, proved.chain.index_of(&at(&named[member], point)?)?)
                    .ok()
            };
            let line = page.known.general_equation(
                Formula::equation(name.clone(), right),
                &members,
                &points,
                &value,
            );
            if let Some((line, count)) =
                optional(line)?.filter(|(_, count)| 2 * count > family.len())
            {
                let typed = page.words.typed_from(
                    measure,
                    &format!(" from {}", proved.instance.spell(&general)),
                );
                meanings.push(
                    page.known
                        .definition(name, typed, &proved.instance.domain)?,
                );
                lines.push(line);
                is_everywhere &= count == family.len();
                continue 'families;
            }
        }
        return Ok(None);
    }
    let lead = if is_everywhere {
        "Wherever play goes on"
    } else {
        "Wherever play goes on, and all these positions exist"
    };
    let mut blocks = vec![paragraph![lead, ", this reads"], Block::Display(lines)];
    page.letters.take(&[letter.name()]);
    let state = proved.chain.position(families[0][0]).state;
    let mut free: Vec<usize> = (0..proved.chain.size())
        .filter(|&index| !proved.chain.is_step(index))
        .collect();
    free.retain(|&index| proved.chain.position(index).state == state);
    free.arrange_by_key(|&index| proved.chain.position(index));
    if (1..=MOST_FAMILIES).contains(&free.len()) {
        let end = |index: usize| {
            let name = subscripted(&proved.chain.position(index));
            proved.name(page, &name, measure, index)?;
            page.quote(&name)
        };
        let ends = free.into_iter().map(end).collect::<Result<Vec<_>>>()?;
        blocks.push(paragraph!["At the ends, ", Text::listed(ends, "and"), "."]);
    }
    Ok(Some((Block::Display(meanings), blocks)))
}

/// The positions at which a step is taken, by their labels, if they are of one state with whole numbers and labels.
fn families(proved: &ProvedChain<'_>) -> Option<Vec<Vec<usize>>> {
    let mut families: BTreeMap<Vec<Option<Datum>>, Vec<usize>> = BTreeMap::new();
    let state = proved
        .chain
        .position(
            proved
                .steps()
                .next()
                .filter(|_| proved.chain.size() <= MOST_CHECKED)?,
        )
        .state;
    for index in proved.steps() {
        let position = proved.chain.position(index);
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

/// A general position where its symbols have values.
fn at(general: &Position, point: &Assignment) -> Option<Position> {
    let put = |argument: &Datum| {
        argument.value().map_or(Some(argument.clone()), |value| {
            value.substitute(point).ok().map(Datum::from)
        })
    };
    Some(Position {
        state: general.state,
        arguments: general.arguments.iter().map(put).collect::<Option<_>>()?,
    })
}
