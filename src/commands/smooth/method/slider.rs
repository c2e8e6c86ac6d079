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
    start: Knot,
    end: Knot,
    segment: usize,
}

/// A sampled value of the parameter, with its fitted mean and its position on the slider.
#[derive(Debug, Clone, Copy)]
struct Knot {
    position: f64,
    value: f64,
    mean: f64,
}

/// What the slider gives at one position.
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
        let fitted = profile.fitted(&runs);
        let mut pieces = Vec::<Piece>::new();
        let mut travel = 0.0;
        for run in &runs {
            let segment = pieces.last().map_or(0, |last| last.segment + 1);
            for point in *run.points.start()..*run.points.end() {
                let change = (fitted[point + 1] - fitted[point]).abs();
                if change > 0.0 {
                    let start = Knot { position: travel, value: profile.values[point], mean: fitted[point] };
                    let end =
                        Knot { position: travel + change, value: profile.values[point + 1], mean: fitted[point + 1] };
                    pieces.push(Piece { start, end, segment });
                    travel += change;
                }
            }
        }
        if pieces.is_empty() {
            return None;
        }
        for piece in &mut pieces {
            piece.start.position /= travel;
            piece.end.position /= travel;
        }
        Some(Self { spec: profile.spec.clone(), pieces })
    }

    pub fn at(&self, position: f64) -> Stop {
        let index = self.pieces.partition_point(|piece| piece.end.position < position).min(self.pieces.len() - 1);
        let Piece { start, end, segment } = self.pieces[index];
        let part = if position >= end.position {
            1.0
        } else {
            ((position - start.position) / (end.position - start.position)).max(0.0)
        };
        let between = |from: f64, to: f64| (1.0 - part) * from + part * to;
        let spec = &self.spec;
        let value = spec.tidy(spec.at(between(spec.position(start.value), spec.position(end.value))));
        Stop { value, expected: between(start.mean, end.mean), segment }
    }

    pub fn segments(&self) -> Vec<SliderSegment> {
        let describe = |pieces: &[Piece]| {
            let first = &pieces[0];
            let last = &pieces[pieces.len() - 1];
            SliderSegment {
                label: if first.end.mean > first.start.mean { "rising" } else { "falling" }.into(),
                positions: Interval { low: first.start.position, high: last.end.position },
                values: Interval { low: first.start.value, high: last.end.value },
                metric_from: first.start.mean,
                metric_to: last.end.mean,
            }
        };
        self.pieces.chunk_by(|a, b| a.segment == b.segment).map(describe).collect()
    }
}
