//! A command as the user wrote it, split into words without a shell.

use crate::{Result, bail};

const SHELL_OPERATORS: [&str; 10] = ["|", "||", "&", "&&", ";", "<", ">", ">>", "2>&1", "2>/dev/null"];

/// Whether a SOURCE starts a program.
pub fn is_program(source: &str) -> bool {
    source.starts_with("exec:") || source.starts_with("run:")
}

/// The words of a command under POSIX quoting. Nothing is expanded, and `#` starts no comment, being a tile.
pub fn split_words(command: &str) -> Result<Vec<String>> {
    let mut words = Vec::new();
    let mut letters = command.chars().peekable();
    loop {
        while letters.next_if(char::is_ascii_whitespace).is_some() {}
        if letters.peek().is_none() {
            break;
        }
        let mut word = String::new();
        let mut quote = None;
        let mut is_bare = true;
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
