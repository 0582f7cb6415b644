//! The lines of a page for a game with a counter, evaluated as printed at small sizes.
//!
//! Each equation becomes a question about the game with a number for n, in which an unknown is the quantity that it
//! stands for. So its sums are read as the language reads them, and its values come from the finite solver.

use firststep::{Format, Input, Options};
use serde_json::Value as Json;

/// The chances `w[i]` of a game that has them.
const FAMILY: [&str; 6] = ["1/2", "1/2", "1/2", "2/7", "3/5", "1/3"];

/// The rules of a game with the one state `s(c)`, for n from 2.
struct Game {
    rules: String,
    question: &'static str,
}

/// An equation, with the comparisons in n and i under which the page states it.
struct Line {
    sides: Vec<String>,
    conditions: Vec<String>,
}

impl Game {
    fn lines(&self) -> Vec<Line> {
        let family = if self.rules.contains("w[") {
            "param w[1..n] in (0, 1)\n"
        } else {
            ""
        };
        let text = format!(
            "param n in 2..\n{family}{}\nfind {}",
            self.rules, self.question
        );
        let options = Options::new().timeout(None);
        let Ok(solution) = firststep::solve(&Input::new("test.game", text.as_str()), &options)
        else {
            assert!(
                firststep::answer(&Input::new("test.game", text.as_str()), &options).is_err(),
                "the page lost the answer of\n{text}"
            );
            return Vec::new();
        };
        let (page, mut lines): (Json, _) = (
            serde_json::from_str(&solution.render(Format::Json)).unwrap(),
            Vec::new(),
        );
        collect(&page["results"][0]["steps"], &[], &mut lines);
        lines
    }

    /// The values of some formulas in n, i and the game's quantities. `None` is undefined.
    fn values(&self, n: i64, i: i64, formulas: &[String]) -> Vec<Option<String>> {
        let finds: String = formulas
            .iter()
            .map(|formula| format!("find {formula}\n"))
            .collect();
        let text = format!(
            "let n = {n}\nlet i = {i}\nlet w = [{}]\n{}\n{finds}",
            FAMILY[..n as usize].join(", "),
            self.rules
        );
        let solution = firststep::answer(&Input::new("test.game", text.as_str()), &Options::new())
            .unwrap_or_else(|error| panic!("{error}\n{text}"));
        solution
            .answers()
            .iter()
            .map(|answer| answer.formula())
            .collect()
    }

    /// Checks every line wherever it is stated for these sizes, and counts the links that were compared.
    fn check(&self, lines: &[Line], sizes: &[i64]) -> usize {
        let mut count = 0;
        for (n, i) in sizes
            .iter()
            .flat_map(|&n| (-1..=n + 1).map(move |i| (n, i)))
        {
            let applies = |line: &&Line| {
                let has_counter = line
                    .conditions
                    .iter()
                    .any(|condition| condition.contains('i'));
                (has_counter || i == 0)
                    && line
                        .conditions
                        .iter()
                        .all(|condition| holds(condition, n, i))
            };
            let mut gaps = Vec::new();
            for line in lines.iter().filter(applies) {
                let sides: Option<Vec<String>> = line
                    .sides
                    .iter()
                    .map(|side| spelt_out(side, lines))
                    .collect();
                gaps.extend(
                    sides
                        .iter()
                        .flat_map(|sides| sides.windows(2))
                        .map(|pair| format!("({}) - ({})", pair[0], pair[1])),
                );
            }
            if gaps.is_empty() {
                continue;
            }
            for (gap, value) in gaps.iter().zip(self.values(n, i, &gaps)) {
                assert_eq!(
                    value.as_deref(),
                    Some("0"),
                    "{gap} at n = {n}, i = {i} in\n{}\nfind {}",
                    self.rules,
                    self.question
                );
                count += 1;
            }
        }
        count
    }
}

/// Gathers the equations of the general working. A step's title, and the paragraph before a display, give their range.
fn collect(blocks: &Json, outer: &[String], lines: &mut Vec<Line>) {
    let mut range = Vec::new();
    for block in blocks.as_array().unwrap() {
        let title = block["title"].as_str().unwrap_or_default();
        match block["type"].as_str().unwrap() {
            "step" if title.starts_with("Now suppose") || block["kind"] == "answer" => {}
            "step" => collect(
                &block["blocks"],
                &[outer, &comparisons(title)].concat(),
                lines,
            ),
            "paragraph" => range = comparisons(block["text"].as_str().unwrap()),
            "formulas" => lines.extend(block["formulas"].as_array().unwrap().iter().map(|line| {
                Line {
                    sides: line["formula"]
                        .as_str()
                        .unwrap()
                        .split(" == ")
                        .map(String::from)
                        .collect(),
                    conditions: [outer, &range].concat(),
                }
            })),
            _ => {}
        }
    }
}

/// The comparisons that follow "for" or "suppose that" in a sentence.
fn comparisons(sentence: &str) -> Vec<String> {
    let is_formula =
        |word: &&str| *word == "and" || word.chars().all(|c| "0123456789ni+−≤≥≠<>,.".contains(c));
    let words: Vec<&str> = sentence.split(' ').collect();
    let starts = (0..words.len()).filter(|&place| ["For", "for", "that"].contains(&words[place]));
    let runs = starts.map(|place| {
        words[place + 1..]
            .iter()
            .copied()
            .take_while(is_formula)
            .collect::<String>()
    });
    let parts = runs.flat_map(|run| {
        run.replace("and", ",")
            .split([',', '.'])
            .map(String::from)
            .collect::<Vec<_>>()
    });
    parts
        .filter(|part| part.contains(['≤', '≥', '≠', '<', '>']))
        .collect()
}

/// Whether a chain of comparisons between sums such as `2n−1` holds.
fn holds(chain: &str, n: i64, i: i64) -> bool {
    let term = |term: &str| {
        let (digits, factor) = [('n', n), ('i', i)]
            .iter()
            .find_map(|&(name, value)| Some((term.strip_suffix(name)?, value)))
            .unwrap_or((term, 1));
        factor * digits.parse().unwrap_or(if digits == "-" { -1 } else { 1 })
    };
    let value = |side: &str| {
        side.replace('−', "+-")
            .split('+')
            .filter(|part| !part.is_empty())
            .map(term)
            .sum::<i64>()
    };
    let signs = ['≤', '≥', '≠', '<', '>'];
    let values: Vec<i64> = chain.split(signs).map(value).collect();
    chain
        .matches(signs)
        .zip(values.windows(2))
        .all(|(sign, pair)| match sign {
            "≤" => pair[0] <= pair[1],
            "≥" => pair[0] >= pair[1],
            "<" => pair[0] < pair[1],
            ">" => pair[0] > pair[1],
            _ => pair[0] != pair[1],
        })
}

/// A side with each unknown replaced by its quantity, and each constant by the value that the page finds for it.
/// `None` if it has some other name, or is an endless series.
fn spelt_out(side: &str, lines: &[Line]) -> Option<String> {
    let Some(start) = side.find(char::is_alphabetic) else {
        return (!side.contains("...")).then(|| side.into());
    };
    let (before, rest) = side.split_at(start);
    let (name, mut rest) = rest.split_at(
        rest.find(|c: char| !c.is_alphabetic())
            .unwrap_or(rest.len()),
    );
    let meaning = match name {
        "x" | "m" | "s" if rest.starts_with('[') => {
            let (position, after) = rest[1..].split_once(']')?;
            rest = after;
            let quantity = match name {
                "x" => "P(win @)",
                "m" => "E(steps @)",
                _ => "(Var(steps @) + E(steps @)^2)",
            };
            quantity.replace('@', &format!("from s({position})"))
        }
        "A" | "B" | "C" | "D" => {
            let found = lines.iter().rev().find(|line| line.sides[0] == name)?;
            format!("({})", spelt_out(&found.sides[1], &[])?)
        }
        "sum" | "product" | "factorial" | "harmonic" | "choose" | "sqrt" | "floor" | "ceil" => {
            name.into()
        }
        _ if name.len() == 1
            && "nijklwtuv".contains(name)
            && (name == "w" || !rest.starts_with('[')) =>
        {
            name.into()
        }
        _ => return None,
    };
    Some(format!("{before}{meaning}{}", spelt_out(rest, lines)?))
        .filter(|side| !side.contains("..."))
}

fn game(moves: &str, question: &'static str) -> Game {
    Game {
        rules: format!("start s(1)\nstate s(c)\nif c >= n -> win\n{moves}"),
        question,
    }
}

#[test]
fn no_sum_runs_backwards() {
    let game = game("chance w[c] -> s(c + 1)\nelse -> lose", "Var(steps)");
    assert_eq!(
        game.values(3, 1, &[spelt_out("s[1]", &[]).unwrap()]),
        [Some("5/2".into())]
    );
    let lines = game.lines();
    assert!(
        lines
            .iter()
            .any(|line| line.sides[0] == "s[i]" && line.sides[1].contains("sum("))
    );
    assert!(game.check(&lines, &[2, 3]) > 10);
}

#[test]
fn an_unrolled_formula_holds_at_the_end_of_its_range() {
    let game = game(
        "chance (n - c)/(2n) -> win\nchance (n - c)/(3n) -> s(1)\nelse -> s(c + 1)",
        "E(steps)",
    );
    assert_eq!(
        game.values(3, 3, &[spelt_out("m[i]", &[]).unwrap()]),
        [Some("0".into())]
    );
    let lines = game.lines();
    assert!(
        lines
            .iter()
            .any(|line| line.sides[0] == "m[i]" && line.sides[1].contains("sum("))
    );
    assert!(game.check(&lines, &[2, 3, 4]) > 10);
}

#[test]
fn the_lines_of_random_games_are_true_as_printed() {
    const CHANCES: [&str; 9] = [
        "(n - c)/(2n)",
        "(c + 1)/(n + 1)",
        "1/(c + 2)",
        "2c/(3n)",
        "3c/(4n)",
        "2(n - c)/(5n)",
        "1/(n - c + 1)",
        "1/3",
        "w[c + 1]",
    ];
    const OTHERS: [&str; 6] = ["lose", "s(c)", "s(0)", "s(1)", "s(max(c - 1, 0))", "win"];

    let (mut seed, mut count) = (1_u64, 0);
    let mut below = |bound: usize| {
        seed = seed
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (seed >> 33) as usize % bound
    };
    for _ in 0..crate::sample(2, 30) {
        let (chance, other) = (CHANCES[below(CHANCES.len())], OTHERS[below(OTHERS.len())]);
        // A chance that is 0 at c = 0 must not be the only way on.
        let moves = match below(2) {
            0 if !chance.starts_with(['2', '3']) => {
                format!("chance {chance} -> s(c + 1)\nelse -> {other}")
            }
            _ => format!("chance {chance} -> {other}\nelse -> s(c + 1)"),
        };
        let question = if other == "lose" && below(2) == 0 {
            "P(win)"
        } else {
            ["E(steps)", "E(steps)", "Var(steps)"][below(crate::sample(2, 3))]
        };
        let game = game(&moves, question);
        count += game.check(&game.lines(), &[2, 3, 5]);
    }
    assert!(count > 15, "only {count} links were compared");
}
