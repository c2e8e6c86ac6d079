//! Estimating the reach of every node from a few origins, after Eppstein and Wang, "Fast Approximation of Centrality".
//!
//! Depth is symmetric, so the depths at which the origins reach a node are a sample of that node's own. The origins are
//! spread evenly over each piece, where the paper draws them at random. A node's neighbours are counted exactly.

use super::Reach;
use super::sources::Sources;
use super::wave::Wave;
use crate::syntax::graph::Graph;
use crate::syntax::workers::{self, Workers};

/// The origins are dealt into so many hands, whose disagreement gives the error.
const HANDS: usize = 4;

pub(in crate::syntax) struct Estimate {
    pub reach: Vec<Reach>,
    /// The median, over the estimated nodes, of the standard error of mean depth as a share of it.
    pub error: f64,
}

/// `None` if no piece has more nodes than there are `pivots`.
pub(in crate::syntax) fn estimate(graph: &Graph, radius: u32, pivots: usize, workers: Workers) -> Option<Estimate> {
    let sizes: Vec<usize> = graph.piece_sizes().to_vec();
    let largest = sizes.iter().copied().max().filter(|&largest| largest > pivots)?;
    let size_of = |node: usize| sizes[graph.pieces()[node] as usize];

    // The last list has every node of the small pieces, which are searched in full.
    let mut origins = vec![Vec::new(); HANDS + 1];
    let mut passed = vec![0; sizes.len()];
    for node in graph.in_groups(largest.div_ceil(pivots)) {
        let size = size_of(node);
        let place = &mut passed[graph.pieces()[node] as usize];
        let stratum = *place * pivots / size;
        if size <= pivots {
            origins[HANDS].push(node);
        } else if *place == middle_of(stratum, size, pivots) {
            origins[stratum % HANDS].push(node);
        }
        *place += 1;
    }
    let search = |(): &mut (), list: usize| beyond_neighbours(graph, &origins[list], radius);
    let found = workers::map(workers.at_most(Wave::affordable(graph)), origins.len(), || (), search);

    let mut reach = Vec::with_capacity(graph.nodes());
    let mut errors = Vec::new();
    for (node, &neighbours) in graph.connectivity().iter().enumerate() {
        let mut whole = Reach { others: neighbours, total_depth: neighbours.into() };
        let size = size_of(node);
        if size <= pivots {
            whole.add(found[HANDS][node].others, found[HANDS][node].total_depth);
            reach.push(whole);
            continue;
        }
        let scaled = |sample: Reach, origins: f64| {
            let further = if radius == u32::MAX {
                (size - 1) as f64 - f64::from(neighbours)
            } else {
                f64::from(sample.others) * size as f64 / origins
            };
            let depth = if sample.others > 0 { sample.total_depth as f64 / f64::from(sample.others) } else { 2.0 };
            (further.round(), further.round() * depth)
        };
        let mean_depth =
            |(further, depth): (f64, f64)| (f64::from(neighbours) + depth) / (f64::from(neighbours) + further);
        let mut all = Reach::default();
        for hand in &found[..HANDS] {
            all.add(hand[node].others, hand[node].total_depth);
        }
        let (further, depth) = scaled(all, pivots as f64);
        let mean = mean_depth((further, depth));
        let of_hands = found[..HANDS].iter().map(|hand| mean_depth(scaled(hand[node], (pivots / HANDS) as f64)));
        let variance = of_hands.map(|own| (own - mean).powi(2)).sum::<f64>() / (HANDS * (HANDS - 1)) as f64;
        errors.push(variance.sqrt() / mean);
        whole.add(further as u32, depth.round() as u64);
        reach.push(whole);
    }
    let middle = errors.len() / 2;
    Some(Estimate { reach, error: *errors.select_nth_unstable_by(middle, f64::total_cmp).1 })
}

/// The place of the origin of one of `strata` equal stretches of `size` nodes.
fn middle_of(stratum: usize, size: usize, strata: usize) -> usize {
    let start = |stratum: usize| (stratum * size).div_ceil(strata);
    (start(stratum) + start(stratum + 1) - 1) / 2
}

/// For each node, the origins that reach it in two steps or more.
fn beyond_neighbours(graph: &Graph, origins: &[usize], radius: u32) -> Vec<Reach> {
    let mut wave = Wave::new(graph);
    for batch in origins.chunks(Sources::COUNT) {
        wave.start(batch);
        wave.run(2..=radius);
        wave.clear();
    }
    wave.totals
}
