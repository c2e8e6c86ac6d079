//! Opening an `exec:` or `run:` source.
//!
//! One trial sample tells what kind of content the program makes and which metrics it gives, and stops a
//! run that could only fail before it has begun.

use std::any::TypeId;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pcgkit_core::suggest;
use serde_json::Value as Json;

use super::exec::Exec;
use super::fault::Evidence;
use super::made::{Made, MadeContent, Maker, Opaque};
use super::metric::Reported;
use super::process::{DEFAULT_TIMEOUT, Program};
use super::producer::{External, Repeats};
use super::protocol::{Greeting, Pool};
use super::run::Run;
use super::template::Template;
use super::trial::{first_sample, learn_values, search_metric};
use crate::io::Remarks;
use crate::io::declared::check_metric_name;
use crate::io::settings::{self, Setting};
use crate::kinds::legend::{self, NamedLegend};
use crate::kinds::product::ReportedValue;
use crate::kinds::read::Readable;
use crate::kinds::replies::ProgramLegends;
use crate::source::{GameChoice, GeneratorSource, TagSource, about_parameter};
use crate::{MetricSpec, ParamSpec, Registry, Result, SourceOptions, bail};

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
    pub(super) fn program(
        &self,
        name: &str,
        command: &str,
        folder: &Path,
        timeout: Option<Duration>,
    ) -> Result<Program> {
        if self.refuses_programs {
            bail!("the report would start `{command}`; if you trust it, add --allow-exec");
        }
        Program::new(name, command, folder, &self.base, timeout, &self.progress)
    }

    fn start_program(&self, text: &str, name: &str, place: usize, options: &SourceOptions) -> Result<GeneratorSource> {
        let (prefix, command) = text.split_once(':').unwrap_or_default();
        let program = self.program(name, command, &options.named.folder, options.timeout)?;
        if prefix == "exec" {
            let (maker, greeting) = start_worker(program)?;
            return self.greeted_source(maker, greeting, text, name, place, options);
        }
        let mut remarks = Remarks::default();
        let (maker, greeting) = prepare_run(program, &given_settings(place, options), options, &mut remarks)?;
        let mut source = self.greeted_source(maker, greeting, text, name, place, options)?;
        let without_default = source.params().iter().filter(|spec| !options.named.params.contains(spec));
        source.without_default = without_default.map(|spec| spec.name.clone()).collect();
        let later = std::mem::take(&mut source.remarks);
        source.remarks.append_at(name, remarks);
        source.remarks.append(later);
        Ok(source)
    }

    /// The source for a program that has said what it is. `text` is a part of its identity.
    pub(super) fn greeted_source(
        &self,
        maker: Box<dyn Maker>,
        greeting: Greeting,
        text: &str,
        name: &str,
        place: usize,
        options: &SourceOptions,
    ) -> Result<GeneratorSource> {
        let named = &options.named;
        let timeout = options.timeout.unwrap_or(DEFAULT_TIMEOUT);
        let given = given_settings(place, options);
        let mut remarks = Remarks::default();
        remarks.warnings.extend(greeting.warnings.iter().map(|warning| format!("in its greeting, {warning}")));
        let values = values_of(&greeting.params, &given, &named.settings())?;
        let defaults: Vec<f64> = greeting.params.iter().map(|spec| spec.default).collect();
        let first_at = |values| first_sample(&*maker, &greeting.params, values, timeout);
        let first = if options.may_fail_as_set && values != defaults {
            first_at(&defaults).or_else(|_| first_at(&values))?
        } else {
            first_at(&values)?
        };
        if first.made.content.as_ref().is_some_and(|content| matches!(content, MadeContent::Draft { .. })) {
            remarks.notices.extend(first.made.remarks.notices.iter().cloned());
        }
        let unknown_keys = &first.made.unknown_keys;
        if !unknown_keys.is_empty() && !unknown_keys.may_be_mistake() {
            remarks.note(unknown_keys.remark());
        }

        let (readable, first_draft) = match &first.made.content {
            Some(MadeContent::Draft { readable, draft }) => (*readable, Some(&**draft)),
            _ => (Readable::assumed(), None),
        };
        maker.conduct().kind.get_or_init(|| readable);
        let own_legend = self
            .own_legend(&greeting, &named.folder, &mut remarks)
            .map_err(|error| error.context("in its greeting"))?;
        let chosen_legend = options.legend_choice()?;
        let mut game = options.game_choice()?;
        if let Some(own) = greeting.game.as_ref().and_then(|value| legend::game_in(value, &mut remarks)) {
            game.get_or_insert(GameChoice::new(own, "its greeting")?);
        }
        let legends = ProgramLegends {
            chosen: chosen_legend.as_ref(),
            own: own_legend.as_ref(),
            game: game.as_ref().map(|choice| choice.game),
            base: &self.base,
        };
        let finisher = readable.reader.finisher(first_draft, legends, &mut remarks)?;
        if let Some((of_legend, legend)) = finisher.game()
            && first_draft.is_some()
        {
            game.get_or_insert(GameChoice::new(of_legend, format!("the legend {legend}"))?);
        }

        let content_type = if first_draft.is_some() { readable.kind.content_type() } else { TypeId::of::<Opaque>() };
        let mut metrics = self.metrics.for_content(content_type);
        metrics.missing_legend = finisher.missing_legend().map(|error| error.context(name));
        let mut own_metrics = own_metrics(&greeting, &first.made)?;
        learn_values(&*maker, &greeting.params, &values, &mut own_metrics, &first.made, &mut remarks);
        metrics.add_own(own_metrics.iter().map(Reported::measure));
        metrics.is_program = true;
        metrics.play(game)?;
        let may_give_more_metrics = !first.made.metrics.is_empty() || first.made.content.is_none();

        let producer = Arc::new(External {
            name: name.into(),
            identity: format!("{text} version={}{}", greeting.version, finisher.identity()),
            timeout,
            maker,
            kind: readable.kind,
            finisher,
            metrics: own_metrics,
            evidence: Evidence::default(),
            warnings: Mutex::default(),
            repeats: Mutex::new(Repeats::starting_with(first)),
        });
        let external = producer.clone();
        metrics.tags = TagSource::live(move || external.finisher.tags());
        if may_give_more_metrics {
            let producer = producer.clone();
            let params = greeting.params.clone();
            let values = values.clone();
            metrics.search = Some(Arc::new(move |name| search_metric(&producer, &params, &values, name)));
        }

        let mut source = GeneratorSource::new(name, greeting.params.clone(), producer, metrics)?;
        source.make_program(values);
        source.about = greeting.about;
        source.is_set = greeting.params.iter().map(|spec| settings::has(&given, &spec.name)).collect();
        source.remarks.append_at(name, remarks);
        Ok(source)
    }

    /// A greeting's `legend`: a preset, a file whose path starts from `folder`, or the tiles themselves.
    fn own_legend(&self, greeting: &Greeting, folder: &Path, remarks: &mut Remarks) -> Result<Option<NamedLegend>> {
        match &greeting.legend {
            None => Ok(None),
            Some(Json::String(name)) => legend::load_named(name, folder, &self.base, remarks).map(Some),
            Some(tiles) => legend::named(tiles, "of its greeting".into(), remarks).map(Some),
        }
    }
}

/// Those of the file, of `--set` and after the name, of which the last wins.
fn given_settings(place: usize, options: &SourceOptions) -> Vec<Setting> {
    [&options.named.preset[..], &options.settings_for(place), &options.named.inline].concat()
}

pub(super) fn start_worker(program: Program) -> Result<(Box<dyn Maker>, Greeting)> {
    let pool = Pool::start(program)?;
    let greeting = pool.greeting.clone();
    Ok((Box::new(Exec::new(pool)), greeting))
}

/// A `run:` program sends no greeting, so one is made of the placeholders in its command.
fn prepare_run(
    program: Program,
    given: &[Setting],
    options: &SourceOptions,
    remarks: &mut Remarks,
) -> Result<(Box<dyn Maker>, Greeting)> {
    let template = Template::parse(&program.words)?;
    if !template.has_seed() {
        remarks.warn("the command has no {seed}, so its samples are all alike or cannot be made again");
    }
    let params = template.params(given, options, &mut remarks.notices)?;
    Ok((
        Box::new(Run::new(program, template, params.clone(), options.legend_choice()?.is_some())),
        Greeting { params, ..Greeting::default() },
    ))
}

/// The value of each parameter. A `given` setting may be meant for another source, unless it is among this one's `own`.
fn values_of(params: &[ParamSpec], given: &[Setting], own: &[Setting]) -> Result<Vec<f64>> {
    if let Some((name, _)) = own.iter().find(|(name, _)| params.iter().all(|spec| spec.name != *name)) {
        let hint = suggest::hint(name, params.iter().map(|spec| spec.name.as_str()));
        return Err(about_parameter(format!("unknown parameter `{name}`{hint}").into(), name));
    }
    let value = |spec: &ParamSpec| match settings::last(given, &spec.name) {
        Some(text) => spec.parse(text),
        None => Ok(spec.default),
    };
    params.iter().map(value).collect()
}

/// The metrics that the greeting declares, and then any others of the first sample.
fn own_metrics(greeting: &Greeting, first: &Made) -> Result<Vec<MetricSpec>> {
    let mut specs = greeting.metrics.clone();
    for ReportedValue { name, .. } in &first.metrics {
        if greeting.metrics.iter().all(|spec| spec.name != *name) {
            check_metric_name(name)?;
            specs.push(MetricSpec::new(name, ""));
        }
    }
    Ok(specs)
}
