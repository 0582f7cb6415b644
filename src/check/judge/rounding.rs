//! Rounded values: `≈` means right to the digits written.

use super::{Judge, Ruling};
use crate::algebra::{Expr, Rational, Value, whole};
use crate::check::feedback::{Kind, Mistake};
use crate::check::proof::{Evaluator, Finding, Goal, Test, Treat, World};
use crate::check::script::Claim;
use crate::document::text;
use crate::syntax::derivation::Sign;

/// `=` may stand for `≈` from this many significant digits on.
const FEWEST_DIGITS: usize = 3;

/// The digits of a number as written, and the size of a unit in their last place.
fn digits(expr: &Expr) -> Option<(usize, Rational)> {
    let text = match expr {
        Expr::Decimal(text) => text.clone(),
        Expr::Number(x) if x.is_integer() => x.to_string(),
        _ => return None,
    };
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let places = mantissa
        .split_once('.')
        .map_or(0, |(_, places)| places.len());
    let unit = Value::from(10)
        .powi(exponent.parse::<i64>().ok()? - places as i64)?
        .as_rational()?;
    Some((
        mantissa.replace('.', "").trim_start_matches('0').len(),
        unit,
    ))
}

/// Whether a formula is one number as written, perhaps with a sign, dots or a power of ten.
fn is_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Negative(size) => is_literal(size),
        Expr::Product(factors) => {
            matches!(&factors[..], [Expr::Decimal(_), Expr::Dots])
                || matches!(&factors[..], [Expr::Decimal(_), Expr::Power(ten, _)] if **ten == Expr::integer(10))
        }
        _ => digits(expr).is_some(),
    }
}

fn decimals<'a>(expr: &'a Expr, found: &mut Vec<&'a Expr>) {
    found.extend(
        matches!(expr, Expr::Decimal(_))
            .then_some(expr)
            .filter(|it| !found.contains(it)),
    );
    expr.children()
        .into_iter()
        .for_each(|part| decimals(part, found));
}

/// A rounded formula without its dots, and how far the exact value may lie from it on either side.
pub fn tolerance(rounded: &Expr, fewest_digits: usize) -> Option<(Expr, Test)> {
    let is_cut = is_literal(rounded) && rounded.any(&|part| *part == Expr::Dots);
    let plain = rounded.replace(&|part| match part {
        Expr::Product(factors) if is_cut => factors.first().cloned(),
        _ => None,
    });
    let mut inexact = Vec::new();
    decimals(&plain, &mut inexact);
    inexact.extend(
        (inexact.is_empty() && fewest_digits == 0 && digits(&plain).is_some()).then_some(&plain),
    );
    let value = plain.value().ok()?.as_rational()?;
    let mut slack = whole(0);
    for (number, (_, unit)) in inexact.into_iter().filter_map(|it| {
        Some((
            it,
            digits(it).filter(|(count, _)| *count >= fewest_digits || is_cut)?,
        ))
    }) {
        let moved = Expr::number(number.value().ok()?.as_rational()? + unit / whole(2));
        let change = plain
            .replace(&|part| (part == number).then(|| moved.clone()))
            .value()
            .ok()?
            .as_rational()?
            - &value;
        slack += change.clone().max(-change);
    }
    let above = if is_cut {
        &slack * whole(2)
    } else {
        slack.clone()
    };
    (slack > whole(0)).then(|| (plain.clone(), Test::Within(-slack, above)))
}

impl Judge<'_, '_, '_> {
    fn is_near(
        &self,
        exact: &Expr,
        rounded: &Expr,
        fewest_digits: usize,
        world: &World,
    ) -> Option<Finding> {
        let (rounded, test) = tolerance(rounded, fewest_digits)?;
        Some(
            self.context
                .decide(&Goal::new([exact, &rounded], test), world),
        )
    }

    /// Revises the finding for the exact equation, where either side is rounded.
    pub(super) fn rounded(
        &self,
        claim: &Claim,
        exactly: Finding,
        mut ruling: Ruling,
        world: &World,
    ) -> (Finding, Ruling) {
        let [left, right] = ruling.sides.clone();
        let earlier = claim.previous.and_then(|previous| {
            self.rulings[previous]
                .exact
                .clone()
                .filter(|_| !self.rulings[previous].is_false())
        });
        let is_about = claim.sign == Sign::About;
        let fewest = if is_about { 0 } else { FEWEST_DIGITS };
        // However it was reached, a rounded figure must be right for the exact value at the head of its chain.
        if let Some(exact) = earlier
            .as_ref()
            .filter(|_| matches!(right, Expr::Decimal(_)) || is_about)
            && let Some(near) = self.is_near(exact, &right, 0, world)
        {
            let follows = exactly.holds()
                || is_about
                || self
                    .is_near(&left, &right, 0, world)
                    .is_some_and(|it| it.holds());
            return (
                if follows { near } else { exactly },
                Ruling {
                    exact: earlier,
                    ..ruling
                },
            );
        }
        if exactly.holds() {
            return (
                exactly,
                Ruling {
                    exact: earlier,
                    ..ruling
                },
            );
        }
        // After `=`, a formula may be inexact only through figures that were given as roundings.
        let is_rounding = |part: &Expr| {
            self.rulings
                .iter()
                .any(|it| it.exact.is_some() && it.sides[1] == *part)
        };
        let is_own = |part: &Expr| {
            matches!(part, Expr::Decimal(_))
                && digits(part).is_some_and(|(count, _)| count >= fewest)
                && !is_rounding(part)
        };
        let may_round = is_about || is_literal(&right) || !right.any(&is_own);
        let forward = may_round
            .then(|| self.is_near(&left, &right, fewest, world))
            .flatten()
            .filter(|near| near.holds() || is_about && !is_literal(&left));
        let backward = || {
            self.is_near(&right, &left, fewest, world)
                .filter(|_| is_literal(&left) && claim.previous.is_none())
        };
        match forward.or_else(backward).or_else(|| {
            self.is_near(&left, &right, fewest, world)
                .filter(|_| is_about)
        }) {
            Some(near) if near.holds() || is_about => {
                if !is_about && !right.any(&|part| *part == Expr::Dots) {
                    ruling.note("It is rounded, so use ≈.");
                }
                (
                    near,
                    Ruling {
                        exact: earlier.or(Some(left)),
                        ..ruling
                    },
                )
            }
            None if is_about && matches!(exactly, Finding::Fails(_)) => (
                Finding::Open("an approximation can be checked only against a decimal".to_owned()),
                ruling,
            ),
            _ => (exactly, ruling),
        }
    }

    /// Whether a wrong figure is what an earlier rounded value gives.
    pub(super) fn early_rounding(
        &self,
        at: usize,
        ruling: &Ruling,
        world: &World,
    ) -> Option<Mistake> {
        let (rounded, Test::Within(low, high)) =
            tolerance(&ruling.sides[1], 0).filter(|_| is_literal(&ruling.sides[1]))?
        else {
            return None;
        };
        let head = &self.script.head(at).left[0];
        let evaluator = Evaluator::new(self.context, world, Treat::Known);
        let gives = |formula: &Expr| {
            evaluator
                .difference([formula, &rounded])
                .ok()
                .and_then(|gap| gap.as_rational())
                .is_some_and(|gap| low <= gap && gap <= high)
        };
        let formulas = || {
            (0..at)
                .filter(|&it| self.script.head(it).left[0] == *head)
                .map(|it| &self.rulings[it].sides[1])
        };
        let (source, _) = self
            .rulings
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, it)| it.exact.is_some())
            .take(20)
            .find(|(source, earlier)| {
                let exact = evaluator.number(&earlier.sides[0]).ok();
                let swap = |part: &Expr| {
                    (evaluator.number(part).ok() == exact).then(|| earlier.sides[1].clone())
                };
                self.script.claims[at].previous == Some(*source) && gives(&earlier.sides[1])
                    || formulas().any(|formula| gives(&formula.replace(&swap)))
            })?;
        let advice = text![format!(
            "The figure was spoilt by the rounding in line {}: keep exact values until the last step.",
            self.line(source)
        )];
        Some(Mistake {
            kind: Kind::EarlyRounding,
            advice,
            mended: None,
        })
    }
}
