use pcgkit::analysis::overview;
use pcgkit::{
    Choice, Corpus, Generator, Params, Registry, Result, Rng, Sampler, Source, SourceOptions, Status, Survey, TileGrid,
    bail,
};

#[derive(Choice, PartialEq)]
enum Fault {
    NowAndThen,
    Always,
}

#[derive(Params)]
struct Faulty {
    #[param(default = Fault::NowAndThen)]
    fault: Fault,
}

impl Generator for Faulty {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        if self.fault == Fault::Always {
            bail!("no room");
        }
        match rng.index(4) {
            0 => panic!("lost the exit"),
            1 => bail!("no room"),
            _ => Ok(TileGrid::from_fn(2, 1, |x, _| x == 0)),
        }
    }
}

fn faulty(source: &str) -> Sampler {
    let registry = Registry::builtin().generator::<Faulty>("faulty");
    Sampler::new(&registry.open(source).unwrap().into_generator().unwrap(), &["density"]).unwrap()
}

#[test]
fn panics_and_errors_are_rows_that_stay_out_of_the_mean() {
    let samples = faulty("faulty").sample(200).unwrap();
    for row in 0..200 {
        let expected = [Status::Crash, Status::Error, Status::Ok, Status::Ok]
            [Rng::new(samples.seed(row).unwrap().into()).index(4)];
        assert_eq!(samples.status(row), expected);
        assert_eq!(
            samples.message(row).is_some_and(|message| message.ends_with("lost the exit")),
            expected == Status::Crash
        );
    }
    let found = overview(&samples).unwrap();
    assert_eq!((found.metrics[0].mean, found.metrics[0].n + found.n_failed), (Some(0.5), 200));
    assert!(found.warnings[0].contains("pcgkit generate faulty --replay"), "{:?}", found.warnings);
}

#[test]
fn a_run_in_which_every_sample_fails_is_an_error() {
    let message = overview(&faulty("faulty:fault=always").sample(5).unwrap()).unwrap_err().to_string();
    assert!(message.contains("every sample") && message.contains("no room"), "{message}");
}

#[test]
fn sources_of_one_comparison_have_their_own_seeds_and_settings() {
    let mut options = SourceOptions::default();
    options.set = vec![("2.itr".into(), "1".into()), ("itr".into(), "2".into())];
    let sources = Registry::builtin().open_all(&["cave", "cave", "cave:itr=3"], &options).unwrap();
    assert_eq!(sources.iter().map(Source::name).collect::<Vec<_>>(), ["cave:itr=2", "cave:itr=1", "cave:itr=3"]);
    let seed = |source| Survey::new(source, &["density"]).unwrap().sample(1).unwrap().seed(0);
    assert_ne!(seed(&sources[0]), seed(&sources[1]));
}

#[test]
fn a_candidates_seeds_do_not_depend_on_the_other_candidates() {
    let seeds = |sources: &[&str]| -> Vec<u32> {
        let sources = Registry::builtin().open_all(sources, &SourceOptions::default()).unwrap();
        let first = |source| Survey::new(source, &["density"]).unwrap().sample(1).unwrap().seed(0).unwrap();
        sources.iter().map(first).collect()
    };
    let few = seeds(&["cave", "cave:itr=1"]);
    let many = seeds(&["cave", "cave2", "cave", "cave:itr=1", "cave"]);
    assert_eq!((few[0], few[0], few[1]), (seeds(&["cave:itr=9"])[0], many[0], many[3]));
    assert_eq!(std::collections::HashSet::<&u32>::from_iter(&many).len(), 5);
}

#[test]
fn a_corpus_is_measured_whole_and_is_no_generator() {
    let levels = [("open".into(), TileGrid::new(2, 2)), ("rock".into(), TileGrid::from_fn(2, 2, |_, _| true))];
    let corpus = Source::Corpus(Corpus::new("pair", levels, &Registry::builtin()));
    let samples = Survey::new(&corpus, &["density"]).unwrap().sample(1).unwrap();
    assert_eq!((samples.column("density").unwrap(), samples.id(1).as_str()), (&[0.0, 1.0][..], "rock"));
    assert!(corpus.into_generator().is_err_and(|error| error.to_string().contains("needs a generator")));
}
