//! The reports of the four `adjectives` commands.

mod describe;
mod generate;
mod sample;
mod train;

use pcgkit_plot::{Axis, Colour, Figure, Page, Plot, theme};

pub(super) use self::describe::describe;
pub(super) use self::generate::generate;
pub(super) use self::sample::sample;
pub(super) use self::train::train;

pub(crate) const LABELS_FILE: &str = "labels.csv";
pub(crate) const MODEL_FILE: &str = "adjectives-model.json";

/// A degree or a skill, never as "-0.00".
fn hundredths(number: f64) -> String {
    format!("{:.2}", (number * 100.0).round() / 100.0 + 0.0)
}

struct Bar {
    word: String,
    value: f64,
    colour: Colour,
}

/// A level bar from 0 for each word, with a line at `mark`.
fn bar_chart(page: Page, title: &str, remark: &str, x: Axis, mark: f64, bars: &[Bar]) -> Figure {
    let mut figure = page.figure(640.0);
    figure.heading(title, remark);
    let cell = figure.grow(90.0 + 22.0 * bars.len() as f64);
    let y = Axis::names("", bars.iter().map(|bar| bar.word.clone()).collect()).reversed();
    let mut plot = Plot::new(&mut figure, cell, x, y);
    for (row, &Bar { value, colour, .. }) in bars.iter().enumerate() {
        plot.rect((0.0, row as f64 - 0.32), (value, row as f64 + 0.32), colour);
    }
    plot.line([(mark, -0.5), (mark, bars.len() as f64 - 0.5)], theme::AXIS);
    drop(plot);
    figure
}
