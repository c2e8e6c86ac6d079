//! For each tag, the maps of all sources on one scale, and their differences from the first.

use pcgkit_core::words;
use pcgkit_plot::{Align, Axis, Colour, Figure, Page, Plot, Rect, theme};

use super::method::{Heatmap, TagMap};

const WIDTH: f64 = 760.0;
/// For three maps in a row.
const WIDTH_OF_THREE: f64 = 980.0;
/// The room to the left of a map, above it, below it, and for the scale to the right of a row.
const LEFT: f64 = 56.0;
const ABOVE: f64 = 24.0;
const BELOW: f64 = 42.0;
const SCALE: f64 = 100.0;
const TALLEST: f64 = 380.0;
/// A cell that few levels reach is left grey, since its share is mostly noise.
const FEWEST_SHOWN: u32 = 10;

struct Panel {
    title: String,
    /// Row by row; NaN where too few levels reach.
    values: Vec<f64>,
}

/// Maps that share a scale.
struct Group {
    panels: Vec<Panel>,
    scale: Axis,
    colour: fn(f64) -> Colour,
}

pub(super) fn draw(page: Page, found: &Heatmap) -> Figure {
    let mut groups = Vec::new();
    for maps in found.maps.chunks(found.sources) {
        groups.push(shares(maps));
        if maps.len() > 1 {
            groups.push(differences(maps));
        }
    }
    let is_even = found.maps.iter().all(TagMap::is_covered_evenly);
    if !is_even {
        groups.push(coverage(&found.maps[..found.sources]));
    }
    let aspect = found.bounds.width as f64 / found.bounds.height as f64;
    let is_long = aspect > 3.0;
    let is_lone = groups.len() == 1 && found.sources == 1 && !is_long;
    let width = if is_lone {
        520.0
    } else if found.sources > 1 && !is_long {
        WIDTH_OF_THREE
    } else {
        WIDTH
    };
    let mut figure = page.figure(width);
    let width = figure.width;
    let is_wide = page.room().is_none_or(|room| room >= WIDTH);
    let remark = if is_even { "" } else { "; grey where too few levels reach" };
    figure.heading("Heat map", &format!("the share of levels that have the tag in each cell{remark}"));
    if found.sources == 1 && !is_long && !is_lone && is_wide {
        // One source has a scale for each tag, so its tags stand side by side.
        let mut groups = groups.into_iter().peekable();
        while groups.peek().is_some() {
            let top = figure.height;
            for (side, group) in groups.by_ref().take(2).enumerate() {
                figure.height = top;
                draw_group(&mut figure, found, group, side as f64 * width / 2.0, width / 2.0, 1);
            }
        }
    } else if found.sources == 2 && !is_long && is_wide {
        // The one difference stands beside its two maps.
        let mut groups = groups.into_iter();
        while let Some(pair) = groups.next() {
            let top = figure.height;
            let width_of_pair = (width - 2.0 * SCALE) * 2.0 / 3.0 + SCALE;
            draw_group(&mut figure, found, pair, 0.0, width_of_pair, 2);
            if let Some(difference) = groups.next() {
                figure.height = top;
                draw_group(&mut figure, found, difference, width_of_pair, width - width_of_pair, 1);
            }
        }
    } else {
        for group in groups {
            draw_group(
                &mut figure,
                found,
                group,
                0.0,
                width,
                if is_long { 1 } else { page.columns(found.sources.min(3), 280.0) },
            );
        }
    }
    figure
}

fn shares(maps: &[TagMap]) -> Group {
    let panel = |map: &TagMap| Panel {
        title: format!("{} in {} ({})", map.tag, map.short_name, words::count(map.levels, "level")),
        values: (0..map.hits.len()).map(|cell| shown_share(map, cell)).collect(),
    };
    let panels: Vec<Panel> = maps.iter().map(panel).collect();
    let high = greatest(panels.iter().flat_map(|panel| panel.values.iter().copied()));
    Group { panels, scale: Axis::new("share", 0.0, high), colour: theme::magnitude }
}

fn differences(maps: &[TagMap]) -> Group {
    let first = &maps[0];
    let difference = |map: &TagMap, cell| shown_share(map, cell) - shown_share(first, cell);
    let panel = |map: &TagMap| Panel {
        title: format!("{} minus {}", map.short_name, first.short_name),
        values: (0..map.hits.len()).map(|cell| difference(map, cell)).collect(),
    };
    let panels: Vec<Panel> = maps[1..].iter().map(panel).collect();
    let high = greatest(panels.iter().flat_map(|panel| panel.values.iter().map(|value| value.abs())));
    Group { panels, scale: Axis::new("difference", -high, high), colour: theme::signed }
}

fn coverage(maps: &[TagMap]) -> Group {
    let panel = |map: &TagMap| Panel {
        title: format!("levels of {} in each cell", map.short_name),
        values: map.coverage.iter().map(|&count| if count > 0 { count.into() } else { f64::NAN }).collect(),
    };
    let high = greatest(maps.iter().map(|map| map.levels as f64));
    Group {
        panels: maps.iter().map(panel).collect(),
        scale: Axis::new("levels", 0.0, high).whole(),
        colour: theme::magnitude,
    }
}

/// NaN where so few levels reach that one of them would outshine all else.
fn shown_share(map: &TagMap, cell: usize) -> f64 {
    let fewest = FEWEST_SHOWN.min(map.levels.div_ceil(2) as u32);
    if map.coverage[cell] >= fewest { map.share(cell) } else { f64::NAN }
}

/// 1 if there is nothing above 0.
fn greatest(values: impl Iterator<Item = f64>) -> f64 {
    let greatest = values.fold(0.0, f64::max);
    if greatest > 0.0 { greatest } else { 1.0 }
}

/// Adds the group in rows of `columns`, between `left` and `left + width`.
fn draw_group(figure: &mut Figure, found: &Heatmap, group: Group, left: f64, width: f64, columns: usize) {
    let tiles_across = found.bounds.width;
    let tiles_down = found.bounds.height;
    let step = (width - SCALE) / columns as f64;
    let tile = ((step - LEFT) / tiles_across as f64).min(TALLEST / tiles_down as f64);
    let map_width = (tile * tiles_across as f64).max(40.0);
    let map_height = (tile * tiles_down as f64).max(56.0);
    let top = figure.height + ABOVE;
    for row in group.panels.chunks(columns) {
        let strip = figure.grow(ABOVE + map_height + BELOW);
        for (column, panel) in row.iter().enumerate() {
            let area = Rect::new(left + column as f64 * step + LEFT, strip.y + ABOVE, map_width, map_height);
            let style = theme::SMALL.aligned(Align::Left);
            let room = if columns == 1 { width - LEFT - theme::MARGIN } else { step - 8.0 };
            figure.text(style.fitted(&panel.title, room), (area.x, area.y - 11.0), style);
            let x = Axis::new("column", -0.5, tiles_across as f64 - 0.5).whole();
            let y = Axis::new(if column == 0 { "row" } else { "" }, -0.5, tiles_down as f64 - 0.5).whole().reversed();
            let value = |x: usize, from_bottom: usize| panel.values[(tiles_down - 1 - from_bottom) * tiles_across + x];
            let colour = |x, from_bottom| (group.colour)(group.scale.share(value(x, from_bottom)));
            Plot::within(figure, area, x, y).cells(tiles_across, tiles_down, colour);
        }
    }
    let last_column = group.panels.len().min(columns) - 1;
    let height = (figure.height - BELOW - top).min(map_height.max(160.0));
    figure.colour_bar(
        Rect::new(left + last_column as f64 * step + LEFT, top, map_width, height),
        &group.scale,
        group.colour,
    );
}
