//! Space Syntax of each level of a source (Bıyık and Sürer, "Developing a Space Syntax-Based Evaluation
//! Method for Procedurally Generated Game Levels").

mod advice;
mod level;
mod network;
mod options;
mod passes;

use std::any::Any;

use pcgkit_core::{bail_option, words};
pub use pcgkit_metrics::syntax::LineMap;
pub use pcgkit_metrics::syntax::advice::Thresholds as AdviceThresholds;
use rayon::prelude::*;
use serde::Serialize;

pub use self::advice::{Advice, CriticalAxis, SpawnConnection, TileArea};
pub use self::level::SyntaxLevel;
pub use self::network::{NodeMeasure, SyntaxGraph};
pub use self::options::SyntaxOptions;
use self::passes::{Passes, SizeListener};
use crate::commands::measure::method::FailedSample;
use crate::progress::{Progress, Unit};
use crate::sample::Sampling;
use crate::{Error, Result, Sampler, Source, Status, TileGrid, bail};

/// The result of [`syntax`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Syntax {
    /// The source, with its settings.
    pub source: String,
    /// Each level that was analysed.
    pub levels: Vec<SyntaxLevel>,
    /// Each that could not be made, or was too large.
    pub failures: Vec<FailedSample>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// Analyses some levels of a generator, or all of a corpus.
///
/// ```
/// use pcgkit::analysis::{SyntaxOptions, syntax};
///
/// let dungeons = pcgkit::Registry::builtin().open("bsp:width=90,height=90")?;
/// let level = &syntax(&dungeons, &SyntaxOptions::default())?.levels[0];
/// assert_eq!(level.pieces, 1);
/// assert!(level.advice.start.is_some() && level.advice.start != level.advice.exit);
/// # Ok::<(), pcgkit::Error>(())
/// ```
pub fn syntax(source: &Source, options: &SyntaxOptions) -> Result<Syntax> {
    syntax_with(source, options, Sampling { seed: options.seed, ..Sampling::default() }, &|_| {})
}

pub(super) fn syntax_with(
    source: &Source,
    options: &SyntaxOptions,
    sampling: Sampling,
    tell_size: SizeListener,
) -> Result<Syntax> {
    options.check(source)?;
    let mut levels = Vec::new();
    let mut failures = Vec::new();
    for outcome in each_level(source, options, sampling, tell_size)? {
        match outcome {
            Ok(level) => levels.push(level),
            Err(failure) => failures.push(failure),
        }
    }
    let mut warnings = Vec::new();
    if let Some(first) = failures.first() {
        let name = source.name();
        let id = &first.id;
        let cause = &first.message;
        match (levels.len(), failures.len()) {
            (0, 1) => bail!("cannot analyse level `{id}` of {name}: {cause}"),
            (0, all) => bail!("cannot analyse any of the {all} levels of {name}; the first (`{id}`): {cause}"),
            (done, failed) => warnings.push(format!(
                "{failed} of {} levels could not be analysed and are left out; the first (`{id}`): {cause}",
                done + failed
            )),
        }
    }
    if source.metric_set().is_some_and(|metrics| metrics.tags.get().has_floors) {
        warnings
            .push(format!("{} has levels of several floors, and only the first of each is analysed", source.name()));
    }
    warnings.extend(remarks(&levels, options)?);
    Ok(Syntax { source: source.name(), levels, failures, warnings })
}

fn each_level(
    source: &Source,
    options: &SyntaxOptions,
    sampling: Sampling,
    tell_size: SizeListener,
) -> Result<Vec<Result<SyntaxLevel, FailedSample>>> {
    let progress = sampling.progress.clone();
    // Threads that have no level of their own help with the others.
    let analyse = |row: usize, count: usize, grid: &TileGrid| {
        // The rate of several levels tells more than the passes over one of them.
        let progress = if count == 1 { progress.clone() } else { Progress::default() };
        let passes = Passes { threads: rayon::current_num_threads().div_ceil(count), progress, tell_size };
        SyntaxLevel::of(grid, options, row < options.detail, &passes)
    };
    let label = |id: String, seed, outcome: Result<SyntaxLevel, (Status, String)>| match outcome {
        Ok(level) => Ok(SyntaxLevel { id, seed, ..level }),
        Err((status, message)) => Err(FailedSample { id, seed, status, message }),
    };
    let refused = |error: Error| (Status::Error, error.to_string());
    if let Source::Corpus(corpus) = source {
        let grids: Vec<&TileGrid> = corpus.levels().map(|(_, grid)| grid).collect();
        let count = grids.len();
        let stage = sampling.progress.stage(&format!("analysing {}", corpus.name()), Unit::Things("levels"), count);
        let levels = grids.into_par_iter().enumerate().with_max_len(1).map(|(row, grid)| {
            let outcome = label(corpus.ids[row].clone(), None, analyse(row, count, grid).map_err(refused));
            stage.advance(1)?;
            Ok(outcome)
        });
        return levels.collect();
    }
    let generator = source.clone().into_generator()?;
    let sampler = Sampler::without_metrics(&generator, sampling);
    let plan = sampler.plan(vec![generator.values().into()], 0..options.samples as u64);
    let (samples, kept) = sampler.run_keeping(plan, |row, artifact| {
        (&**artifact as &dyn Any).downcast_ref().map(|grid| analyse(row, options.samples, grid))
    })?;
    let outcome = |(row, kept): (usize, Option<Option<Result<SyntaxLevel>>>)| {
        let outcome = match (kept.flatten(), samples.status(row)) {
            (Some(analysed), _) => analysed.map_err(refused),
            (None, Status::Ok) => Err(refused("it is not a tile grid".into())),
            (None, status) => Err((status, samples.message(row).unwrap_or_default().to_owned())),
        };
        label(samples.id(row), samples.seed(row), outcome)
    };
    Ok(kept.into_iter().enumerate().map(outcome).collect())
}

/// A warning for each thing that makes the figures of some levels mean less than they seem to.
fn remarks(levels: &[SyntaxLevel], options: &SyntaxOptions) -> Result<Vec<String>> {
    let mut remarks = Vec::new();
    let mut remark = |applies: &dyn Fn(&SyntaxLevel) -> bool, text: &str| {
        let ids: Vec<String> =
            levels.iter().filter(|level| applies(level)).map(|level| format!("`{}`", level.id)).collect();
        let subject = match ids.as_slice() {
            [] => return,
            [id] => format!("level {id}"),
            [_, _] | [_, _, _] => format!("levels {}", words::list(&ids)),
            [first, ..] => format!("{} of {} levels, such as {first}", ids.len(), levels.len()),
        };
        remarks.push(format!("{subject}: {text}"));
    };
    remark(&|level| level.pieces == 0, "no tile is open, so there is nothing to measure");
    remark(
        &|level| !level.has_walls,
        "no tile is solid; if there are walls, name their tiles with --solid or --legend",
    );
    remark(
        &|level| level.pieces > 1,
        "the open space is in several pieces; each is analysed by itself, and the advice is for the largest",
    );
    remark(
        &|level| level.is_step_too_coarse,
        "--step is too coarse to see through every passage, so parts are measured by themselves or not at all",
    );
    remark(
        &|level| level.axial.as_ref().is_some_and(|axial| axial.pieces > level.pieces),
        "the axial lines do not all join up; each group is analysed by itself",
    );
    if let Some([x, y]) = options.from {
        let lacks = |level: &SyntaxLevel| {
            level.vga.iter().filter_map(|vga| vga.measure("step_depth")).all(|depth| depth.n == 0)
        };
        let cause = format!("--from {x},{y} is no open tile of the visibility graph (columns and rows count from 0)");
        if levels.iter().all(lacks) {
            bail_option!("from", "{cause}");
        }
        remark(&lacks, &format!("{cause}, so there is no step depth"));
    }
    Ok(remarks)
}
