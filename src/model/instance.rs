//! A game with values for some of its parameters.

use std::fmt::{self, Display, Formatter};
use std::sync::OnceLock;

use super::datum::{brief, joined};
use super::eval::Evaluator;
use super::rules::{Place, Shorthand, State, Template};
use super::term::Kind;
use super::{Datum, Game, Position, StateId, Story};
use crate::algebra::atom::Assignment;
use crate::algebra::{Domain, Expr, Value};
use crate::error::{Error, Result};

/// A user's text with its `{expr}` and `$…$` parts filled in or parsed.
pub type Phrase = Vec<Piece>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Words(String),
    /// The value of an `{expr}`.
    Value(Expr),
    /// What stood between dollar signs, as typed. It is untrusted: parse it before printing.
    Math(String),
}

/// A game with some, all or none of its parameters fixed.
#[derive(Clone, Debug)]
pub struct Instance<'a> {
    pub game: &'a Game,
    pub point: Assignment,
    /// What is left for the parameters that are still symbols.
    pub domain: Domain,
    /// The point, and what assumed equations add to it.
    pub(super) values: Assignment,
    /// The values of the terms that use no local name.
    pub(super) cells: Vec<OnceLock<Datum>>,
    seating: OnceLock<Result<Seating>>,
    lowered: OnceLock<Result<State>>,
}

/// The players. A range is not listed, since it may be long or symbolic.
#[derive(Clone, Debug)]
pub(super) enum Seating {
    Listed(Vec<Datum>),
    Range(Datum, Datum),
}

impl Display for Seating {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Seating::Listed(players) => f.write_str(&joined(players)),
            Seating::Range(first, last) => write!(f, "{first} to {last}"),
        }
    }
}

impl<'a> Instance<'a> {
    pub(super) fn new(game: &'a Game, point: Assignment, domain: Domain) -> Instance<'a> {
        let cells = vec![OnceLock::new(); game.names.cells];
        Instance {
            game,
            values: point.clone(),
            point,
            domain,
            cells,
            seating: OnceLock::new(),
            lowered: OnceLock::new(),
        }
    }
}

impl Instance<'_> {
    pub fn title(&self) -> Result<Option<Phrase>> {
        self.game
            .rules
            .title
            .as_ref()
            .map(|title| self.phrase(title, &[]))
            .transpose()
    }

    pub fn problem(&self) -> Result<Vec<Phrase>> {
        self.game
            .rules
            .problem
            .iter()
            .map(|paragraph| self.phrase(paragraph, &[]))
            .collect()
    }

    fn phrase(&self, template: &Template, arguments: &[Datum]) -> Result<Phrase> {
        let mut evaluator = Evaluator::for_formulas(self);
        evaluator.enter(arguments);
        evaluator
            .phrase(template)
            .map_err(|error| self.game.placed(error))
    }

    pub fn start(&self) -> Result<Position> {
        let start = match (&self.game.rules.start, self.game.rules.states.first()) {
            (Some(place), _) => self.position(&mut Evaluator::for_rules(self, None), place),
            (None, Some(first)) if !first.formals.is_empty() => {
                let (name, zeros) = (
                    self.game.state_name(StateId(0)),
                    joined(first.formals.iter().map(|_| 0)),
                );
                let error = Error::input(format!(
                    "`{name}` takes arguments, so the game needs a `start` line"
                ));
                Err(error
                    .with_hint(format!("write, for example, `start {name}({zeros})`"))
                    .at(first.span))
            }
            (None, _) => self.completed(Position {
                state: StateId(0),
                arguments: Vec::new(),
            }),
        };
        start.map_err(|error| self.game.placed(error))
    }

    /// A position that the user names.
    pub(super) fn position(
        &self,
        evaluator: &mut Evaluator<'_>,
        place: &Place,
    ) -> Result<Position> {
        let position = Position {
            state: place.state,
            arguments: evaluator.data(&place.arguments)?,
        };
        self.completed(position)
            .map_err(|error| error.at(place.span))
    }

    /// The state's own description, if it has one.
    pub fn describe(&self, position: &Position) -> Result<Option<Phrase>> {
        if self.game.story == Story::Race {
            return Ok(Some(vec![Piece::Words(match self.run(position) {
                run if run.is_empty() => "no pattern has begun".to_owned(),
                run => format!("the progress so far is {run}"),
            })]));
        }
        let description = self.states()?[position.state.0 as usize]
            .description
            .as_ref();
        match description
            .map(|description| self.phrase(description, &position.arguments))
            .transpose()
        {
            // A description that chooses its words by a symbol has none in general.
            Err(error) if error.missing_parameter().is_some() => Ok(None),
            described => described,
        }
    }

    /// The position as a user would type it: `point(4)`, `turn(A)`, `seen(HT)`.
    pub fn spell(&self, position: &Position) -> String {
        let name = self.game.state_name(position.state);
        match self.game.story {
            Story::Race => format!("{name}({})", self.run(position)),
            _ if position.arguments.is_empty() => name.to_owned(),
            _ => format!("{name}({})", joined(&position.arguments)),
        }
    }

    /// What a race has seen, written as its patterns are.
    fn run(&self, position: &Position) -> String {
        let listed =
            matches!(&self.game.rules.shorthand, Some(Shorthand::Race(race)) if race.listed);
        match position.arguments.first() {
            Some(Datum::List(faces)) if faces.is_empty() || !listed => {
                faces.iter().map(Datum::to_string).collect()
            }
            other => joined(other),
        }
    }

    pub(super) fn states(&self) -> Result<&[State]> {
        let Some(shorthand) = &self.game.rules.shorthand else {
            return Ok(&self.game.rules.states);
        };
        let lowered = self.lowered.get_or_init(|| {
            self.lower(shorthand)
                .map_err(|error| self.game.placed(error))
        });
        lowered
            .as_ref()
            .map(std::slice::from_ref)
            .map_err(Error::clone)
    }

    pub(super) fn family_size(&self, parameter: usize) -> Option<Value> {
        self.game.parameters[parameter].family.as_ref().map(|size| {
            size.substitute(&self.values)
                .unwrap_or_else(|_| size.clone())
        })
    }

    pub(super) fn seating(&self) -> Result<&Seating> {
        self.seating
            .get_or_init(|| self.seat())
            .as_ref()
            .map_err(Error::clone)
    }

    fn seat(&self) -> Result<Seating> {
        // `next` asks for the seating, so the players' own line must not get this instance's answer.
        let unseated = Instance::new(self.game, self.values.clone(), self.domain.clone());
        unseated
            .seating
            .get_or_init(|| Ok(Seating::Listed(Vec::new())));
        let mut evaluator = Evaluator::for_rules(&unseated, None);
        let nobody = |span| {
            Error::input("there are no players here")
                .with_hint("write `players A, B` or `players 1..3`")
                .at(span)
        };
        if let [only] = &self.game.rules.players[..]
            && let Kind::Range(first, last) = &only.bare().kind
        {
            return match (evaluator.whole(first)?, evaluator.whole(last)?) {
                (Datum::Integer(first), Datum::Integer(last)) if first > last => {
                    Err(nobody(only.span))
                }
                (first, last) => Ok(Seating::Range(first, last)),
            };
        }
        let (mut players, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
        if let Some(Shorthand::Race(race)) = &self.game.rules.shorthand {
            return Ok(Seating::Listed(race.players()));
        }
        for term in &self.game.rules.players {
            let datum = evaluator.datum(term)?;
            let more = datum
                .items()
                .map_or(std::slice::from_ref(&datum), |items| &items[..]);
            if let Some(twice) = more.iter().find(|player| !seen.insert((*player).clone())) {
                let error =
                    Error::input(format!("`{}` is listed twice", brief(twice))).at(term.span);
                return Err(error.with_hint("list each player once"));
            }
            players.extend_from_slice(
                Some(more)
                    .filter(|more| !more.is_empty())
                    .ok_or_else(|| nobody(term.span))?,
            );
        }
        Ok(Seating::Listed(players))
    }
}
