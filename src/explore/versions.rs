//! Following the user's edits: which version of the sources answers, or why none does.
//!
//! An edit retires the session at once. Its work stops, its programs end, and no later answer comes from it. The sources
//! are then opened anew, as the command line named them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::options::Options;
use super::session::{Session, Work, lock};
use super::watch::{Stamps, Watched};
use crate::io::inputs::{Input, Inputs};
use crate::io::some_of;
use crate::progress::Progress;
use crate::runner::{Arguments, Context, Observer, in_pool};
use crate::{Registry, Result, Source};

const LOOK_INTERVAL: Duration = Duration::from_millis(60);
/// Looking at a large folder takes at most about this share of a core.
const LOOKING_SHARE: f64 = 0.05;
/// A save is taken to be whole once its files have been still for this long.
const SETTLING_TIME: Duration = Duration::from_millis(30);
/// A file that changes during so many starts in a row is written by the generator.
const STARTS_OF_A_LOOP: usize = 3;

pub(crate) struct Versions {
    pub(super) work: Work,
    options: Options,
    registry: Registry,
    arguments: Arguments,
    threads: usize,
    state: Mutex<State>,
}

struct State {
    /// The latest that could be opened. It is retired unless the phase is `Ready`.
    session: Arc<Session>,
    phase: Phase,
    /// The number of the latest version that was tried.
    latest: u32,
    /// The files whose change set it off.
    changed: BTreeSet<PathBuf>,
    notes: Arc<Notes>,
    watched: Watched,
    stamps: Stamps,
    starts_with_changes: usize,
}

#[derive(PartialEq)]
enum Phase {
    Ready,
    Starting,
    Broken(String),
}

/// What opening one version had to say.
#[derive(Default)]
struct Notes {
    texts: Mutex<Vec<String>>,
    /// The terminal, which hears only of the first version.
    also: Option<Arc<dyn Observer>>,
}

impl Observer for Notes {
    fn note(&self, text: &str) {
        lock(&self.texts).push(text.into());
        if let Some(terminal) = &self.also {
            terminal.note(text);
        }
    }

    fn urgent_note(&self, text: &str) {
        lock(&self.texts).push(text.into());
        if let Some(terminal) = &self.also {
            terminal.urgent_note(text);
        }
    }

    fn progress(&self) -> Progress {
        self.also.as_ref().map(|terminal| terminal.progress()).unwrap_or_default()
    }
}

impl Versions {
    pub fn open(options: Options, context: &mut Context) -> Result<Arc<Self>> {
        let notes = Arc::new(Notes { also: Some(context.observer.clone()), ..Notes::default() });
        let mut watched = Watched::new(&options.watched_paths()?, &context.out.clone().unwrap_or_default());
        // The run's own context would keep the first version's programs alive.
        let mut own = Context::new(context.registry.clone(), context.arguments.clone(), notes.clone());
        own.store = context.store.clone();
        own.out = context.out.clone();
        let mut session = options.session(&mut own, 1)?;
        watched.add(&context.base().inputs().all());
        session.code = watched.code_stamps();
        let stamps = watched.stamps();
        if let Some(note) = what_is_watched(&session, &stamps) {
            own.observer.note(&note);
        }
        let work = options.work(&session, &own)?;
        let state = State {
            session: Arc::new(session),
            phase: Phase::Ready,
            latest: 1,
            changed: BTreeSet::new(),
            notes,
            watched,
            stamps,
            starts_with_changes: 0,
        };
        Ok(Arc::new(Self {
            work,
            options,
            registry: context.registry.clone(),
            arguments: context.arguments.clone(),
            threads: rayon::current_num_threads(),
            state: Mutex::new(state),
        }))
    }

    pub fn session(&self) -> Arc<Session> {
        lock(&self.state).session.clone()
    }

    /// Saves a world with edits that would be lost, and says so.
    pub fn close(&self) -> Result<Option<String>> {
        self.work.is_closing.store(true, Ordering::Relaxed);
        super::api::world::save_if_edited(&self.work)
    }

    /// Looks for edits until the process ends.
    pub(super) fn follow(self: &Arc<Self>) {
        loop {
            let started = Instant::now();
            let (watched, known) = {
                let state = lock(&self.state);
                (state.watched.clone(), state.stamps.clone())
            };
            let mut found = watched.stamps();
            let pause = started.elapsed().div_f64(LOOKING_SHARE).max(LOOK_INTERVAL);
            if found != known && lock(&self.state).stamps == known {
                self.session().is_retired.store(true, Ordering::Relaxed);
                loop {
                    std::thread::sleep(SETTLING_TIME);
                    let earlier = std::mem::replace(&mut found, watched.stamps());
                    if earlier == found || started.elapsed() > Duration::from_secs(2) {
                        break;
                    }
                }
                self.reload(found.differences(&known));
            }
            std::thread::sleep(pause);
        }
    }

    /// Opens the next version on a thread of its own, so that a later edit need not wait for code that hangs.
    pub(super) fn reload(self: &Arc<Self>, changed: BTreeSet<PathBuf>) {
        let mut state = lock(&self.state);
        state.session.is_retired.store(true, Ordering::Relaxed);
        state.phase = Phase::Starting;
        state.latest += 1;
        state.changed = changed;
        state.notes = Arc::default();
        state.stamps = state.watched.stamps();
        let (version, notes, retired) = (state.latest, state.notes.clone(), state.session.clone());
        let versions = self.clone();
        // A worker gets a second to quit, which the new ones need not wait for.
        _ = std::thread::Builder::new().spawn(move || retired.sources().for_each(Source::end_idle_programs));
        if let Err(error) = std::thread::Builder::new().spawn(move || versions.open_next(version, notes)) {
            state.phase = Phase::Broken(format!("cannot start a thread: {error}"));
        }
    }

    fn open_next(&self, version: u32, notes: Arc<Notes>) {
        let inputs = Arc::new(Inputs::default());
        let mut registry = self.registry.clone();
        registry.base = registry.base.listing_in(inputs.clone());
        // There is no store, since it would give the old code's samples.
        let mut context = Context::new(registry, self.arguments.clone(), notes);
        let opened = in_pool(Some(self.threads), || self.options.session(&mut context, version));
        self.protect(&inputs.all());

        let mut state = lock(&self.state);
        if state.latest != version {
            return;
        }
        state.watched.add(&inputs.all());
        state.stamps = state.watched.stamps().backdated(&state.stamps);
        state.ignore_own_output_of_generator();
        match opened {
            Ok(mut session) => {
                session.code = state.watched.code_stamps().backdated(&state.stamps);
                let mut before = lock(&self.work.before);
                if !before.is_pinned
                    && let Some(snapshot) = lock(&state.session.snapshot).take()
                {
                    before.snapshot = Some(snapshot);
                }
                state.session = Arc::new(session);
                state.phase = Phase::Ready;
            }
            Err(error) => state.phase = Phase::Broken(error.to_string()),
        }
    }

    /// Keeps the page from writing over what a later version reads.
    fn protect(&self, inputs: &[Input]) {
        let known: BTreeSet<PathBuf> = self.work.base.inputs().all().into_iter().map(|input| input.path).collect();
        for Input { path, role } in inputs.iter().filter(|input| !known.contains(&input.path)) {
            self.work.base.inputs().add(path.clone(), *role);
        }
    }

    pub(super) fn status(&self) -> Json {
        let state = lock(&self.state);
        let (phase, error) = match &state.phase {
            Phase::Ready if !state.session.is_retired() => ("ready", None),
            Phase::Ready | Phase::Starting => ("starting", None),
            Phase::Broken(error) => ("broken", Some(error)),
        };
        let before = lock(&self.work.before).clone();
        let mut status = json!({
            "version": state.session.version,
            "phase": phase,
            "error": error,
            "changed": some_of(state.changed.iter().map(|path| shown(path)), 3),
            "notes": *lock(&state.notes.texts),
            "before": before.snapshot.map(|snapshot| snapshot.number),
            "pinned": before.is_pinned,
        });
        let session = state.session.clone();
        drop(state);
        let working = session.sources().filter(|_| !session.is_retired());
        status["warnings"] = working.flat_map(Source::warnings).collect();
        status
    }
}

impl State {
    /// A log that the command names would otherwise set off one start after another.
    fn ignore_own_output_of_generator(&mut self) {
        let written = self.watched.stamps().differences(&self.stamps);
        self.starts_with_changes = if written.is_empty() { 0 } else { self.starts_with_changes + 1 };
        if self.starts_with_changes >= STARTS_OF_A_LOOP {
            let names = some_of(written.iter().map(|path| shown(path)), 3);
            self.notes.note(&format!("no longer watching {names}, which changes whenever the generator starts"));
            self.watched.ignored.extend(written);
            self.stamps = self.watched.stamps();
            self.starts_with_changes = 0;
        }
    }
}

fn shown(path: &std::path::Path) -> String {
    let parts = path.components().filter(|part| *part != std::path::Component::CurDir);
    parts.collect::<PathBuf>().display().to_string()
}

fn what_is_watched(session: &Session, stamps: &Stamps) -> Option<String> {
    let files = some_of(stamps.paths().map(|path| shown(path)), 4);
    let is_program = session.source.value.metric_set().is_some_and(|metrics| metrics.is_program);
    Some(if is_program && session.code.paths().next().is_none() {
        "the generator's command names no file, so the page cannot follow its edits; name its code with --watch".into()
    } else if is_program {
        format!("following edits to {files}; --watch adds what those import")
    } else if files.is_empty() {
        return None;
    } else {
        format!("following edits to {files}")
    })
}
