//! The options `moves` and `blocked`.

use pcgkit::{MetricSpec, Result, Subject, TileGrid, bail_about, suggest};

/// Where one step may lead.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Moves {
    #[default]
    Four,
    Eight,
    /// A diagonal step only between two open tiles.
    EightWithoutCorners,
}

const MOVES: [(&str, Moves); 3] =
    [("4", Moves::Four), ("8", Moves::Eight), ("8-no-corners", Moves::EightWithoutCorners)];

/// How a player walks.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Movement {
    pub(crate) moves: Moves,
    /// The tags of tiles that count as solid.
    pub blocked: Vec<String>,
}

impl Movement {
    /// Declares both options.
    pub(crate) fn declare(spec: MetricSpec) -> MetricSpec {
        spec.option("moves", "`4` neighbours (default), `8`, or `8-no-corners`: a diagonal only between open tiles.")
            .option("blocked", "Tags whose tiles count as solid for walking, as in `lava/water`.")
    }

    /// Takes one of the two options.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let subject = Subject::MetricOption(name.into());
        match name {
            "moves" => match MOVES.iter().find(|(known, _)| *known == value.trim()) {
                Some(&(_, moves)) => self.moves = moves,
                None => {
                    bail_about!(
                        subject,
                        "`moves` cannot be `{value}`{}",
                        suggest::hint(value, MOVES.map(|(name, _)| name))
                    )
                }
            },
            "blocked" => self.blocked = tag_list(value),
            _ => bail_about!(subject, "walking has no option `{name}`"),
        }
        Ok(())
    }

    /// Whether the solid tiles of floor 0 and four neighbours say all, so that the code for whole words applies.
    #[inline]
    pub(crate) fn is_plain_in(&self, level: &TileGrid) -> bool {
        self.moves == Moves::Four
            && self.blocked.is_empty()
            && level.floor_count() == 1
            && level.entities().iter().all(|entity| entity.to.is_none())
    }

    pub(crate) fn describe(&self) -> String {
        let moves = match self.moves {
            Moves::Four => "4 neighbours",
            Moves::Eight => "8 neighbours",
            Moves::EightWithoutCorners => "8 neighbours, without cutting corners",
        };
        if self.blocked.is_empty() {
            return format!("steps to {moves}");
        }
        format!("steps to {moves}, not onto {}", self.blocked.join(" or "))
    }
}

/// The tags in `a/b`. Commas are taken too, since other lists have them.
pub(crate) fn tag_list(text: &str) -> Vec<String> {
    text.split(['/', ',']).map(|tag| tag.trim().to_lowercase()).filter(|tag| !tag.is_empty()).collect()
}
