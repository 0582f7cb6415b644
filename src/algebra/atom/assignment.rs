//! Values for symbols.

use std::collections::BTreeMap;

use crate::algebra::{Symbol, Value};

/// Values for symbols and for whole families.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Assignment {
    pub symbols: BTreeMap<Symbol, Value>,
    /// Members in order, from index 1.
    pub families: BTreeMap<Symbol, Vec<Value>>,
}

impl Assignment {
    pub fn of(symbol: &Symbol, value: &Value) -> Assignment {
        Assignment {
            symbols: [(symbol.clone(), value.clone())].into(),
            families: BTreeMap::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.symbols.is_empty() && self.families.is_empty()
    }

    /// These values, and those of `more`, which prevail.
    pub fn and(&self, more: &Assignment) -> Assignment {
        let mut both = self.clone();
        both.symbols.extend(more.symbols.clone());
        both.families.extend(more.families.clone());
        both
    }

    /// These values with those of `next` put into them, and then `next`. `None` if one is left undefined.
    pub fn then(&self, next: &Assignment) -> Option<Assignment> {
        let mut first = self.clone();
        for value in first
            .symbols
            .values_mut()
            .chain(first.families.values_mut().flatten())
        {
            *value = value.substitute(next).ok()?;
        }
        Some(first.and(next))
    }
}
