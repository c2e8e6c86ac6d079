//! A curve in words.

use pcgkit_core::words::{self, short};

use super::{Curve, CurvePoint};
use crate::Interval;

const FEW_SAMPLES: usize = 20;

pub(super) fn sentence(curve: &Curve) -> String {
    let Curve { param, metric, .. } = curve;
    let defined: Vec<&CurvePoint> = curve.points.iter().filter(|point| point.mean.is_some()).collect();
    let by_mean =
        |a: &&&CurvePoint, b: &&&CurvePoint| a.mean.unwrap_or_default().total_cmp(&b.mean.unwrap_or_default());
    let (Some(lowest), Some(highest)) = (defined.iter().min_by(by_mean), defined.iter().max_by(by_mean)) else {
        return format!("{metric} is undefined at every value of {param}.");
    };
    let effect = if defined.len() == 1 {
        format!("{metric} is defined only at {param}={}, so there is no curve", lowest.value)
    } else if defined.iter().all(|point| point.n < 2) {
        format!("{param}'s effect on {metric} cannot be told from noise with one sample per point")
    } else if curve.has_effect {
        effect(curve, lowest, highest)
    } else if curve.impact > Some(0.0) && defined.iter().all(|point| point.n < FEW_SAMPLES) {
        format!("{param} has no detectable effect on {metric}, but so few samples would miss much")
    } else {
        format!("{param} has no detectable effect on {metric}")
    };
    let mut clauses = vec![effect];
    match (curve.score, curve.working_range) {
        (Some(0.9..), _) => clauses[0] += ", evenly",
        (_, Some(Interval { low, high })) => {
            clauses.push(format!(
                "{} does 90% of its work between {} and {}",
                if curve.stretches.len() == 1 { "it" } else { param },
                curve.swept.shown(low),
                curve.swept.shown(high)
            ));
        }
        _ => {}
    }
    let listed = |ranges: &[Interval], text: fn(&Curve, &Interval) -> String| {
        words::list(ranges.iter().map(|range| text(curve, range)))
    };
    if !curve.cliffs.is_empty() {
        clauses.push(format!("there is a cliff {}", listed(&curve.cliffs, from_to)));
    }
    if !curve.dead_ranges.is_empty() {
        clauses.push(format!("{} it does next to nothing", listed(&curve.dead_ranges, beyond_or_between)));
    }
    let gaps = curve.points.chunk_by(|a, b| a.mean.is_some() == b.mean.is_some()).filter(|run| run[0].mean.is_none());
    let gaps: Vec<Interval> =
        gaps.map(|run| Interval { low: run[0].number, high: run[run.len() - 1].number }).collect();
    if !gaps.is_empty() && defined.len() > 1 {
        clauses.push(format!("{metric} is undefined {}", listed(&gaps, from_to)));
    }
    if let Some(band) = curve.usable_band {
        let band = format!("{}..{}", short(band.low), short(band.high));
        clauses.push(match curve.usable.as_slice() {
            [] => format!("no value keeps the mean in {band}"),
            ranges => format!("the mean is in {band} for {param} {}", listed(ranges, from_to)),
        });
    }
    clauses.join("; ") + "."
}

/// Which way the parameter moves the metric, given the points with the least and the greatest mean.
fn effect(curve: &Curve, lowest: &CurvePoint, highest: &CurvePoint) -> String {
    let Curve { param, metric, .. } = curve;
    let mean = |point: &CurvePoint| words::within(point.mean.unwrap_or_default(), curve.impact.unwrap_or_default());
    match curve.stretches.as_slice() {
        [] => format!(
            "{metric} is lowest with {param}={} ({}) and highest with {param}={} ({})",
            lowest.value,
            mean(lowest),
            highest.value,
            mean(highest)
        ),
        [only] if only.rising => format!("{param} raises {metric} from {} to {}", mean(lowest), mean(highest)),
        [_] => format!("{param} lowers {metric} from {} to {}", mean(highest), mean(lowest)),
        several => {
            let moves = several.iter().map(|part| {
                format!("{} until {}", if part.rising { "rises" } else { "falls" }, curve.swept.shown(part.high))
            });
            format!("{metric} is not monotonic in {param}: it {}", words::list(moves))
        }
    }
}

fn from_to(curve: &Curve, range: &Interval) -> String {
    let low = curve.swept.shown(range.low);
    let high = curve.swept.shown(range.high);
    if low == high { format!("at {low}") } else { format!("from {low} to {high}") }
}

fn beyond_or_between(curve: &Curve, range: &Interval) -> String {
    if range.high == curve.swept.spec.max {
        format!("above {}", curve.swept.shown(range.low))
    } else if range.low == curve.swept.spec.min {
        format!("below {}", curve.swept.shown(range.high))
    } else {
        from_to(curve, range)
    }
}
