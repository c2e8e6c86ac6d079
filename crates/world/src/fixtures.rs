//! A small world whose numbers can be worked out by hand.

use std::sync::Arc;

use pcgkit_core::{Terrain, TerrainType};

use crate::{Design, Edit, Maps, Point, World};

pub const DESIGN: &str = r#"version = 1

[landscape]
forbidden = ["water"]

[districts.Fishing]
needs = ["food"]
produces = [{ resource = "food", multiplier = 2, function = "distance_open", of = "water", min = 30, max = 150 }]
relations = ["Trade"]

[districts.Mining]
needs = ["food"]
produces = [{ resource = "metals", multiplier = 3, function = "distance_open", of = "rock", min = 0, max = 4000 }]
relations = ["Trade"]

[districts.Military]
needs = ["food", "metals"]
produces = [{ resource = "manpower", multiplier = 4 }]
relations = ["Raid"]

[relations.Trade]
verb = "trades with"
preferred_distance = 600
max_distance = 1000
attitude_required = "not negative"

[relations.Raid]
verb = "raids"
out = ["manpower"]
preferred_distance = 250
max_distance = 400
attitude_effect = "negative"

[prototypes.Town]
count = 4
social_type = "master"
territory = 400

[prototypes.Village]
count = 12
social_type = "slave"
districts = { forbidden = ["Military"], max = 1 }

[prototypes.Camp]
count = 5
districts = { required = ["Military"] }
relations = { required = ["Raid"], max = 2 }
"#;

pub fn landscape(side: usize, cell_size: f64, mut cell: impl FnMut(usize, usize) -> (f32, &'static str)) -> Terrain {
    const NAMES: [&str; 3] = ["water", "grass", "rock"];
    let (heights, names): (Vec<f32>, Vec<&str>) =
        (0..side * side).map(|index| cell(index % side, index / side)).unzip();
    let types = names.iter().map(|name| NAMES.iter().position(|known| known == name).unwrap() as u8).collect();
    Terrain::new(side, cell_size, heights, NAMES.map(|name| TerrainType::new(name, [99; 3])).to_vec(), types).unwrap()
}

/// Flat and 2000 wide, with water left of 200 and rock right of 1800.
pub fn coast() -> Terrain {
    landscape(100, 20.0, |x, _| match x {
        0..10 => (0.0, "water"),
        10..90 => (0.0, "grass"),
        _ => (0.0, "rock"),
    })
}

pub fn world_of(design: &str, seed: u64) -> World {
    let design = Design::parse("w.toml", design).unwrap();
    let maps = Maps::new(Arc::new(coast()), &design).unwrap();
    World::new(Arc::new(design), Arc::new(maps), seed)
}

/// A world of just these settlements, numbered from 0: prototype, districts, x and y. None has a relation.
pub fn arranged(settlements: &[(&str, &[&str], f64, f64)]) -> World {
    let mut world = world_of(&DESIGN.replace("count = ", "count = 0 #"), 0);
    for (id, &(prototype, districts, x, y)) in (0..).zip(settlements) {
        world.edit(&Edit::Add { prototype: prototype.into(), at: Some(Point { x, y }) }).unwrap();
        world.edit(&Edit::SetRelations { id, relations: Vec::new() }).unwrap();
        world.edit(&Edit::SetDistricts { id, districts: districts.iter().map(ToString::to_string).collect() }).unwrap();
    }
    world
}

pub fn relate(world: &mut World, id: u32, relations: &[(&str, u32)]) -> pcgkit_core::Result<Vec<String>> {
    let relations = relations.iter().map(|&(kind, target)| (kind.into(), target)).collect();
    world.edit(&Edit::SetRelations { id, relations })
}
