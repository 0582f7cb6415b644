//! The kernel against spoilt candidates.

use super::{Candidate, Piece, Task, prove, rules};
use crate::algebra::atom::Assignment;
use crate::algebra::{Symbol, Value};
use crate::error::{ErrorKind, Result};
use crate::model::counter::{Attempt, counter};
use crate::model::{Event, Game, Outcome, Total};
use crate::source::Source;
use crate::verify::{Extended, Measure, Piecewise};

const RUIN: &str = "param n in 2..\nparam k in 1..n - 1\nstart at(k)\nstate at(i)\n\
    if i == n -> win\nif i == 0 -> lose\nchance 1/2 -> at(i + 1)\nelse -> at(i - 1)";

const WIN: Measure = Measure::Chance(Event::Outcome(Outcome::Win));

/// Pieces as their first and last counter and their formulas, all in n and i.
type Pieces<'a> = [(&'a str, &'a str, &'a [&'a str])];

fn formula(text: &str) -> Value {
    let value = crate::algebra::atom::testing::value(text);
    value
        .with(&Symbol::integer("i"), &counter().into())
        .unwrap()
}

fn submit(game: &str, measure: &Measure, pieces: &Pieces<'_>) -> Result<Piecewise> {
    let game = Game::read(Source::new("test", game))?;
    let instance = game.at(&Assignment::default())?;
    let from = instance.start()?;
    let propose = |task: &Task<'_>| -> Attempt<Candidate> {
        let put = |text: &&str| task.region.put(&formula(text));
        let piece = |(low, high, values): &(&str, &str, &[&str])| {
            let interval =
                crate::model::counter::Interval::point(&task.start).between(put(low)?, put(high)?);
            Ok(Piece {
                interval,
                values: values.iter().map(put).collect::<Attempt<_>>()?,
            })
        };
        Ok(Candidate {
            pieces: pieces.iter().map(piece).collect::<Attempt<_>>()?,
        })
    };
    Ok(prove(&rules(&instance, measure, &from)?, measure, &from, &propose)?.0)
}

#[track_caller]
fn rejects(game: &str, measure: &Measure, pieces: &Pieces<'_>, reason: &str) {
    let error = submit(game, measure, pieces).unwrap_err();
    assert!(
        matches!(error.kind(), ErrorKind::Unverified | ErrorKind::NoAnswer),
        "{error}"
    );
    assert!(error.message().contains(reason), "{error}");
}

#[test]
fn accepts_the_true_formula_however_it_is_cut() {
    let whole = submit(RUIN, &WIN, &[("0", "n", &["i/n"])]).unwrap();
    let cut = submit(
        RUIN,
        &WIN,
        &[
            ("0", "0", &["0"]),
            ("1", "n - 1", &["i/n"]),
            ("n", "n", &["1"]),
        ],
    )
    .unwrap();
    for answer in [whole, cut] {
        assert_eq!(answer.general, Extended::Finite(formula("k/n")));
        assert!(answer.cases.is_empty() && answer.valid_when.is_empty() && answer.nonzero);
    }
}

#[test]
fn rejects_a_formula_that_fails_inside_or_at_an_end() {
    for wrong in [
        "i^2/n^2",
        "i/(n + 1)",
        "(i + 1)/(n + 1)",
        "i/n + i*(n - i)*(n - 2)*(n - 3)*(n - 4)",
    ] {
        rejects(RUIN, &WIN, &[("0", "n", &[wrong])], "does not satisfy");
    }
    rejects(
        RUIN,
        &WIN,
        &[("0", "n - 1", &["i/(n - 1)"]), ("n", "n", &["1"])],
        "does not satisfy",
    );
}

#[test]
fn rejects_pieces_that_leave_a_gap_or_overlap() {
    rejects(RUIN, &WIN, &[("1", "n", &["i/n"])], "has no formula");
    rejects(RUIN, &WIN, &[("0", "n - 1", &["i/n"])], "has no formula");
    rejects(
        RUIN,
        &WIN,
        &[("0", "n", &["i/n"]), ("1", "1", &["1/n"])],
        "two formulas",
    );
}

#[test]
fn a_mean_needs_every_lower_power() {
    let length = Measure::Moment {
        total: Total::Steps,
        order: 1,
        on: Some(Event::Outcome(Outcome::Win)),
    };
    let answer = submit(
        RUIN,
        &length,
        &[("0", "n", &["i/n", "i*(n^2 - i^2)/(3*n)"])],
    )
    .unwrap();
    assert_eq!(
        answer.general,
        Extended::Finite(formula("k*(n^2 - k^2)/(3*n)"))
    );
    rejects(
        RUIN,
        &length,
        &[("0", "n", &["1", "i*(n - i)"])],
        "does not satisfy",
    );
}

#[test]
fn rejects_another_solution_of_equations_that_have_many() {
    let circle =
        "param n in 2..\nstart at(1)\nstate at(i)\nif i == 0 -> win\nchance 1 -> at(i mod n + 1)";
    rejects(circle, &WIN, &[("1", "n", &["1"])], "can no longer end");
    assert_eq!(
        submit(circle, &WIN, &[("1", "n", &["0"])]).unwrap().general,
        Extended::Finite(Value::zero())
    );
}

#[test]
fn rejects_chances_that_are_not_probabilities_in_large_games() {
    let growing = "param n in 1..\nstart at(0)\nstate at(i)\nif i == n -> win\nchance (i + 1)/40 -> at(i + 1)\nelse -> at(i)";
    rejects(growing, &WIN, &[("0", "n", &["1"])], "negative");
}

#[test]
fn rejects_a_generating_function_beyond_its_radius() {
    let wait =
        "param n in 2..\nstart at(1)\nstate at(i)\nchance 1/4 -> stop\nelse -> at(i mod n + 1)";
    // This satisfies the equations, but the series diverges.
    rejects(
        wait,
        &Measure::Generating {
            z: 2.into(),
            on: None,
        },
        &[("1", "n", &["-1"])],
        "only between",
    );
}
