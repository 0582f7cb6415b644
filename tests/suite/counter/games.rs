//! The games in `tests/counter`: their answers, their worked solutions, and the refusals.

use std::path::Path;

use firststep::{Format, Input, Options, Verdict, answer, check, solve};

use super::{compare, solved};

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

#[test]
fn formulas_and_special_cases_agree_with_the_finite_solver() {
    for (name, text) in games() {
        let lines = |wanted: &dyn Fn(&str) -> bool| {
            text.lines()
                .filter(|line| wanted(line))
                .map(|line| format!("{line}\n"))
                .collect::<String>()
        };
        let rules = lines(&|line| {
            !["param ", "assume ", "find "]
                .iter()
                .any(|start| line.starts_with(start))
        });
        let points: Vec<&str> = text
            .lines()
            .filter_map(|line| line.strip_prefix("# try: "))
            .flat_map(|line| line.split(" | "))
            .collect();
        assert!(!points.is_empty(), "{name} is not compared anywhere");
        for (closed, question) in solved(&text)
            .iter()
            .zip(lines(&|line| line.starts_with("find ")).lines())
        {
            assert!(
                closed.formula().is_some(),
                "{name}: `{question}` has no formula"
            );
            points
                .iter()
                .for_each(|point| compare(closed, &format!("{rules}{question}\n"), point));
        }
    }
}

#[test]
fn worked_solutions() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../../snapshots/counter");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for (name, text) in games() {
        let page = solve(&Input::new(&name, text), &Options::new())
            .unwrap()
            .render(Format::Text);
        settings.bind(|| insta::assert_snapshot!(name, page));
    }
}

#[test]
fn worked_solutions_pass_the_checker() {
    let by_values = "param n in 2..\nplayers A, B\nstart roll(n, A)\nstate roll(m, who)\ndraw x from 1..m\n\
                     if x == 1 -> next(who) wins\n-> roll(x, next(who))\nfind P(A wins)\nat n = 3";
    let options = Options::new().timeout(None);
    for (name, text) in games()
        .into_iter()
        .chain([("by-values".into(), by_values.into())])
    {
        let game = Input::new(&name, text);
        let page = Input::new(
            "work.md",
            solve(&game, &options).unwrap().render(Format::Markdown),
        );
        let report = check(&page, Some(&game), &options).unwrap();
        assert_eq!(
            report.verdict(),
            Verdict::Valid,
            "{name}: {}",
            report.render(Format::Text)
        );
    }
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
