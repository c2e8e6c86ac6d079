//! Where height maps come from.

use std::path::Path;
use std::sync::Arc;

use pcgkit_core::words;
use serde_json::Value as Json;

use super::raw::{self, RawOptions};
use super::{image, numbers, roughness};
use crate::io::{BaseFolder, Remarks, limits, paths, settings};
use crate::kinds::arrays::{ArrayOptions, OneHot, is_array_file};
use crate::kinds::files::{Batch, Collection, CorpusOptions, FileContent, FileReader, finish_each};
use crate::kinds::glimpse::Glimpse;
use crate::kinds::read::{Draft, Printed, Reader};
use crate::kinds::replies::{Finisher, ProgramLegends, Unchanged};
use crate::kinds::{documents, downcast};
use crate::{HeightMap, Result, bail};

/// Fractions without a header may be a table too. They are taken for heights if they are this many each way, and smooth.
const LEAST_SIDE: usize = 8;
const MOST_ROUGHNESS: f64 = 0.8;

pub(super) struct HeightsReader;

impl Reader for HeightsReader {
    fn word(&self) -> &'static str {
        "heights"
    }

    fn own_extensions(&self) -> &'static [&'static str] {
        &["asc", "raw", "r8", "r16", "r32"]
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        &["png", "csv", "tsv", "txt", "npy", "npz"]
    }

    fn recognises(&self, glimpse: &Glimpse) -> bool {
        let CorpusOptions { base, settings, .. } = glimpse.options;
        if glimpse.is_json() {
            let first =
                if glimpse.text.contains(['.', 'h']) { glimpse.json_with(&["\"heights\"", "[["]) } else { None };
            return first.is_some_and(|first| {
                self.claims_json(first) || numbers::from_json(first).is_ok_and(|map| has_fractions(&map))
            });
        }
        if glimpse.has_legend() || settings::has(settings, "onehot") || settings::has(settings, "tile") {
            return false;
        }
        if glimpse.extension == "png" {
            return base
                .probing()
                .read_bytes(glimpse.path, limits::DOCUMENT_BYTES)
                .is_ok_and(|bytes| image::has_many_greys(&bytes));
        }
        if is_array_file(glimpse.path) {
            let options =
                ArrayOptions { key: settings::last(settings, "key").map(String::from), one_hot: OneHot::None };
            if options.lent_batch(glimpse.path, base).is_some() {
                return false;
            }
            let Some(mut array) = options.read(glimpse.path, &base.probing()).ok().and_then(|mut all| all.pop()) else {
                return false;
            };
            array.squeeze_to(2);
            return array.shape.len() == 2 && array.has_fractions();
        }
        numbers::is_esri(&glimpse.text) || self.claims_delimited(&glimpse.text)
    }

    fn claims_delimited(&self, text: &str) -> bool {
        let starts_with_numbers = text.lines().find(|line| !line.starts_with('#')).is_some_and(|line| {
            line.len() >= 2 * LEAST_SIDE
                && line.chars().all(|letter| letter.is_ascii_digit() || ".,;\t eE+-".contains(letter))
        });
        starts_with_numbers
            && text.contains(['.', ';'])
            && numbers::parse_rows(text, &mut Remarks::default()).is_ok_and(|map| {
                map.columns().min(map.rows()) >= LEAST_SIDE
                    && has_fractions(&map)
                    && roughness(map.columns(), map.heights()) < MOST_ROUGHNESS
            })
    }

    fn files(&self, options: &CorpusOptions) -> Result<Box<dyn FileReader>> {
        let arrays = ArrayOptions { key: None, one_hot: OneHot::None };
        let mut files = HeightFiles { base: options.base.clone(), arrays, raw: RawOptions::default() };
        options.read_settings(&["key", "size", "bits", "endian", "split", "window", "stride"], |name, value| {
            match (name, value.trim()) {
                ("size", _) => {
                    files.raw.size = Some(settings::parse_size(value).ok_or("expected WIDTHxHEIGHT, as in 513x257")?)
                }
                ("bits", "8" | "16" | "32") => files.raw.bits = value.trim().parse().ok(),
                ("bits", _) => bail!("expected 8, 16, or 32 for floats"),
                ("endian", "little" | "big") => files.raw.is_big_endian = Some(value.trim() == "big"),
                ("endian", _) => bail!("expected little or big"),
                _ => files.arrays.set(name, value)?,
            }
            Ok(())
        })?;
        Ok(Box::new(files))
    }

    fn reply_keys(&self) -> &'static [&'static str] {
        &["heights"]
    }

    fn read_json(&self, _key: &str, value: &Json, _: &mut Remarks) -> Result<Arc<dyn Draft>> {
        Ok(Arc::new(from_json(value)?))
    }

    fn claims_json(&self, value: &Json) -> bool {
        documents::depth(&value["heights"]) == 2
    }

    fn claims_printed(&self, output: Printed, has_legend: bool) -> bool {
        match output {
            Printed::Png(bytes) => !has_legend && image::has_many_greys(bytes),
            Printed::Text(text) => numbers::is_esri(text) || self.claims_delimited(text),
        }
    }

    fn read_printed(&self, output: Printed, remarks: &mut Remarks) -> Result<Arc<dyn Draft>> {
        Ok(Arc::new(match output {
            Printed::Png(bytes) => image::parse(bytes, remarks)?.ok_or("it has colours, and a height map is grey")?,
            Printed::Text(text) => from_text(text, remarks)?,
        }))
    }

    fn finisher(
        &self,
        first: Option<&dyn Draft>,
        _: ProgramLegends,
        remarks: &mut Remarks,
    ) -> Result<Box<dyn Finisher>> {
        if let Some(range) = range_in_words(first.and_then(|draft| downcast(draft)).into_iter()) {
            remarks.note(format!("its first sample's heights run {range}"));
        }
        Ok(Box::new(Unchanged))
    }
}

fn has_fractions(map: &HeightMap) -> bool {
    map.heights().iter().any(|height| height.is_finite() && height.fract() != 0.0)
}

fn from_json(value: &Json) -> Result<HeightMap> {
    numbers::from_json(value.get("heights").unwrap_or(value))
}

fn from_text(text: &str, remarks: &mut Remarks) -> Result<HeightMap> {
    if numbers::is_esri(text) { numbers::parse_esri(text, remarks) } else { numbers::parse_rows(text, remarks) }
}

fn range_in_words<'a>(maps: impl Iterator<Item = &'a HeightMap>) -> Option<String> {
    let [low, high] = maps.filter_map(HeightMap::range).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    Some(format!("from {} to {}", words::rounded(low.into(), 5), words::rounded(high.into(), 5)))
}

struct HeightFiles {
    base: BaseFolder,
    arrays: ArrayOptions,
    raw: RawOptions,
}

impl HeightFiles {
    fn read_arrays(&self, file: &Path, remarks: &mut Remarks) -> Result<FileContent> {
        let mut maps = Vec::new();
        for array in self.arrays.read(file, &self.base)? {
            let array = array.settle_axes(2, "height map", OneHot::None, remarks)?;
            if array.has_characters {
                bail!("its array holds characters, and no heights");
            }
            if let [count, rows, columns] = array.shape[..] {
                remarks.note(format!("its array is read as {count} height maps of {rows} rows and {columns} columns"));
            }
            let columns = array.shape[array.shape.len() - 1];
            maps.extend(array.map_pieces(2, |heights| HeightMap::new(columns, heights.into()))?);
        }
        Ok(FileContent::of(maps))
    }
}

impl FileReader for HeightFiles {
    fn read(&self, file: &Path, remarks: &mut Remarks) -> Result<FileContent> {
        if documents::is_json(file) {
            let is_one = |value: &Json| documents::depth(value.get("heights").unwrap_or(value)) == 2;
            return documents::read(file, &self.base, remarks, is_one, |value, _| from_json(value));
        }
        if is_array_file(file) {
            return self.read_arrays(file, remarks);
        }
        let extension = paths::extension(file);
        let bytes = self.base.read_bytes(file, limits::HEIGHT_MAP_BYTES)?;
        let map = match extension.as_str() {
            _ if bytes.is_empty() => return Ok(FileContent::Empty),
            "png" => match image::parse(&bytes, remarks)? {
                Some(map) => map,
                None => return Ok(FileContent::Other("an image in colour; a height map is grey")),
            },
            "raw" | "r8" | "r16" | "r32" | "bin" => {
                let bits = self.raw.bits.or_else(|| extension[1..].parse().ok());
                raw::parse(&bytes, RawOptions { bits, ..self.raw }, remarks)?
            }
            _ => from_text(&crate::io::decode(bytes, remarks)?, remarks)?,
        };
        Ok(FileContent::of([(None, map)]))
    }

    fn finish(&self, path: &Path, batches: Vec<Batch>, collection: &mut Collection) -> Result<()> {
        let first = collection.items.len();
        finish_each(batches, collection, |draft| Ok(draft))?;
        if let Some(range) =
            range_in_words(collection.items[first..].iter().filter_map(|item| downcast(&*item.content)))
        {
            collection.remarks.note(format!("the heights of {} run {range}", path.display()));
        }
        Ok(())
    }
}
