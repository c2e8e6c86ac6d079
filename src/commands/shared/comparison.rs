//! What the commands that compare sets of output share.

use std::collections::HashSet;

use pcgkit_core::{bail_option, words};

use super::defaults;
use super::density::{Bandwidth, ContourBasis, DensityOptions};
use super::filter::{Filter, FilteredSurvey};
use super::options::{MeasureArgs, OutputsArgs, SourceArgs};
use super::sets::check_limits;
use super::values::{name_in, one_of};
use crate::progress::Progress;
use crate::runner::{Context, FromArguments};
use crate::sample::WithContent;
use crate::{Interval, MetricSpec, ParamRange, Result, Sampler, Samples, Source, Survey, bail, memory};

/// Among the default metrics of platformer levels, it is 0 exactly where those of the path are undefined.
const PLAYABLE: &str = "playable";
const CONTOURS: [(&str, ContourBasis); 2] = [("rows", ContourBasis::Rows), ("mass", ContourBasis::Mass)];

/// The memory that a method takes besides the samples.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    /// How many times it holds each measurement.
    pub copies: usize,
    pub bytes_per_row: usize,
}

/// The complete rows, all sets as one, and their ranks.
const OF_DENSITIES: Footprint = Footprint { copies: 3, bytes_per_row: 48 };

/// At least one source. All measure the same metrics: those named, or else the first one's defaults that all offer.
pub(crate) struct ComparedSources {
    pub surveys: Vec<FilteredSurvey>,
    pub metrics: Vec<MetricSpec>,
    pub sources: Vec<Source>,
    pub progress: Progress,
    /// Of each generator.
    pub samples: usize,
    pub has_named_metrics: bool,
}

impl ComparedSources {
    pub fn open(
        texts: &[String],
        outputs: &OutputsArgs,
        args: &MeasureArgs,
        footprint: Footprint,
        context: &mut Context,
    ) -> Result<Self> {
        let sources = context.sources(texts, &args.sources)?;
        Self::of(sources, outputs, args, footprint, context)
    }

    /// For sources that are open already.
    pub fn of(
        sources: Vec<Source>,
        outputs: &OutputsArgs,
        args: &MeasureArgs,
        footprint: Footprint,
        context: &mut Context,
    ) -> Result<Self> {
        let names = shared_metric_names(&sources, args, context)?;
        let survey = |filter: &Filter, source: &Source, context: &Context| filter.survey(source, &names, args, context);
        let opened = Self::with_surveys(sources, outputs, survey, context)?;
        opened.check_memory(footprint)?;
        Ok(Self { has_named_metrics: !args.metric.is_empty(), ..opened })
    }

    /// For a comparison of content alone.
    pub fn without_metrics(
        sources: Vec<Source>,
        outputs: &OutputsArgs,
        args: &SourceArgs,
        context: &mut Context,
    ) -> Result<Self> {
        Self::with_surveys(
            sources,
            outputs,
            |filter, source, context| filter.survey_without_metrics(source, args, context),
            context,
        )
    }

    fn with_surveys(
        sources: Vec<Source>,
        outputs: &OutputsArgs,
        survey: impl Fn(&Filter, &Source, &Context) -> Result<FilteredSurvey>,
        context: &mut Context,
    ) -> Result<Self> {
        let samples = outputs.size.count(&sources, context)?;
        let filter = outputs.filter.open(context)?;
        let surveys = sources.iter().map(|source| survey(&filter, source, context)).collect::<Result<Vec<_>>>()?;
        for FilteredSurvey { survey, .. } in &surveys {
            if let Some(sampler) = survey.sampler() {
                sampler.check_count(1, samples)?;
            }
            survey.announce(samples);
        }
        let metrics = surveys[0].metrics.clone();
        let progress = context.progress().clone();
        Ok(Self { surveys, metrics, sources, progress, samples, has_named_metrics: false })
    }

    /// Those of the generators among the sources.
    pub fn samplers(&self) -> impl Iterator<Item = &Sampler> {
        self.surveys.iter().filter_map(|filtered| filtered.survey.sampler())
    }

    fn check_memory(&self, Footprint { copies, bytes_per_row }: Footprint) -> Result<()> {
        let rows = self.surveys.iter().map(|filtered| filtered.survey.rows(self.samples)).sum();
        let each = (1 + copies) * self.metrics.len() * size_of::<f64>() + bytes_per_row;
        let Err(shortfall) = memory::check(rows as f64 * each as f64) else { return Ok(()) };
        let size = format!("{} of {}", words::count(rows, "row"), words::count(self.metrics.len(), "metric"));
        if self.samplers().count() == self.surveys.len() {
            let most = words::thousands(shortfall.fitting(self.samples));
            bail_option!("samples", "{size} would need {shortfall}. Lower --samples to {most} or fewer");
        }
        let most = words::thousands(shortfall.fitting(rows));
        bail!("{size} would need {shortfall}. Compare {most} rows or fewer in all, or name fewer metrics with --metric")
    }

    pub fn sample(&self) -> Result<Vec<Samples>> {
        self.sample_by(Survey::sample)
    }

    /// All metrics stay, and there is content only if it is needed.
    pub fn sample_with_content(&self, needs_content: bool) -> Result<Vec<WithContent>> {
        let sample = |filtered: &FilteredSurvey| {
            if needs_content {
                return filtered.sample_with_content(self.samples);
            }
            Ok(WithContent::none(filtered.sample(self.samples)?))
        };
        self.surveys.iter().map(sample).collect()
    }

    /// `sample` is given each survey and the number of samples.
    pub fn sample_by(&self, sample: impl Fn(&Survey, usize) -> Result<Samples>) -> Result<Vec<Samples>> {
        let sets =
            self.surveys.iter().map(|own| own.keep(sample(&own.survey, self.samples)?)).collect::<Result<Vec<_>>>()?;
        if self.has_named_metrics || self.metrics.len() <= 2 || !sets.iter().all(is_playable_if_complete) {
            return Ok(sets);
        }
        let others = |samples: Samples| {
            let names = samples.metrics().iter().map(|spec| spec.name.clone()).filter(|name| name != PLAYABLE);
            let names: Vec<String> = names.collect();
            samples.keeping(&names)
        };
        Ok(sets.into_iter().map(others).collect())
    }
}

/// Those that were named, or else the default ones of the first source that all offer. For one source, none stands for those.
pub(crate) fn shared_metric_names(sources: &[Source], args: &MeasureArgs, context: &Context) -> Result<Vec<String>> {
    let mut names = args.metric.clone();
    if names.is_empty() && sources.len() > 1 {
        names = sources[0].default_metrics();
        for source in sources {
            let offered: HashSet<String> = source.metrics().into_iter().map(|spec| spec.name).collect();
            names.retain(|name| offered.contains(name));
        }
        names.retain(|name| {
            let needs_program = sources.iter().any(|source| source.needs_program_for(name));
            if needs_program {
                context.observer.urgent_note(&format!(
                    "`{name}` is left out, since it is a program and only a column names it; --metric starts it"
                ));
            }
            !needs_program
        });
        if names.is_empty() {
            let sources = words::list(sources.iter().map(Source::name));
            bail_option!("metric", "{sources} share no default metric; name some with --metric");
        }
    }
    Ok(names)
}

/// Whether `playable` says nothing to a comparison, which leaves out the incomplete rows and counts them anyway.
fn is_playable_if_complete(samples: &Samples) -> bool {
    let lacks_another = |row: usize| {
        let mut columns = samples.metrics().iter().zip(samples.columns());
        columns.any(|(spec, column)| spec.name != PLAYABLE && column[row].is_nan())
    };
    samples.column(PLAYABLE).is_some_and(|column| (0..column.len()).all(|row| column[row] == 1.0 || lacks_another(row)))
}

/// Which sets are drawn, and where the axes end. Flatten it last, since it starts a new heading in the help.
#[derive(clap::Args, FromArguments)]
#[command(about = None, long_about = None)]
pub(crate) struct SetsArgs {
    /// Generators with any settings, corpora or tables
    #[arg(value_name = "SOURCE", default_value = defaults::SOURCE)]
    sources: Vec<String>,
    #[command(flatten)]
    outputs: OutputsArgs,
    /// The ends of a metric's axis; repeat it, or separate them by commas
    #[arg(long, value_name = "METRIC=LOW..HIGH", value_delimiter = ',', value_parser = parse_limits)]
    pub limits: Vec<(String, Interval)>,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl SetsArgs {
    pub fn open(&self, context: &mut Context) -> Result<ComparedSources> {
        let comparison = ComparedSources::open(&self.sources, &self.outputs, &self.measure, OF_DENSITIES, context)?;
        check_limits(&self.limits, &comparison.metrics)?;
        Ok(comparison)
    }
}

fn parse_limits(text: &str) -> Result<(String, Interval)> {
    let (metric, ends) = text.split_once('=').ok_or("write it as METRIC=LOW..HIGH")?;
    Ok((metric.trim().into(), ParamRange::parse_interval(ends)?))
}

/// All the options of `kde` and of `corner`.
#[derive(clap::Args, FromArguments)]
#[command(about = None, long_about = None)]
pub(crate) struct DensityArgs {
    /// plugin, scott, silverman, or the kernel's width as a multiple of the data's standard deviation
    #[arg(long, value_name = "RULE|NUMBER", allow_negative_numbers = true)]
    #[arg(default_value_t = DensityOptions::default().bandwidth)]
    bandwidth: Bandwidth,
    /// What the contours hold 25, 50 and 75% of: the samples, or the estimate
    #[arg(long, value_name = "BASIS", value_parser = one_of(&CONTOURS))]
    #[arg(default_value = name_in(&CONTOURS, DensityOptions::default().contours))]
    contours: ContourBasis,
    #[command(flatten)]
    pub sets: SetsArgs,
}

impl DensityArgs {
    pub fn options(&self) -> DensityOptions {
        DensityOptions { bandwidth: self.bandwidth, contours: self.contours }
    }
}
