//! A set of parameter values, as it is described.

use std::sync::{Arc, OnceLock};

use super::Signs;
use super::constraint::{Bound, Constraint, Fact, Range};
use super::linear::LinearSystem;
use crate::algebra::atom::Assignment;
use crate::algebra::{Cache, Poly, Relation, Symbol, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    pub(super) symbol: Symbol,
    /// The size, if this is a family.
    pub(super) family: Option<Value>,
    pub(super) range: Range,
}

/// A set of parameter values: a range for each symbol, cut down by constraints.
#[derive(Clone, Debug, Default)]
pub struct Domain {
    pub(super) declarations: Vec<Declaration>,
    pub(super) assumptions: Vec<Constraint>,
    /// Exponents, each with whether it is odd. Only case splits set these.
    pub(super) parities: Vec<(Value, bool)>,
    pub(super) knowledge: Arc<OnceLock<Arc<Knowledge>>>,
}

/// Equal as described. The same set may be described in other ways.
impl PartialEq for Domain {
    fn eq(&self, other: &Domain) -> bool {
        (&self.declarations, &self.assumptions, &self.parities)
            == (&other.declarations, &other.assumptions, &other.parities)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    Quick,
    /// Also factors, subdivides intervals and uses nonlinear facts.
    Thorough,
}

/// What follows from a domain's constraints. It is worked out when the first question is asked.
#[derive(Debug)]
pub struct Knowledge {
    pub(super) system: LinearSystem,
    /// The linear inequalities in triangular form, and the other facts as given.
    pub(super) facts: Vec<Fact>,
    pub(super) probes: [OnceLock<Option<Assignment>>; PROBES],
    pub(super) proved: Cache<(Poly, Effort), Signs>,
}

/// How many points are kept, at which signs can be seen to occur.
pub const PROBES: usize = 10;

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

    /// A copy whose description may be changed, since nothing is known of it yet.
    pub(super) fn afresh(&self) -> Domain {
        Domain {
            knowledge: Arc::default(),
            ..self.clone()
        }
    }

    pub(super) fn declaration(&self, symbol: &Symbol) -> Option<&Declaration> {
        self.declarations
            .iter()
            .find(|known| known.symbol == *symbol)
    }

    pub fn range(&self, symbol: &Symbol) -> Option<&Range> {
        Some(&self.declaration(symbol)?.range)
    }

    pub fn family_size(&self, family: &Symbol) -> Option<&Value> {
        self.declaration(family)?.family.as_ref()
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
                constraints.push(Constraint::new(
                    size - Value::from(members.len() as i64),
                    Relation::Equal,
                ));
                constraints.extend(members.iter().flat_map(|member| range.constraints(member)));
            } else if let Some(value) = assignment.symbols.get(symbol) {
                if symbol.is_integer() && value.is_rational() && !value.is_integer() {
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
            constraints.push(Constraint::new(
                value.substitute(assignment).ok()?,
                *relation,
            ));
        }
        for constraint in constraints {
            match constraint.value.sign() {
                Some(sign) if constraint.relation.accepts(sign) => {}
                Some(_) => return None,
                None => rest.assume(constraint),
            }
        }
        (!rest.is_empty()).then_some(rest)
    }
}
