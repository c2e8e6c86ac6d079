//! Fitness over the generations.

use pcgkit_plot::{Axis, Figure, Plot, Stroke, Swatch, theme};
use pcgkit_world::{Record, Terms};

use super::Populated;

pub(super) fn draw(all: &Populated) -> Figure {
    let history = all.world.history();
    let mut figure = Figure::new(640.0, 0.0);
    figure.heading(&format!("Fitness of {}", all.title), "");
    let generations = Axis::new("generation", 0.0, all.world.generation().max(1).into()).whole().padded(0.01);
    let curve = |plot: &mut Plot, value: &dyn Fn(&Record) -> f64, stroke: Stroke| {
        let points = || history.iter().map(|record| (record.generation.into(), value(record)));
        plot.line(points(), stroke);
        plot.dots(points().filter(|_| history.len() == 1), 3.0, stroke.colour);
    };

    let (cell, spread) = (figure.grow(250.0), theme::BLUE.faded(0.2));
    let scores = Axis::covering("fitness", history.iter().flat_map(|record| [record.min, 1.0]));
    let mut plot = Plot::new(&mut figure, cell, generations.clone(), scores);
    plot.band(history.iter().map(|record| (record.generation.into(), record.min, record.max)), spread);
    curve(&mut plot, &|record| record.mean, theme::line(theme::BLUE));
    drop(plot);
    figure.key([
        (Swatch::Line(theme::line(theme::BLUE)), "mean"),
        (Swatch::Area(spread), "least to most fit settlement"),
    ]);

    // Several terms often lie at 1, so each is drawn thinner than the one under it.
    let stroke = |term: usize| Stroke::new(theme::set(term), [5.0, 3.5, 2.0, 2.0, 1.2][term]);
    let cell = figure.grow(250.0);
    let scores = Axis::covering("mean of the term", history.iter().flat_map(|record| record.terms.to_array()));
    let mut plot = Plot::new(&mut figure, cell, generations, scores);
    (0..5).for_each(|term| curve(&mut plot, &|record| record.terms.to_array()[term], stroke(term)));
    drop(plot);
    figure.key((0..5).map(|term| (Swatch::Line(stroke(term)), Terms::NAMES[term].replace('_', " "))));
    figure.grow(6.0);
    figure
}
