//! The stored `measure.csv` of a drift test.

use std::path::Path;

use pcgkit_core::bail_about;

use crate::io::{BaseFolder, file_subject};
use crate::sample::Sampling;
use crate::{Registry, Result, Samples, Source, Survey};

pub(super) struct StoredBaseline {
    pub samples: Samples,
    /// What came up in reading it.
    pub warnings: Vec<String>,
}

/// Reads the named metrics of a baseline, or else all.
pub(super) fn read(
    path: &Path,
    base: &BaseFolder,
    metrics: &[String],
    undefined: Option<f64>,
) -> Result<StoredBaseline> {
    let name = path.display().to_string();
    if !base.is_file(path) {
        bail_about!(file_subject(path), "there is no baseline `{name}`; the same command with `--bless` writes it");
    }
    let registry = Registry { base: base.clone(), ..Registry::builtin() };
    let mut source = registry.open(&format!("table:{name}")).map_err(|error| error.about(file_subject(path)))?;
    if let Source::Table(table) = &mut source {
        table.name = name;
    }
    let metrics: Vec<&str> = metrics.iter().map(String::as_str).collect();
    let survey = Survey::with_sampling(&source, &metrics, Sampling { undefined, ..Default::default() })?;
    Ok(StoredBaseline { samples: survey.sample(1)?, warnings: source.warnings() })
}

/// The metrics that a new baseline of `source` holds if none is named: those of the old one, or else the defaults.
pub(super) fn metrics_to_bless(path: &Path, base: &BaseFolder, source: &Source) -> Result<Vec<String>> {
    if base.is_dir(path) {
        bail_about!(file_subject(path), "`{}` is a folder; a baseline is a CSV file", path.display());
    }
    let mut kept = Vec::new();
    if base.resolve(path).metadata().is_ok_and(|file| file.len() > 0) {
        // Reading it first also keeps a slip of the hand from overwriting some other file.
        let old = read(path, base, &[], None)
            .map_err(|error| error.context(format_args!("`{}` is no baseline, so it is left alone", path.display())))?;
        kept.extend(old.samples.metrics().iter().map(|spec| spec.name.clone()));
        kept.retain(|name| source.needs_program_for(name) || Survey::new(source, &[name]).is_ok());
    }
    Ok(if kept.is_empty() { source.default_metrics() } else { kept })
}

/// Refuses a column of a baseline that would start a program, unless it is among the metrics that the user has `named`.
pub(super) fn refuse_program(path: &Path, column: &str, source: &Source, named: &[&str]) -> Result<()> {
    let program = |metric: &str| metric.split('.').next().unwrap_or_default().to_owned();
    if source.needs_program_for(column) && named.iter().all(|metric| program(metric) != program(column)) {
        bail_about!(
            file_subject(path),
            "the column `{column}` of `{}` would start a program of pcgkit.toml, which only you may ask for; \
             name the columns to compare with --metric, or with `metric` in the [[check]]",
            path.display()
        );
    }
    Ok(())
}
