//! `pcgkit control`.

mod figure;
mod method;
mod report;
mod requests;

use pcgkit_core::bail_option;

use self::method::{Ask, ControlOptions, control};
use self::requests::Requests;
use crate::commands::shared::expression::Condition;
use crate::commands::shared::filter::FilterArgs;
use crate::commands::shared::options::MeasureArgs;
use crate::commands::shared::variety::benchmark::BenchmarkArgs;
use crate::commands::shared::variety::{Distance, DistanceArgs, not_negative};
use crate::commands::shared::{check_range, defaults, values};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job};
use crate::sample::Magnitude;
use crate::{ParamRange, Result, Source};

const EXAMPLES: &str = "\
Examples:
  pcgkit control cave --ask isc=density --tolerance 0.05
  pcgkit control 'exec:python3 model.py' --ask enemies=count:enemy --ask gaps=gaps --tolerance 2,1
  pcgkit control generated/ --asked requests.csv --ask enemies=count:enemy --tolerance 2";

/// Say whether a generator gives what it is asked for
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("metric", |arg| arg.help("The metrics of --distance metrics [default: the source's default set]")))]
pub(crate) struct Options {
    /// A generator with any settings, or saved levels or a table
    source: String,
    /// A parameter, and the metric that should come out at its value; repeat it for more
    #[arg(long, value_name = "PARAM=METRIC", required = true)]
    ask: Vec<String>,
    /// The greatest error that is a hit: one for all asks, or one for each with commas between
    #[arg(long, value_name = "SIZE", required = true, value_delimiter = ',', value_parser = not_negative)]
    tolerance: Vec<f64>,
    /// What saved levels were asked for: a table with the column `id`, and one for each PARAM
    #[arg(long, value_name = "TABLE")]
    asked: Option<String>,
    /// Ask a generator for only this range of a parameter [default: its whole range]
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    param: Vec<ParamRange>,
    /// Values to ask for along each parameter
    #[arg(long, value_name = "N", default_value_t = defaults::STEPS, value_parser = values::whole)]
    steps: usize,
    /// Samples at each value that is asked for
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = values::count)]
    samples: usize,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    benchmark: BenchmarkArgs,
    #[command(flatten)]
    distance: DistanceArgs,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "control";
    const NAMING: &[&str] = &["source", "ask"];
    const OUTPUTS: Outputs = Outputs { tables: &["", "asks", "samples"], figures: &[""], files: &report::FILES };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        check_range("steps", self.steps, 2..=10_000)?;
        Magnitude::check_undefined(self.measure.undefined)?;
        let source = context.source(&self.source, &self.measure.sources)?;
        let asks = self.asks(&source, context)?;
        let sources = std::slice::from_ref(&source);
        let quality = self.benchmark.quality(sources)?;
        let distance = self.benchmark.apart.map(|_| self.distance.choose(sources)).transpose()?;
        let mut compared = Vec::new();
        if let Some(Distance::InMetrics(_)) = distance {
            compared.extend(
                context
                    .survey(&source, &self.measure.metric, &self.measure)?
                    .metrics()
                    .into_iter()
                    .map(|spec| spec.name),
            );
        }
        let mut names: Vec<String> = asks.iter().map(|ask| ask.metric.clone()).chain(compared.clone()).collect();
        names.extend(quality.iter().flat_map(Condition::metrics).map(|name| name.text.clone()));
        let filtered = self.filter.open(context)?.survey(&source, &names, &self.measure, context)?;
        let requests = Requests::prepare(&self, &asks, &source, &filtered.survey, context)?;
        let options = ControlOptions {
            asks,
            steps: self.steps,
            quality,
            apart: self.benchmark.apart.zip(distance.clone()),
            compared,
        };
        let progress = context.progress().clone();
        Ok(Box::new(move || {
            let answers = requests.answer(&filtered, distance.as_ref().is_some_and(Distance::needs_content))?;
            report::report(control(answers, &options, &progress)?)
        }))
    }
}

impl Options {
    fn asks(&self, source: &Source, context: &Context) -> Result<Vec<Ask>> {
        if self.tolerance.len() != 1 && self.tolerance.len() != self.ask.len() {
            bail_option!("tolerance", "give one --tolerance for all asks, or one for each of the {}", self.ask.len());
        }
        let mut asks = Vec::new();
        for (text, &tolerance) in self.ask.iter().zip(self.tolerance.iter().cycle()) {
            let Some((param, metric)) = text.split_once('=') else {
                bail_option!("ask", "--ask: expected PARAM=METRIC, found `{text}`");
            };
            let metrics = context
                .survey(source, &[metric.trim().into()], &self.measure)
                .map_err(|error| error.about_option("ask"))?
                .metrics();
            let [spec] = &metrics[..] else {
                bail_option!("ask", "--ask {text}: `{metric}` stands for several metrics; name one exactly")
            };
            asks.push(Ask { param: param.trim().into(), metric: spec.name.clone(), tolerance });
        }
        Ok(asks)
    }
}
