//! The probability that play lasts k steps, for a symbolic k: a recurrence, and its characteristic roots.

use super::counts::{Course, at_length, bounds};
use super::graph::End;
use super::plan::Plan;
use super::study::Study;
use super::telling::Teller;
use super::{Finite, chain, combine};
use crate::algebra::roots::by_square_roots;
use crate::algebra::{Expr, Relation, Symbol, Value};
use crate::document::{Block, Formula, StepKind, Text, text};
use crate::error::{Error, Result};
use crate::explain::page::{Page, Working};
use crate::explain::step;
use crate::model::{Event, Quantity, Statistic, Total};
use crate::solve::finite::tail::Recurrence;
use crate::verify::Measure;

const MOST_TERMS: usize = 8;

/// The probabilities that play ends as `ending` says, with its length in `relation` to k, for each k.
struct Sequence<'a> {
    study: &'a Study<'a>,
    /// One of `==`, `>` and `>=`.
    relation: Relation,
    ending: Option<Event>,
    index: Symbol,
    /// The proved formula in `index`.
    formula: Value,
}

impl<'a> Finite<'a> {
    /// Works a probability with one bound, which is a parameter. `answer` is its proved formula.
    pub(super) fn recurred(
        &mut self,
        page: &mut Page<'a>,
        study: &Study<'a>,
        quantity: &Quantity,
        name: Option<Expr>,
        answer: Option<&Value>,
        working: &mut Working,
    ) -> Result<Expr> {
        let (Some((relation, index, mut parts)), Some(answer)) = (split(quantity), answer) else {
            return Err(Error::no_answer(
                "no recurrence is taught for this question",
            ));
        };
        let condition = quantity
            .given
            .as_ref()
            .map(|given| self.chance(page, study, given, None, working))
            .transpose()?;
        let joint = answer
            * condition
                .as_ref()
                .map_or(Ok(Value::one()), |condition| page.value(condition))?;
        parts.extend(quantity.given.clone());
        let ending = if parts.len() > 1 {
            Some(Event::And(parts))
        } else {
            parts.pop()
        };
        let is_direct = matches!(
            relation,
            Relation::Equal | Relation::Greater | Relation::GreaterOrEqual
        );
        let whole = match &ending {
            Some(ending) if !is_direct => self.chance(page, study, ending, None, working)?,
            _ => Expr::integer(1),
        };
        let (relation, formula) = if is_direct {
            (relation, joint)
        } else {
            (relation.negated(), page.value(&whole)? - joint)
        };
        let sequence = Sequence {
            study,
            relation,
            ending,
            index,
            formula,
        };
        let found = sequence.work(page, working)?;
        let found = if is_direct { found } else { whole - found };
        match condition {
            Some(condition) => combine(page, quantity, name, found / condition, working),
            None if is_direct && name.is_none() => Ok(found),
            None => combine(page, quantity, name, found, working),
        }
    }
}

/// The one comparison with a parameter in a probability's event, and the event's other parts.
fn split(quantity: &Quantity) -> Option<(Relation, Symbol, Vec<Event>)> {
    let (Statistic::Probability(event), [_]) = (&quantity.statistic, &bounds(quantity)[..]) else {
        return None;
    };
    let mut parts = if let Event::And(parts) = event {
        parts.clone()
    } else {
        vec![event.clone()]
    };
    let Event::Steps(relation, bound) = parts.remove(
        parts
            .iter()
            .position(|part| matches!(part, Event::Steps(..)))?,
    ) else {
        return None;
    };
    let index = bound.as_symbol()?.clone();
    Some((relation, index, parts))
}

impl Sequence<'_> {
    fn name(&self, page: &Page<'_>, index: Value) -> Result<Expr> {
        let length = Event::Steps(self.relation, index);
        let event = self
            .ending
            .clone()
            .map_or(length.clone(), |ending| Event::And(vec![length, ending]));
        page.words
            .typed_measure(&Measure::Chance(event), &self.study.chain.position(0))
    }

    /// The term `back` places before the general one, known to the page by the proved formula.
    fn term(&self, page: &mut Page<'_>, back: usize) -> Result<Expr> {
        let index = Value::from(self.index.clone()) - Value::from(back as i64);
        let value = self
            .formula
            .with(&self.index, &index)
            .map_err(|_| Error::no_answer("the formula has no earlier terms"))?;
        let name = self.name(page, index)?;
        page.know(&name, value);
        Ok(name)
    }

    fn measure(&self) -> Measure {
        Measure::Chance(self.ending.clone().unwrap_or(Event::And(Vec::new())))
    }

    fn work(&self, page: &mut Page<'_>, working: &mut Working) -> Result<Expr> {
        let measure = self.measure();
        let Recurrence {
            polynomial, first, ..
        } = Recurrence::new(&self.study.chain, &measure, &*self.study.table(&measure)?)?;
        let (order, first) = (
            polynomial.len() - 1,
            first + usize::from(self.relation != Relation::Greater),
        );
        if order == 0 || order > MOST_TERMS {
            return Err(Error::no_answer("the recurrence is too long to show"));
        }
        let terms = (0..=order)
            .map(|back| self.term(page, back))
            .collect::<Result<Vec<_>>>()?;
        let weights: Vec<Value> = (1..=order).map(|back| -&polynomial[order - back]).collect();
        let right = Expr::sum(
            weights
                .iter()
                .zip(&terms[1..])
                .map(|(weight, term)| page.show(weight) * term.clone()),
        );
        let range = Formula::from(Expr::from(self.index.clone()))
            .related(Relation::GreaterOrEqual, Expr::integer(first + order));
        let mut blocks = self.reason(page, &weights)?;
        blocks.extend([
            Block::Paragraph(text!["So, for ", range, ","]),
            Block::Display(vec![
                page.check(Formula::equation(terms[0].clone(), right))?,
            ]),
        ]);
        working
            .steps
            .push(step(StepKind::Equations, "Find a recurrence.", blocks));
        let early = self.early(page, first..first + order)?;
        let result = Formula::equation(terms[0].clone(), page.show(&self.formula));
        let blocks = match &weights[..] {
            [ratio] => {
                let unrolled = early[0].last().clone()
                    * page
                        .show(ratio)
                        .pow(Expr::from(self.index.clone()) - Expr::integer(first));
                page.settle(&self.formula, &unrolled);
                let told = text![
                    "Each term is ",
                    page.show(ratio),
                    " times the one before, and ",
                    &early[0],
                    "."
                ];
                vec![
                    Block::Paragraph(told),
                    chain(
                        page.check(
                            Formula::equation(terms[0].clone(), unrolled)
                                .equals(page.show(&self.formula)),
                        )?,
                    ),
                ]
            }
            _ => self.by_roots(page, &polynomial, early, result)?,
        };
        working
            .steps
            .push(step(StepKind::Solve, "Solve the recurrence.", blocks));
        working.note(
            "The formula satisfies the recurrence and has the right first values, which fix all the later ones.".into(),
        );
        Ok(terms[0].clone())
    }

    /// Why the recurrence holds: the ways back to the start, if those are its terms.
    fn reason(&self, page: &mut Page<'_>, weights: &[Value]) -> Result<Vec<Block>> {
        let measure = Measure::Moment {
            total: Total::Steps,
            order: 1,
            on: self.ending.clone(),
        };
        let is_finite = self.study.table(&measure)?.value(0).finite().is_some();
        let plan = if is_finite {
            Plan::new(page, self.study, &measure)?
        } else {
            None
        };
        if let Some(plan) = plan.filter(|plan| plan.kept.len() == 1) {
            let returns = || {
                plan.exits[0]
                    .routes
                    .iter()
                    .filter(|route| route.to == End::Spot(0))
            };
            let weight = |steps: usize| {
                returns()
                    .filter(|route| route.steps as usize == steps)
                    .map(|route| route.chance.clone())
                    .sum::<Value>()
            };
            if returns().all(|route| route.steps as usize <= weights.len())
                && weights
                    .iter()
                    .zip(1..)
                    .all(|(known, steps)| *known == weight(steps))
            {
                let teller = Teller {
                    page,
                    study: self.study,
                    plan: &plan,
                };
                let ways = returns()
                    .map(|route| teller.way(0, route, Expr::integer(1)))
                    .collect::<Result<Vec<_>>>()?;
                let told = text![
                    "A long play must first come back to the start, and then has that many fewer ",
                    page.words.steps(),
                    " to go."
                ];
                return Ok(vec![Block::Paragraph(told), Block::List(page.tell(&ways))]);
            }
        }
        let step = page.words.step();
        Ok(vec![Block::Paragraph(text![
            "Condition on the next ",
            step,
            ": from each position, the probability for a given length is the average of those for one ",
            step,
            " fewer, from where the moves lead. Eliminating every position but the start leaves one equation."
        ])])
    }

    /// The first terms, by following play forward.
    fn early(&self, page: &Page<'_>, indices: std::ops::Range<usize>) -> Result<Vec<Formula>> {
        let (course, ending) = (
            Course::new(self.study, indices.end),
            at_length(&self.ending.clone().unwrap_or(Event::Ends), None),
        );
        let term = |index: usize| {
            let ended = |steps| course.ending(self.study, steps, &ending);
            let value = match self.relation {
                Relation::Equal => ended(index),
                relation => {
                    self.study.value(&self.measure(), 0)?
                        - (0..index + usize::from(relation == Relation::Greater))
                            .map(ended)
                            .sum::<Value>()
                }
            };
            Ok(Formula::equation(
                self.name(page, Value::from(index as i64))?,
                page.show(&value),
            ))
        };
        indices.map(term).collect()
    }

    fn by_roots(
        &self,
        page: &mut Page<'_>,
        polynomial: &[Value],
        early: Vec<Formula>,
        result: Formula,
    ) -> Result<Vec<Block>> {
        let roots = by_square_roots(polynomial)
            .ok_or_else(|| Error::no_answer("the roots need more than square roots"))?;
        let (root, order) = (
            Expr::from(page.names.take(&["lambda"])),
            polynomial.len() - 1,
        );
        let lower = (0..order)
            .rev()
            .map(|power| page.show(&-&polynomial[power]) * root.clone().pow(Expr::integer(power)));
        let equation = Formula::equation(root.clone().pow(Expr::integer(order)), Expr::sum(lower));
        let listed = Text::listed(
            roots
                .iter()
                .map(|(value, _)| Formula::equation(root.clone(), page.show(value))),
            "or",
        );
        let repeated = if roots.len() < order {
            text![
                " (times a power of ",
                &self.index,
                " where a root is repeated)"
            ]
        } else {
            Text::default()
        };
        Ok(vec![
            Block::Paragraph(text![
                "Powers of a number ",
                &root,
                " obey the recurrence if it solves the characteristic equation"
            ]),
            Block::Display(vec![equation]),
            Block::Paragraph(text![
                "So ",
                listed,
                ". The solution is a sum of constant multiples of the powers of these roots",
                repeated,
                "."
            ]),
            Block::Paragraph(text![
                "Following the first moves gives ",
                Text::listed(early, "and"),
                ", and these fix the constants."
            ]),
            Block::Display(vec![result]),
        ])
    }
}
