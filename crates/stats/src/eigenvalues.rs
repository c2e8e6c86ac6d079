//! The eigenvalues of a symmetric matrix: Householder's reflections, and then the QL method with implicit shifts.

use multiversion::multiversion;

const LANES: usize = 16;
const MOST_SWEEPS: usize = 60;

/// In no order. Row `i` of `lower` holds the entries up to the diagonal.
pub fn of_symmetric(lower: Vec<Vec<f64>>) -> Vec<f64> {
    let (mut diagonal, mut beside) = tridiagonal(lower);
    for first in 0..diagonal.len() {
        for _ in 0..MOST_SWEEPS {
            let is_negligible = |&at: &usize| {
                beside[at].abs() <= f64::EPSILON * (diagonal[at].abs() + diagonal[at + 1].abs()).max(1e-3)
            };
            let last = (first..diagonal.len() - 1).find(is_negligible).unwrap_or(diagonal.len() - 1);
            if last == first {
                break;
            }
            sweep(&mut diagonal[first..=last], &mut beside[first..=last]);
        }
    }
    diagonal
}

/// The diagonal, and the entries beside it with a 0 at the end.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn tridiagonal(mut lower: Vec<Vec<f64>>) -> (Vec<f64>, Vec<f64>) {
    let mut diagonal = vec![0.0; lower.len()];
    let mut beside = vec![0.0; lower.len()];
    while let Some(mut normal) = lower.pop() {
        let size = lower.len();
        diagonal[size] = normal.pop().unwrap_or_default();
        let length = dot(&normal, &normal).sqrt();
        if length < 1e-100 {
            continue;
        }
        beside[size - 1] = -length.copysign(normal[size - 1]);
        normal[size - 1] -= beside[size - 1];
        let half_square = dot(&normal, &normal) / 2.0;

        let mut image = vec![0.0; size];
        for (index, row) in lower.iter().enumerate() {
            let factor = normal[index];
            for (sum, entry) in image[..index].iter_mut().zip(row) {
                *sum += entry * factor;
            }
            image[index] += dot(row, &normal[..=index]);
        }
        let along = dot(&normal, &image) / (2.0 * half_square);
        for (entry, own) in image.iter_mut().zip(&normal) {
            *entry = (*entry - along * own) / half_square;
        }
        for (index, row) in lower.iter_mut().enumerate() {
            let [own_normal, own_image] = [normal[index], image[index]];
            for ((entry, normal), image) in row.iter_mut().zip(&normal).zip(&image) {
                *entry -= own_normal * image + own_image * normal;
            }
        }
    }
    (diagonal, beside)
}

#[inline(always)]
fn dot(first: &[f64], second: &[f64]) -> f64 {
    let (first_chunks, first_rest) = first.as_chunks::<LANES>();
    let (second_chunks, second_rest) = second.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (first, second) in first_chunks.iter().zip(second_chunks) {
        for lane in 0..LANES {
            sums[lane] += first[lane] * second[lane];
        }
    }
    sums.iter().sum::<f64>() + first_rest.iter().zip(second_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// One step towards a 0 beside the first entry of the diagonal, with Wilkinson's shift.
fn sweep(diagonal: &mut [f64], beside: &mut [f64]) {
    let last = diagonal.len() - 1;
    let slope = (diagonal[1] - diagonal[0]) / (2.0 * beside[0]);
    let mut carried = diagonal[last] - diagonal[0] + beside[0] / (slope + slope.hypot(1.0).copysign(slope));
    let mut sine = 1.0;
    let mut cosine = 1.0;
    let mut moved = 0.0;
    for at in (0..last).rev() {
        let bulge = sine * beside[at];
        let kept = cosine * beside[at];
        let radius = (bulge * bulge + carried * carried).sqrt();
        beside[at + 1] = radius;
        if radius == 0.0 {
            diagonal[at + 1] -= moved;
            beside[last] = 0.0;
            return;
        }
        sine = bulge / radius;
        cosine = carried / radius;
        let lower = diagonal[at + 1] - moved;
        let turned = (diagonal[at] - lower) * sine + 2.0 * cosine * kept;
        moved = sine * turned;
        diagonal[at + 1] = lower + moved;
        carried = cosine * turned - kept;
    }
    diagonal[0] -= moved;
    beside[0] = carried;
    beside[last] = 0.0;
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted_eigenvalues(size: usize, entry: impl Fn(usize, usize) -> f64) -> Vec<f64> {
        let lower = (0..size).map(|row| (0..=row).map(|column| entry(row, column)).collect()).collect();
        crate::summary::sorted(&of_symmetric(lower))
    }

    #[test]
    fn the_matrix_of_minima_has_its_known_eigenvalues() {
        for size in [1, 2, 7, 50] {
            let found = sorted_eigenvalues(size, |_, column| column as f64 + 1.0);
            for (index, found) in found.into_iter().rev().enumerate() {
                let angle = (2 * index + 1) as f64 * std::f64::consts::PI / (4 * size + 2) as f64;
                assert!((found * 4.0 * angle.sin().powi(2) - 1.0).abs() < 1e-10, "{size} {index}");
            }
        }
    }

    #[test]
    fn blocks_of_ones_give_their_sizes_and_zeros() {
        let found = sorted_eigenvalues(60, |row, column| f64::from(row % 3 == column % 3));
        assert!(found[..57].iter().all(|value| value.abs() < 1e-10));
        assert!(found[57..].iter().all(|value| (value - 20.0).abs() < 1e-10));
    }
}
