//! The inner loops on one core: making a cave, and each grid metric.

use std::hint::black_box;

use criterion::Criterion;
use pcgkit_core::{Generator, Metric, Params, Rng, Shared, TileGrid};
use pcgkit_generators::Cave;
use pcgkit_metrics::grid;

fn metric(criterion: &mut Criterion, caves: &[TileGrid], metric: &impl Metric<Input = TileGrid>) {
    let name = format!("{}/{}", metric.spec().name, caves[0].width());
    let mut caves = caves.iter().cycle();
    criterion.bench_function(&name, |bencher| {
        bencher.iter(|| caves.next().map(|cave| metric.measure(black_box(cave), &mut Shared::default())));
    });
}

fn main() -> pcgkit_core::Result<()> {
    let criterion = &mut Criterion::default().configure_from_args();
    for side in [40, 400] {
        let cave = Cave { width: side, height: side, ..Cave::defaults() };
        let mut seed = 0;
        criterion.bench_function(&format!("cave/{side}"), |bencher| {
            bencher.iter(|| {
                seed += 1;
                cave.generate(&mut Rng::new(seed))
            });
        });
        // Enough different caves that the branch predictor cannot learn them.
        let caves = (0..256).map(|seed| cave.generate(&mut Rng::new(seed))).collect::<pcgkit_core::Result<Vec<_>>>()?;
        metric(criterion, &caves, &grid::Density);
        metric(criterion, &caves, &grid::Openness);
        metric(criterion, &caves, &grid::Connectedness::default());
        metric(criterion, &caves, &grid::DeadEnds);
        metric(criterion, &caves, &grid::Jaggedness);
        metric(criterion, &caves, &grid::LongestPath::default());
        metric(criterion, &caves, &grid::Symmetry);
        metric(criterion, &caves, &grid::Entropy);
    }
    criterion.final_summary();
    Ok(())
}
