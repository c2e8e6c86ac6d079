//! The CSV files of `populate`.

use std::sync::Arc;

use pcgkit_world::{Attitude, Terms};

use super::{HeldRelation, Populated};
use crate::report::{Cell, Report, Table, cells};

pub(super) fn add(populated: &Arc<Populated>, report: &mut Report) {
    report.add_table("settlements", settlements(populated));
    report.add_table("settlement-relations", settlement_relations(populated));
    report.add_table("characters", characters(Arc::clone(populated)));
    report.add_table("relations", relations(Arc::clone(populated)));
    report.add_table("fitness", fitness(populated));
}

fn settlements(populated: &Populated) -> Table {
    let world = &populated.world;
    let about =
        ["id", "name", "prototype", "x", "y", "ground", "pinned", "locked", "districts", "master", "characters"];
    let rows =
        world.settlements().iter().zip(&populated.assessments).enumerate().map(|(index, (settlement, assessment))| {
            let prototype = world.prototype_of(index);
            let position = settlement.plan.position;
            let mut row = cells![
                settlement.id,
                &settlement.name,
                &prototype.name,
                position.x,
                position.y,
                world.maps().type_at(position),
                settlement.pinned,
                settlement.locked,
                world.districts_of(index).collect::<Vec<_>>().join(";"),
                world.master_of(index).map(|master| populated.id(master)),
                prototype.characters,
                assessment.fitness,
            ];
            row.extend(assessment.terms.to_array().map(Cell::from));
            row.push(populated.complaints(index).into());
            row
        });
    let terms = Terms::NAMES.map(|term| format!("fitness_{term}"));
    Table::new(&[&about[..], &["fitness"], &terms.each_ref().map(String::as_str), &["why"]].concat(), rows)
}

fn settlement_relations(populated: &Populated) -> Table {
    let world = &populated.world;
    let position = |index: usize| world.settlements()[index].plan.position;
    let rows = (0..world.settlements().len()).flat_map(|holder| {
        populated.relations_of(holder).map(move |HeldRelation { relation, resource, amount }| {
            let kind = &world.design().relations[relation.kind].name;
            let attitude = world.attitude_of(relation).word();
            let distance = position(holder).distance(position(relation.target));
            cells![populated.id(holder), populated.id(relation.target), kind, attitude, distance, resource, amount]
        })
    });
    Table::new(&["from", "to", "kind", "attitude", "distance", "resource", "amount"], rows)
}

fn characters(populated: Arc<Populated>) -> Table {
    let views = |(own, partners): (usize, Vec<usize>)| {
        [Attitude::Negative, Attitude::Positive].map(|attitude| {
            let is_seen_so = |other: &&usize| {
                populated.society.view(&populated.world, own, **other).is_some_and(|view| view.attitude == attitude)
            };
            partners
                .iter()
                .filter(is_seen_so)
                .map(|&other| populated.id(other).to_string())
                .collect::<Vec<_>>()
                .join(";")
        })
    };
    let views: Vec<[String; 2]> = populated.world.partners().into_iter().enumerate().map(views).collect();
    let columns = ["id", "settlement", "prototype", "district", "hostile_to", "friendly_to"];
    Table::lazy(&columns, populated.society.len(), move |id, row| {
        let world = &populated.world;
        let character = populated.society.character(id);
        let home = character.settlement;
        let district = &world.design().districts[character.district].name;
        row.extend([id.into(), populated.id(home).into()]);
        row.extend([&world.prototype_of(home).name, district].into_iter().chain(&views[home]).map(Cell::from));
    })
}

fn relations(populated: Arc<Populated>) -> Table {
    let columns = ["from", "to", "scope", "attitude", "changed", "reason"];
    Table::lazy(&columns, populated.society.contact_count(), move |index, row| {
        let contact = populated.society.contact(index);
        let reason = &populated.society.reasons()[contact.reason];
        let [scope, attitude] = [reason.scope, reason.attitude.word()].map(|word| Cell::Text(word.into()));
        row.extend([
            contact.from.into(),
            contact.to.into(),
            scope,
            attitude,
            reason.changed.into(),
            (&reason.text).into(),
        ]);
    })
}

fn fitness(populated: &Populated) -> Table {
    let rows = populated.world.history().iter().map(|record| {
        let mut row = cells![record.generation, record.mean, record.min, record.max];
        row.extend(record.terms.to_array().map(Cell::from));
        row
    });
    Table::new(&[&["generation", "mean", "min", "max"][..], &Terms::NAMES].concat(), rows)
}
