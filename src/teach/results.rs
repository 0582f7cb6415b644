//! The results alone, without their working.

use crate::algebra::Expr;
use crate::algebra::atom::Assignment;
use crate::algebra::roots::decimal_of;
use crate::algebra::shape::plain;
use crate::document::{Text, Verbatim, text};
use crate::equation::Extended;
use crate::error::Result;
use crate::explain::results::{head, rounded, stated, statement};
use crate::explain::words::assignment;
use crate::model::{Instance, Question};
use crate::solve::finding::Finding;

/// A fraction with more digits than this is shown by its decimal alone, where space is short.
const LONGEST_EXACT: usize = 24;

/// A line for the general answer, and one for each point.
pub fn results(instance: &Instance<'_>, finding: &Finding) -> Vec<Text> {
    let points = finding.values.iter().map(|value| &value.point);
    let points: Vec<&Assignment> = points.filter(|point| !point.is_empty()).collect();
    let general = match finding.general_failure().filter(|_| !points.is_empty()) {
        None => at_point(instance, finding, &Assignment::default()),
        Some(error) => text![
            "For ",
            &finding.question.text,
            " in general, ",
            error.message(),
            "."
        ],
    };
    let at_points = points.iter().map(|point| {
        text![
            "At ",
            assignment(point),
            ": ",
            at_point(instance, finding, point)
        ]
    });
    std::iter::once(general).chain(at_points).collect()
}

/// The result at one of the finding's points, or in general for a point that is none of them.
pub fn at_point(instance: &Instance<'_>, finding: &Finding, point: &Assignment) -> Text {
    let question = &finding.question;
    let value = finding.values.iter().find(|value| value.point == *point);
    let told = |result: Result<Text>| {
        result.unwrap_or_else(|error| {
            text![&question.text, " is not answered: ", error.message(), "."]
        })
    };
    if let Some(roots) = value.map_or(&finding.roots, |value| &value.roots) {
        return told(roots.as_ref().map(statement).map_err(Clone::clone));
    }
    let asked = asked(instance, question);

    let (exact, decimal) = value.map_or((&finding.general, None), |value| {
        (&value.exact, value.decimal.as_deref())
    });
    told(
        exact
            .as_ref()
            .map(|exact| stated(&head(question, asked), exact, decimal, None))
            .map_err(Clone::clone),
    )
}

/// A question as a formula, or as it was typed where that needs a parameter's value.
pub fn asked(instance: &Instance<'_>, question: &Question) -> Expr {
    instance
        .query(question)
        .map_or_else(|_| Expr::Word(question.text.clone()), |query| query.formula)
}

/// A number with its decimal, for a table.
pub fn number(value: &Extended, digits: usize) -> Text {
    let Some(exact) = written(value) else {
        return "undefined".into();
    };
    let decimal = if let Extended::Finite(value) = value {
        decimal_of(value, digits)
    } else {
        None
    };
    match decimal {
        Some(decimal) if exact.to_string().len() > LONGEST_EXACT => {
            text!["about ", Expr::Decimal(decimal)]
        }
        _ => Verbatim(rounded(exact.into(), decimal.as_deref())).into(),
    }
}

/// A number as a formula. `None` is undefined.
pub fn written(value: &Extended) -> Option<Expr> {
    match value {
        Extended::Finite(value) => Some(plain(value)),
        Extended::Infinite => Some(Expr::Infinity),
        Extended::MinusInfinite => Some(-Expr::Infinity),
        Extended::Undefined => None,
    }
}
