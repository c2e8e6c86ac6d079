//! The metrics of side-scrolling levels in Summerville, "Expanding Expressive Range: Evaluation
//! Methodologies for Procedural Content Generation", and whether a level can be finished.
//!
//! The paper gives each metric one line. docs/reference/platformer.md says how we read those lines.

mod game;
mod physics;
mod search;
mod stage;
#[cfg(test)]
mod tests;

use pcgkit::{Legend, Metric, MetricSpec, Result, Shared, Tile, TileGrid, bail};

pub use self::game::NAME;
pub(super) use self::game::Platformer;
pub(crate) use self::physics::Physics;
use self::search::{Search, Waypoint};
use self::stage::{DECORATION, ENEMY, FILLED, FINISH, FOOTING, REWARD, START, Stage};
use crate::share;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum MetricName {
    Empty,
    NegativeSpace,
    Decoration,
    Path,
    Leniency,
    Linearity,
    Jumps,
    MeaningfulJumps,
    Playable,
}

/// One of the platformer metrics. They share one reading of the tiles and one search.
#[derive(Debug, Clone)]
pub struct PlatformerMetric {
    name: MetricName,
    physics: Physics,
}

impl PlatformerMetric {
    /// The paper's eight in its order, then `playable`.
    pub fn all() -> [Self; 9] {
        use MetricName::*;
        [Empty, NegativeSpace, Decoration, Path, Leniency, Linearity, Jumps, MeaningfulJumps, Playable]
            .map(|name| Self { name, physics: Physics::default() })
    }
}

impl Metric for PlatformerMetric {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        let share = |name, definition| MetricSpec::new(name, definition).between(0.0, 1.0);
        let count = |name, definition| MetricSpec::new(name, definition).at_least(0.0);
        let spec = match self.name {
            MetricName::Empty => share("empty", "Share of tiles that are empty space."),
            MetricName::NegativeSpace => share("negative_space", "Share of the empty space that the player can reach."),
            MetricName::Decoration => share("decoration", "Share of tiles that are neither plain ground nor empty."),
            MetricName::Path => share("path", "Share of tiles on the shortest path."),
            MetricName::Leniency => MetricSpec::new("leniency", "Enemies plus gaps minus rewards; higher is harder."),
            MetricName::Linearity => share("linearity", "R² of a line through the tiles that can be stood on."),
            MetricName::Jumps => count("jumps", "Jumps on the shortest path."),
            MetricName::MeaningfulJumps => {
                count("meaningful_jumps", "Jumps on the shortest path over a gap or an enemy.")
            }
            MetricName::Playable => share("playable", "1 if the player can reach the end, else 0."),
        };
        Physics::declare(spec.on_request())
    }

    fn measure(&self, level: &TileGrid, shared: &mut Shared) -> Result<Option<f64>> {
        crate::warn_of_upper_floors(level, shared);
        let stage = shared.get_or_compute(|_| Stage::new(level, &self.physics.solid));
        if !stage.has(FOOTING) && !level.legend().iter().any(|(tile, _)| has_role(tile, level.legend(), FOOTING)) {
            bail!("platformer metrics need to know which tiles are solid; give `--legend` or `--solid`");
        }
        let mut play = || shared.get_or_compute(|_| Play::new(&stage, &self.physics));
        let empty = || stage.area() - stage.count(FILLED);
        Ok(match self.name {
            MetricName::Empty => share(empty(), stage.area()),
            MetricName::NegativeSpace => share(play().empty_reached, empty()),
            MetricName::Decoration => share(stage.count(DECORATION), stage.area()),
            MetricName::Path => play().path.as_deref().and_then(|path| share(distinct_cells(path), stage.area())),
            MetricName::Leniency => Some((stage.count(ENEMY) + gaps(&stage)) as f64 - stage.count(REWARD) as f64),
            MetricName::Linearity => linearity(&stage),
            MetricName::Jumps => play().path.as_deref().map(|path| jumps(&stage, path).count() as f64),
            MetricName::MeaningfulJumps => {
                let meaningful = |path| jumps(&stage, path).filter(|jump| is_meaningful(&stage, jump)).count() as f64;
                play().path.as_deref().map(meaningful)
            }
            MetricName::Playable => Some(f64::from(play().path.is_some())),
        })
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.physics.set_option(name, value)
    }
}

/// What the search found.
struct Play {
    empty_reached: usize,
    path: Option<Vec<Waypoint>>,
}

impl Play {
    fn new(stage: &Stage, physics: &Physics) -> Self {
        let search = Search::run(stage, physics);
        Self { empty_reached: search.reached().filter(|&cell| !stage.is(cell, FILLED)).count(), path: search.path() }
    }
}

fn distinct_cells(path: &[Waypoint]) -> usize {
    let mut cells: Vec<_> = path.iter().map(|point| point.cell).collect();
    cells.sort_unstable();
    cells.dedup();
    cells.len()
}

fn gaps(stage: &Stage) -> usize {
    (0..stage.width).filter(|&x| stage.is_gap(x) && (x == 0 || !stage.is_gap(x - 1))).count()
}

/// The sums are whole numbers, so a flat level gives exactly 0/0.
fn linearity(stage: &Stage) -> Option<f64> {
    let [mut count, mut sum_x, mut sum_y, mut sum_xx, mut sum_yy, mut sum_xy] = [0_i128; 6];
    for (x, y) in stage.surfaces() {
        let (x, y) = (i128::from(x), i128::from(y));
        count += 1;
        sum_x += x;
        sum_y += y;
        sum_xx += x * x;
        sum_yy += y * y;
        sum_xy += x * y;
    }
    // Each of these is scaled by the square of the count, which cancels.
    let variance_x = (count * sum_xx - sum_x * sum_x) as f64;
    let variance_y = (count * sum_yy - sum_y * sum_y) as f64;
    let covariance = (count * sum_xy - sum_x * sum_y) as f64;
    if variance_x == 0.0 || variance_y == 0.0 {
        return None;
    }
    Some((covariance * covariance / (variance_x * variance_y)).min(1.0))
}

/// Each jump of the path, from its take-off to the next cell with footing.
fn jumps<'a>(stage: &'a Stage, path: &'a [Waypoint]) -> impl Iterator<Item = &'a [Waypoint]> {
    let stands = |&Waypoint { cell: (x, y), .. }: &Waypoint| y + 1 < stage.height && stage.is((x, y + 1), FOOTING);
    (0..path.len()).filter(|&at| path[at].takes_off).map(move |at| {
        let landing = path[at + 1..].iter().position(stands).map_or(path.len() - 1, |steps| at + 1 + steps);
        &path[at..=landing]
    })
}

/// Whether at some cell of the jump there is an enemy or a gap below, and no footing before it.
fn is_meaningful(stage: &Stage, jump: &[Waypoint]) -> bool {
    jump.iter().any(|&Waypoint { cell: (x, y), .. }| {
        let is_beneath = |&below: &i32| stage.is((x, below), if below == y { ENEMY } else { ENEMY | FOOTING });
        (y..stage.height).find(is_beneath).is_none_or(|below| stage.is((x, below), ENEMY))
    })
}

fn has_role(tile: Tile, legend: &Legend, roles: stage::Roles) -> bool {
    stage::roles_of(tile, legend) & roles != 0
}

/// Whether the legend says that this is a platformer level, or suggests it and the level runs sideways.
pub fn is_platformer(level: &TileGrid) -> bool {
    const SIGNS: [&str; 4] = ["question block", "pipe", "solidtop", "one-way"];
    let runs_sideways = level.width() >= level.height();
    let mut tags = level.legend().iter().flat_map(|(_, tags)| tags);
    tags.any(|tag| tag == "platformer" || (runs_sideways && SIGNS.contains(&tag.as_str())))
}

/// Whether the tile marks where the player starts or finishes.
pub fn is_marker(tile: Tile, legend: &Legend) -> bool {
    has_role(tile, legend, START | FINISH)
}

/// The column and row of each cell on the player's cheapest way, with the built-in jumps; none if there is no way.
pub fn player_path(level: &TileGrid) -> Vec<(usize, usize)> {
    let path = Search::run(&Stage::new(level, &[]), &Physics::default()).path().unwrap_or_default();
    path.iter().map(|&Waypoint { cell: (x, y), .. }| (x.max(0) as usize, y.max(0) as usize)).collect()
}

/// How many columns, from the left, the player gets into with the built-in jumps and strict diagonals.
pub fn columns_reached(level: &TileGrid) -> usize {
    let physics = Physics { strict: true, ..Physics::default() };
    Search::run(&Stage::new(level, &[]), &physics).reached().last().map_or(0, |(x, _)| x as usize + 1)
}
