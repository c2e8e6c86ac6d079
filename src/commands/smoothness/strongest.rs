//! Choosing the curves to show where there are too many.

use pcgkit_stats::summary::Summary;
use rustc_hash::FxHashMap;

use super::method::Curve;

/// All the curves if they keep within both limits, or else the strongest up to half of each, in their own order.
pub(super) fn strongest(curves: &[Curve], most_curves: usize, most_params: usize) -> Vec<&Curve> {
    if curves.len() <= most_curves && curves.chunk_by(|a, b| a.param == b.param).count() <= most_params {
        return curves.iter().collect();
    }
    let strengths = strengths(curves);
    let mut ranked: Vec<usize> = (0..curves.len()).collect();
    ranked.sort_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
    if curves.iter().any(|curve| curve.has_effect) {
        ranked.retain(|&index| curves[index].has_effect);
    }
    let mut params: Vec<&str> = Vec::new();
    let mut chosen = Vec::new();
    for index in ranked {
        let param = curves[index].param.as_str();
        if !params.contains(&param) && params.len() < most_params / 2 {
            params.push(param);
        }
        if params.contains(&param) && chosen.len() < most_curves / 2 {
            chosen.push(index);
        }
    }
    chosen.sort_unstable();
    chosen.into_iter().map(|index| &curves[index]).collect()
}

/// Each curve's impact without units: as a share of its metric's greatest impact and its noise together.
fn strengths(curves: &[Curve]) -> Vec<f64> {
    let mut greatest: FxHashMap<&str, f64> = FxHashMap::default();
    for curve in curves {
        let impact = greatest.entry(&curve.metric).or_default();
        *impact = impact.max(curve.impact.unwrap_or_default());
    }
    let strength = |curve: &Curve| {
        let sds: Vec<f64> = curve.points.iter().filter_map(|point| point.sd).collect();
        let whole = greatest[curve.metric.as_str()] + Summary::of(&sds).mean.max(0.0);
        if whole > 0.0 { curve.impact.unwrap_or_default() / whole } else { 0.0 }
    };
    curves.iter().map(strength).collect()
}
