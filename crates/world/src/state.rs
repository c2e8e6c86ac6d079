//! Saving a world as a [`State`], and going on from one under a design that may have changed.

use std::sync::Arc;

use pcgkit_core::words::count;
use pcgkit_core::{Error, Result, bail};
use pcgkit_world_files::state::{Outline, SavedRelation, SavedSettlement, VERSION};

use crate::edit::check_name;
use crate::{Design, Maps, Origin, Plan, Point, Relation, Set, Settlement, State, World};

impl World {
    /// The world as it can be saved.
    pub fn state(&self, origin: Origin) -> State {
        let design = &self.design;
        let save = |(index, settlement): (usize, &Settlement)| SavedSettlement {
            id: settlement.id,
            name: Some(settlement.name.clone()),
            prototype: self.prototype_of(index).name.clone(),
            x: settlement.plan.position.x,
            y: settlement.plan.position.y,
            pinned: settlement.pinned,
            locked: settlement.locked,
            districts: self.districts_of(index).map(String::from).collect(),
            relations: (settlement.plan.relations.iter())
                .map(|relation| SavedRelation {
                    kind: design.relations[relation.kind].name.clone(),
                    to: self.settlements[relation.target].id,
                })
                .collect(),
        };
        State {
            version: VERSION,
            origin,
            seed: self.seed,
            generation: self.generation,
            next_id: self.next_id,
            settlements: self.settlements.iter().enumerate().map(save).collect(),
            saved_under: Outline {
                landscape: self.maps.fingerprint().into(),
                counts: design.prototypes.iter().map(|prototype| (prototype.name.clone(), prototype.count)).collect(),
                districts: design.districts.iter().map(|district| district.name.clone()).collect(),
                relations: design.relations.iter().map(|kind| kind.name.clone()).collect(),
            },
            history: self.history.clone(),
        }
    }

    /// Goes on from `state`, under a design and on maps that may have changed. Tells what had to give way.
    pub fn resume(state: &State, design: Arc<Design>, maps: Arc<Maps>) -> Result<(Self, Vec<String>)> {
        let mut saved: Vec<&SavedSettlement> = state.settlements.iter().collect();
        saved.sort_unstable_by_key(|settlement| settlement.id);
        if let Some(pair) = saved.windows(2).find(|pair| pair[0].id == pair[1].id) {
            bail!("two settlements have the id {}", pair[0].id);
        }
        let next_id = saved.last().map_or(0, |last| last.id.saturating_add(1)).max(state.next_id);
        check_size(saved.len(), next_id)?;
        let outline = &state.saved_under;
        let mut notes = Vec::new();
        if outline.landscape != maps.fingerprint() {
            notes.push("the landscape is not the one on which the state was saved".into());
        }
        let settlements =
            saved.iter().map(|saved| restore(saved, &design, outline, &mut notes).map_err(|error| blame(error, saved)));
        let settlements = settlements.collect::<Result<_>>()?;
        let history = state.history.clone();
        let State { seed, generation, .. } = *state;
        let mut world = Self { design, maps, seed, generation, next_id, settlements, surplus: Vec::new(), history };
        for (index, saved) in saved.into_iter().enumerate() {
            world.restore_relations(index, saved, outline, &mut notes).map_err(|error| blame(error, saved))?;
            if let Some(complaint) = world.bad_ground(index) {
                notes.push(format!("{} {complaint}", world.settlements[index].name));
            }
        }
        world.drop_clashes(&mut notes);
        world.restock_all();
        world.follow_counts(outline, &mut notes);
        check_size(world.settlements.len(), world.next_id)?;
        Ok((world, notes))
    }

    /// Goes on under another design, on the same landscape. After an error nothing has changed.
    pub fn redesign(&mut self, design: Arc<Design>) -> Result<Vec<String>> {
        let maps = Arc::new(Maps::new(Arc::clone(self.maps.landscape()), &design)?);
        let (world, notes) = Self::resume(&self.state(Origin::default()), design, maps)?;
        *self = world;
        Ok(notes)
    }

    fn restore_relations(
        &mut self,
        index: usize,
        saved: &SavedSettlement,
        outline: &Outline,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        for SavedRelation { kind, to } in &saved.relations {
            let lost =
                |cause| format!("{} lost its {kind} with settlement {to}, as {cause}", self.settlements[index].name);
            match (self.design.relation_named(kind), self.index_of(*to)) {
                (Err(_), _) if outline.relations.contains(kind) => {
                    notes.push(lost("the design no longer has that relation"))
                }
                (Err(error), _) => return Err(error),
                (_, Err(_)) => notes.push(lost("there is no such settlement")),
                (Ok(kind), Ok(target)) => {
                    let relations = &mut self.settlements[index].plan.relations;
                    if target == index || relations.contains(&Relation { kind, target }) {
                        bail!("its relation to {to} is with itself, or is listed twice");
                    }
                    relations.push(Relation { kind, target });
                }
            }
        }
        Ok(())
    }

    /// Ends the relations that an edited state or a new design has set beside one whose effect they do not accept.
    fn drop_clashes(&mut self, notes: &mut Vec<String>) {
        for (holder, relation) in self.relations().collect::<Vec<_>>() {
            let kinds = &self.design.relations;
            let own = &self.settlements[holder];
            let other = &self.settlements[relation.target];
            let ours = own.plan.relations.iter().filter(|ours| ours.target == relation.target && **ours != relation);
            let mut beside = ours.chain(other.plan.relations.iter().filter(|theirs| theirs.target == holder));
            if let Some(cause) = beside.find(|beside| !kinds[relation.kind].tolerates(&kinds[beside.kind])) {
                let lost = &kinds[relation.kind].name;
                let cause = &kinds[cause.kind].name;
                notes.push(format!(
                    "{} lost its {lost} with {}, as there is {cause} between them",
                    own.name, other.name
                ));
                self.settlements[holder].plan.relations.retain(|held| *held != relation);
            }
        }
    }

    /// Adds or removes as many settlements as each count has changed by. The newest go first, but none that is
    /// pinned or locked.
    fn follow_counts(&mut self, outline: &Outline, notes: &mut Vec<String>) {
        let design = Arc::clone(&self.design);
        let saved_count = |name: &String| outline.counts.get(name).copied().unwrap_or(0);
        for (index, prototype) in design.prototypes.iter().enumerate() {
            let name = &prototype.name;
            let new_count = prototype.count;
            let old_count = saved_count(name);
            let is_free =
                |settlement: &Settlement| settlement.prototype == index && !settlement.pinned && !settlement.locked;
            let mut removed = 0;
            while removed < old_count.saturating_sub(new_count) {
                let Some(newest) = self.settlements.iter().rposition(is_free) else { break };
                self.remove(newest);
                removed += 1;
            }
            if new_count != old_count {
                let change = if new_count > old_count {
                    format!("added {}", count(new_count - old_count, "settlement"))
                } else {
                    format!("removed {}", count(removed, "settlement"))
                };
                notes.push(format!("the count of {name} went from {old_count} to {new_count}: {change}"));
            }
        }
        let missing = |prototype: &crate::Prototype| prototype.count.saturating_sub(saved_count(&prototype.name));
        self.found_all(missing, &mut |_| Ok(())).expect("nothing stops it");
    }
}

/// Refuses a world that could not be resumed.
pub(crate) fn check_size(settlements: usize, next_id: u32) -> Result<()> {
    if next_id > u32::MAX / 2 || settlements > Design::MAX_SETTLEMENTS {
        bail!("a state can have {} settlements, with ids below {}", Design::MAX_SETTLEMENTS, u32::MAX / 2);
    }
    Ok(())
}

fn blame(error: Error, saved: &SavedSettlement) -> Error {
    error.context(format!("settlement {}", saved.id))
}

fn restore(saved: &SavedSettlement, design: &Design, outline: &Outline, notes: &mut Vec<String>) -> Result<Settlement> {
    let SavedSettlement { id, x, y, pinned, locked, .. } = *saved;
    let name = check_name(&saved.name.clone().unwrap_or_else(|| format!("{} {id}", saved.prototype)))?;
    let prototype = match design.prototype_named(&saved.prototype) {
        Err(_) if outline.counts.contains_key(&saved.prototype) => bail!(
            "the design no longer has its prototype `{}`; to remove such settlements, keep it with `count = 0`",
            saved.prototype
        ),
        found => found?,
    };
    if x.abs().max(y.abs()) > 1e12 || saved.districts.is_empty() {
        bail!("it needs a position near the landscape and at least one district");
    }
    let mut districts = Set::default();
    for district in &saved.districts {
        match design.district_named(district) {
            Ok(found) => districts = districts.with(found),
            Err(_) if outline.districts.contains(district) => {
                notes.push(format!("{name} lost its {district}, as the design no longer has that district"));
            }
            Err(error) => return Err(error),
        }
    }
    if districts.is_empty() {
        let rules = &design.prototypes[prototype].districts;
        districts = rules.required.iter().chain(rules.permitted.iter()).take(1).collect();
    }
    let plan = Plan { position: Point { x, y }, districts, relations: Vec::new() };
    Ok(Settlement { id, name, prototype, pinned, locked, plan })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Edit;
    use crate::fixtures::{DESIGN, arranged, relate, world_of};

    fn json(world: &World) -> String {
        world.state(Origin::default()).to_json()
    }

    fn resumed(world: &World, text: &str) -> Result<(World, Vec<String>)> {
        World::resume(&State::parse(text)?, Arc::clone(&world.design), Arc::clone(&world.maps))
    }

    fn design(text: &str) -> Arc<Design> {
        Arc::new(Design::parse("w.toml", text).unwrap())
    }

    #[test]
    fn a_run_resumed_at_every_generation_equals_an_unbroken_one() {
        for seed in [0, 1, u64::MAX] {
            let mut unbroken = world_of(DESIGN, seed);
            let mut broken = world_of(DESIGN, seed);
            unbroken.run(12);
            for _ in 0..12 {
                let (world, notes) = resumed(&broken, &json(&broken)).unwrap();
                assert_eq!(notes, [""; 0]);
                broken = world;
                broken.run(1);
            }
            assert_eq!(json(&broken), json(&unbroken));
        }
    }

    #[test]
    fn a_changed_count_adds_or_removes_but_spares_the_pinned() {
        let mut world = world_of(DESIGN, 3);
        world.edit(&Edit::Pin { id: 20, pinned: true }).unwrap();
        let notes = world.redesign(design(&DESIGN.replace("count = 5", "count = 3").replace("count = 4", "count = 5")));
        assert_eq!(notes.unwrap()[1], "the count of Camp went from 5 to 3: removed 2 settlements");
        let last: Vec<&str> = world.settlements[16..].iter().map(|settlement| settlement.name.as_str()).collect();
        assert_eq!(last, ["Camp 16", "Camp 17", "Camp 20", "Town 21"]);
    }

    #[test]
    fn what_a_new_design_lacks_is_dropped_and_told() {
        let mut world = world_of(DESIGN, 3);
        let notes = world.redesign(design(&DESIGN.replace("Raid", "Plunder").replace("Mining", "Quarry"))).unwrap();
        assert!(["lost its Raid", "lost its Mining"].iter().all(|lost| notes.iter().any(|note| note.contains(lost))));
        assert!(world.relations().all(|(_, relation)| relation.kind == 0));
        let refusal = world.redesign(design(&DESIGN.replace("Camp", "Den"))).unwrap_err().to_string();
        assert!(refusal.starts_with("settlement 16: the design no longer has its prototype `Camp`"), "{refusal}");
    }

    #[test]
    fn no_settlement_is_added_that_would_keep_the_next_state_from_resuming() {
        let mut world = world_of(DESIGN, 3);
        world.next_id = u32::MAX / 2;
        let by_count = world.redesign(design(&DESIGN.replace("count = 4", "count = 5")));
        for refusal in [by_count, world.edit(&Edit::Add { prototype: "Town".into(), at: None })] {
            assert!(refusal.unwrap_err().to_string().contains("with ids below"));
        }
    }

    #[test]
    fn an_edited_state_is_checked() {
        let mut world = arranged(&[("Village", &["Fishing"], 210.0, 500.0), ("Camp", &["Military"], 210.0, 700.0)]);
        relate(&mut world, 1, &[("Raid", 0)]).unwrap();
        let edited = |from: &str, to: &str| resumed(&world, &json(&world).replacen(from, to, 1));
        for (from, to, cause) in [
            ("\"version\": 1", "\"version\": 2", "states of version 1, not 2"),
            ("[\"Fishing\"]", "[\"Fising\"]", "settlement 0: unknown district `Fising`; did you mean `Fishing`?"),
            ("\"pinned\"", "\"pined\"", "unknown field `pined`"),
            ("\"id\":1", "\"id\":0", "two settlements have the id 0"),
            ("\"to\":0", "\"to\":1", "with itself"),
        ] {
            let message = edited(from, to).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
        let (world, notes) = edited("\"relations\":[]", r#""relations":[{"kind":"Trade","to":1}]"#).unwrap();
        assert_eq!(notes, ["Village 0 lost its Trade with Camp 1, as there is Raid between them"]);
        assert_eq!(world.relations().count(), 1);
    }
}
