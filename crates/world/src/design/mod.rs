//! What a designer writes: districts, relations, prototypes and weights (section 3.2), checked and with every name
//! turned into a number.

mod checker;
mod economy;
mod function;
mod land;
mod params;
mod presets;
mod prototypes;

use std::collections::BTreeMap;

use pcgkit_core::Result;
use pcgkit_world_files::design as file;

pub use function::{Curve, Function};
pub use land::{Deposit, Images, LandRules, parse_colour};
pub use pcgkit_world_files::Terms;
pub use pcgkit_world_files::design::SocialType;
pub use presets::{PRESETS, preset};

use crate::Set;

/// A whole design file.
#[derive(Debug, Clone, PartialEq)]
pub struct Design {
    /// Where the landscape comes from, and where settlements may stand.
    pub land: LandRules,
    /// The maps that products depend on.
    pub layers: Vec<Named>,
    /// Everything that is needed or produced.
    pub resources: Vec<String>,
    /// The districts, in the file's order.
    pub districts: Vec<District>,
    /// The kinds of relation, in the file's order.
    pub relations: Vec<RelationKind>,
    /// The prototypes, in the file's order and with what they inherit.
    pub prototypes: Vec<Prototype>,
    /// How much each term of fitness counts.
    pub weights: Terms,
    /// Who knows whom.
    pub chances: Chances,
    /// How hard settlements search.
    pub search: Search,
    /// The ranges over which parameters are swept, where the file gives them.
    ranges: BTreeMap<String, [f64; 2]>,
}

impl Design {
    /// The most settlements in a world.
    pub const MAX_SETTLEMENTS: usize = 20_000;
    /// The most characters in a world.
    pub const MAX_CHARACTERS: usize = 100_000_000;
    /// The most generations in one run.
    pub const MAX_GENERATIONS: u32 = 1_000_000;

    /// Reads and checks the text of a design. The error lists every fault as `name:line:column: cause`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        checker::read(name, text)
    }

    /// Whether it names this terrain type or feature anywhere.
    pub fn mentions(&self, name: &str) -> bool {
        let LandRules { forbidden, groups, deposits, .. } = &self.land;
        let of_deposits = deposits.iter().flat_map(|deposit| deposit.on.iter().chain([&deposit.name]));
        let mut names = self.layers.iter().chain(forbidden).chain(groups.values().flatten()).chain(of_deposits);
        names.any(|named| named.name == name)
    }
}

/// A name that can only be checked against a landscape, with the place at which to report it.
#[derive(Debug, Clone, PartialEq)]
pub struct Named {
    /// The name.
    pub name: String,
    /// `file:line:column`.
    pub place: String,
}

/// A part of a settlement, and the trade of those who live there.
#[derive(Debug, Clone, PartialEq)]
pub struct District {
    /// Its name.
    pub name: String,
    /// The resources of which it needs one unit each.
    pub needs: Set,
    /// What it produces.
    pub products: Vec<Product>,
    /// The kinds of relation that it lets its settlement start.
    pub relations: Set,
}

/// One source of one resource.
#[derive(Debug, Clone, PartialEq)]
pub struct Product {
    /// The resource's index in [`Design::resources`].
    pub resource: usize,
    /// The full yield.
    pub multiplier: f64,
    /// How the yield depends on the ground; without one it is constant.
    pub curve: Option<Curve>,
}

/// How two settlements, or two characters, stand to each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attitude {
    /// Hostile.
    Negative,
    /// Neither.
    Neutral,
    /// Friendly.
    Positive,
}

impl Attitude {
    pub(crate) const ALL: [Self; 3] = [Self::Negative, Self::Neutral, Self::Positive];

    /// The word in reports.
    pub fn word(self) -> &'static str {
        match self {
            Self::Negative => "hostile",
            Self::Neutral => "neutral",
            Self::Positive => "friendly",
        }
    }
}

/// A kind of one-way relation, such as trade or raiding.
#[derive(Debug, Clone, PartialEq)]
pub struct RelationKind {
    /// Its name.
    pub name: String,
    /// What stands between the two towns in a reason: "raids".
    pub verb: String,
    /// The resources that it can bring in. With none it is a gift.
    pub takes: Set,
    /// The resources of which its owner must have some to spare. With none it is free.
    pub gives: Set,
    /// With `max_distance`, sets how fast the penalty for distance grows.
    pub preferred_distance: f64,
    /// The length beyond which it costs fitness.
    pub max_distance: f64,
    /// The attitudes that it can exist under.
    accepted: Set,
    /// The attitude that it brings about.
    pub effect: Option<Attitude>,
}

impl RelationKind {
    /// Whether this attitude meets its requirement.
    pub fn accepts(&self, attitude: Attitude) -> bool {
        self.accepted.contains(attitude as usize)
    }

    /// Whether it can exist between two settlements that also have `other`.
    pub(crate) fn tolerates(&self, other: &Self) -> bool {
        other.effect.is_none_or(|effect| self.accepts(effect))
    }
}

/// What a settlement should be like.
#[derive(Debug, Clone, PartialEq)]
pub struct Prototype {
    /// Its name.
    pub name: String,
    /// How many settlements have it.
    pub count: usize,
    /// How many characters live in each.
    pub characters: usize,
    /// Master, slave or neither.
    pub social_type: SocialType,
    /// The radius of a master's territory.
    pub territory: f64,
    /// The distance that a master's slaves keep from it.
    pub territory_min: f64,
    /// The distance that it keeps from others.
    pub spacing: f64,
    /// Which districts it should have.
    pub districts: Rules,
    /// Which relations it should have.
    pub relations: Rules,
}

/// A prototype's demands on districts or on relations. Breaking one costs fitness, but is possible.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rules {
    /// It should have each of these.
    pub required: Set,
    /// It should have none but these.
    pub permitted: Set,
    /// It should have no more than this many.
    pub max: usize,
}

/// The four chances of section 3.4.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Chances {
    /// That two characters of related settlements know each other.
    pub inter_settlement: f64,
    /// That two characters of one settlement, in different districts, know each other.
    pub inter_district: f64,
    /// That two characters of one district know each other.
    pub intra_district: f64,
    /// That two who know each other have another attitude than their background gives them.
    pub attitude_change: f64,
}

impl Chances {
    const NAMES: [&str; 4] = [
        "inter_settlement_relation_chance",
        "inter_district_relation_chance",
        "intra_district_relation_chance",
        "attitude_change_chance",
    ];

    fn to_array(self) -> [f64; 4] {
        [self.inter_settlement, self.inter_district, self.intra_district, self.attitude_change]
    }

    fn from_array([inter_settlement, inter_district, intra_district, attitude_change]: [f64; 4]) -> Self {
        Self { inter_settlement, inter_district, intra_district, attitude_change }
    }
}

/// The settings of the evolutionary algorithm.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Search {
    /// How many generations a run has.
    pub generations: u32,
    /// How many places a new settlement tries.
    pub polls: usize,
    /// How many mutated copies a settlement tries in a generation.
    pub offspring: usize,
    /// The furthest that a settlement moves in a generation.
    pub reach: f64,
}

/// A name as part of a parameter's or a metric's: lower case, with `_` for all but letters and digits.
pub(crate) fn slug(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_")
}

#[cfg(test)]
mod tests;
