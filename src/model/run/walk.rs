//! One visit to a position: its lines run from top to bottom, branching at each draw and at the `chance` lines.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::chances::{Chances, ONE, ZERO};
use super::sampler::Sampler;
use crate::algebra::{Expr, Value};
use crate::budget;
use crate::error::{Error, Result};
use crate::model::eval::{Evaluator, Law, Oracle, WrittenChance, add, rest_of_one};
use crate::model::rules::{Destination, Exit, Line, State};
use crate::model::term::{SourceTerm, Term, TermKind};
use crate::model::{Datum, Instance, Position, StateId, Target, ValueId};

/// The most combinations of draws in one visit, and the most faces of sources that are remembered.
const MOST_COMBINATIONS: u64 = 5_000_000;
const MOST_FACES_KEPT: usize = 1 << 20;

type Faces = Rc<[(Datum, ValueId)]>;

/// How far a branch has come.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    pub state: &'a State,
    /// The line that runs next, or that was left by.
    pub line: usize,
    pub chance: ValueId,
    pub is_step: bool,
    /// The combinations of the latest draws, if they stand together and their sources are constant.
    breadth: u64,
}

/// Is told of each way out of a state, while the draws and names that led there are still set.
type Listener<'l, 'a> = &'l mut dyn FnMut(&mut Walker<'a>, Path<'a>, &'a Exit) -> Result<()>;

pub struct Walker<'a> {
    pub evaluator: Evaluator<'a>,
    pub chances: Chances,
    /// The chances along the branch as they arose, if those are wanted.
    pub shares: Option<Vec<WrittenChance>>,
    /// If this is set, only one branch is followed.
    pub sampler: Option<Sampler>,
    states: &'a [State],
    /// Not a [`crate::algebra::Cache`]: it is limited by its faces in all, not by its entries.
    laws: FxHashMap<Law, Faces>,
    faces_kept: usize,
    gains: Vec<(usize, Datum)>,
    combinations: u64,
    /// The chance of running past the last line, and the first draws that do so.
    pub(super) lost: (ValueId, Vec<(String, Datum)>),
    /// Whether a chance has been met that is 0 at some value of an integer parameter.
    pub(super) may_be_cut_off: bool,
    /// How many more chances in the real parameters are checked as they are met, and those that were put off.
    pub(super) checks_left: usize,
    pub(super) unchecked: Vec<ValueId>,
}

/// Whether the source has the same faces whatever was drawn before.
fn is_constant(source: &Term) -> bool {
    match &source.kind {
        TermKind::Source(source) => {
            matches!(
                **source,
                SourceTerm::Dice { .. } | SourceTerm::Faces(_) | SourceTerm::Coin(_)
            )
        }
        other => matches!(other, TermKind::Fixed(..)),
    }
}

impl<'a> Walker<'a> {
    pub fn new(
        instance: &'a Instance<'a>,
        oracle: Option<&'a mut dyn Oracle>,
    ) -> Result<Walker<'a>> {
        Ok(Walker {
            evaluator: Evaluator::for_rules(instance, oracle),
            chances: Chances::new(),
            shares: None,
            sampler: None,
            states: instance.states()?,
            laws: FxHashMap::default(),
            faces_kept: 0,
            gains: Vec::new(),
            combinations: 0,
            lost: (ZERO, Vec::new()),
            may_be_cut_off: false,
            checks_left: usize::MAX,
            unchecked: Vec::new(),
        })
    }

    pub fn visit(
        &mut self,
        id: StateId,
        arguments: &[Datum],
        listener: Listener<'_, 'a>,
    ) -> Result<()> {
        let state = &self.states[id.0 as usize];
        self.evaluator.enter(arguments);
        self.gains.clear();
        (self.combinations, self.lost.0) = (0, ZERO);
        let position = || Position {
            state: id,
            arguments: arguments.to_vec(),
        };
        let start = Path {
            state,
            line: 0,
            chance: ONE,
            is_step: false,
            breadth: 1,
        };
        match self.run(start, listener) {
            Ok(()) if self.lost.0 == ZERO => Ok(()),
            Ok(()) => self.check_nothing_lost(state, &position()),
            Err(error) => Err(self.in_position(error, &position())),
        }
        .map_err(|error| self.evaluator.instance.game.placed(error))
    }

    fn run(&mut self, mut path: Path<'a>, listener: Listener<'_, 'a>) -> Result<()> {
        while let Some(line) = path.state.lines.get(path.line) {
            budget::charge(20);
            match line {
                Line::Let(slot, term) => self
                    .evaluator
                    .datum(term)
                    .map(|datum| self.evaluator.set(*slot, datum))?,
                Line::Gain(tally, amount) => {
                    self.gains.push((*tally, self.evaluator.numeric(amount)?))
                }
                Line::If(condition, _) if !self.evaluator.truth(condition)? => {}
                Line::If(_, exit) | Line::Else(exit) => return listener(self, path, exit),
                Line::Draw { slot, source, .. } => return self.draw(path, *slot, source, listener),
                Line::Chances(alternatives) => return self.choose(path, alternatives, listener),
            }
            (path.line, path.breadth) = (path.line + 1, 1);
        }
        if self.lost.0 == ZERO {
            self.lost.1 = self
                .draws(path)
                .map(|(name, face)| (name.to_owned(), face.clone()))
                .collect();
        }
        self.lost.0 = self.chances.add(self.lost.0, path.chance);
        Ok(())
    }

    /// Follows one branch, by an exit or else to the next line, and then undoes what it added.
    fn branch(
        &mut self,
        mut path: Path<'a>,
        (chance, share): (ValueId, Option<WrittenChance>),
        exit: Option<&'a Exit>,
        listener: Listener<'_, 'a>,
    ) -> Result<()> {
        path.chance = self.chances.multiply(path.chance, chance);
        let gains = self.gains.len();
        self.shares
            .iter_mut()
            .zip(share)
            .for_each(|(shares, share)| shares.push(share));
        match exit {
            Some(exit) => listener(self, path, exit)?,
            None => {
                path.line += 1;
                self.run(path, listener)?
            }
        }
        self.gains.truncate(gains);
        self.shares.as_mut().map(Vec::pop);
        Ok(())
    }

    fn draw(
        &mut self,
        mut path: Path<'a>,
        slot: usize,
        source: &Term,
        listener: Listener<'_, 'a>,
    ) -> Result<()> {
        path.is_step = true;
        if let Some(face) = self.evaluator.picked(source)? {
            self.evaluator.set(slot, face);
            return self.branch(path, (ONE, None), None, listener);
        }
        let law = self.evaluator.law(source)?;
        if let Some(sampler) = &mut self.sampler {
            self.evaluator.set(
                slot,
                sampler.draw(&law).map_err(|error| error.at(source.span))?,
            );
            return self.branch(path, (ONE, None), None, listener);
        }
        let faces = self.faces(law).map_err(|error| error.at(source.span))?;
        self.combinations += faces.len() as u64;
        let possible = faces.iter().filter(|(_, chance)| *chance != ZERO).count() as u64;
        path.breadth = if is_constant(source) {
            path.breadth * possible
        } else {
            1
        };
        if path.breadth > MOST_COMBINATIONS || self.combinations > 2 * MOST_COMBINATIONS {
            let message = format!(
                "the draws of one visit have too many combinations: the limit is about {MOST_COMBINATIONS}"
            );
            return Err(Error::limit(message)
                .with_hint(
                    "draw a total such as `10d6` or a `binomial`, or draw over several steps",
                )
                .at(source.span));
        }
        let shares = self.shares.is_some().then(|| self.evaluator.shares(source));
        let mut shares = shares.transpose()?.into_iter().flatten();
        for (face, chance) in faces.iter() {
            let share = shares.next();
            if *chance != ZERO {
                self.evaluator.set(slot, face.clone());
                self.branch(path, (*chance, share), None, listener)?;
            }
        }
        Ok(())
    }

    fn faces(&mut self, law: Law) -> Result<Faces> {
        if let Some(faces) = self.laws.get(&law) {
            return Ok(faces.clone());
        }
        // Neighbouring faces mostly have the same chance, which is then looked up once.
        let mut last = (Value::zero(), ZERO);
        let numbered = |(face, chance): (Datum, Value)| {
            if chance != last.0 {
                last = (chance.clone(), self.chances.id(chance.into()));
            }
            (face, last.1)
        };
        let faces: Faces = law.faces()?.into_iter().map(numbered).collect();
        faces
            .iter()
            .try_for_each(|(face, chance)| self.check_chance(*chance, Some(face)))?;
        self.faces_kept += faces.len();
        if self.faces_kept > MOST_FACES_KEPT {
            self.laws.clear();
            self.faces_kept = faces.len();
        }
        self.laws.insert(law, faces.clone());
        Ok(faces)
    }

    fn choose(
        &mut self,
        mut path: Path<'a>,
        alternatives: &'a [(Term, Exit)],
        listener: Listener<'_, 'a>,
    ) -> Result<()> {
        (path.is_step, path.breadth) = (true, 1);
        // Each alternative's chance, and what is left of 1 after it.
        let (mut chances, mut rest) = (SmallVec::<[(ValueId, ValueId); 8]>::new(), ONE);
        for (term, _) in alternatives {
            let chance = self.chances.id(self.evaluator.numeric(term)?);
            self.check_chance(chance, None)
                .map_err(|error| error.at(term.span))?;
            let is_alone = rest == ONE;
            rest = self.chances.subtract(rest, chance);
            self.check_rest(rest, is_alone)
                .map_err(|error| error.at(term.span))?;
            chances.push((chance, rest));
        }
        if let Some(sampler) = &mut self.sampler {
            let picked = sampler
                .pick(chances.iter().map(|&(_, rest)| rest), &self.chances)
                .map_err(|error| error.at(alternatives[0].0.span))?;
            return self.branch(
                path,
                (ONE, None),
                picked.map(|place| &alternatives[place].1),
                listener,
            );
        }
        let mut written: Vec<Expr> = Vec::new();
        for ((term, exit), (chance, _)) in alternatives
            .iter()
            .zip(chances)
            .filter(|(_, (chance, _))| *chance != ZERO)
        {
            written.extend(
                self.shares
                    .is_some()
                    .then(|| self.evaluator.shown(term))
                    .transpose()?,
            );
            self.branch(
                path,
                (chance, written.last().cloned().map(WrittenChance::from)),
                Some(exit),
                listener,
            )?;
        }
        if rest == ZERO {
            return Ok(());
        }
        let share = self
            .shares
            .is_some()
            .then(|| rest_of_one(&written, self.chances.value(rest)).into());
        self.branch(path, (rest, share), None, listener)
    }

    /// The draws that were made along a path.
    pub fn draws(&self, path: Path<'a>) -> impl Iterator<Item = (&'a str, &Datum)> {
        path.state.lines[..path.line]
            .iter()
            .filter_map(|line| match line {
                Line::Draw { name, slot, .. } => Some((name.as_str(), self.evaluator.get(*slot))),
                _ => None,
            })
    }

    pub fn target(&mut self, exit: &Exit) -> Result<Target> {
        Ok(match &exit.target {
            Destination::Position(place) => Target::Position(Position {
                state: place.state,
                arguments: self.evaluator.data(&place.arguments)?,
            }),
            Destination::Ending(ending) => Target::Outcome(self.evaluator.ending(ending)?),
        })
    }

    /// What each tally gains on the branch that leaves by `exit`.
    pub fn gains(&mut self, exit: &Exit, totals: &mut Vec<Datum>) -> Result<()> {
        totals.clear();
        totals.resize(
            self.evaluator.instance.game.tallies.len(),
            Datum::Integer(0),
        );
        for (tally, amount) in &self.gains {
            totals[*tally] = add(&totals[*tally], amount);
        }
        for (tally, amount) in &exit.gains {
            totals[*tally] = add(&totals[*tally], &self.evaluator.numeric(amount)?);
        }
        Ok(())
    }
}
