//! `solve … for`: from a game to every value of a parameter that makes an equation true.

use firststep::{ErrorKind, Format, Input, Options, Solution};
use serde_json::{Value, json};

const DUEL: &str = "players A, B take turns\nA hits with a\nB hits with b\n";
const RING: &str = "param p in (0, 1)\nparam n in 2..\nplayers 1..n take turns\neach hits with p\n";
const TWO_HEADS: &str = "param p in [0, 1]\nrace HH using coin(p)\n";

fn worked(game: &str) -> Solution {
    firststep::solve(&Input::new("test.game", game), &Options::new()).unwrap()
}

fn result(game: &str) -> Value {
    let solution = firststep::answer(&Input::new("test.game", game), &Options::new()).unwrap();
    serde_json::from_str::<Value>(&solution.render(Format::Json)).unwrap()["results"][0].take()
}

fn decimals(game: &str) -> Vec<Value> {
    result(game)["roots"]
        .as_array()
        .unwrap()
        .iter()
        .map(|root| root["decimal"].clone())
        .collect()
}

#[test]
fn numbers_agree_with_hand_solutions() {
    // Two heads in a row take (1 + p)/p² flips on average.
    assert_eq!(
        decimals(&format!("{TWO_HEADS}solve E(steps) == 12 for p")),
        ["0.3333"]
    );
    assert_eq!(
        decimals(&format!("{TWO_HEADS}solve E(steps) == 2 for p")),
        ["1.0000"]
    );
    assert!(decimals(&format!("{TWO_HEADS}solve E(steps) == 1 for p")).is_empty());
    // The opener of three wins with 1/(3 − 3p + p²), which is 1/2 at (3 − √5)/2.
    assert_eq!(
        decimals(&format!("{RING}solve P(1 wins) == 1/2 for p\nat n = 3")),
        ["0.3820"]
    );
    assert_eq!(
        decimals(&format!(
            "{RING}solve P(1 wins) == 81/211 for n\nat p = 1/3"
        )),
        ["5.0000"]
    );
    // HT takes 1/(p(1 − p)) flips.
    let both = "param p in (0, 1)\nrace HT using coin(p)\nsolve E(steps) == 16/3 for p";
    assert_eq!(decimals(both), ["0.2500", "0.7500"]);
}

#[test]
fn a_root_beyond_square_roots_has_an_interval() {
    // With q = 1 − p this is q³ + q² + q = 1, so q is the reciprocal of the tribonacci constant 1.83929.
    let root = result(&format!("{RING}solve P(1 wins) == 1/2 for p\nat n = 4"))["roots"][0].take();
    assert_eq!(
        (&root["exact"], &root["decimal"]),
        (&Value::Null, &json!("0.4563"))
    );
    assert_eq!(root["interval"], json!(["4563/10000", "1141/2500"]));
}

#[test]
fn a_symbolic_root_states_where_it_is_in_range() {
    let roots = result(&format!(
        "param a, b in (0, 1)\n{DUEL}solve P(A wins) == 1/2 for b"
    ))["roots"]
        .take();
    assert_eq!(
        roots,
        json!([{"exact": "a/(1 - a)", "decimal": null, "when": "a < 1/2"}])
    );
}

#[test]
fn an_identity_holds_for_every_value_but_the_special_one() {
    assert_eq!(
        result(&format!("{TWO_HEADS}solve P(ends) == 1 for p"))["every_value_when"],
        "p != 0"
    );
}

#[test]
fn an_equation_of_symbolic_degree_is_refused_with_a_way_round() {
    let game = Input::new("test.game", format!("{RING}solve P(1 wins) == 1/2 for p"));
    let failure = firststep::solve(&game, &Options::new()).unwrap_err();
    assert_eq!(failure.kind(), ErrorKind::NoAnswer);
    assert!(failure.hint().unwrap().contains("--at"));
}

#[test]
fn worked_steps() {
    let games = [
        format!("{TWO_HEADS}solve E(steps) == 12 for p"),
        format!("{TWO_HEADS}solve Var(steps) == E(steps) for p"),
        format!("{TWO_HEADS}param m in 3..\nsolve E(steps) == m for p\nat m = 6"),
        format!("param a, b in [0, 1]\n{DUEL}solve P(A wins) == P(B wins) for b"),
        format!("{RING}solve P(1 wins) == 1/2 for p\nat n = 3\nat n = 2"),
    ];
    let closing = |game: &String| {
        let page = worked(game).render(Format::Text);
        format!("{game}\n\n   {}", &page[page.find("We need").unwrap()..])
    };
    insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("solve_for_steps", Vec::from_iter(games.iter().map(closing)).join("\n"));
    });
}
