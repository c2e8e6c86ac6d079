//! Breadth-first search from every node.
//!
//! It goes in batches of 512 sources that lie close together. Each batch pauses after three steps. By
//! then whole rooms of tiles have the same nodes in reach, and the rest of the search runs on a graph in
//! which those are merged: 237 nodes for a dungeon of 5,956 tiles. A batch in ragged space, where little
//! would merge, runs to its end without the pause.

mod merge;
mod sources;
mod wave;

use self::merge::{Merged, Snapshot};
use self::sources::Sources;
use self::wave::Wave;
use super::graph::Graph;
use super::workers;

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

/// The reach of every node, up to `radius` steps.
pub(super) fn reach(graph: &Graph, radius: u32, workers: usize) -> Vec<Reach> {
    let workers = workers.min(Wave::affordable(graph));
    let order = graph.in_groups(Sources::COUNT);
    let batches: Vec<&[usize]> = order.chunks(Sources::COUNT).collect();
    let start = || (Wave::new(graph), Vec::new(), vec![false; graph.nodes()]);
    let first_legs = workers::fold(workers, batches.len(), start, |(wave, paused, distinct), batch| {
        wave.start(batches[batch]);
        wave.run(2..=radius.min(PAUSE));
        if radius > PAUSE {
            if let Some(snapshot) = (batches.len() > 1).then(|| Snapshot::take(wave)).flatten() {
                paused.push((batches[batch], snapshot));
            } else {
                wave.reached().for_each(|(node, _)| distinct[node] = true);
                wave.run(PAUSE + 1..=radius);
            }
        }
        wave.clear();
    });

    let neighbours = graph.connectivity().iter().map(|&others| Reach { others, total_depth: others.into() });
    let mut totals: Vec<Reach> = neighbours.collect();
    let (mut paused, mut distinct) = (Vec::new(), vec![false; graph.nodes()]);
    for (wave, own_paused, own_distinct) in first_legs {
        totals.iter_mut().zip(wave.totals).for_each(|(total, part)| total.add(part.others, part.total_depth));
        distinct.iter_mut().zip(own_distinct).for_each(|(distinct, own)| *distinct |= own);
        paused.extend(own_paused);
    }
    if paused.is_empty() {
        return totals;
    }

    let Merged { classes, graph: small } = Merged::new(graph, paused.iter().map(|(_, snapshot)| snapshot), &distinct);
    let resume = |wave: &mut Wave, batch: usize| {
        let (sources, snapshot) = &paused[batch];
        let reached = snapshot.reached().map(|(node, sources)| (classes[node], sources));
        wave.resume(sources.iter().map(|&source| classes[source]), reached);
        wave.run(PAUSE + 1..=radius);
        wave.clear();
    };
    for wave in workers::fold(workers, paused.len(), || Wave::new(small.as_ref().unwrap_or(graph)), resume) {
        let parts = classes.iter().map(|&class| wave.totals[class]);
        totals.iter_mut().zip(parts).for_each(|(total, part)| total.add(part.others, part.total_depth));
    }
    totals
}
