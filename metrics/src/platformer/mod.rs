//! The metrics of side-scrolling levels in Summerville, "Expanding Expressive Range: Evaluation
//! Methodologies for Procedural Content Generation", and whether a level can be finished.
//!
//! The paper gives each metric one line. docs/reference/platformer.md says how we read those lines.

mod physics;
mod search;
mod stage;
#[cfg(test)]
mod tests;

use pcgkit::{Legend, Metric, MetricSpec, Result, Shared, Tile, TileGrid, bail, suggest};

use self::physics::Physics;
use self::search::{Search, Waypoint};
use self::stage::{DECORATION, ENEMY, FILLED, FINISH, FOOTING, REWARD, START, Stage};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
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
    kind: Kind,
    physics: Physics,
}

impl PlatformerMetric {
    /// The paper's eight in its order, then `playable`.
    pub fn all() -> [Self; 9] {
        use Kind::*;
        [Empty, NegativeSpace, Decoration, Path, Leniency, Linearity, Jumps, MeaningfulJumps, Playable]
            .map(|kind| Self { kind, physics: Physics::default() })
    }
}

impl Metric for PlatformerMetric {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        let share = |name, definition| MetricSpec::new(name, definition).between(0.0, 1.0);
        let count = |name, definition| MetricSpec::new(name, definition).at_least(0.0);
        let spec = match self.kind {
            Kind::Empty => share("empty", "Share of tiles that are empty space."),
            Kind::NegativeSpace => share("negative_space", "Share of the empty space that the player can reach."),
            Kind::Decoration => share("decoration", "Share of tiles that are neither plain ground nor empty."),
            Kind::Path => share("path", "Share of tiles on the shortest path."),
            Kind::Leniency => MetricSpec::new("leniency", "Enemies plus gaps minus rewards; higher is harder."),
            Kind::Linearity => share("linearity", "R² of a line through the tiles that can be stood on."),
            Kind::Jumps => count("jumps", "Jumps on the shortest path."),
            Kind::MeaningfulJumps => count("meaningful_jumps", "Jumps on the shortest path over a gap or an enemy."),
            Kind::Playable => share("playable", "1 if the player can reach the end, else 0."),
        };
        spec.on_request()
            .file_option("physics", "A physics file of the VGLC: `jumps` and `solid`.")
            .option("diagonals", "`slip` (default) through sealed diagonals as in the VGLC, or `strict`.")
            .option("enemies", "`ignore` (default) enemies as in the VGLC, or `avoid` them where possible.")
    }

    fn measure(&self, level: &TileGrid, shared: &mut Shared) -> Result<Option<f64>> {
        let stage = shared.get_or_compute(|_| Stage::new(level, &self.physics.solid));
        if !stage.has(FOOTING) && !level.legend().iter().any(|(tile, _)| has_role(tile, level.legend(), FOOTING)) {
            bail!("platformer metrics need to know which tiles are solid; give `--legend` or `--solid`");
        }
        let mut play = || shared.get_or_compute(|_| Play::new(&stage, &self.physics));
        let share = |part: usize, whole: usize| (whole > 0).then(|| part as f64 / whole as f64);
        let empty = || stage.area() - stage.count(FILLED);
        Ok(match self.kind {
            Kind::Empty => share(empty(), stage.area()),
            Kind::NegativeSpace => share(play().empty_reached, empty()),
            Kind::Decoration => share(stage.count(DECORATION), stage.area()),
            Kind::Path => play().path.as_deref().and_then(|path| share(distinct_cells(path), stage.area())),
            Kind::Leniency => Some((stage.count(ENEMY) + gaps(&stage)) as f64 - stage.count(REWARD) as f64),
            Kind::Linearity => linearity(&stage),
            Kind::Jumps => play().path.as_deref().map(|path| jumps(&stage, path).count() as f64),
            Kind::MeaningfulJumps => {
                let meaningful = |path| jumps(&stage, path).filter(|jump| is_meaningful(&stage, jump)).count() as f64;
                play().path.as_deref().map(meaningful)
            }
            Kind::Playable => Some(f64::from(play().path.is_some())),
        })
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let is_second = |choices: [&str; 2]| match choices.iter().position(|choice| *choice == value) {
            Some(place) => Ok(place == 1),
            None => Err(format!("`{name}` cannot be `{value}`{}", suggest::hint(value, choices))),
        };
        match name {
            "physics" => self.physics.read(value)?,
            "diagonals" => self.physics.strict = is_second(["slip", "strict"])?,
            "enemies" => self.physics.avoid_enemies = is_second(["ignore", "avoid"])?,
            _ => bail!("the platformer metrics have no option `{name}`"),
        }
        Ok(())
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
    let [mut n, mut sx, mut sy, mut sxx, mut syy, mut sxy] = [0_i128; 6];
    for (x, y) in stage.surfaces().map(|(x, y)| (i128::from(x), i128::from(y))) {
        [n, sx, sy, sxx, syy, sxy] = [n + 1, sx + x, sy + y, sxx + x * x, syy + y * y, sxy + x * y];
    }
    let [xx, yy, xy] = [n * sxx - sx * sx, n * syy - sy * sy, n * sxy - sx * sy].map(|sum| sum as f64);
    (xx > 0.0 && yy > 0.0).then(|| (xy * xy / (xx * yy)).min(1.0))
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
