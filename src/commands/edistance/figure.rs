//! Each candidate's distance as a bar, beside the metrics that carry it.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Colour, Figure, Page, Plot, Rect, Stroke, Swatch, theme};
use pcgkit_stats::summary::ALPHA;

use super::method::{CandidateDistance, Edistance};
use super::report::scale_in_words;
use crate::commands::shared::report::sets;

const ROW_HEIGHT: f64 = 34.0;
const METRIC_WIDTH: f64 = 46.0;
const BARS_WIDTH: f64 = 300.0;
const NARROWEST_BARS: f64 = 190.0;
const NARROWEST_METRIC: f64 = 34.0;
const DIFFERS: Colour = theme::VERMILION;
const ALIKE: Colour = theme::BLUE;
const CHANCE: Colour = theme::MUTED.faded(0.3);

pub(crate) fn draw(page: Page, found: &Edistance) -> Figure {
    let names: Vec<String> = found.candidates.iter().map(|candidate| candidate.size.short_name.clone()).collect();
    let left = 24.0 + theme::widest_name(&names);
    let shares_width = (METRIC_WIDTH * found.metrics.len() as f64).max(180.0);
    let mut figure = page.figure((left + BARS_WIDTH + 50.0 + shares_width + 20.0).max(640.0));
    figure.heading(
        &format!("Distance from {}", sets::label(&found.reference)),
        &format!("Metrics {}", scale_in_words(found.scale)),
    );
    figure.key(key(found));

    let height = ROW_HEIGHT * names.len() as f64;
    let bars_width = page.room().map_or(BARS_WIDTH, |room| room - left - 70.0 - shares_width);
    if bars_width < NARROWEST_BARS {
        stacked(&mut figure, left, height, found, Axis::names("", names).reversed());
        return figure;
    }
    let labels_height = (30.0 + theme::slanted_height(theme::widest_name(&found.metrics))).max(50.0);
    let top = figure.grow(34.0 + height + labels_height).y + 34.0;
    let rows = Axis::names("", names).reversed();
    bars(&mut figure, Rect::new(left, top, bars_width, height), found, rows.clone());
    let area = Rect::new(figure.width - 20.0 - shares_width, top, shares_width, height);
    shares(&mut figure, area, found, 0..found.metrics.len(), rows.bare());
    figure
}

/// The shares under the bars, in as many rows of panels as the metrics need.
fn stacked(figure: &mut Figure, left: f64, height: f64, found: &Edistance, rows: Axis) {
    let width = figure.width - left - 20.0;
    let top = figure.grow(34.0 + height + 44.0).y + 34.0;
    bars(figure, Rect::new(left, top, width, height), found, rows.clone());
    let panels = found.metrics.len().div_ceil(((width / NARROWEST_METRIC) as usize).max(1));
    let most = found.metrics.len().div_ceil(panels);
    for first in (0..found.metrics.len()).step_by(most) {
        let top =
            figure.grow(30.0 + height + 30.0 + theme::slanted_height(theme::widest_name(&found.metrics))).y + 30.0;
        let metrics = first..(first + most).min(found.metrics.len());
        shares(figure, Rect::new(left, top, width, height), found, metrics, rows.clone());
    }
}

fn key(found: &Edistance) -> Vec<(Swatch, String)> {
    let mut entries = Vec::new();
    if found.permutations > 0 {
        entries.push((Swatch::Area(DIFFERS), format!("differs (Holm, {})", words::percent(ALPHA))));
        entries.push((Swatch::Area(ALIKE), "cannot be told apart".into()));
    }
    if let Some(baseline) = &found.baseline {
        let [first, second] = baseline.halves.map(words::thousands);
        entries.push((Swatch::Area(CHANCE), format!("the reference, {first} against {second}")));
    }
    entries
}

fn bars(figure: &mut Figure, area: Rect, found: &Edistance, rows: Axis) {
    let distance = |candidate: &CandidateDistance| candidate.distance.energy_unbiased.unwrap_or(f64::NAN);
    let chance = found.baseline.as_ref().map(|baseline| baseline.energy_unbiased_range);
    let mut ends: Vec<f64> = found.candidates.iter().map(distance).chain([0.0]).collect();
    if let Some(chance) = chance {
        ends.extend([chance.low, chance.high]);
    }
    let mut plot = Plot::within(figure, area, Axis::covering("unbiased energy distance", ends), rows);
    plot.title("All metrics together", "");
    if let Some(chance) = chance {
        plot.shade(chance.low, chance.high, CHANCE);
    }
    for (row, candidate) in found.candidates.iter().enumerate() {
        let colour = if candidate.p_holm.is_some_and(|p| p <= ALPHA) { DIFFERS } else { ALIKE };
        plot.rect((0.0, row as f64 - 0.3), (distance(candidate), row as f64 + 0.3), colour);
    }
    plot.vertical_line(0.0, Stroke::new(theme::MUTED, 0.8));
}

/// A metric within chance stays grey, since its share is noise.
fn shares(figure: &mut Figure, area: Rect, found: &Edistance, metrics: std::ops::Range<usize>, rows: Axis) {
    let mut plot = Plot::within(figure, area, Axis::names("", found.metrics[metrics.clone()].to_vec()), rows);
    plot.title("Share of each metric", "");
    for (row, candidate) in found.candidates.iter().enumerate() {
        for (column, metric) in candidate.by_metric[metrics.clone()].iter().enumerate() {
            let (x, y) = (column as f64, row as f64);
            let share = if metric.stands_out { metric.share } else { None };
            let colour = theme::magnitude(share.unwrap_or(f64::NAN));
            plot.rect((x - 0.48, y - 0.47), (x + 0.48, y + 0.47), colour);
            let text = share.map_or("–".into(), |share| format!("{:.0}%", 100.0 * share));
            plot.figure.text(text, plot.place((x, y)), theme::SMALL.coloured(colour.ink()));
        }
    }
}
