//! One whole run, from any door: its threads, its store, and the command between them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pcgkit_core::bail_option;
use pcgkit_plot::Page;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Arguments, Context, Observer, Prepared, Sharding, clashes};
use crate::commands::run::{SavedReport, saved_report_in};
use crate::io::inputs::Inputs;
use crate::report::{Format, Report};
use crate::sample::{Rescue, Shard, Store};
use crate::source::catch_panic;
use crate::{Error, Registry, Result, Source, bail};

/// As much as a main thread has, since a user's generator may recurse deeply.
const STACK_BYTES: usize = 8 << 20;

/// What holds for a whole run. None of it changes a result.
pub(crate) struct RunSettings {
    pub observer: Arc<dyn Observer>,
    /// Where the report will be saved, if the door knows that yet.
    pub out: Option<PathBuf>,
    /// The formats in which it will be saved there.
    pub formats: Vec<Format>,
    /// The folder that the user named for the report, if any.
    pub named_out: Option<PathBuf>,
    /// Gets every file that the run reads.
    pub inputs: Arc<Inputs>,
    pub store: Option<PathBuf>,
    pub shard: Option<Shard>,
    /// Where slow samples wait, if the door can save them when it is interrupted.
    pub rescue: Option<Arc<Rescue>>,
}

impl RunSettings {
    /// For a door that leaves saving to its user.
    pub fn unsaved(observer: Arc<dyn Observer>, store: Option<PathBuf>) -> Self {
        Self {
            observer,
            out: None,
            formats: Vec::new(),
            named_out: None,
            inputs: Arc::default(),
            store,
            shard: None,
            rescue: None,
        }
    }
}

/// A run that has found nothing to refuse, and has not sampled yet.
pub(crate) struct Run {
    context: Context,
    command: Prepared,
    writes_report: bool,
    /// The report that it repeats, if any.
    saved_report: Option<SavedReport>,
    /// What was asked of the figures, which wins over what that report asked.
    page: Page,
}

impl Run {
    pub fn prepare(registry: &Registry, mut arguments: Arguments, settings: RunSettings) -> Result<Self> {
        let mut registry = registry.clone();
        registry.base = registry.base.listing_in(settings.inputs.clone());
        let page = arguments.page()?;
        let saved_report = saved_report_in(&arguments, &registry.base)?;
        let options = if let Some(saved) = &saved_report {
            if arguments.has("max-time") {
                bail_option!("max-time", "--max-time is for a study; a report is repeated exactly as it was made");
            }
            arguments = saved.arguments()?;
            registry.refuses_programs = !saved.allow_exec;
            arguments.definition.read(&arguments).map_err(|error| error.context(&saved.name))?
        } else {
            arguments.definition.read(&arguments)?
        };
        let store = open_store(&settings, arguments.definition.name, options.sharding)?;
        let writes_report = options.writes_report;

        let mut context = Context::new(registry, arguments.clone(), settings.observer);
        context.store = store;
        context.rescue = settings.rescue;
        context.out = settings.out;
        context.named_out = settings.named_out;
        let _preparing = context.progress().uncounted_stage("opening the sources");
        let command = context.prepare_options(arguments, options).inspect_err(|_| context.end_sampling())?;
        if settings.shard.is_none() {
            clashes::check(&context.destinations, &settings.formats, &settings.inputs)?;
        }
        Ok(Self { context, command, writes_report, saved_report, page })
    }

    /// Whether its report belongs in an output folder.
    pub fn writes_report(&self) -> bool {
        self.writes_report
    }

    /// Where the paths in its report start, if a command has moved them from the current folder.
    pub fn paths_start_in(&self) -> Option<&Path> {
        self.context.paths_start_in.as_deref()
    }

    pub fn sources(&self) -> Vec<Source> {
        self.context.opened.clone()
    }

    pub fn store(&self) -> Option<Arc<Store>> {
        self.context.store.clone()
    }

    /// Does the work.
    pub fn finish(self) -> Result<Report> {
        let _working = self.context.progress().uncounted_stage("analysing");
        let finished = self.command.run();
        self.context.progress().end_begun_stages();
        self.context.end_sampling();
        let mut report = finished?.into_report();
        if let Some(store) = &self.context.store {
            close_store(store, &*self.context.observer)?;
        }
        if let Some(saved) = &self.saved_report {
            saved.compare(&mut report);
            report.set_page(self.page.or(report.page));
        }
        Ok(report)
    }

    /// Puts a shard's samples into the store. There is no report, so the sources' warnings go to `warn`, before any
    /// error that they may explain. Returns how many there were.
    pub fn finish_shard(self, warn: impl Fn(&str)) -> Result<usize> {
        let warnings = self.command.run_as_shard();
        self.context.end_sampling();
        for warning in &warnings {
            warn(warning);
        }
        if let Some(store) = &self.context.store {
            store.check_shard()?;
            close_store(store, &*self.context.observer)?;
        }
        Ok(warnings.len())
    }
}

fn open_store(settings: &RunSettings, command: &str, sharding: Sharding) -> Result<Option<Arc<Store>>> {
    if settings.shard.is_some() {
        if settings.store.is_none() {
            bail!("--shard needs --store DIR, where its samples go");
        }
        if let Some(obstacle) = sharding.obstacle(command) {
            bail!("{obstacle}; run it without --shard");
        }
    }
    match &settings.store {
        Some(folder) => Ok(Some(Arc::new(Store::open(folder, settings.shard)?))),
        None => Ok(None),
    }
}

/// What the store did is told in notes, so that the report is the same with it as without.
fn close_store(store: &Store, observer: &dyn Observer) -> Result<()> {
    store.sync()?;
    for note in store.notes() {
        observer.note(&note);
    }
    Ok(())
}

/// A pool of this many threads, or else of one for each core.
pub(crate) fn thread_pool(threads: Option<usize>) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(STACK_BYTES);
    builder.build().map_err(|error| Error::new(error).context("cannot start the threads"))
}

/// Does `work` in a pool of its own, and turns a panic into an error.
pub(crate) fn in_pool<T: Send>(threads: Option<usize>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    match thread_pool(threads)?.install(|| catch_panic(|| Ok(work()))) {
        Ok(outcome) => outcome,
        Err(panic) => bail!("this is a fault in pcgkit, please report it: {}", panic.message),
    }
}
