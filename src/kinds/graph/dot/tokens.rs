//! The words and signs of DOT.

use crate::io::excerpt;
use crate::{Result, bail};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Token {
    /// A name or a number without quotes, which may be a keyword.
    Word(String),
    Quoted(String),
    /// `->` or `--`.
    Arrow,
    Sign(char),
    End,
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
    pub next: Token,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text, next: Token::End }
    }

    /// That of the next token's end.
    pub fn line(&self) -> usize {
        self.text[..self.text.len() - self.rest.len()].trim_end().matches('\n').count() + 1
    }

    /// Takes the next token, and reads the one after it.
    pub fn take(&mut self) -> Result<Token> {
        self.skip_comments()?;
        let is_letter = |letter: char| {
            letter.is_alphanumeric() || "_.".contains(letter) || !(letter.is_ascii() || letter.is_whitespace())
        };
        let following = match self.rest.chars().next() {
            None => Token::End,
            Some('"') => self.quoted()?,
            Some('<') => self.html()?,
            Some(_) if self.rest.starts_with("->") || self.rest.starts_with("--") => self.pass(2, Token::Arrow),
            Some(first) if is_letter(first) || first == '-' => {
                let after_sign = usize::from(first == '-');
                let end = self.rest[after_sign..].find(|letter| !is_letter(letter));
                let length = end.map_or(self.rest.len(), |end| after_sign + end);
                self.pass(length, Token::Word(self.rest[..length].into()))
            }
            Some(sign) if "{}[]=;,:+".contains(sign) => self.pass(1, Token::Sign(sign)),
            Some(other) => bail!("{} can stand only in quotes", excerpt(&other.to_string())),
        };
        Ok(std::mem::replace(&mut self.next, following))
    }

    fn pass(&mut self, length: usize, token: Token) -> Token {
        self.rest = &self.rest[length..];
        token
    }

    fn skip_comments(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.starts_with("//") || self.rest.starts_with('#') {
                self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.rest = comment.split_once("*/").ok_or("a comment is never closed")?.1;
            } else {
                return Ok(());
            }
        }
    }

    /// The escapes that end a line of a label become line breaks.
    fn quoted(&mut self) -> Result<Token> {
        let mut text = String::new();
        let mut letters = self.rest.char_indices().skip(1);
        while let Some((place, letter)) = letters.next() {
            match letter {
                '"' => return Ok(self.pass(place + 1, Token::Quoted(text))),
                '\\' => match letters.next().map(|(_, escaped)| escaped) {
                    Some('n' | 'l' | 'r') => text.push('\n'),
                    Some('\n') | None => {}
                    Some('"') => text.push('"'),
                    Some(other) => text.extend(['\\', other]),
                },
                _ => text.push(letter),
            }
        }
        bail!("a quote is never closed")
    }

    /// Only the text outside the markup is kept.
    fn html(&mut self) -> Result<Token> {
        let mut text = String::new();
        let mut depth = 0;
        for (place, letter) in self.rest.char_indices() {
            match letter {
                '<' => depth += 1,
                '>' if depth == 1 => return Ok(self.pass(place + 1, Token::Quoted(text))),
                '>' => depth -= 1,
                _ if depth == 1 => text.push(letter),
                _ => {}
            }
        }
        bail!("a `<` is never closed")
    }
}
