//! The report of `adjectives generate`: settings, their content, and how well each word is met.

use pcgkit_core::words;
use serde_json::json;

use super::hundredths;
use crate::commands::adjectives::method::{Answer, Model, Search, WordFit};
use crate::commands::shared::report::KeptContent;
use crate::report::{Cell, Report, Table, cells};
use crate::sample::Tally;
use crate::source::settings;
use crate::{Result, Samples};

/// `made` is the content of each answer, if the generator could be run.
pub(crate) fn generate(
    model: &Model,
    description: &str,
    search: Search,
    made: Option<(Samples, Vec<KeptContent>)>,
) -> Result<Report> {
    let (samples, content) = made.unzip();
    let mut content = content.unwrap_or_default();
    let files: Vec<_> =
        content.iter_mut().enumerate().map(|(id, content)| content.take_file(&id.to_string())).collect();
    let seed = |id| samples.as_ref().and_then(|samples| samples.seed(id));
    let answers = || search.answers.iter().enumerate();

    let listed: Vec<_> = answers()
        .map(|(id, answer)| {
            let mut listed = json!(answer);
            listed["id"] = json!(id);
            listed["seed"] = json!(seed(id));
            listed["file"] = json!(files.get(id).and_then(Option::as_ref).map(|(name, _)| name));
            listed
        })
        .collect();
    let result = json!({
        "source": model.source,
        "params": listed[0]["params"],
        "met": listed[0]["met"],
        "words": listed[0]["words"],
        "contradictions": search.contradictions,
        "answers": listed,
    });
    let mut report = Report::new(&result, &search.warnings)?;
    if let Some(samples) = &samples {
        report.warnings.extend(Tally::of(samples).warnings()?);
    }
    report.files = files.into_iter().flatten().collect();
    report.add_table("", as_labels(&search.answers, description, seed));
    let fits = || answers().flat_map(|(id, answer)| answer.words.iter().map(move |word| (id, word)));
    let row = |(id, word): (usize, &WordFit)| {
        cells![id, &word.adjective, word.target, word.value, word.met, word.via.join(", ")]
    };
    report.add_table("words", Table::new(&["id", "adjective", "target", "value", "met", "via"], fits().map(row)));

    report.show(&["answer", "word", "wanted", "expected", "met", "reads as"], fits().map(summary));
    let met = search.answers.iter().filter(|answer| answer.met).count();
    let verdict = match (met, search.answers.len()) {
        (1, 1) => "The model expects these settings to meet every word".into(),
        (0, _) => "The model knows no settings that meet every word; these come nearest".into(),
        (_, count) => format!("The model expects {met} of {} to meet every word", words::count(count, "answer")),
    };
    let mut text = format!("{verdict}:");
    for (id, answer) in answers() {
        let replay = samples.as_ref().and_then(|samples| samples.replay_command(id));
        text += &format!("\n  {}", replay.unwrap_or_else(|| set_option(answer)));
    }
    report.say(text);

    if content.iter().any(|content| content.picture.is_some()) {
        let caption = |(id, answer): (usize, &Answer)| {
            let id = if search.answers.len() > 1 { id.to_string() } else { String::new() };
            format!("{id}{}", if answer.met { "" } else { " (not met)" })
        };
        let pictures: Vec<_> = content.into_iter().map(|content| content.picture).zip(answers().map(caption)).collect();
        let title = description.to_owned();
        let remark = model.source.clone();
        report.add_figure("", move |page| pcgkit_plot::contact_sheet(page, &title, &remark, pictures.clone()));
    }
    Ok(report)
}

/// The `--set` that gives an answer's parameters.
fn set_option(answer: &Answer) -> String {
    let all: Vec<_> = answer.params.iter().map(|(name, value)| (name.clone(), value.to_string())).collect();
    format!("--set {}", settings::shell_word(&settings::join(&all)))
}

/// The answers as a table that, once its descriptions are corrected, serves `train --personal`.
fn as_labels(answers: &[Answer], description: &str, seed: impl Fn(usize) -> Option<u32>) -> Table {
    let params = answers[0].params.iter().map(|(name, _)| format!("param.{name}"));
    let columns: Vec<String> =
        ["id".into(), "seed".into()].into_iter().chain(params).chain(["description".into()]).collect();
    let row = |(id, answer): (usize, &Answer)| {
        let values = answer.params.iter().map(|(_, value)| Cell::from(value.clone()));
        cells![id, seed(id)].into_iter().chain(values).chain([description.into()]).collect()
    };
    Table::new(&columns, answers.iter().enumerate().map(row))
}

fn summary((id, word): (usize, &WordFit)) -> Vec<String> {
    let is_labelled = word.via.len() == 1 && word.via[0] == word.adjective;
    let name =
        if is_labelled { word.adjective.clone() } else { format!("{} (via {})", word.adjective, word.via.join(", ")) };
    let met = if word.met { "yes" } else { "no" };
    vec![id.to_string(), name, hundredths(word.target), hundredths(word.value), met.into(), word.phrase.clone()]
}
