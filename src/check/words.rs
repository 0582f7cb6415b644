//! What a phrase such as "the chance that B wins" says about a quantity.

use crate::syntax::derivation::among;

/// Words that say nothing of which quantity is meant, or from where.
const EMPTY: &str = "so hence therefore thus then and finally consequently altogether overall the a an that of is be \
    are equals with for to we get find have our final required desired total eventually ultimately eventual in end \
    game duel race match contest player let denote denotes s value it number needed required exactly equal will \
    has have time at from start beginning outset whole";
const STEPS: &str = "steps flips tosses rolls throws turns shots moves rounds draws trials attempts length duration time";
const CHANCES: &str = "probability chance chances prob probabilities";
const MEANS: &str = "expected mean average expectation";
const WINS: &str = "wins win winning won";
const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

fn among_any(lists: &[&str], word: &str) -> bool {
    lists.iter().any(|list| among(list, word))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuantityKind {
    Chance,
    Mean,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DescribedQuantity {
    pub kind: Option<QuantityKind>,
    /// The event, as the game language would spell it.
    pub event: Option<String>,
    /// Whether it is "the answer".
    pub is_answer: bool,
    /// Whether every word was understood, so that the quantity is the one at the start of play.
    pub is_complete: bool,
    /// The words that were not, which may point to a position.
    pub rest: Vec<String>,
}

/// Whether the words speak of a chance or of a count at all.
pub fn is_descriptive(words: &[String]) -> bool {
    words
        .iter()
        .any(|word| among_any(&[STEPS, CHANCES, MEANS, WINS, "number event state"], word))
}

/// `players` are in the order of play.
pub fn describe(words: &[String], players: &[String]) -> DescribedQuantity {
    let has = |list: &str| words.iter().any(|word| among(list, word));
    let kind = if has(MEANS) {
        Some(QuantityKind::Mean)
    } else {
        has(CHANCES).then_some(QuantityKind::Chance)
    };
    let winner = (kind != Some(QuantityKind::Mean))
        .then(|| winner(words, players))
        .flatten();
    let is_known = |(at, word): &(usize, &String)| {
        let is_player = players.contains(word);
        let is_listed = among_any(&[EMPTY, CHANCES, MEANS, WINS, "answer result ans"], word);
        let is_unit = kind == Some(QuantityKind::Mean) && among(STEPS, word);
        winner.as_ref().is_some_and(|(_, used)| used.contains(at))
            || !is_player && (is_listed || is_unit)
    };
    let rest: Vec<String> = words
        .iter()
        .enumerate()
        .filter(|word| !is_known(word))
        .map(|(_, word)| word.clone())
        .collect();
    let plain_win = || {
        (players.is_empty() && has(WINS) && kind != Some(QuantityKind::Mean) && rest.is_empty())
            .then(|| "win".to_owned())
    };
    let event = winner
        .map(|(player, _)| format!("{player} wins"))
        .or_else(plain_win);
    let is_answer = has("answer result ans required desired") && event.is_none();
    let is_named = is_answer || event.is_some() || kind == Some(QuantityKind::Mean);
    DescribedQuantity {
        kind,
        event,
        is_answer,
        is_complete: is_named && rest.is_empty(),
        rest,
    }
}

/// The player in "B wins", "B's chance of winning", "the second player wins" or "THH comes first", and the words used.
fn winner(words: &[String], players: &[String]) -> Option<(String, Vec<usize>)> {
    let word = |at: usize| words.get(at).map_or("", String::as_str);
    let is_denied = words
        .iter()
        .any(|word| among("not never t neither nor or loses lose", word));
    (0..words.len()).filter(|_| !is_denied).find_map(|at| {
        let ordinal =
            ORDINALS.iter().position(|it| word(at).eq_ignore_ascii_case(it)).and_then(|place| players.get(place));
        let named = players.iter().find(|player| *player == word(at) || is_initial(player, word(at)));
        let player = named.or(ordinal)?;
        let between = "player s has a eventually ultimately will chance probability of to comes appears occurs shooter";
        let next = (at + 1..words.len())
            .find(|&next| !among(between, word(next)) || players.iter().any(|it| it == word(next)))?;
        let wins = among(WINS, word(next)) || named.is_some() && word(next) == "first";
        wins.then(|| (player.clone(), (at..=next).collect()))
    })
}

/// Whether `word` is a name, such as Alice, for a player whom the game calls A.
fn is_initial(player: &str, word: &str) -> bool {
    let is_name = word.len() > 2 && word.chars().skip(1).all(char::is_lowercase);
    player.len() == 1
        && word.starts_with(player)
        && is_name
        && !among_any(&[EMPTY, CHANCES, MEANS, "both can"], word)
}
