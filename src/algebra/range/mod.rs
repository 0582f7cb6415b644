//! Where the parameters lie, and the signs of values there.
//!
//! Every rule here only rules signs out, so the results of different rules may be intersected.

mod atoms;
mod bernstein;
mod cases;
mod line;
mod linear;
mod pivots;
mod power;
mod prover;
mod sample;
mod signs;
#[cfg(test)]
mod soundness;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod zeros;

use std::sync::{Arc, OnceLock};

pub use prover::remembering;
pub use signs::Signs;

use super::atom::Assignment;
use super::{Poly, Relation, Symbol, Value};
use crate::budget::{self, Work};
use prover::{Effort, Knowledge};

/// The work allowed for each of the two tries at a sign, beyond what the size of the value earns.
const ALLOWANCE: Work = 30_000_000;
const ALLOWANCE_PER_TERM: Work = 200_000;

/// One end of a range.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bound {
    pub value: Value,
    pub included: bool,
}

/// The range of a symbol, or of every member of a family. A missing end is infinite.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: Option<Bound>,
    pub high: Option<Bound>,
}

impl Range {
    /// From `low` to `high`, both included.
    pub fn closed(low: Value, high: Value) -> Range {
        Range {
            low: Some(Bound {
                value: low,
                included: true,
            }),
            high: Some(Bound {
                value: high,
                included: true,
            }),
        }
    }

    /// What it takes for `value` to lie in the range.
    pub fn constraints(&self, value: &Value) -> Vec<Constraint> {
        let above = |value, included| Constraint {
            value,
            relation: if included {
                Relation::GreaterOrEqual
            } else {
                Relation::Greater
            },
        };
        let low = self
            .low
            .iter()
            .map(|low| above(value - &low.value, low.included));
        low.chain(
            self.high
                .iter()
                .map(|high| above(&high.value - value, high.included)),
        )
        .collect()
    }

    fn at(&self, assignment: &Assignment) -> Range {
        let end = |end: &Option<Bound>| {
            let end = end.as_ref()?;
            Some(Bound {
                value: end.value.substitute(assignment).ok()?,
                included: end.included,
            })
        };
        Range {
            low: end(&self.low),
            high: end(&self.high),
        }
    }
}

/// `value` stands in `relation` to 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Constraint {
    pub value: Value,
    pub relation: Relation,
}

impl Constraint {
    pub fn new(value: Value, relation: Relation) -> Constraint {
        Constraint { value, relation }
    }
}

/// `poly` takes only these signs.
#[derive(Clone, Debug)]
struct Fact {
    poly: Poly,
    signs: Signs,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Declaration {
    symbol: Symbol,
    /// The size, if this is a family.
    family: Option<Value>,
    range: Range,
}

/// A set of parameter values: a range for each symbol, cut down by constraints.
#[derive(Clone, Debug, Default)]
pub struct Domain {
    declarations: Vec<Declaration>,
    assumptions: Vec<Constraint>,
    /// Exponents, each with whether it is odd. Only case splits set these.
    parities: Vec<(Value, bool)>,
    knowledge: Arc<OnceLock<Arc<Knowledge>>>,
}

/// Equal as described. The same set may be described in other ways.
impl PartialEq for Domain {
    fn eq(&self, other: &Domain) -> bool {
        (&self.declarations, &self.assumptions, &self.parities)
            == (&other.declarations, &other.assumptions, &other.parities)
    }
}

impl Domain {
    /// The ends may use other symbols.
    pub fn declare(&mut self, symbol: Symbol, range: Range) {
        self.add(Declaration {
            symbol,
            family: None,
            range,
        });
    }

    /// Declares `family[1]` to `family[size]`.
    pub fn declare_family(&mut self, family: Symbol, size: Value, range: Range) {
        self.add(Declaration {
            symbol: family,
            family: Some(size),
            range,
        });
    }

    /// A second declaration of a symbol replaces the first.
    fn add(&mut self, declaration: Declaration) {
        self.knowledge = Arc::default();
        match self
            .declarations
            .iter_mut()
            .find(|known| known.symbol == declaration.symbol)
        {
            Some(known) => *known = declaration,
            None => self.declarations.push(declaration),
        }
    }

    pub fn assume(&mut self, constraint: Constraint) {
        if !self.assumptions.contains(&constraint) {
            self.knowledge = Arc::default();
            self.assumptions.push(constraint);
        }
    }

    pub fn assuming(&self, constraint: Constraint) -> Domain {
        let mut domain = self.clone();
        domain.assume(constraint);
        domain
    }

    pub fn range(&self, symbol: &Symbol) -> Option<&Range> {
        self.declarations
            .iter()
            .find(|known| known.symbol == *symbol)
            .map(|known| &known.range)
    }

    pub fn family_size(&self, family: &Symbol) -> Option<&Value> {
        self.declarations
            .iter()
            .find(|known| known.symbol == *family)?
            .family
            .as_ref()
    }

    /// The assumptions, and the ranges of the symbols that are not families.
    pub fn constraints(&self) -> Vec<Constraint> {
        let single = self
            .declarations
            .iter()
            .filter(|known| known.family.is_none());
        let ranges = single.flat_map(|known| known.range.constraints(&known.symbol.clone().into()));
        ranges.chain(self.assumptions.iter().cloned()).collect()
    }

    /// The domain without `symbol`, and without the constraints that mention it.
    pub fn without(&self, symbol: &Symbol) -> Domain {
        let mut rest = Domain::default();
        let free = |end: &Option<Bound>| end.clone().filter(|end| !end.value.mentions(symbol));
        for known in self
            .declarations
            .iter()
            .filter(|known| known.symbol != *symbol)
        {
            let range = Range {
                low: free(&known.range.low),
                high: free(&known.range.high),
            };
            rest.declarations.push(Declaration {
                range,
                ..known.clone()
            });
        }
        rest.assumptions.extend(
            self.assumptions
                .iter()
                .filter(|given| !given.value.mentions(symbol))
                .cloned(),
        );
        rest
    }

    /// What is left for the other symbols once some have values. `None` if that is proved to be nothing.
    pub fn at(&self, assignment: &Assignment) -> Option<Domain> {
        let (mut rest, mut constraints) = (Domain::default(), Vec::new());
        for Declaration {
            symbol,
            family,
            range,
        } in &self.declarations
        {
            let range = range.at(assignment);
            let family = family
                .as_ref()
                .map(|size| size.substitute(assignment))
                .transpose()
                .ok()?;
            if let (Some(size), Some(members)) = (&family, assignment.families.get(symbol)) {
                constraints.push(Constraint {
                    value: size - Value::from(members.len() as i64),
                    relation: Relation::Equal,
                });
                constraints.extend(members.iter().flat_map(|member| range.constraints(member)));
            } else if let Some(value) = assignment.symbols.get(symbol) {
                if symbol.is_integer()
                    && value
                        .as_rational()
                        .is_some_and(|number| !number.is_integer())
                {
                    return None;
                }
                constraints.extend(range.constraints(value));
            } else {
                rest.declarations.push(Declaration {
                    symbol: symbol.clone(),
                    family,
                    range,
                });
            }
        }
        for Constraint { value, relation } in &self.assumptions {
            constraints.push(Constraint {
                value: value.substitute(assignment).ok()?,
                relation: *relation,
            });
        }
        for constraint in constraints {
            match constraint.value.as_rational() {
                Some(number) if constraint.relation.accepts(number.numer().cmp(&0.into())) => {}
                Some(_) => return None,
                None => rest.assume(constraint),
            }
        }
        (!rest.is_empty()).then_some(rest)
    }

    /// True only if the domain is proved to hold no point.
    pub fn is_empty(&self) -> bool {
        budget::attempt(ALLOWANCE, || {
            self.prover(Effort::Quick).is_empty() || self.has_false_assumption()
        })
        .unwrap_or(false)
    }

    /// True only if every point of this domain is proved to meet all that `wider` requires.
    pub fn is_within(&self, wider: &Domain) -> bool {
        let holds = |given: &Constraint| {
            self.assumptions.contains(given) || self.proves(&given.value, given.relation)
        };
        let is_met = |wanted: &Declaration| {
            self.declarations.contains(wanted)
                || wanted.family.is_none()
                    && wanted
                        .range
                        .constraints(&wanted.symbol.clone().into())
                        .iter()
                        .all(holds)
        };
        wider.declarations.iter().all(is_met) && wider.assumptions.iter().all(holds)
    }

    /// The signs of `value` wherever it is defined in the domain. Sound, and as sharp as it can be.
    pub fn signs(&self, value: &Value) -> Signs {
        self.signs_until(value, Signs::is_settled, |_| true)
    }

    /// `Some(true)` if `value` stands in `relation` to 0 on the whole domain, `Some(false)` if it does nowhere.
    pub fn decide(&self, value: &Value, relation: Relation) -> Option<bool> {
        let verdict = |signs: Signs| {
            [true, false].into_iter().find(|&holds| {
                signs.within(if holds { relation } else { relation.negated() }.into())
            })
        };
        let decisive = |signs| verdict(signs).is_some();
        verdict(self.signs_until(value, decisive, decisive))
    }

    /// Whether `value` is proved to stand in `relation` to 0 on the whole domain.
    pub fn proves(&self, value: &Value, relation: Relation) -> bool {
        let holds = |signs: Signs| signs.within(relation.into());
        holds(self.signs_until(value, holds, holds))
    }

    /// Tries harder only if the quick rules leave more signs than are `enough`, and those seen at a few points
    /// leave it `hopeful`.
    fn signs_until(
        &self,
        value: &Value,
        enough: impl Fn(Signs) -> bool,
        hopeful: impl Fn(Signs) -> bool,
    ) -> Signs {
        if let Some(number) = value.as_rational() {
            return number.numer().cmp(&0.into()).into();
        }
        let factors = value.denominator_factors().1;
        let terms = value.numerator().term_count()
            + factors
                .iter()
                .map(|(factor, _)| factor.term_count())
                .sum::<usize>();
        let allowance = ALLOWANCE + ALLOWANCE_PER_TERM * terms as Work;
        let quick = budget::attempt(allowance, || self.prover(Effort::Quick).joined(value))
            .unwrap_or(Signs::ANY);
        if enough(quick) {
            return quick;
        }
        let search = || {
            if self.is_exact_for(value) {
                return quick;
            }
            let near = self.around(value);
            if hopeful(near.seen(value, quick, &hopeful)) {
                near.searched(value)
            } else {
                quick
            }
        };
        quick & budget::attempt(allowance, search).unwrap_or(Signs::ANY)
    }
}
