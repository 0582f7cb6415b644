//! `+`, `-` and `*` on values and references, in any mix.

use std::convert::Infallible;
use std::ops::{Add, Mul, Neg, Sub};

use super::Value;
use super::memo::{Operation, recall};

macro_rules! operator {
    ($trait:ident, $method:ident, $operation:expr, $body:expr) => {
        operator!($trait, $method, $operation, $body, (&Value, &Value), (&Value, Value));
        operator!($trait, $method, $operation, $body, (Value, &Value), (Value, Value));
    };
    ($trait:ident, $method:ident, $operation:expr, $body:expr, $(($left:ty, $right:ty)),*) => {$(
        impl $trait<$right> for $left {
            type Output = Value;
            #[inline]
            fn $method(self, other: $right) -> Value {
                let work = || Ok::<_, Infallible>($body(&self, &other));
                let Ok(result) = recall($operation, &self, &other, work);
                result
            }
        }
    )*};
}

operator!(Add, add, Operation::Sum, Value::plus);
operator!(Sub, sub, Operation::Difference, Value::minus);
operator!(Mul, mul, Operation::Product, Value::times);

impl Neg for &Value {
    type Output = Value;
    fn neg(self) -> Value {
        self.negated()
    }
}

impl Neg for Value {
    type Output = Value;
    fn neg(self) -> Value {
        self.negated()
    }
}

impl std::iter::Sum for Value {
    fn sum<I: Iterator<Item = Value>>(terms: I) -> Value {
        terms.fold(Value::zero(), |sum, term| sum + term)
    }
}

impl std::iter::Product for Value {
    fn product<I: Iterator<Item = Value>>(factors: I) -> Value {
        factors.fold(Value::one(), |product, factor| product * factor)
    }
}
