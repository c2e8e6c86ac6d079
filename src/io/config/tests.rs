use std::path::Path;

use proptest::prelude::*;

use super::Config;
use crate::Result;
use crate::io::testing::seeded;

const GOOD: &str = r#"version = 1
[sources.tight]
source = "cave:itr=2"
set = { isc = 0.4, width = 0x20 }
[metrics.agent]
exec = "python3 agent.py"
[[check]]
require = "mean(density) < 0.6"
"#;

fn parsed(text: &str) -> Result<Config> {
    Config::parse(Path::new("game/my.toml"), text)
}

#[test]
fn a_mistake_is_underlined_and_gets_a_suggestion() {
    let error = parsed("[sources.a]\n  sorce = 'cave'\n").unwrap_err().to_string();
    assert_eq!(
        error,
        "game/my.toml:2:3: unknown key `sorce`; did you mean `source`?\n      sorce = 'cave'\n      ^^^^^"
    );
}

#[test]
fn every_kind_of_mistake_has_its_place() {
    for (text, expected) in [
        ("version = 2\nnew = 1", ":1:11: this pcgkit reads only `version = 1`"),
        ("[source.a]", ":1:2: unknown key `source`; did you mean `sources`?"),
        ("\n[sources.a]", ":2:1: `a` needs the key `source`"),
        ("[sources]\na = 'cave'", ":2:5: `a` must be a table, as in"),
        ("[sources.'a:b']", ":1:10: a name holds only"),
        ("[metrics.a]\nexec = 3", ":2:8: `exec` must be text"),
        ("[metrics.a]\nexec = \"C:\\Users\"", "'single quotes'"),
        ("check = [1]", ":1:10: `check` must be a table"),
        ("a = ", ":1:"),
    ] {
        let error = parsed(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn reading_never_panics_and_errors_name_the_file(at in 0..GOOD.len(), cut in 0..8_usize, put in r#"[]\[{}"'=.,\n\r\té界a1 ]{0,4}"#) {
        let text = format!("{}{put}{}", &GOOD[..at], &GOOD[GOOD.len().min(at + cut)..]);
        prop_assert!(parsed(&text).err().is_none_or(|error| error.to_string().starts_with("game/my.toml:")));
    }
}
