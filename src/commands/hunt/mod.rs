//! `pcgkit hunt`.

pub(crate) mod causes;
mod figure;
pub(crate) mod groups;
pub(crate) mod method;
mod probe;
mod report;
pub(crate) mod shrink;

use self::method::HuntOptions;
use self::report::report;
use crate::Result;
use crate::commands::shared::expression::Condition;
use crate::commands::shared::options::{MeasureArgs, RandomArgs, SizeArgs};
use crate::commands::shared::{defaults, values};
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};

const EXAMPLES: &str = "\
Examples:
  pcgkit hunt cave --where 'connectedness < 0.5' --samples 200000
  pcgkit hunt cave --where 'density > 0.9 or undefined(connectedness)' --param isc=0.3..0.4
  pcgkit hunt dungeon:decoys=0.1 --where 'playable == 0 or softlock == 1'
  pcgkit hunt 'exec:node gen.js' --where failed --samples 1e6 --stop-after 1
  pcgkit hunt dungeon --where 'softlock == 1' --randomize --shrink    Which parameters are to blame

Errors, crashes and time-outs are always hits. The exit status is 0 with hits too; `check` is the one that fails.";

/// Find the seeds at which a generator goes wrong, how often it does, and why
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("metric", |arg| arg.help("Metrics to measure beside those of the condition")))]
pub(crate) struct Options {
    /// A generator with any settings, a corpus or a table
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    /// What makes a hit: comparisons of metrics or of arithmetic on them, undefined(METRIC) or failed, joined by and, or and not
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    condition: String,
    #[command(flatten)]
    size: SizeArgs,
    /// Stop at this many hits
    #[arg(long, value_name = "N", value_parser = values::count)]
    stop_after: Option<usize>,
    /// Find the settings nearest to the defaults that still give a hit
    #[arg(long)]
    shrink: bool,
    #[command(flatten)]
    random: RandomArgs,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "hunt";

    fn sharding(&self) -> Sharding {
        if self.stop_after.is_some() {
            Sharding::AdaptiveWith("stop-after")
        } else if self.shrink {
            Sharding::AdaptiveWith("shrink")
        } else {
            Sharding::Possible
        }
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let condition: Condition = self.condition.parse()?;
        let source = context.source(&self.source, &self.measure.sources)?;
        let condition = condition.resolved(&|name| source.has_metric(name))?;
        let samples = self.size.count(std::slice::from_ref(&source), context)?;
        let survey =
            context.survey_for_expressions(&source, condition.metrics(), &self.measure.metric, &self.measure)?;
        let RandomArgs { randomize, param: params } = self.random;
        let options = HuntOptions {
            condition,
            samples,
            randomize,
            params,
            stop_after: self.stop_after,
            shrink: self.shrink,
            causes: !context.is_shard(),
        };
        options.check(&survey)?;
        Ok(Box::new(move || report(&survey, &options)))
    }
}
