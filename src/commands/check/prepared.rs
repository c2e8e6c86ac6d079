//! One source with its rules, all of which are known to be sound.

use std::path::PathBuf;

use pcgkit_core::{bail_about, bail_option, words};

use super::Options;
use super::baseline::{self, StoredBaseline};
use super::drift::{DriftOptions, FEW_ROWS, watched_drift};
use super::exact::{self, Snapshot};
use super::offenders::Offenders;
use super::outcome::Outcome;
use super::report::{Blessed, Findings};
use super::undecided::{self, Searched};
use crate::commands::plagiarism::method::{PlagiarismOptions, plagiarism_with};
use crate::commands::shared::defaults;
use crate::commands::shared::expression::{CurveMeasure, Rule, Statistic};
use crate::commands::shared::filter::FirstPass;
use crate::commands::smoothness::method::{SmoothnessOptions, smoothness};
use crate::io::{BaseFolder, file_subject};
use crate::progress::Progress;
use crate::runner::Context;
use crate::sample::{LevelSet, Sampling, SeedList, Tally};
use crate::{Result, Sampler, Samples, Source, Survey};

pub(super) struct Check {
    name: String,
    /// For the samples at the source's own settings, if anything needs them.
    survey: Option<Survey>,
    samples: usize,
    first_pass: FirstPass,
    rules: Vec<(Rule, Needs)>,
    baseline: Option<Baseline>,
    progress: Progress,
}

/// What a rule is judged on.
enum Needs {
    Samples(Vec<Searched>),
    Sweep { measure: CurveMeasure, sampler: Box<Sampler>, options: SmoothnessOptions },
    Levels { source: Box<Source>, reference: Box<Source>, options: PlagiarismOptions, sampling: Sampling },
}

enum Baseline {
    Test { stored: Box<StoredBaseline>, options: DriftOptions, snapshot: Option<Snapshot> },
    Bless { path: PathBuf, metrics: Vec<String> },
}

impl Check {
    pub fn new(options: &Options, name: Option<String>, context: &mut Context) -> Result<Self> {
        let parsed_rules = options.require.iter().map(|text| text.parse()).collect::<Result<Vec<Rule>>>()?;
        let source = context.source(options.source_text(), &options.measure.sources)?;
        let is_metric = |name: &str| source.has_metric(name);
        let parsed_rules =
            parsed_rules.into_iter().map(|rule| rule.resolved(&is_metric)).collect::<Result<Vec<Rule>>>()?;
        let baseline = options.read_baseline(&source, &parsed_rules, context.base())?;
        let named_count = options.choose_seeds(baseline.as_ref(), &source, context)?;
        let mut rules = Vec::new();
        for rule in parsed_rules {
            let needs = options.needs(&rule, &source, named_count.or(options.samples), context)?;
            rules.push((rule, needs));
        }

        let samples = named_count.or(options.samples).unwrap_or(defaults::SAMPLES);
        let mut survey = None;
        if baseline.is_some() || rules.iter().any(|(_, needs)| matches!(needs, Needs::Samples(_))) {
            let in_rules = rules.iter().flat_map(|(rule, _)| rule.metrics());
            let mut metrics = match &baseline {
                Some(baseline) => baseline.metrics(),
                None => options.measure.metric.clone(),
            };
            if rules.iter().any(|(_, needs)| matches!(needs, Needs::Samples(searched) if !searched.is_empty())) {
                metrics.push(undecided::PLAYABLE.into());
            }
            let mut needed = context.survey_for_expressions(&source, in_rules, &metrics, &options.measure)?;
            if baseline.as_ref().is_some_and(Baseline::needs_fingerprints) {
                needed = needed.with_fingerprints();
            }
            // A store would answer with the very content that is in question.
            if options.exact {
                needed = needed.without_store();
            }
            needed.check_size(samples)?;
            needed.announce(samples);
            survey = Some(needed);
        }
        let filter = options.filter.open(context)?;
        if filter.is_active() && (options.exact || rules.iter().any(|(_, needs)| matches!(needs, Needs::Sweep { .. })))
        {
            bail_option!("where", "--where cannot be used with --exact, or with a rule that sweeps a parameter");
        }
        let first_pass = filter.first_pass(&source, &options.measure.sources, context)?;
        let progress = context.sampling(&options.measure.sources, None).progress;
        Ok(Self { name: name.unwrap_or_else(|| source.name()), survey, samples, first_pass, rules, baseline, progress })
    }

    pub fn has_baseline(&self) -> bool {
        self.baseline.is_some()
    }

    /// Asks for the samples that a store can hold, which is all that a shard is for.
    pub fn sample_only(self) -> Result<()> {
        self.first_pass.rows(self.samples)?;
        if let Some(survey) = &self.survey {
            survey.sample(self.samples)?;
        }
        for (_, needs) in &self.rules {
            if let Needs::Sweep { sampler, options, .. } = needs {
                drop(smoothness(sampler, options));
            }
        }
        Ok(())
    }

    /// Leaves only the samples that `--where` keeps.
    fn narrow(&mut self) -> Result<()> {
        let Some(rows) = self.first_pass.rows(self.samples)? else { return Ok(()) };
        self.survey = self.survey.take().map(|survey| survey.keeping_rows(&rows));
        for (_, needs) in &mut self.rules {
            if let Needs::Levels { source, .. } = needs {
                **source = source.keeping_rows(&rows);
            }
        }
        Ok(())
    }

    pub fn run(mut self, findings: &mut Findings) -> Result<()> {
        self.narrow()?;
        let mut warnings = Vec::new();
        let mut samples = None;
        let mut fingerprints = Vec::new();
        if let Some(survey) = &self.survey {
            let mut made = survey.sample(self.samples)?;
            if self.baseline.as_ref().is_some_and(Baseline::needs_fingerprints) {
                fingerprints = made.take_fingerprints();
            }
            // A retry clears a seed, but a generator that fails at random must not pass for sound.
            let made = made.with_random_failures();
            warnings = Tally::of(&made).warnings_at_any_magnitude()?;
            samples = Some(made);
        }
        let mut outcomes = Vec::new();
        for (rule, needs) in &self.rules {
            outcomes.push(judge(rule, needs, samples.as_ref(), &mut warnings)?);
        }
        let sampler = self.survey.as_ref().and_then(Survey::sampler);
        match self.baseline.zip(samples) {
            Some((Baseline::Test { stored, options, snapshot }, samples)) => {
                warnings.extend(stored.warnings);
                if [&stored.samples, &samples].iter().any(|side| side.labels().units().is_some()) {
                    warnings.push(
                        "the drift test takes all samples as independent, so it also finds what only differs from run to \
                         run; `edistance` and `compare` test the runs"
                            .into(),
                    );
                }
                if let Some(snapshot) = &snapshot {
                    let found = snapshot.compare(&samples, &fingerprints, sampler)?;
                    warnings.extend(found.warnings.clone());
                    outcomes.push(Outcome::of_exact(stored.samples.name(), &samples, found));
                }
                // A snapshot may be of a few chosen seeds, which are too few to show drift.
                if snapshot.is_none() || samples.len().min(stored.samples.len()) >= FEW_ROWS {
                    let stage = self.progress.stage_by_share("testing for drift");
                    let found = watched_drift(&stored.samples, &samples, &options, &mut |share| stage.reach(share))?;
                    warnings.extend(found.warnings.clone());
                    outcomes.push(Outcome::of_drift(&stored.samples, &samples, found));
                    findings.compared.push([stored.samples, samples]);
                }
            }
            Some((Baseline::Bless { path, metrics }, samples)) => {
                let fingerprints = exact::stable_fingerprints(&samples, fingerprints, sampler, &mut warnings)?;
                findings.blessed.push(Blessed { path, samples: samples.keeping(&metrics), fingerprints });
            }
            None => {}
        }
        findings.outcomes.extend(outcomes.into_iter().map(|outcome| Outcome { check: self.name.clone(), ..outcome }));
        warnings.retain(|warning| !findings.warnings.contains(warning));
        findings.warnings.extend(warnings);
        Ok(())
    }
}

fn judge(rule: &Rule, needs: &Needs, samples: Option<&Samples>, warnings: &mut Vec<String>) -> Result<Outcome> {
    match needs {
        Needs::Samples(searched) => {
            let samples = samples.expect("a check whose rule needs samples has a survey");
            let outcome = undecided::judge(rule, searched, samples)?;
            match outcome.observed {
                Some(observed) if !rule.is_met_by(observed) => {
                    Ok(outcome.with(Offenders::of_rule(rule, observed, samples)?))
                }
                _ => Ok(outcome),
            }
        }
        Needs::Sweep { measure, sampler, options } => {
            let found = smoothness(sampler, options)?;
            warnings.extend(found.warnings);
            Ok(Outcome::of_curve(rule, *measure, &found.curves[0]))
        }
        Needs::Levels { source, reference, options, sampling } => {
            let found = plagiarism_with(reference, Some(source), options, sampling)?;
            warnings.extend(found.warnings.clone());
            let replay = |seed| match &**source {
                Source::Generator(generator) => Some(generator.replay_command(generator.values(), seed)),
                _ => None,
            };
            let outcome = Outcome::of_plagiarism(rule, options.by, &found, replay);
            if outcome.passed || outcome.observed.is_none() {
                return Ok(outcome);
            }
            Ok(outcome.with(Some(Offenders::of_plagiarism(rule, options.by, &found, source))))
        }
    }
}

impl Baseline {
    fn needs_fingerprints(&self) -> bool {
        !matches!(self, Self::Test { snapshot: None, .. })
    }

    fn metrics(&self) -> Vec<String> {
        match self {
            Self::Test { stored, .. } => stored.samples.metrics().iter().map(|spec| spec.name.clone()).collect(),
            Self::Bless { metrics, .. } => metrics.clone(),
        }
    }
}

impl Options {
    fn source_text(&self) -> &str {
        self.source.as_deref().unwrap_or(defaults::SOURCE)
    }

    fn read_baseline(&self, source: &Source, rules: &[Rule], base: &BaseFolder) -> Result<Option<Baseline>> {
        let Some(path) = &self.baseline else { return Ok(None) };
        let options = DriftOptions {
            level: self.level.unwrap_or(DriftOptions::default().level),
            min_effect: self.min_effect.unwrap_or(DriftOptions::default().min_effect),
            seed: self.measure.sources.seed(),
            is_min_effect_given: self.min_effect.is_some(),
        };
        options.check()?;
        let named_metrics = &self.measure.metric;
        let in_rules = rules.iter().flat_map(Rule::metrics).map(|name| &name.text);
        let named: Vec<&str> = named_metrics.iter().chain(in_rules).map(String::as_str).collect();
        if self.bless {
            let kept_metrics = baseline::metrics_to_bless(path, base, source)?;
            let metrics = if named_metrics.is_empty() { kept_metrics } else { named_metrics.clone() };
            for metric in &metrics {
                baseline::refuse_program(path, metric, source, &named)?;
            }
            return Ok(Some(Baseline::Bless { path: path.clone(), metrics }));
        }
        let stored = baseline::read(path, base, named_metrics, self.measure.undefined)?;
        for spec in stored.samples.metrics() {
            baseline::refuse_program(path, &spec.name, source, &named)?;
            if let Err(error) = Survey::new(source, &[&spec.name]) {
                bail_about!(
                    file_subject(path),
                    "cannot compare with `{}`: {error}; choose its columns with --metric, or --bless it",
                    path.display()
                );
            }
        }
        let snapshot = if self.exact { Some(Snapshot::of(&stored.samples, path, source)?) } else { None };
        Ok(Some(Baseline::Test { stored: stored.into(), options, snapshot }))
    }

    /// Sets the seeds of `--seeds`, or with `--exact` those of the baseline, and returns their number.
    fn choose_seeds(
        &self,
        baseline: Option<&Baseline>,
        source: &Source,
        context: &mut Context,
    ) -> Result<Option<usize>> {
        if self.named.seeds.is_some() || !self.exact || !matches!(source, Source::Generator(_)) {
            return context.use_seeds(self.named.seeds.as_deref(), std::slice::from_ref(source));
        }
        let asks_for_other_seeds = self.samples.is_some() || self.measure.sources.seed.is_some();
        context.seeds = match baseline {
            Some(Baseline::Test { stored, .. }) => exact::seeds_of(&stored.samples),
            Some(Baseline::Bless { path, .. }) if !asks_for_other_seeds => baseline::old_seeds(path, context.base()),
            _ => None,
        };
        let count = context.seeds.as_ref().map(SeedList::len);
        if let Some(count) = count.filter(|&count| self.samples.is_some_and(|asked| asked != count)) {
            context.note_once(&format!(
                "--exact takes the {} of the baseline, whatever --samples is",
                words::count(count, "seed")
            ));
        }
        Ok(count)
    }

    fn needs(&self, rule: &Rule, source: &Source, samples: Option<usize>, context: &mut Context) -> Result<Needs> {
        match &rule.statistic {
            Statistic::Curve { measure, param, range, metric } => {
                let generator = source.clone().into_generator().map_err(|error| param.error(error))?;
                let mut sampler = Sampler::new(&generator, &[&metric.text]).map_err(|error| metric.error(error))?;
                context.note_lack_of_game(source, &sampler.metrics(), false);
                sampler.sampling =
                    context.sampling(&self.measure.sources, self.measure.undefined).of_source(sampler.source().name());
                context.check_timing(&sampler)?;
                let mut options = SmoothnessOptions { params: vec![range.clone()], ..Default::default() };
                options.samples = samples.unwrap_or(options.samples);
                options.check(&sampler).map_err(|error| param.error(error))?;
                Ok(Needs::Sweep { measure: *measure, sampler: sampler.into(), options })
            }
            Statistic::Plagiarism { reference: name, options } => {
                // Opened together, two generators get independent seeds.
                let opened = context.sources(&[self.source_text(), &name.text], &self.measure.sources);
                let mut opened = opened.map_err(|error| name.error(error))?;
                for source in &opened {
                    LevelSet::check(source).map_err(|error| name.error(error))?;
                }
                let source = opened.remove(0).into();
                let reference = opened.remove(0).into();
                let options = PlagiarismOptions { samples: samples.unwrap_or(defaults::SAMPLES), ..options.clone() };
                Ok(Needs::Levels {
                    source,
                    reference,
                    options,
                    sampling: context.sampling(&self.measure.sources, None),
                })
            }
            _ => Ok(Needs::Samples(undecided::searched_in(rule, source))),
        }
    }
}
