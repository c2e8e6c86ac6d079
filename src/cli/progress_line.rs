//! Progress on stderr: a line that is redrawn on a terminal, and elsewhere a new line now and then.
//!
//! A thread of its own looks at the run, so the line goes on while the work is stuck. There is one stderr, and so one
//! line for the whole process.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::lock::lock;
use crate::progress::{Forecaster, Outlook, Progress};
use crate::report::terminal_safe;

const TICK: Duration = Duration::from_millis(100);
/// A shorter run shows nothing on a terminal.
const FIRST_BAR: Duration = Duration::from_millis(500);
/// A shorter run leaves nothing in a log.
const FIRST_LINE: Duration = Duration::from_secs(3);
/// Between these bounds, the next line of a log comes when the run is half as old again.
const SHORTEST_GAP: Duration = Duration::from_secs(5);
const LONGEST_GAP: Duration = Duration::from_secs(60);
const BAR_STEPS: u64 = 1000;

static SHOWN: Mutex<Option<Shown>> = Mutex::new(None);

struct Shown {
    bar: Option<ProgressBar>,
    /// Dropping it ends the thread.
    _running: Sender<()>,
}

/// Shows how `progress` goes, until [`end`].
pub(super) fn start(progress: Progress) {
    let (running, ended) = mpsc::channel();
    *lock(&SHOWN) = Some(Shown { bar: None, _running: running });
    // Without the thread there is no line, which is no reason to stop the run.
    _ = std::thread::Builder::new().spawn(move || follow(&progress, &ended));
}

/// Removes the line for good.
pub(super) fn end() {
    if let Some(Shown { bar: Some(bar), .. }) = lock(&SHOWN).take() {
        bar.finish_and_clear();
    }
}

/// Lets `print` write to stderr without running into the line.
pub(super) fn make_way_for(print: impl FnOnce()) {
    match &*lock(&SHOWN) {
        Some(Shown { bar: Some(bar), .. }) => bar.suspend(print),
        _ => print(),
    }
}

fn follow(progress: &Progress, ended: &Receiver<()>) {
    let started = Instant::now();
    let mut forecaster = Forecaster::default();
    // A terminal that cannot move its cursor is treated as a log.
    let can_redraw = io::stderr().is_terminal() && !ProgressDrawTarget::stderr().is_hidden();
    let mut next_line = FIRST_LINE;
    let mut has_told_of_length = false;
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        let elapsed = started.elapsed();
        let Some(outlook) = forecaster.look(&progress.stages(), elapsed) else { continue };
        if !has_told_of_length && let Some(note) = outlook.note_on_long_run() {
            super::output::tell("note", &note);
            has_told_of_length = true;
        }
        let Some(shown) = &mut *lock(&SHOWN) else { return };
        if can_redraw && elapsed >= FIRST_BAR {
            draw(shown.bar.get_or_insert_with(|| ProgressBar::new(BAR_STEPS)), &outlook);
        } else if !can_redraw && elapsed >= next_line {
            _ = writeln!(io::stderr(), "progress: {}", terminal_safe(&outlook.to_string()));
            next_line = elapsed + (elapsed / 2).clamp(SHORTEST_GAP, LONGEST_GAP);
        }
    }
}

/// The figures have a row to themselves, so that a long name cannot push the estimate out of sight.
fn draw(bar: &ProgressBar, outlook: &Outlook) {
    let template = if outlook.share().is_some() { "{bar:30} {prefix}\n{msg}" } else { "{prefix}: {msg}" };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_prefix(terminal_safe(&outlook.activity()).to_string());
    bar.set_message(outlook.figures());
    bar.set_position((outlook.share().unwrap_or(0.0) * BAR_STEPS as f64) as u64);
}
