//! `pcgkit inspect`: a study of the other commands, whose results are put into words.

mod content;
mod faults;
mod finding;
mod inspection;
mod parameters;

use std::time::Duration;

use pcgkit_core::words;
use serde_json::json;

use self::finding::{Finding, FindingKind};
use self::inspection::Inspection;
use crate::commands::shared::defaults;
use crate::commands::shared::options::MeasureArgs;
use crate::io::config::parse_timeout;
use crate::report::{Outputs, Report};
use crate::runner::{CommandOptions, Context, FromArguments, Job};
use crate::{Result, Survey};

/// Under the usual limit, one sample that hangs would take all the time.
const TIMEOUT: Duration = Duration::from_secs(5);

const EXAMPLES: &str = "\
Examples:
  pcgkit inspect 'exec:python3 generator.py'
  pcgkit inspect dungeon:decoys=0.2 --max-time 2m
  pcgkit inspect levels/ --game mario

A program gets 5 seconds for each sample, unless --timeout says otherwise.";

/// Start here: look for what is wrong with a generator, and say what its output and its parameters are like
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES, mut_arg("undefined", |arg| arg.hide(true)))]
pub(crate) struct Options {
    /// A generator with any settings, a corpus or a table
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    /// About how long it may take in all
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_timeout)]
    max_time: Duration,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "inspect";
    const OUTPUTS: Outputs = Outputs { tables: &[], figures: &[], files: &["inspect.html"] };
    const HAS_FIGURES: bool = false;

    fn prepare(mut self, context: &mut Context) -> Result<Job> {
        let registry = context.configured(&self.measure.sources)?;
        if registry.named(&self.source).is_none_or(|named| named.timeout.is_none()) {
            self.measure.sources.timeout.get_or_insert(TIMEOUT);
        }
        let source = context.source(&self.source, &self.measure.sources)?;
        let named: Vec<&str> = self.measure.metric.iter().map(String::as_str).collect();
        let metrics = Survey::new(&source, &named)?.metrics().into_iter().map(|spec| spec.name).collect();
        let mut inspection =
            Inspection::new(self.source, source, metrics, self.measure.sources, self.max_time, context);
        Ok(Box::new(move || {
            inspection.start();
            content::look(&mut inspection)?;
            let overview = content::measure(&mut inspection)?;
            let lacks_cause = faults::failures(&mut inspection)?;
            faults::determinism(&mut inspection)?;
            faults::winning(&mut inspection, &overview)?;
            content::variety(&mut inspection)?;
            parameters::effects(&mut inspection)?;
            if lacks_cause {
                faults::failures_again(&mut inspection)?;
            }
            faults::failures_elsewhere(&mut inspection);
            report(inspection)
        }))
    }
}

fn report(mut inspection: Inspection) -> Result<Report> {
    inspection.findings.sort_by_key(|finding| finding.kind);
    let mut report = Report::new(&json!({ "source": inspection.source.name(), "findings": inspection.findings }), &[])?;
    report.say(verdict(&inspection.findings));
    if let Some(seconds) = inspection.overrun() {
        report.say(format!("It took {} s, since each sample that has begun is finished.", seconds.round()));
    }
    for (number, finding) in (1..).zip(&inspection.findings) {
        report.say(format!("{number}. {}{}\n   {}", finding.kind.label(), finding.text, finding.command));
    }
    report.sections = inspection.sections;
    report.is_one_page = true;
    Ok(report)
}

fn verdict(findings: &[Finding]) -> String {
    let count =
        |is_counted: fn(FindingKind) -> bool| findings.iter().filter(|finding| is_counted(finding.kind)).count();
    let some = |count: usize, noun: &str| if count == 0 { format!("no {noun}") } else { words::count(count, noun) };
    let found = format!(
        "Found {} and {}",
        some(count(FindingKind::is_fault), "fault"),
        some(count(FindingKind::is_doubt), "doubt")
    );
    match count(|kind| kind == FindingKind::NotDone) {
        0 => format!("{found}."),
        undone => format!("{found}, but {} could not be done.", words::count(undone, "step")),
    }
}
