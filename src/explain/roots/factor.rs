//! A polynomial equation: collected, factored, and solved factor by factor.

use crate::algebra::range::Constraint;
use crate::algebra::roots::{decimal_of, discriminant};
use crate::algebra::shape::plain;
use crate::algebra::{Atom, Expr, Function, Poly, Relation, Symbol, Value};
use crate::document::{Block, Formula, Text, text};
use crate::error::Result;
use crate::explain::page::Page;
use crate::solve::roots::{Roots, split};
use crate::verify::roots::{Factor, Root};

/// The steps from `poly` = 0 to its roots.
pub fn solved(page: &Page<'_>, poly: &Poly, roots: &Roots, digits: usize) -> Result<Vec<Block>> {
    let unknown = &roots.unknown;
    let atom = Atom::symbol(unknown.clone());
    if poly
        .atoms()
        .iter()
        .any(|other| *other != atom && other.mentions(unknown))
    {
        return Ok(vec![Block::Paragraph(beyond_polynomials(poly, roots))]);
    }
    if poly.degree(&atom) == 0 {
        let gap = page.show(&poly.primitive().1.into());
        let words = match poly.is_constant() {
            true => text![
                "The terms in ",
                unknown,
                " cancel, and what is left is false."
            ],
            false => text![
                "The terms in ",
                unknown,
                " cancel, and what is left is true only where ",
                gap,
                " is 0."
            ],
        };
        return Ok(vec![Block::Paragraph(words)]);
    }
    let domain = &page.instance.domain;
    let mut factors = split(poly, unknown);
    factors.retain(|factor| {
        factor.poly.degree(&atom) > 0
            || !domain.proves(&factor.poly.clone().into(), Relation::NotEqual)
    });
    let collected =
        |factor: &Factor| in_powers(page, &coefficients(page, &factor.poly, &atom), unknown);
    let mut blocks = Vec::new();
    match &factors[..] {
        [only] if only.multiplicity == 1 && only.poly.degree(&atom) == 1 => {
            return linear(page, only, unknown);
        }
        [only] if only.multiplicity == 1 => {
            blocks.push(Block::Paragraph("Collect the terms on one side.".into()));
            blocks.push(Block::Display(vec![Formula::equation(
                collected(only),
                Expr::integer(0),
            )]));
        }
        _ => {
            let product = Expr::product(
                factors
                    .iter()
                    .map(|f| collected(f).pow(Expr::integer(f.multiplicity))),
            );
            blocks.push(Block::Paragraph(
                "Collect the terms on one side, and factor.".into(),
            ));
            blocks.push(Block::Display(vec![Formula::equation(
                product,
                Expr::integer(0),
            )]));
        }
    }
    let (simple, others): (Vec<_>, Vec<_>) = factors
        .iter()
        .partition(|factor| factor.poly.degree(&atom) == 1);
    let found: Vec<Expr> = simple
        .iter()
        .flat_map(|factor| &factor.roots)
        .map(|root| page.show(root))
        .collect();
    if !found.is_empty() {
        let lead = if found.len() > 1 {
            "The linear factors give the roots "
        } else {
            "The linear factor gives the root "
        };
        blocks.push(Block::Paragraph(text![
            lead,
            Text::listed(found, "and"),
            "."
        ]));
    }
    for factor in others {
        let subject = if factors.len() > 1 {
            text!["The factor ", collected(factor)]
        } else {
            "The left side".into()
        };
        match &coefficients(page, &factor.poly, &atom)[..] {
            [_] => blocks.push(Block::Paragraph(text![
                subject,
                " does not depend on ",
                unknown,
                "."
            ])),
            [c, b, a] => blocks.extend(quadratic(page, subject, [a, b, c], factor, digits)?),
            _ => blocks.extend(higher(page, subject, factor, roots, digits)),
        }
    }
    Ok(blocks)
}

/// The coefficients, constant first, with the sign that makes the leading one positive.
fn coefficients(page: &Page<'_>, poly: &Poly, atom: &Atom) -> Vec<Value> {
    let all: Vec<Value> = poly
        .coefficients(atom)
        .into_iter()
        .map(Value::from)
        .collect();
    let leading = &all[all.len() - 1];
    let signs = page.instance.domain.signs(leading);
    let turned = if signs.is_mixed() {
        page.show(leading).split_sign().0
    } else {
        signs.negative
    };
    if turned {
        all.iter().map(|coefficient| -coefficient).collect()
    } else {
        all
    }
}

fn in_powers(page: &Page<'_>, coefficients: &[Value], unknown: &Symbol) -> Expr {
    let term = |(power, coefficient)| {
        page.show(coefficient) * Expr::from(unknown.clone()).pow(Expr::integer(power))
    };
    Expr::sum(coefficients.iter().enumerate().rev().map(term))
}

fn linear(page: &Page<'_>, factor: &Factor, unknown: &Symbol) -> Result<Vec<Block>> {
    let all = coefficients(page, &factor.poly, &Atom::symbol(unknown.clone()));
    let ([rest, slope], [root]) = (&all[..], &factor.roots[..]) else {
        return Ok(Vec::new());
    };
    let divisor = page.show(slope);
    let mut lines = vec![Formula::equation(
        divisor.clone() * unknown.clone().into(),
        page.show(&-rest),
    )];
    let words = match slope.as_rational() {
        _ if slope.is_one() => text!["Collect ", unknown, "."],
        Some(_) => text!["Collect ", unknown, ", and divide by ", &divisor, "."],
        None if page.instance.domain.signs(slope).zero => {
            let proper = page.shaper.condition(&Constraint {
                value: slope.clone(),
                relation: Relation::NotEqual,
            });
            text![
                "If ",
                proper,
                ", we can collect ",
                unknown,
                " and divide by ",
                &divisor,
                "."
            ]
        }
        None => text![
            "Collect ",
            unknown,
            ", and divide by ",
            &divisor,
            ", ",
            page.why_not_zero(&divisor)?,
            "."
        ],
    };
    if !slope.is_one() {
        lines.push(Formula::equation(unknown.clone().into(), page.show(root)));
    }
    Ok(vec![Block::Paragraph(words), Block::Display(lines)])
}

fn quadratic(
    page: &Page<'_>,
    subject: Text,
    [a, b, c]: [&Value; 3],
    factor: &Factor,
    digits: usize,
) -> Result<Vec<Block>> {
    let spread = discriminant(a, b, c);
    let four = Expr::Product(
        [Expr::integer(4), page.show(a), page.show(c)]
            .into_iter()
            .filter(|x| !x.is_one())
            .collect(),
    );
    let written = Expr::Sum(vec![
        Expr::Power(Box::new(page.show(b)), Box::new(Expr::integer(2))),
        Expr::Negative(Box::new(four)),
    ]);
    let shown = page.show(&spread);
    let chain = page.check(Formula::from(written).equals(shown.clone()))?;
    let opening = text![subject, " is a quadratic with the discriminant ", chain];
    let negative = page.instance.domain.proves(&spread, Relation::Less);
    if negative || factor.roots.is_empty() {
        let why = match negative {
            true => ". That is negative, so it has no real root.",
            false => ". That is never positive, so it has a real root only where that is 0.",
        };
        return Ok(vec![Block::Paragraph(text![opening, why])]);
    }
    let real = page
        .instance
        .domain
        .proves(&spread, Relation::GreaterOrEqual);
    let lead = if real {
        ". The quadratic formula"
    } else {
        ". Where that is not negative, the quadratic formula"
    };
    let radical = Expr::Call(Function::Sqrt, vec![shown]);
    let mut lines = Vec::new();
    for top in [page.show(&-b) + radical.clone(), page.show(&-b) - radical] {
        let form = top / page.show(&(a + a));
        let value = page.value(&form)?;
        // An absolute value may have come out of the root; the two roots are then listed as they were proved.
        lines.extend(factor.roots.contains(&value).then(|| {
            with_decimal(
                Formula::from(form).equals(page.show(&value)),
                &value,
                digits,
            )
        }));
    }
    if lines.len() < 2 {
        lines = factor
            .roots
            .iter()
            .map(|root| page.show(root).into())
            .collect();
    }
    Ok(vec![
        Block::Paragraph(text![opening, lead, " gives its roots:"]),
        Block::Display(lines),
    ])
}

fn with_decimal(formula: Formula, value: &Value, digits: usize) -> Formula {
    match decimal_of(value, digits).filter(|_| !value.is_rational()) {
        Some(decimal) => formula.about(super::verdict::decimal(&decimal)),
        None => formula,
    }
}

fn higher(
    page: &Page<'_>,
    subject: Text,
    factor: &Factor,
    roots: &Roots,
    digits: usize,
) -> Vec<Block> {
    if !factor.roots.is_empty() {
        let lines = factor
            .roots
            .iter()
            .map(|root| with_decimal(page.show(root).into(), root, digits))
            .collect();
        let words = text![
            subject,
            " can be solved by one quadratic after another. That gives the roots"
        ];
        return vec![Block::Paragraph(words), Block::Display(lines)];
    }
    let intervals = roots
        .proved
        .solutions
        .iter()
        .filter_map(|solution| match &solution.root {
            Root::Isolated(poly, root) if *poly == factor.poly => {
                Some(root.between_decimals(digits))
            }
            _ => None,
        });
    let shown = |end| super::verdict::interval_end(&end);
    let places: Vec<Text> = intervals
        .map(|[low, high]| text!["between ", shown(low), " and ", shown(high)])
        .collect();
    let words = match places.len() {
        _ if factor.poly.atoms().len() > 1 => {
            text![subject, " is 0 only where the answer below says."]
        }
        0 => text![
            subject,
            " gives no further solution, as Descartes' rule of signs shows."
        ],
        _ => text![
            subject,
            " is not quadratic, so we locate its roots by bisection. In the range it changes sign ",
            Text::listed(places, "and"),
            ", and Descartes' rule of signs shows that there is no other solution."
        ],
    };
    vec![Block::Paragraph(words)]
}

fn beyond_polynomials(poly: &Poly, roots: &Roots) -> Text {
    let (unknown, gap) = (&roots.unknown, plain(&poly.primitive().1.into()));
    if poly
        .atoms()
        .iter()
        .any(|atom| atom.is_radical() && atom.mentions(unknown))
        && !unknown.is_integer()
    {
        "Put the square root on one side and square, keeping only the roots at which the sides have the same sign."
            .into()
    } else if unknown.is_integer() {
        text![
            "So ",
            gap,
            " must be 0. Try the values of ",
            unknown,
            " in turn; after the first few, it keeps one sign."
        ]
    } else {
        text![
            "So ",
            gap,
            " must be 0, and comparing the sizes of its terms shows where that can happen."
        ]
    }
}
