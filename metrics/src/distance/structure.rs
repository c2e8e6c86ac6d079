//! A distance between graphs that ignores the names and the order of their nodes.
//!
//! Each node is described by its tags, then by those and its neighbours' descriptions, and so on, as in Shervashidze
//! et al., "Weisfeiler-Lehman Graph Kernels". The distance is Jaccard's, between the two bags of descriptions.

use std::ops::Range;

use pcgkit::Graph;
use pcgkit::distances::{Distances, fill_by_pairs, key_of};
use rayon::prelude::*;

/// A description reaches so many edges from its node.
const ROUNDS: usize = 3;

/// The descriptions of each graph's nodes, in order.
pub struct Structures(Vec<Vec<u64>>);

impl Structures {
    /// The distances among these.
    pub fn new(graphs: &[&Graph]) -> Self {
        Self(graphs.par_iter().map(|graph| descriptions(graph)).collect())
    }
}

fn descriptions(graph: &Graph) -> Vec<u64> {
    let of_tags = |tags: &[String]| {
        let mut sorted = Vec::from_iter(tags);
        sorted.sort_unstable();
        key_of(sorted)
    };
    let mut passages: Vec<([usize; 2], u64)> = graph.passages().map(|(ends, tags)| (ends, of_tags(tags))).collect();
    passages.sort_unstable();
    passages.dedup();
    let mut latest: Vec<u64> = graph.nodes().iter().map(|node| of_tags(&node.tags)).collect();
    let mut all = latest.clone();
    for _ in 0..ROUNDS {
        // A sum does not depend on the order of the neighbours.
        let mut around = vec![0_u64; latest.len()];
        for &([from, to], tags) in &passages {
            around[from] = around[from].wrapping_add(key_of(("out", tags, latest[to])));
            around[to] = around[to].wrapping_add(key_of(("in", tags, latest[from])));
        }
        latest = latest.iter().zip(around).map(key_of).collect();
        all.extend(&latest);
    }
    all.sort_unstable();
    all
}

impl Distances for Structures {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64]) {
        fill_by_pairs(rows, columns, out, |row, column| {
            let [first, second] = [&self.0[row], &self.0[column]];
            let [mut own, mut other, mut shared] = [0; 3];
            while let (Some(a), Some(b)) = (first.get(own), second.get(other)) {
                shared += usize::from(a == b);
                own += usize::from(a <= b);
                other += usize::from(b <= a);
            }
            let either = first.len() + second.len() - shared;
            (either - shared) as f64 / either.max(1) as f64
        });
    }

    fn key(&self, index: usize) -> u64 {
        key_of(&self.0[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(names: &[&str], tag_of_first: &str) -> Graph {
        let mut graph = Graph::undirected();
        for pair in names.windows(2).rev() {
            graph.add_edge(pair[0], pair[1], &[]);
        }
        graph.add_node(names[0], &Vec::from_iter(tag_of_first.split_whitespace()));
        graph
    }

    #[test]
    fn names_do_not_count_but_tags_and_shapes_do() {
        let graphs = [
            path(&["a", "b", "c"], ""),
            path(&["z", "x", "y"], ""),
            path(&["a", "b"], ""),
            path(&["a", "b", "c"], "key"),
        ];
        let mut found = [0.0; 4];
        Structures::new(&graphs.each_ref()).fill(0..1, 0..4, &mut found);
        // Two nodes share 2 + 2 of 12 descriptions with three. A key at one end spares 2 + 1 of them.
        assert_eq!(found, [0.0, 0.0, 12.0 / 16.0, 18.0 / 21.0]);
    }
}
