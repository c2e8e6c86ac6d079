//! The design advice in coordinates, for a game to read.

use pcgkit_metrics::syntax::advice::{self, Cluster};
use pcgkit_metrics::syntax::{Depths, Line, Visibility};
use serde::Serialize;

use super::AdviceThresholds;

/// Places for a game, all in the largest piece of the level. A part is `None` if the analysis that it needs
/// was left out, or the level has no such place.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The clusters of highly visible tiles, the largest first.
    pub spawn_points: Option<Vec<TileArea>>,
    /// The most integrated lines, the highest first.
    pub critical_axes: Option<Vec<CriticalAxis>>,
    /// Which axes run through which spawn points.
    pub connections: Option<Vec<SpawnConnection>>,
    /// How many spawn points lie on an axis: the last column of the paper's Table 10.
    pub connected_spawn_points: Option<usize>,
    /// The column and row at which the player begins.
    pub start: Option<[u32; 2]>,
    /// A column and row far from the start.
    pub exit: Option<[u32; 2]>,
    /// The step depth of the exit from the start.
    pub exit_depth: Option<u32>,
    /// A cluster of poorly integrated tiles, at the start if there is a sizeable one.
    pub tutorial: Option<TileArea>,
}

/// Open tiles that are joined by their edges.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TileArea {
    /// The column of the tile nearest its middle.
    pub x: u32,
    /// The row of that tile.
    pub y: u32,
    /// How many tiles of the visibility graph it has.
    pub size: usize,
    /// The column and row of each, if the level is kept in detail.
    pub tiles: Option<Vec<[u32; 2]>>,
}

/// A line among the most integrated. Tile (x, y) spans x to x + 1 and y to y + 1.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CriticalAxis {
    /// The x of its left end.
    pub x1: f64,
    /// The y of its left end.
    pub y1: f64,
    /// The x of its right end.
    pub x2: f64,
    /// The y of its right end.
    pub y2: f64,
    /// Undefined for a line that meets all the others.
    pub integration: Option<f64>,
}

/// A critical axis that runs through a spawn point.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SpawnConnection {
    /// An index into [`Advice::spawn_points`].
    pub spawn_point: usize,
    /// An index into [`Advice::critical_axes`].
    pub critical_axis: usize,
}

impl CriticalAxis {
    pub(super) fn new(line: &Line, integration: Option<f64>) -> Self {
        let [x1, y1, x2, y2] = line.coordinates();
        Self { x1, y1, x2, y2, integration }
    }
}

impl Advice {
    /// Adds all that comes from the visibility graph.
    pub(super) fn add_tiles(
        &mut self,
        visibility: &Visibility,
        depths: &Depths,
        axes: Option<&[Line]>,
        thresholds: &AdviceThresholds,
        in_detail: bool,
    ) {
        let tile = |node: usize| visibility.tiles[node];
        let area = |Cluster { nodes, centre }: &Cluster| {
            let [x, y] = tile(*centre);
            let tiles = if in_detail { Some(nodes.iter().copied().map(tile).collect()) } else { None };
            TileArea { x, y, size: nodes.len(), tiles }
        };
        let spawns = advice::spawn_points(visibility, thresholds);
        self.spawn_points = Some(spawns.iter().map(area).collect());
        if let Some(axes) = axes {
            let pairs = advice::connections(visibility, &spawns, axes);
            self.connected_spawn_points =
                Some(pairs.chunk_by(|[spawn, _], [next_spawn, _]| spawn == next_spawn).count());
            let named =
                pairs.into_iter().map(|[spawn_point, critical_axis]| SpawnConnection { spawn_point, critical_axis });
            self.connections = Some(named.collect());
        }
        let (tutorial, route) = advice::outset(visibility, depths, thresholds);
        self.tutorial = tutorial.as_ref().map(area);
        if let Some(route) = route {
            self.start = Some(tile(route.start));
            self.exit = Some(tile(route.exit));
            self.exit_depth = Some(route.steps);
        }
    }
}
