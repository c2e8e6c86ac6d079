//! The original levels of Summerville's study, which pcgkit may not ship: the user's own copy, or stand-ins.

use std::path::{Path, PathBuf};

use pcgkit_core::bail_option;

use crate::commands::generate;
use crate::runner::{Arguments, Context};
use crate::{Error, Result};

pub(super) const PAPER: &str = "summerville";

const FIRST_GAME: &str = "Super Mario Bros";
const GAMES: [&str; 2] = [FIRST_GAME, "Super Mario Bros 2 (Japan)"];
/// What the study file calls the corpus's folder, and the paper's exemplar.
const CORPUS: &str = "TheVGLC";
const EXEMPLAR: &str = "\"mario-1-1\"";
const STAND_INS: &str = "reproduce-levels";
/// As many as the two games have.
const STAND_IN_COUNT: usize = 37;
const STAND_IN_NOTE: &str =
    "stand_in = \"Levels of `platformer` stand in for Super Mario Bros; `--levels` takes the real ones.\"";

/// The folder of each game that the user has, the first game first. Without any, there are stand-ins.
pub(super) struct Originals {
    folders: Vec<PathBuf>,
}

impl Originals {
    /// `folder` is the corpus, a folder that holds it, or one inside it.
    pub fn find(folder: Option<&Path>) -> Result<Self> {
        let Some(named) = folder else { return Ok(Self { folders: Vec::new() }) };
        let unreadable = |error| {
            Error::new(format_args!("--levels: cannot read `{}`: {error}", named.display())).about_option("levels")
        };
        let folder = std::path::absolute(named).map_err(unreadable)?;
        let mut inside = Vec::from_iter(folder.read_dir().map_err(unreadable)?.flatten().map(|entry| entry.path()));
        inside.sort();
        let around = folder.ancestors().skip(1).take(2).filter(|corpus| folder.starts_with(corpus.join(FIRST_GAME)));
        let mut places = [folder.clone()].into_iter().chain(inside).chain(around.map(Into::into));
        let Some(corpus) = places.find(|corpus| levels_of(corpus, FIRST_GAME).is_dir()) else {
            bail_option!(
                "levels",
                "--levels: `{}` holds no `{FIRST_GAME}/Processed`; name your copy of the Video Game Level Corpus, or \
                 leave the option out",
                named.display()
            );
        };
        let folders = GAMES.iter().map(|game| levels_of(&corpus, game)).filter(|levels| levels.is_dir()).collect();
        Ok(Self { folders })
    }

    pub fn are_stand_ins(&self) -> bool {
        self.folders.is_empty()
    }

    /// The study with these levels as its sources.
    pub fn put_in(&self, study: &str) -> String {
        if self.are_stand_ins() {
            let study = with_games_in(study, &[STAND_INS.into()]).replace(EXEMPLAR, "\"0\"");
            return study.replacen("\ntitle =", &format!("\n{STAND_IN_NOTE}\ntitle ="), 1);
        }
        with_games_in(study, &Vec::from_iter(self.folders.iter().map(|folder| folder.display().to_string())))
    }
}

/// The study with these folders for the games, where it names both games and where it names only the first.
fn with_games_in(study: &str, folders: &[String]) -> String {
    let written = GAMES.map(|game| format!("{CORPUS}/{game}/Processed"));
    let quoted = |folders: &[String]| toml::Value::from(folders.join(" + ")).to_string();
    study.replace(&quoted(&written), &quoted(folders)).replace(&quoted(&written[..1]), &quoted(&folders[..1]))
}

/// The files of the levels that stand in, each under its path beside the study.
pub(super) fn stand_in_levels(context: &mut Context) -> Result<Vec<(String, Vec<u8>)>> {
    let arguments =
        Arguments::of::<generate::Options>().with("source", "platformer")?.with("samples", STAND_IN_COUNT)?;
    let files = context.prepare(arguments)?.run()?.report.files;
    Ok(files.into_iter().map(|(name, bytes)| (format!("{STAND_INS}/{name}"), bytes)).collect())
}

fn levels_of(corpus: &Path, game: &str) -> PathBuf {
    corpus.join(game).join("Processed")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_corpus_is_found_from_above_and_from_within_and_the_sequel_is_optional() {
        let top = tempfile::tempdir().unwrap();
        let corpus = top.path().join("it's mine");
        let first = levels_of(&corpus, FIRST_GAME);
        std::fs::create_dir_all(&first).unwrap();
        for folder in [top.path(), &corpus, &corpus.join(FIRST_GAME), &first] {
            assert_eq!(Originals::find(Some(folder)).unwrap().folders, std::slice::from_ref(&first));
        }
        let study = Originals { folders: vec![first.clone()] }.put_in(include_str!("studies/summerville.toml"));
        let sources = &study.parse::<toml::Table>().unwrap()["sources"];
        assert!(["first-game", "original"].iter().all(|name| sources[name]["source"].as_str() == first.to_str()));
    }
}
