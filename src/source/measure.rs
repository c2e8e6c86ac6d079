//! Metrics as the sampler sees them.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::{Failure, Product};
use crate::{Error, Metric, MetricSpec, Result, Shared};

/// A [`Metric`] without its types.
pub(crate) trait Measure: Send + Sync {
    fn spec(&self) -> &MetricSpec;

    /// Whether it can measure artifacts of this type.
    fn accepts(&self, content: TypeId) -> bool;

    fn measure(&self, product: &Product, shared: &mut Shared) -> Result<Option<f64>, Failure>;

    /// Whether it looks at the tags of tiles, and not only at their kinds.
    fn needs_legend(&self) -> bool {
        true
    }

    /// A copy with one of the options of its spec set.
    fn with_option(&self, name: &str, value: &str) -> Result<Arc<dyn Measure>>;
}

pub(crate) fn erase<M: Metric>(metric: M) -> Arc<dyn Measure> {
    Arc::new(Typed { spec: metric.spec(), metric })
}

struct Typed<M> {
    metric: M,
    spec: MetricSpec,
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
        Ok(erase(metric))
    }
}
