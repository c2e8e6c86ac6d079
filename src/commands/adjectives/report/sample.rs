//! The report of `adjectives sample`: content to look at, and a table to fill in.

use std::path::Path;

use pcgkit_core::words;
use rayon::prelude::*;

use super::LABELS_FILE;
use crate::commands::adjectives::labels::phrase::Word;
use crate::commands::shared::report::KeptContent;
use crate::report::{Cell, Report, Table, cells, csv};
use crate::sample::Tally;
use crate::source::settings::shell_word;
use crate::{Picture, Result, Samples, Status};

const PER_SHEET: usize = 25;
const MOST_SHEETS: usize = 20;
/// A smaller picture is enlarged, since viewers would show it tiny or blurred.
const LEAST_SIDE: usize = 384;

/// `source` is the words of a shell command that name the generator.
pub(crate) fn sample(
    samples: &Samples,
    content: Vec<KeptContent>,
    adjectives: &[Word],
    source: &str,
    labels: &Path,
) -> Result<Report> {
    let made = content.into_iter().enumerate();
    let mut made: Vec<(usize, KeptContent)> = made.filter(|&(row, _)| samples.status(row) == Status::Ok).collect();
    let result = serde_json::json!({ "source": samples.name(), "samples": made.len(), "labels": LABELS_FILE });
    let mut report = Report::new(&result, &Tally::of(samples).warnings()?)?;

    let mut table = Vec::new();
    csv::write(&blank_labels(samples, made.iter().map(|(row, _)| *row), adjectives), &mut table)?;
    report.add_work_file(LABELS_FILE, table);
    let pictures = made.par_iter().filter_map(|(row, content)| Some((row, enlarged(content.picture.as_ref()?))));
    let pictures =
        pictures.map(|(row, picture)| Ok((format!("pictures/{row}.png"), pcgkit_plot::picture_png(&picture)?)));
    report.files.extend(pictures.collect::<Result<Vec<_>>>()?);
    let has_pictures = report.files.len() > 1;
    report.files.extend(made.iter_mut().filter_map(|(row, content)| content.take_file(&format!("content/{row}"))));
    if report.files.len() == 1 {
        report.warnings.push(format!(
            "{} gives neither pictures nor files, so there is nothing to look at but the parameters",
            samples.name()
        ));
    }
    let most_sheets = if has_pictures { MOST_SHEETS } else { 0 };
    for (number, sheet) in made.chunks(PER_SHEET).take(most_sheets).enumerate() {
        let pictures: Vec<_> = sheet.iter().map(|(row, content)| (content.picture.clone(), row.to_string())).collect();
        let title = samples.name().to_owned();
        let name = if number == 0 { String::new() } else { (number + 1).to_string() };
        report.add_figure(&name, move |page| {
            pcgkit_plot::contact_sheet(page, &title, "each with its id in labels.csv", pictures.clone())
        });
    }

    let advice = match adjectives {
        [] => "write what you see under `description`, as in \"very rocky, wet, not flat\"",
        _ => "under each adjective write very, yes, fairly, slightly or not, or a number from -1 to 1",
    };
    report.say(format!(
        "Made {} of {}. Open {}, and {advice}. Rows that you leave empty are skipped. Then run:\n  pcgkit adjectives train {} --labels {}",
        words::count(made.len(), "sample"),
        samples.name(),
        labels.display(),
        source,
        shell_word(&labels.to_string_lossy()),
    ));
    Ok(report)
}

fn blank_labels(samples: &Samples, rows: impl Iterator<Item = usize>, adjectives: &[Word]) -> Table {
    let params = samples.params(0).into_iter().map(|(name, _)| format!("param.{name}"));
    let mut columns: Vec<String> = ["id".into(), "seed".into()].into_iter().chain(params).collect();
    if adjectives.is_empty() {
        columns.push("description".into());
    } else {
        columns.extend(adjectives.iter().map(Word::to_string));
    }
    let row = |row: usize| {
        let mut cells = cells![row, samples.seed(row)];
        cells.extend(samples.params(row).into_iter().map(|(_, value)| Cell::from(value)));
        cells.resize(columns.len(), Cell::EMPTY);
        cells
    };
    Table::new(&columns, rows.map(row))
}

fn enlarged(picture: &Picture) -> Picture {
    let factor = LEAST_SIDE.div_ceil(picture.width().max(picture.height()).max(1));
    pcgkit_plot::enlarged(picture, factor)
}
