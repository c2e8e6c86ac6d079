//! The report of `select`.

use std::sync::Arc;

use pcgkit_core::words;

use super::figure;
use super::method::{Pick, RowPair, Selection};
use crate::analysis::Scale;
use crate::commands::shared::sets::SetSize;
use crate::report::{Cell, Report, Table, cells, shown};
use crate::{Result, Samples};

const COLUMNS: [&str; 5] = ["reference", "candidate", "distance", "reference_seed", "candidate_seed"];

pub(super) fn report(found: Selection, sets: [Samples; 2]) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    summarise(&mut report, &found);
    let sets = Arc::new(sets);

    let mut columns = Vec::from_iter(["criterion"].iter().chain(&COLUMNS).map(ToString::to_string));
    columns.extend(found.metrics.iter().flat_map(|name| [format!("reference.{name}"), format!("candidate.{name}")]));
    let rows = found.picks.iter().map(|pick| {
        let values = pick.reference_values.iter().zip(&pick.candidate_values).flat_map(|(&a, &b)| cells![a, b]);
        [cells![&pick.criterion], row(&sets, pick.pair), values.collect()].concat()
    });
    report.add_table("", Table::new(&columns, rows));
    for (name, pairs) in [("candidates", found.by_candidate.clone()), ("references", found.by_reference.clone())] {
        let sets = sets.clone();
        report
            .add_table(name, Table::lazy(&COLUMNS, pairs.len(), move |at, cells| cells.extend(row(&sets, pairs[at]))));
    }
    report.add_figure("", move |page| figure::draw(page, &found, &sets));
    Ok(report)
}

fn row([a, b]: &[Samples; 2], RowPair { reference, candidate, distance }: RowPair) -> Vec<Cell> {
    cells![a.id(reference), b.id(candidate), distance, a.seed(reference), b.seed(candidate)]
}

fn summarise(report: &mut Report, found: &Selection) {
    let row = |pick: &Pick| {
        let candidate =
            pick.candidate_seed.map_or(pick.candidate.clone(), |seed| format!("{} (seed {seed})", pick.candidate));
        vec![pick.criterion.clone(), pick.reference.clone(), candidate, shown(pick.distance)]
    };
    report.show(&["criterion", "reference", "candidate", "distance"], found.picks.iter().map(row));

    let units = match found.scale {
        Scale::Pooled => "standard deviations over both sources",
        Scale::Reference => "standard deviations of the reference",
        _ => "their own units",
    };
    let rows = |set: &SetSize| match (words::count(set.n, "sample"), set.left_out()) {
        (used, 0) => format!("{used} of {}", set.source),
        (used, left_out) => format!("{used} of {} ({} more left out)", set.source, words::thousands(left_out)),
    };
    let mut text = format!(
        "Chose among {} against {}, by {}, in {units}.",
        rows(&found.candidate),
        rows(&found.reference),
        words::list(found.metrics.iter().filter(|name| !found.constant.contains(name))),
    );
    if !found.constant.is_empty() {
        text += &format!(" Constant, and so left out: {}.", words::list(&found.constant));
    }
    report.say(text);
}
