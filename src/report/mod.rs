//! Results as people and scripts get them: a terminal summary, tables, JSON and figures.

pub(crate) mod csv;
mod format;
mod gallery;
mod html;
mod item;
pub(crate) mod spool;
mod summary;
mod table;

use pcgkit_plot::Figure;
use serde::Serialize;

pub(crate) use self::format::Format;
pub(crate) use self::item::{Item, Panel};
pub(crate) use self::summary::{Block, shown, shown_interval, terminal_safe};
pub(crate) use self::table::{Cell, Table, cells};
use crate::{Error, Result};

/// The version of the layout of JSON reports.
pub(crate) const SCHEMA: u32 = 1;

/// Draws a figure when a format needs it, and not before.
pub(crate) type Drawing = Box<dyn Fn() -> Figure + Send + Sync>;

/// Writes a file that is too large to be held in memory.
pub(crate) type Writing = Box<dyn Fn(&mut std::fs::File) -> std::io::Result<()> + Send + Sync>;

/// All that one command has to say. Tables and figures are named by what follows `COMMAND-`; the main ones by "".
pub(crate) struct Report {
    pub command: String,
    /// The heading of its page.
    pub title: String,
    /// The paragraph under that heading.
    pub about: Option<String>,
    /// What a shell would be given to repeat it.
    pub command_line: String,
    /// The options of the run, by their names on the command line.
    pub inputs: serde_json::Map<String, serde_json::Value>,
    pub warnings: Vec<String>,
    pub result: serde_json::Value,
    pub summary: Vec<Block>,
    pub tables: Vec<(String, Table)>,
    pub figures: Vec<(String, Drawing)>,
    /// Written whatever the formats, each under its own whole name.
    pub files: Vec<(String, Vec<u8>)>,
    /// A study's analyses, each with the name of its folder.
    pub sections: Vec<(String, Report)>,
    /// The figures and tables that a study makes of its analyses.
    pub items: Vec<Item>,
    /// As `files`, but made while they are written.
    pub large_files: Vec<(String, Writing)>,
    /// The names of those that people go on to edit. If one exists, nothing is written.
    pub never_overwritten: Vec<String>,
    /// False if a check failed or a target was missed.
    pub passed: bool,
}

impl Report {
    /// A report of this result. The command line adds the command and its inputs.
    pub fn new(result: &impl Serialize, warnings: &[String]) -> Result<Self> {
        Ok(Self {
            command: String::new(),
            title: String::new(),
            about: None,
            command_line: String::new(),
            inputs: serde_json::Map::new(),
            warnings: warnings.to_vec(),
            result: serde_json::to_value(result).map_err(Error::new)?,
            summary: Vec::new(),
            tables: Vec::new(),
            figures: Vec::new(),
            files: Vec::new(),
            never_overwritten: Vec::new(),
            sections: Vec::new(),
            items: Vec::new(),
            large_files: Vec::new(),
            passed: true,
        })
    }

    /// Adds a paragraph to the summary.
    pub fn say(&mut self, text: impl Into<String>) {
        self.summary.push(Block::Text(text.into()));
    }

    /// Adds a small table to the summary.
    pub fn show(&mut self, columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        let columns = columns.iter().map(ToString::to_string).collect();
        self.summary.push(Block::Table { columns, rows: rows.into_iter().collect() });
    }

    pub fn table(&mut self, name: &str, table: Table) {
        self.tables.push((name.into(), table));
    }

    pub fn figure(&mut self, name: &str, draw: impl Fn() -> Figure + Send + Sync + 'static) {
        self.figures.push((name.into(), Box::new(draw)));
    }

    pub fn file(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.push((name.into(), bytes.into()));
    }

    pub fn json(&self) -> String {
        let document = serde_json::json!({
            "schema": SCHEMA,
            "pcgkit": env!("CARGO_PKG_VERSION"),
            "command": self.command,
            "inputs": self.inputs,
            "warnings": self.warnings,
            "result": self.result,
        });
        format!("{document:#}\n")
    }
}
