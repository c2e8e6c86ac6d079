//! The whole program, for pcgkit's own `main` and for a user's.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches};

use super::folder::Start;
use super::inputs::Invocation;
use super::{Cli, Command, Context, output};
use crate::io::write;
use crate::source::catch_panic;
use crate::study::Earlier;
use crate::{Error, Generator, Metric, Registry, Result, bail};

const MISSED: u8 = 1;
const FAILED: u8 = 2;

/// The command line, with any generators and metrics of your own.
#[derive(Debug, Clone)]
pub struct App {
    registry: Registry,
}

impl From<Registry> for App {
    fn from(registry: Registry) -> Self {
        Self { registry }
    }
}

impl App {
    /// The `pcgkit` program as it is shipped.
    pub fn builtin() -> Self {
        Registry::builtin().into()
    }

    /// Adds a generator under this name.
    #[must_use]
    pub fn generator<G: Generator>(self, name: &str) -> Self {
        self.registry.generator::<G>(name).into()
    }

    /// Adds a metric, which applies to every source of its content.
    #[must_use]
    pub fn metric(self, metric: impl Metric) -> Self {
        self.registry.metric(metric).into()
    }

    /// Runs the command that this process was given.
    #[must_use = "return it from `main`"]
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os())
    }

    /// Runs a command line, whose first word is the program's name.
    #[must_use = "it tells whether the command failed"]
    pub fn run_with(self, words: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let mut definition = Cli::command();
        let matches =
            match definition.try_get_matches_from_mut(words.into_iter().map(Into::into).collect::<Vec<OsString>>()) {
                Ok(matches) => matches,
                Err(error) => {
                    _ = error.print();
                    return if error.use_stderr() { FAILED.into() } else { ExitCode::SUCCESS };
                }
            };
        match self.in_pool(&definition, &matches) {
            Ok(true) => ExitCode::SUCCESS,
            Ok(false) => MISSED.into(),
            Err(error) => {
                output::tell("error", &error.to_string());
                FAILED.into()
            }
        }
    }

    fn in_pool(&self, definition: &clap::Command, matches: &ArgMatches) -> Result<bool> {
        let cli = Cli::from_arg_matches(matches).map_err(Error::new)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.output.threads.unwrap_or(0).into());
        let pool =
            pool.stack_size(8 << 20).build().map_err(|error| Error::new(error).context("cannot start the threads"))?;
        let outcome = pool.install(|| catch_panic(|| Ok(self.execute(cli, Invocation::of(definition, matches)))));
        outcome.unwrap_or_else(|failure| bail!("this is a fault in pcgkit, please report it: {}", failure.message))
    }

    /// Returns whether all checks and targets were met.
    fn execute(&self, Cli { command, output, store }: Cli, invocation: Invocation) -> Result<bool> {
        if let Command::Completions(args) = command {
            return output::print(&args.script()).map(|()| true);
        }
        output.format.iter().try_for_each(|format| format.check())?;
        let (start, folder) = (Start::here(), output.out.clone().unwrap_or_else(|| invocation.default_folder()));
        if let Command::Man(args) = command {
            let list = output::list_files(&folder, &args.write(&folder)?);
            return output::print(if output.quiet { "" } else { &list }).map(|()| true);
        }
        let earlier = if let Command::Run(args) = &command { args.earlier()? } else { None };
        let (command, invocation) = earlier.as_ref().map_or(Ok((command, invocation)), Earlier::command)?;
        let folder = command.writes_files().then_some(folder);
        let mut registry = self.registry.clone();
        registry.refuses_programs = earlier.as_ref().is_some_and(|earlier| !earlier.allow_exec);
        let mut context = Context::new(&registry, output.quiet);
        context.asked_by(&invocation);
        context.store = store.open(&invocation)?;
        context.folder = folder.clone().unwrap_or_default();
        let job = command.prepare(&mut context)?;
        if store.shard.is_some() {
            return super::store::run_shard(job, context, &output).map(|()| true);
        }
        let folder = folder.map(|folder| start.path(folder));
        start.note().filter(|_| !output.quiet).inspect(|note| output::tell("note", note));
        folder.as_deref().map_or(Ok(()), write::check_writable)?;

        let mut report = job()?;
        let kept = context.store.clone();
        report.warnings.splice(0..0, context.finish());
        kept.map_or(Ok(()), |kept| super::store::close(&kept, &output))?;
        invocation.sign(&mut report);
        earlier.inspect(|earlier| earlier.compare(&mut report));
        output::deliver(&report, folder.as_deref(), &output)?;
        Ok(report.passed)
    }
}
