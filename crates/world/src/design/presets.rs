//! The worlds of the thesis, as design files.

/// Each preset's name and text.
pub const PRESETS: [(&str, &str); 7] = [
    ("medieval", include_str!("../../presets/medieval.toml")),
    ("fantasy", include_str!("../../presets/fantasy.toml")),
    ("city", include_str!("../../presets/city.toml")),
    ("wild-west", include_str!("../../presets/wild-west.toml")),
    ("zombie", include_str!("../../presets/zombie.toml")),
    ("island", include_str!("../../presets/island.toml")),
    ("island-prototypes", include_str!("../../presets/island-prototypes.toml")),
];

/// The text of the preset `name`.
pub fn preset(name: &str) -> Option<&'static str> {
    PRESETS.iter().find(|(preset, _)| *preset == name).map(|(_, text)| *text)
}
