//! The kernel, the rules that choose it, and the safeguards around them.

use super::{Note, Variable, plugin, sheather_jones};

/// Variables that correlate more strongly than this lie on one line.
const COLLINEAR: f64 = 0.9995;
/// The correlation of the kernel for such variables.
const ALONG_LINE: f64 = 0.99;

/// How the bandwidth is chosen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rule {
    /// From the data's own curvature: Sheather and Jones in one dimension, Duong and Hazelton in two.
    Plugin,
    /// The factor n^(-1/(d + 4)).
    Scott,
    /// The factor (n (d + 2) / 4)^(-1/(d + 4)), as in SciPy. In two dimensions it equals Scott's.
    Silverman,
    /// The kernel's covariance is the sample's times the square of this number.
    Factor(f64),
}

/// A Gaussian kernel. In one dimension only the first standard deviation counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Kernel {
    /// The standard deviation along each variable.
    pub sd: [f64; 2],
    /// The correlation between the two.
    pub correlation: f64,
}

impl Kernel {
    /// The kernel of one dimension.
    pub fn on_line(sd: f64) -> Self {
        Self { sd: [sd, 1.0], correlation: 0.0 }
    }

    /// The kernel whose covariance matrix holds these entries.
    pub fn from_covariance(xx: f64, xy: f64, yy: f64) -> Self {
        Self { sd: [xx.sqrt(), yy.sqrt()], correlation: xy / (xx * yy).sqrt() }
    }

    /// The bandwidth matrix H in so many dimensions.
    pub fn covariance(&self, dimensions: usize) -> Vec<Vec<f64>> {
        let entry = |i: usize, j: usize| self.sd[i] * self.sd[j] * if i == j { 1.0 } else { self.correlation };
        (0..dimensions).map(|i| (0..dimensions).map(|j| entry(i, j)).collect()).collect()
    }

    /// The standard deviation along one variable while the other is held still.
    pub(super) fn conditional_sd(&self, axis: usize) -> f64 {
        self.sd[axis] * (1.0 - self.correlation * self.correlation).sqrt()
    }

    /// Raises one standard deviation and keeps the covariance, which is to add noise along that axis.
    pub(super) fn widen(&mut self, axis: usize, sd: f64) {
        self.correlation *= self.sd[axis] / sd;
        self.sd[axis] = sd;
    }
}

/// The rule's kernel, mended where the data would make it degenerate.
pub fn choose(variables: &[&Variable], rule: Rule, notes: &mut Vec<Note>) -> Kernel {
    let rows = variables[0].values.len() as f64;
    let dimensions = variables.len() as f64;
    let scott = rows.powf(-1.0 / (dimensions + 4.0));
    let factor = match rule {
        Rule::Plugin | Rule::Scott => scott,
        Rule::Silverman => scott * ((dimensions + 2.0) / 4.0).powf(-1.0 / (dimensions + 4.0)),
        Rule::Factor(factor) => factor,
    };
    let mut factor_on_line =
        |variable| if rule == Rule::Plugin { sheather_jones::factor(variable, notes) } else { factor };
    let mut kernel = if let [x, y] = *variables {
        let correlation = x.correlation(y);
        if correlation.abs() > COLLINEAR {
            let factor = factor_on_line(x);
            notes.push(Note::Collinear);
            Kernel { sd: [factor * x.sd, factor * y.sd], correlation: ALONG_LINE.copysign(correlation) }
        } else if rule == Rule::Plugin {
            plugin::kernel(x, y, correlation)
        } else {
            Kernel { sd: [factor * x.sd, factor * y.sd], correlation }
        }
    } else {
        Kernel::on_line(factor_on_line(variables[0]) * variables[0].sd)
    };
    // A factor is the user's own choice, spikes and all.
    if matches!(rule, Rule::Factor(_)) {
        return kernel;
    }
    for (axis, variable) in variables.iter().enumerate() {
        if let Some(step) = variable.step
            && kernel.sd[axis] < step / 2.0
        {
            kernel.widen(axis, step / 2.0);
            notes.push(Note::Stepped(axis, step));
        }
    }
    kernel
}
