//! How a program has behaved so far, in all its processes.

use std::sync::OnceLock;

use super::hangs::Hangs;
use super::process::Program;
use super::retries::Retries;
use crate::ParamSpec;
use crate::kinds::read::Readable;

pub struct Conduct {
    name: String,
    pub hangs: Hangs,
    pub retries: Retries,
    /// The kind of its first sample, as which doubtful output is read from then on.
    pub kind: OnceLock<Readable>,
}

impl Conduct {
    pub fn new(program: &Program, params: &[ParamSpec]) -> Self {
        Self {
            name: program.name.clone(),
            hangs: Hangs::new(program, params),
            retries: Retries::default(),
            kind: OnceLock::new(),
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.retries.warning(&self.name).into_iter().chain(self.hangs.warnings()).collect()
    }
}
