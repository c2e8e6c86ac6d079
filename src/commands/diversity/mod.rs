//! `pcgkit diversity`.

mod figure;
mod method;
mod report;

use pcgkit_core::bail_option;

use self::method::{DiversityOptions, diversity};
use crate::Result;
use crate::commands::shared::comparison::{ComparedSources, Footprint, shared_metric_names};
use crate::commands::shared::expression::Condition;
use crate::commands::shared::options::{MeasureArgs, OutputsArgs};
use crate::commands::shared::variety::benchmark::BenchmarkArgs;
use crate::commands::shared::variety::{Distance, DistanceArgs, not_negative, positive};
use crate::commands::shared::{check_range, values};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job};

const FOOTPRINT: Footprint = Footprint { copies: 4, bytes_per_row: 300 };

const EXAMPLES: &str = "\
Examples:
  pcgkit diversity cave cave:itr=8
  pcgkit diversity generated/ --reference training/ --distance non-empty --mirror
  pcgkit diversity generated/ --reference 'training/:window=28,stride=1'    For a generator of short pieces
  pcgkit diversity cave --quality 'regions == 1' --apart 0.4 --samples 100  As PCG Benchmark counts";

/// Say how varied each set is, and with a reference, how novel
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("metric", |arg| arg.help("The metrics of --distance metrics [default: the sources' default set]")))]
#[command(mut_arg("name", |arg| arg.help("What the report calls the sources, in order, and then the reference")))]
pub(crate) struct Options {
    /// Generators with any settings, corpora or tables
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<String>,
    /// The real levels, which the sources may have copied, and which are the yardstick
    #[arg(long, value_name = "SOURCE")]
    reference: Option<String>,
    /// At most this far is near [default: the 5th percentile of the nearest distances within the reference, or else within the
    /// first source]
    #[arg(long, value_name = "D", value_parser = not_negative)]
    near: Option<f64>,
    /// The scale of the Vendi score's similarity [default: the mean distance within the reference, or else within the first source]
    #[arg(long, value_name = "D", value_parser = positive)]
    bandwidth: Option<f64>,
    /// The k of precision, recall, density and coverage
    #[arg(long, alias = "neighbors", value_name = "N", default_value_t = 5, value_parser = values::count)]
    neighbours: usize,
    #[command(flatten)]
    outputs: OutputsArgs,
    #[command(flatten)]
    distance: DistanceArgs,
    #[command(flatten)]
    benchmark: BenchmarkArgs,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "diversity";
    const NAMING: &[&str] = &["sources", "reference", "distance"];
    const OUTPUTS: Outputs =
        Outputs { tables: &["", "sources"], figures: &["", "distances", "pairs"], files: &report::FILES };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        check_range("neighbours", self.neighbours, 1..=100)?;
        let texts: Vec<&String> = self.sources.iter().chain(&self.reference).collect();
        let mut sources = context.sources(&texts, &self.measure.sources)?;
        // The reference is opened last, so that the first source has the seeds that it has alone.
        sources.rotate_right(usize::from(self.reference.is_some()));
        let distance = self.distance.choose(&sources)?;
        let quality = self.benchmark.quality(&sources)?;
        let mut compared = Vec::new();
        if let Distance::InMetrics(_) = distance {
            let names = shared_metric_names(&sources, &self.measure, context)?;
            compared.extend(
                context.survey(&sources[0], &names, &self.measure)?.metrics().into_iter().map(|spec| spec.name),
            );
        } else if !self.measure.metric.is_empty() {
            bail_option!(
                "metric",
                "--metric has no effect on the distance `{}`; add --distance metrics",
                distance.name()
            );
        }
        let in_quality = quality.iter().flat_map(Condition::metrics).map(|name| name.text.clone());
        let measure =
            MeasureArgs { metric: compared.iter().cloned().chain(in_quality).collect(), ..self.measure.clone() };
        let sets = if measure.metric.is_empty() {
            ComparedSources::without_metrics(sources, &self.outputs, &measure.sources, context)?
        } else {
            ComparedSources::of(sources, &self.outputs, &measure, FOOTPRINT, context)?
        };
        let options = DiversityOptions {
            has_reference: self.reference.is_some(),
            distance: distance.clone(),
            compared,
            near: self.near,
            bandwidth: self.bandwidth,
            neighbours: self.neighbours,
            quality,
            apart: self.benchmark.apart,
            seed: measure.sources.seed(),
        };
        let search_to_come = sets.progress.stage_to_come("comparing");
        Ok(Box::new(move || {
            let samples = sets.sample_with_content(distance.needs_content())?;
            drop(search_to_come);
            report::report(diversity(samples, &options, &sets.progress)?)
        }))
    }
}
