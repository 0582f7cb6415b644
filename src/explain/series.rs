//! The second method for a game with a single restart: sum over the number of restarts.

use super::page::Page;
use super::step;
use crate::algebra::shape::length;
use crate::algebra::{Expr, Series, SeriesKind, Symbol};
use crate::document::{Block, Formula, StepKind, Text, text};
use crate::error::Result;
use crate::model::Total;
use crate::verify::Measure;

/// A series whose first terms are longer than this is not written out.
const LONGEST_OPENING: usize = 70;

/// An unknown that obeys `name = first + ratio·name`, because play comes back to `place` with probability `ratio`.
pub struct Restart<'a> {
    pub name: &'a Expr,
    pub place: Text,
    pub first: &'a Expr,
    pub ratio: &'a Expr,
}

impl Restart<'_> {
    /// The sum for a measure, worked on its own and compared with `answer`.
    pub fn worked(&self, page: &Page<'_>, measure: &Measure, answer: &Expr) -> Result<Block> {
        let index = self.index(page);
        let (term, words) = (self.term(index.clone().into()), &page.words);
        let told = match measure {
            Measure::Chance(event) => return self.chance(page, words.event(event), answer),
            Measure::Moment { total, .. } => {
                let adds = match total {
                    Total::Steps if self.first.is_one() => {
                        text!["Each visit takes one ", words.step()]
                    }
                    Total::Steps => text![
                        "Each visit takes ",
                        self.first,
                        " ",
                        words.steps(),
                        " on average"
                    ],
                    Total::Tally(_) => {
                        text![
                            "Each visit adds ",
                            self.first,
                            " to the ",
                            words.total(*total),
                            " on average"
                        ]
                    }
                };
                let chance = self.ratio.clone().pow(index.clone().into());
                text![
                    self.opening(),
                    "So play comes back at least ",
                    &index,
                    " times with probability ",
                    chance,
                    ". ",
                    adds,
                    ", and adding over the visits gives"
                ]
            }
            Measure::Generating { .. } => text![
                "The plays that come back to ",
                &self.place,
                " exactly ",
                &index,
                " times contribute ",
                term,
                ". Adding over ",
                &index,
                " gives"
            ],
        };
        self.summed(page, told, answer)
    }

    fn chance(&self, page: &Page<'_>, event: Text, answer: &Expr) -> Result<Block> {
        let index = self.index(page);
        let told = text![
            self.opening(),
            "So the probability that play comes back exactly ",
            &index,
            " times, and then ",
            event,
            ", is ",
            self.term(index.clone().into()),
            ". These cases exclude one another, so their probabilities add up."
        ];
        self.summed(page, told, answer)
    }

    /// A letter that no sum or product inside the terms uses.
    fn index(&self, page: &Page<'_>) -> Symbol {
        let is_bound = |name: &str| {
            [self.first, self.ratio].iter().any(|form| {
                form.any(
                    &|part| matches!(part, Expr::Series(series) if series.index.name() == name),
                )
            })
        };
        let wanted: Vec<&str> = ["k", "j", "i", "r", "t"]
            .into_iter()
            .filter(|name| !is_bound(name))
            .collect();
        Symbol::integer(&page.names.free(&wanted))
    }

    fn opening(&self) -> Text {
        text![
            "From ",
            &self.place,
            ", the probability of coming back there is ",
            self.ratio,
            ", each time afresh. "
        ]
    }

    fn term(&self, power: Expr) -> Expr {
        self.first.clone() * self.ratio.clone().pow(power)
    }

    fn summed(&self, page: &Page<'_>, told: Text, answer: &Expr) -> Result<Block> {
        let index = self.index(page);
        let written_out = Expr::Sum(
            (0..3)
                .map(|power| self.term(Expr::integer(power)))
                .chain([Expr::Dots])
                .collect(),
        );
        let sum = self.first.clone() / (Expr::integer(1) - self.ratio.clone());
        page.check(Formula::from(sum.clone()).equals(answer.clone()))?;
        let series = endless_sum(self.term(index.clone().into()), &index);
        let opening = if length(&written_out) <= LONGEST_OPENING {
            written_out
        } else {
            series.clone()
        };
        let chain = Formula::equation(self.name.clone(), opening)
            .equals(series)
            .equals(sum)
            .equals(answer.clone());
        let agrees = Block::Paragraph("This agrees with the first method.".into());
        Ok(second_method(vec![
            Block::Paragraph(told),
            Block::Chain(chain),
            agrees,
        ]))
    }
}

/// The sum of `term` for `index` from 0 on.
pub fn endless_sum(term: Expr, index: &Symbol) -> Expr {
    let (from, to) = (Expr::integer(0), Expr::Infinity);
    Expr::Series(Box::new(Series {
        kind: SeriesKind::Sum,
        term,
        index: index.clone(),
        from,
        to,
    }))
}

pub fn second_method(blocks: Vec<Block>) -> Block {
    step(
        StepKind::SecondMethod,
        "Another way: a geometric series.",
        blocks,
    )
}
