//! libFuzzer's entry point. The variable `FUZZ_TARGET` picks what is fuzzed: see `run`.
#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use firststep::{Error, ErrorKind, Format, Input, Options};

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap_or_default());

fn options(max_states: usize, milliseconds: u64) -> Options {
    Options::new()
        .max_states(max_states)
        .timeout(Some(Duration::from_millis(milliseconds)))
}

/// Any refusal will do, unless it is the kernel's: that shows a bug.
fn refused(error: &Error) {
    let report = error.report(false);
    assert!(error.kind() != ErrorKind::Unverified, "{report}");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input::new("fuzz", bytes);
    match TARGET.as_str() {
        // With one state allowed, the time goes into reading.
        "game" => drop(firststep::answer(&input, &options(1, 20)).inspect_err(refused)),
        "solve" => match firststep::solve(&input, &options(300, 300)) {
            Ok(solution) => assert!(
                [Format::Text, Format::Latex, Format::Json]
                    .iter()
                    .all(|&format| !solution.render(format).is_empty())
            ),
            Err(error) => refused(&error),
        },
        // With no game and little time, the time goes into reading.
        "math" => drop(firststep::check(&input, None, &options(1, 2)).inspect_err(refused)),
        "derivation" => {
            let games = ["passing-the-coin", "gamblers-ruin", "wait-for-hth"];
            let game = games
                .get(bytes.len() % 8)
                .and_then(|name| firststep::example(name).ok())
                .map(|example| example.input());
            match firststep::check(&input, game.as_ref(), &options(300, 500)) {
                Ok(report) => assert!(!report.render(Format::Text).is_empty()),
                Err(error) => refused(&error),
            }
        }
        other => panic!("no such target: {other}"),
    }
});
