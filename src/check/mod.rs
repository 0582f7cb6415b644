//! Judges a hand derivation, line by line.
//!
//! Start at [`check`]. `claims` finds what the text says, and `matching` gives the author's names their meanings in the
//! `game`. `proof` proves or refutes each claim on a `region` of the parameters, `judge` tells fresh mistakes from
//! carried ones, and `feedback` names them. `report` gathers the rulings by line, and `page` makes a document of that.

mod claims;
mod feedback;
mod game;
mod judge;
mod matching;
mod page;
mod proof;
mod region;
mod report;
mod status;
mod words;

use claims::Lexicon;
pub use game::SolvedGame;
use matching::Uses;
pub use page::{details, summary};
use proof::Context;
pub use report::{CheckedDerivation, LineReport};
pub use status::{LineStatus, Verdict};

use crate::error::Result;
use crate::source::{Source, Span};
use crate::syntax::derivation::{self, Token, TokenKind, Vocabulary};

/// Checks a derivation. If it `is_bare`, it is a final answer alone.
pub fn check(
    source: &Source,
    solved: Option<&SolvedGame<'_>>,
    is_bare: bool,
) -> Result<CheckedDerivation> {
    let no_names = Vocabulary::default();
    let vocabulary = solved.map_or(&no_names, |solved| &solved.vocabulary);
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
    let lexicon = Lexicon::new(&tokens, solved.map(|solved| solved.game), vocabulary);
    let derivation = claims::read(&tokens, &lexicon);
    let uses = Uses::new(&derivation, &lexicon);
    let mut context = Context::new(&lexicon, &derivation, solved);
    let helpers = matching::bind(&mut context, &uses);
    let rulings = judge::rulings(&mut context, source, &uses, helpers, is_bare);
    Ok(CheckedDerivation::new(source, &rulings, &context, &uses))
}
