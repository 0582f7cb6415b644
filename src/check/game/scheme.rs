//! The ways in which an unknown's subscripts may pick out a quantity.

use std::collections::{BTreeMap, BTreeSet};

use super::ties::Tie;
use super::{Catalogue, Named, Truth};
use crate::algebra::atom::Assignment;
use crate::algebra::range::{Bound, Range};
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Symbol, Value};
use crate::check::proof::{Halt, World};
use crate::model::{Datum, Event, Outcome, Players, Position, Statistic};

const MOST_PATTERNS: usize = 40;

#[derive(Debug)]
pub struct Scheme {
    /// Its text has `#` for each subscript.
    pub named: Named,
    /// Whether one of its members is what the game asks for.
    pub is_asked: bool,
    /// Whether the subscript counts down, as the steps still needed do.
    pub is_reversed: bool,
    /// How many positions it reaches in the catalogue.
    reach: usize,
    place: Place,
}

#[derive(Debug)]
enum Place {
    /// Arguments of a state whose others are as in the template. With a top, the one subscript counts down from it.
    Arguments {
        template: Position,
        slots: Vec<usize>,
        top: Option<Value>,
        range: Option<Range>,
        ties: Vec<Tie>,
    },
    /// The symbol in the event: a player, or a number of steps.
    Event(Range),
    /// The game's size, as in a proof by induction on n.
    Size(Symbol, Range),
}

/// A symbol that stands in a quantity for a subscript, with the subscript's value.
pub struct Slot {
    pub symbol: Symbol,
    pub range: Range,
    pub value: Value,
    /// Whether the game has a counter.
    pub is_counter: bool,
}

/// The whole number that an argument is, or its length if it is a list.
pub fn count(argument: &Datum) -> Option<i64> {
    match argument {
        Datum::Integer(number) => Some(*number),
        Datum::List(items) | Datum::Set(items) => Some(items.len() as i64),
        _ => None,
    }
}

fn slot_symbol(range: &Range) -> Symbol {
    let end = |end: &Option<Bound>| {
        end.as_ref()
            .map(|end| plain(&end.value).to_string())
            .unwrap_or_default()
    };
    Symbol::integer(&format!("?{}..{}", end(&range.low), end(&range.high)))
}

fn blanked(mut position: Position, slots: &[usize]) -> Position {
    slots
        .iter()
        .for_each(|&slot| position.arguments[slot] = Datum::Label("#".into()));
    position
}

impl Scheme {
    /// Every scheme with this many subscripts, the likeliest first.
    pub fn all(truth: &Truth<'_>, catalogue: &Catalogue, arity: usize) -> Vec<Scheme> {
        let mut patterns: BTreeMap<(Position, Vec<usize>), Vec<usize>> = BTreeMap::new();
        let ties = if arity == 1 {
            Tie::all(truth, catalogue)
        } else {
            Vec::new()
        };
        let led_by = |state, slot: usize| {
            ties.iter()
                .filter(move |tie| tie.state == state && tie.leader == slot)
        };
        for index in 0..catalogue.chain.size() {
            let position = catalogue.chain.position(index);
            let counted: Vec<usize> = (0..position.arguments.len())
                .filter(|&at| count(&position.arguments[at]).is_some())
                .collect();
            for slots in counted.windows(arity) {
                crate::budget::charge(500);
                let mut template = blanked(position.clone(), slots);
                led_by(position.state, slots[0])
                    .for_each(|tie| template.arguments[tie.follower] = tie.label());
                patterns
                    .entry((template, slots.to_vec()))
                    .or_default()
                    .push(index);
            }
        }
        let mut patterns: Vec<_> = patterns.into_iter().collect();
        patterns.sort_by_key(|(_, members)| members[0]);
        patterns.truncate(MOST_PATTERNS);
        let mut schemes = Vec::new();
        for is_reversed in [false, true]
            .into_iter()
            .take(if arity == 1 { 2 } else { 1 })
        {
            for column in &catalogue.columns {
                schemes.extend(patterns.iter().map(|((template, slots), members)| {
                    let counts = members
                        .iter()
                        .filter_map(|&at| count(&catalogue.chain.position(at).arguments[slots[0]]));
                    let (low, high) = (
                        catalogue.lift(counts.clone().min().unwrap_or(0)),
                        catalogue.lift(counts.max().unwrap_or(0)),
                    );
                    let is_open = !catalogue.open_sizes.is_empty() && arity == 1;
                    let (top, range) = (
                        is_reversed.then(|| high.clone()),
                        is_open.then(|| Range::closed(low, high)),
                    );
                    let origin = format!(" from {}", truth.instance.spell(template));
                    let counted_down = |top: &Value| {
                        origin
                            .replace("- #", "- (#)")
                            .replace('#', &format!("{} - #", plain(top)))
                    };
                    let origin = top.as_ref().map_or(origin.clone(), counted_down);
                    let ties: Vec<Tie> = led_by(template.state, slots[0]).cloned().collect();
                    let place = Place::Arguments {
                        template: template.clone(),
                        slots: slots.clone(),
                        top,
                        range,
                        ties,
                    };
                    Scheme {
                        named: column.named.from(template, &origin),
                        is_asked: column.is_asked && members[0] == 0,
                        is_reversed,
                        reach: members.len(),
                        place,
                    }
                }));
            }
            if arity == 1 && !is_reversed {
                schemes.extend(by_event(truth, catalogue));
            }
        }
        schemes.extend(by_size(truth).filter(|_| arity == 1));
        schemes
    }

    /// The scheme for a quantity that is typed with `#` in its position, given the schemes that have that many.
    pub fn typed(
        truth: &Truth<'_>,
        catalogue: &Catalogue,
        text: &str,
        schemes: Vec<Scheme>,
    ) -> Option<Scheme> {
        let (head, inside) = text.strip_suffix(')')?.split_once('(')?;
        let (asked, origin) = inside.split_once(" from ")?;
        let parts: Vec<String> = asked
            .split('|')
            .map(|part| part.trim().to_owned())
            .collect();
        let super::Stated::Quantity(named) = truth.typed(catalogue, head, &parts) else {
            return None;
        };
        let like = schemes.into_iter().find(|scheme| {
            scheme
                .named
                .text
                .replace(' ', "")
                .contains(&format!("from{})", origin.replace(' ', "")))
        })?;
        Some(Scheme {
            named: Named {
                text: text.to_owned(),
                ..named
            },
            is_asked: false,
            ..like
        })
    }

    /// How many positions it reaches, if its other arguments are the fixed subscripts in `name`: the 2 of `x_{i,2}`.
    pub fn reach_as(&self, name: &str) -> usize {
        let Place::Arguments {
            template, slots, ..
        } = &self.place
        else {
            return 0;
        };
        let fixed = template
            .arguments
            .iter()
            .enumerate()
            .filter(|(at, _)| !slots.contains(at));
        let tags: String = fixed.map(|(_, argument)| format!("_{argument}")).collect();
        if !tags.is_empty() && name.ends_with(&tags) {
            self.reach
        } else {
            0
        }
    }

    /// The quantity with these subscripts. A symbol stands in it for one that has no value.
    pub fn member(
        &self,
        truth: &Truth<'_>,
        indices: &[Value],
        world: &World,
    ) -> Result<(Named, Option<Slot>), Halt> {
        let slot = |range: &Range, value: Value, is_counter: bool| {
            let within = range.constraints(&value).into_iter().map(|mut constraint| {
                constraint.value = world.put(&constraint.value)?;
                Ok(constraint)
            });
            let is_within = world.holds(&within.collect::<Result<Vec<_>, Halt>>()?)?;
            is_within
                .then(|| Slot {
                    symbol: slot_symbol(range),
                    range: range.clone(),
                    value,
                    is_counter,
                })
                .ok_or(Halt::Absent)
        };
        let (template, slots, top, range, ties) = match &self.place {
            Place::Event(range) => {
                let is_counter = truth.shaped_like(world).is_none()
                    || truth
                        .catalogue(&Assignment::default())
                        .is_ok_and(|it| !it.open_sizes.is_empty());
                let slot = slot(range, indices[0].clone(), is_counter)?;
                if is_counter || range.high.is_none() && !slot.value.is_rational() {
                    return Ok((self.named.clone(), Some(slot)));
                }
                let mut named = self.named.clone();
                let point = Assignment::of(
                    &slot.symbol,
                    &slot.value.as_i64().ok_or(Halt::NeedsIndices)?.into(),
                );
                for (_, quantity) in &mut named.query.quantities {
                    *quantity = super::put::put(quantity, &point)?;
                }
                return Ok((named, None));
            }
            Place::Size(size, range) => {
                let slot = Slot {
                    symbol: size.clone(),
                    ..slot(range, indices[0].clone(), false)?
                };
                return Ok((self.named.clone(), Some(slot)));
            }
            Place::Arguments {
                template,
                slots,
                top,
                range,
                ties,
            } => (template, slots, top, range, ties),
        };
        let top = top.as_ref().map(|top| world.put(top)).transpose()?;
        let values: Vec<Value> = indices
            .iter()
            .map(|index| top.as_ref().map_or(index.clone(), |top| top - index))
            .collect();
        let mut position = template.clone();
        if let Some(range) = range {
            let slot = slot(range, values[0].clone(), true)?;
            let leader = Value::from(slot.symbol.clone());
            ties.iter()
                .for_each(|tie| position.arguments[tie.follower] = tie.beside(&leader).into());
            position.arguments[slots[0]] = leader.into();
            return Ok((self.named.from(&position, ""), Some(slot)));
        }
        let catalogue = truth
            .shaped_like(world)
            .ok_or_else(|| Halt::Open("the game has no formula for these positions".to_owned()))?;
        let numbers: Vec<i64> = values
            .iter()
            .map(Value::as_i64)
            .collect::<Option<_>>()
            .ok_or(Halt::NeedsIndices)?;
        slots
            .iter()
            .zip(&numbers)
            .for_each(|(&slot, &number)| position.arguments[slot] = Datum::Integer(number));
        for tie in ties {
            position.arguments[tie.follower] = world.put(&tie.beside(&values[0]))?.into();
        }
        if catalogue.chain.index_of(&position).is_none() {
            position = by_length(&catalogue, template, slots, &numbers).ok_or(Halt::Absent)?;
        }
        Ok((self.named.from(&position, ""), None))
    }
}

/// The first position whose lists have these lengths.
fn by_length(
    catalogue: &Catalogue,
    template: &Position,
    slots: &[usize],
    numbers: &[i64],
) -> Option<Position> {
    let is_listed = |at: usize| {
        catalogue
            .chain
            .position(at)
            .arguments
            .iter()
            .any(|it| matches!(it, Datum::List(_) | Datum::Set(_)))
    };
    (0..catalogue.chain.size())
        .take_while(|&at| at > 0 || is_listed(at))
        .map(|at| catalogue.chain.position(at))
        .find(|position| {
            crate::budget::charge(200);
            let counts = || slots.iter().map(|&slot| count(&position.arguments[slot]));
            position.state == template.state
                && counts().eq(numbers.iter().copied().map(Some))
                && blanked(position.clone(), slots) == *template
        })
}

/// The first question's answer for each size, where nothing else in the game's range depends on the size.
fn by_size(truth: &Truth<'_>) -> Option<Scheme> {
    let game = truth.game;
    let mut sizes = game
        .parameters
        .iter()
        .filter(|it| it.symbol.is_integer() || it.family.is_some());
    let (Some(size), None, Some(goal)) = (sizes.next(), sizes.next(), truth.goals.first()) else {
        return None;
    };
    let size = &size.symbol;
    let bounds = game
        .parameters
        .iter()
        .filter_map(|it| game.domain.range(&it.symbol))
        .flat_map(|it| [&it.low, &it.high]);
    let is_free =
        game.constraints.is_empty() && bounds.flatten().all(|bound| bound.value.is_rational());
    // Only the quantity itself is taken at the other size, so no arithmetic may stand round it.
    if !is_free || !size.is_integer() || !matches!(goal.query.formula, Expr::Quantity(..)) {
        return None;
    }
    let named = Named {
        text: format!("{} if {size} is #", goal.text),
        query: goal.query.clone(),
    };
    Some(Scheme {
        named,
        is_asked: true,
        is_reversed: false,
        reach: 0,
        place: Place::Size(size.clone(), game.domain.range(size)?.clone()),
    })
}

/// Subscripts that name the winner, or the length of the game.
fn by_event(truth: &Truth<'_>, catalogue: &Catalogue) -> Vec<Scheme> {
    let with_event = |text: String,
                      from: &Position,
                      range: Range,
                      event: &dyn Fn(Value) -> Event,
                      is_asked: bool| {
        let statistic = Statistic::Probability(event(slot_symbol(&range).into()));
        let (formula, quantity) = (
            Expr::Quantity(String::new(), Vec::new()),
            crate::model::Quantity {
                statistic,
                given: None,
                from: from.clone(),
            },
        );
        let query = crate::model::Query {
            formula: formula.clone(),
            quantities: vec![(formula, quantity)],
        };
        Scheme {
            named: Named { text, query },
            is_asked,
            is_reversed: false,
            reach: 0,
            place: Place::Event(range),
        }
    };
    let start = catalogue.lifted(truth, 0);
    let asked = || {
        truth
            .goals
            .iter()
            .flat_map(|goal| &goal.query.quantities)
            .map(|(_, quantity)| &quantity.statistic)
    };
    let players = match truth.instance.players() {
        Ok(Players::Range(first, last)) => Some((first, last)),
        Ok(Players::Listed(all)) => all
            .first()
            .and_then(Datum::value)
            .zip(all.last().and_then(Datum::value)),
        Err(_) => None,
    };
    let asks_winner =
        asked().any(|it| matches!(it, Statistic::Probability(Event::Outcome(Outcome::Wins(_)))));
    let wins = |player: Value| Event::Outcome(Outcome::Wins(player.into()));
    let mut schemes: Vec<Scheme> = players
        .map(|(first, last)| {
            with_event(
                "P(# wins)".to_owned(),
                &start,
                Range::closed(first, last),
                &wins,
                asks_winner,
            )
        })
        .into_iter()
        .collect();
    let relations: BTreeSet<_> = asked()
        .filter_map(|it| {
            if let Statistic::Probability(Event::Steps(relation, _)) = it {
                Some(*relation)
            } else {
                None
            }
        })
        .collect();
    let more = [
        crate::algebra::Relation::Equal,
        crate::algebra::Relation::Greater,
    ]
    .into_iter()
    .filter(|it| !relations.contains(it));
    for relation in relations.iter().copied().chain(more) {
        for at in 0..catalogue.chain.size().min(if relations.is_empty() {
            1
        } else {
            MOST_PATTERNS
        }) {
            let from = catalogue.lifted(truth, at);
            let origin = if at == 0 {
                String::new()
            } else {
                format!(" from {}", truth.instance.spell(&from))
            };
            let range = Range {
                low: Some(Bound {
                    value: Value::zero(),
                    included: true,
                }),
                high: None,
            };
            let is_asked = at == 0 && relations.contains(&relation);
            schemes.push(with_event(
                format!("P(steps {relation} #{origin})"),
                &from,
                range,
                &|count| Event::Steps(relation, count),
                is_asked,
            ));
        }
    }
    schemes
}
