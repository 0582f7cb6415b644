//! Filling in the points that a general proof leaves out.

use super::verified::Topic;
use super::{GameRegion, Piecewise, Verified};
use crate::algebra::atom::Assignment;
use crate::algebra::range::Constraint;
use crate::algebra::{Domain, Relation, Symbol, Value};
use crate::budget;
use crate::equation::Extended;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Instance, Question};
use crate::region::{Region, equations};

impl Verified<Piecewise> {
    /// The answer to a question, with special cases at the points that it leaves out.
    /// `again` is asked for the answer at each such point, which fixes more parameters than the instance's.
    pub fn completed(
        self,
        instance: &Instance<'_>,
        question: &Question,
        again: &mut dyn FnMut(&Assignment) -> Result<Verified<Piecewise>>,
    ) -> Result<Verified<Piecewise>> {
        let (domain, topic) = (&instance.domain, Topic::Question(question.text.clone()));
        let general = self.premise(instance, &topic)?;
        let mut with = |more: &Assignment| {
            let point = instance
                .point
                .then(more)
                .ok_or_else(|| Error::input("a parameter has no value"))?;
            if point == instance.point {
                return Err(Error::no_answer(
                    "a special case cannot be told from the general one",
                ));
            }
            again(&point)?.premise(&instance.game.at(&point)?, &topic)
        };
        let (apart, together) = members_as_symbols(instance, &general);
        let by_members = match apart.families.is_empty() {
            true => None,
            false => with(&apart)?.substituted(&together, domain),
        };
        let answer = by_members.map_or_else(|| completed(general, domain, &mut with), Ok)?;
        Ok(Verified::new(GameRegion::of(instance), topic, answer))
    }
}

/// Turns each `x != 0` in `valid_when` into special cases, from the answers `with` the zeros of x put in, and keeps
/// those that differ from the general formula. The condition stays if some zero cannot be written or answered.
pub(super) fn completed(
    mut answer: Piecewise,
    domain: &Domain,
    with: &mut dyn FnMut(&Assignment) -> Result<Piecewise>,
) -> Result<Piecewise> {
    let is_exception = |constraint: &mut Constraint| constraint.relation == Relation::NotEqual;
    let exceptions: Vec<_> = answer.valid_when.extract_if(.., is_exception).collect();
    for exception in exceptions {
        match answers_at_zeros(domain, &exception.value, &answer.valid_when, with)? {
            Some(found) => {
                for (point, inner) in found.iter().rev() {
                    answer = answer.overridden(&equations(point), inner);
                }
            }
            None => answer.valid_when.push(exception),
        }
    }
    Ok(answer.tidied(domain))
}

fn answers_at_zeros(
    domain: &Domain,
    value: &Value,
    valid_when: &[Constraint],
    with: &mut dyn FnMut(&Assignment) -> Result<Piecewise>,
) -> Result<Option<Vec<(Assignment, Piecewise)>>> {
    let Some(points) = domain.possible_zeros(value) else {
        return Ok(None);
    };
    let mut found = Vec::new();
    for point in points {
        if point.is_empty() {
            return Ok(None);
        }
        let Some(claimed) = Region::new(domain, &[&equations(&point), valid_when].concat()) else {
            continue;
        };
        let inner = match with(&point) {
            Ok(inner) => inner,
            // The rules themselves have no meaning there.
            Err(error) if error.kind() == ErrorKind::Input => Extended::Undefined.into(),
            Err(error) if error.kind() == ErrorKind::NoAnswer => return Ok(None),
            Err(error) => return Err(error),
        };
        if !inner.valid_when.iter().all(|it| claimed.implies(it)) {
            return Ok(None);
        }
        found.push((point, inner));
    }
    Ok(Some(found))
}

/// A point cannot fix one member of a family alone. So where the answer leaves out values of a member, this gives
/// each member a symbol of its own, and the way back.
fn members_as_symbols(instance: &Instance<'_>, general: &Piecewise) -> (Assignment, Assignment) {
    let (mut apart, mut together) = (Assignment::default(), Assignment::default());
    for parameter in &instance.game.parameters {
        let family = &parameter.symbol;
        let size = parameter
            .family
            .as_ref()
            .filter(|_| general.exceptions().any(|it| it.mentions(family)));
        let size = size.and_then(|size| size.substitute(&instance.point).ok()?.as_i64());
        for index in 1..=size.unwrap_or(0) {
            budget::charge(1000);
            let name = format!("{}[{index}]", family.name());
            let symbol = if family.is_integer() {
                Symbol::integer(&name)
            } else {
                Symbol::real(&name)
            };
            apart
                .families
                .entry(family.clone())
                .or_default()
                .push(symbol.clone().into());
            together
                .symbols
                .insert(symbol, Value::member(family, vec![index.into()]));
        }
    }
    (apart, together)
}
