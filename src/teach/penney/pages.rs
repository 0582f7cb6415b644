//! The pages about Penney's game.

use std::iter::once;

use super::{Coin, FlipPattern, Pairings, PatternSurvey, RaceResult};
use crate::algebra::atom::Assignment;
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Value, fraction};
use crate::document::{Block, Document, Inline, Table, Text, paragraph, text};
use crate::equation::Extended;
use crate::explain::words::assignment;
use crate::teach::results::number;

/// A wider table of pairings is cut into bands.
const MOST_COLUMNS: usize = 8;
/// Formulas are wider than numbers.
const MOST_COLUMNS_OF_FORMULAS: usize = 2;

pub fn survey(coin: &Coin, survey: &PatternSurvey, digits: usize) -> Document {
    let PatternSurvey {
        patterns,
        best,
        waits,
        ..
    } = survey;
    let length = patterns[0].flips().len();
    let mut blocks = vec![rules(coin, length)];
    let pairings = match &survey.pairings {
        Some(table) => {
            let key = paragraph![
                "Each entry is the chance that the pattern of its row comes before \
                the pattern of its column."
            ];
            once(key).chain(bands(coin, patterns, table)).collect()
        }
        None => vec![paragraph![
            "The table is too large for a page. ",
            Inline::Code("--format csv".into()),
            " writes it."
        ]],
    };
    blocks.push(section("Every pairing", pairings));

    let named = |replies: &[usize]| {
        Text::listed(replies.iter().map(|&reply| patterns[reply].flips()), "or")
    };
    let rows = patterns
        .iter()
        .zip(best)
        .map(|(pattern, (replies, chance))| {
            [pattern.flips().into(), named(replies)]
                .into_iter()
                .chain(chance_cells(coin, chance, digits))
                .collect()
        });
    let header = ["Against", "Best reply"]
        .into_iter()
        .map(Text::from)
        .chain(chance_header(coin))
        .collect();
    let mut replies: Vec<Block> = ranking_note(coin)
        .into_iter()
        .chain(conway_note(coin))
        .collect();
    replies.push(Block::Table(Table {
        header,
        rows: rows.collect(),
    }));
    if coin.is_fair()
        && patterns.iter().zip(best).all(|(pattern, (replies, _))| {
            by_the_rule(pattern).is_some_and(|reply| reply == patterns[replies[0]].flips())
        })
    {
        replies.push(paragraph![format!(
            "One rule gives every best reply: {RULE}."
        )]);
    }
    blocks.push(section("Best replies", replies));

    let rows = patterns
        .iter()
        .zip(waits)
        .map(|(pattern, wait)| vec![pattern.flips().into(), shown(wait, digits)])
        .collect();
    let told = paragraph![
        "This is the mean number of flips until a pattern appears, when it has no rival."
    ];
    blocks.push(section(
        "Waiting times",
        vec![
            told,
            Block::Table(Table {
                header: vec!["Pattern".into(), "Mean wait".into()],
                rows,
            }),
        ],
    ));
    blocks.push(section("A cycle", cycle(coin, survey)));
    Document {
        title: format!(
            "Penney's game with {length} flip{}",
            if length == 1 { "" } else { "s" }
        )
        .into(),
        blocks,
    }
}

pub fn replies(
    coin: &Coin,
    against: &FlipPattern,
    replies: &[(FlipPattern, RaceResult)],
    digits: usize,
) -> Document {
    let mut blocks = vec![
        rules(coin, against.flips().len()),
        paragraph![format!("Here is every reply to {against}, the best first.")],
    ];
    blocks.extend(ranking_note(coin).into_iter().chain(conway_note(coin)));
    let rows = replies.iter().map(|(reply, chance)| {
        once(reply.flips().into())
            .chain(chance_cells(coin, chance, digits))
            .collect()
    });
    blocks.push(Block::Table(Table {
        header: once("Reply".into()).chain(chance_header(coin)).collect(),
        rows: rows.collect(),
    }));
    if let Some(reply) =
        by_the_rule(against).filter(|reply| coin.is_fair() && reply == replies[0].0.flips())
    {
        blocks.push(paragraph![format!(
            "The rule for the best reply: {RULE}. From {against} that makes {reply}."
        )]);
    }
    Document {
        title: format!("Penney's game: replies to {against}").into(),
        blocks,
    }
}

const RULE: &str = "turn the middle flip over and put it before the first two";

fn by_the_rule(pattern: &FlipPattern) -> Option<String> {
    let &[_, middle, _] = pattern.flips().as_bytes() else {
        return None;
    };
    Some(format!(
        "{}{}",
        if middle == b'H' { 'T' } else { 'H' },
        &pattern.flips()[..2]
    ))
}

fn section(title: &str, blocks: Vec<Block>) -> Block {
    Block::Section {
        title: title.into(),
        blocks,
    }
}

fn rules(coin: &Coin, length: usize) -> Block {
    let biased = |heads: Expr| text!["A coin that shows heads with probability ", heads];
    let coin = match coin {
        _ if coin.is_fair() => "A fair coin".into(),
        Coin::Known(heads) => biased(Expr::number(heads.clone())),
        Coin::Open(heads) => biased(heads.clone().into()),
    };
    paragraph![
        format!(
            "One player names a pattern of length {length}, and the other replies with a different one. "
        ),
        coin,
        " is flipped until one of the two appears, and its player wins. The chances below were worked both \
         by first-step equations \
         and by Conway's overlap numbers, and the two agree.",
    ]
}

fn ranking_note(coin: &Coin) -> Option<Block> {
    let Coin::Open(heads) = coin else { return None };
    let fair = assignment(&Assignment::of(heads, &fraction(1, 2).into()));
    Some(paragraph![
        "Which reply is best depends on ",
        heads,
        ". The ranking here is for ",
        fair,
        "; the formulas hold for any coin."
    ])
}

fn conway_note(coin: &Coin) -> Option<Block> {
    let overlap = |first: &str, second: &str| Expr::Word(first.into()) * Expr::Word(second.into());
    let odds = (overlap("A", "A") - overlap("A", "B")) / (overlap("B", "B") - overlap("B", "A"));
    let score = if coin.is_fair() {
        "1, 2, 4, … for 1, 2, 3, … flips"
    } else {
        "1 over the chance of those flips"
    };
    let told = text![
        "The odds on the reply B against the pattern A are ",
        odds,
        ". The overlap number ",
        overlap("A", "B"),
        " adds a score for each run of flips that ends A and begins B: ",
        score,
        "."
    ];
    matches!(coin, Coin::Known(_)).then(|| paragraph![told])
}

fn chance_header(coin: &Coin) -> Vec<Text> {
    let names = ["Chance", "Odds", "By overlaps"];
    names[..if matches!(coin, Coin::Known(_)) { 3 } else { 1 }]
        .iter()
        .map(|&name| name.into())
        .collect()
}

fn chance_cells(coin: &Coin, chance: &RaceResult, digits: usize) -> Vec<Text> {
    let mut cells = vec![shown(chance, digits)];
    if let Coin::Known(_) = coin {
        let scale = Value::from(fraction(1, if coin.is_fair() { 2 } else { 1 }));
        let overlap = |i: usize, j: usize| plain(&(&chance.numbers[i][j] * &scale));
        let lead = |i: usize, j: usize| {
            Expr::Sum(vec![overlap(i, i), Expr::Negative(Box::new(overlap(i, j)))])
        };
        cells.extend([
            odds(&chance.value).unwrap_or_default().into(),
            (lead(1, 0) / lead(0, 1)).into(),
        ]);
    }
    cells
}

/// "7 to 1".
pub fn odds(chance: &Value) -> Option<String> {
    let ratio = chance
        .checked_div(&(Value::one() - chance))?
        .as_rational()?;
    Some(format!("{} to {}", ratio.numer(), ratio.denom()))
}

fn shown(result: &RaceResult, digits: usize) -> Text {
    if result.value.is_rational() {
        number(&Extended::Finite(result.value.clone()), digits)
    } else {
        result.shown.clone().into()
    }
}

fn bands(coin: &Coin, patterns: &[FlipPattern], table: &Pairings) -> Vec<Block> {
    let width = if matches!(coin, Coin::Known(_)) {
        MOST_COLUMNS
    } else {
        MOST_COLUMNS_OF_FORMULAS
    };
    let band = |(band, names): (usize, &[FlipPattern])| {
        let cell = |cell: &Option<RaceResult>| {
            cell.as_ref()
                .map_or_else(|| "–".into(), |chance| chance.shown.clone().into())
        };
        let row = |(reply, cells): (&FlipPattern, &Vec<Option<RaceResult>>)| {
            once(reply.flips().into())
                .chain(cells[band * width..][..names.len()].iter().map(cell))
                .collect()
        };
        let header = once(Text::default())
            .chain(names.iter().map(|name| name.flips().into()))
            .collect();
        Block::Table(Table {
            header,
            rows: patterns.iter().zip(table).map(row).collect(),
        })
    };
    patterns.chunks(width).enumerate().map(band).collect()
}

fn cycle(coin: &Coin, survey: &PatternSurvey) -> Vec<Block> {
    let Some(cycle) = &survey.cycle else {
        return vec![paragraph![
            "The best replies make no cycle of winners here: they lead to a pattern that no reply beats."
        ]];
    };
    let beats = |(&winner, &loser): (&usize, &usize)| {
        text![
            format!(
                "{} beats {} with probability ",
                survey.patterns[winner], survey.patterns[loser]
            ),
            &survey.best[loser].1.shown,
            "."
        ]
    };
    let lead = if matches!(coin, Coin::Open(_)) {
        "For a fair coin, each"
    } else {
        "Each"
    };
    let told = paragraph![format!(
        "{lead} of these patterns beats the next, and the last beats the first."
    )];
    vec![
        told,
        Block::List(
            cycle
                .iter()
                .zip(cycle.iter().cycle().skip(1))
                .map(beats)
                .collect(),
        ),
    ]
}
