//! What happens along a route, in words.

use super::reduction::{MoveIndex, Route, TOLD_PATHS};
use super::routes::{MOST_LISTED, RouteWords};
use crate::document::{Inline, Text, text};
use crate::error::Result;
use crate::explain::words::{EventName, joined, pattern};
use crate::model::{Datum, GameKind};

impl RouteWords<'_> {
    /// A `terse` event is for a table, whose heading says what is drawn.
    pub fn event(&self, route: &Route, terse: bool) -> Result<EventName> {
        let words = &self.page.words;
        if let Some((name, values)) = self.drawn(route) {
            let subject = match route.steps {
                1 => text![words.drawn(name), " is "],
                _ => text![
                    words.drawn(name).replace(words.step(), &words.steps()),
                    " are "
                ],
            };
            if terse || route.steps == 1 || words.drawn(name).contains(words.step()) {
                return Ok(EventName::Clause(if terse {
                    values
                } else {
                    text![subject, values]
                }));
            }
            return Ok(EventName::Label(values));
        }
        let told = route
            .paths
            .iter()
            .map(|path| self.path(path))
            .collect::<Result<Vec<_>>>()?;
        let mut texts: Vec<Text> = told.iter().map(|said| self.page.event_text(said)).collect();
        texts.dedup();
        let is_named = route
            .paths
            .iter()
            .flatten()
            .all(|&leg| self.step(leg).event != EventName::Nothing);
        Ok(match route.count {
            1 => told[0].clone(),
            _ if is_named && route.steps == 1 && is_complete(route) && texts.len() > 1 => {
                EventName::Label(Text::listed(texts, "or"))
            }
            count if route.steps <= 1 => {
                EventName::Label(format!("{count} equally likely moves").into())
            }
            2 if is_named && route.steps == 2 && texts.len() == 2 => {
                let events = |path: &Vec<MoveIndex>| -> Vec<&EventName> {
                    path.iter().map(|&leg| &self.step(leg).event).collect()
                };
                let (one, other) = (events(&route.paths[0]), events(&route.paths[1]));
                EventName::Label(match one[0] == other[1] && one[1] == other[0] {
                    true => {
                        text![
                            self.page.event_text(one[0]),
                            " and ",
                            self.page.event_text(one[1]),
                            ", in either order"
                        ]
                    }
                    false => text![&texts[0], "; or ", &texts[1]],
                })
            }
            count => {
                let lasts: Vec<usize> = route
                    .lasts
                    .iter()
                    .map(|&group| self.reduced.lumped.groups[group].members[0])
                    .collect();
                EventName::Label(text![
                    format!(
                        "{count} paths of {} {}, by way of ",
                        route.steps,
                        words.steps()
                    ),
                    self.listed(&lasts, "or")?
                ])
            }
        })
    }

    /// The name of the draw and its values along a route, if every move on it is told by one draw.
    fn drawn(&self, route: &Route) -> Option<(&str, Text)> {
        let draws = |path: &Vec<MoveIndex>| {
            path.iter()
                .map(|&leg| self.step(leg).draw.as_ref())
                .collect::<Option<Vec<_>>>()
        };
        let paths = route
            .paths
            .iter()
            .map(draws)
            .collect::<Option<Vec<_>>>()
            .filter(|_| is_complete(route))?;
        let (words, name) = (&self.page.words, paths[0].first()?.0.as_str());
        if route.steps == 1
            && paths
                .iter()
                .all(|path| path.len() == 1 && (route.count == 1 || !path[0].1.is_empty()))
        {
            return Some((
                name,
                words.values(
                    &paths
                        .iter()
                        .flat_map(|path| path[0].1.clone())
                        .collect::<Vec<_>>(),
                ),
            ));
        }
        let is_race = matches!(self.proved.instance.game.kind, GameKind::Race);
        let is_face = |values: &[Datum]| {
            matches!(values, [Datum::Label(_)])
                || (is_race && matches!(values, [Datum::Integer(0 | 1)]))
        };
        let is_faces =
            |path: &Vec<&(String, Vec<Datum>)>| path.iter().all(|(_, values)| is_face(values));
        let spelt = |path: &Vec<&(String, Vec<Datum>)>| match is_faces(path) {
            true => pattern(
                &path
                    .iter()
                    .map(|(_, values)| values[0].clone())
                    .collect::<Vec<_>>(),
            )
            .into(),
            false => joined(
                path.iter().map(|(_, values)| words.values(values)),
                ", then ",
            ),
        };
        let between = if paths.iter().all(is_faces) {
            " or "
        } else {
            "; or "
        };

        (route.steps as usize <= 4 * MOST_LISTED)
            .then(|| (name, joined(paths.iter().map(spelt), between)))
    }

    /// The moves of one path, in order.
    fn path(&self, path: &[MoveIndex]) -> Result<EventName> {
        let (page, words) = (self.page, &self.page.words);
        let events: Vec<&EventName> = path.iter().map(|&leg| &self.step(leg).event).collect();
        if let [event] = events[..] {
            return Ok(event.clone());
        }
        let passed: Vec<usize> = path[1..]
            .iter()
            .map(|&(group, _)| self.reduced.lumped.groups[group].members[0])
            .collect();
        let by_way = || {
            Ok(EventName::Label(match passed.len() {
                1 | 2 => text!["by way of ", self.listed(&passed, "and")?],
                _ => text![
                    format!("{} {}, by way of ", path.len(), words.steps()),
                    self.listed(&passed[passed.len() - 1..], "or")?
                ],
            }))
        };
        if events.contains(&&EventName::Nothing) {
            return by_way();
        }
        let mut parts = Vec::new();
        for run in events.chunk_by(|one, next| one == next || (is_miss(one) && is_miss(next))) {
            match run {
                [
                    EventName::Attempt {
                        player: first,
                        hits: false,
                    },
                    _,
                    _,
                    _,
                    ..,
                    EventName::Attempt { player: last, .. },
                ] => {
                    parts.push(text![
                        "everyone from ",
                        words.player(first),
                        " to ",
                        words.player(last),
                        " ",
                        words.miss()
                    ]);
                }
                [event, _] if !is_miss(event) && is_long(&page.event_text(event)) => {
                    parts.push(text![page.event_text(event), " twice"])
                }
                [event, _, _, ..] if !is_miss(event) => parts.push(text![
                    page.event_text(event),
                    format!(" {} times in a row", run.len())
                ]),
                _ => parts.extend(run.iter().map(|event| page.event_text(event))),
            }
        }
        if parts.len() > 2 * MOST_LISTED {
            return by_way();
        }
        let joined = joined(parts, ", then ");
        Ok(
            if events
                .iter()
                .any(|event| matches!(event, EventName::Label(_)))
            {
                EventName::Label(joined)
            } else {
                EventName::Clause(joined)
            },
        )
    }
}

/// Whether all of a route's paths are at hand.
fn is_complete(route: &Route) -> bool {
    route.count <= TOLD_PATHS as u64
}

/// Whether an event's name has too many words to be said twice.
fn is_long(name: &Text) -> bool {
    name.0
        .iter()
        .any(|part| matches!(part, Inline::Words(words) if words.split(' ').count() > 2))
}

fn is_miss(event: &EventName) -> bool {
    matches!(event, EventName::Attempt { hits: false, .. })
}
