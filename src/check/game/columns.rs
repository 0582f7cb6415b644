//! The quantities that a table lists, each at every position.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::query::{NamedQuery, put};
use super::solved::SolvedGame;
use super::table::{Column, SampleTable};
use crate::algebra::{Expr, Value};
use crate::check::words::QuantityKind;
use crate::model::{Chain, Quantity, Statistic};

pub const MOST_OUTCOMES: usize = 30;

impl SampleTable {
    pub(super) fn values(&self, solved: &SolvedGame<'_>, column: usize) -> &[Option<Value>] {
        let Column { named, values, .. } = &self.columns[column];
        values.get_or_init(|| {
            let quantities = named.query.quantities.iter();
            let parts: BTreeMap<_, _> = quantities
                .map(|(name, it)| (name, self.everywhere(solved, it)))
                .collect();
            let at = |position: usize| {
                let part = |wanted: &Expr| {
                    Some(
                        parts
                            .get(wanted)?
                            .as_ref()
                            .and_then(|all| all[position].clone()),
                    )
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

    fn everywhere(
        &self,
        solved: &SolvedGame<'_>,
        quantity: &Quantity,
    ) -> Option<Vec<Option<Value>>> {
        let here = Quantity {
            from: self.chain.position(0),
            ..put(quantity, &self.point).ok()?
        };
        solved
            .solver
            .borrow_mut()
            .everywhere(&self.point, &here)
            .ok()
    }
}

/// The quantities that are asked about, those that their working needs, and then the rest.
pub fn columns(solved: &SolvedGame<'_>, chain: &Chain) -> Vec<Column> {
    let quantities = solved.goals.iter().flat_map(|goal| &goal.query.quantities);
    let asked: Vec<SpeltQuantity> = quantities
        .filter_map(|(name, _)| SpeltQuantity::of(name))
        .collect();
    let mut texts: Vec<String> = asked.iter().map(|it| it.with_head(&it.head)).collect();
    texts.extend(asked.iter().flat_map(SpeltQuantity::needs));
    texts.extend(
        chain
            .outcomes()
            .iter()
            .take(MOST_OUTCOMES)
            .map(|outcome| format!("P({outcome}@)")),
    );
    texts.push("E(steps@)".to_owned());
    texts.extend(
        solved
            .game
            .tallies
            .iter()
            .map(|tally| format!("E({tally}@)")),
    );
    texts.extend(["P(ends@)", "P(never@)"].map(String::from));
    let mut columns: Vec<Column> = Vec::new();
    for (at, text) in texts.into_iter().enumerate() {
        let Some(query) = solved.query(&text.replace('@', "")) else {
            continue;
        };
        let kind = match &query.quantities[..] {
            [(_, only)] if matches!(only.statistic, Statistic::Probability(_)) => {
                Some(QuantityKind::Chance)
            }
            [(_, only)] if matches!(only.statistic, Statistic::Mean(_)) => Some(QuantityKind::Mean),
            _ => None,
        };
        let values = if bounds_steps(&text) {
            OnceCell::from(vec![None; chain.size()])
        } else {
            OnceCell::new()
        };
        if columns.iter().all(|known| known.named.text != text) {
            columns.push(Column {
                named: NamedQuery { text, query },
                kind,
                is_asked: at < asked.len(),
                values,
            });
        }
    }
    columns
}

/// An event that speaks of `steps` has no first-step table.
fn bounds_steps(text: &str) -> bool {
    let event = text
        .strip_prefix("P(")
        .and_then(|rest| rest.split(['*', '|']).next());
    let given = text
        .split_once('|')
        .and_then(|(_, rest)| rest.split('@').next());
    event
        .into_iter()
        .chain(given)
        .any(|it| it.contains("steps"))
}

/// `head(what | given)`, with no starting position.
struct SpeltQuantity {
    head: String,
    what: String,
    given: Option<String>,
}

impl SpeltQuantity {
    fn of(name: &Expr) -> Option<SpeltQuantity> {
        let Expr::Quantity(head, parts) = name else {
            return None;
        };
        let part = |at: usize| {
            Some(
                parts
                    .get(at)?
                    .to_string()
                    .split(" from ")
                    .next()?
                    .to_owned(),
            )
        };
        Some(SpeltQuantity {
            head: head.clone(),
            what: part(0)?,
            given: part(1),
        })
    }

    fn with_head(&self, head: &str) -> String {
        let given = self
            .given
            .as_ref()
            .map(|event| format!(" | {event}"))
            .unwrap_or_default();
        format!("{head}({}{given}@)", self.what)
    }

    /// What its working may name: its moments, and under a condition that one's chance and the joint quantities.
    fn needs(&self) -> Vec<String> {
        let mut moments = vec![
            self.with_head("E"),
            format!("{} + {}^2", self.with_head("Var"), self.with_head("E")),
        ];
        moments.truncate(
            ["P", "E", "Var"]
                .iter()
                .position(|head| *head == self.head)
                .unwrap_or(0),
        );
        let Some(event) = &self.given else {
            return moments;
        };
        let joint = moments
            .iter()
            .map(|moment| format!("P({event}@)*({moment})"));
        let both = (self.head == "P").then(|| format!("P(({}) and ({event})@)", self.what));
        [format!("P({event}@)")]
            .into_iter()
            .chain(moments.clone())
            .chain(joint)
            .chain(both)
            .collect()
    }
}
