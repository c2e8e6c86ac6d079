//! The adjectives of Princeton's WordNet, read from its `index.adj` and `data.adj`.
//!
//! Only a few of the 18,000 synsets are ever needed, so lines are indexed at once but parsed on demand.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pcgkit_core::bail_about;
use unicode_normalization::UnicodeNormalization;

use crate::io::{BaseFolder, Remarks, file_subject, in_file, limits};
use crate::{Error, Result, bail};

/// Where packages put the database; the first is Debian's `wordnet-base`.
const USUAL_FOLDERS: &[&str] = if cfg!(unix) {
    &["/usr/share/wordnet", "/usr/share/wordnet-3.0/dict", "/usr/local/WordNet-3.0/dict"]
} else {
    &[]
};

/// A synset's number in `data.adj`.
pub(crate) type SynsetId = u32;

/// WordNet's adjectives, with their links of likeness and opposition.
#[derive(Clone)]
pub struct WordNet {
    data: String,
    lines: HashMap<SynsetId, Range<usize>>,
    /// The synsets of each lemma, the commonest sense first.
    senses: HashMap<String, Vec<SynsetId>>,
}

/// Words that share one meaning.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Synset {
    pub lemmas: Vec<String>,
    /// Similar synsets (`false`) and antonyms (`true`). A satellite's only link is to its head.
    pub links: Vec<(SynsetId, bool)>,
    pub definition: String,
}

/// A word as WordNet's index spells it: in lower case, with `_` for a space and without a marker such as `(a)`.
/// Accents are composed, so that a word is the same however a keyboard typed it.
pub(crate) fn lemma(word: &str) -> String {
    let word: String = word.trim().to_lowercase().nfc().collect();
    let bare = ["(a)", "(p)", "(ip)"].iter().find_map(|marker| word.strip_suffix(marker)).unwrap_or(&word);
    bare.split_whitespace().collect::<Vec<_>>().join("_")
}

impl std::fmt::Debug for WordNet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WordNet").field("synsets", &self.lines.len()).finish_non_exhaustive()
    }
}

impl WordNet {
    /// The database in `WNSEARCHDIR` or `WNHOME`, else in a usual place, else none.
    pub fn find() -> Result<Option<Self>> {
        Self::find_in(&BaseFolder::default())
    }

    /// As [`WordNet::find`], where a relative path in a variable starts in `base`.
    pub(crate) fn find_in(base: &BaseFolder) -> Result<Option<Self>> {
        for variable in ["WNSEARCHDIR", "WNHOME"] {
            if let Some(folder) = std::env::var_os(variable).filter(|folder| !folder.is_empty()) {
                return Self::open_in(folder.as_ref(), base).map(Some).map_err(|error| error.context(variable));
            }
        }
        USUAL_FOLDERS.iter().find(|folder| Path::new(folder).join("data.adj").is_file()).map(Self::open).transpose()
    }

    /// The database in `folder`, or in its `dict`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(folder.as_ref(), &BaseFolder::default())
    }

    /// As [`WordNet::open`], for a path that starts in `base`.
    pub(crate) fn open_in(folder: &Path, base: &BaseFolder) -> Result<Self> {
        let places: [PathBuf; 2] = [folder.into(), folder.join("dict")];
        let Some(place) = places.iter().find(|place| base.is_file(place.join("data.adj"))) else {
            bail_about!(
                file_subject(folder),
                "{} holds no WordNet: there is no data.adj in it or in its dict folder",
                folder.display()
            );
        };
        let read = |name: &str| {
            let text = base.read_text(place.join(name), limits::DOCUMENT_BYTES, &mut Remarks::default());
            text.map_err(|error| in_file(error, place.join(name)))
        };
        Self::parse(&read("index.adj")?, read("data.adj")?).map_err(|error| in_file(error, place))
    }

    pub(crate) fn parse(index: &str, data: String) -> Result<Self> {
        let mut lines = HashMap::new();
        let mut start = 0;
        // Ids are byte offsets, but a copy with Windows line ends has moved them, so each line is found by its id.
        for line in data.split_inclusive('\n') {
            if let Some(id) = line.split(' ').next().and_then(|id| id.parse().ok()) {
                lines.insert(id, start..start + line.len());
            }
            start += line.len();
        }
        let mut senses = HashMap::new();
        let is_entry = |line: &str| !line.starts_with(' ') && !line.is_empty();
        for (number, line) in (1..).zip(index.lines()).filter(|(_, line)| is_entry(line)) {
            let Some((word, ids)) = parse_entry(line) else { bail!("line {number} of index.adj is no WordNet entry") };
            if let Some(id) = ids.iter().find(|&id| !lines.contains_key(id)) {
                bail!(
                    "data.adj lacks the synset {id:08} of `{word}`; it is cut short, or not of the same release as index.adj"
                );
            }
            senses.insert(word.to_owned(), ids);
        }
        if senses.is_empty() {
            bail!("index.adj lists no adjectives");
        }
        Ok(Self { data, lines, senses })
    }

    /// The meanings of a lemma, the commonest first.
    pub(crate) fn senses(&self, lemma: &str) -> &[SynsetId] {
        self.senses.get(lemma).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn synset(&self, id: SynsetId) -> Result<Synset> {
        let synset = self.lines.get(&id).and_then(|line| parse_synset(&self.data[line.clone()]));
        synset.ok_or_else(|| Error::new(format_args!("the synset {id:08} of WordNet's data.adj is missing or damaged")))
    }

    /// The licence at the head of the database, which must go with any part of it.
    pub(crate) fn notice(&self) -> String {
        let lines = self.data.lines().take_while(|line| line.starts_with(' '));
        lines.flat_map(|line| line.split_whitespace().skip(1)).collect::<Vec<_>>().join(" ")
    }
}

/// `lemma pos synset_count symbol_count symbol... synset_count tagged_count synset_id...`
fn parse_entry(line: &str) -> Option<(&str, Vec<SynsetId>)> {
    let fields: Vec<&str> = line.split_ascii_whitespace().collect();
    let [word, _, synset_count, symbol_count, ref rest @ ..] = fields[..] else { return None };
    let ids = rest.get(count(symbol_count)? + 2..)?;
    if ids.len() != count(synset_count)? {
        return None;
    }
    Some((word, ids.iter().map(|id| id.parse().ok()).collect::<Option<_>>()?))
}

/// `id file type word_count (word lex_id)... pointer_count (symbol id pos words)... | gloss`
fn parse_synset(line: &str) -> Option<Synset> {
    let (head, gloss) = line.split_once('|')?;
    let fields: Vec<&str> = head.split_ascii_whitespace().collect();
    let [_, _, _, word_count, ref rest @ ..] = fields[..] else { return None };
    let (words, rest) = rest.split_at_checked(2 * usize::from(u8::from_str_radix(word_count, 16).ok()?))?;
    let (pointer_count, pointers) = rest.split_first()?;
    let (pointers, _) = pointers.get(..4 * count(pointer_count)?)?.as_chunks();
    let mut links = Vec::new();
    for &[symbol, id, part_of_speech, _] in pointers {
        // An id counts within the file of its part of speech. Antonymy holds between words, but is taken for their synsets.
        if ["&", "!"].contains(&symbol) && ["a", "s"].contains(&part_of_speech) {
            links.push((id.parse().ok()?, symbol == "!"));
        }
    }
    let is_example = |&(at, _): &(usize, &str)| gloss[..at].trim_end().ends_with([';', ':']);
    let examples = gloss.match_indices('"').find(is_example).map_or(gloss.len(), |(at, _)| at);
    Some(Synset {
        lemmas: words.iter().step_by(2).map(|word| lemma(word)).collect(),
        links,
        definition: gloss[..examples].trim().trim_end_matches([';', ':']).into(),
    })
}

fn count(field: &str) -> Option<usize> {
    field.parse::<u16>().ok().map(usize::from)
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::io::testing::Folder;

    const INDEX: &str = "  1 A notice\nwet a 2 2 ! & 2 1 00000001 00000005\ndry a 1 2 ! & 1 0 00000002\n\
        damp a 1 1 & 1 0 00000003\nmoist a 1 1 & 1 0 00000003\nbone_dry a 1 1 & 1 0 00000004\ntipsy a 1 0 1 0 00000005\n";
    const DATA: &str = "  1 A notice  \n  2 in two lines\n\
        00000001 00 a 01 wet 1 003 = 00000009 n 0000 ! 00000002 a 0101 & 00000003 a 0000 | full of water; \"a wet dog\"\n\
        00000002 00 a 01 dry 1 002 ! 00000001 a 0101 & 00000004 a 0000 | without water\n\
        00000003 00 s 02 damp 0 Moist(p) 0 001 & 00000001 a 0000 | a little wet\n\
        00000004 00 s 01 bone_dry(a) 0 001 & 00000002 a 0000 | wholly dry\n\
        00000005 00 s 02 wet 0 tipsy 0 000 | drunk\n";

    /// Five synsets in WordNet's format.
    pub fn miniature() -> WordNet {
        WordNet::parse(INDEX, DATA.into()).unwrap()
    }

    #[test]
    fn senses_links_and_markers_are_read_with_either_line_end() {
        for end in ["\n", "\r\n"] {
            let wordnet = WordNet::parse(&INDEX.replace('\n', end), DATA.replace('\n', end)).unwrap();
            assert_eq!(wordnet.senses("wet"), [1, 5]);
            let wet = wordnet.synset(1).unwrap();
            assert_eq!(wet.links, [(2, true), (3, false)]);
            assert_eq!(wet.definition, "full of water");
            assert_eq!(wordnet.synset(3).unwrap().lemmas, ["damp", "moist"]);
            assert_eq!(wordnet.notice(), "A notice in two lines");
        }
    }

    #[test]
    fn counts_parts_of_speech_and_examples_are_heeded() {
        let wet = |from, to| WordNet::parse(INDEX, DATA.replacen(from, to, 1)).unwrap().synset(1);
        assert_eq!(wet("00000002 a", "00000002 n").unwrap().links, [(3, false)]);
        assert_eq!(wet("water; ", "water:").unwrap().definition, "full of water");
        assert!(wet("003", "004").is_err());
        assert!(WordNet::parse("wet a 2 2 ! & 2 1 00000001", DATA.into()).is_err());
    }

    #[test]
    fn the_licence_survives_a_byte_order_mark() {
        let folder = Folder::with(&[("index.adj", INDEX), ("data.adj", &format!("\u{feff}{DATA}"))]);
        assert_eq!(WordNet::open(folder.at("")).unwrap().notice(), "A notice in two lines");
    }

    #[test]
    fn a_database_that_is_cut_short_is_refused() {
        for cut in 0..DATA.len() - "drunk\n".len() - 1 {
            let whole = WordNet::parse(INDEX, DATA[..cut].into()).and_then(|wordnet| wordnet.synset(5));
            assert!(whole.is_err(), "{cut}");
        }
        assert!(WordNet::parse("wet a many", DATA.into()).is_err());
    }
}
