//! Making some stored samples again, since a program can change without saying so.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::format::Row;
use super::lookup::shared_metrics;
use super::segment::Segment;
use super::stored_source::StoredSource;
use crate::sample::parallel::{Sampling, measure_rows};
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

/// Refuses a store whose samples come out differently now. Returns whether its crashes happen again too: one
/// that does not may have been the machine's fault, which is no reason to throw the rest away.
pub(super) fn verify(
    folder: &Path,
    segments: &[Arc<Segment>],
    stored_source: StoredSource,
    metrics: &[Arc<dyn Measure>],
    keys: &[String],
) -> Result<bool> {
    let (started, mut crashes_stand) = (Instant::now(), true);
    let mut probes = choose(segments, keys)?;
    probes.retain(|probe| stored_source.allows(&probe.values));
    let (mut done, enough) = (0, ENOUGH.max(segments.len()));
    let is_due = |done| done == 0 || started.elapsed() < if done < enough { NEEDED_TIME } else { SPARE_TIME };
    while done < probes.len() && is_due(done) {
        let size = FEWEST.max(rayon::current_num_threads()).max(done / 2);
        let round = &probes[done..probes.len().min(done + size)];
        done += round.len();
        let measured = measure_rows(round.len(), metrics, &Sampling::default(), |rows, deliver| {
            let seeds = round[rows.clone()].iter().map(|probe| probe.seed).collect();
            let values = round[rows].iter().flat_map(|probe| probe.values.clone()).collect();
            stored_source.produce(&Requests { seeds, values, pictures: false }, deliver)
        })?;
        for (row, probe) in round.iter().enumerate() {
            let change = match (probe.status, measured.status[row]) {
                (Status::Ok, Status::Ok) => probe.expected.iter().find_map(|&(metric, stored)| {
                    let (name, now) = (&metrics[metric].spec().name, measured.columns[metric][row]);
                    let is_same = now == stored || (now.is_nan() && stored.is_nan());
                    (!is_same).then(|| format!("had {name} {} and now has {}", exactly(stored), exactly(now)))
                }),
                (Status::Crash, now) => {
                    crashes_stand &= now == Status::Crash;
                    None
                }
                (_, Status::Timeout) => None,
                // The failure may lie in a metric that the file does not hold.
                (Status::Ok, _) if probe.expected.len() < metrics.len() => None,
                (stored, now) => (stored != now).then(|| format!("ended with `{stored}` and now ends with `{now}`")),
            };
            if let Some(change) = change {
                let suspect =
                    if let StoredSource::Corpus(_) = stored_source { "a metric" } else { "the generator or a metric" };
                bail!(
                    "{suspect} has changed since its samples were stored, or does not repeat itself: {} {change}. \
                     Give it a new version, use another --store, or delete `{}`",
                    stored_source.describe(probe.seed, &probe.values),
                    folder.display()
                );
            }
        }
    }
    Ok(crashes_stand)
}

fn exactly(number: f64) -> String {
    if number.is_nan() { "undefined".into() } else { number.to_string() }
}

/// Samples from all over the files that others wrote, the files taking turns: the newest, the oldest, and so inward.
fn choose(segments: &[Arc<Segment>], keys: &[String]) -> Result<Vec<Probe>> {
    let files = segments.iter().filter(|file| !file.is_ours()).map(|file| (file, shared_metrics(file, keys)));
    let files: Vec<_> = files.filter(|(_, shared)| !shared.is_empty()).collect();
    let [each, spans_each] = [MOST, MOST_SPANS].map(|total| total.div_ceil(files.len().max(1)));
    let mut chosen = Vec::new();
    for (place, (file, shared)) in files.iter().enumerate() {
        let rank = (2 * place + 1).min(2 * (files.len() - 1 - place));
        let probe = |row: Row| Probe {
            seed: row.seed,
            values: row.point.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect(),
            status: row.status,
            expected: shared.iter().filter(|_| row.status == Status::Ok).map(|&(a, b)| (a, row.value(b))).collect(),
        };
        // The last failure is the likeliest to differ: it was mended since, or came from the job being killed.
        let mut failure = None;
        if let Some(span) =
            file.spans(|label| label.has_failure).pop().filter(|_| shared.len() == file.header.metrics.len())
        {
            file.read(&[span], |row| {
                if matches!(row.status, Status::Error | Status::Crash) {
                    failure = Some(probe(row));
                }
            })?;
        }
        chosen.extend(failure.map(|failure| (0, rank, failure)));
        let spans = file.spans(|_| true);
        let spans: Vec<_> = spans.iter().step_by(spans.len().div_ceil(spans_each).max(1)).cloned().collect();
        // Those with the least hashes are a fair draw, and so are the first few of them.
        let mut drawn = BTreeMap::new();
        file.read(&spans, |row| {
            let hash = xxh3_64_with_seed(row.point, row.seed.into());
            let is_drawn = drawn.len() < each || drawn.last_key_value().is_some_and(|(&last, _)| hash < last);
            if row.status == Status::Ok && is_drawn && drawn.insert(hash, probe(row)).is_none() && drawn.len() > each {
                drawn.pop_last();
            }
        })?;
        chosen.extend(drawn.into_values().enumerate().map(|(turn, row)| (turn, rank, row)));
    }
    chosen.sort_by_key(|&(turn, rank, _)| (turn, rank));
    Ok(chosen.into_iter().map(|(_, _, probe)| probe).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::testing::Folder;
    use crate::sample::store::format::{Frame, Header};

    #[test]
    fn the_probes_are_many_and_the_first_already_span_the_points_of_a_sweep() {
        let (folder, keys) = (Folder::with(&[]), vec!["m".to_owned()]);
        let header = Header { source: "s".into(), params: vec!["p".into()], metrics: keys.clone(), timeout: None };
        let written = Segment::create(&folder.at(""), header).unwrap();
        for point in 0..10 {
            let (mut frame, point) = (Frame::default(), f64::from(point).to_le_bytes());
            (0..1000).for_each(|seed| frame.push(seed..=seed, seed, &point, Ok([0.0].into_iter())));
            written.append(frame).unwrap();
        }
        let probes = choose(&[Arc::new(Segment::open(written.path).unwrap().unwrap())], &keys).unwrap();
        let points =
            |probes: &[Probe]| (0..10).filter(|&at| probes.iter().any(|p| p.values == [f64::from(at)])).count();
        assert_eq!((probes.len(), points(&probes)), (MOST, 10));
        assert!(points(&probes[..ENOUGH]) >= 4);
    }
}
