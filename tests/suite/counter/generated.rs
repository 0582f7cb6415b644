//! Random games with step sizes, resets, walls and two alternating states.

use firststep::{ErrorKind, Input, Options, answer};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::compare::compare;

const SPLITS: [&[&str]; 6] = [
    &["p", "1 - p"],
    &["p", "1 - p"],
    &["1/2", "1/2"],
    &["1/3", "2/3"],
    &["p/2", "p/2", "1 - p"],
    &["1/2", "1/4", "1/4"],
];

struct Game {
    rules: String,
    longest_step: i64,
}

/// A counter from 0 to n. The top wins; the bottom loses, or is a wall.
fn generate(seed: u64) -> Game {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let names: &[&str] = if random.random_ratio(1, 3) {
        &["a", "b"]
    } else {
        &["a"]
    };
    let (reach, has_wall) = (
        if random.random_ratio(1, 4) { 2 } else { 1 },
        random.random_ratio(1, 2),
    );
    let (mut rules, mut longest_step) = (
        format!(
            "tally cost\nstart a({})\n",
            ["1", "n - 1"].choose(&mut random).unwrap()
        ),
        0,
    );
    for (place, name) in names.iter().enumerate() {
        let next = names[(place + 1) % names.len()];
        rules += &format!(
            "state {name}(i)\n  if i >= n -> win\n{}",
            if has_wall {
                ""
            } else {
                "  if i <= 0 -> lose\n"
            }
        );
        for (branch, chance) in SPLITS.choose(&mut random).unwrap().iter().enumerate() {
            let step: i64 = if branch == 0 {
                random.random_range(1..=reach)
            } else {
                random.random_range(-reach..=0)
            };
            let target = match random.random_range(0..8) {
                0 if branch > 0 => format!("a({})", i32::from(!has_wall)),
                1 if branch > 0 => "tie".to_owned(),
                _ => {
                    longest_step = step.abs().max(longest_step);
                    if has_wall && step < 0 {
                        format!("{next}(max(i + {step}, 0))")
                    } else {
                        format!("{next}(i + {step})")
                    }
                }
            };
            rules += &format!(
                "  chance {chance} -> {}, cost += {}\n",
                target.replace("+ -", "- "),
                ["1", "2", "i"].choose(&mut random).unwrap()
            );
        }
    }
    let questions = [
        "P(win)",
        "P(win)",
        "E(steps)",
        "E(steps)",
        "E(cost)",
        "E(steps | win)",
        "Var(steps)",
    ];
    rules += &format!("find {}\n", questions.choose(&mut random).unwrap());
    Game {
        rules,
        longest_step,
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Count {
    games: usize,
    closed: usize,
    /// Of those, how many are claimed only where a divisor is not 0.
    conditional: usize,
}

/// Counts the games with steps of at most 1, and the rest.
fn survey(seeds: impl IntoIterator<Item = u64>) -> [Count; 2] {
    let mut counts = [Count::default(); 2];
    for seed in seeds {
        let Game {
            rules,
            longest_step,
        } = generate(seed);
        let game = Input::new(
            "test.game",
            format!("param p in (0, 1)\nparam n in 2..\n{rules}"),
        );
        let count = &mut counts[usize::from(longest_step > 1)];
        count.games += 1;
        let solution = match answer(&game, &Options::new()) {
            Ok(solution) => solution,
            Err(error) => {
                assert!(
                    matches!(error.kind(), ErrorKind::NoAnswer | ErrorKind::Limit),
                    "seed {seed}: {error}\n{rules}"
                );
                println!(
                    "seed {seed}, steps up to {longest_step}: {}",
                    error.message()
                );
                continue;
            }
        };
        let found = &solution.answers()[0];
        count.closed += 1;
        count.conditional += usize::from(found.valid_when().is_some());
        for n in 2..=crate::sample(6, 12) {
            let special = ["1/2", "1/3", "2/3"][n % 3];
            for p in [
                special.to_owned(),
                format!("{}/17", 1 + (seed + 5 * n as u64) % 16),
            ] {
                compare(found, &rules, &format!("n = {n}; p = {p}"));
            }
        }
    }
    counts
}

#[test]
fn closed_forms_of_random_games_agree_with_their_finite_chains() {
    let [short, _] = survey(0..crate::sample(3, 8) as u64);
    assert!(short.games > 0 && short.closed == short.games, "{short:?}");
}

/// These have a wall beside a move that stays, and pivots that vanish for even or odd sizes.
#[test]
fn awkward_random_games_get_their_closed_forms() {
    let count = crate::sample(1, 4);
    let [short, _] = survey([28, 91, 136, 152].into_iter().take(count));
    assert_eq!((short.games, short.closed), (count, count));
}

/// The figures in docs/closed-forms.md.
#[test]
#[ignore = "takes minutes"]
fn share_of_random_games_with_a_closed_form() {
    let [short, long] = survey(0..200);
    println!("steps of at most 1: {short:?}; steps of 2: {long:?}");
    assert!(10 * short.closed > 9 * short.games);
}
