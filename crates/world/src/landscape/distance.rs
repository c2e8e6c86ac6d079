//! The exact Euclidean distance transform of Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled
//! Functions".

use rayon::prelude::*;

/// Stands for a column without a marked cell. Every side of a landscape is shorter.
const FAR: u16 = u16::MAX;

/// For each cell, the distance between its centre and the nearest marked cell's; infinite if none is marked.
pub(super) fn distance_map(marked: &[bool], width: usize, cell_size: f32) -> Vec<f32> {
    let gaps = vertical_gaps(marked, width);
    let mut distances = vec![0.0; marked.len()];
    let rows = distances.par_chunks_mut(width).zip(gaps.par_chunks(width));
    rows.for_each_init(Vec::new, |envelope, (row, gaps)| {
        lower_envelope(gaps, envelope);
        row.fill(f32::INFINITY);
        let mut end = width;
        for parabola in envelope.iter().rev() {
            for (distance, x) in row[parabola.start..end].iter_mut().zip(parabola.start as i32..) {
                let across = x - parabola.column;
                *distance = ((across * across + parabola.floor) as f32).sqrt() * cell_size;
            }
            end = parabola.start;
        }
    });
    distances
}

/// The cells to the nearest mark in the same column. Sweeping whole rows keeps to the order of memory.
fn vertical_gaps(marked: &[bool], width: usize) -> Vec<u16> {
    let mut gaps: Vec<u16> = marked.iter().map(|&marked| if marked { 0 } else { FAR }).collect();
    let rows = gaps.len() / width;
    for y in 1..rows {
        let (above, row) = gaps[(y - 1) * width..][..2 * width].split_at_mut(width);
        relax(row, above);
    }
    for y in (1..rows).rev() {
        let (row, below) = gaps[(y - 1) * width..][..2 * width].split_at_mut(width);
        relax(row, below);
    }
    gaps
}

/// Lowers each gap of `row` to one more than that of its neighbour in the next row.
fn relax(row: &mut [u16], neighbours: &[u16]) {
    for (gap, neighbour) in row.iter_mut().zip(neighbours) {
        *gap = neighbour.saturating_add(1).min(*gap);
    }
}

/// The squared distance from a row's cells to one column's nearest mark: `(x - column)² + floor`.
struct Parabola {
    column: i32,
    floor: i32,
    /// The first cell for which it is the lowest.
    start: usize,
}

fn lower_envelope(gaps: &[u16], envelope: &mut Vec<Parabola>) {
    envelope.clear();
    for (column, &gap) in (0..).zip(gaps).filter(|&(_, &gap)| gap != FAR) {
        let floor = i32::from(gap).pow(2);
        let mut start = 0;
        while let Some(last) = envelope.last() {
            // The two cross at rise / run. Integers keep that exact.
            let rise = floor + column * column - last.floor - last.column * last.column;
            let run = 2 * (column - last.column);
            if rise >= last.start as i32 * run {
                start = (rise / run) as usize + 1;
                break;
            }
            envelope.pop();
        }
        if start < gaps.len() {
            envelope.push(Parabola { column, floor, start });
        }
    }
}

#[cfg(test)]
mod tests {
    use pcgkit_core::Rng;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Maps;

    fn brute_force(marked: &[bool], width: usize) -> Vec<f32> {
        let marks: Vec<usize> = (0..marked.len()).filter(|&cell| marked[cell]).collect();
        let squared =
            |a: usize, b: usize| (a % width).abs_diff(b % width).pow(2) + (a / width).abs_diff(b / width).pow(2);
        let nearest = |cell| marks.iter().map(|&mark| squared(cell, mark)).min();
        (0..marked.len()).map(|cell| nearest(cell).map_or(f32::INFINITY, |least| (least as f32).sqrt() * 2.5)).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn equals_brute_force(
            (width, height) in (1..48_usize, 1..48_usize),
            density in prop_oneof![Just(0.0), 0.0..0.02, 0.0..=1.0],
            seed: u64,
        ) {
            let mut rng = Rng::new(seed);
            let marked: Vec<bool> = (0..width * height).map(|_| rng.chance(density)).collect();
            prop_assert_eq!(distance_map(&marked, width, 2.5), brute_force(&marked, width));
        }
    }

    #[test]
    fn the_longest_sides_do_not_overflow() {
        for width in [2, Maps::MAX_SIDE] {
            let marked: Vec<bool> = (0..2 * Maps::MAX_SIDE).map(|cell| cell == 0 || cell == width - 1).collect();
            assert_eq!(distance_map(&marked, width, 2.5), brute_force(&marked, width));
        }
    }
}
