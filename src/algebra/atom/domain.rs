//! What the ranges of the parameters add to the normal forms.

use super::{Atom, AtomKind};
use crate::algebra::range::Constraint;
use crate::algebra::{Domain, Expr, Function, Relation, Value};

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

impl Expr {
    /// True only if the formula, as written, is proved to have a value on the whole of `domain`, with no
    /// series running backwards. Subscripts are not checked.
    pub fn is_defined_on(&self, domain: &Domain) -> bool {
        let holds = |expr: &Expr, relation| {
            expr.value()
                .is_ok_and(|value| domain.proves(&value, relation))
        };
        let own = match self {
            Expr::Quotient(_, bottom) => bottom.is_nonzero_on(domain),
            Expr::Power(base, exponent)
                if exponent.value().is_ok_and(|exponent| exponent.is_integer()) =>
            {
                holds(exponent, Relation::GreaterOrEqual) || base.is_nonzero_on(domain)
            }
            Expr::Power(base, exponent) => {
                holds(base, Relation::Greater)
                    || holds(base, Relation::GreaterOrEqual)
                        && holds(exponent, Relation::GreaterOrEqual)
            }
            Expr::Call(
                Function::Sqrt | Function::Factorial | Function::Harmonic | Function::Choose,
                parts,
            ) => parts
                .first()
                .is_some_and(|first| holds(first, Relation::GreaterOrEqual)),
            Expr::Call(Function::Mod, parts) => parts
                .last()
                .is_some_and(|modulus| modulus.is_nonzero_on(domain)),
            Expr::Series(series) => {
                let (Ok(from), Ok(to)) = (series.from.value(), series.to.value()) else {
                    return false;
                };
                let index = Value::from(series.index.clone());
                let at_least = |value: Value| Constraint {
                    value,
                    relation: Relation::GreaterOrEqual,
                };
                let inside = domain
                    .assuming(at_least(&index - &from))
                    .assuming(at_least(&to - &index));
                return domain.range(&series.index).is_none()
                    && domain.proves(&(to - from + Value::one()), Relation::GreaterOrEqual)
                    && series.from.is_defined_on(domain)
                    && series.to.is_defined_on(domain)
                    && series.term.is_defined_on(&inside);
            }
            Expr::Word(_) | Expr::Quantity(..) | Expr::List(_) | Expr::Dots | Expr::Infinity => {
                false
            }
            _ => true,
        };
        own && self
            .children()
            .into_iter()
            .all(|child| child.is_defined_on(domain))
    }

    fn is_nonzero_on(&self, domain: &Domain) -> bool {
        match self {
            Expr::Product(factors) => factors.iter().all(|factor| factor.is_nonzero_on(domain)),
            Expr::Power(base, _) if base.is_nonzero_on(domain) => true,
            _ => self
                .value()
                .is_ok_and(|value| domain.proves(&value, Relation::NotEqual)),
        }
    }
}
