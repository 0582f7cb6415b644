//! A game's state diagram.

mod elision;

use std::collections::BTreeMap;

use super::moves::{Moves, arguments, outcome_label, position_label};
use super::points;
use crate::algebra::atom::Assignment;
use crate::algebra::shape::{length, plain};
use crate::algebra::{Expr, Value};
use crate::document::figure::{Arrow, Diagram, Node, NodeKind};
use crate::document::{Text, text};
use crate::error::{ErrorKind, Result};
use crate::explain::words::{Words, assignment, datum};
use crate::model::{Branch, Instance, Outcome, Position, Story, Target};

/// Past this many states of one name, each is marked by its arguments alone.
const MOST_NAMED: usize = 4;

/// Past this many arrows that all have one label, it goes in the caption.
const MOST_REPEATS: usize = 8;

/// What a node stands for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    State(Position),
    Outcome(Outcome),
    /// A stretch of positions that is left out, known by one of them.
    Gap(Position),
}

/// The places of a diagram, and what passes between them.
#[derive(Default)]
struct Sketch {
    places: Vec<Place>,
    numbers: BTreeMap<Place, usize>,
    arrows: Vec<(usize, usize, Vec<Branch>)>,
}

/// The diagram of at most `most` states. Where its shape depends on a parameter, the middle of each run of
/// states is left out; and where that cannot be done, it is drawn at a point that the caption names.
pub fn diagram(instance: &Instance<'_>, most: usize) -> Result<Diagram> {
    match Moves::new(instance, most) {
        Ok(moves) => Sketch::whole(&moves).drawn(instance),
        Err(error) if error.missing_parameter().is_none() => Err(error),
        Err(error) => {
            if let Some(sketch) =
                elision::sketch(instance).filter(|sketch| sketch.places.len() <= most)
            {
                return sketch.drawn(instance);
            }
            let mut small = points::playable(instance, &instance.game.points).ok_or(error)?;
            small.symbols.retain(|symbol, _| {
                symbol.is_integer() || instance.point.symbols.contains_key(symbol)
            });
            small.families = instance.point.families.clone();
            let concrete = instance.game.at(&small)?;
            let drawn = Sketch::whole(&Moves::new(&concrete, most)?).drawn(&concrete)?;
            Ok(Diagram {
                caption: text!["Drawn for ", assignment(&small), ". ", drawn.caption],
                ..drawn
            })
        }
    }
}

/// The diagram of a game that is small enough for a page, if this one is.
pub fn for_a_page(instance: &Instance<'_>) -> Result<Option<Diagram>> {
    const MOST_STATES: usize = 12;
    const MOST_ARROWS: usize = 26;
    match diagram(instance, MOST_STATES) {
        Ok(diagram) => Ok((diagram.arrows.len() <= MOST_ARROWS).then_some(diagram)),
        Err(error) if error.kind() == ErrorKind::Unverified => Err(error),
        Err(_) => Ok(None),
    }
}

impl Sketch {
    fn whole(moves: &Moves) -> Sketch {
        let mut sketch = Sketch::default();
        for (position, branches) in moves.positions.iter().zip(&moves.branches) {
            for branch in branches {
                let to = match &branch.target {
                    Target::Position(next) => Place::State(next.clone()),
                    Target::Outcome(outcome) => Place::Outcome(outcome.clone()),
                };
                sketch
                    .arrow(Place::State(position.clone()), to)
                    .push(branch.clone());
            }
        }
        sketch
    }

    fn number(&mut self, place: Place) -> usize {
        *self.numbers.entry(place.clone()).or_insert_with(|| {
            self.places.push(place);
            self.places.len() - 1
        })
    }

    /// The branches of the arrow between two places, which is added if it is new.
    fn arrow(&mut self, from: Place, to: Place) -> &mut Vec<Branch> {
        let ends = (self.number(from), self.number(to));
        let known = self
            .arrows
            .iter()
            .rposition(|(from, to, _)| (*from, *to) == ends)
            .unwrap_or_else(|| {
                self.arrows.push((ends.0, ends.1, Vec::new()));
                self.arrows.len() - 1
            });
        &mut self.arrows[known].2
    }

    fn drawn(&self, instance: &Instance<'_>) -> Result<Diagram> {
        let states: Vec<&Position> = self
            .places
            .iter()
            .filter_map(|place| {
                if let Place::State(position) = place {
                    Some(position)
                } else {
                    None
                }
            })
            .collect();
        let is_terse = states.len() > MOST_NAMED
            && !matches!(instance.game.story, Story::Race)
            && states.iter().all(|position| {
                position.state == states[0].state && !position.arguments.is_empty()
            });
        let node = |place: &Place| match place {
            Place::State(position) if is_terse => Node {
                kind: NodeKind::State,
                label: arguments(position),
            },
            Place::State(position) => Node {
                kind: NodeKind::State,
                label: position_label(instance, position),
            },
            Place::Outcome(outcome) => Node {
                kind: NodeKind::Outcome,
                label: outcome_label(outcome),
            },
            Place::Gap(_) => Node {
                kind: NodeKind::Gap,
                label: Expr::Dots.into(),
            },
        };
        let mut caption = Text::default();
        if is_terse {
            let description = Words::new(instance)?.description(states[0])?;
            caption = text![
                "The mark “",
                arguments(states[0]),
                "” stands for “",
                description,
                "”."
            ];
        }
        let arrow = |(from, to, branches): &(usize, usize, Vec<Branch>)| Arrow {
            from: *from,
            to: *to,
            label: label(instance, branches),
        };
        let mut arrows: Vec<Arrow> = self.arrows.iter().map(arrow).collect();
        if arrows.len() > MOST_REPEATS && arrows.iter().all(|arrow| arrow.label == arrows[0].label)
        {
            caption.push(text![
                if is_terse { " " } else { "" },
                "Every move has probability ",
                &arrows[0].label,
                "."
            ]);
            arrows
                .iter_mut()
                .for_each(|arrow| arrow.label = Text::default());
        }
        Ok(Diagram {
            nodes: self.places.iter().map(node).collect(),
            arrows,
            caption,
        })
    }
}

/// The chance of each way along an arrow; with the face in a race, and with what the tallies gain.
fn label(instance: &Instance<'_>, branches: &[Branch]) -> Text {
    let mut label = Text::default();
    for (place, ways) in branches.chunk_by(|a, b| a.gains == b.gains).enumerate() {
        label.push(if place == 0 { "" } else { "; " });
        if let (Story::Race, [way]) = (&instance.game.story, ways)
            && let [draw] = &way.draws.1[..]
            && let [face] = &draw[..]
        {
            label.push(text![datum(face), ": "]);
        }
        let chance: Value = ways.iter().map(|way| way.chance.clone()).sum();
        let (written, plain_form) = (
            Expr::sum(ways.iter().map(|way| way.written.clone())),
            plain(&chance),
        );
        // 6/36 shows how a chance arose; (n − (n − 1))/n only hides it.
        let is_kept =
            ways.len() < 3 && (chance.is_rational() || length(&written) < 2 * length(&plain_form));
        label.push(if is_kept { written } else { plain_form });
        for (tally, gain) in instance
            .game
            .tallies
            .iter()
            .zip(&ways[0].gains)
            .filter(|(_, gain)| !gain.is_zero())
        {
            label.push(text![format!(" ({tally}: "), plain(gain), ")"]);
        }
    }
    label
}

/// The point's values with `more` added.
fn joined(point: &Assignment, more: &Assignment) -> Assignment {
    let mut joined = point.clone();
    joined.symbols.extend(more.symbols.clone());
    joined
}
