//! Names for figures and printed tables, from what tells the sources' paths apart.

use std::path::Path;

use crate::io::command::is_program;
use crate::source::settings;

/// A name without a path that is no longer than this stays as it is.
const SHORT: usize = 24;
/// Folders of these names say nothing of what is in them.
const COMMON: [&str; 8] = ["levels", "samples", "out", "output", "outputs", "processed", "measure", "data"];

/// The parts of one source's name.
struct Parts {
    path: Vec<String>,
    settings: Vec<String>,
}

/// One for each, and different where the names are.
pub(crate) fn short_names(names: &[impl AsRef<str>]) -> Vec<String> {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    let parts: Vec<Parts> = names.iter().map(|name| Parts::of(name)).collect();
    let shorten = |(name, own): (&&str, &Parts)| {
        let has_path = name.contains(['/', '\\', '{', '*'])
            || own.path.first().is_some_and(|stem| name.starts_with(&format!("{stem}.")));
        if has_path || name.chars().count() > SHORT { own.telling(&parts) } else { name.to_string() }
    };
    let short: Vec<String> = names.iter().zip(&parts).map(shorten).collect();
    let is_usable = |name: &String| !name.is_empty() && short.iter().filter(|&other| other == name).count() == 1;
    short.iter().zip(names).map(|(short, name)| if is_usable(short) { short.clone() } else { name.into() }).collect()
}

impl Parts {
    fn of(name: &str) -> Self {
        let (head, settings) = match settings::split(name) {
            Ok(split) if !is_program(name) => split,
            _ => (name, Vec::new()),
        };
        let separators: &[char] = if is_program(name) { &['/', '\\', ' '] } else { &['/', '\\'] };
        let parts =
            head.split(separators).filter(|part| part.contains(char::is_alphanumeric) && !part.contains(['{', '*']));
        let without_extension = |part: &str| match Path::new(part).extension().and_then(|end| end.to_str()) {
            Some(end) if end.chars().all(char::is_alphabetic) => part[..part.len() - end.len() - 1].to_owned(),
            _ => part.to_owned(),
        };
        let settings = settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
        Self { path: parts.map(without_extension).collect(), settings }
    }

    fn telling(&self, all: &[Self]) -> String {
        let (twins, others): (Vec<&Self>, Vec<&Self>) = all.iter().partition(|other| other.path == self.path);
        let sharers = |part: &String| others.iter().filter(|other| other.path.contains(part)).count();
        let mut path: Vec<&String> = self.path.iter().filter(|part| !COMMON.contains(&&*part.to_lowercase())).collect();
        if path.is_empty() {
            path = self.path.iter().collect();
        }
        let mut words: Vec<&str> = match path.iter().rfind(|part| sharers(part) == 0) {
            Some(own) => vec![own],
            None => {
                // The first of the most similar paths tells which parts are only where both lie.
                let start = |other: &&Self| self.path.iter().zip(&other.path).take_while(|(a, b)| a == b).count();
                let shared = others.iter().map(start).filter(|&length| length > 0).min().unwrap_or(0);
                self.path[shared.min(self.path.len().saturating_sub(1))..].iter().map(String::as_str).collect()
            }
        };
        let is_telling = |setting: &&String| twins.iter().any(|twin| !twin.settings.contains(setting));
        words.extend(self.settings.iter().filter(is_telling).map(String::as_str));
        words.join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_what_tells_it_from_the_others() {
        let names = [
            "../vglc/smb/Processed",
            "out/gan/{run}/levels/:limit=9",
            "out/vae/levels/*.txt",
            "old.csv",
            "cave:isc=0.4",
        ];
        assert_eq!(short_names(&names), ["smb", "gan", "vae", "old", "cave:isc=0.4"]);
        assert_eq!(short_names(&["x/gan/a", "x/gan/b", "x/vae/a", "x/vae/b"]), ["gan a", "gan b", "vae a", "vae b"]);
        let chains = ["markov:corpus=a/b,order=2", "markov:corpus=a/b,order=3"];
        assert_eq!(short_names(&chains), ["markov order=2", "markov order=3"]);
        assert_eq!(short_names(&["a/x.csv", "a/x.tsv"]), ["a/x.csv", "a/x.tsv"]);
    }
}
