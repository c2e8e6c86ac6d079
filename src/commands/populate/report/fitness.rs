//! Fitness over the generations.

use pcgkit_plot::{Axis, Colour, Figure, Page, Plot, Span, Stroke, Swatch, theme};
use pcgkit_world::{Record, Terms};

use super::Populated;

const MEAN: Stroke = theme::line(theme::BLUE);
const SPREAD: Colour = theme::BLUE.faded(0.2);
/// Several terms often lie at 1, so each is drawn thinner than the one under it.
const TERM_WIDTHS: [f64; Terms::NAMES.len()] = [5.0, 3.5, 2.0, 2.0, 1.2];

pub(super) fn draw(page: Page, all: &Populated) -> Figure {
    let history = all.world.history();
    let mut figure = page.figure(640.0);
    figure.heading(&format!("Fitness of {}", all.title), "");
    let generations = Axis::new("generation", 0.0, all.world.generation().max(1).into()).whole().padded(0.01);
    fitness_panel(&mut figure, history, generations.clone());
    terms_panel(&mut figure, history, generations);
    figure.grow(6.0);
    figure
}

fn fitness_panel(figure: &mut Figure, history: &[Record], generations: Axis) {
    let cell = figure.grow(250.0);
    let scores = Axis::covering("fitness", history.iter().flat_map(|record| [record.min, 1.0]));
    let mut plot = Plot::new(figure, cell, generations, scores);
    let spans = history.iter().map(|record| Span { x: record.generation.into(), low: record.min, high: record.max });
    plot.band(&Vec::from_iter(spans), SPREAD);
    curve(&mut plot, history, |record| record.mean, MEAN);
    drop(plot);
    figure.key([(Swatch::Line(MEAN), "mean"), (Swatch::Area(SPREAD), "least to most fit settlement")]);
}

fn terms_panel(figure: &mut Figure, history: &[Record], generations: Axis) {
    let cell = figure.grow(250.0);
    let scores = Axis::covering("mean of the term", history.iter().flat_map(|record| record.terms.to_array()));
    let mut plot = Plot::new(figure, cell, generations, scores);
    let mut key = Vec::new();
    for (term, name) in Terms::NAMES.into_iter().enumerate() {
        let stroke = Stroke::new(theme::set(term), TERM_WIDTHS[term]);
        curve(&mut plot, history, |record| record.terms.to_array()[term], stroke);
        key.push((Swatch::Line(stroke), name.replace('_', " ")));
    }
    drop(plot);
    figure.key(key);
}

/// A line through the generations, or a dot if there is only one.
fn curve(plot: &mut Plot, history: &[Record], value: impl Fn(&Record) -> f64, stroke: Stroke) {
    let points = history.iter().map(|record| (record.generation.into(), value(record)));
    if history.len() == 1 {
        plot.dots(points, 3.0, stroke.colour);
    } else {
        plot.line(points, stroke);
    }
}
