//! Proves the whole solution set of an equation in one parameter.
//!
//! The range is cut into regions on which one formula applies. On each, proposed factors must multiply to
//! the formula's numerator, and each factor's roots must account for it. A root is kept where it meets
//! the region's constraints.

mod admit;
mod factor;
#[cfg(test)]
mod tests;
mod whole;

use super::{Piecewise, Verified};
use crate::algebra::atom::AtomKind;
use crate::algebra::range::Constraint;
use crate::algebra::roots::RealRoot;
use crate::algebra::{Atom, Domain, Function, Poly, Relation, Symbol, Value};
use crate::error::{Error, Result};

const MOST_REGIONS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Root {
    Exact(Value),
    /// A root of this polynomial that was given no form in square roots.
    Isolated(Poly, RealRoot),
    /// Every value in the range.
    Any,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub root: Root,
    /// It is a solution just where all the constraints of one of these lists hold.
    pub when: Vec<Vec<Constraint>>,
}

/// Why a root of a numerator does not solve the equation.
#[derive(Clone, Debug)]
pub enum Fault {
    OutOfRange,
    NotWhole,
    /// The numerator stands for the equation only where this holds.
    Fails(Constraint),
}

#[derive(Clone, Debug, Default)]
pub struct Solutions {
    pub solutions: Vec<Solution>,
    /// Roots of a numerator that are nowhere solutions, each with the reason.
    pub rejected: Vec<(Root, Fault)>,
    /// Nothing is claimed where one of these fails.
    pub valid_when: Vec<Constraint>,
}

/// A proposed factor, with whatever real roots were found in closed form.
#[derive(Clone, Debug)]
pub struct Factor {
    pub poly: Poly,
    pub multiplicity: u32,
    pub roots: Vec<Value>,
}

/// Splits a polynomial. It is not trusted.
pub type Splitter<'a> = &'a dyn Fn(&Poly) -> Vec<Factor>;

/// All the values of `unknown` in `domain` at which `difference` is 0.
pub fn solutions(
    domain: &Domain,
    unknown: &Symbol,
    difference: &Verified<Piecewise>,
    split: Splitter<'_>,
) -> Result<Verified<Solutions>> {
    let (claimed, valid_when) = (&difference.valid_when, difference.valid_when.clone());
    let (own, foreign): (Vec<_>, Vec<_>) = claimed
        .iter()
        .cloned()
        .partition(|given| given.value.mentions(unknown));
    let domain = foreign
        .into_iter()
        .fold(domain.clone(), |domain, given| domain.assuming(given));
    let limits = domain
        .constraints()
        .into_iter()
        .filter(|given| given.value.mentions(unknown))
        .collect();
    let found = Solutions {
        valid_when,
        ..Solutions::default()
    };
    let mut search = Search {
        domain,
        unknown,
        atom: Atom::symbol(unknown.clone()),
        limits,
        split,
        found,
    };
    let mut open = vec![own];
    for (when, value) in difference
        .cases
        .iter()
        .map(|(when, value)| (&when[..], value))
        .chain([(&[][..], &difference.general)])
    {
        for region in &open {
            // An infinite or undefined difference is not 0, and any other number may stand for it.
            search.formula(
                value.finite().unwrap_or(&Value::one()),
                [&region[..], when].concat(),
            )?;
        }
        open = open
            .iter()
            .flat_map(|region| outside(region, when))
            .filter(|region| search.within(region).is_some())
            .collect();
        if open.len() > MOST_REGIONS {
            return Err(Error::no_answer(
                "the equation has too many special cases to be solved in general",
            ));
        }
    }
    search.absorb_exceptions();
    let Solutions {
        solutions,
        rejected,
        ..
    } = &mut search.found;
    rejected.retain(|(root, _)| solutions.iter().all(|solution| solution.root != *root));
    Ok(Verified(search.found))
}

/// The parts of `region` in which the first, or else the second, … of `when` fails.
fn outside(region: &[Constraint], when: &[Constraint]) -> Vec<Vec<Constraint>> {
    let part = |(place, failed): (usize, &Constraint)| {
        [
            region,
            &when[..place],
            &[compared(failed.value.clone(), failed.relation.negated())],
        ]
        .concat()
    };
    when.iter().enumerate().map(part).collect()
}

fn compared(value: Value, relation: Relation) -> Constraint {
    Constraint { value, relation }
}

struct Search<'a> {
    domain: Domain,
    unknown: &'a Symbol,
    atom: Atom,
    /// The domain's constraints on the unknown.
    limits: Vec<Constraint>,
    split: Splitter<'a>,
    found: Solutions,
}

impl Search<'_> {
    /// `None` if the region is proved empty.
    fn within(&self, region: &[Constraint]) -> Option<Domain> {
        let domain = region.iter().fold(self.domain.clone(), |domain, given| {
            domain.assuming(given.clone())
        });
        (!domain.is_empty()).then_some(domain)
    }

    fn formula(&mut self, value: &Value, mut region: Vec<Constraint>) -> Result<()> {
        let Some(domain) = self.within(&region) else {
            return Ok(());
        };
        let is_equation = |given: &Constraint| {
            given.relation == Relation::Equal && given.value.mentions(self.unknown)
        };
        if let Some(place) = region.iter().position(is_equation) {
            // A special case at given values of the unknown: those values are the only candidates.
            let pin = region.remove(place).value.numerator();
            region.push(compared(value.clone(), Relation::Equal));
            return self.polynomial(&pin, &region);
        }
        let divisors = value
            .denominator_factors()
            .1
            .into_iter()
            .map(|(factor, _)| Value::from(factor));
        let doubtful = divisors.filter(|divisor| !domain.proves(divisor, Relation::NotEqual));
        region.extend(doubtful.map(|divisor| compared(divisor, Relation::NotEqual)));
        self.polynomial(&value.numerator(), &region)
    }

    fn polynomial(&mut self, poly: &Poly, region: &[Constraint]) -> Result<()> {
        if poly.is_zero() {
            return self.admit(Root::Any, region);
        }
        if let Some((squared, more)) = self.squared(poly) {
            return self.polynomial(&squared, &[region, &more].concat());
        }
        let factors = (self.split)(poly);
        let product = factors
            .iter()
            .fold(Poly::constant(1.into()), |all, factor| {
                &all * &factor.poly.pow(factor.multiplicity)
            });
        if product.is_zero()
            || product.primitive().1 != poly.primitive().1
            || factors.iter().any(|f| f.multiplicity == 0)
        {
            return Err(Error::unverified(
                "the factors of the equation do not multiply back to it",
            ));
        }
        factors
            .iter()
            .try_for_each(|factor| self.factor(factor, region))
    }

    /// a + b√d is 0 just where a² = b²d, ab ≤ 0 and d ≥ 0. An absolute value is the root of a square.
    fn squared(&self, poly: &Poly) -> Option<(Poly, [Constraint; 2])> {
        poly.atoms()
            .iter()
            .filter(|atom| atom.mentions(self.unknown))
            .find_map(|atom| {
                let square = match atom.kind() {
                    AtomKind::Sqrt(radicand) => Value::from(radicand.clone()),
                    AtomKind::Call(Function::Abs, inner) => inner.first()?.powi(2)?,
                    _ => return None,
                };
                if poly.atoms().iter().any(|other| {
                    other
                        .arguments()
                        .iter()
                        .any(|part| part.any_atom(&|inner| inner == atom))
                }) {
                    return None;
                }
                let mut parts = [Value::zero(), Value::zero()];
                for (power, coefficient) in poly.coefficients(atom).into_iter().enumerate() {
                    parts[power % 2] = &parts[power % 2]
                        + Value::from(coefficient) * square.powi(power as i64 / 2)?;
                }
                let [a, b] = &parts;
                let more = [
                    compared(a * b, Relation::LessOrEqual),
                    compared(square.clone(), Relation::GreaterOrEqual),
                ];
                Some(((a * a - b * b * square).numerator(), more))
            })
    }

    fn needs_values(&self, why: &str) -> Error {
        self.refusal(why)
            .with_hint("give the other parameters values, with an `at` line or --at")
    }

    fn refusal(&self, why: &str) -> Error {
        Error::no_answer(format!(
            "the equation cannot be solved for {}: {why}",
            self.unknown.name()
        ))
    }
}
