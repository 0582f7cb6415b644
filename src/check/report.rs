//! The rulings on the claims, gathered by line, and the verdict.

use std::collections::BTreeMap;
use std::ops::Range;

use super::claims::Claim;
use super::feedback::{self, Mistake};
use super::judge::Ruling;
use super::matching::{Use, Uses};
use super::proof::{Context, Interpretation};
use super::status::{LineStatus, Verdict};
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Relation};
use crate::document::{Formula, Text};
use crate::source::{Source, Span};
use crate::syntax::derivation::Comparator;

const NOTHING: &str = "There is nothing to check: no line holds an equation that can be read.";
const NO_GAME: &str =
    "With no game, only the algebra is checked, and the first equations are taken as given.";
const NO_ANSWER: &str = "No checked line answers a question of the game for its whole range.";

#[derive(Clone, Debug)]
pub struct LineReport {
    pub number: usize,
    pub text: String,
    pub status: LineStatus,
    /// Its claims as they were read: in the game language, and for print.
    pub read: String,
    pub formulas: Vec<Formula>,
    pub message: Text,
    pub mistake: Option<Mistake>,
    /// The characters at fault.
    pub marked: Option<Range<usize>>,
}

#[derive(Clone, Debug)]
pub struct CheckedDerivation {
    pub file: String,
    pub verdict: Verdict,
    /// Every line that is not blank, except those that only go on with a formula.
    pub lines: Vec<LineReport>,
    /// Each name, with what it was taken to stand for.
    pub meanings: Vec<(Expr, String)>,
    /// What limits the verdict.
    pub notes: Vec<String>,
}

/// The reports so far, by line number.
struct ReportsByLine<'a> {
    source: &'a Source,
    lines: BTreeMap<usize, LineReport>,
}

impl<'a> ReportsByLine<'a> {
    fn new(source: &'a Source) -> ReportsByLine<'a> {
        let filled = (1..)
            .zip(source.text.split('\n'))
            .filter(|(_, text)| !text.trim().is_empty());
        let lines = filled
            .map(|(number, text)| (number, LineReport::prose(number, text)))
            .collect();
        ReportsByLine { source, lines }
    }

    /// Gives the line at `offset` a status, unless it has a graver one. Returns it if the status is now the line's.
    fn rule(
        &mut self,
        offset: usize,
        span: Span,
        status: LineStatus,
        message: &Text,
    ) -> Option<&mut LineReport> {
        let number = self.source.place(offset).0;
        let line = self
            .lines
            .get_mut(&number)
            .filter(|line| line.status <= status)?;
        if line.status < status {
            // A span that runs over several lines is marked up to the ends of this one.
            let column = |offset: usize| match self.source.place(offset) {
                (other, _) if other < number => 0,
                (other, _) if other > number => line.text.chars().count(),
                (_, column) => column - 1,
            };
            let is_at_fault = matches!(status, LineStatus::Wrong | LineStatus::Undecided);
            line.marked = is_at_fault.then(|| column(span.start)..column(span.end));
            (line.status, line.message) = (status, message.clone());
        } else if line.message.is_empty() {
            line.message = message.clone();
        }
        Some(line)
    }

    fn take(&mut self, claims: &[Claim], at: usize, ruling: &Ruling) {
        let (claim, line_of) = (&claims[at], |offset: usize| self.source.place(offset).0);
        let (number, last) = (line_of(claim.at), line_of(claim.span.end.saturating_sub(1)));
        let goes_on = claim
            .previous
            .is_some_and(|previous| line_of(claims[previous].at) == number);
        let next = claims
            .get(at + 1)
            .map_or(usize::MAX, |next| line_of(next.at));
        if let Some(line) = self.rule(claim.at, claim.span, ruling.status, &ruling.message) {
            line.mistake = line.mistake.take().or(ruling.mistake.clone());
        }
        if let Some(line) = self.lines.get_mut(&number) {
            line.add_reading(claim, ruling, goes_on);
        }
        for later in number + 1..next.min(last + 1) {
            if self
                .lines
                .get(&later)
                .is_some_and(|line| line.status == LineStatus::Prose)
            {
                self.lines.remove(&later);
            }
        }
    }
}

impl LineReport {
    fn prose(number: usize, text: &str) -> LineReport {
        let (read, formulas, message, mistake, marked) = Default::default();
        let (text, status) = (text.to_owned(), LineStatus::Prose);
        LineReport {
            number,
            text,
            status,
            read,
            formulas,
            message,
            mistake,
            marked,
        }
    }

    fn add_reading(&mut self, claim: &Claim, ruling: &Ruling, goes_on: bool) {
        let formula = feedback::formula(ruling.sides(), claim.sign);
        let sign = match claim.sign {
            Comparator::Exact(Relation::Equal) => "=".to_owned(),
            Comparator::Exact(relation) => relation.to_string(),
            _ => "~=".to_owned(),
        };
        if !goes_on {
            self.read += &format!(
                "{}{}",
                if self.read.is_empty() { "" } else { "; " },
                formula.first
            );
        }
        self.read += &format!(" {sign} {}", formula.last());
        match self.formulas.last_mut().filter(|_| goes_on) {
            Some(chain) => chain.links.extend(formula.links),
            None => self.formulas.push(formula),
        }
    }
}

impl CheckedDerivation {
    pub(super) fn new(
        source: &Source,
        rulings: &[Ruling],
        context: &Context<'_, '_>,
        uses: &Uses,
    ) -> Self {
        let mut reports = ReportsByLine::new(source);
        rulings
            .iter()
            .enumerate()
            .for_each(|(at, ruling)| reports.take(&context.derivation.claims, at, ruling));
        for fault in &context.derivation.unreadable {
            let (column, end) = (
                source.place(fault.at).1,
                source.text.ceil_char_boundary(fault.at + 1),
            );
            let message = format!(
                "The mathematics at column {column} cannot be read: {}.",
                fault.reason
            );
            reports.rule(
                fault.at,
                Span::new(fault.at, end),
                LineStatus::Undecided,
                &message.into(),
            );
        }
        let lines: Vec<LineReport> = reports.lines.into_values().collect();
        let has_game = context.lexicon.game.is_some();
        let is_unanswered = has_game && !rulings.iter().any(|ruling| ruling.answers);
        let verdict = match lines.iter().map(|line| line.status).max() {
            Some(LineStatus::Wrong) => Verdict::Invalid,
            Some(LineStatus::Undecided) => Verdict::Undecided,
            _ if rulings.is_empty() || is_unanswered => Verdict::Undecided,
            _ => Verdict::Valid,
        };
        let note = match &context.why_unsolved {
            _ if rulings.is_empty() => Some(NOTHING.to_owned()),
            _ if !has_game => Some(NO_GAME.to_owned()),
            Some(reason) => Some(format!(
                "Only the algebra is checked, since the game cannot be solved: {reason}."
            )),
            None => (is_unanswered && verdict != Verdict::Invalid).then(|| NO_ANSWER.to_owned()),
        };
        let matched = uses.all.iter().filter(|_| context.solved.is_some());
        let meanings = matched.filter_map(|used| meaning(context, used)).collect();
        CheckedDerivation {
            file: source.name.clone(),
            verdict,
            lines,
            meanings,
            notes: note.into_iter().collect(),
        }
    }

    pub fn first_error(&self) -> Option<&LineReport> {
        self.lines
            .iter()
            .find(|line| line.status == LineStatus::Wrong)
    }
}

/// A name with its meaning in words, unless that says nothing new.
fn meaning(context: &Context<'_, '_>, used: &Use) -> Option<(Expr, String)> {
    let name = feedback::shown(&used.first_form);
    let fill = |text: String, index: &Expr| {
        let is_subtracted = text.contains("- #") && matches!(index, Expr::Sum(_));
        let index = if is_subtracted {
            format!("({index})")
        } else {
            index.to_string()
        };
        text.replacen('#', &index, if used.arity == 1 { usize::MAX } else { 1 })
    };
    let meaning = match context.meanings.get(&used.name)? {
        Interpretation::Quantity(named)
            if named.query.quantities.is_empty() && used.name.contains('·') =>
        {
            return None;
        }
        Interpretation::Quantity(named) => named.text.clone(),
        Interpretation::Family(family) => used
            .first_form
            .children()
            .into_iter()
            .fold(family.named.text.clone(), fill),
        Interpretation::Defined(_, body) => feedback::shown(body).to_string(),
        Interpretation::Fixed(value) => plain(value).to_string(),
    };
    (meaning != name.to_string() && !used.name.contains(" from ")).then_some((name, meaning))
}
