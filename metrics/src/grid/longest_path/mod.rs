//! The diameter of the open space.
//!
//! Searching from every tile would take quadratic time. After Takes and Kosters, "Determining the
//! Diameter of Small World Networks", searches alternate between outlying and central tiles, and each
//! rules out the tiles near it as ends of a longer walk. A few searches usually give the exact answer.

mod search;

use pcgkit::{Metric, MetricSpec, Place, Result, Shared, TileGrid};

use self::search::{Region, Search, Tiles};
use super::regions::{Regions, Run};
use crate::walk::{self, Movement};

/// How many outlying searches are kept to locate the centre.
const LANDMARKS: usize = 4;

/// The metric `longest_path`.
#[derive(Debug, Clone, Default)]
pub struct LongestPath(Movement);

impl Metric for LongestPath {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        let definition = "Steps in the longest of all shortest walks between open tiles.";
        Movement::declare(MetricSpec::new("longest_path", definition).at_least(0.0))
    }

    fn measure(&self, grid: &TileGrid, shared: &mut Shared) -> Result<Option<f64>> {
        if !self.0.is_plain_in(grid) {
            return Ok(walk::longest_walk(grid, &self.0).len().checked_sub(1).map(|steps| steps as f64));
        }
        Ok(longest(&Regions::of(grid, shared)).map(|found| found.steps as f64))
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.0.set_option(name, value)
    }
}

/// The tiles of one longest walk; none if no tile is open.
pub fn longest_walk(grid: &TileGrid, movement: &Movement) -> Vec<Place> {
    if !movement.is_plain_in(grid) {
        return walk::longest_walk(grid, movement);
    }
    let Some(found) = longest(&Regions::of(grid, &mut Shared::default())) else { return Vec::new() };
    found.region.walk_from(found.end).into_iter().map(|(x, y)| Place::new(x, y)).collect()
}

struct Longest {
    steps: usize,
    region: Region,
    end: usize,
}

fn longest(regions: &Regions) -> Option<Longest> {
    let largest = (0..regions.sizes.len()).max_by_key(|&region| regions.sizes[region])?;
    let (first, mut others): (Vec<Run>, Vec<Run>) = regions.runs.iter().partition(|run| run.region as usize == largest);
    let mut best = diameter(Region::new(&first), 0)?;
    let can_beat = |run: &Run, steps: usize| regions.sizes[run.region as usize] > steps + 1;
    others.retain(|run| can_beat(run, best.steps));
    others.sort_by_key(|run| run.region);
    for runs in others.chunk_by(|a, b| a.region == b.region) {
        if can_beat(&runs[0], best.steps)
            && let Some(longer) = diameter(Region::new(runs), best.steps)
        {
            best = longer;
        }
    }
    Some(best)
}

/// The longest walk in the region. It is found if it has more steps than `longest`, or if `longest` is 0.
fn diameter(region: Region, mut longest: usize) -> Option<Longest> {
    let mut end = None;
    // The tiles that could still be an end of a longer walk.
    let mut candidates = region.tiles.clone();
    let mut landmarks: Vec<Search> = Vec::new();
    let mut from = candidates.first();
    let mut is_outlying = true;
    for round in 0.. {
        let Some(start) = from else { break };
        let search = region.search(start);
        if search.reach >= longest {
            longest = search.reach;
            end = from;
        }
        candidates.remove(&search.within(longest - search.reach));
        // Tiles within half the length of one tile are no further than the length from each other.
        if candidates.is_within(&search.within(longest / 2)) {
            break;
        }
        from = if is_outlying && round >= 2 { None } else { search.farthest(&candidates) };
        if is_outlying {
            if landmarks.len() == LANDMARKS {
                landmarks.remove(0);
            }
            landmarks.push(search);
        }
        is_outlying = from.is_some();
        // The true centre may be ruled out already, but later rounds must make progress.
        if !is_outlying {
            from = centre(&landmarks, if round < 10 { &region.tiles } else { &candidates }, longest);
        }
    }
    end.map(|end| Longest { steps: longest, region, end })
}

/// The tile among `tiles` whose farthest landmark is nearest.
fn centre(landmarks: &[Search], tiles: &Tiles, longest: usize) -> Option<usize> {
    let near_all = |radius: usize| {
        let mut near = tiles.clone();
        for landmark in landmarks {
            near.keep(&landmark.within(radius));
        }
        near
    };
    near_all(search::least(longest, |radius| near_all(radius).first().is_some())).middle()
}
