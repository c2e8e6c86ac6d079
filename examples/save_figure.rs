//! Runs `smoothness` on a generator of our own and saves its figure, with no command line:
//! `cargo run --release --example save_figure` writes `rocks.png`.

use pcgkit::commands::Command;
use pcgkit::{Generator, Params, Registry, Result, Rng, TileGrid};

/// Scattered rocks.
#[derive(Params)]
struct Rocks {
    /// Chance that a tile is rock.
    #[param(min = 0.0, max = 1.0, default = 0.3)]
    chance: f64,
}

impl Generator for Rocks {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        Ok(TileGrid::from_fn(32, 32, |_, _| rng.chance(self.chance)))
    }
}

fn main() -> Result<()> {
    let registry = Registry::builtin().generator::<Rocks>("rocks");
    let report = Command::new("smoothness")
        .source("rocks")
        .option("param", "chance=0..0.8")
        .option("metric", "connectedness")
        .option("steps", 17)
        .run(&registry)?;
    println!("{}", report.summary());
    report.figure("")?.save("rocks.png")
}
