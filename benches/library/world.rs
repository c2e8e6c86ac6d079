//! The settlements of the `medieval` preset, on land whose maps are ready.

use std::sync::Arc;

use pcgkit::Result;
use pcgkit_generators::Landscape;
use pcgkit_world::{Design, Maps, World, preset};

const SEEDS: u64 = 10;
const GENERATIONS: u32 = 50;

/// The mean over some seeds. More settlements share the same land.
pub fn settlements(scale: usize) -> Result<f64> {
    let mut design = Design::parse("medieval", preset("medieval").unwrap_or_default())?;
    let maps = Arc::new(Maps::new(Arc::new(design.land.generate::<Landscape>()?), &design)?);
    for prototype in &mut design.prototypes {
        prototype.count *= scale;
    }
    let simulate = |seed| {
        let mut world = World::new(Arc::new(design.clone()), Arc::clone(&maps), seed);
        world.run(GENERATIONS);
        world
    };
    Ok(crate::fastest(|| Ok((0..SEEDS).map(simulate).collect::<Vec<_>>()))? / SEEDS as f64)
}
