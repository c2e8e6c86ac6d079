//! The report of `list`: what can be asked for.

use pcgkit_core::words;
use pcgkit_metrics::games::{self, Game};
use serde_json::{Value as Json, json};

use crate::report::Report;
use crate::source::table::Values;
use crate::{
    Corpus, GeneratorSource, MetricSpec, MetricTable, ParamKind, ParamSpec, Registry, Result, Source, Value, kinds,
};

pub(crate) fn everything(registry: &Registry) -> Result<Report> {
    let generators = registry.generators.iter().map(|entry| {
        let params: Vec<Json> = entry.params.iter().map(|spec| param_json(spec, spec.value(spec.default))).collect();
        let metrics: Vec<String> =
            registry.metrics.for_content(entry.output).specs().into_iter().map(|spec| spec.name).collect();
        json!({ "name": entry.name, "about": entry.about, "params": params, "metrics": metrics })
    });
    let metrics = registry.metrics();
    let described: Vec<Json> = metrics.iter().map(|spec| metric_json(spec, spec.by_default)).collect();
    let mut report = Report::new(&json!({ "generators": generators.collect::<Vec<_>>(), "metrics": described }), &[])?;
    report.show(
        &["generator", "what it makes"],
        registry.generators.iter().map(|entry| vec![entry.name.clone(), entry.about.into()]),
    );
    let named = &registry.config.sources;
    report.result["sources"] =
        named.iter().map(|named| json!({ "name": named.name, "source": named.source })).collect();
    if !named.is_empty() {
        let heading = format!("in {}", registry.config.path.display());
        report.show(&[&heading, "source"], named.iter().map(|named| vec![named.name.clone(), named.source.clone()]));
    }
    report.show(
        &["metric", "range", "definition"],
        metrics.iter().map(|spec| vec![spec.name.clone(), bounds(spec), spec.definition.clone()]),
    );
    report.result["games"] = games::ALL.iter().map(|game| game.name()).collect();
    let of_game = |game: &&dyn Game| {
        let questions: Vec<&str> = game.questions().iter().map(|question| question.name()).collect();
        vec![game.name().into(), questions.join(", ")]
    };
    report.show(&["--game", "its metrics"], games::ALL.iter().map(of_game));
    for sentence in kinds::ALL.iter().filter_map(|kind| kind.about_unlisted_metrics()) {
        report.say(sentence);
    }
    report.say("`pcgkit list SOURCE` shows a source's parameters, and which metrics apply to it.");
    Ok(report)
}

pub(crate) fn one(source: &Source) -> Result<Report> {
    let metrics = source.metrics();
    let defaults = source.default_metrics();
    let described: Vec<Json> = metrics.iter().map(|spec| metric_json(spec, defaults.contains(&spec.name))).collect();
    let mut report = Report::new(&json!({ "source": source.name(), "params": [], "metrics": described }), &[])?;
    match source {
        Source::Generator(generator) => describe_generator(&mut report, generator),
        Source::Corpus(corpus) => describe_corpus(&mut report, corpus),
        Source::Table(table) => describe_table(&mut report, table),
    }
    if let Some(game) = source.metric_set().and_then(|metrics| metrics.rules.game) {
        report.result["game"] = game.name().into();
    }
    let rows = metrics.iter().map(|spec| {
        let default = if defaults.contains(&spec.name) { "yes" } else { "no" };
        vec![spec.name.clone(), bounds(spec), default.into(), spec.definition.clone()]
    });
    report.show(&["metric", "range", "default", "definition"], rows);
    let mut options: Vec<_> = metrics.iter().flat_map(|spec| &spec.options).collect();
    options.sort_by_key(|option| (&option.name, &option.doc));
    options.dedup_by_key(|option| &option.name);
    if !options.is_empty() {
        let rows = options.iter().map(|option| vec![option.name.clone(), option.doc.clone()]);
        report.show(&["--metric-option", "meaning"], rows);
    }
    Ok(report)
}

fn describe_generator(report: &mut Report, generator: &GeneratorSource) {
    let set = || generator.params().iter().zip(generator.values()).map(|(spec, &value)| (spec, spec.value(value)));
    report.result["about"] = generator.about.as_str().into();
    report.result["params"] = set().map(|(spec, value)| param_json(spec, value)).collect();
    report.result["text_settings"] =
        generator.input_specs.iter().map(|spec| json!({ "name": spec.name, "doc": spec.doc })).collect();
    report.say(if generator.about.is_empty() {
        generator.label()
    } else {
        format!("{}: {}", generator.name(), generator.about)
    });
    let params = set().map(|(spec, value)| {
        let mut type_and_notes = type_name(spec).to_owned();
        if spec.kind == ParamKind::LogFloat {
            type_and_notes += ", log";
        }
        if spec.fixed {
            type_and_notes += ", fixed";
        }
        vec![spec.name.clone(), type_and_notes, spec.range_text(), value.to_string(), spec.doc.clone()]
    });
    let inputs = generator.input_specs.iter().map(|spec| {
        let given = generator.inputs.iter().find(|(name, _)| *name == spec.name).map(|(_, value)| value.clone());
        vec![spec.name.clone(), "text".into(), String::new(), given.unwrap_or_default(), spec.doc.clone()]
    });
    report.show(&["parameter", "type", "range", "value", "meaning"], params.chain(inputs));
}

fn describe_corpus(report: &mut Report, corpus: &Corpus) {
    let legend = corpus.require_legend();
    let description = corpus.kind.describe(&corpus.contents, legend.is_ok());
    let mut heading = format!("{}: {}", corpus.name(), words::count(corpus.ids.len(), "level"));
    if let Some(extent) = description.extent {
        heading += &format!(", {extent}");
    }
    report.say(heading);
    if !description.columns.is_empty() {
        report.show(description.columns, description.rows);
    }
    for paragraph in description.paragraphs {
        report.say(paragraph);
    }
    if let Err(error) = legend {
        report.warnings.push(error.to_string());
    }
    report.result["n_levels"] = corpus.ids.len().into();
    for (key, value) in description.json {
        report.result[key] = value;
    }
}

fn describe_table(report: &mut Report, table: &MetricTable) {
    let labels = table.others.iter().filter(|column| matches!(column.values, Values::Labels { .. }));
    report.result["n_rows"] = table.ids.len().into();
    report.result["labels"] = labels.map(|column| column.name.as_str()).collect();
    report.say(format!("{}: {}", table.name(), words::count(table.ids.len(), "row")));
}

fn type_name(spec: &ParamSpec) -> &'static str {
    match spec.kind {
        ParamKind::Int => "int",
        ParamKind::Bool => "bool",
        ParamKind::Choice(_) => "choice",
        _ => "float",
    }
}

/// A parameter with the keys that a worker's greeting uses, and its present value.
pub(crate) fn param_json(spec: &ParamSpec, value: Value) -> Json {
    let mut param =
        json!({ "name": spec.name, "type": type_name(spec), "default": spec.value(spec.default), "value": value });
    match &spec.kind {
        ParamKind::Bool => {}
        ParamKind::Choice(names) => param["values"] = json!(names),
        kind => {
            param["min"] = json!(spec.value(spec.min));
            param["max"] = json!(spec.value(spec.max));
            param["scale"] = if *kind == ParamKind::LogFloat { "log" } else { "linear" }.into();
        }
    }
    param["fixed"] = spec.fixed.into();
    param["doc"] = spec.doc.as_str().into();
    param
}

fn metric_json(spec: &MetricSpec, is_default: bool) -> Json {
    let options: Vec<&str> = spec.options.iter().map(|option| option.name.as_str()).collect();
    json!({
        "name": spec.name,
        "definition": spec.definition,
        "min": spec.min,
        "max": spec.max,
        "default": is_default,
        "options": options,
    })
}

fn bounds(spec: &MetricSpec) -> String {
    let end = |end: Option<f64>| end.map(|end| end.to_string()).unwrap_or_default();
    if spec.min.or(spec.max).is_none() { "any".into() } else { format!("{}..{}", end(spec.min), end(spec.max)) }
}
