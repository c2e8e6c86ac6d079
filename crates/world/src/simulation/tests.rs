use super::*;
use crate::fixtures::{DESIGN, arranged, relate, world_of};
use crate::{Edit, Terms};

/// Relations that need, make and break each attitude, beside the usual two.
const DIPLOMACY: &str = r#"
[districts.Court]
needs = ["metals"]
produces = [{ resource = "manpower" }]
relations = ["*"]
[relations.Protect]
in = []
preferred_distance = 100
max_distance = 500
attitude_required = "neutral"
attitude_effect = "positive"
[relations.Tribute]
out = []
preferred_distance = 100
max_distance = 500
attitude_required = "positive"
[prototypes.Palace]
count = 4
districts = { required = ["Court"] }
relations = { required = ["Protect", "Tribute"] }
"#;

fn assert_terms(found: Terms, expected: [f64; 5]) {
    assert!(found.to_array().iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{found:?}");
}

#[test]
fn the_five_terms_equal_those_worked_by_hand() {
    let mut world = arranged(&[
        ("Town", &["Mining"], 1810.0, 1010.0),
        ("Village", &["Fishing"], 210.0, 1010.0),
        ("Village", &["Fishing", "Military"], 150.0, 1010.0),
        ("Camp", &["Military"], 1110.0, 1010.0),
    ]);
    relate(&mut world, 0, &[("Trade", 1)]).unwrap();
    relate(&mut world, 3, &[("Raid", 0), ("Raid", 1)]).unwrap();
    // It buys the village's 1 spare food, over 1600 where 1000 is the most.
    assert_terms(world.terms(0), [1.0, 1.0, 0.5, 1.0 - 0.15 * 600.0 / 400.0, 1.0]);
    // 60 from a neighbour where it wants 100, and four territories from its master.
    assert_terms(world.terms(1), [1.0, 0.6 - 3.0, 0.75, 1.0, 1.0]);
    // In the water, with just enough food, no metals, a forbidden district and one too many.
    assert_terms(world.terms(2), [0.0, 0.6 - (1660.0 / 400.0 - 1.0), 0.25, 1.0, 0.3]);
    // 3 metals and 1 food, from 700 and 900 away.
    assert_terms(world.terms(3), [1.0, 1.0, (1.0 - 0.5 / 3.0 + 0.5) / 2.0, 1.0 - 0.3 - 0.5, 1.0]);
    let weights = Terms::from_array([0.0, 0.0, 3.0, 0.0, 1.0]);
    assert_eq!(world.terms(0).weighted(weights), (3.0 * 0.5 + 1.0) / 4.0);
}

#[test]
fn a_settlement_without_needs_scores_a_half() {
    let world = world_of("[districts.Shrine]\n[prototypes.Hermit]\ncount = 1", 0);
    assert_terms(world.terms(0), [1.0, 1.0, 0.5, 1.0, 1.0]);
}

#[test]
fn a_settlements_own_step_never_lowers_its_fitness() {
    let mut space = Workspace::default();
    let mut gains = 0;
    for mut world in (0..20).map(|seed| world_of(&format!("{DESIGN}{DIPLOMACY}"), seed)) {
        world.edit(&Edit::Move { id: 5, to: Point { x: 10.0, y: 10.0 } }).unwrap();
        world.edit(&Edit::Lock { id: 6, locked: true }).unwrap();
        for generation in 1..=10 {
            world.generation = generation;
            for index in 0..world.settlements.len() {
                let fitness = |world: &World| world.terms(index).weighted(world.design.weights);
                let before = fitness(&world);
                world.evolve(index, &mut space);
                assert!(fitness(&world) >= before, "{} fell from {before}", fitness(&world));
                gains += usize::from(fitness(&world) > before);
            }
        }
    }
    assert!(gains > 1000, "{gains}");
}

#[test]
fn nobody_trades_with_their_raider() {
    let mut seen = [0; 4];
    for mut world in (0..20).map(|seed| world_of(&format!("{DESIGN}{DIPLOMACY}"), seed)) {
        for _ in 0..10 {
            let relations: Vec<_> = world.relations().collect();
            for &(holder, relation) in &relations {
                seen[relation.kind] += 1;
                let pair = [holder, relation.target];
                let mut beside =
                    relations.iter().filter(|(other, their)| pair.contains(other) && pair.contains(&their.target));
                // Kind 1 is the raid, the only one that accepts hostility.
                assert!(relation.kind == 1 || beside.all(|(_, their)| their.kind != 1));
            }
            world.run(1);
        }
    }
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}

#[test]
fn settlements_stay_on_legal_land_and_a_stranded_one_returns() {
    let mut world = world_of(&format!("{DESIGN}[simulation]\nreach = 50"), 1);
    world.edit(&Edit::Move { id: 3, to: Point { x: 0.0, y: 0.0 } }).unwrap();
    assert_eq!(world.terms(3).location, 0.0);
    world.run(20);
    assert!(world.settlements.iter().all(|settlement| settlement.plan.position.x >= 200.0));
}

#[test]
fn more_polls_and_more_generations_raise_fitness() {
    let mean = |polls: usize, generations| {
        let worlds = (0..10).map(|seed| world_of(&format!("{DESIGN}[simulation]\npolls = {polls}"), seed));
        let last = |mut world: World| {
            world.run(generations);
            world.history[generations as usize].mean
        };
        worlds.map(last).sum::<f64>() / 10.0
    };
    let once = mean(1, 0);
    let polled = mean(15, 0);
    let evolved = mean(15, 10);
    assert!(once + 0.03 < polled && polled + 0.03 < evolved, "{once} {polled} {evolved}");
}
