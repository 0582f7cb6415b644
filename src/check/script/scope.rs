//! Reads sentences in order, and keeps track of the substitutions and cases in force.

use std::collections::BTreeSet;

use super::sentence::Sentence;
use super::{EQUALS, Lexicon, Script, Supposition, wording};
use crate::algebra::{Expr, Relation, Symbol};
use crate::syntax::derivation::{Break, Chain, Sign, TokenKind};

const DEEPEST_LIST: usize = 4;

pub struct Reader<'a> {
    pub lexicon: &'a Lexicon<'a>,
    pub script: Script,
    /// The open headings, the outermost first, each with its number and what it supposes.
    titles: Vec<(Option<i64>, Vec<Supposition>)>,
    /// What the current paragraph supposes.
    local: Vec<Supposition>,
    /// The last range given for each free index, which outlasts its paragraph.
    ranges: Vec<Supposition>,
    /// Whether the last sentence was prose that a displayed formula may belong to.
    leads_in: bool,
    /// For how many more sentences the word "characteristic" counts.
    pub roots_named: usize,
    /// The claims that stand after "if" or "when".
    pub imagined: Vec<usize>,
    /// The current table's columns.
    pub columns: Vec<super::tables::Column>,
    /// A formula that stood alone, and that a line starting with `=` goes on from.
    pub pending: Option<crate::syntax::derivation::Side>,
    /// Whether the last formula could not be read, so that nothing can go on from it.
    pub is_broken: bool,
    /// The name before a brace of cases.
    pub braced: Option<crate::syntax::derivation::Side>,
}

impl<'a> Reader<'a> {
    pub fn new(lexicon: &'a Lexicon<'a>) -> Reader<'a> {
        Reader {
            lexicon,
            script: Script::default(),
            titles: Vec::new(),
            local: Vec::new(),
            ranges: Vec::new(),
            leads_in: false,
            roots_named: 0,
            imagined: Vec::new(),
            columns: Vec::new(),
            pending: None,
            braced: None,
            is_broken: false,
        }
    }

    /// Drops what was only imagined of names that are no part of the working, as in "if the total X = 7".
    pub fn finish(mut self) -> Script {
        let names = |at: usize| {
            self.script.claims[at]
                .sides()
                .into_iter()
                .flat_map(|side| self.lexicon.unknowns(side))
        };
        let used: BTreeSet<String> = (0..self.script.claims.len())
            .filter(|at| !self.imagined.contains(at))
            .flat_map(names)
            .collect();
        let is_idle =
            |&at: &usize| names(at).next().is_some() && !names(at).any(|name| used.contains(&name));
        let idle: Vec<usize> = self.imagined.iter().copied().filter(is_idle).collect();
        for &at in idle.iter().rev() {
            crate::budget::charge(self.script.claims.len() as u64);
            self.script.claims.remove(at);
            for claim in &mut self.script.claims[at..] {
                claim.previous = claim
                    .previous
                    .filter(|&it| it != at)
                    .map(|it| it - usize::from(it > at));
            }
        }
        self.script
    }

    pub fn scope(&self) -> Vec<Supposition> {
        let layers = self
            .titles
            .iter()
            .map(|(_, supposed)| supposed)
            .chain([&self.local]);
        layers.fold(self.ranges.clone(), |older, newer| {
            self.overriding(&older, newer)
        })
    }

    fn subjects(&self, supposition: &Supposition) -> BTreeSet<Symbol> {
        let all: BTreeSet<Symbol> = [&supposition.left, &supposition.right]
            .into_iter()
            .flat_map(|it| self.lexicon.variables(it))
            .collect();
        let indices: BTreeSet<Symbol> = all
            .iter()
            .filter(|symbol| self.lexicon.is_index(symbol))
            .cloned()
            .collect();
        if indices.is_empty() { all } else { indices }
    }

    /// `newer`, and those of `older` that are about something else.
    pub fn overriding(&self, older: &[Supposition], newer: &[Supposition]) -> Vec<Supposition> {
        crate::budget::charge(200 * (older.len() + newer.len()) as u64);
        let taken: BTreeSet<Symbol> = newer.iter().flat_map(|it| self.subjects(it)).collect();
        let is_kept = |old: &&Supposition| {
            !self.subjects(old).is_subset(&taken)
                || self.subjects(old).is_empty() && newer.is_empty()
        };
        older.iter().filter(is_kept).chain(newer).cloned().collect()
    }

    pub fn take(&mut self, sentence: Sentence) {
        let has_words = sentence.has_words();
        match sentence.after {
            Some(Break::Heading) => self.heading(&sentence),
            Some(Break::Paragraph)
                if !self.leads_in || sentence.word(0).is_some_and(|_| is_capital(&sentence)) =>
            {
                self.local.clear()
            }
            _ => {}
        }
        if sentence
            .phrase(0..sentence.tokens.len())
            .windows(2)
            .any(|pair| pair.join(" ").eq_ignore_ascii_case("in general"))
        {
            let layers = self
                .titles
                .iter_mut()
                .map(|(_, supposed)| supposed)
                .chain([&mut self.local]);
            layers.for_each(|layer| layer.retain(|it| it.relation != Relation::Equal));
        }
        self.leads_in = has_words;
        let names_roots = sentence.has_word(0..sentence.tokens.len(), |word| {
            wording::names_roots(word) || wording::tries(word)
        });
        self.roots_named = if names_roots {
            3
        } else {
            self.roots_named.saturating_sub(1)
        };
        if !self.table_row(&sentence) {
            self.clauses(&sentence);
        }
    }

    /// A heading numbered 1 opens a list inside the one before it; any other closes those back to its forerunner.
    fn heading(&mut self, sentence: &Sentence) {
        let number = sentence
            .mention(0)
            .filter(|_| sentence.tokens.len() == 1)
            .and_then(|it| match &it.readings[0] {
                // In "6.2." the last part counts.
                Expr::Decimal(label) => label.rsplit('.').next()?.parse().ok(),
                label => label.value().ok()?.as_i64(),
            });
        let kept = match number {
            Some(1) if self.titles.len() < DEEPEST_LIST => self.titles.len(),
            Some(number) => self
                .titles
                .iter()
                .rposition(|(earlier, _)| *earlier == Some(number - 1))
                .unwrap_or(0),
            None => 0,
        };
        self.titles.truncate(kept);
        self.titles.push((number, Vec::new()));
        self.local.clear();
    }

    fn clauses(&mut self, sentence: &Sentence) {
        let (mut at, mut first_claim) = (0, self.script.claims.len());
        while at < sentence.tokens.len() {
            if let Some((mut group, end)) = self.suppositions(sentence, at) {
                let lead = at.checked_sub(2).and_then(|before| sentence.word(before));
                let is_listed = lead.as_deref() == Some("or")
                    && sentence.has_word(0..at, |word| word == "only");
                if lead.as_deref() == Some("only") || is_listed {
                    // "It is 0 only where p = 1" names a case in order to pass over it.
                    let case = std::mem::take(&mut group);
                    self.script.exceptions.extend(
                        case.iter()
                            .all(|it| it.relation == Relation::Equal)
                            .then_some(case),
                    );
                } else if (at..end).any(|it| sentence.word(it).as_deref() == Some("or")) {
                    // "a ≠ 0 or b ≠ 0" leaves out one case.
                    let denied = |it: Supposition| Supposition {
                        relation: it.relation.negated(),
                        ..it
                    };
                    self.script
                        .exceptions
                        .push(std::mem::take(&mut group).into_iter().map(denied).collect());
                } else if cue(sentence, at).as_deref() == Some("unless") {
                    self.script.exceptions.push(std::mem::take(&mut group));
                }
                if sentence.has_word(0..at, |word| word == "instead")
                    || sentence.has_word(end..sentence.tokens.len(), |word| word == "separately")
                {
                    self.titles.iter_mut().for_each(|(_, supposed)| {
                        supposed.retain(|it| {
                            !self
                                .script
                                .exceptions
                                .iter()
                                .flatten()
                                .any(|case| case == it)
                        })
                    });
                    self.script.exceptions.push(group.clone());
                }
                let trails =
                    first_claim < self.script.claims.len() && self.trails(sentence, at, end);
                self.suppose(group, sentence.is_title, trails.then_some(first_claim));
                (at, first_claim) = (end, self.script.claims.len());
                continue;
            }
            if let TokenKind::Unreadable(fault) = &sentence.tokens[at].kind {
                let is_alone = sentence.tokens.len() == 1
                    && sentence.tokens[0].span.end > sentence.tokens[0].span.start + 4;
                if sentence.mark(at + 1) != Some('⎨') && (fault.claims || is_alone) {
                    self.script.unreadable.push(fault.clone());
                    self.is_broken = true;
                }
            }
            at = self.statement(sentence, at);
        }
    }

    /// Puts a group in force: from here on, and for the claims from `trailing` on if it comes after them.
    fn suppose(&mut self, group: Vec<Supposition>, is_title: bool, trailing: Option<usize>) {
        for at in trailing.unwrap_or(usize::MAX)..self.script.claims.len() {
            self.script.claims[at].scope = self.overriding(&self.script.claims[at].scope, &group);
        }
        let is_range = |it: &&Supposition| {
            it.relation != Relation::Equal
                && self.subjects(it).iter().any(|s| self.lexicon.is_index(s))
        };
        let ranges: Vec<Supposition> = group.iter().filter(is_range).cloned().collect();
        self.ranges = self.overriding(&self.ranges, &ranges);
        // "x = 1 when k = 0" says nothing of what comes next.
        if trailing.is_none() || group.iter().all(|it| it.relation != Relation::Equal) {
            self.local = self.overriding(&self.local, &group);
            if let Some((number, supposed)) = self.titles.pop_if(|_| is_title) {
                // A new case follows the last one, though a step inside that has the number before it.
                let is_sibling = |(earlier, case): &(Option<i64>, Vec<Supposition>)| {
                    earlier.map(|it| it + 1) == number && !case.is_empty()
                };
                let is_case =
                    number.is_some() && group.iter().any(|it| it.relation == Relation::Equal);
                self.titles.truncate(
                    self.titles
                        .iter()
                        .position(is_sibling)
                        .filter(|_| is_case)
                        .unwrap_or(usize::MAX),
                );
                self.titles
                    .push((number, self.overriding(&supposed, &group)));
            }
        }
    }

    /// Whether the conditions from `start` to `end` belong to the formula before them.
    fn trails(&self, sentence: &Sentence, start: usize, end: usize) -> bool {
        let is_claim = |at: usize| {
            sentence
                .chain(at)
                .is_some_and(|chain| chain.sides.len() > 1)
        };
        let claim = (0..start).rev().find(|&at| is_claim(at));
        let between = claim.map_or(0, |claim| claim + 1)..start;
        let is_parted = between
            .clone()
            .any(|at| matches!(sentence.mark(at), Some(',' | ';' | '⇒')));
        let turns = sentence.has_word(between, |word| {
            wording::gives_reason(word) && word != "as" || matches!(word, "and" | "but" | "while")
        });
        let leads_on =
            (end..sentence.tokens.len()).any(is_claim) || sentence.mark(end) == Some(':');
        let is_listed = sentence
            .word(end + usize::from(sentence.mark(end).is_some()))
            .is_some_and(|word| matches!(word.as_str(), "and" | "with" | "where" | "so"));
        !turns
            && (!leads_on
                || !is_parted
                || is_listed
                || matches!(sentence.mark(end), Some(')' | ';')))
    }

    /// The conditions that start at `at`, and where they end.
    fn suppositions(&self, sentence: &Sentence, at: usize) -> Option<(Vec<Supposition>, usize)> {
        let cue = cue(sentence, at);

        let follows_formula = cue.is_none() && at > 0;
        let (mut group, mut end, mut next) = (Vec::new(), at, at);
        while let Some(more) = sentence
            .chain(next)
            .and_then(|chain| self.conditions(chain, cue.as_deref(), follows_formula))
        {
            group.extend(more);
            end = next + 1;
            next = end + usize::from(sentence.mark(end) == Some(','));
            let is_open = group
                .iter()
                .all(|it: &Supposition| it.relation != Relation::Equal);
            next += usize::from(
                sentence
                    .word(next)
                    .is_some_and(|word| word == "and" || word == "or" && is_open),
            );
        }
        (end > at).then_some((group, end))
    }

    fn conditions(
        &self,
        chain: &Chain,
        cue: Option<&str>,
        follows_formula: bool,
    ) -> Option<Vec<Supposition>> {
        let is_cued = cue.is_some_and(wording::supposes);
        let link = |pair: &[crate::syntax::derivation::Side]| match pair[1].sign {
            Some(Sign::Exact(relation)) => Some(Supposition {
                left: pair[0].readings[0].clone(),
                relation,
                right: pair[1].readings[0].clone(),
            }),
            _ => None,
        };
        let links: Vec<Supposition> = chain.sides.windows(2).map(link).collect::<Option<_>>()?;
        let first = links.first().filter(|_| chain.sides[0].sign.is_none())?;
        let sides = || chain.sides.iter().map(|side| &side.readings[0]);
        let unknowns: Vec<String> = sides()
            .flat_map(|side| self.lexicon.unknowns(side))
            .collect();
        let variables: BTreeSet<Symbol> = sides()
            .flat_map(|side| self.lexicon.variables(side))
            .collect();
        let lone = if let Expr::Symbol(symbol) = &first.left {
            Some(symbol)
        } else {
            None
        };
        let is_variable = lone.is_some_and(|symbol| variables.contains(symbol));
        let is_number = |expr: &Expr| {
            self.lexicon.variables(expr).is_empty() && self.lexicon.unknowns(expr).is_empty()
        };
        let is_sought = lone.is_some_and(|symbol| {
            self.lexicon.game.is_some_and(|game| {
                game.questions
                    .iter()
                    .any(|it| it.solve_for.as_ref() == Some(symbol))
            })
        });
        let has_index = variables.iter().any(|symbol| self.lexicon.is_index(symbol));
        let is_case = if chain.sides[1].sign == Some(EQUALS) {
            let last = &links[links.len() - 1].right;
            let restates = lone.is_some_and(|symbol| self.lexicon.abbreviation(symbol).is_some())
                && !matches!(first.right, Expr::Symbol(_))
                && !is_number(&first.right);
            let is_simple = lone.is_some() || is_number(last);
            let is_about_parameters =
                is_variable || unknowns.is_empty() && !variables.is_empty() && is_simple;
            let is_plain = !unknowns.iter().any(|name| name.contains(['[', '(']));
            (!is_sought || matches!(cue, Some("where" | "unless" | "suppose")))
                && !restates
                && is_plain
                && (is_cued && is_about_parameters
                    || is_variable && is_number(last) && unknowns.is_empty())
        } else {
            let is_plain = unknowns
                .iter()
                .all(|name| name.chars().count() == 1 || name == "rho");
            let is_aside = (follows_formula || has_index) && unknowns.is_empty();
            (!variables.is_empty() || !unknowns.is_empty()) && is_plain && (is_cued || is_aside)
        };
        is_case.then_some(links)
    }
}

fn is_capital(sentence: &Sentence) -> bool {
    matches!(&sentence.tokens[0].kind, TokenKind::Word(word) if word.starts_with(char::is_uppercase))
}

/// The word that leads to the formula at `at`, past "all", "and" and the like, and past the formulas listed with it.
pub fn cue(sentence: &Sentence, at: usize) -> Option<String> {
    let is_numbered_case = at >= 3 && sentence.word(at - 3).as_deref() == Some("case");
    let word =
        (at.saturating_sub(12)..at)
            .rev()
            .find_map(|before| match &sentence.tokens[before].kind {
                TokenKind::Word(word) if wording::is_filler(&word.to_lowercase()) => None,
                TokenKind::Word(word) => Some(Some(word.to_lowercase())),
                TokenKind::Math(_) if sentence.word(before + 1).as_deref() == Some("and") => None,
                TokenKind::Mark(':' | '(') => None,
                _ => Some(None),
            });
    if is_numbered_case {
        Some("case".to_owned())
    } else {
        word.flatten()
    }
}
