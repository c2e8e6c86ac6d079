//! Texts.

mod reader;

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;

use pcgkit_core::distances::Distances;
use pcgkit_metrics::distance::edit::Sequences;
use pcgkit_metrics::text::Search;
use serde_json::{Map, Value as Json};

use super::distance::{DistanceKinds, OneDistance};
use super::measure::{Measure, erase_all};
use super::read::Reader;
use super::{Description, Kind, downcast, downcast_all};
use crate::{Artifact, Export, MetricSpec, Result, Text, bail};

/// The distance takes time by the square of the length.
const LONGEST_COMPARED: usize = 100_000;

pub(super) struct TextKind;

impl Kind for TextKind {
    fn name(&self) -> &'static str {
        "texts"
    }

    fn content_type(&self) -> TypeId {
        TypeId::of::<Text>()
    }

    fn metrics(&self) -> Vec<Arc<dyn Measure>> {
        [erase_all(pcgkit_metrics::text::metrics()), erase_all(Search::all())].concat()
    }

    fn check_metric(&self, spec: &MetricSpec) -> Result<()> {
        let is_unset = Search::all().iter().any(|search| crate::Metric::spec(search) == *spec);
        match spec.options.first() {
            Some(option) if is_unset => {
                let value = if option.is_file { "FILE" } else { "EXPRESSION" };
                bail!("`{}` needs `--metric-option {}={value}`. {}", spec.name, option.name, option.doc)
            }
            _ => Ok(()),
        }
    }

    fn reader(&self) -> Option<&'static dyn Reader> {
        Some(&reader::TextReader)
    }

    fn request_fields(&self, content: &dyn Artifact, _: &Export) -> Option<Map<String, Json>> {
        Some(Map::from_iter([("text".into(), downcast::<Text>(content)?.as_str().into())]))
    }

    fn bytes(&self, content: &dyn Artifact) -> usize {
        downcast::<Text>(content).map_or(0, |text| text.as_str().len())
    }

    fn distances(&self) -> Option<&'static dyn DistanceKinds> {
        Some(&OneDistance {
            names: &["edit"],
            in_words: "the share of characters to insert, delete or replace",
            among: edits,
        })
    }

    fn describe(&self, contents: &[Arc<dyn Artifact>], _: bool) -> Description {
        let texts = contents.iter().filter_map(|content| downcast::<Text>(&**content));
        Description::of_sizes("characters", texts.map(|text| text.as_str().chars().count()))
    }

    #[cfg(test)]
    fn example(&self, seed: u64) -> Arc<dyn Artifact> {
        Arc::new(Text::new(format!(" Bring me {seed} rats,\n\nor else.\n")))
    }
}

fn edits(contents: &[&dyn Artifact]) -> Result<Box<dyn Distances>> {
    let mut symbols: HashMap<char, u32> = HashMap::new();
    let mut sequences = Vec::new();
    for text in downcast_all::<Text>(contents) {
        let symbol = |letter| {
            let next = symbols.len() as u32;
            *symbols.entry(letter).or_insert(next)
        };
        let sequence: Vec<u32> = text.as_str().chars().map(symbol).collect();
        if sequence.len() > LONGEST_COMPARED {
            bail!(
                "a text of {} characters is past the limit of {LONGEST_COMPARED} for `edit`; take --distance metrics",
                sequence.len()
            );
        }
        sequences.push(sequence);
    }
    Ok(Box::new(Sequences::new(sequences)))
}
