//! The figures of `plagiarism`: the worst pairs, as in the paper's Figures 3 and 4, and all lengths.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Figure, Page, Path, Plot, Point, Rect, Stroke, Swatch, theme};

use super::method::{Match, MatchSide, Plagiarism};
use super::report::remarks;
use crate::commands::shared::report::level_pair;
use crate::commands::shared::short_names::short_names;
use crate::{Artifact, TileGrid};

const MARK: Stroke = Stroke::new(theme::BLUE, 1.8);
const CANDIDATES: Stroke = theme::line(theme::BLUE);
const YARDSTICK: Stroke = theme::line(theme::VERMILION).dashed();

/// The short names of the reference and of the candidate, which may be the same source.
fn names(found: &Plagiarism) -> [String; 2] {
    let names = short_names(&Vec::from_iter(std::iter::once(&found.reference).chain(&found.candidate)));
    [names[0].clone(), names[names.len() - 1].clone()]
}

fn heading(figure: &mut Figure, found: &Plagiarism) {
    let levels = |count| words::count(count, "level");
    let [reference, candidate] = names(found);
    match &found.candidate {
        Some(_) => figure.heading(
            "Plagiarism",
            &format!("{} of {candidate} against {} of {reference}", levels(found.n_candidate), found.n_reference,),
        ),
        None => figure.heading("Self-plagiarism", &format!("{} of {reference}", levels(found.n_reference))),
    }
}

/// The pair of each criterion, once if several criteria pick it.
pub(crate) fn pairs(page: Page, found: &Plagiarism) -> Figure {
    let mut figure = page.figure(860.0);
    heading(&mut figure, found);
    for (index, worst) in found.criteria.iter().enumerate() {
        if found.criteria[..index].iter().any(|earlier| is_same_pair(&earlier.pair, &worst.pair)) {
            continue;
        }
        let picking_it = found.criteria.iter().filter(|other| is_same_pair(&other.pair, &worst.pair));
        let titles: Vec<&str> = picking_it.map(|other| title(&other.criterion)).collect();
        let [reference, candidate] = names(found);
        let candidate = if worst.criterion == "yardstick" { &reference } else { &candidate };
        pair(&mut figure, &titles.join(" · "), &worst.pair, candidate, found);
    }
    if found.criteria.is_empty() {
        let why = if found.copying.n == 0 { "No match is possible" } else { "Nothing is shared" };
        level_pair::subheading(&mut figure, why, "");
    }
    figure.key_to_tiles();
    figure.grow(8.0);
    figure
}

/// Whether two matches start at the same places of the same levels.
fn is_same_pair(first: &Match, second: &Match) -> bool {
    let identity =
        |side: &Option<MatchSide>| side.as_ref().map(|side| (std::ptr::from_ref(side.grid.as_ref()), side.x, side.y));
    identity(&first.candidate) == identity(&second.candidate)
        && identity(&first.reference) == identity(&second.reference)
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

fn pair(figure: &mut Figure, title: &str, found: &Match, candidate_source: &str, all: &Plagiarism) {
    let (Some(candidate), Some(reference)) = (&found.candidate, &found.reference) else { return };
    let (Some(first), Some(second)) = (candidate.grid.picture(), reference.grid.picture()) else { return };
    let width = found.width.unwrap_or(0);
    let height = found.height.unwrap_or(0);
    let size = match all.unit.as_str() {
        "tile" => format!("{width} × {height} tiles"),
        unit => words::count(found.length.unwrap_or(0), unit),
    };
    level_pair::subheading(figure, title, format!("{size}, {}", remarks(found)).trim_end_matches(", "));
    let caption = |side: &MatchSide, source: &str| {
        format!("{} of {}", words::percent(side.share.unwrap_or(0.0)), level_pair::caption(&side.id, side.seed, source))
    };
    let [reference_source, _] = names(all);
    let pictures = [(first, caption(candidate, candidate_source)), (second, caption(reference, &reference_source))];
    let [candidate_place, reference_place] = level_pair::draw(figure, pictures);
    let candidate_part = fade_around_part(figure, candidate_place, candidate, width, height);
    let reference_part = fade_around_part(figure, reference_place, reference, width, height);
    if level_pair::are_stacked([candidate_place, reference_place]) {
        let top = candidate_place.bottom();
        let bottom = reference_place.y;
        let mut link = [
            (candidate_part.x, top),
            (candidate_part.right(), top),
            (reference_part.right(), bottom),
            (reference_part.x, bottom),
        ];
        if found.mirrored {
            // The link's sides cross.
            link[2..].reverse();
        }
        figure.fill(Path::polygon(link), theme::BLUE.faded(0.25));
    }
    figure.stroke(candidate_part, MARK);
    figure.stroke(reference_part, MARK);
}

/// Pales all of the level at `place` but its copied part of so many tiles, and returns where that part lies.
fn fade_around_part(figure: &mut Figure, place: Rect, side: &MatchSide, width: usize, height: usize) -> Rect {
    // Floors lie side by side, so only the height of the picture is the same as that of the tallest.
    let tile = place.height / side.grid.floors().map(TileGrid::height).max().unwrap_or(1) as f64;
    let [x, y, width, height] = [side.x.unwrap_or(0), side.y.unwrap_or(0), width, height].map(|n| n as f64 * tile);
    let part = Rect::new(place.x + x, place.y + y, width, height);
    let pieces = [Path::from(place).pieces, Path::from(part).pieces].concat();
    figure.fill(Path { pieces, closed: true }, theme::PAPER.faded(0.5));
    part
}

/// For each length, the share of levels whose largest copied part is at least that long.
pub(crate) fn lengths(page: Page, found: &Plagiarism) -> Figure {
    let mut figure = page.figure(640.0);
    heading(&mut figure, found);
    let candidates = survival(&found.matches);
    let yardstick = survival(&found.reference_matches);
    if !yardstick.is_empty() {
        figure.key([
            (Swatch::Line(CANDIDATES), "candidates against the reference"),
            (Swatch::Line(YARDSTICK), "yardstick: the reference against itself"),
        ]);
    }
    let longest = candidates.iter().chain(&yardstick).map(|&(length, _)| length).fold(1.0, f64::max);
    let x = Axis::new(format!("largest copied part, in {}s", found.unit), 0.0, 1.04 * longest).whole();
    let area = figure.grow(page.height(340.0, 440.0));
    let mut plot = Plot::new(&mut figure, area, x, Axis::new("share of levels with at least that", 0.0, 1.03));
    plot.line(candidates, CANDIDATES);
    plot.line(yardstick, YARDSTICK);
    drop(plot);
    figure
}

/// The corners of the staircase that gives, for each length, the share of matches at least that long.
fn survival(matches: &[Match]) -> Vec<Point> {
    let mut lengths: Vec<usize> = matches.iter().filter_map(|row| row.length).collect();
    lengths.sort_unstable();
    if lengths.is_empty() {
        return Vec::new();
    }
    let share = |count: usize| count as f64 / lengths.len() as f64;
    let mut points = vec![(0.0, 1.0)];
    let mut remaining = lengths.len();
    for equal in lengths.chunk_by(|a, b| a == b) {
        let length = equal[0] as f64;
        points.push((length, share(remaining)));
        remaining -= equal.len();
        points.push((length, share(remaining)));
    }
    points
}
