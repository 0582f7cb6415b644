//! The command line: streams, files and exit codes.

use std::fs;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

const DUEL: &str = "players A, B take turns\neach hits with 1/2\nfind P(A wins)\n";
const ENDLESS: &str =
    "start at(0)\nstate at(x)\n  chance 1/2 -> at(x + 1)\n  else -> win\nfind P(win)\n";

fn firststep(arguments: &[&str], input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_firststep"));
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A refusal may come before the input is read.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

fn json_lines(output: &Output) -> Vec<Value> {
    text(&output.stdout)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn the_json_of_a_result_has_the_promised_fields() {
    let output = firststep(
        &[
            "solve",
            "examples/gamblers-ruin.game",
            "--answer",
            "--format",
            "json",
            "--at",
            "p=1/2,k=2,N=5",
        ],
        "",
    );
    let solution = &json_lines(&output)[0];
    assert_eq!(
        (&solution["format"], &solution["title"]),
        (&json!(1), &json!("Gambler's ruin"))
    );
    let result = &solution["results"][0];
    for (field, value) in [
        ("kind", json!("quantity")),
        ("status", json!("solved")),
        ("name", Value::Null),
        ("question", json!("P(win)")),
        ("valid_when", Value::Null),
        (
            "special_cases",
            json!([{"when": "p == 1/2", "formula": "k/N"}]),
        ),
        (
            "values",
            json!([{"at": {"N": "5", "k": "2", "p": "1/2"}, "exact": "2/5", "decimal": "0.4000"}]),
        ),
    ] {
        assert_eq!(result.get(field), Some(&value), "{field}");
    }
    assert!(
        result["formula"].is_string()
            && result["latex"].is_string()
            && result.get("steps").is_none()
    );
}

#[test]
fn a_bad_input_is_reported_and_the_rest_still_run() {
    let output = firststep(
        &[
            "solve",
            "-",
            "missing.game",
            "examples/craps.game",
            "--answer",
            "--format",
            "json",
        ],
        "race HHX",
    );
    let lines = json_lines(&output);
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(
        (&lines[0]["error"]["file"], &lines[0]["error"]["line"]),
        (&json!("<stdin>"), &json!(1))
    );
    assert_eq!(lines[1]["error"]["file"], "missing.game");
    assert_eq!(lines[2]["results"][0]["formula"], "244/495");
}

#[test]
fn one_questions_failure_spares_the_others() {
    let output = firststep(
        &["solve", "-", "--answer", "--format", "json"],
        "race H, HT\nfind E(steps | HT wins)\nfind E(steps)",
    );
    let results = &json_lines(&output)[0]["results"];
    assert_eq!(
        (&results[0]["status"], &results[1]["formula"]),
        (&json!("unsolved"), &json!("2"))
    );
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn a_large_n_is_written_into_the_formula() {
    let output = firststep(
        &[
            "solve",
            "examples/passing-the-coin.game",
            "--answer",
            "--format",
            "json",
            "--at",
            "n=10000",
        ],
        "",
    );
    assert_eq!(
        json_lines(&output)[0]["results"][0]["values"][0]["exact"],
        "p/(1 - (1 - p)^10000)"
    );
}

#[test]
fn the_extension_picks_the_format() {
    let folder = tempfile::tempdir().unwrap();
    for (name, opening) in [
        ("a.tex", "\\documentclass"),
        ("a.md", "# "),
        ("a.HTML", "<!DOCTYPE html>"),
        ("a.json", "{\"format\":1"),
    ] {
        let path = folder.path().join(name);
        let output = firststep(&["solve", "-", "-o", path.to_str().unwrap()], DUEL);
        assert!(output.status.success() && output.stdout.is_empty());
        assert!(
            fs::read_to_string(path).unwrap().starts_with(opening),
            "{name}"
        );
    }
    assert_eq!(
        firststep(
            &[
                "solve",
                "-",
                "-o",
                folder.path().join("a.pdf").to_str().unwrap()
            ],
            DUEL
        )
        .status
        .code(),
        Some(2)
    );
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let (game, link) = (
        folder.path().join("duel.txt"),
        folder.path().join("link.txt"),
    );
    fs::write(&game, DUEL).unwrap();
    fs::hard_link(&game, &link).unwrap();
    for target in [&game, &link] {
        let output = firststep(
            &[
                "solve",
                game.to_str().unwrap(),
                "-o",
                target.to_str().unwrap(),
            ],
            "",
        );
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(fs::read_to_string(target).unwrap(), DUEL);
    }
}

#[test]
fn a_failed_run_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.json");
    fs::write(&path, "old").unwrap();
    for (limit, says) in [
        (["--max-states", "100"], "--max-states"),
        (["--timeout", "0.001"], "--timeout"),
    ] {
        let output = firststep(
            &[&["solve", "-", "-o", path.to_str().unwrap()], &limit[..]].concat(),
            ENDLESS,
        );
        assert_eq!(output.status.code(), Some(3));
        assert!(text(&output.stderr).contains(says));
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// A cap on the size of files makes writing fail half-way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.tex");
    fs::write(&path, "old").unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" solve examples/craps.game -o "$1""#;
    let output = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_firststep")])
        .arg(&path)
        .output()
        .unwrap();
    assert!(text(&output.stderr).contains("cannot write"));
    assert_eq!(
        (
            output.status.code(),
            fs::read_to_string(&path).unwrap().as_str()
        ),
        (Some(2), "old")
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(env!("CARGO_BIN_EXE_firststep"))
        .args(["solve", "examples/craps.game"])
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""));
}

#[test]
fn every_command_has_an_example_and_completions() {
    let completions = firststep(&["completions", "bash"], "");
    for command in [
        "solve",
        "check",
        "penney",
        "simulate",
        "plot",
        "diagram",
        "sheet",
        "examples",
        "completions",
    ] {
        assert!(
            text(&firststep(&[command, "--help"], "").stdout)
                .contains(&format!("\n  firststep {command}")),
            "{command}"
        );
        assert!(text(&completions.stdout).contains(command));
    }
}

#[test]
fn every_game_in_the_examples_folder_is_built_in() {
    let mut files: Vec<String> = fs::read_dir("examples")
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect();
    let mut built_in: Vec<String> = firststep::examples()
        .iter()
        .map(|example| format!("{}.game", example.name()))
        .collect();
    files.sort();
    built_in.sort();
    assert_eq!(files, built_in);
}

#[test]
fn threads_solve_side_by_side_and_get_the_same_bytes() {
    let pages = || {
        let page = |example: &firststep::Example| {
            firststep::solve(&example.input(), &firststep::Options::new())
                .unwrap()
                .render(firststep::Format::Text)
        };
        ["duel", "penney", "run-of-heads"]
            .iter()
            .map(|name| page(firststep::example(name).unwrap()))
            .collect::<Vec<_>>()
    };
    let all: Vec<_> = std::thread::scope(|scope| {
        [(); 3]
            .map(|()| scope.spawn(pages))
            .map(|thread| thread.join().unwrap())
            .into()
    });
    assert!(all.iter().all(|pages| *pages == all[0]));
}

#[test]
fn a_cancelled_job_says_so() {
    let canceller = firststep::Canceller::new();
    let inner = canceller.clone();
    let options = firststep::Options::new()
        .canceller(&canceller)
        .progress(move |_| inner.cancel());
    let error =
        firststep::solve(&firststep::Input::new("endless.game", ENDLESS), &options).unwrap_err();
    assert_eq!(error.kind(), firststep::ErrorKind::Cancelled);
}
