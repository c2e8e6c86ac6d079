//! A folder that `generate` wrote, as a generator that knows only the seeds that were saved.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::io::delimited::Delimited;
use crate::io::{BaseFolder, Remarks, in_file, json, limits, paths, settings};
use crate::kinds::read::Readable;
use crate::sample::{SeedList, parse_seed};
use crate::source::external::Opaque;
use crate::source::{Failure, Outcome, Producer, Product, Requests};
use crate::{Artifact, Export, GeneratorSource, Registry, Result, Source, Status, bail};

pub(super) struct SavedRun {
    base: BaseFolder,
    samples: Vec<SavedSample>,
    /// The file of each id.
    files: BTreeMap<u64, PathBuf>,
}

struct SavedSample {
    id: u64,
    seed: u32,
    status: Status,
}

impl SavedSample {
    fn read([id, seed, status]: [&str; 3]) -> Result<Self> {
        let failures = [Status::Error, Status::Crash, Status::Timeout];
        let status = failures.into_iter().find(|failure| failure.name() == status).unwrap_or(Status::Ok);
        Ok(Self { id: parse_seed(id)?.into(), seed: parse_seed(seed)?, status })
    }
}

impl SavedRun {
    /// The run in the folder that a SOURCE names, if it is one.
    pub fn find(text: &str, base: &BaseFolder) -> Result<Option<Self>> {
        let folder = Path::new(settings::split(text).map_or(text, |(head, _)| head));
        let Some(list) =
            ["generate.csv", "generate.json"].iter().map(|name| folder.join(name)).find(|file| base.is_file(file))
        else {
            return Ok(None);
        };
        let content = base.read_text(&list, limits::COLLECTION_BYTES, &mut Remarks::default())?;
        let read =
            if paths::extension(&list) == "csv" { samples_in_table(&content) } else { samples_in_report(&content) };
        let mut samples = read.map_err(|error| in_file(error, &list))?;

        let mut files = BTreeMap::new();
        for entry in std::fs::read_dir(base.resolve(folder))? {
            let file = folder.join(entry?.file_name());
            if let Ok(id) = paths::stem(&file).parse() {
                files.insert(id, file);
            }
        }
        // Replays are named by their seeds, and the list has only those of the latest.
        if samples.iter().all(|sample| sample.id == u64::from(sample.seed)) {
            let earlier =
                files.keys().filter_map(|&id| Some(SavedSample { id, seed: id.try_into().ok()?, status: Status::Ok }));
            samples.extend(earlier);
        }
        if let Some(lost) = samples.iter().find(|sample| sample.status == Status::Ok && !files.contains_key(&sample.id))
        {
            bail!("`{}` lists the sample {}, but the folder has no file of that name", list.display(), lost.id);
        }
        Ok(Some(Self { base: base.clone(), samples, files }))
    }

    /// Whether it is read as a corpus. Other content, and any image, is compared by the bytes of its files.
    pub fn holds_levels(&self) -> bool {
        self.files.values().all(|file| Readable::for_file(file).is_some() && paths::extension(file) != "png")
    }

    pub fn seeds(&self) -> SeedList {
        SeedList::of(self.samples.iter().map(|sample| sample.seed))
    }

    /// `source` is the folder as a corpus, if it holds levels.
    pub fn as_generator(&self, name: &str, source: Option<Source>, registry: &Registry) -> Result<GeneratorSource> {
        let mut contents: HashMap<String, Arc<dyn Artifact>> = HashMap::new();
        let metrics = if let Some(Source::Corpus(corpus)) = source {
            contents.extend(corpus.ids.iter().cloned().zip(corpus.contents.iter().cloned()));
            corpus.metrics
        } else {
            for (id, file) in &self.files {
                let export = Export::new(paths::extension(file), self.base.read_bytes(file, limits::DOCUMENT_BYTES)?);
                contents.insert(id.to_string(), Arc::new(Opaque { file: Some(export), picture: None }));
            }
            registry.metrics.for_content(TypeId::of::<Opaque>())
        };
        let mut outcomes = HashMap::new();
        for SavedSample { id, seed, status } in &self.samples {
            let outcome = match contents.get(&id.to_string()) {
                _ if *status != Status::Ok => Err(Failure::new(*status, "it had failed when the folder was written")),
                Some(content) => Ok(Product::of(content.clone())),
                None => bail!("the sample {id} of {name} is not among the levels that were read from it"),
            };
            outcomes.entry(*seed).or_insert(outcome);
        }
        let mut generator = GeneratorSource::new(name, Vec::new(), Arc::new(Saved(outcomes)), metrics.clone())?;
        // Saved content has no time.
        generator.metrics = metrics;
        generator.metrics.add_failed();
        Ok(generator)
    }
}

fn samples_in_table(text: &str) -> Result<Vec<SavedSample>> {
    let mut rows = Delimited::new(text).rows();
    if !rows.next().transpose()?.is_some_and(|header| header.cells().take(3).eq(["id", "seed", "status"])) {
        bail!("it does not start with the columns `id`, `seed` and `status`");
    }
    let mut samples = Vec::new();
    for row in rows {
        let row = row?;
        let cell = |place| row.cells().nth(place).unwrap_or_default();
        samples.push(
            SavedSample::read([0, 1, 2].map(cell)).map_err(|error| error.context(format_args!("line {}", row.line)))?,
        );
    }
    Ok(samples)
}

fn samples_in_report(text: &str) -> Result<Vec<SavedSample>> {
    let report = json::parse(text)?;
    let Some(outputs) = report["result"]["outputs"].as_array() else { bail!("it is no report of `generate`") };
    let sample = |output: &serde_json::Value| {
        let text = |key| output[key].as_str().unwrap_or_default();
        SavedSample::read([text("id"), &output["seed"].to_string(), text("status")])
    };
    outputs.iter().map(sample).collect()
}

struct Saved(HashMap<u32, Outcome>);

impl Producer for Saved {
    /// Another seed is asked for only to get an example.
    fn produce(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        let example = || {
            self.0
                .iter()
                .filter(|(_, outcome)| outcome.is_ok())
                .min_by_key(|(seed, _)| **seed)
                .map(|(_, outcome)| outcome)
        };
        for seed in &requests.seeds {
            let outcome = self.0.get(seed).or_else(example).cloned();
            deliver(outcome.unwrap_or_else(|| Err(Failure::new(Status::Error, "the folder has no content"))));
        }
        Ok(())
    }

    fn identity(&self) -> String {
        String::new()
    }
}
