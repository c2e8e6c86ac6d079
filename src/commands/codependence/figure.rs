//! Figures 4, 5 and 7 of Cook et al.: surfaces, slices and highlighting; and the matrix of all pairs.

use pcgkit_core::words;
use pcgkit_plot::{Align, Axis, Colour, Figure, Page, Plot, Rect, Stroke, Surface, Swatch, theme};
use pcgkit_stats::summary::Summary;

use super::method::{Codependence, ParamPair, SurfaceCell};
use super::strongest;
use crate::Sampler;
use crate::report::shown;

const MOST_METRICS: usize = 9;
/// The most parameters of a matrix, and the most metrics of one that is too wide to stand beside another.
const MOST_PARAMS: usize = 20;
const MOST_LARGE_MATRICES: usize = 3;
const LARGE_MATRIX: usize = 8;
const MOST_SLICES: usize = 5;
const MOST_PICTURES: usize = 6;
/// The room to the right of a panel for its colour bar or its key.
const KEY_ROOM: f64 = 72.0;
const BEFORE: Stroke = Stroke::new(theme::MUTED, 1.6).dashed();
const AFTER: Stroke = theme::line(theme::VERMILION);

/// What a heat map shows, and in which colours.
struct HeatMap {
    title: &'static str,
    value: fn(&SurfaceCell) -> Option<f64>,
    scale: Axis,
    colour: fn(f64) -> Colour,
}

fn cell_at(pair: &ParamPair, a: usize, b: usize) -> &SurfaceCell {
    &pair.cells[a * pair.sides[1].values.len() + b]
}

fn mean(pair: &ParamPair, a: usize, b: usize) -> f64 {
    cell_at(pair, a, b).mean.unwrap_or(f64::NAN)
}

fn summary_of_means(pair: &ParamPair) -> Summary {
    Summary::of(&Vec::from_iter(pair.cells.iter().filter_map(|cell| cell.mean)))
}

/// Up to `most` evenly spread_indices indices below `count`, both ends included.
fn spread_indices(count: usize, most: usize) -> Vec<usize> {
    let shown = count.min(most);
    (0..shown).map(|step| (step * (count - 1) + (shown - 1) / 2) / (shown - 1).max(1)).collect()
}

/// For each metric of one pair: the surface, a heat map, slices and the residuals.
pub(crate) fn surfaces(page: Page, source: &str, pairs: &[ParamPair]) -> Figure {
    let mut figure = page.figure(920.0);
    let shown = strongest::surfaces(pairs, 2, MOST_METRICS);
    let remark = strongest::remark(shown.len(), pairs.len(), "metrics");
    for pair in shown {
        let gaps = if pair.cells.iter().any(|cell| cell.n == 0) { "; grey cells are undefined" } else { "" };
        figure.heading(
            &format!(
                "{} over {} and {}: interaction {}",
                pair.metric,
                pair.param_a,
                pair.param_b,
                pair.interaction.map_or("undefined".into(), words::short)
            ),
            &format!("{}{gaps}{remark}", sample_words(source, pair)),
        );
        let cells = figure.add_cells(4, page.columns(2, 380.0), page.height(330.0, 460.0));
        surface(&mut figure, cells[0], pair);
        HeatMap::of_means(pair).draw(&mut figure, cells[1], pair);
        slices(&mut figure, cells[2], pair);
        HeatMap::of_residuals(pair).draw(&mut figure, cells[3], pair);
    }
    figure
}

/// One panel of [`surfaces`] alone, to fit a column of a paper.
pub(crate) fn panel(page: Page, source: &str, pair: &ParamPair, draw: fn(&mut Figure, Rect, &ParamPair)) -> Figure {
    let mut figure = page.figure(460.0);
    figure.heading(&format!("{} over {} and {}", pair.metric, pair.param_a, pair.param_b), &sample_words(source, pair));
    let cell = figure.grow(330.0);
    draw(&mut figure, cell, pair);
    figure
}

fn sample_words(source: &str, pair: &ParamPair) -> String {
    let cell = &pair.cells[0];
    format!("{source}, {} in each cell", words::count(cell.n + cell.n_undefined + cell.n_failed, "sample"))
}

pub(crate) fn surface(figure: &mut Figure, cell: Rect, pair: &ParamPair) {
    let [a, b] = &pair.sides;
    let means = summary_of_means(pair);
    let surface = Surface {
        x: Axis::of_param(&a.param.spec),
        y: Axis::of_param(&b.param.spec),
        z: Axis::new(&pair.metric, means.min, means.max),
        xs: &a.values,
        ys: &b.values,
        height: &|a, b| mean(pair, a, b),
    };
    figure.surface(cell, surface);
}

impl HeatMap {
    fn of_means(pair: &ParamPair) -> Self {
        let means = summary_of_means(pair);
        let scale = Axis::new(&pair.metric, means.min, means.max);
        Self { title: "Mean", value: |cell| cell.mean, scale, colour: theme::magnitude }
    }

    fn of_residuals(pair: &ParamPair) -> Self {
        // The scale has a least size, so that residuals too small to matter stay pale.
        let means = summary_of_means(pair);
        let sizes = pair.cells.iter().filter_map(|cell| cell.residual).map(f64::abs);
        let size = sizes.fold(0.02 * (means.max - means.min), f64::max);
        let scale = Axis::new("residual", -size, size);
        Self { title: "What the sum of two effects misses", value: |cell| cell.residual, scale, colour: theme::signed }
    }

    fn draw(&self, figure: &mut Figure, cell: Rect, pair: &ParamPair) {
        let [x, y] = pair
            .sides
            .each_ref()
            .map(|side| Axis::of_param(&side.param.spec).padded(0.5 / (side.values.len() - 1) as f64));
        let [columns, rows] = pair.sides.each_ref().map(|side| side.values.len());
        let mut plot = Plot::new(figure, cell.inset(0.0, 0.0, KEY_ROOM, 0.0), x, y);
        plot.cells(columns, rows, |a, b| {
            let value = (self.value)(cell_at(pair, a, b)).unwrap_or(f64::NAN);
            (self.colour)(self.scale.share(value))
        });
        plot.title(self.title, "");
        let area = plot.area;
        drop(plot);
        figure.colour_bar(area, &self.scale, self.colour);
    }
}

pub(crate) fn slices(figure: &mut Figure, cell: Rect, pair: &ParamPair) {
    let [a, b] = &pair.sides;
    let x = Axis::of_param(&a.param.spec).padded(0.03);
    let y = Axis::covering(&pair.metric, pair.cells.iter().filter_map(|cell| cell.mean));
    let mut plot = Plot::new(figure, cell.inset(0.0, 0.0, KEY_ROOM, 0.0), x, y);
    plot.title("Slices", "");
    let chosen = spread_indices(b.values.len(), MOST_SLICES);
    // The bright end of the scale is too pale for a line.
    let ordered = |number: usize| theme::magnitude(0.85 * number as f64 / (chosen.len() - 1).max(1) as f64);
    let colour = |number: usize| if b.param.spec.is_categorical() { theme::set(number) } else { ordered(number) };
    for (number, &slice) in chosen.iter().enumerate() {
        let points = || a.values.iter().enumerate().map(|(index, &value)| (value, mean(pair, index, slice)));
        plot.line(points(), theme::line(colour(number)));
        if a.values.len() <= 40 {
            plot.dots(points(), 2.5, colour(number));
        }
    }
    let area = plot.area;
    drop(plot);

    let left = area.right() + 12.0;
    let style = theme::SMALL.aligned(Align::Left);
    figure.text(style.fitted(&pair.param_b, 78.0), (left, area.y + 6.0), style);
    for (number, &slice) in chosen.iter().enumerate() {
        let y = area.y + 26.0 + 18.0 * number as f64;
        figure.segment((left, y), (left + 16.0, y), theme::line(colour(number)));
        figure.text(style.fitted(&b.param.shown(b.values[slice]), 58.0), (left + 21.0, y), style);
    }
}

/// One seed's output across the surface, laid out as the heat map is.
pub(crate) fn samples(page: Page, pair: &ParamPair, sampler: &Sampler) -> Figure {
    let [a, b] = &pair.sides;
    let columns = spread_indices(a.values.len(), page.columns(MOST_PICTURES, 95.0));
    let mut pictures = Vec::new();
    for row in spread_indices(b.values.len(), MOST_PICTURES).into_iter().rev() {
        for &column in &columns {
            let value_a = a.values[column];
            let value_b = b.values[row];
            let values = sampler.source().values_with([(a.param.index, value_a), (b.param.index, value_b)]);
            let caption = format!("{}, {}", a.param.shown(value_a), b.param.shown(value_b));
            pictures.push((sampler.picture(&values, 0), caption));
        }
    }
    let mut figure = page.figure(720.0);
    figure.heading(
        &format!("One seed of {}", sampler.source().label()),
        &format!("captions are {}, {}", pair.param_a, pair.param_b),
    );
    figure.pictures(columns.len(), pictures);
    figure.key_to_tiles();
    figure
}

/// The names in the order of their first use, each once.
fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut distinct = Vec::new();
    for name in names {
        if !distinct.contains(name) {
            distinct.push(name.clone());
        }
    }
    distinct
}

/// For each metric, the interaction of every pair.
pub(crate) fn matrix(page: Page, found: &Codependence) -> Figure {
    const COLOUR_BAR: f64 = 96.0;
    let is_large = distinct(found.pairs.iter().map(|pair| &pair.param_b)).len() > LARGE_MATRIX;
    let widest = theme::widest_name(found.pairs.iter().flat_map(|pair| [&pair.param_a, &pair.param_b]));
    let room = page.room().map_or(f64::INFINITY, |room| room - COLOUR_BAR);
    let most_params = MOST_PARAMS.min((((room - widest - 44.0) / 34.0) as usize).saturating_add(1)).max(2);
    let pairs =
        strongest::surfaces(&found.pairs, most_params, if is_large { MOST_LARGE_MATRICES } else { 2 * MOST_METRICS });
    let across = distinct(pairs.iter().map(|pair| &pair.param_a));
    let down = distinct(pairs.iter().map(|pair| &pair.param_b));
    let metrics = distinct(pairs.iter().map(|pair| &pair.metric));
    let longest = theme::widest_name(across.iter().chain(&down));
    let step = ((room - longest - 44.0) / across.len() as f64).clamp(34.0, if is_large { 34.0 } else { 56.0 });
    let slant = if longest + 6.0 > step { theme::slanted_height(longest) } else { 0.0 };
    let width = (across.len() as f64 * step).max(130_f64.min(room - longest - 44.0));
    let height = down.len() as f64 * step;
    let columns =
        if is_large { 1 } else { metrics.len().min(3).min((room / (width + longest + 44.0)) as usize).max(1) };
    let rows = metrics.len().div_ceil(columns);

    let mut figure = page.figure((columns as f64 * (width + longest + 44.0) + COLOUR_BAR).max(460.0));
    let remark = strongest::remark(pairs.len(), found.pairs.len(), "surfaces");
    figure.heading(
        &format!("Interaction in {}", found.source),
        &format!("0: the two effects add up; grey: flat or undefined{remark}"),
    );
    let area = figure.grow(rows as f64 * (height + 62.0 + slant)).inset(0.0, 0.0, COLOUR_BAR, 0.0);
    let strongest = found.pairs.iter().filter_map(|pair| pair.interaction).fold(0.1, f64::max);
    let scale = Axis::new("interaction", 0.0, strongest);
    let position = |names: &[String], name| names.iter().position(|other| other == name).unwrap_or_default() as f64;
    for (metric, cell) in metrics.iter().zip(figure.split(area, columns, rows)) {
        let x = Axis::names("", across.clone());
        let y = Axis::names("", down.clone()).reversed();
        let mut plot =
            Plot::within(&mut figure, Rect::new(cell.x + longest + 28.0, cell.y + 30.0, width, height), x, y);
        plot.title(metric, "");
        for pair in pairs.iter().filter(|pair| pair.metric == *metric) {
            let x = position(&across, &pair.param_a);
            let y = position(&down, &pair.param_b);
            let colour = theme::magnitude(scale.share(pair.interaction.unwrap_or(f64::NAN)));
            plot.rect((x - 0.48, y - 0.48), (x + 0.48, y + 0.48), colour);
            let text = pair.interaction.map_or(shown(None), |share| format!("{share:.2}"));
            plot.figure.text(text, plot.place((x, y)), theme::SMALL.coloured(colour.ink()));
        }
    }
    figure.colour_bar(Rect::new(area.x, area.y + 30.0, area.width, height.min(300.0)), &scale, theme::magnitude);
    figure
}

/// "itr from 6 to 2".
pub(crate) fn change_words(pair: &ParamPair) -> String {
    let side = &pair.sides[0];
    format!("{} from {} to {}", pair.param_a, side.param.shown(side.values[0]), side.param.shown(side.values[1]))
}

/// Each other parameter's curve before and after, the most moved first, under its name lit by how far it moved.
pub(crate) fn change(page: Page, found: &Codependence) -> Figure {
    let groups = strongest::highlights(&found.highlights);
    let remark = strongest::remark(groups.iter().map(|group| group.len()).sum(), found.highlights.len(), "curves");
    let columns = page.columns(groups[0].len().min(3), 280.0);
    let mut figure = page.figure(340.0 * columns.max(2) as f64);
    figure.heading(
        &format!("Taking {}", change_words(&found.pairs[0])),
        &format!("{}; the brighter a name, the further its curve moves{remark}", found.source),
    );
    figure.key([(Swatch::Line(BEFORE), "before"), (Swatch::Line(AFTER), "after")]);
    for group in groups {
        let pairs: Vec<&ParamPair> = found.pairs.iter().filter(|pair| pair.metric == group[0].metric).collect();
        let y =
            Axis::covering(&group[0].metric, pairs.iter().flat_map(|pair| &pair.cells).filter_map(|cell| cell.mean));
        figure.grow(6.0);
        for (highlight, cell) in group.iter().zip(figure.add_cells(group.len(), columns, 250.0)) {
            let Some(pair) = pairs.iter().find(|pair| pair.param_b == highlight.param) else { continue };
            let side = &pair.sides[1];
            let mut plot = Plot::new(&mut figure, cell, Axis::of_param(&side.param.spec).padded(0.04), y.clone());
            for (when, stroke) in [BEFORE, AFTER].into_iter().enumerate() {
                let points = || side.values.iter().enumerate().map(|(index, &value)| (value, mean(pair, when, index)));
                plot.line(points(), stroke);
                plot.dots(points(), 2.5, stroke.colour);
            }
            plot.title(
                &highlight.param,
                &format!("shift {}, shape {}", shown(highlight.shift), shown(highlight.shape)),
            );
            let name =
                Rect::new(plot.area.x - 5.0, plot.area.y - 21.0, theme::TITLE.width(&highlight.param) + 8.0, 18.0);
            drop(plot);
            let glow = highlight.shift.zip(group[0].shift).map_or(0.0, |(own, most)| own / most.max(f64::MIN_POSITIVE));
            figure.fill(name, theme::set(4).faded(0.55 * glow));
        }
    }
    figure
}
