//! A world as the page draws it.

use pcgkit_world::{SocialType, Society, World};
use serde_json::{Value as Json, json};

use crate::Result;
use crate::commands::populate::report::{district_colour, ground};
use crate::explore::api::content::picture_url;

const MOST_CHARACTERS: usize = 12;
const MOST_CONTACTS: usize = 5;

/// What changes only with the design.
pub(super) fn stage(world: &World, text: &str) -> Json {
    let design = world.design();
    let extent = world.maps().extent();
    let districts = design
        .districts
        .iter()
        .enumerate()
        .map(|(index, district)| json!({ "name": district.name, "colour": district_colour(index).rgb }));
    json!({
        "picture": picture_url(ground(world), 1024),
        "extent": [extent.x, extent.y],
        "design": text,
        "districts": districts.collect::<Vec<_>>(),
        "prototypes": design.prototypes.iter().map(|prototype| &prototype.name).collect::<Vec<_>>(),
    })
}

pub(super) fn world(world: &World) -> Json {
    let settlements = world.settlements().iter().enumerate().map(|(index, one)| {
        let assessment = world.assess(index);
        let prototype = world.prototype_of(index);
        let relations = one.plan.relations.iter().map(|&relation| {
            let kind = &world.design().relations[relation.kind].name;
            let target = world.settlements()[relation.target].id;
            json!({ "kind": kind, "to": target, "attitude": world.attitude_of(relation).word() })
        });
        json!({
            "id": one.id,
            "name": one.name,
            "x": one.plan.position.x,
            "y": one.plan.position.y,
            "pinned": one.pinned,
            "territory": if prototype.social_type == SocialType::Master { Some(prototype.territory) } else { None },
            "districts": one.plan.districts.iter().collect::<Vec<_>>(),
            "relations": relations.collect::<Vec<_>>(),
            "fitness": assessment.fitness,
            "terms": assessment.terms,
            "why": assessment.complaints.iter().map(|complaint| &complaint.text).collect::<Vec<_>>(),
        })
    });
    json!({ "generation": world.generation(), "seed": world.seed(), "settlements": settlements.collect::<Vec<_>>() })
}

/// The first characters of one settlement, each with a few of their relations: those beyond it first.
pub(super) fn people(world: &World, settlement: usize) -> Result<Json> {
    let society = Society::new(world)?;
    let locals = (0..society.len()).filter(|&id| society.character(id).settlement == settlement);
    let mut shown: Vec<(usize, Vec<_>)> = locals.take(MOST_CHARACTERS).map(|id| (id, Vec::new())).collect();
    for contact in society.contacts() {
        if let Ok(place) = shown.binary_search_by_key(&(contact.from as usize), |(id, _)| *id) {
            shown[place].1.push(contact);
        }
    }
    let home = |id: u32| society.character(id as usize).settlement;
    let characters = shown.iter_mut().map(|(id, contacts)| {
        contacts.sort_by_key(|contact| home(contact.to) == settlement);
        let lines = contacts.iter().take(MOST_CONTACTS).map(|contact| {
            format!(
                "{} of {}: {}",
                contact.to,
                world.settlements()[home(contact.to)].name,
                society.reasons()[contact.reason].text
            )
        });
        let district = &world.design().districts[society.character(*id).district].name;
        json!({ "id": id, "district": district, "count": contacts.len(), "relations": lines.collect::<Vec<_>>() })
    });
    Ok(
        json!({ "total": society.len(), "relations": society.contact_count(), "characters": characters.collect::<Vec<_>>() }),
    )
}
