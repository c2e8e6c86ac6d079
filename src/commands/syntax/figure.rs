//! The maps of `syntax`. As in the paper, each runs from blue at its own least value to red at its greatest.

use std::sync::Arc;

use pcgkit_core::words;
use pcgkit_plot::{Align, Colour, Figure, Point, Rect, Stroke, Swatch, theme};
use pcgkit_stats::summary::Summary;

use super::method::{NodeMeasure, Syntax, SyntaxGraph, SyntaxLevel, TileArea};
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
const AXIS: Stroke = Stroke::new(theme::VERMILION, 1.0);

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
    let measures = Graph::BOTH.into_iter().flat_map(|graph| {
        graph.of(first).into_iter().flat_map(|it| &it.measures).map(move |measure| Layer::Measure(graph, measure.name))
    });
    let mut layers: Vec<Layer> = measures.chain([Layer::Advice]).collect();
    // The paper has no map of it, and it says little that integration does not.
    layers.retain(|&layer| layer != Layer::Measure(Graph::Axial, "connectivity"));

    let mut add = |name: &str, title: String, levels: usize, layers: Vec<Layer>| {
        let found = found.clone();
        report.add_figure(name, move || sheet(&title, &found, levels, &layers, look));
    };
    let vga = |name| Layer::Measure(Graph::Vga, name);
    let axial = |name| Layer::Measure(Graph::Axial, name);
    let overview = match (shown, &first.vga, &first.axial) {
        (1, ..) => layers.clone(),
        (_, Some(_), Some(_)) => vec![vga("connectivity"), axial("integration"), Layer::Advice],
        (_, Some(_), None) => vec![vga("connectivity"), vga("integration"), Layer::Advice],
        _ => vec![axial("mean_depth"), axial("integration"), Layer::Advice],
    };
    add("", format!("Space Syntax of {}", found.source), shown.min(MOST_IN_OVERVIEW), overview);
    for layer in layers {
        add(&layer.file_name(), format!("{} of {}", layer.title(), found.source), shown, vec![layer]);
    }
}

fn sheet(title: &str, found: &Syntax, levels: usize, layers: &[Layer], look: Look) -> Figure {
    let mut figure = Figure::new(WIDTH, 0.0);
    let all = found.levels.len();
    figure.heading(title, &if levels < all { format!("the first {levels} of {all} levels") } else { String::new() });
    let levels = &found.levels[..levels];
    let maps: Vec<_> = levels.iter().flat_map(|level| layers.iter().map(move |&layer| (level, layer))).collect();
    let aspect = |level: &SyntaxLevel| level.width.max(1) as f64 / level.height.max(1) as f64;
    let columns = match maps.len() {
        _ if levels.iter().all(|level| aspect(level) > 3.0) => 1,
        1 => 1,
        2 | 4 => 2,
        ..=12 => 3,
        _ => 4,
    };
    let width = (WIDTH - 2.0 * MARGIN) / columns as f64 - 2.0 * MARGIN;
    for row in maps.chunks(columns) {
        let height = row.iter().map(|(level, _)| width / aspect(level)).fold(0.0, f64::max).min(WIDTH);
        let strip = figure.grow(ABOVE + height + BELOW).inset(MARGIN, 0.0, MARGIN, 0.0);
        for (column, &(level, layer)) in row.iter().enumerate() {
            let room = strip.cell(columns, 1, column).inset(MARGIN, ABOVE, MARGIN, BELOW);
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
    if maps.iter().filter_map(|(level, layer)| layer.measure(level)).any(|(network, it)| it.n < network.count) {
        key.push((Swatch::Area(UNDEFINED), "undefined"));
    }
    if layers.contains(&Layer::Advice) {
        let tiles = [
            (Swatch::Area(SPAWN), "spawn point"),
            (Swatch::Area(TUTORIAL), "tutorial"),
            (Swatch::Dot(theme::GREEN), "start"),
            (Swatch::Dot(theme::INK), "exit"),
        ];
        key.extend(levels[0].axial.as_ref().map(|_| (Swatch::Line(theme::line(AXIS.colour)), "critical axis")));
        key.extend(tiles.into_iter().filter(|_| levels[0].vga.is_some()));
    }
    figure.key(key);
    figure.grow(6.0);
    figure
}

/// The range of the largest piece, unless that is constant. A pocket's extreme values would leave it one colour.
fn colour_range(network: &SyntaxGraph, measure: &NodeMeasure) -> Option<(f64, f64)> {
    let mut sizes = vec![0; network.pieces];
    network.piece.iter().for_each(|&piece| sizes[piece as usize] += 1);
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
        let (look, range) = (self.look, colour_range(network, measure));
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
            lines.into_iter().for_each(|(&ends, &value)| self.line(ends, Stroke::new(colour(value), pen)));
        }
        if let Some((min, max)) = range {
            self.scale([min, max], [measure.min < Some(min), measure.max > Some(max)], room);
        }
    }

    /// The level, with these tiles coloured.
    fn tiles(&mut self, coloured: impl IntoIterator<Item = ([u32; 2], Colour)>) {
        let Some(grid) = &self.level.grid else { return };
        let plain = |x, y| if grid.is_solid(x, y) { SOLID.rgb } else { theme::PAPER.rgb };
        let (mut picture, step) = (Picture::from_fn(grid.width(), grid.height(), plain), self.look.step as usize);
        for (tile, colour) in coloured {
            let [left, top] = tile.map(|at| at as usize - step / 2);
            let square = (top..top + step).flat_map(|y| (left..left + step).map(move |x| (x, y)));
            square.filter(|&(x, y)| !grid.is_solid(x, y)).for_each(|(x, y)| picture.set(x, y, colour.rgb));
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

    fn scale(&mut self, [min, max]: [f64; 2], exceeded: [bool; 2], room: f64) {
        let (width, middle) = ((room - 116.0).min(240.0), self.place.bottom() + 12.0);
        let bar = Rect::new(self.place.centre().0 - width / 2.0, middle - 4.0, width, 8.0);
        let share = |column: usize| if min < max { column as f64 / 127.0 } else { 0.5 };
        self.figure.image(Picture::from_fn(128, 1, |column, _| self.look.colour(share(column)).rgb), bar);
        let ends = [("≤", min, bar.x - 5.0, Align::Right), ("≥", max, bar.right() + 5.0, Align::Left)];
        for ((sign, value, x, align), exceeded) in ends.into_iter().zip(exceeded) {
            let label = format!("{}{}", if exceeded { sign } else { "" }, words::short(value));
            self.figure.text(label, (x, middle), theme::SMALL.aligned(align));
        }
    }

    fn advice(&mut self) {
        let advice = &self.level.advice;
        let spawns = advice.spawn_points.iter().flatten();
        let areas = advice.tutorial.iter().map(|area| (area, TUTORIAL)).chain(spawns.clone().map(|area| (area, SPAWN)));
        self.tiles(areas.flat_map(|(area, colour)| area.tiles.iter().flatten().map(move |&tile| (tile, colour))));
        for axis in advice.critical_axes.iter().flatten() {
            self.line([axis.x1, axis.y1, axis.x2, axis.y2], AXIS);
        }
        // A spawn point may be a few tiles that an axis would hide.
        let spawns = spawns.map(|&TileArea { x, y, .. }| (Some([x, y]), SPAWN, 3.0));
        for (tile, colour, radius) in spawns.chain([(advice.start, theme::GREEN, 4.0), (advice.exit, theme::INK, 4.0)])
        {
            let centre = tile.map(|[x, y]| self.point(f64::from(x) + 0.5, f64::from(y) + 0.5));
            self.figure.dots(centre, radius + 1.0, if colour == SPAWN { theme::INK } else { theme::PAPER });
            self.figure.dots(centre, radius, colour);
        }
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
