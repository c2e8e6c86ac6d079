//! A study's `[[item]]` tables: figures and tables made of its analyses, beside what a paper states.

use pcgkit_core::suggest;

use super::claims::{Claim, Quantity, Results, Test};
use crate::Result;
use crate::io::config::{Node, Value};
use crate::io::write;
use crate::report::{Item, Panel, Report, Stated, Verdict};

/// What a study calls one of its analyses.
#[derive(Clone)]
pub(crate) struct Names {
    pub id: Option<String>,
    pub title: Option<String>,
}

/// An item whose analyses have not run yet.
pub(crate) struct Planned {
    title: String,
    about: Option<String>,
    why: Option<String>,
    stand_in: Option<String>,
    figures: Vec<NamedFigure>,
    columns: usize,
    claims: Vec<(Claim, Node)>,
    /// The places of all the analyses that it draws on.
    analyses: Vec<usize>,
}

/// A figure that an item names.
struct NamedFigure {
    /// The place of its analysis in the study.
    analysis: usize,
    name: String,
    /// Where the item names it.
    node: Node,
}

/// `stand_in` is the study's, and holds for every item.
pub(crate) fn plan(table: &Node, names_of: &[Names], stand_in: Option<&str>) -> Result<Planned> {
    table.check_keys(&["title", "about", "figures", "columns", "claims", "why", "stand_in"])?;
    let list = |key| table.get(key).map_or(&[][..], Node::items);
    let ids = || names_of.iter().map(|names| names.id.as_deref());
    let mut analyses = Vec::new();
    let mut place_of = |id: &str, node: &Node| match ids().position(|known| known == Some(id)) {
        Some(place) => {
            if !analyses.contains(&place) {
                analyses.push(place);
            }
            Ok(place)
        }
        None => {
            let hint = suggest::hint(id, ids().flatten());
            Err(node.error(format_args!("no analysis has the id `{id}`{hint}")))
        }
    };
    let mut figures = Vec::new();
    let mut claims = Vec::new();
    for node in list("figures") {
        let (id, figure) = node.text()?.split_once('.').unwrap_or((node.text()?, ""));
        figures.push(NamedFigure { analysis: place_of(id, node)?, name: figure.into(), node: node.clone() });
    }
    for node in list("claims") {
        let claim = claim(node)?;
        let ours = node.get("ours").unwrap_or(node);
        for id in claim.ours.iter().flat_map(Quantity::analyses) {
            place_of(id, ours)?;
        }
        claims.push((claim, ours.clone()));
    }
    let columns = match table.get("columns") {
        None => 2,
        Some(node) => (1..=8).find(|&n| node.number() == Ok(n as f64)).ok_or_else(|| node.expected("from 1 to 8"))?,
    };
    let title = table.require("title")?;
    if write::safe_name(title.text()?).is_empty() {
        return Err(title.error("the title names the item's files, so it needs a letter or a digit of ASCII"));
    }
    let mut why = table.text_at("why")?;
    if stand_in.is_some() {
        // The item's reasons are about the data that the study was written for.
        why = None;
    }
    let stand_in = [stand_in.map(Into::into), table.text_at("stand_in")?].into_iter().flatten();
    Ok(Planned {
        title: title.text()?.into(),
        about: table.text_at("about")?,
        why,
        stand_in: stand_in.reduce(|study, own| format!("{study} {own}")),
        figures,
        columns,
        claims,
        analyses,
    })
}

fn claim(table: &Node) -> Result<Claim> {
    table.check_keys(&["what", "paper", "ours", "within", "agrees"])?;
    let paper = match table.require("paper")? {
        Node { value: Value::Text(words), .. } => Stated::Words(words.clone()),
        node if node.items().is_empty() => return Err(node.expected("a number, a list of numbers, or text")),
        node => Stated::Numbers(node.items().iter().map(Node::number).collect::<Result<_>>()?),
    };
    let ours = table.get("ours").map(|node| node.text()?.parse().map_err(|error| node.error(error))).transpose()?;
    let test = match (table.get("within"), table.get("agrees")) {
        (None, None) => None,
        (Some(_), Some(second)) => return Err(second.key_place.error("give either `within` or `agrees`")),
        (Some(node), _) | (_, Some(node)) if ours.is_none() => {
            return Err(node.key_place.error(format_args!("`{}` needs `ours`, the number to test", node.key)));
        }
        (Some(node), _) if matches!(paper, Stated::Words(_)) => {
            return Err(node.key_place.error("`within` needs a number in `paper`; for text, write `agrees = \"> 0\"`"));
        }
        (Some(node), _) if node.number()? < 0.0 => return Err(node.expected("at least 0")),
        (Some(node), _) => Some(Test::Within(node.number()?)),
        (_, Some(node)) => Some(Test::comparison(node.text()?).map_err(|error| node.error(error))?),
    };
    Ok(Claim { what: table.require("what")?.text()?.into(), paper, ours, test })
}

impl Planned {
    /// Adds it to its study. What only the results show to be wrong is a warning, so that they are not lost.
    pub fn add_to(self, study: &mut Report, names_of: &[Names]) {
        let results = names_of.iter().zip(&study.sections);
        let results: &Results =
            &Vec::from_iter(results.filter_map(|(names, (_, section))| Some((names.id.as_deref()?, &section.result))));
        let mut findings = Vec::new();
        let mut panels = Vec::new();
        for (claim, node) in self.claims {
            let ours = match claim.ours.as_ref().map(|quantity| quantity.numbers(results)) {
                None => Vec::new(),
                Some(Ok(numbers)) => numbers,
                Some(Err(error)) => {
                    study.warnings.push(node.error(error).to_string());
                    vec![f64::NAN]
                }
            };
            findings.push(claim.judge(ours));
        }
        for NamedFigure { analysis, name, node } in self.figures {
            let (_, section) = &study.sections[analysis];
            let names = || section.figures.iter().map(|(name, _)| name.as_str());
            let Some(figure) = names().position(|known| known == name) else {
                let hint = suggest::hint(&name, names().filter(|known| !known.is_empty()));
                study.warnings.push(node.error(format_args!("that analysis drew no such figure{hint}")).to_string());
                continue;
            };
            panels.push(Panel { section: analysis, figure, title: names_of[analysis].title.clone() });
        }
        let mut stem = write::safe_name(self.title.split(':').next().unwrap_or_default()).to_lowercase();
        if stem.is_empty() || stem == "run" || study.items.iter().any(|item| item.stem == stem) {
            stem = format!("{stem}_{}", study.items.len() + 1);
        }
        let has_failed_claim = findings.iter().any(|finding| finding.agrees == Some(false));
        study.items.push(Item {
            title: self.title,
            about: self.about,
            verdict: Verdict::of(&findings, self.stand_in.is_some()),
            why: if has_failed_claim { self.why } else { None },
            stand_in: self.stand_in,
            claims: findings,
            stem,
            panels,
            columns: self.columns,
            analyses: self.analyses,
        });
    }
}
