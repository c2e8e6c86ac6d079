//! What a settlement needs, produces and brings in (sections 4.8 and 5.2.2).
//!
//! As in the thesis no stock is tracked: a relation takes nothing from its target and does not use up what its holder
//! offers. The thesis does not say how much a relation carries. Here it is the target's surplus of one resource, but no
//! more than the holder has to spare, so that producing more of what one sells is worth moving for.

use crate::{Plan, Relation, RelationKind, Set, World};

/// What a relation brings in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Exchange {
    /// This much of the resource at this index in [`Design::resources`](crate::Design::resources).
    Goods {
        /// The resource.
        resource: usize,
        /// The units.
        amount: f64,
    },
    /// Nothing, by design: the relation only gives.
    Gift,
    /// Nothing, for this reason. The next generation ends it, unless its holder is locked.
    Idle(&'static str),
}

/// One settlement's resources.
#[derive(Default)]
pub(crate) struct Ledger {
    pub needs: Set,
    pub allowed_relations: Set,
    pub accounts: Vec<Account>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Account {
    pub needed: f64,
    pub produced: f64,
    pub imported: f64,
}

impl Account {
    fn surplus(&self) -> f64 {
        (self.produced - self.needed).max(0.0)
    }

    fn score_with(&self, more: f64) -> f64 {
        score(self.produced + self.imported + more, self.needed)
    }
}

/// Section 4.8: 0 with nothing, 0.5 with just enough, and towards 1 with more.
fn score(have: f64, need: f64) -> f64 {
    if have <= need { 0.5 * have / need } else { 1.0 - 0.5 * need / have }
}

impl Ledger {
    /// Starts afresh with what a plan's own districts need and produce.
    pub fn open(&mut self, world: &World, plan: &Plan) {
        self.accounts.clear();
        self.accounts.resize(world.design.resources.len(), Account::default());
        self.needs = Set::default();
        self.allowed_relations = Set::default();
        let cell = world.maps.cell(plan.position);
        for district in plan.districts.iter().map(|district| &world.design.districts[district]) {
            self.needs = self.needs | district.needs;
            self.allowed_relations = self.allowed_relations | district.relations;
            for resource in district.needs.iter() {
                self.accounts[resource].needed += 1.0;
            }
            for product in &district.products {
                let share = product.curve.as_ref().map(|curve| curve.at(world.maps.value_in(curve.layer, cell)));
                self.accounts[product.resource].produced += product.multiplier * share.unwrap_or(1.0);
            }
        }
    }

    /// Brings in through `relation` the resource that helps most.
    pub fn import(&mut self, world: &World, relation: Relation) -> Exchange {
        let RelationKind { takes, gives, .. } = world.design.relations[relation.kind];
        if !self.allowed_relations.contains(relation.kind) {
            return Exchange::Idle("none of its districts allows that relation");
        }
        let spare = gives.iter().map(|resource| self.accounts[resource].surplus()).sum();
        let limit = if gives.is_empty() { f64::INFINITY } else { spare };
        if limit == 0.0 {
            return Exchange::Idle("it has nothing to spare that the relation gives out");
        }
        if takes.is_empty() {
            return Exchange::Gift;
        }
        let on_offer = &world.surplus[relation.target * self.accounts.len()..];
        let mut best = Exchange::Idle("the other has no surplus of a need that the relation brings in");
        let mut best_gain = 0.0;
        for resource in (takes & self.needs).iter().filter(|&resource| on_offer[resource] > 0.0) {
            let account = &self.accounts[resource];
            let amount = on_offer[resource].min(limit);
            let gain = account.score_with(amount) - account.score_with(0.0);
            if gain > best_gain {
                best = Exchange::Goods { resource, amount };
                best_gain = gain;
            }
        }
        if let Exchange::Goods { resource, amount } = best {
            self.accounts[resource].imported += amount;
        }
        best
    }

    /// The mean score of the needed resources, or 0.5 without needs.
    pub fn fitness(&self) -> f64 {
        if self.needs.is_empty() {
            return 0.5;
        }
        self.needs.iter().map(|resource| self.accounts[resource].score_with(0.0)).sum::<f64>() / self.needs.len() as f64
    }
}

impl World {
    /// Fills `ledger` for `plan`, and removes the plan's idle relations unless `keep_idle`.
    pub(crate) fn trade(&self, plan: &mut Plan, keep_idle: bool, ledger: &mut Ledger) {
        ledger.open(self, plan);
        plan.relations.retain(|&relation| !matches!(ledger.import(self, relation), Exchange::Idle(_)) || keep_idle);
    }

    /// Works out what a settlement has on offer. It must follow every change of position or districts.
    pub(crate) fn restock(&mut self, index: usize, ledger: &mut Ledger) {
        ledger.open(self, &self.settlements[index].plan);
        let resources = ledger.accounts.len();
        self.surplus.resize(self.settlements.len() * resources, 0.0);
        let row = &mut self.surplus[index * resources..];
        for (surplus, account) in row.iter_mut().zip(&ledger.accounts) {
            *surplus = account.surplus();
        }
    }

    pub(crate) fn restock_all(&mut self) {
        let mut ledger = Ledger::default();
        for index in 0..self.settlements.len() {
            self.restock(index, &mut ledger);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_resource_scores_as_in_section_4_8() {
        let scores = [0.0, 1.0, 2.0, 4.0, 8.0, f64::INFINITY].map(|have| super::score(have, 2.0));
        assert_eq!(scores, [0.0, 0.25, 0.5, 0.75, 0.875, 1.0]);
    }
}
