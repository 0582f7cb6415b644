//! Every method must satisfy the equations, and agree with published formulas.

use super::{FixedPointEquation, fixed_point, fraction_free, lifting};
use crate::algebra::poly::tests::{Dice, atom};
use crate::algebra::{Value, fraction};

fn ratio(top: usize, bottom: usize) -> Value {
    fraction(top as i64, bottom as i64).into()
}

/// A random chain that leaks from every state. With `ring`, it is one component.
fn chain(dice: &mut Dice, count: usize, atoms: usize, ring: bool) -> Vec<FixedPointEquation> {
    let equation = |state| {
        let targets: Vec<usize> = (0..dice.below(4)).map(|_| dice.below(count)).collect();
        let mut chance = || match (
            dice.below(atoms + 1),
            ratio(1 + dice.below(5), 21 + dice.below(3)),
        ) {
            (0, number) => number,
            (index, number) if dice.below(2) == 0 => number * Value::from(atom(index)),
            (index, _) => (Value::from(atom(index)) + Value::from(5))
                .powi(-1)
                .unwrap(),
        };
        let targets = targets
            .into_iter()
            .chain(ring.then_some((state + 1) % count));
        FixedPointEquation {
            terms: targets.map(|target| (target, chance())).collect(),
            constant: chance(),
        }
    };
    (0..count).map(equation).collect()
}

fn assert_solves(equations: &[FixedPointEquation], values: &[Value]) {
    for (equation, value) in equations.iter().zip(values) {
        let moves: Value = equation
            .terms
            .iter()
            .map(|(target, chance)| chance * &values[*target])
            .sum();
        assert_eq!(*value, moves + &equation.constant);
    }
}

fn ruin(goal: usize, up: &Value) -> Vec<FixedPointEquation> {
    let equation = |chips| match chips {
        _ if chips == 0 || chips == goal => FixedPointEquation {
            constant: ratio(chips, goal),
            terms: vec![],
        },
        _ => FixedPointEquation {
            constant: Value::zero(),
            terms: vec![(chips + 1, up.clone()), (chips - 1, Value::one() - up)],
        },
    };
    (0..=goal).map(equation).collect()
}

#[test]
fn random_chains_are_solved() {
    let mut dice = Dice::new(1);
    for (count, atoms) in [(1, 1), (4, 0), (12, 0), (60, 0), (7, 1), (4, 2)]
        .into_iter()
        .cycle()
        .take(60)
    {
        let equations = chain(&mut dice, count, atoms, false);
        assert_solves(&equations, &fixed_point(equations.clone()).unwrap());
    }
}

#[test]
fn lifting_and_fraction_free_elimination_each_solve_a_component() {
    let mut dice = Dice::new(2);
    for count in 2..30 {
        let equations = chain(&mut dice, count, 0, true);
        let (rows, constants): (Vec<_>, Vec<_>) = equations
            .iter()
            .cloned()
            .map(|e| (e.terms, e.constant))
            .unzip();
        let (system, common) = fraction_free::clear(&rows, &constants);
        for method in [lifting::solve, fraction_free::solve] {
            let (bottom, tops) = method(&system).unwrap();
            assert_solves(
                &equations,
                &Value::all_over(tops, &bottom, &common).unwrap(),
            );
        }
    }
}

#[test]
fn ruin_has_the_textbook_answer() {
    for up in [Value::from(atom(0)), ratio(18, 37)] {
        let odds = (Value::one() - &up).checked_div(&up).unwrap();
        let part = |chips: usize| Value::one() - odds.powi(chips as i64).unwrap();
        for (chips, value) in fixed_point(ruin(36, &up)).unwrap().into_iter().enumerate() {
            assert_eq!(Some(value), part(chips).checked_div(&part(36)));
        }
    }
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    assert_eq!(
        fixed_point(ruin(50_000, &ratio(1, 2))).unwrap()[123],
        ratio(123, 50_000)
    );
}

#[test]
fn a_chain_that_is_never_left_has_no_solution() {
    let mut dice = Dice::new(3);
    for (count, atoms) in [(1, 0), (3, 0), (40, 0), (4, 1)] {
        let mut equations = chain(&mut dice, count, atoms, true);
        for equation in &mut equations {
            let leak = equation
                .terms
                .iter()
                .fold(Value::one(), |rest, (_, chance)| rest - chance);
            equation.terms.push((0, leak));
        }
        assert!(fixed_point(equations).is_err());
    }
}
