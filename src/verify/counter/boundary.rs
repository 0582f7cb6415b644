//! Families of parameters whose range includes an end, such as `p[i]` in [0, 1].
//!
//! The proof is made inside the range. For each size of the game the answer is a rational function of the members,
//! which is continuous wherever the determinant of the equations is not 0, and so holds at those ends too.

use super::cases::ProvedRegion;
use super::conditions::ClosedFamily;
use super::equations::UniformInterval;
use crate::algebra::range::Constraint;
use crate::algebra::{Domain, Relation, SeriesKind, Symbol, Value};
use crate::equation::Measure;
use crate::model::counter::{CounterMove, RegionResult, Site, evaluate};
use crate::verify::Piecewise;

/// Where play can only go round one circle of all the positions or end, the chance that a round ends it. This is the
/// determinant of the equations.
pub fn round(domain: &Domain, spans: &[UniformInterval]) -> Option<Value> {
    let leg = |span: &UniformInterval| -> Option<(Site, Site, Value)> {
        let onward: Vec<&CounterMove> = span
            .moves
            .iter()
            .map(|(step, _)| step)
            .filter(|step| step.site().is_some())
            .collect();
        let (&[step], interval) = (&onward[..], &span.interval) else {
            return None;
        };
        let target = step.site()?;
        let (first, last) = match target.shift().filter(|_| target.family == interval.family) {
            Some(1) => (&interval.low, &interval.high),
            Some(-1) => (&interval.high, &interval.low),
            _ => Some((&interval.low, &interval.high)).filter(|_| interval.is_point())?,
        };
        let index = Symbol::integer("#j");
        let term = evaluate(&step.chance, &index.clone().into()).ok()?;
        let chance = Value::series_on(
            domain,
            SeriesKind::Product,
            &term,
            &index,
            &interval.low,
            &interval.high,
        )
        .ok()?;
        Some((interval.site(first.clone()), target.from(last), chance))
    };
    let mut legs = spans.iter().map(leg).collect::<Option<Vec<_>>>()?;
    let (start, mut site, mut chance) = legs.pop()?;
    while !legs.is_empty() {
        let (_, next, more) = legs.swap_remove(legs.iter().position(|(first, ..)| *first == site)?);
        (site, chance) = (next, chance * more);
    }
    (site == start).then(|| Value::one() - chance)
}

/// Extends an answer from inside the families' ranges to their ends, or else says that it is not claimed there.
pub fn extend(
    answer: &mut Piecewise,
    domain: &Domain,
    families: &[ClosedFamily],
    leaves: &[ProvedRegion],
    measure: &Measure,
) -> RegionResult<()> {
    let is_general = |round: &&Value| {
        leaves
            .iter()
            .all(|leaf| leaf.region.put(round).ok() == leaf.round && leaf.round.is_some())
    };
    if let (Some(round), Some(endless)) = (
        leaves[0].round.as_ref().filter(is_general),
        measure.where_endless(),
    ) {
        let never_ends = Constraint::new(round.clone(), Relation::Equal);
        answer.cases.insert(0, (vec![never_ends], endless));
        answer.nonzero = false;
        return Ok(());
    }
    for family in families {
        answer.valid_when.push(Constraint::new(
            clearance(domain, family)?,
            Relation::NotEqual,
        ));
    }
    Ok(())
}

/// A formula that is 0 exactly where some member lies at an end of its range.
fn clearance(domain: &Domain, family: &ClosedFamily) -> RegionResult<Value> {
    let index = Symbol::integer("#j");
    let member = Value::member(&family.name, vec![index.clone().into()]);
    let ends = family
        .range
        .constraints(&member)
        .into_iter()
        .filter(|end| end.relation.accepts(std::cmp::Ordering::Equal));
    let term: Value = ends.map(|end| end.value).product();
    Ok(Value::series_on(
        domain,
        SeriesKind::Product,
        &term,
        &index,
        &Value::one(),
        &family.size,
    )?)
}
