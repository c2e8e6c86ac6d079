//! `pcgkit sensitivity`.

mod figure;
mod finding;
pub(crate) mod method;
mod report;

use self::method::{SensitivityOptions, sensitivity};
use self::report::report;
use crate::commands::shared::options::MeasureArgs;
use crate::commands::shared::{defaults, values};
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};
use crate::{ParamRange, Result};

const EXAMPLES: &str = "\
Examples:
  pcgkit sensitivity cave --metric density,regions
  pcgkit sensitivity cave --metric openness --undefined 0 --samples 8192";

/// Show which parameters matter, all varied at once, and how much is only the seed
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// A generator, with any settings
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    /// Parameters to vary; repeat it, or separate them by commas [default: all that are neither fixed nor set]
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    param: Vec<ParamRange>,
    /// The base size N; k parameters take N (2k + 3) samples. A power of two is most accurate
    #[arg(long, value_name = "N", default_value_t = SensitivityOptions::default().samples, value_parser = values::count)]
    samples: usize,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "sensitivity";

    fn sharding(&self) -> Sharding {
        Sharding::Possible
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let sampler = context.sampler(&self.source, &self.measure)?;
        let options = SensitivityOptions { params: self.param, samples: self.samples };
        options.check(&sampler)?;
        Ok(Box::new(move || report(sensitivity(&sampler, &options)?)))
    }
}
