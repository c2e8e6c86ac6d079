//! Before and after: keeping some samples of each version, and `diff` against them.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::content::{line_with_metrics, picture_url};
use crate::commands::diff::{self, Pictures};
use crate::commands::generate;
use crate::explore::call::{Call, Settings};
use crate::explore::session::{Before, lock};
use crate::explore::snapshot::Snapshot;
use crate::report::Format;
use crate::runner::{Arguments, CommandOptions};
use crate::source::settings;
use crate::{GeneratorSource, Result, Sampler, Source, bail, kinds};

const SHOWN: usize = 6;
const LEAST_KEPT: usize = 12;
const MOST_KEPT: usize = 200;
const MOST_BYTES: usize = 256 << 20;
const PICTURE: usize = 400;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sliders {
    set: Settings,
}

/// The page asks for this whenever the sliders have come to rest, since it is too late once the code has changed.
pub(super) fn keep(call: &Call, Sliders { set }: Sliders) -> Result<Json> {
    Ok(json!({ "samples": snapshot_at(call, &set)?.seeds.len() }))
}

fn snapshot_at(call: &Call, set: &Settings) -> Result<Arc<Snapshot>> {
    let generator = call.generator(set)?;
    let known = lock(&call.session.snapshot).clone();
    if let Some(snapshot) = known.filter(|snapshot| snapshot.generator.values() == generator.values()) {
        return Ok(snapshot);
    }
    let bytes = generator.example(0).map_or(0, |content| kinds::of(&*content).bytes(&*content));
    let count = call.affordable(0.15, 1, LEAST_KEPT..=(MOST_BYTES / bytes.max(1)).clamp(LEAST_KEPT, MOST_KEPT));
    let sampler = Sampler::without_metrics(&generator, call.sampling());
    let snapshot = Arc::new(Snapshot::take(&sampler, call.session.version, count, SHOWN)?);
    if call.is_outdated() || snapshot.failed == snapshot.seeds.len() {
        bail!("this version has no samples to keep");
    }
    *lock(&call.session.snapshot) = Some(snapshot.clone());
    Ok(snapshot)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pin {
    set: Settings,
    pinned: bool,
}

pub(super) fn pin(call: &Call, Pin { set, pinned }: Pin) -> Result<Json> {
    if pinned {
        let snapshot = Some(snapshot_at(call, &set)?);
        *lock(&call.work.before) = Before { snapshot, is_pinned: true };
    } else {
        lock(&call.work.before).is_pinned = false;
    }
    Ok(json!({}))
}

pub(super) fn changes(call: &Call, Sliders { set }: Sliders) -> Result<Json> {
    let before = lock(&call.work.before).snapshot.clone().ok_or("nothing has been edited or pinned yet")?;
    let new = call.generator(&set)?;
    let mut old = before.generator.clone();
    old.metrics.adopt_settings(&new.metrics);
    let sides = [("before", &old), ("now", &new)].map(|(name, generator)| {
        let mut source = Source::Generator(generator.clone());
        source.call(name);
        source
    });
    let mut metrics = call.shown(None)?;
    metrics.extend(call.offered_counts().filter(|name| !metrics.contains(name)).collect::<Vec<_>>());
    metrics.retain(|name| sides.iter().all(|side| side.has_metric(name) && !side.rests_on_time(name)));

    // No folder has this name, so the open sources stand for both sides.
    let mut arguments = diff_arguments(call, "<before>", &new)?.with("samples", before.seeds.len())?;
    for name in &metrics {
        arguments.add("metric", name)?;
    }
    let (options, mut context) = call.read::<diff::Options>(&arguments, sides.into())?;
    let report = options.prepare(&mut context)?()?;
    let examples = report.result["examples"].as_array().cloned().unwrap_or_default();
    let rows = examples.into_iter().take(SHOWN).map(|example| side_by_side(example, &old, &new));
    Ok(json!({
        "examples": Json::from_iter(rows),
        "diff": report.result,
        "warnings": report.warnings,
        "version": before.version,
        "settings": ([&old, &new].map(|side| settings::join(&side.changed_settings(side.values())))),
        "command": command(call, &before, &new, &metrics).unwrap_or_else(|error| format!("# no command: {error}")),
    }))
}

fn diff_arguments(call: &Call, old: &str, new: &GeneratorSource) -> Result<Arguments> {
    let mut arguments = Arguments::of::<diff::Options>();
    arguments.add_positional(old)?;
    call.add_generator(&mut arguments, new, "")?;
    call.with_common_options(arguments)
}

fn side_by_side(mut example: Json, old: &GeneratorSource, new: &GeneratorSource) -> Json {
    let seed = example["seed"].as_u64().unwrap_or_default() as u32;
    let [before, after] = [old, new].map(|side| side.produce(side.values(), seed).ok());
    let Pictures { old, new, changes } = Pictures::of([old, new], [before.as_ref(), after.as_ref()]);
    for (key, picture) in [("before", old), ("now", new), ("changes", changes)] {
        example[key] = picture.and_then(|picture| picture_url(picture, PICTURE)).into();
    }
    example
}

/// Saves the old samples as `generate` would have, so that the command line can compare with them too.
fn command(call: &Call, before: &Snapshot, new: &GeneratorSource, metrics: &[&str]) -> Result<String> {
    let folder = before.save_once(&call.work.folder, |folder| {
        let arguments =
            call.on_generator::<generate::Options>(&before.generator)?.with("samples", before.seeds.len())?;
        let frozen = Source::Generator(before.generator.clone());
        let (options, mut context) = call.read::<generate::Options>(&arguments, vec![frozen])?;
        let mut report = options.prepare(&mut context)?()?;
        arguments.sign(&mut report);
        report.base = call.work.base.clone();
        report.write(folder, &[Format::Csv]).map(drop)
    })?;
    let source = Source::Generator(new.clone());
    let rests_on_own = |name: &&str| source.ingredients(name).iter().any(|part| new.metrics.is_own(part));
    let (own, of_content): (Vec<&str>, Vec<&str>) = metrics.iter().copied().partition(rests_on_own);
    let line = line_with_metrics(&diff_arguments(call, &folder.to_string_lossy(), new)?, &of_content);
    Ok(if own.is_empty() {
        line
    } else {
        format!("{line}   # without {}, which a folder does not keep", own.join(", "))
    })
}
