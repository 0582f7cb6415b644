//! The part of the parameters' range that a claim speaks of.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::algebra::atom::Assignment;
use crate::algebra::range::{Constraint, Range};
use crate::algebra::{Domain, Symbol, Value};
use crate::verify::Region;

/// Values for some parameters and indices, and the range of the others.
#[derive(Clone)]
pub struct World(Rc<Extent>);

/// A class's derivations ask the same few things of the same few worlds, so the answers are kept.
pub struct Extent {
    pub pins: Assignment,
    pub domain: Domain,
    parts: RefCell<BTreeMap<Step, Option<World>>>,
    decided: RefCell<BTreeMap<Constraint, Option<bool>>>,
}

/// A way from a world to another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step {
    Narrow(Vec<Constraint>),
    Pin(Assignment),
    Near(Assignment),
    /// A free index, and whether it may be negative.
    Index(Symbol, bool),
}

impl std::ops::Deref for World {
    type Target = Extent;
    fn deref(&self) -> &Extent {
        &self.0
    }
}

/// Why a formula has no one value in a world.
#[derive(Clone, Debug)]
pub enum Halt {
    /// It depends on whether these all hold.
    Split(Vec<Constraint>),
    /// It names a position that the game does not have.
    Absent,
    /// The free indices must be given values first.
    NeedsIndices,
    Fault(Fault),
    /// It cannot be told, for this reason.
    Open(String),
}

/// A step that is a mistake whatever its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    DividesByZero,
    SubtractsInfinity,
}

impl World {
    pub fn new(pins: Assignment, domain: Domain) -> World {
        World(Rc::new(Extent {
            pins,
            domain,
            parts: RefCell::default(),
            decided: RefCell::default(),
        }))
    }

    pub fn at(point: Assignment) -> World {
        World::new(point, Domain::default())
    }

    /// The same, with a value put for a symbol whatever its range says.
    pub fn forcing(&self, symbol: &Symbol, value: Value) -> World {
        let mut pins = self.pins.clone();
        pins.symbols.insert(symbol.clone(), value);
        World::new(pins, self.domain.clone())
    }

    pub fn declaring(&self, symbol: &Symbol, range: Range) -> World {
        let mut domain = self.domain.clone();
        domain.declare(symbol.clone(), range);
        World::new(self.pins.clone(), domain)
    }

    pub(super) fn part(&self, step: Step, make: impl FnOnce() -> Option<World>) -> Option<World> {
        if let Some(known) = self.parts.borrow().get(&step) {
            return known.clone();
        }
        let made = make();
        self.parts.borrow_mut().insert(step, made.clone());
        made
    }

    pub fn put(&self, value: &Value) -> Result<Value, Halt> {
        value.substitute(&self.pins).map_err(Halt::from)
    }

    /// Whether all the constraints hold here. Their symbols must not be pinned.
    pub fn holds(&self, constraints: &[Constraint]) -> Result<bool, Halt> {
        let mut open = Vec::new();
        for constraint in constraints {
            match self.decide(constraint) {
                Some(true) => {}
                Some(false) => return Ok(false),
                None => open.push(constraint.clone()),
            }
        }
        if open.is_empty() {
            Ok(true)
        } else {
            Err(Halt::Split(open))
        }
    }

    pub fn decide(&self, constraint: &Constraint) -> Option<bool> {
        let Constraint { value, relation } = constraint;
        if let Some(sign) = value.sign() {
            return Some(relation.accepts(sign));
        }
        if let Some(known) = self.decided.borrow().get(constraint) {
            return *known;
        }
        let decision = self.domain.decide(value, *relation).or_else(|| {
            let mut assumed = self
                .domain
                .constraints()
                .into_iter()
                .filter(|known| known.value == *value);
            assumed
                .find(|known| [*relation, relation.negated()].contains(&known.relation))
                .map(|known| known.relation == *relation)
        });
        self.decided
            .borrow_mut()
            .insert(constraint.clone(), decision);
        decision
    }

    /// `None` if no point is left.
    pub fn narrowed(&self, constraints: &[Constraint]) -> Option<World> {
        self.part(Step::Narrow(constraints.to_vec()), || {
            let region = Region::new(&self.domain, constraints)?;
            Some(World::new(self.joined(&region.pins)?, region.domain))
        })
    }

    /// The parts into which the constraints cut the world: where all hold, and where each is the first to fail.
    pub fn split(&self, constraints: &[Constraint]) -> Vec<World> {
        self.failing(constraints)
            .into_iter()
            .chain(self.narrowed(constraints))
            .collect()
    }

    pub(super) fn failing(&self, constraints: &[Constraint]) -> Vec<World> {
        let failing = (0..constraints.len()).map(|at| {
            let denied = Constraint {
                relation: constraints[at].relation.negated(),
                ..constraints[at].clone()
            };
            [&constraints[..at], &[denied]].concat()
        });
        failing.filter_map(|part| self.narrowed(&part)).collect()
    }

    pub fn pinned(&self, more: &Assignment) -> Option<World> {
        self.part(Step::Pin(more.clone()), || {
            Some(World::new(self.joined(more)?, self.domain.at(more)?))
        })
    }

    fn joined(&self, more: &Assignment) -> Option<Assignment> {
        let mut pins = self.pins.clone();
        for value in pins.symbols.values_mut() {
            *value = value.substitute(more).ok()?;
        }
        more.symbols.iter().for_each(|(symbol, value)| {
            _ = pins.symbols.entry(symbol.clone()).or_insert(value.clone())
        });
        more.families.iter().for_each(|(name, members)| {
            _ = pins.families.entry(name.clone()).or_insert(members.clone())
        });
        Some(pins)
    }

    /// One point of the world: `point`, as far as that agrees with it.
    pub fn near(
        &self,
        point: &Assignment,
        is_parameter: impl Fn(&Symbol) -> bool,
    ) -> Option<World> {
        self.part(Step::Near(point.clone()), || {
            self.nearest(point, is_parameter)
                .map(|it| World::new(it.pins.clone(), it.domain.clone()))
        })
    }

    fn nearest(&self, point: &Assignment, is_parameter: impl Fn(&Symbol) -> bool) -> Option<World> {
        let mut world = self.clone();
        for (symbol, value) in point
            .symbols
            .iter()
            .filter(|(symbol, _)| !self.pins.symbols.contains_key(symbol))
        {
            world = world
                .pinned(&Assignment::of(symbol, value))
                .unwrap_or(world);
        }
        let families = Assignment {
            families: point.families.clone(),
            ..Assignment::default()
        };
        if !families.families.is_empty() {
            world = world.pinned(&families).unwrap_or(world);
        }
        if point
            .symbols
            .keys()
            .all(|it| world.pins.symbols.contains_key(it))
            && point.families.len() == world.pins.families.len()
        {
            return Some(world);
        }
        let mut rest = world.domain.samples(1).pop()?;
        rest.symbols.retain(|symbol, _| is_parameter(symbol));
        world.pinned(&rest)
    }

    /// Every way to give the open indices values from `low` to `high`.
    pub fn instances(&self, indices: &BTreeSet<Symbol>, (low, high): (i64, i64)) -> Vec<World> {
        let open = indices
            .iter()
            .filter(|index| !self.pins.symbols.contains_key(index));
        open.fold(vec![self.clone()], |worlds, index| {
            crate::budget::charge(5000 * worlds.len() as u64 * high.abs_diff(low));
            let pin = |world: &World, at: i64| world.pinned(&Assignment::of(index, &at.into()));
            worlds
                .iter()
                .flat_map(|world| (low..=high).filter_map(move |at| pin(world, at)))
                .collect()
        })
    }
}

impl From<crate::algebra::atom::Undefined> for Halt {
    fn from(undefined: crate::algebra::atom::Undefined) -> Halt {
        use crate::algebra::atom::Undefined::{DivisionByZero, NotAValue, OutOfRange};
        match undefined {
            DivisionByZero => Halt::Fault(Fault::DividesByZero),
            OutOfRange(reason) => Halt::Open(reason),
            NotAValue => Halt::Open("part of it is not a number".to_owned()),
        }
    }
}
