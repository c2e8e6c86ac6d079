//! Generators and metrics that are other programs.
//!
//! `exec:` and `run:` differ only in how a request reaches the program, which is a [`made::Maker`]. From there
//! on they are one [`producer::External`].

mod conduct;
mod exception;
mod exec;
mod fault;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzzing;
mod hangs;
mod hosted;
mod made;
mod metric;
mod open;
mod process;
mod producer;
mod protocol;
mod retries;
mod run;
mod sample;
mod template;
mod trial;

pub(crate) use hosted::{Caller, FunctionDeclaration, HostedGenerator};
pub(crate) use made::Opaque;
pub(crate) use metric::ExternalMetrics;

pub(crate) use crate::io::command::is_program;
