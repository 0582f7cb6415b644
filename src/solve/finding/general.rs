//! A proved answer, shaped for print and read back.

use super::put::{put, put_condition};
use crate::algebra::range::Constraint;
use crate::algebra::shape::{Shaper, length, plain};
use crate::algebra::{Condition, Expr, Value};
use crate::error::{Error, Result};
use crate::model::Instance;
use crate::solve::Answer;
use crate::verify::Extended;

#[derive(Clone, Debug)]
pub struct General {
    /// What the formulas were made from. It still holds a parameter whose value was too large to multiply out.
    pub answer: Answer,
    /// In the parameters alone. `None` is undefined.
    pub formula: Option<Expr>,
    /// The same, with `let` names where they are shorter.
    pub abbreviated: Option<Expr>,
    pub cases: Vec<(Condition, Option<Expr>)>,
    pub valid_when: Option<Condition>,
}

impl General {
    pub fn new(instance: &Instance<'_>, answer: Answer) -> Result<General> {
        let mut shaper = Shaper::new(&instance.domain);
        answer.forms.iter().for_each(|form| shaper.offer(form));
        let all = |constraints: &[Constraint]| match constraints {
            [one] => shaper.condition(one),
            _ => Condition::All(
                constraints
                    .iter()
                    .map(|constraint| shaper.condition(constraint))
                    .collect(),
            ),
        };
        let proved = &answer.proved;
        // A form may divide by what is 0 only in a special case, since that case overrides it.
        let mut usual = instance.domain.clone();
        for (when, _) in &proved.cases {
            if let [only] = &when[..] {
                usual.assume(Constraint {
                    value: only.value.clone(),
                    relation: only.relation.negated(),
                });
            }
        }
        let formula = printed(&shaper.on(&usual), &proved.general)?;
        let case = |(when, value): &(Vec<Constraint>, Extended)| {
            let region = when
                .iter()
                .cloned()
                .fold(instance.domain.clone(), |region, given| {
                    region.assuming(given)
                });
            Ok((all(when), printed(&shaper.on(&region), value)?))
        };
        let cases = proved.cases.iter().map(case).collect::<Result<_>>()?;
        let valid_when = (!proved.valid_when.is_empty()).then(|| all(&proved.valid_when));
        let abbreviated = match (&proved.general, &formula) {
            (Extended::Finite(value), Some(formula)) => {
                abbreviated(instance, shaper.on(&usual), value)
                    .filter(|short| length(short) < length(formula))
            }
            _ => None,
        };
        Ok(General {
            abbreviated: abbreviated.or_else(|| formula.clone()),
            answer,
            formula,
            cases,
            valid_when,
        })
    }

    /// The answer at the instance's point. `None` where the formulas claim nothing, or cannot be evaluated.
    pub(super) fn at(&self, instance: &Instance<'_>) -> Option<General> {
        let proved = self.answer.proved.at(&instance.point, &instance.domain)?;
        let forms = match &proved.general {
            Extended::Finite(value) if value.as_rational().is_some() => Vec::new(),
            _ => self
                .answer
                .forms
                .iter()
                .filter_map(|form| put(form, &instance.point))
                .collect(),
        };
        let mut exact = General::new(instance, Answer { proved, forms }).ok()?;
        if let (Extended::Finite(value), Some(shaped)) =
            (&exact.answer.proved.general, &exact.formula)
            && value.as_rational().is_none()
            && let Some(kept) = self
                .formula
                .as_ref()
                .and_then(|formula| put(formula, &instance.point))
            && length(&kept) < length(shaped)
            && kept.value().is_ok_and(|read| read == *value)
        {
            exact.abbreviated = exact
                .abbreviated
                .filter(|short| length(short) < length(&kept))
                .or(Some(kept.clone()));
            exact.formula = Some(kept);
        }
        Some(exact)
    }

    /// The formulas with the instance's point written into them, and nothing multiplied out.
    pub(super) fn written_at(&self, instance: &Instance<'_>) -> Option<General> {
        let point = &instance.point;
        let put_formula = |formula: &Option<Expr>| {
            formula
                .as_ref()
                .map_or(Some(None), |formula| put(formula, point).map(Some))
        };
        let mut cases = Vec::new();
        let mut formula = &self.formula;
        for ((constraints, _), (when, value)) in self.answer.proved.cases.iter().zip(&self.cases) {
            match decided(constraints, instance) {
                Some(false) => {}
                Some(true) => {
                    formula = value;
                    break;
                }
                None => cases.push((put_condition(when, point)?, put_formula(value)?)),
            }
        }
        let valid_when = match (
            &self.valid_when,
            decided(&self.answer.proved.valid_when, instance),
        ) {
            (_, Some(false)) => return None,
            (Some(condition), None) => Some(put_condition(condition, point)?),
            _ => None,
        };
        let formula = put_formula(formula)?;
        Some(General {
            answer: self.answer.clone(),
            abbreviated: formula.clone(),
            formula,
            cases,
            valid_when,
        })
    }
}

/// Whether the constraints all hold at the instance's point, if that is the same for all that it leaves open.
fn decided(constraints: &[Constraint], instance: &Instance<'_>) -> Option<bool> {
    let decide = |constraint: &Constraint| {
        instance.domain.decide(
            &constraint.value.substitute(&instance.point).ok()?,
            constraint.relation,
        )
    };
    let verdicts: Vec<Option<bool>> = constraints.iter().map(decide).collect();
    if verdicts.contains(&Some(false)) {
        Some(false)
    } else {
        (!verdicts.contains(&None)).then_some(true)
    }
}

/// The shaper is outside the kernel, so what it prints is read back.
fn printed(shaper: &Shaper, value: &Extended) -> Result<Option<Expr>> {
    let value = match value {
        Extended::Finite(value) => value,
        Extended::Infinite => return Ok(Some(Expr::Infinity)),
        Extended::MinusInfinite => return Ok(Some(-Expr::Infinity)),
        Extended::Undefined => return Ok(None),
    };
    if let Some(number) = value.as_rational() {
        return Ok(Some(Expr::number(number)));
    }
    let faithful = |form: Expr| {
        form.value()
            .is_ok_and(|read| read == *value)
            .then_some(form)
    };
    let form = faithful(shaper.shape(value)).or_else(|| faithful(plain(value)));
    form.map(Some).ok_or_else(|| {
        Error::unverified("the printed formula does not read back as the proved answer")
    })
}

fn abbreviated(instance: &Instance<'_>, mut shaper: Shaper, value: &Value) -> Option<Expr> {
    let meanings = instance
        .game
        .abbreviations
        .iter()
        .filter_map(|(name, written)| Some((name, written.value_at(&instance.point).ok()?)));
    let mut meanings = meanings
        .filter(|(_, meaning)| !meaning.is_rational())
        .peekable();
    meanings.peek()?;
    meanings.for_each(|(name, meaning)| shaper.name(name.clone(), meaning));
    Some(shaper.shape(value)).filter(|form| shaper.value_of(form).as_ref() == Some(value))
}
