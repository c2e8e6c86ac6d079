//! The five terms of a settlement's fitness (section 5.2.2).

use super::{Ledger, Workspace};
use crate::{Plan, RelationKind, Rules, Set, Terms, World};

const DISTANCE_PENALTY: f64 = 0.15;
const BREACH_PENALTY: f64 = 0.35;

/// How a settlement's districts, or its relations, depart from its prototype.
pub(crate) struct Breaches {
    pub missing: Set,
    pub barred: Set,
    /// How many are of a barred kind.
    barred_count: usize,
    /// How many it has beyond its limit.
    pub excess: usize,
}

impl Breaches {
    pub fn of(rules: &Rules, held: impl Iterator<Item = usize>) -> Self {
        let mut kinds = Set::default();
        let mut count = 0_usize;
        let mut barred_count = 0;
        for kind in held {
            kinds = kinds.with(kind);
            count += 1;
            if !rules.permitted.contains(kind) {
                barred_count += 1;
            }
        }
        let excess = count.saturating_sub(rules.max);
        Self { missing: rules.required - kinds, barred: kinds - rules.permitted, barred_count, excess }
    }

    fn count(&self) -> usize {
        self.missing.len() + self.barred_count + self.excess
    }
}

/// The thesis's example takes 0.15 * (8 / 4) for a maximum of 10 and a preferred distance of 6. Its 8 is read as the
/// distance beyond the maximum, since a distance of 8 would be within bounds.
fn distance_penalty(kind: &RelationKind, distance: f64) -> f64 {
    if distance <= kind.max_distance {
        return 0.0;
    }
    DISTANCE_PENALTY * (distance - kind.max_distance) / (kind.max_distance - kind.preferred_distance)
}

impl World {
    /// The five terms for the settlement at `index`.
    pub fn terms(&self, index: usize) -> Terms {
        self.terms_in(index, &mut Workspace::default())
    }

    pub(crate) fn terms_in(&self, index: usize, space: &mut Workspace) -> Terms {
        space.parent.copy_from(&self.settlements[index].plan);
        space.near.gather(self, index, space.parent.position, 0.0);
        let spacing = space.near.fitness(space.parent.position);
        self.score(index, &mut space.parent, spacing, &mut space.ledger)
    }

    pub(super) fn fitness(&self, index: usize, plan: &mut Plan, spacing: f64, ledger: &mut Ledger) -> f64 {
        self.score(index, plan, spacing, ledger).weighted(self.design.weights)
    }

    /// The fitness that no plan with these districts and this spacing can exceed.
    pub(super) fn ceiling(&self, index: usize, districts: Set, spacing: f64) -> f64 {
        let breaches = Breaches::of(&self.prototype_of(index).districts, districts.iter()).count();
        let prototype = 1.0 - BREACH_PENALTY * breaches as f64;
        Terms { spacing, prototype, ..Terms::from_array([1.0; 5]) }.weighted(self.design.weights)
    }

    /// The terms that the settlement at `index` would have with `plan`, which loses its idle relations.
    fn score(&self, index: usize, plan: &mut Plan, spacing: f64, ledger: &mut Ledger) -> Terms {
        self.trade(plan, self.settlements[index].locked, ledger);
        let penalties = plan.relations.iter().map(|relation| {
            let distance = self.settlements[relation.target].plan.position.distance(plan.position);
            distance_penalty(&self.design.relations[relation.kind], distance)
        });
        let prototype = self.prototype_of(index);
        let breaches = Breaches::of(&prototype.districts, plan.districts.iter()).count()
            + Breaches::of(&prototype.relations, plan.relations.iter().map(|relation| relation.kind)).count();
        Terms {
            location: f64::from(self.maps.is_legal(plan.position)),
            spacing,
            resources: ledger.fitness(),
            relation_distance: 1.0 - penalties.sum::<f64>(),
            prototype: 1.0 - BREACH_PENALTY * breaches as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Design;
    use crate::fixtures::DESIGN;

    #[test]
    fn eight_beyond_a_maximum_of_ten_costs_the_thirty_hundredths_of_the_thesis() {
        let mut kind = Design::parse("w.toml", DESIGN).unwrap().relations.remove(0);
        kind.preferred_distance = 6.0;
        kind.max_distance = 10.0;
        assert_eq!([8.0, 10.0, 14.0, 18.0].map(|distance| distance_penalty(&kind, distance)), [0.0, 0.0, 0.15, 0.3]);
    }
}
