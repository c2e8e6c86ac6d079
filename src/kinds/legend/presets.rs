//! Legends that are known by name.

use pcgkit_core::Legend;

/// A built-in legend.
#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    /// Groups of characters, and the tags that each group adds to its members.
    groups: &'static [(&'static str, &'static [&'static str])],
}

/// The only preset that is no game's, and so the only one that may be assumed.
pub const BINARY: Preset = Preset { name: "binary", groups: &[("#1", &["solid"]), (". 0", &["passable", "empty"])] };

pub const SOKOBAN: Preset = Preset {
    name: "sokoban",
    groups: &[
        ("#", &["solid"]),
        (" -_.@+$*", &["passable"]),
        (" -_", &["empty"]),
        ("@+", &["player"]),
        ("$*", &["box"]),
        (".+*", &["goal"]),
    ],
};

pub const PRESETS: [Preset; 6] = [
    BINARY,
    Preset {
        name: "vglc-smb",
        groups: &[
            ("XS?Q<>[]Bb", &["solid"]),
            ("-o", &["passable"]),
            ("-", &["empty"]),
            ("X", &["ground"]),
            ("S", &["breakable"]),
            ("?Q", &["question block"]),
            ("?", &["full question block"]),
            ("Q", &["empty question block"]),
            ("<>[]", &["pipe"]),
            ("Bb", &["cannon"]),
            ("E", &["enemy", "damaging", "moving"]),
            ("EB", &["hazard"]),
            ("o", &["coin", "collectable"]),
        ],
    },
    Preset {
        name: "mario-ai",
        groups: &[
            ("X#DSCUL?@Q!tT<>[]*Bb", &["solid"]),
            ("-|%o12MF", &["passable"]),
            ("-", &["empty"]),
            ("|", &["background"]),
            ("%", &["platform", "solidtop"]),
            ("X", &["ground"]),
            ("SCUL", &["breakable"]),
            ("?@Q!", &["question block"]),
            ("12", &["hidden"]),
            ("CUL?@Q!12", &["reward"]),
            ("tT<>[]", &["pipe"]),
            ("T", &["plant"]),
            ("*Bb", &["cannon"]),
            ("EgGkKrRyY", &["enemy", "damaging", "moving"]),
            ("EgGkKrRyY*B", &["hazard"]),
            ("o", &["coin", "collectable"]),
            ("M", &["start"]),
            ("F", &["finish"]),
        ],
    },
    Preset {
        name: "lode-runner",
        groups: &[
            ("Bb", &["solid", "ground"]),
            ("b", &["diggable"]),
            (".-#GM", &["passable"]),
            (".", &["empty"]),
            ("-#", &["climbable"]),
            ("-", &["rope"]),
            ("#", &["ladder"]),
            ("G", &["gold", "pickupable", "collectable"]),
            ("E", &["enemy", "damaging"]),
            ("M", &["spawn"]),
        ],
    },
    Preset {
        name: "zelda",
        groups: &[
            ("WBI-", &["solid"]),
            ("FODS", &["passable"]),
            ("W", &["wall"]),
            ("BI", &["block"]),
            ("-", &["void"]),
            ("FO", &["floor"]),
            ("F", &["empty"]),
            ("POI", &["element"]),
            ("P", &["hazard"]),
            ("D", &["door"]),
            ("S", &["stair"]),
            ("M", &["enemy"]),
        ],
    },
    SOKOBAN,
];

impl Preset {
    pub fn legend(&self) -> Legend {
        let mut legend = Legend::default();
        for character in self.groups.iter().flat_map(|(members, _)| members.chars()) {
            let own_groups = self.groups.iter().filter(|(members, _)| members.contains(character));
            let tags: Vec<&str> = own_groups.flat_map(|(_, tags)| tags.iter().copied()).collect();
            legend = legend.with(character, &tags);
        }
        legend
    }
}

/// The built-in legend of this name.
pub fn preset(name: &str) -> Option<Legend> {
    PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name)).map(Preset::legend)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_tile_is_both_solid_and_passable() {
        for preset in &PRESETS {
            let legend = preset.legend();
            let is_both = |tile| legend.has_tag(tile, "solid") && legend.has_tag(tile, "passable");
            assert_eq!(legend.iter().map(|(tile, _)| tile).find(|&tile| is_both(tile)), None, "{}", preset.name);
        }
    }
}
