//! Stopping the reading of many files before memory runs out. What they hold is known only once they are read.

use std::sync::Mutex;

use pcgkit_core::words;

use crate::lock::lock;
use crate::{Error, Result, memory};

/// What a level takes besides its tiles, from its reading to its end.
const BYTES_PER_LEVEL: usize = 320;
/// Memory is looked at whenever the corpus has grown by this much.
const STEP: usize = 32 << 20;

#[derive(Default)]
pub(super) struct Room(Mutex<Taken>);

#[derive(Default)]
struct Taken {
    levels: usize,
    bytes: usize,
    bytes_when_checked: usize,
    refusal: Option<Error>,
}

impl Room {
    /// Counts the levels of one more file.
    pub fn add(&self, levels: usize, cells: usize) {
        let taken = &mut *lock(&self.0);
        taken.levels += levels;
        taken.bytes += levels * BYTES_PER_LEVEL + cells;
    }

    /// Refuses to read another file, if there is no room to finish those so far and to take another step.
    pub fn check(&self) -> Result<()> {
        let taken = &mut *lock(&self.0);
        if taken.bytes > taken.bytes_when_checked + STEP {
            taken.bytes_when_checked = taken.bytes;
            if let Err(shortfall) = memory::check((taken.bytes / 2 + 2 * STEP) as f64) {
                let levels = words::count(taken.levels, "level");
                let message = format!("after {levels}, going on would need {shortfall}. Read a part at a time");
                taken.refusal = Some(message.into());
            }
        }
        match &taken.refusal {
            Some(refusal) => Err(refusal.clone()),
            None => Ok(()),
        }
    }
}
