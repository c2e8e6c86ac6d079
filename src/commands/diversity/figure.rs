//! The nearest distances against the yardstick, and the closest pairs with their differences marked.

use pcgkit_core::words;
use pcgkit_metrics::distance::Marks;
use pcgkit_plot::{Axis, Colour, Figure, Page, Path, Plot, Point, Rect, Stroke, Swatch, theme};
use pcgkit_stats::neighbours::Neighbour;
use pcgkit_stats::summary;

use super::method::{Diversity, SetDiversity};
use crate::commands::shared::report::level_pair;

const YARDSTICK: Stroke = Stroke::new(theme::INK, 2.0).dashed();
const NEAR: Colour = theme::MUTED.faded(0.22);
const DIFFERS: Colour = Colour::hex(0xe0218a);
const COMPARED: Stroke = Stroke::new(theme::BLUE, 1.6);
const MOST_PAIRS: usize = 3;
/// A curve needs no more steps.
const MOST_STEPS: usize = 400;

pub(super) fn draw(page: Page, found: &Diversity, has_distances: bool, has_pairs: bool) -> Figure {
    let mut figure = page.figure(760.0);
    let title = match &found.reference {
        Some(reference) => format!("Distance from each sample to the nearest of {}", reference.name),
        None => "Distance from each sample to the nearest other of its set".into(),
    };
    let title = if has_distances { title } else { "The closest pairs".into() };
    figure.heading(&title, &found.space.in_words.replace('`', ""));
    if has_distances {
        distances(&mut figure, found);
    }
    if has_pairs {
        pairs(&mut figure, found);
    }
    figure.grow(6.0);
    figure
}

/// Each row with its nearest in the reference, or without one in its own set.
fn nearest(set: &SetDiversity) -> Vec<(usize, Neighbour)> {
    if set.novelty.is_some() {
        return set.reference_nearest.iter().copied().enumerate().collect();
    }
    set.nearest.iter().enumerate().filter_map(|(row, nearest)| Some((row, (*nearest)?))).collect()
}

fn distances(figure: &mut Figure, found: &Diversity) {
    let stroke =
        |index: usize| if index < 8 { theme::line(theme::set(index)) } else { theme::line(theme::set(index)).dashed() };
    let mut curves: Vec<(Stroke, String, Vec<f64>)> = Vec::new();
    for (index, set) in found.sources.iter().enumerate() {
        let distances: Vec<f64> = nearest(set).into_iter().map(|(_, other)| other.distance).collect();
        curves.push((stroke(index), set.name.clone(), summary::sorted(&distances)));
    }
    if let Some(reference) = &found.reference {
        curves.push((YARDSTICK, format!("{} (held out)", reference.name), found.yardstick.held_out.clone()));
    }
    let entries = curves.iter().map(|(stroke, name, _)| (Swatch::Line(*stroke), name.clone()));
    figure.key(entries.chain([(Swatch::Area(NEAR), "near".into())]));
    let ends = curves.iter().flat_map(|(_, _, sorted)| [sorted.first(), sorted.last()]).flatten().copied();
    let x = Axis::covering(format!("nearest distance ({})", found.distance), ends.chain([found.near]));
    let cell = figure.grow(figure.page.height(300.0, 520.0)).inset(0.0, -14.0, 0.0, 0.0);
    let mut plot = Plot::new(figure, cell, x, Axis::new("share at most that far", 0.0, 1.03));
    plot.shade(plot.x.low, found.near, NEAR);
    for (stroke, _, sorted) in &curves {
        plot.line(staircase(sorted, plot.x.high), *stroke);
    }
}

fn staircase(sorted: &[f64], end: f64) -> Vec<Point> {
    let stride = sorted.len().div_ceil(MOST_STEPS).max(1);
    let mut points = Vec::new();
    for (step, distances) in sorted.chunks(stride).enumerate() {
        let below = step * stride;
        points.push((distances[0], below as f64 / sorted.len() as f64));
        points.push((distances[distances.len() - 1], (below + distances.len()) as f64 / sorted.len() as f64));
    }
    points.push((end, 1.0));
    points
}

/// The closest pair of each source comes before the second closest of any.
fn closest_pairs(found: &Diversity) -> Vec<(&SetDiversity, usize, Neighbour)> {
    let mut pairs = Vec::new();
    for set in &found.sources {
        let mut own = nearest(set);
        own.sort_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance));
        let mut shown = Vec::new();
        for (row, other) in own {
            if shown.len() < MOST_PAIRS && !shown.contains(&other.index) {
                pairs.push((shown.len(), set, row, other));
                shown.push(if set.novelty.is_some() { other.index } else { row });
            }
        }
    }
    pairs.sort_by(|a, b| a.0.cmp(&b.0).then(a.3.distance.total_cmp(&b.3.distance)));
    pairs.into_iter().take(MOST_PAIRS).map(|(_, set, row, other)| (set, row, other)).collect()
}

fn pairs(figure: &mut Figure, found: &Diversity) {
    let mut key = Vec::new();
    for (set, row, other) in closest_pairs(found) {
        let other_set = if set.novelty.is_some() { 0 } else { set.set };
        let sides = [(&found.space.sets[set.set], row), (&found.space.sets[other_set], other.index)];
        let [Some(first), Some(second)] =
            sides.map(|(set, row)| set.contents.get(row).cloned().or_else(|| set.samples.artifact(row)))
        else {
            continue;
        };
        let (Some(first_picture), Some(second_picture)) = (first.picture(), second.picture()) else { continue };
        let marks = found.space.of_content.as_ref().and_then(|distance| distance.marks(&*first, &*second));
        let mut remark = format!("distance {}", words::short(other.distance));
        if let Some(marks) = &marks {
            remark += if marks.is_mirrored { ", mirrored" } else { "" };
            remark += if marks.is_turned { ", turned" } else { "" };
        }
        level_pair::subheading(figure, &format!("A close pair of {}", set.name), &remark);
        let [first_caption, second_caption] =
            sides.map(|(set, row)| level_pair::caption(&set.samples.id(row), set.samples.seed(row), &set.name.short));
        let places = level_pair::draw(figure, [(first_picture, first_caption), (second_picture, second_caption)]);
        for (marks, place) in marks.iter().flat_map(|pair| &pair.marks).zip(places) {
            mark(figure, marks, place);
            if !marks.tiles.is_empty() && key.iter().all(|(swatch, _)| !matches!(swatch, Swatch::Area(_))) {
                key.push((Swatch::Area(DIFFERS), "differs"));
            }
            if marks.part.is_some() && key.iter().all(|(swatch, _)| !matches!(swatch, Swatch::Line(_))) {
                key.push((Swatch::Line(COMPARED), "the part that is compared"));
            }
        }
    }
    figure.key(key);
    figure.key_to_tiles();
}

/// A spot, or on a small tile a tint, leaves the tile in sight. Otherwise any two levels would look alike.
fn mark(figure: &mut Figure, marks: &Marks, place: Rect) {
    let tile = place.width / marks.size[0] as f64;
    let rect_of = |[x, y]: [usize; 2]| Rect::new(place.x + x as f64 * tile, place.y + y as f64 * tile, tile, tile);
    let margin = if tile > 5.0 { 0.28 * tile } else { 0.0 };
    let are_few = 20 * marks.tiles.len() < marks.size[0] * marks.size[1];
    let colour = if tile > 5.0 || are_few { DIFFERS } else { DIFFERS.faded(0.45) };
    let spots = marks.tiles.iter().flat_map(|&at| Path::from(rect_of(at).inset(margin, margin, margin, margin)).pieces);
    figure.fill(Path { pieces: spots.collect(), closed: true }, colour);
    if let Some([first, second]) = marks.part {
        let start = rect_of([0, 1].map(|axis| first[axis].min(second[axis])));
        let end = rect_of([0, 1].map(|axis| first[axis].max(second[axis])));
        figure.stroke(Rect::between((start.x, start.y), (end.right(), end.bottom())), COMPARED);
    }
}
