//! What is kept of the seeds that have been compared.

use std::collections::BTreeMap;

use pcgkit_stats::paired::Paired;
use pcgkit_stats::summary::defined;

use super::method::Repeat;
use crate::kinds::change::{Change, ChangeKind};
use crate::report::spool::Spool;
use crate::{Result, Sampler, Samples, Status};

pub(super) const PLAYABLE: &str = "playable";
pub(super) const SOFTLOCK: &str = "softlock";
const MOST_EXAMPLES: usize = 6;
const EXAMPLES_OF_KIND: usize = 3;
const MOST_UNSTABLE_SEEDS: usize = 1000;
/// So many changed levels tell whether all are reshuffled.
const SEEDS_FOR_LIKENESS: usize = 32;

/// What has become of one seed, from the gravest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SeedChange {
    NowFails,
    NowLost,
    NowSoftLock,
    FailsOtherwise,
    NowWorks,
    NowWon,
    Size,
    Walls,
    Things,
    Moved,
    /// Of a kind that cannot tell more.
    Content,
    Unstable,
    Same,
}

use SeedChange::*;

impl SeedChange {
    /// Each at the place of its number.
    pub const ALL: [Self; 13] = [
        NowFails,
        NowLost,
        NowSoftLock,
        FailsOtherwise,
        NowWorks,
        NowWon,
        Size,
        Walls,
        Things,
        Moved,
        Content,
        Unstable,
        Same,
    ];
    pub const CHANGES: [Self; 11] = *Self::ALL.first_chunk().unwrap();

    pub fn name(self) -> &'static str {
        match self {
            NowFails => "now_fails",
            NowLost => "now_lost",
            NowSoftLock => "now_softlock",
            FailsOtherwise => "fails_otherwise",
            NowWorks => "now_works",
            NowWon => "now_won",
            Size => "size",
            Walls => "walls",
            Things => "entities",
            Moved => "entities_moved",
            Content => "content",
            Unstable => "unstable",
            Same => "same",
        }
    }

    pub fn is_grave(self) -> bool {
        self <= NowSoftLock
    }

    pub fn is_about_verdict(self) -> bool {
        matches!(self, NowLost | NowSoftLock)
    }

    fn of_content(change: Option<&Change>) -> Self {
        match change.map(|change| change.sort) {
            Some(ChangeKind::Size) => Size,
            Some(ChangeKind::Walls) => Walls,
            Some(ChangeKind::Things) => Things,
            Some(ChangeKind::Moved) => Moved,
            None => Content,
        }
    }
}

impl serde::Serialize for SeedChange {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The same seeds of both sides.
pub(super) struct Batch<'a> {
    /// The place of its first seed in the run.
    pub first: usize,
    pub old: &'a Samples,
    pub new: &'a Samples,
}

impl Batch<'_> {
    /// The change of a row's status or verdict, if there is one.
    fn change_of_outcome(&self, row: usize) -> Option<SeedChange> {
        let went = |metric: &str, from: f64, to: f64| {
            self.old
                .column(metric)
                .zip(self.new.column(metric))
                .is_some_and(|(old, new)| old[row] == from && new[row] == to)
        };
        match [self.old, self.new].map(|samples| samples.status(row) == Status::Ok) {
            [true, false] => Some(NowFails),
            [false, true] => Some(NowWorks),
            [false, false] => Some(FailsOtherwise),
            _ if went(PLAYABLE, 1.0, 0.0) => Some(NowLost),
            _ if went(PLAYABLE, 0.0, 1.0) => Some(NowWon),
            _ if went(SOFTLOCK, 0.0, 1.0) => Some(NowSoftLock),
            _ => None,
        }
    }
}

/// A row for each seed: its place, the seed, the number of its change, both statuses, and the tiles that differ.
pub(super) struct SeedRows {
    /// The seeds that newly fail or cannot be won.
    pub grave: Spool,
    pub others: Spool,
}

/// A seed to show.
pub(super) struct Kept {
    pub seed: u32,
    pub kind: SeedChange,
    pub tiles: Option<usize>,
    pub has_old_failed: bool,
    /// Why the new side failed.
    pub message: Option<String>,
}

/// The levels whose content changed in one way.
#[derive(Default)]
pub(super) struct ContentTally {
    pub levels: usize,
    pub tiles: usize,
    pub area: usize,
    /// For each kind of thing that differs, how many more there are in all.
    pub things: BTreeMap<String, i64>,
}

pub(super) struct DiffTally {
    pub samples: usize,
    counts: [usize; SeedChange::ALL.len()],
    /// By the change of the content alone, whatever became of the verdict.
    pub contents: BTreeMap<SeedChange, ContentTally>,
    pub metrics: Vec<(String, Paired)>,
    /// For each metric, whether it is defined, in the seeds that neither side fails.
    pub definedness: Vec<Paired>,
    /// The first few of each change.
    kept: Vec<Kept>,
    /// The first seeds whose walls or size changed.
    pub rebuilt_seeds: Vec<u32>,
    pub unstable_seeds: Vec<u32>,
    pub rows: SeedRows,
}

/// 1 where the metric is defined, 0 where it is not, and NaN where the sample failed.
fn defined_flags(samples: &Samples, metric: &str) -> Vec<f64> {
    let flag = |(row, value): (usize, &f64)| {
        if samples.status(row) == Status::Ok { f64::from(!value.is_nan()) } else { f64::NAN }
    };
    samples.column(metric).unwrap_or_default().iter().enumerate().map(flag).collect()
}

impl DiffTally {
    pub fn new(sampler: &Sampler) -> Self {
        let mut metrics: Vec<(String, Paired)> =
            sampler.metrics().into_iter().map(|spec| (spec.name, Paired::default())).collect();
        // The last is the fingerprint.
        metrics.pop();
        Self {
            samples: 0,
            counts: Default::default(),
            contents: BTreeMap::new(),
            definedness: vec![Paired::default(); metrics.len()],
            metrics,
            kept: Vec::new(),
            rebuilt_seeds: Vec::new(),
            unstable_seeds: Vec::new(),
            rows: SeedRows { grave: Spool::new(6), others: Spool::new(6) },
        }
    }

    /// `differing` has the rows that differ, in order.
    pub fn add(&mut self, batch: &Batch, differing: Vec<(usize, Repeat)>) -> Result<()> {
        for (place, (name, paired)) in self.metrics.iter_mut().enumerate() {
            paired.add(batch.old.column(name).unwrap_or_default(), batch.new.column(name).unwrap_or_default());
            let [old, new] = [batch.old, batch.new].map(|samples| defined_flags(samples, name));
            self.definedness[place].add(&old, &new);
        }
        let mut differing = differing.into_iter().peekable();
        for row in 0..batch.new.len() {
            let seed = batch.new.seed(row).unwrap_or_default();
            let (kind, tiles) = match differing.next_if(|(other, _)| *other == row) {
                None => (Same, Some(0)),
                Some((_, Repeat::Unstable)) => (Unstable, None),
                Some((_, Repeat::Stable(change))) => {
                    let tiles = change.as_ref().map(|change| change.tiles);
                    (self.add_change(batch, row, change), tiles)
                }
            };
            if kind == Unstable && self.unstable_seeds.len() < MOST_UNSTABLE_SEEDS {
                self.unstable_seeds.push(seed);
            }
            let [old_status, new_status] = [batch.old.status(row), batch.new.status(row)];
            if kind < Unstable && self.count(kind) < EXAMPLES_OF_KIND {
                let message = batch.new.message(row).map(String::from);
                self.kept.push(Kept { seed, kind, tiles, has_old_failed: old_status != Status::Ok, message });
            }
            self.counts[kind as usize] += 1;
            let spool = if kind.is_grave() { &mut self.rows.grave } else { &mut self.rows.others };
            let tiles = tiles.map_or(f64::NAN, |tiles| tiles as f64);
            let place = (batch.first + row) as f64;
            spool.push([
                place,
                seed.into(),
                (kind as u8).into(),
                old_status.code().into(),
                new_status.code().into(),
                tiles,
            ])?;
        }
        self.samples += batch.new.len();
        Ok(())
    }

    fn add_change(&mut self, batch: &Batch, row: usize, change: Option<Change>) -> SeedChange {
        let of_outcome = batch.change_of_outcome(row);
        if let Some(kind @ (NowFails | NowWorks | FailsOtherwise)) = of_outcome {
            return kind;
        }
        let of_content = SeedChange::of_content(change.as_ref());
        if matches!(of_content, Size | Walls) && self.rebuilt_seeds.len() < SEEDS_FOR_LIKENESS {
            self.rebuilt_seeds.extend(batch.new.seed(row));
        }
        let content = self.contents.entry(of_content).or_default();
        content.levels += 1;
        if let Some(Change { tiles, area, things, .. }) = change {
            content.tiles += tiles;
            content.area += area;
            for (name, more) in things {
                *content.things.entry(name).or_default() += more;
            }
        }
        of_outcome.unwrap_or(of_content)
    }

    pub fn count(&self, kind: SeedChange) -> usize {
        self.counts[kind as usize]
    }

    pub fn changed(&self) -> usize {
        SeedChange::CHANGES.iter().map(|&kind| self.count(kind)).sum()
    }

    /// In the levels whose content changed in one of these ways.
    pub fn mean_tiles(&self, kinds: &[SeedChange]) -> Option<f64> {
        let of_kinds = || self.contents.iter().filter(|(kind, _)| **kind != Content && kinds.contains(kind));
        let tiles: usize = of_kinds().map(|(_, content)| content.tiles).sum();
        defined(tiles as f64 / of_kinds().map(|(_, content)| content.levels).sum::<usize>() as f64)
    }

    /// One of each change, and then more of the gravest, in the order of their gravity.
    pub fn examples(&self) -> Vec<&Kept> {
        let mut by_gravity: Vec<&Kept> = self.kept.iter().collect();
        by_gravity.sort_by_key(|kept| kept.kind);
        let is_first_of_kind = |place: usize| place == 0 || by_gravity[place - 1].kind != by_gravity[place].kind;
        let mut places: Vec<usize> = (0..by_gravity.len()).collect();
        places.sort_by_key(|&place| !is_first_of_kind(place));
        places.truncate(MOST_EXAMPLES);
        places.sort_unstable();
        places.into_iter().map(|place| by_gravity[place]).collect()
    }
}
