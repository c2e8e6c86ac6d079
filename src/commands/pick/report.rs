//! The report of `pick`: the list, a contact sheet, and a baseline.

use std::sync::Arc;

use pcgkit_core::words;
use pcgkit_plot::{Figure, Page};
use rayon::prelude::*;

use super::method::Picked;
use crate::commands::shared::baseline;
use crate::commands::shared::report::gallery::{self, Shown};
use crate::commands::shared::report::samples;
use crate::report::{Report, csv, shown};
use crate::source::TIME;
use crate::{Result, Samples};

pub(super) const SEEDS_FILE: &str = "pick-seeds.txt";
pub(super) const BASELINE_FILE: &str = "pick-baseline.csv";

const MOST_ROWS: usize = 30;
const MOST_COLUMNS: usize = 5;
const MOST_PICTURES: usize = 64;
/// More are drawn small, without their verdicts.
const MOST_LARGE_PICTURES: usize = 24;

pub(super) fn report(found: Picked) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    report.passed = found.seeds.len() == found.count;
    summarise(&mut report, &found);
    report.add_file(SEEDS_FILE, found.seeds.iter().map(|seed| format!("{seed}\n")).collect::<String>());

    let names = found.chosen.metrics().iter().map(|spec| spec.name.clone());
    let lasting: Vec<String> = names.filter(|name| !name.contains(TIME)).collect();
    let mut bytes = Vec::new();
    csv::write(&baseline::table(found.chosen.clone().keeping(&lasting), found.fingerprints), &mut bytes)?;
    report.add_file(BASELINE_FILE, bytes);

    let chosen = Arc::new(found.chosen);
    report.add_table("", samples::table(chosen.clone()));
    let remark = found.condition.map(|condition| format!("where {condition}")).unwrap_or_default();
    report.add_figure("", move |page| sheet(page, &chosen, &remark, found.order.as_deref()));
    Ok(report)
}

fn summarise(report: &mut Report, found: &Picked) {
    let chosen = &found.chosen;
    let varies = |name: &&str| chosen.column(name).is_some_and(|column| column.iter().any(|&value| value != column[0]));
    let others =
        chosen.metrics().iter().map(|spec| spec.name.as_str()).filter(|name| Some(*name) != found.order.as_deref());
    let names: Vec<&str> = found.order.as_deref().into_iter().chain(others.filter(varies)).take(MOST_COLUMNS).collect();
    let row = |row: usize| {
        let values = names.iter().map(|name| shown(chosen.column(name).map(|column| column[row])));
        [found.seeds[row].to_string()].into_iter().chain(values).collect()
    };
    report.show(&[&["seed"], names.as_slice()].concat(), (0..chosen.len().min(MOST_ROWS)).map(row));

    let condition = found.condition.as_ref().map(|condition| format!(" by `{condition}`")).unwrap_or_default();
    let mut finding = format!(
        "Picked {} of {}. Of {} tried, {} qualified{condition}",
        words::count(found.seeds.len(), "seed"),
        found.source,
        words::thousands(found.samples),
        words::thousands(found.qualified)
    );
    if found.duplicates > 0 {
        finding += &format!(", besides {}", words::count(found.duplicates, "duplicate"));
    }
    if let Some((picked, by_chance)) = found
        .least_distance
        .zip(found.least_distance_by_chance)
        .filter(|(picked, by_chance)| picked > by_chance && *by_chance > 0.0)
    {
        finding += &format!(
            ". The two that are most alike are {} times as far apart as without a choice",
            words::rounded(picked / by_chance, 2)
        );
    }
    report.say(finding + ".");
    if !report.passed {
        report.say(format!(
            "That is fewer than the {} that were asked for; raise --samples, or ask for less.",
            words::thousands(found.count)
        ));
    }
    report.say(format!("With `{BASELINE_FILE}` as its baseline, `check --exact` fails once any of them changes."));
}

fn sheet(page: Page, chosen: &Samples, remark: &str, order: Option<&str>) -> Figure {
    let title = format!("{} of {}", words::count(chosen.len(), "seed"), chosen.name());
    let shown = |row: usize| {
        let value = order.and_then(|metric| Some(format!("{metric} {}", words::short(chosen.column(metric)?[row]))));
        Shown { picture: chosen.picture(row), caption: chosen.caption(row), notes: Vec::from_iter(value) }
    };
    let samples: Vec<Shown> = (0..chosen.len().min(MOST_PICTURES)).into_par_iter().map(shown).collect();
    if samples.len() > MOST_LARGE_PICTURES {
        let remark =
            if chosen.len() > MOST_PICTURES { format!("the first {MOST_PICTURES} {remark}") } else { remark.into() };
        let pictures = samples.into_iter().map(|one| (one.picture, one.caption.replace("seed ", ""))).collect();
        return pcgkit_plot::contact_sheet(page, &title, &remark, pictures);
    }
    let mut figure = page.figure(720.0);
    figure.heading(&title, remark);
    gallery::draw(&mut figure, &samples);
    figure.key_to_tiles();
    figure
}
