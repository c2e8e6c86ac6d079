//! Folding tiles to classes of tags, so that sets in different alphabets can be compared.

use std::collections::BTreeMap;

use pcgkit_core::{Legend, Result, Tile, bail, suggest};

use super::tags_of;

/// A tag, and the character of the tiles that are folded to it.
struct Class {
    tag: &'static str,
    character: char,
}

/// The class of tiles that have none of the listed tags.
const REST: Class = Class { tag: "empty", character: '.' };
/// What `fold=true` stands for.
const USUAL: [Class; 3] = [
    Class { tag: Legend::SOLID, character: '#' },
    Class { tag: "enemy", character: 'E' },
    Class { tag: "coin", character: 'o' },
];

/// Tags in order of precedence: a tile joins the class of the first that it has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fold {
    tags: Vec<String>,
    /// Whether the user listed the tags, so that one that the legend lacks is a mistake.
    is_listed: bool,
}

/// A fold as it applies to one legend.
#[derive(Debug)]
pub struct Folded {
    classes: BTreeMap<Tile, Tile>,
    /// The legend of the classes.
    pub legend: Legend,
}

impl Folded {
    pub fn class_of(&self, tile: Tile) -> Tile {
        self.classes.get(&tile).copied().unwrap_or(REST.character.into())
    }
}

impl Fold {
    /// Solid, enemy, coin and empty.
    pub fn usual() -> Self {
        Self { tags: USUAL.map(|class| class.tag.to_owned()).into(), is_listed: false }
    }

    /// Reads tags separated by `/`, `+`, `|` or commas. Solid and empty are classes even if not listed.
    pub fn parse(text: &str) -> Result<Self> {
        let mut tags = Vec::new();
        for tag in text.split(['/', '+', '|', ',']).chain([Legend::SOLID]).map(|tag| tag.trim().to_lowercase()) {
            if tag.is_empty() {
                bail!("expected tags, as in fold=solid/enemy/coin");
            }
            if tag != REST.tag && !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        Ok(Self { tags, is_listed: true })
    }

    pub fn apply(&self, legend: &Legend) -> Result<Folded> {
        let known = tags_of(legend);
        let mut classes = BTreeMap::new();
        let mut folded = Legend::default().with(REST.character, &[REST.tag, "passable"]);
        for tag in &self.tags {
            if self.is_listed && tag != Legend::SOLID && !known.contains(&tag.as_str()) {
                bail!("fold: no tile of the legend has the tag `{tag}`{}", suggest::hint(tag, known));
            }
            let class = Tile::from(character_for(tag, &folded));
            let members: Vec<Tile> = legend
                .iter()
                .map(|(tile, _)| tile)
                .filter(|tile| legend.has_tag(*tile, tag) && !classes.contains_key(tile))
                .collect();
            let is_solid = !members.is_empty() && members.iter().all(|&tile| legend.has_tag(tile, Legend::SOLID));
            let tags = if is_solid && tag != Legend::SOLID { vec![tag, Legend::SOLID] } else { vec![tag.as_str()] };
            folded = folded.with(class, &tags);
            classes.extend(members.into_iter().map(|tile| (tile, class)));
        }
        Ok(Folded { classes, legend: folded })
    }
}

/// The tag's usual character, else the first of its letters that is free.
fn character_for(tag: &str, taken: &Legend) -> char {
    if let Some(usual) = USUAL.iter().find(|usual| usual.tag == tag) {
        return usual.character;
    }
    let is_free =
        |&letter: &char| taken.tags(letter.into()).is_none() && USUAL.iter().all(|usual| usual.character != letter);
    let mut letters = tag.chars().chain('a'..=char::MAX).filter(|letter| letter.is_alphabetic());
    letters.find(is_free).expect("there are more letters than a command line has room for tags")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::testing::assert_refused;
    use crate::kinds::legend::preset;

    fn folded(fold: &Fold, legend: &str, tiles: &str) -> (String, Legend) {
        let folded = fold.apply(&preset(legend).unwrap()).unwrap();
        (tiles.chars().map(|tile| folded.class_of(tile.into()).to_string()).collect(), folded.legend)
    }

    #[test]
    fn two_alphabets_fold_to_the_same_tiles_and_legend() {
        let fold = Fold::parse("solid/empty/enemy/coin").unwrap();
        assert_eq!(folded(&fold, "vglc-smb", "X<-Eo~"), folded(&Fold::usual(), "mario-ai", "#T|go~"));
        let (tiles, _) = folded(&fold, "vglc-smb", "X<-Eo~");
        assert_eq!(tiles, "##.Eo.");
    }

    #[test]
    fn an_earlier_tag_wins_and_solid_tiles_stay_solid() {
        let (tiles, legend) = folded(&Fold::parse("pipe+platform").unwrap(), "mario-ai", "t%Xg");
        assert_eq!(tiles, "pl#.");
        assert_eq!(['p', 'l', '#'].map(|tile| legend.has_tag(tile.into(), "solid")), [true, false, true]);
    }

    #[test]
    fn an_unknown_tag_gets_a_suggestion() {
        let result = Fold::parse("enemi").unwrap().apply(&preset("zelda").unwrap());
        assert_refused(result, "did you mean `enemy`?");
    }
}
