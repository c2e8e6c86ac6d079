//! The whole program, for pcgkit's own `main` and for a user's.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{ArgMatches, FromArgMatches};

use super::interrupt::{self, FinishedSamples, Resumable, Watch};
use super::parser::{self, Request};
use super::terminal::Terminal;
use super::verdicts::EarlierVerdict;
use super::{man, output, progress_line};
use crate::io::inputs::Inputs;
use crate::io::write;
use crate::runner::{Arguments, Observer, Run, RunOptions, RunSettings, in_pool};
use crate::sample::Rescue;
use crate::{Error, Generator, Metric, Registry, Result};

/// The exit status if a check failed or a target was missed.
const MISSED: u8 = 1;
/// The exit status of any error.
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

    /// Runs the command that this process was given. On Unix it takes over Ctrl-C and SIGTERM, which then keep the
    /// finished samples before they end the process.
    #[must_use = "return it from `main`"]
    pub fn run(self) -> ExitCode {
        self.run_as_process(std::env::args_os().collect())
    }

    pub(crate) fn run_as_process(self, words: Vec<OsString>) -> ExitCode {
        if let Err(error) = interrupt::listen() {
            output::tell("warning", &format!("Ctrl-C will not keep the finished samples: {error}"));
        }
        self.run_with(words)
    }

    /// Runs a command line, whose first word is the program's name. It installs no signal handler.
    #[must_use = "it tells whether the command failed"]
    pub fn run_with(self, words: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let words: Vec<OsString> = words.into_iter().map(Into::into).collect();
        let matches = match parser::grammar().try_get_matches_from(&words) {
            Ok(matches) => matches,
            Err(error) => {
                _ = error.print();
                if error.use_stderr() && has_unquoted_program(&words) {
                    output::tell("note", "a program and its arguments need quotes, as in 'exec:python3 generator.py'");
                }
                if error.use_stderr()
                    && let Some(verdict) = EarlierVerdict::of_mistaken(&words)
                {
                    verdict.withdraw_after_error(&words);
                }
                return if error.use_stderr() { FAILED.into() } else { ExitCode::SUCCESS };
            }
        };
        let mut verdict = None;
        let outcome = self.execute(&matches, &words, &mut verdict);
        progress_line::end();
        outcome.unwrap_or_else(|error| {
            output::tell("error", &error.to_string());
            if let Some(verdict) = verdict {
                verdict.withdraw_after_error(&words);
            }
            FAILED.into()
        })
    }

    /// `verdict` holds that of an earlier check for as long as this run has not written its own.
    fn execute(
        &self,
        matches: &ArgMatches,
        words: &[OsString],
        verdict: &mut Option<EarlierVerdict>,
    ) -> Result<ExitCode> {
        let options = RunOptions::from_arg_matches(matches).map_err(Error::new)?;
        in_pool(options.output.threads.map(usize::from), || {
            match parser::request(matches)? {
                Request::Command(arguments) => return self.run_command(arguments, &options, words, verdict),
                Request::Completions(completions) => output::print(&completions.script())?,
                Request::Man => man::write_pages(&options.output)?,
            }
            Ok(ExitCode::SUCCESS)
        })
    }

    fn run_command(
        &self,
        arguments: Arguments,
        options: &RunOptions,
        words: &[OsString],
        verdict: &mut Option<EarlierVerdict>,
    ) -> Result<ExitCode> {
        let inputs = Arc::new(Inputs::default());
        if options.store.shard.is_none() {
            *verdict = EarlierVerdict::of(&arguments, options.output.out.as_deref(), inputs.clone());
        }
        let mut folder = options.output.out.clone().unwrap_or_else(|| arguments.default_folder());
        let terminal = Arc::new(Terminal::new(options.output.quiet));
        let rescue = Arc::new(Rescue::default());
        let settings = RunSettings {
            observer: terminal.clone(),
            out: Some(folder.clone()),
            formats: options.output.format.clone(),
            named_out: options.output.out.clone(),
            inputs,
            store: options.store.store.clone(),
            shard: options.store.shard,
            rescue: if options.store.store.is_none() { Some(rescue.clone()) } else { None },
        };
        let run = Run::prepare(&self.registry, arguments, settings)?;
        let samples = match (run.store(), &options.store.store) {
            (Some(store), Some(named)) => FinishedSamples::Stored { store, folder: named.clone() },
            _ => FinishedSamples::Held { rescue, out: folder.clone() },
        };
        let _watch = Watch::over(Resumable { words: words.into(), progress: terminal.progress(), samples });
        if options.store.shard.is_some() {
            let warnings = run.finish_shard(|warning| output::tell("warning", warning))?;
            output::check_strict(warnings, &options.output)?;
            return Ok(ExitCode::SUCCESS);
        }
        if let Some(start) = run.paths_start_in().filter(|start| !is_current_folder(start)) {
            terminal.note(&format!("paths and replay commands start in `{}`", start.display()));
            // The files written must not be mistaken for such paths.
            folder = std::env::current_dir()?.join(folder);
        }
        let folder = if run.writes_report() { Some(folder) } else { None };
        if let Some(folder) = &folder {
            write::check_writable(folder)?;
        }
        if let Some(verdict) = verdict {
            verdict.withdraw_before_work();
        }
        let report = run.finish()?;
        let written = output::save(&report, folder.as_deref(), &options.output, &terminal.progress())?;
        *verdict = None;
        output::show(&report, folder.as_deref(), &written, &options.output)?;
        Ok(if report.passed { ExitCode::SUCCESS } else { MISSED.into() })
    }
}

fn is_current_folder(folder: &Path) -> bool {
    folder.canonicalize().ok() == Path::new(".").canonicalize().ok()
}

/// Whether a word names a program, and the shell has cut off its arguments.
fn has_unquoted_program(words: &[OsString]) -> bool {
    let is_cut_off =
        |word: &str| ["exec:", "run:"].iter().any(|prefix| word.starts_with(prefix)) && !word.contains(' ');
    words.iter().filter_map(|word| word.to_str()).any(is_cut_off)
}
