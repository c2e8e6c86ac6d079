//! What a host can ask for: a run, and then the parts of its report.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use pcgkit_core::suggest;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::content::Row;
use super::functions::{DistanceFunction, MetricFunction};
use super::{Output, columns};
use crate::io::lent::{Buffer, Element, LentArray, LentFile, LentFiles};
use crate::report::{Block, Format, Report};
use crate::runner::{Arguments, Definition, Observer, Run, RunSettings, in_pool};
use crate::source::external::{Caller, FunctionDeclaration, HostedGenerator};
use crate::{Registry, Result, Source, bail};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Job {
    Run(Box<Request>),
    /// `section` leads from the report to the one that is meant.
    Part {
        section: Vec<String>,
        part: Part,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Part {
    Json,
    Files,
    Table(String),
    Figure { name: String, format: String },
    Save { folder: PathBuf, formats: Vec<String> },
    Content(Row),
}

#[derive(Deserialize)]
pub(super) struct Request {
    command: String,
    sources: Vec<String>,
    options: Vec<(String, String)>,
    threads: Option<usize>,
    store: Option<PathBuf>,
    files: HashMap<PathBuf, FileDeclaration>,
    generators: Vec<FunctionDeclaration>,
    /// The name and the version of each.
    metrics: Vec<(String, String)>,
    distance: Option<String>,
}

#[derive(Deserialize)]
struct FileDeclaration {
    text: String,
    arrays: Vec<ArrayDeclaration>,
    runs: Vec<String>,
    steps: Vec<f64>,
}

#[derive(Deserialize)]
struct ArrayDeclaration {
    shape: Vec<usize>,
    element: Element,
    /// Its place among the job's buffers.
    buffer: usize,
}

pub(super) struct Finished {
    report: Report,
    sources: Vec<Source>,
    threads: Option<usize>,
}

impl Job {
    pub fn run(
        self,
        buffers: Vec<Buffer>,
        caller: &Caller,
        observer: Arc<dyn Observer>,
        finished: &OnceLock<Finished>,
    ) -> Result<Output> {
        match self {
            Self::Run(request) => in_pool(request.threads, || {
                let done = request.run(buffers, caller, observer)?;
                Ok(Output::of(&outline(&finished.get_or_init(|| done).report)))
            }),
            Self::Part { section, part } => {
                let Some(Finished { report, sources, threads }) = finished.get() else { bail!("there is no report") };
                let report = section.iter().try_fold(report, |report, name| report.section(name))?;
                in_pool(*threads, || part.of(report, sources, &*observer))
            }
        }
    }
}

impl Request {
    fn run(self, buffers: Vec<Buffer>, caller: &Caller, observer: Arc<dyn Observer>) -> Result<Finished> {
        let mut arguments = Arguments::new(Definition::find(&self.command)?);
        for (name, value) in &self.options {
            arguments.add(name, value)?;
        }
        for source in &self.sources {
            arguments.add_positional(source)?;
        }

        let mut registry = Registry::builtin();
        registry.base = registry.base.lending(lent_files(self.files, buffers)?);
        for declaration in self.generators {
            registry.hosted.push(HostedGenerator { declaration, caller: caller.clone() });
        }
        for (name, version) in self.metrics {
            registry.metrics.add(Arc::new(MetricFunction::new(&name, version, caller.clone())?));
        }
        if let Some(name) = self.distance {
            registry.metrics.own_distance = Some(Arc::new(DistanceFunction { name, caller: caller.clone() }));
        }

        let run = Run::prepare(&registry, arguments, RunSettings::unsaved(observer, self.store))?;
        let sources = run.sources();
        let report = run.finish();
        sources.iter().for_each(Source::end_idle_programs);
        Ok(Finished { report: report?, sources, threads: self.threads })
    }
}

fn lent_files(declared: HashMap<PathBuf, FileDeclaration>, buffers: Vec<Buffer>) -> Result<LentFiles> {
    let mut buffers: Vec<Option<Buffer>> = buffers.into_iter().map(Some).collect();
    let mut files = LentFiles::new();
    for (path, FileDeclaration { text, arrays, runs, steps }) in declared {
        let mut file = LentFile { text, arrays: Vec::new(), runs, steps };
        for ArrayDeclaration { shape, element, buffer } in arrays {
            let buffer = buffers.get_mut(buffer).and_then(Option::take).ok_or("an array has no buffer")?;
            file.arrays.push(LentArray { shape, element, buffer });
        }
        files.insert(path, file);
    }
    Ok(files)
}

/// All of a report that is quick to tell.
fn outline(report: &Report) -> Json {
    let block = |block: &Block| match block {
        Block::Text(text) => json!(text),
        Block::Table { columns, rows } => json!([std::slice::from_ref(columns), rows].concat()),
    };
    let sections = report.sections.iter().map(|(name, section)| (name.clone(), outline(section)));
    json!({
        "command": report.command,
        "summary": report.summary(),
        "blocks": if report.document.is_none() { Json::from_iter(report.summary.iter().map(block)) } else { json!([]) },
        "warnings": report.warnings,
        "passed": report.passed,
        "tables": report.table_names(),
        "figures": report.figure_names(),
        "sections": serde_json::Map::from_iter(sections),
    })
}

impl Part {
    fn of(self, report: &Report, sources: &[Source], observer: &dyn Observer) -> Result<Output> {
        Ok(match self {
            Self::Json => Output { json: report.json(), buffers: Vec::new() },
            Self::Files => Output {
                buffers: report.files.iter().map(|(_, bytes)| bytes.clone()).collect(),
                ..Output::of(&report.files.iter().map(|(name, _)| name.as_str()).collect())
            },
            Self::Table(name) => columns::of(report.table(&name)?),
            Self::Figure { name, format } => {
                let bytes = report.figure(&name)?.bytes(format_named(&format)?)?;
                Output { buffers: vec![bytes], ..Output::of(&Json::Null) }
            }
            Self::Save { folder, formats } => {
                let formats = formats.iter().map(|name| format_named(name)).collect::<Result<Vec<_>>>()?;
                let saved = report.write_with(&folder, &formats, &observer.progress())?;
                for note in &saved.notes {
                    observer.urgent_note(note);
                }
                Output::of(&saved.written.iter().map(|path| path.to_string_lossy()).collect())
            }
            Self::Content(row) => Output::of(&row.content(report, sources)?),
        })
    }
}

fn format_named(name: &str) -> Result<Format> {
    match Format::NAMES.iter().find(|(known, _)| *known == name) {
        Some(&(_, format)) => Ok(format),
        None => bail!("unknown format `{name}`{}", suggest::hint(name, Format::NAMES.map(|(known, _)| known))),
    }
}

impl Output {
    pub(super) fn of(json: &Json) -> Self {
        Self { json: json.to_string(), buffers: Vec::new() }
    }
}
