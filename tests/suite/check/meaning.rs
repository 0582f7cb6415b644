//! A claim means what the game language says: a range that runs backwards is empty, and (−1)! and x/0 have no value.

use firststep::{Input, Report, Verdict};

use super::{checked, options};

const CLIMB: &str = "param n in 2..\nstart s(n - 1)\nstate s(i)\nif i == n -> win\n\
                     chance 2i/(3n) -> s(max(i - 1, 0))\n-> s(i + 1)\nfind E(steps)";
const LADDER: &str = "param n in 1..\nparam k in 0..n\nstart s(k)\nstate s(i)\nif i == n -> win\n\
                      chance 3i/(4n) -> s(i + 1)\n-> lose\nfind E(steps)";
const SLOPE: &str = "param p in [0, 1]\nparam n in 1..\nstart s(1)\nstate s(i)\nif i == n -> win\n\
                     chance p*i/n -> s(i + 1)\n-> lose\nfind P(win)";
const RUIN: &str = "param p in (0, 1)\nparam n in 2..\nstart s(1)\nstate s(i)\nif i == n -> win\n\
                    if i == 0 -> lose\nchance p -> s(i + 1)\n-> s(i - 1)\nfind P(win)";
/// A game that only gives n its range.
const ANY_SIZE: &str = "param n in 0..\nstate s\nchance 1/(n + 2) -> win\n-> lose\nfind P(win)";

fn claimed(claim: &str, game: &str) -> Report {
    firststep::check_claim(claim, &Input::new("test.game", game), &options()).unwrap()
}

#[track_caller]
fn assert_found(report: &Report, verdict: Verdict, words: &str) {
    let messages: String = report.lines().map(|line| line.message()).collect();
    assert!(
        report.verdict() == verdict && messages.contains(words),
        "{:?}: {messages}",
        report.verdict()
    );
}

#[track_caller]
fn assert_line(line: &str, verdict: Verdict, words: &str) {
    assert_found(
        &checked(&format!("P(win) = 1/(n + 2)\n\n{line}"), ANY_SIZE),
        verdict,
        words,
    );
}

#[test]
fn a_formula_that_needs_a_product_to_run_backwards_is_false() {
    let claim = "3*2^(n - 1)*factorial(n)*sum(product(3*n - 2*j, j, 1, i - 1)/(2^i*factorial(i)), i, 0, n - 1)\
                 /product(3*n - 2*j, j, 1, n - 1)";
    let game = format!("{CLIMB}\nfind {claim}\nat n = 2");
    assert_found(
        &claimed(claim, &game),
        Verdict::Invalid,
        "At n = 2 the left side is 2 and the right side 9/2",
    );
    assert_eq!(
        claimed("3n/2", CLIMB).lines().next().unwrap().mistake(),
        Some("algebra")
    );
}

#[test]
fn a_negative_factorial_has_no_value() {
    let claim = "k*(4*n/3)^k*sum((3/(4*n))^j*factorial(j - 1), j, k, n - 1)/factorial(k)";
    assert_found(&claimed(claim, LADDER), Verdict::Invalid, "k = 0");
    assert_line(
        "n! = n (n - 1)!",
        Verdict::Invalid,
        "At n = 0 it takes the factorial of a negative number",
    );
    assert_line("For n ≥ 1, n! = n (n - 1)!", Verdict::Valid, "");
    let cancelled = "sum(factorial(n - i - 1)/factorial(n - i - 1), i, 0, n) = n + 1";
    assert_line(
        cancelled,
        Verdict::Invalid,
        "factorial of a negative number",
    );
}

#[test]
fn a_division_by_zero_inside_a_sum_has_no_value() {
    assert_line(
        "sum((n - i)/(n - i), i, 0, n) = n + 1",
        Verdict::Invalid,
        "At n = 0 it divides by 0",
    );
    assert_line(
        "sum((i - 3)/(i - 3), i, 1, n) = n",
        Verdict::Invalid,
        "it divides by 0",
    );
    assert_line(
        "sum(1/(i*(i + 1)), i, 1, n) = n/(n + 1)",
        Verdict::Valid,
        "",
    );
    let right = "p^(n - 1)*factorial(n - 1)/n^(n - 1)";
    assert_found(&claimed(right, SLOPE), Verdict::Valid, "");
    let with_poles = format!("{right} + sum(1/p - 1/p, i, 2, n)");
    assert_found(
        &claimed(&with_poles, SLOPE),
        Verdict::Invalid,
        "p = 0 a term of its series divides by 0",
    );
}

#[test]
fn an_answer_that_is_zero_over_zero_at_a_special_case_only_gets_a_note() {
    let formula = "(1 - (1 - p)/p)/(1 - ((1 - p)/p)^n)";
    let in_a_sum = format!("{formula} + sum((2p - 1)/(2p - 1) - 1, i, 1, n)");
    for claim in [formula, &in_a_sum] {
        assert_found(
            &claimed(claim, RUIN),
            Verdict::Valid,
            "special case: at n = 2, p = 1/2",
        );
    }
}

#[test]
fn a_range_that_runs_backwards_is_empty() {
    assert_line(
        "sum(1, i, 1, n - 1) = n - 1",
        Verdict::Invalid,
        "At n = 0 the left side is 0",
    );
    assert_line("sum(1, i, 1, n - 1) = max(n - 1, 0)", Verdict::Valid, "");
    assert_line(
        "sum(i^2*2^i, i, 1, n - 1) = sum(i^2*2^i, i, 0, n - 1)",
        Verdict::Valid,
        "",
    );
    assert_line("sum(i, i, 1, n) = n(n + 1)/2", Verdict::Valid, "");
    assert_line(
        "product(n - j, j, 1, n) = 0",
        Verdict::Invalid,
        "At n = 0 the left side is 1",
    );
    assert_line(
        r"$\lim_{n \to \infty} \sum_{i=3}^{n} (1/2)^i = 1/4$",
        Verdict::Valid,
        "",
    );
}

#[test]
fn a_letter_with_no_stated_range_is_meant_where_the_line_makes_sense() {
    for line in ["sum(1, i, 1, k - 1) = k - 1", "k! = k (k - 1)!"] {
        assert_line(line, Verdict::Valid, "");
        assert_line(&format!("For k ≥ 0, {line}"), Verdict::Invalid, "k = 0");
    }
    let alone = firststep::check(
        &Input::new("work.txt", "sum(1, i, 1, n - 2) = n - 2"),
        None,
        &options(),
    );
    assert_found(&alone.unwrap(), Verdict::Valid, "");
}
