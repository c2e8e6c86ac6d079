//! Achieved against asked, with the tolerance as a band.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Colour, Figure, Page, Plot, Rect, Span, Stroke, Swatch, panel_columns, theme};
use pcgkit_stats::summary::Summary;

use super::method::{AskOutcome, Control};

const SAMPLE: Colour = theme::BLUE.faded(0.3);
const BAND: Colour = theme::GREEN.faded(0.22);
const MEAN: Colour = theme::VERMILION;
const MOST_DOTS: usize = 2000;

pub(super) fn draw(page: Page, found: &Control) -> Figure {
    let columns = page.columns(panel_columns(found.asks.len()), 280.0);
    let mut figure = page.figure([540.0, 820.0, 1080.0][columns - 1]);
    figure.heading(&format!("Control of {}", found.short_name), &words::count(found.samples, "sample"));
    figure.key([
        (Swatch::Dot(SAMPLE), "a sample"),
        (Swatch::Dot(MEAN), "mean, with 95% interval"),
        (Swatch::Area(BAND), "a hit"),
    ]);
    for (ask, cell) in found.asks.iter().zip(figure.add_cells(found.asks.len(), columns, page.height(380.0, 540.0))) {
        panel(&mut figure, cell, ask);
    }
    figure
}

fn panel(figure: &mut Figure, cell: Rect, found: &AskOutcome) {
    let AskOutcome { ask, asked, achieved, targets, .. } = found;
    let range = Summary::of(asked);
    let x = Axis::new(format!("{} asked for", ask.param), range.min, range.max).padded(0.05);
    let y = Axis::covering(
        &ask.metric,
        achieved.iter().copied().chain([range.min - ask.tolerance, range.max + ask.tolerance]),
    );
    let mut plot = Plot::new(figure, cell, x.clone(), y);
    plot.title(
        "",
        &format!("{} hits; by chance {}", words::percent(found.errors.hit_rate), words::percent(found.chance_rate)),
    );
    let ends = [x.low, x.high];
    plot.band(&ends.map(|x| Span { x, low: x - ask.tolerance, high: x + ask.tolerance }), BAND);
    plot.line(ends.map(|x| (x, x)), Stroke::new(theme::GREEN, 0.8));
    // Samples with one request are spread a little sideways, so that they do not hide each other.
    let is_grid = asked.iter().all(|asked| targets.iter().any(|own| own.target == *asked));
    let room = if is_grid { (x.high - x.low) * (0.3 / targets.len() as f64).min(0.03) } else { 0.0 };
    let rows = (0..asked.len()).step_by(asked.len().div_ceil(MOST_DOTS));
    plot.dots(
        rows.map(|row| (asked[row] + room * ((row as f64 * 0.618_034).fract() - 0.5), achieved[row])),
        1.7,
        SAMPLE,
    );
    for own in targets {
        if let Some(ci) = own.ci {
            plot.error_bar((own.target, ci.low), (own.target, ci.high), Stroke::new(MEAN, 1.3));
        }
    }
    plot.dots(targets.iter().filter_map(|own| Some((own.target, own.mean?))), 3.0, MEAN);
}
