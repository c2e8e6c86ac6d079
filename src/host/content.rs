//! Content as the host gets it, and finding the content behind a row of a report.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use pcgkit_core::words;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::report::Report;
use crate::{Artifact, Error, GeneratorSource, Result, Source, TileGrid, bail, kinds};

/// As in a worker's reply, or else the bytes of its file in base 64.
pub(super) fn to_json(content: Option<&dyn Artifact>) -> Result<Json> {
    let nothing = || Error::new("the sample has no content");
    let content = content.ok_or_else(nothing)?;
    if let Some(level) = kinds::downcast::<TileGrid>(content) {
        return Ok(level.to_json().into());
    }
    let export = content.export().ok_or_else(nothing)?;
    Ok(match kinds::of(content).request_fields(content, &export) {
        Some(fields) => fields.into(),
        None => json!({ "bytes": STANDARD.encode(&export.bytes) }),
    })
}

/// The cells of a row that are not empty, by their columns.
#[derive(Deserialize)]
pub(super) struct Row {
    cells: BTreeMap<String, String>,
    /// The place of its source, if the user has named one.
    source: Option<usize>,
}

impl Row {
    pub fn content(&self, report: &Report, sources: &[Source]) -> Result<Json> {
        match self.source_among(sources)? {
            Source::Generator(generator) => self.make_again(report, generator),
            Source::Corpus(corpus) => {
                let id = self.cell("id")?;
                let Some(place) = corpus.ids.iter().position(|own| own == id) else {
                    bail!("{} has no level with the id `{id}`", corpus.name());
                };
                to_json(Some(&*corpus.contents[place]))
            }
            Source::Table(table) => bail!("{} is a table of measurements, and holds no content", table.name()),
        }
    }

    fn cell(&self, column: &str) -> Result<&String> {
        let missing = || Error::new(format_args!("the row has no `{column}`, so it stands for no single sample"));
        self.cells.get(column).ok_or_else(missing)
    }

    fn source_among<'a>(&self, sources: &'a [Source]) -> Result<&'a Source> {
        let meant = |is_meant: &dyn Fn(&Source) -> bool| Vec::from_iter(sources.iter().filter(|own| is_meant(own)));
        let candidates = match (self.source, self.cells.get("source")) {
            (Some(place), _) => Vec::from_iter(sources.get(place)),
            (None, Some(name)) if sources.iter().any(|own| own.name() == *name) => meant(&|own| own.name() == *name),
            // A table may have a short name, which is a part of the whole one.
            (None, Some(name)) => meant(&|own| own.name().contains(name)),
            (None, None) => meant(&|_| true),
        };
        if let [only] = candidates[..] {
            return Ok(only);
        }
        if sources.is_empty() {
            bail!("this report has no source of content");
        }
        let choices = sources.iter().enumerate().map(|(place, own)| format!("source={place} for {}", own.name()));
        bail!("the row does not tell its source; choose among {}", words::list(choices))
    }

    fn make_again(&self, report: &Report, generator: &GeneratorSource) -> Result<Json> {
        let seed: u32 = self.cell("seed")?.parse().map_err(|_| "the row's `seed` is no seed")?;
        let mut generator = generator.clone();
        let mut has_params = false;
        for (column, value) in &self.cells {
            if let Some(name) = column.strip_prefix("param.") {
                generator.set(name, value)?;
                has_params = true;
            }
        }
        let is_given = |option: &str| {
            report.inputs.get(option).is_some_and(|value| *value == true || value.get(0).is_some() || value.is_string())
        };
        if !has_params && (is_given("randomize") || is_given("param")) {
            bail!("this run varied the parameters, and the row does not have their values");
        }
        let made = generator.produce(generator.values(), seed);
        generator.producer.restart();
        let product = made.map_err(|failure| format!("seed {seed} fails: {}", failure.message))?;
        to_json(product.artifact.as_deref())
    }
}
