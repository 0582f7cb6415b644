//! The special values of the parameters, at which the general formula does not hold.

use super::author::Author;
use super::finite::Proofs;
use super::page::{Page, Working};
use super::step;
use super::words::lower;
use crate::algebra::atom::Assignment;
use crate::algebra::range::Constraint;
use crate::algebra::{Condition, Domain, Relation};
use crate::document::{Block, Formula, StepKind, text};
use crate::error::{ErrorKind, Result};
use crate::model::{Query, Question, Statistic};

use crate::solve::finding::General;
use crate::verify::Extended;

/// Past this many cases, they are stated without their working.
const MOST_WORKED: usize = 2;

/// A step for each special case.
pub fn steps(
    page: &mut Page<'_>,
    proofs: &dyn Proofs,
    question: &Question,
    general: &General,
) -> Result<Vec<Block>> {
    let asked = page.instance.query(question)?.formula;
    let mut steps = Vec::new();
    for (((constraints, value), (_, formula)), when) in general
        .answer
        .proved
        .cases
        .iter()
        .zip(&general.cases)
        .zip(exclusive(general, &page.instance.domain))
    {
        let point = fixed_by(constraints, &page.instance.domain)
            .filter(|_| general.cases.len() <= MOST_WORKED);
        let breaks = |point| {
            general
                .formula
                .as_ref()
                .is_some_and(|formula| formula.value_at(point).is_err())
        };
        let why = if point.as_ref().is_some_and(breaks) {
            "Here the general formula would divide by 0"
        } else {
            "Here the general working does not apply"
        };
        let working = match &point {
            Some(point) if *value != Extended::Undefined => {
                worked_at(page, proofs, question, point, value)?
            }
            _ => None,
        };
        let result = match formula {
            Some(formula) => text![Formula::equation(asked.clone(), formula.clone())],
            None => text!["that ", &asked, " is not defined"],
        };
        let blocks = match working {
            Some(working) => {
                let opening = Block::Paragraph(text![why, ", so we start again."]);

                [opening]
                    .into_iter()
                    .chain(unnested(working))
                    .chain([Block::Paragraph(text!["In this case ", result, "."])])
                    .collect()
            }
            None => vec![Block::Paragraph(text![
                why,
                ". Solving the game afresh gives ",
                result,
                "."
            ])],
        };
        steps.push(step(
            StepKind::SpecialCase,
            text!["Now suppose that ", when, "."],
            blocks,
        ));
    }
    Ok(steps)
}

/// Where the general formula holds, unless that is everywhere.
pub fn ordinary(general: &General) -> Option<Condition> {
    let mut parts: Vec<Condition> = general
        .valid_when
        .iter()
        .cloned()
        .chain(general.cases.iter().map(|(when, _)| denied(when)))
        .collect();
    if parts.len() > 1 {
        Some(Condition::All(parts))
    } else {
        parts.pop()
    }
}

/// Each case's condition, without what an earlier case with another value takes from it.
pub fn exclusive(general: &General, domain: &Domain) -> Vec<Condition> {
    let cases = &general.answer.proved.cases;
    let narrowed = |place: usize| {
        let meets = |earlier: &usize| {
            let both = cases[*earlier].0.iter().chain(&cases[place].0);
            cases[*earlier].1 != cases[place].1
                && !both
                    .fold(domain.clone(), |domain, part| domain.assuming(part.clone()))
                    .is_empty()
        };
        let others = (0..place)
            .filter(meets)
            .map(|earlier| denied(&beyond(&general.cases[earlier].0, &general.cases[place].0)));
        let mut parts: Vec<Condition> = std::iter::once(general.cases[place].0.clone())
            .chain(others)
            .collect();
        if parts.len() > 1 {
            Condition::All(parts)
        } else {
            parts.remove(0)
        }
    };
    (0..cases.len()).map(narrowed).collect()
}

/// What `condition` asks that `given` does not already say.
fn beyond(condition: &Condition, given: &Condition) -> Condition {
    let Condition::All(parts) = condition else {
        return condition.clone();
    };
    let is_given = |part: &Condition| {
        part == given || matches!(given, Condition::All(all) if all.contains(part))
    };
    let mut rest: Vec<Condition> = parts
        .iter()
        .filter(|part| !is_given(part))
        .cloned()
        .collect();
    match rest.len() {
        0 => condition.clone(),
        1 => rest.remove(0),
        _ => Condition::All(rest),
    }
}

fn denied(condition: &Condition) -> Condition {
    match condition {
        Condition::Compare(left, relation, right) => {
            Condition::Compare(left.clone(), relation.negated(), right.clone())
        }
        Condition::All(parts) => Condition::Any(parts.iter().map(denied).collect()),
        Condition::Any(parts) => Condition::All(parts.iter().map(denied).collect()),
    }
}

/// Puts the general working under the supposition that it needs.
pub fn set_aside(working: &mut Working, query: &Query, general: &General) {
    let condition =
        ordinary(general).filter(|_| working.is_generic || general.valid_when.is_some());
    qualify_second_methods(working, condition.as_ref());
    let Some(condition) = condition else { return };
    let is_series = query
        .quantities
        .iter()
        .any(|(_, quantity)| matches!(quantity.statistic, Statistic::Generating(_)));
    let why = general.valid_when.as_ref().map(|_| match is_series {
        true => "There the series that defines the mean converges. Where it does not, the equations mean nothing.",
        false => "The formula is proved there, and is not claimed elsewhere.",
    });
    let inner = why
        .map(|why| Block::Paragraph(why.into()))
        .into_iter()
        .chain(unnested(std::mem::take(&mut working.steps)));
    let opening = if general.cases.is_empty() {
        "Suppose that "
    } else {
        "First suppose that "
    };
    working.steps.push(step(
        StepKind::SpecialCase,
        text![opening, &condition, "."],
        inner.collect(),
    ));
    for check in &mut working.checks {
        *check = text!["If ", &condition, ", ", lower(check.clone())];
    }
}

/// States in their titles the supposition of the `general` working, and whatever more they need.
fn qualify_second_methods(working: &mut Working, general: Option<&Condition>) {
    let mut parts = match general {
        Some(Condition::All(parts)) => parts.clone(),
        other => other.into_iter().cloned().collect(),
    };
    let more: Vec<Condition> = working
        .second_needs
        .iter()
        .filter(|need| !parts.contains(need))
        .cloned()
        .collect();
    let opening = if more.is_empty() {
        " Again suppose that "
    } else {
        " Suppose that "
    };
    parts.extend(more);
    let condition = match parts.len() {
        0 => return,
        1 => parts.remove(0),
        _ => Condition::All(parts),
    };
    for block in &mut working.second {
        if let Block::Step(second) = block {
            second.title.push(text![opening, &condition, "."]);
        }
    }
}

/// A lone step needs no number of its own.
fn unnested(mut steps: Vec<Block>) -> Vec<Block> {
    if let [Block::Step(only)] = &mut steps[..] {
        std::mem::take(&mut only.blocks)
    } else {
        steps
    }
}

/// The values that the constraints give to parameters, if that is all that they say.
fn fixed_by(constraints: &[Constraint], domain: &Domain) -> Option<Assignment> {
    let mut point = Assignment::default();
    for constraint in constraints {
        let value = constraint
            .value
            .substitute(&point)
            .ok()
            .filter(|_| constraint.relation == Relation::Equal)?;
        let [zero] = <[Assignment; 1]>::try_from(domain.at(&point)?.zeros(&value)?).ok()?;
        for known in point.symbols.values_mut() {
            *known = known.substitute(&zero).ok()?;
        }
        point.symbols.extend(zero.symbols);
    }
    (!point.symbols.is_empty()).then_some(point)
}

/// The steps for the game at a special point, if it has the case's value throughout.
fn worked_at(
    page: &mut Page<'_>,
    proofs: &dyn Proofs,
    question: &Question,
    point: &Assignment,
    value: &Extended,
) -> Result<Option<Vec<Block>>> {
    let game = page.instance.game;
    let mut work = || {
        let instance = game.at(point)?;
        let general = General::new(&instance, proofs.answer(question, point)?)?;
        let there = value
            .finite()
            .and_then(|value| value.substitute(point).ok())
            .map_or(value.clone(), Extended::Finite);
        if general.answer.proved.general != there {
            return Ok(None);
        }
        let mut author = Author::new(page.for_instance(&instance)?, proofs);
        let working = author.derive(question, &general, false)?;
        page.names = author.page.names;
        Ok(Some(working.steps))
    };
    work().or_else(|error: crate::error::Error| {
        if error.kind() == ErrorKind::Unverified {
            Err(error)
        } else {
            Ok(None)
        }
    })
}
