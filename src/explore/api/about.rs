//! What the page is about: the source, its parameters and its metrics.

use std::time::Instant;

use serde_json::{Value as Json, json};

use super::Nothing;
use crate::commands::list::report::param_json;
use crate::explore::call::{Call, Settings};
use crate::{Result, Source};

pub(super) fn status(call: &Call, _: Nothing) -> Result<Json> {
    Ok(call.versions.status())
}

pub(super) fn reload(call: &Call, _: Nothing) -> Result<Json> {
    call.versions.reload(Default::default());
    Ok(call.versions.status())
}

pub(super) fn about(call: &Call, _: Nothing) -> Result<Json> {
    let session = &call.session;
    let (kind, params, count) = match &session.source.value {
        Source::Generator(generator) => {
            let narrowed = if session.params.is_empty() { Vec::new() } else { generator.swept(&session.params)? };
            let describe = |(index, (spec, &value)): (usize, (&crate::ParamSpec, &f64))| {
                let spec = narrowed.iter().find(|swept| swept.index == index).map_or(spec, |swept| &swept.spec);
                param_json(spec, spec.value(value))
            };
            time_the_generator(call);
            ("generator", generator.params().iter().zip(generator.values()).enumerate().map(describe).collect(), None)
        }
        Source::Corpus(corpus) => ("corpus", Vec::new(), Some(corpus.ids.len())),
        Source::Table(table) => ("table", Vec::new(), Some(table.ids.len())),
    };
    let metric = |spec: &crate::MetricSpec| json!({ "name": spec.name, "definition": spec.definition, "default": spec.by_default });
    Ok(json!({
        "version": session.version,
        "source": session.source.value.name(),
        "kind": kind,
        "count": count,
        "params": params,
        "metrics": session.metrics.iter().map(metric).collect::<Vec<_>>(),
        "reference": session.reference.as_ref().map(|reference| reference.value.name()),
        "reference_count": match session.reference.as_ref().map(|reference| &reference.value) {
            Some(Source::Corpus(corpus)) => Some(corpus.ids.len()),
            Some(Source::Table(_)) => Some(0),
            _ => None,
        },
        "presets": pcgkit_world::PRESETS.map(|(name, _)| name),
    }))
}

/// How many samples the curves get depends on this. A generator that fails is left for the views to report.
fn time_the_generator(call: &Call) {
    if call.session.seconds_per_sample.get().is_some() || call.session.is_retired() {
        return;
    }
    let Ok(sampler) = call.shown(None).and_then(|metrics| call.sampler(&Settings::new(), &metrics)) else { return };
    let count = 2 * rayon::current_num_threads();
    // The first round pays for starting any workers.
    let time = |_| {
        let start = Instant::now();
        sampler.sample(count).ok()?;
        Some(start.elapsed())
    };
    if let Some(least) = (0..2).filter_map(time).min() {
        _ = call.session.seconds_per_sample.set(least.as_secs_f64() / count as f64);
    }
}
