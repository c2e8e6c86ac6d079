//! What can be drawn over a tile grid.

use pcgkit_core::grid::Drawing;
use pcgkit_core::words::{count, short};
use pcgkit_metrics::games::{self, Rules, platformer};
use pcgkit_metrics::grid;
use pcgkit_metrics::walk::WalkRegions;
use pcgkit_plot::theme;
use serde::{Deserialize, Serialize};

use crate::commands::syntax::method::{LineMap, SyntaxLevel, SyntaxOptions, syntax};
use crate::{Artifact, Corpus, Picture, Place, Registry, Result, Source, TileGrid, kinds};

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Overlay {
    Regions,
    Path,
    Visibility,
    Axial,
    Spawn,
}

impl Overlay {
    /// The metric that has its number, if `syntax` does not.
    pub fn metric(self, source: &Source) -> Option<&'static str> {
        let name = match self {
            Self::Regions => "regions",
            Self::Path => "longest_path",
            _ => return None,
        };
        let is_grid = source.metric_set()?.kind.is_some_and(|kind| kinds::are_same(kind, kinds::ASSUMED));
        if is_grid && !source.needs_program_for(name) { Some(name) } else { None }
    }
}

/// Which parts of Space Syntax are needed.
pub(super) struct SyntaxParts {
    pub vga: bool,
    pub lines: bool,
}

impl SyntaxParts {
    pub fn for_overlays(overlays: &[Overlay]) -> Self {
        let vga = overlays.contains(&Overlay::Visibility) || overlays.contains(&Overlay::Spawn);
        Self { vga, lines: overlays.contains(&Overlay::Axial) }
    }
}

#[derive(Default)]
pub(super) struct Drawn {
    /// The grid with its open tiles coloured.
    pub picture: Option<Picture>,
    pub marks: Marks,
}

/// In tiles from the top left corner.
#[derive(Default, Serialize)]
pub(super) struct Marks {
    path: Vec<[f64; 2]>,
    /// Both ends of each axial line, and its colour.
    lines: Vec<([f64; 4], [u8; 3])>,
    spawns: Vec<[f64; 2]>,
    /// What each overlay shows, or why it cannot be drawn.
    notes: Vec<String>,
}

pub(super) fn draw(content: &dyn Artifact, overlays: &[Overlay], rules: &Rules) -> Drawn {
    let Some(grid) = kinds::downcast::<TileGrid>(content) else { return Drawn::default() };
    // An overlay that colours tiles would hide a verdict's shades, and leave its key wrong.
    let colours_tiles = overlays.contains(&Overlay::Regions) || overlays.contains(&Overlay::Visibility);
    let picture = if colours_tiles { grid.picture() } else { Some(games::picture(grid, rules, &[], &[])) };
    let mut drawn = Drawn { picture, marks: Marks::default() };
    if overlays.contains(&Overlay::Regions) {
        drawn.regions(grid, rules);
    }
    if overlays.contains(&Overlay::Path) {
        drawn.path(grid, rules);
    }
    let SyntaxParts { vga, lines } = SyntaxParts::for_overlays(overlays);
    if vga || lines {
        match analyse(grid, vga, lines) {
            Ok(level) if grid.floor_count() > 1 => {
                drawn.syntax(&level, overlays);
                drawn.marks.notes.push("Only the first floor is analysed.".into());
            }
            Ok(level) => drawn.syntax(&level, overlays),
            Err(error) => drawn.marks.notes.push(error.to_string()),
        }
    }
    drawn
}

fn analyse(grid: &TileGrid, vga: bool, lines: bool) -> Result<SyntaxLevel> {
    let corpus = Source::Corpus(Corpus::new("the page", [("shown".into(), grid.clone())], &Registry::default()));
    let lines = if lines { Some(LineMap::Minimal) } else { None };
    Ok(syntax(&corpus, &SyntaxOptions { vga, lines, ..Default::default() })?.levels.remove(0))
}

impl Drawn {
    fn paint(&mut self, x: usize, y: usize, colour: [u8; 3]) {
        if let Some(picture) = &mut self.picture {
            picture.set(x, y, colour);
        }
    }

    fn regions(&mut self, grid: &TileGrid, rules: &Rules) {
        // Black, the seventh of the theme's colours, would pass for rock.
        let colour = |region: usize| theme::set([5, 4, 2, 3, 7, 1, 0][region % 7]).rgb;
        let regions = WalkRegions::new(grid, &rules.movement);
        let lefts = Drawing::first_columns(grid);
        for (place, region) in regions.tiles() {
            self.paint(lefts[place.floor] + place.x, place.y, colour(region));
        }
        self.marks.notes.push(format!("{}, each in a colour.", count(regions.sizes.len(), "region")));
    }

    fn path(&mut self, grid: &TileGrid, rules: &Rules) {
        let (path, note) = if rules.game.is_none() && platformer::is_platformer(grid) {
            let path = platformer::player_path(grid).into_iter().map(|(x, y)| Place::new(x, y));
            (path.collect(), "The player's cheapest way through, with the built-in jumps")
        } else {
            (grid::longest_walk(grid, &rules.movement), "The longest of all shortest walks")
        };
        self.marks.notes.push(if path.is_empty() {
            format!("{note}: there is none.")
        } else {
            format!("{note}: {}.", count(path.len() - 1, "step"))
        });
        let lefts = Drawing::first_columns(grid);
        let middle = |place: Place| [(lefts[place.floor] + place.x) as f64 + 0.5, place.y as f64 + 0.5];
        self.marks.path = path.into_iter().map(middle).collect();
    }

    fn syntax(&mut self, level: &SyntaxLevel, overlays: &[Overlay]) {
        let scale = |measure: &crate::commands::syntax::method::NodeMeasure| {
            let low = measure.min.unwrap_or_default();
            let high = measure.max.unwrap_or_default();
            let colours = measure
                .values
                .iter()
                .map(|value| theme::blue_to_red(if high > low { (value - low) / (high - low) } else { 0.5 }).rgb);
            (colours.collect::<Vec<_>>(), format!("from blue ({}) to red ({})", short(low), short(high)))
        };
        if overlays.contains(&Overlay::Visibility)
            && let Some(connectivity) = level.vga.as_ref().and_then(|vga| vga.measure("connectivity"))
        {
            let (colours, key) = scale(connectivity);
            for (&[x, y], colour) in level.tiles.iter().zip(colours) {
                self.paint(x as usize, y as usize, colour);
            }
            self.marks.notes.push(format!("Tiles in view, {key}."));
        }
        if let Some((colours, key)) = level.axial.as_ref().and_then(|axial| axial.measure("integration")).map(scale) {
            self.marks.lines = level.lines.iter().copied().zip(colours).collect();
            self.marks
                .notes
                .push(format!("The minimal map of {} by integration, {key}.", count(level.lines.len(), "axial line")));
        }
        if overlays.contains(&Overlay::Spawn)
            && let Some(spawns) = &level.advice.spawn_points
        {
            self.marks.spawns = spawns.iter().map(|area| [f64::from(area.x) + 0.5, f64::from(area.y) + 0.5]).collect();
            self.marks
                .notes
                .push(format!("{}: the centres of the most visible areas.", count(spawns.len(), "spawn point")));
        }
    }
}
