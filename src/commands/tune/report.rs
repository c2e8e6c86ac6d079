//! The report of `tune`.

use pcgkit_core::words;

use super::figure;
use super::method::{Solution, Tuned};
use crate::report::{Cell, Report, Table, cells, shown, shown_interval};
use crate::{Result, Sampler};

pub(super) fn report(found: Tuned, sampler: Sampler) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    report.passed = found.met;
    let outcomes = || {
        (1_usize..)
            .zip(&found.solutions)
            .flat_map(|(number, solution)| solution.targets.iter().map(move |target| (number, solution, target)))
    };
    let mut columns = "solution,source,target,metric,n,mean,sd,ci_low,ci_high,met,share_meeting"
        .split(',')
        .map(String::from)
        .collect::<Vec<_>>();
    columns.extend(found.params.iter().map(|(name, _)| format!("param.{name}")));
    let rows = outcomes().map(|(number, solution, target)| {
        let mut row =
            cells![number, &solution.source, &target.target, &target.metric, target.n, target.mean, target.sd];
        row.extend(cells![Cell::low(target.ci), Cell::high(target.ci), target.met, target.share_meeting]);
        row.extend(solution.params.iter().map(|(_, value)| value.clone().into()));
        row
    });
    report.add_table("", Table::new(&columns, rows));

    let rows = outcomes().map(|(number, _, target)| {
        let met = if target.met { "yes" } else { "no" }.into();
        vec![
            number.to_string(),
            target.target.clone(),
            format!(
                "{}..{}",
                target.low.map(words::short).unwrap_or_default(),
                target.high.map(words::short).unwrap_or_default()
            ),
            shown(target.mean),
            shown_interval(target.ci),
            met,
            words::percent(target.share_meeting),
        ]
    });
    report.show(&["solution", "target", "accepted", "mean", "95% interval", "met", "samples on target"], rows);
    let effort = format!(
        "{} and {}",
        words::count(found.settings_tried, "setting"),
        words::count(found.search_samples, "sample")
    );
    let lines: String = (1..)
        .zip(&found.solutions)
        .map(|(number, solution)| format!("\n  {number}  {}    ({})", solution.source, share_words(solution)))
        .collect();
    if found.met {
        report.say(format!("The targets are met on fresh seeds, after {effort}, by:{lines}"));
    } else if found.solutions[0].targets.iter().all(|target| target.is_within_noise()) {
        report.say(format!(
            "The targets were not met in {effort}, but the nearest misses them by less than the noise of its mean. Widen \
             them, or raise --samples and --budget. The nearest is:{lines}"
        ));
    } else {
        report.say(format!(
            "The targets were not met in {effort}: they may be out of reach, or need a larger --budget. The nearest \
                is:{lines}"
        ));
    }
    report.add_figure("", move |page| figure::draw(page, &found, &sampler));
    Ok(report)
}

pub(super) fn share_words(solution: &Solution) -> String {
    format!("{} of samples on target", words::percent(solution.share_meeting))
}
