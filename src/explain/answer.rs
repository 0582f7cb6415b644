//! The answer that closes a solution.

use super::page::Page;
use super::words::capital;
use super::{cases, step};
use crate::algebra::atom::Assignment;
use crate::algebra::roots::decimal_of;
use crate::algebra::shape::length;
use crate::algebra::{Expr, Symbol};
use crate::document::{Block, Formula, StepKind, Text, text};
use crate::error::Result;
use crate::solve::finding::{Finding, General, PointValue};

/// A longer exact value is left to its decimal.
const LONGEST_VALUE: usize = 200;

pub(super) fn closing(page: &Page<'_>, finding: &Finding) -> Result<Block> {
    let query = page.instance.query(&finding.question)?;
    let head = match &finding.question.name {
        Some(name) => Formula::equation(Symbol::real(name).into(), query.formula.clone()),
        None => query.formula.clone().into(),
    };
    let subject = match &query.quantities[..] {
        [(asked, quantity)] if *asked == query.formula => {
            let is_qualified =
                quantity.given.is_some() || quantity.from != page.instance.start()?;
            text![
                page.words.quantity(quantity)?,
                if is_qualified { "," } else { "" }
            ]
        }
        _ => "the value asked for".into(),
    };
    let mut blocks = Vec::new();
    if let Ok(general) = &finding.general {
        let decimal = general
            .answer
            .proved
            .general
            .finite()
            .and_then(|value| decimal_of(value, page.digits));
        let opening = match cases::ordinary(general) {
            Some(condition) => text!["If ", condition, ", ", subject],
            None => capital(subject),
        };
        match &general.abbreviated {
            Some(formula) => {
                let shortest = general
                    .answer
                    .proved
                    .general
                    .finite()
                    .map_or_else(|| formula.clone(), |value| page.show(value));
                let line = rounded(head.clone().equals(shortest), decimal.as_deref());
                blocks.extend([
                    Block::Paragraph(text![opening, " is"]),
                    Block::Display(vec![line]),
                ]);
            }
            None => blocks.push(Block::Paragraph(text![opening, " is not defined."])),
        }
        for ((_, formula), when) in general
            .cases
            .iter()
            .zip(cases::exclusive(general, &page.instance.domain))
        {
            blocks.push(Block::Paragraph(text![
                "If ",
                when,
                ", then ",
                equation(&head, formula, None),
                "."
            ]));
        }
    }
    for value in points(finding) {
        let result = match &value.exact {
            Ok(exact) => match (&exact.formula, &value.decimal) {
                (Some(formula), Some(decimal)) if length(formula) > LONGEST_VALUE => {
                    head.clone().about(Expr::Decimal(decimal.clone())).into()
                }
                _ => stated(&head, exact, value.decimal.as_deref()),
            },
            Err(error) => text!["there is no answer: ", error.message()],
        };
        blocks.push(Block::Paragraph(text![
            "With ",
            page.words.point(&value.point),
            ", we get ",
            result,
            "."
        ]));
    }
    Ok(step(StepKind::Answer, "Answer.", blocks))
}

/// The values at the `at` points, unless the answer is the same number everywhere.
pub(super) fn points(finding: &Finding) -> impl Iterator<Item = &PointValue> {
    let is_constant = |general: &General| {
        general.cases.is_empty()
            && general.valid_when.is_none()
            && general
                .answer
                .proved
                .general
                .finite()
                .is_none_or(|value| value.symbols().is_empty())
    };
    let varies = !finding.general.as_ref().is_ok_and(is_constant);
    finding
        .values
        .iter()
        .filter(move |value| varies && value.point != Assignment::default())
}

/// On one line: the formula, where it holds, and its special cases.
pub fn stated(head: &Formula, general: &General, decimal: Option<&str>) -> Text {
    let mut line = equation(head, &general.formula, decimal);
    if let Some(condition) = &general.valid_when {
        line.push(text![", where ", condition]);
    }
    for (place, (when, formula)) in general.cases.iter().enumerate() {
        let opening = if place == 0 {
            "; but if "
        } else {
            "; or else if "
        };
        line.push(text![
            opening,
            when,
            ", then ",
            equation(head, formula, None)
        ]);
    }
    line
}

fn equation(head: &Formula, formula: &Option<Expr>, decimal: Option<&str>) -> Text {
    match formula {
        Some(formula) => rounded(head.clone().equals(formula.clone()), decimal).into(),
        None => text![head, " is undefined"],
    }
}

/// Adds the decimal, unless the chain already ends in a whole number, a decimal or infinity.
pub fn rounded(chain: Formula, decimal: Option<&str>) -> Formula {
    let (_, size) = chain.last().clone().split_sign();
    let is_plain = matches!(size, Expr::Infinity | Expr::Decimal(_))
        || matches!(size, Expr::Number(x) if x.is_integer());
    let Some(digits) = decimal.filter(|_| !is_plain) else {
        return chain;
    };
    let decimal = Expr::Decimal(digits.to_owned());
    if decimal.value() != chain.last().value() {
        return chain.about(decimal);
    }
    let is_padded = digits.contains('.') && !digits.contains('e');
    chain.equals(if is_padded {
        Expr::Decimal(
            digits
                .trim_end_matches('0')
                .trim_end_matches('.')
                .to_owned(),
        )
    } else {
        decimal
    })
}
