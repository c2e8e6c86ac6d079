//! `pcgkit sensitivity`.

pub(crate) mod figure;
pub(crate) mod method;
pub(crate) mod report;

use self::method::{SensitivityOptions, sensitivity};
use self::report::report;
use crate::cli::{Context, Job};
use crate::commands::shared::options::{self, MeasureArgs};
use crate::{ParamRange, Result};

const EXAMPLES: &str = "\
Examples:
  pcgkit sensitivity cave --metric density,regions
  pcgkit sensitivity cave --metric openness --undefined 0 --samples 8192";

/// Show which parameters matter, all varied at once, and how much is only the seed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A generator, with any settings
    #[arg(default_value = "cave")]
    source: String,
    /// Parameters to vary; repeat it, or separate them by commas [default: all that are neither fixed nor set]
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    param: Vec<ParamRange>,
    /// The base size N; k parameters take N (k + 3) samples. A power of two is most accurate
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = options::count)]
    samples: usize,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let sampler = context.sampler(&self.source, &self.measure)?;
        let options = SensitivityOptions { params: self.param, samples: self.samples };
        options.check(&sampler)?;
        Ok(Box::new(move || report(sensitivity(&sampler, &options)?)))
    }
}
