//! What a designer can do between generations (section 4.7).

use pcgkit_core::suggest::hint;
use pcgkit_core::{Error, Result, bail};

use crate::simulation::{Ledger, Workspace};
use crate::state::check_size;
use crate::{Design, Exchange, Point, Relation, Set, World};

/// One change to one settlement.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "`id` is the settlement's, and the other fields are named in the variants' docs")]
pub enum Edit {
    /// Adds a settlement of `prototype`, `at` a place or else at the best of its polls. It takes the next id.
    Add { prototype: String, at: Option<Point> },
    /// Removes a settlement and every relation with it.
    Remove { id: u32 },
    /// Moves a settlement `to` any place on the landscape, legal or not.
    Move { id: u32, to: Point },
    /// Fixes its position, or frees it.
    Pin { id: u32, pinned: bool },
    /// Fixes its districts and relations, or frees them.
    Lock { id: u32, locked: bool },
    /// Gives it a `name`.
    Rename { id: u32, name: String },
    /// Gives it another `prototype`.
    SetPrototype { id: u32, prototype: String },
    /// Replaces its `districts`.
    SetDistricts { id: u32, districts: Vec<String> },
    /// Replaces its `relations`, each a kind and the other's id.
    SetRelations { id: u32, relations: Vec<(String, u32)> },
}

/// The index of `name` among `known`.
fn position<'a>(name: &str, what: &str, known: impl Iterator<Item = &'a String> + Clone) -> Result<usize> {
    let unknown = || format!("unknown {what} `{name}`{}", hint(name, known.clone().map(String::as_str)));
    known.clone().position(|known| known == name).ok_or_else(|| unknown().into())
}

impl Design {
    pub(crate) fn prototype_named(&self, name: &str) -> Result<usize> {
        position(name, "prototype", self.prototypes.iter().map(|prototype| &prototype.name))
    }

    pub(crate) fn district_named(&self, name: &str) -> Result<usize> {
        position(name, "district", self.districts.iter().map(|district| &district.name))
    }

    pub(crate) fn relation_named(&self, name: &str) -> Result<usize> {
        position(name, "relation", self.relations.iter().map(|kind| &kind.name))
    }
}

impl World {
    /// Makes one change, and tells what else the designer should know of it. After an error nothing has changed.
    pub fn edit(&mut self, edit: &Edit) -> Result<Vec<String>> {
        let index = match *edit {
            Edit::Add { ref prototype, at } => {
                let prototype = self.design.prototype_named(prototype)?;
                if let Some(at) = at {
                    self.check_place(at)?;
                }
                if self.settlements.len() >= Design::MAX_SETTLEMENTS {
                    bail!("a world can have at most {} settlements", Design::MAX_SETTLEMENTS);
                }
                check_size(self.settlements.len() + 1, self.next_id + 1)?;
                self.found(prototype, at, &mut Workspace::default());
                self.settlements.len() - 1
            }
            Edit::Remove { id } => {
                self.remove(self.index_of(id)?);
                return Ok(Vec::new());
            }
            Edit::Move { id, .. }
            | Edit::Pin { id, .. }
            | Edit::Lock { id, .. }
            | Edit::Rename { id, .. }
            | Edit::SetPrototype { id, .. }
            | Edit::SetDistricts { id, .. }
            | Edit::SetRelations { id, .. } => self.index_of(id)?,
        };
        let mut notes = Vec::new();
        match edit {
            Edit::Add { .. } | Edit::Remove { .. } => {}
            Edit::Move { to, .. } => self.settlements[index].plan.position = self.check_place(*to)?,
            Edit::Pin { pinned, .. } => self.settlements[index].pinned = *pinned,
            Edit::Lock { locked, .. } => self.settlements[index].locked = *locked,
            Edit::Rename { name, .. } => self.settlements[index].name = check_name(name)?,
            Edit::SetPrototype { prototype, .. } => {
                self.settlements[index].prototype = self.design.prototype_named(prototype)?
            }
            Edit::SetDistricts { districts, .. } => {
                let districts: Set =
                    districts.iter().map(|name| self.design.district_named(name)).collect::<Result<_>>()?;
                if districts.is_empty() {
                    bail!("a settlement has at least one district");
                }
                self.settlements[index].plan.districts = districts;
            }
            Edit::SetRelations { relations, .. } => notes = self.set_relations(index, relations)?,
        }
        if matches!(edit, Edit::Add { .. } | Edit::Move { .. })
            && let Some(text) = self.bad_ground(index)
        {
            notes.push(format!("{} {text}", self.settlements[index].name));
        }
        notes.extend(self.take_effect(index, &mut Ledger::default()));
        Ok(notes)
    }

    fn check_place(&self, place: Point) -> Result<Point> {
        let Point { x: right, y: bottom } = self.maps.extent();
        if !self.maps.contains(place) {
            bail!("{},{} is outside the landscape, which runs from 0,0 to {right},{bottom}", place.x, place.y);
        }
        Ok(place)
    }

    pub(crate) fn remove(&mut self, index: usize) {
        self.settlements.remove(index);
        let resources = self.design.resources.len();
        self.surplus.drain(index * resources..(index + 1) * resources);
        for relations in self.settlements.iter_mut().map(|settlement| &mut settlement.plan.relations) {
            relations.retain(|relation| relation.target != index);
            for relation in relations {
                if relation.target > index {
                    relation.target -= 1;
                }
            }
        }
    }

    fn set_relations(&mut self, index: usize, named: &[(String, u32)]) -> Result<Vec<String>> {
        let holder = &self.settlements[index];
        let mut notes = Vec::new();
        let mut ledger = Ledger::default();
        let mut plan = holder.plan.clone();
        plan.relations.clear();
        ledger.open(self, &plan);
        for (kind, id) in named {
            let relation = Relation { kind: self.design.relation_named(kind)?, target: self.index_of(*id)? };
            let subject = format!("the {kind} of {} with {}", holder.name, self.settlements[relation.target].name);
            let refusal = |cause| Error::new(format_args!("{subject} is not possible: {cause}"));
            if let Some(cause) = self.obstacle(index, &plan, relation) {
                return Err(refusal(cause));
            }
            let before = plan.relations.len();
            self.start(&mut plan, relation);
            if plan.relations.len() <= before {
                return Err(refusal("it would end an earlier one in the list"));
            }
            if let Exchange::Idle(cause) = ledger.import(self, relation)
                && !holder.locked
            {
                notes.push(format!("{subject} brings nothing, as {cause}; it lasts only if its holder is locked"));
            }
        }
        self.settlements[index].plan = plan;
        Ok(notes)
    }
}

pub(crate) fn check_name(name: &str) -> Result<String> {
    if name.trim().is_empty()
        || name.contains(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'))
    {
        bail!("a name must be one line of text, not {name:?}");
    }
    Ok(name.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{DESIGN, arranged, relate, world_of};

    fn neighbours() -> World {
        arranged(&[
            ("Village", &["Fishing"], 210.0, 500.0),
            ("Village", &["Fishing"], 210.0, 700.0),
            ("Camp", &["Fishing", "Mining", "Military"], 210.0, 900.0),
        ])
    }

    #[test]
    fn a_pin_holds_the_position_and_a_lock_the_rest() {
        let mut world = world_of(&format!("{DESIGN}[simulation]\npolls = 1"), 2);
        for id in 0..21 {
            world
                .edit(&if id % 2 == 0 { Edit::Pin { id, pinned: true } } else { Edit::Lock { id, locked: true } })
                .unwrap();
        }
        let before = world.clone();
        world.run(10);
        let mut moves = 0;
        let mut changes = 0;
        for (old, new) in before.settlements.iter().zip(&world.settlements) {
            if old.plan.position != new.plan.position {
                assert!(!old.pinned, "{} moved", old.name);
                moves += 1;
            }
            if old.plan.districts != new.plan.districts || old.plan.relations != new.plan.relations {
                assert!(!old.locked, "{} changed", old.name);
                changes += 1;
            }
        }
        assert!(moves > 5 && changes > 5, "{moves} {changes}");
    }

    #[test]
    fn a_raid_ends_trade_and_bars_it_after() {
        let mut world = neighbours();
        relate(&mut world, 0, &[("Trade", 1), ("Trade", 2)]).unwrap();
        let notes = relate(&mut world, 2, &[("Raid", 0)]).unwrap();
        assert_eq!(notes, ["Village 0 lost its Trade with Camp 2, which raids it"]);
        let refusal = relate(&mut world, 0, &[("Trade", 2)]).unwrap_err().to_string();
        assert!(refusal.contains("the attitude between the two"), "{refusal}");
        assert_eq!(world.settlements[0].plan.relations, [Relation { kind: 0, target: 1 }]);
        assert!(relate(&mut world, 2, &[("Trade", 1), ("Raid", 1)]).is_err());
    }

    #[test]
    fn removal_keeps_the_other_ids_and_relations() {
        let mut world = neighbours();
        relate(&mut world, 2, &[("Raid", 0), ("Raid", 1)]).unwrap();
        world.edit(&Edit::Remove { id: 0 }).unwrap();
        world.edit(&Edit::Add { prototype: "Town".into(), at: None }).unwrap();
        assert_eq!(world.settlements.iter().map(|settlement| settlement.id).collect::<Vec<_>>(), [1, 2, 3]);
        assert_eq!(world.settlements[1].plan.relations, [Relation { kind: 1, target: 0 }]);
        assert_eq!(world.assess(1).exchanges, [Exchange::Goods { resource: 0, amount: 1.0 }]);
    }

    #[test]
    fn dragging_a_partner_away_and_back_loses_nothing() {
        let mut world = neighbours();
        relate(&mut world, 0, &[("Trade", 1)]).unwrap();
        let resources = [900.0, 210.0].map(|x| {
            world.edit(&Edit::Move { id: 1, to: Point { x, y: 700.0 } }).unwrap();
            world.terms(0).resources
        });
        assert_eq!(resources, [0.75, 1.0 - 0.5 / 3.0]);
    }

    #[test]
    fn a_refused_edit_changes_nothing() {
        let mut world = neighbours();
        let refused = [
            (Edit::Move { id: 0, to: Point { x: f64::NAN, y: 0.0 } }, "outside the landscape"),
            (Edit::Add { prototype: "Town".into(), at: Some(Point { x: 2001.0, y: 0.0 }) }, "0,0 to 2000,2000"),
            (Edit::Remove { id: 3 }, "no settlement with the id 3"),
            (Edit::SetPrototype { id: 0, prototype: "Twon".into() }, "did you mean `Town`"),
            (Edit::SetDistricts { id: 0, districts: Vec::new() }, "at least one"),
            (Edit::SetRelations { id: 0, relations: vec![("Trade".into(), 1), ("Trade".into(), 0)] }, "with itself"),
            (Edit::Rename { id: 0, name: "a\nb".into() }, "one line"),
        ];
        for (edit, cause) in refused {
            let message = world.edit(&edit).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
            assert_eq!(world.settlements, neighbours().settlements);
        }
    }
}
