//! Makes claims of formulas that stand alone in a sentence: values, descriptions and odds.

use super::reader::ClaimReader;
use super::sentence::Sentence;
use super::{ClaimRole, EQUALS, wording};
use crate::algebra::Expr;
use crate::check::words;
use crate::syntax::derivation::{Comparator, RelationChain, Side, Unreadable, among};

impl ClaimReader<'_> {
    pub(super) fn mention(&mut self, sentence: &Sentence, at: usize, mention: &Side) -> usize {
        if let Some(end) = self.odds(sentence, at, mention) {
            return end;
        }
        let is_rounded = at > 0
            && sentence
                .word(at - 1)
                .is_some_and(|word| among(wording::ROUNDING, &word));
        let is_decimal = matches!(mention.readings[0], Expr::Decimal(_));
        let is_share = sentence.is_word(at + 1, "of") && is_decimal;
        let value = mention.signed(if is_rounded || is_share {
            Comparator::About
        } else {
            EQUALS
        });
        let before = at.saturating_sub(1 + usize::from(is_rounded));
        let is_final = sentence.word(at + 1).is_none();
        let named = before
            .checked_sub(1)
            .and_then(|name| sentence.mention(name))
            .filter(|name| self.is_name(name));
        let is_claim =
            |chain: &RelationChain| chain.sides.len() > 1 || chain.sides[0].sign.is_some();
        let glossed = (before.saturating_sub(4)..before)
            .rfind(|&start| sentence.chain(start).is_some_and(is_claim));
        let joins =
            |word: &String| among("or which is i e", word) || among(wording::ROUNDING, word);
        let is_gloss =
            glossed.is_some_and(|start| sentence.phrase(start + 1..at).iter().all(joins));
        let is_equated = is_final
            && sentence
                .word(before)
                .is_some_and(|it| among(wording::EQUATING, &it));
        if sentence.mark(at + 1) == Some('=') && sentence.mark(at + 2) == Some('⎨') {
            self.braced = Some(mention.clone());
        } else if let Some(name) = self
            .braced
            .clone()
            .filter(|_| at == 0 || sentence.mark(at - 1) == Some('⎨'))
        {
            self.state(&name, &value);
        } else if let Some(subject) = self
            .subject(sentence, at)
            .filter(|_| !self.is_label(mention) && !self.is_name(mention))
        {
            self.state(&subject, &value);
        } else if let Some(name) = named.filter(|_| is_equated) {
            self.state(name, &value);
        } else if is_gloss
            && is_decimal
            && (is_rounded || is_final && sentence.mark(before) != Some(','))
        {
            self.go_on(&mention.signed(Comparator::About));
        } else if !self.description(sentence, at, mention) {
            self.pending = (at + 1 == sentence.tokens.len()).then(|| mention.clone());
        }
        at + 1
    }

    pub fn is_label(&self, mention: &Side) -> bool {
        matches!(mention.likeliest(), Expr::Symbol(name) if self.lexicon.vocabulary.is_player(name.name()))
    }

    /// Keeps the words of "let x be …" or "x = …".
    pub(super) fn description(&mut self, sentence: &Sentence, at: usize, name: &Side) -> bool {
        let joins = |at: usize| {
            matches!(sentence.mark(at), Some('=' | ':'))
                || sentence
                    .word(at)
                    .is_some_and(|it| among(wording::DESCRIBING, &it))
        };
        let starts_next = |at: usize| {
            sentence
                .mention(at)
                .is_some_and(|next| self.is_name(next) && !self.is_label(next))
                && (joins(at + 1) || sentence.is_word(at + 1, "the"))
        };
        let has_sign = sentence.mark(at + 1) == Some('=');
        let is_listed =
            at > 0 && (sentence.is_word(at - 1, "and") || sentence.mark(at - 1) == Some(','));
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
                .filter(|word| !among(wording::DEFINING, word));
            self.derivation
                .descriptions
                .push((name.likeliest().clone(), context.chain(phrase).collect()));
        } else if has_sign && !among(wording::DEFINING, &sentence.cue(at)) {
            let place = sentence.tokens[at + 1].span.start;
            self.derivation.unreadable.push(Unreadable::claim(
                place,
                "words stand where a formula should",
            ));
        }
        true
    }

    /// "odds of 7 to 1", or "7:1".
    fn odds(&mut self, sentence: &Sentence, at: usize, mention: &Side) -> Option<usize> {
        let all = at.saturating_sub(30)..sentence.tokens.len().min(at + 30);
        all.clone()
            .filter_map(|it| sentence.word(it))
            .find(|word| word == "odds" || word.starts_with("favo"))?;
        let second = sentence
            .mention(at + 2)
            .filter(|_| sentence.is_word(at + 1, "to") || sentence.mark(at + 1) == Some(':'));
        let (mut wins, mut losses, end) = match (mention.likeliest(), second) {
            (first, Some(second)) => (first.clone(), second.likeliest().clone(), at + 2),
            (Expr::Quotient(top, bottom), None) if mention.is_ratio => {
                ((**top).clone(), (**bottom).clone(), at)
            }
            _ => return None,
        };
        let phrase = sentence.phrase(all);
        let players = &self.lexicon.vocabulary.players;
        let is_player = |word: &&String| players.contains(*word) && word.parse::<u32>().is_err();
        let after = |cues: &str| {
            phrase
                .iter()
                .skip_while(|word| !among(cues, word))
                .skip(1)
                .take(3)
                .find(is_player)
        };
        let before_against = || {
            phrase
                .iter()
                .take_while(|word| *word != "against")
                .find(is_player)
        };
        let favoured = after("favour favor on for that").or_else(before_against);
        if favoured.is_none() && phrase.iter().any(|word| word == "against") {
            std::mem::swap(&mut wins, &mut losses);
        }
        let named = favoured.or_else(|| after("against")).map(|player| {
            Expr::Quantity("P".to_owned(), vec![Expr::Word(format!("{player} wins"))])
        });
        let last = self
            .derivation
            .claims
            .len()
            .checked_sub(1)
            .map(|claim| self.derivation.head(claim));
        let last = last
            .filter(|head| self.lexicon.unknown(head).is_some() && !head.to_string().contains('·'));
        let subject = named
            .or(last.cloned())
            .unwrap_or_else(|| Expr::Word("the answer".to_owned()));
        let chance = Expr::Quotient(
            Box::new(wins.clone()),
            Box::new(Expr::Sum(vec![wins, losses])),
        );
        let span = mention.span.to(sentence.tokens[end].span);
        self.link(
            &Side::of(subject, span),
            &Side::of(chance, span),
            None,
            ClaimRole::Odds,
        );
        Some(end + 1)
    }
}
