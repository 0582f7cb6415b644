//! What the kernel has proved, together with its statement.
//!
//! As with a theorem in LCF or HOL Light, only the kernel's own rules can make one, and each rule checks that its
//! premises state what it needs. The statement is a [`GameRegion`] and a [`Topic`]; any further conditions are in the
//! value, as [`Piecewise::valid_when`].

use super::Piecewise;
use crate::algebra::atom::Assignment;
use crate::algebra::{Domain, Value};
use crate::equation::Measure;
use crate::error::{Error, Result};
use crate::model::{GameId, Instance, Position, Quantity, Question};

/// One game, with values for some parameters and a domain for the others.
#[derive(Clone, Debug, PartialEq)]
pub struct GameRegion {
    game: GameId,
    point: Assignment,
    domain: Domain,
}

impl GameRegion {
    pub fn of(instance: &Instance<'_>) -> GameRegion {
        GameRegion {
            game: instance.game.id(),
            point: instance.point.clone(),
            domain: instance.domain.clone(),
        }
    }

    /// Whether what holds here holds for all of the instance.
    pub fn covers(&self, instance: &Instance<'_>) -> bool {
        self.game == instance.game.id()
            && self.point == instance.point
            && instance.domain.is_within(&self.domain)
    }

    pub fn domain(&self) -> &Domain {
        &self.domain
    }
}

/// A measure at one position.
#[derive(Clone, Debug, PartialEq)]
pub struct MeasureFrom {
    pub measure: Measure,
    pub from: Position,
    /// Only plays of more than this many steps count. It is a whole number, or a polynomial in whole numbers.
    pub beyond: Option<Value>,
}

/// What a value is the value of.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Topic {
    /// The positions that play can reach from this one, and their moves.
    Chain(Position),
    /// A measure at each of those.
    Table(Position, Measure),
    Measure(MeasureFrom),
    Quantity(Quantity),
    /// A question, by its text; for `solve … for`, its left side less its right.
    Question(String),
    /// The solutions of such a question.
    Roots(String),
}

/// Something that the kernel has proved. Only modules inside `verify` can make one.
#[derive(Clone, Debug)]
pub struct Verified<T> {
    region: GameRegion,
    topic: Topic,
    value: T,
}

impl<T> std::ops::Deref for Verified<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Verified<T> {
    pub(super) fn new(region: GameRegion, topic: Topic, value: T) -> Verified<T> {
        Verified {
            region,
            topic,
            value,
        }
    }

    pub fn region(&self) -> &GameRegion {
        &self.region
    }

    /// Another form of the same fact.
    pub(super) fn map<U>(self, change: impl FnOnce(T) -> U) -> Verified<U> {
        Verified::new(self.region, self.topic, change(self.value))
    }

    fn states(&self, instance: &Instance<'_>, topic: &Topic) -> bool {
        self.topic == *topic && self.region.covers(instance)
    }

    /// The value, as a premise for a rule that needs `topic` on all of the instance.
    pub(super) fn premise(self, instance: &Instance<'_>, topic: &Topic) -> Result<T> {
        self.states(instance, topic)
            .then_some(self.value)
            .ok_or_else(misapplied)
    }
}

pub(super) fn misapplied() -> Error {
    Error::unverified("a proved value was used for something that it is not about")
}

impl Verified<Piecewise> {
    /// Whether this is the answer to the question, in the instance's game, at its point and on all of its domain.
    pub fn answers(&self, question: &Question, instance: &Instance<'_>) -> bool {
        self.states(instance, &Topic::Question(question.text.clone()))
    }

    /// A question's answer once `more` parameters have values, on a `domain` for the others.
    /// `None` where nothing is claimed there, or where the formula that applies cannot be evaluated.
    pub fn at(&self, more: &Assignment, domain: &Domain) -> Option<Verified<Piecewise>> {
        let GameRegion {
            game,
            point,
            domain: proved_on,
        } = &self.region;
        let is_fixed = |name| point.symbols.contains_key(name) || point.families.contains_key(name);
        // Any other topic holds formulas, which would change with the point.
        let follows = matches!(self.topic, Topic::Question(_))
            && !more
                .symbols
                .keys()
                .chain(more.families.keys())
                .any(is_fixed)
            && domain.is_within(&proved_on.at(more)?);
        let value = follows.then(|| self.value.substituted(more, domain))??;
        let region = GameRegion {
            game: *game,
            point: point.then(more)?,
            domain: domain.clone(),
        };
        Some(Verified::new(region, self.topic.clone(), value))
    }
}
