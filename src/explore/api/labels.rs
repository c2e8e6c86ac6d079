//! Labelling samples one by one. Each label is on disk before the page hears that it is.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Nothing;
use crate::commands::adjectives::method::{Labels, space_filling_plan};
use crate::commands::adjectives::report::LABELS_FILE;
use crate::explore::call::{Call, Settings};
use crate::explore::session::{AddedLabel, lock};
use crate::io::delimited::{Delimited, Row};
use crate::io::{BaseFolder, write};
use crate::report::{Cell, Table, cells, csv};
use crate::{Error, GeneratorSource, Result, Sampler, bail};

/// Samples come in space-filling sets of this size.
const SET: usize = 100;
pub(in crate::explore) const WORDS_FILE: &str = "label-words.json";
const WORDS_VERSION: u32 = 1;

pub(super) fn path(call: &Call) -> PathBuf {
    call.work.folder.join(LABELS_FILE)
}

pub(super) fn read(call: &Call) -> Result<Labels> {
    // Undoing the only label leaves a header, which training would refuse.
    if rows(call)?.len() > 1 {
        Labels::read(path(call), &call.generator(&Settings::new())?)
    } else {
        Ok(Labels::default())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Next {
    /// How many samples without a label to pass over.
    skipped: u16,
    /// The user's words, if they have just been changed.
    words: Option<Vec<String>>,
}

/// The settings and the seed of the next sample to label, and what has been labelled so far.
pub(super) fn next(call: &Call, Next { skipped, words }: Next) -> Result<Json> {
    let labels = read(call)?;
    if let Some(words) = words {
        let document = json!({ "version": WORDS_VERSION, "words": words }).to_string();
        if saved_words(call).is_some() {
            write::replace(&call.work.folder.join(WORDS_FILE), document.as_bytes())?;
        } else {
            write::save_work(&call.work.folder, "explore", WORDS_FILE, document.as_bytes())?;
        }
    }
    let (seed, set) = unlabelled(call, skipped.into())?;
    Ok(json!({
        "set": set,
        "seed": seed,
        "labelled": labels.examples.len(),
        "words": saved_words(call).unwrap_or_else(|| words_in(&labels)),
        "file": path(call).display().to_string(),
    }))
}

/// The first sample whose seed has no row in the file, after passing over so many.
fn unlabelled(call: &Call, mut to_pass: usize) -> Result<(u32, Settings)> {
    let taken = labelled_seeds(call)?;
    let generator = call.generator(&Settings::new())?;
    let drawn = generator.randomized(&call.session.params)?;
    for set in 0..=u64::from(u16::MAX) {
        let seed = call.session.sampling.seed.wrapping_add(set);
        let plan = space_filling_plan(&Sampler::without_metrics(&generator, call.sampling()).seed(seed), &drawn, SET);
        for row in (0..SET).filter(|&row| !taken.contains(&plan.seed(row))) {
            if to_pass == 0 {
                let named = generator.named(&plan.values(row)).into_iter();
                return Ok((plan.seed(row), named.map(|(name, value)| (name, value.to_string())).collect()));
            }
            to_pass -= 1;
        }
    }
    bail!("every sample has been labelled")
}

/// Those of the file, with its header.
fn rows(call: &Call) -> Result<Vec<Row>> {
    if !path(call).exists() {
        return Ok(Vec::new());
    }
    Delimited::new(&BaseFolder::default().read_document(path(call))?).rows().collect()
}

fn labelled_seeds(call: &Call) -> Result<HashSet<u32>> {
    let rows = rows(call)?;
    let column = rows.first().and_then(|header| header.cells().position(|name| name == "seed"));
    Ok(rows.iter().filter_map(|row| row.cells().nth(column?)?.parse().ok()).collect())
}

/// The words in the order that gives them their digits.
fn saved_words(call: &Call) -> Option<Vec<String>> {
    let text = BaseFolder::default().read_document(call.work.folder.join(WORDS_FILE)).ok()?;
    let mut document: Json = serde_json::from_str(&text).ok()?;
    serde_json::from_value(document["words"].take()).ok()
}

fn words_in(labels: &Labels) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in labels.examples.iter().flat_map(|example| &example.terms).map(|(word, _)| word.to_string()) {
        if !words.contains(&word) {
            words.push(word);
        }
    }
    words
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
    let mut added = lock(&call.work.labels);
    // What training could not read must never reach the file.
    Labels::default().add(&generator, &description)?;
    let (header, mut line) = table(&generator, seed, &description)?;
    if let Some(input) = call.work.base.inputs().index().find(&path) {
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
    added.push(AddedLabel { line, label: json!({ "set": set, "seed": seed, "description": description }) });
    Ok(json!({}))
}

/// Takes back the last label made on the page, if it is still the file's last line, and returns it.
pub(super) fn undo(call: &Call, _: Nothing) -> Result<Json> {
    let path = path(call);
    let mut added = lock(&call.work.labels);
    let AddedLabel { line, .. } = added.last().ok_or("no label has been made since the page was started")?;
    let present = std::fs::read(&path)?;
    let Some(rest) = present.strip_suffix(line.as_slice()) else {
        bail!("`{}` has been changed since; edit it there", path.display())
    };
    write::replace(&path, rest)?;
    Ok(added.pop().map(|added| added.label).unwrap_or_default())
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
