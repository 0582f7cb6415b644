//! Makes claims of formulas that stand alone in a sentence: values, descriptions and odds.

use super::chains::{side, signed};
use super::scope::{Reader, cue};
use super::sentence::Sentence;
use super::{EQUALS, Role, wording};
use crate::algebra::Expr;
use crate::check::words;
use crate::syntax::derivation::{Side, Sign, Unreadable};

impl Reader<'_> {
    pub(super) fn mention(&mut self, sentence: &Sentence, at: usize, mention: &Side) -> usize {
        if let Some(end) = self.odds(sentence, at, mention) {
            return end;
        }
        let is_rounded = at > 0
            && sentence
                .word(at - 1)
                .is_some_and(|word| wording::rounds(&word));
        let is_decimal = matches!(mention.readings[0], Expr::Decimal(_));
        let is_share = sentence.word(at + 1).as_deref() == Some("of") && is_decimal;
        let value = signed(
            mention,
            if is_rounded || is_share {
                Sign::About
            } else {
                EQUALS
            },
        );
        let before = at.saturating_sub(1 + usize::from(is_rounded));
        let is_final = sentence.word(at + 1).is_none();
        let named = before
            .checked_sub(1)
            .and_then(|name| sentence.mention(name))
            .filter(|name| self.is_name(name));
        let restates = |start: usize| {
            sentence
                .chain(start)
                .is_some_and(|chain| chain.sides.len() > 1 || chain.sides[0].sign.is_some())
        };
        let gloss = (before.saturating_sub(4)..before)
            .rev()
            .find(|&start| restates(start));
        let is_gloss = gloss.is_some_and(|start| {
            sentence
                .phrase(start + 1..at)
                .iter()
                .all(|word| words::among("or which is i e", word) || wording::rounds(word))
        });
        if sentence.mark(at + 1) == Some('=') && sentence.mark(at + 2) == Some('⎨') {
            self.braced = Some(mention.clone());
        } else if let Some(name) = self
            .braced
            .clone()
            .filter(|_| at == 0 || sentence.mark(at - 1) == Some('⎨'))
        {
            self.link(&name, &value, None, Role::Plain);
        } else if let Some(subject) = self
            .subject(sentence, at)
            .filter(|_| !self.is_label(mention) && !self.is_name(mention))
        {
            self.link(&subject, &value, None, Role::Plain);
        } else if let Some(name) = named.filter(|_| {
            is_final
                && sentence
                    .word(before)
                    .is_some_and(|it| wording::equates(&it))
        }) {
            self.link(name, &value, None, Role::Plain);
        } else if is_gloss
            && is_decimal
            && (is_rounded || is_final && sentence.mark(before) != Some(','))
        {
            self.go_on(&signed(mention, Sign::About));
        } else if !self.description(sentence, at, mention) {
            self.pending = (at + 1 == sentence.tokens.len()).then(|| mention.clone());
        }
        at + 1
    }

    pub fn is_label(&self, mention: &Side) -> bool {
        matches!(&mention.readings[0], Expr::Symbol(name) if self.lexicon.vocabulary.is_player(name.name()))
    }

    /// Keeps the words of "let x be …" or "x = …".
    pub(super) fn description(&mut self, sentence: &Sentence, at: usize, name: &Side) -> bool {
        let joins = |at: usize| {
            matches!(sentence.mark(at), Some('=' | ':'))
                || sentence.word(at).is_some_and(|it| wording::describes(&it))
        };
        let starts_next = |at: usize| {
            sentence
                .mention(at)
                .is_some_and(|next| self.is_name(next) && !self.is_label(next))
                && (joins(at + 1) || sentence.word(at + 1).as_deref() == Some("the"))
        };
        let has_sign = sentence.mark(at + 1) == Some('=');
        let is_listed = at > 0
            && (sentence.word(at - 1).as_deref() == Some("and")
                || sentence.mark(at - 1) == Some(','));
        if !((joins(at + 1) || is_listed && starts_next(at)) && self.is_name(name) || has_sign) {
            return false;
        }
        let limit = sentence.tokens.len().min(at + 80);
        let end = (at + 2..limit)
            .find(|&next| starts_next(next) || sentence.mark(next) == Some(';'))
            .unwrap_or(limit);
        let phrase = sentence.phrase(at + 2..end);
        if words::is_descriptive(&phrase) {
            // Words before "let" may say where play stands.
            let opening = (0..at.min(30))
                .take_while(|&it| sentence.word(it).is_some())
                .count();
            let context = sentence
                .phrase(0..opening)
                .into_iter()
                .filter(|word| !wording::defines(word));
            self.script
                .descriptions
                .push((name.readings[0].clone(), context.chain(phrase).collect()));
        } else if has_sign && !wording::defines(&cue(sentence, at).unwrap_or_default()) {
            let reason = "words stand where a formula should".to_owned();
            self.script.unreadable.push(Unreadable {
                at: sentence.tokens[at + 1].span.start,
                reason,
                claims: true,
            });
        }
        true
    }

    /// "odds of 7 to 1", or "7:1".
    fn odds(&mut self, sentence: &Sentence, at: usize, mention: &Side) -> Option<usize> {
        let all = at.saturating_sub(30)..sentence.tokens.len().min(at + 30);
        sentence
            .has_word(all.clone(), |word| {
                word == "odds" || word.starts_with("favo")
            })
            .then_some(())?;
        let second = sentence.mention(at + 2).filter(|_| {
            sentence.word(at + 1).as_deref() == Some("to") || sentence.mark(at + 1) == Some(':')
        });
        let (mut wins, mut losses, end) = match (&mention.readings[0], second) {
            (first, Some(second)) => (first.clone(), second.readings[0].clone(), at + 2),
            (Expr::Quotient(top, bottom), None) if mention.is_ratio => {
                ((**top).clone(), (**bottom).clone(), at)
            }
            _ => return None,
        };
        let phrase = sentence.phrase(all);
        let players = &self.lexicon.vocabulary.players;
        let after = |cues: &str| {
            let start = phrase.iter().position(|word| words::among(cues, word))?;
            phrase[start + 1..]
                .iter()
                .take(3)
                .find(|word| players.contains(*word) && word.parse::<u32>().is_err())
        };
        let favoured = after("favour favor on for that").or_else(|| {
            phrase
                .iter()
                .take_while(|word| *word != "against")
                .find(|word| players.contains(*word) && word.parse::<u32>().is_err())
        });
        if favoured.is_none() && phrase.iter().any(|word| word == "against") {
            std::mem::swap(&mut wins, &mut losses);
        }
        let named = favoured.or_else(|| after("against")).map(|player| {
            Expr::Quantity("P".to_owned(), vec![Expr::Word(format!("{player} wins"))])
        });
        let heads = (0..self.script.claims.len())
            .rev()
            .map(|claim| &self.script.head(claim).left[0]);
        let last = heads
            .take(1)
            .find(|head| self.lexicon.unknown(head).is_some() && !head.to_string().contains('·'))
            .cloned();
        let subject = named
            .or(last)
            .unwrap_or_else(|| Expr::Word("the answer".to_owned()));
        let chance = Expr::Quotient(
            Box::new(wins.clone()),
            Box::new(Expr::Sum(vec![wins, losses])),
        );
        let span = mention.span.to(sentence.tokens[end].span);
        self.link(&side(subject, span), &side(chance, span), None, Role::Odds);
        Some(end + 1)
    }
}
