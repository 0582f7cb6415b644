//! The game's proved values, each worked out once however many derivations ask for it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::put::put;
use super::vocabulary::vocabulary;
use super::{Catalogue, Named, Slot};
use crate::algebra::atom::Assignment;
use crate::algebra::range::Constraint;
use crate::algebra::{Symbol, Value};
use crate::budget::{self, Work};
use crate::check::proof::{Halt, World};
use crate::error::Result;
use crate::model::{Game, Instance, Quantity, Query, Question, Statistic};
use crate::solve::roots::{self, ShownRoot};
use crate::solve::{Solver, counter};
use crate::source::Span;
use crate::syntax::derivation::Vocabulary;
use crate::verify::{Extended, Piecewise, Verified};

/// Nobody works a larger game by hand, and an endless one is given up sooner.
const MOST_STATES: usize = 250_000;
const ALLOWANCE: Work = 8_000_000_000;

type Known = std::result::Result<Rc<Verified<Piecewise>>, String>;

/// Values that are plain numbers, by the quantity, its subscript and the point.
type Numbers = FxHashMap<(Quantity, Option<Value>, Assignment), Extended>;

pub struct Truth<'g> {
    pub game: &'g Game,
    /// The game with every parameter open.
    pub instance: Instance<'g>,
    pub whole: World,
    pub vocabulary: Vocabulary,
    /// What the game asks, in order; for an equation, each quantity in it. Then come the parts of the questions that
    /// do arithmetic on quantities, for which a derivation may solve on its way.
    pub goals: Vec<Named>,
    asked: usize,
    /// Each `solve … for` line, with its left side less its right.
    pub equations: Vec<(Question, Named)>,
    /// The `at` points, at which a special result is an answer.
    pub points: Vec<Assignment>,
    pub(super) solver: RefCell<Solver<'g>>,
    in_range: RefCell<BTreeMap<Assignment, bool>>,
    numbers: RefCell<Numbers>,
    known: RefCell<FxHashMap<(Quantity, Assignment), Known>>,
    catalogues: RefCell<BTreeMap<Assignment, std::result::Result<Rc<Catalogue>, String>>>,
}

impl<'g> Truth<'g> {
    pub fn new(game: &'g Game, points: Vec<Assignment>, max_states: usize) -> Result<Truth<'g>> {
        let (instance, max_states) = (
            game.at(&Assignment::default())?,
            max_states.min(MOST_STATES),
        );
        let questions = match &game.questions[..] {
            [] => instance.outcome_questions().or_else(|_| {
                game.at(&game.domain.samples(1).pop().unwrap_or_default())?
                    .outcome_questions()
            })?,
            asked => asked.to_vec(),
        };
        let (mut goals, mut on_the_way, mut equations) = (Vec::new(), Vec::new(), Vec::new());
        for question in &questions {
            let named = Named {
                text: question.text.clone(),
                query: instance.query(question)?,
            };
            let parts = named.query.quantities.iter().map(|part| Named {
                text: part.0.to_string(),
                query: Query {
                    formula: part.0.clone(),
                    quantities: vec![part.clone()],
                },
            });
            if question.solve_for.is_some() {
                goals.extend(parts);
                equations.push((question.clone(), named));
            } else {
                on_the_way.extend(parts.filter(|part| part.query.formula != named.query.formula));
                goals.push(named);
            }
        }
        let asked = goals.len();
        goals.extend(on_the_way);
        let (vocabulary, solver) = (
            vocabulary(&instance)?,
            RefCell::new(Solver::new(game, max_states)),
        );
        let (in_range, numbers, known, catalogues) = Default::default();
        let whole = World::new(Assignment::default(), game.domain.clone());
        Ok(Truth {
            game,
            instance,
            whole,
            vocabulary,
            goals,
            asked,
            equations,
            points,
            solver,
            in_range,
            numbers,
            known,
            catalogues,
        })
    }

    /// The game at one unremarkable point that agrees with `pins`, or why it cannot be explored.
    pub fn catalogue(&self, pins: &Assignment) -> std::result::Result<Rc<Catalogue>, String> {
        if let Some(known) = self.catalogues.borrow().get(pins) {
            return known.clone();
        }
        let made = Catalogue::new(self, pins)
            .map(Rc::new)
            .map_err(|error| error.message().to_owned());
        self.catalogues
            .borrow_mut()
            .entry(pins.clone())
            .or_insert(made)
            .clone()
    }

    /// The parameters that a world fixes, if they are in range.
    pub fn point(&self, world: &World) -> Assignment {
        let is_parameter =
            |symbol: &Symbol| self.game.parameters.iter().any(|it| it.symbol == *symbol);
        let mut point = world.pins.clone();
        point.symbols.retain(|symbol, value| {
            is_parameter(symbol) && value.symbols().iter().all(is_parameter)
        });
        let known = self.in_range.borrow().get(&point).copied();
        let is_in_range = known.unwrap_or_else(|| self.game.domain.at(&point).is_some());
        self.in_range
            .borrow_mut()
            .extend(known.is_none().then(|| (point.clone(), is_in_range)));
        if is_in_range {
            point
        } else {
            Assignment::default()
        }
    }

    /// The catalogue of a world whose whole-number parameters all have values.
    pub fn shaped_like(&self, world: &World) -> Option<Rc<Catalogue>> {
        let mut sizes = self.point(world);
        sizes.symbols.retain(|symbol, _| symbol.is_integer());
        sizes.families.clear();
        self.catalogue(&sizes)
            .ok()
            .filter(|catalogue| catalogue.open_sizes.is_empty())
    }

    /// The values that an index needs to take to reach every position of a world.
    pub fn window(&self, world: &World) -> Option<(i64, i64)> {
        self.shaped_like(world).map(|catalogue| catalogue.window)
    }

    /// The goals that count as an answer.
    pub fn asked(&self) -> &[Named] {
        &self.goals[..self.asked]
    }

    /// The solutions of a `solve … for` line.
    pub fn roots(&self, question: &Question, world: &World) -> Option<Vec<ShownRoot>> {
        let find = || {
            roots::find(
                &mut self.solver.borrow_mut(),
                question,
                &self.point(world),
                4,
            )
        };
        budget::attempt(ALLOWANCE, find)
            .flatten()
            .ok()
            .map(|found| found.roots)
    }

    pub fn value(
        &self,
        quantity: &Quantity,
        slot: Option<&Slot>,
        world: &World,
    ) -> std::result::Result<Extended, Halt> {
        let point = self.point(world);
        let is_whole = point.symbols.len() + point.families.len() == self.game.parameters.len();
        if !is_whole || slot.is_some_and(|slot| !slot.value.is_rational()) {
            return self.worked_out(quantity, slot, world, point);
        }
        let key = (
            quantity.clone(),
            slot.map(|slot| slot.value.clone()),
            point.clone(),
        );
        if let Some(known) = self.numbers.borrow().get(&key) {
            return Ok(known.clone());
        }
        let value = self.worked_out(quantity, slot, world, point)?;
        self.numbers.borrow_mut().extend(
            value
                .finite()
                .is_some_and(Value::is_rational)
                .then(|| (key, value.clone())),
        );
        Ok(value)
    }

    /// From the general formula, or from the game at the point: whichever is at hand, and failing that the other.
    fn worked_out(
        &self,
        quantity: &Quantity,
        slot: Option<&Slot>,
        world: &World,
        point: Assignment,
    ) -> std::result::Result<Extended, Halt> {
        let general = (quantity.clone(), Assignment::default());
        let is_at_hand = self.known.borrow().contains_key(&general);
        let is_small = point
            .symbols
            .values()
            .all(|value| value.as_i64().is_none_or(|size| size.abs() <= 40));
        let special = || match slot {
            Some(slot)
                if self
                    .game
                    .parameters
                    .iter()
                    .any(|parameter| parameter.symbol == slot.symbol) =>
            {
                let mut resized = point.clone();
                resized
                    .symbols
                    .insert(slot.symbol.clone(), slot.value.clone());
                self.solve(quantity, None, &resized)
            }
            Some(slot) => self.solve(
                &put(quantity, &Assignment::of(&slot.symbol, &slot.value))?,
                None,
                &point,
            ),
            None => self.solve(quantity, None, &point),
        };
        let has_special =
            point != Assignment::default() && slot.is_none_or(|slot| slot.value.is_rational());
        let by_general = || {
            select(
                self.solve(quantity, slot, &Assignment::default())?.as_ref(),
                quantity,
                slot,
                world,
            )
        };
        let by_special = || select(special()?.as_ref(), quantity, None, world);
        let is_final = |found: &std::result::Result<Extended, Halt>| {
            !has_special || !matches!(found, Err(Halt::Open(_) | Halt::Fault(_) | Halt::Absent))
        };
        if has_special && is_small && !is_at_hand {
            Some(by_special())
                .filter(is_final)
                .unwrap_or_else(by_general)
        } else {
            Some(by_general())
                .filter(is_final)
                .unwrap_or_else(by_special)
        }
    }

    fn solve(
        &self,
        quantity: &Quantity,
        slot: Option<&Slot>,
        point: &Assignment,
    ) -> std::result::Result<Rc<Verified<Piecewise>>, Halt> {
        let key = (put(quantity, point)?, point.clone());
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone().map_err(Halt::Open);
        }
        let job = || {
            let mut instance = self.game.at(point)?;
            slot.iter().for_each(|slot| {
                instance
                    .domain
                    .declare(slot.symbol.clone(), slot.range.clone())
            });
            match slot {
                Some(slot) if slot.is_counter => counter::answer(&instance, &key.0),
                _ => self
                    .solver
                    .borrow_mut()
                    .quantity(&instance, &key.0, Span::default()),
            }
        };
        let answer = budget::attempt(ALLOWANCE, job).flatten();
        let known = answer
            .map(|answer| Rc::new(answer.proved))
            .map_err(|error| format!("the game's own value is not known: {}", error.message()));
        self.known
            .borrow_mut()
            .entry(key)
            .or_insert(known)
            .clone()
            .map_err(Halt::Open)
    }
}

/// The piece of an answer that applies in a world.
fn select(
    answer: &Piecewise,
    quantity: &Quantity,
    slot: Option<&Slot>,
    world: &World,
) -> std::result::Result<Extended, Halt> {
    let mut pins = world.pins.clone();
    pins.symbols
        .extend(slot.map(|slot| (slot.symbol.clone(), slot.value.clone())));
    let holds = |constraints: &[Constraint]| {
        let put = |old: &Constraint| {
            Some(Constraint {
                value: old.value.substitute(&pins).ok()?,
                ..*old
            })
        };
        constraints
            .iter()
            .map(put)
            .collect::<Option<Vec<_>>>()
            .map_or(Ok(false), |here| world.holds(&here))
    };
    if !holds(&answer.valid_when)? {
        // A generating function is spoken of only where it converges.
        let diverges = matches!(quantity.statistic, Statistic::Generating(_));
        return Err(if diverges {
            Halt::Absent
        } else {
            Halt::Open("the game's own value is not known on the whole range".to_owned())
        });
    }
    let mut value = &answer.general;
    for (when, special) in &answer.cases {
        if holds(when)? {
            value = special;
            break;
        }
    }
    match value {
        Extended::Finite(formula) => formula
            .substitute(&pins)
            .map(Extended::Finite)
            .map_err(|_| Halt::Open("the game has no value there".to_owned())),
        other => Ok(other.clone()),
    }
}
