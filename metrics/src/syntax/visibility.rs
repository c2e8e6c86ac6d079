//! The visibility graph: two open tiles are linked when the segment between their centres shares no
//! point with a solid tile, edges and corners included.

use std::ops::Range;

use pcgkit::words::thousands;
use pcgkit::{Result, bail};

use super::floor::{DOWN, Floor, Span, UP};
use super::graph::{Graph, MAX_BYTES, MAX_NODES, RowWriter};
use super::shadow::{Beam, Cone, cast};
use super::workers::Workers;

/// Which open tiles see each other.
#[derive(Debug)]
pub struct Visibility {
    /// The column and row of each node.
    pub tiles: Vec<[u32; 2]>,
    /// The links between the nodes.
    pub graph: Graph,
    /// The distance between nodes, in tiles.
    pub step: u32,
    /// Whether the step misses a passage, so that a piece of the floor falls apart, or misses every tile.
    pub is_too_coarse: bool,
}

/// The tiles that get a node: the middle one of each square whose side is `step`.
#[derive(Clone, Copy)]
struct Lattice {
    step: i32,
}

impl Lattice {
    /// How many lattice columns lie left of column `x`.
    #[inline(always)]
    fn before(self, x: i32) -> i32 {
        if self.step == 1 { x } else { (x + (self.step - 1) / 2) / self.step }
    }

    #[inline(always)]
    fn has_row(self, y: i32) -> bool {
        self.step == 1 || y % self.step == self.step / 2
    }

    /// The lattice columns within a span.
    fn columns(self, span: &Span) -> Range<i32> {
        if self.has_row(span.y) { self.before(span.left)..self.before(span.right) } else { 0..0 }
    }

    fn count(self, floor: &Floor) -> usize {
        floor.spans.iter().map(|span| self.columns(span).len()).sum()
    }
}

impl Visibility {
    /// The number of nodes at this step, unless it is too large. The message offers a step that fits,
    /// written after `step_option`.
    pub fn size(floor: &Floor, step: u32, step_option: &str) -> Result<usize> {
        let count = Lattice { step: step as i32 }.count(floor);
        if count > MAX_NODES {
            let fitting =
                (step..).find(|&step| Lattice { step: step as i32 }.count(floor) <= MAX_NODES).unwrap_or(step);
            bail!(
                "the visibility graph would have {} tiles, and the limit is {}; look from fewer with \
                 `{step_option}{fitting}`",
                thousands(count),
                thousands(MAX_NODES)
            );
        }
        Ok(count)
    }

    /// Puts a node on every `step`th tile each way. The walls keep their full detail. A graph that is too
    /// large is refused before it is built, as in [`Visibility::size`].
    pub fn new(floor: &Floor, step: u32, step_option: &str, workers: Workers) -> Result<Self> {
        let lattice = Lattice { step: step as i32 };
        let count = Self::size(floor, step, step_option)?;
        let mut tiles = Vec::with_capacity(count);
        let mut homes = Vec::with_capacity(count);
        // What to add to a lattice column of each span to get its node.
        let mut offsets = vec![0; floor.spans.len()];
        for &index in &floor.tour {
            let span = &floor.spans[index as usize];
            let columns = lattice.columns(span);
            offsets[index as usize] = tiles.len() as i32 - columns.start;
            tiles.extend(columns.map(|column| [column as u32 * step + step / 2, span.y as u32]));
            homes.resize(tiles.len(), index);
        }
        let viewer = Viewer { floor, lattice, offsets };
        let graph = Graph::build(count, workers, |pending, node, row| {
            let [x, _] = tiles[node];
            viewer.look(x as i32, homes[node] as usize, pending, row);
        });
        let Some(graph) = graph else {
            bail!(
                "the views from {} tiles need over {} GB; \
                 look from fewer with `{step_option}{}`",
                thousands(count),
                MAX_BYTES as f64 / 1e9,
                step * 2
            );
        };
        let piece = |home: &u32| floor.spans[*home as usize].piece;
        let pieces = homes.chunk_by(|first, second| piece(first) == piece(second)).count();
        let is_too_coarse = graph.piece_sizes().len() > pieces || pieces == 0 && !floor.spans.is_empty();
        Ok(Self { tiles, graph, step, is_too_coarse })
    }

    /// The node that stands for a tile, if there is one.
    pub fn node_at(&self, tile: [u32; 2]) -> Option<usize> {
        let square = |tile: [u32; 2]| tile.map(|coordinate| coordinate / self.step);
        self.tiles.iter().position(|&own| square(own) == square(tile))
    }
}

struct Viewer<'a> {
    floor: &'a Floor,
    lattice: Lattice,
    offsets: Vec<i32>,
}

impl Viewer<'_> {
    /// Writes what is seen from column `x` of the span `home`.
    fn look(&self, x: i32, home: usize, pending: &mut Vec<Beam>, row: &mut RowWriter) {
        let span = &self.floor.spans[home];
        self.add(home, span.left..span.right, row);
        for direction in [UP, DOWN] {
            let start = Beam { span: home, cone: Cone::HALF_PLANE, exit: 1 };
            cast(self.floor, 2 * x + 1, start, direction, pending, |Beam { span: index, cone, exit }| {
                let span = &self.floor.spans[index];
                let rows = exit / 2;
                if self.lattice.has_row(span.y) {
                    let left = x + (cone.left.side * rows).div_euclid(cone.left.along) + 1;
                    let right = x - (-cone.right.side * rows).div_euclid(cone.right.along);
                    self.add(index, left.max(span.left)..right.min(span.right), row);
                }
            });
        }
    }

    #[inline(always)]
    fn add(&self, span: usize, columns: Range<i32>, row: &mut RowWriter) {
        let [start, end] = [columns.start, columns.end].map(|x| self.offsets[span] + self.lattice.before(x));
        if start < end {
            row.add(start as u32..end as u32);
        }
    }
}
