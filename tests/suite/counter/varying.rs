//! Chances that vary with the counter, whose closed forms hold sums, products and factorials. Each formula must have
//! a value, and the right one, as it is printed: at the smallest sizes and at the ends of closed ranges too.

use firststep::{ErrorKind, Input, Options, answer};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::compare::{claimed, compare, solved};

const WALL: &str = "s(max(i - 1, 0))";

fn ladder(start: &str, chance: &str, first: &str, second: &str, question: &str) -> String {
    format!(
        "start s({start})\nstate s(i)\nif i == n -> win\nchance {chance} -> {first}\nelse -> {second}\nfind {question}\n"
    )
}

/// The values come from a separate exact computation on each small chain.
#[test]
fn formulas_are_true_as_printed() {
    for (parameters, rules, values) in [
        (
            "param n in 2..",
            ladder("n - 1", "2i/(3n)", WALL, "s(i + 1)", "E(steps)"),
            &[("n = 2", "2"), ("n = 3", "107/35"), ("n = 4", "21/5")][..],
        ),
        (
            "param n in 1..\nparam k in 0..n",
            ladder("k", "3i/(4n)", "s(i + 1)", "lose", "E(steps)"),
            &[
                ("n = 1; k = 0", "1"),
                ("n = 3; k = 0", "1"),
                ("n = 3; k = 1", "5/4"),
                ("n = 4; k = 4", "0"),
            ],
        ),
        (
            "param p in [0, 1]\nparam n in 1..",
            ladder("1", "p*i/n", "s(i + 1)", WALL, "P(win)"),
            &[
                ("n = 1; p = 0", "1"),
                ("n = 3; p = 0", "0"),
                ("n = 3; p = 1/2", "1/16"),
                ("n = 4; p = 1", "1/8"),
            ],
        ),
        (
            "param n in 2..",
            ladder("1", "2(n - i)/(5n)", WALL, "s(i + 1)", "E(steps)"),
            &[
                ("n = 3", "490/143"),
                ("n = 4", "110/21"),
                ("n = 6", "3841/429"),
            ],
        ),
    ] {
        let closed = &solved(&format!("{parameters}\n{rules}"))[0];
        for (point, value) in values {
            assert_eq!(
                claimed(closed, point),
                Some(Some(value.to_string())),
                "at {point}\n{rules}"
            );
        }
    }
}

#[test]
fn a_point_that_leaves_a_symbol_keeps_no_hidden_pole() {
    let rules = ladder("n - 1", "p", WALL, "s(i + 1)", "E(steps)");
    let closed = &solved(&format!(
        "param p in (0, 1)\nparam n in 3..\n{rules}at n = 5"
    ))[0];
    let formula = closed.values()[0].clone().unwrap();
    assert_eq!(
        super::compare::number("p = 1/2", &formula).as_deref(),
        Some("10")
    );
}

/// A formula that the question itself brings is held to the same standard.
#[test]
fn a_question_with_no_value_somewhere_says_so() {
    let asked = |ranges: &str, question: &str| {
        solved(&format!(
            "{ranges}\nstate s\nchance 1 -> stop\nfind {question}"
        ))
        .remove(0)
    };
    let factorial = asked("param n in 2..", "factorial(n - 3)");
    assert!(claimed(&factorial, "n = 2").flatten().is_none());
    assert_eq!(claimed(&factorial, "n = 6"), Some(Some("6".into())));
    let product = asked("param n in 0..\nparam k in 0..", "product(k - j, j, 1, n)");
    for (point, value) in [
        ("n = 0; k = 0", "1"),
        ("n = 2; k = 2", "0"),
        ("n = 3; k = 0", "-6"),
    ] {
        assert_eq!(
            claimed(&product, point),
            Some(Some(value.into())),
            "at {point}"
        );
    }
}

fn generate(seed: u64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut pick = |options: &[&'static str]| *options.choose(&mut random).unwrap();
    let chance = pick(&[
        "2i/(3n)",
        "p*i/n",
        "(n - i)/(2n)",
        "p*(n - i)/n",
        "1/(i + 2)",
        "p/(n - i + 1)",
        "i/n",
    ]);
    let (start, other) = (
        pick(&["0", "1", "k", "k", "n - 1"]),
        pick(&[WALL, WALL, "lose", "s(0)", "s(i)"]),
    );
    let question = pick(&["P(win)", "E(steps)", "E(steps)", "E(steps | win)"]);
    match random.random_bool(0.5) {
        true => ladder(start, chance, "s(i + 1)", other, question),
        false => ladder(start, chance, other, "s(i + 1)", question),
    }
}

#[test]
fn closed_forms_of_random_games_are_true_at_the_edges() {
    let (games, mut closed) = (crate::sample(6, 150), 0);
    for seed in 0..games {
        let rules = generate(seed as u64);
        let declared = |name: &str, range: &str| match rules.contains(name) {
            true => format!("param {range}\n"),
            false => String::new(),
        };
        let ranges = declared("chance p", "p in [0, 1]")
            + "param n in 1..\n"
            + &declared("s(k)", "k in 0..n");
        match answer(&Input::new("test.game", ranges + &rules), &Options::new()) {
            Ok(solution) => {
                closed += 1;
                for (n, k, p) in [
                    (1, 0, "0"),
                    (1, 1, "1"),
                    (2, 0, "1"),
                    (3, 3, "1/2"),
                    (3, 1, "0"),
                    (5, 0, "2/7"),
                    (6, 4, "1"),
                ] {
                    compare(
                        &solution.answers()[0],
                        &rules,
                        &format!("n = {n}; k = {k}; p = {p}"),
                    );
                }
            }
            // The comparison with small games must be only a second guard.
            Err(error) => assert!(
                error.kind() != ErrorKind::Unverified && !error.message().contains("disagrees"),
                "seed {seed}: {error}\n{rules}"
            ),
        }
    }
    assert!(3 * closed >= 2 * games, "{closed} of {games}");
}
