//! The options that mean the same in every command.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pcgkit_core::Seeds;

use crate::analysis::Scale;
use crate::io::config::parse_timeout;
use crate::report::Format;
use crate::source::settings;
use crate::{ParamRange, Result, SourceOptions, bail};

/// Where the report goes. None of these changes a result.
#[derive(clap::Args)]
#[command(next_help_heading = "Output", next_display_order = 900)]
pub(crate) struct OutputArgs {
    /// Folder for the files [default: under reports/, named after the run]
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Files to write
    #[arg(long, global = true, value_name = "LIST", value_delimiter = ',', default_value = "csv,json,png")]
    pub format: Vec<Format>,
    /// Print the JSON report, and nothing else, on stdout
    #[arg(long, global = true)]
    pub json: bool,
    /// Print no summary and no progress; warnings and errors remain
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// Exit with status 2 if there is a warning
    #[arg(long, global = true)]
    pub strict: bool,
    /// Threads to use [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

/// How sources are opened.
#[derive(clap::Args, Clone, Default)]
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
    /// What the tiles of levels mean: binary, vglc-smb, mario-ai, lode-runner, zelda or a JSON file
    /// [default: a legend beside the levels or one folder above]
    #[arg(long, value_name = "NAME|FILE")]
    pub legend: Option<String>,
    /// The solid tiles of levels, in place of a legend: 'X#', or numbers or colours with commas between
    #[arg(long, value_name = "CHARS", conflicts_with = "legend", allow_hyphen_values = true)]
    pub solid: Option<String>,
    /// How long an external program may take over one sample [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout)]
    pub timeout: Option<Duration>,
}

impl SourceArgs {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_default()
    }

    pub fn options(&self) -> Result<SourceOptions> {
        let set = self.set.iter().map(|list| settings::parse(list).map_err(|error| error.context("--set")));
        let metric_options = self.metric_option.iter().map(|text| match text.split_once('=') {
            Some((name, value)) => Ok((name.trim().to_owned(), value.to_owned())),
            None => bail!("--metric-option: expected NAME=VALUE, found `{text}`"),
        });
        Ok(SourceOptions {
            set: set.collect::<Result<Vec<_>>>()?.concat(),
            metric_options: metric_options.collect::<Result<_>>()?,
            legend: self.legend.clone(),
            solid: self.solid.clone(),
            timeout: self.timeout,
            ..SourceOptions::default()
        })
    }
}

/// What is measured, and of what. Flatten it last, since it starts a new heading in the help.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Metrics", about = None, long_about = None)]
#[command(mut_arg("metric_option", |arg| arg.hide(false)))]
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
#[derive(clap::Args, Clone)]
#[command(about = None, long_about = None)]
pub(crate) struct SweepArgs {
    /// Parameters to vary; repeat it, or separate them by commas [default: all that are not fixed]
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    pub param: Vec<ParamRange>,
    /// Points along each parameter
    #[arg(long, value_name = "N", default_value_t = 11, value_parser = whole)]
    pub steps: usize,
    /// Samples at each point
    #[arg(long, value_name = "N", default_value_t = 250, value_parser = count)]
    pub samples: usize,
}

/// How much of each source is taken, where parameters are not swept.
#[derive(clap::Args, Clone, Copy)]
#[command(about = None, long_about = None)]
pub(crate) struct SizeArgs {
    /// Samples of each generator; a corpus or a table is read whole
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = count)]
    pub samples: usize,
}

/// Which parameters each sample draws at random.
#[derive(clap::Args, Clone)]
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
#[derive(clap::Args, Clone, Copy)]
#[command(about = None, long_about = None)]
pub(crate) struct ScaleArgs {
    /// Each metric's unit: its standard deviation in both sets, that in the reference (one scale for all
    /// candidates), or its own
    #[arg(long, value_name = "SCALE", default_value = "pooled", value_parser = one_of(&[
        ("pooled", Scale::Pooled), ("reference", Scale::Reference), ("none", Scale::None),
    ]))]
    pub scale: Scale,
}

/// Parses the name of one of these values. Help for each would give that command's `--help` another layout.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(choices.iter().map(|choice| choice.0));
    names.try_map(move |given| choices.iter().find(|choice| choice.0 == given).map(|choice| choice.1).ok_or("unknown"))
}

/// Parses a number that is neither NaN nor infinite.
pub(crate) fn finite(text: &str) -> Result<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| "it must be a finite number".into())
}

/// Parses a count of at least 1, also written as `1e6` or `1_000`.
pub(crate) fn count(text: &str) -> Result<usize> {
    whole_from(1, text)
}

/// As [`count`], and 0 too.
pub(crate) fn whole(text: &str) -> Result<usize> {
    whole_from(0, text)
}

fn whole_from(least: u8, text: &str) -> Result<usize> {
    match text.replace('_', "").parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && (least.into()..=Seeds::COUNT as f64).contains(&number) => {
            Ok(number as usize)
        }
        _ => bail!("it must be a whole number in {least}..{}", Seeds::COUNT),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use clap::{Command, CommandFactory};

    fn leaves(command: &Command) -> Vec<&Command> {
        if command.has_subcommands() { command.get_subcommands().flat_map(leaves).collect() } else { vec![command] }
    }

    #[test]
    fn every_option_has_help_and_one_value_name_in_all_commands() {
        // These mean different things in different commands.
        const HOMONYMS: [&str; 1] = ["from"];
        let (root, mut seen) = (crate::cli::Cli::command(), BTreeMap::new());
        for command in leaves(&root) {
            for arg in command.get_arguments() {
                assert!(arg.get_help().is_some(), "{} {}", command.get_name(), arg.get_id());
                if let Some(name) = arg.get_long().filter(|name| !HOMONYMS.contains(name)) {
                    let first = *seen.entry(name).or_insert(arg.get_value_names());
                    assert_eq!(first, arg.get_value_names(), "{} --{name}", command.get_name());
                }
            }
        }
    }
}
