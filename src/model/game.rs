//! A game as its file describes it.

use std::sync::atomic::{AtomicU64, Ordering};

use super::eval::Evaluator;
use super::resolve::{self, Declarations, Extent, Names};
use super::rules::Rules;
use super::{Instance, Question, StateId, Story};
use crate::algebra::atom::Assignment;
use crate::algebra::range::Constraint;
use crate::algebra::{Domain, Expr, Symbol, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::source::{Source, Span};
use crate::syntax::game::Input;

/// Tells one reading of a game, with its clones, from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameId(u64);

impl GameId {
    pub(super) fn fresh() -> GameId {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        GameId(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Debug)]
pub struct Game {
    pub(super) id: GameId,
    pub source: Source,
    pub parameters: Vec<Parameter>,
    /// The declared ranges and the `assume` lines.
    pub domain: Domain,
    /// The `let` names for numbers, each with its formula as written.
    pub abbreviations: Vec<(Symbol, Expr)>,
    pub tallies: Vec<String>,
    pub story: Story,
    /// With no `find` or `solve` line, this is empty: see [`Instance::outcome_questions`].
    pub questions: Vec<Question>,
    /// The `at` lines, checked against the domain.
    pub points: Vec<Assignment>,
    /// What the `assume` lines add to the domain.
    pub constraints: Vec<Constraint>,
    pub(super) rules: Rules,
    pub(super) names: Names,
    pub(super) extents: Vec<Extent>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub symbol: Symbol,
    /// The size, if this is a family.
    pub family: Option<Value>,
    pub span: Span,
}

impl Game {
    pub fn read(source: Source) -> Result<Game> {
        Game::build(&source).map_err(|error| error.within(&source))
    }

    fn build(source: &Source) -> Result<Game> {
        let Declarations {
            names,
            rules,
            story,
            tallies,
            questions,
            extents,
            values,
            points,
        } = resolve::declarations(Input {
            text: &source.text,
            offset: 0,
        })?;
        let mut game = Game {
            id: GameId::fresh(),
            source: source.clone(),
            parameters: names.parameters.clone(),
            domain: Domain::default(),
            abbreviations: Vec::new(),
            tallies,
            story,
            questions,
            points: Vec::new(),
            constraints: Vec::new(),
            rules,
            names,
            extents,
        };
        game.read_domain()?;
        game.points = points
            .iter()
            .map(|settings| game.assignment(settings))
            .collect::<Result<_>>()?;
        let open = Instance::new(&game, Assignment::default(), game.domain.clone());
        let mut abbreviations = Vec::new();
        for (name, term) in values.iter().filter(|(_, term)| !term.is_source) {
            let mut evaluator = Evaluator::for_formulas(&open);
            if evaluator.datum(term).is_ok_and(|datum| datum.is_number()) {
                abbreviations.push((Symbol::real(name), evaluator.shown(term)?));
            }
        }
        game.abbreviations = abbreviations;
        game.check()?;
        Ok(game)
    }

    /// Finds the faults that show without playing. What depends on a parameter has to wait for its value.
    fn check(&self) -> Result<()> {
        let instance = self.at(&Assignment::default())?;
        let parts = [
            instance.states().map(drop),
            instance.start().map(drop),
            instance.title().map(drop),
            instance.problem().map(drop),
        ];
        let questions = self
            .questions
            .iter()
            .map(|question| instance.query(question).map(drop));
        let mut faults = parts.into_iter().chain(questions).filter_map(Result::err);
        faults
            .find(|fault| fault.kind() == ErrorKind::Input)
            .map_or(Ok(()), Err)
    }

    /// Reads `n=5,p=1/3`, and checks it against the domain.
    pub fn point(&self, text: &str) -> Result<Assignment> {
        let settings = resolve::point(&self.names, self.outside(text));
        settings
            .and_then(|settings| self.assignment(&settings))
            .map_err(|error| self.placed(error))
    }

    /// Reads a question such as `P(A wins from turn(2))` in this game's names.
    pub fn question(&self, text: &str) -> Result<Question> {
        resolve::question(&self.names, self.outside(text)).map_err(|error| self.placed(error))
    }

    pub fn id(&self) -> GameId {
        self.id
    }

    pub fn state_name(&self, state: StateId) -> &str {
        &self.names.state_names[state.0 as usize]
    }

    /// Text from elsewhere gets spans past the end of the file, so that no error marks the wrong place.
    fn outside<'t>(&self, text: &'t str) -> Input<'t> {
        Input {
            text,
            offset: self.source.text.len() + 1,
        }
    }

    /// The error with its line and column, if its place is in the file.
    pub(super) fn placed(&self, error: Error) -> Error {
        match error.span() {
            Some(span) if span.start > self.source.text.len() => {
                reworded(&error, error.message().to_owned())
            }
            _ => error.within(&self.source),
        }
    }
}

/// The same fault in other words, and with no place.
pub(super) fn reworded(error: &Error, message: String) -> Error {
    let reworded = match error.missing_parameter() {
        Some(parameter) => Error::needs_value(parameter, message),
        None => Error::new(error.kind(), message),
    };
    error.hint().into_iter().fold(reworded, Error::with_hint)
}
