//! Answers that can be worked out by hand, one for each way in which a question can be awkward.

use firststep::{Answer, Error, ErrorKind, Input, Options, Status};

const DUEL: &str = "param a, b in [0, 1]\nplayers A, B take turns\nA hits with a\nB hits with b";
const PIT: &str =
    "state maze\n chance 1/3 -> stop\n chance 1/3 -> maze\n -> pit\nstate pit\n chance 1 -> pit";

fn try_answer(game: &str, question: &str, points: &[&str]) -> Result<Answer, Error> {
    let options = points
        .iter()
        .fold(Options::new().timeout(None), |options, &point| {
            options.at(point)
        });
    let solution = firststep::answer(
        &Input::new("test.game", format!("{game}\nfind {question}")),
        &options,
    )?;
    solution.failures().first().map_or_else(
        || Ok(solution.answers()[0].clone()),
        |error| Err(error.clone()),
    )
}

fn answer(game: &str, question: &str) -> Answer {
    try_answer(game, question, &[]).unwrap()
}

fn values(game: &str, question: &str, points: &[&str]) -> Vec<String> {
    let values = try_answer(game, question, points).unwrap().values();
    values
        .into_iter()
        .map(|value| value.unwrap_or("undefined".into()))
        .collect()
}

#[test]
fn a_generating_function_is_infinite_past_its_radius() {
    let game = "param z in (0, inf)\nrace HH";
    assert_eq!(
        values(
            game,
            "E(z^steps)",
            &["z = 1", "z = 6/5", "z = 5/4", "z = 2"]
        ),
        ["1", "9", "inf", "inf"]
    );
    assert!(
        answer(game, "E(z^steps)")
            .valid_when()
            .unwrap()
            .contains("sqrt(5)")
    );
    assert_eq!(
        values(
            "param z in (0, inf)\nrace H",
            "E(z^steps)",
            &["z = 3/2", "z = 2"]
        ),
        ["3", "inf"]
    );
    assert_eq!(
        answer("param z in [-1, 1]\nrace HH", "E(z^steps)").valid_when(),
        None
    );
}

#[test]
fn endless_plays_bring_the_limit_of_the_power() {
    let points = ["z = 1/2", "z = 1", "z = 2"];
    assert_eq!(
        values(
            &format!("param z in (0, inf)\n{PIT}"),
            "E(z^steps)",
            &points
        ),
        ["1/5", "1", "inf"]
    );
    assert_eq!(
        values(
            &format!("param z in (0, inf)\n{PIT}"),
            "E(z^steps | ends)",
            &points
        ),
        ["2/5", "1", "4"]
    );
}

#[test]
fn only_cases_that_the_formula_misses_are_kept() {
    let nobody_hits = |formula: &str| [("a == 0 and b == 0".to_owned(), Some(formula.to_owned()))];
    assert_eq!(answer(DUEL, "P(A wins)").special_cases(), nobody_hits("0"));
    assert_eq!(answer(DUEL, "P(never)").special_cases(), nobody_hits("1"));
    assert_eq!(answer(DUEL, "E(steps)").special_cases(), nobody_hits("inf"));
    assert_eq!(
        answer(DUEL, "E(steps | A wins)").special_cases(),
        [("a == 0".to_owned(), None)]
    );
}

#[test]
fn a_family_on_a_closed_range_has_its_special_case() {
    let game = "param p[1..5] in [0, 1]\nplayers 1..5 take turns\neach i hits with p[i]";
    let found = answer(game, "P(never)");
    assert_eq!((found.special_cases().len(), found.valid_when()), (1, None));
    assert_eq!(
        values(
            game,
            "P(never)",
            &["p = [0, 0, 0, 0, 0]", "p = [0, 0, 0, 1, 0]"]
        ),
        ["1", "0"]
    );
}

#[test]
fn a_condition_that_can_never_happen_is_a_mistake() {
    for (game, question) in [
        ("race HH", "E(steps | steps < 2)"),
        (DUEL, "E(steps | A wins and B wins)"),
    ] {
        let error = try_answer(game, question, &[]).unwrap_err();
        assert_eq!(
            (error.kind(), error.line()),
            (ErrorKind::Input, Some(game.lines().count() + 1))
        );
    }
    assert_eq!(
        values(DUEL, "E(steps | never)", &["a = 0, b = 0", "a = 0, b = 1"]),
        ["inf", "undefined"]
    );
}

#[test]
fn an_endless_tally_follows_its_drift() {
    let game = "param p in [0, 1]\ntally gold\nstate walk\n chance p -> walk, gold += 1\n -> walk, gold -= 2";
    assert_eq!(
        values(game, "E(gold)", &["p = 0", "p = 2/3", "p = 3/4"]),
        ["-inf", "undefined", "inf"]
    );
    let game = "param c in [-1, 1]\ntally gold\nstate walk\n chance 1 -> walk, gold += c";
    assert_eq!(
        values(game, "E(gold)", &["c = -1", "c = 0", "c = 1/2"]),
        ["-inf", "0", "inf"]
    );
}

#[test]
fn arithmetic_on_questions_respects_infinity() {
    for (question, value) in [
        ("1/E(steps)", "0"),
        ("P(stop) - E(steps)", "-inf"),
        ("E(steps) - E(steps)", "undefined"),
        ("(P(stop) - 1)*E(steps)", "-inf"),
        ("min(E(steps), 5)", "5"),
        ("E(steps | steps <= 2) + Var(steps | stop)", "2"),
    ] {
        assert_eq!(values(PIT, question, &[]), [value], "{question}");
    }
}

#[test]
fn roots_that_meet_get_their_own_formula() {
    let game = "param p in (0, 1)\nparam k in 0..\nrace HT using coin(p)";
    assert_eq!(answer(game, "P(steps == k)").status(), Status::Solved);
    let points = ["p = 1/2, k = 5", "p = 1/3, k = 3", "p = 1/3, k = 0"];
    assert_eq!(values(game, "P(steps == k)", &points), ["1/8", "2/9", "0"]);
}

#[test]
fn a_cubic_recurrence_has_values_but_no_formula() {
    let found = try_answer("param k in 1..\nrace HHH", "P(steps == k)", &["k = 7"]).unwrap();
    assert_eq!(
        (found.status(), found.values()),
        (Status::ValuesOnly, vec![Some("7/128".to_owned())])
    );
}

#[test]
fn a_winner_may_be_a_symbol_in_a_game_of_fixed_size() {
    let ring = "param k in 1..3\nplayers 1..3 take turns\neach hits with 1/2";
    assert_eq!(
        values(ring, "P(k wins)", &["k = 1", "k = 3"]),
        ["4/7", "1/7"]
    );
    let named_by_a_rule =
        "param k in 1..3\nplayers 1..3\nstate toss\n chance 1/3 -> k wins\n -> 1 wins";
    assert_eq!(
        values(named_by_a_rule, "P(1 wins)", &["k = 1", "k = 2"]),
        ["1", "2/3"]
    );
}

#[test]
fn a_long_path_needs_no_deep_stack() {
    let game =
        "start at(0)\nstate at(x)\n if x == 30000 -> stop\n chance 1/2 -> at(x + 1)\n -> at(x)";
    assert_eq!(values(game, "E(steps)", &[]), ["60000"]);
}
