//! The 4-connected open regions, found by joining runs of open tiles to those in the row above.

use std::rc::Rc;

use multiversion::multiversion;
use pcgkit::grid::BitGrid;
use pcgkit::{Metric, MetricSpec, Result, Shared, TileGrid};

use crate::walk::{Movement, WalkRegions};

/// The metric `regions`.
#[derive(Debug, Clone, Default)]
pub struct RegionCount(Movement);

impl Metric for RegionCount {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        Movement::declare(MetricSpec::new("regions", "Number of connected open regions.").at_least(0.0))
    }

    fn measure(&self, grid: &TileGrid, shared: &mut Shared) -> Result<Option<f64>> {
        Ok(Some(with_sizes(grid, &self.0, shared, <[usize]>::len) as f64))
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.0.set_option(name, value)
    }
}

/// What `read` makes of the number of tiles in each region.
pub(super) fn with_sizes<T>(grid: &TileGrid, movement: &Movement, shared: &mut Shared, read: fn(&[usize]) -> T) -> T {
    if movement.is_plain_in(grid) {
        read(&Regions::of(grid, shared).sizes)
    } else {
        read(&shared.get_or_compute(|_| WalkRegions::new(grid, movement)).sizes)
    }
}

/// Open tiles side by side, from column `start` up to but not including `end`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Run {
    pub y: u32,
    pub start: u32,
    pub end: u32,
    /// The number of its region. While regions are being joined, an earlier run of the same one.
    pub region: u32,
}

pub(super) struct Regions {
    /// In reading order.
    pub runs: Vec<Run>,
    /// The number of tiles in each region.
    pub sizes: Vec<usize>,
}

impl Regions {
    pub fn of(grid: &TileGrid, shared: &mut Shared) -> Rc<Self> {
        shared.get_or_compute(|_| {
            let mut runs = joined_runs(grid.bits());
            let mut sizes = Vec::with_capacity(16);
            for index in 0..runs.len() {
                let Run { start, end, region: earlier, .. } = runs[index];
                let region = if earlier as usize == index { sizes.len() as u32 } else { runs[earlier as usize].region };
                if region as usize == sizes.len() {
                    sizes.push(0);
                }
                sizes[region as usize] += (end - start) as usize;
                runs[index].region = region;
            }
            Self { runs, sizes }
        })
    }
}

#[multiversion(targets("x86_64+avx2+popcnt+bmi1"))]
fn joined_runs(solid: &BitGrid) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::with_capacity(6 * solid.height());
    let mut above = 0;
    for y in 0..solid.height() {
        let first = runs.len();
        for strip in 0..solid.strips() {
            let left = 64 * strip as u32;
            let open = !solid.strip(strip)[y] & u64::MAX >> (64 - (solid.width() - 64 * strip).min(64));
            let mut starts = open & !(open << 1);
            let mut lasts = open & !(open >> 1);
            while starts != 0 {
                let start = left + starts.trailing_zeros();
                let end = left + lasts.trailing_zeros() + 1;
                starts &= starts - 1;
                lasts &= lasts - 1;
                match runs[first..].last_mut() {
                    Some(last) if last.end == start => last.end = end,
                    _ => runs.push(Run { y: y as u32, start, end, region: runs.len() as u32 }),
                }
            }
        }
        let mut below = first;
        while above < first && below < runs.len() {
            let upper = runs[above];
            let lower = runs[below];
            if upper.start < lower.end && lower.start < upper.end {
                let upper_root = root(&mut runs, upper.region);
                let lower_root = root(&mut runs, lower.region);
                runs[upper_root.max(lower_root) as usize].region = upper_root.min(lower_root);
            }
            above += usize::from(upper.end <= lower.end);
            below += usize::from(lower.end <= upper.end);
        }
        above = first;
    }
    runs
}

#[inline(always)]
fn root(runs: &mut [Run], mut run: u32) -> u32 {
    while runs[run as usize].region != run {
        let grandparent = runs[runs[run as usize].region as usize].region;
        runs[run as usize].region = grandparent;
        run = grandparent;
    }
    run
}
