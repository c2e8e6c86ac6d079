//! The outcomes that the thesis reports, over 100 seeds of each preset. `--nocapture` shows the figures.

use std::sync::Arc;

use pcgkit_world::{Design, Maps, Point, Settlement, SocialType, World, preset};
use rayon::prelude::*;

/// Seeds 0 to 99 of a preset, after its own number of generations.
fn worlds(name: &str, settings: &[(&str, &str)]) -> Vec<World> {
    let design = Design::parse(name, preset(name).unwrap()).unwrap();
    let design = Arc::new(design.with_settings(settings.iter().copied()).unwrap());
    let terrain = design.land.generate::<pcgkit_generators::Landscape>().unwrap();
    let maps = Arc::new(Maps::new(Arc::new(terrain), &design).unwrap());
    assert_eq!(maps.warnings(), [""; 0]);
    let run = |seed| {
        let mut world = World::new(Arc::clone(&design), Arc::clone(&maps), seed);
        world.run(design.search.generations);
        world
    };
    (0..100).into_par_iter().map(run).collect()
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// The settlements that have this district and no other.
fn only(world: &World, district: &str) -> usize {
    (0..world.settlements().len()).filter(|&index| world.districts_of(index).eq([district])).count()
}

/// Checks that the settlements of `prototype` lie nearer `layer` than legal land does, in nearly every world, and
/// returns their mean distance.
fn assert_drawn(worlds: &[World], prototype: &str, layer: &str) -> f64 {
    let design = worlds[0].design();
    let maps = worlds[0].maps();
    let layer_index = design.layers.iter().position(|named| named.name == layer).unwrap();
    let distance = |world: &World| {
        let own =
            world.settlements().iter().filter(|settlement| design.prototypes[settlement.prototype].name == prototype);
        mean(own.map(|settlement| maps.value(layer_index, settlement.plan.position)))
    };
    let chance = mean(maps.legal_points().map(|point| maps.value(layer_index, point)));
    let nearer = worlds.iter().filter(|world| distance(world) < chance).count();
    let found = mean(worlds.iter().map(distance));
    println!("{prototype} lie {found:.1} from {layer}, legal land {chance:.1}; nearer in {nearer} of 100 seeds");
    assert!(nearer >= 95);
    found
}

#[test]
fn without_prototypes_most_become_fishers() {
    let fishers: Vec<usize> = worlds("island", &[]).iter().map(|world| only(world, "Fishing")).collect();
    println!(
        "{} of 16 fish, and never under {}",
        mean(fishers.iter().map(|&n| n as f64)),
        fishers.iter().min().unwrap()
    );
    assert!(fishers.iter().all(|&count| count > 8));
    // The cause is the yield, not the island.
    let swapped = worlds("island", &[("multiplier_farming_food", "2.4")]);
    assert!(swapped.iter().all(|world| only(world, "Farming") > 8));
}

#[test]
fn with_prototypes_about_eight_fish_and_eight_farm() {
    let worlds = worlds("island-prototypes", &[]);
    for district in ["Fishing", "Farming"] {
        println!("{district}: {}", mean(worlds.iter().map(|world| only(world, district) as f64)));
        assert!(worlds.iter().all(|world| (7..=9).contains(&only(world, district))));
    }
}

#[test]
fn elves_lie_near_forests_and_dwarves_near_mountains() {
    let worlds = worlds("fantasy", &[]);
    assert_drawn(&worlds, "Elven", "forest");
    assert_drawn(&worlds, "Dwarven", "mountain");
}

#[test]
fn small_settlements_gather_in_their_masters_territory() {
    let shares = |world: &World| {
        let social_type = |settlement: &Settlement| world.design().prototypes[settlement.prototype].social_type;
        let of_type = |wanted| world.settlements().iter().filter(move |settlement| social_type(settlement) == wanted);
        let is_inside = |point: Point| {
            let radius = |master: &Settlement| world.design().prototypes[master.prototype].territory;
            f64::from(of_type(SocialType::Master).any(|master| master.plan.position.distance(point) <= radius(master)))
        };
        let slaves = mean(of_type(SocialType::Slave).map(|slave| is_inside(slave.plan.position)));
        (slaves, mean(world.maps().legal_points().step_by(97).map(is_inside)))
    };
    let (slaves, land): (Vec<f64>, Vec<f64>) = worlds("medieval", &[]).iter().map(shares).unzip();
    assert!(slaves.iter().zip(&land).all(|(slaves, land)| slaves > land));
    let slaves = mean(slaves);
    let land = mean(land);
    println!("territories hold {slaves:.3} of the slaves and {land:.3} of the legal land");
    assert!(slaves > 0.95 && land < 0.6);
}

#[test]
fn the_wild_west_converges_on_gold() {
    let placed = worlds("wild-west", &[("generations", "0")]);
    let worlds = worlds("wild-west", &[]);
    // Only miners yield by the gold. The others are drawn by relations, the lawbringers at second hand.
    let distances = ["Miners", "Town", "Bandits", "Lawbringers"].map(|name| assert_drawn(&worlds, name, "gold"));
    assert!(distances.is_sorted());
    let to_gold = |world: &World| {
        mean(world.settlements().iter().map(|settlement| world.maps().value(0, settlement.plan.position)))
    };
    let [placed, evolved] = [placed, worlds].map(|worlds| mean(worlds.iter().map(to_gold)));
    println!("all lie {placed:.1} from gold when placed, and {evolved:.1} at the end");
    assert!(evolved < placed);
}
