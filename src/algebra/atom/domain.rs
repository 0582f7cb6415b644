//! What the ranges of the parameters add to the normal forms.

use super::{Atom, AtomKind};

use crate::algebra::{Domain, Function, Relation, Value};

impl Value {
    /// The value without the absolute values, extremes, remainders and powers of 0 that signs on `domain` decide.
    pub fn settled(&self, domain: &Domain) -> Value {
        let changes: Vec<_> = self
            .atoms()
            .into_iter()
            .filter_map(|atom| Some((settle(&atom, domain)?, atom)))
            .collect();
        if changes.is_empty() {
            return self.clone();
        }
        let swap = |atom: &Atom| {
            changes
                .iter()
                .find(|(_, own)| own == atom)
                .map(|(image, _)| image.clone())
        };
        self.replace_atoms(&swap).unwrap_or_else(|| self.clone())
    }
}

fn settle(atom: &Atom, domain: &Domain) -> Option<Value> {
    let parts: Vec<Value> = atom
        .arguments()
        .iter()
        .map(|part| part.settled(domain))
        .collect();
    let at_least = |a: &Value, b: &Value| domain.proves(&(a - b), Relation::GreaterOrEqual);
    let zero = Value::zero();
    match (atom.kind(), parts.as_slice()) {
        (AtomKind::Call(Function::Abs, _), [x]) if at_least(x, &zero) => Some(x.clone()),
        (AtomKind::Call(Function::Abs, _), [x]) if at_least(&zero, x) => Some(-x),
        (AtomKind::Call(Function::Max, _), _) => parts
            .iter()
            .find(|a| parts.iter().all(|b| at_least(a, b)))
            .cloned(),
        (AtomKind::Call(Function::Min, _), _) => parts
            .iter()
            .find(|a| parts.iter().all(|b| at_least(b, a)))
            .cloned(),
        (AtomKind::Call(Function::Mod, _), [x, modulus]) => [0, -1, 1]
            .map(|turns| x + modulus * Value::from(turns))
            .into_iter()
            .find(|rest| {
                at_least(rest, &zero) && domain.proves(&(modulus - rest), Relation::Greater)
            }),
        (AtomKind::Power(..), [base, exponent]) if base.is_zero() => {
            let vanishes = domain.decide(exponent, Relation::Equal)?;
            (vanishes || at_least(exponent, &zero)).then(|| i64::from(vanishes).into())
        }
        _ if parts == atom.arguments() => None,
        (AtomKind::Power(..), [base, exponent]) => base.pow(exponent).ok(),
        (AtomKind::Member(family, _), _) => Some(Value::member(family, parts)),
        (AtomKind::Call(function, _), _) => Value::call(*function, parts).ok(),
        _ => None,
    }
}
