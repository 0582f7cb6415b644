//! Whole jobs through the public API: read, solve, verify and print. `docs/performance.md` has the figures.

use divan::Bencher;
use firststep::{Format, Input, Options};

fn main() {
    divan::main();
}

fn answer(bencher: Bencher<'_, '_>, game: &str) {
    let (game, options) = (Input::new("bench.game", game), Options::new());
    bencher.bench(|| {
        let solution = firststep::answer(&game, &options).expect("the game is read");
        assert!(solution.failures().is_empty());
        solution.render(Format::Json)
    });
}

fn ruin_game(goal: usize, chance: &str) -> String {
    format!(
        "start chips({})
         state chips(x)
           if x == {goal} -> win
           if x == 0 -> lose
           chance {chance} -> chips(x + 1)
           else -> chips(x - 1)
         find P(win)",
        goal / 2
    )
}

/// One long component in one parameter.
#[divan::bench(args = [200, 1000], max_time = 2)]
fn ruin(bencher: Bencher<'_, '_>, goal: usize) {
    answer(
        bencher,
        &format!("param p in (0, 1)\n{}", ruin_game(goal, "p")),
    );
}

/// Many states with small answers, which should take linear time.
#[divan::bench(args = [9_999, 99_999, 999_999], max_time = 2)]
fn fair_ruin(bencher: Bencher<'_, '_>, goal: usize) {
    answer(bencher, &ruin_game(goal, "1/2"));
}

/// A component whose states fall back to a few early ones.
#[divan::bench(args = [100], max_time = 2)]
fn race(bencher: Bencher<'_, '_>, length: usize) {
    let pattern = &"HHT".repeat(length)[..length];
    let rival = &pattern[..length - 1];
    answer(
        bencher,
        &format!("param p in (0, 1)\nrace A: {pattern}, B: T{rival} using coin(p)\nfind P(A wins)"),
    );
}

/// Many small components in two parameters.
#[divan::bench(args = [10, 20], max_time = 2)]
fn duel(bencher: Bencher<'_, '_>, hits: usize) {
    let players = "param a, b in (0, 1)\nplayers A, B take turns\nA hits with a\nB hits with b";
    answer(
        bencher,
        &format!("{players}\nfirst to {hits} hits wins\nfind P(A wins)"),
    );
}

/// A parameter for each player.
#[divan::bench(args = [12, 16], max_time = 2)]
fn circle(bencher: Bencher<'_, '_>, players: usize) {
    let each = |text: fn(usize) -> String, between| {
        (1..=players).map(text).collect::<Vec<_>>().join(between)
    };
    let (chances, names) = (
        each(|i| format!("p{i}"), ", "),
        each(|i| format!("S{i}"), ", "),
    );
    let hits = each(|i| format!("S{i} hits with p{i}"), "\n");
    answer(
        bencher,
        &format!(
            "param {chances} in (0, 1)\nplayers {names} take turns\n{hits}\nfind P(S{players} wins)"
        ),
    );
}

/// One large component of numbers, with much fill.
#[divan::bench(args = [40, 100], max_time = 2)]
fn grid(bencher: Bencher<'_, '_>, side: usize) {
    let game = format!(
        "start cell({0}, {0})
         state cell(x, y)
           if x in {{0, {side}}} or y in {{0, {side}}} -> stop
           chance 1/4 -> cell(x + 1, y)
           chance 1/4 -> cell(x - 1, y)
           chance 1/4 -> cell(x, y + 1)
           else -> cell(x, y - 1)
         find E(steps)",
        side / 2
    );
    answer(bencher, &game);
}

#[divan::bench(max_time = 2)]
fn tennis_set(bencher: Bencher<'_, '_>) {
    answer(bencher, include_str!("games/tennis-set.game"));
}

/// The full worked solution of each built-in example.
#[divan::bench(args = firststep::examples().iter().map(|example| example.name()), max_time = 0.5)]
fn worked_example(bencher: Bencher<'_, '_>, name: &str) {
    let game = firststep::example(name)
        .expect("the example exists")
        .input();
    bencher.bench(|| {
        firststep::solve(&game, &Options::new())
            .expect("the game is read")
            .render(Format::Text)
    });
}
