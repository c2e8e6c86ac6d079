//! The gallery of the papers.

use serde_json::Value;

use crate::real_levels::root;
use crate::run::{Folder, assert_near};

/// The items of one paper, once its gallery is known to be whole: every path led to a number, every link leads to a
/// file, and whatever differs says why.
fn items(folder: &Folder, arguments: &str) -> Vec<Value> {
    let report = folder.report(&format!("reproduce {arguments}"));
    let items = report["result"]["papers"][0]["items"].as_array().unwrap().clone();
    for item in &items {
        assert!(item["verdict"].is_string() && (item["verdict"] != "differs" || item["why"].is_string()), "{item}");
        let mut claims = item["claims"].as_array().unwrap().iter();
        assert!(claims.all(|claim| !claim["ours"].is_null() || claim["rule"].is_null()), "{item}");
    }
    let page = folder.read("out/reproduce.html");
    assert!(!page.contains(">undefined<") && page.matches("<img ").count() == items.len());
    for link in page.split("href=\"").skip(1).filter_map(|rest| rest.split(['"', '#']).next()) {
        assert!(folder.path("out").join(link).exists(), "{link}");
    }
    items
}

/// Asserts that the items are these, in this order, where each is named by what its title starts with.
#[track_caller]
fn assert_titles(items: &[Value], expected: &str) {
    let titles = items.iter().map(|item| item["title"].as_str().unwrap().split(':').next().unwrap());
    assert_eq!(titles.collect::<Vec<_>>().join(", "), expected);
}

#[test]
fn cook_has_the_papers_gradients_and_its_saved_study_gives_the_same() {
    let folder = Folder::new();
    let items = items(&folder, "cook");
    assert_titles(&items, "Figure 1, Figure 2, Figure 3, Figure 4, Figure 5, Figure 6, Figure 7");
    assert_eq!([&items[2]["verdict"], &items[5]["verdict"], &items[6]["verdict"]], ["agrees", "differs", "stand-in"]);
    assert_near(items[2]["claims"][0]["ours"].as_f64(), 3.42, 0.15);
    folder.write("mine.toml", folder.read("out/reproduce-cook.toml"));
    assert_eq!(folder.report("run mine.toml")["result"]["items"].as_array(), Some(&items));
}

#[test]
fn without_the_corpus_all_of_summerville_says_that_it_is_a_stand_in() {
    let items = items(&Folder::new(), "summerville");
    assert_titles(&items, "Figure 1, Figure 2, Table 1, Figure 3, Figure 4, Self-plagiarism, Figure 5");
    assert!(items.iter().all(|item| item["stand_in"].as_str().unwrap().starts_with("Levels of `platformer`")));
    assert!(items.iter().all(|item| item["why"].is_null()), "the reasons are about the real levels");
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn with_the_corpus_summerville_finds_the_level_that_the_game_reuses() {
    let items = items(&Folder::new(), &format!("summerville --levels '{}'", root().display()));
    assert_eq!((&items[0]["claims"][0]["ours"], &items[5]["verdict"]), (&15.0.into(), &"differs".into()));
    assert_near(items[5]["claims"][0]["ours"].as_f64(), 53.0 / 150.0, 1e-9);
}

#[test]
fn biyik_has_all_ten_tables() {
    let items = items(&Folder::new(), "biyik");
    let pairs: String = (1..=9).map(|table| format!("Figure {} and Table {table}, ", table + 5)).collect();
    assert_titles(&items, &(pairs + "Table 10, Findings"));
    assert_eq!(items[10]["claims"][2]["agrees"], true, "larger rooms lower depth");
}

#[test]
fn the_adjectives_and_the_thesis_have_their_figures() {
    assert_titles(&items(&Folder::new(), "hultquist"), "Figure 4, Figure 5");
    let items = items(&Folder::new(), "in-het-veld");
    assert_titles(&items, "Figure 3.1, Figure 3.2, Figure 6.1, Figure 6.2, Figure 6.3, Figure 6.4");
    assert_eq!(items[1]["verdict"], "agrees");
}

#[test]
fn a_wrong_paper_or_corpus_is_refused_and_leaves_nothing() {
    let folder = Folder::new();
    folder.write("mine/a.txt", "#.\n");
    folder.refuses("reproduce cok", "cook");
    folder.refuses("reproduce --levels gone", "cannot read `gone`");
    folder.refuses("reproduce --levels mine", "`mine` holds no `Super Mario Bros/Processed`");
    assert!(!folder.path("reports").exists());
}

#[test]
fn the_four_species_of_weber_and_penn_can_be_set() {
    let folder = Folder::new();
    folder.write("pcgkit.toml", include_str!("../../examples/trees/pcgkit.toml"));
    let mean = |species: &str, metric: &str| {
        let report = folder.report(&format!("measure {species} --metric {metric} --samples 4"));
        report["result"]["metrics"][0]["mean"].as_f64().unwrap()
    };
    assert!(mean("willow", "droop") > 0.0 && mean("aspen", "droop") < 0.0);
    assert!(mean("tupelo", "trunks") == 1.0 && mean("oak", "trunks") >= 3.0);
}

#[test]
fn verdicts_under_a_time_limit_come_with_a_warning() {
    let report = Folder::new().report("reproduce cook --max-time 0.1 --format json");
    assert!(report["warnings"].to_string().contains("by chance alone"), "{}", report["warnings"]);
}
