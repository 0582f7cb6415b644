//! Random games against the oracle.

use firststep::{Answer, ErrorKind, Input, Options, Status};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng as Random;

use super::games::{Game, Question};
use super::oracle::Plays;

/// Values of p and r: inside their ranges, at their ends, and where a chance is 0 inside.
const POINTS: [[f64; 2]; 7] = [
    [0.6, 0.9],
    [0.0, 0.9],
    [1.0, 0.5],
    [0.4, 0.0],
    [0.6, 1.0],
    [0.0, 0.5],
    [1.0, 1.0],
];
const PARAMETERS: &str = "param p, r in [0, 1]\nparam z in (0, 1)\nparam k in 0..";

fn seeds(quick: usize, all: usize) -> std::ops::Range<u64> {
    0..crate::sample(quick, all) as u64
}

fn case(seed: u64, most_states: usize, with_k: bool) -> (Game, Question) {
    let mut random = Random::seed_from_u64(seed);
    let game = Game::random(&mut random, most_states);
    let question = Question::random(&mut random, &game, with_k);
    (game, question)
}

/// `None` if the condition is refused as impossible.
fn solved(text: &str, options: &Options) -> Option<Answer> {
    let is_impossible = |error: &firststep::Error| error.message().contains("probability 0");
    match firststep::answer(
        &Input::new("random.game", text),
        &options.clone().digits(12).timeout(None),
    ) {
        Ok(solution) if solution.failures().iter().any(is_impossible) => None,
        Ok(solution) => {
            assert!(
                solution
                    .failures()
                    .iter()
                    .all(|it| it.kind() == ErrorKind::NoAnswer),
                "{text}"
            );
            Some(solution.answers()[0].clone())
        }
        Err(error) if is_impossible(&error) => None,
        Err(error) => panic!("{error}\n{text}"),
    }
}

fn numbers(answer: Option<&Answer>, count: usize) -> Vec<f64> {
    let decimals = answer.map_or(vec![None; count], Answer::decimals);
    decimals
        .into_iter()
        .map(|decimal| decimal.map_or(f64::NAN, |it| it.parse().unwrap()))
        .collect()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, context: &str) {
    let is_near = expected.is_finite() && (found - expected).abs() < 1e-5 * (1.0 + expected.abs());
    let agree = is_near || found == expected || found.is_nan() && expected.is_nan();
    assert!(agree, "{found} is not {expected} {context}");
}

/// The printed formula with its special cases, read back and evaluated at the points; NaN where it is undefined.
fn printed_values(answer: &Answer, points: &[String]) -> Vec<f64> {
    let value =
        |formula: Option<String>| formula.map_or("-1001".into(), |it| it.replace("inf", "1002"));
    let cases = answer
        .special_cases()
        .into_iter()
        .map(|(when, it)| format!("if {when} then {} else ", value(it)));
    let formula = cases.collect::<String>() + &value(answer.formula());
    let at = |point: &String| {
        let lets: String = point
            .split(", ")
            .map(|setting| format!("let {setting}\n"))
            .collect();
        let text = format!("{lets}state s\n  chance 1 -> win\nfind P(win)*({formula})");
        match numbers(solved(&text, &Options::new()).as_ref(), 1)[0] {
            -1001.0 => f64::NAN,
            stand_in if stand_in.abs() == 1002.0 => stand_in * f64::INFINITY,
            number if number.is_nan() => panic!("the formula has no value:\n{text}"),
            number => number,
        }
    };
    points.iter().map(at).collect()
}

/// Compares the general answer with the oracle. Returns whether there was one, on the whole range.
fn agrees_everywhere(game: &Game, question: &Question, lengths: &[u32]) -> bool {
    let text = format!("{PARAMETERS}\n{game}find {question}");
    let (mut points, mut expected) = (Vec::new(), Vec::new());
    for [p, r] in POINTS {
        let plays = Plays::new(game, [p, r], question.from);
        points.extend(
            lengths
                .iter()
                .map(|k| format!("p = {p}, r = {r}, z = 1/2, k = {k}")),
        );
        expected.extend(lengths.iter().map(|&k| plays.answer(question, k.into())));
    }
    let answer = solved(&text, &points.iter().fold(Options::new(), Options::at));
    let general = answer
        .as_ref()
        .filter(|it| it.status() != Status::ValuesOnly && it.valid_when().is_none());
    let general = general.filter(|it| it.status() != Status::Unsolved);
    let printed = general.map(|answer| printed_values(answer, &points));
    for found in printed
        .into_iter()
        .chain([numbers(answer.as_ref(), points.len())])
    {
        for ((found, &expected), point) in found.into_iter().zip(&expected).zip(&points) {
            assert_close(found, expected, &format!("at {point} in\n{text}"));
        }
    }
    general.is_some() || answer.is_none()
}

#[test]
fn numeric_games_agree_with_the_oracle() {
    let (mut infinite, mut undefined) = (0, 0);
    for seed in seeds(150, 400) {
        let ((game, question), [p, r]) =
            (case(seed, 5, false), POINTS[seed as usize % POINTS.len()]);
        let text = format!("let p = {p}\nlet r = {r}\nparam z in (0, 1)\n{game}find {question}");
        let expected = Plays::new(&game, [p, r], question.from).answer(&question, 0.0);
        assert_close(
            numbers(solved(&text, &Options::new().at("z = 1/2")).as_ref(), 1)[0],
            expected,
            &text,
        );
        infinite += usize::from(expected.is_infinite());
        undefined += usize::from(expected.is_nan());
    }
    assert!(
        infinite > 3 && undefined > 3,
        "{infinite} infinite, {undefined} undefined"
    );
}

#[test]
fn formulas_are_right_on_the_whole_of_closed_ranges() {
    let cases = seeds(15, 25).map(|seed| case(seed, 4, false));
    let partial = cases.filter(|(game, question)| !agrees_everywhere(game, question, &[0]));
    let partial: Vec<_> = partial
        .map(|(game, question)| format!("{game}find {question}\n"))
        .collect();
    assert!(
        partial.len() * 50 <= seeds(15, 25).count(),
        "{}",
        partial.join("\n")
    );
}

#[test]
fn formulas_in_the_number_of_steps_are_right_from_0() {
    // The first case, a conditional variance in k, takes longer than all the rest of the quick sample.
    let cases = (crate::sample(1, 0) as u64..)
        .map(|seed| case(seed, crate::sample(2, 3), true))
        .filter(|(_, question)| question.to_string().contains(" k"));
    let count = crate::sample(6, 8);
    let whole = cases
        .take(count)
        .filter(|(game, question)| agrees_everywhere(game, question, &[0, 1, 2, 5]))
        .count();
    assert!(
        whole * 10 >= count * 7,
        "only {whole} of {count} have a formula"
    );
}
