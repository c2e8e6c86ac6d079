//! A command as the user wrote it, split into words without a shell.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::io::BaseFolder;
use crate::{Error, Result, bail};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const SHELL_OPERATORS: [&str; 10] = ["|", "||", "&", "&&", ";", "<", ">", ">>", "2>&1", "2>/dev/null"];

/// What to start, where, and how long to wait for it.
#[derive(Debug, Clone)]
pub struct Program {
    /// At least one.
    pub words: Vec<String>,
    /// Where it runs, as typed. It is empty for the base folder.
    pub folder: PathBuf,
    pub base: BaseFolder,
    /// For one sample.
    pub timeout: Duration,
}

impl Program {
    pub fn new(command: &str, folder: &Path, base: &BaseFolder, timeout: Option<Duration>) -> Result<Self> {
        Ok(Self {
            words: split_words(command)?,
            folder: folder.into(),
            base: base.clone(),
            timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
        })
    }

    pub(super) fn command(&self) -> io::Result<Command> {
        let name = Path::new(&self.words[0]);
        // Systems disagree on whether a relative path starts from the old folder or the new.
        let is_path = name.components().count() > 1;
        let program = if is_path { self.base.absolute(self.folder.join(name))? } else { name.into() };
        let mut command = Command::new(program);
        command.args(&self.words[1..]);
        let working_folder = self.base.resolve(&self.folder);
        if !working_folder.as_os_str().is_empty() {
            command.current_dir(working_folder);
        }
        Ok(command)
    }

    pub(super) fn cannot_start(&self, error: &io::Error) -> Error {
        let name = &self.words[0];
        let is_local_file = self.base.is_file(self.folder.join(name));
        let cause = match error.kind() {
            ErrorKind::NotFound if is_local_file && !name.contains('/') => {
                format!("it is not on the PATH; write `./{name}`, or put its interpreter in front")
            }
            ErrorKind::NotFound if is_local_file => "its interpreter is missing".into(),
            ErrorKind::NotFound if name.contains('=') => "no shell is used; put `env` in front to set variables".into(),
            ErrorKind::NotFound => "there is no such program".into(),
            ErrorKind::PermissionDenied => "it is not executable; make it so, or put its interpreter in front".into(),
            _ => error.to_string(),
        };
        Error::new(format_args!("cannot start `{name}`: {cause}"))
    }
}

/// The words of a command under POSIX quoting. Nothing is expanded, and `#` starts no comment, being a tile.
pub fn split_words(command: &str) -> Result<Vec<String>> {
    let (mut words, mut letters) = (Vec::new(), command.chars().peekable());
    loop {
        while letters.next_if(char::is_ascii_whitespace).is_some() {}
        if letters.peek().is_none() {
            break;
        }
        let (mut word, mut quote, mut is_bare) = (String::new(), None, true);
        while let Some(letter) = letters.next_if(|letter| quote.is_some() || !letter.is_ascii_whitespace()) {
            is_bare &= !matches!(letter, '\'' | '"' | '\\');
            match (quote, letter) {
                (None, '\'' | '"') => quote = Some(letter),
                (Some(open), _) if open == letter => quote = None,
                (None, '\\') => word.push(letters.next().unwrap_or('\\')),
                (Some('"'), '\\') => word.push(letters.next_if(|&next| "\"\\$`".contains(next)).unwrap_or('\\')),
                _ => word.push(letter),
            }
        }
        if let Some(open) = quote {
            bail!("the quote {open} is never closed in `{command}`");
        }
        if is_bare && SHELL_OPERATORS.contains(&word.as_str()) {
            bail!("`{word}` means nothing without a shell; put the command in a script, or the `{word}` in quotes");
        }
        words.push(word);
    }
    if words.is_empty() {
        bail!("the command is empty");
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, seeded};

    #[test]
    fn a_hash_is_a_word_and_operators_need_quotes() {
        assert_eq!(split_words("gen --wall # '|' \\>").unwrap(), ["gen", "--wall", "#", "|", ">"]);
        assert_refused(split_words("gen | tail"), "`|` means nothing without a shell");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn words_are_those_that_shlex_finds(command in r#"[aé$ \t'"\\]{0,12}a"#) {
            prop_assert_eq!(split_words(&command).ok(), shlex::split(&command));
        }
    }
}
