//! One source with its rules, all of which are known to be sound.

use std::path::PathBuf;

use super::drift::{DriftOptions, drift};
use super::outcome::Outcome;
use super::report::Findings;
use super::{Args, baseline};
use crate::cli::Context;
use crate::commands::plagiarism::method::{PlagiarismOptions, plagiarism_with};
use crate::commands::shared::expression::{CurveMeasure, Rule, Statistic};
use crate::commands::smoothness::method::{SmoothnessOptions, smoothness};
use crate::sample::{LevelSet, Sampling, Tally};
use crate::{Result, Sampler, Samples, Source, Survey, bail};

const SAMPLES: usize = 1000;

pub(crate) struct Check {
    name: String,
    /// For the samples at the source's own settings, if anything needs them.
    survey: Option<Survey>,
    samples: usize,
    rules: Vec<(Rule, Needs)>,
    baseline: Option<Baseline>,
}

enum Needs {
    Samples,
    Sweep(CurveMeasure, Box<Sampler>, SmoothnessOptions),
    /// The source and its reference.
    Levels(Vec<Source>, PlagiarismOptions, Sampling),
}

enum Baseline {
    /// With the warnings from reading it.
    Test(Box<Samples>, Vec<String>, DriftOptions),
    /// With the metrics to write.
    Bless(PathBuf, Vec<String>),
}

impl Check {
    pub fn new(args: Args, name: Option<&str>, context: &mut Context) -> Result<Self> {
        let rules = args.require.iter().map(|text| text.parse()).collect::<Result<Vec<Rule>>>()?;
        let text = args.source.as_deref().unwrap_or("cave");
        let source = context.source(text, &args.measure.sources)?;
        let baseline = args.read_baseline(&source)?;
        let rules = rules.into_iter().map(|rule| Ok((args.needs(&rule, text, &source, context)?, rule)));
        let rules: Vec<_> = rules.map(|pair| pair.map(|(needs, rule)| (rule, needs))).collect::<Result<_>>()?;

        let more = match &baseline {
            Some(Baseline::Test(stored, ..)) => stored.metrics().iter().map(|spec| spec.name.clone()).collect(),
            Some(Baseline::Bless(_, metrics)) => metrics.clone(),
            None => args.measure.metric.clone(),
        };
        let samples = args.samples.unwrap_or(SAMPLES);
        let is_needed = baseline.is_some() || rules.iter().any(|(_, needs)| matches!(needs, Needs::Samples));
        let named = rules.iter().flat_map(|(rule, _)| rule.metrics());
        let survey = is_needed.then(|| context.survey_of(&source, named, &more, &args.measure)).transpose()?;
        survey.iter().try_for_each(|survey| survey.check_size(samples))?;
        Ok(Self { name: name.map_or_else(|| source.name(), Into::into), survey, samples, rules, baseline })
    }

    pub fn has_baseline(&self) -> bool {
        self.baseline.is_some()
    }

    /// Asks for the samples that a store can hold, which is all that a shard is for.
    pub fn sample_only(self) -> Result<()> {
        self.survey.map(|survey| survey.sample(self.samples)).transpose()?;
        for (_, needs) in &self.rules {
            if let Needs::Sweep(_, sampler, options) = needs {
                drop(smoothness(sampler, options));
            }
        }
        Ok(())
    }

    pub fn run(self, findings: &mut Findings) -> Result<()> {
        let samples = self.survey.map(|survey| survey.sample(self.samples)).transpose()?;
        let mut warnings =
            samples.as_ref().map(|samples| Tally::of(samples).warnings()).transpose()?.unwrap_or_default();
        let mut outcomes = Vec::new();
        for (rule, needs) in &self.rules {
            match needs {
                Needs::Samples => {
                    outcomes.extend(samples.as_ref().map(|all| Outcome::of_samples(rule, all)).transpose()?)
                }
                Needs::Sweep(measure, sampler, options) => {
                    let found = smoothness(sampler, options)?;
                    outcomes.push(Outcome::of_curve(rule, *measure, &found.curves[0]));
                    warnings.extend(found.warnings);
                }
                Needs::Levels(sources, options, sampling) => {
                    let found = plagiarism_with(&sources[1], Some(&sources[0]), options, sampling)?;
                    let generator = sources[0].clone().into_generator().ok();
                    let replay = |seed| generator.as_ref().map(|source| source.replay_command(source.values(), seed));
                    outcomes.push(Outcome::of_plagiarism(rule, options.by, &found, replay));
                    warnings.extend(found.warnings);
                }
            }
        }
        match self.baseline.zip(samples) {
            Some((Baseline::Test(stored, remarks, options), samples)) => {
                let found = drift(&stored, &samples, &options)?;
                warnings.extend(remarks.into_iter().chain(found.warnings.clone()));
                outcomes.push(Outcome::of_drift(&stored, &samples, found));
                findings.compared.push([*stored, samples]);
            }
            Some((Baseline::Bless(path, metrics), samples)) => findings.blessed.push((path, samples.keeping(&metrics))),
            None => {}
        }
        findings.outcomes.extend(outcomes.into_iter().map(|outcome| Outcome { check: self.name.clone(), ..outcome }));
        warnings.retain(|warning| !findings.warnings.contains(warning));
        findings.warnings.extend(warnings);
        Ok(())
    }
}

impl Args {
    fn read_baseline(&self, source: &Source) -> Result<Option<Baseline>> {
        let Some(path) = &self.baseline else { return Ok(None) };
        let (named, defaults) = (&self.measure.metric, DriftOptions::default());
        let options = DriftOptions {
            level: self.level.unwrap_or(defaults.level),
            min_effect: self.min_effect.unwrap_or(defaults.min_effect),
            seed: self.measure.sources.seed(),
        };
        options.check()?;
        if self.bless {
            let metrics = baseline::metrics_to_bless(path, source)?;
            return Ok(Some(Baseline::Bless(path.clone(), if named.is_empty() { metrics } else { named.clone() })));
        }
        let (stored, warnings) = baseline::read(path, named, self.measure.undefined)?;
        if let Some(error) = stored.metrics().iter().find_map(|spec| Survey::new(source, &[&spec.name]).err()) {
            bail!("cannot compare with `{}`: {error}; choose its columns with --metric, or --bless it", path.display());
        }
        Ok(Some(Baseline::Test(stored.into(), warnings, options)))
    }

    fn needs(&self, rule: &Rule, text: &str, source: &Source, context: &mut Context) -> Result<Needs> {
        Ok(match &rule.statistic {
            Statistic::Curve { measure, param, range, metric } => {
                let generator = source.clone().into_generator().map_err(|error| param.error(error))?;
                let mut sampler = Sampler::new(&generator, &[&metric.text]).map_err(|error| metric.error(error))?;
                sampler.sampling = context.sampling(&self.measure.sources, self.measure.undefined);
                let mut options = SmoothnessOptions { params: vec![range.clone()], ..Default::default() };
                options.samples = self.samples.unwrap_or(options.samples);
                options.check(&sampler).map_err(|error| param.error(error))?;
                Needs::Sweep(*measure, sampler.into(), options)
            }
            Statistic::Plagiarism { reference, options } => {
                // Opened together, two generators get independent seeds.
                let sources = context.sources(&[text, &reference.text], &self.measure.sources);
                let sources = sources.and_then(|all| all.iter().try_for_each(LevelSet::check).map(|()| all));
                let options = PlagiarismOptions { samples: self.samples.unwrap_or(SAMPLES), ..options.clone() };
                let sampling = context.sampling(&self.measure.sources, None);
                Needs::Levels(sources.map_err(|error| reference.error(error))?, options, sampling)
            }
            _ => Needs::Samples,
        })
    }
}
