//! Which game judges a source, and what a run says of it.

use super::*;

/// A dungeon loses this level, and a platformer, which starts in column 2 and ignores locks, wins it.
const LOCKED: &str = "S...L.E\n#######";

#[test]
fn a_game_comes_from_the_source_the_flag_the_file_or_the_legend_in_that_order() {
    let folder = with_rows(&[LOCKED]);
    folder.write("named.json", LEGEND.replacen('{', r#"{"game": "dungeon", "#, 1));
    folder.write("pcgkit.toml", "[sources.mine]\nsource = 'levels'\nlegend = 'named.json'\ngame = 'platformer'\n");
    for (arguments, playable, said) in [
        ("levels --legend named.json", "0", "judged as `dungeon`, by the legend named.json"),
        ("mine", "1", "judged as `platformer`, by pcgkit.toml"),
        ("mine --game dungeon", "0", "judged as `dungeon`, by --game"),
        ("levels:game=dungeon --game platformer", "0", "by its option `game=`"),
    ] {
        let (rows, stderr) = measured(&folder, arguments);
        assert_eq!(column(&rows, "playable"), playable, "{arguments}");
        assert_says(&stderr, said);
    }
}

#[test]
fn without_a_game_the_numbers_stay_and_a_note_names_the_one_that_fits() {
    let folder = with_rows(&[LOCKED]);
    let (rows, stderr) = measured(&folder, "levels --metric playable --strict");
    assert_eq!(column(&rows, "playable"), "1");
    assert_says(&stderr, "`playable` judges levels as a `platformer`");
    assert_says(&stderr, "Its tags fit `--game dungeon`");
    let (rows, stderr) = measured(&folder, "levels");
    assert!(!rows[0].contains_key("playable"));
    assert_says(&stderr, "fit `--game dungeon`");
    folder.refuses(
        "measure levels --metric solution",
        "is a verdict of a game, and levels has none; its tags fit `--game dungeon`",
    );

    folder.write("puzzle/0.txt", "######\n#@$ .#\n######\n");
    assert_says(&measured(&folder, "puzzle --metric playable").1, "give --game sokoban");
    assert_eq!(column(&measured(&folder, "puzzle --game sokoban --strict").0, "solution"), "2");
}

#[test]
fn a_tag_that_sounds_as_if_it_matters_is_named_until_the_user_has_answered() {
    let folder = with_rows(&["S~E#"]);
    let (rows, stderr) = measured(&folder, "levels --game dungeon");
    assert_says(&stderr, "warning: the game `dungeon` ignores `lava`");
    assert_eq!(column(&rows, "playable"), "1");
    for (option, playable) in [("blocked=lava", "0"), ("ignore=lava", "1")] {
        let (rows, _) =
            measured(&folder, &format!("levels --game dungeon --metric playable --metric-option {option} --strict"));
        assert_eq!(column(&rows, "playable"), playable);
    }
    assert_says(&measured(&folder, "levels --metric regions --metric-option blocked=lvaa").1, "did you mean `lava`?");
    assert_says(&measured(&folder, "cave --game dungeon --samples 2").1, "needs `start`, `exit`");
}

#[test]
fn mistakes_are_refused() {
    let folder = with_rows(&[LOCKED]);
    folder.refuses("measure levels --game dungeno", "did you mean `dungeon`?");
    folder.refuses("measure levels:game=zelda", "unknown game `zelda`");
    folder.refuses("measure terrain --game dungeon", "judges tile grids, and this source gives landscapes");
    folder.refuses("measure levels --game dungeon --metric-option moves=6", "`moves` cannot be `6`");
    folder.refuses("measure levels --game dungeon --metric-option budget=0", "a number of states");
    folder.refuses("measure 'levels:game=dungeon + levels:game=mario'", "two games");
    folder.write("pcgkit.toml", "[sources.mine]\nsource = 'levels'\ngame = 'maria'\n");
    folder.refuses("measure mine", "pcgkit.toml:3:8: unknown game `maria`");
}

#[test]
fn a_legend_that_names_its_owners_game_still_opens() {
    let folder = with_rows(&[LOCKED]);
    folder.write("levels/legend.json", LEGEND.replacen('{', r#"{"game": "Caves of Mine", "#, 1));
    assert_says(&measured(&folder, "levels --strict").1, "its `game` is passed over");
}

#[test]
fn generated_levels_keep_their_game_and_a_store_keeps_games_apart() {
    let folder = Folder::new();
    folder.ok("generate dungeon --samples 4 --out dungeon");
    let (made, _) = measured(&folder, "dungeon --samples 4 --store store");
    assert_eq!(column(&measured(&folder, "./dungeon").0, "solution"), column(&made, "solution"));
    let (diagonal, _) = measured(&folder, "dungeon --samples 4 --store store --metric-option moves=8");
    assert_ne!(column(&diagonal, "solution"), column(&made, "solution"));
    let (as_sokoban, _) = measured(&folder, "dungeon --samples 4 --store store --game sokoban");
    assert_eq!([column(&made, "playable"), column(&as_sokoban, "playable")], ["1,1,1,1", "0,0,0,0"]);
}

#[test]
fn a_users_folder_called_dungeon_is_still_read() {
    let folder = Folder::new();
    folder.write("dungeon/0.txt", "#.\n..\n");
    let (rows, stderr) = measured(&folder, "dungeon");
    assert_eq!(column(&rows, "density"), "0.25");
    assert_says(&stderr, "`dungeon` is the folder of that name");
    assert_eq!(column(&measured(&folder, "dungeon:locks=1 --samples 2 --metric count:lock").0, "count:lock"), "1,1");
}
