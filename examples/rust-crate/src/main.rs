//! A generator, a kind of content and a metric of your own, with all of pcgkit's commands around them.

use std::process::ExitCode;

use pcgkit::{App, Artifact, Export, Generator, Metric, MetricSpec, Params, Picture, Result, Rng, Shared};

const TALLEST: usize = 24;

/// The storeys of each house in a street.
struct Skyline(Vec<usize>);

impl Artifact for Skyline {
    fn picture(&self) -> Option<Picture> {
        let colour = |x: usize, y| if TALLEST - y <= self.0[x] { [43, 45, 56] } else { [255, 214, 165] };
        Some(Picture::from_fn(self.0.len(), TALLEST, colour))
    }

    fn export(&self) -> Option<Export> {
        Some(Export::new("json", format!("{:?}\n", self.0)))
    }
}

/// Houses that tend to be as tall as their neighbours.
#[derive(Params)]
struct Street {
    /// Chance that a house ignores its neighbour's height.
    #[param(min = 0.0, max = 1.0, default = 0.3)]
    whim: f64,
    /// How many houses there are.
    #[param(min = 2, max = 200, default = 40, fixed)]
    houses: usize,
}

impl Generator for Street {
    type Output = Skyline;

    fn generate(&self, rng: &mut Rng) -> Result<Skyline> {
        let mut storeys = 0;
        let house = |_| {
            if storeys == 0 || rng.chance(self.whim) {
                storeys = 1 + (rng.unit() * TALLEST as f64) as usize;
            }
            storeys
        };
        Ok(Skyline((0..self.houses).map(house).collect()))
    }
}

#[derive(Clone)]
struct Roughness;

impl Metric for Roughness {
    type Input = Skyline;

    fn spec(&self) -> MetricSpec {
        MetricSpec::new("roughness", "The mean difference in storeys between neighbours.").at_least(0.0)
    }

    fn measure(&self, Skyline(houses): &Skyline, _: &mut Shared) -> Result<Option<f64>> {
        let total: usize = houses.windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum();
        Ok(Some(total as f64 / (houses.len() - 1) as f64))
    }
}

fn main() -> ExitCode {
    App::builtin().generator::<Street>("street").metric(Roughness).run()
}
