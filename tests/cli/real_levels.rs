//! The Video Game Level Corpus and the Mario AI Framework, in the folder that `PCGKIT_TEST_LEVELS` names.

use std::path::PathBuf;

use pcgkit::{Registry, Source, TileGrid};

use crate::run::{Folder, number};

const MARIO_AI: &str = "X#DSCUL?@Q!tT<>[]*Bb";

pub fn root() -> PathBuf {
    std::env::var_os("PCGKIT_TEST_LEVELS").expect("PCGKIT_TEST_LEVELS must name the folder of levels").into()
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn densities_equal_a_count_of_characters() {
    let sets = [
        ("vglc/Kid Icarus/Processed", "", "#DH", 6),
        ("vglc/Lode Runner/Processed", "", "Bb", 150),
        ("vglc/Lode Runner/Processed", "--legend lode-runner", "Bb", 150),
        ("vglc/Rainbow Islands/Processed", "--solid BG", "BG", 28),
        ("vglc/Super Mario Bros/Processed", "", "XS?Q<>[]Bb", 15),
        ("vglc/Super Mario Bros 2 (Japan)/Processed", "", "XS?Q<>[]", 22),
        ("vglc/Super Mario Bros 2 (Japan)/Processed", "--legend vglc-smb", "XS?Q<>[]Bb", 22),
        ("vglc/The Legend of Zelda/Processed", "--legend zelda", "WBI-", 18),
        ("mario-ai/original", "--legend mario-ai", MARIO_AI, 15),
        ("mario-ai/hopper", "--legend mario-ai", MARIO_AI, 100),
        ("mario-ai/notch", "--legend mario-ai", MARIO_AI, 100),
        ("mario-ai/notchParam", "--legend mario-ai", MARIO_AI, 100),
        ("mario-ai/ore", "--legend mario-ai", MARIO_AI, 100),
    ];
    let folder = Folder::new();
    for (set, options, solid, count) in sets {
        let path = root().join(set);
        folder.report(&format!("measure '{}' --metric density {options}", path.display()));
        let rows = folder.csv("out/measure.csv");
        assert_eq!(rows.len(), count, "{set}");
        for row in rows {
            let text = std::fs::read_to_string(path.join(format!("{}.txt", row["id"]))).unwrap();
            let area = text.lines().count() * text.lines().map(str::len).max().unwrap();
            let solid_tiles = text.chars().filter(|&tile| solid.contains(tile)).count();
            assert_eq!(number(&row, "density"), solid_tiles as f64 / area as f64, "{set}: {}", row["id"]);
        }
    }
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn a_preset_that_fits_another_game_is_only_suggested() {
    let rainbow = root().join("vglc/Rainbow Islands");
    Folder::new().refuses(&format!("measure '{}'", rainbow.display()), "check that it is your game");
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn the_two_transcriptions_of_a_mario_level_agree_once_folded() {
    let open = |source: &str| -> TileGrid {
        let Ok(Source::Corpus(corpus)) = Registry::builtin().open(&format!("{}/{source}", root().display())) else {
            panic!("{source} is no corpus")
        };
        corpus.levels().next().unwrap().1.clone()
    };
    let vglc = open("vglc/Super Mario Bros/Processed/mario-1-1.txt:fold=true");
    let framework = open("mario-ai/original/lvl-1.txt:legend=mario-ai,rows=1..14,fold=solid/empty/enemy/coin");
    assert_eq!((vglc.width(), vglc.height()), (framework.width(), framework.height()));
    let cells = (0..vglc.height()).flat_map(|y| (0..vglc.width()).map(move |x| (x, y)));
    let agreeing = cells.filter(|&(x, y)| vglc.tile(x, y) == framework.tile(x, y)).count();
    assert!(agreeing * 100 >= 96 * vglc.width() * vglc.height(), "{agreeing}");
}
