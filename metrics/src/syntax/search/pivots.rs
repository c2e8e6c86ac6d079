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
/// One more hand, with every node of the small pieces, which are searched in full.
const SMALL_PIECES: usize = HANDS;

struct Origin {
    node: usize,
    hand: usize,
}

pub(in crate::syntax) struct Estimate {
    pub reach: Vec<Reach>,
    /// The median, over the estimated nodes, of the standard error of mean depth as a share of it.
    pub error: f64,
}

/// `None` if no piece has more nodes than there are `pivots`.
pub(in crate::syntax) fn estimate(graph: &Graph, radius: u32, pivots: usize, workers: Workers) -> Option<Estimate> {
    let sizes = graph.piece_sizes();
    let largest = sizes.iter().copied().max().filter(|&largest| largest > pivots)?;
    let size_of = |node: usize| sizes[graph.pieces()[node] as usize];

    let mut origins = Vec::new();
    let mut passed = vec![0; sizes.len()];
    for node in graph.in_groups(largest.div_ceil(pivots)) {
        let size = size_of(node);
        let place = &mut passed[graph.pieces()[node] as usize];
        let stratum = *place * pivots / size;
        if size <= pivots {
            origins.push(Origin { node, hand: SMALL_PIECES });
        } else if *place == middle_of(stratum, size, pivots) {
            origins.push(Origin { node, hand: stratum % HANDS });
        }
        *place += 1;
    }
    // A batch with pivots crosses the whole level, so they share as few as can be.
    origins.sort_by_key(|origin| origin.hand == SMALL_PIECES);
    let found = beyond_neighbours(graph, &origins, radius, workers);

    let mut reach = Vec::with_capacity(graph.nodes());
    let mut errors = Vec::new();
    for (node, &neighbours) in graph.connectivity().iter().enumerate() {
        let mut whole = Reach { others: neighbours, total_depth: neighbours.into() };
        let size = size_of(node);
        if size <= pivots {
            whole.add(found[node][SMALL_PIECES].others, found[node][SMALL_PIECES].total_depth);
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
        for hand in &found[node][..HANDS] {
            all.add(hand.others, hand.total_depth);
        }
        let (further, depth) = scaled(all, pivots as f64);
        let mean = mean_depth((further, depth));
        let of_hands = found[node][..HANDS].iter().map(|&hand| mean_depth(scaled(hand, (pivots / HANDS) as f64)));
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

/// For each node, the origins of each hand that reach it in two steps or more.
fn beyond_neighbours(graph: &Graph, origins: &[Origin], radius: u32, workers: Workers) -> Vec<[Reach; HANDS + 1]> {
    let batches: Vec<&[Origin]> = origins.chunks(Sources::COUNT).collect();
    let search = |wave: &mut Wave<'_>, batch: usize| {
        wave.parts.fill(Sources::NONE);
        for (lane, origin) in batches[batch].iter().enumerate() {
            wave.parts[origin.hand].flip(lane);
        }
        wave.start(&Vec::from_iter(batches[batch].iter().map(|origin| origin.node)));
        wave.run(2..=radius);
        wave.clear();
    };
    let workers = workers.at_most(Wave::affordable(graph));
    let mut found = vec![[Reach::default(); HANDS + 1]; graph.nodes()];
    for wave in workers::fold(workers, batches.len(), || Wave::with_parts(graph, HANDS + 1), search) {
        for (total, part) in found.as_flattened_mut().iter_mut().zip(&wave.part_totals) {
            total.add(part.others, part.total_depth);
        }
    }
    found
}
