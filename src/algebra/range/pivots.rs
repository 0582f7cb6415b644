//! The places at which it may help to cut a domain.

use super::domain::Effort;
use super::power::with_joined_powers;
use super::prover::is_plain;
use super::{Constraint, Domain};
use crate::algebra::atom::{Assignment, AtomKind};
use crate::algebra::{Atom, Function, Relation, Symbol, Value};
use crate::sort::Arrange;

impl Domain {
    /// The assignment that an equation amounts to, if it can be solved for a symbol.
    pub(super) fn solved(&self, given: &Constraint) -> Option<Assignment> {
        if given.relation != Relation::Equal {
            return None;
        }
        let poly = given.value.numerator().primitive().1;
        let mut atoms = poly.atoms().to_vec();
        atoms.arrange_by_key(|atom| (!atom.is_integer(), self.rank(atom)));
        atoms.iter().rev().find_map(|atom| {
            let symbol = atom.as_symbol()?;
            let [rest, slope] = &poly.coefficients(atom)[..] else {
                return None;
            };
            let value = Value::from(-rest).checked_div(&slope.clone().into())?;
            let fits = !symbol.is_integer() || value.is_integer() || value.is_rational();
            (fits && !value.mentions(symbol) && !self.prover(Effort::Quick).poly(slope).zero)
                .then(|| Assignment::of(symbol, &value))
        })
    }

    /// Values whose signs are open and bear on that of `value`, the likeliest to help first.
    pub(super) fn pivots(&self, value: &Value) -> Vec<Value> {
        let (mut atoms, symbols) = (value.atoms(), value.symbols());
        atoms.extend(
            with_joined_powers(&value.numerator())
                .iter()
                .flat_map(|joined| joined.atoms())
                .cloned(),
        );
        let excluded = self
            .assumptions
            .iter()
            .filter(|given| given.relation == Relation::NotEqual);
        let mut pivots: Vec<Value> = excluded
            .map(|given| given.value.clone())
            .filter(|other| !other.symbols().is_disjoint(&symbols))
            .collect();
        pivots.retain(is_plain);
        pivots.extend(
            atoms
                .iter()
                .enumerate()
                .flat_map(|(place, atom)| turning_points(atom, &atoms[..place])),
        );
        let prover = self.prover(Effort::Quick);
        pivots.retain(|pivot| prover.value(pivot).is_mixed());
        let (wholes, reals): (Vec<_>, Vec<_>) = symbols.into_iter().partition(Symbol::is_integer);
        for symbol in reals.into_iter().chain(wholes) {
            let atom = Atom::symbol(symbol);
            let bounds = prover.bounds(&atom, &[]);
            let ends = bounds
                .low
                .iter()
                .chain(&bounds.high)
                .filter(|end| end.included);
            pivots.extend(ends.map(|end| Value::from(atom.clone()) - &end.value));
        }
        pivots.retain(|pivot| !prover.value(pivot).is_settled());
        pivots
    }
}

/// Where an atom changes its behaviour, or its order with one of `others`.
fn turning_points(atom: &Atom, others: &[Atom]) -> Vec<Value> {
    match atom.kind() {
        AtomKind::Power(base, exponent) => {
            let mut points = vec![
                base.clone(),
                base - Value::one(),
                base + Value::one(),
                exponent.clone(),
            ];
            for other in others {
                if let AtomKind::Power(other_base, other_exponent) = other.kind() {
                    points.extend([base - other_base, base + other_base]);
                    points.extend((base == other_base).then(|| exponent - other_exponent));
                }
            }
            points
        }
        AtomKind::Call(Function::Abs, arguments) => arguments.clone(),
        AtomKind::Call(Function::Min | Function::Max, arguments) => arguments
            .windows(2)
            .map(|pair| &pair[0] - &pair[1])
            .collect(),
        _ => Vec::new(),
    }
}
