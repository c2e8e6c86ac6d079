//! The report of `smoothness`.

use std::sync::Arc;

use pcgkit_core::words;
use pcgkit_stats::summary::Summary;

use super::figure;
use super::figure::Style;
use super::method::{Curve, Smoothness};
use super::strongest::strongest;
use crate::report::{Cell, Report, Table, cells, shown, shown_interval};
use crate::{Result, Sampler};

/// With more curves than this, the terminal has a sentence for each parameter only.
const MOST_FINDINGS: usize = 12;
/// The most curves, and the most parameters, that the terminal shows.
const MOST_CURVES: usize = 60;
const MOST_PARAMS: usize = 20;

pub(super) fn report(found: Smoothness, sampler: Sampler, scatter: bool) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    match found.curves.as_slice() {
        [curve] => summarise_one(&mut report, curve),
        curves => summarise_many(&mut report, curves),
    }
    report.add_table("", table(&found.curves));
    let found = Arc::new(found);
    let sampler = Arc::new(sampler);
    let mut add_figure = |name: &str, style: Style| {
        let found = found.clone();
        let sampler = sampler.clone();
        report.add_figure(name, move |page| figure::draw(page, &found, &sampler, style));
    };
    add_figure("", Style::Band);
    if scatter {
        add_figure("scatter", Style::Scatter);
    }
    Ok(report)
}

fn table(curves: &[Curve]) -> Table {
    let columns = "param,metric,value,n,mean,sd,ci_low,ci_high,gradient,gradient_low,gradient_high,band_low,band_high,n_undefined,n_failed";
    let rows = curves.iter().flat_map(|curve| {
        curve.points.iter().map(|point| {
            let mut row = cells![&curve.param, &curve.metric, point.value.clone(), point.n, point.mean, point.sd];
            row.extend([Cell::low(point.ci), Cell::high(point.ci), point.gradient.into()]);
            row.extend(
                [point.gradient_ci, point.band].into_iter().flat_map(|range| [Cell::low(range), Cell::high(range)]),
            );
            row.extend(cells![point.n_undefined, point.n_failed]);
            row
        })
    });
    Table::new(&columns.split(',').collect::<Vec<_>>(), rows)
}

fn summarise_one(report: &mut Report, curve: &Curve) {
    let rows = curve.points.iter().map(|point| {
        let value =
            if curve.swept.spec.is_discrete() { point.value.to_string() } else { words::rounded(point.number, 6) };
        vec![
            value,
            words::thousands(point.n),
            shown(point.mean),
            shown_interval(point.ci),
            shown(point.sd),
            shown(point.gradient),
        ]
    });
    report.show(&[&curve.param, "n", &curve.metric, "95% interval", "sd", "gradient"], rows);
    if let (Some(sd), Some(steepest)) = (curve.gradient_sd, curve.steepest) {
        let low = words::rounded(steepest.low, 6);
        let high = words::rounded(steepest.high, 6);
        report.say(format!(
            "Steepest: {low} to {high}, gradient {}. Gradient sd: {}{}. Impact: {}. Score: {}.",
            shown(curve.max_gradient),
            shown(sd),
            curve
                .gradient_sd_ci
                .map(|ci| format!(" ({})", words::interval(&shown(ci.low), &shown(ci.high))))
                .unwrap_or_default(),
            shown(curve.impact),
            score(curve.score),
        ));
    }
    report.say(&curve.finding);
}

fn summarise_many(report: &mut Report, all: &[Curve]) {
    let curves = strongest(all, MOST_CURVES, MOST_PARAMS);
    let rows = curves.iter().map(|curve| {
        let mut row = vec![curve.param.clone(), curve.metric.clone(), score(curve.score), shown(curve.impact)];
        row.extend([shown(curve.gradient_sd), shown_interval(curve.gradient_sd_ci), shown(curve.max_gradient)]);
        row.push(shown_interval(if curve.has_effect { curve.steepest } else { None }));
        row
    });
    report.show(&["param", "metric", "score", "impact", "gradient sd", "95% interval", "steepest", "at"], rows);
    if curves.len() < all.len() {
        let count = words::count(all.len(), "curve");
        report.say(format!("These are the {} strongest of {count}; the CSV and JSON reports have all.", curves.len()));
    }

    let by_param: Vec<&[&Curve]> = curves.chunk_by(|a, b| a.param == b.param).collect();
    if curves.len() <= MOST_FINDINGS {
        for curve in &curves {
            report.say(&curve.finding);
        }
    } else {
        for curves in &by_param {
            report.say(&curves.iter().find(|curve| curve.has_effect).unwrap_or(&curves[0]).finding);
        }
        report.say("The JSON report has such a sentence for every curve.");
    }
    let mean_score =
        |curves: &[Curve]| Summary::of(&curves.iter().filter_map(|curve| curve.score).collect::<Vec<_>>()).mean;
    let mut ranking: Vec<(f64, &str)> =
        all.chunk_by(|a, b| a.param == b.param).map(|curves| (mean_score(curves), curves[0].param.as_str())).collect();
    ranking.retain(|(score, param)| !score.is_nan() && by_param.iter().any(|shown| shown[0].param == *param));
    ranking.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    if ranking.len() > 1 {
        let ranking: Vec<String> = ranking.iter().map(|(score, param)| format!("{param} {score:.2}")).collect();
        report.say(format!("Smoothest first, by mean score (1 is a straight line): {}.", ranking.join(", ")));
    }
}

fn score(score: Option<f64>) -> String {
    score.map_or_else(|| shown(None), |score| format!("{score:.2}"))
}
