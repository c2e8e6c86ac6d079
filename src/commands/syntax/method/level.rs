//! The analysis of one level.

use pcgkit_metrics::syntax::{Axial, Depths, Floor, Line, Local, Visibility, advice};
use serde::Serialize;

use super::passes::Passes;
use super::{Advice, CriticalAxis, LineMap, SyntaxGraph, SyntaxOptions};
use crate::{Error, Result, TileGrid};

const STEP_OPTION: &str = "--step ";

/// What Space Syntax says of one level.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct SyntaxLevel {
    /// The replicate's number or the level's name.
    pub id: String,
    /// The seed, if a generator made it.
    pub seed: Option<u32>,
    /// Its columns.
    pub width: usize,
    /// Its rows.
    pub height: usize,
    /// How many parts of its open space are not joined to each other by tile edges.
    pub pieces: usize,
    /// The visibility graph, unless it was left out.
    pub vga: Option<SyntaxGraph>,
    /// The axial map, unless it was left out.
    pub axial: Option<SyntaxGraph>,
    /// Places for a game.
    pub advice: Advice,
    /// The level itself, if it is kept in detail.
    #[serde(skip)]
    pub grid: Option<TileGrid>,
    /// The column and row of each node of `vga`, row by row, if it is kept in detail.
    #[serde(skip)]
    pub tiles: Vec<[u32; 2]>,
    /// The ends of each node of `axial` as `[x1, y1, x2, y2]`, from the left, if it is kept in detail.
    #[serde(skip)]
    pub lines: Vec<[f64; 4]>,
    #[serde(skip)]
    pub(super) has_walls: bool,
    #[serde(skip)]
    pub(super) is_step_too_coarse: bool,
}

impl SyntaxLevel {
    pub(super) fn of(grid: &TileGrid, options: &SyntaxOptions, in_detail: bool, passes: &Passes) -> Result<Self> {
        let floor = Floor::new(grid)?;
        if options.vga {
            let tiles = Visibility::size(&floor, options.step, STEP_OPTION)?;
            (passes.tell_size)(tiles);
        }
        let mut level = Self {
            width: grid.width(),
            height: grid.height(),
            pieces: floor.piece_sizes().len(),
            grid: if in_detail { Some(grid.clone()) } else { None },
            has_walls: floor.piece_sizes() != [grid.width() * grid.height()],
            ..Self::default()
        };
        // One graph after the other, so that the two are never in memory together.
        let axes = match options.lines {
            Some(map) => Some(level.add_lines(&floor, map, options, passes)?),
            None => None,
        };
        if options.vga {
            level.add_tiles(&floor, axes.as_deref(), options, passes)?;
        }
        Ok(level)
    }

    /// The nodes whose values are kept: all or none.
    fn kept(&self, nodes: usize) -> Vec<usize> {
        if self.grid.is_some() { (0..nodes).collect() } else { Vec::new() }
    }

    /// Returns the critical axes.
    fn add_lines(
        &mut self,
        floor: &Floor,
        map: LineMap,
        options: &SyntaxOptions,
        passes: &Passes,
    ) -> Result<Vec<Line>> {
        let axial = passes
            .run("drawing the axial lines", |workers| Axial::new(floor, map, workers))
            .map_err(|error| Error::new(format_args!("{error}; leave the lines out with `--lines none`")))?;
        (passes.tell_size)(axial.lines.len());
        let depths = passes.run("searching the axial map", |workers| {
            Depths::from_pivots(&axial.graph, options.radius, options.pivots, workers)
        });
        let mut order = self.kept(axial.lines.len());
        order.sort_by_cached_key(|&node| axial.lines[node].coordinates().map(f64::to_bits));
        self.lines = order.iter().map(|&node| axial.lines[node].coordinates()).collect();
        self.axial = Some(SyntaxGraph::new(&axial.graph, &depths, order));

        let axes = advice::critical_axes(floor, &axial, &depths, &options.thresholds);
        let described = axes.iter().map(|&node| CriticalAxis::new(&axial.lines[node], depths.integration[node]));
        self.advice.critical_axes = Some(described.collect());
        Ok(axes.into_iter().map(|node| axial.lines[node]).collect())
    }

    fn add_tiles(
        &mut self,
        floor: &Floor,
        axes: Option<&[Line]>,
        options: &SyntaxOptions,
        passes: &Passes,
    ) -> Result<()> {
        let visibility =
            passes.run("tracing the views", |workers| Visibility::new(floor, options.step, STEP_OPTION, workers))?;
        let Visibility { tiles, graph, .. } = &visibility;
        self.is_step_too_coarse = visibility.is_too_coarse;
        let local = if options.local {
            Some(passes.run("taking the local measures", |workers| Local::of_all(graph, workers))?)
        } else {
            None
        };
        let depths = passes.run("searching the visibility graph", |workers| {
            Depths::from_pivots(graph, options.radius, options.pivots, workers)
        });
        let mut order = self.kept(tiles.len());
        order.sort_by_key(|&node| {
            let [x, y] = tiles[node];
            (y, x)
        });
        self.tiles = order.iter().map(|&node| tiles[node]).collect();

        let vga = self.vga.insert(SyntaxGraph::new(graph, &depths, order));
        if let Some(local) = local {
            vga.add("clustering", |node| Some(local[node]?.clustering));
            vga.add("control", |node| Some(local[node]?.control));
            vga.add("controllability", |node| Some(local[node]?.controllability));
        }
        if let Some(from) = options.from {
            let steps = visibility.node_at(from).map(|source| graph.steps_from(source));
            vga.add("step_depth", |node| steps.as_ref()?[node].map(f64::from));
        }
        self.advice.add_tiles(&visibility, &depths, axes, &options.thresholds, self.grid.is_some());
        Ok(())
    }
}
