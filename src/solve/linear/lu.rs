//! Sparse elimination over a field, a row at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::algebra::Value;
use crate::algebra::poly::limits::Held;
use crate::budget::{self, Work};

/// The entries of one row of a sparse matrix, with their columns.
pub type SparseRow<T> = Vec<(usize, T)>;

pub trait LuEntry: Clone {
    const ONE: Self;
    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    /// 1/(1 − self), the sum of all its powers.
    fn star(&self) -> Option<Self>;
    /// This plus each entry of `row` times its unknown.
    fn plus_row(&self, row: &[(usize, Self)], unknowns: &[Self]) -> Self;
}

/// The system x = Ax + b after elimination, for any b.
pub struct Lu<F> {
    /// What each equation takes from the earlier ones.
    lower: PackedRows<F>,
    /// One over each pivot.
    stars: Vec<F>,
    /// Each unknown in terms of the later ones.
    upper: PackedRows<F>,
}

/// Rows in one allocation.
struct PackedRows<F> {
    entries: SparseRow<F>,
    starts: Vec<usize>,
    held: Held,
}

impl<F> PackedRows<F> {
    fn new() -> PackedRows<F> {
        PackedRows {
            entries: Vec::new(),
            starts: vec![0],
            held: Held::default(),
        }
    }

    fn end_row(&mut self) {
        self.held
            .grow(size_of_val(&self.entries[self.starts[self.starts.len() - 1]..]) / 8);
        self.starts.push(self.entries.len());
    }

    fn row(&self, index: usize) -> &[(usize, F)] {
        &self.entries[self.starts[index]..self.starts[index + 1]]
    }
}

impl<F: LuEntry> Lu<F> {
    /// Eliminates the unknowns in order. `None` if a pivot is 0, or if `admit` turns an entry down.
    pub fn new(rows: &[SparseRow<F>], admit: impl Fn(&F) -> bool) -> Option<Lu<F>> {
        let mut lu = Lu {
            lower: PackedRows::new(),
            stars: Vec::with_capacity(rows.len()),
            upper: PackedRows::new(),
        };
        let mut work = Workspace {
            entries: vec![None; rows.len()],
            columns: BinaryHeap::new(),
        };
        for (index, row) in rows.iter().enumerate() {
            row.iter()
                .for_each(|(column, entry)| work.add(*column, entry.clone()));
            let mut star = F::ONE;
            while let Some((column, mut entry)) = work.take_first() {
                if column > index {
                    entry = entry.times(&star);
                }
                if !admit(&entry) {
                    return None;
                }
                match column.cmp(&index) {
                    std::cmp::Ordering::Less => {
                        let above = lu.upper.row(column);
                        budget::charge(20 + 4 * above.len() as Work);
                        above
                            .iter()
                            .for_each(|(later, chance)| work.add(*later, entry.times(chance)));
                        lu.lower.entries.push((column, entry));
                    }
                    std::cmp::Ordering::Equal => star = entry.star()?,
                    std::cmp::Ordering::Greater => lu.upper.entries.push((column, entry)),
                }
            }
            lu.stars.push(star);
            lu.lower.end_row();
            lu.upper.end_row();
        }
        Some(lu)
    }

    /// Solves for the constants `x`.
    pub fn solve(&self, mut x: Vec<F>) -> Vec<F> {
        budget::charge(3 * (self.lower.entries.len() + self.upper.entries.len()) as Work);
        for (index, star) in self.stars.iter().enumerate() {
            x[index] = x[index].plus_row(self.lower.row(index), &x).times(star);
        }
        for index in (0..x.len()).rev() {
            x[index] = x[index].plus_row(self.upper.row(index), &x);
        }
        x
    }
}

/// The row being eliminated.
struct Workspace<F> {
    entries: Vec<Option<F>>,
    columns: BinaryHeap<Reverse<usize>>,
}

impl<F: LuEntry> Workspace<F> {
    #[inline]
    fn add(&mut self, column: usize, amount: F) {
        match &mut self.entries[column] {
            Some(entry) => *entry = entry.plus(&amount),
            vacant => {
                *vacant = Some(amount);
                self.columns.push(Reverse(column));
            }
        }
    }

    fn take_first(&mut self) -> Option<(usize, F)> {
        let Reverse(column) = self.columns.pop()?;
        Some((column, self.entries[column].take()?))
    }
}

impl LuEntry for Value {
    const ONE: Value = Value::one();

    fn plus(&self, other: &Value) -> Value {
        self + other
    }

    fn times(&self, other: &Value) -> Value {
        self * other
    }

    fn star(&self) -> Option<Value> {
        (Value::one() - self).powi(-1)
    }

    fn plus_row(&self, row: &[(usize, Value)], unknowns: &[Value]) -> Value {
        let one = Value::one();
        let products = row
            .iter()
            .map(|(column, entry)| (entry, &unknowns[*column]))
            .chain([(&one, self)]);
        Value::sum_of_products(&products.collect::<smallvec::SmallVec<[_; 8]>>())
    }
}
