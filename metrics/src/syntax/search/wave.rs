//! Breadth-first search from 512 sources at once.
//!
//! Each node holds one bit per source: whether that source has reached it. A step ORs together the bits
//! of a node's neighbours. These are runs, and a table of ORs over windows of 1, 2, 4... nodes answers
//! any run in two reads. The graph is undirected, so the depths at which the sources reach a node add
//! up to that node's own total, and nothing is counted per source.

use std::ops::{Range, RangeInclusive};

use multiversion::multiversion;

use super::Reach;
use super::sources::Sources;
use crate::syntax::graph::{BLOCK, Graph, LONGEST_RUN};

const LAYERS: usize = LONGEST_RUN.ilog2() as usize + 1;
/// The most memory for the waves of all workers.
const MAX_BYTES: usize = 250_000_000;

/// Numbers of sources, for one node.
#[derive(Clone, Copy, Default)]
struct SourceCounts {
    /// Those that have reached it.
    arrived: u32,
    /// Those in its piece.
    possible: u32,
}

pub(super) struct Wave<'a> {
    graph: &'a Graph,
    /// The sources that have reached each node, including in the step under way.
    reached: Vec<Sources>,
    /// Layer after layer, each as long as `reached`. Entry `i` of layer `k` is the OR of `2^k` nodes from
    /// `i` on, as they were before this step.
    windows: Vec<Sources>,
    counts: Vec<SourceCounts>,
    /// The blocks that a source has reached in the last step.
    changed: Vec<bool>,
    /// The blocks that a source has reached in any step.
    touched: Vec<bool>,
    /// What each node has been reached by in [`Wave::run`], over all batches.
    pub totals: Vec<Reach>,
    /// Parts of the batch's sources that are also counted apart. Mostly there are none.
    pub parts: Vec<Sources>,
    /// As `totals`, with an entry for each part of each node.
    pub part_totals: Vec<Reach>,
}

impl<'a> Wave<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        // The spare nodes at the end let a window start at any real one.
        let padded = graph.blocks.len() * BLOCK + LONGEST_RUN as usize;
        Self {
            graph,
            reached: vec![Sources::NONE; padded],
            windows: vec![Sources::NONE; padded * LAYERS],
            counts: vec![SourceCounts::default(); padded],
            changed: vec![false; graph.blocks.len()],
            touched: vec![false; graph.blocks.len()],
            totals: vec![Reach::default(); padded],
            parts: Vec::new(),
            part_totals: Vec::new(),
        }
    }

    pub fn with_parts(graph: &'a Graph, parts: usize) -> Self {
        let wave = Self::new(graph);
        Self {
            parts: vec![Sources::NONE; parts],
            part_totals: vec![Reach::default(); wave.totals.len() * parts],
            ..wave
        }
    }

    /// How many waves of this graph there is memory for.
    pub fn affordable(graph: &Graph) -> usize {
        MAX_BYTES / ((LAYERS + 1) * size_of::<Sources>() * graph.nodes().max(1))
    }

    /// Begins a batch with its first step. Each source flips its bit where a run of its row starts and
    /// where it ends, and one pass adds up the flips.
    pub fn start(&mut self, sources: &[usize]) {
        for (lane, &source) in sources.iter().enumerate() {
            for run in self.graph.row(source) {
                self.reached[run.start()].flip(lane);
                self.reached[run.nodes().end].flip(lane);
            }
            for &block in self.graph.blocks[source / BLOCK].near.iter() {
                self.changed[usize::from(block)] = true;
            }
        }
        for nodes in marked_nodes(&self.changed) {
            let mut seeing = Sources::NONE;
            for flips in &mut self.reached[nodes.start..=nodes.end] {
                seeing = seeing.xor(flips);
                *flips = seeing;
            }
        }
        count_sources(self, sources.iter().copied());
    }

    /// Takes up a batch whose `sources` have already got as far as `reached`.
    pub fn resume<'b>(
        &mut self,
        sources: impl Iterator<Item = usize>,
        reached: impl Iterator<Item = (usize, &'b Sources)>,
    ) {
        for (node, by) in reached {
            self.reached[node] = *by;
            self.changed[node / BLOCK] = true;
        }
        count_sources(self, sources);
    }

    /// Takes the steps to these depths, or as many as reach anything.
    pub fn run(&mut self, depths: RangeInclusive<u32>) {
        run(self, depths);
    }

    /// The nodes that a source has reached, and by which.
    pub fn reached(&self) -> impl Iterator<Item = (usize, &Sources)> {
        let nodes = marked_nodes(&self.touched).flatten().filter(|&node| self.counts[node].arrived > 0);
        nodes.map(|node| (node, &self.reached[node]))
    }

    /// Ends a batch.
    pub fn clear(&mut self) {
        let stride = self.reached.len();
        for nodes in marked_nodes(&self.touched) {
            self.reached[nodes.clone()].fill(Sources::NONE);
            for (layer, windows) in self.windows.chunks_mut(stride).enumerate() {
                windows[nodes.start.saturating_sub((1 << layer) - 1)..nodes.end].fill(Sources::NONE);
            }
        }
        self.changed.fill(false);
    }

    /// Brings the windows up to date with the blocks that changed.
    #[inline(always)]
    fn refresh(&mut self) {
        let stride = self.reached.len();
        for nodes in marked_nodes(&self.changed) {
            self.windows[nodes.clone()].copy_from_slice(&self.reached[nodes.clone()]);
            for layer in 1..LAYERS {
                let half = 1 << (layer - 1);
                let (lower, upper) = self.windows[(layer - 1) * stride..].split_at_mut(stride);
                let start = nodes.start.saturating_sub(2 * half - 1);
                let halves = lower[start..].iter().zip(&lower[start + half..]);
                for (window, (left, right)) in upper[start..nodes.end].iter_mut().zip(halves) {
                    *window = left.or(right);
                }
            }
        }
    }

    /// Takes the nodes of one block a step further, and says whether a new source reached any.
    #[inline(always)]
    fn advance(&mut self, block: usize, depth: u32) -> bool {
        let stride = self.reached.len();
        let windows = self.windows.as_slice();
        let mut changed = false;
        for (index, node) in (block * BLOCK..(block + 1) * BLOCK).enumerate() {
            let SourceCounts { arrived: before, possible } = self.counts[node];
            if before == possible {
                continue;
            }
            let mut sources = Sources::NONE;
            let mut count = before;
            for runs in self.graph.blocks[block].row(index).chunks(64) {
                for run in runs {
                    let layer = (run.len() | 1).ilog2() as usize;
                    let first = layer * stride + run.start();
                    sources = sources.or(&windows[first]).or(&windows[first + run.len() - (1 << layer)]);
                }
                self.reached[node] = sources;
                count = self.reached[node].count();
                // In a wide open space, a small part of a long row brings every source.
                if count == possible {
                    break;
                }
            }
            self.counts[node].arrived = count;
            self.totals[node].add(count - before, u64::from(count - before) * u64::from(depth));
            if count > before {
                changed = true;
                for (index, part) in self.parts.iter().enumerate() {
                    // The first layer of the windows holds each node's sources as they were before this step.
                    let new = sources.xor(&windows[node]).and(part).count();
                    self.part_totals[node * self.parts.len() + index].add(new, u64::from(new) * u64::from(depth));
                }
            }
        }
        changed
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn count_sources<S: Iterator<Item = usize>>(wave: &mut Wave<'_>, sources: S) {
    let pieces = wave.graph.pieces();
    let mut in_piece = vec![0; wave.graph.piece_sizes().len()];
    for source in sources {
        in_piece[pieces[source] as usize] += 1;
    }
    for (count, &piece) in wave.counts.iter_mut().zip(pieces) {
        *count = SourceCounts { arrived: 0, possible: in_piece[piece as usize] };
    }
    for node in marked_nodes(&wave.changed).flatten() {
        wave.counts[node].arrived = wave.reached[node].count();
    }
    wave.touched.copy_from_slice(&wave.changed);
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512vpopcntdq+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn run(wave: &mut Wave<'_>, depths: RangeInclusive<u32>) {
    let mut near = vec![false; wave.changed.len()];
    for depth in depths {
        if !wave.changed.contains(&true) {
            break;
        }
        wave.refresh();
        for (block, _) in wave.graph.blocks.iter().zip(&wave.changed).filter(|(_, changed)| **changed) {
            for &other in &block.near {
                near[usize::from(other)] = true;
            }
        }
        for (block, near) in near.iter_mut().enumerate() {
            wave.changed[block] = std::mem::take(near) && wave.advance(block, depth);
            wave.touched[block] |= wave.changed[block];
        }
    }
}

/// The nodes of each stretch of marked blocks.
#[inline(always)]
fn marked_nodes(marks: &[bool]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    marks.chunk_by(|a, b| a == b).filter_map(move |stretch| {
        let start = end;
        end += stretch.len() * BLOCK;
        if stretch[0] { Some(start..end) } else { None }
    })
}
