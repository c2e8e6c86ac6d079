//! A settlement's fitness, broken down, with why it is low.

use pcgkit_core::words::{count, list, short};

use crate::simulation::{Breaches, Ledger, room_between};
use crate::{Exchange, Function, Plan, RelationKind, Rules, Terms, World};

/// All that goes into one settlement's fitness.
#[derive(Debug, Clone, PartialEq)]
pub struct Assessment {
    /// The weighted terms together.
    pub fitness: f64,
    /// The five terms.
    pub terms: Terms,
    /// Each resource that it needs or produces.
    pub supplies: Vec<Supply>,
    /// What each of its relations brings in.
    pub exchanges: Vec<Exchange>,
    /// What is wrong, the costliest term first. Having just enough of everything is no complaint.
    pub complaints: Vec<Complaint>,
}

/// A settlement's units of one resource.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Supply {
    /// The resource's index in [`Design::resources`](crate::Design::resources).
    pub resource: usize,
    /// What its districts need.
    pub needed: f64,
    /// What they produce.
    pub produced: f64,
    /// What its relations bring in.
    pub imported: f64,
}

/// One reason why a term is low.
#[derive(Debug, Clone, PartialEq)]
pub struct Complaint {
    /// One of [`Terms::NAMES`].
    pub term: &'static str,
    /// Words that follow the settlement's name: "has 0.4 of the 1 food that it needs".
    pub text: String,
}

impl World {
    /// Explains the fitness of the settlement at `index`.
    pub fn assess(&self, index: usize) -> Assessment {
        let settlement = &self.settlements[index];
        let terms = self.terms(index);
        let weights = self.design.weights;
        let mut ledger = Ledger::default();
        ledger.open(self, &settlement.plan);
        let exchanges: Vec<_> =
            settlement.plan.relations.iter().map(|&relation| ledger.import(self, relation)).collect();
        let supplies = ledger.accounts.iter().enumerate().map(|(resource, account)| Supply {
            resource,
            needed: account.needed,
            produced: account.produced,
            imported: account.imported,
        });
        let supplies: Vec<_> = supplies.filter(|supply| supply.needed + supply.produced > 0.0).collect();
        // Fitness counts only the relations that bring something in.
        let mut active = settlement.plan.clone();
        self.trade(&mut active, settlement.locked, &mut ledger);

        // In the order of `Terms::NAMES`.
        let texts = [
            self.bad_ground(index).into_iter().collect(),
            self.bad_spacing(index),
            self.shortages(&settlement.plan, &supplies, &exchanges),
            self.long_relations(&active),
            self.breaches(index, &active),
        ];
        let mut order = [0, 1, 2, 3, 4];
        let loss = |term: usize| weights.to_array()[term] * (1.0 - terms.to_array()[term]);
        order.sort_by(|&a, &b| loss(b).total_cmp(&loss(a)));
        let of_term = |term: usize| {
            texts[term].iter().map(move |text| Complaint { term: Terms::NAMES[term], text: text.clone() })
        };
        let complaints = order.into_iter().flat_map(of_term).collect();
        Assessment { fitness: terms.weighted(weights), terms, supplies, exchanges, complaints }
    }

    pub(crate) fn bad_ground(&self, index: usize) -> Option<String> {
        let position = self.settlements[index].plan.position;
        let land = &self.design.land;
        if self.maps.is_legal(position) {
            return None;
        }
        if !self.maps.contains(position) {
            return Some("stands outside the landscape".into());
        }
        if let Some(ground) = self.maps.forbidden_at(position, land) {
            return Some(format!("stands on {ground}, which is forbidden"));
        }
        let slope = short(self.maps.slope(position).into());
        Some(format!("stands on a slope of {slope}, where the most is {}", land.max_slope))
    }

    fn bad_spacing(&self, index: usize) -> Vec<String> {
        let position = self.settlements[index].plan.position;
        let distance = |other: usize| self.settlements[other].plan.position.distance(position);
        let room = |other: usize| room_between(self.prototype_of(index), self.prototype_of(other));
        let too_near = (0..self.settlements.len()).filter(|&other| other != index && distance(other) < room(other));
        let ratio = |other: usize| distance(other) / room(other);
        let mut texts = Vec::new();
        if let Some(worst) = too_near.min_by(|&a, &b| ratio(a).total_cmp(&ratio(b))) {
            let name = &self.settlements[worst].name;
            texts.push(format!("is {} from {name}, and wants {}", short(distance(worst).floor()), short(room(worst))));
        }
        if let Some(master) = self.nearest_master(index)
            && master.outside > 0.0
        {
            let name = &self.settlements[master.index].name;
            texts.push(format!("lies {} outside the territory of {name}", short(master.outside)));
        }
        texts
    }

    fn shortages(&self, plan: &Plan, supplies: &[Supply], exchanges: &[Exchange]) -> Vec<String> {
        let lacking = supplies.iter().filter(|supply| supply.produced + supply.imported < supply.needed);
        let shortages = lacking.map(|&Supply { resource, needed, produced, imported }| {
            let mut causes = self.poor_yields(plan, resource);
            causes.push(if imported > 0.0 {
                format!("relations bring only {}", short(imported))
            } else {
                "no relation brings any".into()
            });
            let have = short(produced + imported);
            let name = &self.design.resources[resource];
            format!("has {have} of the {needed} {name} that it needs ({})", causes.join(", "))
        });
        let idle = plan.relations.iter().zip(exchanges).filter_map(|(relation, exchange)| {
            let Exchange::Idle(cause) = exchange else { return None };
            let kind = &self.design.relations[relation.kind].name;
            let other = &self.settlements[relation.target].name;
            Some(format!("gets nothing from its {kind} with {other} ({cause})"))
        });
        shortages.chain(idle).collect()
    }

    /// The ground on which the plan's districts yield less of `resource` than they could.
    fn poor_yields(&self, plan: &Plan, resource: usize) -> Vec<String> {
        let products = plan.districts.iter().flat_map(|district| &self.design.districts[district].products);
        let curves =
            products.filter(|product| product.resource == resource).filter_map(|product| product.curve.as_ref());
        let mut texts = Vec::new();
        for curve in curves {
            let name = &self.design.layers[curve.layer].name;
            let value = self.maps.value(curve.layer, plan.position);
            let best = if curve.function == Function::Balance { curve.min.midpoint(curve.max) } else { curve.min };
            if curve.at(value) < 1.0 {
                texts.push(if value.is_infinite() {
                    format!("the landscape has no {name}")
                } else if self.maps.is_distance(curve.layer) {
                    format!("{name} is {} away and best at {}", short(value), short(best))
                } else {
                    format!("{name} is {} and best at {}", short(value), short(best))
                });
            }
        }
        texts
    }

    fn long_relations(&self, plan: &Plan) -> Vec<String> {
        let mut texts = Vec::new();
        for relation in &plan.relations {
            let RelationKind { verb, max_distance, .. } = &self.design.relations[relation.kind];
            let other = &self.settlements[relation.target];
            let distance = other.plan.position.distance(plan.position);
            if distance > *max_distance {
                let distance = short(distance.ceil());
                texts.push(format!("{verb} {} over {distance}, where the most is {max_distance}", other.name));
            }
        }
        texts
    }

    fn breaches(&self, index: usize, plan: &Plan) -> Vec<String> {
        let prototype = self.prototype_of(index);
        let mut texts = Vec::new();
        let mut describe = |what: &str, rules: &Rules, held: Vec<usize>, names: Vec<&String>| {
            let Breaches { missing, barred, excess, .. } = Breaches::of(rules, held.iter().copied());
            let own = &prototype.name;
            if !missing.is_empty() {
                texts.push(format!("lacks {}, which {own} requires", list(missing.iter().map(|kind| names[kind]))));
            }
            if !barred.is_empty() {
                texts.push(format!("has {}, which {own} does not allow", list(barred.iter().map(|kind| names[kind]))));
            }
            if excess > 0 {
                texts.push(format!("has {}, where {own} allows {}", count(held.len(), what), rules.max));
            }
        };
        let names = self.design.districts.iter().map(|district| &district.name).collect();
        describe("district", &prototype.districts, plan.districts.iter().collect(), names);
        let names = self.design.relations.iter().map(|kind| &kind.name).collect();
        describe(
            "relation",
            &prototype.relations,
            plan.relations.iter().map(|relation| relation.kind).collect(),
            names,
        );
        texts
    }
}

#[cfg(test)]
mod tests {
    use crate::fixtures::{DESIGN, arranged, relate, world_of};

    #[test]
    fn complaints_name_the_cause_and_come_costliest_first() {
        let mut world = arranged(&[
            ("Town", &["Fishing"], 290.0, 1010.0),
            ("Village", &["Mining", "Military"], 150.0, 210.0),
            ("Camp", &["Fishing"], 210.0, 210.0),
        ]);
        relate(&mut world, 1, &[("Raid", 2), ("Raid", 0)]).unwrap();
        let texts =
            |index| world.assess(index).complaints.into_iter().map(|complaint| complaint.text).collect::<Vec<_>>();
        assert_eq!(
            texts(0),
            ["has 0.741 of the 1 food that it needs (water is 100 away and best at 30, no relation brings any)"]
        );
        assert_eq!(
            texts(1),
            [
                "is 60 from Camp 2, and wants 100",
                "lies 412 outside the territory of Town 0",
                "stands on water, which is forbidden",
                "has Military, which Village does not allow",
                "has 2 districts, where Village allows 1",
                "has 1 of the 2 food that it needs (relations bring only 1)",
                "gets nothing from its Raid with Town 0 (the other has no surplus of a need that the relation brings in)",
            ]
        );
    }

    #[test]
    fn every_term_below_its_best_has_a_complaint() {
        let mut seen = [0; 5];
        for world in (0..10).map(|seed| world_of(&format!("{DESIGN}[simulation]\npolls = 1"), seed)) {
            for assessment in (0..world.settlements.len()).map(|index| world.assess(index)) {
                for (term, (score, best)) in
                    assessment.terms.to_array().into_iter().zip([1.0, 1.0, 0.5, 1.0, 1.0]).enumerate()
                {
                    let is_named =
                        assessment.complaints.iter().any(|complaint| complaint.term == crate::Terms::NAMES[term]);
                    assert!(is_named || score > best - 1e-9, "{assessment:?}");
                    seen[term] += usize::from(is_named);
                }
            }
        }
        assert!(seen[1..].iter().all(|&count| count > 0), "{seen:?}");
    }
}
