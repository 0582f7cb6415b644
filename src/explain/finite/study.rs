//! A game's chain from one position, with the kernel's tables for it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::algebra::Value;
use crate::algebra::atom::Assignment;
use crate::algebra::range::Constraint;
use crate::budget;
use crate::error::{Error, Result};
use crate::model::{Chain, Event, Instance, Node, Position, Question, Total};
use crate::solve::{Answer, Solver};
use crate::verify::finite::Table;
use crate::verify::{Measure, Verified};

/// Where chains and proved values come from. The solver that answered the questions has most of them already.
pub trait Proofs {
    fn chain(&self, point: &Assignment, start: &Position) -> Result<Rc<Chain>>;
    fn table(
        &self,
        point: &Assignment,
        start: &Position,
        measure: &Measure,
    ) -> Result<Rc<Verified<Table>>>;
    fn answer(&self, question: &Question, point: &Assignment) -> Result<Answer>;
}

impl Proofs for RefCell<Solver<'_>> {
    fn chain(&self, point: &Assignment, start: &Position) -> Result<Rc<Chain>> {
        self.borrow_mut().chain(point, start)
    }

    fn table(
        &self,
        point: &Assignment,
        start: &Position,
        measure: &Measure,
    ) -> Result<Rc<Verified<Table>>> {
        self.borrow_mut().table(point, start, measure)
    }

    fn answer(&self, question: &Question, point: &Assignment) -> Result<Answer> {
        self.borrow_mut().answer(question, point)
    }
}

pub struct Study<'a> {
    pub instance: &'a Instance<'a>,
    /// Its first position is where play starts.
    pub chain: Rc<Chain>,
    proofs: &'a dyn Proofs,
    tables: RefCell<Vec<(Measure, Rc<Verified<Table>>)>>,
}

impl<'a> Study<'a> {
    pub fn new(
        instance: &'a Instance<'a>,
        from: &Position,
        proofs: &'a dyn Proofs,
    ) -> Result<Study<'a>> {
        let chain = proofs.chain(&instance.point, from)?;
        Ok(Study {
            instance,
            chain,
            proofs,
            tables: RefCell::default(),
        })
    }

    pub fn table(&self, measure: &Measure) -> Result<Rc<Verified<Table>>> {
        if let Some((_, table)) = self
            .tables
            .borrow()
            .iter()
            .find(|(known, _)| known == measure)
        {
            return Ok(table.clone());
        }
        let table = self
            .proofs
            .table(&self.instance.point, &self.chain.position(0), measure)?;
        self.tables
            .borrow_mut()
            .push((measure.clone(), table.clone()));
        Ok(table)
    }

    /// The proved value of a measure that is known to be finite there.
    pub fn value(&self, measure: &Measure, index: usize) -> Result<Value> {
        let value = self.table(measure)?.value(index);
        value
            .finite()
            .cloned()
            .ok_or_else(|| Error::no_answer("an unknown of the worked solution is not finite"))
    }

    pub fn surely_ends(&self) -> Result<bool> {
        Ok(self.value(&Measure::Chance(Event::Ends), 0)?.is_one())
    }

    /// The values of the parameters at which a measure from the start may differ from its general value.
    pub fn exceptions(&self, measure: &Measure) -> Result<Vec<Constraint>> {
        Ok(self
            .table(measure)?
            .answer(&self.chain, &self.instance.domain, 0)?
            .valid_when
            .clone())
    }

    /// Follows free visits to a step or an outcome, adding up what a tally gains on the way.
    pub fn through_free(&self, mut node: Node, total: Option<Total>) -> (Node, Value) {
        let mut gain = Value::zero();
        while let Node::Position(index) = node {
            budget::charge(20);
            match self.chain.edges(index as usize) {
                [edge] if !self.chain.is_step(index as usize) => {
                    if let Some(Total::Tally(tally)) = total {
                        gain = gain + self.chain.gain(edge, tally);
                    }
                    node = edge.to;
                }
                _ => break,
            }
        }
        (node, gain)
    }

    /// The positions at which a step is taken.
    pub fn steps(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.chain.size()).filter(|&index| self.chain.is_step(index))
    }
}

/// The total that a measure adds up, if any.
pub fn total_of(measure: &Measure) -> Option<Total> {
    match measure {
        Measure::Chance(_) => None,
        Measure::Moment { total, .. } => Some(*total),
        Measure::Generating { .. } => Some(Total::Steps),
    }
}

/// The event outside which a measure counts plays as 0.
pub fn event_of(measure: &Measure) -> Option<&Event> {
    match measure {
        Measure::Chance(event) => Some(event),
        Measure::Moment { on, .. } | Measure::Generating { on, .. } => on.as_ref(),
    }
}
