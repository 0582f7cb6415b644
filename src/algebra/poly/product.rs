//! Sums of products: the one loop behind `+`, `-` and `*`.
//!
//! A few terms are sorted, dense polynomials are added up on a `grid`, and the rest in a hash table (`sparse`).

use std::cmp::Reverse;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use smallvec::SmallVec;

use super::Poly;
use super::grid::{self, DenseGrid};
use super::limbs::{self, Limbs};
use super::limits::{self, MOST_WORDS};
use super::sparse::Monomials;
use crate::algebra::Int;
use crate::algebra::repr::{Exponents, KeyLayout};
use crate::budget::{self, Work};

/// The work for each word of a product of two long integers.
pub const LONG_PRODUCT_WORK: usize = 60;
/// The work of setting up any operation.
const OVERHEAD: Work = 300;
/// Up to this many products of terms, sorting them is quicker than setting up a grid or a table.
const FEW_PAIRS: usize = 24;

impl Poly {
    /// The sum of these products, with no polynomial made on the way.
    pub fn sum_of_products(products: &[(&Poly, &Poly)]) -> Poly {
        // The first of each pair is taken a term at a time, so it should be the narrow and short one.
        let rank = |poly: &Poly| (poly.0.coefficients.width, poly.term_count());
        let products: SmallVec<[(&Poly, &Poly); 4]> = (products.iter())
            .filter(|(a, b)| !a.is_zero() && !b.is_zero())
            .map(|&(a, b)| if rank(a) <= rank(b) { (a, b) } else { (b, a) })
            .collect();
        match products[..] {
            [] => return Poly::zero(),
            [(one, other)] | [(other, one)] if one.is_one() => return other.clone(),
            _ => budget::charge(OVERHEAD * products.len() as Work),
        }
        let (layout, degrees) = frame(&products);
        let width = width(&products);
        if degrees.is_empty() && products.iter().any(|(a, _)| a.0.coefficients.width > 1) {
            return of_integers(&products, width);
        }
        let pairs = products
            .iter()
            .map(|(a, b)| a.term_count() * b.term_count())
            .sum::<usize>();
        if let [(a, b)] = products[..]
            && a.term_count().min(b.term_count()) == 1
            && a.0.coefficients.width <= LONG_PRODUCT_WORK
        {
            let (term, other) = if a.term_count() == 1 { (a, b) } else { (b, a) };
            return times_term(other, term, layout, width);
        }
        if pairs <= FEW_PAIRS && width == 1 && layout.words == 1 {
            return in_words(&products, layout);
        }
        match DenseGrid::new(&layout, &degrees, (8 * pairs + 32).min(MOST_WORDS / width)) {
            Some(grid) => dense(&products, &grid, width),
            None => sparse(&products, layout, width),
        }
    }

    /// The product of these powers.
    pub fn product(powers: &[(Poly, u32)]) -> Poly {
        powers
            .iter()
            .fold(Poly::one(), |product, (base, exponent)| {
                &product * &base.pow(*exponent)
            })
    }

    pub fn scaled(&self, factor: &Int) -> Poly {
        if factor.is_one() {
            self.clone()
        } else {
            self * &Poly::constant(factor.clone())
        }
    }

    pub fn pow(&self, exponent: u32) -> Poly {
        if exponent <= 1 {
            return if exponent == 0 {
                Poly::one()
            } else {
                self.clone()
            };
        }
        self.check_power(exponent);
        let mut power = self.clone();
        for bit in (0..exponent.ilog2()).rev() {
            power = &power * &power;
            if exponent >> bit & 1 == 1 {
                power = &power * self;
            }
        }
        power
    }

    /// Refuses a power that would be too large, before any of it is computed.
    pub fn check_power(&self, exponent: u32) {
        let exponent = exponent as usize;
        let degrees = self
            .0
            .degrees
            .iter()
            .map(|&degree| limits::check_degree(u64::from(degree) * exponent as u64));
        let cells = degrees.fold(1usize, |cells, degree| {
            cells.saturating_mul(degree as usize + 1)
        });
        let choices =
            (1..self.term_count()).try_fold(1usize, |n, k| Some(n.checked_mul(exponent + k)? / k));
        let bits =
            (self.0.bits.saturating_sub(1) + self.term_count().max(1).ilog2() as usize) * exponent;
        limits::check_bits(bits);
        limits::check_size(
            cells.min(choices.unwrap_or(usize::MAX)),
            limbs::width_for(bits),
        );
    }
}

/// A layout that holds every product, and bounds on the degrees.
fn frame(products: &[(&Poly, &Poly)]) -> (Arc<KeyLayout>, Exponents) {
    let layout = KeyLayout::covering(products.iter().flat_map(|&(a, b)| [a, b]));
    let mut degrees = Exponents::from_elem(0, layout.atoms.len());
    for (a, b) in products {
        for ((most, a), b) in degrees
            .iter_mut()
            .zip(layout.degrees(a))
            .zip(layout.degrees(b))
        {
            *most = limits::check_degree(u64::from(a + b)).max(*most);
        }
    }
    (layout.fitted(&degrees), degrees)
}

/// A width that holds every coefficient of the sum.
fn width(products: &[(&Poly, &Poly)]) -> usize {
    let bits = products
        .iter()
        .map(|(a, b)| a.0.bits + b.0.bits)
        .max()
        .unwrap_or(0);
    let addends: usize = products
        .iter()
        .map(|(a, b)| a.term_count().min(b.term_count()))
        .sum();
    limits::check_bits(bits);
    limbs::width_for(bits + addends.ilog2() as usize + 1)
}

/// The work of multiplying all of `b` by one term of `a`.
fn row_work(a: &Poly, b: &Poly, width: usize) -> usize {
    b.term_count() * (a.0.coefficients.width * width + 1)
}

fn times_term(poly: &Poly, term: &Poly, layout: Arc<KeyLayout>, width: usize) -> Poly {
    limits::check_size(poly.term_count(), width + layout.words);
    budget::charge(3 * row_work(term, poly, width) as Work);
    let mut keys = poly.keys_in(&layout).into_owned();
    keys.iter_mut()
        .zip(term.keys_in(&layout).iter().cycle())
        .for_each(|(key, shift)| *key += shift);
    let mut cells = Limbs::zeros(poly.term_count(), width);
    limbs::scatter(
        &mut cells,
        0..,
        &poly.0.coefficients.resized(width),
        term.0.coefficients.cell(0),
    );
    Poly::assemble(layout, keys, cells)
}

/// For a few terms whose keys, and all sums of whose coefficients, fit in one word.
fn in_words(products: &[(&Poly, &Poly)], layout: Arc<KeyLayout>) -> Poly {
    let mut terms = SmallVec::<[(u64, u64); FEW_PAIRS]>::new();
    for (a, b) in products {
        let columns = b.keys_in(&layout);
        for (row, factor) in a.keys_in(&layout).iter().zip(&a.0.coefficients.words) {
            let cells = columns.iter().zip(&b.0.coefficients.words);
            terms.extend(cells.map(|(column, cell)| (row + column, factor.wrapping_mul(*cell))));
        }
    }
    terms.sort_unstable_by_key(|&(key, _)| Reverse(key));
    let total = |alike: &[(u64, u64)]| {
        (
            alike[0].0,
            alike
                .iter()
                .fold(0u64, |sum, term| sum.wrapping_add(term.1)),
        )
    };
    let mut keys = Vec::with_capacity(terms.len());
    let mut words = Vec::with_capacity(terms.len());
    for (key, sum) in terms
        .chunk_by(|a, b| a.0 == b.0)
        .map(total)
        .filter(|&(_, sum)| sum != 0)
    {
        keys.push(key);
        words.push(sum);
    }
    if keys.is_empty() {
        Poly::zero()
    } else {
        Poly::assemble(layout, keys, Limbs { width: 1, words })
    }
}

/// Long integers have quicker ways to multiply than a word at a time.
fn of_integers(products: &[(&Poly, &Poly)], width: usize) -> Poly {
    let work = |(a, b): &(&Poly, &Poly)| (a.words() * b.words()).min(width * LONG_PRODUCT_WORK);
    budget::charge(products.iter().map(work).sum::<usize>() as Work);
    Poly::constant(
        products
            .iter()
            .map(|(a, b)| a.leading_coefficient() * b.leading_coefficient())
            .sum(),
    )
}

fn dense(products: &[(&Poly, &Poly)], grid: &DenseGrid, width: usize) -> Poly {
    let slots: SmallVec<[_; 4]> = products
        .iter()
        .map(|(a, b)| (grid.slots(a), grid.slots(b)))
        .collect();
    let first = slots
        .iter()
        .map(|(rows, columns)| grid::lowest(rows) + grid::lowest(columns))
        .min()
        .unwrap_or(0);
    let last = slots
        .iter()
        .map(|(rows, columns)| (rows[0] + columns[0]) as usize)
        .max()
        .unwrap_or(0);
    budget::charge(((last - first) * (2 * width + 3)) as Work);
    let mut sums = Limbs::zeros(last - first + 1, width);
    for ((a, b), (rows, columns)) in products.iter().zip(&slots) {
        let count = grid::span(rows) + grid::span(columns) - 1;
        let packed_work = count * width * LONG_PRODUCT_WORK;
        if packed_work < a.term_count() * row_work(a, b, width) {
            budget::charge(packed_work as Work);
            let packed = grid::pack(rows, &a.0.coefficients, width)
                * grid::pack(columns, &b.0.coefficients, width);
            let start = grid::lowest(rows) + grid::lowest(columns) - first;
            limbs::scatter(
                &mut sums,
                start..,
                &grid::unpack(&packed, count, width),
                &[1],
            );
            continue;
        }
        let cells = b.0.coefficients.resized(width);
        for (row, factor) in rows.iter().zip(a.0.coefficients.cells()) {
            budget::charge(row_work(a, b, width) as Work);
            limbs::scatter(
                &mut sums,
                columns.iter().map(|column| (row + column) as usize - first),
                &cells,
                factor,
            );
        }
    }
    grid.collect(&sums, first)
}

fn sparse(products: &[(&Poly, &Poly)], layout: Arc<KeyLayout>, width: usize) -> Poly {
    let longest = products
        .iter()
        .map(|(a, b)| a.term_count().max(b.term_count()))
        .max()
        .unwrap_or(0);
    limits::check_size(longest, width + layout.words);
    let mut monomials = Monomials::new(layout.words, 2 * longest);
    let (mut sums, mut slots) = (Limbs::zeros(0, width), Vec::new());
    for (a, b) in products {
        let (columns, cells) = (b.keys_in(&layout), b.0.coefficients.resized(width));
        for (row, factor) in a
            .keys_in(&layout)
            .chunks_exact(layout.words)
            .zip(a.0.coefficients.cells())
        {
            budget::charge((row_work(a, b, width) + 20 * b.term_count()) as Work);
            slots.clear();
            slots.extend(
                columns
                    .chunks_exact(layout.words)
                    .map(|column| monomials.slot_of_product(row, column)),
            );
            limits::check_size(monomials.count(), width + layout.words);
            sums.words.resize(monomials.count() * width, 0);
            limbs::scatter(&mut sums, slots.iter().copied(), &cells, factor);
        }
    }
    monomials.collect(layout, &sums)
}

impl Add for &Poly {
    type Output = Poly;
    fn add(self, other: &Poly) -> Poly {
        let one = Poly::one();
        Poly::sum_of_products(&[(&one, self), (&one, other)])
    }
}

impl Sub for &Poly {
    type Output = Poly;
    fn sub(self, other: &Poly) -> Poly {
        Poly::sum_of_products(&[(&Poly::one(), self), (&Poly::constant(Int::NEG_ONE), other)])
    }
}

impl Mul for &Poly {
    type Output = Poly;
    fn mul(self, other: &Poly) -> Poly {
        Poly::sum_of_products(&[(self, other)])
    }
}

impl Neg for &Poly {
    type Output = Poly;
    fn neg(self) -> Poly {
        budget::charge(OVERHEAD + 3 * self.words() as Work);
        let mut cells = self
            .0
            .coefficients
            .resized(limbs::width_for(self.0.bits + 1))
            .into_owned();
        cells
            .words
            .chunks_exact_mut(cells.width)
            .for_each(limbs::negate);
        Poly::assemble(self.0.layout.clone(), self.0.keys.clone(), cells)
    }
}
