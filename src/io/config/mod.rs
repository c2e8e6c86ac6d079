//! `pcgkit.toml`: names for sources, external metrics and formulas. Reading it starts no program.

pub(crate) mod document;
mod params;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use pcgkit_metrics::games;

pub(crate) use self::document::{Node, Value};

use super::command::{is_program, split_words};
use super::{BaseFolder, declared};
use crate::expression::check_formula;
use crate::io::inputs::Role;
use crate::{ParamSpec, Result, bail};

pub(crate) const FILE_NAME: &str = "pcgkit.toml";

/// A `pcgkit.toml` or a study file.
#[derive(Debug, Clone, Default)]
pub(crate) struct Config {
    /// The file, as the user named it from the base folder. It is empty if there is none.
    pub path: PathBuf,
    pub sources: Vec<NamedSource>,
    pub metrics: Vec<NamedMetric>,
    pub formulas: Vec<NamedFormula>,
    /// The tables of `[[check]]`, whose keys are for their command to check.
    pub checks: Vec<Node>,
    /// The tables of `[[analysis]]`, likewise.
    pub analyses: Vec<Node>,
    /// The tables of `[[item]]`, likewise.
    pub items: Vec<Node>,
    /// A study's heading.
    pub title: Option<String>,
    /// The paragraph under it.
    pub about: Option<String>,
    /// What stands in for a paper's data in all of its items.
    pub stand_in: Option<String>,
}

/// One `[sources.NAME]`.
#[derive(Debug, Clone)]
pub(crate) struct NamedSource {
    pub name: String,
    /// A SOURCE, in which names are those of built-ins.
    pub source: String,
    /// The parameters of a `run:` source.
    pub params: Vec<ParamSpec>,
    pub timeout: Option<Duration>,
    /// The whole table, for its other keys and for its places.
    pub node: Node,
}

/// One `[metrics.NAME]` with a `formula`.
#[derive(Debug, Clone)]
pub(crate) struct NamedFormula {
    pub name: String,
    pub formula: String,
}

/// One `[metrics.NAME]` that is a program.
#[derive(Debug, Clone)]
pub(crate) struct NamedMetric {
    pub name: String,
    /// The command that starts its worker.
    pub exec: String,
    pub timeout: Option<Duration>,
}

impl Config {
    /// The named file, or else the base folder's `pcgkit.toml`, or else an empty one.
    pub fn find(named: Option<&Path>, base: &BaseFolder) -> Result<Self> {
        match named {
            Some(folder) if base.is_dir(folder) => Self::read(&folder.join(FILE_NAME), base),
            Some(path) => Self::read(path, base),
            None if base.exists(FILE_NAME) => Self::read(Path::new(FILE_NAME), base),
            None => Ok(Self::default()),
        }
    }

    pub fn read(path: &Path, base: &BaseFolder) -> Result<Self> {
        Self::parse(path, &base.reading(Role::Config).read_document(path)?)
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let top = Node::parse(&path.to_string_lossy(), text)?;
        if let Some(version) = top.get("version").filter(|version| version.number() != Ok(1.0)) {
            return Err(version.error("this pcgkit reads only `version = 1`"));
        }
        top.check_keys(&["version", "sources", "metrics", "check", "analysis", "item", "title", "about", "stand_in"])?;
        let tables = |key| -> Result<Vec<Node>> {
            let items = top.get(key).map(Node::items).unwrap_or_default();
            for item in items {
                item.entries()?;
            }
            Ok(items.to_vec())
        };
        let (formulas, programs): (Vec<&Node>, Vec<&Node>) =
            entries_at(&top, "metrics")?.iter().partition(|node| node.get("formula").is_some());
        Ok(Self {
            path: path.into(),
            sources: entries_at(&top, "sources")?.iter().map(NamedSource::parse).collect::<Result<_>>()?,
            metrics: programs.into_iter().map(NamedMetric::parse).collect::<Result<_>>()?,
            formulas: formulas.into_iter().map(NamedFormula::parse).collect::<Result<_>>()?,
            checks: tables("check")?,
            analyses: tables("analysis")?,
            items: tables("item")?,
            title: top.text_at("title")?,
            about: top.text_at("about")?,
            stand_in: top.text_at("stand_in")?,
        })
    }

    /// Where its paths start and its programs run. It is empty for the base folder.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub fn source(&self, name: &str) -> Option<&NamedSource> {
        self.sources.iter().find(|source| source.name == name)
    }
}

impl NamedSource {
    fn parse(node: &Node) -> Result<Self> {
        let name = name_of(node, "source")?;
        node.check_keys(&["source", "set", "params", "legend", "game", "timeout"])?;
        for entry in entries_at(node, "set")? {
            entry.typed()?;
        }
        node.text_at("legend")?;
        if let Some(game) = node.get("game") {
            games::named(game.text()?).map_err(|error| game.error(error))?;
        }
        let source_node = node.require("source")?;
        if is_program(&format!("{name}:")) {
            return Err(node.key_place.error(format_args!("`{name}` is a prefix of sources, and cannot be a name")));
        }
        let source = source_node.text()?;
        if is_program(source)
            && let Some((_, command)) = source.split_once(':')
        {
            split_words(command).map_err(|error| source_node.error(error))?;
        }
        if let Some(params) = node.get("params")
            && !source.starts_with("run:")
        {
            let message = "`params` is for `run:`, since other generators declare their own; `set` gives them values";
            return Err(params.key_place.error(message));
        }
        let params = entries_at(node, "params")?.iter().map(params::parse).collect::<Result<_>>()?;
        Ok(Self { name, source: source.into(), params, timeout: timeout_of(node)?, node: node.clone() })
    }

    /// The entries of its `set`.
    pub(crate) fn settings(&self) -> &[Node] {
        entries_at(&self.node, "set").unwrap_or_default()
    }
}

impl NamedMetric {
    fn parse(node: &Node) -> Result<Self> {
        let name = name_of(node, "exec")?;
        node.check_keys(&["exec", "timeout", "formula"])?;
        let command = node.require("exec")?;
        let exec = command.text()?.trim_start_matches("exec:");
        split_words(exec).map_err(|error| command.error(error))?;
        declared::check_metric_name(&name).map_err(|error| node.key_place.error(error))?;
        Ok(Self { name, exec: exec.into(), timeout: timeout_of(node)? })
    }
}

impl NamedFormula {
    fn parse(node: &Node) -> Result<Self> {
        let name = name_of(node, "formula")?;
        if let Some(other) = node.get("exec").or(node.get("timeout")) {
            return Err(other
                .key_place
                .error(format_args!("a metric with a `formula` is no program, so it has no `{}`", other.key)));
        }
        node.check_keys(&["formula"])?;
        declared::check_metric_name(&name).map_err(|error| node.key_place.error(error))?;
        let formula = node.require("formula")?;
        check_formula(formula.text()?).map_err(|error| formula.error(error.message()))?;
        Ok(Self { name, formula: formula.text()?.into() })
    }
}

/// The entries of a table that may be left out.
fn entries_at<'a>(table: &'a Node, key: &str) -> Result<&'a [Node]> {
    match table.get(key) {
        Some(inner) => inner.entries(),
        None => Ok(&[]),
    }
}

fn timeout_of(table: &Node) -> Result<Option<Duration>> {
    let Some(node) = table.get("timeout") else { return Ok(None) };
    let timeout = parse_timeout(&node.typed()?).map_err(|error| node.error(error))?;
    Ok(Some(timeout))
}

/// A number of seconds, or a number with one of the units `ms`, `s`, `m` and `h`.
pub(crate) fn parse_timeout(text: &str) -> Result<Duration> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let units = [("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let in_unit = |(unit, size): &(&str, f64)| Some(text.trim().strip_suffix(unit)?.trim().parse::<f64>().ok()? * size);
    match units.iter().find_map(in_unit) {
        Some(seconds) if seconds > 0.0 => Ok(Duration::from_secs_f64(seconds.min(YEAR))),
        _ => bail!("a time is a number of seconds above 0, or a number with a unit, as in 500ms or 2m"),
    }
}

/// The key of a table that names something, if the command line could refer to it.
fn name_of(node: &Node, main_key: &str) -> Result<String> {
    if node.entries().is_err() {
        return Err(node.expected(&format!("a table, as in `{} = {{ {main_key} = \"...\" }}`", node.key)));
    }
    let is_word = node.key.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
    if !is_word || node.key.is_empty() || node.key.starts_with('-') {
        return Err(node
            .key_place
            .error("a name holds only letters, digits, `_` and `-`, and does not start with `-`"));
    }
    Ok(node.key.clone())
}
