//! The figures of `plagiarism`: the worst pairs, as in the paper's Figures 3 and 4, and all lengths.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Figure, Path, Plot, Rect, Stroke, Swatch, theme};

use super::method::{Match, MatchSide, Plagiarism};
use super::report::remarks;
use crate::Artifact;
use crate::commands::shared::report::level_pair;

const MARK: Stroke = Stroke::new(theme::BLUE, 1.8);

fn heading(figure: &mut Figure, found: &Plagiarism) {
    let levels = |count| words::count(count, "level");
    match &found.candidate {
        Some(candidate) => figure.heading(
            "Plagiarism",
            &format!(
                "{} of {candidate} against {} of {}",
                levels(found.n_candidate),
                found.n_reference,
                found.reference
            ),
        ),
        None => figure.heading("Self-plagiarism", &format!("{} of {}", levels(found.n_reference), found.reference)),
    }
}

/// The pair of each criterion, once if several criteria pick it.
pub(crate) fn pairs(found: &Plagiarism) -> Figure {
    let mut figure = Figure::new(860.0, 0.0);
    heading(&mut figure, found);
    let identity = |pair: &Match| {
        [&pair.candidate, &pair.reference]
            .map(|side| side.as_ref().map(|side| (side.grid.as_ref() as *const _, side.x, side.y)))
    };
    for (index, worst) in found.criteria.iter().enumerate() {
        let is_same =
            |other: &&crate::commands::plagiarism::method::WorstPair| identity(&other.pair) == identity(&worst.pair);
        if found.criteria[..index].iter().any(|other| is_same(&other)) {
            continue;
        }
        let titles: Vec<&str> = found.criteria.iter().filter(is_same).map(|other| title(&other.criterion)).collect();
        let candidate = found.candidate.as_ref().filter(|_| worst.criterion != "yardstick").unwrap_or(&found.reference);
        pair(&mut figure, &titles.join(" · "), &worst.pair, [candidate, &found.reference], &found.unit);
    }
    if found.criteria.is_empty() {
        let why = if found.copying.n == 0 { "No match is possible" } else { "Nothing is shared" };
        level_pair::subheading(&mut figure, why, "");
    }
    figure.key_to_tiles();
    figure.grow(8.0);
    figure
}

fn title(criterion: &str) -> &str {
    match criterion {
        "longest" => "Largest part",
        "candidate-share" => "Most of a candidate",
        "reference-share" => "Most of a reference",
        "exemplar" => "Most of the exemplar",
        "yardstick" => "Yardstick, within the reference",
        other => other,
    }
}

fn pair(figure: &mut Figure, title: &str, found: &Match, sources: [&String; 2], unit: &str) {
    let (Some(candidate), Some(reference)) = (&found.candidate, &found.reference) else { return };
    let (Some(first), Some(second)) = (candidate.grid.picture(), reference.grid.picture()) else { return };
    let (width, height) = (found.width.unwrap_or(0), found.height.unwrap_or(0));
    let size = match unit {
        "tile" => format!("{width} × {height} tiles"),
        _ => words::count(found.length.unwrap_or(0), unit),
    };
    level_pair::subheading(figure, title, format!("{size}, {}", remarks(found)).trim_end_matches(", "));
    let caption = |side: &MatchSide, source: &str| {
        format!("{} of {}", words::percent(side.share.unwrap_or(0.0)), level_pair::caption(&side.id, side.seed, source))
    };
    let places =
        level_pair::draw(figure, [(first, caption(candidate, sources[0])), (second, caption(reference, sources[1]))]);
    let [upper, lower] = [(candidate, places[0]), (reference, places[1])].map(|(side, place)| {
        let tile = place.width / side.grid.width() as f64;
        let [x, y, width, height] = [side.x.unwrap_or(0), side.y.unwrap_or(0), width, height].map(|n| n as f64 * tile);
        let part = Rect::new(place.x + x, place.y + y, width, height);
        let pieces = [Path::from(place).pieces, Path::from(part).pieces].concat();
        figure.fill(Path { pieces, closed: true }, theme::PAPER.faded(0.5));
        part
    });
    if level_pair::are_stacked(places) {
        let ends = if found.mirrored { [lower.x, lower.right()] } else { [lower.right(), lower.x] };
        let (top, bottom) = (places[0].bottom(), places[1].y);
        let link = Path::polygon([(upper.x, top), (upper.right(), top), (ends[0], bottom), (ends[1], bottom)]);
        figure.fill(link, theme::BLUE.faded(0.25));
    }
    [upper, lower].into_iter().for_each(|part| figure.stroke(part, MARK));
}

/// For each length, the share of levels whose largest copied part is at least that long.
pub(crate) fn lengths(found: &Plagiarism) -> Figure {
    let mut figure = Figure::new(640.0, 0.0);
    heading(&mut figure, found);
    let curves = [
        (&found.matches, theme::line(theme::BLUE), "candidates against the reference"),
        (&found.reference_matches, theme::line(theme::VERMILION).dashed(), "yardstick: the reference against itself"),
    ]
    .map(|(matches, stroke, label)| (survival(matches), stroke, label));
    if !curves[1].0.is_empty() {
        figure.key(curves.iter().map(|&(_, stroke, label)| (Swatch::Line(stroke), label)));
    }
    let longest = curves.iter().flat_map(|(points, ..)| points).map(|point| point.0).fold(1.0, f64::max);
    let x = Axis::new(format!("largest copied part, in {}s", found.unit), 0.0, 1.04 * longest).whole();
    let area = figure.grow(340.0);
    let mut plot = Plot::new(&mut figure, area, x, Axis::new("share of levels with at least that", 0.0, 1.03));
    curves.into_iter().for_each(|(points, stroke, _)| plot.line(points, stroke));
    drop(plot);
    figure
}

fn survival(matches: &[Match]) -> Vec<(f64, f64)> {
    let mut lengths: Vec<usize> = matches.iter().filter_map(|row| row.length).collect();
    lengths.sort_unstable();
    let (mut points, mut left) = (Vec::from_iter(lengths.first().map(|_| (0.0, 1.0))), lengths.len());
    for equal in lengths.chunk_by(|a, b| a == b) {
        points.extend([left, left - equal.len()].map(|count| (equal[0] as f64, count as f64 / lengths.len() as f64)));
        left -= equal.len();
    }
    points
}
