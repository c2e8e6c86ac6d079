//! Each candidate's distance as a bar, beside the metrics that carry it.

use pcgkit_core::words;
use pcgkit_plot::{Align, Axis, Figure, Plot, Rect, Stroke, Swatch, theme};
use pcgkit_stats::summary::ALPHA;

use super::method::{CandidateDistance, Edistance};
use super::report::scale_in_words;
use crate::commands::shared::report::sets;

const ROW: f64 = 34.0;
const METRIC: f64 = 46.0;
const BARS: f64 = 300.0;
const LONGEST_NAME: f64 = 150.0;

pub(crate) fn draw(found: &Edistance) -> Figure {
    let names: Vec<String> = found.candidates.iter().map(|candidate| candidate.size.source.clone()).collect();
    let widest =
        |names: &[String]| names.iter().map(|name| theme::SMALL.width(name)).fold(0.0, f64::max).min(LONGEST_NAME);
    let (left, grid) = (24.0 + widest(&names), (METRIC * found.metrics.len() as f64).max(180.0));
    let mut figure = Figure::new((left + BARS + 50.0 + grid + 20.0).max(640.0), 0.0);
    figure.heading(
        &format!("Distance from {}", sets::label(&found.reference)),
        &format!("Metrics {}", scale_in_words(found.scale)),
    );
    let (differs, alike, chance) = (theme::VERMILION, theme::BLUE, theme::MUTED.faded(0.3));
    let tested = [
        (Swatch::Area(differs), format!("differs (Holm, {})", words::percent(ALPHA))),
        (Swatch::Area(alike), "cannot be told apart".into()),
    ];
    let splits = found.baseline.iter().map(|baseline| {
        let [a, b] = baseline.halves.map(words::thousands);
        (Swatch::Area(chance), format!("the reference, {a} against {b}"))
    });
    figure.key(tested.into_iter().filter(|_| found.permutations > 0).chain(splits));

    let height = ROW * names.len() as f64;
    let top = figure.grow(34.0 + height + (30.0 + 0.65 * widest(&found.metrics)).max(50.0)).y + 34.0;
    let rows = Axis::names("", names).reversed();
    let distances: Vec<f64> =
        found.candidates.iter().map(|candidate| candidate.distance.energy_unbiased.unwrap_or(f64::NAN)).collect();
    let range = found.baseline.as_ref().map(|baseline| baseline.energy_unbiased_range);
    let ends = range.iter().flat_map(|range| [range.low, range.high]).chain([0.0]).chain(distances.iter().copied());
    let x = Axis::covering("unbiased energy distance", ends);
    let mut plot = Plot::within(&mut figure, Rect::new(left, top, BARS, height), x, rows.clone());
    plot.title("All metrics together", "");
    range.iter().for_each(|range| plot.shade(range.low, range.high, chance));
    for (row, (candidate, &distance)) in found.candidates.iter().zip(&distances).enumerate() {
        let colour = if candidate.p_holm.is_some_and(|p| p <= ALPHA) { differs } else { alike };
        plot.rect((0.0, row as f64 - 0.3), (distance, row as f64 + 0.3), colour);
    }
    plot.line([(0.0, plot.y.low), (0.0, plot.y.high)], Stroke::new(theme::MUTED, 0.8));
    drop(plot);

    let area = Rect::new(figure.width - 20.0 - grid, top, grid, height);
    let mut plot = Plot::within(&mut figure, area, Axis::names("", found.metrics.clone()), rows.bare());
    plot.title("Share of each metric", "");
    found.candidates.iter().enumerate().for_each(|(row, candidate)| shares(&mut plot, row as f64, candidate));
    drop(plot);
    figure
}

/// A metric within chance stays grey, since its share is noise.
fn shares(plot: &mut Plot, row: f64, candidate: &CandidateDistance) {
    for (column, metric) in candidate.by_metric.iter().enumerate() {
        let (column, share) = (column as f64, metric.share.filter(|_| metric.stands_out));
        let colour = theme::magnitude(share.unwrap_or(f64::NAN));
        plot.rect((column - 0.48, row - 0.47), (column + 0.48, row + 0.47), colour);
        let text = share.map_or("–".into(), |share| format!("{:.0}%", 100.0 * share));
        plot.figure.text(text, plot.place((column, row)), theme::SMALL.coloured(colour.ink()).aligned(Align::Centre));
    }
}
