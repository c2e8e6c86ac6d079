//! Making a few stored samples again, since a program can change without saying so.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::format::Row;
use super::lookup::shared_metrics;
use super::segment::Segment;
use super::subject::Subject;
use crate::sample::parallel::{Sampling, measure_rows};
use crate::source::{Measure, Requests};
use crate::{Result, Status, bail};

/// This many are made again however slow the generator is.
const FEWEST: usize = 4;
/// With time to spare this many are, and at least one of every file.
const ENOUGH: usize = 8;
const SPARE_TIME: Duration = Duration::from_secs(1);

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
    subject: Subject,
    metrics: &[Arc<dyn Measure>],
    keys: &[String],
) -> Result<bool> {
    let (started, mut crashes_stand) = (Instant::now(), true);
    let mut probes = choose(segments, keys)?;
    probes.retain(|probe| subject.allows(&probe.values));
    for round in probes.chunks(FEWEST.max(rayon::current_num_threads())) {
        let measured = measure_rows(round.len(), metrics, &Sampling::default(), |rows, deliver| {
            let seeds = round[rows.clone()].iter().map(|probe| probe.seed).collect();
            let values = round[rows].iter().flat_map(|probe| probe.values.clone()).collect();
            subject.produce(&Requests { seeds, values, pictures: false }, deliver)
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
                let suspect = if let Subject::Corpus(_) = subject { "a metric" } else { "the generator or a metric" };
                bail!(
                    "{suspect} has changed since its samples were stored, or does not repeat itself: {} {change}. \
                     Give it a new version, use another --store, or delete `{}`",
                    subject.describe(probe.seed, &probe.values),
                    folder.display()
                );
            }
        }
        if started.elapsed() > SPARE_TIME {
            break;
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
    let each = ENOUGH.div_ceil(files.len().max(1));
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
        let spans: Vec<_> = spans.iter().step_by(spans.len().div_ceil(each).max(1)).cloned().collect();
        let mut rows = Vec::new();
        file.read(&spans, |row| rows.extend((row.status == Status::Ok).then(|| probe(row))))?;
        let step = rows.len().div_ceil(each).max(1);
        chosen.extend(rows.into_iter().skip(step / 2).step_by(step).enumerate().map(|(turn, row)| (turn, rank, row)));
    }
    chosen.sort_by_key(|&(turn, rank, _)| (turn, rank));
    Ok(chosen.into_iter().map(|(_, _, probe)| probe).collect())
}
