//! Generators and metrics that are other programs.
//!
//! `exec:` and `run:` differ only in how a request reaches the program, which is a [`made::Maker`]. From there
//! on they are one [`producer::External`].

mod exec;
mod fault;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzzing;
mod made;
mod metric;
mod open;
mod process;
mod producer;
mod protocol;
mod run;
mod template;
mod tiles;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use metric::ExternalMetrics;
pub(crate) use open::is_program;
pub(crate) use process::split_words;
pub(crate) use protocol::check_metric_name;
pub(crate) use template::declared_param;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
