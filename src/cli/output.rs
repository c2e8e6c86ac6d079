//! Handing a report to the user: files, the terminal and warnings.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pcgkit_core::words;

use super::progress_line;
use crate::io::write::Saved;
use crate::progress::Progress;
use crate::report::{Report, terminal_safe};
use crate::runner::OutputOptions;
use crate::{Result, bail};

const MOST_FILES_NAMED: usize = 12;

/// Tells the warnings, and writes the files, if there is a folder for them. Returns their paths.
pub(super) fn save(
    report: &Report,
    folder: Option<&Path>,
    options: &OutputOptions,
    progress: &Progress,
) -> Result<Vec<PathBuf>> {
    for warning in &report.warnings {
        tell("warning", warning);
    }
    let Saved { written, notes } = match folder {
        Some(folder) => report.write_with(folder, &options.format, progress)?,
        None => report.write_elsewhere()?,
    };
    tell_what_saving_did(&notes);
    Ok(written)
}

/// Prints the summary or the JSON of a report that has been saved.
pub(super) fn show(report: &Report, folder: Option<&Path>, written: &[PathBuf], options: &OutputOptions) -> Result<()> {
    if let Some(document) = &report.document {
        print(document)?;
    } else if options.json {
        print(&report.json())?;
    } else if !options.quiet {
        let mut blocks: Vec<String> = report.summary.iter().map(ToString::to_string).collect();
        if let Some(folder) = folder
            && !written.is_empty()
        {
            blocks.push(list_files(folder, written));
        }
        print(&terminal_safe(&blocks.join("\n")))?;
    }
    check_strict(report.warnings.len(), options)
}

/// Even a user who has asked for quiet must hear where a file has gone.
pub(super) fn tell_what_saving_did(notes: &[String]) {
    for note in notes {
        tell("note", note);
    }
}

pub(super) fn check_strict(warnings: usize, options: &OutputOptions) -> Result<()> {
    if options.strict && warnings > 0 {
        bail!("{}, and --strict makes that an error", words::count(warnings, "warning"));
    }
    Ok(())
}

pub(super) fn list_files(folder: &Path, written: &[PathBuf]) -> String {
    let shown = if written.len() > MOST_FILES_NAMED { MOST_FILES_NAMED / 2 } else { written.len() };
    let mut text: String = written[..shown].iter().map(|path| format!("  {}\n", path.display())).collect();
    if shown < written.len() {
        text += &format!("  and {} more in {}\n", words::thousands(written.len() - shown), folder.display());
    }
    format!("Wrote\n{text}")
}

/// Prints to stdout, which ends the showing of progress. A reader that has gone away, as `head` does, is no error.
pub(super) fn print(text: &str) -> Result<()> {
    progress_line::end();
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => bail!("cannot write to stdout: {error}"),
        _ => Ok(()),
    }
}

/// Prints an error, a warning or a note to stderr.
pub(super) fn tell(kind: &str, message: &str) {
    progress_line::make_way_for(|| _ = writeln!(io::stderr(), "{kind}: {}", terminal_safe(message)));
}
