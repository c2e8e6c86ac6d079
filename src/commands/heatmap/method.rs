//! For each cell, the share of the levels reaching it that have a tag there.

use std::sync::Mutex;

use pcgkit_core::{bail_option, words};
use pcgkit_metrics::games::Rules;
use pcgkit_metrics::walk::Layout;
use pcgkit_stats::binomial;
use pcgkit_stats::grouped::UnitMean;
use rayon::prelude::*;

use super::canvas::{Alignment, Bounds, Canvas, stretched};
use super::layers::Layer;
use crate::commands::shared::short_names::short_names;
use crate::lock::lock;
use crate::progress::{Progress, Unit};
use crate::sample::Tally;
use crate::{Artifact, Interval, Result, Sampler, Source, TileGrid, bail, kinds};

const MOST_CELLS: usize = 1 << 22;
/// The chance that any cell of a map is said to differ, where none does.
const LEVEL: f64 = 0.05;

pub(super) struct HeatmapOptions {
    pub tags: Vec<String>,
    pub alignment: Alignment,
    pub is_alignment_given: bool,
    pub floor: Option<usize>,
    pub samples: usize,
}

pub(super) struct Input {
    pub source: Source,
    /// For a generator.
    pub sampler: Option<Sampler>,
    /// One for each tag.
    pub layers: Vec<Layer>,
}

impl Input {
    pub fn keeping_rows(&self, rows: &[usize]) -> Self {
        let sampler = self.sampler.as_ref().map(|sampler| sampler.keeping_rows(rows));
        Self { source: self.source.keeping_rows(rows), sampler, layers: self.layers.clone() }
    }
}

pub(super) struct Heatmap {
    pub bounds: Bounds,
    pub alignment: Alignment,
    pub sources: usize,
    /// Tag by tag, and within a tag source by source.
    pub maps: Vec<TagMap>,
    /// What the reader should know of the method.
    pub remarks: Vec<String>,
    pub warnings: Vec<String>,
}

pub(super) struct TagMap {
    pub source: String,
    pub short_name: String,
    pub tag: String,
    pub levels: usize,
    /// Row by row, as is `coverage`.
    pub hits: Vec<u32>,
    pub coverage: Vec<u32>,
    /// Each cell's share over the runs, or over the levels that pieces were cut from, if there are such.
    pub over_units: Option<Vec<UnitMean>>,
}

impl TagMap {
    /// NaN where no level reaches the cell.
    pub fn share(&self, cell: usize) -> f64 {
        f64::from(self.hits[cell]) / f64::from(self.coverage[cell])
    }

    /// The 95% interval of a cell's share, given the exact one of its counts.
    pub fn interval(&self, cell: usize, exact: Interval) -> Interval {
        let of_units = self.over_units.as_ref().and_then(|cells| cells[cell].interval());
        of_units.map_or(exact, |of_units| of_units.hull(exact).map(|end| end.clamp(0.0, 1.0)))
    }

    fn estimate(&self, cell: usize) -> UnitMean {
        if let Some(cells) = &self.over_units {
            return cells[cell];
        }
        let mean = self.share(cell);
        let units = self.coverage[cell] as usize;
        UnitMean { mean, variance: mean * (1.0 - mean) / (units as f64 - 1.0), units }
    }

    pub fn is_covered_evenly(&self) -> bool {
        self.coverage.iter().all(|&count| count as usize == self.levels)
    }

    /// The cells in which the two differ by more than chance, with Bonferroni's correction for their number.
    pub fn cells_unlike(&self, other: &Self) -> Vec<usize> {
        let shared: Vec<usize> =
            (0..self.hits.len()).filter(|&cell| self.coverage[cell] > 0 && other.coverage[cell] > 0).collect();
        let counts = |map: &Self, cell: usize| [map.hits[cell], map.coverage[cell]].map(u64::from);
        let differs = |&cell: &usize| {
            let mut p_value = binomial::p_of_equal_rates(counts(self, cell), counts(other, cell));
            if self.over_units.is_some() || other.over_units.is_some() {
                p_value = p_value.max(self.estimate(cell).p_of_equal(&other.estimate(cell)));
            }
            p_value * shared.len() as f64 <= LEVEL
        };
        shared.par_iter().copied().filter(differs).collect()
    }
}

pub(super) fn heatmap(inputs: &[Input], options: &HeatmapOptions, progress: &Progress) -> Result<Heatmap> {
    let size = if options.alignment == Alignment::Stretch { Some(size_of_first(&inputs[0], options)?) } else { None };
    let mut warnings = Vec::new();
    let mut counted = Vec::new();
    for input in inputs {
        counted.push(count(input, options, size, progress, &mut warnings)?);
    }
    let canvases = || counted.iter().flat_map(|counts| &counts.canvases);
    let bounds = canvases().fold(Bounds::default(), |bounds, canvas| bounds.union(canvas.bounds));
    if bounds.area() > MOST_CELLS || counted.iter().any(|counts| counts.is_too_large) {
        bail!(
            "the map would have more than {} cells; crop the levels with rows= and columns=",
            words::thousands(MOST_CELLS)
        );
    }

    let short_names = short_names(&Vec::from_iter(inputs.iter().map(|input| input.source.name())));
    let mut maps = Vec::new();
    for (layer, tag) in options.tags.iter().enumerate() {
        for ((input, counts), short_name) in inputs.iter().zip(&mut counted).zip(&short_names) {
            let mut canvas = std::mem::take(&mut counts.canvases[layer]);
            canvas.cover(bounds);
            let levels = canvas.levels();
            maps.push(TagMap {
                source: input.source.name(),
                short_name: short_name.clone(),
                tag: tag.clone(),
                levels,
                coverage: canvas.coverage(),
                hits: canvas.hits,
                over_units: shares_over_units(input, layer, options, size, bounds)?,
            });
            warnings.extend(warning_on_layer(input, layer, counts, &maps[maps.len() - 1]));
        }
    }
    if maps.iter().all(|map| map.levels == 0) {
        bail!("no level is left for the map: {}", warnings.join("; "));
    }
    let mut remarks = Vec::new();
    if options.floor.is_none() && counted.iter().any(|counts| counts.has_floors) {
        remarks.push(match options.alignment {
            Alignment::Start => "Only the floor of the start is counted.".into(),
            _ => "Each floor counts as a level; --floor takes only one.".into(),
        });
    }
    if !options.is_alignment_given && maps.iter().any(|map| !map.is_covered_evenly()) {
        remarks.push("The levels differ in size, and share their top left corner; --align chooses another way.".into());
    }
    Ok(Heatmap { bounds, alignment: options.alignment, sources: inputs.len(), maps, remarks, warnings })
}

/// Counts each unit again by itself, if the source has units.
fn shares_over_units(
    input: &Input,
    layer: usize,
    options: &HeatmapOptions,
    size: Option<[usize; 2]>,
    bounds: Bounds,
) -> Result<Option<Vec<UnitMean>>> {
    let Some(units) = input.source.labels().units() else { return Ok(None) };
    let mut shares = vec![Vec::new(); bounds.area()];
    for rows in units.members() {
        let own = Input { layers: vec![input.layers[layer].clone()], ..input.keeping_rows(&rows) };
        let mut canvas = count(&own, options, size, &Progress::default(), &mut Vec::new())?.canvases.remove(0);
        canvas.cover(bounds);
        for ((shares, coverage), hits) in shares.iter_mut().zip(canvas.coverage()).zip(canvas.hits) {
            shares.push(f64::from(hits) / f64::from(coverage));
        }
    }
    Ok(Some(shares.iter().map(|shares| UnitMean::of(shares, None)).collect()))
}

fn warning_on_layer(input: &Input, layer: usize, counts: &Counts, map: &TagMap) -> Option<String> {
    let TagMap { source, tag, .. } = map;
    if counts.unanswered[layer] > 0 {
        return Some(format!(
            "`{tag}` leaves out {} of {} of {source}, which {}",
            words::thousands(counts.unanswered[layer]),
            words::count(counts.levels, "level"),
            input.layers[layer].lack(input.source.has_game())
        ));
    }
    if !matches!(input.layers[layer], Layer::Tag(_)) || map.hits.iter().any(|&hits| hits > 0) {
        return None;
    }
    let hint = input.source.metric_set()?.tags.hint_if_unknown(tag)?;
    Some(format!("no level of {source} had the tag `{tag}`{hint}"))
}

fn size_of_first(input: &Input, options: &HeatmapOptions) -> Result<[usize; 2]> {
    let first = match &input.source {
        Source::Generator(generator) => (0..options.samples as u64).find_map(|replicate| generator.example(replicate)),
        Source::Corpus(corpus) => corpus.contents.first().cloned(),
        Source::Table(_) => None,
    };
    match first.as_deref().and_then(kinds::downcast::<TileGrid>) {
        Some(level) => Ok([level.width(), level.height()]),
        None => bail_option!("align", "{} gave no level whose size the others could take", input.source.name()),
    }
}

/// What one thread, or all, have counted of one source.
struct Counts {
    /// One for each tag, as is `unanswered`.
    canvases: Vec<Canvas>,
    unanswered: Vec<usize>,
    levels: usize,
    /// The levels that lack the floor, or the start by which they would be aligned.
    misplaced: usize,
    has_floors: bool,
    is_too_large: bool,
}

fn count(
    input: &Input,
    options: &HeatmapOptions,
    size: Option<[usize; 2]>,
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<Counts> {
    let rules = input.source.metric_set().map(|metrics| metrics.rules.clone()).unwrap_or_default();
    let by_thread: Vec<Mutex<Counts>> = (0..rayon::current_num_threads()).map(|_| Counts::new(input).into()).collect();
    let add = |content: &dyn Artifact| {
        if let Some(level) = kinds::downcast(content) {
            let thread = rayon::current_thread_index().unwrap_or(0) % by_thread.len();
            lock(&by_thread[thread]).add(level, input, options, size, &rules);
        }
    };
    if let Some(sampler) = &input.sampler {
        let plan = sampler.plan(vec![sampler.source().values().into()], 0..options.samples as u64);
        let (samples, _) = sampler.run_keeping(plan, |_, content| add(&**content))?;
        warnings.extend(Tally::of(&samples).warnings()?);
    } else if let Source::Corpus(corpus) = &input.source {
        let stage =
            progress.stage(&format!("counting {}", corpus.name()), Unit::Things("levels"), corpus.contents.len());
        corpus.contents.par_iter().try_for_each(|content| {
            add(&**content);
            stage.advance(1)
        })?;
    }
    let mut all = Counts::new(input);
    for counts in &by_thread {
        all.merge(std::mem::replace(&mut lock(counts), Counts::new(input)));
    }
    if all.misplaced > 0 {
        let lacking = match options.floor {
            Some(floor) if options.alignment == Alignment::Start => format!("start on floor {floor}"),
            Some(floor) => format!("floor {floor}"),
            None => "start".into(),
        };
        let levels = words::count(all.levels, "level");
        warnings.push(format!(
            "{} of {levels} of {} have no {lacking}, and are left out",
            all.misplaced,
            input.source.name()
        ));
    }
    Ok(all)
}

impl Counts {
    fn new(input: &Input) -> Self {
        let layers = input.layers.len();
        Self {
            canvases: vec![Canvas::default(); layers],
            unanswered: vec![0; layers],
            levels: 0,
            misplaced: 0,
            has_floors: false,
            is_too_large: false,
        }
    }

    fn add(
        &mut self,
        level: &TileGrid,
        input: &Input,
        options: &HeatmapOptions,
        size: Option<[usize; 2]>,
        rules: &Rules,
    ) {
        self.levels += 1;
        self.has_floors |= level.floor_count() > 1;
        let mut start = None;
        if options.alignment == Alignment::Start {
            let layout = Layout::new(level, &rules.movement);
            start = layout.start().map(|cell| layout.place(cell));
        }
        let mut placed = Vec::new();
        for (number, floor) in
            level.floors().enumerate().filter(|(number, _)| options.floor.is_none_or(|only| only == *number))
        {
            let start = start.filter(|start| start.floor == number).map(|start| [start.x, start.y]);
            let bounds = options.alignment.bounds(size.unwrap_or([floor.width(), floor.height()]), start);
            placed.extend(bounds.map(|bounds| (number, bounds)));
        }
        if placed.is_empty() {
            self.misplaced += 1;
            return;
        }
        for (index, layer) in input.layers.iter().enumerate() {
            let Some(floors) = layer.tiles(level, rules) else {
                self.unanswered[index] += 1;
                continue;
            };
            let canvas = &mut self.canvases[index];
            for &(floor, bounds) in &placed {
                self.is_too_large |= canvas.bounds.union(bounds).area() > MOST_CELLS;
                match size {
                    _ if self.is_too_large => return,
                    Some(size) => canvas.add(&stretched(&floors[floor], size), bounds),
                    None => canvas.add(&floors[floor], bounds),
                }
            }
        }
    }

    fn merge(&mut self, other: Self) {
        for (own, others) in self.canvases.iter_mut().zip(other.canvases) {
            own.merge(others);
        }
        for (own, others) in self.unanswered.iter_mut().zip(other.unanswered) {
            *own += others;
        }
        self.levels += other.levels;
        self.misplaced += other.misplaced;
        self.has_floors |= other.has_floors;
        self.is_too_large |= other.is_too_large;
    }
}
