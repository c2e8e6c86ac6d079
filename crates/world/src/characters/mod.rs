//! The people of a world, and who knows whom (section 3.4).

mod pairs;

use std::ops::Range;

use pcgkit_core::words::thousands;
use pcgkit_core::{Result, bail};

use crate::streams::Stream;
use crate::{Attitude, Design, World};
use pairs::Pairs;

/// The most pairs who know each other. Each takes 16 bytes.
const MAX_PAIRS: f64 = 2.5e8;

/// The backgrounds that two characters can have, by their order in [`reasons`].
const SAME_DISTRICT: usize = 0;
const SAME_TOWN: usize = 1;
const FIRST_RELATION: usize = 2;
/// Each background has a reason for each attitude, its usual one first.
const REASONS_PER_BACKGROUND: usize = Attitude::ALL.len();

/// One person.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Character {
    /// The index in [`World::settlements`].
    pub settlement: usize,
    /// The index in [`Design::districts`].
    pub district: usize,
}

/// How one character stands to another whom they know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Contact {
    /// The one who holds the attitude.
    pub from: u32,
    /// The other.
    pub to: u32,
    /// The index in [`Society::reasons`].
    pub reason: usize,
}

/// An attitude and its cause.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reason {
    /// The attitude.
    pub attitude: Attitude,
    /// `intra_district`, `inter_district` or `inter_settlement`.
    pub scope: &'static str,
    /// Whether the attitude differs from the one that their background gives.
    pub changed: bool,
    /// "hostile: their town raids ours".
    pub text: String,
}

/// Two characters who know each other, and the reason of each.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Tie {
    pair: [u32; 2],
    reasons: [u32; 2],
}

/// The characters of one district of one settlement.
#[derive(Debug, Clone, PartialEq)]
struct Residents {
    home: Character,
    ids: Range<u32>,
}

/// Pairs that have one background, and so one chance of knowing each other.
struct Block {
    pairs: Pairs,
    chance: f64,
    /// As each of the two sees it: see [`reasons`].
    backgrounds: [usize; 2],
}

/// The blocks that are drawn from one random stream.
struct Group {
    stream: Stream,
    blocks: Vec<Block>,
}

/// The characters of a world, numbered from 0 by settlement and district, and their relations.
#[derive(Debug, Clone, PartialEq)]
pub struct Society {
    residents: Vec<Residents>,
    ties: Vec<Tie>,
    reasons: Vec<Reason>,
}

impl Society {
    /// Peoples a world. The result depends on the world alone.
    pub fn new(world: &World) -> Result<Self> {
        let total: usize = (0..world.settlements.len()).map(|index| world.prototype_of(index).characters).sum();
        if total > Design::MAX_CHARACTERS {
            bail!(
                "that is {} characters, and a world can have {}",
                thousands(total),
                thousands(Design::MAX_CHARACTERS)
            );
        }
        let (residents, groups) = assign_homes(world);
        let blocks = groups.iter().flat_map(|group| &group.blocks);
        let expected: f64 = blocks.map(|block| block.pairs.count() as f64 * block.chance).sum();
        if expected > MAX_PAIRS {
            bail!(
                "about {} pairs of the {} characters would know each other, and the most is {}; lower the three \
                 `_relation_chance` settings (with n characters in a district, 10 / n gives each ten relations there)",
                thousands(expected as usize),
                thousands(total),
                thousands(MAX_PAIRS as usize)
            );
        }
        let change = world.design.chances.attitude_change;
        let mut ties = Vec::with_capacity((expected + 5.0 * expected.sqrt()) as usize);
        for Group { stream, blocks } in groups {
            let mut rng = stream.rng(world.seed);
            for Block { pairs, chance, backgrounds } in blocks {
                pairs.draw(chance, &mut rng, |pair, rng| {
                    let shift = if rng.chance(change) { 1 + rng.index(2) } else { 0 };
                    ties.push(Tie {
                        pair,
                        reasons: backgrounds.map(|background| (REASONS_PER_BACKGROUND * background + shift) as u32),
                    });
                });
            }
        }
        Ok(Self { residents, ties, reasons: reasons(&world.design) })
    }

    /// The number of characters.
    pub fn len(&self) -> usize {
        self.residents.last().map_or(0, |last| last.ids.end as usize)
    }

    /// Whether nobody lives in the world.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The character with this number.
    pub fn character(&self, id: usize) -> Character {
        self.residents[self.residents.partition_point(|residents| residents.ids.end as usize <= id)].home
    }

    /// The characters, by their numbers.
    pub fn characters(&self) -> impl Iterator<Item = Character> {
        (0..self.len()).map(|id| self.character(id))
    }

    /// The relation at this index in [`Society::contacts`].
    #[inline]
    pub fn contact(&self, index: usize) -> Contact {
        let Tie { pair, reasons } = self.ties[index / 2];
        let side = index % 2;
        Contact { from: pair[side], to: pair[1 - side], reason: reasons[side] as usize }
    }

    /// Every relation. Knowing is mutual, so each is followed by its reverse.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        (0..self.contact_count()).map(|index| self.contact(index))
    }

    /// The number of [`Society::contacts`].
    pub fn contact_count(&self) -> usize {
        2 * self.ties.len()
    }

    /// Every reason that a contact can have.
    pub fn reasons(&self) -> &[Reason] {
        &self.reasons
    }

    /// How those who live in `own` see the settlement `other`, if the two have a relation.
    pub fn view(&self, world: &World, own: usize, other: usize) -> Option<&Reason> {
        let [own_view, _] = backgrounds(world, own, other)?;
        Some(&self.reasons[REASONS_PER_BACKGROUND * own_view])
    }
}

/// Shares each settlement's characters evenly among its districts, and lists the pairs who might know each other.
fn assign_homes(world: &World) -> (Vec<Residents>, Vec<Group>) {
    let chances = world.design.chances;
    let mut residents = Vec::new();
    let mut groups = Vec::new();
    let mut ids_by_settlement = Vec::<Range<u32>>::new();
    for (index, settlement) in world.settlements.iter().enumerate() {
        let count = world.prototype_of(index).characters;
        let districts = settlement.plan.districts;
        let first = ids_by_settlement.last().map_or(0, |last| last.end);
        let boundary = |nth: usize| first + (count * nth).div_ceil(districts.len()) as u32;
        let mut blocks = Vec::new();
        for (nth, district) in districts.iter().enumerate() {
            let ids = boundary(nth)..boundary(nth + 1);
            let earlier = Pairs::Between(first..ids.start, ids.clone());
            blocks.push(Block {
                pairs: Pairs::Within(ids.clone()),
                chance: chances.intra_district,
                backgrounds: [SAME_DISTRICT; 2],
            });
            blocks.push(Block { pairs: earlier, chance: chances.inter_district, backgrounds: [SAME_TOWN; 2] });
            residents.push(Residents { home: Character { settlement: index, district }, ids });
        }
        groups.push(Group { stream: Stream::Residents { id: settlement.id }, blocks });
        ids_by_settlement.push(first..first + count as u32);
    }
    for (own, partners) in world.partners().into_iter().enumerate() {
        for other in partners.into_iter().filter(|&other| other > own) {
            let pairs = Pairs::Between(ids_by_settlement[own].clone(), ids_by_settlement[other].clone());
            let Some(backgrounds) = backgrounds(world, own, other) else { continue };
            let block = Block { pairs, chance: chances.inter_settlement, backgrounds };
            let ids = [own, other].map(|index| world.settlements[index].id);
            groups.push(Group { stream: Stream::Contacts { ids }, blocks: vec![block] });
        }
    }
    (residents, groups)
}

/// The bond between two settlements, as each of them sees it.
fn backgrounds(world: &World, own: usize, other: usize) -> Option<[usize; 2]> {
    let (holder, relation) = world.bond(own, other)?;
    let holders_view = FIRST_RELATION + 2 * relation.kind;
    Some([own, other].map(|viewer| if viewer == holder { holders_view } else { holders_view + 1 }))
}

/// Three reasons for each background: its own attitude, then the two others. The backgrounds are the same district,
/// the same town, and each kind of relation from its holder's side and from its target's.
fn reasons(design: &Design) -> Vec<Reason> {
    let mut reasons = Vec::new();
    let mut add_background = |scope: &'static str, usual: Attitude, cause: &str| {
        for shift in 0..REASONS_PER_BACKGROUND {
            let attitude = Attitude::ALL[(usual as usize + shift) % Attitude::ALL.len()];
            let changed = shift > 0;
            let despite = if changed { "for reasons of our own though " } else { "" };
            reasons.push(Reason { attitude, scope, changed, text: format!("{}: {despite}{cause}", attitude.word()) });
        }
    };
    add_background("intra_district", Attitude::Positive, "we live in the same district");
    add_background("inter_district", Attitude::Neutral, "we live in the same town");
    for kind in &design.relations {
        let usual = kind.effect.unwrap_or(Attitude::Neutral);
        add_background("inter_settlement", usual, &format!("our town {} theirs", kind.verb));
        add_background("inter_settlement", usual, &format!("their town {} ours", kind.verb));
    }
    reasons
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::sync::Arc;

    use super::*;
    use crate::fixtures::{arranged, relate};

    /// A camp of two districts that raids one village, and a second village on its own.
    fn society(characters: &str, chances: [&str; 4]) -> Result<Society> {
        let mut world = arranged(&[
            ("Village", &["Fishing"], 210.0, 500.0),
            ("Camp", &["Mining", "Military"], 400.0, 500.0),
            ("Village", &["Fishing"], 210.0, 900.0),
        ]);
        relate(&mut world, 1, &[("Raid", 0)]).unwrap();
        let names = world.design.specs().into_iter().map(|spec| spec.name).filter(|name| name.ends_with("chance"));
        let names: Vec<String> = names.chain(["characters_village".into(), "characters_camp".into()]).collect();
        let settings = names.iter().map(String::as_str).zip(chances.into_iter().chain([characters; 2]));
        world.design = Arc::new(world.design.with_settings(settings)?);
        Society::new(&world)
    }

    fn tally<K: Ord>(society: &Society, key: impl Fn(Contact, &Reason) -> K) -> BTreeMap<K, usize> {
        let mut counts = BTreeMap::new();
        for contact in society.contacts() {
            *counts.entry(key(contact, &society.reasons[contact.reason])).or_default() += 1;
        }
        counts
    }

    #[test]
    fn with_certain_chances_all_know_all_in_their_own_and_related_towns() {
        let society = society("5", ["1", "1", "1", "0"]).unwrap();
        let homes: Vec<Character> = society.characters().collect();
        assert_eq!(homes.iter().map(|home| home.district).collect::<Vec<_>>()[4..11], [0, 1, 1, 1, 2, 2, 0]);
        let town = |id: u32| homes[id as usize].settlement;
        let counts =
            tally(&society, |contact, reason| format!("{}>{} {}", town(contact.from), town(contact.to), reason.text));
        let expected = [
            ("0>0 friendly: we live in the same district", 20),
            ("0>1 hostile: their town raids ours", 25),
            ("1>0 hostile: our town raids theirs", 25),
            ("1>1 friendly: we live in the same district", 8),
            ("1>1 neutral: we live in the same town", 12),
            ("2>2 friendly: we live in the same district", 20),
        ];
        assert_eq!(counts, expected.map(|(key, count)| (key.to_owned(), count)).into());
        assert_eq!(society.contacts().map(|contact| (contact.from, contact.to)).collect::<BTreeSet<_>>().len(), 110);
    }

    #[test]
    fn each_chance_is_the_share_of_its_pairs() {
        let society = society("400", ["0.1", "0.3", "0.2", "0.25"]).unwrap();
        let scopes = tally(&society, |_, reason| reason.scope);
        let within = 2.0 * 400.0 * 399.0 + 2.0 * 200.0 * 199.0;
        for (scope, expected) in
            [("inter_settlement", 32_000.0), ("inter_district", 24_000.0), ("intra_district", 0.2 * within)]
        {
            assert!((scopes[scope] as f64 / expected - 1.0).abs() < 0.03, "{scopes:?}");
        }
        let attitudes = tally(&society, |_, reason| (reason.scope, reason.attitude));
        for (attitude, share) in Attitude::ALL.into_iter().zip([0.75, 0.125, 0.125]) {
            assert!(
                (attitudes[&("inter_settlement", attitude)] as f64 / 32_000.0 - share).abs() < 0.025,
                "{attitudes:?}"
            );
        }
    }

    #[test]
    fn the_cost_follows_the_relations_and_too_many_are_refused() {
        // Some 2 * 10^12 pairs, which could not be visited one by one.
        let sparse = society("1000000", ["1e-9", "1e-9", "1e-9", "0"]).unwrap();
        assert!(sparse.len() == 3_000_000 && (4600..5400).contains(&sparse.contact_count()));
        let refusal = society("1000000", ["0.1"; 4]).unwrap_err().to_string();
        assert!(refusal.contains("lower the three"), "{refusal}");
    }
}
