//! The paths in a saved state. In a file they start from its folder, so that a project can be moved or shared.

use std::path::{Component, Path};

use pcgkit_world::{Origin, State, preset};

use crate::Result;
use crate::io::inputs::Role;
use crate::io::links::real_path;
use crate::io::paths::folder_of;
use crate::io::{BaseFolder, in_file, settings};

/// The state in a file, with paths that start from the base folder.
pub(crate) fn read(path: &str, base: &BaseFolder) -> Result<State> {
    let mut state =
        State::parse(&base.reading(Role::SavedWorld).read_document(path)?).map_err(|error| in_file(error, path))?;
    let folder = folder_of(Path::new(path));
    change_paths(&mut state.origin, |file| folder.join(file).display().to_string());
    Ok(state)
}

/// If `bytes` are a state, what is to be saved of it at `path`. That path and those in the state start in `base`.
pub(super) fn placed_at(path: &Path, bytes: &[u8], base: &BaseFolder) -> Option<String> {
    let mut state = State::recognise(bytes)?;
    let folder = real_path(&base.resolve(folder_of(path)));
    change_paths(&mut state.origin, |file| relative_path(&base.resolve(file), &folder).unwrap_or_else(|| file.into()));
    Some(state.to_json())
}

fn change_paths(origin: &mut Origin, change: impl Fn(&str) -> String) {
    if preset(&origin.world).is_none() {
        origin.world = change(&origin.world);
    }
    if let Some(terrain) = &mut origin.terrain {
        *terrain = with_changed_paths(terrain, &change);
    }
}

/// Whether the option of `--terrain` with this name is a file.
pub(crate) fn is_terrain_file(option: &str) -> bool {
    option == "types" || option == "features"
}

/// A text as `--terrain` takes it, with each of its paths changed.
fn with_changed_paths(terrain: &str, change: impl Fn(&str) -> String) -> String {
    let Ok((height_map, mut options)) = settings::split(terrain) else { return terrain.into() };
    if height_map == "terrain" {
        return terrain.into();
    }
    for (name, value) in &mut options {
        if is_terrain_file(name) {
            *value = change(value);
        }
    }
    settings::after(&change(height_map), &options)
}

/// The path from `folder` to `file`, with `/` on any system. There is none to another drive.
fn relative_path(file: &Path, folder: &Path) -> Option<String> {
    let file = real_path(folder_of(file)).join(file.file_name()?);
    let shared = folder.ancestors().find(|ancestor| file.starts_with(ancestor))?;
    let ups = folder.strip_prefix(shared).ok()?.components().count();
    // Without the dot, a file could pass for a preset.
    let start = if ups == 0 { vec![Component::CurDir] } else { vec![Component::ParentDir; ups] };
    let parts = start.into_iter().chain(file.strip_prefix(shared).ok()?.components());
    Some(parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::testing::Folder;

    #[test]
    fn the_path_to_a_file_starts_from_the_real_path() {
        let folder = Folder::with(&[("world/medieval", ""), ("runs/first/old.json", "")]);
        let path_from =
            |from: &str| relative_path(&folder.at("runs/../world/medieval"), &real_path(&folder.at(from))).unwrap();
        let expected = ["./medieval", "./world/medieval", "../../world/medieval"];
        assert_eq!(["world", "", "not/yet"].map(path_from), expected);
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(folder.at("runs/first"), folder.at("latest")).unwrap();
            assert_eq!(path_from("latest"), "../../world/medieval");
        }
    }
}
