//! Linear constraints, by Fourier–Motzkin elimination (Fourier, 1826; Motzkin, 1936).
//!
//! An atom is eliminated by pairing each of its lower bounds with each upper bound. A system has no solution if that
//! ends in a false inequality between numbers. Inequalities in whole numbers are rounded on the way, which finds more
//! contradictions, though not all.

use num_integer::Integer;
use num_traits::Signed;
use smallvec::SmallVec;

use super::Signs;
use super::constraint::Fact;
use crate::algebra::{Atom, Int, Poly};
use crate::budget::{Work, charge};
use crate::sort::Arrange;

/// Past this many, new inequalities are dropped, which loses only sharpness.
const MOST_ROWS: usize = 400;
const MOST_EXCLUSIONS: usize = 10;

/// Σ coefficient · atom + constant ≥ 0, or > 0 if strict.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Inequality {
    /// In the order of the atoms.
    terms: SmallVec<[(Atom, Int); 3]>,
    constant: Int,
    strict: bool,
}

impl Inequality {
    fn of(poly: &Poly) -> Option<Inequality> {
        let mut row = Inequality {
            terms: SmallVec::new(),
            constant: Int::ZERO,
            strict: false,
        };
        for (coefficient, atom) in poly.linear_terms()? {
            match atom {
                None => row.constant = coefficient,
                Some(atom) => row.terms.push((atom.clone(), coefficient)),
            }
        }
        Some(row)
    }

    fn atoms(&self) -> impl Iterator<Item = &Atom> {
        self.terms.iter().map(|(atom, _)| atom)
    }

    fn coefficient(&self, atom: &Atom) -> Option<&Int> {
        self.terms
            .iter()
            .find(|(own, _)| own == atom)
            .map(|(_, coefficient)| coefficient)
    }

    /// The inequality that the row's sum, times `sign`, is at least (or above) 0.
    fn directed(&self, sign: i8, strict: bool) -> Inequality {
        let terms = self
            .terms
            .iter()
            .map(|(atom, coefficient)| (atom.clone(), coefficient * sign))
            .collect();
        Inequality {
            terms,
            constant: &self.constant * sign,
            strict,
        }
        .tightened()
    }

    fn tightened(mut self) -> Inequality {
        let gcd = |a: Int, b: &Int| {
            if a.is_one() || b.is_one() {
                Int::ONE
            } else {
                Integer::gcd(&a, b)
            }
        };
        let mut divisor = self
            .terms
            .iter()
            .fold(Int::ZERO, |divisor, (_, coefficient)| {
                gcd(divisor, coefficient)
            });
        if divisor.is_zero() {
            return self;
        }
        if self.atoms().all(Atom::is_integer) {
            self.constant -= u8::from(std::mem::take(&mut self.strict));
        } else {
            divisor = gcd(divisor, &self.constant);
        }
        if !divisor.is_one() {
            self.terms
                .iter_mut()
                .for_each(|(_, coefficient)| *coefficient /= &divisor);
            self.constant = self.constant.div_floor(&divisor);
        }
        self
    }

    fn is_false(&self) -> bool {
        self.terms.is_empty()
            && (self.constant.is_negative() || (self.strict && self.constant.is_zero()))
    }

    /// What this lower bound on `atom` and that upper bound imply without it.
    fn combined(&self, upper: &Inequality, atom: &Atom) -> Option<Inequality> {
        charge(300 * (self.terms.len() + upper.terms.len()) as Work);
        let (mine, theirs) = (-upper.coefficient(atom)?, self.coefficient(atom)?);
        let mut terms: SmallVec<[_; 3]> = self
            .terms
            .iter()
            .map(|(atom, c)| (atom.clone(), c * &mine))
            .collect();
        for (atom, coefficient) in &upper.terms {
            match terms.binary_search_by(|(own, _)| own.cmp(atom)) {
                Ok(place) => terms[place].1 += coefficient * theirs,
                Err(place) => terms.insert(place, (atom.clone(), coefficient * theirs)),
            }
        }
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        let constant = &self.constant * mine + &upper.constant * theirs;
        Some(
            Inequality {
                terms,
                constant,
                strict: self.strict || upper.strict,
            }
            .tightened(),
        )
    }

    fn fact(&self) -> Fact {
        let terms = self
            .terms
            .iter()
            .map(|(atom, coefficient)| (coefficient.clone(), vec![(atom.clone(), 1)]));
        let poly = Poly::from_terms(terms.chain([(self.constant.clone(), Vec::new())]));
        Fact {
            poly,
            signs: Signs {
                zero: !self.strict,
                ..Signs::POSITIVE
            },
        }
    }
}

pub fn is_linear(poly: &Poly) -> bool {
    poly.linear_terms().is_some()
}

/// The linear facts of a domain.
#[derive(Clone, Debug, Default)]
pub struct LinearSystem {
    rows: Vec<Inequality>,
    /// Sums that are not 0.
    exclusions: Vec<Inequality>,
}

impl LinearSystem {
    pub fn new(facts: &[Fact]) -> LinearSystem {
        let mut system = LinearSystem::default();
        for fact in facts {
            if let Some(row) = Inequality::of(&fact.poly) {
                system.add(row, fact.signs);
            }
        }
        system
    }

    fn add(&mut self, row: Inequality, signs: Signs) {
        if !signs.negative {
            self.rows.push(row.directed(1, !signs.zero));
        }
        if !signs.positive {
            self.rows.push(row.directed(-1, !signs.zero));
        }
        if signs == Signs::NONZERO && self.exclusions.len() < MOST_EXCLUSIONS {
            self.exclusions.push(row);
        }
    }

    pub fn is_empty(&self) -> bool {
        contradictory(self.rows.clone(), &self.exclusions)
    }

    /// `None` if `poly` is not linear.
    pub fn signs(&self, poly: &Poly) -> Option<Signs> {
        let row = Inequality::of(poly)?;
        let near = self.around(&row);
        let possible = |signs: &Signs| {
            let mut system = near.clone();
            system.add(row.clone(), *signs);
            !contradictory(system.rows, &system.exclusions)
        };
        Some(
            Signs::ANY
                .each()
                .map(Signs::from)
                .filter(possible)
                .collect(),
        )
    }

    /// The part of the system that is linked to the atoms of `row`.
    fn around(&self, row: &Inequality) -> LinearSystem {
        let mut linked: Atoms<'_> = row.atoms().collect();
        let touches =
            |row: &Inequality, linked: &Atoms<'_>| row.atoms().any(|atom| linked.contains(&atom));
        loop {
            charge(100 * self.rows.len() as Work);
            let known = linked.len();
            for row in self.rows.iter().chain(&self.exclusions) {
                if touches(row, &linked) {
                    include(&mut linked, row);
                }
            }
            if linked.len() == known {
                let near = |rows: &[Inequality]| {
                    rows.iter()
                        .filter(|row| touches(row, &linked))
                        .cloned()
                        .collect()
                };
                return LinearSystem {
                    rows: near(&self.rows),
                    exclusions: near(&self.exclusions),
                };
            }
        }
    }

    /// Turns each `≠` whose one side is impossible into an inequality.
    pub fn sharpen(&mut self) {
        let open = |system: &LinearSystem, row: &Inequality, sign: i8| {
            let mut rows = system.around(row).rows;
            rows.push(row.directed(sign, true));
            !contradictory(rows, &[])
        };
        while let Some((place, sign)) = (0..self.exclusions.len())
            .flat_map(|place| [(place, 1), (place, -1)])
            .find(|&(place, sign)| !open(self, &self.exclusions[place], sign))
        {
            let row = self.exclusions.remove(place);
            self.rows.push(row.directed(-sign, true));
        }
    }

    /// Inequalities that bound each atom by those before it, given the atoms from last to first.
    pub fn triangular(&self, order: &[Atom]) -> Vec<Fact> {
        let (mut rows, mut facts) = (self.rows.clone(), Vec::new());
        for atom in order {
            rows = strongest(rows);
            facts.extend(
                rows.iter()
                    .filter(|row| row.coefficient(atom).is_some())
                    .map(Inequality::fact),
            );
            rows = eliminate(rows, atom);
        }
        facts
    }
}

type Atoms<'a> = SmallVec<[&'a Atom; 8]>;

/// Adds the row's atoms to those that are listed in order.
fn include<'a>(atoms: &mut Atoms<'a>, row: &'a Inequality) {
    for atom in row.atoms() {
        if !atoms.contains(&atom) {
            atoms.insert(atoms.partition_point(|known| *known < atom), atom);
        }
    }
}

fn contradictory(rows: Vec<Inequality>, exclusions: &[Inequality]) -> bool {
    let Some((first, rest)) = exclusions.split_first() else {
        return has_no_solution(rows);
    };
    let side_fails =
        |sign| contradictory([&rows[..], &[first.directed(sign, true)]].concat(), rest);
    has_no_solution(rows.clone()) || [1, -1].into_iter().all(side_fails)
}

fn has_no_solution(mut rows: Vec<Inequality>) -> bool {
    loop {
        if rows.iter().any(Inequality::is_false) {
            return true;
        }
        rows = strongest(rows);
        let mut atoms = Atoms::new();
        rows.iter().for_each(|row| include(&mut atoms, row));
        charge(100 * (rows.len() * (atoms.len() + 2)) as Work);
        let Some(atom) = atoms
            .into_iter()
            .min_by_key(|atom| cost(&rows, atom))
            .cloned()
        else {
            return false;
        };
        rows = eliminate(rows, &atom);
    }
}

/// Real atoms go first, and then whole ones with coefficients of ±1, whose elimination loses nothing.
fn cost(rows: &[Inequality], atom: &Atom) -> (bool, bool, usize) {
    // For the upper bounds and for the lower.
    let (mut counts, mut units) = ([0; 2], [true; 2]);
    for coefficient in rows.iter().filter_map(|row| row.coefficient(atom)) {
        let side = usize::from(coefficient.is_positive());
        counts[side] += 1;
        units[side] &= coefficient.abs().is_one();
    }
    (
        atom.is_integer(),
        units == [false; 2],
        counts[0] * counts[1],
    )
}

fn eliminate(mut rows: Vec<Inequality>, atom: &Atom) -> Vec<Inequality> {
    let bounds: Vec<Inequality> = rows
        .extract_if(.., |row| row.coefficient(atom).is_some())
        .collect();
    let side = |is_lower: bool| {
        bounds
            .iter()
            .filter(move |row| row.coefficient(atom).is_some_and(Int::is_positive) == is_lower)
    };
    let implied =
        side(true).flat_map(|low| side(false).filter_map(move |high| low.combined(high, atom)));
    rows.extend(implied.take(MOST_ROWS.saturating_sub(rows.len())));
    rows
}

/// Of rows that differ only in their constants, keeps the one that says most.
fn strongest(mut rows: Vec<Inequality>) -> Vec<Inequality> {
    rows.arrange_by(|a, b| {
        (&a.terms, &a.constant, !a.strict).cmp(&(&b.terms, &b.constant, !b.strict))
    });
    rows.dedup_by(|later, earlier| later.terms == earlier.terms);
    rows
}
