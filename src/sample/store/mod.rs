//! Finished samples on disk, so that a run can be resumed, extended or divided among machines.
//!
//! A sample is found by its source, its parameters and its seed, never by its place in a run. So any analysis
//! can use any other's samples, and two stores are merged by copying one into the other.

mod format;
mod lookup;
mod rescue;
mod segment;
mod shard;
mod shelf;
mod stored_source;
mod verify;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use pcgkit_core::{bail_option, words};
use xxhash_rust::xxh3::xxh3_64;

use self::format::{Frame, Header};
use self::lookup::Known;
pub(super) use self::rescue::Keeper;
pub(crate) use self::rescue::Rescue;
pub(crate) use self::shard::Shard;
use self::shelf::Shelf;
pub(super) use self::stored_source::StoredSource;
use self::stored_source::{Points, metric_key};
use super::parallel::{Finished, Measured, measure_and_record};
use super::{Plan, Sampling, Status};
use crate::io::temporary::Temporary;
use crate::io::write::safe_name;
use crate::lock::lock;
use crate::source::{Measure, digest};
use crate::{Corpus, Error, Result, bail};

pub(crate) struct Store {
    /// As the user named it.
    name: String,
    root: PathBuf,
    shard: Option<Shard>,
    shelves: Mutex<BTreeMap<String, Arc<Shelf>>>,
    usage: Mutex<Usage>,
    /// Present if the store lasts only as long as this run.
    scratch: Option<Temporary>,
}

/// What has been asked of a store.
#[derive(Default)]
struct Usage {
    reused: usize,
    made: usize,
    failed: usize,
    first_failure: Option<String>,
    /// What stopped the sampling.
    error: Option<Error>,
}

impl Store {
    /// The folder is made when the first sample is written.
    pub fn open(folder: &Path, shard: Option<Shard>) -> Result<Self> {
        let name = folder.display().to_string();
        let root = std::path::absolute(folder)?;
        if let Some(obstacle) = root.ancestors().find(|ancestor| ancestor.exists()).filter(|found| !found.is_dir()) {
            bail_option!("store", "cannot keep a store in `{name}`: `{}` is not a folder", obstacle.display());
        }
        Ok(Self { name, root, shard, shelves: Mutex::default(), usage: Mutex::default(), scratch: None })
    }

    /// A store for the analyses of one run to share.
    pub fn temporary() -> Result<Self> {
        let scratch = Temporary::folder().map_err(|error| Error::new(error).context("no temporary folder"))?;
        Self::open(scratch.path(), None).map(|store| Self { scratch: Some(scratch), ..store })
    }

    /// Whether it has samples of any source of this run so far.
    pub fn holds_samples(&self) -> bool {
        self.segments().iter().any(|segment| !segment.spans(|_| true).is_empty())
    }

    pub fn is_shard(&self) -> bool {
        self.shard.is_some()
    }

    pub(super) fn measure_corpus(
        &self,
        corpus: &Corpus,
        metrics: &[Arc<dyn Measure>],
        sampling: &Sampling,
    ) -> Result<Measured> {
        self.measure(StoredSource::Corpus(corpus), &Plan::Levels(corpus.contents.len()), metrics, sampling)
    }

    /// The plan's rows, of which only those that the store lacks are made.
    pub(super) fn measure(
        &self,
        source: StoredSource,
        plan: &Plan,
        metrics: &[Arc<dyn Measure>],
        sampling: &Sampling,
    ) -> Result<Measured> {
        let mut measured = match self.complete(source, plan, metrics, sampling) {
            Ok(measured) => measured,
            Err(error) => {
                lock(&self.usage).error.get_or_insert(error.clone());
                return Err(error);
            }
        };
        let undefined = sampling.undefined.unwrap_or(f64::NAN);
        for column in &mut measured.columns {
            for (value, &status) in column.iter_mut().zip(&measured.status) {
                if status != Status::Ok {
                    *value = f64::NAN;
                } else if value.is_nan() {
                    *value = undefined;
                }
            }
        }
        Ok(measured)
    }

    fn complete(
        &self,
        source: StoredSource,
        plan: &Plan,
        metrics: &[Arc<dyn Measure>],
        sampling: &Sampling,
    ) -> Result<Measured> {
        let shelf = self.shelf(source)?;
        let keys: Vec<String> = metrics.iter().map(metric_key).collect();
        let known = shelf.find(source, plan, metrics, &keys)?;
        let mut points = Points::of(plan);
        let is_ours = |row| self.shard.is_none_or(|shard| shard.owns(plan.id(row), xxh3_64(points.bytes(row))));
        let is_ours: Vec<bool> = (0..plan.len()).map(is_ours).collect();
        let missing: Vec<usize> = (0..plan.len()).filter(|&row| is_ours[row] && !known.is_finished(row)).collect();
        let reused = is_ours.iter().filter(|&&is_ours| is_ours).count() - missing.len();
        sampling.stage.skip(reused)?;

        let Known { mut measured, has_value } = known;
        if !missing.is_empty() {
            let is_lacking = |&metric: &usize| missing.iter().any(|&row| !has_value[metric][row]);
            let lacking: Vec<usize> = (0..keys.len()).filter(is_lacking).collect();
            let metrics: Vec<_> = lacking.iter().map(|&metric| metrics[metric].clone()).collect();
            let made = make(&shelf, source, plan, &missing, &metrics, sampling)?;
            for (&row, status) in missing.iter().zip(made.status) {
                measured.status[row] = status;
            }
            for (&metric, values) in lacking.iter().zip(made.columns) {
                for (&row, value) in missing.iter().zip(values) {
                    measured.columns[metric][row] = value;
                }
            }
            measured.warnings.add_part(&made.warnings, &missing);
            for (place, message) in made.messages {
                Measured::keep_message(&mut measured.messages, missing[place], message);
            }
        }

        let usage = &mut *lock(&self.usage);
        usage.reused += reused;
        usage.made += missing.len();
        if self.is_shard() {
            usage.failed += (0..plan.len()).filter(|&row| is_ours[row] && measured.status[row] != Status::Ok).count();
            if usage.first_failure.is_none() {
                usage.first_failure = measured.messages.values().next().cloned();
            }
            shard::stand_in(&mut measured, &is_ours);
        }
        Ok(measured)
    }

    fn shelf(&self, source: StoredSource) -> Result<Arc<Shelf>> {
        let blank = Header { source: source.key()?, params: source.param_keys(), metrics: Vec::new(), timeout: None };
        let readable_part: String = safe_name(source.name()).chars().take(40).collect();
        let digest = digest::of_text(&format!("{}\n{}", blank.source, blank.params.join("\n")));
        let name = format!("{readable_part}-{}", &digest[..16]);
        let mut shelves = lock(&self.shelves);
        if !shelves.contains_key(&name) {
            shelves.insert(name.clone(), Arc::new(Shelf::open(self.root.join(&name), blank)?));
        }
        Ok(shelves[&name].clone())
    }

    fn segments(&self) -> Vec<Arc<segment::Segment>> {
        lock(&self.shelves).values().flat_map(|shelf| shelf.segments()).collect()
    }

    /// Waits until all that was written is on the disk.
    pub fn sync(&self) -> Result<()> {
        if self.scratch.is_none() {
            for segment in self.segments() {
                segment.sync()?;
            }
        }
        Ok(())
    }

    /// Refuses to call a shard done if its sampling was stopped, or gave nothing but failures.
    pub fn check_shard(&self) -> Result<()> {
        let usage = lock(&self.usage);
        if let Some(error) = &usage.error {
            return Err(error.clone());
        }
        let all_failed = usage.failed > 0 && usage.failed == usage.reused + usage.made;
        if all_failed && let Some(first) = &usage.first_failure {
            bail!("every sample of this shard failed ({}); the first: {first}", words::thousands(usage.failed));
        }
        Ok(())
    }

    /// What it did, in sentences.
    pub fn notes(&self) -> Vec<String> {
        let torn = self.segments().iter().filter(|segment| segment.is_torn).count();
        let name = &self.name;
        let usage = lock(&self.usage);
        let made = words::count(usage.made, "sample");
        let reused = words::thousands(usage.reused);
        let summary = if self.scratch.is_some() {
            format!("made {made}, and shared {reused} more between analyses")
        } else if let Some(shard) = self.shard {
            format!("shard {shard} made {made} and found {reused} in `{name}`")
        } else if usage.made + usage.reused == 0 {
            format!("`{name}` was not used: a store holds measurements, and this run needed none or needed the content")
        } else {
            format!("made {made} and found {reused} in `{name}`")
        };
        let mut notes = vec![summary];
        if torn > 0 {
            notes
                .push(format!("passed over the torn or unfinished end of {} of the store", words::count(torn, "file")));
        }
        notes
    }
}

/// Makes these rows of a plan, and writes each to the shelf as it finishes.
fn make(
    shelf: &Shelf,
    source: StoredSource,
    plan: &Plan,
    rows: &[usize],
    metrics: &[Arc<dyn Measure>],
    sampling: &Sampling,
) -> Result<Measured> {
    let file = shelf.writable(metrics.iter().map(metric_key).collect(), source.timeout(metrics))?;
    let keeper = Keeper::new(sampling, source, plan, metrics);
    let record = |finished: &Finished| {
        keeper.keep(finished, |place| rows[place]);
        let mut frame = Frame::default();
        push_rows(&mut frame, plan, finished, |place| rows[place]);
        file.append(frame)
    };
    // What stands in for undefined values is the business of each run, not of the store.
    let sampling = Sampling { undefined: None, ..sampling.clone() };
    measure_and_record(rows.len(), plan.points(), metrics, &sampling, &record, |places, deliver| {
        let requests = plan.requests(rows[places].iter().copied());
        match source {
            StoredSource::Generator(generator) => sampling.produce(generator, &requests, deliver),
            _ => source.produce(&requests, deliver),
        }
    })
}

/// Adds finished rows to a frame. `row_at` gives the row of the plan for each place in the run.
fn push_rows(frame: &mut Frame, plan: &Plan, finished: &Finished, row_at: impl Fn(usize) -> usize) {
    let mut points = Points::of(plan);
    let mut failures = finished.failures.iter();
    for place in finished.rows.clone() {
        let outcome = match finished.status(place) {
            Status::Ok => Ok(finished.values(place)),
            status => match failures.next() {
                Some(failure) if failure.is_fully_tried => Err((status, failure.message.as_str())),
                _ => continue,
            },
        };
        let row = row_at(place);
        frame.push(
            lookup::replicates_of_row(plan, row),
            plan.seed(row),
            points.bytes(row),
            outcome,
            finished.warnings(place),
        );
    }
}
