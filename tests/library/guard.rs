//! Hunts, the drift test and the store, on generators with planted faults.

use std::process::ExitCode;
use std::sync::atomic::{AtomicU32, Ordering};

use pcgkit::analysis::{DriftOptions, HuntOptions, drift, hunt};
use pcgkit::{App, Generator, Params, Registry, Result, Rng, Sampler, Status, Survey, TileGrid};
use rayon::prelude::*;

use crate::formula::{Point, sampler};

/// A corridor that is blocked at 1 seed in 10,000, and a crash at another.
#[derive(Params)]
struct Corridor {}

impl Generator for Corridor {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        let draw = rng.next_u64() % 10_000;
        assert!(draw != 1, "planted");
        Ok(TileGrid::from_fn(3, 1, |x, _| x == 1 && draw == 0))
    }
}

#[test]
fn a_hunt_finds_exactly_the_planted_faults() {
    let registry = Registry::builtin().generator::<Corridor>("corridor");
    let survey = Survey::new(&registry.open("corridor").unwrap(), &["connectedness"]).unwrap();
    let mut options = HuntOptions::new("connectedness < 1".parse().unwrap());
    options.samples = 200_000;
    let found = hunt(&survey, &options).unwrap();

    let all = survey.sample(200_000).unwrap();
    let planted = |draw| {
        (0..all.len()).filter(|&row| Rng::new(all.seed(row).unwrap().into()).next_u64() % 10_000 == draw).count()
    };
    assert_eq!((found.hits - found.n_failed, found.n_failed), (planted(0), planted(1)));
    assert!(found.rate_low < 2e-4 && 2e-4 < found.rate_high);
    assert!(
        found.failures[0].status == Status::Crash && found.failures[0].message.as_ref().unwrap().contains("planted")
    );

    let folder = tempfile::tempdir().unwrap();
    let hit = &found.worst[0];
    let replay = hit.replay.as_ref().unwrap().split(' ').chain(["--quiet", "--out", folder.path().to_str().unwrap()]);
    assert_eq!(App::from(registry).run_with(replay), ExitCode::SUCCESS);
    assert_eq!(std::fs::read_to_string(folder.path().join(format!("{}.txt", hit.seed.unwrap()))).unwrap(), ".#.\n");
}

#[test]
fn the_drift_test_holds_its_level_even_with_undefined_values() {
    let noise = sampler(|point| if point.shared_noise > 1.0 { f64::NAN } else { point.noise });
    let mut options = DriftOptions::default();
    options.min_effect = 0.0;
    let alarms = (0..1000).into_par_iter().filter(|run| {
        let [before, after] = [0, 1].map(|side| noise.clone().seed(2 * run + side).sample(16).unwrap());
        drift(&before, &after, &options).unwrap().drifted
    });
    let alarms = alarms.count();
    assert!((30..=70).contains(&alarms), "{alarms}");
}

#[test]
fn a_metric_that_becomes_undefined_has_drifted() {
    let before = sampler(|point| point.noise).sample(200).unwrap();
    let after = sampler(|point| if point.shared_noise > 0.5 { f64::NAN } else { point.noise }).sample(200).unwrap();
    let found = drift(&before, &after, &DriftOptions::default()).unwrap();
    assert!(found.drifted && found.metrics[0].moved);
    assert_eq!(found.metrics[0].metric, "undefined(f)");
}

/// Which release of [`Changing`] is running.
static RELEASE: AtomicU32 = AtomicU32::new(0);

/// Release 1 changes it silently, and release 2 says so.
#[derive(Params)]
struct Changing {}

impl Generator for Changing {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        let chance = if RELEASE.load(Ordering::Relaxed) == 0 { 0.3 } else { 0.4 };
        Ok(TileGrid::from_fn(9, 9, |_, _| rng.chance(chance)))
    }

    fn version() -> &'static str {
        if RELEASE.load(Ordering::Relaxed) == 2 { "2" } else { "1" }
    }
}

#[test]
fn a_store_refuses_a_generator_that_changed_without_a_new_version() {
    let folder = tempfile::tempdir().unwrap();
    let registry = Registry::builtin().generator::<Changing>("changing");
    let path = folder.path().to_str().unwrap();
    let run = |release, seed: &str| {
        RELEASE.store(release, Ordering::Relaxed);
        let words = "pcgkit measure changing --metric density --samples 1 --quiet --format csv".split(' ');
        App::from(registry.clone()).run_with(words.chain(["--seed", seed, "--store", path, "--out", path]))
    };
    // The refused run shares no sample with the store, and must still not add to it.
    assert_eq!([run(0, "0"), run(0, "0"), run(1, "1"), run(2, "0")], [0, 0, 2, 0].map(ExitCode::from));
    let now = Sampler::new(&registry.open("changing").unwrap().into_generator().unwrap(), &["density"]).unwrap();
    let density = now.sample(1).unwrap().column("density").unwrap()[0];
    assert!(std::fs::read_to_string(folder.path().join("measure.csv")).unwrap().ends_with(&format!(",{density}\n")));
}

#[test]
fn the_drift_test_holds_its_level_on_pairs() {
    // Each side adds noise of its own to what the seed decides.
    let formula = |point: &Point| (point.shared_noise + 0.3 * point.noise).exp();
    let before = sampler(formula);
    let mut moved = before.source().clone();
    moved.set("a", pcgkit::Value::Float(0.5)).unwrap();
    let after = Sampler::new(&moved, &[]).unwrap();
    let is_alarm = |&run: &u64| {
        let [before, after] = [&before, &after].map(|side| side.clone().seed(run).sample(40).unwrap());
        drift(&before, &after, &DriftOptions::default()).unwrap().drifted
    };
    let alarms = (0..1000).into_par_iter().filter(is_alarm).count();
    assert!((15..=60).contains(&alarms), "{alarms}");
}
