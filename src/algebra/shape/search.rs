//! One search for a short form: a product, or a sum of simpler values.

use std::collections::BTreeMap;
use std::rc::Rc;

use num_traits::Signed;

use super::blocks::{Stripped, count_lines};
use super::form::Form;
use super::grouping::{grouped, is_special};
use super::power_product::{PowerProduct, is_number};
use super::{Shaper, rebase};
use crate::algebra::atom::{AtomKind, Factored, lone_atom};
use crate::algebra::{Atom, Domain, Expr, Int, Poly, Rational, Signs, Value, engine};
use crate::budget::{self, Work};

/// The work allowed for factoring one polynomial.
const FACTOR_WORK: Work = 4_000_000;
/// A value is split into at most this many parts.
const MOST_PARTS: usize = 8;
/// What it costs to split one fraction into several.
const SPLIT_PENALTY: i64 = 2;

type Factors = (Int, Vec<(Poly, u32)>);

/// What a value is split by.
enum Split {
    /// Powers and functions, as is natural.
    Special,
    /// The powers of one symbol.
    Symbol,
    /// A number taken out, which must save a fifth of the length, or two if it is negative.
    Number,
}

pub struct FormSearch<'a> {
    pub shaper: &'a Shaper,
    /// The factors that the value itself divides by.
    divisors: Vec<Value>,
    factorings: BTreeMap<Poly, Factors>,
    forms: BTreeMap<(Value, u8), Form>,
    inners: BTreeMap<Value, Expr>,
    terms: BTreeMap<Atom, Expr>,
    blocks: BTreeMap<Vec<Atom>, Rc<[Poly]>>,
    pub sums: BTreeMap<Value, Form>,
    pub written_blocks: BTreeMap<Poly, Form>,
}

impl<'a> FormSearch<'a> {
    pub fn new(shaper: &'a Shaper, value: &Value) -> FormSearch<'a> {
        let (factorings, forms, inners, terms, blocks, sums, written_blocks) = Default::default();
        let mut search = FormSearch {
            shaper,
            divisors: Vec::new(),
            factorings,
            forms,
            inners,
            terms,
            blocks,
            sums,
            written_blocks,
        };
        let below = search
            .factored(value)
            .factors
            .into_iter()
            .filter(|(_, times)| *times < 0);
        search.divisors = below.map(|(factor, _)| factor.into()).collect();
        search
    }

    /// The best formula with sums split `depth` times over.
    pub fn expr(&mut self, value: &Value, depth: u8) -> Expr {
        let form = self.form(value, depth);
        // A surd takes either sign, as in (1 - sqrt(5))/2.
        let symbolic = |sum: &Expr| self.shaper.value_of(sum).filter(|sum| !is_number(sum));
        form.write(&|sum| symbolic(sum).map_or(Signs::ANY, |sum| self.shaper.facts.side(&sum)))
    }

    /// A base, an exponent or an argument.
    pub fn inner(&mut self, value: &Value) -> Expr {
        if let Some(x) = value.as_rational() {
            return Expr::number(x);
        }
        if let Some(known) = self.inners.get(value) {
            return known.clone();
        }
        let expr = self.expr(value, 1);
        self.inners.insert(value.clone(), expr.clone());
        expr
    }

    /// The term of a series, in a form for the range of its index.
    pub fn term_inside(&mut self, series: &Atom, term: &Value, domain: Domain) -> Expr {
        if let Some(known) = self.terms.get(series) {
            return known.clone();
        }
        let expr = FormSearch::new(&self.shaper.on(&domain), term).expr(term, 1);
        self.terms.insert(series.clone(), expr.clone());
        expr
    }

    pub fn factored(&mut self, value: &Value) -> Factored {
        Factored::by(value, |poly| self.factors(poly))
    }

    /// Likely factors are tried first: they are cheap, and the engine may miss them among several atoms.
    fn factors(&mut self, poly: &Poly) -> Factors {
        if let Some(known) = self.factorings.get(poly) {
            return known.clone();
        }
        let lines = if poly.term_count() > 3 {
            count_lines(poly.atoms())
        } else {
            Vec::new()
        };
        let Stripped {
            number,
            blocks,
            core,
        } = Stripped::of(poly, &[&self.blocks(poly.atoms())[..], &lines].concat());
        let whole = || (Int::ONE, vec![(core.clone(), 1)]);
        let (unit, mut pieces) =
            budget::attempt(FACTOR_WORK, || engine::factor(&core)).unwrap_or_else(|_| whole());
        pieces.extend(
            blocks
                .into_iter()
                .map(|(block, times)| (block, times as u32)),
        );
        self.factorings
            .entry(poly.clone())
            .or_insert((number * unit, pieces))
            .clone()
    }

    pub fn blocks(&mut self, atoms: &[Atom]) -> Rc<[Poly]> {
        self.blocks
            .entry(atoms.to_vec())
            .or_insert_with(|| self.shaper.blocks(atoms).into())
            .clone()
    }

    pub fn term(&mut self, value: &Value) -> PowerProduct {
        PowerProduct::of(&self.factored(value))
    }

    pub fn is_nonzero(&self, factor: &Value) -> bool {
        let numerator = factor.numerator();
        match lone_atom(&numerator).map(Atom::kind) {
            Some(AtomKind::Power(base, _)) => self.may_divide(base),
            _ => self.may_divide(factor),
        }
    }

    pub fn may_divide(&self, factor: &Value) -> bool {
        self.divisors.contains(factor) || self.shaper.facts.is_nonzero(factor)
    }

    pub fn form(&mut self, value: &Value, depth: u8) -> Form {
        if let Some(x) = value.as_rational() {
            return Form::number(x);
        }
        let key = (value.clone(), depth);
        if let Some(known) = self.forms.get(&key) {
            return known.clone();
        }
        let value = &rebase::shortest(self.shaper, value);
        let mut best = self.product(value);
        if let Some(offered) = self.offered(value) {
            best = offered.or(best);
        }
        if depth > 0 && best.cost() > 5 {
            let unsplit = best.cost();
            for (parts, split) in self.splits(value) {
                let mut parts: Vec<Form> = parts
                    .iter()
                    .map(|part| self.form(part, depth - 1))
                    .collect();
                if parts.iter().any(Form::is_fraction) {
                    parts.sort_by_key(|part| !part.factors.is_empty());
                }
                let penalty = match split {
                    Split::Special => -1,
                    Split::Symbol => SPLIT_PENALTY * (parts.len() as i64 - 1),
                    Split::Number if parts[0].number.is_negative() => unsplit * 2 / 5,
                    Split::Number => SPLIT_PENALTY.max(unsplit / 5),
                };
                let (open, closed) = (Form::sum(parts.clone()), Form::factored_sum(&parts));
                best = best.or(open.or(closed).penalised(penalty));
            }
        }
        self.forms.insert(key, best.clone());
        best
    }

    /// The offered form or name of the value or of its negative, unless it divides by what it must not.
    pub fn offered(&self, value: &Value) -> Option<Form> {
        let lookup = |value: &Value| {
            let divides = |part: &Expr| matches!(part, Expr::Quotient(..) | Expr::Power(..));
            let safe = |form: &&Expr| !form.any(&divides) || self.shaper.is_defined(form);
            self.shaper
                .offers
                .get(value)
                .filter(safe)
                .cloned()
                .map(Form::written)
        };
        lookup(value).or_else(|| Some(lookup(&-value)?.negated()))
    }

    fn product(&mut self, value: &Value) -> Form {
        let term = self.term(value);
        let variants = self.variants(term);
        let forms = variants.iter().map(|term| {
            budget::charge(2000);
            self.layout(term)
        });
        forms
            .reduce(Form::or)
            .unwrap_or_else(|| Form::written(super::plain(value)))
    }

    /// Ways to write the value as a sum.
    fn splits(&mut self, value: &Value) -> Vec<(Vec<Value>, Split)> {
        let (top, bottom) = (value.numerator(), value.denominator());
        let sums_below = self
            .factored(value)
            .factors
            .into_iter()
            .filter(|(f, times)| *times < 0 && f.term_count() > 1);
        let tied: Vec<Atom> = sums_below
            .flat_map(|(factor, _)| factor.atoms().to_vec())
            .collect();
        let by = |picked: &dyn Fn(&Atom) -> bool| -> Option<Vec<Value>> {
            let groups = Some(grouped(&top, picked))
                .filter(|groups| (2..=MOST_PARTS).contains(&groups.len()))?;
            let part = |(monomial, rest): (Value, Poly)| {
                (monomial * Value::from(rest)).checked_div(&bottom.clone().into())
            };
            groups.into_iter().map(part).collect()
        };
        let mut found = Vec::new();
        found.extend(
            by(&|atom| is_special(atom) && !tied.contains(atom))
                .map(|parts| (parts, Split::Special)),
        );
        if !bottom.is_constant() && !Stripped::of(&top, &self.blocks(top.atoms())).is_term() {
            for atom in top.atoms().iter().filter(|atom| !tied.contains(atom)) {
                let cancels = |parts: &Vec<Value>| {
                    parts.len() <= 3
                        && parts
                            .iter()
                            .any(|part| part.denominator().primitive().1 != bottom.primitive().1)
                };
                found.extend(
                    by(&|other| other == atom)
                        .filter(cancels)
                        .map(|parts| (parts, Split::Symbol)),
                );
            }
            found.extend(whole_parts(&top, &bottom).into_iter().map(|whole| {
                let rest = value - &whole;
                (vec![whole, rest], Split::Number)
            }));
        }
        let mut seen = Vec::new();
        found.retain(|(parts, _)| {
            let new = !seen.contains(parts);
            seen.push(parts.clone());
            new
        });
        found
    }
}

impl Shaper {
    fn is_defined(&self, form: &Expr) -> bool {
        let spelt = form.replace(&|part| match part {
            Expr::Symbol(name) => self.names.symbols.get(name).map(super::plain),
            _ => None,
        });
        self.facts.defines(&spelt)
    }
}

/// Numbers that might be taken out of a fraction: 1, and the ratio of the leading terms.
fn whole_parts(top: &Poly, bottom: &Poly) -> Vec<Value> {
    let mut found = vec![Value::one()];
    if let (Some((a, above)), Some((b, below))) = (top.terms().first(), bottom.terms().first())
        && above == below
        && a != b
    {
        found.push(Rational::new(a.clone(), b.clone()).into());
    }
    found
}
