//! `pcgkit tune`.

pub(crate) mod figure;
pub(crate) mod method;
pub(crate) mod report;

use self::method::{Target, TuneOptions, TuneSearch, tune};
use self::report::report;
use crate::cli::{Context, Job};
use crate::commands::shared::options::{self, MeasureArgs, one_of};
use crate::{ParamRange, Result, bail};

const EXAMPLES: &str = "\
Examples:
  pcgkit tune --target density=0.45 --target 'connectedness>=0.9'
  pcgkit tune cave2 --target longest_path=100..120 --param isc,passes1 --solutions 5

The exit status is 1 if the targets are not met.";

/// Find settings whose mean output meets some targets
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("metric", |arg| arg.hide(true)))]
pub(crate) struct Args {
    /// A generator, with any settings
    #[arg(default_value = "cave")]
    source: String,
    /// METRIC=VALUE, METRIC=VALUE+-TOLERANCE, METRIC=LOW..HIGH, or a comparison by <, <=, > or >=
    #[arg(long, value_name = "EXPR", value_delimiter = ',', required = true)]
    target: Vec<Target>,
    /// Parameters to vary; repeat it, or separate them by commas [default: all that are neither fixed nor set]
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    param: Vec<ParamRange>,
    /// How near METRIC=VALUE must be met [default: 2% of the metric's range, or else of the value]
    #[arg(long, value_name = "SIZE", value_parser = options::finite)]
    tolerance: Option<f64>,
    /// The most samples that the search may make
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = options::count)]
    budget: usize,
    /// Fresh samples that confirm each solution, on top of the budget
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = options::count)]
    samples: usize,
    /// How many different solutions to look for
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = options::count)]
    solutions: usize,
    /// How new settings are chosen: by a model of those tried so far, or at random as a yardstick
    #[arg(long, value_name = "HOW", default_value = "guided", value_parser = one_of(&[
        ("guided", TuneSearch::Guided), ("random", TuneSearch::Random),
    ]))]
    search: TuneSearch,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl Args {
    pub fn prepare(mut self, context: &mut Context) -> Result<Job> {
        if let Some(idle) =
            self.measure.metric.iter().find(|name| self.target.iter().all(|target| target.metric() != *name))
        {
            bail!("`tune` measures the metrics of its targets, and `{idle}` has none; give it a --target");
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
