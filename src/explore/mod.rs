//! The live page: a server on loopback that answers a browser with the commands of the command line.
//!
//! All that names a program or a path is fixed in the [`session::Session`] before the server starts. A request can only
//! choose among the session's parameters, metrics and presets, and give numbers and words.

mod api;
mod assets;
mod call;
mod gate;
mod options;
mod server;
mod session;

pub(crate) use options::Options;
pub(crate) use server::serve;
