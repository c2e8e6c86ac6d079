//! Where texts come from.

use std::path::Path;
use std::sync::Arc;

use pcgkit_core::suggest;
use serde_json::Value as Json;

use crate::io::delimited::{Delimited, Row};
use crate::io::{BaseFolder, Remarks, json, limits, paths};
use crate::kinds::files::{CorpusOptions, FileContent, FileReader};
use crate::kinds::glimpse::Glimpse;
use crate::kinds::read::{Draft, Printed, Reader};
use crate::kinds::{documents, grid, prose};
use crate::{Result, Text, bail};

pub(super) struct TextReader;

impl Reader for TextReader {
    fn word(&self) -> &'static str {
        "text"
    }

    fn own_extensions(&self) -> &'static [&'static str] {
        &["text"]
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        &["txt", "md", "csv", "tsv"]
    }

    fn recognises(&self, glimpse: &Glimpse) -> bool {
        if glimpse.is_json() {
            return glimpse.json_with(&["\"text\"", "[\"", "[\n"]).is_some_and(|first| {
                let lines =
                    first.as_array().and_then(|items| items.iter().map(Json::as_str).collect::<Option<Vec<_>>>());
                self.claims_json(first) || lines.is_some_and(|lines| prose::is_prose(&lines.join("\n")))
            });
        }
        !glimpse.has_legend() && !["csv", "tsv"].contains(&glimpse.extension.as_str()) && is_only_prose(&glimpse.text)
    }

    fn files(&self, options: &CorpusOptions) -> Result<Box<dyn FileReader>> {
        let mut files =
            TextFiles { base: options.base.clone(), is_by_line: None, is_lone_file: options.is_lone_file, key: None };
        options.read_settings(&["item", "key"], |name, value| {
            match (name, value.trim()) {
                ("item", "line" | "file") => files.is_by_line = Some(value.trim() == "line"),
                ("item", _) => bail!("expected line or file"),
                _ => files.key = Some(value.into()),
            }
            Ok(())
        })?;
        Ok(Box::new(files))
    }

    fn reply_keys(&self) -> &'static [&'static str] {
        &["text"]
    }

    fn read_json(&self, _key: &str, value: &Json, _: &mut Remarks) -> Result<Arc<dyn Draft>> {
        Ok(Arc::new(from_json(value, "text")?))
    }

    /// With numbers beside it, the text is a label in a row of a table.
    fn claims_json(&self, value: &Json) -> bool {
        let is_metric = |(key, value): (&String, &Json)| {
            !["id", "seed"].contains(&key.as_str()) && (value.is_number() || value.is_boolean() || value.is_object())
        };
        value["text"].is_string() && value.as_object().is_some_and(|fields| !fields.iter().any(is_metric))
    }

    fn claims_printed(&self, output: Printed, has_legend: bool) -> bool {
        let Printed::Text(text) = output else { return false };
        let word = text.trim();
        let is_name = word.chars().all(|letter| letter.is_alphabetic() || " '-".contains(letter))
            && word.chars().filter(|letter| letter.is_lowercase()).count() >= 2
            && word.chars().zip(word.chars().skip(1)).filter(|(a, b)| a == b).count() <= 2;
        !has_legend && (is_name || is_only_prose(text))
    }

    fn read_printed(&self, output: Printed, _: &mut Remarks) -> Result<Arc<dyn Draft>> {
        let Printed::Text(text) = output else { bail!("it is an image, and no text") };
        Ok(Arc::new(whole(text)))
    }
}

/// A language model's answer is mostly prose, and yet may hold a level.
fn is_only_prose(text: &str) -> bool {
    prose::is_prose(text) && !grid::holds_levels(text)
}

/// The line break that ends a file is no part of its text.
fn whole(text: &str) -> Text {
    Text::new(text.strip_suffix('\n').unwrap_or(text))
}

fn from_json(value: &Json, key: &str) -> Result<Text> {
    match json::field(value, key).unwrap_or(value).as_str() {
        Some(text) => Ok(Text::new(text)),
        None => bail!("`{key}` must be a string"),
    }
}

struct TextFiles {
    base: BaseFolder,
    /// By the option `item=`.
    is_by_line: Option<bool>,
    is_lone_file: bool,
    /// The field or the column that holds the text.
    key: Option<String>,
}

impl FileReader for TextFiles {
    fn read(&self, file: &Path, remarks: &mut Remarks) -> Result<FileContent> {
        let key = self.key.as_deref().unwrap_or("text");
        if documents::is_json(file) {
            let is_one = |value: &Json| json::field(value, key).unwrap_or(value).is_string();
            return match documents::read(file, &self.base, remarks, is_one, |value, _| from_json(value, key))? {
                FileContent::Other(_) => Ok(FileContent::Other("JSON without a text; `:key=NAME` names its field")),
                content => Ok(content),
            };
        }
        let text = self.base.read_text(file, limits::DOCUMENT_BYTES, remarks)?;
        let extension = paths::extension(file);
        if ["csv", "tsv"].contains(&extension.as_str()) && self.is_by_line.is_none() {
            return column(&text, key);
        }
        let is_plain = extension != "text";
        if is_plain && text.trim().is_empty() {
            return Ok(FileContent::Empty);
        }
        if !self.is_by_line.unwrap_or(self.is_lone_file && is_plain) {
            if self.is_by_line.is_none() && is_plain {
                remarks.note(
                    "each file is read as one text; `:item=line` reads one on each line, and `:kind=grid` levels",
                );
            }
            return Ok(FileContent::of([(None, whole(&text))]));
        }
        if self.is_by_line.is_none() {
            remarks.note(
                "each line is read as one text; `:item=file` reads the whole as one, and `:kind=grid` as a level",
            );
        }
        let lines: Vec<&str> = json::filled_lines(&text).map(|(_, line)| line.trim()).collect();
        limits::check_room_to_read(lines.len(), 2 * text.len())?;
        Ok(FileContent::of(lines.into_iter().map(|line| (None, Text::new(line)))))
    }
}

/// The cells under the first that is `key`.
fn column(text: &str, key: &str) -> Result<FileContent> {
    let rows: Vec<Row> = Delimited::new(text).rows().collect::<Result<_>>()?;
    let place_in = |row: &Row, name: &str| row.cells().position(|cell| cell.eq_ignore_ascii_case(name));
    let Some((header, column)) =
        rows.iter().take(5).enumerate().find_map(|(number, row)| Some((number, place_in(row, key)?)))
    else {
        let hint = suggest::hint(key, rows.iter().take(1).flat_map(Row::cells));
        bail!(
            "it has no column `{key}`{hint} (`key=` names that of the texts, and `item=line` reads a list without a header)"
        );
    };
    let ids = place_in(&rows[header], "id");
    let item = |row: &Row| {
        let id = ids.and_then(|ids| row.cells().nth(ids)).map(String::from);
        (id, Text::new(row.cells().nth(column).unwrap_or_default()))
    };
    Ok(FileContent::of(rows[header + 1..].iter().map(item)))
}
