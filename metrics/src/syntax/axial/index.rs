//! Finds the lines that a segment meets, 64 at a time.

use multiversion::multiversion;

use super::line::{Form, Line};
use crate::syntax::floor::ones;

/// A sparse bit set of lines: the words that are not zero, each after its index, in order.
pub(super) type LineSet = Vec<(usize, u64)>;

pub(super) fn members(set: &[(usize, u64)]) -> impl Iterator<Item = usize> {
    set.iter().flat_map(|&(index, word)| ones(word).map(move |bit| index * 64 + bit))
}

/// The words of `set` beside the same words of `other`.
pub(super) fn beside(set: &[(usize, u64)], mut other: &[(usize, u64)]) -> impl Iterator<Item = (usize, u64, u64)> {
    set.iter().map(move |&(index, word)| {
        while other.first().is_some_and(|&(other_index, _)| other_index < index) {
            other = &other[1..];
        }
        match other.first() {
            Some(&(other_index, other_word)) if other_index == index => (index, word, other_word),
            _ => (index, word, 0),
        }
    })
}

/// The bit set of all of `count` lines.
pub(super) fn all(count: usize) -> Vec<u64> {
    (0..count.div_ceil(64)).map(|index| u64::MAX >> (64 - (count - index * 64).min(64))).collect()
}

/// Sorts lines as the leaves of a k-d tree over their ends. Those that follow each other are then alike,
/// so a group of 64 has a small box, and the neighbours of a line form long runs.
pub(super) fn arrange(lines: &mut Vec<Line>) {
    fn split(lines: &mut [([f32; 4], Line)]) {
        if lines.len() <= 2 {
            return;
        }
        let mut low = [f32::INFINITY; 4];
        let mut high = [f32::NEG_INFINITY; 4];
        for (place, _) in lines.iter() {
            low = std::array::from_fn(|axis| low[axis].min(place[axis]));
            high = std::array::from_fn(|axis| high[axis].max(place[axis]));
        }
        let axis = (0..4).max_by_key(|&axis| (high[axis] - low[axis]).to_bits()).unwrap_or(0);
        let middle = if lines.len() > 64 { (lines.len() / 2).next_multiple_of(64) } else { lines.len() / 2 };
        lines.select_nth_unstable_by_key(middle, |(place, _)| place[axis].to_bits());
        let (first, second) = lines.split_at_mut(middle);
        split(first);
        split(second);
    }
    let mut placed: Vec<_> = lines.iter().map(|line| (line.coordinates().map(|part| part as f32), *line)).collect();
    split(&mut placed);
    *lines = placed.into_iter().map(|(_, line)| line).collect();
}

/// The forms of 64 lines, field by field.
#[repr(align(64))]
struct Group([[f64; 64]; 12]);

impl Group {
    fn new(lines: &[Line]) -> Self {
        let mut group = Self([[0.0; 64]; 12]);
        for (lane, line) in lines.iter().enumerate() {
            let Form { equation, ends, left, right, piece } = line.form();
            let fields = [equation, ends[0], ends[1], [left, right, piece]];
            for (column, &field) in group.0.iter_mut().zip(fields.as_flattened()) {
                column[lane] = field;
            }
        }
        group
    }

    #[inline(always)]
    fn form(&self, lane: usize) -> Form {
        let [a, b, c, x1, y1, w1, x2, y2, w2, left, right, piece] = &self.0;
        Form {
            equation: [a[lane], b[lane], c[lane]],
            ends: [[x1[lane], y1[lane], w1[lane]], [x2[lane], y2[lane], w2[lane]]],
            left: left[lane],
            right: right[lane],
            piece: piece[lane],
        }
    }
}

/// The box around some lines.
struct Bounds {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

impl Bounds {
    fn of(lines: &[Line]) -> Self {
        let mut bounds = Self { left: f64::MAX, top: f64::MAX, right: 0.0, bottom: 0.0 };
        for [x1, y1, x2, y2] in lines.iter().map(Line::coordinates) {
            bounds.left = bounds.left.min(x1);
            bounds.top = bounds.top.min(y1).min(y2);
            bounds.right = bounds.right.max(x2);
            bounds.bottom = bounds.bottom.max(y1).max(y2);
        }
        bounds
    }

    #[inline(always)]
    fn is_apart_from(&self, other: &Self) -> bool {
        self.left > other.right || self.right < other.left || self.top > other.bottom || self.bottom < other.top
    }
}

/// How many groups share a box, so that a probe need not look at the box of each.
const GROUPS_IN_A_CLUSTER: usize = 32;

pub(super) struct Index {
    groups: Vec<Group>,
    bounds: Vec<Bounds>,
    cluster_bounds: Vec<Bounds>,
}

impl Index {
    pub fn new(lines: &[Line]) -> Self {
        Self {
            groups: lines.chunks(64).map(Group::new).collect(),
            bounds: lines.chunks(64).map(Bounds::of).collect(),
            cluster_bounds: lines.chunks(64 * GROUPS_IN_A_CLUSTER).map(Bounds::of).collect(),
        }
    }

    /// Those of the bit set `among` that meet `probe`.
    pub fn meeting(&self, probe: &Line, among: &[u64]) -> LineSet {
        let bounds = Bounds::of(&[*probe]);
        let mut near = Vec::with_capacity(4 * GROUPS_IN_A_CLUSTER);
        for (cluster, words) in among.chunks(GROUPS_IN_A_CLUSTER).enumerate() {
            if !self.cluster_bounds[cluster].is_apart_from(&bounds) {
                near.extend((cluster * GROUPS_IN_A_CLUSTER..).zip(words.iter().copied()));
            }
        }
        self.select(probe, near.into_iter(), |_| true)
    }

    /// Those of the words `among` that meet `probe` and pass `test`, which must not branch.
    pub fn select(
        &self,
        probe: &Line,
        among: impl Iterator<Item = (usize, u64)>,
        test: impl Fn(&Form) -> bool,
    ) -> LineSet {
        select(self, probe, among, test)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+popcnt", "x86_64+avx2+popcnt"))]
fn select<A: Iterator<Item = (usize, u64)>, T: Fn(&Form) -> bool>(
    index: &Index,
    probe: &Line,
    among: A,
    test: T,
) -> LineSet {
    let form = probe.form();
    let bounds = Bounds::of(&[*probe]);
    let mut found = Vec::with_capacity(32);
    for (at, wanted) in among {
        if index.bounds[at].is_apart_from(&bounds) {
            continue;
        }
        let group = &index.groups[at];
        let mut word = 0;
        if wanted.count_ones() < 8 {
            for lane in ones(wanted) {
                let other = group.form(lane % 64);
                word |= u64::from(form.meets(&other) & test(&other)) << lane;
            }
        } else {
            for lane in 0..64 {
                let other = group.form(lane);
                word |= u64::from(form.meets(&other) & test(&other)) << lane;
            }
        }
        if word & wanted != 0 {
            found.push((at, word & wanted));
        }
    }
    found
}
