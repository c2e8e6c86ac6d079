//! `pcgkit init`.

mod starters;

use std::path::{Path, PathBuf};

use clap::builder::EnumValueParser;
use pcgkit_core::{bail_option, words};

use self::starters::{Language, Starter};
use crate::Result;
use crate::io::write;
use crate::report::Report;
use crate::runner::{CommandOptions, Context, FromArguments, Job, Recording};
use crate::source::settings::shell_word;

const EXAMPLES: &str = "\
Examples:
  pcgkit init --lang python && pcgkit smoothness mine
  pcgkit init --lang gdscript tools/pcgkit";

/// Write a small generator in your language, and a pcgkit.toml that names it
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// The folder to write to [default: the current one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The generator's language
    #[arg(long, value_name = "LANGUAGE", default_value = "python", ignore_case = true)]
    #[arg(value_parser = EnumValueParser::<Language>::new())]
    lang: Language,
}

impl CommandOptions for Options {
    const NAME: &str = "init";
    const HAS_FIGURES: bool = false;
    const RECORDING: Recording = Recording::Never;

    fn writes_report(&self) -> bool {
        false
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let folder = self.folder.or(context.named_out.clone()).unwrap_or_default();
        let starter = self.lang.starter();
        let mut files = Vec::new();
        for (name, text) in [starter.generator].into_iter().chain(starter.project) {
            files.push((folder.join(name), text.to_owned()));
        }
        let config = format!("version = 1\n\n[sources.mine]\nsource = \"exec:{}\"\n", starter.exec);
        files.push((folder.join("pcgkit.toml"), config));

        let taken = files.iter().filter(|(path, text)| path.symlink_metadata().is_ok() && !write::holds(path, text));
        let taken = words::list(taken.map(|(path, _)| format!("`{}`", path.display())));
        if !taken.is_empty() {
            bail_option!(
                "folder",
                "nothing was written, so as not to overwrite {taken}; name another folder, as in `pcgkit init new/`"
            );
        }
        Ok(Box::new(move || report(&folder, &starter, files)))
    }
}

fn report(folder: &Path, starter: &Starter, files: Vec<(PathBuf, String)>) -> Result<Report> {
    let names: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
    let mut report =
        Report::new(&serde_json::json!({ "files": names, "source": "mine", "build": starter.build }), &[])?;
    report.new_files = files;

    let mut steps = Vec::new();
    if !folder.as_os_str().is_empty() {
        steps.push(format!("cd {}", shell_word(&folder.to_string_lossy())));
    }
    if let Some(build) = starter.build {
        steps.push(build.into());
    }
    steps.push("pcgkit generate mine".into());
    steps.push("pcgkit smoothness mine --param fill --metric density".into());
    let (generator_name, _) = starter.generator;
    report.say(format!("Wrote {}. Try it, and then put your own code in {generator_name}:", words::list(&names)));
    report.say(steps.iter().map(|step| format!("  {step}\n")).collect::<String>());
    if let Some(note) = starter.note {
        report.say(note);
    }
    Ok(report)
}
