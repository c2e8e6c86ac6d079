//! A study: several analyses that are all prepared before any runs, and that share a store.

pub(crate) mod claims;
mod items;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use pcgkit_core::suggest;
use serde_json::{Map, json};

use self::items::{Names, Planned};
use crate::io::config::{Config, Node};
use crate::io::write;
use crate::progress::{Progress, Unit};
use crate::report::Report;
use crate::runner::{Arguments, Context, Definition, Job, Prepared, Recording, each_of, place_in_table};
use crate::sample::Store;
use crate::{Error, Result, bail};

/// The keys of an `[[analysis]]` that are no options of its command.
const OWN_KEYS: [&str; 3] = ["command", "title", "id"];

struct Analysis {
    table: Node,
    names: Names,
    /// Where its files go, inside the study's folder.
    folder: String,
    command: Prepared,
}

pub(crate) fn prepare(path: &Path, context: &mut Context) -> Result<Job> {
    let config = Config::read(path, context.base())?;
    if config.analyses.is_empty() && config.checks.is_empty() {
        bail!("{} has no [[analysis]] to run (`pcgkit run --help` shows one)", path.display());
    }
    let file = context.start_paths_beside(path)?;
    if context.store.is_none() {
        context.store = Some(Arc::new(Store::temporary()?));
    }
    let mut tables = config.analyses.clone();
    if let Some(first_check) = config.checks.first()
        && !config.analyses.iter().any(runs_the_checks)
    {
        // A study's checks are run last. An error that has no better place points at the first of them.
        tables.push(Node { place: first_check.place.clone(), ..Node::parse(&file, "command = 'check'")? });
    }
    let mut number = 0;
    let analyses = each_of(&tables, |table| {
        number += 1;
        Analysis::new(table, number, &file, context)
    })?;
    check_ids(&analyses)?;
    let names: Vec<Names> = analyses.iter().map(|analysis| analysis.names.clone()).collect();
    let items = each_of(&config.items, |table| items::plan(table, &names, config.stand_in.as_deref()))?;

    if context.is_shard() {
        return prepare_shard(analyses, path, context);
    }
    let title = config.title.unwrap_or_else(|| file.strip_suffix(".toml").unwrap_or(&file).into());
    let progress = context.progress().clone();
    Ok(Box::new(move || Ok(Report { title, about: config.about, ..report(analyses, items, &names, &progress)? })))
}

/// Whether an analysis is a `check` without rules of its own, which runs the file's `[[check]]` tables.
fn runs_the_checks(table: &Node) -> bool {
    let is_check = table.get("command").is_some_and(|command| command.text() == Ok("check"));
    is_check && table.get("require").is_none() && table.get("baseline").is_none()
}

fn check_ids(analyses: &[Analysis]) -> Result<()> {
    let mut seen = HashSet::new();
    for node in analyses.iter().filter_map(|analysis| analysis.table.get("id")) {
        let id = node.text()?;
        if write::safe_name(id) != id || id.is_empty() {
            return Err(node.error("an id is words of ASCII letters, digits and `_`, with `-` between them"));
        }
        if !seen.insert(id) {
            return Err(node.error("an earlier analysis has this id"));
        }
    }
    Ok(())
}

/// A job that makes this shard's samples of each analysis that can be sharded.
fn prepare_shard(analyses: Vec<Analysis>, path: &Path, context: &Context) -> Result<Job> {
    let mut commands = Vec::new();
    for Analysis { command, .. } in analyses {
        match command.sharding.obstacle(command.arguments.definition.name) {
            Some(obstacle) => context.observer.urgent_note(&format!("{obstacle}; the run without --shard does it")),
            None => commands.push(command),
        }
    }
    if commands.is_empty() {
        bail!("no analysis of {} can be sharded; run it without --shard", path.display());
    }
    Ok(Box::new(move || {
        for command in commands {
            command.run_as_shard();
        }
        Report::new(&(), &[])
    }))
}

impl Analysis {
    /// `file` is the study's, and gives names to the sources and metrics of the analysis.
    fn new(table: &Node, number: usize, file: &str, context: &mut Context) -> Result<Self> {
        let Some(name) = table.get("command") else { return Err(missing_command(table)) };
        let definition = Definition::find_recorded(name.text()?).map_err(|error| name.error(error))?;
        if definition.recording == Recording::Study {
            return Err(name.error("a study cannot run another"));
        }
        let mut arguments = Arguments::from_table(definition, table, &OWN_KEYS, &Map::new())?;
        if arguments.takes("config") {
            arguments.add("config", file)?;
        }
        let names = Names { id: table.text_at("id")?, title: table.text_at("title")? };
        let folder = format!("{number:02}-{}", write::safe_name(names.id.as_deref().unwrap_or(definition.name)));
        let command = context.prepare_section(&folder, arguments).map_err(|error| place_in_table(error, table))?;
        Ok(Self { table: table.clone(), names, folder, command })
    }
}

fn missing_command(table: &Node) -> Error {
    let entries = table.entries().unwrap_or_default();
    match entries.iter().find(|entry| suggest::nearest(&entry.key, ["command"]).is_some()) {
        Some(slip) => slip.key_place.error(format_args!("unknown key `{}`; did you mean `command`?", slip.key)),
        None => table.error("an analysis needs the key `command`, as in `command = \"measure\"`"),
    }
}

/// Runs the analyses, each of which becomes a section.
fn report(analyses: Vec<Analysis>, items: Vec<Planned>, names: &[Names], progress: &Progress) -> Result<Report> {
    let stage = progress.stage("analysis", Unit::Parts, analyses.len());
    let mut study = Report::new(&(), &[])?;
    let mut results = Vec::new();
    for (number, Analysis { table, names: Names { title, .. }, folder, command }) in (1..).zip(analyses) {
        let finished = command.run().map_err(|error| table.error(error))?;
        progress.end_begun_stages();
        stage.advance(1)?;
        // The sources' warnings reach the study by themselves, once for all analyses.
        study.warnings.extend(finished.report.warnings.iter().map(|warning| format!("{folder}: {warning}")));
        let mut section = finished.into_report();
        section.title = title.unwrap_or(section.title);

        study.say(format!("{number}. {}", section.title));
        study.summary.extend(section.summary.iter().cloned());
        if let Some(document) = &section.document {
            study.say(document);
        }
        study.passed &= section.passed;
        results.push(json!({
            "folder": folder,
            "title": section.title,
            "command": section.command,
            "inputs": section.inputs,
            "warnings": section.warnings,
            "result": section.result,
        }));
        study.sections.push((folder, section));
    }
    for item in items {
        item.add_to(&mut study, names);
    }
    if !study.items.is_empty() {
        study.list_items();
    }
    study.result = json!({ "passed": study.passed, "analyses": results, "items": study.items });
    Ok(study)
}
