//! Filling a plan's rows from the files of a store.
//!
//! The plan is indexed and the files are streamed past it, so memory follows the plan however large the store.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::segment::Segment;
use super::stored_source::Points;
use crate::sample::Plan;
use crate::sample::parallel::Measured;
use crate::{Result, Status};

/// What is known of a plan's rows.
pub(super) struct Known {
    pub measured: Measured,
    /// For each metric, whether each row has it.
    pub has: Vec<Vec<bool>>,
}

impl Known {
    pub fn is_finished(&self, row: usize) -> bool {
        self.measured.status[row] != Status::Ok || self.has.iter().all(|has| has[row])
    }
}

/// The numbers of the replicates of these rows. A plan of explicit seeds could hold any.
pub(super) fn replicates(plan: &Plan, row: Option<usize>) -> RangeInclusive<u32> {
    match (plan, row) {
        (Plan::Points { replicates, .. } | Plan::Random { replicates, .. }, None) => {
            replicates.start as u32..=replicates.end.saturating_sub(1) as u32
        }
        (Plan::Points { .. } | Plan::Random { .. }, Some(row)) => plan.id(row) as u32..=plan.id(row) as u32,
        _ => 0..=u32::MAX,
    }
}

/// Looks up the metrics with these keys. `stands` tells whether a file's failures of some kind would happen again.
pub(super) fn find(
    segments: &[Arc<Segment>],
    plan: &Plan,
    keys: &[String],
    stands: impl Fn(&Segment, Status) -> bool,
) -> Result<Known> {
    let (count, wanted) = (plan.len(), replicates(plan, None));
    let (mut status, mut messages) = (vec![Status::Ok; count], Default::default());
    let (mut columns, mut has) = (vec![vec![f64::NAN; count]; keys.len()], vec![vec![false; count]; keys.len()]);
    let (mut index, mut failures) = (None, Vec::new());
    for segment in segments {
        let shared = shared_metrics(segment, keys);
        let spans =
            segment.spans(|label| label.replicates.start() <= wanted.end() && wanted.start() <= label.replicates.end());
        if shared.is_empty() || spans.is_empty() {
            continue;
        }
        let index = &*index.get_or_insert_with(|| Index::of(plan));
        let mut has_failure = false;
        segment.read(&spans, |stored| match stored.status {
            Status::Ok => index.rows(stored.seed, stored.point).for_each(|row| {
                for &(ours, theirs) in &shared {
                    (columns[ours][row], has[ours][row]) = (stored.value(theirs), true);
                }
            }),
            _ => has_failure = true,
        })?;
        // A sample may have failed in a metric, so its failure stands only for runs that measure all the same ones.
        if has_failure && shared.len() == segment.header.metrics.len() {
            failures.push((segment, spans));
        }
    }
    // These come second, since a sample that failed once and later worked counts as having worked.
    for ((segment, spans), index) in failures.iter().flat_map(|failure| Some(failure).zip(index.as_ref())) {
        segment.read(spans, |stored| {
            if stored.status != Status::Ok && stands(segment, stored.status) {
                for row in index.rows(stored.seed, stored.point).filter(|&row| has.iter().any(|has| !has[row])) {
                    status[row] = stored.status;
                    Measured::keep_message(&mut messages, row, String::from_utf8_lossy(stored.result).into());
                }
            }
        })?;
    }
    Ok(Known { measured: Measured { status, columns, messages }, has })
}

/// Each wanted metric that a file holds: its place among `keys`, and in the file.
pub(super) fn shared_metrics(segment: &Segment, keys: &[String]) -> Vec<(usize, usize)> {
    let place = |(ours, key)| Some((ours, segment.header.metrics.iter().position(|stored| stored == key)?));
    keys.iter().enumerate().filter_map(place).collect()
}

/// A plan's rows by their seed and the hash of their parameters.
struct Index {
    last: FxHashMap<(u32, u64), usize>,
    /// For a row that repeats an earlier one, that one.
    earlier: FxHashMap<usize, usize>,
}

impl Index {
    fn of(plan: &Plan) -> Self {
        let (mut last, mut earlier, mut points) = (FxHashMap::default(), FxHashMap::default(), Points::of(plan));
        last.reserve(plan.len());
        for row in 0..plan.len() {
            earlier.extend(last.insert((plan.seed(row), xxh3_64(points.bytes(row))), row).map(|twin| (row, twin)));
        }
        Self { last, earlier }
    }

    fn rows(&self, seed: u32, point: &[u8]) -> impl Iterator<Item = usize> {
        std::iter::successors(self.last.get(&(seed, xxh3_64(point))).copied(), |row| self.earlier.get(row).copied())
    }
}
