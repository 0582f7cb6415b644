//! Random small games and questions, as data and as text.

use std::fmt::{self, Display, Formatter};

use rand::RngExt;
use rand::rngs::ChaCha8Rng as Random;

pub const OUTCOMES: [&str; 3] = ["win", "lose", "tie"];

/// A chance's text, and its value at p and r.
type Chance = (&'static str, fn(f64, f64) -> f64);

/// The `chance` lines of a state; an `else` line takes the rest.
const SPLITS: [&[Chance]; 8] = [
    &[("1/2", |_, _| 0.5)],
    &[("1/3", |_, _| 1.0 / 3.0), ("1/3", |_, _| 1.0 / 3.0)],
    &[("1", |_, _| 1.0)],
    &[("p", |p, _| p)],
    &[("1 - p", |p, _| 1.0 - p)],
    &[("r", |_, r| r)],
    &[("p*r", |p, r| p * r), ("1 - p", |p, _| 1.0 - p)],
    &[("(2r - 1)^2", |_, r| (2.0 * r - 1.0).powi(2))],
];

#[derive(Clone, Copy)]
pub enum Target {
    State(usize),
    Outcome(usize),
}

pub struct State {
    /// Empty for a free state.
    split: &'static [Chance],
    /// Gained before any rule.
    toll: i32,
    /// One more than there are chances.
    rules: Vec<(Target, i32)>,
}

impl State {
    pub fn is_free(&self) -> bool {
        self.split.is_empty()
    }

    /// Each rule's chance, gain and target.
    pub fn moves(&self, [p, r]: [f64; 2]) -> Vec<(f64, f64, Target)> {
        let mut chances: Vec<f64> = self.split.iter().map(|(_, chance)| chance(p, r)).collect();
        chances.push(1.0 - chances.iter().sum::<f64>());
        let rules = chances
            .into_iter()
            .zip(&self.rules)
            .filter(|&(chance, _)| chance > 1e-12);
        rules
            .map(|(chance, &(target, gain))| (chance, f64::from(self.toll + gain), target))
            .collect()
    }
}

pub struct Game {
    pub states: Vec<State>,
}

fn pick<T: Copy>(random: &mut Random, options: &[T]) -> T {
    options[random.random_range(0..options.len())]
}

impl Game {
    pub fn random(random: &mut Random, most_states: usize) -> Game {
        let size = random.random_range(1..=most_states);
        let state = |index: usize| {
            let split = if random.random_ratio(1, 7) {
                &[]
            } else {
                pick(random, &SPLITS)
            };
            let (least, may_end) = if split.is_empty() {
                (index + 1, true)
            } else {
                (0, random.random_ratio(3, 4))
            };
            let toll = pick(random, &[0, 0, 0, 0, 0, 1, -1]);
            let rule = |_| {
                let target = if least == size || may_end && random.random_ratio(2, 5) {
                    Target::Outcome(pick(random, &[0, 0, 1, 1, 2]))
                } else {
                    Target::State(random.random_range(least..size))
                };
                (target, pick(random, &[0, 0, 0, 0, 1, -1, 2]))
            };
            State {
                split,
                toll,
                rules: (0..=split.len()).map(rule).collect(),
            }
        };
        Game {
            states: (0..size).map(state).collect(),
        }
    }
}

impl Display for Game {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "tally gold")?;
        for (index, state) in self.states.iter().enumerate() {
            writeln!(f, "state s{index}\n  gold += {}", state.toll)?;
            for (rule, (target, gain)) in state.rules.iter().enumerate() {
                let guard = state
                    .split
                    .get(rule)
                    .map_or(String::new(), |(chance, _)| format!("chance {chance}"));
                match target {
                    Target::State(next) => writeln!(f, "  {guard} -> s{next}, gold += {gain}")?,
                    Target::Outcome(outcome) => {
                        writeln!(f, "  {guard} -> {}, gold += {gain}", OUTCOMES[*outcome])?
                    }
                }
            }
        }
        // A question may only name outcomes that some rule names.
        writeln!(
            f,
            "state unused\n  chance 1/3 -> win\n  chance 1/3 -> lose\n  -> tie"
        )
    }
}

pub enum Event {
    Outcome(usize),
    Ends,
    Never,
    /// With no number, `steps` is compared with k.
    Steps(&'static str, Option<f64>),
    Not(Box<Event>),
    And(Box<[Event; 2]>),
    Or(Box<[Event; 2]>),
}

impl Event {
    fn random(random: &mut Random, with_k: bool, depth: u32) -> Event {
        let kind = random.random_range(0..if depth == 0 { 8 } else { 12 });
        let mut inner = || Event::random(random, with_k, depth - 1);
        match kind {
            0..=2 => Event::Outcome(kind),
            3 => Event::Ends,
            4 => Event::Never,
            5..=7 => {
                let bound =
                    (!with_k || kind == 5).then(|| pick(random, &[0.0, 1.0, 2.0, 2.5, 3.0]));
                Event::Steps(pick(random, &["==", "!=", "<", "<=", ">", ">="]), bound)
            }
            8 => Event::Not(Box::new(inner())),
            9 => Event::Or(Box::new([inner(), inner()])),
            _ => Event::And(Box::new([inner(), inner()])),
        }
    }

    pub fn holds(&self, ending: Option<usize>, steps: f64, k: f64) -> bool {
        match self {
            Event::Outcome(outcome) => ending == Some(*outcome),
            Event::Ends => ending.is_some(),
            Event::Never => ending.is_none(),
            Event::Steps(relation, bound) => match steps.total_cmp(&bound.unwrap_or(k)) {
                std::cmp::Ordering::Less => ["<", "<=", "!="].contains(relation),
                std::cmp::Ordering::Equal => ["==", "<=", ">="].contains(relation),
                std::cmp::Ordering::Greater => [">", ">=", "!="].contains(relation),
            },
            Event::Not(inner) => !inner.holds(ending, steps, k),
            Event::And(both) => both.iter().all(|event| event.holds(ending, steps, k)),
            Event::Or(either) => either.iter().any(|event| event.holds(ending, steps, k)),
        }
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Event::Outcome(outcome) => f.write_str(OUTCOMES[*outcome]),
            Event::Ends => f.write_str("ends"),
            Event::Never => f.write_str("never"),
            Event::Steps(relation, Some(bound)) => write!(f, "steps {relation} {bound}"),
            Event::Steps(relation, None) => write!(f, "steps {relation} k"),
            Event::Not(inner) => write!(f, "(not {inner})"),
            Event::And(both) => write!(f, "({} and {})", both[0], both[1]),
            Event::Or(either) => write!(f, "({} or {})", either[0], either[1]),
        }
    }
}

pub enum Statistic {
    Chance(Event),
    MeanLength,
    LengthVariance,
    MeanTally,
    TallyVariance,
    /// At z = 1/2.
    Generating,
}

pub struct Question {
    pub statistic: Statistic,
    pub given: Option<Event>,
    pub from: usize,
}

impl Question {
    pub fn random(random: &mut Random, game: &Game, with_k: bool) -> Question {
        let statistic = match random.random_range(0..8) {
            0 => Statistic::MeanLength,
            1 => Statistic::LengthVariance,
            2 => Statistic::MeanTally,
            3 => Statistic::TallyVariance,
            4 => Statistic::Generating,
            _ => Statistic::Chance(Event::random(random, with_k, 2)),
        };
        let given = random
            .random_ratio(1, 2)
            .then(|| Event::random(random, with_k, 1));
        Question {
            statistic,
            given,
            from: pick(random, &[0, 0, 0, game.states.len() - 1]),
        }
    }
}

impl Display for Question {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.statistic {
            Statistic::Chance(event) => write!(f, "P({event}")?,
            Statistic::MeanLength => f.write_str("E(steps")?,
            Statistic::LengthVariance => f.write_str("Var(steps")?,
            Statistic::MeanTally => f.write_str("E(gold")?,
            Statistic::TallyVariance => f.write_str("Var(gold")?,
            Statistic::Generating => f.write_str("E(z^steps")?,
        }
        self.given
            .iter()
            .try_for_each(|event| write!(f, " | {event}"))?;
        if self.from > 0 {
            write!(f, " from s{})", self.from)
        } else {
            f.write_str(")")
        }
    }
}
