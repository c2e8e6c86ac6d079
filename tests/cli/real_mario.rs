//! Known facts of the Mario corpora in the folder that `PCGKIT_TEST_LEVELS` names.

use pcgkit::analysis::{PlagiarismOptions, plagiarism};
use pcgkit::{Corpus, Registry, Source};

use crate::real_levels::root;
use crate::run::{Folder, Row, assert_near, number};

const SMB: &str = "vglc/Super Mario Bros/Processed";
const SMB2: &str = "vglc/Super Mario Bros 2 (Japan)/Processed";

/// The rows of a command's main table. In `line`, `@` stands for the folder of levels.
fn table(line: &str) -> Vec<Row> {
    let folder = Folder::new();
    folder.report(&line.replace('@', &root().display().to_string()));
    folder.csv(&format!("out/{}.csv", line.split(' ').next().unwrap()))
}

fn run_of(rows: &[Row], candidate: &str) -> String {
    let row = rows.iter().find(|row| row["candidate"] == candidate).unwrap();
    ["reference", "length", "candidate_offset", "reference_offset"].map(|column| row[column].as_str()).join(" ")
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn the_levels_that_the_vglc_pathfinder_completes_are_playable() {
    for physics in ["--metric-option 'physics=@/vglc/PlatformerPathfinding/SMB.json'", "--legend vglc-smb"] {
        let unplayable = |set| {
            let rows = table(&format!("measure '@/{set}' --metric playable {physics}"));
            let lost = rows.iter().filter(|row| row["playable"] == "0");
            (rows.len(), Vec::from_iter(lost.map(|row| row["id"].rsplit("World").next().unwrap())).join(" "))
        };
        assert_eq!([SMB, SMB2].map(unplayable), [(15, String::new()), (22, "1-2 2-2 4-2 4-3 5-1".into())], "{physics}");
    }
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn super_mario_bros_reuses_a_level() {
    let rows = table(&format!("plagiarism '@/{SMB}'"));
    assert_eq!(
        [run_of(&rows[..1], "mario-1-3"), run_of(&rows, "mario-1-1")],
        ["mario-5-3 53 0 0", "mario-7-1 21 181 155"]
    );
    assert_near(number(&rows[0], "candidate_share"), 0.353, 0.0005);
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn the_longest_run_is_flat_in_45_of_its_105_pairs() {
    let registry = Registry::builtin();
    let Ok(Source::Corpus(game)) = registry.open(root().join(SMB).to_str().unwrap()) else { panic!("no corpus") };
    let alone =
        game.levels().map(|(id, level)| Source::Corpus(Corpus::new(id, [(id.into(), level.clone())], &registry)));
    let alone: Vec<Source> = alone.collect();
    let pairs = (0..15).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    let flat = pairs.filter(|&(earlier, later)| {
        plagiarism(&alone[later], Some(&alone[earlier]), &PlagiarismOptions::default()).unwrap().matches[0].flat
    });
    assert_eq!(flat.count(), 45);
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn the_mario_ai_generators_copy_only_flat_ground_but_one_repeats_itself() {
    for generator in ["hopper", "notch", "notchParam", "ore"] {
        let worst = table(&format!("plagiarism '@/mario-ai/original' '@/mario-ai/{generator}'")).remove(0);
        assert_eq!([&worst["length"], &worst["flat"]], ["6", "true"], "{generator}");
    }
    assert_eq!(run_of(&table("plagiarism '@/mario-ai/notchParam'"), "lvl-17"), "lvl-32 94 15 15");
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn the_two_transcriptions_match_only_once_cropped_and_folded() {
    assert!(table(&format!("plagiarism '@/{SMB}' '@/mario-ai/original'")).iter().all(|row| row["length"].is_empty()));
    let rows =
        table(&format!("plagiarism '@/{SMB}:fold=true' '@/mario-ai/original:legend=mario-ai,rows=1..14,fold=true'"));
    assert_eq!(run_of(&rows[..1], "lvl-1"), "mario-1-1 137 65 65");
}
