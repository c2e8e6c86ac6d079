//! Pointing an error at the place in a table of TOML that holds its subject.

use pcgkit_core::Subject;

use crate::io::config::Node;
use crate::{Error, Result};

/// These say what a table is, so a name in them is no mistake of the command's.
const LABEL_KEYS: [&str; 4] = ["command", "title", "name", "id"];
/// A parameter and a metric may share a name. These keys never hold the one, and these never the other.
const KEYS_WITHOUT_PARAMETERS: [&str; 4] = ["metric", "target", "limits", "usable"];
const KEYS_WITHOUT_METRICS: [&str; 5] = ["param", "set", "change", "source", "sources"];

/// Points at the narrowest subject that the table holds, or else at the table.
pub(crate) fn place_in_table(error: Error, table: &Node) -> Error {
    let entries = table.entries().unwrap_or_default();
    let blamed_entry = error.subjects().iter().find_map(|subject| match subject {
        Subject::Option(name) => entries.iter().find(|entry| entry.key.replace('_', "-") == *name),
        _ => None,
    });
    let suspects: Vec<&Node> = match blamed_entry {
        Some(entry) => vec![entry],
        None => entries.iter().filter(|entry| !LABEL_KEYS.contains(&entry.key.as_str())).collect(),
    };
    let values_apart_from = |keys: &[&str]| -> Vec<&Node> {
        let entries = suspects.iter().filter(|entry| !keys.contains(&entry.key.as_str()));
        entries.flat_map(|entry| entry.entries().unwrap_or(entry.items())).collect()
    };
    let is_placed = error.subjects().iter().any(|subject| matches!(subject, Subject::Place { .. }));
    if is_placed {
        return error;
    }
    for subject in error.subjects() {
        let placed = match subject {
            Subject::Text { text, span, .. } => {
                // A rule is read with spaces in place of its line breaks.
                let holds_text =
                    |value: &&Node| value.text().is_ok_and(|own| own.replace(char::is_control, " ") == *text);
                let value = values_apart_from(&[]).into_iter().find(holds_text);
                value.map(|value| value.error_within(span.clone(), error.message()))
            }
            Subject::Parameter(name) => at_name(&error, name, &values_apart_from(&KEYS_WITHOUT_PARAMETERS)),
            Subject::Metric(name) => at_name(&error, name, &values_apart_from(&KEYS_WITHOUT_METRICS)),
            Subject::Source(name) | Subject::File(name) | Subject::MetricOption(name) => {
                at_name(&error, name, &values_apart_from(&[]))
            }
            _ => None,
        };
        if let Some(placed) = placed {
            return placed;
        }
    }
    blamed_entry.unwrap_or(table).error(error)
}

/// Points at a value that is the name, or else at a key that is, or else at the name within a value.
fn at_name(error: &Error, name: &str, values: &[&Node]) -> Option<Error> {
    if let Some(value) = values.iter().find(|value| value.text() == Ok(name)) {
        return Some(value.error_within(0..name.len(), error));
    }
    if let Some(value) = values.iter().find(|value| value.key == name) {
        return Some(value.key_place.error(error));
    }
    values.iter().find_map(|value| {
        let start = find_word(value.text().ok()?, name)?;
        Some(value.error_within(start..start + name.len(), error))
    })
}

/// Where `word` starts in `text`, unless it is only part of a longer word.
fn find_word(text: &str, word: &str) -> Option<usize> {
    if word.is_empty() {
        return None;
    }
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut starts = text.match_indices(word).map(|(start, _)| start);
    starts.find(|&start| !text[..start].ends_with(is_letter) && !text[start + word.len()..].starts_with(is_letter))
}

/// Reads every table before it gives up, so that one run shows all the mistakes of a file.
pub(crate) fn each_of<'a, T>(
    tables: impl IntoIterator<Item = &'a Node>,
    mut read: impl FnMut(&'a Node) -> Result<T>,
) -> Result<Vec<T>> {
    let mut found = Vec::new();
    let mut errors = Vec::new();
    for table in tables {
        match read(table) {
            Ok(item) => found.push(item),
            Err(error) if errors.contains(&error) => {}
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() {
        return Ok(found);
    }
    let messages: Vec<String> = errors.iter().map(ToString::to_string).collect();
    let mut all = Error::new(messages.join("\nerror: "));
    for subject in errors.iter().flat_map(Error::subjects) {
        all = all.about(subject.clone());
    }
    Err(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: &str = "title = 'size'\nsource = 'maze:sizes=2,size=3'\nmetric = ['a', 'size']\nmin_length = 0\n";

    /// The line and column at which an error about these subjects ends up.
    fn place(subjects: impl IntoIterator<Item = Subject>) -> (usize, usize) {
        // The message names other things, to show that its words play no part.
        let error = subjects.into_iter().fold(Error::new("--metric `a` is wrong"), Error::about);
        match place_in_table(error, &Node::parse("study.toml", TABLE).unwrap()).subjects() {
            [Subject::Place { line, column, .. }] => (*line, *column),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_parameter_and_a_metric_of_one_name_are_told_apart() {
        assert_eq!(place([Subject::Parameter("size".into())]), (2, 24));
        assert_eq!(place([Subject::Metric("size".into())]), (3, 17));
    }

    #[test]
    fn a_wider_subject_serves_where_the_narrow_one_is_not_written() {
        assert_eq!(place([Subject::File("lost.json".into()), Subject::Source("maze:sizes=2,size=3".into())]), (2, 11));
        assert_eq!(place([Subject::Metric("size".into()), Subject::Option("min-length".into())]), (4, 14));
        assert_eq!(place([]), (1, 1));
    }
}
