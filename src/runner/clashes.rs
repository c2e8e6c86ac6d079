//! Refusing, before anything is sampled, a run that would write one of its own inputs.

use std::path::{Path, PathBuf};

use super::Definition;
use crate::Result;
use crate::io::inputs::{Input, Inputs, Role};
use crate::io::links::real_path;
use crate::report::{Format, outputs};

/// The folder in which one command of a run will have its files.
pub(super) struct Destination {
    pub folder: PathBuf,
    pub command: Definition,
}

pub(super) fn check(destinations: &[Destination], formats: &[Format], inputs: &Inputs) -> Result<()> {
    let new_baselines = inputs.with_role(Role::NewBaseline);
    let mut in_the_way = Vec::new();
    for destination in destinations {
        let Destination { folder, command } = destination;
        let patterns = command.outputs.patterns(command.name, formats);
        destination.check_new_baselines(&new_baselines, &patterns)?;
        destination.check_level_folders(inputs)?;
        in_the_way.extend(outputs::present(folder, &patterns).into_iter().map(|name| (folder.join(name), destination)));
    }
    if in_the_way.is_empty() && new_baselines.is_empty() {
        return Ok(());
    }

    let read = inputs.index();
    for (path, destination) in in_the_way {
        if let Some(input) = read.find(&path)
            && !input.role.is_continued()
        {
            return Err(destination.clash(input, &path));
        }
    }
    for baseline in &new_baselines {
        if let Some(input) = read.find(&baseline.path) {
            return Err(input.clash_with_blessing(&baseline.path));
        }
    }
    Ok(())
}

impl Destination {
    /// A baseline that is to be blessed need not exist yet, so it is told by its path.
    fn check_new_baselines(&self, baselines: &[Input], patterns: &[String]) -> Result<()> {
        for baseline in baselines {
            if let Ok(name) = real_path(&baseline.path).strip_prefix(real_path(&self.folder))
                && patterns.iter().any(|pattern| outputs::matches(pattern, &name.to_string_lossy()))
            {
                return Err(self.clash(baseline, &self.folder.join(name)));
            }
        }
        Ok(())
    }

    /// Even if no name clashes, new levels would become part of the corpus that they were made from.
    fn check_level_folders(&self, inputs: &Inputs) -> Result<()> {
        if !self.command.outputs.has_levels() {
            return Ok(());
        }
        let real_folder = real_path(&self.folder);
        match inputs.with_role(Role::LevelFolder).iter().find(|corpus| real_path(&corpus.path) == real_folder) {
            Some(corpus) => {
                Err(corpus.clash(&self.folder, &format!("the folder for the output of `{}`", self.command.name)))
            }
            None => Ok(()),
        }
    }

    fn clash(&self, input: &Input, path: &Path) -> crate::Error {
        input.clash(path, &format!("an output of `{}`", self.command.name))
    }
}
