//! Gaussian elimination for small dense matrices of values.
//!
//! A chain's large sparse systems are in `solve::linear`. The counter method's are in `solve::counter::linear`, since
//! they may be underdetermined and may have pivots that divide 0.

use crate::algebra::Value;

/// Makes the leading square of `rows` triangular, with 1 on its diagonal. Returns numbers whose product is its
/// determinant, or `None` if that is 0.
fn triangulate(rows: &mut [Vec<Value>]) -> Option<Vec<Value>> {
    let (one, mut pivots) = (Value::one(), Vec::new());
    for column in 0..rows.len() {
        let candidates = (column..rows.len()).filter(|&row| !rows[row][column].is_zero());
        let simplest = candidates.min_by_key(|&row| rows[row][column].words())?;
        rows.swap(column, simplest);
        let lead = &rows[column][column];
        pivots.push(if simplest == column {
            lead.clone()
        } else {
            -lead
        });
        let inverse = one.checked_div(lead)?;
        let pivot: Vec<Value> = rows[column].iter().map(|entry| entry * &inverse).collect();
        for row in &mut rows[column + 1..] {
            let factor = -&row[column];
            for (entry, above) in row.iter_mut().zip(&pivot).skip(column + 1) {
                *entry = Value::sum_of_products(&[(&one, entry), (&factor, above)]);
            }
        }
        rows[column] = pivot;
    }
    Some(pivots)
}

/// Solves a square system whose rows end in their right sides. `None` if it is singular.
pub fn solve(mut rows: Vec<Vec<Value>>) -> Option<Vec<Value>> {
    let size = triangulate(&mut rows)?.len();
    let mut values = vec![Value::zero(); size];
    for (index, row) in rows.iter().enumerate().rev() {
        let later: Vec<_> = row.iter().zip(&values).skip(index + 1).collect();
        values[index] = &row[size] - Value::sum_of_products(&later);
    }
    Some(values)
}

/// It is given as 0, too, if a pivot divides 0.
pub fn determinant(mut rows: Vec<Vec<Value>>) -> Value {
    triangulate(&mut rows).map_or_else(Value::zero, |pivots| pivots.into_iter().product())
}

#[test]
fn a_system_is_solved_unless_it_is_singular() {
    let p = Value::from(crate::algebra::Symbol::real("p"));
    let regular = vec![
        vec![0.into(), p.clone(), p.clone()],
        vec![2.into(), 4.into(), 0.into()],
    ];
    assert_eq!(solve(regular.clone()), Some(vec![(-2).into(), 1.into()]));
    assert_eq!(determinant(regular), &p * Value::from(-2));
    let singular = vec![
        vec![1.into(), p.clone(), 1.into()],
        vec![p.clone(), &p * &p, 0.into()],
    ];
    assert_eq!(solve(singular), None);
}
