//! Rounded values: `≈` means right to the digits written.

use std::collections::BTreeSet;

use super::ruling::{Judge, Ruling};
use crate::algebra::{Expr, Rational, Value, whole};
use crate::check::claims::{Claim, parts};
use crate::check::feedback::{Mistake, MistakeKind};
use crate::check::proof::{Goal, Test, Validity};
use crate::check::region::CachedRegion;
use crate::syntax::derivation::Comparator;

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

/// A rounded formula without its dots, and how far the exact value may lie from it on either side.
pub fn tolerance(rounded: &Expr, fewest_digits: usize) -> Option<(Expr, Test)> {
    let is_cut = is_literal(rounded) && rounded.any(&|part| *part == Expr::Dots);
    let plain = rounded.replace(&|part| match part {
        Expr::Product(factors) if is_cut => factors.first().cloned(),
        _ => None,
    });
    let mut inexact: BTreeSet<&Expr> = parts(&plain)
        .filter(|part| matches!(part, Expr::Decimal(_)))
        .collect();
    inexact.extend(
        (inexact.is_empty() && fewest_digits == 0 && digits(&plain).is_some()).then_some(&plain),
    );
    let value = plain.value().ok()?.as_rational()?;
    let mut slack = whole(0);
    for number in inexact {
        let Some((_, unit)) = digits(number).filter(|(count, _)| *count >= fewest_digits || is_cut)
        else {
            continue;
        };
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
        region: &CachedRegion,
    ) -> Option<Validity> {
        let (rounded, test) = tolerance(rounded, fewest_digits)?;
        Some(
            self.context
                .decide(&Goal::new([exact, &rounded], test), region),
        )
    }

    /// Revises what was found of the exact equation, where either side is rounded.
    pub(super) fn rounded(
        &self,
        claim: &Claim,
        exactly: Validity,
        ruling: &mut Ruling,
        region: &CachedRegion,
    ) -> Validity {
        let [left, right] = ruling.sides.clone();
        let previous = claim.previous.map(|previous| &self.rulings[previous]);
        let earlier = previous
            .filter(|it| !it.is_false())
            .and_then(|it| it.exact.clone());
        let is_about = claim.sign == Comparator::About;
        let fewest = if is_about { 0 } else { FEWEST_DIGITS };
        // However it was reached, a rounded figure must be right for the exact value at the head of its chain.
        if let Some(exact) = earlier
            .as_ref()
            .filter(|_| matches!(right, Expr::Decimal(_)) || is_about)
            && let Some(near) = self.is_near(exact, &right, 0, region)
        {
            ruling.exact = earlier;
            let is_rounding = || {
                self.is_near(&left, &right, 0, region)
                    .is_some_and(|it| it.holds())
            };
            return if exactly.holds() || is_about || is_rounding() {
                near
            } else {
                exactly
            };
        }
        if exactly.holds() {
            ruling.exact = earlier;
            return exactly;
        }
        // After `=`, a formula may be inexact only through figures that were given as roundings.
        let is_rounding = |part: &Expr| {
            self.rulings
                .iter()
                .any(|it| it.exact.is_some() && it.sides[1] == *part)
        };
        let is_long = |part: &Expr| {
            matches!(part, Expr::Decimal(_)) && digits(part).is_some_and(|it| it.0 >= fewest)
        };
        let may_round = is_about
            || is_literal(&right)
            || !right.any(&|part| is_long(part) && !is_rounding(part));
        let forward = may_round
            .then(|| self.is_near(&left, &right, fewest, region))
            .flatten();
        let firm = forward
            .clone()
            .filter(|near| near.holds() || is_about && !is_literal(&left));
        let may_reverse = is_literal(&left) && claim.previous.is_none();
        let backward = || may_reverse.then(|| self.is_near(&right, &left, fewest, region))?;
        match firm.or_else(backward).or(forward.filter(|_| is_about)) {
            Some(near) if near.holds() || is_about => {
                if !is_about && !right.any(&|part| *part == Expr::Dots) {
                    ruling.note("It is rounded, so use ≈.");
                }
                ruling.exact = earlier.or(Some(left));
                near
            }
            None if is_about && matches!(exactly, Validity::Fails(_)) => {
                Validity::Open("an approximation can be checked only against a decimal".to_owned())
            }
            _ => exactly,
        }
    }

    /// Whether a wrong figure is what an earlier rounded value gives.
    pub(super) fn early_rounding(
        &self,
        at: usize,
        ruling: &Ruling,
        region: &CachedRegion,
    ) -> Option<Mistake> {
        let (rounded, test) =
            tolerance(&ruling.sides[1], 0).filter(|_| is_literal(&ruling.sides[1]))?;
        let (head, evaluator) = (self.derivation.head(at), self.context.evaluator(region));
        let gives = |it: &Expr| {
            evaluator
                .difference([it, &rounded])
                .is_ok_and(|gap| gap.is_rational() && test.accepts(&gap))
        };
        let formulas = || {
            (0..at)
                .filter(|&it| self.derivation.head(it) == head)
                .map(|it| &self.rulings[it].sides[1])
        };
        let source = (0..at)
            .rev()
            .filter(|&it| self.rulings[it].exact.is_some())
            .take(20)
            .find(|&source| {
                let [exact, figure] = self.rulings[source].sides();
                let exact = evaluator.number(exact).ok();
                let swap =
                    |part: &Expr| (evaluator.number(part).ok() == exact).then(|| figure.clone());
                self.claims[at].previous == Some(source) && gives(figure)
                    || formulas().any(|it| gives(&it.replace(&swap)))
            })?;
        let line = self.line(source);
        let advice = format!("The figure was spoilt by the rounding in line {line}: keep exact values until the last step.").into();
        Some(Mistake {
            kind: MistakeKind::EarlyRounding,
            advice,
            mended: None,
        })
    }
}
