//! The folder of a store that holds the samples of one source.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::format::Header;
use super::lookup::{self, Known};
use super::segment::{EXTENSION, Segment, cannot_read};
use super::stored_source::StoredSource;
use super::verify::verify;
use crate::lock::lock;
use crate::sample::Plan;
use crate::source::Measure;
use crate::{Result, Status};

pub(super) struct Shelf {
    folder: PathBuf,
    /// The header of a new file, but for its metrics and their time limit.
    blank: Header,
    /// The files that were there at first, oldest first, and then our own.
    segments: Mutex<Vec<Arc<Segment>>>,
    /// The keys of the metrics whose stored values have been tried.
    verified: Mutex<Vec<String>>,
    /// Whether the stored crashes that were tried happened again.
    crashes_recur: AtomicBool,
}

impl Shelf {
    pub fn open(folder: PathBuf, blank: Header) -> Result<Self> {
        let mut paths = paths_in(&folder).map_err(|error| cannot_read(&folder, &error))?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort();
        let mut segments = Vec::new();
        for path in paths {
            if let Some(file) = Segment::open(path)?
                && file.header.source == blank.source
                && file.header.params == blank.params
            {
                segments.push(Arc::new(file));
            }
        }
        Ok(Self {
            folder,
            blank,
            segments: Mutex::new(segments),
            verified: Mutex::default(),
            crashes_recur: true.into(),
        })
    }

    pub fn segments(&self) -> Vec<Arc<Segment>> {
        lock(&self.segments).clone()
    }

    /// What it holds of a plan, once a few samples have shown that the source still gives the same.
    pub fn find(
        &self,
        source: StoredSource,
        plan: &Plan,
        metrics: &[Arc<dyn Measure>],
        keys: &[String],
    ) -> Result<Known> {
        let segments = self.segments();
        if keys.iter().any(|key| !lock(&self.verified).contains(key)) {
            self.crashes_recur.fetch_and(verify(&self.folder, &segments, source, metrics, keys)?, Ordering::Relaxed);
            lock(&self.verified).extend_from_slice(keys);
        }
        let timeout = source.timeout(metrics);
        lookup::find(&segments, plan, metrics, keys, |file, status| match status {
            Status::Crash => file.is_ours() || self.crashes_recur.load(Ordering::Relaxed),
            Status::Timeout => timeout <= file.header.timeout,
            _ => true,
        })
    }

    /// This process's file for these metrics.
    pub fn writable(&self, metrics: Vec<String>, timeout: Option<f64>) -> Result<Arc<Segment>> {
        let header = Header { metrics, timeout, ..self.blank.clone() };
        let mut segments = lock(&self.segments);
        if let Some(ours) = segments.iter().find(|file| file.is_ours() && file.header == header) {
            return Ok(ours.clone());
        }
        let created = Arc::new(Segment::create(&self.folder, header)?);
        segments.push(created.clone());
        Ok(created)
    }
}

/// A folder that does not exist yet is empty.
fn paths_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.path())).collect(),
    }
}
