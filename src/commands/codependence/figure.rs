//! Figures 4, 5 and 7 of Cook et al.: surfaces, slices and highlighting; and the matrix of all pairs.

use pcgkit_core::words;
use pcgkit_plot::{Align, Axis, Colour, Figure, Plot, Rect, Stroke, Swatch, theme};
use pcgkit_stats::summary::Summary;

use super::method::{Codependence, ParamPair, SurfaceCell};
use crate::Sampler;
use crate::report::shown;

const MOST_SLICES: usize = 5;
const MOST_PICTURES: usize = 6;

fn at(pair: &ParamPair, a: usize, b: usize) -> &SurfaceCell {
    &pair.cells[a * pair.sides[1].values.len() + b]
}

fn mean(pair: &ParamPair, a: usize, b: usize) -> f64 {
    at(pair, a, b).mean.unwrap_or(f64::NAN)
}

/// Up to `most` evenly spread indices below `count`, both ends included.
fn spread(count: usize, most: usize) -> Vec<usize> {
    let shown = count.min(most);
    (0..shown).map(|step| (step * (count - 1) + (shown - 1) / 2) / (shown - 1).max(1)).collect()
}

/// For each metric of one pair: the surface, a heat map, slices and the residuals.
pub(crate) fn surfaces(source: &str, pairs: &[ParamPair]) -> Figure {
    let mut figure = Figure::new(920.0, 0.0);
    for pair in pairs {
        let gaps = if pair.cells.iter().any(|cell| cell.n == 0) { "; grey cells are undefined" } else { "" };
        figure.heading(
            &format!(
                "{} over {} and {}: interaction {}",
                pair.metric,
                pair.param_a,
                pair.param_b,
                pair.interaction.map_or("undefined".into(), words::short)
            ),
            &format!("{}{gaps}", effort(source, pair)),
        );
        let means = Summary::of(&pair.cells.iter().filter_map(|cell| cell.mean).collect::<Vec<_>>());
        let (scale, area) = (Axis::new(&pair.metric, means.min, means.max), figure.grow(660.0));
        surface(&mut figure, area.cell(2, 2, 0), pair);
        heat_map(&mut figure, area.cell(2, 2, 1), pair, "Mean", (&scale, theme::magnitude), |cell| cell.mean);
        slices(&mut figure, area.cell(2, 2, 2), pair);
        let size = pair
            .cells
            .iter()
            .filter_map(|cell| cell.residual)
            .fold(0.02 * (means.max - means.min), |size, residual| residual.abs().max(size));
        let scale = Axis::new("residual", -size, size);
        heat_map(
            &mut figure,
            area.cell(2, 2, 3),
            pair,
            "What the sum of two effects misses",
            (&scale, theme::signed),
            |cell| cell.residual,
        );
    }
    figure
}

/// One panel of [`surfaces`] alone, to fit a column of a paper.
pub(crate) fn panel(source: &str, pair: &ParamPair, draw: fn(&mut Figure, Rect, &ParamPair)) -> Figure {
    let mut figure = Figure::new(460.0, 0.0);
    figure.heading(&format!("{} over {} and {}", pair.metric, pair.param_a, pair.param_b), &effort(source, pair));
    let cell = figure.grow(330.0);
    draw(&mut figure, cell, pair);
    figure
}

fn effort(source: &str, pair: &ParamPair) -> String {
    let cell = &pair.cells[0];
    format!("{source}, {} in each cell", words::count(cell.n + cell.n_undefined + cell.n_failed, "sample"))
}

pub(crate) fn surface(figure: &mut Figure, cell: Rect, pair: &ParamPair) {
    let ([a, b], means) = (&pair.sides, Summary::of(&Vec::from_iter(pair.cells.iter().filter_map(|cell| cell.mean))));
    let heights = Axis::new(&pair.metric, means.min, means.max);
    let axes = [Axis::of_param(&a.param.spec), Axis::of_param(&b.param.spec), heights];
    figure.surface(cell, axes, [&a.values, &b.values], |a, b| mean(pair, a, b));
}

fn heat_map(
    figure: &mut Figure,
    cell: Rect,
    pair: &ParamPair,
    title: &str,
    (scale, colour): (&Axis, fn(f64) -> Colour),
    value: fn(&SurfaceCell) -> Option<f64>,
) {
    let [x, y] =
        pair.sides.each_ref().map(|side| Axis::of_param(&side.param.spec).padded(0.5 / (side.values.len() - 1) as f64));
    let mut plot = Plot::new(figure, cell.inset(0.0, 0.0, 72.0, 0.0), x, y);
    plot.cells(pair.sides[0].values.len(), pair.sides[1].values.len(), |a, b| {
        colour(scale.share(value(at(pair, a, b)).unwrap_or(f64::NAN)))
    });
    plot.title(title, "");
    let area = plot.area;
    drop(plot);
    figure.colour_bar(area, scale, colour);
}

pub(crate) fn slices(figure: &mut Figure, cell: Rect, pair: &ParamPair) {
    let [a, b] = &pair.sides;
    let y = Axis::covering(&pair.metric, pair.cells.iter().filter_map(|cell| cell.mean));
    let mut plot = Plot::new(figure, cell.inset(0.0, 0.0, 72.0, 0.0), Axis::of_param(&a.param.spec).padded(0.03), y);
    plot.title("Slices", "");
    let (chosen, area) = (spread(b.values.len(), MOST_SLICES), plot.area);
    for (number, &slice) in chosen.iter().enumerate() {
        let points = || a.values.iter().enumerate().map(|(index, &value)| (value, mean(pair, index, slice)));
        plot.line(points(), theme::line(theme::set(number)));
        plot.dots(points(), if a.values.len() > 40 { 0.0 } else { 2.5 }, theme::set(number));
    }
    drop(plot);
    let (left, style) = (area.right() + 12.0, theme::SMALL.aligned(Align::Left));
    figure.text(style.fitted(&pair.param_b, 78.0), (left, area.y + 6.0), style);
    for (number, &slice) in chosen.iter().enumerate() {
        let level = area.y + 26.0 + 18.0 * number as f64;
        figure.segment((left, level), (left + 16.0, level), theme::line(theme::set(number)));
        figure.text(style.fitted(&b.param.shown(b.values[slice]), 58.0), (left + 21.0, level), style);
    }
}

/// One seed's output across the surface, laid out as the heat map is.
pub(crate) fn samples(pair: &ParamPair, sampler: &Sampler) -> Figure {
    let [a, b] = &pair.sides;
    let [across, down] = [a, b].map(|side| {
        spread(side.values.len(), MOST_PICTURES).into_iter().map(|index| side.values[index]).collect::<Vec<_>>()
    });
    let picture = |value_a: f64, value_b: f64| {
        let values = sampler.source().values_with([(a.param.index, value_a), (b.param.index, value_b)]);
        (sampler.picture(&values, 0), format!("{}, {}", a.param.shown(value_a), b.param.shown(value_b)))
    };
    let mut figure = Figure::new(720.0, 0.0);
    figure.heading(
        &format!("One seed of {}", sampler.source().label()),
        &format!("captions are {}, {}", pair.param_a, pair.param_b),
    );
    let pictures = down.iter().rev().flat_map(|&value_b| across.iter().map(move |&value_a| picture(value_a, value_b)));
    figure.pictures(across.len(), pictures.collect());
    figure
}

/// For each metric, the interaction of every pair.
pub(crate) fn matrix(found: &Codependence) -> Figure {
    let distinct = |name: fn(&ParamPair) -> &String| {
        found.pairs.iter().map(name).fold(Vec::new(), |mut names, name| {
            names.extend((!names.contains(name)).then(|| name.clone()));
            names
        })
    };
    let (across, down, metrics) =
        (distinct(|pair| &pair.param_a), distinct(|pair| &pair.param_b), distinct(|pair| &pair.metric));
    let longest = across.iter().chain(&down).map(|name| theme::SMALL.width(name)).fold(0.0, f64::max).min(150.0);
    let step = if down.len() > 8 { 34.0 } else { 56.0 };
    let slant = if longest + 6.0 > step { 0.65 * longest } else { 0.0 };
    let (width, height) = ((across.len() as f64 * step).max(130.0), down.len() as f64 * step);
    let columns = if down.len() > 8 { 1 } else { metrics.len().min(3) };
    let mut figure = Figure::new((columns as f64 * (width + longest + 44.0) + 96.0).max(460.0), 0.0);
    figure.heading(&format!("Interaction in {}", found.source), "0: the two effects add up; grey: flat or undefined");
    let rows = metrics.len().div_ceil(columns);
    let area = figure.grow(rows as f64 * (height + 62.0 + slant)).inset(0.0, 0.0, 96.0, 0.0);
    let scale =
        Axis::new("interaction", 0.0, found.pairs.iter().filter_map(|pair| pair.interaction).fold(0.1, f64::max));
    for (index, metric) in metrics.iter().enumerate() {
        let cell = area.cell(columns, rows, index);
        let (x, y) = (Axis::names("", across.clone()), Axis::names("", down.clone()).reversed());
        let mut plot =
            Plot::within(&mut figure, Rect::new(cell.x + longest + 28.0, cell.y + 30.0, width, height), x, y);
        plot.title(metric, "");
        for pair in found.pairs.iter().filter(|pair| pair.metric == *metric) {
            let place =
                |names: &[String], name| names.iter().position(|other| other == name).unwrap_or_default() as f64;
            let (x, y) = (place(&across, &pair.param_a), place(&down, &pair.param_b));
            let colour = theme::magnitude(scale.share(pair.interaction.unwrap_or(f64::NAN)));
            plot.rect((x - 0.48, y - 0.48), (x + 0.48, y + 0.48), colour);
            let (text, place) =
                (pair.interaction.map_or(shown(None), |share| format!("{share:.2}")), plot.place((x, y)));
            plot.figure.text(text, place, theme::SMALL.coloured(colour.ink()));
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
pub(crate) fn change(found: &Codependence) -> Figure {
    let groups: Vec<_> = found.highlights.chunk_by(|a, b| a.metric == b.metric).collect();
    let columns = groups[0].len().min(3);
    let mut figure = Figure::new(340.0 * columns.max(2) as f64, 0.0);
    figure.heading(
        &format!("Taking {}", change_words(&found.pairs[0])),
        &format!("{}; the brighter a name, the further its curve moves", found.source),
    );
    let strokes = [Stroke::new(theme::MUTED, 1.6).dashed(), theme::line(theme::VERMILION)];
    figure.key(strokes.map(Swatch::Line).into_iter().zip(["before", "after"]));
    for group in groups {
        let pairs: Vec<&ParamPair> = found.pairs.iter().filter(|pair| pair.metric == group[0].metric).collect();
        let y =
            Axis::covering(&group[0].metric, pairs.iter().flat_map(|pair| &pair.cells).filter_map(|cell| cell.mean));
        let rows = group.len().div_ceil(columns);
        let area = figure.grow(250.0 * rows as f64 + 6.0).inset(0.0, 6.0, 0.0, 0.0);
        for (index, one) in group.iter().enumerate() {
            let Some(pair) = pairs.iter().find(|pair| pair.param_b == one.param) else { continue };
            let (cell, side) = (area.cell(columns, rows, index), &pair.sides[1]);
            let mut plot = Plot::new(&mut figure, cell, Axis::of_param(&side.param.spec).padded(0.04), y.clone());
            for (when, stroke) in strokes.into_iter().enumerate() {
                let points = || side.values.iter().enumerate().map(|(index, &value)| (value, mean(pair, when, index)));
                plot.line(points(), stroke);
                plot.dots(points(), 2.5, stroke.colour);
            }
            plot.title(&one.param, &format!("shift {}, shape {}", shown(one.shift), shown(one.shape)));
            let name = Rect::new(plot.area.x - 5.0, plot.area.y - 21.0, theme::TITLE.width(&one.param) + 8.0, 18.0);
            drop(plot);
            let glow = one.shift.zip(group[0].shift).map_or(0.0, |(own, most)| own / most.max(f64::MIN_POSITIVE));
            figure.fill(name, theme::set(4).faded(0.55 * glow));
        }
    }
    figure
}
