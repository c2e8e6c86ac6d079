//! Where grids come from.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::additions;
use super::formats::{self, Format};
use super::options::LevelOptions;
use super::raw::RawLevel;
use super::worker_legend::WorkerLegend;
use crate::Result;
use crate::io::{Remarks, paths};
use crate::kinds::files::{CorpusOptions, FileReader};
use crate::kinds::legend::Alphabet;
use crate::kinds::read::{Draft, Printed, Reader};
use crate::kinds::replies::{Finisher, ProgramLegends};
use crate::kinds::{downcast, take_draft};

/// A worker's image of more colours is a picture, and not a level with a pixel per tile.
const MOST_TILE_COLOURS: usize = 64;

pub(super) struct GridReader;

impl Reader for GridReader {
    fn word(&self) -> &'static str {
        "grid"
    }

    fn own_extensions(&self) -> &'static [&'static str] {
        &formats::EXTENSIONS
    }

    fn files(&self, options: &CorpusOptions) -> Result<Box<dyn FileReader>> {
        Ok(Box::new(LevelOptions::new(options)?))
    }

    fn reply_keys(&self) -> &'static [&'static str] {
        &["rows", "grid", "floors"]
    }

    fn read_json(&self, key: &str, value: &Json, remarks: &mut Remarks) -> Result<Arc<dyn Draft>> {
        let read = if key == "floors" { formats::json::from_floors } else { formats::json::from_value };
        let level = read(value, remarks)?;
        if level.numbering.as_ref().is_some_and(|numbering| numbering.are_words) {
            crate::bail!(
                "its tiles are words; send a number or a character for each, and name them in the greeting's `legend`"
            );
        }
        Ok(Arc::new(level))
    }

    fn further_reply_keys(&self) -> &'static [&'static str] {
        &additions::KEYS
    }

    fn with_further_keys(
        &self,
        draft: Arc<dyn Draft>,
        reply: &Map<String, Json>,
        remarks: &mut Remarks,
    ) -> Result<Arc<dyn Draft>> {
        if !additions::has_any(reply) {
            return Ok(draft);
        }
        let mut level: RawLevel = take_draft(draft);
        additions::add(&mut level, reply, remarks)?;
        Ok(Arc::new(level))
    }

    fn read_printed(&self, output: Printed, remarks: &mut Remarks) -> Result<Arc<dyn Draft>> {
        Ok(Arc::new(match output {
            Printed::Png(bytes) => formats::png::parse(bytes)?,
            Printed::Text(text) => formats::page::single(text, remarks)?,
        }))
    }

    fn finisher(
        &self,
        first: Option<&dyn Draft>,
        legends: ProgramLegends,
        remarks: &mut Remarks,
    ) -> Result<Box<dyn Finisher>> {
        let first = first.and_then(|draft| downcast(draft));
        Ok(Box::new(WorkerLegend::settle(first, legends, remarks)?))
    }

    fn claims_json(&self, value: &Json) -> bool {
        formats::json::is_level(value)
    }

    fn claims_delimited(&self, text: &str) -> bool {
        formats::cells::is_grid(text)
    }

    fn reason_to_skip(&self, file: &Path, stems: &HashSet<String>) -> Option<&'static str> {
        if Format::of(file) == Some(Format::Text) && paths::is_documentation(file) {
            return Some("documentation");
        }
        let stem = paths::stem(file).to_lowercase();
        if stem.strip_suffix("_annotated_path").is_some_and(|original| stems.contains(original)) {
            return Some("an annotated copy");
        }
        None
    }

    fn is_only_picture(&self, draft: &dyn Draft) -> bool {
        downcast::<RawLevel>(draft)
            .is_some_and(|level| level.alphabet == Alphabet::Colours && level.kinds_of_tile() > MOST_TILE_COLOURS)
    }
}
