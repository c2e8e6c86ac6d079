//! How the player moves: the jumps, from the built-in set or from a physics file of the VGLC.

use pcgkit::{Error, MetricSpec, Result, Subject, Tile, bail, bail_about, suggest};
use serde_json::Value;

/// The most columns or rows that one step of a jump may cross.
pub const LONGEST_STEP: i32 = 16;
const MOST_STEPS: usize = 4096;

/// Columns to the right and rows down.
pub type Offset = (i32, i32);

/// A standing jump, a leap onto a ledge, and a long and a short running jump. Like Mario in the
/// VGLC's pathfinder, they clear a wall of 4 and a gap of 9.
const BUILT_IN: [&[Offset]; 4] = [
    &[(0, -1), (0, -2), (0, -3), (0, -4), (1, -4)],
    &[(1, -1), (1, -2), (1, -3), (1, -4), (2, -4)],
    &[(1, -1), (1, -2), (2, -2), (2, -3), (3, -3), (3, -4), (4, -4), (5, -4), (6, -3), (7, -3)],
    &[(1, -1), (1, -2), (2, -2), (2, -3), (3, -3), (3, -4), (4, -4), (5, -3), (6, -3), (7, -3)],
];

/// The rules of movement.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Physics {
    /// Each jump to the right, as the steps from one cell to the next.
    pub jumps: Vec<Vec<Offset>>,
    /// Tiles that are solid whatever the legend says.
    pub solid: Vec<Tile>,
    /// Whether a move needs an open way to its destination, and not only an open destination.
    pub strict: bool,
    /// Whether the path touches as few enemies as it can.
    pub avoid_enemies: bool,
}

impl Default for Physics {
    fn default() -> Self {
        Self { jumps: BUILT_IN.map(steps).into(), solid: Vec::new(), strict: false, avoid_enemies: false }
    }
}

impl Physics {
    /// Declares its three options.
    pub fn declare(spec: MetricSpec) -> MetricSpec {
        spec.file_option("physics", "A physics file of the VGLC: `jumps` and `solid`.")
            .option("diagonals", "`slip` (default) through sealed diagonals as in the VGLC, or `strict`.")
            .option("enemies", "`ignore` (default) enemies as in the VGLC, or `avoid` them where possible.")
    }

    /// Takes one of them.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let subject = || Subject::MetricOption(name.into());
        let one_of = |choices: [&str; 2]| {
            if !choices.contains(&value) {
                bail_about!(subject(), "`{name}` cannot be `{value}`{}", suggest::hint(value, choices));
            }
            Ok(value)
        };
        match name {
            "physics" => self.read(value).map_err(|error| error.about(subject()))?,
            "diagonals" => self.strict = one_of(["slip", "strict"])? == "strict",
            "enemies" => self.avoid_enemies = one_of(["ignore", "avoid"])? == "avoid",
            _ => bail_about!(subject(), "the platformer metrics have no option `{name}`"),
        }
        Ok(())
    }

    /// Takes the jumps and the solid tiles from the text of a physics file.
    pub fn read(&mut self, text: &str) -> Result<()> {
        let file: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("the physics file is not valid JSON: {error}"))?;
        let Some(arcs) = file["jumps"].as_array() else {
            bail!(r#"the physics file has no list `jumps`; it should look like {{"jumps": [[[0, -1], [1, -2]]]}}"#);
        };
        let unknown = file.as_object().into_iter().flat_map(|keys| keys.keys()).filter(|key| *key != "solid");
        for key in unknown {
            if pcgkit::suggest::nearest(key, ["solid"]).is_some() {
                bail!("unknown key `{key}` in the physics file; did you mean `solid`?");
            }
        }
        let jump = |(index, arc)| read_jump(arc).map_err(|error| error.context(format!("`jumps[{index}]`")));
        let jumps: Vec<_> = arcs.iter().enumerate().map(jump).collect::<Result<_>>()?;
        if jumps.iter().map(Vec::len).sum::<usize>() > MOST_STEPS {
            bail!("the jumps of the physics file have more than {MOST_STEPS} offsets in all");
        }
        self.solid = read_solid(&file["solid"])?;
        self.jumps = jumps;
        Ok(())
    }
}

/// Turns offsets from the take-off cell into steps.
fn steps(arc: &[Offset]) -> Vec<Offset> {
    let before = [(0, 0)].iter().chain(arc);
    arc.iter().zip(before).map(|((x, y), (from_x, from_y))| (x - from_x, y - from_y)).collect()
}

fn read_jump(arc: &Value) -> Result<Vec<Offset>> {
    let whole = |value: &Value| value.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 1e6).map(|n| n as i32);
    let offset = |pair: &Value| {
        let numbers = pair.as_array().filter(|pair| pair.len() == 2);
        let offset = numbers.and_then(|pair| whole(&pair[0]).zip(whole(&pair[1])));
        offset.ok_or_else(|| Error::new(format!("{pair} is not an offset; write two whole numbers, as in [1, -2]")))
    };
    let Some(offsets) = arc.as_array().filter(|offsets| !offsets.is_empty()) else {
        bail!("{arc} is not a jump; write a list of offsets, as in [[0, -1], [1, -2]]");
    };
    let offsets: Vec<Offset> = offsets.iter().map(offset).collect::<Result<_>>()?;
    if offsets.iter().all(|&(_, down)| down >= 0) && offsets.iter().any(|&(_, down)| down > 0) {
        bail!("this jump only goes down; rows count downwards, so up is negative, as in [0, -1]");
    }
    let steps = steps(&offsets);
    if steps.iter().any(|(dx, dy)| dx.abs().max(dy.abs()) > LONGEST_STEP) {
        bail!("two successive offsets are more than {LONGEST_STEP} tiles apart; list the cells between them");
    }
    Ok(steps)
}

fn read_solid(list: &Value) -> Result<Vec<Tile>> {
    let tile = |entry: &Value| {
        let character = entry.as_str().and_then(|text| text.parse::<char>().ok());
        let tile = character.map(Tile::from).or_else(|| entry.as_i64().and_then(Tile::from_number));
        tile.ok_or_else(|| Error::new(format!("`solid`: {entry} is not one character or a whole number")))
    };
    match list {
        Value::Null => Ok(Vec::new()),
        Value::String(characters) => Ok(characters.chars().map(Tile::from).collect()),
        Value::Array(entries) => entries.iter().map(tile).collect(),
        _ => bail!(r#"`solid` should be a list of tiles, as in ["X", "S"], but is {list}"#),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_from_the_take_off_become_steps() {
        let mut physics = Physics::default();
        physics.read("\u{feff}{\"jumps\": [[[0, -1], [2, -2.0], [3, 0]]], \"solid\": [\"X\", 12]}").unwrap();
        assert_eq!(physics.jumps, [[(0, -1), (2, -1), (1, 2)]]);
        assert_eq!(physics.solid, ['X'.into(), Tile::from_number(12).unwrap()]);
    }

    #[test]
    fn a_faulty_file_is_refused_with_its_cause() {
        for (text, cause) in [
            ("{\"jumps\": [", "not valid JSON"),
            (r#"{"tiles": {}}"#, "no list `jumps`"),
            ("[1]", "no list `jumps`"),
            (r#"{"jumps": [[[0, -1]], []]}"#, "`jumps[1]`: [] is not a jump"),
            (r#"{"jumps": [[[0, -1.5]]]}"#, "[0,-1.5] is not an offset"),
            (r#"{"jumps": [[0, -1]]}"#, "0 is not an offset"),
            (r#"{"jumps": [[[0, 1], [1, 2]]]}"#, "up is negative"),
            (r#"{"jumps": [[[99, -1]]]}"#, "16 tiles apart"),
            (r#"{"jumps": [], "solid": ["XX"]}"#, "not one character"),
            (r#"{"jumps": [], "Solids": ["X"]}"#, "did you mean `solid`"),
        ] {
            let message = Physics::default().read(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
