//! Nearest neighbours by Euclidean distance, through a k-d tree.
//!
//! Each node has the box around its points, and is passed over if all of the box is further than the best so far. The
//! distance to a splitting plane alone would rule out nothing for a point that lies far from all the others.

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;

use crate::meter::Meter;

/// A leaf holds this many points at most.
const LEAF: usize = 32;
/// Progress is told after this many searches.
const SEARCHES_TO_A_STEP: usize = 256;

/// For each point of `from`, its nearest in `among` (the first among equals) and the distance.
///
/// Both hold one column per coordinate, with finite values. `among` must not be empty.
pub fn nearest(from: &[Vec<f64>], among: &[Vec<f64>], meter: Meter) -> Vec<(usize, f64)> {
    let tree = Tree::new(among);
    let mut found = vec![(0, 0.0); from.first().map_or(0, Vec::len)];
    let count = found.len();
    found.par_chunks_mut(SEARCHES_TO_A_STEP).enumerate().for_each(|(step, found)| {
        for (index, found) in (step * SEARCHES_TO_A_STEP..).zip(found.iter_mut()) {
            let best = tree.nearest(&point(from, index));
            *found = (best.index, best.squared_distance.sqrt());
        }
        meter.add(found.len() as f64 / count as f64);
    });
    found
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

/// A search's state.
struct Search<'a> {
    point: &'a [f64],
    best: Neighbour,
    /// How many leaves it has looked into.
    leaves: usize,
}

struct Tree {
    /// The distinct points, in the order of the leaves.
    columns: Vec<Vec<f64>>,
    /// The index that each of them was given with.
    indices: Vec<usize>,
    /// The root is the first.
    nodes: Vec<Node>,
    /// Node after node, the least and the greatest value of each coordinate.
    boxes: Vec<[f64; 2]>,
}

enum Node {
    Leaf(Range<usize>),
    Fork([usize; 2]),
}

impl Tree {
    fn new(columns: &[Vec<f64>]) -> Self {
        // Counts repeat a lot, and a search would have to visit every copy of its nearest point.
        let compare = |&a: &usize, &b: &usize| {
            let mut orderings = columns.iter().map(|column| column[a].total_cmp(&column[b]));
            orderings.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
        };
        let mut order: Vec<usize> = (0..columns.first().map_or(0, Vec::len)).collect();
        order.par_sort_by(compare);
        order.dedup_by(|a, b| compare(a, b).is_eq());
        let mut tree = Self { columns: Vec::new(), indices: Vec::new(), nodes: Vec::new(), boxes: Vec::new() };
        tree.add_node(columns, &mut order, 0);
        tree.columns = columns.iter().map(|column| order.iter().map(|&index| column[index]).collect()).collect();
        tree.indices = order;
        tree
    }

    /// Adds a node for the points `part`, which start at `first` in the order of the leaves, and returns its number.
    fn add_node(&mut self, columns: &[Vec<f64>], part: &mut [usize], first: usize) -> usize {
        let node = self.nodes.len();
        self.nodes.push(Node::Leaf(first..first + part.len()));
        for column in columns {
            let widen = |[low, high]: [f64; 2], &index: &usize| [low.min(column[index]), high.max(column[index])];
            self.boxes.push(part.iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen));
        }
        if part.len() > LEAF {
            let width = |&axis: &usize| {
                let [low, high] = self.boxes[node * columns.len() + axis];
                high - low
            };
            let widest = (0..columns.len()).max_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or_default();
            let middle = part.len() / 2;
            part.select_nth_unstable_by(middle, |&a, &b| columns[widest][a].total_cmp(&columns[widest][b]));
            let (low, high) = part.split_at_mut(middle);
            let halves = [self.add_node(columns, low, first), self.add_node(columns, high, first + middle)];
            self.nodes[node] = Node::Fork(halves);
        }
        node
    }

    fn nearest(&self, point: &[f64]) -> Neighbour {
        self.search_for(point).best
    }

    fn search_for<'a>(&self, point: &'a [f64]) -> Search<'a> {
        let mut search =
            Search { point, best: Neighbour { squared_distance: f64::INFINITY, index: usize::MAX }, leaves: 0 };
        self.search(0, &mut search);
        search
    }

    /// Replaces the search's best with any nearer point under `node`.
    fn search(&self, node: usize, search: &mut Search) {
        match &self.nodes[node] {
            Node::Leaf(points) => self.search_leaf(points.clone(), search),
            Node::Fork(halves) => {
                let mut halves = halves.map(|half| (half, self.least_squared_distance(half, search.point)));
                halves.sort_unstable_by(|(_, a), (_, b)| a.total_cmp(b));
                for (half, least) in halves {
                    if least <= search.best.squared_distance {
                        self.search(half, search);
                    }
                }
            }
        }
    }

    fn search_leaf(&self, points: Range<usize>, search: &mut Search) {
        search.leaves += 1;
        let mut squares = [0.0; LEAF];
        for (value, column) in search.point.iter().zip(&self.columns) {
            for (square, other) in squares.iter_mut().zip(&column[points.clone()]) {
                *square += (value - other).powi(2);
            }
        }
        for (squared_distance, &index) in squares.into_iter().zip(&self.indices[points]) {
            let found = Neighbour { squared_distance, index };
            if found < search.best {
                search.best = found;
            }
        }
    }

    /// It is summed in the same order as a point's, so rounding cannot make it exceed that of a point in the box.
    fn least_squared_distance(&self, node: usize, point: &[f64]) -> f64 {
        let sides = &self.boxes[node * point.len()..][..point.len()];
        point.iter().zip(sides).map(|(value, [low, high])| (low - value).max(value - high).max(0.0).powi(2)).sum()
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
            assert_eq!(nearest(&from, &among, Meter::NONE), Vec::from_iter((0..from[0].len()).filter_map(plain)));
        }
    }

    fn cloud(rng: &mut Rng, count: usize, centre: f64) -> Vec<Vec<f64>> {
        (0..4).map(|_| (0..count).map(|_| centre + rng.normal()).collect()).collect()
    }

    #[test]
    fn a_set_that_lies_far_away_is_searched_exactly_and_in_few_leaves() {
        let mut rng = Rng::new(2);
        let among = cloud(&mut rng, 16_384, 0.0);
        let tree = Tree::new(&among);
        for centre in [0.0, 3.0, 100.0] {
            let from = cloud(&mut rng, 10, centre);
            let mut leaves = 0;
            for index in 0..10 {
                let point = point(&from, index);
                let search = tree.search_for(&point);
                let plain = distances(&from, index, &among).into_iter().enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
                assert_eq!(Some((search.best.index, search.best.squared_distance.sqrt())), plain);
                leaves += search.leaves;
            }
            assert!(leaves < 10 * 25, "{leaves} in ten searches, of 512 leaves each");
        }
    }

    #[test]
    fn distances_are_euclidean() {
        assert_eq!(distances(&[vec![9.0, 1.0], vec![9.0, 1.0]], 1, &[vec![4.0, 1.0], vec![5.0, 1.0]]), [5.0, 0.0]);
    }
}
