//! The maps of `syntax`. As in the paper, each runs from blue at its own least value to red at its greatest.

use std::sync::Arc;

use pcgkit_core::words;
use pcgkit_plot::{Align, Colour, Figure, Page, Point, Rect, Stroke, Swatch, theme};
use pcgkit_stats::summary::Summary;

use super::method::{NodeMeasure, Syntax, SyntaxGraph, SyntaxLevel};
use super::report::Graph;
use crate::Picture;
use crate::report::Report;

const WIDTH: f64 = 780.0;
const MARGIN: f64 = 7.0;
/// The room over a map for its title, and under it for its scale.
const ABOVE: f64 = 22.0;
const BELOW: f64 = 26.0;
const MOST_IN_OVERVIEW: usize = 3;
const MOST_MAPS: usize = 36;

const SOLID: Colour = Colour::hex(0xdadada);
const UNDEFINED: Colour = Colour::hex(0x444444);
const SPAWN: Colour = Colour::hex(0xe69f00);
const TUTORIAL: Colour = Colour::hex(0x56b4e9);
const START: Colour = theme::GREEN;
const EXIT: Colour = theme::INK;
const CRITICAL_AXIS: Stroke = Stroke::new(theme::VERMILION, 1.0);

#[derive(Debug, Clone, Copy)]
pub(crate) enum Colours {
    /// The scale of depthmapX and the Space Syntax literature
    BlueRed,
    /// Even in lightness, and legible without colour vision
    Viridis,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Look {
    pub colours: Colours,
    /// The side of the square that a tile of the visibility graph stands for.
    pub step: u32,
}

/// What a map shows.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Layer {
    Measure(Graph, &'static str),
    Advice,
}

impl Layer {
    fn title(self) -> String {
        match self {
            Self::Measure(Graph::Vga, name) => format!("Visual {}", name.replace('_', " ")),
            Self::Measure(Graph::Axial, name) => format!("Axial {}", name.replace('_', " ")),
            Self::Advice => "Design advice".into(),
        }
    }

    fn file_name(self) -> String {
        match self {
            Self::Measure(graph, name) => format!("{}-{}", graph.name(), name.replace('_', "-")),
            Self::Advice => "advice".into(),
        }
    }

    fn measure(self, level: &SyntaxLevel) -> Option<(&SyntaxGraph, &NodeMeasure)> {
        let Self::Measure(graph, name) = self else { return None };
        graph.of(level).and_then(|network| Some((network, network.measure(name)?)))
    }
}

/// An overview, and for each layer a figure of all levels.
pub(crate) fn add_all(report: &mut Report, found: &Arc<Syntax>, look: Look) {
    let shown = found.levels.iter().take_while(|level| level.grid.is_some()).count().min(MOST_MAPS);
    let Some(first) = found.levels[..shown].first() else { return };
    let mut layers = Vec::new();
    for graph in Graph::BOTH {
        if let Some(network) = graph.of(first) {
            layers.extend(network.measures.iter().map(|measure| Layer::Measure(graph, measure.name)));
        }
    }
    layers.push(Layer::Advice);
    // The paper has no map of axial connectivity, which says little that integration does not.
    layers.retain(|&layer| layer != Layer::Measure(Graph::Axial, "connectivity"));

    let mut add = |name: &str, title: String, levels: usize, layers: Vec<Layer>| {
        let found = found.clone();
        report.add_figure(name, move |page| sheet(page, &title, &found, levels, &layers, look));
    };
    let vga = |name| Layer::Measure(Graph::Vga, name);
    let axial = |name| Layer::Measure(Graph::Axial, name);
    let overview = if shown == 1 {
        layers.clone()
    } else {
        match (&first.vga, &first.axial) {
            (Some(_), Some(_)) => vec![vga("connectivity"), axial("integration"), Layer::Advice],
            (Some(_), None) => vec![vga("connectivity"), vga("integration"), Layer::Advice],
            (None, _) => vec![axial("mean_depth"), axial("integration"), Layer::Advice],
        }
    };
    add("", format!("Space Syntax of {}", found.source), shown.min(MOST_IN_OVERVIEW), overview);
    for layer in layers {
        add(&layer.file_name(), format!("{} of {}", layer.title(), found.source), shown, vec![layer]);
    }
}

fn sheet(page: Page, title: &str, found: &Syntax, levels: usize, layers: &[Layer], look: Look) -> Figure {
    let mut figure = page.figure(WIDTH);
    let all = found.levels.len();
    figure.heading(title, &if levels < all { format!("the first {levels} of {all} levels") } else { String::new() });
    let levels = &found.levels[..levels];
    let maps: Vec<_> = levels.iter().flat_map(|level| layers.iter().map(move |&layer| (level, layer))).collect();
    let aspect = |level: &SyntaxLevel| level.width.max(1) as f64 / level.height.max(1) as f64;
    let are_long = levels.iter().all(|level| aspect(level) > 3.0);
    let columns = if are_long {
        1
    } else {
        match maps.len() {
            1 => 1,
            2 | 4 => 2,
            ..=12 => 3,
            _ => 4,
        }
    };
    let columns = page.columns(columns, 190.0);
    let width = (figure.width - 2.0 * MARGIN) / columns as f64 - 2.0 * MARGIN;
    for row in maps.chunks(columns) {
        let height = row.iter().map(|(level, _)| width / aspect(level)).fold(0.0, f64::max).min(WIDTH);
        let strip = figure.grow(ABOVE + height + BELOW).inset(MARGIN, 0.0, MARGIN, 0.0);
        for (&(level, layer), cell) in row.iter().zip(figure.split(strip, columns, 1)) {
            let room = cell.inset(MARGIN, ABOVE, MARGIN, BELOW);
            let caption = match (levels.len(), layers.len()) {
                (_, 1) => format!("Level {}", level.id),
                (1, _) => layer.title(),
                _ => format!("{}: level {}", layer.title(), level.id),
            };
            figure.text(theme::SMALL.fitted(&caption, width), (room.centre().0, room.y - 11.0), theme::SMALL);
            let place = Rect { y: room.y, ..room.fit(aspect(level)) };
            Map { figure: &mut figure, place, level, look }.draw(layer, room.width);
        }
    }
    let mut key = vec![(Swatch::Area(SOLID), "solid")];
    if maps.iter().filter_map(|(level, layer)| layer.measure(level)).any(|(network, measure)| measure.n < network.count)
    {
        key.push((Swatch::Area(UNDEFINED), "undefined"));
    }
    if layers.contains(&Layer::Advice) {
        if levels[0].axial.is_some() {
            key.push((Swatch::Line(theme::line(CRITICAL_AXIS.colour)), "critical axis"));
        }
        if levels[0].vga.is_some() {
            key.extend([
                (Swatch::Area(SPAWN), "spawn point"),
                (Swatch::Area(TUTORIAL), "tutorial"),
                (Swatch::Dot(START), "start"),
                (Swatch::Dot(EXIT), "exit"),
            ]);
        }
    }
    figure.key(key);
    figure.grow(6.0);
    figure
}

/// The range of the largest piece, unless that is constant. A pocket's extreme values would leave it one colour.
fn colour_range(network: &SyntaxGraph, measure: &NodeMeasure) -> Option<(f64, f64)> {
    let mut sizes = vec![0; network.pieces];
    for &piece in &network.piece {
        sizes[piece as usize] += 1;
    }
    let largest = (0..network.pieces).max_by_key(|&piece| sizes[piece])? as u32;
    let values = measure.values.iter().zip(&network.piece).filter(|&(_, &piece)| piece == largest);
    let Summary { min, max, .. } = Summary::of(&values.map(|(&value, _)| value).collect::<Vec<_>>());
    if min < max { Some((min, max)) } else { measure.min.zip(measure.max) }
}

/// One level, drawn over `place`.
struct Map<'a> {
    figure: &'a mut Figure,
    place: Rect,
    level: &'a SyntaxLevel,
    look: Look,
}

impl Map<'_> {
    fn draw(&mut self, layer: Layer, room: f64) {
        let Some((network, measure)) = layer.measure(self.level) else { return self.advice() };
        let look = self.look;
        let range = colour_range(network, measure);
        let colour = |value: f64| match range {
            Some((min, max)) if !value.is_nan() => {
                look.colour(if min < max { (value - min) / (max - min) } else { 0.5 })
            }
            _ => UNDEFINED,
        };
        if matches!(layer, Layer::Measure(Graph::Vga, _)) {
            self.tiles(self.level.tiles.iter().zip(&measure.values).map(|(&tile, &value)| (tile, colour(value))));
        } else {
            self.tiles([]);
            // The highest go on top. The more ink there would be, the finer the pen.
            let mut lines: Vec<_> = self.level.lines.iter().zip(&measure.values).collect();
            lines.sort_by(|first, second| first.1.total_cmp(second.1));
            let pen = ((self.place.width * self.place.height / lines.len() as f64).sqrt() / 14.0).clamp(0.3, 1.6);
            for (&ends, &value) in lines {
                self.line(ends, Stroke::new(colour(value), pen));
            }
        }
        if let Some((min, max)) = range {
            self.colour_scale(min, max, measure, room);
        }
    }

    /// The level, with these tiles coloured.
    fn tiles(&mut self, coloured: impl IntoIterator<Item = ([u32; 2], Colour)>) {
        let Some(grid) = &self.level.grid else { return };
        let plain = |x, y| if grid.is_solid(x, y) { SOLID.rgb } else { theme::PAPER.rgb };
        let mut picture = Picture::from_fn(grid.width(), grid.height(), plain);
        let step = self.look.step as usize;
        for (tile, colour) in coloured {
            let [left, top] = tile.map(|at| at as usize - step / 2);
            for y in top..top + step {
                for x in left..left + step {
                    if !grid.is_solid(x, y) {
                        picture.set(x, y, colour.rgb);
                    }
                }
            }
        }
        self.figure.image(picture, self.place);
        self.figure.stroke(self.place, theme::FRAME);
    }

    fn point(&self, x: f64, y: f64) -> Point {
        let scale = self.place.width / self.level.width as f64;
        (self.place.x + x * scale, self.place.y + y * scale)
    }

    fn line(&mut self, [x1, y1, x2, y2]: [f64; 4], stroke: Stroke) {
        self.figure.segment(self.point(x1, y1), self.point(x2, y2), stroke);
    }

    /// Draws the colours from `min` to `max` under the map. An end that some values pass is marked so.
    fn colour_scale(&mut self, min: f64, max: f64, measure: &NodeMeasure, room: f64) {
        let width = (room - 116.0).min(240.0);
        let middle = self.place.bottom() + 12.0;
        let bar = Rect::new(self.place.centre().0 - width / 2.0, middle - 4.0, width, 8.0);
        let share = |column: usize| if min < max { column as f64 / 127.0 } else { 0.5 };
        self.figure.image(Picture::from_fn(128, 1, |column, _| self.look.colour(share(column)).rgb), bar);
        let below = if measure.min < Some(min) { "≤" } else { "" };
        let above = if measure.max > Some(max) { "≥" } else { "" };
        let low_label = format!("{below}{}", words::short(min));
        let high_label = format!("{above}{}", words::short(max));
        self.figure.text(low_label, (bar.x - 5.0, middle), theme::SMALL.aligned(Align::Right));
        self.figure.text(high_label, (bar.right() + 5.0, middle), theme::SMALL.aligned(Align::Left));
    }

    fn advice(&mut self) {
        let advice = &self.level.advice;
        let spawns = advice.spawn_points.iter().flatten();
        let areas = advice.tutorial.iter().map(|area| (area, TUTORIAL)).chain(spawns.clone().map(|area| (area, SPAWN)));
        self.tiles(areas.flat_map(|(area, colour)| area.tiles.iter().flatten().map(move |&tile| (tile, colour))));
        for axis in advice.critical_axes.iter().flatten() {
            self.line([axis.x1, axis.y1, axis.x2, axis.y2], CRITICAL_AXIS);
        }
        // A spawn point may be a few tiles that an axis would hide.
        for spawn in spawns {
            self.marker([spawn.x, spawn.y], 3.0, SPAWN, theme::INK);
        }
        if let Some(start) = advice.start {
            self.marker(start, 4.0, START, theme::PAPER);
        }
        if let Some(exit) = advice.exit {
            self.marker(exit, 4.0, EXIT, theme::PAPER);
        }
    }

    /// A disc with a rim, on the middle of a tile.
    fn marker(&mut self, [x, y]: [u32; 2], radius: f64, colour: Colour, rim: Colour) {
        let centre = self.point(f64::from(x) + 0.5, f64::from(y) + 0.5);
        self.figure.dots([centre], radius + 1.0, rim);
        self.figure.dots([centre], radius, colour);
    }
}

impl Look {
    fn colour(self, share: f64) -> Colour {
        match self.colours {
            Colours::BlueRed => theme::blue_to_red(share),
            Colours::Viridis => theme::magnitude(share),
        }
    }
}
