//! The report of `adjectives train`: the model, and how well it knows each word.

use std::path::Path;

use pcgkit_core::words;
use pcgkit_plot::{Axis, theme};

use super::{Bar, MODEL_FILE, bar_chart, hundredths};
use crate::Result;
use crate::commands::adjectives::method::{LEAST_SKILL, Training, WordSkill};
use crate::report::{Report, Table, cells};
use crate::source::settings::shell_word;

const PARAMS_SHOWN: usize = 3;
const SENSE_SHOWN: usize = 44;

pub(crate) fn train(training: Training, folder: &Path) -> Result<Report> {
    let mut report = Report::new(&training, &training.warnings)?;
    let Training { model, adjectives, vocabulary, .. } = &training;
    report.add_work_file(MODEL_FILE, model.to_json());
    let row = |word: &WordSkill| {
        cells![
            &word.adjective,
            word.labelled,
            word.skill,
            word.learnt,
            word.params.join(" "),
            word.units,
            word.ridge,
            word.sense.as_ref()
        ]
    };
    let columns = ["adjective", "labelled", "skill", "learnt", "params", "units", "ridge", "sense"];
    report.add_table("", Table::new(&columns, adjectives.iter().map(row)));
    let has_senses = adjectives.iter().any(|word| word.sense.is_some());
    report.show(
        &["adjective", "labelled", "skill", "depends on", if has_senses { "sense" } else { "" }],
        adjectives.iter().map(summary),
    );

    let learnt: Vec<&WordSkill> = adjectives.iter().filter(|word| word.learnt).collect();
    let skipped = if training.skipped > 0 {
        format!(" ({} skipped)", words::count(training.skipped, "unlabelled row"))
    } else {
        String::new()
    };
    let known = match vocabulary.len().saturating_sub(adjectives.len()) {
        0 => "The model knows the labelled words only.".into(),
        more => format!(
            "Princeton's WordNet adds {}; `WORD#2` in the labels picks another sense.",
            words::count(more, "word")
        ),
    };
    report.say(format!(
        "Learnt {} of {} from {}{skipped}. Skill is the share of a word's variance that is predicted for examples held out. {known}",
        learnt.len(),
        words::count(adjectives.len(), "adjective"),
        words::count(training.examples, "example"),
    ));
    if let Some(word) = learnt.first() {
        let path = shell_word(&folder.join(MODEL_FILE).to_string_lossy());
        report.say(format!("  pcgkit adjectives generate {path} {}", shell_word(&format!("very {}", word.adjective))));
    }

    let bar = |word: &WordSkill| Bar {
        word: word.adjective.clone(),
        value: word.skill.unwrap_or(0.0),
        colour: if word.learnt { theme::BLUE } else { theme::VERMILION },
    };
    let bars: Vec<Bar> = adjectives.iter().map(bar).collect();
    let title = format!("Words learnt for {}", model.source);
    let lowest = bars.iter().map(|bar| bar.value).fold(0.0, f64::min);
    let axis = Axis::new("cross-validated skill", lowest.max(-1.0), 1.0);
    report.add_figure("", move |page| {
        bar_chart(page, &title, "a word that does not reach the line is not learnt", axis.clone(), LEAST_SKILL, &bars)
    });
    Ok(report)
}

fn summary(word: &WordSkill) -> Vec<String> {
    let mut params = word.params[..word.params.len().min(PARAMS_SHOWN)].join(", ");
    if word.params.len() > PARAMS_SHOWN {
        params += &format!(" +{}", word.params.len() - PARAMS_SHOWN);
    }
    let mut sense = word.sense.clone().unwrap_or_default();
    if sense.chars().count() > SENSE_SHOWN {
        sense = sense.chars().take(SENSE_SHOWN - 3).chain("...".chars()).collect();
    }
    let skill = word.skill.map_or("-".into(), hundredths);
    vec![
        word.adjective.clone(),
        words::thousands(word.labelled),
        skill,
        if word.learnt { params } else { "(not learnt)".into() },
        sense,
    ]
}
