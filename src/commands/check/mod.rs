//! `pcgkit check`.

mod baseline;
pub(crate) mod drift;
mod exact;
mod figure;
mod offenders;
mod outcome;
mod prepared;
mod report;
mod undecided;

use std::path::PathBuf;

use pcgkit_core::bail_option;

use self::prepared::Check;
pub(crate) use self::report::VERDICT_FILES;
use self::report::{Findings, report};
use crate::commands::shared::filter::FilterArgs;
use crate::commands::shared::options::{MeasureArgs, SeedsArgs};
use crate::commands::shared::values;
use crate::io::config::{FILE_NAME, Node};
use crate::report::Outputs;
use crate::runner::{
    Arguments, CommandOptions, Context, Definition, FromArguments, Job, Sharding, each_of, place_in_table,
};
use crate::{Result, bail};

const EXAMPLES: &str = "\
Examples:
  pcgkit check    The [[check]] tables of pcgkit.toml, whose keys are these options
  pcgkit check cave --require 'mean(density) < 0.6' --require 'rate(connectedness < 0.9) <= 1%'
  pcgkit check cave --baseline baseline.csv --bless    Store what it makes today
  pcgkit check cave --baseline baseline.csv            Fail if that has changed
  pcgkit check cave --baseline baseline.csv --exact    Fail if any one seed has changed

A rule compares one of these with a number:
  mean(METRIC)  sd(METRIC)  min(METRIC)  max(METRIC)  median(METRIC)  quantile(METRIC, 0.95)
  rate(CONDITION)  failure_rate  plagiarism(SOURCE)  plagiarism_length(SOURCE)
  smoothness(PARAM, METRIC)  gradient_sd(PARAM, METRIC)  max_gradient(PARAM, METRIC)

Exit status: 0 all rules passed, 1 a rule failed, 2 anything else.";

/// Hold a source to rules and to a baseline, as a test for CI
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("metric", |arg| arg.help("Metrics of the drift test [default: those of the baseline]")))]
// Without a default, `--seed 0` differs from no `--seed`, and so can win over the seed of a `[[check]]`.
#[command(mut_arg("seed", |arg| arg.default_value(None).help("Chooses the seeds of all samples [default: 0]")))]
pub(crate) struct Options {
    /// A generator with any settings, a corpus or a table [default: those of pcgkit.toml's checks, or cave]
    source: Option<String>,
    /// A rule that must hold; repeat it for more
    #[arg(long, value_name = "RULE", allow_hyphen_values = true)]
    require: Vec<String>,
    /// Fail if the metrics have drifted from this measure.csv
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write the baseline instead of testing against it
    #[arg(long)]
    bless: bool,
    /// Also fail if any seed's content differs from the baseline's. It takes the baseline's own seeds
    #[arg(long)]
    exact: bool,
    /// The drift test's chance of a false alarm [default: 0.05]
    #[arg(long, value_name = "P", value_parser = values::finite)]
    level: Option<f64>,
    /// The least unbiased energy distance that counts as drift [default: 0.01 on fresh seeds, and otherwise 0]
    #[arg(long, value_name = "SIZE", value_parser = values::finite)]
    min_effect: Option<f64>,
    /// Samples of a generator [default: 1,000, and 250 at each point of a sweep]
    #[arg(long, value_name = "N", value_parser = values::count)]
    samples: Option<usize>,
    #[command(flatten)]
    named: SeedsArgs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "check";
    const OUTPUTS: Outputs = Outputs { tables: &[""], figures: &["", "#", "worst"], files: &VERDICT_FILES };

    fn sharding(&self) -> Sharding {
        if self.exact { Sharding::NeedsContent } else { Sharding::Possible }
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let tunes_drift_test = self.level.is_some() || self.min_effect.is_some();
        if tunes_drift_test && !self.require.is_empty() && self.baseline.is_none() {
            bail_option!(
                if self.level.is_some() { "level" } else { "min-effect" },
                "--level and --min-effect are for the drift test; name its file with --baseline"
            );
        }
        let checks =
            if self.has_rules() { vec![Check::new(&self, None, context)?] } else { self.checks_in_config(context)? };
        if self.bless && !checks.iter().any(Check::has_baseline) {
            bail_option!(
                "bless",
                "--bless has nothing to write; name the file with --baseline, or with `baseline` in a [[check]]"
            );
        }
        if self.exact && !checks.iter().any(Check::has_baseline) {
            bail_option!("exact", "--exact compares with a baseline; name its file with --baseline");
        }
        let is_shard = context.is_shard();
        let base = context.base().clone();
        Ok(Box::new(move || {
            let mut findings = Findings::default();
            for check in checks {
                if is_shard { check.sample_only()? } else { check.run(&mut findings)? }
            }
            report(findings, &base)
        }))
    }
}

impl Options {
    fn has_rules(&self) -> bool {
        !self.require.is_empty() || self.baseline.is_some()
    }

    /// The file's checks: all, or else those of the source that was named and those that name none.
    fn checks_in_config(&self, context: &mut Context) -> Result<Vec<Check>> {
        let config = context.configured(&self.measure.sources)?.config;
        let applies = |table: &&Node| match (table.get("source"), &self.source) {
            (Some(own), Some(named)) => own.text() == Ok(named),
            _ => true,
        };
        let tables: Vec<&Node> = config.checks.iter().filter(applies).collect();
        if tables.is_empty() {
            let file =
                if config.path.as_os_str().is_empty() { FILE_NAME.into() } else { config.path.to_string_lossy() };
            let source = self.source.as_ref().map(|source| format!(" for `{source}`")).unwrap_or_default();
            bail!(
                "there are no rules to check{source}; give --require RULE or --baseline FILE, or add a [[check]] to {file}"
            );
        }
        let mut overrides = context.arguments.changed_inputs();
        overrides.insert("config".into(), context.start_paths_beside(&config.path)?.into());
        each_of(tables, |table| {
            let arguments = Arguments::from_table(Definition::of::<Self>(), table, &["name"], &overrides)?;
            let options: Self = context.read(&arguments).map_err(|error| place_in_table(error, table))?;
            if !options.has_rules() {
                return Err(table.error("this check has no rules; give it `require` or `baseline`"));
            }
            let name = table.text_at("name")?;
            Check::new(&options, name, context).map_err(|error| place_in_table(error, table))
        })
    }
}
