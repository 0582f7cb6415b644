//! What a name says of its own meaning: `P(A | HT)`, `E[X]`, `w_2`, or the words that introduce it.

use super::columns::Column;
use super::{Catalogue, Named, Truth};
use crate::algebra::{Expr, Value};
use crate::check::words::{Description, Kind, describe};
use crate::model::{Datum, Position, Query, Race};
use crate::syntax::derivation::canonical;

pub enum Stated {
    Quantity(Named),
    /// One of Conway's overlap numbers, in each of the scales that books use.
    Overlap(Vec<Value>),
    Loosely(Wish),
}

/// What is known of an unknown that is still to be matched.
#[derive(Clone, Debug, Default)]
pub struct Wish {
    pub kind: Option<Kind>,
    pub event: Option<String>,
    pub position: Option<usize>,
    /// How many steps already taken a conditional mean may include.
    pub taken: Vec<i64>,
    /// Words that may name its position.
    pub hints: Vec<String>,
    /// Whether it is called "the answer".
    pub is_answer: bool,
}

impl Wish {
    pub(super) fn allows(&self, column: &Column) -> bool {
        let names_event = |event: &String| {
            column.named.text.contains(&format!("({event}@"))
                || column.named.text.contains(&format!("({event} |"))
        };
        let is_moment = self.kind == Some(Kind::Mean) && column.kind.is_none();
        (self.kind.is_none() || self.kind == column.kind || is_moment)
            && self.event.as_ref().is_none_or(names_event)
    }

    /// Whether it may be what the game asks for.
    pub fn fits(&self, goal: &Named) -> bool {
        let is_chance = goal.text.starts_with("P(");
        self.kind
            .is_none_or(|kind| (kind == Kind::Chance) == is_chance)
            && self
                .event
                .as_ref()
                .is_none_or(|event| goal.text.contains(event))
    }

    /// Whether it must be a quantity of the game, and no mere abbreviation.
    pub fn is_binding(&self) -> bool {
        self.is_answer || self.position.is_some()
    }

    pub fn points_to(&self, truth: &Truth<'_>, position: &Position) -> bool {
        let spelt: Vec<String> = position.arguments.iter().map(spell).collect();
        let has = |word: &str| self.hints.iter().any(|hint| hint == word);
        let is_listed = |argument: &Datum| matches!(argument, Datum::List(items) if has(&items.len().to_string()));
        let by_arguments = has(&spelt.concat())
            || spelt.iter().all(|it| has(it))
            || position.arguments.iter().any(is_listed);
        if spelt.is_empty() {
            has(truth.game.state_name(position.state))
        } else {
            by_arguments
        }
    }
}

fn spell(datum: &Datum) -> String {
    if let Datum::List(items) = datum {
        items.iter().map(spell).collect()
    } else {
        datum.to_string()
    }
}

fn words_of(text: &str) -> Vec<String> {
    text.split(|char: char| !char.is_alphanumeric() && char != '-')
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

impl Truth<'_> {
    /// A question in the game's own language.
    fn ask(&self, text: &str) -> Option<Named> {
        let typed = text
            .replace('≤', "<=")
            .replace('≥', ">=")
            .replace('≠', "!=");
        // Braces in a position may make a set; elsewhere they only group.
        let (asked, origin) = typed.split_at(typed.find(" from ").unwrap_or(typed.len()));
        let ungrouped = |text: &str| text.replace(['{', '}'], "");
        [ungrouped(asked) + origin, ungrouped(&typed)]
            .into_iter()
            .find_map(|text| {
                let query: Query = self.instance.query(&self.game.question(&text).ok()?).ok()?;
                Some(Named { text, query })
            })
    }

    pub fn stated(&self, catalogue: &Catalogue, name: &Expr, words: Option<&[String]>) -> Stated {
        let (description, hints) = match name {
            Expr::Quantity(head, parts) => {
                return self.typed(
                    catalogue,
                    head,
                    &parts.iter().map(Expr::to_string).collect::<Vec<_>>(),
                );
            }
            Expr::Word(text) => match text.split_once('·') {
                Some((first, second)) => {
                    return Stated::Overlap(self.overlap(first, second).unwrap_or_default());
                }
                None => (
                    describe(&words_of(text), &self.vocabulary.players),
                    Vec::new(),
                ),
            },
            _ => {
                let spelt = name.to_string();
                let is_it = |question: &&crate::model::Question| {
                    question
                        .name
                        .as_deref()
                        .is_some_and(|it| canonical(it) == canonical(&spelt))
                };
                if let Some(named) = self
                    .game
                    .questions
                    .iter()
                    .find(is_it)
                    .and_then(|question| self.ask(&question.text))
                {
                    return Stated::Quantity(named);
                }
                let own = words_of(&spelt.replace('_', " "));
                let described = words.or((spelt.len() > 2 && own.len() == 1).then_some(&own[..]));
                let hints = own[usize::from(own.len() > 1)..].to_vec();
                (
                    described
                        .map(|words| describe(words, &self.vocabulary.players))
                        .unwrap_or_default(),
                    hints,
                )
            }
        };
        let has_subscript = name.to_string().contains('_');
        self.described(
            Description {
                is_complete: description.is_complete && !has_subscript,
                ..description
            },
            hints,
        )
    }

    fn described(&self, description: Description, hints: Vec<String>) -> Stated {
        let Description {
            kind,
            event,
            is_answer,
            is_complete,
            rest,
        } = description;
        let whole = match (&event, kind) {
            (Some(event), _) => self.ask(&format!("P({event})")),
            (None, Some(Kind::Mean)) if !is_answer => self.mean(),
            _ => None,
        };
        match whole {
            Some(named) if is_complete => Stated::Quantity(named),
            _ => {
                let (event, hints) = (event.filter(|_| whole.is_some()), [hints, rest].concat());
                let taken = if kind == Some(Kind::Mean)
                    && hints.iter().any(|it| it == "given" || it == "if")
                {
                    vec![1]
                } else {
                    Vec::new()
                };
                Stated::Loosely(Wish {
                    kind,
                    event,
                    hints,
                    taken,
                    is_answer: is_answer && is_complete,
                    position: None,
                })
            }
        }
    }

    /// The one mean that the game asks for, or else that of its length if it has no other total.
    fn mean(&self) -> Option<Named> {
        let means: Vec<&Named> = self
            .asked()
            .iter()
            .filter(|goal| goal.text.starts_with("E("))
            .collect();
        match means[..] {
            [only] if !only.text.contains(['|', '^']) => Some(only.clone()),
            [] if self.game.tallies.is_empty()
                && self.goals.iter().all(|goal| !goal.text.contains('|')) =>
            {
                self.ask("E(steps)")
            }
            _ => None,
        }
    }

    pub(super) fn typed(&self, catalogue: &Catalogue, head: &str, parts: &[String]) -> Stated {
        let (what, given) = (parts[0].as_str(), parts.get(1));
        let condition = given.map(|given| format!(" | {given}")).unwrap_or_default();
        let (total, origin) = what.split_at(what.find(" from ").unwrap_or(what.len()));
        let (total, rest) = (
            total.replace(['{', '}'], ""),
            format!("{origin}{condition}"),
        );
        let square = total
            .strip_suffix("^2")
            .filter(|_| head == "E")
            .map(|it| format!("Var({it}{rest}) + E({it}{rest})^2"));
        let is_letter = |word: &str| {
            word.len() == 1
                && word.starts_with(char::is_uppercase)
                && !self.vocabulary.is_player(word)
                && !self.vocabulary.numbers.contains(word)
        };
        let length = total
            .find(['=', '<', '>', '≤', '≥'])
            .filter(|&at| is_letter(total[..at].trim()))
            .map(|at| format!("P(steps {}{rest})", &total[at..]));
        let winner =
            (head == "P" && self.vocabulary.is_player(&total)).then(|| format!("P({total} wins)"));
        let is_event = |given: &&String| !self.vocabulary.is_player(given);
        let generating = total
            .split_once('^')
            .filter(|(_, power)| is_letter(power))
            .map(|(z, _)| format!("{head}({z}^steps{rest})"));
        let spellings = [
            square,
            generating,
            Some(format!("{head}({what}{condition})")),
            length,
            winner.clone().filter(|_| given.is_none()),
        ];
        if let Some(named) = spellings
            .iter()
            .flatten()
            .filter(|_| given.iter().all(is_event))
            .find_map(|text| self.ask(text))
        {
            return Stated::Quantity(named);
        }
        let lead = match head {
            "P" => "probability",
            "E" if !total.contains('^') => "mean",
            _ => "",
        };
        let own = if winner.is_some() {
            vec![total.clone(), "wins".to_owned()]
        } else {
            words_of(&total)
        };
        let is_variable = head != "P" && own.len() == 1;
        let mut description = describe(
            &[vec![lead.to_owned()], own].concat(),
            &self.vocabulary.players,
        );
        description.is_complete &= given.is_none() && origin.is_empty() && !is_variable;
        let Stated::Loosely(mut wish) = self.described(
            description.clone(),
            given.map(|it| words_of(it)).unwrap_or_default(),
        ) else {
            return self.described(description, Vec::new());
        };
        wish.taken = if given.is_some() && head == "E" {
            vec![1, 2, 3]
        } else {
            Vec::new()
        };
        let race = self.instance.race().ok().flatten();
        match race
            .zip(given)
            .filter(|_| head == "E" || wish.event.is_some())
            .and_then(|(race, given)| after_draws(catalogue, &race, given))
        {
            Some(Ok(position)) => Stated::Loosely(Wish {
                position: Some(position),
                taken: given.map(|it| it.len() as i64).into_iter().collect(),
                ..wish
            }),
            Some(Err(winner)) if head == "P" => Stated::Quantity(Named::formula(Expr::integer(
                i64::from(wish.event == Some(format!("{winner} wins"))),
            ))),
            _ => Stated::Loosely(wish),
        }
    }

    fn overlap(&self, first: &str, second: &str) -> Option<Vec<Value>> {
        let race = self.instance.race().ok()??;
        let pattern = |name: &str| {
            race.patterns
                .iter()
                .find(|(player, _)| player.to_string() == name)
                .map(|(_, it)| it.clone())
                .or_else(|| faces(&race, name))
        };
        let (first, second) = (pattern(first)?, pattern(second)?);
        let chance = |face: &Datum| {
            race.faces
                .iter()
                .find(|it| it.face == *face)
                .map(|it| it.chance.clone())
        };
        let overlaps = (1..=second.len())
            .map(|length| &second[..length])
            .filter(|start| first.ends_with(start));
        let total: Value = overlaps
            .map(|start| {
                start
                    .iter()
                    .map(chance)
                    .product::<Option<Value>>()?
                    .powi(-1)
            })
            .sum::<Option<Value>>()?;
        let share = race
            .faces
            .first()
            .map(|face| &face.chance)
            .filter(|share| race.faces.iter().all(|face| face.chance == **share));
        Some(
            share
                .map(|share| &total * share)
                .into_iter()
                .chain([total.clone()])
                .collect(),
        )
    }
}

fn faces(race: &Race, run: &str) -> Option<Vec<Datum>> {
    let face = |letter: char| {
        race.faces
            .iter()
            .map(|face| face.face.clone())
            .find(|face| face.to_string() == letter.to_string())
    };
    run.chars().map(face).collect()
}

/// Where a race stands after some opening draws, or who has won it.
fn after_draws(catalogue: &Catalogue, race: &Race, run: &str) -> Option<Result<usize, Datum>> {
    let drawn = faces(race, run)?;
    let finisher = (1..=drawn.len()).find_map(|length| {
        race.patterns
            .iter()
            .find(|(_, pattern)| drawn[..length].ends_with(pattern))
    });
    let seen = |start: usize| Position {
        arguments: vec![Datum::List(drawn[start..].into())],
        ..catalogue.chain.position(0)
    };
    match finisher {
        Some((player, _)) => Some(Err(player.clone())),
        None => (0..=drawn.len())
            .find_map(|start| catalogue.chain.index_of(&seen(start)))
            .map(Ok),
    }
}
