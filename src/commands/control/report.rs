//! The report of `control`.

use std::sync::Arc;

use pcgkit_core::words;

use super::figure;
use super::method::{AskOutcome, Control, Errors};
use crate::commands::shared::report::percent_interval;
use crate::report::printed::{PrintedTable, decimals_for, fixed, with_interval};
use crate::report::{Cell, Report, Table, cells, shown, shown_interval};
use crate::{Interval, Result};

pub(super) const FILES: [&str; 2] = ["control.md", "control.tex"];

const ERROR_COLUMNS: [&str; 11] = [
    "n",
    "n_without_value",
    "mae",
    "mae_low",
    "mae_high",
    "bias",
    "bias_low",
    "bias_high",
    "hit_rate",
    "hit_rate_low",
    "hit_rate_high",
];

pub(super) fn report(found: Control) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    for ask in &found.asks {
        summarise(&mut report, ask);
    }
    let shares = format!("PCG Benchmark's shares {}.", found.pcg_benchmark.in_words().unwrap_or_default());
    report.say(&shares);
    let printed = printed(&found);
    let caption = format!(
        "Control of {}, with 95% intervals. Chance is the hit rate of shuffled requests. {shares}",
        found.short_name
    );
    report.add_file(FILES[0], printed.markdown(&caption));
    report.add_file(FILES[1], PrintedTable::latex(&[printed], &caption));
    let found = Arc::new(found);
    report.add_table("", targets_table(&found));
    report.add_table("asks", asks_table(&found));
    report.add_table("samples", samples_table(found.clone()));
    report.add_figure("", move |page| figure::draw(page, &found));
    Ok(report)
}

fn percents(interval: Option<Interval>) -> String {
    interval.map_or(shown(None), |Interval { low, high }| format!("{}..{}", words::percent(low), words::percent(high)))
}

fn summarise(report: &mut Report, found: &AskOutcome) {
    let AskOutcome { ask, errors, .. } = found;
    let lines = found.targets.iter().map(|target| {
        let own = &target.errors;
        let hits = [words::percent(own.hit_rate), percents(own.hit_rate_ci)];
        [shown(target.target), words::thousands(own.n), shown(target.mean), shown_interval(target.ci), shown(own.mae)]
            .into_iter()
            .chain(hits)
            .collect()
    });
    report.show(&[&ask.param, "n", &ask.metric, "95% interval", "mean |error|", "hits", "95% interval"], lines);
    // A few samples may agree by chance, and the exact interval of their hits guards against that.
    let verdict = match found.above_chance_ci.zip(errors.hit_rate_ci) {
        Some((gain, hits)) if gain.low > 0.0 && hits.low > found.chance_rate => "better than",
        Some((gain, hits)) if gain.high < 0.0 && hits.high < found.chance_rate => "worse than",
        _ => "not shown to be better than",
    };
    let mut text = format!(
        "{} is within {} of {} in {} of {} ({}), which is {verdict} the {} of shuffled requests.",
        ask.metric,
        ask.tolerance,
        ask.param,
        words::percent(errors.hit_rate),
        words::count(errors.n, "sample"),
        errors.hit_rate_ci.map_or("no interval".into(), percent_interval),
        words::percent(found.chance_rate)
    );
    if errors.mae.is_some() {
        text += &format!(" The mean absolute error is {}, and the bias {}.", shown(errors.mae), shown(errors.bias));
        text += &match found.spearman {
            Some(correlation) => format!(" The rank correlation is {correlation:.2}."),
            None => " There is no rank correlation, since one of the two never varies.".into(),
        };
    }
    report.say(text);
}

fn printed(found: &Control) -> PrintedTable {
    let row = |own: &AskOutcome| {
        let errors = &own.errors;
        let decimals = decimals_for(errors.mae.unwrap_or(0.0), 2);
        vec![
            format!("{} as {}", own.ask.param, own.ask.metric),
            words::thousands(errors.n),
            own.ask.tolerance.to_string(),
            with_interval(errors.mae, errors.mae_ci, decimals),
            with_interval(errors.bias, errors.bias_ci, decimals),
            with_interval(Some(errors.hit_rate), errors.hit_rate_ci, 2),
            fixed(own.chance_rate, 2),
            with_interval(own.spearman, own.spearman_ci, 2),
        ]
    };
    let head = ["request", "n", "tolerance", "MAE", "bias", "hit rate", "chance", "Spearman"].map(String::from).into();
    PrintedTable { head, groups: vec![found.asks.iter().map(row).collect()], name_columns: 1 }
}

fn with_ends(value: Option<f64>, interval: Option<Interval>) -> Vec<Cell> {
    cells![value, Cell::low(interval), Cell::high(interval)]
}

fn error_cells(errors: &Errors) -> Vec<Cell> {
    let Errors { n, n_without_value, mae, mae_ci, bias, bias_ci, hit_rate, hit_rate_ci } = *errors;
    [
        cells![n, n_without_value],
        with_ends(mae, mae_ci),
        with_ends(bias, bias_ci),
        with_ends(Some(hit_rate), hit_rate_ci),
    ]
    .concat()
}

fn targets_table(found: &Control) -> Table {
    let mut rows = Vec::new();
    for AskOutcome { ask, targets, .. } in &found.asks {
        for own in targets {
            rows.push(
                [cells![&ask.param, &ask.metric, own.target], with_ends(own.mean, own.ci), error_cells(&own.errors)]
                    .concat(),
            );
        }
    }
    Table::new(&[&["param", "metric", "target", "mean", "ci_low", "ci_high"][..], &ERROR_COLUMNS].concat(), rows)
}

fn asks_table(found: &Control) -> Table {
    let row = |own: &AskOutcome| {
        let head = cells![&own.ask.param, &own.ask.metric, own.ask.tolerance];
        [head, error_cells(&own.errors), cells![own.chance_rate], with_ends(own.spearman, own.spearman_ci)].concat()
    };
    let columns = [
        &["param", "metric", "tolerance"][..],
        &ERROR_COLUMNS,
        &["chance_rate", "spearman", "spearman_low", "spearman_high"],
    ];
    Table::new(&columns.concat(), found.asks.iter().map(row))
}

fn samples_table(found: Arc<Control>) -> Table {
    let columns = ["id", "seed", "status", "param", "metric", "asked", "achieved", "hit"];
    Table::lazy(&columns, found.samples * found.asks.len(), move |index, cells| {
        let row = index / found.asks.len();
        let own = &found.asks[index % found.asks.len()];
        cells.extend(cells![found.rows.id(row), found.rows.seed(row), found.rows.status(row).name()]);
        cells.extend(cells![
            &own.ask.param,
            &own.ask.metric,
            own.asked[row],
            own.achieved[row],
            own.hits[row] as usize
        ]);
    })
}
