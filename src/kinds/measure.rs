//! Metrics as the sampler sees them.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::product::{Failure, Product};
use crate::io::digest;
use crate::{Error, Metric, MetricSpec, Result, Shared, Status};

/// A [`Metric`] without its types.
pub(crate) trait Measure: Send + Sync {
    fn spec(&self) -> &MetricSpec;

    /// Whether it can measure artifacts of this type.
    fn accepts(&self, _content: TypeId) -> bool {
        true
    }

    fn measure(&self, product: &Product, shared: &mut Shared) -> Result<Option<f64>, Failure>;

    /// The categories that a sample is in. A number is one too, as a program would write it.
    fn texts(&self, product: &Product, shared: &mut Shared) -> Result<Option<Vec<String>>, Failure> {
        Ok(self.measure(product, shared)?.map(|number| vec![number.to_string()]))
    }

    /// Whether it looks at the tags of tiles, and not only at their kinds.
    fn needs_legend(&self) -> bool {
        true
    }

    /// Whether samples must be timed for it. Its values then differ from run to run, so no store keeps them.
    fn needs_time(&self) -> bool {
        false
    }

    /// Most metrics have no value for a sample that failed.
    fn value_if_failed(&self, _status: Status) -> Option<f64> {
        None
    }

    /// How long it may take over one sample, if there is a limit.
    fn timeout(&self) -> Option<Duration> {
        None
    }

    /// All but its name that decides its values, such as its version and its options. It keys the store.
    fn identity(&self) -> String {
        String::new()
    }

    /// A copy with one of the options of its spec set.
    fn with_option(&self, name: &str, _value: &str) -> Result<Arc<dyn Measure>> {
        crate::bail!("`{}` has no option `{name}`", self.spec().name)
    }

    /// An error once it is beyond use, which stops the run.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

/// The metric without its types.
pub(crate) fn erase<M: Metric>(metric: M) -> Arc<dyn Measure> {
    Arc::new(Typed { spec: metric.spec(), metric, options: BTreeMap::new() })
}

pub(super) fn erase_all(metrics: impl IntoIterator<Item = impl Metric>) -> Vec<Arc<dyn Measure>> {
    metrics.into_iter().map(erase).collect()
}

struct Typed<M> {
    metric: M,
    spec: MetricSpec,
    /// The digest of the value of each option that was set.
    options: BTreeMap<String, String>,
}

impl<M: Metric> Measure for Typed<M> {
    fn spec(&self) -> &MetricSpec {
        &self.spec
    }

    fn accepts(&self, content: TypeId) -> bool {
        content == TypeId::of::<M::Input>()
    }

    fn measure(&self, product: &Product, shared: &mut Shared) -> Result<Option<f64>, Failure> {
        let input = product.artifact.as_deref().and_then(|artifact| (artifact as &dyn Any).downcast_ref());
        let input = input.ok_or_else(|| Error::new("the sample has no content that it can measure"));
        let value = input.and_then(|input| self.metric.measure(input, shared));
        value.map_err(|error| error.context(format_args!("metric `{}`", self.spec.name)).into())
    }

    fn with_option(&self, name: &str, value: &str) -> Result<Arc<dyn Measure>> {
        let mut metric = self.metric.clone();
        metric.set_option(name, value)?;
        let mut options = self.options.clone();
        options.insert(name.into(), digest::of_text(value));
        Ok(Arc::new(Self { spec: metric.spec(), metric, options }))
    }

    fn identity(&self) -> String {
        let options: String = self.options.iter().map(|(name, value)| format!(" {name}={value}")).collect();
        format!("pcgkit={} version={}{options}", env!("CARGO_PKG_VERSION"), self.metric.version())
    }
}
