//! Repeating a run from its report. Reports are passed around, so one is trusted with nothing but reading.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::cli::inputs::Invocation;
use crate::cli::{Command, recorded};
use crate::io::{limits, read_text};
use crate::report::{Report, SCHEMA};
use crate::{Error, Result, bail};

/// What is needed of a report.
#[derive(Deserialize)]
pub(crate) struct Earlier {
    #[serde(skip)]
    name: String,
    /// Whether the user lets it start programs.
    #[serde(skip)]
    pub allow_exec: bool,
    #[serde(default)]
    pcgkit: String,
    command: String,
    inputs: Map<String, Json>,
    result: Option<Json>,
}

impl Earlier {
    /// `None` if the file is no JSON.
    pub(crate) fn read(path: &Path, allow_exec: bool) -> Result<Option<Self>> {
        if path.is_dir() {
            bail!("`{}` is a folder; name a study or a JSON report", path.display());
        }
        let text = read_text(path, limits::COLLECTION_BYTES, &mut Default::default());
        let (name, text) = (
            path.display().to_string(),
            text.map_err(|error| error.context(format_args!("cannot read `{}`", path.display())))?,
        );
        if !text.trim_start().starts_with('{') && path.extension().is_none_or(|extension| extension != "json") {
            return Ok(None);
        }
        let no_report = |error| Error::new(format_args!("`{name}` is no report of pcgkit: {error}"));
        let document: Json = serde_json::from_str(&text).map_err(no_report)?;
        if let Some(schema) = document.get("schema").filter(|schema| schema.as_f64() != Some(SCHEMA.into())) {
            bail!("`{name}` has schema {schema}, and this pcgkit reads schema {SCHEMA}");
        }
        let earlier = serde_json::from_value(document).map_err(no_report)?;
        Ok(Some(Self { name, allow_exec, ..earlier }))
    }

    pub fn command(&self) -> Result<(Command, Invocation)> {
        if self.inputs.get("bless").is_some_and(|bless| *bless != false) {
            bail!(
                "`{}` is of a run with --bless, and a report may not overwrite a file; bless it again yourself",
                self.name
            );
        }
        let ignored: &[&str] = if self.allow_exec { &[] } else { &["allow-exec"] };
        let recorded = recorded::of_inputs(&self.command, &self.inputs, ignored);
        recorded.map_err(|fault| Error::new(fault.message).context(&self.name))
    }

    /// Says whether the run came out as it did then.
    pub fn compare(&self, report: &mut Report) {
        let (name, then) = (&self.name, &self.pcgkit);
        let version =
            if then == env!("CARGO_PKG_VERSION") { String::new() } else { format!(", made by pcgkit {then}") };
        match &self.result {
            Some(result) if *result == report.result => report.say(format!("The result is the same as in `{name}`.")),
            Some(_) => report.say(format!("The result differs from that in `{name}`{version}.")),
            None => {}
        }
    }
}
