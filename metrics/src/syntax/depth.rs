//! Mean depth and integration, for tiles and lines alike.
//!
//! These are equations 1 and 2 of Bıyık and Sürer. Their equation 1 prints the denominator
//! (k - 1)(k + 1). Like depthmapX, which made their tables, we use (k - 1)(k - 2).

use super::graph::Graph;
use super::search::{Reach, pivots, reach};
use super::workers::Workers;

/// The depth measures of each node of a graph. An undefined one is `None`.
#[derive(Debug, Clone)]
pub struct Depths {
    /// The mean number of steps to the other nodes in reach. Undefined if there are none.
    pub mean_depth: Vec<Option<f64>>,
    /// Hillier and Hanson's integration. Undefined where the mean depth is 1, since it is then infinite.
    pub integration: Vec<Option<f64>>,
    /// If the depths are estimates, the median standard error of mean depth, as a share of it.
    pub error: Option<f64>,
}

impl Depths {
    /// Measures each node against those within `radius` steps, or against its whole piece.
    pub fn new(graph: &Graph, radius: Option<u32>, workers: Workers) -> Self {
        Self::of(&reach(graph, radius.unwrap_or(u32::MAX), workers), None)
    }

    /// As [`Depths::new`], but estimated from so many origins in each piece that has more nodes than that.
    pub fn from_pivots(graph: &Graph, radius: Option<u32>, pivots: Option<usize>, workers: Workers) -> Self {
        match pivots.and_then(|pivots| pivots::estimate(graph, radius.unwrap_or(u32::MAX), pivots, workers)) {
            Some(estimate) => Self::of(&estimate.reach, Some(estimate.error)),
            None => Self::new(graph, radius, workers),
        }
    }

    fn of(reach: &[Reach], error: Option<f64>) -> Self {
        Self {
            error,
            mean_depth: reach.iter().map(mean_depth).collect(),
            integration: reach.iter().map(integration).collect(),
        }
    }

    /// Pearson's correlation of connectivity with integration, unless either is constant.
    pub fn intelligibility(&self, graph: &Graph) -> Option<f64> {
        let mut connectivities: Vec<f64> = Vec::new();
        let mut integrations = Vec::new();
        for (&connectivity, &integration) in graph.connectivity().iter().zip(&self.integration) {
            if let Some(integration) = integration {
                connectivities.push(connectivity.into());
                integrations.push(integration);
            }
        }
        correlation(&connectivities, &integrations)
    }
}

fn correlation(xs: &[f64], ys: &[f64]) -> Option<f64> {
    let is_constant = |values: &[f64]| values.iter().all(|&value| value == values[0]);
    if is_constant(xs) || is_constant(ys) {
        return None;
    }
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let moment = |first: &[f64], second: &[f64]| {
        let first_mean = mean(first);
        let second_mean = mean(second);
        first.iter().zip(second).map(|(a, b)| (a - first_mean) * (b - second_mean)).sum::<f64>()
    };
    Some((moment(xs, ys) / (moment(xs, xs) * moment(ys, ys)).sqrt()).clamp(-1.0, 1.0))
}

fn mean_depth(reach: &Reach) -> Option<f64> {
    if reach.others > 0 { Some(reach.total_depth as f64 / f64::from(reach.others)) } else { None }
}

fn integration(reach: &Reach) -> Option<f64> {
    let mean_depth = mean_depth(reach).filter(|&depth| depth > 1.0)?;
    let k = f64::from(reach.others + 1);
    let asymmetry = 2.0 * (mean_depth - 1.0) / (k - 2.0);
    let diamond = 2.0 * (k * (((k + 2.0) / 3.0).log2() - 1.0) + 1.0) / ((k - 1.0) * (k - 2.0));
    Some(diamond / asymmetry)
}
