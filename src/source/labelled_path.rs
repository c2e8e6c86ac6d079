//! Paths with `{run}` and `{step}` in them, and noticing those that should have had them.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use glob::Pattern;

use crate::io::lent::LentFile;
use crate::io::{paths, some_of};
use crate::{Result, bail};

const RUN: &str = "{run}";
const STEP: &str = "{step}";
const RUN_WORDS: [&str; 10] = ["run", "seed", "trial", "rep", "repeat", "fold", "version", "exp", "model", "s"];
const STEP_WORDS: [&str; 8] = ["step", "epoch", "iter", "iteration", "ckpt", "checkpoint", "generation", "update"];

/// A pattern that labels what it matches.
#[derive(Debug, Clone)]
pub(super) struct LabelledPath {
    parts: Vec<String>,
}

/// What the labels of a pattern stand for in one path.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct FileLabels {
    pub run: Option<String>,
    pub step: Option<f64>,
}

/// Those that a host has given its `count` levels.
pub(super) fn lent_labels(lent: &LentFile, count: usize) -> Result<Vec<FileLabels>> {
    for (label, given) in [("run", lent.runs.len()), ("step", lent.steps.len())] {
        if given > 1 && given != count {
            bail!("`{label}` has {given} values, but the number of levels is {count}");
        }
    }
    let labels = |level: usize| FileLabels {
        run: lent.runs.get(level).or(lent.runs.first()).cloned(),
        step: lent.steps.get(level).or(lent.steps.first()).copied(),
    };
    Ok((0..count).map(labels).collect())
}

/// The texts that the labels have matched so far.
#[derive(Clone, Default)]
struct Matched<'a> {
    run: Vec<&'a str>,
    step: Option<&'a str>,
}

impl LabelledPath {
    /// `None` if it has no label.
    pub fn of(path: &Path) -> Option<Self> {
        let parts = parts_of(path);
        if parts.iter().any(|part| has_label(part)) { Some(Self { parts }) } else { None }
    }

    /// The labels that it has.
    pub fn names(&self) -> Vec<&'static str> {
        [RUN, STEP].into_iter().filter(|label| self.parts.iter().any(|part| part.contains(label))).collect()
    }

    /// The same path with a wildcard for each label.
    pub fn pattern(path: &Path) -> PathBuf {
        let plain = |part: &str| {
            if !has_label(part) {
                return part.to_owned();
            }
            let mut letters: Vec<char> = part.replace(RUN, "*").replace(STEP, "*").chars().collect();
            letters.dedup_by(|a, b| *a == '*' && *b == '*');
            letters.into_iter().collect()
        };
        path.to_string_lossy().split_inclusive(std::path::is_separator).map(plain).collect::<String>().into()
    }

    /// `file` is what the pattern matched, or lies in that.
    pub fn labels(&self, file: &Path) -> Result<FileLabels> {
        let names = parts_of(file);
        let matched = match_parts(&self.parts, &names, Matched::default()).unwrap_or_default();
        let step = matched.step.map(|text| step_number(text, file)).transpose()?;
        let mut run = matched.run;
        run.dedup();
        Ok(FileLabels { run: if run.is_empty() { None } else { Some(run.join("/")) }, step })
    }
}

fn has_label(text: &str) -> bool {
    text.contains(RUN) || text.contains(STEP)
}

fn parts_of(path: &Path) -> Vec<String> {
    let parts = path.components().filter(|&part| part != Component::CurDir);
    parts.map(|part| part.as_os_str().to_string_lossy().into()).collect()
}

fn match_parts<'a>(pattern: &[String], names: &'a [String], matched: Matched<'a>) -> Option<Matched<'a>> {
    let Some((part, rest)) = pattern.split_first() else { return Some(matched) };
    if part == "**" {
        return (0..=names.len()).find_map(|skipped| match_parts(rest, &names[skipped..], matched.clone()));
    }
    let (name, further) = names.split_first()?;
    match_parts(rest, further, match_name(part, name, matched)?)
}

/// A label takes as much as it can, so `{run}_{step}` reads `gan_a_100` as the run `gan_a`.
fn match_name<'a>(pattern: &str, name: &'a str, matched: Matched<'a>) -> Option<Matched<'a>> {
    let is_like =
        |pattern: &str, name: &str| pattern == name || Pattern::new(pattern).is_ok_and(|own| own.matches(name));
    let first_label = [RUN, STEP].into_iter().filter_map(|label| Some((pattern.find(label)?, label))).min();
    let Some((place, label)) = first_label else { return if is_like(pattern, name) { Some(matched) } else { None } };
    let cuts: Vec<usize> = name.char_indices().map(|(cut, _)| cut).chain([name.len()]).collect();
    for &start in cuts.iter().filter(|&&start| is_like(&pattern[..place], &name[..start])) {
        for &end in cuts.iter().rev().filter(|&&end| end >= start) {
            let mut matched = matched.clone();
            if label == RUN {
                matched.run.push(&name[start..end])
            } else {
                matched.step = Some(&name[start..end])
            }
            if let Some(matched) = match_name(&pattern[place + label.len()..], &name[end..], matched) {
                return Some(matched);
            }
        }
    }
    None
}

/// The number in a text such as `500`, `epoch_12` or `20k`.
fn step_number(text: &str, file: &Path) -> Result<f64> {
    let rest = text.trim_start_matches(|letter: char| !letter.is_ascii_digit());
    let (digits, factor) = match rest.split_at_checked(rest.len().saturating_sub(1)) {
        Some((digits, "k" | "K")) => (digits, 1e3),
        Some((digits, "m" | "M")) => (digits, 1e6),
        _ => (rest, 1.0),
    };
    match digits.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number * factor),
        _ => bail!(
            "{STEP} is `{text}` in {}, which is no number; spell out more of the path, as in `step{STEP}`, to leave that out",
            file.display()
        ),
    }
}

/// A warning if the places that `source` pools are named as runs or steps are, and it has no label for that.
pub(super) fn warning_on_pooling(source: &Path, places: &BTreeSet<PathBuf>, labels: &FileLabels) -> Option<String> {
    let places: Vec<Vec<String>> = places.iter().map(|place| parts_of(place)).collect();
    let first = places.first()?;
    for depth in 0..places.iter().map(Vec::len).min()? {
        let names: BTreeSet<&String> = places.iter().map(|place| &place[depth]).collect();
        let word_of = |name: &&String| name.trim_end_matches(|letter: char| !letter.is_alphabetic()).to_lowercase();
        let stems: BTreeSet<String> = names.iter().map(word_of).collect();
        let is_numbered =
            stems.len() == 1 && names.iter().all(|name| name.ends_with(|last: char| last.is_ascii_digit()));
        let stem = stems.first()?;
        let last_word = stem.rsplit(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        let parent = depth.checked_sub(1).map(|above| first[above].to_lowercase()).unwrap_or_default();
        let is_pattern = paths::is_pattern(&source.to_string_lossy());
        let are_steps = is_numbered && STEP_WORDS.contains(&last_word);
        let are_runs = ["runs", "seeds", "trials"].contains(&parent.as_str())
            || (is_numbered
                && (RUN_WORDS.contains(&last_word) || (is_pattern && (stem.is_empty() || source.ends_with("*")))));
        let (what, label) = match labels {
            _ if names.len() < 2 => continue,
            FileLabels { step: None, .. } if are_steps => ("steps of training", STEP),
            FileLabels { run: None, step } if are_runs && !are_steps && (step.is_none() || !stem.is_empty()) => {
                ("runs", RUN)
            }
            _ => continue,
        };
        return Some(format!(
            "{} pools {}, which look like {what}, and takes all their samples as independent; write {label} in that part \
             of the path to tell them apart",
            source.display(),
            some_of(names, 3)
        ));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(pattern: &str, file: &str) -> Result<(Option<String>, Option<f64>)> {
        let found = LabelledPath::of(Path::new(pattern)).unwrap().labels(Path::new(file))?;
        Ok((found.run, found.step))
    }

    #[test]
    fn labels_are_read_from_folders_and_names() {
        assert_eq!(labels("./runs/{run}/step{step}/", "runs/a/step050/1.txt"), Ok((Some("a".into()), Some(50.0))));
        assert_eq!(labels("**/{run}_{step}.csv", "x/y/gan_a_20k.csv"), Ok((Some("gan_a".into()), Some(2e4))));
        assert_eq!(labels("[x]/{step}/*.txt", "[x]/epoch-3/b.txt"), Ok((None, Some(3.0))));
        assert!(labels("{step}", "final/1.txt").unwrap_err().to_string().contains("`final`"));
        assert_eq!(LabelledPath::pattern(Path::new("**/{run}*{step}/")), Path::new("**/*/"));
    }

    #[test]
    fn runs_and_steps_are_told_from_other_folders() {
        let advice = |source: &str, places: [&str; 2]| {
            let warning =
                warning_on_pooling(Path::new(source), &places.map(PathBuf::from).into(), &FileLabels::default());
            [RUN, STEP].into_iter().find(|label| warning.as_ref().is_some_and(|text| text.contains(label)))
        };
        assert_eq!(advice("gan", ["gan/seed_1", "gan/seed_2"]), Some(RUN));
        assert_eq!(advice("runs/*/out", ["runs/a/out", "runs/b/out"]), Some(RUN));
        assert_eq!(advice("gan/*", ["gan/epoch10", "gan/epoch20"]), Some(STEP));
        assert_eq!(advice("game", ["game/world1", "game/world2"]), None);
        assert_eq!(advice("game/*", ["game/caves", "game/towers"]), None);
    }
}
