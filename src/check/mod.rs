//! Judges a hand derivation, line by line.
//!
//! `script` finds the claims, `matching` gives the author's names their meanings in the `game`, `proof` proves or
//! refutes each claim, `judge` tells fresh mistakes from carried ones, and `feedback` names them.

mod feedback;
mod game;
mod judge;
mod matching;
mod outcome;
mod page;
mod proof;
mod script;
mod words;

use std::collections::BTreeMap;

pub use game::Truth;
pub use outcome::{Checked, Line, Status, Verdict};
pub use page::{details, summary};

use crate::algebra::atom::Assignment;
use crate::algebra::range::{Bound, Range};
use crate::algebra::{Domain, Value};
use crate::error::Result;
use crate::source::{Source, Span};
use crate::syntax::derivation::{self, Token, TokenKind, Vocabulary};
use judge::Judge;
use matching::Uses;
use proof::{Context, World};
use script::{Lexicon, Script};

/// Checks a derivation. If it `is_bare`, it is a final answer alone.
pub fn check(source: &Source, truth: Option<&Truth<'_>>, is_bare: bool) -> Result<Checked> {
    let no_names = Vocabulary::default();
    let vocabulary = truth.map_or(&no_names, |truth| &truth.vocabulary);
    let mut tokens = derivation::read(source, vocabulary)?;
    if is_bare {
        let lead = [TokenKind::Word("answer".to_owned()), TokenKind::Mark(':')];
        tokens.splice(
            ..0,
            lead.map(|kind| Token {
                span: Span::default(),
                kind,
            }),
        );
    }
    let lexicon = Lexicon::new(&tokens, truth.map(|truth| truth.game), vocabulary);
    let script = Script::new(&tokens, &lexicon);
    let uses = Uses::new(&script, &lexicon);
    let whole = truth.map_or_else(
        || World::new(Assignment::default(), usual_ranges(&lexicon)),
        |truth| truth.whole.clone(),
    );
    let mut context = Context {
        lexicon: &lexicon,
        truth,
        whole,
        exceptions: &script.exceptions,
        meanings: BTreeMap::new(),
        spoilt: Default::default(),
    };
    let catalogue = truth
        .map(|truth| truth.catalogue(&setting(&context, truth, &script)))
        .transpose();
    context.truth = truth.filter(|_| catalogue.is_ok());
    let mut judge = Judge::new(
        &mut context,
        source,
        (&script, &uses),
        catalogue.as_ref().ok().and_then(Option::as_deref),
        is_bare,
    );
    judge.run();
    let rulings = judge.rulings;
    Ok(Checked::new(
        source,
        &script,
        &rulings,
        &context,
        &uses,
        catalogue.as_ref().err().map(String::as_str),
    ))
}

/// The parameters' values, if the whole derivation is worked for special ones.
fn setting(context: &Context<'_, '_>, truth: &Truth<'_>, script: &Script) -> Assignment {
    let has_unknown = |claim: &&script::Claim| {
        claim
            .sides()
            .iter()
            .all(|side| !context.lexicon.unknowns(side).is_empty())
    };
    let point = |claim: &script::Claim| {
        if claim.scope.is_empty() {
            Assignment::default()
        } else {
            truth.point(&context.world(&claim.scope, &claim.sides()))
        }
    };
    let mut points = script.claims.iter().filter(has_unknown).map(point);
    let first = points.next().unwrap_or_default();
    if points.all(|point| point != Assignment::default()) {
        first
    } else {
        Assignment::default()
    }
}

/// With no game, a letter is taken for a chance, or for a count if it is one such as n.
fn usual_ranges(lexicon: &Lexicon<'_>) -> Domain {
    let mut domain = Domain::default();
    for symbol in lexicon.parameters.values() {
        let end = |value: i64, included: bool| {
            Some(Bound {
                value: Value::from(value),
                included,
            })
        };
        let (low, high) = if symbol.is_integer() {
            (end(1, true), None)
        } else {
            (end(0, false), end(1, false))
        };
        domain.declare(symbol.clone(), Range { low, high });
    }
    domain
}
