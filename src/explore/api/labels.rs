//! Labelling samples one by one. Each label is on disk before the page hears that it is.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Nothing;
use crate::commands::adjectives::method::{Labels, space_filling_plan};
use crate::commands::adjectives::report::LABELS_FILE;
use crate::explore::call::{Call, Settings};
use crate::explore::session::lock;
use crate::io::write;
use crate::report::{Cell, Table, cells, csv};
use crate::{Error, GeneratorSource, Result, Sampler, bail};

/// Samples come in space-filling sets of this size.
const SET: u32 = 100;

pub(super) fn path(call: &Call) -> PathBuf {
    call.session.folder.join(LABELS_FILE)
}

pub(super) fn read(call: &Call) -> Result<Labels> {
    if path(call).exists() {
        Labels::read(path(call), &call.generator(&Settings::new())?)
    } else {
        Ok(Labels::default())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Next {
    skipped: u16,
}

/// The settings and the seed of the next sample to label, and what has been labelled so far.
pub(super) fn next(call: &Call, Next { skipped }: Next) -> Result<Json> {
    let labels = read(call)?;
    let generator = call.generator(&Settings::new())?;
    let index = (labels.examples.len() + labels.skipped) as u32 + u32::from(skipped);
    let seed = call.session.sampling.seed.wrapping_add((index / SET).into());
    let sampler = Sampler::without_metrics(&generator, call.sampling()).seed(seed);
    let plan = space_filling_plan(&sampler, &generator.randomized(&call.session.params)?, SET as usize);
    let row = (index % SET) as usize;
    let set: Settings =
        generator.named(&plan.values(row)).into_iter().map(|(name, value)| (name, value.to_string())).collect();
    let mut words: Vec<String> = Vec::new();
    for word in labels.examples.iter().flat_map(|example| &example.terms).map(|(word, _)| word.to_string()) {
        if !words.contains(&word) {
            words.push(word);
        }
    }
    Ok(
        json!({ "set": set, "seed": plan.seed(row), "labelled": labels.examples.len(), "words": words, "file": path(call).display().to_string() }),
    )
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Label {
    set: Settings,
    seed: u32,
    description: String,
}

pub(super) fn add(call: &Call, Label { set, seed, description }: Label) -> Result<Json> {
    let generator = call.generator(&set)?;
    let path = path(call);
    let mut added = lock(&call.session.made.labels);
    // What training could not read must never reach the file.
    Labels::default().add(&generator, &description)?;
    let (header, mut line) = table(&generator, seed, &description)?;
    if let Some(input) = call.session.base.inputs().index().find(&path) {
        return Err(input.clash(&path, "the file to which this page adds labels"));
    }
    if !path.exists() {
        write::create_all(&[(path.clone(), String::from_utf8_lossy(&header).into())])?;
    }
    let failed = |error| Error::new(format_args!("cannot add to `{}`: {error}", path.display()));
    let present = std::fs::read(&path).map_err(failed)?;
    let without_mark = present.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&present);
    let first_line = without_mark.split(|byte| b"\r\n".contains(byte)).next();
    if first_line != header.strip_suffix(b"\n") {
        bail!(
            "`{}` has other columns than this page writes, so it is left alone; start the page with another --out",
            path.display()
        );
    }
    if !present.ends_with(b"\n") {
        line.insert(0, b'\n');
    }
    write::append(&path, present.len(), &line)?;
    added.push(line);
    Ok(json!({}))
}

/// Takes back the last label made on the page, if it is still the file's last line.
pub(super) fn undo(call: &Call, _: Nothing) -> Result<Json> {
    let path = path(call);
    let mut added = lock(&call.session.made.labels);
    let line = added.last().ok_or("no label has been made since the page was started")?;
    let present = std::fs::read(&path)?;
    let Some(rest) = present.strip_suffix(line.as_slice()) else {
        bail!("`{}` has been changed since; edit it there", path.display())
    };
    write::replace(&path, rest)?;
    added.pop();
    Ok(json!({}))
}

/// The header and the row, as `adjectives sample` writes them.
fn table(generator: &GeneratorSource, seed: u32, description: &str) -> Result<(Vec<u8>, Vec<u8>)> {
    let (names, values): (Vec<_>, Vec<_>) = generator
        .named(generator.values())
        .into_iter()
        .map(|(name, value)| (format!("param.{name}"), Cell::from(value)))
        .unzip();
    let columns = [vec!["id".into(), "seed".into()], names, vec!["description".into()]].concat();
    let mut header = Vec::new();
    let mut both = Vec::new();
    csv::write(&Table::new(&columns, []), &mut header)?;
    csv::write(&Table::new(&columns, [[cells![seed, seed], values, cells![description]].concat()]), &mut both)?;
    let row = both.split_off(header.len());
    Ok((header, row))
}
