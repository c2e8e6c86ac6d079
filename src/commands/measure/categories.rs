//! Every value of each category, found in the samples themselves so that no rare one is missed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use pcgkit_core::words;
use unicode_normalization::UnicodeNormalization;

use crate::sample::Origin;
use crate::source::category::{CODE_PREFIX, spec_of_value, values_in_cell};
use crate::source::table::Values;
use crate::{Samples, Shared, Source, Status};

/// Of one category, only so many of the commonest values become metrics.
const MOST_SHOWN: usize = 50;

/// One metric whose values are texts.
pub(super) struct Category {
    pub name: String,
    /// Each sample's values, unless it is undefined.
    pub rows: Vec<Option<Arc<[String]>>>,
    /// The values that are metrics, the commonest first.
    pub values: Vec<String>,
    pub distinct: usize,
}

/// The categories among the `named` metrics, or else the source's usual ones, and all that must be measured.
pub(super) fn split(source: &Source, named: &[String]) -> (Vec<String>, Vec<String>) {
    let (categories, mut measured): (Vec<String>, Vec<String>) =
        named.iter().cloned().partition(|name| source.is_category(name));
    let categories = if named.is_empty() { source.default_categories() } else { categories };
    if categories.is_empty() {
        return (categories, measured);
    }
    if named.is_empty() {
        measured = source.default_metrics();
    }
    if matches!(source, Source::Table(_)) {
        // A table keeps its texts.
        return (categories, measured);
    }
    if named.is_empty() {
        measured.retain(|name| {
            name.split_once(':').is_none_or(|(head, _)| categories.iter().all(|category| category != head))
        });
    }
    measured.extend(categories.iter().map(|name| format!("{CODE_PREFIX}{name}")));
    (categories, measured)
}

/// Puts a column for each value in the place of the category's codes.
pub(super) fn expand(samples: &mut Samples, name: &str) -> Category {
    let rows = match &samples.origin {
        Origin::Table(table) => match table.category(name).map(|column| &column.values) {
            Some(Values::Labels { texts, .. }) => {
                let of_row = |(row, cell): (usize, &String)| {
                    values_in_cell(cell).filter(|_| samples.status(row) == Status::Ok).map(Arc::from)
                };
                texts.iter().enumerate().map(of_row).collect()
            }
            _ => Vec::new(),
        },
        _ => decode(samples, name),
    };
    let mut counts: BTreeMap<&String, usize> = BTreeMap::new();
    for value in rows.iter().flatten().flat_map(|values| values.iter()) {
        *counts.entry(value).or_default() += 1;
    }
    let mut values: Vec<String> = counts.keys().map(|&value| value.clone()).collect();
    values.sort_by_key(|value| std::cmp::Reverse(counts[value]));
    values.truncate(MOST_SHOWN);
    let distinct = counts.len();
    // A value that is known and never came has a share too.
    let prefix = format!("{name}:");
    let known = samples.metric_set().map(|metrics| metrics.specs()).unwrap_or_default();
    for value in known.iter().filter(|spec| spec.by_default).filter_map(|spec| spec.name.strip_prefix(&prefix)) {
        if values.iter().all(|other| other != value) {
            values.push(value.into());
        }
    }
    for value in &values {
        let has_value = |own: &Option<Arc<[String]>>| own.as_ref().map_or(f64::NAN, |own| own.contains(value).into());
        samples.add_column(spec_of_value(name, value), rows.iter().map(has_value).collect());
    }
    Category { name: name.into(), rows, values, distinct }
}

/// A code that came from a store is learnt by making its sample again.
fn decode(samples: &mut Samples, name: &str) -> Vec<Option<Arc<[String]>>> {
    let metric = format!("{CODE_PREFIX}{name}");
    let codes = samples.take_column(&metric);
    let Some(metrics) = samples.metric_set() else { return Vec::new() };
    let learn = |row: usize, code: f64| {
        metrics.categories.decode(name, code).or_else(|| {
            let coding = metrics.select(&[&metric], &[], samples.name()).ok()?;
            coding.measured[0].measure(&samples.product(row)?, &mut Shared::default()).ok()?;
            metrics.categories.decode(name, code)
        })
    };
    let mut known: HashMap<u64, Option<Arc<[String]>>> = HashMap::new();
    let of_row = |(row, code): (usize, f64)| {
        if code.is_nan() {
            None
        } else {
            known.entry(code.to_bits()).or_insert_with(|| learn(row, code).map(Arc::from)).clone()
        }
    };
    codes.into_iter().enumerate().map(of_row).collect()
}

impl Category {
    pub fn warning(&self) -> Option<String> {
        let letters = |value: &str| {
            value
                .nfkc()
                .filter(|mark| mark.is_alphanumeric() || "+-".contains(*mark))
                .collect::<String>()
                .to_lowercase()
        };
        let mut spellings: HashMap<String, &String> = HashMap::new();
        if self.distinct <= MOST_SHOWN {
            let (first, second) =
                self.values.iter().find_map(|value| Some((spellings.insert(letters(value), value)?, value)))?;
            return Some(format!("`{}` has both `{first}` and `{second}`, which are counted apart", self.name));
        }
        let count = words::thousands(self.distinct);
        Some(format!(
            "`{}` has {count} different values, of which only the {MOST_SHOWN} commonest are shown",
            self.name
        ))
    }

    /// Whether the metric is one of its values.
    pub fn has(&self, metric: &str) -> bool {
        metric.split_once(':').is_some_and(|(head, _)| head == self.name)
    }
}
