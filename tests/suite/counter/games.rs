//! The games in `tests/counter`: their answers, their worked solutions, and the refusals.

use std::path::Path;

use firststep::{Answer, Format, Input, Options, Solution, Verdict, answer, check, solve};

use super::compare::compare;

/// Every game, with its name. Its `# try:` lines list the points at which it is compared.
fn games() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/counter");
    let read = |path: std::path::PathBuf| {
        (
            path.file_stem().unwrap().to_string_lossy().into_owned(),
            std::fs::read_to_string(&path).unwrap(),
        )
    };
    let mut games: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| read(entry.unwrap().path()))
        .collect();
    games.sort();
    games
}

fn agrees_with_the_finite_solver(name: &str, text: &str, answers: &[Answer]) {
    let starts_with =
        |line: &str, starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let rules = text
        .lines()
        .filter(|line| !starts_with(line, &["param ", "assume ", "find "]));
    let rules: String = rules.map(|line| format!("{line}\n")).collect();
    let points = text.lines().filter_map(|line| line.strip_prefix("# try: "));
    let points: Vec<&str> = points.flat_map(|line| line.split(" | ")).collect();
    assert!(!points.is_empty(), "{name} is not compared anywhere");
    let questions = text.lines().filter(|line| line.starts_with("find "));
    for (closed, question) in answers.iter().zip(questions) {
        assert!(
            closed.formula().is_some(),
            "{name}: `{question}` has no formula"
        );
        for point in &points {
            compare(closed, &format!("{rules}{question}\n"), point);
        }
    }
}

fn passes_the_checker(game: &Input, solution: &Solution) {
    let page = Input::new("work.md", solution.render(Format::Markdown));
    let report = check(&page, Some(game), &Options::new().timeout(None)).unwrap();
    assert_eq!(
        report.verdict(),
        Verdict::Valid,
        "{}",
        report.render(Format::Text)
    );
}

#[test]
fn worked_solutions_are_right_and_pass_the_checker() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../../snapshots/counter");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for (place, (name, text)) in games().into_iter().step_by(crate::sample(4, 1)).enumerate() {
        let game = Input::new(&name, text.clone());
        let solution = solve(&game, &Options::new().timeout(None)).unwrap();
        agrees_with_the_finite_solver(&name, &text, solution.answers());
        settings.bind(|| insta::assert_snapshot!(name, solution.render(Format::Text)));
        if place % crate::sample(4, 1) == 0 {
            passes_the_checker(&game, &solution);
        }
    }
}

#[test]
fn a_solution_by_values_passes_the_checker() {
    let text = "param n in 2..\nplayers A, B\nstart roll(n, A)\nstate roll(m, who)\ndraw x from 1..m\n\
                if x == 1 -> next(who) wins\n-> roll(x, next(who))\nfind P(A wins)\nat n = 3";
    let game = Input::new("by-values", text);
    passes_the_checker(&game, &solve(&game, &Options::new().timeout(None)).unwrap());
}

#[test]
fn a_game_outside_the_class_is_told_why() {
    for (rules, reason) in [
        (
            "start s(0, 0)\nstate s(a, b)\nif a == n or b == n -> stop\nchance 1/2 -> s(a + 1, b)\nelse -> s(a, b + 1)",
            "two counters",
        ),
        (
            "start s(1)\nstate s(i)\nif i >= n -> stop\nchance 1/2 -> s(2*i)\nelse -> s(i + 1)",
            "fixed amounts",
        ),
        (
            "start s(n)\nstate s(i)\nif i == 1 -> stop\ndraw x from 1..i\n-> s(x)",
            "as many different moves",
        ),
        (
            "start s(0)\nstate s(i)\nif i*i >= n -> stop\nchance 1/2 -> s(i + 1)\nelse -> s(i)",
            "guard",
        ),
        (
            "start s(0)\nstate s(i)\nif i >= n -> stop\ndraw x from d6\n-> s(i + x)",
            "square roots",
        ),
    ] {
        let game = Input::new(
            "test.game",
            format!("param n in 2..\n{rules}\nfind E(steps)"),
        );
        let error = answer(&game, &Options::new())
            .map_or_else(|error| error, |solution| solution.failures()[0].clone());
        assert!(error.message().contains(reason), "{error}");
    }
}

/// Of all the positions `t(i)`, only `t(0)` leads surely into the trap `s(1)`.
#[test]
fn a_trap_that_the_solver_misses_loses_no_value() {
    let text = "param p in (0, 1)\nparam n in 2..\nparam k in 0..n\nstart s(k)\n\
                state s(i)\nif i >= n -> win\nif i == 1 -> stuck\nchance p -> t(1)\nelse -> t(i)\n\
                state t(i)\nif i >= n -> win\nchance p -> s(i + 1)\nelse -> t(i)\n\
                state stuck\nchance 1 -> stuck\nfind E(steps)\nat p = 3/4, n = 4, k = 0";

    let solution = answer(&Input::new("test.game", text), &Options::new()).unwrap();
    assert_eq!(solution.answers()[0].values(), [Some("inf".to_owned())]);
}
