//! Learning words and searching for them, where the truth is a formula; and the shipped models, by their rules.

#[path = "../../examples/adjective_models/rules.rs"]
mod rules;
#[path = "../../examples/adjective_models/trial.rs"]
mod trial;

use pcgkit::analysis::adjectives::{Labels, Model, Search, SearchOptions, TrainOptions, Training, WordNet, train};
use pcgkit::{GeneratorSource, Registry, Rng, Value};

use crate::formula::{Point, assert_near};

fn point() -> GeneratorSource {
    Registry::default().generator::<Point>("point").open("point").unwrap().into_generator().unwrap()
}

/// Random points, each described by a function of its three parameters.
fn labels(count: usize, seed: u64, mut describe: impl FnMut([f64; 3]) -> String) -> Labels {
    let mut labels = Labels::default();
    let mut source = point();
    let mut rng = Rng::new(seed);
    for _ in 0..count {
        let values = [(); 3].map(|()| rng.uniform(-1.0, 1.0));
        for (name, value) in ["a", "b", "c"].iter().zip(values) {
            source.set(name, value).unwrap();
        }
        labels.add(&source, &describe(values)).unwrap();
    }
    labels
}

fn trained() -> Training {
    let mut rng = Rng::new(9);
    let describe =
        |[a, b, _]: [f64; 3]| format!("wet={a}, tall={b}, dusty={}, lucky={}, dull=0.5", -a, rng.uniform(-1.0, 1.0));
    train(&point(), &labels(150, 1, describe), &TrainOptions::default()).unwrap()
}

fn search(model: &Model, description: &str) -> Search {
    model.search(description, &SearchOptions::default()).unwrap()
}

fn param(params: &[(String, Value)], name: &str) -> f64 {
    params.iter().find(|(own, _)| own == name).unwrap().1.to_string().parse().unwrap()
}

fn says(warnings: &[String], text: &str) -> bool {
    warnings.iter().any(|warning| warning.contains(text))
}

fn set(name: &str, value: &str) -> Vec<(String, String)> {
    vec![(name.into(), value.into())]
}

#[test]
fn training_tells_learnt_words_from_noise_and_finds_their_parameters() {
    let Training { adjectives, warnings, .. } = trained();
    assert_eq!(adjectives.iter().map(|word| word.learnt).collect::<Vec<_>>(), [true, true, true, false, false]);
    assert!(adjectives[0].skill > Some(0.97) && adjectives[4].skill.is_none());
    assert_eq!((adjectives[0].params[0].as_str(), adjectives[1].params[0].as_str()), ("a", "b"));
    for text in ["not learnt: `lucky`", "not learnt: `dull`, whose labels are all alike"] {
        assert!(says(&warnings, text), "{warnings:?}");
    }
}

#[test]
fn a_search_inverts_the_named_words_and_leaves_the_rest_alone() {
    let model = trained().model;
    let found = search(&model, "fairly wet, not tall");
    let params = &found.answers[0].params;
    assert!(found.answers[0].met && found.warnings.is_empty(), "{:?}", found.warnings);
    assert_near(param(params, "a"), 0.5, 0.1);
    assert_near(param(params, "b"), -0.75, 0.1);
    assert_eq!(param(&search(&model, "wet").answers[0].params, "b"), 0.0);
    assert!(says(&search(&model, "lucky").warnings, "`lucky` was not learnt"));
}

#[test]
fn describing_reads_the_parameters_back() {
    let found = trained().model.describe(&[set("a", "-0.75"), set("b", "0.5"), set("count", "3")].concat()).unwrap();
    assert_eq!(found.description, "dusty, fairly tall");
    assert!(says(&found.warnings, "the labels had only count=0"));
}

#[test]
fn contradictions_are_found_in_the_words_and_in_the_data() {
    let model = trained().model;
    for (description, pair, cause) in [
        ("wet, tall, not wet", ["wet", "not wet"], "opposites"),
        ("tall, wet, dusty", ["wet", "dusty"], "knows no setting"),
    ] {
        let found = search(&model, description);
        assert_eq!(found.contradictions, [pair]);
        assert!(!found.answers[0].met && says(&found.warnings, cause), "{:?}", found.warnings);
    }
}

#[test]
fn pinned_parameters_stay_even_against_the_words() {
    let mut options = SearchOptions::default();
    options.set = set("a", "-0.9");
    let found = trained().model.search("wet, tall", &options).unwrap();
    assert_eq!(param(&found.answers[0].params, "a"), -0.9);
    assert_eq!(found.answers[0].words.iter().map(|word| word.met).collect::<Vec<_>>(), [false, true]);
    assert!(says(&found.warnings, "`wet` is beyond what the model can reach with these parameters set"));
}

#[test]
fn further_answers_lie_far_apart_on_the_same_contour() {
    let labels = labels(200, 2, |[a, b, _]| format!("big={}", (a + b) / 2.0));
    let mut options = SearchOptions::default();
    options.answers = 3;
    let found = train(&point(), &labels, &TrainOptions::default()).unwrap().model.search("big=0", &options).unwrap();
    let mut places: Vec<f64> = found.answers.iter().map(|answer| param(&answer.params, "a")).collect();
    for answer in &found.answers {
        assert_near(param(&answer.params, "a") + param(&answer.params, "b"), 0.0, 0.4);
    }
    places.sort_by(f64::total_cmp);
    assert!(places[1] - places[0] > 0.2 && places[2] - places[1] > 0.2, "{places:?}");
}

#[test]
fn a_word_that_is_only_ever_affirmed_is_learnt_from_its_absence() {
    let labels = labels(150, 3, |[_, _, c]| if c > 0.3 { "rocky" } else { "plain" }.into());
    let model = train(&point(), &labels, &TrainOptions::default()).unwrap().model;
    assert!(param(&search(&model, "rocky").answers[0].params, "c") > 0.3);
    assert!(param(&search(&model, "not rocky").answers[0].params, "c") < 0.3);
}

#[test]
fn a_few_personal_labels_pull_a_word_their_way() {
    let common = labels(100, 4, |[a, ..]| format!("wet={}", a / 2.0));
    let wetness = |weight| {
        let mut options = TrainOptions::default();
        (options.personal, options.personal_weight) =
            (labels(20, 5, |[a, ..]| format!("wet={}", a / 2.0 + 0.5)), weight);
        train(&point(), &common, &options).unwrap().model.describe(&[]).unwrap().adjectives[0].value
    };
    // The weighted means of 100 labels of 0 and 20 of 0.5.
    assert_near(wetness(1.0), 10.0 / 120.0, 0.08);
    assert_near(wetness(20.0), 200.0 / 500.0, 0.08);
}

#[test]
fn shipped_models_meet_two_words_at_least_85_times_in_100() {
    // Fewer samples of the slow generators than the rebuilding program takes.
    for (name, settings, outputs) in [("cave", 2000, 20), ("terrain", 200, 2), ("tree", 400, 4), ("voice", 600, 10)] {
        let trial =
            trial::Trial::run(&Model::shipped(name).unwrap(), &rules::Rules::of(name).unwrap(), settings, outputs)
                .unwrap();
        let (model, random) = trial.means();
        println!("{name}: {model:.3}, and {random:.3} with random settings");
        assert!(trial.rates.len() == 50 && model >= 0.85 && random < 0.25, "{name}: {model} against {random}");
    }
}

fn with_real_wordnet(labels: &Labels) -> Training {
    let mut options = TrainOptions::default();
    options.wordnet = Some(WordNet::find().unwrap().expect("WordNet is installed"));
    train(&point(), labels, &options).unwrap()
}

#[test]
#[ignore = "needs WordNet"]
fn on_real_wordnet_wet_makes_damp_usable_and_dry_its_opposite() {
    let graded = labels(100, 6, |[a, ..]| format!("wet={a}"));
    let affirmed = labels(100, 6, |[a, ..]| if a > 0.0 { "wet" } else { "xyzzy" }.into());
    for labels in [graded, affirmed] {
        let model = Model::from_json(&with_real_wordnet(&labels).model.to_json()).unwrap();
        for (word, sign) in [("damp", 1.0), ("soggy", 1.0), ("dry", -1.0), ("arid", -1.0)] {
            let found = search(&model, word);
            assert!(found.answers[0].met && sign * param(&found.answers[0].params, "a") > 0.0, "{word}: {found:?}");
        }
        assert_eq!(search(&model, "damp, dry").contradictions, [["damp", "dry"]]);
    }
}

#[test]
#[ignore = "needs WordNet"]
fn on_real_wordnet_the_sense_decides_the_synonyms() {
    let knows = |word: &str, synonym: &str| {
        with_real_wordnet(&labels(20, 7, |[a, ..]| format!("{word}={a}"))).vocabulary.contains(&synonym.into())
    };
    assert!(knows("rocky", "stony") && knows("rocky#2", "jolting") && !knows("rocky#2", "stony"));
    // WordNet writes it as `galore(ip)`.
    assert!(knows("abounding", "galore"));
}
