//! Recognising the files of an earlier run in a folder that has no record of it, as one that pcgkit 0.1.0 wrote.
//!
//! That run's JSON report shows that the files are pcgkit's, but not whether somebody has corrected a table since. So
//! none but the report itself is ever replaced: those that differ or are stale are kept under other names.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value as Json;

use super::outputs::{self, Outputs};
use super::{Format, Report, SCHEMA};
use crate::io::digest::Digest;
use crate::io::write::Unrecorded;
use crate::io::{BaseFolder, limits};

const KEYS: [&str; 6] = ["schema", "pcgkit", "command", "inputs", "warnings", "result"];

impl Report {
    /// What an earlier run of this command has left in `folder`.
    pub(super) fn unrecorded_in(&self, folder: &Path) -> Unrecorded {
        let mut unrecorded = Unrecorded::default();
        if let Some(earlier) = self.add_unrecorded(folder, "", &mut unrecorded) {
            unrecorded.is_same_run = self.has_inputs_of(&earlier) && earlier["result"] == self.result;
        }
        unrecorded
    }

    /// `inner` leads from the folder to this report's files. Returns the earlier report, if there is one.
    fn add_unrecorded(&self, folder: &Path, inner: &str, unrecorded: &mut Unrecorded) -> Option<Json> {
        for (name, section) in &self.sections {
            section.add_unrecorded(folder, &format!("{inner}{name}/"), unrecorded);
        }
        let report_name = format!("{inner}{}", outputs::file_name(&self.command, "", Format::Json));
        let bytes = BaseFolder::new(folder).read_bytes(&report_name, limits::COLLECTION_BYTES).ok()?;
        let earlier: Json = serde_json::from_slice(&bytes).ok()?;
        if earlier["schema"] != SCHEMA || earlier["command"] != self.command {
            return None;
        }

        let mut listed = HashSet::new();
        add_listed_files(&earlier["result"], &mut listed);
        let formats = Format::NAMES.map(|(_, format)| format);
        for name in outputs::present(&folder.join(inner), &self.outputs.patterns(&self.command, &formats)) {
            // A numbered level may well have been made by hand.
            if !outputs::matches(Outputs::LEVELS, &name) || listed.contains(name.as_str()) {
                unrecorded.files.insert(format!("{inner}{name}"), None);
            }
        }
        if self.has_inputs_of(&earlier) && is_as_written(&earlier, &bytes) {
            unrecorded.files.insert(report_name, Some(Digest::of_bytes(&bytes)));
        }
        Some(earlier)
    }

    fn has_inputs_of(&self, earlier: &Json) -> bool {
        earlier["inputs"].as_object() == Some(&self.inputs)
    }
}

/// Whether a report has pcgkit's own keys and layout, to the byte.
fn is_as_written(report: &Json, bytes: &[u8]) -> bool {
    report.as_object().is_some_and(|report| report.keys().eq(KEYS)) && format!("{report:#}\n").as_bytes() == bytes
}

/// The values of all the keys `file`.
fn add_listed_files<'a>(value: &'a Json, files: &mut HashSet<&'a str>) {
    match value {
        Json::Array(items) => {
            for item in items {
                add_listed_files(item, files);
            }
        }
        Json::Object(fields) => {
            files.extend(fields.get("file").and_then(Json::as_str));
            for field in fields.values() {
                add_listed_files(field, files);
            }
        }
        _ => {}
    }
}
