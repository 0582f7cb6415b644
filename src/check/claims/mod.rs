//! What a derivation says: its claims in order, each with the case that it is made in.
//!
//! Start at [`read`]. `lexicon` sorts the names, `sentence` groups the tokens, and `reader` follows the cases in force.
//! It leaves the claims to `chains`, `mentions` and `tables`. `dots` sums what is written out, and `wording` lists the
//! English that is understood.

mod chains;
mod claim;
mod dots;
mod lexicon;
mod mentions;
mod reader;
mod sentence;
mod tables;
mod wording;

pub use claim::{Claim, ClaimRole, Derivation, EQUALS, Supposition, parts};
pub use lexicon::{Lexicon, Unknown};
pub use reader::read;
