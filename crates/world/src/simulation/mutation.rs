//! How offspring differ from their parent. The thesis gives only the odds for relations.

use pcgkit_core::Rng;

use super::spacing::Surroundings;
use crate::{Plan, Point, Relation, Set, World};

const MOVE_CHANCE: f64 = 0.5;
const DISTRICT_CHANCE: f64 = 0.2;
const RELATION_CHANCE: f64 = 1.0 / 6.0;
pub(super) const MOST_RELATION_CHANGES: usize = 3;
/// How often a new partner is looked for in the whole world, so that far settlements can draw together.
const FAR_PARTNER_CHANCE: f64 = 0.2;

/// How a list of districts or of relations changes.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Add,
    Remove,
    Replace,
}

impl Change {
    fn draw(rng: &mut Rng) -> Self {
        [Self::Add, Self::Remove, Self::Replace][rng.index(3)]
    }
}

impl World {
    /// The furthest that an offspring can lie from the settlement at `index`.
    pub(super) fn reach_of(&self, index: usize) -> f64 {
        let settlement = &self.settlements[index];
        if settlement.pinned {
            0.0
        } else if self.maps.is_legal(settlement.plan.position) {
            self.design.search.reach
        } else {
            f64::INFINITY
        }
    }

    /// The districts that a prototype requires, or else one that it permits.
    pub(super) fn first_districts(&self, index: usize, rng: &mut Rng) -> Set {
        let rules = &self.prototype_of(index).districts;
        if rules.required.is_empty() { rules.permitted.draw(rng).into_iter().collect() } else { rules.required }
    }

    /// Tries to change one or more of position, districts and relations. The settlement must be free in one of them.
    pub(super) fn mutate(&self, index: usize, plan: &mut Plan, near: &Surroundings, rng: &mut Rng) {
        let settlement = &self.settlements[index];
        let mut moves = false;
        let mut changes_districts = false;
        let mut changes_relations = false;
        while !(moves || changes_districts || changes_relations) {
            // One draw decides all three, with sixteen bits for each.
            let bits = rng.next_u64();
            let chance = |field: u32, chance: f64| f64::from((bits >> (16 * field)) as u16) < chance * 65_536.0;
            moves = !settlement.pinned && chance(0, MOVE_CHANCE);
            changes_districts = !settlement.locked && chance(1, DISTRICT_CHANCE);
            changes_relations = !settlement.locked && chance(2, RELATION_CHANCE);
        }
        if moves {
            plan.position = self.moved(plan.position, rng);
        }
        if changes_districts {
            plan.districts = self.changed_districts(plan.districts, rng);
        }
        if changes_relations {
            for _ in 0..=rng.index(MOST_RELATION_CHANGES) {
                let change = Change::draw(rng);
                if change != Change::Add && !plan.relations.is_empty() {
                    plan.relations.remove(rng.index(plan.relations.len()));
                }
                if change != Change::Remove {
                    self.add_relation(index, plan, near, rng);
                }
            }
        }
    }

    /// A legal point within reach, more often near than far, or else `from`.
    fn moved(&self, from: Point, rng: &mut Rng) -> Point {
        let (x, y) = loop {
            let bits = rng.next_u64();
            let [x, y] = [bits as i32, (bits >> 32) as i32].map(|half| f64::from(half) / 2_147_483_648.0);
            if x * x + y * y < 1.0 {
                break (x, y);
            }
        };
        let step = self.design.search.reach * (x * x + y * y).powi(2);
        let to = Point { x: from.x + step * x, y: from.y + step * y };
        if self.maps.is_legal(to) {
            to
        } else if self.maps.is_legal(from) {
            from
        } else {
            // An edit has left it stranded, perhaps out of reach of any land.
            let polls = (0..self.design.search.polls).map(|_| self.maps.draw_legal(rng));
            polls.min_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap_or(from)
        }
    }

    /// One district more, one fewer, or one in place of another.
    fn changed_districts(&self, held: Set, rng: &mut Rng) -> Set {
        let change = Change::draw(rng);
        let others = Set::all(self.design.districts.len()) - held;
        let mut districts = held;
        if change != Change::Remove
            && let Some(added) = others.draw(rng)
        {
            districts = districts.with(added);
        }
        if change != Change::Add
            && let Some(removed) = held.draw(rng)
        {
            districts = districts.without(removed);
        }
        if districts.is_empty() { held } else { districts }
    }

    /// Starts a random relation that the plan's districts allow, if attitudes let it.
    pub(super) fn add_relation(&self, index: usize, plan: &mut Plan, near: &Surroundings, rng: &mut Rng) {
        let allowed = plan.districts.iter().map(|district| self.design.districts[district].relations);
        let Some(kind) = allowed.fold(Set::default(), |all, more| all | more).draw(rng) else { return };
        let target = if near.partners.is_empty() || rng.chance(FAR_PARTNER_CHANCE) {
            rng.index(self.settlements.len())
        } else {
            near.partners[rng.index(near.partners.len())]
        };
        let relation = Relation { kind, target };
        if self.obstacle(index, plan, relation).is_none() {
            self.start(plan, relation);
        }
    }
}
