//! A command between its checks and its report.

use std::collections::HashSet;

use super::time_bound::TimeBound;
use super::{Arguments, Job, Sharding};
use crate::commands::shared::filter::Filter;
use crate::io::BaseFolder;
use crate::report::Report;
use crate::{Result, Source};

/// A command that has found nothing to refuse.
pub(crate) struct Prepared {
    pub arguments: Arguments,
    pub sharding: Sharding,
    pub(super) job: Job,
    /// It runs the command in place of the job.
    pub(super) bound: Option<Box<TimeBound>>,
    pub(super) sources: Vec<Source>,
    pub(super) filters: Vec<Filter>,
    pub(super) warnings: Vec<String>,
    pub(super) base: BaseFolder,
}

/// What a command gave.
pub(crate) struct Finished {
    pub report: Report,
    /// What its sources have to say, which is not yet among the report's warnings.
    pub source_warnings: Vec<String>,
}

impl Prepared {
    /// Runs the job, and records in its report how it was asked for.
    pub fn run(self) -> Result<Finished> {
        if let Some(bound) = self.bound {
            return bound.run();
        }
        let mut report = (self.job)()?;
        for filter in &self.filters {
            filter.add_to(&mut report);
        }
        self.arguments.sign(&mut report);
        report.set_page(self.arguments.page()?);
        report.base = self.base;
        report.warnings.splice(0..0, self.warnings);
        Ok(Finished { report, source_warnings: warnings_of(&self.sources) })
    }

    /// Runs the job for the samples that it puts into the store, and returns the sources' warnings. What the job
    /// makes of a mere part of its samples is dropped, errors included.
    pub fn run_as_shard(self) -> Vec<String> {
        drop((self.job)());
        [self.warnings, warnings_of(&self.sources)].concat()
    }
}

impl Finished {
    /// The report with all warnings, those of the sources first.
    pub fn into_report(mut self) -> Report {
        self.report.warnings.splice(0..0, self.source_warnings);
        self.report
    }
}

/// Each warning once.
fn warnings_of(sources: &[Source]) -> Vec<String> {
    let mut seen = HashSet::new();
    sources.iter().flat_map(Source::warnings).filter(|warning| seen.insert(warning.clone())).collect()
}
