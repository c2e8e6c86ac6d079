//! How near each sample comes to what it was asked for.

use pcgkit_stats::correlation::spearman;
use pcgkit_stats::grouped::{UnitMean, Units, mean_and_interval};
use pcgkit_stats::summary::{self, ALPHA, Summary, defined, t_critical};
use serde::Serialize;

use crate::commands::shared::expression::Condition;
use crate::commands::shared::sets::SetName;
use crate::commands::shared::variety::Distance;
use crate::commands::shared::variety::benchmark::Shares;
use crate::commands::shared::variety::space::Space;
use crate::progress::Progress;
use crate::sample::{Magnitude, Tally, WithContent};
use crate::{Interval, Result, Samples};

/// With more different requests than this, and than there are steps, neighbouring ones share a row.
const MOST_TARGETS: usize = 30;

#[derive(Clone, Serialize)]
pub(super) struct Ask {
    pub param: String,
    pub metric: String,
    pub tolerance: f64,
}

impl Ask {
    /// The least and the greatest hit. They forgive rounding, so that 0.4 is within 0.1 of 0.3.
    fn band(&self, asked: f64) -> Interval {
        let reach = self.tolerance + 1e-12 * (self.tolerance + asked.abs());
        Interval { low: asked - reach, high: asked + reach }
    }
}

pub(super) struct ControlOptions {
    pub asks: Vec<Ask>,
    pub steps: usize,
    pub quality: Option<Condition>,
    pub apart: Option<(f64, Distance)>,
    /// The metrics of a distance in the metrics.
    pub compared: Vec<String>,
}

pub(super) struct Answers {
    pub set: WithContent,
    /// By ask, and then by row.
    pub asked: Vec<Vec<f64>>,
}

#[derive(Serialize)]
pub(super) struct Control {
    pub source: String,
    pub samples: usize,
    pub runs: Option<usize>,
    pub asks: Vec<AskOutcome>,
    /// Its controllability is the share of samples that hit all asks.
    pub pcg_benchmark: Shares,
    #[serde(skip)]
    pub short_name: String,
    #[serde(skip)]
    pub rows: Samples,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct AskOutcome {
    #[serde(flatten)]
    pub ask: Ask,
    #[serde(flatten)]
    pub errors: Errors,
    /// The hit rate if the requests were dealt to the samples at random.
    pub chance_rate: f64,
    /// Of the hit rate less that.
    pub above_chance_ci: Option<Interval>,
    pub spearman: Option<f64>,
    pub spearman_ci: Option<Interval>,
    pub targets: Vec<Target>,
    #[serde(skip)]
    pub asked: Vec<f64>,
    #[serde(skip)]
    pub achieved: Vec<f64>,
    #[serde(skip)]
    pub hits: Vec<f64>,
}

/// Of some samples. One that failed or lacks the metric is a miss, and has no error.
#[derive(Serialize)]
pub(super) struct Errors {
    pub n: usize,
    pub n_without_value: usize,
    pub mae: Option<f64>,
    pub mae_ci: Option<Interval>,
    pub bias: Option<f64>,
    pub bias_ci: Option<Interval>,
    pub hit_rate: f64,
    pub hit_rate_ci: Option<Interval>,
}

#[derive(Serialize)]
pub(super) struct Target {
    /// The mean of the requests in its row.
    pub target: f64,
    pub mean: Option<f64>,
    pub ci: Option<Interval>,
    #[serde(flatten)]
    pub errors: Errors,
}

pub(super) fn control(
    Answers { set, asked }: Answers,
    options: &ControlOptions,
    progress: &Progress,
) -> Result<Control> {
    let samples = &set.samples;
    let name = SetName::all(&[samples]).remove(0);
    let reworded = |warning: String| {
        let warning = warning.replace("failed and are left out", "failed and count as misses");
        warning
            .replace("undefined values are left out", "undefined values miss any target or condition on their metric")
    };
    let mut warnings: Vec<String> = Tally::of(samples).warnings()?.into_iter().map(reworded).collect();
    warnings.extend(samples.labels().warning_on_steps(&name.full));
    let units = samples.labels().units();
    let mut asks = Vec::new();
    for (ask, asked) in options.asks.iter().zip(asked) {
        Magnitude::of(&asked).check(&ask.param, &name.full)?;
        if asked.iter().all(|&target| target == asked[0]) {
            warnings.push(format!(
                "every sample was asked for the same {}, so a hit does not show that it obeys",
                ask.param
            ));
        }
        asks.push(judge(
            ask,
            asked,
            samples.column(&ask.metric).unwrap_or_default().to_vec(),
            units.as_ref(),
            options.steps,
            samples.metrics().iter().any(|spec| spec.name == ask.metric && spec.may_be_a_rate()),
        ));
    }

    let mut shares = Shares::with_quality(samples, options.quality.as_ref())?;
    let hitting_all = (0..samples.len()).filter(|&row| asks.iter().all(|ask| ask.hits[row] == 1.0)).count();
    shares.controllability = Some(hitting_all as f64 / samples.len() as f64);
    if let Some((apart, distance)) = options.apart.clone() {
        let members = WithContent { samples: samples.clone().keeping(&options.compared), contents: set.contents };
        let space = Space::new(distance, vec![(name.clone(), members)])?;
        warnings.extend(space.warnings.clone());
        progress.metered("counting what lies apart", |meter| shares.add_diversity(&space, 0, apart, meter))?;
    }
    Ok(Control {
        source: name.full,
        samples: samples.len(),
        runs: samples.labels().run_count(),
        asks,
        pcg_benchmark: shares,
        short_name: name.short,
        rows: set.samples,
        warnings,
    })
}

fn judge(
    ask: &Ask,
    asked: Vec<f64>,
    achieved: Vec<f64>,
    units: Option<&Units>,
    steps: usize,
    may_be_a_rate: bool,
) -> AskOutcome {
    let hits: Vec<f64> =
        asked.iter().zip(&achieved).map(|(&asked, &achieved)| f64::from(ask.band(asked).contains(achieved))).collect();
    let pick = |column: &[f64], rows: &[usize]| Vec::from_iter(rows.iter().map(|&row| column[row]));
    let is_rate = may_be_a_rate && summary::is_rate(&achieved);
    let target = |rows: Vec<usize>| {
        let units = units.map(|units| units.of_rows(&rows)).filter(|units| units.count > 1);
        let [asked, achieved, hits] = [&asked, &achieved, &hits].map(|column| pick(column, &rows));
        let estimate = UnitMean::of(&achieved, units.as_ref());
        let (mean, ci) = if is_rate {
            mean_and_interval(&achieved, units.as_ref(), true)
        } else {
            (estimate.mean, estimate.interval())
        };
        Target {
            target: Summary::of(&asked).mean,
            mean: defined(mean),
            ci,
            errors: Errors::of(&asked, &achieved, &hits, units.as_ref()),
        }
    };
    let (chance_rate, above_chance_ci) = chance(ask, &asked, &achieved, &hits, units);
    let (spearman, spearman_ci) = rank_correlation(&asked, &achieved, units);
    AskOutcome {
        ask: ask.clone(),
        errors: Errors::of(&asked, &achieved, &hits, units),
        chance_rate,
        above_chance_ci,
        spearman,
        spearman_ci,
        targets: rows_by_target(&asked, steps).into_iter().map(target).collect(),
        asked,
        achieved,
        hits,
    }
}

impl Errors {
    fn of(asked: &[f64], achieved: &[f64], hits: &[f64], units: Option<&Units>) -> Self {
        let errors: Vec<f64> = achieved.iter().zip(asked).map(|(achieved, asked)| achieved - asked).collect();
        let bias = UnitMean::of(&errors, units);
        let mae = UnitMean::of(&Vec::from_iter(errors.iter().map(|error| error.abs())), units);
        let (hit_rate, hit_rate_ci) = mean_and_interval(hits, units, true);
        Self {
            n: asked.len(),
            n_without_value: errors.iter().filter(|error| error.is_nan()).count(),
            mae: defined(mae.mean),
            mae_ci: mae.interval().map(|interval| interval.map(|end| end.max(0.0))),
            bias: defined(bias.mean),
            bias_ci: bias.interval(),
            hit_rate,
            hit_rate_ci,
        }
    }
}

fn rows_by_target(asked: &[f64], steps: usize) -> Vec<Vec<usize>> {
    let mut order = Vec::from_iter(0..asked.len());
    order.sort_by(|&a, &b| asked[a].total_cmp(&asked[b]));
    let equal: Vec<&[usize]> = order.chunk_by(|&a, &b| asked[a] == asked[b]).collect();
    let least = if equal.len() <= MOST_TARGETS.max(steps) { 1 } else { asked.len().div_ceil(steps) };
    let mut targets: Vec<Vec<usize>> = Vec::new();
    for rows in equal {
        match targets.last_mut() {
            Some(last) if last.len() < least => last.extend(rows),
            _ => targets.push(rows.into()),
        }
    }
    targets
}

/// The mean hit rate over all ways of shuffling the requests, and the interval of the real rate less that.
fn chance(ask: &Ask, asked: &[f64], achieved: &[f64], hits: &[f64], units: Option<&Units>) -> (f64, Option<Interval>) {
    let share_near = |centres: &[f64], among: &[f64]| -> Vec<f64> {
        let sorted = summary::sorted(among);
        let count = |band: Interval| {
            sorted.partition_point(|&own| own <= band.high) - sorted.partition_point(|&own| own < band.low)
        };
        centres.iter().map(|&centre| count(ask.band(centre)) as f64 / among.len() as f64).collect()
    };
    let of_request = share_near(asked, achieved);
    let of_sample = share_near(achieved, asked);
    let rate = Summary::of(&of_request).mean;
    // What each row adds to the difference: its own hit, less what its request and its sample add to the rate by chance.
    let gains: Vec<f64> = (0..hits.len()).map(|row| hits[row] - of_request[row] - of_sample[row] + rate).collect();
    (rate, UnitMean::of(&gains, units).interval())
}

/// The interval is Bonett and Wright's. With runs it also spans that of their own correlations.
fn rank_correlation(asked: &[f64], achieved: &[f64], units: Option<&Units>) -> (Option<f64>, Option<Interval>) {
    let of_rows = |rows: &[usize]| {
        let (asked, achieved): (Vec<f64>, Vec<f64>) =
            rows.iter().filter(|&&row| !achieved[row].is_nan()).map(|&row| (asked[row], achieved[row])).unzip();
        spearman(&asked, &achieved)
    };
    let Some(all) = of_rows(&Vec::from_iter(0..asked.len())) else { return (None, None) };
    let count = Summary::of(achieved).n;
    let error = ((1.0 + all * all / 2.0) / (count as f64 - 3.0)).sqrt();
    let centre = all.clamp(-1.0 + 1e-15, 1.0 - 1e-15).atanh();
    let mut interval =
        Interval::around(centre, t_critical(count, ALPHA) * error).map(|interval| interval.map(f64::tanh));
    if let Some(units) = units {
        let of_units: Vec<f64> = units.members().iter().filter_map(|rows| of_rows(rows)).collect();
        interval = interval
            .zip(UnitMean::of(&of_units, None).interval())
            .map(|(own, of_units)| own.hull(of_units).map(|end| end.clamp(-1.0, 1.0)));
    }
    (Some(all), interval)
}
