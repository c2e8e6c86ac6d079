//! Nearest neighbours by Euclidean distance.

use std::cmp::Ordering;

use rayon::prelude::*;

/// A k-d tree's leaves hold this many points at most.
const LEAF: usize = 16;

/// For each point of `from`, its nearest in `among` (the first among equals) and the distance.
///
/// Both hold one column per coordinate, with finite values. `among` must not be empty.
pub fn nearest(from: &[Vec<f64>], among: &[Vec<f64>]) -> Vec<(usize, f64)> {
    let tree = Tree::new(among);
    let nearest_to = |index: usize| {
        let mut best = Neighbour { squared_distance: f64::INFINITY, index: usize::MAX };
        tree.search(&tree.order, 0, &point(from, index), &mut best);
        (best.index, best.squared_distance.sqrt())
    };
    (0..from.first().map_or(0, Vec::len)).into_par_iter().map(nearest_to).collect()
}

/// The distance from point `index` of `from` to each point of `to`.
pub fn distances(from: &[Vec<f64>], index: usize, to: &[Vec<f64>]) -> Vec<f64> {
    let point = point(from, index);
    (0..to.first().map_or(0, Vec::len)).map(|other| squared_distance(&point, to, other).sqrt()).collect()
}

fn point(columns: &[Vec<f64>], index: usize) -> Vec<f64> {
    columns.iter().map(|column| column[index]).collect()
}

fn squared_distance(point: &[f64], columns: &[Vec<f64>], index: usize) -> f64 {
    point.iter().zip(columns).map(|(value, column)| (value - column[index]).powi(2)).sum()
}

/// A point that a search has found. The nearer is the lesser, and of two equally near the earlier.
#[derive(PartialEq, PartialOrd)]
struct Neighbour {
    squared_distance: f64,
    index: usize,
}

/// The middle of each part of `order` splits that part, along each coordinate in turn.
struct Tree<'a> {
    columns: &'a [Vec<f64>],
    order: Vec<usize>,
}

impl<'a> Tree<'a> {
    fn new(columns: &'a [Vec<f64>]) -> Self {
        // Counts repeat a lot, and a search would have to visit every copy of its nearest point.
        let compare = |&a: &usize, &b: &usize| {
            columns.iter().map(|column| column[a].total_cmp(&column[b])).fold(Ordering::Equal, Ordering::then)
        };
        let mut order: Vec<usize> = (0..columns.first().map_or(0, Vec::len)).collect();
        order.sort_by(compare);
        order.dedup_by(|a, b| compare(a, b).is_eq());
        Self::split(columns, &mut order, 0);
        Self { columns, order }
    }

    fn split(columns: &[Vec<f64>], part: &mut [usize], depth: usize) {
        if part.len() > LEAF {
            let column = &columns[depth % columns.len()];
            let (low, _, high) = part.select_nth_unstable_by(part.len() / 2, |&a, &b| column[a].total_cmp(&column[b]));
            Self::split(columns, low, depth + 1);
            Self::split(columns, high, depth + 1);
        }
    }

    /// Replaces `best` with any nearer point of `part`.
    fn search(&self, part: &[usize], depth: usize, point: &[f64], best: &mut Neighbour) {
        let middle = part.len() / 2;
        let own_points = if part.len() > LEAF { &part[middle..=middle] } else { part };
        for &index in own_points {
            let found = Neighbour { squared_distance: squared_distance(point, self.columns, index), index };
            if found < *best {
                *best = found;
            }
        }
        if part.len() > LEAF {
            let axis = depth % point.len();
            let low = &part[..middle];
            let high = &part[middle + 1..];
            let beyond = point[axis] - self.columns[axis][part[middle]];
            let (near, far) = if beyond < 0.0 { (low, high) } else { (high, low) };
            self.search(near, depth + 1, point, best);
            if beyond * beyond <= best.squared_distance {
                self.search(far, depth + 1, point, best);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use pcgkit_core::Rng;

    use super::*;

    #[test]
    fn the_tree_equals_trying_every_pair_even_with_ties() {
        let mut rng = Rng::new(1);
        for _ in 0..60 {
            let coordinates = 1 + rng.index(4);
            let values = 2 + rng.index(30);
            let mut draw = |most: usize| {
                let count = 1 + rng.index(most);
                Vec::from_iter((0..coordinates).map(|_| Vec::from_iter((0..count).map(|_| rng.index(values) as f64))))
            };
            let from = draw(50);
            let among = draw(400);
            let plain =
                |index| distances(&from, index, &among).into_iter().enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            assert_eq!(nearest(&from, &among), Vec::from_iter((0..from[0].len()).filter_map(plain)));
        }
    }

    #[test]
    fn distances_are_euclidean() {
        assert_eq!(distances(&[vec![9.0, 1.0], vec![9.0, 1.0]], 1, &[vec![4.0, 1.0], vec![5.0, 1.0]]), [5.0, 0.0]);
    }
}
