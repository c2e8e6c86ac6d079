//! Finished samples on disk, so that a run can be resumed, extended or divided among machines.
//!
//! A sample is found by its source, its parameters and its seed, never by its place in a run. So any analysis
//! can use any other's samples, and two stores are merged by copying one into the other.

mod format;
mod lookup;
mod segment;
mod shard;
mod shelf;
mod stored_source;
mod verify;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use pcgkit_core::words;
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

use self::format::{Frame, Header};
use self::lookup::Known;
pub(crate) use self::shard::Shard;
use self::shelf::Shelf;
pub(super) use self::stored_source::StoredSource;
use self::stored_source::{Points, metric_key};
use super::parallel::{Finished, Measured, measure_and_record};
use super::{Plan, Sampling, Status};
use crate::io::write::safe_name;
use crate::lock::lock;
use crate::source::{Measure, Requests, digest};
use crate::{Corpus, Error, Result, bail};

pub(crate) struct Store {
    /// As the user named it.
    name: String,
    root: PathBuf,
    shard: Option<Shard>,
    shelves: Mutex<BTreeMap<String, Arc<Shelf>>>,
    account: Mutex<Account>,
    /// Present if the store lasts only as long as this run.
    scratch: Option<TempDir>,
}

/// What has been asked of a store.
#[derive(Default)]
struct Account {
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
        let (name, root) = (folder.display().to_string(), std::path::absolute(folder)?);
        if let Some(obstacle) = root.ancestors().find(|ancestor| ancestor.exists()).filter(|found| !found.is_dir()) {
            bail!("cannot keep a store in `{name}`: `{}` is not a folder", obstacle.display());
        }
        Ok(Self { name, root, shard, shelves: Mutex::default(), account: Mutex::default(), scratch: None })
    }

    /// A store for the analyses of one run to share.
    pub fn temporary() -> Result<Self> {
        let scratch =
            TempDir::with_prefix("pcgkit-").map_err(|error| Error::new(error).context("no temporary folder"))?;
        Self::open(scratch.path(), None).map(|store| Self { scratch: Some(scratch), ..store })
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
        let plan = Plan::Rows((0..corpus.contents.len()).map(|level| (0, vec![level as f64])).collect());
        self.measure(StoredSource::Corpus(corpus), &plan, metrics, sampling)
    }

    /// The plan's rows, of which only those that the store lacks are made.
    pub(super) fn measure(
        &self,
        stored_source: StoredSource,
        plan: &Plan,
        metrics: &[Arc<dyn Measure>],
        sampling: &Sampling,
    ) -> Result<Measured> {
        let completed = self.complete(stored_source, plan, metrics, sampling);
        let mut measured = completed.inspect_err(|error| _ = lock(&self.account).error.get_or_insert(error.clone()))?;
        for column in &mut measured.columns {
            for (value, &status) in column.iter_mut().zip(&measured.status) {
                if status != Status::Ok || value.is_nan() {
                    *value = sampling.undefined.filter(|_| status == Status::Ok).unwrap_or(f64::NAN);
                }
            }
        }
        Ok(measured)
    }

    fn complete(
        &self,
        stored_source: StoredSource,
        plan: &Plan,
        metrics: &[Arc<dyn Measure>],
        sampling: &Sampling,
    ) -> Result<Measured> {
        let (shelf, keys) = (self.shelf(stored_source)?, metrics.iter().map(metric_key).collect::<Vec<_>>());
        let known = shelf.find(stored_source, plan, metrics, &keys)?;
        let mut points = Points::of(plan);
        let is_ours = |row| self.shard.is_none_or(|shard| shard.owns(plan.id(row), xxh3_64(points.bytes(row))));
        let is_ours: Vec<bool> = (0..plan.len()).map(is_ours).collect();
        let missing: Vec<usize> = (0..plan.len()).filter(|&row| is_ours[row] && !known.is_finished(row)).collect();
        let reused = is_ours.iter().filter(|&&is_ours| is_ours).count() - missing.len();
        if let Some(progress) = &sampling.progress {
            progress.expect(reused);
            progress.advance(reused)?;
        }

        let Known { mut measured, has } = known;
        if !missing.is_empty() {
            let lacking: Vec<usize> = (0..keys.len()).filter(|&at| missing.iter().any(|&row| !has[at][row])).collect();
            let metrics: Vec<_> = lacking.iter().map(|&at| metrics[at].clone()).collect();
            let made = make(&shelf, stored_source, plan, &missing, &metrics, sampling)?;
            missing.iter().zip(made.status).for_each(|(&row, status)| measured.status[row] = status);
            for (&at, values) in lacking.iter().zip(made.columns) {
                missing.iter().zip(values).for_each(|(&row, value)| measured.columns[at][row] = value);
            }
            for (place, message) in made.messages {
                Measured::keep_message(&mut measured.messages, missing[place], message);
            }
        }

        let account = &mut *lock(&self.account);
        (account.reused, account.made) = (account.reused + reused, account.made + missing.len());
        if self.is_shard() {
            account.failed += (0..plan.len()).filter(|&row| is_ours[row] && measured.status[row] != Status::Ok).count();
            account.first_failure = account.first_failure.take().or_else(|| measured.messages.values().next().cloned());
            shard::stand_in(&mut measured, &is_ours);
        }
        Ok(measured)
    }

    fn shelf(&self, stored_source: StoredSource) -> Result<Arc<Shelf>> {
        let source = stored_source.key()?;
        let params = stored_source.param_keys();
        let name: String = safe_name(stored_source.name()).chars().take(40).collect();
        let name = format!("{name}-{}", &digest::of_text(&format!("{source}\n{}", params.join("\n")))[..16]);
        let mut shelves = lock(&self.shelves);
        if !shelves.contains_key(&name) {
            let blank = Header { source, params, metrics: Vec::new(), timeout: None };
            shelves.insert(name.clone(), Arc::new(Shelf::open(self.root.join(&name), blank)?));
        }
        Ok(shelves[&name].clone())
    }

    fn segments(&self) -> Vec<Arc<segment::Segment>> {
        lock(&self.shelves).values().flat_map(|shelf| shelf.segments()).collect()
    }

    /// Waits until all that was written is on the disk.
    pub fn sync(&self) -> Result<()> {
        self.segments().iter().filter(|_| self.scratch.is_none()).try_for_each(|segment| segment.sync())
    }

    /// Refuses to call a shard done if its sampling was stopped, or gave nothing but failures.
    pub fn check_shard(&self) -> Result<()> {
        let account = lock(&self.account);
        account.error.clone().map_or(Ok(()), Err)?;
        match account
            .first_failure
            .as_ref()
            .filter(|_| account.failed > 0 && account.failed == account.reused + account.made)
        {
            Some(first) => {
                bail!("every sample of this shard failed ({}); the first: {first}", words::thousands(account.failed))
            }
            None => Ok(()),
        }
    }

    /// What it did, in sentences.
    pub fn notes(&self) -> Vec<String> {
        let torn = self.segments().iter().filter(|segment| segment.is_torn).count();
        let (name, account) = (&self.name, lock(&self.account));
        let (made, reused) = (words::count(account.made, "sample"), words::thousands(account.reused));
        let mut notes = vec![match self.shard {
            _ if self.scratch.is_some() => format!("made {made}, and shared {reused} more between analyses"),
            Some(shard) => format!("shard {shard} made {made} and found {reused} in `{name}`"),
            None if account.made + account.reused == 0 => {
                format!(
                    "`{name}` was not used: a store holds measurements, and this run needed none or needed the content"
                )
            }
            None => format!("made {made} and found {reused} in `{name}`"),
        }];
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
    stored_source: StoredSource,
    plan: &Plan,
    rows: &[usize],
    metrics: &[Arc<dyn Measure>],
    sampling: &Sampling,
) -> Result<Measured> {
    let file = shelf.writable(metrics.iter().map(metric_key).collect(), stored_source.timeout(metrics))?;
    let record = |finished: Finished| {
        let (mut frame, mut points, mut messages) = (Frame::default(), Points::of(plan), finished.messages.iter());
        for (place, &row) in finished.rows.clone().zip(&rows[finished.rows.clone()]) {
            let outcome = match finished.status(place) {
                Status::Ok => Ok(finished.values(place)),
                status => Err((status, messages.next().map_or("", String::as_str))),
            };
            frame.push(lookup::replicates(plan, Some(row)), plan.seed(row), points.bytes(row), outcome);
        }
        file.append(frame)
    };
    // What stands in for undefined values is the business of each run, not of the store.
    let sampling = Sampling { undefined: None, ..sampling.clone() };
    measure_and_record(rows.len(), metrics, &sampling, Some(&record), |places, deliver| {
        let mut requests = Requests::default();
        for &row in &rows[places] {
            requests.seeds.push(plan.seed(row));
            plan.push_values(row, &mut requests.values);
        }
        stored_source.produce(&requests, deliver)
    })
}
