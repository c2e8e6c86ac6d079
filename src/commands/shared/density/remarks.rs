//! Warnings about density estimates.

use pcgkit_core::words;
use pcgkit_stats::kde::{Note, Variable};

use super::DensityEstimate;
use crate::MetricSpec;
use crate::commands::shared::sets::{Remarks, Set};

impl Remarks {
    /// Adds what there is to say of an estimate in those of the set's metrics that `axes` lists.
    pub fn add(&mut self, estimate: &DensityEstimate, set: &Set, metrics: &[MetricSpec], axes: &[usize]) {
        let name = |axis: usize| &metrics[axes[axis]].name;
        for note in &estimate.notes {
            let text = match *note {
                Note::Collinear => format!(
                    "{} and {} lie on one line; the bandwidth is regularised, so their area means little",
                    name(0),
                    name(1)
                ),
                Note::NoInterquartileRange(axis) => {
                    format!(
                        "{} has no interquartile range, so its bandwidth rests on the standard deviation",
                        name(axis)
                    )
                }
                Note::Heaped(axis) => format!(
                    "{} has one value in many rows, so its bandwidth rests on the standard deviation",
                    name(axis)
                ),
                Note::Stepped(axis, step) => {
                    format!(
                        "{} moves in steps of {}, so its bandwidth is raised to half a step",
                        name(axis),
                        words::short(step)
                    )
                }
                Note::Widened(axis, _) => format!(
                    "the bandwidth of {} is widened to what the grid can resolve; far outliers or many equal values cause that",
                    name(axis)
                ),
            };
            self.say(text, set);
        }
    }

    /// Says which metrics have one value only, and so no variable.
    pub fn add_constant(&mut self, set: &Set, metrics: &[MetricSpec], variables: &[Option<Variable>]) {
        let among = if set.size.n_undefined > 0 { " in the complete rows" } else { "" };
        for metric in (0..metrics.len()).filter(|&metric| variables[metric].is_none()) {
            let name = &metrics[metric].name;
            let value = words::rounded(set.columns[metric][0], 6);
            self.say(format!("{name} is constant at {value}{among}, so it is drawn as a spike and has no volume"), set);
        }
    }

    /// Says so if equal rows have made contours coincide or vanish.
    pub fn add_collapsed(&mut self, estimate: &DensityEstimate, set: &Set) {
        let coincide = estimate.contours.windows(2).any(|pair| pair[0].level <= pair[1].level * (1.0 + 1e-9));
        if coincide || estimate.contours.iter().any(|contour| contour.outlines.is_empty()) {
            let text = "few or equal rows make some contours coincide or vanish; --contours mass keeps them apart";
            self.say(text.into(), set);
        }
    }
}
