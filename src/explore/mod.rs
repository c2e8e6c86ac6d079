//! The live page: a server on loopback that answers a browser with the commands of the command line.
//!
//! All that names a program or a path comes from the command line, and is opened as a [`session::Session`]: once at the
//! start, and again after each edit. A request can only choose among the session's parameters, metrics and presets,
//! and give numbers and words.

mod api;
mod assets;
mod call;
mod gate;
mod options;
mod server;
mod session;
mod snapshot;
mod versions;
mod watch;

pub(crate) use options::Options;
pub(crate) use server::serve;
pub(crate) use versions::Versions;
