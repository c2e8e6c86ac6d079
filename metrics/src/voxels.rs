//! Metrics of voxels. A voxel has six neighbours.

use std::rc::Rc;

use pcgkit::{Legend, Metric, MetricSpec, Result, Shared, Voxels};

use crate::gauge::Gauge;
use crate::share;

/// The metrics of [`Voxels`] that can be listed.
pub fn metrics() -> Vec<Gauge<Voxels>> {
    let amount = |name, definition| MetricSpec::new(name, definition).at_least(0.0);
    vec![
        Gauge::new(amount("density", "Share of the voxels that are solid.").at_most(1.0), |voxels, _| {
            share(count_tagged(voxels, Legend::SOLID), voxels.values().len())
        }),
        Gauge::new(amount("regions", "Number of connected open regions."), |voxels, shared| {
            Some(open_regions(voxels, shared).0.len() as f64)
        }),
        Gauge::new(
            amount("connectedness", "Share of the open voxels in the largest region.").at_most(1.0),
            |voxels, shared| {
                let sizes = &open_regions(voxels, shared).0;
                share(*sizes.iter().max()?, sizes.iter().sum())
            },
        ),
        Gauge::new(amount("pieces", "Number of connected solid pieces.").on_request(), |voxels, _| {
            Some(region_sizes(voxels, true).len() as f64)
        }),
    ]
}

struct OpenRegions(Vec<usize>);

fn open_regions(voxels: &Voxels, shared: &mut Shared) -> Rc<OpenRegions> {
    shared.get_or_compute(|_| OpenRegions(region_sizes(voxels, false)))
}

fn region_sizes(voxels: &Voxels, of_solid: bool) -> Vec<usize> {
    let is_solid = voxels.values_tagged(Legend::SOLID);
    let inside: Vec<bool> = voxels.values().iter().map(|&value| is_solid[usize::from(value)] == of_solid).collect();
    crate::regions::sizes(voxels.size(), &inside)
}

fn count_tagged(voxels: &Voxels, tag: &str) -> usize {
    let has_tag = voxels.values_tagged(tag);
    voxels.values().iter().filter(|&&value| has_tag[usize::from(value)]).count()
}

/// The metrics `count:TAG`, where a number stands for the voxels of that value.
#[derive(Debug, Clone)]
pub struct VoxelCount {
    name: String,
    /// In lower case.
    pub tag: String,
}

impl VoxelCount {
    /// The metric of this name, if that is `count:` and a tag.
    pub fn named(name: &str) -> Option<Self> {
        Some(Self { name: name.into(), tag: crate::grid::TagCount::named(name)?.tag().into() })
    }
}

impl Metric for VoxelCount {
    type Input = Voxels;

    fn spec(&self) -> MetricSpec {
        MetricSpec::new(&self.name, format!("Number of voxels that are `{}`.", self.tag)).at_least(0.0).on_request()
    }

    fn measure(&self, voxels: &Voxels, _: &mut Shared) -> Result<Option<f64>> {
        Ok(Some(count_tagged(voxels, &self.tag) as f64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gauge::assert_readings;

    #[test]
    fn voxels_that_share_only_an_edge_are_apart_and_a_legend_says_what_is_solid() {
        let voxels = Voxels::new([2, 1, 3], vec![0, 1, 2, 0, 2, 0]).unwrap();
        let expected = [("density", 0.5), ("regions", 2.0), ("connectedness", 2.0 / 3.0), ("pieces", 2.0)];
        assert_readings(&metrics(), &voxels, &expected.map(|(name, value)| (name, Some(value))));
        let flooded = voxels.with_legend(Legend::default().with('1', &["solid"]).with('2', &["water"]).into());
        assert_readings(&metrics(), &flooded, &[("density", Some(1.0 / 6.0)), ("regions", Some(1.0))]);
        assert_eq!(["water", "2", "0", "lava"].map(|tag| count_tagged(&flooded, tag)), [2, 2, 3, 0]);
    }
}
