//! Measures of a node's own neighbourhood, as depthmapX defines them.

use pcgkit::{Result, bail};

use super::graph::Graph;
use super::workers::{self, Workers};

/// The most runs to read: some minutes of work.
const MAX_WORK: u64 = 200_000_000_000;

/// The local measures of a node with two neighbours or more.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Local {
    /// The share of pairs of its neighbours that are linked. It is 1 in a convex room.
    pub clustering: f64,
    /// The sum over its neighbours of one over their connectivity.
    pub control: f64,
    /// Its connectivity over the number of nodes that its neighbours are linked to.
    pub controllability: f64,
}

impl Local {
    /// The measures of every node, unless that would take too long.
    pub fn of_all(graph: &Graph, workers: Workers) -> Result<Vec<Option<Self>>> {
        let reads = |node: usize| u64::from(graph.connectivity()[node]) * graph.row(node).len() as u64;
        if (0..graph.nodes()).map(reads).sum::<u64>() > MAX_WORK {
            bail!("the tiles see too many others for clustering and control; look from fewer with a larger `--step`");
        }
        let scratch = || (graph.empty_set(), graph.empty_set());
        Ok(workers::map(workers, graph.nodes(), scratch, |(own, beyond), node| Self::of(graph, node, own, beyond)))
    }

    fn of(graph: &Graph, node: usize, own: &mut [u64], beyond: &mut [u64]) -> Option<Self> {
        let degree = u64::from(graph.connectivity()[node]);
        if degree < 2 {
            return None;
        }
        own.fill(0);
        beyond.fill(0);
        for other in graph.neighbours(node) {
            own[other / 64] |= 1 << (other % 64);
        }
        let mut links = 0;
        let mut control = 0.0;
        let mut unlinked_neighbours = 0;
        for other in graph.neighbours(node) {
            let mut shared = 0;
            for run in graph.row(other) {
                let (index, masks) = run.masks();
                for (index, mask) in (index..).zip(masks) {
                    shared += (own[index] & mask).count_ones();
                    beyond[index] |= mask;
                }
            }
            // A row includes its own node, which is no neighbour of itself.
            links += u64::from(shared - 1);
            unlinked_neighbours += u32::from(shared == 1);
            control += 1.0 / f64::from(graph.connectivity()[other]);
        }
        let union = beyond.iter().map(|word| word.count_ones()).sum::<u32>() - unlinked_neighbours;
        let clustering = links as f64 / (degree * (degree - 1)) as f64;
        Some(Self { clustering, control, controllability: degree as f64 / f64::from(union) })
    }
}
