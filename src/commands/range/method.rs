//! The expressive range of Smith and Whitehead: a histogram of output in two metrics.

use pcgkit_core::{bail_option, words};
use pcgkit_stats::histogram::{cell_of, cells_spanning, count};
use pcgkit_stats::kde::Line;
use pcgkit_stats::summary::Summary;
use serde::Serialize;

use crate::commands::shared::check_range;
use crate::commands::shared::sets::{
    MetricPair, Set, SetSize, check_choice, check_limits, choose_axes, limits_of, pooled, shared_metrics,
};
use crate::progress::Progress;
use crate::{Interval, MetricSpec, Result, Samples};

const MOST_BINS: usize = 1000;
/// Values that span less than this share of their metric's bounds get an axis of their own.
const SLIVER: f64 = 0.1;

/// How [`range()`] divides the plane.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RangeOptions {
    /// Cells along each axis. A count may get fewer, so that each cell holds equally many of its values.
    pub bins: usize,
    /// The ends of the axis of each metric named.
    pub limits: Vec<(String, Interval)>,
    /// Whether the other axes span the data even where the metric has bounds.
    pub zoom: bool,
    /// Whether to pick a sample for each region.
    pub gallery: bool,
}

impl Default for RangeOptions {
    fn default() -> Self {
        Self { bins: 20, limits: Vec::new(), zoom: false, gallery: false }
    }
}

impl RangeOptions {
    pub(super) fn check(&self, metrics: &[MetricSpec]) -> Result<()> {
        if metrics.len() < 2 {
            bail_option!("metric", "an expressive range needs two metrics or more; `pcgkit kde` draws one");
        }
        check_choice(metrics)?;
        check_range("bins", self.bins, 1..=MOST_BINS)?;
        check_limits(&self.limits, metrics)
    }
}

/// The result of [`range()`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ExpressiveRange {
    /// The horizontal axis, which all sets share.
    pub x: RangeAxis,
    /// The vertical axis.
    pub y: RangeAxis,
    /// Each source's histogram.
    pub sets: Vec<RangeSet>,
    /// Of more than two metrics, every pair from the best down. The first was used.
    pub pairs: Vec<MetricPair>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// Equal cells along a metric.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RangeAxis {
    /// The metric.
    pub metric: String,
    /// Where the first cell starts.
    pub low: f64,
    /// Where the last ends.
    pub high: f64,
    /// How many cells there are.
    pub bins: usize,
    /// Whether the ends are the metric's own bounds.
    pub spans_bounds: bool,
}

/// The histogram of one source.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RangeSet {
    /// The source.
    #[serde(flatten)]
    pub size: SetSize,
    /// The parameters that each sample drew at random.
    pub randomized: Vec<String>,
    /// The rows that lie outside the limits that were asked for.
    pub n_outside: usize,
    /// The cells that hold a row.
    pub occupied: usize,
    /// Their share of all cells.
    pub coverage: f64,
    /// The share of rows that are alone in their cell, which estimates the chance that one more finds a new cell.
    pub unseen: f64,
    /// The rows in each cell: a list for each step of y, from the lowest up.
    pub counts: Vec<Vec<usize>>,
    /// A sample for each region, if asked for and if the source has pictures.
    pub gallery: Option<Gallery>,
}

/// Real content from all over one source's range.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Gallery {
    /// The columns of regions, which span the source's rows.
    pub x: RangeAxis,
    /// The rows of regions.
    pub y: RangeAxis,
    /// In each region that has any, the sample nearest to its middle.
    pub exhibits: Vec<Exhibit>,
}

/// One sample of a gallery.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Exhibit {
    /// Its region's column, and row from the bottom.
    pub region: [usize; 2],
    /// Its id.
    pub id: String,
    /// Its two metrics.
    pub values: [f64; 2],
    /// The command that makes it again, if a generator made it.
    pub replay: Option<String>,
    #[serde(skip)]
    pub(crate) row: usize,
}

impl RangeAxis {
    fn new(metric: &MetricSpec, line: Line) -> Self {
        let spans_bounds = (metric.min, metric.max) == (Some(line.low), Some(line.high));
        Self { metric: metric.name.clone(), low: line.low, high: line.high, bins: line.cells, spans_bounds }
    }

    /// Where a cell starts, and the one before it ends.
    pub(super) fn edge(&self, cell: usize) -> f64 {
        self.low + (self.high - self.low) * cell as f64 / self.bins as f64
    }
}

/// Counts each source's output in the cells of two metrics, or of the best pair of more.
pub fn range(sources: &[Samples], options: &RangeOptions) -> Result<ExpressiveRange> {
    range_with(sources, options, &Progress::default())
}

pub(super) fn range_with(sources: &[Samples], options: &RangeOptions, progress: &Progress) -> Result<ExpressiveRange> {
    let sources: Vec<&Samples> = sources.iter().collect();
    let mut warnings = Vec::new();
    options.check(&shared_metrics(&sources)?)?;
    let (metrics, pairs) = choose_axes(&sources, progress, &mut warnings)?;
    let rows = Set::all(&sources, &metrics, &mut warnings)?;
    let [x, y] = [0, 1].map(|axis| cells(&metrics[axis], &pooled(&rows, axis), options));

    let mut sets = Vec::new();
    for (samples, set) in sources.iter().zip(&rows) {
        let name = set.name();
        let counts = count(&set.columns[0], &set.columns[1], &x, &y);
        let n_outside = set.size.n - counts.iter().sum::<usize>();
        if n_outside > 0 {
            warnings.push(format!("--limits leaves out {} of {name}", words::count(n_outside, "sample")));
        }
        let gallery = if options.gallery { gallery(samples, set, &metrics, [x, y]) } else { None };
        if options.gallery && gallery.is_none() && n_outside < set.size.n {
            warnings.push(format!("{name} has no pictures to show in a gallery"));
        }
        let occupied = counts.iter().filter(|&&count| count > 0).count();
        sets.push(RangeSet {
            size: set.size.clone(),
            randomized: samples.randomized(),
            n_outside,
            occupied,
            coverage: occupied as f64 / counts.len() as f64,
            unseen: counts.iter().filter(|&&count| count == 1).count() as f64 / set.size.n as f64,
            counts: counts.chunks(x.cells).map(<[usize]>::to_vec).collect(),
            gallery,
        });
    }
    Ok(ExpressiveRange { x: RangeAxis::new(&metrics[0], x), y: RangeAxis::new(&metrics[1], y), sets, pairs, warnings })
}

/// Bounds make coverage comparable between runs, so they are preferred wherever they leave a picture.
fn cells(metric: &MetricSpec, values: &[f64], options: &RangeOptions) -> Line {
    let Summary { min, max, .. } = Summary::of(values);
    let bounds = metric.min.zip(metric.max).map(|(low, high)| Interval { low, high });
    let bounds = bounds.filter(|bounds| {
        let is_sliver = min < max && max - min < SLIVER * (bounds.high - bounds.low);
        !options.zoom && !is_sliver && bounds.low < bounds.high && bounds.contains(min) && bounds.contains(max)
    });
    match limits_of(&options.limits, &metric.name).or(bounds) {
        Some(Interval { low, high }) => Line::new(low, high, options.bins),
        None => cells_spanning(values, options.bins),
    }
}

fn gallery(samples: &Samples, set: &Set, metrics: &[MetricSpec], within: [Line; 2]) -> Option<Gallery> {
    let values = |row: usize| [set.columns[0][row], set.columns[1][row]];
    let is_inside = |&row: &usize| within.iter().zip(values(row)).all(|(line, value)| cell_of(line, value).is_some());
    let inside: Vec<usize> = (0..set.size.n).filter(is_inside).collect();
    let example = samples.picture(set.rows[*inside.first()?])?;
    // Regions take the shape of the content, so that a long level stays legible.
    let stretch = (example.width().max(1) as f64 / example.height().max(1) as f64).sqrt().clamp(0.5, 2.0);
    let shape = [6.0 / stretch, 6.0 * stretch].map(|regions| regions.round() as usize);
    let lines =
        [0, 1].map(|axis| cells_spanning(&Vec::from_iter(inside.iter().map(|&row| values(row)[axis])), shape[axis]));

    let mut nearest = std::collections::BTreeMap::new();
    for row in inside {
        let region = [cell_of(&lines[0], values(row)[0])?, cell_of(&lines[1], values(row)[1])?];
        let [across, up] = [0, 1].map(|axis| (values(row)[axis] - lines[axis].middle(region[axis])) / lines[axis].step);
        let distance = across.hypot(up);
        let (least_distance, nearest_row) = nearest.entry(region).or_insert((f64::INFINITY, row));
        if distance < *least_distance {
            *least_distance = distance;
            *nearest_row = row;
        }
    }
    let exhibits = nearest.into_iter().map(|(region, (_, place))| {
        let row = set.rows[place];
        Exhibit { region, id: samples.id(row), values: values(place), replay: samples.replay_command(row), row }
    });
    let [x, y] = [0, 1].map(|axis| RangeAxis::new(&metrics[axis], lines[axis]));
    Some(Gallery { x, y, exhibits: exhibits.collect() })
}
