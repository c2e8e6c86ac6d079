//! `--where`, which keeps only the samples that meet a condition, and says how many that was.

use std::sync::{Arc, Mutex};

use pcgkit_core::{bail_option, words};
use serde::Serialize;

use super::expression::{Condition, Verdict};
use super::options::{MeasureArgs, SourceArgs};
use crate::lock::lock;
use crate::report::Report;
use crate::runner::{Context, FromArguments};
use crate::sample::{Tally, WithContent};
use crate::source::labels::STEP;
use crate::{MetricSpec, Result, Samples, Source, Status, Survey};

#[derive(clap::Args, FromArguments, Clone)]
#[command(about = None, long_about = None)]
pub(crate) struct FilterArgs {
    /// Keep only the samples that meet this, as in 'playable == 1'
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub condition: Option<String>,
}

impl FilterArgs {
    /// The command's report will tell what it kept.
    pub fn open(&self, context: &mut Context) -> Result<Filter> {
        let parse = |text: &String| text.parse::<Condition>().map_err(|error| error.about_option("where"));
        let condition = self.condition.as_ref().map(parse).transpose()?;
        let filter = Filter { condition, is_shard: context.is_shard(), kept: Arc::default() };
        context.filters.push(filter.clone());
        Ok(filter)
    }
}

/// Without a condition it keeps everything.
#[derive(Clone)]
pub(crate) struct Filter {
    condition: Option<Condition>,
    /// A shard has only some of the rows, so it measures what the condition needs and drops nothing.
    is_shard: bool,
    kept: Arc<Mutex<Vec<Kept>>>,
}

/// What became of one source.
#[derive(Serialize)]
struct Kept {
    source: String,
    samples: usize,
    kept: usize,
    /// Those that were dropped because they failed, or lack a value that the condition needs.
    undecided: usize,
    #[serde(skip)]
    warnings: Vec<String>,
}

impl Filter {
    pub fn is_active(&self) -> bool {
        self.condition.is_some()
    }

    /// Measures these metrics, or else the source's default ones.
    pub fn survey(
        &self,
        source: &Source,
        metrics: &[String],
        args: &MeasureArgs,
        context: &Context,
    ) -> Result<FilteredSurvey> {
        self.widen(context.survey(source, metrics, args)?, source, args, context)
    }

    /// For a command that needs only content.
    pub fn survey_without_metrics(
        &self,
        source: &Source,
        args: &SourceArgs,
        context: &Context,
    ) -> Result<FilteredSurvey> {
        let survey = Survey::without_metrics(source, context.sampling(args, None));
        self.widen(survey, source, &MeasureArgs { metric: Vec::new(), undefined: None, sources: args.clone() }, context)
    }

    /// For a command that samples in a way of its own, and so must know beforehand which rows to take.
    pub fn first_pass(&self, source: &Source, args: &SourceArgs, context: &Context) -> Result<FirstPass> {
        Ok(FirstPass(if self.is_active() { Some(self.survey_without_metrics(source, args, context)?) } else { None }))
    }

    /// Adds to a survey what the condition needs.
    fn widen(
        &self,
        mut survey: Survey,
        source: &Source,
        args: &MeasureArgs,
        context: &Context,
    ) -> Result<FilteredSurvey> {
        let metrics = survey.metrics();
        let mut filter = self.clone();
        if let Some(condition) = &mut filter.condition {
            let is_label = |name: &str| name == STEP && source.labels().steps.is_some() && !source.has_metric(name);
            let about_option = |error: crate::Error| error.about_option("where");
            *condition = condition.resolved(&|name| is_label(name) || source.has_metric(name)).map_err(about_option)?;
            let names: Vec<String> = metrics.iter().map(|spec| spec.name.clone()).collect();
            let needed: Vec<_> = condition.metrics().filter(|name| !is_label(&name.text)).collect();
            if needed.iter().any(|name| !names.contains(&name.text)) {
                survey =
                    context.survey_for_expressions(source, needed.into_iter(), &names, args).map_err(about_option)?;
            }
        }
        Ok(FilteredSurvey { survey, metrics, filter })
    }

    /// `None` stands for all.
    fn rows(&self, samples: &Samples) -> Result<Option<Vec<usize>>> {
        if self.is_shard {
            return Ok(None);
        }
        let Some(condition) = &self.condition else { return Ok(None) };
        let tally = Tally::of(samples);
        tally.check()?;
        let with_steps = samples.with_steps_as_metric();
        let test = condition.on(with_steps.as_ref().unwrap_or(samples))?;
        let verdicts: Vec<Verdict> = (0..samples.len()).map(|row| test.judge(row).verdict).collect();
        let rows: Vec<usize> = (0..samples.len()).filter(|&row| verdicts[row] == Verdict::Yes).collect();
        let is_undecided = |&row: &usize| match verdicts[row] {
            Verdict::Yes => false,
            verdict => verdict == Verdict::Undecided || samples.status(row) != Status::Ok,
        };
        let undecided = (0..samples.len()).filter(is_undecided).count();
        let source = samples.name();
        let mut warnings = test.warnings();
        if undecided > 0 {
            let dropped = words::count(undecided, "sample");
            warnings.push(format!("--where also drops {dropped} of {source} that failed or lack a value for it"));
        }
        if rows.is_empty() {
            let causes: String = warnings.iter().map(|warning| format!("; {warning}")).collect();
            let all = words::count(samples.len(), "sample");
            bail_option!("where", "`{condition}` holds for none of the {all} of {source}{causes}");
        }
        lock(&self.kept).push(Kept {
            source: source.into(),
            samples: samples.len(),
            kept: rows.len(),
            undecided,
            warnings,
        });
        Ok(Some(rows))
    }

    pub fn add_to(&self, report: &mut Report) {
        let Some(condition) = &self.condition else { return };
        let kept = lock(&self.kept);
        let counts = kept.iter().map(|Kept { source, samples, kept, .. }| {
            format!("{} of {source}", words::count_of(*kept, *samples, "sample"))
        });
        let told = format!("Kept {}, where `{condition}`.", words::list(counts));
        report.add_under_figures(&told.replace('`', ""));
        report.say(told);
        for warning in kept.iter().flat_map(|kept| &kept.warnings) {
            if !report.warnings.contains(warning) {
                report.warnings.push(warning.clone());
            }
        }
        if let Some(result) = report.result.as_object_mut() {
            result.insert("where".into(), serde_json::json!({ "condition": condition.to_string(), "sources": *kept }));
        }
    }
}

/// A survey whose samples are those that a filter keeps.
pub(crate) struct FilteredSurvey {
    /// It may also measure what only the condition needs.
    pub survey: Survey,
    pub metrics: Vec<MetricSpec>,
    filter: Filter,
}

impl FilteredSurvey {
    pub fn sample(&self, count: usize) -> Result<Samples> {
        self.keep(self.survey.sample(count)?)
    }

    /// For samples of the survey that were made in another way.
    pub fn keep(&self, samples: Samples) -> Result<Samples> {
        Ok(self.keep_with_content(WithContent::none(samples))?.samples)
    }

    pub fn keep_with_content(&self, set: WithContent) -> Result<WithContent> {
        let Some(rows) = self.filter.rows(&set.samples)? else { return Ok(set) };
        let names: Vec<String> = self.metrics.iter().map(|spec| spec.name.clone()).collect();
        Ok(WithContent { samples: set.samples.keeping(&names), ..set }.keeping_rows(&rows))
    }

    pub fn sample_with_content(&self, count: usize) -> Result<WithContent> {
        self.keep_with_content(self.survey.sample_with_content(count)?)
    }
}

/// Finds the rows that meet the condition, if there is one.
pub(crate) struct FirstPass(Option<FilteredSurvey>);

impl FirstPass {
    /// Among `count` samples of a generator, or in the whole of any other source. `None` stands for all.
    pub fn rows(&self, count: usize) -> Result<Option<Vec<usize>>> {
        let Some(FilteredSurvey { survey, filter, .. }) = &self.0 else { return Ok(None) };
        survey.announce(count);
        filter.rows(&survey.sample(count)?)
    }

    /// The source with only those rows.
    pub fn narrow(&self, source: &Source, count: usize) -> Result<Source> {
        Ok(self.rows(count)?.map_or_else(|| source.clone(), |rows| source.keeping_rows(&rows)))
    }
}
