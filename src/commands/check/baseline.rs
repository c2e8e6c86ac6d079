//! The stored `measure.csv` of a drift test.

use std::path::Path;

use crate::{Registry, Result, Samples, Source, Survey, bail};

/// Reads the named metrics of a baseline, or else all.
pub(crate) fn read(path: &Path, metrics: &[String], undefined: Option<f64>) -> Result<(Samples, Vec<String>)> {
    let name = path.display().to_string();
    if !path.is_file() {
        bail!("there is no baseline `{name}`; the same command with `--bless` writes it");
    }
    let mut source = Registry::builtin().open(&format!("table:{name}"))?;
    if let Source::Table(table) = &mut source {
        table.name = name;
    }
    let sampling = crate::sample::Sampling { undefined, ..Default::default() };
    let survey = Survey::with_sampling(&source, &metrics.iter().map(String::as_str).collect::<Vec<_>>(), sampling)?;
    Ok((survey.sample(1)?, source.warnings()))
}

/// The metrics that a new baseline of `source` holds if none is named: those of the old one, or else the defaults.
pub(crate) fn metrics_to_bless(path: &Path, source: &Source) -> Result<Vec<String>> {
    if path.is_dir() {
        bail!("`{}` is a folder; a baseline is a CSV file", path.display());
    }
    let mut kept = Vec::new();
    if path.metadata().is_ok_and(|file| file.len() > 0) {
        // Reading it first also keeps a slip of the hand from overwriting some other file.
        let (old, _) = read(path, &[], None)
            .map_err(|error| error.context(format_args!("`{}` is no baseline, so it is left alone", path.display())))?;
        kept.extend(old.metrics().iter().map(|spec| spec.name.clone()));
        kept.retain(|name| Survey::new(source, &[name]).is_ok());
    }
    Ok(if kept.is_empty() { source.default_metrics() } else { kept })
}
