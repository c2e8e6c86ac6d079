//! An undirected graph whose rows are runs of consecutive nodes.
//!
//! Nodes that are near in space have near numbers, so a tile that sees hundreds of others needs about
//! ten runs. A row includes its own node.

use std::ops::Range;

use super::floor::ones;
use super::workers::{self, Workers};

/// The most nodes in a graph. Time grows with the square of their number.
pub const MAX_NODES: usize = 250_000;
/// The most memory for the rows of a graph.
pub(super) const MAX_BYTES: usize = 1_500_000_000;
/// Nodes in a block, the unit in which a search skips work.
pub(super) const BLOCK: usize = 16;
pub(super) const LONGEST_RUN: u32 = 63;

/// Consecutive nodes, packed as the first of them above a byte for their number.
#[derive(Debug, Clone, Copy)]
pub(super) struct Run(u32);

impl Run {
    #[inline(always)]
    fn new(start: u32, len: u32) -> Self {
        Self(start << 8 | len)
    }
    #[inline(always)]
    pub fn start(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// From 1 to [`LONGEST_RUN`].
    #[inline(always)]
    pub fn len(self) -> usize {
        (self.0 & 0xff) as usize
    }

    #[inline(always)]
    pub fn nodes(self) -> Range<usize> {
        self.start()..self.start() + self.len()
    }

    /// The run as masks for two successive words of a bit set, with the index of the first.
    #[inline(always)]
    pub fn masks(self) -> (usize, [u64; 2]) {
        let bits = u128::from((1_u64 << self.len()) - 1) << (self.start() % 64);
        (self.start() / 64, [bits as u64, (bits >> 64) as u64])
    }

    /// Adds its nodes to a bit set.
    #[inline(always)]
    pub fn mark(self, set: &mut [u64]) {
        let (index, masks) = self.masks();
        set[index] |= masks[0];
        set[index + 1] |= masks[1];
    }
}

/// Collects rows, joining the ranges that touch.
#[derive(Debug, Default)]
pub(super) struct RowWriter {
    runs: Vec<Run>,
    open: Range<u32>,
}

impl RowWriter {
    /// Adds nodes that the row does not have yet.
    #[inline(always)]
    pub fn add(&mut self, nodes: Range<u32>) {
        if nodes.start == self.open.end {
            self.open.end = nodes.end;
        } else if nodes.end == self.open.start {
            self.open.start = nodes.start;
        } else {
            self.flush();
            self.open = nodes;
        }
    }

    /// Adds the nodes whose bits are set in word number `index` of a bit set.
    pub fn add_word(&mut self, index: usize, word: u64) {
        for (first, last) in ones(word & !(word << 1)).zip(ones(word & !(word >> 1))) {
            self.add((index * 64 + first) as u32..(index * 64 + last + 1) as u32);
        }
    }

    #[inline(always)]
    fn flush(&mut self) {
        while !self.open.is_empty() {
            let len = LONGEST_RUN.min(self.open.end - self.open.start);
            self.runs.push(Run::new(self.open.start, len));
            self.open.start += len;
        }
    }
}

#[derive(Debug)]
pub(super) struct Block {
    runs: Box<[Run]>,
    bounds: [u32; BLOCK + 1],
    /// The blocks that any of its rows reach.
    pub near: Box<[u16]>,
}

impl Block {
    #[inline(always)]
    pub fn row(&self, index: usize) -> &[Run] {
        &self.runs[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }
}

/// Which tiles see each other, or which lines meet.
#[derive(Debug)]
pub struct Graph {
    pub(super) blocks: Vec<Block>,
    connectivity: Vec<u32>,
    pieces: Vec<u32>,
    piece_sizes: Vec<usize>,
}

/// Up to 128 of `0..count`, spread evenly, and how many each stands for.
pub(super) fn sample(count: usize) -> (impl Iterator<Item = usize>, usize) {
    let stride = count.div_ceil(128).max(1);
    ((0..count).step_by(stride), stride)
}

impl Graph {
    /// The graph whose rows `write` gives, or `None` if a sample shows that they exceed [`MAX_BYTES`].
    pub(super) fn build<S: Default + Send>(
        nodes: usize,
        workers: Workers,
        write: impl Fn(&mut S, usize, &mut RowWriter) + Sync,
    ) -> Option<Self> {
        if nodes * nodes * size_of::<Run>() > MAX_BYTES {
            let mut scratch = S::default();
            let mut writer = RowWriter::default();
            let (sampled, weight) = sample(nodes);
            for node in sampled {
                write(&mut scratch, node, &mut writer);
            }
            if writer.runs.len() * weight * size_of::<Run>() > MAX_BYTES {
                return None;
            }
        }
        let count = nodes.div_ceil(BLOCK);
        let scratch = || (S::default(), RowWriter::default(), vec![0_u64; count / 64 + 2]);
        let blocks = workers::map(workers, count, scratch, |(scratch, writer, near), block| {
            writer.runs.clear();
            let mut bounds = [0; BLOCK + 1];
            for (node, end) in (block * BLOCK..).zip(&mut bounds[1..]) {
                if node < nodes {
                    write(scratch, node, writer);
                    writer.flush();
                }
                *end = writer.runs.len() as u32;
            }
            Block { runs: writer.runs.as_slice().into(), bounds, near: blocks_reached(&writer.runs, near) }
        });
        let mut graph = Self { blocks, connectivity: Vec::new(), pieces: vec![0; nodes], piece_sizes: Vec::new() };
        let others = |node| graph.row(node).iter().map(|run| run.len() as u32).sum::<u32>() - 1;
        graph.connectivity = (0..nodes).map(others).collect();
        graph.find_pieces();
        Some(graph)
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.pieces.len()
    }

    /// The number of neighbours of each node.
    pub fn connectivity(&self) -> &[u32] {
        &self.connectivity
    }

    /// The connected piece that each node is in.
    pub fn pieces(&self) -> &[u32] {
        &self.pieces
    }

    /// The number of nodes in each piece.
    pub fn piece_sizes(&self) -> &[usize] {
        &self.piece_sizes
    }

    /// The step depth of each node from `source`, where it can be reached.
    pub fn steps_from(&self, source: usize) -> Vec<Option<u32>> {
        let mut steps = vec![None; self.nodes()];
        for (node, depth) in self.spread(source, &mut self.empty_set(), |_| true) {
            steps[node] = Some(depth);
        }
        steps
    }

    #[inline(always)]
    pub(super) fn row(&self, node: usize) -> &[Run] {
        self.blocks[node / BLOCK].row(node % BLOCK)
    }

    pub(super) fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> {
        self.row(node).iter().flat_map(|run| run.nodes()).filter(move |&other| other != node)
    }

    /// A bit set with room for [`Run::masks`] of any run.
    pub(super) fn empty_set(&self) -> Vec<u64> {
        vec![0; self.nodes() / 64 + 2]
    }

    /// All nodes, in an order in which each `size` in a row are few steps apart. They are balls, cut from
    /// the far end of each piece inward so as to leave no scraps behind.
    pub(super) fn in_groups(&self, size: usize) -> Vec<usize> {
        let mut grouped = Vec::with_capacity(self.nodes());
        let mut is_grouped = vec![false; self.nodes()];
        let mut seen = self.empty_set();
        let mut ball = self.empty_set();
        for root in 0..self.nodes() {
            if is_grouped[root] {
                continue;
            }
            for (centre, _) in self.spread(root, &mut seen, |_| true).into_iter().rev() {
                if !is_grouped[centre] {
                    ball.fill(0);
                    let end = (grouped.len() + 1).next_multiple_of(size);
                    self.spread(centre, &mut ball, |node| {
                        if !is_grouped[node] {
                            is_grouped[node] = true;
                            grouped.push(node);
                        }
                        grouped.len() < end
                    });
                }
            }
        }
        grouped
    }

    fn find_pieces(&mut self) {
        let mut seen = self.empty_set();
        for source in 0..self.nodes() {
            if seen[source / 64] >> (source % 64) & 1 == 0 {
                let members = self.spread(source, &mut seen, |_| true);
                for &(node, _) in &members {
                    self.pieces[node] = self.piece_sizes.len() as u32;
                }
                self.piece_sizes.push(members.len());
            }
        }
    }

    /// Breadth-first search from one node: each node that it reaches, with its depth. It stops early
    /// if `visit`, which is told of each, returns false.
    fn spread(&self, source: usize, seen: &mut [u64], mut visit: impl FnMut(usize) -> bool) -> Vec<(usize, u32)> {
        seen[source / 64] |= 1 << (source % 64);
        let mut found = vec![(source, 0)];
        let mut done = 0;
        let mut visited = 0;
        while let Some(&(node, depth)) = found.get(done) {
            for &(new_node, _) in &found[visited..] {
                if !visit(new_node) {
                    return found;
                }
            }
            visited = found.len();
            for run in self.row(node) {
                let (index, masks) = run.masks();
                if masks[0] & !seen[index] | masks[1] & !seen[index + 1] != 0 {
                    for (index, mask) in (index..).zip(masks) {
                        found.extend(ones(mask & !seen[index]).map(|bit| (index * 64 + bit, depth + 1)));
                        seen[index] |= mask;
                    }
                }
            }
            done += 1;
        }
        found
    }
}

/// The blocks that hold a node of `runs`. `marks` is a bit set of blocks, empty before and after.
fn blocks_reached(runs: &[Run], marks: &mut [u64]) -> Box<[u16]> {
    for run in runs {
        let first = run.start() / BLOCK;
        let last = (run.nodes().end - 1) / BLOCK;
        Run::new(first as u32, (last - first + 1) as u32).mark(marks);
    }
    let words = marks.iter_mut().map(std::mem::take).enumerate();
    words.flat_map(|(index, word)| ones(word).map(move |bit| (index * 64 + bit) as u16)).collect()
}
