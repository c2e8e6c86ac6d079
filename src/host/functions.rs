//! The host's functions as metrics and distances.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use pcgkit_core::distances::Distances;
use serde_json::{Value as Json, json};

use super::content;
use crate::io::declared::check_metric_name;
use crate::kinds::distance::ContentDistance;
use crate::progress::abandon;
use crate::source::external::Caller;
use crate::source::{Failure, Measure, Product};
use crate::{Artifact, Error, MetricSpec, Result, Shared, kinds};

pub(super) struct MetricFunction {
    spec: MetricSpec,
    version: String,
    caller: Caller,
}

impl MetricFunction {
    pub fn new(name: &str, version: String, caller: Caller) -> Result<Self> {
        check_metric_name(name)?;
        Ok(Self { spec: MetricSpec::new(name, "Given by a function.").on_request(), version, caller })
    }
}

impl Measure for MetricFunction {
    fn spec(&self) -> &MetricSpec {
        &self.spec
    }

    fn measure(&self, product: &Product, _: &mut Shared) -> Result<Option<f64>, Failure> {
        let name = &self.spec.name;
        let in_metric = |error: Error| error.context(format_args!("metric `{name}`"));
        let content = content::to_json(product.artifact.as_deref()).map_err(in_metric)?;
        match (self.caller)(json!({ "call": "measure", "name": name, "content": content }))? {
            Json::String(message) => Err(in_metric(message.into()).into()),
            value => Ok(value.as_f64()),
        }
    }

    fn needs_legend(&self) -> bool {
        false
    }

    fn identity(&self) -> String {
        format!("function version={}", self.version)
    }
}

pub(super) struct DistanceFunction {
    pub name: String,
    pub caller: Caller,
}

impl ContentDistance for DistanceFunction {
    fn among(&self, contents: &[&dyn Artifact]) -> Result<Box<dyn Distances>> {
        static LISTS: AtomicUsize = AtomicUsize::new(0);
        let list = LISTS.fetch_add(1, Ordering::Relaxed);
        let sent = contents.iter().map(|&own| content::to_json(Some(own))).collect::<Result<Vec<_>>>()?;
        (self.caller)(json!({ "call": "hold", "list": list, "contents": sent }))?;
        let keys = contents.iter().map(|&own| kinds::of(own).content_hash(own).unwrap_or_default()).collect();
        Ok(Box::new(HeldList { list, keys, caller: self.caller.clone() }))
    }

    fn in_words(&self) -> String {
        format!("that of the function `{}`", self.name)
    }
}

/// Content that the host holds, so that each is sent once and not for every pair.
struct HeldList {
    list: usize,
    keys: Vec<u64>,
    caller: Caller,
}

impl Distances for HeldList {
    fn count(&self) -> usize {
        self.keys.len()
    }

    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64]) {
        let request = json!({ "call": "distances", "list": self.list, "rows": rows, "columns": columns });
        // The host gives up the run if its function fails, and has the cause.
        let Ok(Json::Array(distances)) = (self.caller)(request) else { abandon() };
        for (out, distance) in out.iter_mut().zip(distances) {
            *out = distance.as_f64().unwrap_or(f64::NAN);
        }
    }

    fn key(&self, index: usize) -> u64 {
        self.keys[index]
    }
}

impl Drop for HeldList {
    fn drop(&mut self) {
        _ = (self.caller)(json!({ "call": "release", "list": self.list }));
    }
}
