//! Metrics whose values are texts. `rarity:epic` is 1 where the metric `rarity` has the value `epic`.
//!
//! Samples hold only numbers. To learn which values there are, `measure` takes a code of each sample's texts.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pcgkit_core::suggest;
use xxhash_rust::xxh3::xxh3_64;

use super::{Failure, Measure, Product};
use crate::io::{excerpt, some_of};
use crate::kinds::replies::limit_surprises;
use crate::lock::lock;
use crate::{MetricSpec, Result, Shared};

/// A category with more values is measured only on request.
pub(crate) const MOST_VALUES: usize = 30;
/// In front of a category's name, it names the metric of its codes.
pub(crate) const CODE_PREFIX: &str = "(code) ";

pub(crate) fn spec_of_value(category: &str, value: &str) -> MetricSpec {
    MetricSpec::new(format!("{category}:{value}"), format!("1 if `{category}` is `{value}`, else 0.")).between(0.0, 1.0)
}

/// The spec itself, or for a category one for each known value.
pub(super) fn specs_of_values(spec: &MetricSpec) -> Vec<MetricSpec> {
    let Some(values) = &spec.values else { return vec![spec.clone()] };
    let of_value = |value: &String| {
        let own = spec_of_value(&spec.name, value);
        if spec.by_default && values.len() <= MOST_VALUES { own } else { own.on_request() }
    };
    values.iter().map(of_value).collect()
}

/// What has been asked and seen of one source's categories.
#[derive(Clone, Default)]
pub(crate) struct Categories(Arc<Mutex<BTreeMap<String, Arc<Mutex<Log>>>>>);

#[derive(Default)]
struct Log {
    /// From the greeting, or from trial samples.
    known: Vec<String>,
    asked: BTreeSet<String>,
    /// The values that were asked for, and that some sample had.
    met: BTreeSet<String>,
    /// The least of the others that some sample had.
    others: BTreeMap<String, ()>,
    by_code: HashMap<u64, Vec<String>>,
}

impl Categories {
    fn log_of(&self, category: &MetricSpec) -> Arc<Mutex<Log>> {
        let new = || Arc::new(Mutex::new(Log { known: category.values.clone().unwrap_or_default(), ..Log::default() }));
        lock(&self.0).entry(category.name.clone()).or_insert_with(new).clone()
    }

    /// The metric `CATEGORY:VALUE`.
    pub(super) fn of_value(&self, category: Arc<dyn Measure>, value: &str) -> Arc<dyn Measure> {
        let log = self.log_of(category.spec());
        lock(&log).asked.insert(value.into());
        Arc::new(OfTexts {
            spec: spec_of_value(&category.spec().name, value),
            category,
            value: Some(value.into()),
            log,
        })
    }

    pub(super) fn of_codes(&self, category: Arc<dyn Measure>) -> Arc<dyn Measure> {
        let spec = MetricSpec::new(format!("{CODE_PREFIX}{}", category.spec().name), "");
        Arc::new(OfTexts { spec, log: self.log_of(category.spec()), category, value: None })
    }

    /// The texts that a code stands for, if a sample of this run has had them.
    pub(crate) fn decode(&self, category: &str, code: f64) -> Option<Vec<String>> {
        lock(lock(&self.0).get(category)?).by_code.get(&(code as u64)).cloned()
    }

    pub(super) fn warnings(&self, source: &str) -> Vec<String> {
        let mut warnings = Vec::new();
        for (name, log) in lock(&self.0).iter() {
            let log = lock(log);
            let seen = || log.known.iter().chain(&log.met).chain(log.others.keys()).map(String::as_str);
            let has_measured = !log.met.is_empty() || !log.others.is_empty();
            for value in log.asked.iter().filter(|value| has_measured && seen().all(|other| other != *value)) {
                let hint = suggest::hint(value, seen().collect::<BTreeSet<_>>());
                warnings.push(format!("no sample of {source} had `{value}` as its `{name}`{hint}"));
            }
            let were_all_meant = log.known.len() > 1 && log.known.iter().all(|value| log.asked.contains(value));
            if were_all_meant && !log.others.is_empty() && log.by_code.is_empty() {
                let others = some_of(log.others.keys().map(|value| excerpt(value)), 8);
                warnings.push(format!(
                    "`{name}` of {source} was also {others}, which is not measured; declare its `values` in the greeting"
                ));
            }
        }
        warnings
    }
}

/// Whether a sample has one value, or without a value, the code of all that it has.
struct OfTexts {
    spec: MetricSpec,
    category: Arc<dyn Measure>,
    value: Option<String>,
    log: Arc<Mutex<Log>>,
}

impl Measure for OfTexts {
    fn spec(&self) -> &MetricSpec {
        &self.spec
    }

    fn measure(&self, product: &Product, shared: &mut Shared) -> Result<Option<f64>, Failure> {
        let Some(texts) = self.category.texts(product, shared)? else { return Ok(None) };
        let log = &mut *lock(&self.log);
        let Some(value) = &self.value else {
            // So many bits fit a float.
            let code = xxh3_64(texts.join("\0").as_bytes()) >> 12;
            log.by_code.entry(code).or_insert(texts);
            return Ok(Some(code as f64));
        };
        for text in texts.iter().filter(|text| !log.met.contains(*text)).cloned().collect::<Vec<_>>() {
            if log.asked.contains(&text) {
                log.met.insert(text);
            } else {
                log.others.insert(text, ());
                limit_surprises(&mut log.others);
            }
        }
        Ok(Some(texts.contains(value).into()))
    }

    fn needs_legend(&self) -> bool {
        false
    }

    fn timeout(&self) -> Option<Duration> {
        self.category.timeout()
    }

    fn identity(&self) -> String {
        self.category.identity()
    }

    fn check(&self) -> Result<()> {
        self.category.check()
    }
}

/// The values in a cell of a table: one text, or a list as JSON or Python writes it. An empty cell is undefined.
pub(crate) fn values_in_cell(cell: &str) -> Option<Vec<String>> {
    if cell.is_empty() || ["NA", "NaN", "nan", "N/A"].contains(&cell) {
        return None;
    }
    let list = if cell.starts_with('[') { crate::io::json::parse_python(cell) } else { None };
    match list.as_ref().and_then(|list| list.as_array()) {
        Some(items) => Some(items.iter().map(crate::io::json::plain_text).collect()),
        None => Some(vec![cell.into()]),
    }
}

/// The cell that [`values_in_cell`] reads as these.
pub(crate) fn cell_of_values(values: &[String]) -> String {
    match values {
        [only] if values_in_cell(only).as_deref() == Some(values) => only.clone(),
        _ => serde_json::json!(values).to_string(),
    }
}
