//! The stored `measure.csv` of a drift test.

use std::path::Path;

use pcgkit_core::bail_about;

use super::exact;
use crate::commands::shared::baseline::metrics_to_watch;
use crate::commands::shared::report::samples::HEAD;
use crate::io::delimited::Delimited;
use crate::io::inputs::Role;
use crate::io::{BaseFolder, Remarks, file_subject, limits};
use crate::sample::{Sampling, SeedList};
use crate::{Error, Registry, Result, Samples, Source, Survey, bail};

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
    base.add_input(path, Role::Baseline);
    let registry = Registry { base: base.clone(), ..Registry::builtin() };
    let mut source = registry.open(&format!("table:{name}")).map_err(|error| error.about(file_subject(path)))?;
    if let Source::Table(table) = &mut source {
        table.name = name;
    }
    let metrics: Vec<&str> = metrics.iter().map(String::as_str).collect();
    let survey = Survey::with_sampling(&source, &metrics, Sampling { undefined, ..Default::default() })?;
    Ok(StoredBaseline { samples: survey.sample(1)?, warnings: source.warnings() })
}

/// The metrics that a new baseline of `source` holds if none is named: those of the old one, or else the defaults
/// and the count of each tag.
pub(super) fn metrics_to_bless(path: &Path, base: &BaseFolder, source: &Source) -> Result<Vec<String>> {
    if base.is_dir(path) {
        bail_about!(file_subject(path), "`{}` is a folder; a baseline is a CSV file", path.display());
    }
    base.add_input(path, Role::NewBaseline);
    let mut kept = Vec::new();
    if base.resolve(path).metadata().is_ok_and(|file| file.len() > 0 || !file.is_file()) {
        let old = read_to_replace(path, base).map_err(|error| {
            let name = path.display();
            let way_out = "name another file with --baseline, or delete this one";
            Error::new(format_args!("`{name}` is no baseline, so it is left alone: {error}; {way_out}"))
                .about(file_subject(path))
        })?;
        kept.extend(old.samples.metrics().iter().map(|spec| spec.name.clone()));
        kept.retain(|name| source.needs_program_for(name) || Survey::new(source, &[name]).is_ok());
    }
    if kept.is_empty() {
        kept = metrics_to_watch(source);
    }
    Ok(kept)
}

/// The seeds of the baseline that is to be replaced, if there is one and it has them.
pub(super) fn old_seeds(path: &Path, base: &BaseFolder) -> Option<SeedList> {
    exact::seeds_of(&read_to_replace(path, base).ok()?.samples)
}

/// Any table can be compared with, but only one that is laid out as `--bless` writes it may be replaced.
fn read_to_replace(path: &Path, base: &BaseFolder) -> Result<StoredBaseline> {
    // The old baseline is no input, since replacing it is what was asked for.
    let base = BaseFolder::new(base.path());
    let columns = columns_of(path, &base)?;
    if !HEAD.iter().all(|needed| columns.iter().any(|column| column == needed)) {
        bail!("it does not have the columns `id`, `seed` and `status`");
    }
    read(path, &base, &[], None)
}

/// Whether the old baseline has a column, other than a parameter's, that is not among the `new` ones.
pub(super) fn has_other_columns(path: &Path, base: &BaseFolder, new: &[String]) -> bool {
    let old = columns_of(path, &base.probing()).unwrap_or_default();
    old.iter().any(|column| !column.starts_with("param.") && !new.contains(column))
}

fn columns_of(path: &Path, base: &BaseFolder) -> Result<Vec<String>> {
    let text = base.read_text(path, limits::COLLECTION_BYTES, &mut Remarks::default())?;
    let header = Delimited::new(&text).rows().next().transpose()?;
    Ok(header.map(|row| row.cells().map(String::from).collect()).unwrap_or_default())
}

/// Refuses a column of a baseline that would start a program, unless it is among the metrics that the user has `named`.
pub(super) fn refuse_program(path: &Path, column: &str, source: &Source, named: &[&str]) -> Result<()> {
    let allowed: Vec<String> = named.iter().flat_map(|metric| source.programs_for(metric)).collect();
    if source.programs_for(column).any(|program| !allowed.contains(&program)) {
        bail_about!(
            file_subject(path),
            "the column `{column}` of `{}` would start a program of pcgkit.toml, which only you may ask for; \
             name the columns to compare with --metric, or with `metric` in the [[check]]",
            path.display()
        );
    }
    Ok(())
}
