//! The report of `adjectives describe`.

use pcgkit_core::words;
use pcgkit_plot::{Axis, theme};

use super::{Bar, bar_chart, hundredths};
use crate::Result;
use crate::commands::adjectives::method::{Description, Model, Reading};
use crate::report::{Report, Table, cells};

pub(crate) fn describe(model: &Model, found: Description, lists_words: bool) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    let row = |word: &Reading| cells![&word.adjective, word.value, &word.phrase, word.skill, word.learnt];
    report.add_table(
        "",
        Table::new(&["adjective", "value", "phrase", "skill", "learnt"], found.adjectives.iter().map(row)),
    );
    let summary = |word: &Reading| {
        let skill = word.skill.map_or("-".into(), hundredths);
        vec![
            word.adjective.clone(),
            hundredths(word.value),
            skill,
            if word.learnt { word.phrase.clone() } else { "(not learnt)".into() },
        ]
    };
    report.show(&["adjective", "value", "skill", "reads as"], found.adjectives.iter().map(summary));
    report.say(match found.description.as_str() {
        "" => format!("No word applies much to these settings of {}.", model.source),
        description => format!("With these settings, {} is: {description}.", model.source),
    });
    let mut others: Vec<&String> = found
        .vocabulary
        .iter()
        .filter(|word| found.adjectives.iter().all(|own| own.adjective.split('#').next() != Some(word)))
        .collect();
    others.sort();
    if !others.is_empty() {
        let others = if lists_words {
            words::list(&others)
        } else {
            format!("{}, which --words lists", words::count(others.len(), "other word"))
        };
        report.say(format!("Through Princeton's WordNet the model also knows {others}."));
    }
    if !model.about.is_empty() {
        report.say(&model.about);
    }

    let bar = |word: &Reading| Bar {
        word: word.adjective.clone(),
        value: word.value,
        colour: if word.learnt { theme::BLUE } else { theme::FAINT },
    };
    let bars: Vec<Bar> = found.adjectives.iter().map(bar).collect();
    let title = model.source.clone();
    let axis = Axis::new("from not at all (-1) to very (1)", -1.0, 1.0);
    report.add_figure("", move |page| {
        bar_chart(page, &title, "how far each word applies to these settings", axis.clone(), 0.0, &bars)
    });
    Ok(report)
}
