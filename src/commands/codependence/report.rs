//! The report of `codependence`.

use std::sync::Arc;

use pcgkit_core::words;

use super::figure;
use super::method::{Codependence, Highlight, ParamPair};
use super::strongest::{self, by_interaction};
use crate::report::{Cell, Report, Table, cells, shown, shown_interval};
use crate::{Result, Sampler};

const MOST_ROWS: usize = 20;
const MOST_FINDINGS: usize = 3;

pub(super) fn report(found: Codependence, sampler: Sampler) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    report.add_table("", surfaces(&found.pairs));
    let found = Arc::new(found);
    let shared = found.clone();
    if !found.highlights.is_empty() {
        summarise_change(&mut report, &found);
        report.add_table("highlight", highlights(&found.highlights));
        report.add_figure("", move |page| figure::change(page, &shared));
        return Ok(report);
    }
    summarise(&mut report, &found);
    report.add_table("pairs", interactions(&found.pairs));
    if found.pairs.len() == sampler.metrics().len() {
        report.add_figure("", move |page| figure::surfaces(page, &shared.source, &shared.pairs));
    } else {
        report.add_figure("", move |page| figure::matrix(page, &shared));
        let found = found.clone();
        report.add_figure("strongest", move |page| figure::surfaces(page, &found.source, &[strongest(&found)]));
    }
    if found.pairs.len() == 1 {
        for (name, panel) in [("surface", figure::surface as fn(&mut _, _, &_)), ("slices", figure::slices)] {
            let found = found.clone();
            report.add_figure(name, move |page| figure::panel(page, &found.source, &found.pairs[0], panel));
        }
    }
    let pair = strongest(&found);
    if sampler.picture(sampler.source().values(), 0).is_some() {
        report.add_figure("samples", move |page| figure::samples(page, &pair, &sampler));
    }
    Ok(report)
}

fn strongest(found: &Codependence) -> ParamPair {
    by_interaction(&found.pairs)[0].clone()
}

fn surfaces(pairs: &[ParamPair]) -> Table {
    let columns = [
        "param_a",
        "param_b",
        "metric",
        "value_a",
        "value_b",
        "n",
        "mean",
        "sd",
        "residual",
        "n_undefined",
        "n_failed",
    ];
    let rows = pairs.iter().flat_map(|pair| {
        pair.cells.iter().map(|cell| {
            let mut row =
                cells![&pair.param_a, &pair.param_b, &pair.metric, cell.value_a.clone(), cell.value_b.clone()];
            row.extend(cells![cell.n, cell.mean, cell.sd, cell.residual, cell.n_undefined, cell.n_failed]);
            row
        })
    });
    Table::new(&columns, rows)
}

fn interactions(pairs: &[ParamPair]) -> Table {
    let row = |pair: &ParamPair| {
        let interval = pair.interaction_ci;
        cells![
            &pair.param_a,
            &pair.param_b,
            &pair.metric,
            pair.interaction,
            Cell::low(interval),
            Cell::high(interval),
            pair.interacts
        ]
    };
    Table::new(
        &["param_a", "param_b", "metric", "interaction", "interaction_low", "interaction_high", "interacts"],
        pairs.iter().map(row),
    )
}

fn highlights(highlights: &[Highlight]) -> Table {
    let columns = [
        "metric",
        "param",
        "shift",
        "shift_low",
        "shift_high",
        "shift_rank",
        "shape",
        "shape_low",
        "shape_high",
        "shape_rank",
    ];
    let row = |one: &Highlight| {
        let shift = cells![one.shift, Cell::low(one.shift_ci), Cell::high(one.shift_ci), one.shift_rank];
        let shape = cells![one.shape, Cell::low(one.shape_ci), Cell::high(one.shape_ci), one.shape_rank];
        [cells![&one.metric, &one.param], shift, shape].concat()
    };
    Table::new(&columns, highlights.iter().map(row))
}

fn summarise(report: &mut Report, found: &Codependence) {
    let pairs = by_interaction(&found.pairs);
    let rows = pairs.iter().take(MOST_ROWS).map(|pair| {
        let defined = pair.cells.iter().filter(|cell| cell.n > 0).count();
        vec![
            pair.param_a.clone(),
            pair.param_b.clone(),
            pair.metric.clone(),
            shown(pair.interaction),
            shown_interval(pair.interaction_ci),
            format!("{defined} of {}", pair.cells.len()),
        ]
    });
    report.show(&["param", "with", "metric", "interaction", "95% interval", "cells defined"], rows);
    if pairs.len() > MOST_ROWS {
        report.say(format!("These are the strongest {MOST_ROWS} of {}.", words::count(pairs.len(), "surface")));
    }
    for pair in pairs.iter().take(MOST_FINDINGS) {
        report.say(&pair.finding);
    }
}

fn summarise_change(report: &mut Report, found: &Codependence) {
    let groups = strongest::highlights(&found.highlights);
    let rows = groups.iter().copied().flatten().map(|one| {
        vec![
            one.metric.clone(),
            one.param.clone(),
            shown(one.shift),
            shown_interval(one.shift_ci),
            shown(one.shape),
            shown_interval(one.shape_ci),
        ]
    });
    report.show(&["metric", "param", "shift", "95% interval", "shape change", "95% interval"], rows);
    let shown_curves: usize = groups.iter().map(|group| group.len()).sum();
    if shown_curves < found.highlights.len() {
        let all = words::count(found.highlights.len(), "curve");
        report.say(format!("These are {shown_curves} of {all}: the most moved ones of the first metrics."));
    }
    let change = figure::change_words(&found.pairs[0]);
    let sentences = found.highlights.chunk_by(|a, b| a.metric == b.metric).take(groups.len()).map(|group| {
        let is_sure = |interval: Option<crate::Interval>| interval.is_some_and(|interval| interval.low > 0.0);
        let metric = &group[0].metric;
        let moved = &group[0].param;
        if !is_sure(group[0].shift_ci) {
            return format!("Taking {change} moves no curve of {metric} detectably.");
        }
        match group.iter().find(|one| one.shape_rank == 1 && is_sure(one.shape_ci)) {
            Some(bent) => format!(
                "Taking {change} moves {metric} most along {moved}, and changes its shape most along {}.",
                bent.param
            ),
            None => format!("Taking {change} moves {metric} most along {moved}, but changes the shape of no curve."),
        }
    });
    report.say(sentences.collect::<Vec<_>>().join("\n"));
}
