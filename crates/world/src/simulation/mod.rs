//! The evolutionary algorithm of section 3.3 and appendix 2.

mod attitudes;
mod fitness;
mod mutation;
mod resources;
mod spacing;

use std::mem::swap;

pub(crate) use fitness::Breaches;
pub use resources::Exchange;
pub(crate) use resources::Ledger;
pub(crate) use spacing::room_between;

use crate::streams::Stream;
use crate::{Plan, Point, Settlement, World};
use spacing::Surroundings;

/// Buffers that every step reuses.
#[derive(Default)]
pub(crate) struct Workspace {
    ledger: Ledger,
    near: Surroundings,
    parent: Plan,
    child: Plan,
    best: Plan,
}

impl World {
    /// Adds a settlement at the best of its polls. With `at`, only districts and relations are polled.
    pub(crate) fn found(&mut self, prototype: usize, at: Option<Point>, space: &mut Workspace) {
        let id = self.next_id;
        let index = self.settlements.len();
        self.next_id += 1;
        let name = format!("{} {id}", self.design.prototypes[prototype].name);
        self.settlements.push(Settlement { id, name, prototype, pinned: false, locked: false, plan: Plan::default() });
        let mut rng = Stream::Placement { id }.rng(self.seed);
        let mut best = Plan::default();
        let mut best_fitness = f64::NEG_INFINITY;
        for _ in 0..self.design.search.polls {
            let Workspace { ledger, near, parent: poll, child, .. } = space;
            poll.position = at.unwrap_or_else(|| self.maps.draw_legal(&mut rng));
            poll.districts = self.first_districts(index, &mut rng);
            poll.relations.clear();
            near.gather(self, index, poll.position, 0.0);
            let spacing = near.fitness(poll.position);
            let mut fitness = self.fitness(index, poll, spacing, ledger);
            // Without partners, a miner or a raider could not tell one place from another.
            for _ in 0..mutation::MOST_RELATION_CHANGES {
                child.copy_from(poll);
                self.add_relation(index, child, near, &mut rng);
                let with_relation = self.fitness(index, child, spacing, ledger);
                if with_relation > fitness {
                    fitness = with_relation;
                    swap(poll, child);
                }
            }
            if fitness > best_fitness {
                best_fitness = fitness;
                swap(&mut best, poll);
            }
        }
        self.settlements[index].plan = best;
        self.take_effect(index, &mut space.ledger);
    }

    /// One settlement's step: it becomes the best of itself and its offspring.
    pub(crate) fn evolve(&mut self, index: usize, space: &mut Workspace) {
        let settlement = &self.settlements[index];
        if settlement.pinned && settlement.locked {
            return;
        }
        let Workspace { ledger, near, parent, child, best } = space;
        let mut rng = Stream::Step { generation: self.generation, id: settlement.id }.rng(self.seed);
        parent.copy_from(&settlement.plan);
        near.gather(self, index, parent.position, self.reach_of(index));
        let own_spacing = near.fitness(parent.position);
        let mut best_fitness = self.fitness(index, parent, own_spacing, ledger);
        best.copy_from(parent);
        for _ in 0..self.design.search.offspring {
            child.copy_from(parent);
            self.mutate(index, child, near, &mut rng);
            let spacing = if child.position == parent.position { own_spacing } else { near.fitness(child.position) };
            if child == parent || self.ceiling(index, child.districts, spacing) <= best_fitness {
                continue;
            }
            let fitness = self.fitness(index, child, spacing, ledger);
            if fitness > best_fitness {
                best_fitness = fitness;
                swap(best, child);
            }
        }
        swap(&mut self.settlements[index].plan, best);
        self.take_effect(index, ledger);
    }

    /// Lets the other settlements see this one's new plan. Returns the relations of theirs that it ended.
    pub(crate) fn take_effect(&mut self, index: usize, ledger: &mut Ledger) -> Vec<String> {
        self.restock(index, ledger);
        self.end_clashes_with(index)
    }

    /// Ends the relations whose partners have nothing left to offer.
    pub(crate) fn drop_idle_relations(&mut self, space: &mut Workspace) {
        for index in 0..self.settlements.len() {
            let mut plan = std::mem::take(&mut self.settlements[index].plan);
            self.trade(&mut plan, self.settlements[index].locked, &mut space.ledger);
            self.settlements[index].plan = plan;
        }
    }
}

#[cfg(test)]
mod tests;
