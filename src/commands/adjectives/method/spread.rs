//! Spreading labels through WordNet with falling certainty (the paper's section 3.3).

use std::collections::{BTreeMap, VecDeque};

use pcgkit_stats::rbf::Labels;

use crate::Result;
use crate::commands::adjectives::wordnet::{SynsetId, WordNet};

/// The certainty that what nobody said of an example does not apply to it.
const UNSAID_CERTAINTY: f64 = 0.2;

/// How a labelled word bears on another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    /// How many of WordNet's links lie between them.
    pub steps: i32,
    /// The labelled word's number.
    pub from: usize,
    /// Whether an odd number of those links are antonyms.
    pub is_opposed: bool,
}

/// One example, as its labeller described it.
pub(super) struct LabelledExample {
    /// The value of each labelled word.
    pub values: Vec<Option<f64>>,
    /// The certainty of those values.
    pub weight: f64,
}

/// For each synset within `most_steps` of a labelled word, its shortest link to each such word, the nearest first.
pub(super) fn reach(
    wordnet: &WordNet,
    roots: &[Option<SynsetId>],
    most_steps: i32,
) -> Result<BTreeMap<SynsetId, Vec<Link>>> {
    let mut reached: BTreeMap<SynsetId, Vec<Link>> = BTreeMap::new();
    for (from, root) in roots.iter().enumerate() {
        let mut queue: VecDeque<_> = root.iter().map(|&id| (id, Link { steps: 0, from, is_opposed: false })).collect();
        while let Some((id, link)) = queue.pop_front() {
            let links = reached.entry(id).or_default();
            if links.iter().any(|known| known.from == from) {
                continue;
            }
            links.push(link);
            if link.steps < most_steps {
                let onward = |(id, is_antonym)| {
                    (id, Link { steps: link.steps + 1, from, is_opposed: link.is_opposed != is_antonym })
                };
                queue.extend(wordnet.synset(id)?.links.into_iter().map(onward));
            }
        }
    }
    for links in reached.values_mut() {
        links.sort();
    }
    Ok(reached)
}

/// The labels of the word that has these links. If it is itself the labelled word `own`, what was said of it stands.
pub(super) fn labels(examples: &[LabelledExample], own: Option<usize>, links: &[Link], decay: f64) -> Labels {
    let label = |example: &LabelledExample| {
        if let Some(value) = own.and_then(|own| example.values[own]) {
            return (value, example.weight);
        }
        // In least squares, several observations of one point equal their weighted mean with their summed weight.
        let mut sum = 0.0;
        let mut certainty = 0.0;
        for link in links {
            let Some(value) = example.values[link.from] else { continue };
            let weight = example.weight * decay.powi(link.steps);
            sum += weight * if link.is_opposed { -value } else { value };
            certainty += weight;
        }
        if certainty > 0.0 { (sum / certainty, certainty) } else { (-1.0, UNSAID_CERTAINTY) }
    };
    let (values, certainties) = examples.iter().map(label).unzip();
    Labels { values, certainties }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::adjectives::wordnet::tests::miniature;

    const WET: SynsetId = 1;
    const DRY: SynsetId = 2;
    const DAMP: SynsetId = 3;
    const BONE_DRY: SynsetId = 4;

    fn said(values: &[Option<f64>]) -> LabelledExample {
        LabelledExample { values: values.into(), weight: 1.0 }
    }

    #[test]
    fn certainty_decays_and_antonyms_flip_the_value() {
        let reached = reach(&miniature(), &[Some(WET)], 2).unwrap();
        let examples = [said(&[Some(0.5)]), said(&[None])];
        for (id, value, certainty) in [(DAMP, 0.5, 0.7), (DRY, -0.5, 0.7), (BONE_DRY, -0.5, 0.7 * 0.7)] {
            let expected = Labels { values: vec![value, -1.0], certainties: vec![certainty, 0.2] };
            assert_eq!(labels(&examples, None, &reached[&id], 0.7), expected);
        }
    }

    #[test]
    fn spreading_stops_at_the_limit_and_a_satellite_goes_through_its_head() {
        let reached = reach(&miniature(), &[Some(DAMP)], 2).unwrap();
        assert_eq!(reached.keys().copied().collect::<Vec<_>>(), [WET, DRY, DAMP]);
        assert_eq!(reached[&DRY], [Link { steps: 2, from: 0, is_opposed: true }]);
    }

    #[test]
    fn a_words_own_label_wins_and_others_fill_its_gaps() {
        let reached = reach(&miniature(), &[Some(WET), Some(DRY)], 2).unwrap();
        let examples = [said(&[Some(1.0), Some(1.0)]), LabelledExample { weight: 2.0, ..said(&[None, Some(1.0)]) }];
        let expected = Labels { values: vec![1.0, -1.0], certainties: vec![1.0, 1.4] };
        assert_eq!(labels(&examples, Some(0), &reached[&WET], 0.7), expected);
    }
}
