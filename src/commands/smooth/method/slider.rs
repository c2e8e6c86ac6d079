//! The inverse of a curve: each step of the parameter gets as much of the slider as it moves the metric.

use serde::Serialize;

use crate::commands::shared::sweep::Profile;
use crate::{Interval, ParamSpec};

#[derive(Debug, Clone)]
pub(super) struct Slider {
    spec: ParamSpec,
    /// End to end from position 0 to 1.
    pieces: Vec<Piece>,
}

/// The part of the slider between two sampled values.
#[derive(Debug, Clone)]
struct Piece {
    positions: [f64; 2],
    values: [f64; 2],
    means: [f64; 2],
    segment: usize,
}

pub(super) struct Stop {
    pub value: f64,
    pub expected: f64,
    pub segment: usize,
}

/// A part of the slider in which the metric moves one way.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SliderSegment {
    /// `rising` or `falling`.
    pub label: String,
    /// Its part of the slider.
    pub positions: Interval,
    /// The values of the parameter that it covers.
    pub values: Interval,
    /// The metric's mean at its start.
    pub metric_from: f64,
    /// The metric's mean at its end.
    pub metric_to: f64,
}

impl Slider {
    /// `None` if the metric does not move. Level parts and gaps get none of the slider.
    pub fn invert(profile: &Profile) -> Option<Self> {
        let runs = profile.runs();
        let (fitted, mut pieces, mut travel) = (profile.fitted(&runs), Vec::<Piece>::new(), 0.0);
        for run in &runs {
            let segment = pieces.last().map_or(0, |last| last.segment + 1);
            for point in *run.points.start()..*run.points.end() {
                let (values, means) =
                    ([profile.values[point], profile.values[point + 1]], [fitted[point], fitted[point + 1]]);
                let change = (means[1] - means[0]).abs();
                if change > 0.0 {
                    pieces.push(Piece { positions: [travel, travel + change], values, means, segment });
                    travel += change;
                }
            }
        }
        pieces.iter_mut().for_each(|piece| piece.positions = piece.positions.map(|position| position / travel));
        (!pieces.is_empty()).then(|| Self { spec: profile.spec.clone(), pieces })
    }

    pub fn at(&self, position: f64) -> Stop {
        let index = self.pieces.partition_point(|piece| piece.positions[1] < position).min(self.pieces.len() - 1);
        let Piece { positions: [start, end], values, means, segment } = self.pieces[index];
        let part = if position >= end { 1.0 } else { ((position - start) / (end - start)).max(0.0) };
        let between = |[from, to]: [f64; 2]| (1.0 - part) * from + part * to;
        let value = self.spec.tidy(self.spec.at(between(values.map(|value| self.spec.position(value)))));
        Stop { value, expected: between(means), segment }
    }

    pub fn segments(&self) -> Vec<SliderSegment> {
        let describe = |pieces: &[Piece]| {
            let (first, last) = (&pieces[0], &pieces[pieces.len() - 1]);
            SliderSegment {
                label: if first.means[1] > first.means[0] { "rising" } else { "falling" }.into(),
                positions: Interval { low: first.positions[0], high: last.positions[1] },
                values: Interval { low: first.values[0], high: last.values[1] },
                metric_from: first.means[0],
                metric_to: last.means[1],
            }
        };
        self.pieces.chunk_by(|a, b| a.segment == b.segment).map(describe).collect()
    }
}
