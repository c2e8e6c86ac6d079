//! An item of a study: one figure or table, beside what a paper states.

use pcgkit_core::words;
use pcgkit_plot::{Figure, Page};
use serde::Serialize;

use super::{Cell, Finding, Report, Stated, Table, Verdict, cells, shown};

const CLAIM_COLUMNS: [&str; 5] = ["claim", "paper", "ours", "rule", "agrees"];

#[derive(Serialize)]
pub(crate) struct Item {
    pub title: String,
    pub about: Option<String>,
    pub verdict: Option<Verdict>,
    pub stand_in: Option<String>,
    /// Why a claim fails, if one does.
    pub why: Option<String>,
    pub claims: Vec<Finding>,
    /// The name of its PNG and SVG, if it has panels.
    #[serde(rename = "name")]
    pub stem: String,
    #[serde(skip)]
    pub panels: Vec<Panel>,
    #[serde(skip)]
    pub columns: usize,
    /// The sections that it draws on.
    #[serde(skip)]
    pub analyses: Vec<usize>,
}

/// One figure of one section of a study.
pub(crate) struct Panel {
    pub section: usize,
    pub figure: usize,
    /// The title that the study gave that section.
    pub title: Option<String>,
}

impl Item {
    pub(super) fn draw(&self, study: &Report) -> Figure {
        let is_plain = study.page == Page::default() || self.panels.len() == 1;
        let (columns, part) = study.page.divided(self.columns.clamp(1, self.panels.len().max(1)));
        let panel = |panel: &Panel| {
            let (_, section) = &study.sections[panel.section];
            let (_, draw) = &section.figures[panel.figure];
            (panel.title.clone(), draw(if is_plain { study.page } else { Page { has_no_title: true, ..part } }))
        };
        let panels = self.panels.iter().map(panel).collect();
        if is_plain {
            Figure::of_panels(panels, self.columns)
        } else {
            Figure::of_printed_panels(panels, columns, study.page)
        }
    }

    /// Its title, its verdict, and how many of the claims that were tested hold.
    fn summary(&self) -> Vec<String> {
        let tested: Vec<bool> = self.claims.iter().filter_map(|claim| claim.agrees).collect();
        let held = format!("{} of {}", tested.iter().filter(|&&agrees| agrees).count(), tested.len());
        let held = if tested.is_empty() { shown(None) } else { held };
        vec![self.title.clone(), self.verdict.map_or(shown(None), |verdict| verdict.name().into()), held]
    }
}

/// The paper's side of a claim and ours, as people read them.
pub(super) fn sides(claim: &Finding) -> [String; 2] {
    let list = |numbers: &[f64], show: fn(f64) -> String| Vec::from_iter(numbers.iter().copied().map(show)).join("; ");
    let ours = |number: f64| if number.is_nan() { "undefined".into() } else { words::short(number) };
    let paper = match &claim.paper {
        Stated::Numbers(numbers) => list(numbers, |number| number.to_string()),
        Stated::Words(words) => words.clone(),
    };
    [paper, if claim.ours.is_empty() { shown(None) } else { list(&claim.ours, ours) }]
}

/// "Of 9 items, 5 agree, 1 differs and 3 use a stand-in."
pub(super) fn totals<'a>(items: impl Iterator<Item = &'a Item> + Clone) -> String {
    let parts = Verdict::ALL.map(|verdict| {
        let count = items.clone().filter(|item| item.verdict == Some(verdict)).count();
        let (singular, plural) = match verdict {
            Verdict::Agrees => ("agrees", "agree"),
            Verdict::Differs => ("differs", "differ"),
            Verdict::StandIn => ("uses a stand-in", "use a stand-in"),
        };
        format!("{count} {}", if count == 1 { singular } else { plural })
    });
    format!("Of {}, {}.", words::count(items.clone().count(), "item"), words::list(parts))
}

impl Report {
    /// Its own items, or those of the studies in it, each with the name of that study.
    pub(super) fn all_items(&self) -> impl Iterator<Item = (&str, &Item)> + Clone {
        let inner = self.sections.iter().flat_map(|(name, study)| study.items.iter().map(move |item| (&**name, item)));
        self.items.iter().map(|item| ("", item)).chain(inner)
    }

    /// Adds the verdicts to the summary, and a table with a row for each claim.
    pub(crate) fn list_items(&mut self) {
        // Every row starts with its study's name, which a lone study leaves out.
        let first_column = if self.items.is_empty() { 0 } else { 1 };
        let mut lines = Vec::new();
        let mut rows = Vec::new();
        for (study, item) in self.all_items() {
            lines.push([vec![study.to_owned()], item.summary()].concat().split_off(first_column));
            let head = cells![study, &item.title, item.verdict.map(Verdict::name)].split_off(first_column);
            for claim in &item.claims {
                rows.push([head.clone(), claim_cells(claim)].concat());
            }
            if item.claims.is_empty() {
                rows.push([head, vec![Cell::EMPTY; CLAIM_COLUMNS.len()]].concat());
            }
        }
        self.show(&["study", "item", "verdict", "claims that hold"][first_column..], lines);
        self.say(totals(self.all_items().map(|(_, item)| item)));
        let columns = [&["study", "item", "verdict"][first_column..], &CLAIM_COLUMNS].concat();
        self.add_table("", Table::new(&columns, rows));
    }
}

fn claim_cells(claim: &Finding) -> Vec<Cell> {
    let cell = |numbers: &[f64]| match numbers {
        [number] => Cell::from(*number),
        _ => {
            let text = |number: &f64| if number.is_nan() { String::new() } else { number.to_string() };
            Vec::from_iter(numbers.iter().map(text)).join(";").into()
        }
    };
    let paper = match &claim.paper {
        Stated::Numbers(numbers) => cell(numbers),
        Stated::Words(words) => words.into(),
    };
    cells![&claim.what, paper, cell(&claim.ours), claim.rule.as_ref(), claim.agrees]
}
