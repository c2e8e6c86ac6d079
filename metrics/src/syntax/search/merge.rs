//! Merges the nodes that have the same nodes within some depth k.
//!
//! Beyond k, such nodes are equally far from everything. So the depth from any source, counted as k where
//! it is less, is the same across a class and changes by at most one along a link. A search that has made
//! k steps can therefore go on from class to class, and its depths stay exact.

use std::collections::HashMap;

use super::sources::Sources;
use super::wave::Wave;
use crate::syntax::Workers;
use crate::syntax::floor::ones;
use crate::syntax::graph::Graph;

/// A batch past either limit would gain little from a pause. The limits also bound the memory of paused batches.
const MOST_PATTERNS: usize = 1_024;
const MOST_NODES: usize = 16_384;

/// Where a paused batch has got to.
pub(super) struct Snapshot {
    /// The different sets of sources that nodes have been reached by.
    patterns: Vec<Sources>,
    /// Each node that has been reached, with the index of its set.
    nodes: Vec<(u32, u32)>,
}

impl Snapshot {
    /// The state of `wave`, unless it is too varied.
    pub fn take(wave: &Wave) -> Option<Self> {
        let mut patterns = Vec::new();
        let mut nodes = Vec::new();
        let mut indices = HashMap::new();
        let mut index = 0;
        for (node, sources) in wave.reached() {
            if patterns.get(index) != Some(sources) {
                index = *indices.entry(sources).or_insert(patterns.len());
                if index == patterns.len() {
                    patterns.push(*sources);
                }
            }
            nodes.push((node as u32, index as u32));
            if patterns.len() > MOST_PATTERNS || nodes.len() > MOST_NODES {
                return None;
            }
        }
        Some(Self { patterns, nodes })
    }

    pub fn reached(&self) -> impl Iterator<Item = (usize, &Sources)> {
        self.nodes.iter().map(|&(node, index)| (node as usize, &self.patterns[index as usize]))
    }
}

pub(super) struct Merged {
    /// The class of each node.
    pub classes: Vec<usize>,
    /// The links between classes, or `None` where merging did not pay and each node is its own class.
    pub graph: Option<Graph>,
}

impl Merged {
    /// Merges the nodes that no snapshot tells apart and that are not marked `distinct`.
    pub fn new<'a>(graph: &Graph, snapshots: impl Iterator<Item = &'a Snapshot>, distinct: &[bool]) -> Self {
        let (classes, members) = partition(snapshots, distinct);
        if members.len() <= graph.nodes() / 4
            && let Some(small) = link(graph, &classes, &members)
        {
            return Self { classes, graph: Some(small) };
        }
        Self { classes: (0..graph.nodes()).collect(), graph: None }
    }
}

/// The class of each node and the nodes of each class. Classes are numbered in the order of their nodes.
fn partition<'a>(snapshots: impl Iterator<Item = &'a Snapshot>, distinct: &[bool]) -> (Vec<usize>, Vec<Vec<usize>>) {
    let mut labels: Vec<usize> = (1..).zip(distinct).map(|(own, &distinct)| if distinct { own } else { 0 }).collect();
    let mut unused = labels.len() + 1;
    for snapshot in snapshots {
        let mut split = HashMap::new();
        let mut last = None;
        for &(node, pattern) in &snapshot.nodes {
            let key = (labels[node as usize], pattern);
            let fresh = unused + split.len();
            // Successive nodes mostly have the same key, which saves the look-up.
            let label = match last {
                Some((last_key, label)) if last_key == key => label,
                _ => *split.entry(key).or_insert(fresh),
            };
            last = Some((key, label));
            labels[node as usize] = label;
        }
        unused += split.len();
    }
    let mut numbers = vec![None; unused];
    let mut members: Vec<Vec<usize>> = Vec::new();
    for (node, label) in labels.iter_mut().enumerate() {
        *label = *numbers[*label].get_or_insert(members.len());
        if *label == members.len() {
            members.push(Vec::new());
        }
        members[*label].push(node);
    }
    (labels, members)
}

/// Links two classes where any of their nodes are linked.
fn link(graph: &Graph, classes: &[usize], members: &[Vec<usize>]) -> Option<Graph> {
    Graph::build(members.len(), Workers::new(1), |(): &mut (), class, row| {
        let mut nodes = graph.empty_set();
        let mut linked = vec![0_u64; members.len().div_ceil(64)];
        for run in members[class].iter().flat_map(|&node| graph.row(node)) {
            run.mark(&mut nodes);
        }
        for (index, word) in nodes.into_iter().enumerate() {
            for other in ones(word).map(|bit| classes[index * 64 + bit]) {
                linked[other / 64] |= 1 << (other % 64);
            }
        }
        for (index, word) in linked.into_iter().enumerate() {
            row.add_word(index, word);
        }
    })
}
