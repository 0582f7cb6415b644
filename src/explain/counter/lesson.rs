//! What the steps for one measure share: the names of its unknowns, and where their formulas hold.

use std::collections::BTreeMap;

use super::provisos::{Provisos, title};
use super::unworked;
use crate::algebra::atom::AtomKind;
use crate::algebra::range::Range;
use crate::algebra::shape::{Shaper, plain};
use crate::algebra::{Expr, Relation, Symbol, Value};
use crate::document::{Block, Formula, StepKind, Text, text};
use crate::error::Result;
use crate::explain::page::{Page, Working};
use crate::explain::step;
use crate::model::counter::{
    Interval, Layout, Move, Region, Site, counter, evaluate, has_counter, map_numbers,
};
use crate::model::{Datum, Position, StateId};
use crate::solve::counter::Solution;
use crate::solve::counter::linear::Linear;
use crate::verify::counter::Task;
use crate::verify::{Measure, Piecewise};

/// A game with more equations than this is not worked by hand.
const MOST_EQUATIONS: usize = 14;

pub struct Lesson<'a, 'p> {
    pub page: &'a mut Page<'p>,
    pub task: &'a Task<'a>,
    pub layout: &'a Layout,
    pub solution: &'a Solution,
    pub provisos: Provisos,
    /// The letter for the counter.
    pub index: Symbol,
    /// The power of the total that is being worked.
    pub order: usize,
    /// For each power, each state's letter.
    pub letters: Vec<BTreeMap<StateId, Symbol>>,
    /// For each power, the one unknown of all positions, if they are alike.
    pub common: Vec<Expr>,
    /// The free constants of this power, by number.
    pub constants: BTreeMap<usize, Expr>,
    /// The characteristic polynomials that have been solved.
    pub solved: Vec<Vec<Value>>,
    /// Shapes formulas in the counter, knowing the range in which it lies.
    pub focus: Option<Shaper>,
}

impl<'a, 'p> Lesson<'a, 'p> {
    /// `laid_out` is the region on which the layout holds; the task's is the part on which the solution does.
    pub fn new(
        page: &'a mut Page<'p>,
        task: &'a Task<'a>,
        layout: &'a Layout,
        solution: &'a Solution,
        laid_out: &Region,
        proved: &Piecewise,
    ) -> Result<Self> {
        if !task.region.pins.symbols.is_empty()
            || solution.plan.segments.len() + solution.plan.points.len() > MOST_EQUATIONS
        {
            return Err(unworked());
        }
        let own = layout
            .cells
            .iter()
            .find_map(|cell| task.rules.counter_name(cell.interval.family.state))
            .filter(|name| ["i", "j", "k"].contains(name));
        let index = Symbol::integer(
            &page.names.free(
                &own.into_iter()
                    .chain(["i", "j", "k", "l"])
                    .collect::<Vec<_>>(),
            ),
        );
        if !["i", "j", "k", "l"].contains(&index.name()) {
            page.names.take(&[index.name()]);
        }
        let (letters, common, constants, solved, focus) = Default::default();
        let mut lesson = Lesson {
            page,
            task,
            layout,
            solution,
            provisos: Provisos::default(),
            index,
            order: 0,
            letters,
            common,
            constants,
            solved,
            focus,
        };
        lesson.provisos = lesson.find_provisos(laid_out, proved)?;
        Ok(lesson)
    }

    /// The measure of which this power is the value.
    pub fn measure(&self) -> Measure {
        match self.task.measure.clone() {
            Measure::Moment {
                on: Some(event), ..
            } if self.order == 0 => Measure::Chance(event),
            Measure::Moment { total, on, .. } => Measure::Moment {
                total,
                order: self.order as u32,
                on,
            },
            other => other,
        }
    }

    /// The formula with the page's letter for the counter.
    pub fn lettered(&self, value: &Value) -> Result<Value> {
        Ok(evaluate(value, &self.index.clone().into())?)
    }

    pub fn show(&self, value: &Value) -> Result<Expr> {
        // Powers of the roots keep the forms that the page has given them.
        let has_power = value.any_atom(&|atom| matches!(atom.kind(), AtomKind::Power(..)));
        Ok(
            match self
                .focus
                .as_ref()
                .filter(|_| has_counter(value) && !has_power)
            {
                Some(shaper) => shaper.shape(&self.lettered(value)?),
                None => self.page.show(&self.lettered(value)?),
            },
        )
    }

    /// Makes the formulas that follow suit the range of a segment's solution: factors positive, and sums running
    /// forwards.
    pub fn focus_on(&mut self, segment: usize) {
        let Interval { low, high, .. } = self.solution.tables[self.order].bands[segment]
            .reach
            .clone();
        let mut domain = self.task.region.domain.clone();
        domain.declare(self.index.clone(), Range::closed(low, high));
        self.focus = Some(self.page.shaper.on(&domain));
    }

    pub fn position(&self, site: &Site) -> Result<Position> {
        let at = self.lettered(&site.at)?;
        Ok(map_numbers(&site.family, &|argument| {
            evaluate(argument, &at)
        })?)
    }

    /// The arguments of a position, less those that only follow its counter.
    pub fn telling_arguments(&self, site: &Site) -> Result<Vec<Datum>> {
        let arguments = self.position(site)?.arguments.into_iter().enumerate();
        Ok(arguments
            .filter(|(slot, _)| !self.task.rules.is_tied(site.family.state, *slot))
            .map(|(_, it)| it)
            .collect())
    }

    /// A move's chance as it arose, where the counter is `at`.
    pub fn chance(&mut self, step: &Move, at: &Value) -> Result<Expr> {
        let written = &step.branch.written;
        let is_counter = |part: &Expr| matches!(part, Expr::Symbol(symbol) if *symbol == counter());
        if written
            .value()
            .is_ok_and(|value| value == step.branch.chance)
            && (at.atoms().len() == 1 && at.numerator().term_count() == 1
                || !written.any(&is_counter))
        {
            let (at, is_fixed) = (plain(&self.lettered(at)?), !written.any(&is_counter));
            let written = written
                .replace(&cancelled)
                .replace(&|part| is_counter(part).then(|| at.clone()));
            let arisen = self.page.arisen(&written);
            return Ok(if is_fixed {
                arisen
            } else {
                self.page
                    .simplest(arisen.clone(), &self.page.value(&arisen)?)
            });
        }
        self.show(&evaluate(&step.branch.chance, at)?)
    }

    /// The unknown for a power at a site, which lies in the segment `segment` if its counter is open. Its value is
    /// recorded, so that the next equation in which it stands can be checked.
    pub fn unknown(&mut self, order: usize, site: &Site, segment: Option<usize>) -> Result<Expr> {
        if order == 0 && self.task.is_sure() {
            return Ok(Expr::integer(1));
        }
        let table = &self.solution.tables[order];
        let value = match segment.filter(|_| has_counter(&site.at)) {
            Some(segment) => evaluate(&table.bands[segment].formula, &site.at)?,
            None => table.at(self.task, site)?,
        };
        let subscript = |datum: &Datum| {
            datum
                .value()
                .map_or_else(|| datum.expr(), |value| subscript(&value, &self.index))
        };
        let subscripts: Vec<Expr> = self
            .telling_arguments(site)?
            .iter()
            .map(subscript)
            .collect();
        let name = match self.common.get(order) {
            Some(common) => common.clone(),
            None if subscripts.is_empty() => self.letters[order][&site.family.state].clone().into(),
            None => Expr::Indexed(self.letters[order][&site.family.state].clone(), subscripts),
        };
        self.page.know(&name, self.lettered(&value)?);
        Ok(name)
    }

    /// The unknown of a segment at the counter plus `shift`.
    pub fn shifted(&mut self, segment: usize, shift: i64) -> Result<Expr> {
        let site = self.solution.plan.segments[segment]
            .interval
            .site(Value::from(counter()) + Value::from(shift));
        self.unknown(self.order, &site, Some(segment))
    }

    /// The name of one of the solver's unknowns.
    pub fn numbered(&mut self, number: usize) -> Result<Expr> {
        let derivation = &self.solution.tables[self.order].derivation;
        match derivation.sites.iter().find(|(_, own)| **own == number) {
            Some((site, _)) => self.unknown(self.order, site, None),
            None => self.constants.get(&number).cloned().ok_or_else(unworked),
        }
    }

    /// A formula in the unknowns: free constants first, as they are written in a general solution.
    pub fn linear(&mut self, formula: &Linear) -> Result<Expr> {
        let (mut free, mut rest) = (Vec::new(), vec![self.show(&formula.known)?]);
        for (number, coefficient) in &formula.terms {
            let (name, factor) = (self.numbered(*number)?, self.show(coefficient)?);
            match self.constants.contains_key(number) {
                true => free.push((name.clone(), scaled(name, factor))),
                false => rest.push(factor * name),
            }
        }
        free.sort();
        Ok(Expr::sum(
            free.into_iter().map(|(_, term)| term).chain(rest),
        ))
    }

    /// "1 ≤ i ≤ n − 1".
    pub fn range(&self, interval: &Interval) -> Formula {
        let from = Formula::from(plain(&interval.low))
            .related(Relation::LessOrEqual, self.index.clone().into());
        from.related(Relation::LessOrEqual, plain(&interval.high))
    }

    /// Names the unknowns, states their equations and solves them, for each power in turn.
    pub fn in_full(&mut self, name: Option<Expr>, working: &mut Working) -> Result<Vec<Expr>> {
        let (top, mut powers) = (self.task.measure.order(), Vec::new());
        let are_alike = self.are_alike()?;
        for order in 0..=top {
            (self.order, self.constants, self.focus) = (order, BTreeMap::new(), None);
            let name = name.clone().filter(|_| order == top);
            if order == 0 && self.task.is_sure() {
                self.letters.push(BTreeMap::new());
                self.common.extend(are_alike.then(|| Expr::integer(1)));
                powers.push(Expr::integer(1));
            } else if are_alike {
                powers.push(self.alike(name, working)?);
            } else if let Some(known) = self.recalled(working)? {
                powers.push(known);
            } else {
                working.steps.extend([self.unknowns()?, self.equations()?]);
                working.steps.extend(self.recurrences()?);
                powers.push(self.ends(name, working)?);
                let lesson = (
                    self.measure(),
                    self.position(&self.task.start)?,
                    self.letters[order].clone(),
                );
                self.page.taught.push(lesson);
            }
        }
        Ok(powers)
    }

    /// Quotes a lower power that an earlier question has worked out, and gives its name at the start.
    fn recalled(&mut self, working: &mut Working) -> Result<Option<Expr>> {
        let (measure, start) = (self.measure(), self.position(&self.task.start)?);
        let earlier = self
            .page
            .taught
            .iter()
            .find(|(taught, from, _)| *taught == measure && *from == start);
        let Some((.., letters)) = earlier.filter(|_| self.order < self.task.measure.order()) else {
            return Ok(None);
        };
        if !self
            .layout
            .cells
            .iter()
            .all(|cell| letters.contains_key(&cell.interval.family.state))
        {
            return Ok(None);
        }
        self.letters.push(letters.clone());
        let mut blocks = vec![Block::Paragraph(text![
            "We have already found ",
            self.page.words.measure(&measure),
            ", from each position."
        ])];
        for (segment, band) in self.solution.tables[self.order].bands.iter().enumerate() {
            self.focus_on(segment);
            let line = Formula::equation(self.shifted(segment, 0)?, self.show(&band.formula)?);
            blocks.extend([
                Block::Paragraph(text!["For ", self.range(&band.reach), ","]),
                Block::Display(vec![line]),
            ]);
        }
        working.steps.push(step(
            StepKind::Solve,
            title(&self.provisos.solving, "use what is already known."),
            blocks,
        ));
        self.unknown(self.order, &self.task.start, None).map(Some)
    }

    /// Why a mean is infinite.
    pub fn endless(&self) -> Result<Block> {
        let trap = self.solution.traps.first().ok_or_else(unworked)?;
        let place = self
            .page
            .words
            .position(&self.position(&trap.site(trap.low.clone()))?)?;
        let told = text![
            "With positive probability play reaches a position, such as ",
            place,
            ", from which no moves lead to an \
             ending. The total then passes every bound, so its mean is not finite."
        ];
        Ok(step(
            StepKind::Solve,
            title(&self.provisos.answer, "see where play can go."),
            vec![Block::Paragraph(told)],
        ))
    }

    pub fn uniqueness(&self) -> Text {
        let fate = if self.solution.traps.is_empty() {
            "ends"
        } else {
            "ends, or reaches a position that is decided,"
        };
        text![
            "The solution satisfies the equation of every position, for the smallest games too. The game ",
            fate,
            " with probability 1, so there is no other solution."
        ]
    }
}

/// A free constant times a formula, with numbers in front of it and all else behind: `2B(1 − p)/3`.
fn scaled(constant: Expr, factor: Expr) -> Expr {
    match factor {
        Expr::Negative(size) => -scaled(constant, *size),
        Expr::Quotient(top, bottom) => scaled(constant, *top) / *bottom,
        Expr::Number(x) => {
            Expr::integer(x.numer().clone()) * constant / Expr::integer(x.denom().clone())
        }
        Expr::Product(mut factors) => {
            factors.insert(usize::from(matches!(factors[0], Expr::Number(_))), constant);
            Expr::product(factors)
        }
        other => constant * other,
    }
}

/// A subscript with the counter first: `i + 1`, `n − i`.
fn subscript(value: &Value, index: &Symbol) -> Expr {
    let rest = value - Value::from(index.clone());
    if rest.mentions(index) {
        plain(value)
    } else {
        Expr::from(index.clone()) + plain(&rest)
    }
}

/// A sum without the counter, if that cancels from it, as it does from the total in an urn.
fn cancelled(part: &Expr) -> Option<Expr> {
    let holds_counter =
        matches!(part, Expr::Sum(_)) && part.any(&|inner| *inner == counter().into());
    holds_counter
        .then(|| part.value().ok())?
        .filter(|value| !has_counter(value))
        .map(|value| plain(&value))
}
