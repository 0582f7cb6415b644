//! Quantities as a user would type them, so that a page says exactly what its unknowns mean.

use super::Words;
use crate::algebra::Expr;
use crate::algebra::shape::plain;
use crate::error::Result;
use crate::model::{Event, Position, Quantity, Statistic, Total};
use crate::verify::Measure;

impl Words<'_> {
    /// `P(win from point(4))`; at the start, `P(win)`. A moment on an event is its chance times the conditional mean.
    pub fn typed_measure(&self, measure: &Measure, position: &Position) -> Result<Expr> {
        self.typed_from(measure, &self.origin(position)?)
    }

    /// The same, where `origin` is empty or reads " from point(t)".
    pub fn typed_from(&self, measure: &Measure, origin: &str) -> Result<Expr> {
        let (subject, on) = match measure {
            Measure::Chance(event) => return Ok(quantity("P", event.to_string(), None, origin)),
            Measure::Moment {
                total,
                order: 1,
                on,
            } => (self.typed_total(*total), on),
            Measure::Moment { total, order, on } => {
                (format!("{}^{order}", self.typed_total(*total)), on)
            }
            Measure::Generating { z, on } => {
                (plain(z).pow(Expr::Word("steps".into())).to_string(), on)
            }
        };
        let mean = quantity("E", subject, on.as_ref(), origin);
        Ok(match on {
            Some(event) => quantity("P", event.to_string(), None, origin) * mean,
            None => mean,
        })
    }

    pub fn typed_quantity(&self, asked: &Quantity) -> Result<Expr> {
        let (head, subject) = match &asked.statistic {
            Statistic::Probability(event) => ("P", event.to_string()),
            Statistic::Mean(total) => ("E", self.typed_total(*total)),
            Statistic::Variance(total) => ("Var", self.typed_total(*total)),
            Statistic::Generating(z) => ("E", plain(z).pow(Expr::Word("steps".into())).to_string()),
        };
        Ok(quantity(
            head,
            subject,
            asked.given.as_ref(),
            &self.origin(&asked.from)?,
        ))
    }

    fn typed_total(&self, total: Total) -> String {
        match total {
            Total::Steps => "steps".into(),
            Total::Tally(index) => self.instance.game.tallies[index].clone(),
        }
    }

    fn origin(&self, position: &Position) -> Result<String> {
        let is_start = *position == self.instance.start()?;
        Ok(if is_start {
            String::new()
        } else {
            format!(" from {}", self.instance.spell(position))
        })
    }
}

fn quantity(head: &str, subject: String, given: Option<&Event>, origin: &str) -> Expr {
    let parts = match given {
        Some(event) => vec![subject, format!("{event}{origin}")],
        None => vec![subject + origin],
    };
    Expr::Quantity(head.into(), parts.into_iter().map(Expr::Word).collect())
}
