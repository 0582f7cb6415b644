//! The laws of a field, on seeded random values, and agreement with plain fractions at a point.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Denominator, Value};
use crate::algebra::poly::tests::{Dice, atom, size};
use crate::algebra::{Atom, Int, Poly, Rational, Symbol, fraction, whole};
use crate::budget;

fn over(top: &Value, bottom: &Value) -> Value {
    top.checked_div(bottom).unwrap()
}

/// Values made from a few factors, so that they have much to cancel. None is 0.
fn triples(seed: u64, count: usize) -> impl Iterator<Item = [Value; 3]> {
    let mut dice = Dice::new(seed);
    let sizes = [
        size(0, 0, 1, 3),
        size(0, 0, 1, 66),
        size(1, 2, 3, 2),
        size(2, 1, 3, 2),
        size(3, 1, 2, 3),
    ];
    sizes.into_iter().cycle().take(count).map(move |size| {
        let pool: Vec<Poly> = (0..4).map(|_| dice.poly(size)).collect();
        let mut part = || {
            Value::from((0..dice.below(4)).fold(Poly::one(), |all, _| &all * &pool[dice.below(4)]))
        };
        [(); 3].map(|()| over(&over(&part(), &part()), &part()))
    })
}

fn coordinate(of: &Atom) -> Rational {
    (0..3)
        .find(|&index| atom(index) == *of)
        .map(|index| fraction(101 + 36 * index as i64, 97))
        .unwrap()
}

/// Worked out from the terms, with none of the arithmetic under test.
fn at_point(value: &Value) -> Rational {
    let term = |(n, powers): (Int, Vec<(Atom, u32)>)| {
        powers
            .iter()
            .flat_map(|(atom, k)| (0..*k).map(move |_| coordinate(atom)))
            .fold(whole(n), |all, x| all * x)
    };
    let sum = |poly: Poly| {
        poly.terms()
            .into_iter()
            .map(term)
            .fold(whole(0), |sum, x| sum + x)
    };
    sum(value.numerator()) / sum(value.denominator())
}

#[track_caller]
fn assert_same(a: &Value, b: &Value) {
    assert_eq!(a, b);
    assert!(a.cmp(b).is_eq() && FxBuildHasher.hash_one(a) == FxBuildHasher.hash_one(b));
}

#[test]
fn arithmetic_agrees_with_fractions_at_a_point() {
    for [a, b, _] in triples(1, 200) {
        let (x, y) = (at_point(&a), at_point(&b));
        assert_eq!(at_point(&(&a + &b)), &x + &y);
        assert_eq!(at_point(&(&a - &b)), &x - &y);
        assert_eq!(at_point(&(&a * &b)), &x * &y);
        assert_eq!(at_point(&over(&a, &b.powi(2).unwrap())), &x / &y / &y);
        assert_eq!(
            a.replace_atoms(&|atom| Some(coordinate(atom).into())),
            Some(x.into())
        );
    }
}

#[test]
fn every_route_gives_the_same_value() {
    for [a, b, c] in triples(2, 200) {
        assert_same(&(&a + &b - &b), &a);
        assert_same(&over(&(&a * &b), &b), &a);
        assert_same(
            &((&a + &b) * &c),
            &Value::sum_of_products(&[(&a, &c), (&c, &b)]),
        );
        assert_same(&over(&a.numerator().into(), &a.denominator().into()), &a);
        assert_eq!(
            a.cmp(&b),
            over(&a.numerator().into(), &a.denominator().into()).cmp(&b)
        );
        assert_eq!(a.cmp(&b), b.cmp(&a).reverse());
    }
}

#[test]
fn products_cancel_only_when_their_sum_is_zero() {
    let minus_one = Value::from(-1);
    for [a, b, c] in triples(3, 200) {
        let sum = &a * &b + &c * &c;
        assert!(Value::products_cancel(&[
            (&a, &b),
            (&c, &c),
            (&minus_one, &sum)
        ]));
        assert!(!Value::products_cancel(&[
            (&a, &b),
            (&c, &c),
            (&minus_one, &(&sum + &a))
        ]));
    }
}

#[test]
fn a_deferred_value_is_the_reduced_one() {
    for [a, b, _] in triples(4, 100) {
        let top = &a.numerator() * &b.numerator();
        let bottom = &a.denominator() * &b.numerator();
        let deferred = Value::all_over(vec![top], &bottom, &Denominator::whole(Int::ONE))
            .unwrap()
            .remove(0);
        assert!(Value::products_cancel(&[(&deferred, &b), (&-&a, &b)]));
        assert_same(&(&deferred * &b + &deferred), &(&a * &b + &a));
        assert!((&deferred + -&a).is_zero());
        assert_same(&deferred, &a);
    }
}

#[test]
fn derivatives_follow_the_product_rule_and_swaps_are_simultaneous() {
    let (x, y) = (atom(0), atom(1));
    let exchange = |atom: &Atom| {
        [(&x, &y), (&y, &x)]
            .iter()
            .find(|pair| pair.0 == atom)
            .map(|pair| pair.1.clone().into())
    };
    for [a, b, _] in triples(5, 100) {
        assert_same(
            &(&a * &b).derivative(&x),
            &(a.derivative(&x) * &b + &a * b.derivative(&x)),
        );
        assert_same(
            &a.replace_atoms(&exchange)
                .unwrap()
                .replace_atoms(&exchange)
                .unwrap(),
            &a,
        );
    }
    assert_eq!(
        Value::from(x.clone()).powi(-1).unwrap().derivative(&x),
        -Value::from(x).powi(-2).unwrap()
    );
}

#[test]
fn the_edges_of_a_word_are_exact() {
    let (least, most) = (Value::from(i64::MIN), Value::from(i64::MAX));
    assert_eq!(-&least, Value::from(Int::ONE << 63));
    assert_eq!((-&least - Value::one()).as_i64(), Some(i64::MAX));
    assert_eq!(over(&most, &least) * &least, most);
}

#[test]
fn roots_are_reduced_and_leave_denominators() {
    let root = |value: Value| value.pow(&fraction(1, 2).into()).unwrap();
    let golden = (Value::one() + root(5.into())) * Value::from(fraction(1, 2));
    assert_same(&golden.powi(-1).unwrap(), &(&golden - Value::one()));
    assert_same(
        &golden.powi(10).unwrap(),
        &(Value::from(55) * &golden + Value::from(34)),
    );
    let mixed = root(2.into()) + root(3.into()) + root(Value::from(atom(0)) + root(2.into()));
    let inverse = mixed.powi(-1).unwrap();
    assert!(
        inverse
            .denominator()
            .atoms()
            .iter()
            .all(|atom| atom.square().is_none())
    );
    assert!((inverse * mixed).is_one());
    let sign = Value::from(-1).pow(&Symbol::integer("n").into()).unwrap();
    assert!(
        (&sign * &sign).is_one() && ((Value::one() + &sign) * (Value::one() - &sign)).is_zero()
    );
}

#[test]
fn huge_powers_are_refused_and_large_ones_are_not() {
    let refused =
        |base: Value, exponent| budget::attempt(10_000, || base.powi(exponent)).unwrap_err();
    assert!(
        refused(9.into(), 387_420_489)
            .message()
            .contains("size limit")
    );
    assert!(
        refused(atom(0).into(), i64::MAX)
            .message()
            .contains("degree")
    );
    let power = Value::from(fraction(2, 3)).powi(10_000).unwrap();
    assert_eq!(
        power.denominator().as_constant(),
        Some(Int::from(3).pow(10_000))
    );
    assert_eq!(Value::from(-1).powi(i64::MAX), Some((-1).into()));
    assert_eq!(
        (Value::zero().powi(0), Value::zero().powi(-1)),
        (Some(Value::one()), None)
    );
}
