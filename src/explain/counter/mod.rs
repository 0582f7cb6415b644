//! Worked solutions for games with a counter.

mod alike;
mod characteristic;
mod ends;
mod equations;
mod lesson;
mod provisos;
mod recurrences;
mod round;

use super::finite::chain;
use super::page::{Page, Working};
use super::step;
use crate::algebra::range::Constraint;
use crate::algebra::{Expr, Relation, Symbol, Value};
use crate::document::{Block, Formula, StepKind, Text, text};
use crate::error::{Error, Result};
use crate::model::counter::{Layout, Region};
use crate::model::{Event, Position, Quantity, Statistic};
use crate::solve::counter::{self, Solution};
use crate::verify::counter::{self as kernel, Task};
use crate::verify::{Extended, Measure, Piecewise};
use lesson::Lesson;

/// The steps for a quantity whose chain has a shape that depends on a parameter. `answer` is its proved value, if
/// known.
pub fn working(
    page: &mut Page<'_>,
    quantity: &Quantity,
    name: Option<Expr>,
    answer: Option<&Piecewise>,
) -> Result<Working> {
    let (given, from) = (quantity.given.clone(), &quantity.from);
    let measure = match &quantity.statistic {
        Statistic::Probability(event) => Measure::Chance(match &given {
            Some(given) => Event::And(vec![event.clone(), given.clone()]),
            None => event.clone(),
        }),
        &Statistic::Mean(total) => Measure::Moment {
            total,
            order: 1,
            on: given.clone(),
        },
        &Statistic::Variance(total) => Measure::Moment {
            total,
            order: 2,
            on: given.clone(),
        },
        Statistic::Generating(z) => Measure::Generating {
            z: z.clone(),
            on: given.clone(),
        },
    };
    let mut working = Working::default();
    let is_direct = given.is_none() && measure.order() < 2;
    let mut found = teach(
        page,
        &measure,
        from,
        answer.filter(|_| is_direct),
        name.clone().filter(|_| is_direct),
        &mut working,
    )?;
    let Some(top) = found.powers.pop() else {
        return Ok(working);
    };
    if is_direct {
        working.name = Some(top);
        return Ok(working);
    }
    let weight = match (&given, &measure) {
        (None, _) => Expr::integer(1),
        (Some(_), Measure::Moment { .. }) => found.powers[0].clone(),
        (Some(given), _) => teach(
            page,
            &Measure::Chance(given.clone()),
            from,
            None,
            None,
            &mut working,
        )?
        .powers
        .pop()
        .ok_or_else(unworked)?,
    };
    let chance = Value::from(page.value(&weight)?.numerator());
    if page.instance.domain.zeros(&chance).is_some_and(|zeros| {
        zeros
            .iter()
            .any(|zero| zero.symbols.keys().any(Symbol::is_integer))
    }) {
        found.proviso.push(
            page.shaper
                .condition(&Constraint {
                    value: chance,
                    relation: Relation::NotEqual,
                })
                .into(),
        );
    }
    let (title, told, formula) = match &found.powers[..] {
        [_, mean] => {
            let told = if given.is_some() {
                ", each taken given the condition."
            } else {
                "."
            };
            let formula = top / weight.clone() - (mean.clone() / weight).pow(Expr::integer(2));
            (
                "find the variance.",
                text![
                    "It is the mean of the square, less the square of the mean",
                    told
                ],
                formula,
            )
        }
        _ => (
            "condition on the event.",
            text!["Divide by the probability of the condition."],
            top / weight,
        ),
    };
    let asked = name.map_or_else(|| page.words.typed_quantity(quantity), Ok)?;
    let value = page.value(&formula)?;
    let line = Formula::equation(asked.clone(), formula.clone()).equals(page.with_values(&formula));
    let blocks = vec![
        Block::Paragraph(told),
        chain(line.equals(page.show(&value))),
    ];
    working.steps.push(step(
        StepKind::Solve,
        provisos::title(&found.proviso, title),
        blocks,
    ));
    page.know(&asked, value);
    working.name = Some(asked);
    Ok(working)
}

/// What the steps for a measure have found.
struct Found {
    /// The name of each power at the start. There is none if the measure is infinite.
    powers: Vec<Expr>,
    /// Where the values found for them hold.
    proviso: Vec<Text>,
}

/// The caller then states the proved answer without its working.
fn unworked() -> Error {
    Error::no_answer("the working is too long to follow by hand")
}

fn teach(
    page: &mut Page<'_>,
    measure: &Measure,
    from: &Position,
    known: Option<&Piecewise>,
    name: Option<Expr>,
    working: &mut Working,
) -> Result<Found> {
    let instance = page.instance;
    let proved = known.cloned().map_or_else(
        || counter::measure(instance, measure, from).map(|proved| (*proved).clone()),
        Ok,
    )?;
    let rules = kernel::rules(instance, measure, from)?;
    let lay_out = |region: &Region| {
        Layout::new(
            &rules,
            region,
            Task::new(&rules, region, measure, from)?.start,
        )
    };
    let (laid_out, _) = Region::whole(instance).widest(lay_out)?;
    let (region, (layout, solution)) = laid_out.clone().widest(|region| {
        let layout = lay_out(region)?;
        let task = Task::new(&rules, region, measure, from)?;
        let solution = Solution::new(&task, &layout)?;
        // Finding the start's formula may call for one more split.
        solution.tables[measure.order()].at(&task, &layout.start)?;
        Ok((layout, solution))
    })?;
    let task = Task::new(&rules, &region, measure, from)?;
    let mut lesson = Lesson::new(page, &task, &layout, &solution, &laid_out, &proved)?;
    match &proved.general {
        Extended::Finite(value)
            if *value == solution.tables[measure.order()].at(&task, &task.start)? => {}
        Extended::Infinite | Extended::MinusInfinite => {
            working.steps.push(lesson.endless()?);
            return Ok(Found {
                powers: Vec::new(),
                proviso: Vec::new(),
            });
        }
        _ => return Err(unworked()),
    }
    let powers = match lesson.round(name.clone(), working)? {
        Some(name) => vec![name],
        None => lesson.in_full(name, working)?,
    };
    working.note(lesson.uniqueness());
    Ok(Found {
        powers,
        proviso: lesson.provisos.answer,
    })
}
