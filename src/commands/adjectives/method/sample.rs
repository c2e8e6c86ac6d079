//! Settings to label, spread evenly over parameter space.

use pcgkit_stats::sobol;

use super::space::readable;
use crate::Sampler;
use crate::sample::Plan;
use crate::source::Swept;

/// `count` rows of a Sobol' sequence. Its first rows fill space too, so one may stop labelling anywhere.
pub(crate) fn space_filling_plan(sampler: &Sampler, varied: &[Swept], count: usize) -> Plan {
    let seeds = sampler.seeds();
    let row = |row: usize| {
        let value = |(dimension, Swept { index, spec }): (usize, &Swept)| {
            (*index, readable(spec, spec.draw(sobol::coordinate(row, dimension, seeds.get(0)))))
        };
        (seeds.get(row as u64), sampler.source().values_with(varied.iter().enumerate().map(value)))
    };
    Plan::Rows((0..count).map(row).collect())
}
