//! Space Syntax against depthmapX, against its rules written plainly, and against maps worked out by eye.

mod advice;
mod depthmapx;
mod lines;
mod metrics;
mod tiles;

use pcgkit_core::{Rng, TileGrid};
use pcgkit_metrics::syntax::{Axial, Floor, LineMap, Visibility, Workers};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn data(file: &str) -> String {
    std::fs::read_to_string(format!("{}/../../tests/data/syntax/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn parse(text: &str) -> TileGrid {
    let rows: Vec<&[u8]> = text.split_whitespace().map(str::as_bytes).collect();
    TileGrid::from_fn(rows[0].len(), rows.len(), |x, y| rows[y][x] == b'#')
}

fn map(name: &str) -> TileGrid {
    parse(&data(&format!("{name}.txt")))
}

fn visibility(grid: &TileGrid, step: u32) -> Visibility {
    Visibility::new(&Floor::new(grid).unwrap(), step, "--step ", Workers::new(2)).unwrap()
}

fn axial(grid: &TileGrid, map: LineMap) -> Axial {
    Axial::new(&Floor::new(grid).unwrap(), map, Workers::new(2)).unwrap()
}

fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() }
}

/// Noise without a border, from an empty room to scattered holes.
fn noise(width: impl Strategy<Value = usize>, height: impl Strategy<Value = usize>) -> impl Strategy<Value = TileGrid> {
    (width, height, 0.0..0.75_f64, any::<u64>()).prop_map(|(width, height, root, seed)| {
        let mut rng = Rng::new(seed);
        TileGrid::from_fn(width, height, |_, _| rng.chance(root * root))
    })
}

#[track_caller]
fn assert_close(ours: Option<f64>, expected: Option<f64>, tolerance: f64) {
    let agree = ours.zip(expected).map_or(ours == expected, |(a, b)| (a - b).abs() <= tolerance * b.abs());
    assert!(agree, "{ours:?} is not {expected:?}");
}
