//! `diff`, `check --exact`, `pick` and `hunt` on a generator whose faults are planted.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use pcgkit::commands::Command;
use pcgkit::{Choice, Entity, Generator, Legend, Params, Place, Registry, Result, Rng, TileGrid, bail};
use serde_json::{Value as Json, json};

static LEGEND: LazyLock<Arc<Legend>> =
    LazyLock::new(|| Arc::new(Legend::default().with('#', &["solid"]).with('.', &[])));
static CALLS: AtomicU64 = AtomicU64::new(0);

#[derive(Choice, Clone, Copy, PartialEq)]
enum Edit {
    None,
    ExtraRandomCall,
    KeyElsewhere,
    SomeKeysLost,
    SomeFail,
    SomeWaver,
}

/// A corridor with a key and a locked exit, above rows of noise.
#[derive(Params)]
struct Keep {
    #[param(default = Edit::None)]
    edit: Edit,
}

impl Generator for Keep {
    type Output = TileGrid;

    fn game() -> Option<&'static str> {
        Some("dungeon")
    }

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        let mut own = Rng::new(rng.index(1 << 30) as u64);
        let is_affected = own.chance(0.2);
        if self.edit == Edit::ExtraRandomCall {
            own = Rng::new(rng.index(1 << 30) as u64);
        }
        if is_affected && self.edit == Edit::SomeFail {
            bail!("no room");
        }
        let mut tiles: Vec<_> =
            (0..80).map(|index| if index >= 10 && own.chance(0.5) { '#' } else { '.' }.into()).collect();
        // Like a time limit, this depends on something other than the seed.
        if is_affected && self.edit == Edit::SomeWaver && Rng::new(CALLS.fetch_add(1, Ordering::Relaxed)).chance(0.5) {
            tiles[70..].fill('#'.into());
        }
        let at = |x, tags| Entity::new(Place::new(x, 0), tags);
        let key = match self.edit {
            Edit::KeyElsewhere => at(4, &["key"]),
            Edit::SomeKeysLost if is_affected => at(3, &["gold"]),
            _ => at(3, &["key"]),
        };
        TileGrid::from_tiles(10, tiles, LEGEND.clone())?.with_entities(vec![
            at(0, &["start"]),
            key,
            at(9, &["exit", "lock"]),
        ])
    }
}

/// Crashes in two places, under two conditions.
#[derive(Params)]
struct Brittle {
    #[param(min = 8, max = 64, default = 20)]
    size: usize,
    #[param(default = false)]
    wrap: bool,
    #[param(min = 0.0, max = 1.0, default = 0.45)]
    fill: f64,
    #[param(min = 0.0, max = 1.0, default = 0.0, fixed)]
    chance: f64,
}

impl Generator for Brittle {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        if self.chance > 0.0 {
            assert!(!rng.chance(self.chance));
        } else {
            assert!(!(self.size > 41 && self.wrap && rng.chance(0.7)), "{} is too large", self.size);
            assert!(self.fill > 0.05, "{} is too little", self.fill);
        }
        Ok(TileGrid::new(2, 2))
    }
}

fn run(name: &str, sources: &[&str], options: &[(&str, &str)]) -> Json {
    let registry = Registry::builtin().generator::<Keep>("keep").generator::<Brittle>("brittle");
    let command = sources.iter().fold(Command::new(name), Command::source);
    let report =
        options.iter().fold(command, |command, (name, value)| command.option(name, value)).run(&registry).unwrap();
    let mut result = serde_json::from_str::<Json>(&report.json()).unwrap()["result"].take();
    if options.contains(&("bless", "true")) {
        report.save(tempfile::tempdir().unwrap(), &[]).unwrap();
        result = Json::Null;
    }
    result
}

const SAMPLES: (&str, &str) = ("samples", "150");

/// The seeds among the first 150 that an edit of some seeds reaches.
fn affected() -> u64 {
    run("measure", &["keep:edit=some_fail"], &[SAMPLES])["n_failed"].as_u64().unwrap()
}

#[test]
fn each_kind_of_edit_gets_its_own_finding() {
    let affected = affected();
    for (edit, changed, expected) in [
        ("extra_random_call", 150, "All 150 levels were reshuffled, and no metric moved.".into()),
        (
            "key_elsewhere",
            150,
            "Only entities moved in all 150 levels (key), by 2 tiles a level, and no metric moved.".into(),
        ),
        (
            "some_keys_lost",
            affected,
            format!("{affected} seeds can no longer be won. Only entities changed in {affected} of 150"),
        ),
        ("some_fail", affected, format!("{affected} seeds now fail. The content of the others is the same.")),
    ] {
        let found = run("diff", &["keep", &format!("keep:edit={edit}")], &[SAMPLES]);
        assert!(found["finding"].as_str().unwrap().starts_with::<&str>(&expected), "{}", found["finding"]);
        assert_eq!([&found["changed"], &found["unstable"]], [changed, 0]);
    }
}

#[test]
fn seeds_that_waver_are_unstable_and_not_changed() {
    let source = "keep:edit=some_waver";
    let found = run("diff", &[source, source], &[SAMPLES]);
    assert!(found["changed"] == 0 && found["unstable"].as_u64() > Some(3), "{found}");

    let folder = tempfile::tempdir().unwrap();
    let baseline = folder.path().join("baseline.csv");
    let baseline = ("baseline", baseline.to_str().unwrap());
    run("check", &[source], &[SAMPLES, baseline, ("bless", "true")]);
    let exact = &run("check", &[source], &[baseline, ("exact", "true")])["rules"][0];
    assert_eq!(exact["passed"], true);
    let unstable = exact["exact"]["unstable_seeds"].as_array().unwrap();
    assert!(unstable.len() as u64 <= affected() && unstable.len() as u64 + 2 >= affected());

    let picked = run("pick", &[source], &[SAMPLES, ("count", "20")]);
    assert!(picked["seeds"].as_array().unwrap().iter().all(|seed| !unstable.contains(seed)), "{picked}");
}

#[test]
fn a_hunt_names_both_causes_groups_the_crashes_and_shrinks_the_commoner() {
    let found = run(
        "hunt",
        &["brittle"],
        &[("where", "failed"), ("metric", "density"), ("randomize", "true"), ("shrink", "true")],
    );
    let causes = found["causes"].as_array().unwrap();
    let conditions: Vec<&str> = causes.iter().map(|cause| cause["condition"].as_str().unwrap()).collect();
    assert_eq!(conditions, ["param.size > 41 and param.wrap == 1", "param.fill <= 0.05"]);
    assert!((causes[0]["rate"].as_f64().unwrap() - 0.715).abs() < 0.1);
    assert_eq!(found["groups"].as_array().unwrap().len(), 2);
    let shrunk = &found["shrunk"];
    assert_eq!(shrunk["params"], json!({ "size": 42, "wrap": true, "fill": 0.45, "chance": 0.0 }));
    let again = run(
        "measure",
        &["brittle:size=42,wrap=true"],
        &[("seeds", &format!("{},0..9", shrunk["seed"])), ("metric", "failed")],
    );
    assert_eq!(again["failures"][0]["seed"], shrunk["seed"]);

    // The hits of the condition itself, besides the failures elsewhere, are the samples that it counted.
    let by_condition = run("hunt", &["brittle"], &[("where", conditions[0]), ("randomize", "true")]);
    let count = |value: &Json| value.as_u64().unwrap();
    let failed_elsewhere = count(&found["hits"]) - count(&causes[0]["hits"]);
    assert_eq!(count(&by_condition["hits"]), count(&causes[0]["samples"]) + failed_elsewhere);
}

#[test]
fn failures_by_chance_have_no_cause_and_are_a_metric() {
    let found =
        run("hunt", &["brittle:chance=0.1"], &[("where", "failed"), ("metric", "density"), ("randomize", "true")]);
    assert_eq!(found["causes"], json!([]));
    let measured = &run("measure", &["brittle:chance=0.1"], &[("metric", "failed,density")])["metrics"];
    assert_eq!(
        [&measured[0]["mean"], &measured[0]["n"], &measured[0]["n_undefined"]],
        [&found["rate"], &json!(1000), &json!(0)]
    );
}

#[test]
fn failed_is_a_metric_of_every_analysis() {
    for (command, sources, options) in [
        ("smoothness", 1, vec![("param", "fill"), ("steps", "3")]),
        ("codependence", 1, vec![("param", "fill,size"), ("steps", "3")]),
        ("sensitivity", 1, vec![]),
        ("edistance", 2, vec![]),
        ("check", 1, vec![("require", "mean(failed) < 0.5")]),
    ] {
        let options = [options, vec![("metric", "failed"), ("samples", "32")]].concat();
        let found = run(command, &vec!["brittle:chance=0.2"; sources], &options).to_string();
        assert!(!found.replace("\"n_undefined\":0", "").contains("n_undefined"), "{command}: {found}");
    }
}
