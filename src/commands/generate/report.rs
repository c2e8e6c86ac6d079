//! The report of `generate`: the content itself.

use std::sync::Arc;

use pcgkit_core::words;

use crate::commands::shared::report::{KeptContent, samples};
use crate::kinds::legend;
use crate::report::{Cell, Report};
use crate::sample::Tally;
use crate::{Result, Samples};

pub(crate) const MOST_PICTURES: usize = 64;
/// With more samples, the verdicts are left to the figure and the JSON.
const MOST_REASONS: usize = 5;
pub(crate) const LEGEND_FILE: &str = "generate-legend.json";

/// With `by_seed`, a sample's id is its seed.
pub(crate) fn report(samples: Samples, content: Vec<KeptContent>, by_seed: bool) -> Result<Report> {
    let id = |row| match samples.seed(row) {
        Some(seed) if by_seed => seed.to_string(),
        _ => samples.id(row),
    };
    let game = samples.metric_set().and_then(|metrics| metrics.rules.game).map(|game| game.name());
    let legend = legend::to_save(content.iter().filter_map(|content| content.legend.as_deref()), game);
    let mut files = Vec::new();
    let mut pictures = Vec::new();
    for (row, mut one) in content.into_iter().enumerate() {
        files.push(one.take_file(&id(row)));
        if row < MOST_PICTURES {
            pictures.push(one.picture);
        }
    }

    let reason = |row: usize| pictures.get(row)?.as_ref()?.annotations()?.reason.clone();
    let listed = files.iter().enumerate().map(|(row, file)| {
        let name = file.as_ref().map(|(name, _)| name);
        let mut output =
            serde_json::json!({ "id": id(row), "seed": samples.seed(row), "status": samples.status(row), "file": name });
        if let Some(reason) = reason(row) {
            output["reason"] = reason.into();
        }
        output
    });
    let listed: Vec<_> = listed.collect();
    let result = serde_json::json!({ "source": samples.name(), "samples": samples.len(), "outputs": listed });
    let tally = Tally::of(&samples);
    let made = tally.total - tally.failed;
    let mut report = Report::new(&result, &tally.warnings_at_any_magnitude()?)?;
    report.files = files.into_iter().flatten().collect();
    if report.files.len() < made {
        let missing = words::count(made - report.files.len(), "sample");
        report.warnings.push(format!("{missing} of {} gave no content that can be saved as a file", samples.name()));
    }
    if let [(_, bytes)] = report.files.as_slice()
        && let Ok(text) = std::str::from_utf8(bytes)
        && text.lines().count() <= 100
        && text.lines().all(|line| line.chars().count() <= 250)
    {
        report.say(text.lines().map(|line| format!("  {line}\n")).collect::<String>());
    }
    if samples.len() <= MOST_REASONS {
        for (row, reason) in (0..samples.len()).filter_map(|row| Some((row, reason(row)?))) {
            report.say(format!("Seed {}: {reason}.", samples.seed(row).unwrap_or_default()));
        }
    }
    if let Some(legend) = legend {
        report.add_file(LEGEND_FILE, legend);
    }
    report.say(format!("Generated {} of {}.", words::count(made, "sample"), samples.name()));

    if pictures.iter().any(Option::is_some) {
        let caption = |row| match samples.seed(row) {
            Some(seed) if by_seed => format!("seed {seed}"),
            Some(seed) if pictures.len() <= 25 => format!("{}: seed {seed}", id(row)),
            _ => id(row),
        };
        let captions: Vec<String> = (0..pictures.len()).map(caption).collect();
        let remark = if samples.len() > pictures.len() {
            format!("the first {MOST_PICTURES} of {}", words::thousands(samples.len()))
        } else {
            String::new()
        };
        let title = samples.name().to_owned();
        let pictures: Vec<_> = pictures.into_iter().zip(captions).collect();
        report.add_figure("", move |page| pcgkit_plot::contact_sheet(page, &title, &remark, pictures.clone()));
    }
    let mut table = samples::table(Arc::new(samples));
    if by_seed {
        let fill = table.fill;
        table.fill = Box::new(move |row, cells: &mut Vec<Cell>| {
            fill(row, cells);
            if let [id, seed, ..] = &mut cells[..] {
                *id = seed.clone();
            }
        });
    }
    report.add_table("", table);
    Ok(report)
}
