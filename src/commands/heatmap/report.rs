//! The report of `heatmap`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use pcgkit_core::words;
use pcgkit_stats::binomial;
use serde::Serialize;
use serde_json::json;

use super::figure;
use super::method::{Heatmap, TagMap};
use crate::lock::lock;
use crate::report::{Cell, Report, Table, cells, shown};
use crate::{Interval, Result};

const COLUMNS: [&str; 12] = [
    "source",
    "tag",
    "x",
    "y",
    "share",
    "n",
    "count",
    "ci_low",
    "ci_high",
    "difference",
    "difference_low",
    "difference_high",
];

#[derive(Serialize)]
struct MapSummary {
    source: String,
    #[serde(skip)]
    short_name: String,
    tag: String,
    levels: usize,
    /// Of all cells of all levels.
    share: Option<f64>,
    /// The cell with the most hits.
    peak: Option<CellValue>,
    /// For a later source, the number of cells in which it differs from the first by more than chance.
    n_different: Option<usize>,
    /// The one of those with the greatest difference.
    greatest_difference: Option<CellValue>,
}

#[derive(Serialize)]
struct CellValue {
    x: usize,
    y: usize,
    value: f64,
    n: u32,
}

pub(super) fn report(found: Heatmap) -> Result<Report> {
    let of_tags = found.maps.chunks(found.sources);
    let summaries: Vec<MapSummary> =
        of_tags.flat_map(|maps| (0..maps.len()).map(|index| summarise(maps, index, found.bounds.width))).collect();
    let bounds = found.bounds;
    let result = json!({
        "width": bounds.width,
        "height": bounds.height,
        "align": found.alignment,
        "anchor": { "x": -bounds.left, "y": -bounds.top },
        "maps": summaries,
    });
    let mut report = Report::new(&result, &found.warnings)?;
    let rows = summaries.iter().map(|map| {
        let peak = map
            .peak
            .as_ref()
            .map_or("-".into(), |peak| format!("({}, {}): {}", peak.x, peak.y, words::short(peak.value)));
        vec![map.short_name.clone(), map.tag.clone(), words::thousands(map.levels), shown(map.share), peak]
    });
    report.show(&["source", "tag", "levels", "mean share", "most often at"], rows);
    for maps in summaries.chunks(found.sources) {
        for map in &maps[1..] {
            report.say(comparison(map, &maps[0].short_name, bounds.area()));
        }
    }
    for remark in &found.remarks {
        report.say(remark);
    }
    let found = Arc::new(found);
    report.add_table("", table(found.clone()));
    report.add_figure("", move |page| figure::draw(page, &found));
    Ok(report)
}

fn summarise(maps: &[TagMap], index: usize, width: usize) -> MapSummary {
    let map = &maps[index];
    let at = |cell: usize, value| CellValue { x: cell % width, y: cell / width, value, n: map.coverage[cell] };
    let sum = |counts: &[u32]| counts.iter().copied().map(f64::from).sum::<f64>();
    let peak = (0..map.hits.len()).rev().max_by_key(|&cell| map.hits[cell]).filter(|&cell| map.hits[cell] > 0);
    let different = if index > 0 { Some(map.cells_unlike(&maps[0])) } else { None };
    let differences = different.iter().flatten().rev().map(|&cell| at(cell, map.share(cell) - maps[0].share(cell)));
    MapSummary {
        source: map.source.clone(),
        short_name: map.short_name.clone(),
        tag: map.tag.clone(),
        levels: map.levels,
        share: pcgkit_stats::summary::defined(sum(&map.hits) / sum(&map.coverage)),
        peak: peak.map(|cell| at(cell, map.share(cell))),
        greatest_difference: differences.max_by(|a, b| a.value.abs().total_cmp(&b.value.abs())),
        n_different: different.map(|cells| cells.len()),
    }
}

fn comparison(map: &MapSummary, first: &str, cells: usize) -> String {
    let MapSummary { short_name: source, tag, .. } = map;
    let Some(CellValue { x, y, value, .. }) = map.greatest_difference else {
        return format!("{tag}: in no single cell does {source} differ from {first} by more than chance.");
    };
    format!(
        "{tag}: {source} differs from {first} by more than chance in {} of {}, most at ({x}, {y}), where its share is {} {}.",
        words::thousands(map.n_different.unwrap_or(0)),
        words::count(cells, "cell"),
        words::short(value.abs()),
        if value > 0.0 { "higher" } else { "lower" }
    )
}

fn table(found: Arc<Heatmap>) -> Table {
    let area = found.bounds.area();
    // An exact interval takes a search, and few pairs of counts occur.
    let intervals: Mutex<HashMap<(u32, u32), Interval>> = Mutex::default();
    Table::lazy(&COLUMNS, found.maps.len() * area, move |row, cells| {
        let number = row / area;
        let cell = row % area;
        let map = &found.maps[number];
        let first = &found.maps[number - number % found.sources];
        let interval = |map: &TagMap| {
            let counts = (map.hits[cell], map.coverage[cell]);
            let exact = || binomial::interval(counts.0.into(), counts.1.into());
            if counts.1 == 0 {
                None
            } else {
                Some(map.interval(cell, *lock(&intervals).entry(counts).or_insert_with(exact)))
            }
        };
        let [x, y] = [cell % found.bounds.width, cell / found.bounds.width];
        cells.extend(cells![
            map.source.clone(),
            map.tag.clone(),
            x,
            y,
            map.share(cell),
            map.coverage[cell],
            map.hits[cell]
        ]);
        cells.extend([Cell::low(interval(map)), Cell::high(interval(map))]);
        match interval(map).zip(interval(first)) {
            Some((own, of_first)) if !std::ptr::eq(map, first) => {
                let range = binomial::interval_of_difference((map.share(cell), own), (first.share(cell), of_first));
                cells.extend(cells![map.share(cell) - first.share(cell), range.low, range.high]);
            }
            _ => cells.extend([Cell::EMPTY; 3]),
        }
    })
}
