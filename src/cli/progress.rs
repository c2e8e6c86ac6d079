//! The progress bar, which appears only on a terminal and only once the work has proved long.

use std::io::IsTerminal;
use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::Result;
use crate::sample::Progress;

const PATIENCE: Duration = Duration::from_millis(400);

pub(crate) struct Bar {
    bar: ProgressBar,
    reveal: Once,
}

impl Bar {
    pub fn on_terminal() -> Option<Self> {
        let style = ProgressStyle::with_template("{bar:40} {human_pos} of {human_len} samples, {eta} left").ok()?;
        let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden()).with_style(style);
        std::io::stderr().is_terminal().then_some(Self { bar, reveal: Once::new() })
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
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
