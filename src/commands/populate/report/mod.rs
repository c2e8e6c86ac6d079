//! The report of `populate`.

mod fitness;
mod graphml;
mod tables;
mod yields;

use std::path::Path;
use std::sync::Arc;

use pcgkit_core::words::{self, count};
use pcgkit_world::{Assessment, Exchange, Measure, Origin, Relation, Society, Terms, World};
use serde_json::{Map, Value as Json, json};

pub(crate) use super::figure::{district_colour, ground};
use crate::Result;
use crate::report::{Report, Writing};

pub(crate) const STATE_FILE: &str = "populate-state.json";
pub(crate) const GRAPHML_FILE: &str = "populate-social.graphml";

const MOST_ROWS: usize = 30;
const MOST_EXPLAINED: usize = 5;
const MOST_WARNINGS: usize = 30;

/// A world with all that is reported of it.
pub(crate) struct Populated {
    /// The preset, or the design file without its folder.
    pub title: String,
    pub world: World,
    pub society: Society,
    assessments: Vec<Assessment>,
}

/// A relation that a settlement holds, with what it brings in.
struct HeldRelation<'a> {
    relation: Relation,
    resource: Option<&'a String>,
    amount: f64,
}

pub(crate) fn report(
    world: World,
    society: Society,
    origin: Origin,
    warnings: &[String],
    graphml: bool,
) -> Result<Report> {
    let title = Path::new(&origin.world).file_name().map_or(origin.world.clone(), |name| name.display().to_string());
    let assessments = (0..world.settlements().len()).map(|index| world.assess(index)).collect();
    let populated = Arc::new(Populated { title, world, society, assessments });
    let mut report = Report::new(&populated.result(), warnings)?;
    if warnings.len() > MOST_WARNINGS + 1 {
        report.warnings.truncate(MOST_WARNINGS);
        report.warnings.push(format!("and {} more", warnings.len() - MOST_WARNINGS));
    }
    if populated.assessments.is_empty() {
        report.warnings.push("the world has no settlements; give a prototype a `count`".into());
    }
    populated.summarise(&origin, &mut report);
    tables::add(&populated, &mut report);
    for (name, draw) in [("", super::figure::draw as fn(_, &Populated) -> _), ("fitness", fitness::draw)] {
        let populated = Arc::clone(&populated);
        report.add_figure(name, move |page| draw(page, &populated));
    }
    if !yields::curves(populated.world.design()).is_empty() {
        let populated = Arc::clone(&populated);
        report.add_figure("yields", move |page| yields::draw(page, &populated));
    }
    report.add_work_file(STATE_FILE, populated.world.state(origin).to_json());
    if graphml {
        let write: Writing = Box::new(move |file| graphml::write(&populated.world, &populated.society, file));
        report.large_files.push((GRAPHML_FILE.into(), write));
    }
    Ok(report)
}

impl Populated {
    fn id(&self, index: usize) -> u32 {
        self.world.settlements()[index].id
    }

    fn relations_of(&self, index: usize) -> impl Iterator<Item = HeldRelation<'_>> {
        let held = self.world.settlements()[index].plan.relations.iter().zip(&self.assessments[index].exchanges);
        held.map(|(&relation, exchange)| match *exchange {
            Exchange::Goods { resource, amount } => {
                HeldRelation { relation, resource: Some(&self.world.design().resources[resource]), amount }
            }
            Exchange::Gift | Exchange::Idle(_) => HeldRelation { relation, resource: None, amount: 0.0 },
        })
    }

    fn complaints(&self, index: usize) -> String {
        self.assessments[index]
            .complaints
            .iter()
            .map(|complaint| complaint.text.as_str())
            .collect::<Vec<_>>()
            .join("; ")
    }

    fn result(&self) -> Json {
        let world = &self.world;
        let design = self.world.design();
        let extent = self.world.maps().extent();
        let metric = |measure: Measure| (measure.spec(design).name, json!(measure.of(world, &self.society)));
        json!({
            "world": self.title,
            "seed": world.seed(),
            "generation": world.generation(),
            "width": extent.x,
            "height": extent.y,
            "characters": self.society.len(),
            "character_relations": self.society.contact_count(),
            "metrics": Measure::all(design).into_iter().map(metric).collect::<Map<_, _>>(),
            "settlements": (0..self.assessments.len()).map(|index| self.settlement(index)).collect::<Vec<_>>(),
            "history": world.history(),
        })
    }

    fn settlement(&self, index: usize) -> Json {
        let world = &self.world;
        let design = self.world.design();
        let settlement = &world.settlements()[index];
        let assessment = &self.assessments[index];
        let why =
            assessment.complaints.iter().map(|complaint| json!({ "term": complaint.term, "text": complaint.text }));
        let supplies = assessment.supplies.iter().map(|supply| {
            let name = &design.resources[supply.resource];
            json!({ "resource": name, "needed": supply.needed, "produced": supply.produced, "imported": supply.imported })
        });
        let relations = self.relations_of(index).map(|HeldRelation { relation, resource, amount }| {
let kind = &design.relations[relation.kind].name;
let attitude = world.attitude_of(relation).word();
            json!({ "kind": kind, "to": self.id(relation.target), "attitude": attitude, "resource": resource, "amount": amount })
        });
        json!({
            "id": settlement.id,
            "name": settlement.name,
            "prototype": world.prototype_of(index).name,
            "x": settlement.plan.position.x,
            "y": settlement.plan.position.y,
            "ground": world.maps().type_at(settlement.plan.position),
            "pinned": settlement.pinned,
            "locked": settlement.locked,
            "districts": world.districts_of(index).collect::<Vec<_>>(),
            "master": world.master_of(index).map(|master| self.id(master)),
            "characters": world.prototype_of(index).characters,
            "fitness": assessment.fitness,
            "terms": assessment.terms,
            "why": why.collect::<Vec<_>>(),
            "supplies": supplies.collect::<Vec<_>>(),
            "relations": relations.collect::<Vec<_>>(),
        })
    }

    fn summarise(&self, origin: &Origin, report: &mut Report) {
        let world = &self.world;
        let mut worst_first: Vec<usize> = (0..self.assessments.len()).collect();
        worst_first.sort_by(|&a, &b| self.assessments[a].fitness.total_cmp(&self.assessments[b].fitness));
        let mut listed: Vec<usize> = worst_first.iter().copied().take(MOST_ROWS).collect();
        listed.sort_unstable();
        let row = |&index: &usize| {
            let settlement = &world.settlements()[index];
            let assessment = &self.assessments[index];
            let districts = world.districts_of(index).collect::<Vec<_>>().join(", ");
            let scores =
                [assessment.fitness].into_iter().chain(assessment.terms.to_array()).map(|score| format!("{score:.2}"));
            [settlement.id.to_string(), settlement.name.clone(), districts].into_iter().chain(scores).collect()
        };
        if !listed.is_empty() {
            report.show(&[&["id", "name", "districts", "fitness"][..], &Terms::NAMES].concat(), listed.iter().map(row));
        }

        let set: Vec<String> = origin.set.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let mut text = format!(
            "At generation {}, {}{} has {} with {}, and {} with {}.",
            world.generation(),
            self.title,
            if set.is_empty() { String::new() } else { format!(" ({})", set.join(", ")) },
            count(worst_first.len(), "settlement"),
            count(world.relations().count(), "relation"),
            count(self.society.len(), "character"),
            count(self.society.contact_count(), "relation"),
        );
        if let (Some(first), Some(now)) = (world.history().first(), Measure::MeanFitness.of(world, &self.society)) {
            text += &format!(" Mean fitness is {}, from {} at the start.", words::short(now), words::short(first.mean));
        }
        if worst_first.len() > MOST_ROWS {
            text += &format!(" The table shows the {MOST_ROWS} least fit.");
        }
        report.say(text);

        let troubled = worst_first.iter().filter(|&&index| !self.assessments[index].complaints.is_empty());
        let explain = |&index: &usize| format!("{} {}.", world.settlements()[index].name, self.complaints(index));
        let lines: Vec<String> = troubled.take(MOST_EXPLAINED).map(explain).collect();
        if !lines.is_empty() {
            report.say(lines.join("\n"));
        }
    }
}
