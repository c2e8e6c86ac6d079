//! Making some stored samples again, since a program can change without saying so.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::format::Row;
use super::lookup::{SharedMetric, shared_metrics};
use super::segment::Segment;
use super::stored_source::StoredSource;
use crate::sample::Sampling;
use crate::sample::parallel::{Measured, measure_rows};
use crate::source::{Measure, Requests};
use crate::{Result, Status, bail};

/// This many are made again however slow the generator is.
const FEWEST: usize = 4;
/// This many are, and one of every file, unless that takes longer than [`NEEDED_TIME`].
const ENOUGH: usize = 8;
const NEEDED_TIME: Duration = Duration::from_secs(1);
/// Up to this many are within [`SPARE_TIME`]. They notice a change to one sample in fifty, 99 times in 100.
const MOST: usize = 256;
const SPARE_TIME: Duration = Duration::from_millis(200);
/// The stretches of the store that are read to choose them from, which bounds the cost of a large one.
const MOST_SPANS: usize = 32;

/// A stored sample to make again.
struct Probe {
    seed: u32,
    values: Vec<f64>,
    status: Status,
    /// The metrics to compare, by their place among the wanted ones, each with its stored value.
    expected: Vec<(usize, f64)>,
}

impl Probe {
    fn of(row: Row, shared: &[SharedMetric]) -> Self {
        let mut expected = Vec::new();
        if row.status == Status::Ok {
            expected.extend(shared.iter().map(|metric| (metric.wanted, row.value(metric.in_file))));
        }
        let values = row.point.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
        Self { seed: row.seed, values, status: row.status, expected }
    }

    /// How the sample, made again as `row` of `measured`, differs from what was stored.
    fn change(&self, measured: &Measured, row: usize, metrics: &[Arc<dyn Measure>]) -> Option<String> {
        match (self.status, measured.status[row]) {
            (Status::Ok, Status::Ok) => {
                for &(metric, stored) in &self.expected {
                    let now = measured.columns[metric][row];
                    if now != stored && !(now.is_nan() && stored.is_nan()) {
                        let name = &metrics[metric].spec().name;
                        return Some(format!("had {name} {} and now has {}", exactly(stored), exactly(now)));
                    }
                }
                None
            }
            (Status::Crash, _) | (_, Status::Timeout) => None,
            // The failure may lie in a metric that the file does not hold.
            (Status::Ok, _) if self.expected.len() < metrics.len() => None,
            (stored, now) if stored == now => None,
            (stored, now) => Some(format!("ended with `{stored}` and now ends with `{now}`")),
        }
    }
}

/// Refuses a store whose samples come out differently now. Returns whether its crashes happen again too: one
/// that does not may have been the machine's fault, which is no reason to throw the rest away.
pub(super) fn verify(
    folder: &Path,
    segments: &[Arc<Segment>],
    source: StoredSource,
    metrics: &[Arc<dyn Measure>],
    keys: &[String],
) -> Result<bool> {
    let started = Instant::now();
    let mut crashes_recur = true;
    let mut probes = choose(segments, keys)?;
    probes.retain(|probe| source.allows(&probe.values));
    let enough = ENOUGH.max(segments.len());
    let mut done = 0;
    let is_due = |done| done == 0 || started.elapsed() < if done < enough { NEEDED_TIME } else { SPARE_TIME };
    while done < probes.len() && is_due(done) {
        let size = FEWEST.max(rayon::current_num_threads()).max(done / 2);
        let round = &probes[done..probes.len().min(done + size)];
        done += round.len();
        let measured = measure_rows(round.len(), metrics, &Sampling::default(), |rows, deliver| {
            let seeds = round[rows.clone()].iter().map(|probe| probe.seed).collect();
            let values = round[rows].iter().flat_map(|probe| probe.values.clone()).collect();
            source.produce(&Requests { seeds, values, ..Requests::default() }, deliver)
        })?;
        for (row, probe) in round.iter().enumerate() {
            if probe.status == Status::Crash && measured.status[row] != Status::Crash {
                crashes_recur = false;
            }
            if let Some(change) = probe.change(&measured, row, metrics) {
                let suspect =
                    if let StoredSource::Corpus(_) = source { "a metric" } else { "the generator or a metric" };
                bail!(
                    "{suspect} has changed since its samples were stored, or does not repeat itself: {} {change}. \
                     Give it a new version, use another --store, or delete `{}`",
                    source.describe(probe.seed, &probe.values),
                    folder.display()
                );
            }
        }
    }
    Ok(crashes_recur)
}

fn exactly(number: f64) -> String {
    if number.is_nan() { "undefined".into() } else { number.to_string() }
}

/// Samples from all over the files that others wrote, the files taking turns: the newest, the oldest, and so inward.
fn choose(segments: &[Arc<Segment>], keys: &[String]) -> Result<Vec<Probe>> {
    let files = segments.iter().filter(|file| !file.is_ours()).map(|file| (file, shared_metrics(file, keys)));
    let files: Vec<_> = files.filter(|(_, shared)| !shared.is_empty()).collect();
    let probes_per_file = MOST.div_ceil(files.len().max(1));
    let spans_per_file = MOST_SPANS.div_ceil(files.len().max(1));
    let mut chosen = Vec::new();
    for (place, (file, shared)) in files.iter().enumerate() {
        let rank = (2 * place + 1).min(2 * (files.len() - 1 - place));
        if shared.len() == file.header.metrics.len()
            && let Some(failure) = last_failure(file)?
        {
            chosen.push((0, rank, failure));
        }
        let drawn = draw(file, shared, probes_per_file, spans_per_file)?;
        chosen.extend(drawn.into_iter().enumerate().map(|(turn, probe)| (turn, rank, probe)));
    }
    chosen.sort_by_key(|&(turn, rank, _)| (turn, rank));
    Ok(chosen.into_iter().map(|(_, _, probe)| probe).collect())
}

/// The last failure is the likeliest to differ: it was mended since, or came from the job being killed.
fn last_failure(file: &Segment) -> Result<Option<Probe>> {
    let Some(span) = file.spans(|label| label.has_failure).pop() else { return Ok(None) };
    let mut failure = None;
    file.read(&[span], |row| {
        if matches!(row.status, Status::Error | Status::Crash) {
            failure = Some(Probe::of(row, &[]));
        }
    })?;
    Ok(failure)
}

/// Up to `count` samples that worked, from at most `most_spans` stretches of the file.
fn draw(file: &Segment, shared: &[SharedMetric], count: usize, most_spans: usize) -> Result<Vec<Probe>> {
    let spans = file.spans(|_| true);
    let spans: Vec<_> = spans.iter().step_by(spans.len().div_ceil(most_spans).max(1)).cloned().collect();
    // Those with the least hashes are a fair draw, and so are the first few of them.
    let mut drawn = BTreeMap::new();
    file.read(&spans, |row| {
        let hash = xxh3_64_with_seed(row.point, row.seed.into());
        let is_drawn = drawn.len() < count || drawn.last_key_value().is_some_and(|(&last, _)| hash < last);
        if row.status == Status::Ok && is_drawn {
            drawn.insert(hash, Probe::of(row, shared));
            if drawn.len() > count {
                drawn.pop_last();
            }
        }
    })?;
    Ok(drawn.into_values().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::testing::Folder;
    use crate::sample::store::format::{Frame, Header};

    #[test]
    fn the_probes_are_many_and_the_first_already_span_the_points_of_a_sweep() {
        let folder = Folder::with(&[]);
        let keys = vec!["m".to_owned()];
        let header = Header { source: "s".into(), params: vec!["p".into()], metrics: keys.clone(), timeout: None };
        let written = Segment::create(&folder.at(""), header).unwrap();
        for point in 0..10 {
            let mut frame = Frame::default();
            let point = f64::from(point).to_le_bytes();
            for seed in 0..1000 {
                frame.push(seed..=seed, seed, &point, Ok([0.0].into_iter()), &[]);
            }
            written.append(frame).unwrap();
        }
        let probes = choose(&[Arc::new(Segment::open(written.path).unwrap().unwrap())], &keys).unwrap();
        let points =
            |probes: &[Probe]| (0..10).filter(|&at| probes.iter().any(|p| p.values == [f64::from(at)])).count();
        assert_eq!(probes.len(), MOST);
        assert_eq!(points(&probes), 10);
        assert!(points(&probes[..ENOUGH]) >= 4);
    }
}
