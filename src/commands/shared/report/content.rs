//! Content that is made to be saved and shown.

use std::sync::Arc;

use pcgkit_core::{bail_option, words};

use crate::io::write::safe_name;
use crate::sample::Plan;
use crate::source::catch_panic;
use crate::{Export, Legend, Picture, Result, Sampler, Samples, kinds, memory};

/// Beside this many samples, one more to learn their size costs nothing.
const MANY: usize = 500;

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
        check_memory(sampler, &plan, pictures)?;
        let (samples, kept) = sampler.run_showing(plan, pictures, |row, product| {
            let artifact = product.artifact.as_deref();
            Some(Self {
                export: product.export(),
                picture: if row < pictures { sampler.source().metrics.picture(product) } else { None },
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

/// Refuses a plan whose files and pictures would not fit in memory, if they are as large as those of its first sample.
fn check_memory(sampler: &Sampler, plan: &Plan, pictures: usize) -> Result<()> {
    let count = plan.len();
    if count < MANY {
        return Ok(());
    }
    let Ok(first) = sampler.source().produce(&plan.values(0), plan.seed(0)) else { return Ok(()) };
    let export = catch_panic(|| Ok(first.export()));
    let file_bytes = export.ok().flatten().map_or(0, |export| export.bytes.capacity());
    let picture_bytes = sampler.source().metrics.picture(&first).map_or(0, |picture| size_of_val(picture.pixels()));
    let needed = count as f64 * file_bytes as f64 + count.min(pictures) as f64 * picture_bytes as f64;
    if let Err(shortfall) = memory::check(needed) {
        bail_option!(
            "samples",
            "the files of {} would need {shortfall}. Lower --samples to {} or fewer",
            words::count(count, "sample"),
            words::thousands(shortfall.fitting(count))
        );
    }
    Ok(())
}
