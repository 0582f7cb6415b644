//! Sets of signs, and their arithmetic.

use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, Mul, Neg};

use crate::algebra::Relation;

/// The signs that a value may take. One that is `false` is proved not to occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signs {
    pub negative: bool,
    pub zero: bool,
    pub positive: bool,
}

impl Signs {
    pub const NONE: Signs = Signs {
        negative: false,
        zero: false,
        positive: false,
    };
    pub const ANY: Signs = Signs {
        negative: true,
        zero: true,
        positive: true,
    };
    pub const NEGATIVE: Signs = Signs {
        negative: true,
        ..Signs::NONE
    };
    pub const ZERO: Signs = Signs {
        zero: true,
        ..Signs::NONE
    };
    pub const POSITIVE: Signs = Signs {
        positive: true,
        ..Signs::NONE
    };
    pub const NONZERO: Signs = Signs {
        zero: false,
        ..Signs::ANY
    };

    pub fn is_positive(self) -> bool {
        !self.negative && !self.zero
    }

    pub fn is_negative(self) -> bool {
        !self.positive && !self.zero
    }

    pub fn is_mixed(self) -> bool {
        self.negative && self.positive
    }

    /// Whether at most one sign is left.
    pub fn is_settled(self) -> bool {
        self.each().count() <= 1
    }

    pub fn within(self, other: Signs) -> bool {
        self & other == self
    }

    pub fn pow(self, exponent: u32) -> Signs {
        match exponent {
            0 => Signs::POSITIVE,
            odd if odd % 2 == 1 => self,
            _ => Signs {
                negative: false,
                zero: self.zero,
                positive: self.negative || self.positive,
            },
        }
    }

    pub fn each(self) -> impl Iterator<Item = Ordering> {
        let all = [
            (self.negative, Ordering::Less),
            (self.zero, Ordering::Equal),
            (self.positive, Ordering::Greater),
        ];
        all.into_iter()
            .filter_map(|(occurs, sign)| occurs.then_some(sign))
    }
}

impl From<Ordering> for Signs {
    fn from(sign: Ordering) -> Signs {
        Signs {
            negative: sign.is_lt(),
            zero: sign.is_eq(),
            positive: sign.is_gt(),
        }
    }
}

/// The signs of the values that stand in this relation to 0.
impl From<Relation> for Signs {
    fn from(relation: Relation) -> Signs {
        Signs::ANY
            .each()
            .filter(|&sign| relation.accepts(sign))
            .map(Signs::from)
            .collect()
    }
}

/// The union.
impl FromIterator<Signs> for Signs {
    fn from_iter<I: IntoIterator<Item = Signs>>(sets: I) -> Signs {
        sets.into_iter().fold(Signs::NONE, BitOr::bitor)
    }
}

impl BitOr for Signs {
    type Output = Signs;
    fn bitor(self, b: Signs) -> Signs {
        Signs {
            negative: self.negative | b.negative,
            zero: self.zero | b.zero,
            positive: self.positive | b.positive,
        }
    }
}

impl BitAnd for Signs {
    type Output = Signs;
    fn bitand(self, b: Signs) -> Signs {
        Signs {
            negative: self.negative & b.negative,
            zero: self.zero & b.zero,
            positive: self.positive & b.positive,
        }
    }
}

impl Neg for Signs {
    type Output = Signs;
    fn neg(self) -> Signs {
        Signs {
            negative: self.positive,
            zero: self.zero,
            positive: self.negative,
        }
    }
}

impl Add for Signs {
    type Output = Signs;
    fn add(self, other: Signs) -> Signs {
        pairwise(self, other, |a, b| {
            if a.is_ne() && a == b.reverse() {
                Signs::ANY
            } else {
                a.then(b).into()
            }
        })
    }
}

impl Mul for Signs {
    type Output = Signs;
    fn mul(self, other: Signs) -> Signs {
        pairwise(self, other, |a, b| (a as i8 * b as i8).cmp(&0).into())
    }
}

fn pairwise(first: Signs, second: Signs, rule: fn(Ordering, Ordering) -> Signs) -> Signs {
    first
        .each()
        .flat_map(|a| second.each().map(move |b| rule(a, b)))
        .collect()
}
