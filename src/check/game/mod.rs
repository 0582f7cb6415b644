//! What is true of the game, and the quantities that an author's names may stand for.

mod catalogue;
mod columns;
mod entries;
mod put;
mod scheme;
mod stated;
mod ties;
mod truth;
mod vocabulary;

pub use catalogue::Catalogue;
pub use entries::Entry;
pub use scheme::{Scheme, Slot};
pub use stated::{Stated, Wish};
pub use truth::Truth;

use crate::algebra::Expr;
use crate::model::{Position, Query};

/// A quantity of the game, or arithmetic on several, as the game language spells it.
#[derive(Clone, Debug)]
pub struct Named {
    pub text: String,
    pub query: Query,
}

impl Named {
    /// A formula in the parameters.
    pub fn formula(formula: Expr) -> Named {
        Named {
            text: formula.to_string(),
            query: Query {
                formula,
                quantities: Vec::new(),
            },
        }
    }

    /// The same quantities from another position. Each `@` of the text takes `origin`.
    fn from(&self, position: &Position, origin: &str) -> Named {
        let mut moved = Named {
            text: self.text.replace('@', origin),
            query: self.query.clone(),
        };
        moved
            .query
            .quantities
            .iter_mut()
            .for_each(|(_, quantity)| quantity.from = position.clone());
        moved
    }
}
