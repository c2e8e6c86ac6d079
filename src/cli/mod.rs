//! The command line, one file to a subcommand.
//!
//! A command works in two steps. `prepare` opens the sources and refuses whatever is wrong, and returns
//! a [`Job`]. Only after the output folder has been checked too does the job sample anything.

pub(crate) mod app;
pub(crate) mod completions;
pub(crate) mod context;
pub(crate) mod explore;
pub(crate) mod folder;
pub(crate) mod inputs;
pub(crate) mod man;
pub(crate) mod output;
pub(crate) mod programs;
pub(crate) mod progress;
pub(crate) mod recorded;
pub(crate) mod store;

use crate::commands::shared::options;
use crate::commands::*;
use clap::{Parser, Subcommand};

pub use self::app::App;
pub(crate) use self::context::Context;
use crate::Result;
use crate::report::Report;

/// The slow part of a command, whose options are known to be sound.
pub(crate) type Job = Box<dyn FnOnce() -> Result<Report> + Send>;

const EXAMPLES: &str = "\
Examples:
  pcgkit smoothness --param isc --metric density   What does this parameter do?
  pcgkit generate cave:isc=0.4                     Show me some levels
  pcgkit measure cave --samples 10000              A row of metrics for each level
  pcgkit list cave                                 Which parameters and metrics are there?
  pcgkit init --lang python                        How do I plug in my own generator?

Exit status: 0 done, 1 a check failed or a target was missed, 2 anything else.";

/// Analyse procedural content generators: what parameters do, which seeds break, how output compares.
#[derive(Parser)]
#[command(name = "pcgkit", version, after_help = EXAMPLES, max_term_width = 110)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: options::OutputArgs,
    #[command(flatten)]
    store: store::StoreArgs,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    List(list::Args),
    Init(init::Args),
    Generate(generate::Args),
    Measure(measure::Args),
    Explore(explore::Args),
    Smoothness(smoothness::Args),
    Codependence(codependence::Args),
    Smooth(smooth::Args),
    Sensitivity(sensitivity::Args),
    Tune(tune::Args),
    Range(range::Args),
    Kde(kde::Args),
    Corner(corner::Args),
    Edistance(edistance::Args),
    Plagiarism(plagiarism::Args),
    Select(select::Args),
    Syntax(syntax::Args),
    Hunt(hunt::Args),
    Check(check::Args),
    Run(crate::study::Args),
    Reproduce(reproduce::Args),
    Adjectives(adjectives::Args),
    Populate(populate::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        match self {
            Self::List(args) => args.prepare(context),
            Self::Generate(args) => args.prepare(context),
            Self::Measure(args) => args.prepare(context),
            Self::Smoothness(args) => args.prepare(context),
            Self::Codependence(args) => args.prepare(context),
            Self::Smooth(args) => args.prepare(context),
            Self::Sensitivity(args) => args.prepare(context),
            Self::Tune(args) => args.prepare(context),
            Self::Plagiarism(args) => args.prepare(context),
            Self::Select(args) => args.prepare(context),
            Self::Syntax(args) => args.prepare(context),
            Self::Init(args) => args.prepare(),
            Self::Range(args) => args.prepare(context),
            Self::Kde(args) => args.prepare(context),
            Self::Corner(args) => args.prepare(context),
            Self::Edistance(args) => args.prepare(context),
            Self::Hunt(args) => args.prepare(context),
            Self::Check(args) => args.prepare(context),
            Self::Run(args) => args.prepare(context),
            Self::Reproduce(args) => args.prepare(context),
            Self::Populate(args) => args.prepare(context),
            Self::Adjectives(args) => args.prepare(context),
            Self::Explore(args) => args.prepare(context),
            Self::Completions(_) | Self::Man(_) => crate::bail!("this command makes no report"),
        }
    }

    fn writes_files(&self) -> bool {
        !matches!(self, Self::List(_) | Self::Init(_) | Self::Populate(populate::Args { print_design: true, .. }))
    }
}
