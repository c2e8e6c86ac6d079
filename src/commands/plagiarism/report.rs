//! The report of `plagiarism`.

use std::collections::HashSet;
use std::sync::Arc;

use pcgkit_core::words;

use super::figure;
use super::method::{Copying, Match, MatchSide, PartShape, Plagiarism, PlagiarismOptions};
use crate::Result;
use crate::report::{Cell, Report, Table, cells};

const ROWS_SHOWN: usize = 5;

const COLUMNS: [&str; 20] = [
    "candidate",
    "reference",
    "length",
    "candidate_offset",
    "reference_offset",
    "candidate_share",
    "reference_share",
    "candidate_covered",
    "reference_covered",
    "distinct",
    "flat",
    "mirrored",
    "width",
    "height",
    "candidate_x",
    "reference_x",
    "candidate_y",
    "reference_y",
    "candidate_seed",
    "reference_seed",
];

pub(super) fn report(found: Plagiarism, options: &PlagiarismOptions) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    summarise(&mut report, &found, options);

    report.add_table("", Table::new(&COLUMNS, found.matches.iter().map(row)));
    let criteria = found.criteria.iter().map(|worst| [cells![&worst.criterion], row(&worst.pair)].concat());
    report.add_table("criteria", Table::new(&[&["criterion"], &COLUMNS[..]].concat(), criteria));
    for (name, matches) in [("references", &found.references), ("exemplar", &found.exemplar)] {
        if !matches.is_empty() {
            report.add_table(name, Table::new(&COLUMNS, matches.iter().map(row)));
        }
    }
    let rows = found.duplicates.iter().map(|twin| cells![&twin.candidate, &twin.same_as, twin.of_reference]);
    report.add_table("duplicates", Table::new(&["candidate", "same_as", "of_reference"], rows));
    let found = Arc::new(found);
    let pairs = found.clone();
    report.add_figure("", move |page| figure::pairs(page, &pairs));
    if found.copying.n > 0 {
        report.add_figure("lengths", move |page| figure::lengths(page, &found));
    }
    Ok(report)
}

fn row(found: &Match) -> Vec<Cell> {
    let both = |cell: fn(&MatchSide) -> Cell| {
        [&found.candidate, &found.reference].map(|side| side.as_ref().map_or(Cell::EMPTY, cell)).to_vec()
    };
    [
        both(|side| (&side.id).into()),
        cells![found.length],
        both(|side| side.offset.into()),
        both(|side| side.share.into()),
        both(|side| side.covered.into()),
        cells![found.distinct, found.flat, found.mirrored, found.width, found.height],
        both(|side| side.x.into()),
        both(|side| side.y.into()),
        both(|side| side.seed.into()),
    ]
    .concat()
}

/// What a reader should know of a part besides its size.
pub(super) fn remarks(found: &Match) -> String {
    let mut remarks = Vec::new();
    if found.flat {
        remarks.push("flat");
    }
    if found.mirrored {
        remarks.push("mirrored");
    }
    remarks.join(", ")
}

fn summarise(report: &mut Report, found: &Plagiarism, options: &PlagiarismOptions) {
    let mut sentences = Vec::new();
    match found.copying.max_length {
        None => sentences
            .push("No match is possible between these levels as they are, so every length is undefined.".into()),
        Some(0) if options.min_distinct == 1 => sentences.push(format!("No {} is shared.", found.unit)),
        Some(0) => sentences.push(format!(
            "No part with {} different {}s is shared.",
            options.min_distinct,
            line_word(options)
        )),
        Some(_) => {
            show_matches(report, found, options);
            sentences.extend(verdict(found, options));
        }
    }
    if found.copying.n_flat > 0 {
        let flat = words::count(found.copying.n_flat, "level");
        let line_word = line_word(options);
        sentences.push(format!(
            "In {flat} the largest part is flat: one {line_word} repeated. --min-distinct 2 ignores those."
        ));
    }
    let of_reference = found.duplicates.iter().filter(|twin| twin.of_reference).count();
    for (count, whose) in [(of_reference, "a reference"), (found.duplicates.len() - of_reference, "an earlier level")] {
        if count > 0 {
            sentences.push(format!("Exact duplicates of {whose}: {}.", words::count(count, "level")));
        }
    }
    if let Some(id) = &options.exemplar {
        match found.exemplar.iter().filter_map(|row| row.length).max() {
            None => sentences.push(format!("No candidate can match the exemplar {id}.")),
            Some(0) => sentences.push(format!("No candidate copies the exemplar {id}.")),
            Some(_) => {}
        }
    }
    if found.candidate.is_some() {
        sentences.push("One changed tile ends a copied part; `diversity --reference` finds near copies.".into());
    }
    report.say(sentences.join("\n"));
}

/// How much the candidates copy, and how much the reference does.
fn verdict(found: &Plagiarism, options: &PlagiarismOptions) -> Vec<String> {
    let most = |copying: &Copying| words::count(copying.max_length.unwrap_or(0), &found.unit);
    let means =
        |copying: &Copying| [copying.mean_share, copying.mean_covered].map(|mean| words::percent(mean.unwrap_or(0.0)));
    let levels = words::count(found.copying.n, "level");
    let longest = most(&found.copying);
    let extent = match &found.candidate {
        Some(candidate) => {
            format!("In {levels} of {candidate}, the largest part copied from {} is {longest}.", found.reference)
        }
        None => format!("Among {levels} of {}, the largest shared part is {longest}.", found.reference),
    };
    let parts = match options.shape {
        PartShape::Rect => format!("rectangles of {0} x {0}", options.min_length),
        _ => format!("runs of {}", options.min_length),
    };
    let [share, covered] = means(&found.copying);
    let mut sentences = vec![format!(
        "{extent} On average a level's largest part is {share} of it, and {covered} of it lies in copied {parts} or more."
    )];
    if let (Some(yardstick), Some(above)) = (&found.yardstick, found.n_above_yardstick) {
        let [share, covered] = means(yardstick);
        let above = words::thousands(above);
        sentences.push(format!(
            "Yardstick: the reference levels share up to {} with each other, and {} at the 95th percentile \
             ({share} on average, {covered} covered). {above} of the {} candidates copy more than that percentile.",
            most(yardstick),
            words::thousands(found.yardstick_length.unwrap_or(0)),
            words::thousands(found.n_candidate),
        ));
    }
    sentences
}

fn line_word(options: &PlagiarismOptions) -> &'static str {
    if options.shape == PartShape::Rows { "row" } else { "column" }
}

/// The worst candidates, then the pairs that the other criteria pick.
fn show_matches(report: &mut Report, found: &Plagiarism, options: &PlagiarismOptions) {
    // Within one source, a pair often comes twice, once from each side.
    let mut seen = HashSet::new();
    let is_new = |row: &&Match| {
        let mut ids = [&row.candidate, &row.reference].map(|side| side.as_ref().map(|side| side.id.clone()));
        ids.sort();
        found.candidate.is_some() || seen.insert(ids)
    };
    let worst = found.matches.iter().filter(|row| row.length > Some(0)).filter(is_new).take(ROWS_SHOWN);
    let ranked =
        worst.enumerate().map(|(rank, row)| (if rank == 0 { found.criteria[0].criterion.as_str() } else { "" }, row));
    let others = found.criteria[1..].iter().map(|worst| (worst.criterion.as_str(), &worst.pair));
    let rows = ranked.chain(others).map(|(criterion, row)| {
        let side = |side: &MatchSide| {
            let at = match options.shape {
                PartShape::Rect => format!("({}, {})", side.x.unwrap_or(0), side.y.unwrap_or(0)),
                _ => side.offset.unwrap_or(0).to_string(),
            };
            [side.id.clone(), at, words::percent(side.share.unwrap_or(0.0))]
        };
        let mut cells = vec![criterion.into(), words::thousands(row.length.unwrap_or(0))];
        cells.extend(row.candidate.iter().chain(&row.reference).flat_map(side));
        cells.push(remarks(row));
        cells
    });
    let length = format!("{}s", found.unit);
    report.show(&["criterion", &length, "candidate", "at", "share", "reference", "at", "share", ""], rows);
}
