//! The names of the files that a command may write, which are known before it runs.

use std::fs;
use std::path::Path;

use super::Format;

/// What a command may write into its folder. In a name, `#` stands for a number, and `*` for any text without a dot.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Outputs {
    /// As in a report: what follows `COMMAND-`, and `""` for the main one.
    pub tables: &'static [&'static str],
    pub figures: &'static [&'static str],
    /// Those that are written whatever the formats, by their paths in the folder.
    pub files: &'static [&'static str],
}

impl Outputs {
    /// One table and one figure, beside the JSON and the page that every command has.
    pub const MAIN: Self = Self { tables: &[""], figures: &[""], files: &[] };

    /// The files of samples, named by their ids.
    pub const LEVELS: &str = "#.*";

    pub fn patterns(&self, command: &str, formats: &[Format]) -> Vec<String> {
        let mut patterns: Vec<String> = self.files.iter().map(ToString::to_string).collect();
        for &format in formats {
            let names = match format {
                Format::Csv => self.tables,
                Format::Png | Format::Svg | Format::Pdf => self.figures,
                Format::Json | Format::Html => &[""],
            };
            patterns.extend(names.iter().map(|name| file_name(command, name, format)));
        }
        patterns
    }

    pub fn has_levels(&self) -> bool {
        self.files.contains(&Self::LEVELS)
    }
}

/// The name of the file of a table or a figure.
pub(super) fn file_name(command: &str, name: &str, format: Format) -> String {
    format!("{}.{}", file_stem(command, name), format.extension())
}

pub(super) fn file_stem(command: &str, name: &str) -> String {
    let command = command.replace(' ', "-");
    if name.is_empty() { command } else { format!("{command}-{name}") }
}

/// What `folder` holds under any of these patterns, by its path there.
pub(crate) fn present(folder: &Path, patterns: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for pattern in patterns {
        if !pattern.contains(['#', '*']) {
            if folder.join(pattern).symlink_metadata().is_ok() {
                names.push(pattern.clone());
            }
            continue;
        }
        let inner = &pattern[..pattern.rfind('/').map_or(0, |slash| slash + 1)];
        for entry in fs::read_dir(folder.join(inner).join(".")).into_iter().flatten().flatten() {
            let name = format!("{inner}{}", entry.file_name().to_string_lossy());
            if matches(pattern, &name) {
                names.push(name);
            }
        }
    }
    names.sort();
    names.dedup();
    names
}

pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let Some(wildcard) = pattern.find(['#', '*']) else { return pattern == name };
    let Some(rest) = name.strip_prefix(&pattern[..wildcard]) else { return false };
    let after = if pattern[wildcard..].starts_with('#') {
        rest.trim_start_matches(|letter: char| letter.is_ascii_digit())
    } else {
        rest.trim_start_matches(|letter| letter != '.' && letter != '/')
    };
    after.len() < rest.len() && matches(&pattern[wildcard + 1..], after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_takes_a_number_or_a_word_and_never_a_kept_file() {
        for (pattern, name) in [("#.*", "12.txt"), ("content/#.*", "content/0.obj"), ("a-*.png", "a-b-c.png")] {
            assert!(matches(pattern, name), "{pattern} {name}");
            assert!(!matches(pattern, &format!("{name}.kept-1")), "{pattern} {name}");
        }
        for name in [".txt", "1a.txt", "a1.txt", "1.", "1"] {
            assert!(!matches("#.*", name), "{name}");
        }
    }
}
