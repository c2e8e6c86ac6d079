//! The options of `pcgkit explore`, and the session that they settle.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pcgkit_core::bail_option;
use pcgkit_world::preset;

use super::call::{Settings, with_settings};
use super::session::{Named, Session, Work};
use crate::commands::adjectives::method::Model;
use crate::commands::adjectives::open_model;
use crate::commands::adjectives::report::MODEL_FILE;
use crate::commands::populate::WorldOptions;
use crate::commands::populate::report::STATE_FILE;
use crate::commands::shared::baseline::metrics_to_watch;
use crate::commands::shared::options::MeasureArgs;
use crate::commands::shared::{check_range, defaults, values};
use crate::io::BaseFolder;
use crate::io::links::real_path;
use crate::kinds::population::state_file;
use crate::runner::{Context, FromArguments};
use crate::sample::Sampling;
use crate::source::{Swept, settings};
use crate::{GeneratorSource, MetricSpec, ParamRange, Result, Source, Survey, bail};

/// The options that hold for every command that the page runs.
const COMMON: [&str; 8] = ["seed", "config", "legend", "solid", "timeout", "metric-option", "game", "define"];
const PLAYABLE: &str = "playable";
const MOST_SAMPLES: usize = 10_000;

const EXAMPLES: &str = "\
Examples:
  pcgkit explore
  pcgkit explore platformer --reference levels/
  pcgkit explore 'exec:node gen.js' --port 8080 --no-open
  pcgkit explore mine --watch src/                     Follow the edits to all its code
  pcgkit explore terrain --world fantasy --out mine    Labels, models and worlds are saved in mine/";

/// Open a live page: sliders, the expressive range, overlays, adjectives and worlds
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES, mut_arg("undefined", |arg| arg.hide(true)))]
pub(crate) struct Options {
    /// A generator with any settings, a corpus or a table
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    /// A source to show under the expressive range
    #[arg(long, value_name = "SOURCE")]
    reference: Option<String>,
    /// Narrow a slider. If any is named, only those named are tuned, drawn at random and labelled
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    param: Vec<ParamRange>,
    /// Samples at each point of a slider's curve [default: 6 to 250, by the generator's speed]
    #[arg(long, value_name = "N", value_parser = values::count)]
    samples: Option<usize>,
    /// cave, terrain, tree, voice, or an adjectives-model.json [default: the one in --out, else the generator's own]
    #[arg(long, value_name = "MODEL")]
    model: Option<String>,
    /// The world's design file or preset [default: the state saved in --out, else medieval]
    #[arg(long, value_name = "WORLD")]
    world: Option<String>,
    /// The world's landscape, as for `populate`
    #[arg(long, value_name = "SOURCE")]
    terrain: Option<String>,
    /// A populate-state.json to go on from
    #[arg(long, value_name = "STATE")]
    resume: Option<String>,
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    pub no_open: bool,
    /// Also follow the edits to this file or folder, such as code that the generator imports; repeat it for more
    #[arg(long, value_name = "PATH")]
    watch: Vec<PathBuf>,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl Options {
    pub(super) fn session(&self, context: &mut Context, version: u32) -> Result<Session> {
        check_range("samples", self.samples.unwrap_or(1), 1..=MOST_SAMPLES)?;
        if self.measure.undefined.is_some() {
            bail_option!("undefined", "the page shows undefined values as gaps, and takes no --undefined");
        }
        let texts: Vec<&String> = [&self.source].into_iter().chain(&self.reference).collect();
        let mut opened = context.sources(&texts, &self.measure.sources)?;
        let mut source = Named { text: self.source.clone(), value: opened.remove(0) };
        let reference = self.reference.clone().map(|text| Named { text, value: opened.remove(0) });

        let mut params = self.param.clone();
        if !params.is_empty() || self.model.is_some() {
            let mut generator = source.value.clone().into_generator()?;
            if version > 1 {
                for gone in params.extract_if(.., |range| generator.index_of(&range.name).is_err()) {
                    context.observer.note(&format!("--param names `{}`, which the generator no longer has", gone.name));
                }
            }
            start_within(&params, &mut generator, context)?;
            source.value = Source::Generator(generator);
        }
        Ok(Session {
            version,
            metrics: self.metrics(&source.value)?,
            source,
            reference,
            params,
            sampling: Sampling { rescue: None, ..context.sampling(&self.measure.sources, None) },
            samples: self.samples,
            common_options: common_options(context),
            code: Default::default(),
            seconds_per_sample: Default::default(),
            snapshot: Mutex::default(),
            is_retired: false.into(),
        })
    }

    pub(super) fn work(&self, session: &Session, context: &Context) -> Result<Work> {
        let models = match &session.source.value {
            Source::Generator(generator) => self.models(generator, context)?,
            _ => Vec::new(),
        };
        Ok(Work {
            folder: context.out.clone().unwrap_or_default(),
            base: context.base().clone(),
            world_options: self.world_options(context)?,
            models: Mutex::new(models),
            labels: Mutex::default(),
            world: Mutex::default(),
            before: Mutex::default(),
            is_closing: false.into(),
        })
    }

    pub(super) fn watched_paths(&self) -> Result<Vec<PathBuf>> {
        if let Some(missing) = self.watch.iter().find(|path| !path.exists()) {
            bail_option!("watch", "there is no file or folder `{}` to watch", missing.display());
        }
        Ok(self.watch.clone())
    }

    /// The model that was named, the one saved in the output folder, and the generator's own.
    fn models(&self, generator: &GeneratorSource, context: &Context) -> Result<Vec<Named<Arc<Model>>>> {
        let saved = saved_file(MODEL_FILE, context);
        let own = Model::shipped_names().into_iter().find(|name| *name == generator.name()).map(String::from);
        let mut models: Vec<Named<Arc<Model>>> = Vec::new();
        for text in [self.model.clone(), saved, own].into_iter().flatten() {
            let is_named = self.model.as_ref() == Some(&text);
            let opened = open_model(&text, context.base()).and_then(|model| {
                let is_for_it = is_named || settings::head(&model.source) == settings::head(generator.name());
                if !is_for_it || !model_fits(&model, generator) {
                    bail!("the model `{text}` is for {}, and not for {}", model.source, generator.name());
                }
                Ok(Arc::new(model))
            });
            match opened {
                Ok(_) if models.iter().any(|model| model.text == text) => {}
                Ok(value) => models.push(Named { text, value }),
                Err(error) if is_named => return Err(error.about_option("model")),
                Err(error) => context.observer.urgent_note(&format!("{error}, so the page does not use it")),
            }
        }
        Ok(models)
    }

    /// Those named, as the default ones, and then all others that start no program.
    fn metrics(&self, source: &Source) -> Result<Vec<MetricSpec>> {
        let named: Vec<&str> = self.measure.metric.iter().map(String::as_str).collect();
        let mut metrics = Survey::new(source, &named)?.metrics();
        if source.has_game() && metrics.iter().all(|spec| spec.name != PLAYABLE) {
            metrics.extend(Survey::new(source, &[PLAYABLE])?.metrics());
        }
        for spec in &mut metrics {
            spec.by_default = true;
        }
        let counts = metrics_to_watch(source).into_iter().filter(|name| name.starts_with("count:"));
        let counts = counts.filter_map(|name| Survey::new(source, &[&name]).ok()).flat_map(|survey| survey.metrics());
        for mut spec in source.metrics().into_iter().chain(counts) {
            if !source.needs_program_for(&spec.name) && metrics.iter().all(|shown| shown.name != spec.name) {
                spec.by_default = false;
                metrics.push(spec);
            }
        }
        Ok(metrics)
    }

    fn world_options(&self, context: &Context) -> Result<WorldOptions> {
        let mut options = WorldOptions {
            world: self.world.clone(),
            terrain: self.terrain.clone(),
            resume: self.resume.clone(),
            ..WorldOptions::default()
        };
        if self.resume.is_none()
            && let Some(saved) = saved_file(STATE_FILE, context)
        {
            match &self.world {
                Some(world) if !was_started_from(&saved, world, context.base()) => context.observer.urgent_note(&format!(
                    "`{saved}` holds another world than `{world}`, which saving will keep under another name; to go on \
                     with it, leave out --world"
                )),
                _ => {
                    context.observer.note(&format!("going on with the world in `{saved}`"));
                    options.resume = Some(saved);
                }
            }
        }
        // A mistake in what the user named is refused now. Otherwise the world waits until the page asks for it.
        if self.world.is_some() || self.terrain.is_some() || self.resume.is_some() {
            options.open(context.base())?;
        }
        Ok(options)
    }
}

/// Moves each parameter that lies outside its slider to the nearer end.
fn start_within(params: &[ParamRange], generator: &mut GeneratorSource, context: &Context) -> Result<()> {
    if params.is_empty() {
        return Ok(());
    }
    for Swept { index, spec } in generator.swept(params)? {
        let value = generator.values()[index];
        let within = value.clamp(spec.min, spec.max);
        if within != value {
            let start = Settings::from([(spec.name.clone(), spec.value(within).to_string())]);
            *generator = with_settings(generator.clone(), &start)?;
            context.observer.note(&format!(
                "{} starts at {}, since --param leaves out {value}",
                spec.name,
                spec.value(within)
            ));
        }
    }
    Ok(())
}

/// Whether the generator has all the model's parameters. It may have gained others since the training.
pub(super) fn model_fits(model: &Model, generator: &GeneratorSource) -> bool {
    model.params.iter().all(|spec| generator.index_of(&spec.name).is_ok())
}

/// Whether a saved world has this preset or design file.
fn was_started_from(state: &str, world: &str, base: &BaseFolder) -> bool {
    let Ok(state) = state_file::read(state, base) else { return false };
    let saved = &state.origin.world;
    if preset(world).is_some() || preset(saved).is_some() {
        return saved == world;
    }
    real_path(&base.resolve(saved)) == real_path(&base.resolve(world))
}

/// The path of a file in the output folder, if it is there.
fn saved_file(name: &str, context: &Context) -> Option<String> {
    let path = context.out.as_ref()?.join(name);
    if path.exists() { Some(path.display().to_string()) } else { None }
}

fn common_options(context: &Context) -> Vec<(&'static str, Vec<String>)> {
    let given = COMMON.into_iter().filter(|name| context.arguments.has(name));
    given.map(|name| (name, context.arguments.texts(name))).collect()
}
