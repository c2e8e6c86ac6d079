//! Results as people and scripts get them: a terminal summary, tables, JSON and figures.

pub(crate) mod csv;
mod figure;
mod format;
mod gallery;
mod html;
mod item;
pub(crate) mod markdown;
pub(crate) mod outputs;
pub(crate) mod printed;
mod public;
mod save;
pub(crate) mod spool;
mod summary;
mod table;
mod unrecorded;
mod verdict;

use std::path::PathBuf;

use pcgkit_plot::Page;
use serde::Serialize;

pub use self::figure::Figure;
pub use self::format::Format;
pub(crate) use self::item::{Item, Panel};
pub(crate) use self::outputs::Outputs;
pub(crate) use self::save::NewBaseline;
pub(crate) use self::summary::{Block, shown, shown_interval, terminal_safe};
pub use self::table::Table;
pub(crate) use self::table::{Cell, cells};
pub(crate) use self::verdict::{Finding, Stated, Verdict};
use crate::io::BaseFolder;
use crate::{Error, Result};

/// The version of the layout of JSON reports.
pub(crate) const SCHEMA: u32 = 1;

/// Draws a figure when a format needs it, and not before.
pub(crate) type Drawing = Box<dyn Fn(Page) -> pcgkit_plot::Figure + Send + Sync>;

/// Writes a file that is too large to be held in memory.
pub(crate) type Writing = Box<dyn Fn(&mut (dyn std::io::Write + Send)) -> std::io::Result<()> + Send + Sync>;

/// All that one command has to say: a summary, tables, JSON and figures.
///
/// A table or a figure is named by what follows `COMMAND-` in the name of its file, so the main ones are named `""`.
pub struct Report {
    pub(crate) command: String,
    /// The heading of its page.
    pub(crate) title: String,
    /// The paragraph under that heading.
    pub(crate) about: Option<String>,
    /// What a shell would be given to repeat it.
    pub(crate) command_line: String,
    /// The options of the run, by their names on the command line.
    pub(crate) inputs: serde_json::Map<String, serde_json::Value>,
    pub(crate) warnings: Vec<String>,
    /// What the command line would have told on stderr. Only the library keeps them here.
    pub(crate) notes: Vec<String>,
    pub(crate) result: serde_json::Value,
    pub(crate) summary: Vec<Block>,
    /// A file's text that is shown exactly as it is, in place of the summary.
    pub(crate) document: Option<String>,
    pub(crate) tables: Vec<(String, Table)>,
    pub(crate) figures: Vec<(String, Drawing)>,
    /// What they are laid out for.
    pub(crate) page: Page,
    /// Written whatever the formats, each under its own whole name.
    pub(crate) files: Vec<(String, Vec<u8>)>,
    /// A study's analyses, each with the name of its folder.
    pub(crate) sections: Vec<(String, Report)>,
    /// Whether its sections are only parts of its page, which its summary leads, and have no folders.
    pub(crate) is_one_page: bool,
    /// The figures and tables that a study makes of its analyses.
    pub(crate) items: Vec<Item>,
    /// As `files`, but made while they are written.
    pub(crate) large_files: Vec<(String, Writing)>,
    /// The names of those `files` that are a saved world, labels or a model.
    pub(crate) work_files: Vec<String>,
    /// Whether its levels join those of the command's earlier run, which otherwise go.
    pub(crate) adds_to_earlier_levels: bool,
    /// All that any run of its command may write.
    pub(crate) outputs: Outputs,
    pub(crate) baselines: Vec<NewBaseline>,
    /// Files at paths of their own, outside any output folder. None may exist yet.
    pub(crate) new_files: Vec<(PathBuf, String)>,
    /// Where the paths inside its files start.
    pub(crate) base: BaseFolder,
    /// False if a check failed or a target was missed.
    pub(crate) passed: bool,
}

impl Report {
    /// A report of this result. The runner adds the command and its inputs.
    pub(crate) fn new(result: &impl Serialize, warnings: &[String]) -> Result<Self> {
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
            page: Page::default(),
            files: Vec::new(),
            work_files: Vec::new(),
            adds_to_earlier_levels: false,
            outputs: Outputs::MAIN,
            baselines: Vec::new(),
            sections: Vec::new(),
            is_one_page: false,
            items: Vec::new(),
            large_files: Vec::new(),
            notes: Vec::new(),
            document: None,
            new_files: Vec::new(),
            base: BaseFolder::default(),
            passed: true,
        })
    }

    /// Adds a paragraph to the summary.
    pub(crate) fn say(&mut self, text: impl Into<String>) {
        self.summary.push(Block::Text(text.into()));
    }

    /// Adds a small table to the summary.
    pub(crate) fn show(&mut self, columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        let columns = columns.iter().map(ToString::to_string).collect();
        self.summary.push(Block::Table { columns, rows: rows.into_iter().collect() });
    }

    pub(crate) fn add_table(&mut self, name: &str, table: Table) {
        self.tables.push((name.into(), table));
    }

    pub(crate) fn add_figure(
        &mut self,
        name: &str,
        draw: impl Fn(Page) -> pcgkit_plot::Figure + Send + Sync + 'static,
    ) {
        self.figures.push((name.into(), Box::new(draw)));
    }

    /// Adds a remark under each figure that it has so far. It stays under `--no-title`.
    pub(crate) fn add_under_figures(&mut self, remark: &str) {
        for (name, draw) in std::mem::take(&mut self.figures) {
            let remark = remark.to_owned();
            self.add_figure(&name, move |page| {
                let mut figure = draw(page);
                figure.paragraph(&remark, pcgkit_plot::theme::NOTE, 4);
                figure.grow(6.0);
                figure
            });
        }
    }

    /// Lays out its figures for this page, and those of its sections as far as they ask nothing else.
    pub(crate) fn set_page(&mut self, page: Page) {
        self.page = page;
        for (_, section) in &mut self.sections {
            section.set_page(section.page.or(page));
        }
    }

    pub(crate) fn add_file(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.push((name.into(), bytes.into()));
    }

    /// Adds a saved world, labels or a model. Whatever has its name is kept, even if pcgkit wrote it.
    pub(crate) fn add_work_file(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.add_file(name, bytes);
        self.work_files.push(name.into());
    }

    /// The JSON report, with the inputs, the warnings and the result.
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
