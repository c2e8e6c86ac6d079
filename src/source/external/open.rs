//! Opening an `exec:` or `run:` source.
//!
//! One trial sample tells what kind of content the program makes and which metrics it gives, and stops a
//! run that could only fail before it has begun.

use std::any::TypeId;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pcgkit_core::{Seeds, suggest, words};
use serde_json::Value as Json;

use super::exec::Exec;
use super::fault::{Evidence, FalseStarts};
use super::lock;
use super::made::{Content, Made, Maker, Opaque};
use super::metric::Reported;
use super::process::Program;
use super::producer::{External, make_one};
use super::protocol::{Greeting, Pool, check_metric_name};
use super::run::Run;
use super::template::Template;
use super::tiles::Tiles;
use crate::io::{BaseFolder, Remarks};
use crate::source::legend::{self, Census, LegendChoice, NamedLegend};
use crate::source::settings::Setting;
use crate::source::{GeneratorSource, Measure, Requests, digest};
use crate::{MetricSpec, ParamSpec, Registry, Result, Rng, SourceOptions, Status, TileGrid, bail};

/// Trial samples go on until there have been this many, or they have taken this long.
const MOST_TRIALS: usize = 100;
const TRIAL_TIME: Duration = Duration::from_secs(10);
/// After this many errors, other values of the parameters are tried.
const TRIALS_AS_SET: usize = 8;

/// Whether a SOURCE starts a program.
pub fn is_program(source: &str) -> bool {
    source.starts_with("exec:") || source.starts_with("run:")
}

impl Registry {
    /// `name` is what messages call it.
    pub(in crate::source) fn open_program(
        &self,
        text: &str,
        name: &str,
        place: usize,
        options: &SourceOptions,
    ) -> Result<GeneratorSource> {
        self.start_program(text, name, place, options).map_err(|error| error.context(name))
    }

    /// Every program that a source or a metric starts comes from here.
    pub(super) fn program(&self, command: &str, folder: &Path, timeout: Option<Duration>) -> Result<Program> {
        if self.refuses_programs {
            bail!("the report would start `{command}`; if you trust it, add --allow-exec");
        }
        Program::new(command, folder, &self.base, timeout)
    }

    fn start_program(&self, text: &str, name: &str, place: usize, options: &SourceOptions) -> Result<GeneratorSource> {
        let (kind, command) = text.split_once(':').unwrap_or_default();
        let named = &options.named;
        let program = self.program(command, &named.folder, options.timeout)?;
        let settings = [&named.preset[..], &options.settings_for(place), &named.inline].concat();
        let mut remarks = Remarks::default();
        let (maker, greeting): (Box<dyn Maker>, Greeting) = if kind == "exec" {
            let pool = Pool::start(program.clone())?;
            let greeting = pool.greeting.clone();
            (Box::new(Exec::new(pool)), greeting)
        } else {
            let template = Template::parse(&program.words)?;
            if !template.has_seed() {
                remarks.warn("the command has no {seed}, so its samples are all alike or cannot be made again");
            }
            let params = template.params(&settings, options, &mut remarks.notices)?;
            (Box::new(Run::new(program.clone(), template, params.clone())), Greeting { params, ..Greeting::default() })
        };
        remarks.warnings.extend(greeting.warnings.iter().map(|warning| format!("in its greeting, {warning}")));
        let values = values_of(&greeting.params, &settings, &named.settings())?;
        let (request, first) = first_sample(&*maker, &greeting.params, &values, program.timeout)?;

        let level = match &first.content {
            Some(Content::Level(level)) => Some(level),
            _ => None,
        };
        let own_legend =
            greeting.legend.as_ref().map(|legend| own_legend(legend, &named.folder, &self.base, &mut remarks));
        let own_legend = own_legend.transpose().map_err(|error| error.context("in its greeting"))?;
        let tiles = Tiles::settle(options.legend_choice()?, own_legend, level, &self.base, &mut remarks)?;
        let mut metrics = self.metrics.for_content(level.map_or(TypeId::of::<Opaque>(), |_| TypeId::of::<TileGrid>()));
        metrics.missing_legend = tiles.missing.clone().map(|error| error.context(name));
        let own_metrics = own_metrics(&greeting, &first)?;
        metrics.add_own(own_metrics.iter().map(Reported::measure));

        let identity = identity(text, &greeting, &tiles);
        let (evidence, noticed) = (Evidence::default(), Default::default());
        let timeout = program.timeout;
        let producer = Arc::new(External {
            name: name.into(),
            identity,
            timeout,
            maker,
            tiles,
            metrics: own_metrics,
            evidence,
            noticed,
        });
        if !first.metrics.is_empty() || first.content.is_none() {
            let (producer, params, values) = (producer.clone(), greeting.params.clone(), values.clone());
            metrics.search = Some(Arc::new(move |name| search(&producer, &params, &values, name)));
        }
        lock(&producer.noticed).witness = Some((request, first));

        let mut source = GeneratorSource::new(name, greeting.params.clone(), producer, metrics)?;
        let has_default = |spec: &&ParamSpec| kind == "exec" || named.params.contains(spec);
        let without_default = greeting.params.iter().filter(|spec| !has_default(spec)).map(|spec| spec.name.clone());
        source.make_program(values, without_default.collect());
        source.about = greeting.about;
        source.is_set =
            greeting.params.iter().map(|spec| settings.iter().any(|(name, _)| *name == spec.name)).collect();
        source.remarks.append_at(name, remarks);
        Ok(source)
    }
}

/// Each of `settings` may be meant for another source, unless it is among the source's `own`.
fn values_of(params: &[ParamSpec], settings: &[Setting], own: &[Setting]) -> Result<Vec<f64>> {
    if let Some((name, _)) = own.iter().find(|(name, _)| params.iter().all(|spec| spec.name != *name)) {
        bail!("unknown parameter `{name}`{}", suggest::hint(name, params.iter().map(|spec| spec.name.as_str())));
    }
    let value = |spec: &ParamSpec| {
        settings.iter().rfind(|(name, _)| *name == spec.name).map_or(Ok(spec.default), |(_, text)| spec.parse(text))
    };
    params.iter().map(value).collect()
}

fn trial(number: usize, params: &[ParamSpec], values: &[f64]) -> Requests {
    let mut request = Requests::one(Seeds::new(0, 0).get(number as u64), values);
    let mut rng = Rng::new(number as u64);
    for (spec, value) in params.iter().zip(&mut request.values).filter(|(spec, _)| !spec.fixed) {
        *value = if number >= TRIALS_AS_SET && number % 2 == 1 { spec.draw(rng.unit()) } else { *value };
    }
    request
}

fn first_sample(
    maker: &dyn Maker,
    params: &[ParamSpec],
    values: &[f64],
    timeout: Duration,
) -> Result<(Requests, Made)> {
    let (mut false_starts, started, mut only_errors) = (FalseStarts::default(), Instant::now(), true);
    loop {
        // Other values would hide that every sample as set is going to cost a restart.
        let request = trial(false_starts.count, if only_errors { params } else { &[] }, values);
        let fault = match make_one(maker, &request)? {
            Ok(made) => return Ok((request, made)),
            Err(fault) => fault,
        };
        only_errors &= fault.failure.status == Status::Error && fault.evidence.is_empty();
        let is_enough = |count| count >= MOST_TRIALS || (count > TRIALS_AS_SET && started.elapsed() > TRIAL_TIME);
        if false_starts.add(fault.failure.status, timeout) || is_enough(false_starts.count) {
            let evidence = if fault.evidence.is_empty() { maker.stderr() } else { fault.evidence };
            let (tried, seed) = (words::count(false_starts.count, "sample"), request.seeds[0]);
            bail!(
                "every sample failed, so it was stopped after {tried}. At seed {seed}: {}{evidence}",
                fault.failure.message
            );
        }
    }
}

/// Looks through more samples for a metric that the program gives only for some.
fn search(producer: &External, params: &[ParamSpec], values: &[f64], name: &str) -> Option<Arc<dyn Measure>> {
    check_metric_name(name).ok()?;
    let started = Instant::now();
    let mut trials = (1..MOST_TRIALS).take_while(|_| started.elapsed() < TRIAL_TIME);
    let has_it = |made: Made| made.metrics.iter().any(|(own, _)| own == name);
    trials.find(|&number| {
        make_one(&*producer.maker, &trial(number, params, values)).is_ok_and(|made| made.is_ok_and(has_it))
    })?;
    lock(&producer.noticed).late_metrics.insert(name.into(), true);
    Some(Reported::measure(&MetricSpec::new(name, "")))
}

/// Those that the greeting declares, and then any others of the first sample.
fn own_metrics(greeting: &Greeting, first: &Made) -> Result<Vec<MetricSpec>> {
    let mut specs = greeting.metrics.clone();
    for (name, _) in first.metrics.iter().filter(|(name, _)| greeting.metrics.iter().all(|spec| spec.name != *name)) {
        check_metric_name(name)?;
        specs.push(MetricSpec::new(name, ""));
    }
    Ok(specs)
}

/// A greeting's `legend`: a preset, a file, or the tiles themselves.
fn own_legend(legend: &Json, folder: &Path, base: &BaseFolder, remarks: &mut Remarks) -> Result<NamedLegend> {
    match legend {
        Json::String(name) => LegendChoice::Named(name.clone(), folder.into()).load(&Census::default(), base, remarks),
        tiles => Ok(NamedLegend { name: "of its greeting".into(), legend: legend::from_json(tiles)? }),
    }
}

/// Besides the program, it covers what the tiles mean.
fn identity(source: &str, greeting: &Greeting, tiles: &Tiles) -> String {
    // Which tiles a rule has been applied to depends on the first sample.
    let listed = tiles.legend.iter().filter(|(_, tags)| tiles.others.is_none_or(|others| *tags != others));
    let legend: Vec<_> = listed.map(|(tile, tags)| (tile.to_string(), tags)).collect();
    let legend = digest::of_text(&serde_json::json!([legend, tiles.others]).to_string());
    format!("{source} version={} legend={legend}", greeting.version)
}
