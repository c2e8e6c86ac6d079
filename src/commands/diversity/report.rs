//! The report of `diversity`.

use std::sync::Arc;

use pcgkit_core::words;

use super::figure;
use super::method::{Diversity, SetDiversity};
use crate::Result;
use crate::commands::shared::variety::equal_size::Scores;
use crate::commands::shared::variety::space::MOST_FOR_VENDI;
use crate::report::printed::{PrintedTable, decimals_for, fixed};
use crate::report::{Cell, Report, Table, cells, shown};

use crate::commands::shared::report::percent_interval;

pub(super) const FILES: [&str; 2] = ["diversity.md", "diversity.tex"];

const COLUMNS: [&str; 7] =
    ["source", "id", "nearest", "nearest_distance", "reference_nearest", "reference_distance", "seed"];
const SCORES: [&str; 8] =
    ["distinct", "mean_distance", "vendi", "near_duplicate_share", "precision", "recall", "knn_density", "coverage"];
const SHOWN_SCORES: [&str; 8] =
    ["distinct", "mean distance", "Vendi", "near duplicates", "precision", "recall", "k-NN density", "coverage"];

pub(super) fn report(found: Diversity) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    summarise(&mut report, &found);
    let printed = printed(&found);
    let caption = format!("{} {}", method_in_words(&found), equal_n_in_words(&found).unwrap_or_default());
    report.add_file(FILES[0], printed.markdown(caption.trim_end()));
    report.add_file(FILES[1], PrintedTable::latex(&[printed], caption.trim_end()));

    let found = Arc::new(found);
    report.add_table("", samples_table(found.clone()));
    report.add_table("sources", sources_table(&found));
    let mut add_figure = |name: &str, has_distances: bool, has_pairs: bool| {
        let found = found.clone();
        report.add_figure(name, move |page| figure::draw(page, &found, has_distances, has_pairs));
    };
    add_figure("", true, true);
    if found.space.sets.iter().all(|set| !set.samples.is_table()) {
        add_figure("distances", true, false);
        add_figure("pairs", false, true);
    }
    Ok(report)
}

fn whole_scores(set: &SetDiversity) -> Scores {
    Scores {
        distinct: Some(set.distinct as f64),
        mean_distance: set.mean_distance,
        vendi: Some(set.vendi),
        near_duplicate_share: set.near_duplicate_share,
        fidelity: set.novelty.unwrap_or_default().fidelity,
    }
}

/// In the order of [`SCORES`].
fn values(scores: Scores) -> [Option<f64>; 8] {
    let Scores { distinct, mean_distance, vendi, near_duplicate_share, fidelity } = scores;
    [
        distinct,
        mean_distance,
        vendi,
        near_duplicate_share,
        fidelity.precision,
        fidelity.recall,
        fidelity.knn_density,
        fidelity.coverage,
    ]
}

fn score_count(found: &Diversity) -> usize {
    if found.reference.is_some() { SCORES.len() } else { 4 }
}

fn held_out_name(reference: &SetDiversity) -> String {
    format!("{} (held out)", reference.name)
}

fn summarise(report: &mut Report, found: &Diversity) {
    let count = score_count(found);
    let line = |name: &str, n: usize, scores: Scores| {
        let cell = |(key, value): (&str, Option<f64>)| match value {
            Some(share) if key == "near_duplicate_share" => words::percent(share),
            _ => shown(value),
        };
        [name.to_owned(), words::thousands(n)]
            .into_iter()
            .chain(SCORES.into_iter().zip(values(scores)).take(count).map(cell))
            .collect()
    };
    let head = [&["source", "n"], &SHOWN_SCORES[..count]].concat();
    report
        .show(&head, found.sources.iter().chain(&found.reference).map(|set| line(&set.name, set.n, whole_scores(set))));
    let mut method = method_in_words(found);
    if found.sources.iter().chain(&found.reference).any(|set| set.n > MOST_FOR_VENDI) {
        method +=
            &format!(" Vendi is that of {} samples at most, drawn by the seed.", words::thousands(MOST_FOR_VENDI));
    }
    report.say(method);
    if let (Some(n), Some(text)) = (found.equal_n, equal_n_in_words(found)) {
        let of_sources = found.sources.iter().map(|set| line(&set.name, n, set.at_equal_n.unwrap_or_default()));
        let held_out =
            found.reference.iter().map(|set| line(&held_out_name(set), n, set.at_equal_n.unwrap_or_default()));
        report.show(&head, of_sources.chain(held_out));
        report.say(text);
    }
    let mut findings: Vec<String> = found.sources.iter().map(|set| finding(found, set)).collect();
    if found.sources.iter().any(|set| set.novelty.is_some_and(|novelty| novelty.copies)) {
        findings
            .extend(found.space.of_content.as_ref().and_then(|distance| distance.advice_on_copies()).map(String::from));
    }
    for set in found.sources.iter().chain(&found.reference) {
        findings.extend(
            set.pcg_benchmark.in_words().map(|shares| format!("PCG Benchmark's shares of {}, {shares}.", set.name)),
        );
    }
    report.say(findings.join("\n"));
}

fn method_in_words(found: &Diversity) -> String {
    let near = words::short(found.near);
    let origin = match found.near_from {
        Some(_) => format!(", the 5th percentile of the nearest distances within {}", found.space.sets[0].name.short),
        None => String::new(),
    };
    format!("The distance is {}. Near is at most {near}{origin}.", found.space.in_words)
}

fn equal_n_in_words(found: &Diversity) -> Option<String> {
    let mut text = format!(
        "Scores depend on n, so these are means of {} of {} samples",
        words::count(found.draws, "draw"),
        found.equal_n?
    );
    if found.sources.iter().any(|set| set.runs > Some(1)) {
        text += ", each from one run";
    }
    if let Some(reference) = &found.reference {
        text += &format!(
            ", against as many of {}. Its held-out levels show what a perfect generator would score",
            reference.name
        );
    }
    Some(text + ".")
}

fn finding(found: &Diversity, set: &SetDiversity) -> String {
    let name = &set.name;
    let percent = |share: Option<f64>| share.map_or("none can be judged".into(), words::percent);
    if let (Some(novelty), Some(reference)) = (set.novelty, &found.reference) {
        let interval = novelty.near_copy_ci.map(|ci| format!(" ({})", percent_interval(ci)));
        let verdict = match &set.hidden_by_twins {
            Some(text) => format!(" But it does copy: {text}."),
            None if novelty.copies => " That is more copying than chance explains.".into(),
            None => String::new(),
        };
        return format!(
            "{name}: {} are near copies{}; of held-out levels of {}, {}.{verdict}",
            percent(novelty.near_copy_share),
            interval.unwrap_or_default(),
            reference.name,
            percent(found.yardstick.held_out_share())
        );
    }
    let distinct = format!(
        "{name}: {} {} distinct",
        words::count_of(set.distinct, set.n, "sample"),
        words::agreeing(set.distinct, "is", "are")
    );
    let first = &found.sources[0];
    match (found.near_from.is_some(), set.near_duplicate_share) {
        (_, None) => format!("{distinct}."),
        (true, _) if set.set == 0 => {
            format!("{distinct}. Near is defined from this set, so about 5% of near duplicates are to be expected.")
        }
        (true, _) => {
            let share =
                |set: &SetDiversity| percent(set.at_equal_n.unwrap_or_else(|| whole_scores(set)).near_duplicate_share);
            format!(
                "{distinct}. At equal n, {} have a near duplicate; in {}, {}.",
                share(set),
                first.name,
                share(first)
            )
        }
        (false, share) => format!("{distinct}, and {} have a near duplicate.", percent(share)),
    }
}

/// At equal n, unless the sets have that already.
fn printed(found: &Diversity) -> PrintedTable {
    let scores = |set: &SetDiversity| values(set.at_equal_n.unwrap_or_else(|| whole_scores(set)));
    let count = score_count(found);
    let distance_decimals = decimals_for(found.bandwidth, 3);
    let decimals = [usize::from(found.equal_n.is_some()), distance_decimals, 2, 2, 2, 2, 2, 2];
    let row = |name: String, set: &SetDiversity| {
        let mut row = vec![name, words::thousands(found.equal_n.unwrap_or(set.n))];
        row.extend(scores(set).into_iter().zip(decimals).take(count).map(|(score, decimals)| fixed(score, decimals)));
        row.extend(set.novelty.map(|novelty| fixed(novelty.near_copy_share, 2)));
        row
    };
    let mut head: Vec<String> = ["source", "n"].iter().chain(&SHOWN_SCORES[..count]).map(ToString::to_string).collect();
    head.extend(found.reference.as_ref().map(|_| "near copies".into()));
    let sources = found.sources.iter().map(|set| row(set.name.clone(), set)).collect();
    let held_out = found.reference.iter().map(|set| row(held_out_name(set), set)).collect();
    PrintedTable { head, groups: vec![sources, held_out], name_columns: 1 }
}

fn samples_table(found: Arc<Diversity>) -> Table {
    let rows = found.sources.iter().map(|set| set.n).sum();
    Table::lazy(&COLUMNS, rows, move |mut row, cells| {
        let mut sets = found.sources.iter();
        let set = loop {
            let Some(set) = sets.next() else { return };
            if row < set.n {
                break set;
            }
            row -= set.n;
        };
        let samples = &found.space.sets[set.set].samples;
        cells.extend(cells![&set.source, samples.id(row)]);
        for (nearest, among) in
            [(set.nearest[row], samples), (set.reference_nearest.get(row).copied(), &found.space.sets[0].samples)]
        {
            cells.extend(cells![nearest.map(|other| among.id(other.index)), nearest.map(|other| other.distance)]);
        }
        cells.push(samples.seed(row).into());
    })
}

/// A row for each whole set, and one for each at equal n.
fn sources_table(found: &Diversity) -> Table {
    let last = ["near_copy_share", "near_copy_low", "near_copy_high", "benchmark_quality", "benchmark_diversity"];
    let columns = [&["source", "role", "at_equal_n", "n", "runs"][..], &SCORES, &last].concat();
    let with_role =
        found.sources.iter().map(|set| (set, "source")).chain(found.reference.iter().map(|set| (set, "reference")));
    let mut rows = Vec::new();
    for (set, role) in with_role.clone() {
        let novelty = set.novelty.unwrap_or_default();
        let mut row = cells![&set.source, role, false, set.n, set.runs];
        row.extend(values(whole_scores(set)).map(Cell::from));
        row.extend(cells![novelty.near_copy_share, Cell::low(novelty.near_copy_ci), Cell::high(novelty.near_copy_ci)]);
        row.extend(cells![set.pcg_benchmark.quality, set.pcg_benchmark.diversity]);
        rows.push(row);
    }
    for (set, role) in with_role {
        let Some(scores) = set.at_equal_n else { continue };
        let mut row = cells![&set.source, role, true, found.equal_n, set.runs];
        row.extend(values(scores).map(Cell::from));
        row.resize(columns.len(), Cell::EMPTY);
        rows.push(row);
    }
    Table::new(&columns, rows)
}
