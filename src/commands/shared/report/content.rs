//! Content that is made to be saved and shown.

use std::sync::Arc;

use crate::io::write::safe_name;
use crate::sample::Plan;
use crate::{Export, Legend, Picture, Result, Sampler, Samples, kinds};

/// What is kept of one sample; nothing if it failed.
#[derive(Default)]
pub(crate) struct KeptContent {
    export: Option<Export>,
    pub picture: Option<Picture>,
    pub legend: Option<Arc<Legend>>,
}

impl KeptContent {
    /// The samples of a plan and the content of each. Only the first `pictures` are drawn.
    pub fn make(sampler: &Sampler, plan: Plan, pictures: usize) -> Result<(Samples, Vec<Self>)> {
        let (samples, kept) = sampler.run_showing(plan, pictures, |row, product| {
            let artifact = product.artifact.as_deref();
            Some(Self {
                export: artifact.and_then(|artifact| artifact.export()),
                picture: if row < pictures { product.picture() } else { None },
                legend: artifact.and_then(|artifact| kinds::of(artifact).legend(artifact)),
            })
        })?;
        Ok((samples, kept.into_iter().map(Option::unwrap_or_default).collect()))
    }

    /// The name and the bytes of its file.
    pub fn take_file(&mut self, stem: &str) -> Option<(String, Vec<u8>)> {
        self.export.take().map(|export| (format!("{stem}.{}", safe_name(&export.extension)), export.bytes))
    }
}
