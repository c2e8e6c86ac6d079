//! The report of `syntax`: the paper's tables, a row for each tile and line, and the maps.

use std::sync::Arc;

use pcgkit_core::words;

use super::figure;
pub(super) use super::figure::Colours;
use super::figure::Look;
use super::method::{NodeMeasure, Syntax, SyntaxGraph, SyntaxLevel, SyntaxOptions};
use crate::Result;
use crate::report::{Cell, Report, Table, cells, shown};

/// With more levels, the terminal shows each one's means alone, and only for the first few.
const MOST_IN_FULL: usize = 3;
const MOST_SHOWN: usize = 12;

/// One of a level's two graphs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Graph {
    Vga,
    Axial,
}

impl Graph {
    pub const BOTH: [Self; 2] = [Self::Vga, Self::Axial];

    pub fn of(self, level: &SyntaxLevel) -> Option<&SyntaxGraph> {
        match self {
            Self::Vga => level.vga.as_ref(),
            Self::Axial => level.axial.as_ref(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Vga => "vga",
            Self::Axial => "axial",
        }
    }

    pub fn node(self) -> &'static str {
        match self {
            Self::Vga => "tile",
            Self::Axial => "line",
        }
    }
}

pub(super) fn report(found: Syntax, options: &SyntaxOptions, colours: Colours) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    if found.levels.len() <= MOST_IN_FULL {
        show_in_full(&mut report, &found.levels);
    } else {
        show_means(&mut report, &found.levels);
    }
    show_advice(&mut report, &found.levels);
    report.say(finding(&found));
    if let Some(remark) = remark_on_pivots(&found.levels, options.pivots) {
        report.say(remark);
    }

    let found = Arc::new(found);
    report.add_table("", summaries(&found.levels));
    report.add_table("advice", advice(&found.levels));
    for graph in Graph::BOTH {
        if let Some(table) = nodes(&found, graph) {
            report.add_table(graph.name(), table);
        }
    }
    figure::add_all(&mut report, &found, Look { colours, step: options.step });
    Ok(report)
}

/// The error of estimated depths.
fn remark_on_pivots(levels: &[SyntaxLevel], pivots: Option<usize>) -> Option<String> {
    let pivots = pivots?;
    let error = levels.iter().flat_map(networks).filter_map(|(_, graph)| graph.depth_error).max_by(f64::total_cmp)?;
    Some(format!(
        "Depths are estimated from {pivots} pivots. The median standard error of a mean depth is at most {} of it.",
        words::percent(error)
    ))
}

fn networks(level: &SyntaxLevel) -> impl Iterator<Item = (Graph, &SyntaxGraph)> {
    Graph::BOTH.into_iter().filter_map(|graph| Some((graph, graph.of(level)?)))
}

fn show_in_full(report: &mut Report, levels: &[SyntaxLevel]) {
    let mut rows = Vec::new();
    for level in levels {
        let mut id = level.id.clone();
        for (graph, network) in networks(level) {
            for measure in &network.measures {
                let name = format!("{} {}", graph.node(), measure.name.replace('_', " "));
                let numbers = [measure.mean, measure.sd, measure.min, measure.max].map(shown);
                rows.push(
                    [std::mem::take(&mut id), name, words::thousands(measure.n)].into_iter().chain(numbers).collect(),
                );
            }
        }
    }
    report.show(&["level", "measure", "count", "mean", "sd", "min", "max"], rows);
}

fn show_means(report: &mut Report, levels: &[SyntaxLevel]) {
    let headings = networks(&levels[0]).flat_map(|(graph, _)| {
        if graph == Graph::Vga {
            ["tiles", "visibility", "visual depth", "visual integration"]
        } else {
            ["lines", "axial connectivity", "axial depth", "axial integration"]
        }
    });
    let row = |level: &SyntaxLevel| {
        let means = networks(level).flat_map(|(_, network)| {
            [words::thousands(network.count)]
                .into_iter()
                .chain(network.measures[..3].iter().map(|measure| shown(measure.mean)))
        });
        [level.id.clone()].into_iter().chain(means).collect()
    };
    report.show(&["level"].into_iter().chain(headings).collect::<Vec<_>>(), levels.iter().take(MOST_SHOWN).map(row));
}

fn show_advice(report: &mut Report, levels: &[SyntaxLevel]) {
    let place = |tile: Option<[u32; 2]>| tile.map_or(shown(None), |[x, y]| format!("({x}, {y})"));
    let row = |level: &SyntaxLevel| {
        let advice = &level.advice;
        let counts = counts(level).map(|count| shown(count.map(|count| count as f64)));
        let tutorial = place(advice.tutorial.as_ref().map(|area| [area.x, area.y]));
        let places = [place(advice.start), place(advice.exit), shown(advice.exit_depth.map(f64::from)), tutorial];
        [level.id.clone(), words::thousands(level.pieces)].into_iter().chain(counts).chain(places).collect()
    };
    let columns =
        ["level", "pieces", "spawn points", "critical axes", "connections", "start", "exit", "steps", "tutorial"];
    report.show(&columns, levels.iter().take(MOST_SHOWN).map(row));
    if levels.len() > MOST_SHOWN {
        report.say(format!("These are the first {MOST_SHOWN} levels; the files have all."));
    }
}

fn finding(found: &Syntax) -> String {
    let analysed = format!("Analysed {} of {}.", words::count(found.levels.len(), "level"), found.source);
    let known: Vec<usize> = found.levels.iter().filter_map(|level| level.advice.connected_spawn_points).collect();
    let connected = known.iter().filter(|&&count| count > 0).count();
    let finding = "critical axis runs through a spawn point, where players would meet what spawns there.";
    match known.len() {
        0 => analysed,
        1 => format!("{analysed} {} {finding}", if connected > 0 { "A" } else { "No" }),
        _ => format!("{analysed} In {connected} of them a {finding}"),
    }
}

/// A row of the paper's Table 10.
fn counts(level: &SyntaxLevel) -> [Option<usize>; 3] {
    let advice = &level.advice;
    [
        advice.spawn_points.as_ref().map(Vec::len),
        advice.critical_axes.as_ref().map(Vec::len),
        advice.connected_spawn_points,
    ]
}

/// The paper's Tables 1 to 9.
fn summaries(levels: &[SyntaxLevel]) -> Table {
    let mut rows = Vec::new();
    for level in levels {
        for (graph, network) in networks(level) {
            for &NodeMeasure { name, n, mean, sd, min, max, .. } in &network.measures {
                rows.push(cells![&level.id, level.seed, graph.name(), name, n, mean, sd, min, max, network.count - n]);
            }
        }
    }
    Table::new(&["id", "seed", "graph", "measure", "count", "mean", "sd", "min", "max", "n_undefined"], rows)
}

fn advice(levels: &[SyntaxLevel]) -> Table {
    let row = |level: &SyntaxLevel| {
        let advice = &level.advice;
        let [spawns, axes, connections] = counts(level);
        let mut row = cells![&level.id, level.seed, level.pieces, spawns, axes, connections];
        for tile in [advice.start, advice.exit, advice.tutorial.as_ref().map(|area| [area.x, area.y])] {
            row.extend(cells![tile.map(|[x, _]| x), tile.map(|[_, y]| y)]);
        }
        row.push(advice.exit_depth.into());
        row
    };
    let counts = ["id", "seed", "pieces", "spawn_points", "critical_axes", "connections"];
    let places = ["start_x", "start_y", "exit_x", "exit_y", "tutorial_x", "tutorial_y", "exit_depth"];
    Table::new(&[counts.as_slice(), &places].concat(), levels.iter().map(row))
}

/// A row for each tile or line of the levels that are kept in detail.
fn nodes(found: &Arc<Syntax>, graph: Graph) -> Option<Table> {
    let place: &[&str] = if graph == Graph::Vga { &["id", "x", "y"] } else { &["id", "x1", "y1", "x2", "y2"] };
    let measures = graph.of(found.levels.first()?)?.measures.iter().map(|measure| measure.name);
    let columns: Vec<&str> = place.iter().copied().chain(measures).chain(["piece"]).collect();
    let mut firsts = vec![0];
    for level in &found.levels {
        firsts.push(firsts[firsts.len() - 1] + graph.of(level)?.piece.len());
    }
    let found = found.clone();
    Some(Table::lazy(&columns, firsts[found.levels.len()], move |row, cells| {
        let index = firsts.partition_point(|&first| first <= row) - 1;
        let level = &found.levels[index];
        let node = row - firsts[index];
        cells.push((&level.id).into());
        match graph {
            Graph::Vga => cells.extend(level.tiles[node].map(Cell::from)),
            Graph::Axial => cells.extend(level.lines[node].map(Cell::from)),
        }
        if let Some(network) = graph.of(level) {
            cells.extend(network.measures.iter().map(|measure| Cell::from(measure.values[node])));
            cells.push(network.piece[node].into());
        }
    }))
}
