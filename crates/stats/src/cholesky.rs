//! Solving small symmetric systems.

use multiversion::multiversion;

/// A pivot that has shrunk to this share of its diagonal entry is taken as zero.
const SINGULAR: f64 = 1e-12;

/// The factor L of a positive semi-definite matrix L Lᵀ. An unknown that depends on the earlier ones is held at 0.
#[derive(Debug, Clone)]
pub struct Cholesky {
    rows: Vec<Vec<f64>>,
}

impl Cholesky {
    /// Factors the matrix of this size whose lower triangle is `entry(row, column)`.
    pub fn new(size: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut factor = Self { rows: Vec::with_capacity(size) };
        for index in 0..size {
            let mut row = factor.forward((0..index).map(|column| entry(index, column)).collect());
            let diagonal = entry(index, index);
            let pivot = diagonal - dot(&row, &row);
            row.push(if pivot > SINGULAR * diagonal { pivot.sqrt() } else { 0.0 });
            factor.rows.push(row);
        }
        factor
    }

    /// The x for which L x is `right`.
    pub fn forward(&self, mut right: Vec<f64>) -> Vec<f64> {
        for (index, row) in self.rows.iter().enumerate() {
            right[index] = divide_by_pivot(right[index] - dot(&row[..index], &right[..index]), row[index]);
        }
        right
    }

    /// The X for which L X is `right`, both by rows.
    pub fn forward_rows(&self, right: &[Vec<f64>]) -> Vec<Vec<f64>> {
        forward_rows(&self.rows, right)
    }

    /// The x for which the matrix times x is `right`.
    pub fn solve(&self, right: Vec<f64>) -> Vec<f64> {
        self.backward(self.forward(right))
    }

    /// Turns a vector into the x for which Lᵀ x is that vector.
    pub fn backward(&self, mut solution: Vec<f64>) -> Vec<f64> {
        for (index, row) in self.rows.iter().enumerate().rev() {
            let value = divide_by_pivot(solution[index], row[index]);
            for (earlier, weight) in solution[..index].iter_mut().zip(row) {
                *earlier -= weight * value;
            }
            solution[index] = value;
        }
        solution
    }

    /// The diagonal of L, without its zeros. There are as many as the matrix has rank.
    pub fn pivots(&self) -> impl Iterator<Item = f64> {
        self.rows.iter().filter_map(|row| row.last().copied()).filter(|&pivot| pivot > 0.0)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn forward_rows(factor: &[Vec<f64>], rows: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut solved: Vec<Vec<f64>> = Vec::with_capacity(rows.len());
    for (index, (entries, row)) in factor.iter().zip(rows).enumerate() {
        let mut row = row.clone();
        // Four rows at a time, since loading and storing `row` costs more than the arithmetic.
        let (fours, rest) = solved.as_chunks::<4>();
        let (entry_fours, entry_rest) = entries[..index].as_chunks::<4>();
        for ([a, b, c, d], [p, q, r, s]) in fours.iter().zip(entry_fours) {
            for ((((value, a), b), c), d) in row.iter_mut().zip(a).zip(b).zip(c).zip(d) {
                *value -= (p * a + q * b) + (r * c + s * d);
            }
        }
        for (earlier, entry) in rest.iter().zip(entry_rest) {
            for (value, earlier) in row.iter_mut().zip(earlier) {
                *value -= entry * earlier;
            }
        }
        let scale = divide_by_pivot(1.0, entries[index]);
        for value in row.iter_mut() {
            *value *= scale;
        }
        solved.push(row);
    }
    solved
}

fn divide_by_pivot(value: f64, pivot: f64) -> f64 {
    if pivot > 0.0 { value / pivot } else { 0.0 }
}

/// The dot product, summed in four fixed lanes so that it vectorises and still rounds the same everywhere.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a_blocks, a_rest) = a.as_chunks::<4>();
    let (b_blocks, b_rest) = b.as_chunks::<4>();
    let mut lanes = [0.0; 4];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        lanes = [lanes[0] + a[0] * b[0], lanes[1] + a[1] * b[1], lanes[2] + a[2] * b[2], lanes[3] + a[3] * b[3]];
    }
    a_rest.iter().zip(b_rest).fold((lanes[0] + lanes[2]) + (lanes[1] + lanes[3]), |sum, (a, b)| sum + a * b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_singular_system_is_solved_with_its_spare_unknown_at_zero() {
        let matrix = [[4.0, 2.0, 6.0], [2.0, 5.0, 7.0], [6.0, 7.0, 13.0]];
        let factor = Cholesky::new(3, |row, column| matrix[row][column]);
        assert_eq!((factor.solve(vec![8.0, 12.0, 20.0]), factor.pivots().count()), (vec![1.0, 2.0, 0.0], 2));
    }
}
