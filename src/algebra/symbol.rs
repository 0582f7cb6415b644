//! The names in formulas.

use std::sync::Arc;

/// A name in a formula: a parameter, a counter, a `let` name or an unknown.
///
/// Renderers set `alpha` as α, and `p_A` or `p1` with a subscript.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    name: Arc<str>,
    integer: bool,
}

impl Symbol {
    pub fn real(name: &str) -> Symbol {
        Symbol {
            name: name.into(),
            integer: false,
        }
    }

    /// A symbol that stands for whole numbers only, so that powers with it as exponent may be split.
    pub fn integer(name: &str) -> Symbol {
        Symbol {
            name: name.into(),
            integer: true,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_integer(&self) -> bool {
        self.integer
    }
}
