//! The routes of a reduced chain in words: what happens on each, and where it leads.

use super::lumping::{Decided, End, GroupMove};
use super::proved::{ProvedChain, total_of};
use super::reduction::{MoveIndex, ReducedChain, Route};
use crate::algebra::{Expr, Relation};
use crate::document::{Block, Checked, StepKind, Table, Text, paragraph, text};
use crate::error::Result;
use crate::explain::draft::Draft;
use crate::explain::equation::Way;
use crate::explain::words::{EventName, capital};
use crate::model::{Outcome, Position, Total};

/// Longer lists of positions, or of moves in a row, are cut short.
pub const MOST_LISTED: usize = 6;

pub struct RouteWords<'a> {
    pub page: &'a Draft<'a>,
    pub proved: &'a ProvedChain<'a>,
    pub reduced: &'a ReducedChain,
}

impl RouteWords<'_> {
    pub fn position(&self, group: usize) -> Position {
        self.proved
            .chain
            .position(self.reduced.lumped.groups[group].members[0])
    }

    pub fn step(&self, (group, number): MoveIndex) -> &GroupMove {
        &self.reduced.lumped.groups[group].moves[number]
    }

    /// "“a”, “b” or “c”", cut short if there are many.
    pub fn listed(&self, indices: &[usize], conjunction: &str) -> Result<Text> {
        let shown = if indices.len() > MOST_LISTED {
            &indices[..MOST_LISTED / 2]
        } else {
            indices
        };
        let names = shown
            .iter()
            .map(|&index| self.page.words.position(&self.proved.chain.position(index)));
        let more = (shown.len() < indices.len())
            .then(|| Text::from(format!("{} others", indices.len() - shown.len())));
        Ok(Text::listed(
            names.collect::<Result<Vec<_>>>()?.into_iter().chain(more),
            conjunction,
        ))
    }

    /// A group as a noun.
    pub fn place(&self, group: usize) -> Result<Text> {
        match self.reduced.lumped.groups[group].members.as_slice() {
            few @ ([_] | [_, _]) => self.listed(few, "or"),
            many => Ok(text![
                self.listed(&many[..1], "or")?,
                " or a position like it"
            ]),
        }
    }

    /// The step that merges alike positions and drops settled ones, if there are any.
    pub fn reduction(&self) -> Result<Option<Block>> {
        let (mut blocks, groups) = (Vec::new(), &self.reduced.lumped.groups);
        let groups: Vec<&[usize]> = groups
            .iter()
            .map(|group| &group.members[..])
            .filter(|group| group.len() > 1)
            .collect();
        if let [group] = groups[..] {
            let reason = " are alike: as far as this question goes, the same things can happen from each of \
             them, with the same probabilities. So they count as one position.";
            blocks.push(paragraph![
                "The positions ",
                self.listed(group, "and")?,
                reason
            ]);
        } else if !groups.is_empty() {
            let reason = "The positions in each group below are alike: as far as this question goes, the \
             same things can happen from each of them, with the same probabilities. So each group counts as \
             one position.";
            let mut lines = groups
                .iter()
                .take(2 * MOST_LISTED)
                .map(|group| self.listed(group, "and"))
                .collect::<Result<Vec<_>>>()?;
            lines.extend(
                (groups.len() > lines.len())
                    .then(|| format!("and {} more groups", groups.len() - lines.len()).into()),
            );
            blocks.extend([paragraph![reason], Block::List(lines)]);
        }
        let merges = !blocks.is_empty();
        for fate in [Decided::Hopeless, Decided::Certain, Decided::Endless] {
            blocks.extend(self.settled(fate)?.map(Block::Paragraph));
        }
        let title = match (
            merges,
            blocks.len() > usize::from(merges) + usize::from(groups.len() > 1),
        ) {
            (true, true) => "Merge alike positions, and set aside those that are decided.",
            (true, false) => "Merge positions that are alike.",
            (false, _) => "Set aside the positions that are already decided.",
        };
        Ok((!blocks.is_empty()).then(|| Block::step(StepKind::Reduce, title, blocks)))
    }

    fn settled(&self, fate: Decided) -> Result<Option<Text>> {
        let moves = self
            .reduced
            .lumped
            .groups
            .iter()
            .flat_map(|group| &group.moves);
        let mut indices: Vec<usize> = moves
            .filter_map(|step| {
                if let End::Settled(found, index) = step.to {
                    (found == fate).then_some(index)
                } else {
                    None
                }
            })
            .collect();
        indices.sort_unstable();
        indices.dedup();
        if indices.is_empty() {
            return Ok(None);
        }
        let event = self
            .reduced
            .lumped
            .measure
            .event()
            .map(|event| self.page.words.event(event))
            .unwrap_or_default();
        let reason = match fate {
            Decided::Hopeless => text!["no sequence of moves can bring it about that ", event, "."],
            Decided::Certain => {
                text![
                    "it is certain that ",
                    event,
                    ", because no sequence of moves leads to another result."
                ]
            }
            Decided::Endless => {
                text!["the game goes on for ever, because no sequence of moves leads to an ending."]
            }
        };
        Ok(Some(text![
            "Once play reaches ",
            self.listed(&indices, "or")?,
            ", ",
            reason
        ]))
    }

    /// A route out of the kept group `from`, with its event and where it leads.
    pub fn way(&self, from: usize, route: &Route, worth: Expr) -> Result<Way> {
        let (event, then) = (
            self.event(route, false)?,
            self.destination(from, route, worth.is_zero())?,
        );
        let last = route.paths[0].last().map(|&leg| &self.step(leg).event);
        let (event, then) = match (last, &route.to) {
            (Some(EventName::Attempt { player, .. }), End::Outcome(Outcome::Wins(winner)))
                if player == winner && route.count == 1 =>
            {
                (
                    EventName::Clause(text![
                        self.page.event_text(&event),
                        " and wins",
                        self.addition(route)
                    ]),
                    Text::default(),
                )
            }
            _ => (event, text![then, self.addition(route)]),
        };
        Ok(Way {
            chance: route.written(),
            event,
            then,
            worth,
        })
    }

    fn destination(&self, from: usize, route: &Route, is_worthless: bool) -> Result<Text> {
        let words = &self.page.words;
        let last = route.paths[0].last().map(|&leg| self.step(leg));
        let named = last
            .filter(|step| route.count == 1 && step.event == EventName::Nothing)
            .and_then(|step| step.named.as_ref());
        Ok(match &route.to {
            End::Outcome(_) if words.is_lone_pattern() => "the pattern is complete".into(),
            End::Outcome(outcome) => match named {
                Some(position) if self.proved.instance.describe(position)?.is_some() => {
                    text![
                        "play reaches ",
                        words.position(position)?,
                        " and ",
                        words.outcome(outcome)
                    ]
                }
                _ => words.outcome(outcome),
            },
            End::Settled(fate, index) => {
                let why = match fate {
                    Decided::Endless => " and never ends",
                    _ if is_worthless => ", which counts as 0",
                    _ => ", which counts as 1",
                };
                text!["play moves to ", self.listed(&[*index], "or")?, why]
            }
            &End::Group(group) if group == from => {
                match self.reduced.lumped.groups[group].members.len() {
                    1 if group == 0 && self.reduced.kept.len() == 1 => {
                        "the game is back where it began".into()
                    }
                    1 if route.steps == 1 => "the position stays the same".into(),
                    1 => "play is back at this position".into(),
                    _ => "play is at this position or one like it".into(),
                }
            }
            End::Group(0) if self.reduced.lumped.groups[0].members.len() == 1 => {
                "the game is back where it began".into()
            }
            &End::Group(group) => text!["play moves to ", self.place(group)?],
        })
    }

    /// What a route adds to the measure's total, where that is not just one step.
    fn addition(&self, route: &Route) -> Text {
        let (page, gain) = (self.page, &route.gain);
        match total_of(&self.reduced.lumped.measure) {
            _ if self.reduced.lumped.counts(&route.to) == Some(false) => Text::default(),
            Some(Total::Steps) if !self.reduced.is_stepwise() => {
                text![", after ", page.words.count_steps(gain)]
            }
            Some(Total::Tally(tally)) if !gain.is_zero() => {
                let falls = page.instance.domain.decide(gain, Relation::Less) == Some(true);
                text![
                    ", ",
                    page.words.change(
                        tally,
                        &page.show(&if falls { -gain } else { gain.clone() }),
                        falls
                    )
                ]
            }
            _ => Text::default(),
        }
    }

    /// Every route in one table. `unknowns` names the kept groups.
    pub fn table(&self, unknowns: &[Expr]) -> Result<Table> {
        let (page, words) = (self.page, &self.page.words);

        let has_events = self
            .reduced
            .routes()
            .map(|route| self.event(route, true))
            .any(|event| !matches!(event, Ok(EventName::Nothing)));
        let is_drawn = self
            .reduced
            .routes()
            .flat_map(|route| route.paths.iter().flatten())
            .all(|&leg| self.step(leg).draw.is_some());
        let is_own_noun = is_drawn && words.drawn("").contains(words.step());
        let event = capital(match (is_own_noun, self.reduced.is_stepwise()) {
            (false, _) => "event".into(),
            (true, true) => words.step().into(),
            (true, false) => words.steps().into(),
        });
        let added = match total_of(&self.reduced.lumped.measure) {
            Some(Total::Tally(tally)) => Some(words.tally(tally)),
            Some(Total::Steps) if !self.reduced.is_stepwise() => Some("length".into()),
            _ => None,
        };
        let header = [
            Some("From".into()),
            has_events.then_some(event),
            Some("Probability".into()),
        ];
        let header = header.into_iter().chain([
            added.as_deref().map(|name| capital(name.into())),
            Some("Leads to".into()),
        ]);
        let mut table = Table {
            header: header.flatten().collect(),
            rows: Vec::new(),
        };
        for (unknown, exits) in unknowns.iter().zip(&self.reduced.exits) {
            for (place, route) in exits.routes.iter().enumerate() {
                let leads_to = match (&route.to, self.reduced.unknown_at(&route.to)) {
                    (_, Some(next)) => Text::from(&unknowns[next]),
                    (End::Outcome(outcome), _) => words.outcome(outcome),
                    (End::Settled(_, index), _) => self.listed(&[*index], "or")?,
                    (End::Group(group), None) => self.place(*group)?,
                };
                let row = [
                    Some(if place == 0 {
                        unknown.into()
                    } else {
                        Text::default()
                    }),
                    has_events
                        .then(|| self.event(route, true).map(|event| page.event_text(&event)))
                        .transpose()?,
                    Some(
                        Checked::value(
                            route.written(),
                            &route.chance,
                            &page.known,
                            page.range.domain(),
                        )?
                        .into(),
                    ),
                    added
                        .as_ref()
                        .map(|_| page.cell(&route.gain).map(Text::from))
                        .transpose()?,
                    Some(leads_to),
                ];
                table.rows.push(row.into_iter().flatten().collect());
            }
        }
        Ok(table)
    }
}
