//! `pcgkit tune`.

mod figure;
pub(crate) mod method;
mod report;

use pcgkit_core::{Subject, bail_about};

use self::method::{Target, TuneOptions, TuneSearch, tune};
use self::report::report;
use crate::commands::shared::defaults;
use crate::commands::shared::options::MeasureArgs;
use crate::commands::shared::values::{self, name_in, one_of};
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};
use crate::{ParamRange, Result};

const SEARCHES: [(&str, TuneSearch); 2] = [("guided", TuneSearch::Guided), ("random", TuneSearch::Random)];

const EXAMPLES: &str = "\
Examples:
  pcgkit tune --target density=0.45 --target 'connectedness>=0.9'
  pcgkit tune cave2 --target longest_path=100..120 --param isc,passes1 --solutions 5

The exit status is 1 if the targets are not met.";

/// Find settings whose mean output meets some targets
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES, mut_arg("metric", |arg| arg.hide(true)))]
pub(crate) struct Options {
    /// A generator, with any settings
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    /// METRIC=VALUE, METRIC=VALUE+-TOLERANCE, METRIC=LOW..HIGH, or a comparison by <, <=, > or >=
    #[arg(long, value_name = "EXPR", value_delimiter = ',', required = true)]
    target: Vec<Target>,
    /// Parameters to vary; repeat it, or separate them by commas [default: all that are neither fixed nor set]
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    param: Vec<ParamRange>,
    /// How near METRIC=VALUE must be met [default: 2% of the metric's range, or else of the value]
    #[arg(long, value_name = "SIZE", value_parser = values::finite)]
    tolerance: Option<f64>,
    /// The most samples that the search may make
    #[arg(long, value_name = "N", default_value_t = tune_defaults().budget, value_parser = values::count)]
    budget: usize,
    /// Fresh samples that confirm each solution, on top of the budget
    #[arg(long, value_name = "N", default_value_t = tune_defaults().samples, value_parser = values::count)]
    samples: usize,
    /// How many different solutions to look for
    #[arg(long, alias = "count", value_name = "N", default_value_t = tune_defaults().solutions, value_parser = values::count)]
    solutions: usize,
    /// How new settings are chosen: by a model of those tried so far, or at random as a yardstick
    #[arg(long, value_name = "HOW", value_parser = one_of(&SEARCHES))]
    #[arg(default_value = name_in(&SEARCHES, tune_defaults().search))]
    search: TuneSearch,
    #[command(flatten)]
    measure: MeasureArgs,
}

fn tune_defaults() -> TuneOptions {
    TuneOptions::new(Vec::new())
}

impl CommandOptions for Options {
    const NAME: &str = "tune";

    fn sharding(&self) -> Sharding {
        Sharding::Adaptive
    }

    fn prepare(mut self, context: &mut Context) -> Result<Job> {
        for metric in &self.measure.metric {
            if self.target.iter().all(|target| target.metric() != metric) {
                bail_about!(
                    Subject::Metric(metric.clone()),
                    "`tune` measures the metrics of its targets, and `{metric}` has none; give it a --target"
                );
            }
        }
        self.measure.metric = self.target.iter().map(|target| target.metric().into()).collect();
        let sampler = context.sampler(&self.source, &self.measure)?;
        let options = TuneOptions {
            targets: self.target,
            params: self.param,
            tolerance: self.tolerance,
            budget: self.budget,
            samples: self.samples,
            solutions: self.solutions,
            search: self.search,
        };
        options.check(&sampler)?;
        Ok(Box::new(move || report(tune(&sampler, &options)?, sampler)))
    }
}
