//! A study: several analyses that are all prepared before any runs, and that share a store.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, json};

use super::items::{self, Names, Planned};
use crate::cli::inputs::Invocation;
use crate::cli::{Command, Context, Job, folder, output, recorded, store};
use crate::io::config::{Config, Node};
use crate::io::write;
use crate::report::Report;
use crate::sample::Store;
use crate::{Result, Source, bail};

struct Analysis {
    table: Node,
    names: Names,
    invocation: Invocation,
    job: Job,
    /// Kept for the warnings that they gather.
    sources: Vec<Source>,
}

pub(crate) fn prepare(path: &Path, context: &mut Context) -> Result<Job> {
    let config = Config::read(path, &crate::io::BaseFolder::default())?;
    if config.analyses.is_empty() && config.checks.is_empty() {
        bail!("{} has no [[analysis]] to run (`pcgkit run --help` shows one)", path.display());
    }
    let file = folder::enter_that_of(path)?;
    if context.store.is_none() {
        context.store = Some(Arc::new(Store::temporary()?));
    }
    // A study's checks are run last, unless it runs them itself.
    let runs_checks = |table: &Node| {
        table.get("command").is_some_and(|command| command.text() == Ok("check"))
            && ["require", "baseline"].iter().all(|key| table.get(key).is_none())
    };
    let checks = Node::parse(&file, "command = 'check'")?;
    let checks = (!config.checks.is_empty() && !config.analyses.iter().any(runs_checks)).then_some(&checks);
    let mut analyses =
        recorded::each_of(config.analyses.iter().chain(checks), |table| Analysis::new(table, &file, context))?;
    if let Some((analysis, first)) = checks.and(analyses.last_mut().zip(config.checks.first())) {
        analysis.table = first.clone();
    }

    check_ids(&analyses)?;
    let names: Vec<Names> = analyses.iter().map(|analysis| analysis.names.clone()).collect();
    let items = recorded::each_of(&config.items, |table| items::plan(table, &names, config.stand_in.as_deref()))?;

    if context.is_shard() {
        analyses.retain(|analysis| {
            let reason = store::why_unshardable(&analysis.invocation);
            reason
                .inspect(|reason| output::tell("note", &format!("{reason}; the run without --shard does it")))
                .is_none()
        });
        if analyses.is_empty() {
            bail!("no analysis of {} can be sharded; run it without --shard", path.display());
        }
        return Ok(Box::new(move || {
            analyses.into_iter().for_each(|analysis| drop((analysis.job)()));
            Report::new(&(), &[])
        }));
    }
    let title = config.title.unwrap_or_else(|| file.strip_suffix(".toml").unwrap_or(&file).into());
    Ok(Box::new(move || Ok(Report { title, about: config.about, ..report(analyses, items, &names)? })))
}

fn check_ids(analyses: &[Analysis]) -> Result<()> {
    let mut seen = HashSet::new();
    for Analysis { names, table, .. } in analyses {
        let Some((node, id)) = table.get("id").zip(names.id.as_ref()) else { continue };
        if write::safe_name(id) != *id || id.is_empty() {
            return Err(node.error("an id is words of ASCII letters, digits and `_`, with `-` between them"));
        }
        if !seen.insert(id) {
            return Err(node.error("an earlier analysis has this id"));
        }
    }
    Ok(())
}

impl Analysis {
    fn new(table: &Node, file: &str, context: &mut Context) -> Result<Self> {
        let Some(name) = table.get("command") else {
            let entries = table.entries()?.iter();
            let slip = entries.clone().find(|entry| pcgkit_core::suggest::nearest(&entry.key, ["command"]).is_some());
            return Err(match slip {
                Some(slip) => slip.key_place.error(format_args!("unknown key `{}`; did you mean `command`?", slip.key)),
                None => table.error("an analysis needs the key `command`, as in `command = \"measure\"`"),
            });
        };
        let overrides = Map::from_iter(recorded::takes(name.text()?, "config").then(|| ("config".into(), file.into())));
        if ["run", "reproduce"].contains(&name.text()?.trim()) {
            return Err(name.error("a study cannot run another"));
        }
        let (command, invocation): (Command, _) =
            recorded::of_table(name.text()?, table, &["command", "title", "id"], &overrides)?;
        let names = Names { id: table.text_at("id")?, title: table.text_at("title")? };
        context.asked_by(&invocation);
        let opened = context.opened().len();
        let job = command.prepare(context).map_err(|error| recorded::located(error, table))?;
        Ok(Self { table: table.clone(), names, invocation, job, sources: context.opened()[opened..].to_vec() })
    }
}

fn report(analyses: Vec<Analysis>, items: Vec<Planned>, names_of: &[Names]) -> Result<Report> {
    let (mut whole, mut results) = (Report::new(&(), &[])?, Vec::new());
    for (number, Analysis { table, names: Names { id, title }, invocation, job, sources }) in (1..).zip(analyses) {
        let mut report = job().map_err(|error| table.error(error))?;
        invocation.sign(&mut report);
        report.title = title.unwrap_or(report.title);
        let name = format!("{number:02}-{}", write::safe_name(id.as_ref().unwrap_or(&report.command)));
        whole.warnings.extend(report.warnings.iter().map(|warning| format!("{name}: {warning}")));
        let mut noticed: Vec<String> = sources.iter().flat_map(Source::warnings).collect();
        noticed.dedup();
        report.warnings.splice(0..0, noticed);

        whole.say(format!("{number}. {}", report.title));
        whole.summary.extend(report.summary.iter().cloned());
        whole.passed &= report.passed;
        let Report { title, command, inputs, warnings, result, .. } = &report;
        results.push(json!({
            "folder": name, "title": title, "command": command, "inputs": inputs, "warnings": warnings, "result": result,
        }));
        whole.sections.push((name, report));
    }
    items.into_iter().for_each(|item| item.add_to(&mut whole, names_of));
    if !whole.items.is_empty() {
        whole.list_items();
    }
    whole.result = json!({ "passed": whole.passed, "analyses": results, "items": whole.items });
    Ok(whole)
}
