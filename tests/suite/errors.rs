//! The game language: what it reads, and what it says of what it cannot read.

use std::fs;

use firststep::{Error, Input, Options};

/// Keeps the endless games short.
const MAX_STATES: usize = 2000;

/// These run up to a limit that cannot be lowered, so they wait for `FIRSTSTEP_ALL_CASES`.
const SLOW: [&str; 2] = ["endless-huge-gains.game", "question-too-large.game"];

/// The first question's failure counts as the game's.
fn values(game: &Input) -> Result<Vec<String>, Error> {
    let solution = firststep::answer(game, &Options::new().max_states(MAX_STATES))?;
    if let Some(failure) = solution.failures().first() {
        return Err(failure.clone());
    }
    Ok(solution
        .answers()
        .iter()
        .flat_map(|answer| answer.values())
        .map(|value| value.unwrap_or("none".into()))
        .collect())
}

/// A new case is a file in `tests/errors`, and the snapshot that it makes.
#[test]
fn every_mistake_has_its_message() {
    for path in crate::files("tests/errors", "game") {
        let name = path.file_name().unwrap().to_string_lossy();
        if SLOW[crate::sample(0, SLOW.len())..].contains(&&*name) {
            continue;
        }
        let error = values(&Input::new(name.clone(), fs::read(&path).unwrap())).expect_err(&name);
        let message = format!(
            "{}\nkind: {:?}",
            error.report(false).trim_end(),
            error.kind()
        );
        insta::with_settings!({
            snapshot_path => "../../snapshots/errors", snapshot_suffix => &*name, input_file => &path,
            prepend_module_to_snapshot => false, omit_expression => true
        }, {
            insta::assert_snapshot!("message", message);
        });
    }
}

#[test]
fn every_rule_of_the_language_gives_its_answer() {
    let cases: Vec<_> = include_str!("../language.txt")
        .split("\n\n")
        .filter_map(|case| case.split_once("\n=> "))
        .collect();
    assert!(cases.len() > 20);
    for (game, expected) in cases {
        let found = values(&Input::new("case.game", game))
            .unwrap_or_else(|error| panic!("{game}\n{error}"));
        assert_eq!(found.join("; "), expected.trim_end(), "{game}");
    }
}

/// A comment `# gives …` in the manual states a question's formula.
#[test]
fn the_games_in_the_manual_give_what_it_says() {
    let blocks = include_str!("../../docs/language.md")
        .split("```game\n")
        .skip(1);
    let games: Vec<&str> = blocks
        .filter_map(|block| block.split("```").next())
        .collect();
    assert!(games.len() > 5);
    for game in games {
        let solution =
            firststep::answer(&Input::new("manual.game", game), &Options::new()).expect(game);
        assert!(
            solution.failures().is_empty(),
            "{game}\n{:?}",
            solution.failures()
        );
        let stated: Vec<_> = game
            .lines()
            .filter_map(|line| Some(line.split_once("# gives ")?.1.to_owned()))
            .collect();
        let exact = |answer: &firststep::Answer| {
            answer.values().pop().flatten().or_else(|| answer.formula())
        };
        assert_eq!(
            solution
                .answers()
                .iter()
                .filter_map(exact)
                .collect::<Vec<_>>(),
            stated,
            "{game}"
        );
    }
}

#[test]
fn nesting_up_to_the_limit_and_long_flat_chains_are_read() {
    let definitions: String = (0..190)
        .map(|i| format!("let a{} = 1 - a{i}\n", i + 1))
        .collect();
    for (before, formula) in [
        (
            String::new(),
            format!("{}1/2{}", "(0 + 1*-".repeat(198), "^1)".repeat(198)),
        ),
        (
            String::new(),
            format!("{}1/2{}", "abs(".repeat(200), ")".repeat(200)),
        ),
        (
            String::new(),
            format!("{}1/2{}", "-".repeat(2000), " + 0*1".repeat(2000)),
        ),
        (format!("let a0 = 1/2\n{definitions}"), "a190".to_owned()),
    ] {
        let game = format!("{before}state toss\n  chance {formula} -> win\n  else -> lose\n");
        assert_eq!(
            values(&Input::new("deep.game", game)).unwrap(),
            ["1/2", "1/2"]
        );
    }
}

/// Cutting a game short, or dropping a character from it, gives an answer or an error, and never a panic.
#[test]
fn a_damaged_game_never_panics() {
    let game = "title \"A {n}-sided $x$\"\nparam p in (0, 1]\nlet n = 2\nlet f(x) = x²/½\ntally c\nstart s([1], {H})\n\
                state s(a, b) \"{a}\"\n draw x from coin(p)\n if x in b -> 1 wins, c -= f(a[1])\n -> tie\n\
                find E(c | tie from s([2], {T}))\nat p = 0,5\n";
    assert_eq!(values(&Input::new("whole.game", game)).unwrap(), ["0"]);
    let mut refused = 0;
    for (at, c) in game.char_indices() {
        for damaged in [
            game[..at].to_owned(),
            format!("{}{}", &game[..at], &game[at + c.len_utf8()..]),
        ] {
            refused += usize::from(values(&Input::new("damaged.game", damaged)).is_err());
        }
    }
    assert!(refused > game.len());
}
