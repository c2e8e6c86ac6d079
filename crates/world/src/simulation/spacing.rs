//! The spacing term of appendix 3.
//!
//! The appendix compares every offspring with every settlement. Here one pass per step keeps the few that an offspring
//! could come near, with the same result.

use crate::{Point, Prototype, SocialType, World};

/// The distance that a settlement of the prototype `own` wants to keep from one of `other`.
pub(crate) fn room_between(own: &Prototype, other: &Prototype) -> f64 {
    match (own.social_type, other.social_type) {
        (SocialType::Master, SocialType::Slave) => 0.0,
        (SocialType::Master, SocialType::Master) => own.territory + other.territory,
        (SocialType::Slave, SocialType::Master) => other.territory_min,
        _ => own.spacing,
    }
}

/// A distance around a point.
struct Circle {
    centre: Point,
    inverse_square: f64,
}

impl Circle {
    fn new(centre: Point, radius: f64) -> Self {
        Self { centre, inverse_square: radius.powi(-2) }
    }

    /// The least distance from `point` to any centre, each in its own radii.
    fn nearest(circles: &[Self], point: Point) -> f64 {
        let squares = circles.iter().map(|circle| circle.centre.squared_distance(point) * circle.inverse_square);
        squares.fold(f64::INFINITY, |least, square| if square < least { square } else { least }).sqrt()
    }
}

/// The room to keep from the settlements of one prototype.
struct Room {
    wanted: f64,
    /// The squared distance beyond which such a settlement cannot matter.
    horizon_square: f64,
}

/// The other settlements, as far as they matter to one that stays within some reach of a point.
#[derive(Default)]
pub(crate) struct Surroundings {
    to_keep_out_of: Vec<Circle>,
    territories: Vec<Circle>,
    /// Those near enough for some kind of relation.
    pub partners: Vec<usize>,
    /// One for each prototype.
    rooms: Vec<Room>,
    /// The indices of those that may matter.
    shortlist: Vec<usize>,
}

impl Surroundings {
    pub fn gather(&mut self, world: &World, index: usize, around: Point, reach: f64) {
        let own = world.prototype_of(index);
        let prototypes = &world.design.prototypes;
        let is_its_master =
            |other: &Prototype| own.social_type == SocialType::Slave && other.social_type == SocialType::Master;
        self.rooms.clear();
        for other in prototypes {
            let wanted = room_between(own, other);
            let horizon = if is_its_master(other) {
                f64::INFINITY
            } else if wanted == 0.0 {
                0.0
            } else {
                wanted + reach
            };
            self.rooms.push(Room { wanted, horizon_square: horizon.powi(2) });
        }
        let range = world.design.relations.iter().map(|kind| kind.max_distance).fold(0.0, f64::max);
        self.partners.resize(world.settlements.len(), 0);
        self.shortlist.resize(world.settlements.len(), 0);
        let partners = &mut self.partners[..];
        let shortlist = &mut self.shortlist[..];
        let rooms = &self.rooms[..];
        let mut in_range = 0;
        let mut listed = 0;
        // Each index is written either way and counted if near, since those branches could not be predicted.
        for (other_index, other) in
            world.settlements.iter().enumerate().filter(|&(other_index, _)| other_index != index)
        {
            let square = other.plan.position.squared_distance(around);
            partners[in_range] = other_index;
            shortlist[listed] = other_index;
            in_range += usize::from(square <= range * range);
            listed += usize::from(square < rooms[other.prototype].horizon_square);
        }
        self.partners.truncate(in_range);

        self.to_keep_out_of.clear();
        self.territories.clear();
        // No point within reach is further from a master than this many times its territory.
        let mut worst_ratio = f64::INFINITY;
        for other in self.shortlist[..listed].iter().map(|&other_index| &world.settlements[other_index]) {
            let centre = other.plan.position;
            let prototype = &prototypes[other.prototype];
            let square = centre.squared_distance(around);
            let room = self.rooms[other.prototype].wanted;
            if square < (room + reach).powi(2) && room > 0.0 {
                self.to_keep_out_of.push(Circle::new(centre, room));
            }
            if is_its_master(prototype) && square <= (worst_ratio * prototype.territory + reach).powi(2) {
                worst_ratio = worst_ratio.min((square.sqrt() + reach) / prototype.territory);
                self.territories.push(Circle::new(centre, prototype.territory));
            }
        }
    }

    /// The worst ratio of a distance to the room wanted, up to 1, less a slave's distance from the nearest territory.
    pub fn fitness(&self, position: Point) -> f64 {
        let room = Circle::nearest(&self.to_keep_out_of, position).min(1.0);
        if self.territories.is_empty() {
            return room;
        }
        room - (Circle::nearest(&self.territories, position) - 1.0).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use pcgkit_core::Rng;

    use super::*;
    use crate::fixtures::{DESIGN, world_of};

    /// Appendix 3, with no settlement left out.
    fn plain(world: &World, index: usize, position: Point) -> f64 {
        let own = world.prototype_of(index);
        let mut result = 1.0_f64;
        let mut penalty = None::<f64>;
        for other_index in (0..world.settlements.len()).filter(|&other_index| other_index != index) {
            let other = world.prototype_of(other_index);
            let distance = world.settlements[other_index].plan.position.distance(position);
            let mut least = own.spacing;
            if own.social_type == SocialType::Master && other.social_type == SocialType::Slave {
                least = 0.0;
            } else if own.social_type == SocialType::Master && other.social_type == SocialType::Master {
                least = own.territory + other.territory;
            } else if own.social_type == SocialType::Slave && other.social_type == SocialType::Master {
                least = other.territory_min;
                let outside = if distance > other.territory { distance / other.territory - 1.0 } else { 0.0 };
                penalty = Some(penalty.map_or(outside, |best| best.min(outside)));
            }
            if distance < least {
                result = result.min(distance / least);
            }
        }
        result - penalty.unwrap_or(0.0)
    }

    #[test]
    fn equals_the_appendix_everywhere_within_reach() {
        let design = format!("{DESIGN}[prototypes.Fort]\ncount = 3\nsocial_type = 'master'\nterritory = 90");
        let mut rng = Rng::new(1);
        let mut near = Surroundings::default();
        for world in (0..5).map(|seed| world_of(&design, seed)) {
            for index in (0..world.settlements.len()).cycle().take(500) {
                let around = world.maps.draw_legal(&mut rng);
                let reach = rng.uniform(0.0, 500.0);
                near.gather(&world, index, around, reach);
                let (sin, cos) = rng.uniform(0.0, 7.0).sin_cos();
                let position = Point { x: around.x + reach * cos, y: around.y + reach * sin };
                assert!((near.fitness(position) - plain(&world, index, position)).abs() < 1e-12);
            }
        }
    }
}
