//! Finding a word in a model, or else the known words nearest to it.

use pcgkit_core::{bail_option, words};
use pcgkit_stats::rbf::Network;

use super::model::Via;
use super::{Model, WordNet, spread};
use crate::Result;
use crate::commands::adjectives::labels::phrase::{self, Word};

const MOST_SUGGESTIONS: usize = 4;
/// How many of WordNet's links may lie between an unknown word and a suggestion.
const SUGGESTION_STEPS: i32 = 3;

/// One word of a description, with what the model knows of it.
pub(super) struct RequestedWord<'a> {
    pub word: Word,
    pub target: f64,
    pub network: &'a Network,
    pub via: Vec<Via>,
}

impl RequestedWord<'_> {
    pub fn phrase(&self) -> String {
        phrase::say(&self.word.to_string(), self.target)
    }
}

/// A word that the model knows.
struct KnownWord<'a> {
    word: &'a Word,
    network: &'a Network,
    via: Vec<Via>,
}

impl Model {
    /// Every known word, those nearest to the labels first.
    fn known_words(&self) -> impl Iterator<Item = KnownWord<'_>> {
        let labelled_as = move |adjective: usize, word| KnownWord {
            word,
            network: &self.adjectives[adjective].network,
            via: vec![Via { adjective, is_opposed: false }],
        };
        let adjectives = || self.adjectives.iter().enumerate();
        let labelled = adjectives().map(move |(index, adjective)| labelled_as(index, &adjective.word));
        let synonyms = adjectives()
            .flat_map(move |(index, adjective)| adjective.synonyms.iter().map(move |word| labelled_as(index, word)));
        let relatives = self.relatives.iter().flat_map(|relative| {
            relative.words.iter().map(|word| KnownWord { word, network: &relative.network, via: relative.via.clone() })
        });
        labelled.chain(synonyms).chain(relatives)
    }

    /// A labelled word, with the number of its sense only if another sense was labelled too.
    pub(super) fn name(&self, adjective: usize) -> String {
        let word = &self.adjectives[adjective].word;
        let senses = self.adjectives.iter().filter(|other| other.word.lemma == word.lemma).count();
        if senses > 1 { word.to_string() } else { word.lemma.clone() }
    }

    /// Every word that a description may use, the labelled ones first.
    pub fn vocabulary(&self) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        self.known_words().map(|known| known.word.lemma.clone()).filter(|lemma| seen.insert(lemma.clone())).collect()
    }

    /// A word without a number has the sense that is nearest to the labels. Hyphens count as spaces.
    fn look_up(&self, word: &Word) -> Option<KnownWord<'_>> {
        let spelling = |word: &Word| word.lemma.replace('-', "_");
        let is_sense = |known: &Word| word.sense.is_none_or(|sense| sense == known.sense.unwrap_or(1));
        let exact = self.known_words().take(self.adjectives.len()).find(|known| known.word.is(word));
        exact
            .or_else(|| self.known_words().find(|known| is_sense(known.word) && spelling(known.word) == spelling(word)))
    }

    /// Whether a description can be read and has only known words.
    pub(crate) fn understands(&self, description: &str) -> bool {
        phrase::parse(description).is_ok_and(|terms| terms.iter().all(|(word, _)| self.look_up(word).is_some()))
    }

    pub(super) fn requested_words(
        &self,
        description: &str,
        wordnet: Option<&WordNet>,
    ) -> Result<Vec<RequestedWord<'_>>> {
        let labelled = || words::list((0..self.adjectives.len()).map(|index| self.name(index)));
        let mut requests = Vec::new();
        let mut unknown = Vec::new();
        for (word, target) in phrase::parse(description).map_err(|error| error.about_option("description"))? {
            if let Some(KnownWord { network, via, .. }) = self.look_up(&word) {
                requests.push(RequestedWord { word, target, network, via });
                continue;
            }
            let nearest = words::list(self.nearest(&word, wordnet)?);
            if nearest.is_empty() {
                unknown.push(format!("unknown word `{word}`"));
            } else {
                unknown.push(format!("unknown word `{word}` (nearest: {nearest})"));
            }
        }
        if !unknown.is_empty() {
            bail_option!(
                "description",
                "{}; the labelled words are {} (`pcgkit adjectives describe MODEL --words` shows all)",
                unknown.join("; "),
                labelled()
            );
        }
        if requests.is_empty() {
            bail_option!("description", "the description names no adjective; the labelled words are {}", labelled());
        }
        Ok(requests)
    }

    /// Known words that are near in meaning, if WordNet has the word, and then those near in spelling.
    fn nearest(&self, word: &Word, wordnet: Option<&WordNet>) -> Result<Vec<String>> {
        let known_words = || self.known_words().map(|known| known.word);
        let senses = known_words().filter(|known| known.lemma == word.lemma);
        let mut near: Vec<String> =
            senses.map(|known| format!("{}#{}", known.lemma, known.sense.unwrap_or(1))).collect();
        if let Some(wordnet) = wordnet {
            let roots: Vec<_> = wordnet.senses(&word.lemma).iter().copied().map(Some).collect();
            let reached = spread::reach(wordnet, &roots, SUGGESTION_STEPS)?;
            let link = |known: &Word| {
                let synset = wordnet.senses(&known.lemma).get(known.sense.unwrap_or(1) - 1)?;
                Some(reached.get(synset)?[0])
            };
            let mut linked: Vec<_> = known_words().filter_map(|known| Some((link(known)?, &known.lemma))).collect();
            linked.sort_by_key(|(link, _)| (link.is_opposed, link.steps));
            let named =
                linked.iter().map(|(link, lemma)| format!("{}{lemma}", if link.is_opposed { "not " } else { "" }));
            near.extend(named.take(MOST_SUGGESTIONS - 1));
        }
        let likeness = |known: String| (strsim::jaro_winkler(&word.lemma, &known), known);
        let mut alike: Vec<_> = self.vocabulary().into_iter().map(likeness).collect();
        alike.retain(|(likeness, known)| *likeness > 0.78 && *known != word.lemma && !near.contains(known));
        alike.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        near.extend(alike.into_iter().map(|(_, known)| known));
        near.truncate(MOST_SUGGESTIONS);
        Ok(near)
    }
}
