//! What the terminal shows while a command runs: notes, and a progress bar once the work has proved long.

use std::io::IsTerminal;
use std::sync::{Arc, Once};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::output;
use crate::Result;
use crate::runner::Observer;
use crate::sample::Progress;

const PATIENCE: Duration = Duration::from_millis(400);

pub(super) struct Terminal {
    is_quiet: bool,
    bar: Option<Arc<Bar>>,
}

impl Terminal {
    pub fn new(is_quiet: bool) -> Self {
        let shows_bar = !is_quiet && std::io::stderr().is_terminal();
        Self { is_quiet, bar: if shows_bar { Some(Arc::new(Bar::hidden())) } else { None } }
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

    fn progress(&self) -> Option<Arc<dyn Progress>> {
        Some(self.bar.clone()?)
    }

    fn sampling_ended(&self) {
        if let Some(bar) = &self.bar {
            bar.bar.finish_and_clear();
        }
    }
}

struct Bar {
    bar: ProgressBar,
    reveal: Once,
}

impl Bar {
    fn hidden() -> Self {
        let style = ProgressStyle::with_template("{bar:40} {human_pos} of {human_len} samples, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden());
        Self { bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())), reveal: Once::new() }
    }
}

impl Progress for Bar {
    fn expect(&self, samples: usize) {
        self.bar.inc_length(samples as u64);
    }

    fn advance(&self, samples: usize) -> Result<()> {
        if self.bar.elapsed() > PATIENCE {
            self.reveal.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        self.bar.inc(samples as u64);
        Ok(())
    }
}
