//! The door for a host language. Only the package in `python/` uses it, and it may change in any release.
//!
//! A run has threads of its own, and never calls the host. It posts what it needs of the user's functions, and the
//! host's own thread fetches each request, answers it and waits for the next. So those functions run one at a time and
//! where the user called from, as code with global random state expects, and Ctrl-C reaches them as it would anywhere.

mod columns;
mod content;
mod declarations;
mod functions;
mod jobs;
mod session;

use std::ffi::OsString;
use std::process::ExitCode;

pub use self::declarations::commands;
pub use self::session::{Event, Output, Session};
use crate::App;
pub use crate::io::lent::Buffer;

/// Runs a command line as the `pcgkit` program does, and returns its exit status.
pub fn command_line(words: Vec<OsString>) -> u8 {
    let status = App::builtin().run_as_process(words);
    (0..u8::MAX).find(|&code| status == ExitCode::from(code)).unwrap_or(u8::MAX)
}
