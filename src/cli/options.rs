//! The options that mean the same in every command.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::analysis::Scale;
use crate::report::Format;
use crate::source::config::parse_timeout;
use crate::source::settings;
use crate::{ParamRange, Result, SourceOptions, bail};

/// Where the report goes. None of these changes a result.
#[derive(clap::Args)]
#[command(next_help_heading = "Output", next_display_order = 900)]
pub(super) struct OutputArgs {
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
pub(super) struct SourceArgs {
    /// Set a parameter of every generator that has it; 2.NAME=VALUE reaches only the second source
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// The file that names sources and metrics [default: pcgkit.toml, if the current folder has one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Chooses the seeds of all samples
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Set an option of the metrics; `pcgkit list SOURCE` shows them
    #[arg(long, value_name = "NAME=VALUE")]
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
#[command(about = None, long_about = None)]
pub(super) struct MeasureArgs {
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
pub(super) struct SweepArgs {
    /// Parameters to vary; repeat it, or separate them by commas [default: all that are not fixed]
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    pub param: Vec<ParamRange>,
    /// Points along each parameter
    #[arg(long, value_name = "N", default_value_t = 11)]
    pub steps: usize,
    /// Samples at each point
    #[arg(long, value_name = "N", default_value_t = 250, value_parser = count)]
    pub samples: usize,
}

/// Parses the name of a scale.
pub(super) fn scale() -> impl TypedValueParser<Value = Scale> {
    PossibleValuesParser::new(["pooled", "reference", "none"]).map(|name| match name.as_str() {
        "pooled" => Scale::Pooled,
        "reference" => Scale::Reference,
        _ => Scale::None,
    })
}

/// Parses a number that is neither NaN nor infinite.
pub(super) fn finite(text: &str) -> Result<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| "it must be a finite number".into())
}

/// Parses a count of at least 1, also written as `1e6` or `1_000`.
pub(super) fn count(text: &str) -> Result<usize> {
    match text.replace('_', "").parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && (1.0..=pcgkit_core::Seeds::COUNT as f64).contains(&number) => {
            Ok(number as usize)
        }
        _ => bail!("it must be a whole number in 1..{}", pcgkit_core::Seeds::COUNT),
    }
}
