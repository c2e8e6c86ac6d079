//! The options of `pcgkit explore`, and the session that they settle.

use std::sync::{Arc, Mutex};

use pcgkit_core::bail_option;
use pcgkit_world::preset;

use super::session::{Named, Session};
use crate::commands::adjectives::method::Model;
use crate::commands::adjectives::open_model;
use crate::commands::adjectives::report::MODEL_FILE;
use crate::commands::populate::WorldOptions;
use crate::commands::populate::report::STATE_FILE;
use crate::commands::shared::options::MeasureArgs;
use crate::commands::shared::{check_range, defaults, values};
use crate::io::BaseFolder;
use crate::io::links::real_path;
use crate::kinds::population::state_file;
use crate::runner::{Context, FromArguments};
use crate::sample::Sampling;
use crate::{GeneratorSource, MetricSpec, ParamRange, Result, Source, Survey};

/// The options that hold for every command that the page runs.
const COMMON: [&str; 8] = ["seed", "config", "legend", "solid", "timeout", "metric-option", "game", "define"];
const MOST_SAMPLES: usize = 10_000;

const EXAMPLES: &str = "\
Examples:
  pcgkit explore
  pcgkit explore platformer --reference levels/
  pcgkit explore 'exec:node gen.js' --port 8080 --no-open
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
    #[command(flatten)]
    measure: MeasureArgs,
}

impl Options {
    pub fn session(&self, context: &mut Context) -> Result<Session> {
        check_range("samples", self.samples.unwrap_or(1), 1..=MOST_SAMPLES)?;
        if self.measure.undefined.is_some() {
            bail_option!("undefined", "the page shows undefined values as gaps, and takes no --undefined");
        }
        let texts: Vec<&String> = [&self.source].into_iter().chain(&self.reference).collect();
        let mut opened = context.sources(&texts, &self.measure.sources)?;
        let source = Named { text: self.source.clone(), value: opened.remove(0) };
        let reference = self.reference.clone().map(|text| Named { text, value: opened.remove(0) });

        let mut model = None;
        if matches!(source.value, Source::Generator(_)) || !self.param.is_empty() || self.model.is_some() {
            let generator = source.value.clone().into_generator()?;
            if !self.param.is_empty() {
                generator.swept(&self.param)?;
            }
            if let Some(text) = self.model_name(&generator, context) {
                model = Some(Named { value: Arc::new(open_model(&text, context.base())?), text });
            }
        }
        Ok(Session {
            metrics: self.metrics(&source.value)?,
            source,
            reference,
            params: self.param.clone(),
            sampling: Sampling { rescue: None, ..context.sampling(&self.measure.sources, None) },
            samples: self.samples,
            common_options: common_options(context),
            folder: context.out.clone().unwrap_or_default(),
            base: context.base().clone(),
            world_options: self.world_options(context)?,
            model: Mutex::new(model),
            made: Default::default(),
        })
    }

    /// The model that was named, or else the one saved in the output folder, or else the generator's own.
    fn model_name(&self, generator: &GeneratorSource, context: &Context) -> Option<String> {
        if let Some(name) = self.model.clone().or_else(|| saved_file(MODEL_FILE, context)) {
            return Some(name);
        }
        Model::shipped_names().into_iter().find(|name| *name == generator.name()).map(Into::into)
    }

    /// Those named, as the default ones, and then all others that start no program.
    fn metrics(&self, source: &Source) -> Result<Vec<MetricSpec>> {
        let named: Vec<&str> = self.measure.metric.iter().map(String::as_str).collect();
        let mut metrics = Survey::new(source, &named)?.metrics();
        for spec in &mut metrics {
            spec.by_default = true;
        }
        for mut spec in source.metrics() {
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
