//! Repeating a run from its report. Reports are passed around, so one is trusted with nothing but reading.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::io::inputs::Role;
use crate::io::{BaseFolder, limits};
use crate::report::{Report, SCHEMA};
use crate::runner::{Arguments, Definition};
use crate::{Error, Result, bail};

/// What is needed of a report.
#[derive(Deserialize)]
pub(crate) struct SavedReport {
    #[serde(skip)]
    pub name: String,
    /// Whether the user lets it start programs.
    #[serde(skip)]
    pub allow_exec: bool,
    #[serde(default, rename = "pcgkit")]
    version: String,
    pub command: String,
    inputs: Map<String, Json>,
    result: Option<Json>,
}

impl SavedReport {
    /// `None` if the file is no JSON.
    pub(super) fn read(path: &Path, base: &BaseFolder, allow_exec: bool) -> Result<Option<Self>> {
        let name = path.display().to_string();
        if base.is_dir(path) {
            bail!("`{name}` is a folder; name a study or a JSON report");
        }
        let text = base.reading(Role::Report).read_text(path, limits::COLLECTION_BYTES, &mut Default::default());
        let text = text.map_err(|error| error.context(format_args!("cannot read `{name}`")))?;
        if !text.trim_start().starts_with('{') && path.extension().is_none_or(|extension| extension != "json") {
            return Ok(None);
        }
        let no_report = |error| Error::new(format_args!("`{name}` is no report of pcgkit: {error}"));
        let document: Json = serde_json::from_str(&text).map_err(no_report)?;
        if let Some(schema) = document.get("schema").filter(|schema| schema.as_f64() != Some(SCHEMA.into())) {
            bail!("`{name}` has schema {schema}, and this pcgkit reads schema {SCHEMA}");
        }
        let saved = serde_json::from_value(document).map_err(no_report)?;
        Ok(Some(Self { name, allow_exec, ..saved }))
    }

    pub fn arguments(&self) -> Result<Arguments> {
        if self.inputs.get("bless").is_some_and(|bless| *bless != false) {
            bail!(
                "`{}` is of a run with --bless, and a report may not overwrite a file; bless it again yourself",
                self.name
            );
        }
        let ignored: &[&str] = if self.allow_exec { &[] } else { &["allow-exec"] };
        Definition::find_recorded(&self.command)
            .and_then(|definition| Arguments::from_inputs(definition, &self.inputs, ignored))
            .map_err(|error| error.context(&self.name))
    }

    /// Says whether the run came out as it did then.
    pub fn compare(&self, report: &mut Report) {
        let Some(result) = &self.result else { return };
        let name = &self.name;
        if *result == report.result {
            report.say(format!("The result is the same as in `{name}`."));
        } else if self.version == env!("CARGO_PKG_VERSION") {
            report.say(format!("The result differs from that in `{name}`."));
        } else {
            report.say(format!("The result differs from that in `{name}`, made by pcgkit {}.", self.version));
        }
    }
}
