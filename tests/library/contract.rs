//! What every registered generator must do.

use pcgkit::{GeneratorSource, Registry, Sampler, Samples, Status};

/// The CRC-32 of the first two samples of each generator, as release 0.1.0 writes them. Its `tree` was wrong.
const RELEASED_CONTENT: [(&str, u32); 8] = [
    ("cave", 0xda5b9def),
    ("cave2", 0x01d9aa3c),
    ("platformer", 0x07e0c221),
    ("markov", 0x01db36de),
    ("terrain", 0xca4d40fa),
    ("voice", 0x632f766e),
    ("bsp", 0x2738b77e),
    ("population", 0x6bc3952f),
];

fn each_generator(test: impl Fn(GeneratorSource)) {
    let registry = Registry::builtin();
    assert!(!registry.generator_names().is_empty());
    for name in registry.generator_names() {
        test(registry.open(name).unwrap().into_generator().unwrap());
    }
}

fn content(samples: &Samples, row: usize) -> Vec<u8> {
    samples.artifact(row).and_then(|artifact| artifact.export()).expect("it has an export").bytes
}

#[test]
fn a_seed_decides_the_content_and_seeds_differ() {
    each_generator(|source| {
        let [first, again] = [(); 2].map(|()| Sampler::new(&source, &[]).unwrap().sample(2).unwrap());
        assert!(content(&first, 0) == content(&again, 0), "{} is not repeatable", source.name());
        assert!(content(&first, 0) != content(&first, 1), "{} ignores its seed", source.name());
        assert!(first.artifact(0).unwrap().picture().is_some(), "{} has no picture", source.name());
    });
}

#[test]
fn a_seed_gives_the_content_that_it_gave_in_the_first_release() {
    for (name, expected) in RELEASED_CONTENT {
        let source = Registry::builtin().open(name).unwrap().into_generator().unwrap();
        let samples = Sampler::new(&source, &[]).unwrap().sample(2).unwrap();
        let bytes = [content(&samples, 0), content(&samples, 1)].concat();
        assert_eq!(crc32fast::hash(&bytes), expected, "{name}");
    }
}

#[test]
fn both_ends_of_every_range_give_metrics_within_their_bounds() {
    each_generator(|source| {
        for spec in source.params() {
            assert!(!spec.doc.is_empty(), "{} does not explain {}", source.name(), spec.name);
            // The largest terrain has 17 million cells, which take longer than all other tests together.
            let max = if (source.name(), spec.name.as_str()) == ("terrain", "size") { 300.0 } else { spec.max };
            for end in [spec.min, max].map(|end| spec.value(end)) {
                let mut source = source.clone();
                source.set(&spec.name, &end).unwrap();
                let samples = Sampler::new(&source, &[]).unwrap().sample(1).unwrap();
                assert_eq!(samples.status(0), Status::Ok, "{}: {:?}", samples.name(), samples.message(0));
                for metric in samples.metrics() {
                    let value = samples.column(&metric.name).unwrap()[0];
                    assert!(
                        !(metric.min.is_some_and(|min| value < min) || metric.max.is_some_and(|max| value > max)),
                        "{}: {} is {value}",
                        samples.name(),
                        metric.name
                    );
                }
            }
        }
    });
}
