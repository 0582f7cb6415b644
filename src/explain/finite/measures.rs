//! The steps for measures that rest on one another: one plan, and a system of equations for each.

use std::collections::BTreeMap;

use super::eliminate::{self, Linear};
use super::graph::{Fate, fate};
use super::plan::Plan;
use super::study::{Study, event_of};
use super::subscripts::subscripted;
use super::system::System;
use super::telling::Teller;
use super::{Finite, large};
use crate::algebra::Expr;
use crate::algebra::shape::length;
use crate::budget::{self, Work};
use crate::document::{Block, Formula, StepKind, Text, text};
use crate::error::{ErrorKind, Result};
use crate::explain::page::{Page, Working};
use crate::explain::{series, step};
use crate::model::{Event, Position};
use crate::verify::Measure;

/// The work allowed for solving a system line by line.
const BY_HAND: Work = 300_000_000;
/// How many positions of a group a later question can refer to.
const MOST_RECORDED: usize = 64;

/// A geometric series with longer parts than this shows nothing new.
const LONGEST_SERIES: usize = 70;

/// A measure that has been worked.
#[derive(Clone)]
pub struct Record {
    pub measure: Measure,
    unknowns: BTreeMap<Position, Expr>,
    /// Lines that give the unknowns whose values have not been shown yet.
    rest: Vec<Formula>,
}

impl Record {
    pub fn lone(measure: Measure, position: Position, name: Expr) -> Record {
        Record {
            measure,
            unknowns: [(position, name)].into(),
            rest: Vec::new(),
        }
    }

    /// The unknown at a position, if its value has been shown.
    pub fn solved(&self, position: &Position) -> Option<&Expr> {
        self.unknowns
            .get(position)
            .filter(|name| !self.rest.iter().any(|line| line.first == **name))
    }
}

impl<'a> Finite<'a> {
    pub(super) fn find(&self, measure: &Measure, position: &Position) -> Option<&Expr> {
        self.records
            .iter()
            .filter(|record| record.measure == *measure)
            .find_map(|record| record.unknowns.get(position))
    }

    /// Works the measures in order, and gives each one's name at the start. `name` is for the last of them.
    pub(super) fn measures(
        &mut self,
        page: &mut Page<'a>,
        study: &Study<'a>,
        measures: &[Measure],
        name: Option<Expr>,
        working: &mut Working,
    ) -> Result<Vec<Expr>> {
        let (start, top) = (study.chain.position(0), &measures[measures.len() - 1]);
        if measures
            .iter()
            .all(|measure| self.find(measure, &start).is_some())
        {
            let recalled = measures
                .iter()
                .map(|measure| self.recall(page, measure, std::slice::from_ref(&start), working));
            return Ok(recalled
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .flatten()
                .flatten()
                .collect());
        }
        let settled = fate(study, top, 0)?.filter(|_| measures.len() == 1);
        let plan = if settled.is_some() {
            None
        } else {
            Plan::new(page, study, top)?
        };
        let mut found: Vec<Vec<Expr>> = Vec::new();
        let mut is_reduced = false;
        for measure in measures {
            let name = name.clone().filter(|_| measure == top);
            let names = match &plan {
                Some(plan) => {
                    let positions: Vec<Position> = (0..plan.kept.len())
                        .map(|unknown| study.chain.position(plan.index(unknown)))
                        .collect();
                    if let Some(names) = self.recall(page, measure, &positions, working)? {
                        found.push(names);
                        continue;
                    }
                    if !std::mem::replace(&mut is_reduced, true) {
                        let reduction = Teller { page, study, plan }.reduction()?;
                        working.steps.extend(reduction);
                    }
                    let names = name_unknowns(page, study, plan, measure, &positions, name)?;
                    let job = Job {
                        study,
                        plan,
                        measure,
                        names: &names,
                        below: &found,
                        solves_all: measure != top,
                    };
                    self.work(page, &job, working)?;
                    names
                }
                None => {
                    let name = match (self.find(measure, &start), settled) {
                        (Some(known), _) => known.clone(),
                        (None, Some(fate)) => {
                            by_inspection(page, study, measure, fate, name, working)?
                        }
                        (None, None) => large::work(page, study, measure, name, working)?,
                    };
                    self.records
                        .push(Record::lone(measure.clone(), start.clone(), name.clone()));
                    vec![name]
                }
            };
            found.push(names);
        }
        Ok(found
            .into_iter()
            .map(|mut names| names.swap_remove(0))
            .collect())
    }

    /// The unknowns at these positions, if one earlier system has them all.
    fn recall(
        &mut self,
        page: &Page<'_>,
        measure: &Measure,
        positions: &[Position],
        working: &mut Working,
    ) -> Result<Option<Vec<Expr>>> {
        let has_all = |record: &&mut Record| {
            record.measure == *measure
                && positions.iter().all(|at| record.unknowns.contains_key(at))
        };
        let Some(record) = self.records.iter_mut().find(has_all) else {
            return Ok(None);
        };
        let names: Vec<Expr> = positions
            .iter()
            .map(|position| record.unknowns[position].clone())
            .collect();

        let blocks = if positions
            .iter()
            .all(|position| record.solved(position).is_some())
        {
            let mut values = names
                .iter()
                .map(|name| {
                    Ok(Formula::equation(
                        name.clone(),
                        page.show(&page.value(name)?),
                    ))
                })
                .collect::<Result<Vec<_>>>()?;
            values.dedup();
            let what = match positions {
                [only] if *only == page.instance.start()? => {
                    text![page.words.whole_measure(measure), " is "]
                }
                [only] => text![
                    page.words.measure(measure),
                    " ",
                    page.words.when(only)?,
                    " is "
                ],
                _ => text![
                    "we know ",
                    page.words.measure(measure),
                    " from each position: "
                ],
            };
            vec![Block::Paragraph(text![
                "From before, ",
                what,
                Text::listed(values, "and"),
                "."
            ])]
        } else {
            let told = text![
                "The earlier equations for ",
                page.words.measure(measure),
                " give the other unknowns too, by substituting back."
            ];
            vec![
                Block::Paragraph(told),
                Block::Display(std::mem::take(&mut record.rest)),
            ]
        };
        working.lean(blocks);
        Ok(Some(names))
    }

    fn work(&mut self, page: &mut Page<'a>, job: &Job<'_>, working: &mut Working) -> Result<()> {
        let &Job {
            study,
            plan,
            measure,
            names,
            below,
            ..
        } = job;
        let chances = |unknown: usize| {
            plan.exits[unknown]
                .routes
                .iter()
                .map(|route| &route.chance * (&route.gain + &route.chance))
                .collect()
        };
        let moves: Vec<_> = (0..names.len())
            .map(|unknown| (study.chain.position(plan.index(unknown)), chances(unknown)))
            .collect();
        let is_new = !self.told.contains(&moves);
        self.told.push(moves);
        let teller = Teller { page, study, plan };
        let system = System {
            teller: &teller,
            measure,
            names,
            below,
        };
        let (unknowns, (equations, rows)) = (system.unknowns()?, system.equations(is_new)?);
        working.steps.extend([unknowns, equations]);
        let rest = solve(page, job, &rows, working)?;
        if below.is_empty() && !job.solves_all {
            working.second.extend(restart(page, job, &rows)?);
        }
        working.note(uniqueness(job, &rows)?);
        let mut unknowns = BTreeMap::from([(study.chain.position(0), names[0].clone())]);
        for (name, &spot) in names.iter().zip(&plan.kept) {
            let members = plan.graph.spots[spot].members.iter().take(MOST_RECORDED);
            unknowns.extend(members.map(|&index| (study.chain.position(index), name.clone())));
        }
        self.records.push(Record {
            measure: measure.clone(),
            unknowns,
            rest,
        });
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Job<'a> {
    study: &'a Study<'a>,
    plan: &'a Plan,
    measure: &'a Measure,
    names: &'a [Expr],
    below: &'a [Vec<Expr>],
    /// Whether a later measure needs every unknown's value.
    solves_all: bool,
}

fn name_unknowns(
    page: &mut Page<'_>,
    study: &Study<'_>,
    plan: &Plan,
    measure: &Measure,
    positions: &[Position],
    name: Option<Expr>,
) -> Result<Vec<Expr>> {
    let mut names = match (&name, positions.len()) {
        (Some(name), 1) => vec![name.clone()],
        _ => subscripted(
            page.instance.game,
            &page.names.take_for(measure, positions.len() == 1),
            positions,
        ),
    };
    if let Some(name) = name {
        names[0] = name;
    }
    for (unknown, name) in names.iter().enumerate() {
        page.know(name, study.value(measure, plan.index(unknown))?);
    }
    Ok(names)
}

/// Adds the step that solves the rows, and gives the lines that it has kept back.
fn solve(
    page: &mut Page<'_>,
    job: &Job<'_>,
    rows: &[Linear],
    working: &mut Working,
) -> Result<Vec<Formula>> {
    let names = job.names;
    let (mut blocks, mut rest) = match budget::attempt(BY_HAND, || {
        eliminate::solve(page, names, rows)
    })
    .flatten()
    {
        Ok(solved) => (solved.blocks, solved.rest),
        Err(error) if error.kind() == ErrorKind::Limit => {
            let told = "Eliminate the unknowns one at a time. The lines on the way are too long to be of \
             use, and are left out.";
            let value = |name: &Expr| {
                Ok(Formula::equation(
                    name.clone(),
                    page.show(&page.value(name)?),
                ))
            };
            let mut values = names.iter().map(value).collect::<Result<Vec<_>>>()?;
            let rest = values.split_off(1);
            (
                vec![Block::Paragraph(told.into()), Block::Display(values)],
                rest,
            )
        }
        Err(error) => return Err(error),
    };
    if job.solves_all && !rest.is_empty() {
        blocks.extend([
            Block::Paragraph("Substitute back for the others.".into()),
            Block::Display(std::mem::take(&mut rest)),
        ]);
    }
    if !blocks.is_empty() {
        let title = if let [name] = names {
            text!["Solve for ", name, "."]
        } else {
            "Solve the equations.".into()
        };
        working.steps.push(step(StepKind::Solve, title, blocks));
    }
    Ok(rest)
}

/// The geometric series, where play has just one loop and leaves it only to end.
fn restart(page: &Page<'_>, job: &Job<'_>, rows: &[Linear]) -> Result<Option<Block>> {
    let loops: Vec<usize> = (0..rows.len())
        .filter(|&row| rows[row].unknowns().any(|used| used <= row))
        .collect();
    let &[unknown] = loops.as_slice() else {
        return Ok(None);
    };
    let (row, name) = (&rows[unknown], &job.names[unknown]);
    let (Some(first), Some(ratio), 1) = (
        row.part(None),
        row.part(Some(unknown)),
        row.unknowns().count(),
    ) else {
        return Ok(None);
    };
    if length(&first.shown) + length(&ratio.shown) > LONGEST_SERIES {
        return Ok(None);
    }
    let position = job.study.chain.position(job.plan.index(unknown));
    let place = if unknown == 0 {
        "the start".into()
    } else {
        page.words.position(&position)?
    };
    let restart = series::Restart {
        name,
        place,
        first: &first.shown,
        ratio: &ratio.shown,
    };
    restart
        .worked(page, job.measure, &page.show(&page.value(name)?))
        .map(Some)
}

fn uniqueness(job: &Job<'_>, rows: &[Linear]) -> Result<Text> {
    let fits = if rows.len() == 1 {
        "The value found satisfies"
    } else {
        "The values found satisfy"
    };
    let why = match job.measure {
        Measure::Generating { .. } => "Where the series converges, it is the only solution.",
        _ if job.study.surely_ends()?
            && job
                .study
                .exceptions(&Measure::Chance(Event::Ends))?
                .is_empty() =>
        {
            "The game ends with probability 1, so there is no other solution."
        }
        _ => {
            "With probability 1 the game ends or reaches a position that is decided, so there is no other solution."
        }
    };
    let what = if rows.len() == 1 {
        " the first-step equation. "
    } else {
        " the equation of every position. "
    };
    Ok(text![fits, what, why])
}

/// A start whose value needs no equation.
fn by_inspection(
    page: &mut Page<'_>,
    study: &Study<'_>,
    measure: &Measure,
    fate: Fate,
    name: Option<Expr>,
    working: &mut Working,
) -> Result<Expr> {
    let name = name.map_or_else(
        || page.words.typed_measure(measure, &study.chain.position(0)),
        Ok,
    )?;
    let event = event_of(measure)
        .map(|event| page.words.event(event))
        .unwrap_or_default();
    let sure = "There are finitely many positions, and from each of them some moves lead to an ending. So \
     the game ends with probability 1";
    let told = match (fate, study.surely_ends()?) {
        (Fate::Endless, _) => {
            text!["No moves lead from the start to an ending, so the game never ends."]
        }
        (_, true) if matches!(event_of(measure), Some(Event::Ends | Event::Never)) => {
            text![sure, "."]
        }
        (Fate::Hopeless, true) => text![
            sure,
            ", and no ending that can be reached makes it true that ",
            event,
            "."
        ],
        (Fate::Certain, true) => text![
            sure,
            ", and every ending that can be reached makes it true that ",
            event,
            "."
        ],
        (Fate::Hopeless, false) => text!["However play goes, it cannot happen that ", event, "."],
        (Fate::Certain, false) => text!["However play goes, it is true that ", event, "."],
    };
    let value = study.value(measure, 0)?;
    let line = Formula::equation(name.clone(), page.show(&value));
    page.know(&name, value);
    working.steps.push(step(
        StepKind::Solve,
        "See where play can go.",
        vec![Block::Paragraph(told), Block::Display(vec![line])],
    ));
    Ok(name)
}
