//! The three stages of populating a world, each beside its target and the time that in het Veld's thesis reports.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use pcgkit::Result;
use pcgkit_generators::Landscape;
use pcgkit_world::{Design, Maps, Society, World, preset};

/// The milliseconds of the fastest of several runs.
fn fastest<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        1e3 * start.elapsed().as_secs_f64()
    };
    (0..runs).map(once).fold(f64::INFINITY, f64::min)
}

fn simulate(design: &Design, maps: &Arc<Maps>, seed: u64) -> World {
    let mut world = World::new(Arc::new(design.clone()), Arc::clone(maps), seed);
    world.run(50);
    world
}

/// The most memory that this process has held, where the system tells.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

fn main() -> Result<()> {
    let mut design = Design::parse("medieval", preset("medieval").unwrap_or_default())?;
    let maps = Arc::new(Maps::new(Arc::new(design.land.generate::<Landscape>()?), &design)?);
    println!("| Work | pcgkit | Target | Thesis |\n| --- | --- | --- | --- |");

    let mut crowded = design.clone();
    crowded.prototypes.iter_mut().for_each(|prototype| prototype.count *= 10);
    let over_seeds = |design| (0..10).map(|seed| fastest(5, || simulate(design, &maps, seed))).sum::<f64>() / 10.0;
    let (few, many) = (over_seeds(&design), over_seeds(&crowded));
    println!("| Placing 25 settlements and 50 generations | {few:.1} ms | 20 ms | under 2 s |");
    println!("| The same for 250, on the same land | {many:.0} ms, {:.1} times as long | 20 times | |", many / few);

    let world = simulate(&design, &maps, 0);
    let (time, count) = (fastest(20, || Society::new(&world)), Society::new(&world)?.len());
    println!("| {count} characters | {time:.2} ms | | under 1 s |");

    let mut populous = design.clone();
    populous.prototypes.iter_mut().for_each(|prototype| prototype.characters = 40_000);
    let chances = &mut populous.chances;
    (chances.intra_district, chances.inter_district, chances.inter_settlement) = (1.6e-4, 1e-4, 2.4e-5);
    let world = simulate(&populous, &maps, 0);
    let (time, society) = (fastest(3, || Society::new(&world)), Society::new(&world)?);
    let each = society.contact_count() as f64 / society.len() as f64;
    let memory = peak_megabytes().map_or(String::new(), |megabytes| format!(", {megabytes:.0} MB"));
    println!("| {} characters with {each:.1} relations each | {time:.0} ms{memory} | 5 s, 1 GB | |", society.len());

    let size = design.land.terrain.iter_mut().filter(|(setting, _)| setting.name == "size");
    size.for_each(|(_, value)| *value = "2048".into());
    let terrain = Arc::new(design.land.generate::<Landscape>()?);
    let time = fastest(5, || Maps::new(Arc::clone(&terrain), &design));
    let side = terrain.columns();
    println!("| Slope, dominance and three distance maps of {side} x {side} cells | {time:.0} ms | 1 s | 11 s |");
    Ok(())
}
