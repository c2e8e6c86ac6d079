//! `pcgkit explore`.

use std::net::{Ipv4Addr, TcpListener};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::Value as Json;

use super::{Context, Job, output};
use crate::commands::adjectives::method::Model;
use crate::commands::adjectives::open_model;
use crate::commands::adjectives::report::MODEL_FILE;
use crate::commands::populate::Opening;
use crate::commands::shared::check_range;
use crate::commands::shared::options::{self, MeasureArgs};
use crate::explore::{Named, Session, serve};
use crate::source::settings::shell_word;
use crate::{MetricSpec, ParamRange, Result, Source, Survey, bail};

/// The options that hold for every command that the page shows.
const COMMON: [&str; 6] = ["seed", "config", "legend", "solid", "timeout", "metric-option"];
const MOST_SAMPLES: usize = 10_000;

const EXAMPLES: &str = "\
Examples:
  pcgkit explore
  pcgkit explore platformer --reference levels/
  pcgkit explore 'exec:node gen.js' --port 8080 --no-open
  pcgkit explore terrain --world fantasy --out mine    Labels, models and worlds are saved in mine/";

/// Open a live page: sliders, the expressive range, overlays, adjectives and worlds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("undefined", |arg| arg.hide(true)))]
pub(crate) struct Args {
    /// A generator with any settings, a corpus or a table
    #[arg(default_value = "cave")]
    source: String,
    /// A source to show under the expressive range
    #[arg(long, value_name = "SOURCE")]
    reference: Option<String>,
    /// Narrow a slider. If any is named, only those named are tuned, drawn at random and labelled
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    param: Vec<ParamRange>,
    /// Samples at each point of a slider's curve [default: 6 to 250, by the generator's speed]
    #[arg(long, value_name = "N", value_parser = options::count)]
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
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let session = self.session(context)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).map_err(|error| {
            format!("cannot listen on port {}: {error}; --port 0 takes any that is free", self.port)
        })?;
        Ok(Box::new(move || {
            let sources = [Some(&session.source), session.reference.as_ref()].into_iter().flatten();
            sources.flat_map(|source| source.value.warnings()).for_each(|warning| output::tell("warning", &warning));
            serve(session, listener, |url| {
                output::print(&format!("{url}\n"))?;
                output::tell("note", "the page is at that address until you press Ctrl-C");
                if !self.no_open && open_browser(url).is_err() {
                    output::tell("note", "no browser could be started; open the address yourself");
                }
                Ok(())
            })?;
            bail!("the server has stopped")
        }))
    }

    fn session(&self, context: &mut Context) -> Result<Session> {
        check_range("samples", self.samples.unwrap_or(1), 1..=MOST_SAMPLES)?;
        if self.measure.undefined.is_some() {
            bail!("the page shows undefined values as gaps, and takes no --undefined");
        }
        let texts: Vec<&String> = [&self.source].into_iter().chain(&self.reference).collect();
        let opened = context.sources(&texts, &self.measure.sources)?.into_iter().zip(texts);
        let mut opened = opened.map(|(value, text)| Named { word: shell_word(text), value });
        let (Some(source), reference) = (opened.next(), opened.next()) else { bail!("there is no source") };
        let mut model = None;
        if let Source::Generator(generator) = &source.value {
            if !self.param.is_empty() {
                generator.swept(&self.param)?;
            }
            let saved = Some(context.folder.join(MODEL_FILE))
                .filter(|path| path.exists())
                .map(|path| path.display().to_string());
            let shipped =
                Some(generator.name().to_owned()).filter(|name| Model::shipped_names().contains(&name.as_str()));
            if let Some(name) = self.model.clone().or(saved).or(shipped) {
                model = Some(Named { value: Arc::new(open_model(&name)?), word: shell_word(&name) });
            }
        } else if !self.param.is_empty() || self.model.is_some() {
            source.value.clone().into_generator()?;
        }
        Ok(Session {
            metrics: self.metrics(&source.value, context)?,
            source,
            reference,
            params: self.param.clone(),
            sampling: context.sampling(&self.measure.sources, None),
            samples: self.samples,
            common_options: common_options(context),
            folder: context.folder.clone(),
            opening: self.opening(context)?,
            model: Mutex::new(model),
            made: Default::default(),
        })
    }

    /// Those named, as the default ones, and then all others that start no program.
    fn metrics(&self, source: &Source, context: &Context) -> Result<Vec<MetricSpec>> {
        let mut metrics =
            Survey::new(source, &self.measure.metric.iter().map(String::as_str).collect::<Vec<_>>())?.metrics();
        metrics.iter_mut().for_each(|spec| spec.by_default = true);
        let programs = context.configured(&self.measure.sources)?.config;
        let is_program = |name: &str| programs.metrics.iter().any(|named| name.split('.').next() == Some(&named.name));
        for mut spec in source.metrics().into_iter().filter(|spec| !is_program(&spec.name)) {
            spec.by_default = false;
            metrics.extend(metrics.iter().all(|shown| shown.name != spec.name).then_some(spec));
        }
        Ok(metrics)
    }

    fn opening(&self, context: &Context) -> Result<Opening> {
        let (world, terrain) = (self.world.clone(), self.terrain.clone());
        let saved = Some(context.folder.join("populate-state.json")).filter(|path| path.exists() && world.is_none());
        let resume = self.resume.clone().or(saved.map(|path| path.display().to_string()));
        let is_named = world.is_some() || terrain.is_some() || self.resume.is_some();
        let opening = Opening { world, terrain, resume, ..Opening::default() };
        if is_named {
            opening.open()?;
        }
        Ok(opening)
    }
}

fn common_options(context: &Context) -> Vec<(String, String)> {
    let given = COMMON.iter().filter_map(|&name| Some((name, context.changed_inputs.get(name)?)));
    let each = given.flat_map(|(name, value)| {
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(move |one| (name, one))
    });
    let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), shell_word);
    each.map(|(name, value)| (format!("--{name}"), text(value))).collect()
}

fn open_browser(url: &str) -> std::io::Result<()> {
    let opener = if cfg!(windows) {
        "explorer"
    } else if cfg!(target_os = "macos") {
        "open"
    } else {
        "xdg-open"
    };
    let mut child =
        Command::new(opener).arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
