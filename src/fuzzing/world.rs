//! Designs and states, on a small landscape that needs no file.

use std::sync::Arc;

use pcgkit_core::{Terrain, TerrainType};
use pcgkit_world::{Design, Maps, Origin, Society, State, World};

use super::text_of;
use crate::Result;
use crate::commands::populate::report as populate;
use crate::report::csv;

const SIDE: usize = 12;
/// A larger world only takes longer.
const MOST_SETTLEMENTS: usize = 40;
const MOST_CHARACTERS: usize = 200;
const MOST_TRIES: usize = 50;

/// The design under which the seeds of [`states`] were saved.
const DESIGN: &str = r#"
[districts.Fishing]
needs = ["food"]
produces = [{ resource = "food", multiplier = 2, function = "distance_open", of = "water", min = 30, max = 900 }]
relations = ["Trade"]

[districts.Military]
needs = ["food"]
produces = [{ resource = "manpower" }]
relations = ["Raid"]

[relations]
Trade = { preferred_distance = 600, max_distance = 1000, attitude_required = "not negative" }
Raid = { out = ["manpower"], preferred_distance = 250, max_distance = 400, attitude_effect = "negative" }

[prototypes]
Town = { count = 1, characters = 3, social_type = "master", territory = 400 }
Camp = { count = 2, characters = 2, social_type = "slave", districts = { required = ["Military"] } }

[simulation]
polls = 2
offspring = 3
"#;

fn maps_for(design: &Design) -> Result<Arc<Maps>> {
    let types = ["water", "grass", "rock"].map(|name| TerrainType::new(name, [99; 3]));
    let heights = (0..SIDE * SIDE).map(|cell| (cell % SIDE * 10) as f32).collect();
    let places = (0..SIDE * SIDE).map(|cell| (cell % SIDE * types.len() / SIDE) as u8).collect();
    Ok(Arc::new(Maps::new(Arc::new(Terrain::new(SIDE, 100.0, heights, types.into(), places)?), design)?))
}

pub(super) fn designs(input: &[u8]) -> Result<()> {
    let design = Design::parse("design.toml", text_of(input)?)?;
    for spec in design.specs() {
        assert_eq!(spec.validate(), Ok(()));
    }
    let maps = maps_for(&design)?;
    let prototypes = design.prototypes.iter();
    if prototypes.clone().map(|prototype| prototype.count).sum::<usize>() > MOST_SETTLEMENTS
        || prototypes.map(|prototype| prototype.count * prototype.characters).sum::<usize>() > MOST_CHARACTERS
        || design.search.polls.max(design.search.offspring) > MOST_TRIES
    {
        return Ok(());
    }
    simulate_and_report(World::new(Arc::new(design), maps, 0))
}

pub(super) fn states(input: &[u8]) -> Result<()> {
    let state = State::parse(text_of(input)?)?;
    let design = Arc::new(Design::parse("design.toml", DESIGN)?);
    let (world, _) = World::resume(&state, design.clone(), maps_for(&design)?)?;
    simulate_and_report(world)
}

/// Simulates a generation and reports. What is then saved must resume.
fn simulate_and_report(mut world: World) -> Result<()> {
    world.run(1);
    let saved = State::parse(&world.state(Origin::default()).to_json());
    let resumed = saved.and_then(|saved| World::resume(&saved, world.design().clone(), world.maps().clone()));
    assert_eq!(resumed.map(|(again, _)| again.settlements().len()), Ok(world.settlements().len()));
    let society = Society::new(&world)?;
    let report = populate::report(world, society, Origin::default(), &[], false)?;
    for (_, draw) in &report.figures {
        draw(report.page);
    }
    for (_, table) in &report.tables {
        csv::write(table, &mut std::io::sink())?;
    }
    Ok(())
}
