//! The report of `edistance`: the paper's Table 1 for the terminal, as CSV and as LaTeX.

mod latex;

use pcgkit_core::words;
use pcgkit_stats::summary::ALPHA;

use super::figure;
use super::method::{CandidateDistance, Edistance, SetDistance};
use crate::Result;
use crate::analysis::Scale;
use crate::report::{Cell, Report, Table, cells, shown};

const CARRIERS_NAMED: usize = 3;
/// A metric with a smaller share of the difference is not named.
const LEAST_SHARE: f64 = 0.1;

/// A row of the table: a candidate, or the baseline.
struct Row<'a> {
    name: String,
    short_name: String,
    distance: &'a SetDistance,
    candidate: Option<&'a CandidateDistance>,
    n_reference: usize,
    n_candidate: usize,
}

/// A column of numbers, by its names in the terminal and in LaTeX.
struct Column {
    plain: &'static str,
    latex: &'static str,
    value: fn(&Row) -> Option<f64>,
}

const COLUMNS: [Column; 8] = [
    Column { plain: "e-distance", latex: "$e$-distance", value: |row| Some(row.distance.e_distance) },
    Column { plain: "energy", latex: "Energy", value: |row| Some(row.distance.energy_distance) },
    Column { plain: "unbiased", latex: "Unbiased", value: |row| row.distance.energy_unbiased },
    Column { plain: "p", latex: "$p$", value: |row| row.distance.p_value },
    Column { plain: "p (Holm)", latex: "$p$ (Holm)", value: |row| row.candidate?.p_holm },
    Column { plain: "KL", latex: "KL", value: |row| row.distance.tiles.tile_kl },
    Column { plain: "KL back", latex: "KL back", value: |row| row.distance.tiles.tile_kl_reverse },
    Column { plain: "NCD", latex: "NCD", value: |row| row.distance.tiles.compression_distance },
];

/// The CSV table has it last, so that the others keep their places.
const KL_BY_CHANCE: Column =
    Column { plain: "KL by chance", latex: "KL by chance", value: |row| row.distance.tiles.tile_kl_chance };

pub(super) fn report(found: Edistance) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    let rows = rows(&found);
    let mut columns: Vec<&Column> = COLUMNS.iter().chain([&KL_BY_CHANCE]).collect();
    columns.retain(|column| rows.iter().any(|row| (column.value)(row).is_some()));
    let line = |row: &Row| {
        let left_out = row.candidate.map_or(found.reference.left_out(), |candidate| candidate.size.left_out());
        let mut line = vec![row.short_name.clone(), words::thousands(row.n_candidate), words::thousands(left_out)];
        line.extend(columns.iter().map(|column| shown((column.value)(row))));
        line
    };
    let headings: Vec<&str> =
        ["source", "n", "left out"].into_iter().chain(columns.iter().map(|column| column.plain)).collect();
    report.show(&headings, rows.iter().map(line));
    report.say(method_in_words(&found));
    report.say(found.candidates.iter().filter_map(verdict).chain(ranking(&found)).collect::<Vec<_>>().join("\n"));
    report.summary.retain(|block| !block.to_string().is_empty());

    report.add_table("", table(&found, &rows));
    report.add_table("metrics", metrics_table(&found));
    report.add_file("edistance.tex", latex::table(&found, &rows, &columns));
    report.add_figure("", move |page| figure::draw(page, &found));
    Ok(report)
}

fn rows(found: &Edistance) -> Vec<Row<'_>> {
    let candidates = found.candidates.iter().map(|candidate| Row {
        name: candidate.size.source.clone(),
        short_name: candidate.size.short_name.clone(),
        distance: &candidate.distance,
        candidate: Some(candidate),
        n_reference: found.reference.n,
        n_candidate: candidate.size.n,
    });
    let baseline = found.baseline.iter().map(|baseline| Row {
        name: format!("{} (baseline)", found.reference.source),
        short_name: format!("{} (held out)", found.reference.short_name),
        distance: &baseline.distance,
        candidate: None,
        n_reference: baseline.halves[0],
        n_candidate: baseline.halves[1],
    });
    candidates.chain(baseline).collect()
}

pub(super) fn scale_in_words(scale: Scale) -> &'static str {
    match scale {
        Scale::Pooled => "standardised over each pair of sets (pooled scale)",
        Scale::Reference => "standardised by the reference (reference scale)",
        _ => "in their own units (no scale)",
    }
}

/// What was compared and how, as the terminal and the LaTeX caption both say it.
fn method_in_words(found: &Edistance) -> String {
    let reference = crate::commands::shared::report::sets::label(&found.reference);
    let metrics = words::list(&found.metrics);
    let mut text = format!("Distance from {reference} in {metrics}, {}", scale_in_words(found.scale));
    if found.permutations > 0 {
        text += &format!("; {}", words::count(found.permutations, "permutation"));
    }
    if found
        .candidates
        .iter()
        .map(|candidate| &candidate.size)
        .chain([&found.reference])
        .any(|size| size.runs > Some(1))
    {
        text += ". Where there are runs, they are the unit of the test";
    }
    if let Some(baseline) = &found.baseline {
        let splits = words::count(baseline.splits, "random split");
        let [a, b] = baseline.halves.map(words::thousands);
        text += &format!(". The held-out row is the mean of {splits} of the reference, {a} against {b}");
    }
    if found.candidates.iter().any(|candidate| candidate.distance.tiles.tile_kl.is_some()) {
        text += ". KL depends on the size of the sets, so the larger is cut down to the smaller; read it against KL by chance";
    }
    text + "."
}

fn verdict(candidate: &CandidateDistance) -> Option<String> {
    let name = &candidate.size.short_name;
    if candidate.p_holm? > ALPHA {
        let alike = format!("{name} cannot be told from the reference at the {} level", words::percent(ALPHA));
        let left_out = candidate.size.left_out();
        let all = words::thousands(candidate.size.n + candidate.size.left_out());
        return Some(match left_out {
            0 => alike + ".",
            _ => format!("{alike}, but {} of its {all} samples were left out of the test.", words::thousands(left_out)),
        });
    }
    let standing_out = candidate.by_metric.iter().filter(|metric| metric.stands_out);
    let mut carriers: Vec<_> = standing_out.filter_map(|metric| Some((metric, metric.share?))).collect();
    carriers.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    if candidate.by_metric.len() == 1 {
        return Some(format!("{name} differs."));
    }
    let Some(&(_, greatest_share)) = carriers.first() else {
        return Some(format!(
            "{name} differs, though no metric stands out alone; `pcgkit corner` shows them together."
        ));
    };
    let large = carriers.iter().take_while(|(_, share)| *share >= LEAST_SHARE).count();
    let named = carriers.iter().take(large.clamp(1, CARRIERS_NAMED));
    let named = words::list(named.map(|(metric, share)| format!("{} ({:.0}%)", metric.metric, 100.0 * share)));
    // Without a common scale, a metric in small units can be the only one to stand out.
    if candidate.by_metric.iter().any(|metric| metric.share > Some(greatest_share)) {
        Some(format!("{name} differs, clearly so in {named}."))
    } else {
        Some(format!("{name} differs, most in {named}."))
    }
}

fn ranking(found: &Edistance) -> Option<String> {
    if found.candidates.len() < 2 {
        return None;
    }
    let distances =
        found.candidates.iter().filter_map(|candidate| Some((candidate, candidate.distance.energy_unbiased?)));
    let (closest, _) = distances.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    let caveat = if found.scale == Scale::Pooled { " (--scale reference gives one scale for ranking)" } else { "" };
    Some(format!("By the unbiased distance, {} is closest{caveat}.", closest.size.short_name))
}

fn table(found: &Edistance, rows: &[Row]) -> Table {
    let columns = "reference,candidate,n_reference,n_candidate,e_distance,energy_distance,energy_unbiased,p_value,p_holm,\
        tile_kl,tile_kl_reverse,compression_distance,left_out_reference,left_out_candidate,scale,baseline,\
        tile_kl_chance,tile_kl_windows,runs_reference,runs_candidate";
    let scale = format!("{:?}", found.scale).to_lowercase();
    let row = |row: &Row| {
        let mut cells = cells![&found.reference.source, &row.name, row.n_reference, row.n_candidate];
        cells.extend(COLUMNS.iter().map(|column| Cell::from((column.value)(row))));
        let left_out = row.candidate.map(|candidate| candidate.size.left_out());
        cells.extend(cells![found.reference.left_out(), left_out, &scale, row.candidate.is_none()]);
        cells.extend(cells![row.distance.tiles.tile_kl_chance, row.distance.tiles.tile_kl_windows]);
        cells.extend(cells![found.reference.runs, row.candidate.and_then(|candidate| candidate.size.runs)]);
        cells
    };
    Table::new(&Vec::from_iter(columns.split(',')), rows.iter().map(row))
}

fn metrics_table(found: &Edistance) -> Table {
    let columns = "reference,candidate,metric,mean_reference,mean_candidate,unit,energy_unbiased,share,stands_out";
    let rows = found.candidates.iter().flat_map(|candidate| {
        candidate.by_metric.iter().map(|metric| {
            let mut cells = cells![&found.reference.source, &candidate.size.source, &metric.metric];
            cells.extend(cells![metric.mean_reference, metric.mean_candidate, metric.unit]);
            cells.extend(cells![metric.energy_unbiased, metric.share, metric.stands_out]);
            cells
        })
    });
    Table::new(&Vec::from_iter(columns.split(',')), rows)
}
