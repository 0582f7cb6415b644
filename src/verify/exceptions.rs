//! Filling in the points that a general proof leaves out.

use super::{Extended, Piecewise, Verified};
use crate::algebra::atom::Assignment;
use crate::algebra::range::Constraint;
use crate::algebra::{Domain, Relation};
use crate::error::{ErrorKind, Result};
use crate::region::{Region, equations};

/// Answers the same question with some more parameters fixed.
type Again<'a> = dyn FnMut(&Assignment) -> Result<Verified<Piecewise>> + 'a;

/// An answer, and where it holds.
type Case = (Vec<Constraint>, Piecewise);

impl Verified<Piecewise> {
    /// Turns each `x != 0` in `valid_when` into special cases, from the answers at the zeros of x, and keeps
    /// those that differ from the general formula. The condition stays if some zero cannot be written or answered.
    pub fn completed(self, domain: &Domain, again: &mut Again<'_>) -> Result<Verified<Piecewise>> {
        let mut answer = self.0;
        let (exceptions, others): (Vec<_>, Vec<_>) = answer
            .valid_when
            .drain(..)
            .partition(|constraint| constraint.relation == Relation::NotEqual);
        answer.valid_when = others;
        for exception in exceptions {
            match answers_at_zeros(domain, &exception, &answer.valid_when, again)? {
                Some(found) => {
                    answer = found.iter().rev().fold(answer, |answer, (when, inner)| {
                        answer.overridden(when, inner)
                    });
                }
                None => answer.valid_when.push(exception),
            }
        }
        Ok(Verified(answer.tidied(domain)))
    }
}

fn answers_at_zeros(
    domain: &Domain,
    exception: &Constraint,
    valid_when: &[Constraint],
    again: &mut Again<'_>,
) -> Result<Option<Vec<Case>>> {
    let Some(points) = domain.zeros(&exception.value) else {
        return Ok(None);
    };
    let mut found = Vec::new();
    for point in points {
        if point == Assignment::default() {
            return Ok(None);
        }
        let when = equations(&point);
        let Some(claimed) = Region::new(domain, &[&when, valid_when].concat()) else {
            continue;
        };
        let inner = match again(&point) {
            Ok(inner) => inner.0,
            // The rules themselves have no meaning there.
            Err(error) if error.kind() == ErrorKind::Input => Extended::Undefined.into(),
            Err(error) if error.kind() == ErrorKind::NoAnswer => return Ok(None),
            Err(error) => return Err(error),
        };
        if !inner
            .valid_when
            .iter()
            .all(|constraint| claimed.implies(constraint))
        {
            return Ok(None);
        }
        found.push((when, inner));
    }
    Ok(Some(found))
}
