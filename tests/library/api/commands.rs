//! The commands, as a program runs them.

use std::fmt::Debug;
use std::path::PathBuf;

use pcgkit::analysis::{MetricChange, MetricShift, SyntaxOptions};
use pcgkit::commands::*;
use pcgkit::{Error, Registry, Result};

fields! {
    Saved { written: Vec<PathBuf>, notes: Vec<String> }
    MetricShift { change: Option<MetricChange> }
    SyntaxOptions { pivots: Option<usize> }
}

functions! {
    Command::new => fn(&str) -> Command;
    Command::source => fn(Command, String) -> Command;
    Command::option => fn(Command, &str, f64) -> Command;
    Command::store => fn(Command, PathBuf) -> Command;
    Command::threads => fn(Command, usize) -> Command;
    Command::run => fn(&Command, &Registry) -> Result<Report>;
    Report::json => fn(&Report) -> String;
    Report::summary => fn(&Report) -> String;
    Report::warnings => fn(&Report) -> &[String];
    Report::notes => fn(&Report) -> &[String];
    Report::passed => fn(&Report) -> bool;
    Report::table_names => fn(&Report) -> Vec<&str>;
    Report::table => for<'a> fn(&'a Report, &str) -> Result<&'a Table>;
    Report::figure_names => fn(&Report) -> Vec<&str>;
    Report::figure => fn(&Report, &str) -> Result<Figure>;
    Report::section_names => fn(&Report) -> Vec<&str>;
    Report::section => for<'a> fn(&'a Report, &str) -> Result<&'a Report>;
    Report::save => fn(&Report, PathBuf, &[Format]) -> Result<Vec<PathBuf>>;
    Report::save_with_notes => fn(&Report, PathBuf, &[Format]) -> Result<Saved>;
    Table::columns => fn(&Table) -> &[String];
    Table::len => fn(&Table) -> usize;
    Table::is_empty => fn(&Table) -> bool;
    Table::numbers => fn(&Table, &str) -> Result<Vec<f64>>;
    Table::texts => fn(&Table, &str) -> Result<Vec<String>>;
    Table::csv => fn(&Table) -> Result<String>;
    Figure::bytes => fn(&Figure, Format) -> Result<Vec<u8>>;
    Figure::save => fn(&Figure, PathBuf) -> Result<()>;
    Error::subjects => fn(&Error) -> &[Subject];
    Subject::Option => fn(String) -> Subject;
    Subject::Source => fn(String) -> Subject;
    Subject::Parameter => fn(String) -> Subject;
    Subject::Metric => fn(String) -> Subject;
    Subject::MetricOption => fn(String) -> Subject;
    Subject::File => fn(String) -> Subject;
}

const _: [Format; 6] = [Format::Csv, Format::Json, Format::Png, Format::Svg, Format::Pdf, Format::Html];
const _: [MetricChange; 3] = [MetricChange::Mean, MetricChange::Spread, MetricChange::Shape];

implements! {
    [Debug]: [Report, Table, Figure, Saved];
    [Debug + Clone]: [Command];
    [Debug + Clone + Eq]: [Format, Subject];
}
