//! Taking away the verdict of an earlier `check`, so that CI never publishes it for a run that gave none.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::output;
use super::parser::{self, Request};
use crate::commands::check::{self, VERDICT_FILES};
use crate::commands::run::{self, saved_report_in};
use crate::io::inputs::{Inputs, Role};
use crate::io::write::{self, Withdrawn};
use crate::io::{BaseFolder, paths};
use crate::runner::{Arguments, CommandOptions};

/// What an earlier run of a `check`, or of a study with checks, may have left in the output folder.
pub(super) struct EarlierVerdict {
    arguments: Arguments,
    folder: PathBuf,
    inputs: Arc<Inputs>,
}

impl EarlierVerdict {
    /// `None` if the command gives no verdict. `inputs` are those of the run, which are spared.
    pub fn of(arguments: &Arguments, out: Option<&Path>, inputs: Arc<Inputs>) -> Option<Self> {
        if ![check::Options::NAME, run::Options::NAME].contains(&arguments.definition.name) {
            return None;
        }
        let folder = out.map_or_else(|| arguments.default_folder(), Path::to_owned);
        Some(Self { arguments: arguments.clone(), folder, inputs })
    }

    /// As [`Self::of`], for a command line that has a mistake in it.
    pub fn of_mistaken(words: &[OsString]) -> Option<Self> {
        let matches = parser::grammar().ignore_errors(true).try_get_matches_from(words).ok()?;
        let Request::Command(arguments) = parser::request(&matches).ok()? else { return None };
        // The parser stops at the mistake, which may come before `--out`.
        let after_flag = words.iter().skip_while(|word| *word != "--out").nth(1).map(Path::new);
        let joined = words.iter().find_map(|word| word.to_str()?.strip_prefix("--out=")).map(Path::new);
        Self::of(&arguments, after_flag.or(joined), Arc::default())
    }

    /// A run that is killed can do nothing afterwards.
    pub fn withdraw_before_work(&self) {
        self.withdraw(self.arguments.definition.name, is_verdict, &[]);
    }

    /// After an error. Of a `check` all files go, and of a study those that CI reads.
    pub fn withdraw_after_error(&self, words: &[OsString]) {
        // The run may have ended before it read the files that it names.
        for word in words {
            let word = word.to_string_lossy();
            for text in [&*word].into_iter().chain(word.split([':', '=']).map(str::trim)) {
                for path in paths::expand(text.as_ref(), &BaseFolder::default()).unwrap_or_default() {
                    self.inputs.add(path, Role::Other);
                }
            }
        }
        let repeated = saved_report_in(&self.arguments, &BaseFolder::default()).ok().flatten();
        let command = repeated.as_ref().map_or(self.arguments.definition.name, |report| &report.command);
        let removal = if command == check::Options::NAME {
            self.withdraw(command, |_| true, &VERDICT_FILES)
        } else {
            self.withdraw(command, is_verdict, &[])
        };
        output::tell_what_saving_did(removal.as_slice());
    }

    /// Tells what it has kept, and returns the note on what it has removed.
    fn withdraw(&self, command: &str, is_stale: fn(&str) -> bool, in_any_case: &[&str]) -> Option<String> {
        match write::withdraw(&self.folder, command, is_stale, in_any_case, &self.inputs) {
            Ok(Withdrawn { kept, removed }) => {
                output::tell_what_saving_did(&kept);
                removed
            }
            Err(error) => {
                output::tell("warning", &format!("the verdict of an earlier check may still be there: {error}"));
                None
            }
        }
    }
}

fn is_verdict(name: &str) -> bool {
    VERDICT_FILES.iter().any(|verdict| Path::new(name).ends_with(verdict))
}
