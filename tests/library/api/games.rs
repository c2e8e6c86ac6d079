//! Levels with entities and floors, and what games add to sources and results.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use pcgkit::analysis::{Hit, LostLevel, Overview};
use pcgkit::*;
use serde::Serialize;

fields! {
    Place { floor: usize, x: usize, y: usize }
    Entity { place: Place, tags: Vec<String>, to: Option<Place> }
    SourceOptions { game: Option<String>, define: Vec<(String, String)> }
    Hit { reason: Option<String> }
    Overview { lost: Vec<LostLevel> }
    LostLevel { id: String, seed: Option<u32>, reason: String }
}

functions! {
    Place::new => fn(usize, usize) -> Place;
    Place::on_floor => fn(Place, usize) -> Place;
    Entity::new => fn(Place, &[&str]) -> Entity;
    Entity::leading_to => fn(Entity, Place) -> Entity;
    Entity::has_tag => fn(&Entity, &str) -> bool;
    TileGrid::from_floors => fn(Vec<TileGrid>) -> Result<TileGrid>;
    TileGrid::with_entities => fn(TileGrid, Vec<Entity>) -> Result<TileGrid>;
    TileGrid::with_path => fn(TileGrid, Vec<Place>) -> TileGrid;
    TileGrid::with_marks => fn(TileGrid, Vec<Place>) -> TileGrid;
    TileGrid::floor_count => fn(&TileGrid) -> usize;
    TileGrid::entities => fn(&TileGrid) -> &[Entity];
    TileGrid::path => fn(&TileGrid) -> &[Place];
    TileGrid::marks => fn(&TileGrid) -> &[Place];
}

const _: fn(&TileGrid) -> Vec<&TileGrid> = |level| level.floors().collect();

#[allow(dead_code, reason = "it only has to compile")]
fn game_of<G: Generator>() -> Option<&'static str> {
    G::game()
}

implements! {
    [Debug + Clone + Send + Sync + Ord]: [Entity, Place];
    [Copy + Hash + Display]: [Place];
    [Debug + Clone + Serialize]: [LostLevel];
}
