//! Breadth-first search from every node.
//!
//! It goes in batches of 512 sources that lie close together. Each batch pauses after three steps. By
//! then whole rooms of tiles have the same nodes in reach, and the rest of the search runs on a graph in
//! which those are merged: 237 nodes for a dungeon of 5,956 tiles. A batch in ragged space, where little
//! would merge, runs to its end without the pause.

mod merge;
pub(super) mod pivots;
mod sources;
mod wave;

use self::merge::{Merged, Snapshot};
use self::sources::Sources;
use self::wave::Wave;
use super::graph::Graph;
use super::workers::{self, Workers};

/// The depth at which nodes are merged.
const PAUSE: u32 = 3;

/// What lies within the radius of one node.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Reach {
    /// How many other nodes.
    pub others: u32,
    /// The sum of their depths.
    pub total_depth: u64,
}

impl Reach {
    #[inline(always)]
    fn add(&mut self, others: u32, total_depth: u64) {
        self.others += others;
        self.total_depth += total_depth;
    }
}

/// One worker's part in the search before nodes are merged.
struct FirstLeg<'a> {
    wave: Wave<'a>,
    paused: Vec<PausedBatch<'a>>,
    /// The nodes that must not be merged, because a batch without a snapshot had reached them at the pause.
    distinct: Vec<bool>,
}

struct PausedBatch<'a> {
    sources: &'a [usize],
    snapshot: Snapshot,
}

impl<'a> FirstLeg<'a> {
    /// Searches from `sources` up to the pause, or to the end if they cannot wait there.
    fn search(&mut self, sources: &'a [usize], radius: u32, may_pause: bool) {
        let wave = &mut self.wave;
        wave.start(sources);
        wave.run(2..=radius.min(PAUSE));
        if radius > PAUSE {
            if may_pause && let Some(snapshot) = Snapshot::take(wave) {
                self.paused.push(PausedBatch { sources, snapshot });
            } else {
                for (node, _) in wave.reached() {
                    self.distinct[node] = true;
                }
                wave.run(PAUSE + 1..=radius);
            }
        }
        wave.clear();
    }
}

/// The reach of every node, up to `radius` steps.
pub(super) fn reach(graph: &Graph, radius: u32, workers: Workers) -> Vec<Reach> {
    let workers = workers.at_most(Wave::affordable(graph));
    let order = graph.in_groups(Sources::COUNT);
    let batches: Vec<&[usize]> = order.chunks(Sources::COUNT).collect();
    let start = || FirstLeg { wave: Wave::new(graph), paused: Vec::new(), distinct: vec![false; graph.nodes()] };
    let search = |leg: &mut _, batch: usize| FirstLeg::search(leg, batches[batch], radius, batches.len() > 1);
    let first_legs = workers::fold(workers, batches.len(), start, search);

    let neighbours = graph.connectivity().iter().map(|&others| Reach { others, total_depth: others.into() });
    let mut totals: Vec<Reach> = neighbours.collect();
    let mut paused = Vec::new();
    let mut distinct = vec![false; graph.nodes()];
    for leg in first_legs {
        for (total, part) in totals.iter_mut().zip(leg.wave.totals) {
            total.add(part.others, part.total_depth);
        }
        for (is_distinct, is_distinct_in_leg) in distinct.iter_mut().zip(leg.distinct) {
            *is_distinct |= is_distinct_in_leg;
        }
        paused.extend(leg.paused);
    }
    if paused.is_empty() {
        return totals;
    }

    let Merged { classes, graph: small } = Merged::new(graph, paused.iter().map(|batch| &batch.snapshot), &distinct);
    let resume = |wave: &mut Wave, batch: usize| {
        let PausedBatch { sources, snapshot } = &paused[batch];
        let reached = snapshot.reached().map(|(node, sources)| (classes[node], sources));
        wave.resume(sources.iter().map(|&source| classes[source]), reached);
        wave.run(PAUSE + 1..=radius);
        wave.clear();
    };
    for wave in workers::fold(workers, paused.len(), || Wave::new(small.as_ref().unwrap_or(graph)), resume) {
        let parts = classes.iter().map(|&class| wave.totals[class]);
        for (total, part) in totals.iter_mut().zip(parts) {
            total.add(part.others, part.total_depth);
        }
    }
    totals
}
