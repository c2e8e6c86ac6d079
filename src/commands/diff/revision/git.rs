//! Asking git, in ways that change nothing in the repository.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, Result, bail};

/// A hook runs with these set, and they would point every question at its own repository and index.
const OF_HOOKS: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];

pub(super) struct Repository {
    /// Its working tree, without links in the path.
    pub top: PathBuf,
}

fn git(folder: &Path, index: Option<&Path>, words: &[&OsStr]) -> Result<String> {
    let mut command = Command::new("git");
    for name in OF_HOOKS {
        command.env_remove(name);
    }
    command.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
    // A split index would leave its shared part in the repository.
    command.args(["--no-optional-locks", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-C"]);
    let output = command.arg(folder).args(words).stdin(Stdio::null()).output();
    let output = output.map_err(|error| Error::new(error).context("cannot start `git`"))?;
    if !output.status.success() {
        bail!("git: {}", String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: "));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self> {
        let top = git(folder, None, &["rev-parse", "--show-toplevel"].map(OsStr::new))?;
        Ok(Self { top: Path::new(top.trim_end_matches(['\r', '\n'])).canonicalize()? })
    }

    fn ask(&self, words: &[&str]) -> Result<String> {
        git(&self.top, None, &Vec::from_iter(words.iter().map(OsStr::new)))
    }

    /// The commit that a revision names, if there is one.
    pub fn commit(&self, revision: &str) -> Option<String> {
        let found =
            self.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")]);
        found.ok().map(|commit| commit.trim().to_owned())
    }

    /// Writes the files of a commit into `folder`, by way of an index of our own. `git archive` would leave out those
    /// that are marked `export-ignore`.
    pub fn export(&self, commit: &str, folder: &Path, index: &Path) -> Result<()> {
        git(&self.top, Some(index), &["read-tree", commit].map(OsStr::new))?;
        let mut prefix = std::ffi::OsString::from("--prefix=");
        prefix.push(folder.join(""));
        git(&self.top, Some(index), &[OsStr::new("checkout-index"), OsStr::new("--all"), &prefix])?;
        Ok(std::fs::remove_file(index)?)
    }

    /// The path of each submodule in a commit, with the commit that it is at.
    pub fn submodules(&self, commit: &str) -> Result<Vec<(PathBuf, String)>> {
        let listed = self.ask(&["ls-tree", "-r", "-z", commit])?;
        let entries = listed.split('\0').filter_map(|entry| entry.strip_prefix("160000 commit ")?.split_once('\t'));
        Ok(entries.map(|(commit, path)| (path.into(), commit.into())).collect())
    }

    /// The files and whole folders of the working tree that git ignores.
    pub fn ignored(&self) -> Result<Vec<PathBuf>> {
        let listed = self.ask(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])?;
        Ok(listed.split_terminator('\0').map(|path| path.trim_end_matches('/').into()).collect())
    }
}
