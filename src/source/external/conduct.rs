//! How a program has behaved so far, in all its processes.

use super::hangs::Hangs;
use super::process::Program;
use super::retries::Retries;
use crate::ParamSpec;

pub struct Conduct {
    name: String,
    pub hangs: Hangs,
    pub retries: Retries,
}

impl Conduct {
    pub fn new(program: &Program, params: &[ParamSpec]) -> Self {
        Self { name: program.name.clone(), hangs: Hangs::new(program, params), retries: Retries::default() }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.retries.warning(&self.name).into_iter().chain(self.hangs.warnings()).collect()
    }
}
