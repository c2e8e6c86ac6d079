//! The report of `compare`.

mod printed;
mod wording;

use std::sync::Arc;

use pcgkit_core::words;
use pcgkit_stats::grouped::parts;

use super::figure::{self, Plotted};
use super::groups::Role;
use super::method::{Comparison, Ranking, Row};
use super::whole_sets::{SetRow, WholeSets};
use crate::Result;
use crate::report::printed::PrintedTable;
use crate::report::{Cell, Report, Table, cells, shown, shown_interval};

pub(super) const FILES: [&str; 2] = ["compare.md", "compare.tex"];

const COLUMNS: &str = "source,metric,n,runs,mean,sd,ci_low,ci_high,median,cliffs_delta,delta_low,delta_high,sd_ratio,p_value,\
    p_holm,step,n_undefined,n_failed,test,role,name";
const MOST_ROWS_SHOWN: usize = 80;

pub(super) fn report(found: Comparison) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    summarise(&mut report, &found);
    report.add_table("", Table::new(&Vec::from_iter(COLUMNS.split(',')), found.rows.iter().map(row)));
    if let Some(sets) = &found.sets {
        report.add_table("sets", sets_table(sets));
    }
    if let Some(ranking) = &found.ranking {
        report.add_table("ranking", ranking_table(ranking));
    }
    if found.groups.iter().any(|group| group.runs().is_some()) {
        report.add_table("runs", runs_table(&found));
    }
    let caption = wording::caption(&found);
    report.add_file(FILES[0], printed::wide(&found).markdown(&caption));
    report.add_file(FILES[1], PrintedTable::latex(&printed::stacked(&found), &caption));

    let found = Arc::new(found);
    if found.is_by_step {
        report.add_figure("", move |page| figure::curves(page, &found));
    } else {
        let for_means = found.clone();
        report.add_figure("", move |page| figure::forest(page, &found, Plotted::Deltas));
        report.add_figure("means", move |page| figure::forest(page, &for_means, Plotted::Means));
    }
    Ok(report)
}

fn summarise(report: &mut Report, found: &Comparison) {
    let mut lines = Vec::new();
    for metric in 0..found.metrics.len() {
        for (group, rows) in found.by_group() {
            let row = &rows[metric];
            let name = if group.role == Role::Reference { row.metric.clone() } else { String::new() };
            lines.push(vec![
                name,
                group.label(),
                printed::size(row),
                shown(row.mean),
                shown_interval(row.ci),
                row.cliffs_delta.map_or(shown(None), |delta| format!("{delta:.2}")),
                row.delta_ci.map_or(shown(None), |ci| format!("{:.2}..{:.2}", ci.low, ci.high)),
                shown(row.sd_ratio),
                shown(row.p_holm),
            ]);
        }
    }
    let all = lines.len();
    lines.truncate(MOST_ROWS_SHOWN.max(found.groups.len()) / found.groups.len() * found.groups.len());
    let cut =
        if lines.len() < all { format!("These are the first {} of {all} rows. ", lines.len()) } else { String::new() };
    report.show(
        &["metric", "source", "n", "mean", "95% interval", "delta", "95% interval", "sd ratio", "p (Holm)"],
        lines,
    );
    report.say(cut + &wording::method(found));
    if let Some(sets) = &found.sets {
        let table = printed::whole_sets(found, sets);
        report.show(&Vec::from_iter(table.head.iter().map(String::as_str)), table.groups.concat());
        report.say(format!("{} {}", wording::whole_sets(sets), sets.advice_on_copies.unwrap_or_default()).trim_end());
    }
    report.say(wording::findings(found).join("\n"));
    if let Some(ranking) = &found.ranking {
        let line = |rank: &super::method::Rank| {
            let beats_next = rank.beats_next.map_or(shown(None), words::percent);
            vec![rank.name.clone(), format!("{:.2}", rank.mean_abs_delta), words::percent(rank.holds), beats_next]
        };
        report.show(
            &["closest first", "mean |delta|", "keeps its rank", "beats the next"],
            ranking.ranks.iter().map(line),
        );
        report.say(wording::ranking(ranking));
    }
}

fn step_cell(step: Option<f64>) -> Cell {
    step.map_or(Cell::EMPTY, |step| if step.fract() == 0.0 { Cell::Whole(step as i64) } else { step.into() })
}

/// A name as JSON has it.
fn name_cell(value: impl serde::Serialize) -> Cell {
    serde_json::to_value(value).unwrap_or_default().as_str().into()
}

fn row(row: &Row) -> Vec<Cell> {
    [
        cells![
            &row.source,
            &row.metric,
            row.n,
            row.runs,
            row.mean,
            row.sd,
            Cell::low(row.ci),
            Cell::high(row.ci),
            row.median
        ],
        cells![
            row.cliffs_delta,
            Cell::low(row.delta_ci),
            Cell::high(row.delta_ci),
            row.sd_ratio,
            row.p_value,
            row.p_holm
        ],
        cells![step_cell(row.step), row.n_undefined, row.n_failed, name_cell(row.test), name_cell(row.role), &row.name],
    ]
    .concat()
}

fn sets_table(sets: &WholeSets) -> Table {
    let columns = "source,role,step,edistance_n,e_distance,energy_unbiased,diversity_n,mean_distance,vendi,near_copy_share,\
        near_copy_low,near_copy_high";
    let row = |SetRow { source, role, step, scores }: &SetRow| {
        [
            cells![
                source,
                name_cell(role),
                step_cell(*step),
                sets.edistance_n,
                scores.e_distance,
                scores.energy_unbiased
            ],
            cells![sets.diversity_n, scores.mean_distance, scores.vendi, scores.near_copy_share],
            cells![Cell::low(scores.near_copy_ci), Cell::high(scores.near_copy_ci)],
        ]
        .concat()
    };
    Table::new(&Vec::from_iter(columns.split(',')), sets.rows[1..].iter().chain(&sets.rows[..1]).map(row))
}

fn ranking_table(ranking: &Ranking) -> Table {
    let rows = ranking
        .ranks
        .iter()
        .enumerate()
        .map(|(place, rank)| cells![place + 1, &rank.source, rank.mean_abs_delta, rank.holds, rank.beats_next]);
    Table::new(&["rank", "source", "mean_abs_delta", "holds", "beats_next"], rows)
}

fn runs_table(found: &Comparison) -> Table {
    let mut rows = Vec::new();
    for group in found.groups.iter().filter(|group| group.role != Role::Yardstick) {
        let Some(runs) = &group.samples().labels().runs else { continue };
        for (metric, name) in found.metrics.iter().enumerate() {
            for (run, part) in runs.all().iter().zip(parts(group.side(metric).values, &runs.units(true))) {
                rows.push(cells![&group.name.full, run, step_cell(group.step), name, part.rows, part.mean]);
            }
        }
    }
    Table::new(&["source", "run", "step", "metric", "n", "mean"], rows)
}
