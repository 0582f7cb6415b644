//! The rulings on the claims, gathered by line, and the verdict.

use std::collections::BTreeMap;
use std::ops::Range;

use super::feedback::{self, Mistake};
use super::judge::Ruling;
use super::matching::Uses;
use super::proof::{Context, Meaning};
use super::script::{Claim, Script};
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Relation};
use crate::document::{Formula, Text, text};
use crate::source::{Source, Span};
use crate::syntax::derivation::Sign;

/// What was found of one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Status {
    /// Nothing to check.
    Prose,
    /// Proved.
    Ok,
    /// Follows correctly from a wrong line.
    Carried,
    /// Neither proved nor refuted, or not readable.
    Undecided,
    /// A fresh mistake.
    Wrong,
}

/// What was found of a whole derivation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every line is proved, and one of them answers the question.
    Valid,
    /// A line is wrong.
    Invalid,
    /// No line is wrong, but one is undecided, or nothing answers the question.
    Undecided,
}

impl Status {
    /// As reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Status::Prose => "prose",
            Status::Ok => "ok",
            Status::Carried => "carried",
            Status::Undecided => "undecided",
            Status::Wrong => "wrong",
        }
    }
}

impl Verdict {
    /// As reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Valid => "valid",
            Verdict::Invalid => "invalid",
            Verdict::Undecided => "undecided",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Line {
    pub number: usize,
    pub text: String,
    pub status: Status,
    /// Its claims as they were read: in the game language, and for print.
    pub read: String,
    pub formulas: Vec<Formula>,
    pub message: Text,
    pub mistake: Option<Mistake>,
    /// The characters at fault.
    pub marked: Option<Range<usize>>,
}

#[derive(Clone, Debug)]
pub struct Checked {
    pub file: String,
    pub verdict: Verdict,
    /// Every line that is not blank, except those that only go on with a formula.
    pub lines: Vec<Line>,
    /// Each name, with what it was taken to stand for.
    pub meanings: Vec<(Expr, String)>,
    /// What limits the verdict.
    pub notes: Vec<String>,
}

struct Lines<'a> {
    source: &'a Source,
    starts: Vec<usize>,
    lines: BTreeMap<usize, Line>,
}

impl<'a> Lines<'a> {
    fn new(source: &'a Source) -> Lines<'a> {
        let starts = [0]
            .into_iter()
            .chain(source.text.match_indices('\n').map(|(at, _)| at + 1))
            .collect();
        let line = |(number, text): (usize, &str)| {
            let (read, formulas, message) = Default::default();
            (
                number,
                Line {
                    number,
                    text: text.to_owned(),
                    status: Status::Prose,
                    read,
                    formulas,
                    message,
                    mistake: None,
                    marked: None,
                },
            )
        };
        let lines = (1..)
            .zip(source.text.split('\n'))
            .filter(|(_, text)| !text.trim().is_empty())
            .map(line)
            .collect();
        Lines {
            source,
            starts,
            lines,
        }
    }

    fn number(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// Gives the line at `offset` a status, unless it has a graver one. Returns it if the status is now the line's.
    fn rule(
        &mut self,
        offset: usize,
        span: Span,
        status: Status,
        message: &Text,
    ) -> Option<&mut Line> {
        let number = self.number(offset);
        let (start, line) = (
            self.starts[number - 1],
            self.lines
                .get_mut(&number)
                .filter(|line| line.status <= status)?,
        );
        if line.status < status {
            let column = |offset: usize| {
                self.source
                    .slice(Span::new(
                        start,
                        offset.clamp(start, start + line.text.len()),
                    ))
                    .chars()
                    .count()
            };
            line.marked = matches!(status, Status::Wrong | Status::Undecided)
                .then(|| column(span.start)..column(span.end));
            (line.status, line.message) = (status, message.clone());
        } else if line.message.is_empty() {
            line.message = message.clone();
        }
        Some(line)
    }

    fn take(&mut self, at: usize, script: &Script, ruling: &Ruling) {
        let claim = &script.claims[at];
        if let Some(line) = self.rule(claim.at, claim.span, ruling.status, &ruling.message) {
            line.mistake = line.mistake.take().or(ruling.mistake.clone());
        }
        let number = self.number(claim.at);
        let goes_on = claim
            .previous
            .is_some_and(|previous| self.number(script.claims[previous].at) == number);
        if let Some(line) = self.lines.get_mut(&number) {
            line.add_reading(claim, ruling, goes_on);
        }
        for later in number + 1..=self.number(claim.span.end.saturating_sub(1)) {
            if self
                .lines
                .get(&later)
                .is_some_and(|line| line.status == Status::Prose)
                && script
                    .claims
                    .get(at + 1)
                    .is_none_or(|next| self.number(next.at) > later)
            {
                self.lines.remove(&later);
            }
        }
    }
}

impl Line {
    fn add_reading(&mut self, claim: &Claim, ruling: &Ruling, goes_on: bool) {
        let formula = feedback::formula([&ruling.sides[0], &ruling.sides[1]], claim.sign);
        let sign = match claim.sign {
            Sign::Exact(Relation::Equal) => "=".to_owned(),
            Sign::Exact(relation) => relation.to_string(),
            _ => "~=".to_owned(),
        };
        let lead = if goes_on {
            String::new()
        } else {
            format!(
                "{}{}",
                if self.read.is_empty() { "" } else { "; " },
                formula.first
            )
        };
        self.read
            .push_str(&format!("{lead} {sign} {}", formula.last()));
        match self.formulas.last_mut().filter(|_| goes_on) {
            Some(chain) => chain.links.extend(formula.links),
            None => self.formulas.push(formula),
        }
    }
}

impl Checked {
    /// `unsolved` says why the game could not be asked.
    pub(super) fn new(
        source: &Source,
        script: &Script,
        rulings: &[Ruling],
        context: &Context<'_, '_>,
        uses: &Uses,
        unsolved: Option<&str>,
    ) -> Checked {
        let mut lines = Lines::new(source);
        rulings
            .iter()
            .enumerate()
            .for_each(|(at, ruling)| lines.take(at, script, ruling));
        for fault in &script.unreadable {
            let column = source
                .slice(Span::new(
                    lines.starts[lines.number(fault.at) - 1],
                    fault.at,
                ))
                .chars()
                .count()
                + 1;
            let message = text![format!(
                "The mathematics at column {column} cannot be read: {}.",
                fault.reason
            )];
            lines.rule(
                fault.at,
                Span::new(fault.at, source.text.ceil_char_boundary(fault.at + 1)),
                Status::Undecided,
                &message,
            );
        }
        let lines: Vec<Line> = lines.lines.into_values().collect();
        let has = |status: Status| lines.iter().any(|line| line.status == status);
        let has_game = context.lexicon.game.is_some();
        let is_unanswered = has_game && !rulings.iter().any(|ruling| ruling.answers);
        let verdict = match () {
            () if has(Status::Wrong) => Verdict::Invalid,
            () if has(Status::Undecided) || rulings.is_empty() || is_unanswered => {
                Verdict::Undecided
            }
            () => Verdict::Valid,
        };
        let note = match unsolved {
            _ if rulings.is_empty() => {
                Some("There is nothing to check: no line holds an equation that can be read.".to_owned())
            }
            _ if !has_game => Some(
                "With no game, only the algebra is checked, and the first equations are taken as given.".to_owned(),
            ),
            Some(reason) => Some(format!("Only the algebra is checked, since the game cannot be solved: {reason}.")),
            None => (is_unanswered && verdict != Verdict::Invalid)
                .then(|| "No checked line answers a question of the game for its whole range.".to_owned()),
        };
        let meanings = uses
            .all
            .iter()
            .filter(|_| context.truth.is_some())
            .filter_map(|used| meaning(context, used))
            .collect();
        Checked {
            file: source.name.clone(),
            verdict,
            lines,
            meanings,
            notes: note.into_iter().collect(),
        }
    }

    pub fn first_error(&self) -> Option<&Line> {
        self.lines.iter().find(|line| line.status == Status::Wrong)
    }
}

fn meaning(context: &Context<'_, '_>, used: &super::matching::Use) -> Option<(Expr, String)> {
    let name = feedback::shown(&used.first_form);
    let meaning = match context.meanings.get(&used.name)? {
        Meaning::Quantity(named)
            if named.query.quantities.is_empty() && used.name.contains('·') =>
        {
            return None;
        }
        Meaning::Quantity(named) => named.text.clone(),
        Meaning::Family(scheme) => {
            used.first_form
                .children()
                .iter()
                .fold(scheme.named.text.clone(), |text, index| {
                    let index = if text.contains("- #") && matches!(index, Expr::Sum(_)) {
                        format!("({index})")
                    } else {
                        index.to_string()
                    };
                    if used.arity == 1 {
                        text.replace('#', &index)
                    } else {
                        text.replacen('#', &index, 1)
                    }
                })
        }
        Meaning::Defined(_, body) => feedback::shown(body).to_string(),
        Meaning::Fixed(value) => plain(value).to_string(),
    };
    (meaning != name.to_string() && !used.name.contains(" from ")).then_some((name, meaning))
}
