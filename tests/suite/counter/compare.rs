//! A printed answer worked out at a point, by the game language itself.

use firststep::{Answer, Input, Options, answer};

pub fn solved(text: &str) -> Vec<Answer> {
    let solution = answer(&Input::new("test.game", text), &Options::new());
    solution
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
        .answers()
        .to_vec()
}

/// `let` lines for a point such as `n = 5; p = 1/3`. A game that starts with them has no parameters, and so is
/// solved as a finite chain.
fn fixed(point: &str) -> String {
    point
        .split(';')
        .map(|pair| format!("let {}\n", pair.trim()))
        .collect()
}

/// The number that a printed formula stands for at a point.
pub fn number(point: &str, formula: &str) -> Option<String> {
    if formula.trim_start_matches('-') == "inf" {
        return Some(formula.to_owned());
    }
    solved(&format!(
        "{}state only\n  chance 1 -> stop\nfind {formula}\n",
        fixed(point)
    ))[0]
        .formula()
}

fn unbracketed(part: &str) -> &str {
    match part.matches('(').count().cmp(&part.matches(')').count()) {
        std::cmp::Ordering::Greater => &part[1..],
        std::cmp::Ordering::Less => &part[..part.len() - 1],
        std::cmp::Ordering::Equal => part,
    }
}

fn holds(point: &str, condition: &str) -> bool {
    let one = |comparison: &str| {
        let mut relations = ["==", "!=", "<=", ">=", "<", ">"].into_iter();
        let (relation, (left, right)) = relations
            .find_map(|sign| Some((sign, comparison.split_once(sign)?)))
            .unwrap();
        match number(point, &format!("({left}) - ({right})")).as_deref() {
            Some("0") => relation.contains('=') && relation != "!=",
            Some(gap) => {
                relation == "!=" || relation.contains(if gap.starts_with('-') { '<' } else { '>' })
            }
            None => false,
        }
    };
    condition
        .split(" and ")
        .all(|part| part.split(" or ").any(|part| one(unbracketed(part))))
}

/// What a printed answer, with its special cases, says at a point: nothing, or a number, or that there is none.
pub fn claimed(closed: &Answer, point: &str) -> Option<Option<String>> {
    if closed
        .valid_when()
        .is_some_and(|condition| !holds(point, &condition))
    {
        return None;
    }
    let case = closed
        .special_cases()
        .into_iter()
        .find(|(when, _)| holds(point, when));
    let formula = case.map_or(closed.formula(), |(_, formula)| formula);
    Some(formula.and_then(|formula| number(point, &formula)))
}

/// Checks a printed answer against the finite solver. `rules` has the one question.
pub fn compare(closed: &Answer, rules: &str, point: &str) {
    let Some(claimed) = claimed(closed, point) else {
        return;
    };
    let finite = answer(
        &Input::new("test.game", format!("{}{rules}", fixed(point))),
        &Options::new(),
    );
    // At some sizes the event or the condition cannot happen, which a game without parameters calls a mistake.
    let expected = finite
        .ok()
        .and_then(|solution| solution.answers()[0].formula());
    let is_impossible = expected.is_none() && claimed.as_deref() == Some("0");
    assert!(
        claimed == expected || is_impossible,
        "{claimed:?}, not {expected:?}, at {point}\n{rules}"
    );
}
