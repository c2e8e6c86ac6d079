//! Ctrl-C and SIGTERM: the finished samples are kept, the temporary files go, and the user learns how to go on.
//!
//! A thread of its own does all that while the others are still at work, so a stuck generator cannot hold it up. The
//! process then dies of the signal, since only that tells a shell to stop its script too.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use pcgkit_core::words;

use super::{output, progress_line};
use crate::Result;
use crate::io::settings::shell_word;
use crate::io::temporary;
use crate::lock::lock;
use crate::progress::{Progress, Unit};
use crate::sample::{Rescue, Store};

/// The folder for the samples of an interrupted run, in its output folder.
const STORE_NAME: &str = "pcgkit-store";

static RUNNING: Mutex<Option<Resumable>> = Mutex::new(None);

static RESCUE: Mutex<Option<Box<Rescuer>>> = Mutex::new(None);

/// Saves some work, and says what became of it if there was any.
type Rescuer = dyn Fn() -> Result<Option<String>> + Send;

/// Lets a signal save other work than samples.
pub(super) fn before_ending(rescue: impl Fn() -> Result<Option<String>> + Send + 'static) {
    *lock(&RESCUE) = Some(Box::new(rescue));
}

/// What it takes to go on with a run.
pub(super) struct Resumable {
    /// The words of the command line, from the program's name on.
    pub words: Vec<OsString>,
    pub progress: Progress,
    pub samples: FinishedSamples,
}

pub(super) enum FinishedSamples {
    /// In the folder that `--store` names.
    Stored { store: Arc<Store>, folder: PathBuf },
    /// In memory, for a new store in the output folder.
    Held { rescue: Arc<Rescue>, out: PathBuf },
}

/// While it lives, a signal keeps the samples of its run.
pub(super) struct Watch;

impl Watch {
    pub fn over(run: Resumable) -> Self {
        *lock(&RUNNING) = Some(run);
        Self
    }
}

impl Drop for Watch {
    /// If a signal is being handled, this waits for the process to die of it.
    fn drop(&mut self) {
        let run = lock(&RUNNING).take();
        drop(run);
    }
}

/// Handles the signals from now until the process ends.
#[cfg(unix)]
pub(super) fn listen() -> Result<()> {
    use std::time::{Duration, Instant};

    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    /// `timeout` and others send their signal twice. Only a later one is a user's who will not wait.
    const ECHO_TIME: Duration = Duration::from_secs(1);

    // A file that outgrows `ulimit -f` would kill the process. With any handler it is an error, as a full disk is.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        let Some(first) = signals.forever().next() else { return };
        let received = Instant::now();
        let winding_up = std::thread::Builder::new().spawn(move || wind_up(|| _ = emulate_default_handler(first)));
        if winding_up.is_ok() {
            signals.forever().find(|_| received.elapsed() > ECHO_TIME);
        }
        _ = emulate_default_handler(first);
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub(super) fn listen() -> Result<()> {
    Ok(())
}

#[cfg_attr(not(unix), expect(dead_code, reason = "signals are handled only on Unix"))]
fn wind_up(die: impl FnOnce()) {
    let running = lock(&RUNNING);
    progress_line::end();
    if let Some(rescue) = &*lock(&RESCUE) {
        match rescue() {
            Ok(Some(outcome)) => output::tell("interrupted", &outcome),
            Ok(None) => {}
            Err(error) => output::tell("error", &error.to_string()),
        }
    } else if let Some(run) = &*running {
        match run.keep_samples() {
            Ok(Some(outcome)) => output::tell("interrupted", &outcome),
            Ok(None) => {}
            Err(error) => output::tell("error", &format!("the finished samples could not be kept: {error}")),
        }
    }
    temporary::remove_all();
    die();
}

impl Resumable {
    /// Makes the samples last, and says what became of them, if there are any.
    fn keep_samples(&self) -> Result<Option<String>> {
        match &self.samples {
            FinishedSamples::Stored { store, folder } if store.holds_samples() => {
                store.sync()?;
                let command = command_line(&self.words);
                let folder = folder.display();
                Ok(Some(format!("the finished samples are in `{folder}`. To go on from them, run\n  {command}")))
            }
            FinishedSamples::Held { rescue, out } if rescue.samples() > 0 => {
                let folder = unused_folder(out);
                let samples = words::count(rescue.save(&folder)?, "finished sample");
                let command = command_line(&with_store(&self.words, &folder));
                Ok(Some(format!("kept {samples} in `{}`. To go on from there, run\n  {command}", folder.display())))
            }
            _ if !self.has_made_samples() => Ok(None),
            FinishedSamples::Held { rescue, .. } if rescue.has_seen_measurements() => {
                Ok(Some("the samples were too quick to be worth keeping; --store DIR keeps all of them".into()))
            }
            _ => Ok(Some("nothing is kept: a store holds measurements, and this run needed the content".into())),
        }
    }

    fn has_made_samples(&self) -> bool {
        self.progress.stages().iter().any(|stage| stage.unit == Unit::SAMPLES && stage.done > 0)
    }
}

/// An earlier run's store may hold the samples of a generator that has changed since, so it is not added to.
fn unused_folder(out: &Path) -> PathBuf {
    let mut folder = out.join(STORE_NAME);
    let mut number = 1;
    while folder.symlink_metadata().is_ok() {
        number += 1;
        folder = out.join(format!("{STORE_NAME}-{number}"));
    }
    folder
}

fn with_store(words: &[OsString], folder: &Path) -> Vec<OsString> {
    // After `--` it would be taken for a source.
    let place = words.iter().position(|word| word == "--").unwrap_or(words.len());
    [&words[..place], &["--store".into(), folder.into()], &words[place..]].concat()
}

fn command_line(words: &[OsString]) -> String {
    words.iter().map(|word| shell_word(&word.to_string_lossy())).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_store_is_named_where_it_is_still_an_option() {
        let words = ["pcgkit", "measure", "--", "exec:./my worker"].map(OsString::from);
        let line = command_line(&with_store(&words, "my out/s".as_ref()));
        assert_eq!(line, "pcgkit measure --store 'my out/s' -- 'exec:./my worker'");
    }
}
