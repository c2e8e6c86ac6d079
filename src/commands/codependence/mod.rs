//! `pcgkit codependence`.

mod figure;
pub(crate) mod method;
mod report;
mod strongest;

use self::method::{CodependenceOptions, ParamChange, codependence};
use self::report::report;
use crate::commands::shared::defaults;
use crate::commands::shared::options::{MeasureArgs, SweepArgs};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};
use crate::{Result, Sampler};

const EXAMPLES: &str = "\
Examples:
  pcgkit codependence --param isc --param itr --metric openness
  pcgkit codependence cave --metric density                       All pairs, as a matrix
  pcgkit codependence --change itr --from 6 --to 2 --metric openness";

/// Show how the value of one parameter changes what another does
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// A generator, with any settings
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    #[command(flatten)]
    sweep: SweepArgs,
    /// Rank the other parameters by how a change of this one affects their curves
    #[arg(long, value_name = "NAME", requires = "to")]
    change: Option<String>,
    /// Its value before the change [default: the value that it is set to]
    #[arg(long, value_name = "VALUE", requires = "change", allow_negative_numbers = true)]
    from: Option<String>,
    /// Its value after the change
    #[arg(long, value_name = "VALUE", requires = "change", allow_negative_numbers = true)]
    to: Option<String>,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "codependence";
    const OUTPUTS: Outputs = Outputs {
        tables: &["", "pairs", "highlight"],
        figures: &["", "strongest", "surface", "slices", "samples"],
        files: &[],
    };

    fn sharding(&self) -> Sharding {
        Sharding::Possible
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let (sampler, options) = self.open(context)?;
        Ok(Box::new(move || report(codependence(&sampler, &options)?, sampler)))
    }
}

impl Options {
    /// What the method takes, with nothing left to refuse.
    pub fn open(self, context: &mut Context) -> Result<(Sampler, CodependenceOptions)> {
        let sampler = context.sampler(&self.source, &self.measure)?;
        let change = self.change.zip(self.to).map(|(param, to)| ParamChange { param, from: self.from, to });
        let options = CodependenceOptions {
            params: self.sweep.param,
            steps: self.sweep.steps,
            samples: self.sweep.samples,
            change,
        };
        options.check(&sampler)?;
        Ok((sampler, options))
    }
}
