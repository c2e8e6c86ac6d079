//! What a baseline holds: the table of `measure`, and a fingerprint of each sample's content.

use std::sync::Arc;

use pcgkit_core::grid::is_telling;
use rayon::prelude::*;

use super::report::samples;
use crate::report::Table;
use crate::source::Fingerprint;
use crate::{Samples, Source, Survey, kinds};

/// One level may lack some of the entities that others have.
const EXAMPLES_FOR_TAGS: u64 = 50;
const MOST_COUNTS: usize = 100;

/// Stands for the fingerprint of a seed that does not repeat itself.
pub(crate) const UNSTABLE: &str = "unstable";

/// The metrics by which a change is noticed if none is named: the default ones but for time, and the count of each tag.
pub(crate) fn metrics_to_watch(source: &Source) -> Vec<String> {
    let mut names = source.default_metrics();
    names.retain(|name| !source.rests_on_time(name));
    let counts: Vec<String> = counts_of_tags(source).filter(|name| !names.contains(name)).collect();
    names.extend(counts);
    if names.is_empty() {
        names.push(crate::source::FAILED.into());
    }
    names
}

/// A metric for each tag that says more than solid or open, so that a change to keys or enemies is seen.
fn counts_of_tags(source: &Source) -> impl Iterator<Item = String> {
    let metrics = source.metric_set().filter(|metrics| metrics.missing_legend.is_none());
    let mut tags = metrics.map(|metrics| metrics.tags.get()).unwrap_or_default();
    if let Source::Generator(generator) = source
        && tags.has_entities
    {
        let examples: Vec<_> =
            (0..EXAMPLES_FOR_TAGS).into_par_iter().filter_map(|replicate| generator.example(replicate)).collect();
        tags.add_levels(examples.iter().filter_map(|example| kinds::downcast(&**example)));
    }
    let countable = tags.all().into_iter().filter(|tag| is_telling(tag) && !tag.contains(','));
    let names: Vec<String> = countable.take(MOST_COUNTS).map(|tag| format!("count:{tag}")).collect();
    names.into_iter().filter(|name| Survey::new(source, &[name]).is_ok())
}

/// `fingerprints` has one for each row, with none for an unstable seed. It is empty for samples without content.
pub(crate) fn table(samples: Samples, fingerprints: Vec<Option<Fingerprint>>) -> Table {
    let mut table = samples::table(Arc::new(samples));
    if fingerprints.is_empty() || table.columns.iter().any(|column| column == Fingerprint::COLUMN) {
        return table;
    }
    table.columns.push(Fingerprint::COLUMN.into());
    let fill = table.fill;
    table.fill = Box::new(move |row, cells| {
        fill(row, cells);
        cells.push(fingerprints[row].map_or(UNSTABLE.into(), Fingerprint::text).into());
    });
    table
}
