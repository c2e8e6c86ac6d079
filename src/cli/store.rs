//! `--store` and `--shard`, which change where and when samples are made but never a result.

use std::path::PathBuf;
use std::sync::Arc;

use pcgkit_core::words;
use serde_json::Value as Json;

use super::inputs::Invocation;
use super::{Context, Job, output};
use crate::commands::shared::options::OutputArgs;
use crate::sample::{Shard, Store};
use crate::{Result, bail};

/// The commands whose samples are all known before the first is made, and are numbers only.
const SHARDABLE: [&str; 11] = [
    "measure",
    "smoothness",
    "codependence",
    "sensitivity",
    "range",
    "kde",
    "corner",
    "edistance",
    "hunt",
    "check",
    "run",
];
/// The commands that choose their next samples by the results so far.
const ADAPTIVE: [&str; 2] = ["smooth", "tune"];
/// The options that make a command do so.
const ADAPTIVE_OPTIONS: [&str; 3] = ["refine", "refine-points", "stop-after"];

#[derive(clap::Args)]
#[command(next_help_heading = "Resuming and sharding", next_display_order = 950, about = None, long_about = None)]
pub(crate) struct StoreArgs {
    /// Keep finished samples in this folder, and use those that it holds
    #[arg(long, global = true, value_name = "DIR")]
    pub store: Option<PathBuf>,
    /// Put only part I of N into the store, counting from 1, and write no report
    #[arg(long, global = true, value_name = "I/N")]
    pub shard: Option<Shard>,
}

impl StoreArgs {
    pub fn open(&self, invocation: &Invocation) -> Result<Option<Arc<Store>>> {
        if self.shard.is_some() {
            if self.store.is_none() {
                bail!("--shard needs --store DIR, where its samples go");
            }
            if let Some(reason) = why_unshardable(invocation) {
                bail!("{reason}; run it without --shard");
            }
        }
        self.store.as_deref().map(|folder| Store::open(folder, self.shard).map(Arc::new)).transpose()
    }
}

pub(crate) fn why_unshardable(Invocation { command, inputs, .. }: &Invocation) -> Option<String> {
    let is_on = |option: &&&str| inputs.get(**option).is_some_and(|value| *value != Json::Bool(false) && *value != 0);
    let adaptive = |what: &str| {
        format!("`{what}` is adaptive and cannot be sharded: which samples it needs depends on those before")
    };
    match ADAPTIVE_OPTIONS.iter().find(is_on) {
        _ if ADAPTIVE.contains(&command.as_str()) => Some(adaptive(command)),
        _ if !SHARDABLE.contains(&command.as_str()) => {
            Some(format!("`{command}` cannot be sharded: it needs more than the measurements that a store holds"))
        }
        Some(option) => Some(adaptive(&format!("{command} --{option}"))),
        None => None,
    }
}

/// Runs a job for the samples that it asks for. What it makes of a mere part of them is dropped, complaints included.
pub(crate) fn run_shard(job: Job, context: Context, options: &OutputArgs) -> Result<()> {
    drop(job());
    let (store, warnings) = (context.store.clone(), context.finish());
    warnings.iter().for_each(|warning| output::tell("warning", warning));
    store.map_or(Ok(()), |store| store.check_shard().and_then(|()| close(&store, options)))?;
    if options.strict && !warnings.is_empty() {
        bail!("{}, and --strict makes that an error", words::count(warnings.len(), "warning"));
    }
    Ok(())
}

/// Says on stderr what the store did, so that the report is the same with it as without.
pub(crate) fn close(store: &Store, options: &OutputArgs) -> Result<()> {
    store.sync()?;
    if !options.quiet {
        store.notes().iter().for_each(|note| output::tell("note", note));
    }
    Ok(())
}
