//! A question's whole solution: its working, special cases, values, answer, second methods and checks.

use std::cell::RefCell;

use super::finite::{Finite, Proofs, chain};
use super::names::Names;
use super::page::{Page, Working};

use super::words::capital;
use super::{answer, cases, counter, evaluate, remarks, roots, step};

use crate::algebra::{Expr, Symbol};
use crate::budget::{self, Work};
use crate::document::{Block, Formula, StepKind, text};
use crate::error::{ErrorKind, Result};
use crate::model::{Instance, Quantity, Query, Question};
use crate::solve::Solver;
use crate::solve::finding::{Finding, General};
use crate::verify::Piecewise;

/// The work allowed for explaining one quantity. Past it, the proved answer is stated without its working.
const EXPLAINING: Work = 4_000_000_000;

/// The worked steps for each finding, in order. Later ones may lean on earlier ones.
pub fn worked(
    instance: &Instance<'_>,
    solver: &RefCell<Solver<'_>>,
    findings: &[Finding],
    digits: usize,
    max_states: usize,
) -> Result<Vec<Vec<Block>>> {
    let mut page = Page::new(instance, Names::new(instance.game), max_states)?;
    page.digits = digits;
    // Questions with no closed form are worked at the first point that answers one.
    let unsolved = findings.iter().filter(|finding| finding.general.is_err());
    let point = unsolved
        .flat_map(|finding| &finding.values)
        .find(|value| value.exact.is_ok())
        .map(|value| &value.point);
    let example = point.map(|point| instance.game.at(point)).transpose()?;
    let mut by_example = example
        .as_ref()
        .map(|example| {
            page.for_instance(example)
                .map(|page| Author::new(page, solver))
        })
        .transpose()?;
    let mut author = Author::new(page, solver);
    let solution = |finding: &Finding| match &finding.general {
        Ok(general) => author.in_general(finding, general),
        Err(error) => {
            let mut blocks = vec![Block::Paragraph(text![
                capital(error.message().into()),
                ". The game can still be solved for given values."
            ])];
            if let Some(by_example) = &mut by_example {
                std::mem::swap(&mut by_example.page.names, &mut author.page.names);
                blocks.extend(by_example.at_its_point(finding, instance)?);
                std::mem::swap(&mut by_example.page.names, &mut author.page.names);
            }
            Ok(blocks)
        }
    };
    findings.iter().map(solution).collect()
}

pub struct Author<'a> {
    pub page: Page<'a>,
    finite: Finite<'a>,
}

impl<'a> Author<'a> {
    pub fn new(page: Page<'a>, proofs: &'a dyn Proofs) -> Author<'a> {
        Author {
            page,
            finite: Finite::new(proofs),
        }
    }

    fn in_general(&mut self, finding: &Finding, general: &General) -> Result<Vec<Block>> {
        let question = &finding.question;
        let query = self.page.instance.query(question)?;
        if question.solve_for.is_some() {
            let (mut working, names) = self.quantities(&query, None, None)?;
            cases::set_aside(&mut working, &query, general);
            let sides = self.page.with_values(&names);
            let digits = self.page.digits;
            let closing = roots::closing(&mut self.page, finding, sides, digits)?;
            return Ok(working.steps.into_iter().chain(closing).collect());
        }
        let mut working = self.derive(question, general, true)?;
        let name = working
            .name
            .clone()
            .unwrap_or_else(|| query.formula.clone());
        cases::set_aside(&mut working, &query, general);
        let mut blocks = std::mem::take(&mut working.steps);
        blocks.extend(cases::steps(
            &mut self.page,
            self.finite.proofs,
            question,
            general,
        )?);
        for value in answer::points(finding) {
            // The unknown of the working stands for the general formula alone.
            let name = if general.cases.is_empty() && general.valid_when.is_none() {
                &name
            } else {
                &query.formula
            };
            blocks.push(evaluate::at_point(&self.page, name, general, value));
        }
        blocks.push(answer::closing(&self.page, finding)?);

        working.checks.extend(remarks::about(
            &self.page,
            &query,
            general,
            &finding.values,
        )?);
        Ok(blocks.into_iter().chain(working.afterword()).collect())
    }

    /// A question with no general formula, worked at this author's point. `open` is the game without that point.
    fn at_its_point(&mut self, finding: &Finding, open: &Instance<'_>) -> Result<Vec<Block>> {
        let point = &self.page.instance.point;
        let exact = finding
            .values
            .iter()
            .find(|value| value.point == *point)
            .and_then(|value| value.exact.as_ref().ok());
        let mut blocks = Vec::new();
        let mut sides = None;
        if let Some(exact) = exact {
            let mut working = match finding.question.solve_for {
                Some(_) => {
                    let (working, names) =
                        self.quantities(&self.page.instance.query(&finding.question)?, None, None)?;
                    sides = Some(self.page.with_values(&names));
                    working
                }
                None => self.derive(&finding.question, exact, true)?,
            };
            // What has no number would seem to lie outside this step, so it names the point again.
            let reminded = |mut block: Block| {
                if let Block::Step(step) = &mut block {
                    step.title
                        .push(text![" Again put ", self.page.words.point(point), "."]);
                }
                block
            };
            let inner = std::mem::take(&mut working.steps)
                .into_iter()
                .chain(working.afterword().into_iter().map(reminded))
                .collect();
            blocks.push(step(
                StepKind::Evaluate,
                text!["Put ", self.page.words.point(point), "."],
                inner,
            ));
        }
        let digits = self.page.digits;
        match sides {
            Some(sides) => blocks.extend(roots::closing(&mut self.page, finding, sides, digits)?),
            None => blocks.push(answer::closing(&self.page.for_instance(open)?, finding)?),
        }
        Ok(blocks)
    }

    /// The steps to a question's general formula. Its own name is used only if `named`.
    pub fn derive(
        &mut self,
        question: &Question,
        general: &General,
        named: bool,
    ) -> Result<Working> {
        let query = self.page.instance.query(question)?;
        let name = question
            .name
            .as_deref()
            .filter(|_| named)
            .map(|name| Expr::from(Symbol::real(name)));
        let value = general.answer.proved.general.finite();
        general
            .answer
            .forms
            .iter()
            .for_each(|form| self.page.offer(form));
        if let (Some(value), Some(formula)) = (
            value.filter(|value| !self.page.has_settled(value)),
            &general.abbreviated,
        ) {
            self.page.settle(value, formula);
        }
        let is_lone = matches!(query.formula, Expr::Quantity(..));
        let (mut working, formula) = if is_lone {
            self.quantities(&query, name.clone(), Some(&general.answer.proved))?
        } else {
            self.quantities(&query, None, None)?
        };
        let asked = name.unwrap_or_else(|| query.formula.clone());
        let (Some(value), false) = (value, is_lone && working.name.is_some()) else {
            return Ok(working);
        };
        let mut line = Formula::from(asked.clone());
        if !is_lone && self.page.value(&formula).is_ok() {
            line = line
                .equals(formula.clone())
                .equals(self.page.with_values(&formula));
            self.page
                .check(Formula::equation(formula, self.page.show(value)))?;
        }
        let title = if is_lone {
            "State the solution."
        } else {
            "Put the parts together."
        };
        working.steps.push(step(
            StepKind::Solve,
            title,
            vec![chain(line.equals(self.page.show(value)))],
        ));
        working.name = Some(asked);
        Ok(working)
    }

    /// Works every quantity of a query, and gives its formula in their names.
    fn quantities(
        &mut self,
        query: &Query,
        name: Option<Expr>,
        answer: Option<&Piecewise>,
    ) -> Result<(Working, Expr)> {
        let (mut all, mut formula) = (Working::default(), query.formula.clone());
        for (asked, quantity) in &query.quantities {
            let working = self.quantity(quantity, name.clone(), answer)?;
            if query.quantities.len() > 1 && working.steps.len() > 1 {
                let title = text!["Find ", self.page.words.quantity(quantity)?, "."];
                all.steps.push(step(StepKind::Solve, title, working.steps));
            } else {
                all.steps.extend(working.steps);
            }
            if matches!(query.formula, Expr::Quantity(..)) {
                all.second.extend(working.second);
                all.second_needs.extend(working.second_needs);
            }
            working.checks.into_iter().for_each(|check| all.note(check));
            if let Some(found) = &working.name {
                formula = formula.replace(&|part| (part == asked).then(|| found.clone()));
            }
            all.name = working.name;
            all.is_generic |= working.is_generic;
        }
        Ok((all, formula))
    }

    fn quantity(
        &mut self,
        quantity: &Quantity,
        name: Option<Expr>,
        answer: Option<&Piecewise>,
    ) -> Result<Working> {
        let (earlier, value) = (
            self.finite.clone(),
            answer.and_then(|answer| answer.general.finite()),
        );
        let tried = budget::attempt(EXPLAINING, || {
            match self
                .finite
                .working(&mut self.page, quantity, name.clone(), value)
            {
                Err(error) if error.missing_parameter().is_some() => {
                    counter::working(&mut self.page, quantity, name, answer)
                }
                finite => finite,
            }
        });
        match tried.flatten() {
            Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::NoAnswer) => {
                self.finite = earlier;
                let told = text![
                    "Give every position an unknown, and write it as the average of those that its moves lead to, each \
                     weighted by the probability of the move. These equations are solved in exact \
                      arithmetic, and that working is left out."
                ];
                let title = format!("Condition on the next {}.", self.page.words.step());
                let checks = vec![
                    "The solution has been checked against the equation of every position.".into(),
                ];
                Ok(Working {
                    steps: vec![step(
                        StepKind::Equations,
                        title,
                        vec![Block::Paragraph(told)],
                    )],
                    checks,
                    ..Working::default()
                })
            }
            other => other,
        }
    }
}
