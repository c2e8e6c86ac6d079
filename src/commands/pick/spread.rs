//! Choosing some of many points so that the nearest two are far apart.
//!
//! It starts as in Gonzalez, "Clustering to Minimize the Maximum Intercluster Distance": the next is always the farthest
//! from those so far, which comes within half of the best. Then each is swapped for a farther one while there is any.

use rayon::prelude::*;

const MOST_PASSES: usize = 4;
/// Swapping looks at every distance from the chosen to the others, and holds no more than these.
const MOST_DISTANCES: usize = 20_000_000;

/// Up to `count` of the `candidates`, beginning with the `fixed` points, which need be no candidates.
pub(super) fn choose(
    fixed: &[usize],
    candidates: &[usize],
    count: usize,
    distance: &(impl Fn(usize, usize) -> f64 + Sync),
) -> Vec<usize> {
    let from = |point: usize| -> Vec<f32> {
        candidates.par_iter().with_min_len(256).map(|&other| distance(point, other) as f32).collect()
    };
    let may_swap = count * candidates.len() <= MOST_DISTANCES;
    let mut chosen = Vec::new();
    let mut rows = Vec::new();
    let mut nearest = vec![f32::INFINITY; candidates.len()];
    let mut is_taken = vec![false; candidates.len()];
    while chosen.len() < count {
        let next = match fixed.get(chosen.len()) {
            Some(&point) => point,
            None => {
                let Some(place) = farthest(&nearest, &is_taken) else { break };
                is_taken[place] = true;
                candidates[place]
            }
        };
        let row = from(next);
        lower(&mut nearest, &row);
        chosen.push(next);
        if may_swap {
            rows.push(row);
        }
    }
    for _ in 0..if may_swap { MOST_PASSES } else { 0 } {
        let before = chosen.clone();
        for slot in fixed.len()..chosen.len() {
            nearest.fill(f32::INFINITY);
            for (_, row) in rows.iter().enumerate().filter(|(other, _)| *other != slot) {
                lower(&mut nearest, row);
            }
            let own = candidates.iter().position(|&point| point == chosen[slot]).unwrap_or_default();
            if let Some(better) = farthest(&nearest, &is_taken).filter(|&place| nearest[place] > nearest[own]) {
                is_taken.swap(own, better);
                chosen[slot] = candidates[better];
                rows[slot] = from(chosen[slot]);
            }
        }
        if chosen == before {
            break;
        }
    }
    chosen
}

fn lower(nearest: &mut [f32], distances: &[f32]) {
    for (nearest, &distance) in nearest.iter_mut().zip(distances) {
        *nearest = nearest.min(distance);
    }
}

/// The first of equals.
fn farthest(nearest: &[f32], is_taken: &[bool]) -> Option<usize> {
    (0..nearest.len()).rev().filter(|&place| !is_taken[place]).max_by(|&a, &b| nearest[a].total_cmp(&nearest[b]))
}

/// The distance of the nearest two, if there are two.
pub(super) fn least_distance(points: &[usize], distance: &(impl Fn(usize, usize) -> f64 + Sync)) -> Option<f64> {
    let to_earlier = |place: usize| {
        points[..place].iter().map(|&other| distance(points[place], other)).fold(f64::INFINITY, f64::min)
    };
    (1..points.len()).into_par_iter().map(to_earlier).reduce_with(f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_on_a_line_are_spread_evenly_around_the_fixed_ones() {
        let on_line = |a: usize, b: usize| a.abs_diff(b) as f64;
        let candidates: Vec<usize> = (0..=100).map(|point| (point + 40) % 101).collect();
        let sorted = |mut points: Vec<usize>| {
            points.sort_unstable();
            points
        };
        assert_eq!(sorted(choose(&[], &candidates, 3, &on_line)), [0, 50, 100]);
        assert_eq!(choose(&[200], &candidates, 2, &on_line), [200, 0]);
        assert_eq!(choose(&[], &[7, 8], 5, &on_line).len(), 2);
    }
}
