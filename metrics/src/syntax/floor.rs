//! The open space of a map as spans: unbroken stretches of one row.

use std::ops::Range;

use pcgkit::grid::BitGrid;
use pcgkit::{Result, TileGrid, bail};

/// The longest side of a map. It keeps every product in the geometry exact.
pub const MAX_SIDE: usize = 30_000;

/// The open tiles `left..right` of row `y`.
#[derive(Debug, Clone)]
pub(super) struct Span {
    pub y: i32,
    pub left: i32,
    pub right: i32,
    pub piece: u32,
    /// The spans that share an edge with it, in the row above and in the row below.
    pub next: [Range<u32>; 2],
}

pub(super) const UP: usize = 0;
pub(super) const DOWN: usize = 1;
/// The piece of a span that no tour has reached yet.
const UNTOURED: u32 = u32::MAX;

/// The open space of a map. Everything outside the map is solid.
#[derive(Debug)]
pub struct Floor {
    open: BitGrid,
    /// Row by row, from the left.
    pub(super) spans: Vec<Span>,
    /// The spans piece by piece, with the rows of a room one after another.
    pub(super) tour: Vec<u32>,
    piece_sizes: Vec<usize>,
}

impl Floor {
    /// The open space of `grid`, unless a side is longer than [`MAX_SIDE`].
    pub fn new(grid: &TileGrid) -> Result<Self> {
        let (width, height) = (grid.width(), grid.height());
        if width.max(height) > MAX_SIDE {
            bail!("the map is {width} x {height} tiles, and Space Syntax takes at most {MAX_SIDE} a side; crop it");
        }
        let open = grid.bits().clone().inverted();
        let mut floor = Self { spans: find_spans(&open), open, tour: Vec::new(), piece_sizes: Vec::new() };
        for first in 0..floor.spans.len() {
            if floor.spans[first].piece == UNTOURED {
                floor.tour_piece(first as u32);
            }
        }
        Ok(floor)
    }

    /// The number of tiles in each piece: a part of the open space that is joined by tile edges.
    pub fn piece_sizes(&self) -> &[usize] {
        &self.piece_sizes
    }

    pub(super) fn largest_piece(&self) -> Option<u32> {
        (0..self.piece_sizes.len() as u32).rev().max_by_key(|&piece| self.piece_sizes[piece as usize])
    }

    pub(super) fn size(&self) -> (i32, i32) {
        (self.open.width() as i32, self.open.height() as i32)
    }

    #[inline]
    pub(super) fn is_solid(&self, x: i32, y: i32) -> bool {
        // A negative coordinate wraps to one beyond the map.
        !self.open.get(x as usize, y as usize)
    }

    /// Depth first, taking each stack of spans from top to bottom. A room then gets consecutive node
    /// numbers, so a view of all of it is a single run.
    fn tour_piece(&mut self, first: u32) {
        let piece = self.piece_sizes.len() as u32;
        let mut size = 0;
        let mut pending = vec![first];
        while let Some(start) = pending.pop() {
            if self.spans[start as usize].piece == piece {
                continue;
            }
            let mut next = std::iter::successors(Some(start), |&at| self.widest_untoured(at, UP)).last();
            while let Some(at) = next {
                let span = &mut self.spans[at as usize];
                span.piece = piece;
                size += (span.right - span.left) as usize;
                pending.extend(span.next.clone().into_iter().flatten());
                self.tour.push(at);
                next = self.widest_untoured(at, DOWN);
            }
            // The way down may have branched off before it came back to the start.
            pending.push(start);
        }
        self.piece_sizes.push(size);
    }

    fn widest_untoured(&self, from: u32, direction: usize) -> Option<u32> {
        let span = &self.spans[from as usize];
        let untoured = span.next[direction].clone().filter(|&other| self.spans[other as usize].piece == UNTOURED);
        untoured.max_by_key(|&other| {
            let other = &self.spans[other as usize];
            span.right.min(other.right) - span.left.max(other.left)
        })
    }
}

fn find_spans(open: &BitGrid) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut previous_row = 0;
    for y in 0..open.height() {
        let row = spans.len();
        let mut carry = 0;
        let mut left = None;
        // One strip more than there are: it is empty, and closes a span that reaches the edge.
        for strip in 0..=open.strips() {
            let word = open.strip(strip)[y];
            for bit in ones(word ^ (word << 1 | carry)) {
                let x = (strip * 64 + bit) as i32;
                match left.take() {
                    None => left = Some(x),
                    Some(left) => spans.push(Span { y: y as i32, left, right: x, piece: UNTOURED, next: [0..0, 0..0] }),
                }
            }
            carry = word >> 63;
        }
        let (above, below) = spans[previous_row..].split_at_mut(row - previous_row);
        link(above, DOWN, below, row);
        link(below, UP, above, previous_row);
        previous_row = row;
    }
    spans
}

fn link(row: &mut [Span], direction: usize, others: &[Span], first_other: usize) {
    for span in row {
        let start = first_other + others.partition_point(|other| other.right <= span.left);
        let end = first_other + others.partition_point(|other| other.left < span.right);
        span.next[direction] = start as u32..end as u32;
    }
}

/// The positions of the set bits, from the lowest.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let bit = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(bit)
    })
}
