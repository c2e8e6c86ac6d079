//! The metrics of a populated world. Which there are depends on the design.

use pcgkit_core::MetricSpec;

use crate::design::slug;
use crate::{Attitude, Design, SocialType, Society, World};

/// One metric of a populated world.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// The mean fitness of the settlements.
    MeanFitness,
    /// The share of settlements that have the district at this index in the design.
    Share(usize),
    /// The share of ordered pairs of settlements that have a relation.
    RelationDensity,
    /// The share of relations whose effect is negative.
    Hostility,
    /// The number of settlements with no relation in either direction.
    Isolated,
    /// The mean clustering coefficient of the graph of settlements.
    Clustering,
    /// The distance to the nearest neighbour against that of random places.
    Dispersion,
    /// The share of slaves that lie in a territory.
    InTerritory,
    /// The mean number of relations of a character.
    Acquaintances,
    /// The share of characters' relations that are hostile.
    Enmity,
}

impl Measure {
    /// The metrics of the worlds of `design`.
    pub fn all(design: &Design) -> Vec<Self> {
        let mut all = vec![Self::MeanFitness];
        all.extend((0..design.districts.len()).map(Self::Share));
        all.extend([Self::RelationDensity, Self::Hostility, Self::Isolated, Self::Clustering, Self::Dispersion]);
        all.extend([Self::InTerritory, Self::Acquaintances, Self::Enmity]);
        all
    }

    /// Its name, definition and bounds. One that the design can never define is measured only on request.
    pub fn spec(self, design: &Design) -> MetricSpec {
        let share = |name: &str, definition: &str| MetricSpec::new(name, definition).between(0.0, 1.0);
        let amount = |name: &str, definition: &str| MetricSpec::new(name, definition).at_least(0.0);
        let mut spec = match self {
            Self::MeanFitness => MetricSpec::new("mean_fitness", "Mean fitness of the settlements.").at_most(1.0),
            Self::Share(district) => {
                let name = &design.districts[district].name;
                share(&format!("share_{}", slug(name)), &format!("Share of settlements that have the district {name}."))
            }
            Self::RelationDensity => {
                share("relation_density", "Share of ordered pairs of settlements with a relation.")
            }
            Self::Hostility => share("hostility", "Share of the relations between settlements that are hostile."),
            Self::Isolated => amount("isolated", "Settlements with no relation in either direction."),
            Self::Clustering => {
                share("clustering", "Mean share of a settlement's pairs of partners that are partners.")
            }
            Self::Dispersion => amount("dispersion", "Distance to the nearest settlement over that of random places."),
            Self::InTerritory => share("in_territory", "Share of slave settlements that lie in a master's territory."),
            Self::Acquaintances => amount("acquaintances", "Mean number of characters whom a character knows."),
            Self::Enmity => share("enmity", "Share of the relations between characters that are hostile."),
        };
        spec.by_default = match self {
            Self::Hostility => !design.relations.is_empty(),
            Self::InTerritory => design.prototypes.iter().any(|prototype| prototype.social_type == SocialType::Slave),
            _ => true,
        };
        spec
    }

    /// The value, or `None` where it would be 0/0.
    pub fn of(self, world: &World, society: &Society) -> Option<f64> {
        let count = world.settlements.len();
        match self {
            Self::MeanFitness => mean((0..count).map(|index| world.terms(index).weighted(world.design.weights))),
            Self::Share(district) => {
                mean(world.settlements.iter().map(|settlement| settlement.plan.districts.contains(district)))
            }
            Self::RelationDensity => {
                let mut pairs: Vec<_> = world.relations().map(|(holder, relation)| (holder, relation.target)).collect();
                pairs.sort_unstable();
                pairs.dedup();
                ratio(pairs.len() as f64, (count * count.saturating_sub(1)) as f64)
            }
            Self::Hostility => {
                mean(world.relations().map(|(_, relation)| world.attitude_of(relation) == Attitude::Negative))
            }
            Self::Isolated => Some(world.partners().iter().filter(|partners| partners.is_empty()).count() as f64),
            Self::Clustering => clustering(&world.partners()),
            Self::Dispersion => dispersion(world),
            Self::InTerritory => {
                let slaves = (0..count).filter(|&index| world.prototype_of(index).social_type == SocialType::Slave);
                mean(slaves.map(|index| world.master_of(index).is_some()))
            }
            Self::Acquaintances => ratio(society.contact_count() as f64, society.len() as f64),
            Self::Enmity => {
                mean(society.contacts().map(|contact| society.reasons()[contact.reason].attitude == Attitude::Negative))
            }
        }
    }
}

fn mean(values: impl Iterator<Item = impl Into<f64>>) -> Option<f64> {
    let mut sum = 0.0;
    let mut count = 0.0;
    for value in values {
        sum += value.into();
        count += 1.0;
    }
    ratio(sum, count)
}

fn ratio(total: f64, count: f64) -> Option<f64> {
    if count > 0.0 { Some(total / count) } else { None }
}

/// Watts and Strogatz's coefficient, in which a settlement with fewer than two partners counts as 0.
fn clustering(partners: &[Vec<usize>]) -> Option<f64> {
    mean(partners.iter().map(|own| {
        let linked =
            own.iter().flat_map(|&partner| &partners[partner]).filter(|third| own.binary_search(third).is_ok());
        linked.count() as f64 / (own.len() * own.len().saturating_sub(1)).max(1) as f64
    }))
}

/// Clark and Evans's ratio over the legal land, without a correction for its edges.
fn dispersion(world: &World) -> Option<f64> {
    let positions: Vec<_> = world.settlements.iter().map(|settlement| settlement.plan.position).collect();
    let nearest = |index: usize| {
        let others = positions.iter().enumerate().filter(|&(other, _)| other != index);
        others.map(|(_, other)| other.distance(positions[index])).reduce(f64::min)
    };
    let at_random = 0.5 * (world.maps.legal_area() / positions.len() as f64).sqrt();
    Some(mean((0..positions.len()).filter_map(nearest))? / at_random)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{arranged, relate};

    #[test]
    fn a_triangle_with_a_tail_and_a_loner_measures_as_worked_by_hand() {
        let mut world = arranged(&[
            ("Town", &["Fishing", "Mining"], 210.0, 100.0),
            ("Village", &["Fishing"], 210.0, 300.0),
            ("Village", &["Fishing"], 210.0, 600.0),
            ("Camp", &["Military"], 210.0, 1000.0),
            ("Camp", &["Military"], 210.0, 1500.0),
        ]);
        relate(&mut world, 0, &[("Trade", 1), ("Trade", 2)]).unwrap();
        relate(&mut world, 1, &[("Trade", 0), ("Trade", 2)]).unwrap();
        relate(&mut world, 3, &[("Raid", 2)]).unwrap();
        let society = Society::new(&world).unwrap();
        for (measure, expected) in [
            (Measure::Share(0), 0.6),
            (Measure::Share(1), 0.2),
            (Measure::RelationDensity, 5.0 / 20.0),
            (Measure::Hostility, 0.2),
            (Measure::Isolated, 1.0),
            (Measure::Clustering, (1.0 + 1.0 + 1.0 / 3.0) / 5.0),
            (Measure::Dispersion, 320.0 / (0.5 * (1800.0 * 2000.0 / 5.0_f64).sqrt())),
            (Measure::InTerritory, 0.5),
        ] {
            assert!((measure.of(&world, &society).unwrap() - expected).abs() < 1e-12, "{measure:?}");
        }
    }

    #[test]
    fn an_empty_world_has_no_means() {
        let world = arranged(&[]);
        let society = Society::new(&world).unwrap();
        let defined = Measure::all(&world.design).into_iter().filter(|measure| measure.of(&world, &society).is_some());
        assert_eq!(defined.collect::<Vec<_>>(), [Measure::Isolated]);
    }
}
