//! The quantities that a catalogue lists, each at every position.

use std::cell::OnceCell;

use super::{Catalogue, Named, Truth};
use crate::algebra::{Expr, Value};
use crate::check::words::Kind;
use crate::model::{Chain, Event, Quantity, Statistic};
use crate::verify::{Extended, Measure};

pub const MOST_OUTCOMES: usize = 30;

/// One quantity, at every position.
pub struct Column {
    /// From the start. Its text has `@` wherever `from …` belongs.
    pub named: Named,
    pub kind: Option<Kind>,
    pub is_asked: bool,
    values: OnceCell<Vec<Option<Value>>>,
}

impl Catalogue {
    pub(super) fn values(&self, truth: &Truth<'_>, column: usize) -> &[Option<Value>] {
        let Column { named, values, .. } = &self.columns[column];
        values.get_or_init(|| {
            let parts: Vec<_> = named
                .query
                .quantities
                .iter()
                .map(|(name, it)| (name, self.everywhere(truth, it).unwrap_or_default()))
                .collect();
            let at = |position: usize| {
                let part = |wanted: &Expr| {
                    parts
                        .iter()
                        .find(|(name, _)| *name == wanted)
                        .map(|(_, values)| values.get(position).cloned().flatten())
                };
                let number = |wanted: &Expr| {
                    Some(
                        part(wanted)?
                            .and_then(|it| it.as_rational())
                            .map_or(Expr::Infinity, Expr::number),
                    )
                };
                part(&named.query.formula)
                    .unwrap_or_else(|| named.query.formula.replace(&number).value().ok())
            };
            (0..self.chain.size()).map(at).collect()
        })
    }

    fn everywhere(&self, truth: &Truth<'_>, quantity: &Quantity) -> Option<Vec<Option<Value>>> {
        let Quantity {
            statistic, given, ..
        } = super::put::put(quantity, &self.point).ok()?;
        let table = |measure: Measure| {
            truth
                .solver
                .borrow_mut()
                .table(&self.point, &self.chain.position(0), &measure)
                .ok()
        };
        let weights = given
            .clone()
            .map_or(Some(None), |event| table(Measure::Chance(event)).map(Some))?;
        let column = |measure: Measure| {
            let joint = table(measure)?;
            let weight = |at| {
                weights
                    .as_ref()
                    .map_or(Extended::Finite(Value::one()), |weights| weights.value(at))
            };
            Some(
                (0..self.chain.size())
                    .map(|at| joint.value(at).finite()?.checked_div(weight(at).finite()?))
                    .collect::<Vec<_>>(),
            )
        };
        let moment = |total, order| {
            column(Measure::Moment {
                total,
                order,
                on: given.clone(),
            })
        };
        match statistic {
            Statistic::Probability(event) if given.is_none() => column(Measure::Chance(event)),
            Statistic::Probability(event) => column(Measure::Chance(Event::And(
                given.iter().cloned().chain([event]).collect(),
            ))),
            Statistic::Mean(total) => moment(total, 1),
            Statistic::Generating(z) => column(Measure::Generating {
                z,
                on: given.clone(),
            }),
            Statistic::Variance(total) => {
                let spread =
                    |(mean, square): (Option<Value>, Option<Value>)| Some(square? - mean?.powi(2)?);
                Some(
                    moment(total, 1)?
                        .into_iter()
                        .zip(moment(total, 2)?)
                        .map(spread)
                        .collect(),
                )
            }
        }
    }
}

/// The quantities that are asked about, those that their working needs, and then the rest.
pub fn columns(truth: &Truth<'_>, chain: &Chain) -> Vec<Column> {
    let asked = truth
        .goals
        .iter()
        .flat_map(|goal| &goal.query.quantities)
        .filter_map(|(name, _)| {
            let Expr::Quantity(head, parts) = name else {
                return None;
            };
            let part = |at: usize| {
                parts.get(at).map(|part| {
                    part.to_string()
                        .split(" from ")
                        .next()
                        .unwrap_or_default()
                        .to_owned()
                })
            };
            Some((head.clone(), part(0)?, part(1)))
        });
    let asked: Vec<(String, String, Option<String>)> = asked.collect();
    let spell = |head: &str, what: &str, given: &Option<String>| match given {
        Some(event) => format!("{head}({what} | {event}@)"),
        None => format!("{head}({what}@)"),
    };
    let mut texts: Vec<String> = asked
        .iter()
        .map(|(head, what, given)| spell(head, what, given))
        .collect();
    let asked_count = texts.len();
    for (head, what, given) in &asked {
        let moments = [
            spell("E", what, given),
            format!(
                "{} + {}^2",
                spell("Var", what, given),
                spell("E", what, given)
            ),
        ];
        let moments = &moments[..["P", "E", "Var"]
            .iter()
            .position(|it| it == head)
            .unwrap_or(0)];
        texts.extend(
            given
                .iter()
                .map(|event| format!("P({event}@)"))
                .chain(moments.iter().cloned()),
        );
        texts.extend(given.iter().flat_map(|event| {
            moments
                .iter()
                .map(move |moment| format!("P({event}@)*({moment})"))
        }));
        texts.extend(
            given
                .iter()
                .filter(|_| head == "P")
                .map(|event| format!("P(({what}) and ({event})@)")),
        );
    }
    texts.extend(
        chain
            .outcomes()
            .iter()
            .take(MOST_OUTCOMES)
            .map(|outcome| format!("P({outcome}@)")),
    );
    texts.extend(
        ["steps"]
            .into_iter()
            .chain(truth.game.tallies.iter().map(String::as_str))
            .map(|total| format!("E({total}@)")),
    );
    texts.extend(["P(ends@)", "P(never@)"].map(String::from));
    let mut columns: Vec<Column> = Vec::new();
    for (at, text) in texts.into_iter().enumerate() {
        let query = truth
            .game
            .question(&text.replace('@', ""))
            .and_then(|question| truth.instance.query(&question));
        let Some(query) = query
            .ok()
            .filter(|_| columns.iter().all(|known| known.named.text != text))
        else {
            continue;
        };
        let kind = match &query.quantities[..] {
            [
                (
                    _,
                    Quantity {
                        statistic: Statistic::Probability(_),
                        ..
                    },
                ),
            ] => Some(Kind::Chance),
            [
                (
                    _,
                    Quantity {
                        statistic: Statistic::Mean(_),
                        ..
                    },
                ),
            ] => Some(Kind::Mean),
            _ => None,
        };
        let counts_steps = text.starts_with("P(")
            && text
                .split(['*', '|'])
                .next()
                .is_some_and(|event| event.contains("steps"))
            || text.split_once('|').is_some_and(|(_, given)| {
                given
                    .split('@')
                    .next()
                    .is_some_and(|it| it.contains("steps"))
            });
        let values = if counts_steps {
            OnceCell::from(vec![None; chain.size()])
        } else {
            OnceCell::new()
        };
        columns.push(Column {
            named: Named { text, query },
            kind,
            is_asked: at < asked_count,
            values,
        });
    }
    columns
}
