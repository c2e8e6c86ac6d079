//! The options that mean the same in every command.

use std::path::PathBuf;
use std::time::Duration;

use pcgkit_core::{bail_option, words};

use super::defaults;
use super::filter::FilterArgs;
use super::values::{count, finite, name_in, one_of, whole};
use crate::analysis::Scale;
use crate::io::config::parse_timeout;
use crate::runner::{Context, FromArguments};
use crate::source::settings::{self, Setting};
use crate::{ParamRange, Result, Source, SourceOptions};

const SCALES: [(&str, Scale); 3] = [("pooled", Scale::Pooled), ("reference", Scale::Reference), ("none", Scale::None)];

/// How sources are opened.
#[derive(clap::Args, FromArguments, Clone)]
#[command(next_help_heading = "Sources", about = None, long_about = None)]
pub(crate) struct SourceArgs {
    /// Set a parameter of every generator that has it; 2.NAME=VALUE reaches only the second source
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// The file that names sources and metrics [default: pcgkit.toml, if the current folder has one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Chooses the seeds of all samples
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: Option<u64>,
    /// Set an option of the metrics; `pcgkit list SOURCE` shows them
    // Every command takes it, so that one set of options serves all. Those that measure show it.
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Metrics", hide = true)]
    pub metric_option: Vec<String>,
    /// What the tiles of levels mean: binary, vglc-smb, mario-ai, lode-runner, zelda, sokoban or a JSON file
    /// [default: a legend beside the levels or one folder above]
    #[arg(long, value_name = "NAME|FILE")]
    pub legend: Option<String>,
    /// The solid tiles of levels, in place of a legend: 'X#', or numbers or colours with commas between
    #[arg(long, value_name = "CHARS", conflicts_with = "legend", allow_hyphen_values = true)]
    pub solid: Option<String>,
    /// How long an external program may take over one sample [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout)]
    pub timeout: Option<Duration>,
    /// The game by which levels are judged and drawn: dungeon, sokoban, lode-runner, mario or platformer
    /// [default: the one that the source or its legend names]
    #[arg(long, value_name = "NAME")]
    pub game: Option<String>,
    /// Add a metric that is arithmetic on others, as in 'spare=count:key - count:lock'
    #[arg(long, value_name = "NAME=FORMULA", help_heading = "Metrics", hide = true)]
    pub define: Vec<String>,
    /// What the report calls the sources, in order; repeat it, or separate them by commas
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub name: Vec<String>,
}

impl SourceArgs {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_default()
    }

    /// Fewer names than sources leave the last ones as they are, and so does an empty name.
    pub fn give_names(&self, sources: &mut [Source]) -> Result<()> {
        if self.name.len() > sources.len() {
            let names = words::count(self.name.len(), "name");
            bail_option!("name", "--name gives {names} to {}", words::count(sources.len(), "source"));
        }
        for (place, (source, name)) in sources.iter_mut().zip(&self.name).enumerate() {
            if name.trim().is_empty() {
                continue;
            }
            if self.name[..place].contains(name) {
                bail_option!("name", "--name gives `{name}` to two sources");
            }
            source.call(name.trim());
        }
        Ok(())
    }

    pub fn options(&self) -> Result<SourceOptions> {
        let set = parse_set(&self.set)?;
        let mut metric_options = Vec::new();
        for text in &self.metric_option {
            let Some((name, value)) = text.split_once('=') else {
                bail_option!("metric-option", "--metric-option: expected NAME=VALUE, found `{text}`");
            };
            metric_options.push((name.trim().to_owned(), value.to_owned()));
        }
        let mut define = Vec::new();
        for text in &self.define {
            let Some((name, formula)) = text.split_once('=') else {
                bail_option!("define", "--define: expected NAME=FORMULA, found `{text}`");
            };
            define.push((name.trim().to_owned(), formula.to_owned()));
        }
        Ok(SourceOptions {
            define,
            game: self.game.clone(),
            set,
            metric_options,
            legend: self.legend.clone(),
            solid: self.solid.clone(),
            timeout: self.timeout,
            seed: self.seed(),
            ..SourceOptions::default()
        })
    }
}

/// The settings in all the values of `--set`.
pub(crate) fn parse_set(lists: &[String]) -> Result<Vec<Setting>> {
    let mut set = Vec::new();
    for list in lists {
        set.extend(settings::parse(list).map_err(|error| error.context("--set").about_option("set"))?);
    }
    Ok(set)
}

/// What is measured, and of what. Flatten it last, since it starts a new heading in the help.
#[derive(clap::Args, FromArguments, Clone)]
#[command(next_help_heading = "Metrics", about = None, long_about = None)]
#[command(mut_arg("metric_option", |arg| arg.hide(false)), mut_arg("define", |arg| arg.hide(false)))]
pub(crate) struct MeasureArgs {
    /// Metrics to measure; repeat it, or separate them by commas [default: the source's default set]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub metric: Vec<String>,
    /// Use this number wherever a metric is undefined
    #[arg(long, value_name = "VALUE", value_parser = finite, allow_negative_numbers = true)]
    pub undefined: Option<f64>,
    #[command(flatten)]
    pub sources: SourceArgs,
}

/// Which parameters are swept, and how finely.
#[derive(clap::Args, FromArguments, Clone)]
#[command(about = None, long_about = None)]
pub(crate) struct SweepArgs {
    /// Parameters to vary; repeat it, or separate them by commas [default: all that are not fixed]
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    pub param: Vec<ParamRange>,
    /// Points along each parameter
    #[arg(long, value_name = "N", default_value_t = defaults::STEPS, value_parser = whole)]
    pub steps: usize,
    /// Samples at each point
    #[arg(long, value_name = "N", default_value_t = defaults::SAMPLES_PER_STEP, value_parser = count)]
    pub samples: usize,
}

/// Which outputs of each source make its set.
#[derive(clap::Args, FromArguments, Clone)]
#[command(about = None, long_about = None)]
pub(crate) struct OutputsArgs {
    #[command(flatten)]
    pub size: SizeArgs,
    #[command(flatten)]
    pub filter: FilterArgs,
}

/// How much of each source is taken, where parameters are not swept.
#[derive(clap::Args, FromArguments, Clone)]
#[command(about = None, long_about = None)]
pub(crate) struct SizeArgs {
    /// Samples of each generator; a corpus or a table is read whole
    #[arg(long, value_name = "N", default_value_t = defaults::SAMPLES, value_parser = count)]
    pub samples: usize,
    #[command(flatten)]
    pub named: SeedsArgs,
}

impl SizeArgs {
    /// The number of samples of each generator. Call it before anything is set up to sample.
    pub fn count(&self, sources: &[Source], context: &mut Context) -> Result<usize> {
        self.named.count_or(self.samples, sources, context)
    }
}

/// The user's own seeds, in place of `--samples`.
#[derive(clap::Args, FromArguments, Clone)]
#[command(about = None, long_about = None)]
pub(crate) struct SeedsArgs {
    /// Take these seeds in place of --samples: a range, a list with commas, or a file with a list or a column `seed`
    #[arg(long, value_name = "A..B|FILE", allow_hyphen_values = true)]
    pub seeds: Option<String>,
}

impl SeedsArgs {
    /// Their number, or else `samples`. Call it before anything is set up to sample.
    pub fn count_or(&self, samples: usize, sources: &[Source], context: &mut Context) -> Result<usize> {
        let Some(count) = context.use_seeds(self.seeds.as_deref(), sources)? else { return Ok(samples) };
        if count != samples && context.arguments.changed_inputs().contains_key("samples") {
            context
                .note_once(&format!("--samples is passed over, since --seeds names {}", words::count(count, "seed")));
        }
        Ok(count)
    }
}

/// Which parameters each sample draws at random.
#[derive(clap::Args, FromArguments, Clone)]
#[command(about = None, long_about = None)]
pub(crate) struct RandomArgs {
    /// Draw each sample's parameters at random too, to cover all that a generator can reach
    #[arg(long)]
    pub randomize: bool,
    /// Parameters to draw, which implies --randomize; repeat it, or separate them by commas
    /// [default: all that are neither fixed nor set]
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    pub param: Vec<ParamRange>,
}

/// How metrics are put in common units.
#[derive(clap::Args, FromArguments, Clone, Copy)]
#[command(about = None, long_about = None)]
pub(crate) struct ScaleArgs {
    /// Each metric's unit: its standard deviation in the sets that are compared, that in the reference or
    /// first set alone, or the metric's own
    #[arg(long, value_name = "SCALE", default_value = name_in(&SCALES, defaults::SCALE), value_parser = one_of(&SCALES))]
    pub scale: Scale,
}
