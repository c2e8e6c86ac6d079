//! What the terminal shows while a command runs: notes, and progress once the work has proved long.

use super::{output, progress_line};
use crate::progress::{Progress, Watcher};
use crate::runner::Observer;

pub(super) struct Terminal {
    is_quiet: bool,
    progress: Progress,
}

impl Terminal {
    pub fn new(is_quiet: bool) -> Self {
        let progress = Progress::new(UrgentNotes);
        if !is_quiet {
            progress_line::start(progress.clone());
        }
        Self { is_quiet, progress }
    }
}

impl Observer for Terminal {
    fn note(&self, text: &str) {
        if !self.is_quiet {
            output::tell("note", text);
        }
    }

    fn urgent_note(&self, text: &str) {
        output::tell("note", text);
    }

    fn progress(&self) -> Progress {
        self.progress.clone()
    }
}

struct UrgentNotes;

impl Watcher for UrgentNotes {
    fn urgent_note(&self, text: &str) {
        output::tell("note", text);
    }
}
