//! A temporary copy of a git revision, in which a source runs as it did then.
//!
//! The worst outcome would be to run today's code twice and report no change. So whatever could lead from the copy back
//! to today's code is redirected, refused or warned of.

mod borrowing;
mod git;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pcgkit_core::bail_option;

use self::borrowing::{Borrower, holds_packages, is_python_environment};
use self::git::Repository;
use crate::commands::shared::options::SourceArgs;
use crate::io::command::{is_program, split_words};
use crate::io::config::Config;
use crate::io::temporary::Temporary;
use crate::io::{BaseFolder, settings, some_of};
use crate::runner::Context;
use crate::{Error, Registry, Result, bail};

/// Of a build that fails.
const QUOTED_LINES: usize = 15;

pub(super) struct RevisionCopy {
    /// Opens sources in the copy.
    pub registry: Registry,
    /// The SOURCE, as it reads there.
    pub source: String,
    revision: String,
    tree: PathBuf,
    _folder: Temporary,
}

impl RevisionCopy {
    pub fn make(
        text: &str,
        revision: &str,
        build: Option<&str>,
        args: &SourceArgs,
        context: &mut Context,
    ) -> Result<Self> {
        let today = context.configured(args)?;
        if today.refuses_programs {
            bail!("the report would start git, and the code of `{revision}`; if you trust it, add --allow-exec");
        }
        let named = today.named(text);
        let command = named.map_or(text, |named| &named.source);
        if named.is_none() && !command.contains('=') && today.generator_names().contains(&settings::head(command)) {
            bail!("`{text}` is built in, so it is the same at any revision; --against is for a generator of your own");
        }
        let base = today.base.absolute(".")?.canonicalize()?;
        let home = if named.is_some() { base.join(today.config.folder()).canonicalize()? } else { base.clone() };
        let repository =
            Repository::around(&home).map_err(|error| error.context("--against needs a git repository"))?;
        let Some(commit) = repository.commit(revision) else {
            bail!("git knows no commit `{revision}` in `{}`; a shallow clone may lack it", repository.top.display());
        };

        let _copying = context.progress().uncounted_stage(&format!("copying {revision}"));
        let folder = Temporary::folder()?;
        let tree = folder.path().canonicalize()?.join(repository.top.file_name().unwrap_or("copy".as_ref()));
        let mut copier = Copier { top: &repository.top, tree: &tree, revision, context, borrower: Borrower::default() };
        copier.export(&repository, &commit, &tree)?;
        let mut needed = paths_in(command, &home)?;
        needed.extend(args.legend.as_ref().map(|legend| base.join(legend)));
        let config = if today.config.path.as_os_str().is_empty() { None } else { Some(base.join(&today.config.path)) };
        needed.extend(config.clone());
        copier.borrow(&repository, &needed, build.is_some())?;
        let [old_base, old_home] = [&base, &home].map(|folder| copier.in_copy(folder).unwrap_or(folder.clone()));
        std::fs::create_dir_all(&old_base).and_then(|()| std::fs::create_dir_all(&old_home))?;
        let old_config = config.map(|file| copier.in_copy(&file).unwrap_or(file));

        let mut copy = Self {
            registry: Registry { base: BaseFolder::new(&old_base), ..today.clone() },
            source: text.replace(&*repository.top.to_string_lossy(), &tree.to_string_lossy()),
            revision: revision.into(),
            tree,
            _folder: folder,
        };
        if let Some(file) = old_config {
            copy.take_config(&file, &today, &repository, context)?;
        }
        if let Some(build) = build {
            let _building = context.progress().uncounted_stage(&format!("building {revision}"));
            run_build(build, &old_home).map_err(|error| copy.explain(error).about_option("build"))?;
        }
        Ok(copy)
    }

    /// The revision's own `pcgkit.toml`, unless that does not have the source yet.
    fn take_config(&mut self, file: &Path, today: &Registry, repository: &Repository, context: &Context) -> Result<()> {
        let mut config = Config::read(file, &self.registry.base).map_err(|error| self.explain(error))?;
        let name = settings::head(&self.source);
        if today.config.source(name).is_some() && config.source(name).is_none() {
            context.note_once(&format!(
                "`{name}` is not in the pcgkit.toml of {}, so today's file is used",
                self.revision
            ));
            config = Config::parse(file, &today.base.read_document(&today.config.path)?)?;
        }
        if config.source(name).is_some_and(|named| named.source.contains(&*repository.top.to_string_lossy())) {
            bail!(
                "`{name}` has a full path into the working tree, so it would run today's code; make that path relative"
            );
        }
        self.registry = self.registry.clone().with_config(config);
        Ok(())
    }

    /// An error of the old side, without the path of the copy.
    pub fn explain(&self, error: Error) -> Error {
        let inside = self.tree.join("");
        Error::new(format_args!("at {}: {}", self.revision, error.to_string().replace(&*inside.to_string_lossy(), "")))
    }
}

/// The files and folders that a SOURCE names.
fn paths_in(source: &str, folder: &Path) -> Result<Vec<PathBuf>> {
    let words = match source.split_once(':').filter(|_| is_program(source)) {
        Some((_, command)) => split_words(command)?,
        None => source.split([':', ',']).map(String::from).collect(),
    };
    let names =
        words.iter().flat_map(|word| [Some(word.as_str()), word.split_once('=').map(|(_, value)| value)]).flatten();
    Ok(names.filter(|name| !name.is_empty()).map(|name| folder.join(name)).filter(|path| path.exists()).collect())
}

struct Copier<'a> {
    top: &'a Path,
    tree: &'a Path,
    revision: &'a str,
    context: &'a mut Context,
    borrower: Borrower,
}

impl Copier<'_> {
    /// The path from the top of the repository, if it is inside. Its last part may be a link.
    fn relative(&self, path: &Path) -> Option<PathBuf> {
        let real = match path.file_name() {
            Some(name) => path.parent()?.canonicalize().ok()?.join(name),
            None => path.canonicalize().ok()?,
        };
        real.strip_prefix(self.top).ok().map(Path::to_owned)
    }

    fn in_copy(&self, path: &Path) -> Option<PathBuf> {
        Some(self.tree.join(self.relative(path)?))
    }

    fn export(&mut self, repository: &Repository, commit: &str, folder: &Path) -> Result<()> {
        repository.export(commit, folder, &self.tree.with_extension("index"))?;
        for (path, commit) in repository.submodules(commit)? {
            let place = repository.top.join(&path);
            match Repository::around(&place).ok().filter(|inner| inner.top == place && inner.commit(&commit).is_some())
            {
                Some(inner) => self.export(&inner, &commit, &folder.join(&path))?,
                None => self.context.warn(format!(
                    "the submodule `{}` is left out of {}, since its commit of then has not been fetched",
                    path.display(),
                    self.revision
                )),
            }
        }
        Ok(())
    }

    /// Takes from the working tree what git ignores, and those of the `needed` paths that the revision lacks.
    fn borrow(&mut self, repository: &Repository, needed: &[PathBuf], will_build: bool) -> Result<()> {
        let revision = self.revision;
        let mut ignored = repository.ignored()?;
        let mut lacking: Vec<PathBuf> = needed.iter().filter_map(|path| self.relative(path)).collect();
        lacking.retain(|path| {
            !self.tree.join(path).exists() && !path.ancestors().any(|folder| holds_packages(&self.top.join(folder)))
        });
        for path in lacking {
            let name = path.display();
            let is_ignored = ignored.iter().any(|entry| path.starts_with(entry));
            if is_ignored && is_built(&self.top.join(&path)) {
                if !will_build {
                    bail_option!(
                        "build",
                        "git ignores `{name}`, so it was built from today's code; give --build COMMAND to build it at {revision}"
                    );
                }
                ignored.retain(|entry| !path.starts_with(entry));
                continue;
            }
            self.take(&path)?;
            if !is_ignored {
                self.context.warn(format!(
                    "{revision} has no `{name}`, so both sides use today's, and changes to it do not show"
                ));
            }
        }
        let mut taken = Vec::new();
        for path in &ignored {
            if self.take(path)? {
                taken.push(format!("`{}`", path.display()));
            }
        }
        if !taken.is_empty() {
            let taken = some_of(taken, 6);
            self.context.note_once(&format!(
                "{revision} runs in a temporary copy, with what git ignores as it is today: {taken}"
            ));
        }
        if let Some(way_back) = way_back_to_working_tree(self.top, &ignored) {
            self.context.warn(format!(
                "{way_back} leads to the working tree, so {revision} may load today's code and not its own"
            ));
        }
        Ok(())
    }

    fn take(&mut self, path: &Path) -> Result<bool> {
        let taken = self.borrower.borrow(&self.top.join(path), &self.tree.join(path));
        taken.map_err(|error| Error::new(error).context(format_args!("cannot give `{}` to the copy", path.display())))
    }
}

/// Whether a file that git ignores is a program, and no mere data.
fn is_built(file: &Path) -> bool {
    let of_programs = ["", "exe", "js", "mjs", "cjs", "jar", "dll", "so", "wasm", "out", "x86_64", "pck"];
    file.is_file() && of_programs.contains(&crate::io::paths::extension(file).as_str())
}

/// A search path, or an editable install, by which code in the copy could import that of the working tree.
fn way_back_to_working_tree(top: &Path, ignored: &[PathBuf]) -> Option<String> {
    for name in ["PYTHONPATH", "NODE_PATH"] {
        let folders = std::env::var_os(name).unwrap_or_default();
        if std::env::split_paths(&folders).any(|folder| folder.starts_with(top) && !holds_packages(&folder)) {
            return Some(name.into());
        }
    }
    let active = std::env::var_os("VIRTUAL_ENV").map(PathBuf::from);
    let mut environments =
        ignored.iter().map(|path| top.join(path)).chain(active).filter(|path| is_python_environment(path));
    let file = environments.find_map(|environment| editable_install(&environment, top))?;
    Some(format!("the editable install `{}`", file.display()))
}

/// A file by which a Python environment leads to a folder of the working tree.
fn editable_install(environment: &Path, top: &Path) -> Option<PathBuf> {
    let root = glob::Pattern::escape(&environment.to_string_lossy());
    let patterns = ["lib/*/site-packages", "Lib/site-packages"]
        .map(|folder| ["*.pth", "__editable__*.py"].map(|name| format!("{root}/{folder}/{name}")));
    let mut files = patterns.as_flattened().iter().filter_map(|pattern| glob::glob(pattern).ok()).flatten().flatten();
    files.find(|file| std::fs::read_to_string(file).is_ok_and(|text| text.contains(&*top.to_string_lossy())))
}

fn run_build(command: &str, folder: &Path) -> Result<()> {
    let words = split_words(command)?;
    let program = if words[0].contains('/') { folder.join(&words[0]) } else { words[0].clone().into() };
    // Cargo would otherwise overwrite today's build.
    let started = Command::new(program)
        .args(&words[1..])
        .current_dir(folder)
        .env_remove("CARGO_TARGET_DIR")
        .stdin(Stdio::null())
        .output();
    let output = started.map_err(|error| Error::new(error).context(format_args!("cannot start `{}`", words[0])))?;
    if !output.status.success() {
        let printed = String::from_utf8_lossy(if output.stderr.is_empty() { &output.stdout } else { &output.stderr });
        let lines: Vec<&str> = printed.lines().collect();
        let end: String =
            lines[lines.len().saturating_sub(QUOTED_LINES)..].iter().map(|line| format!("\n    {line}")).collect();
        bail!("`{command}` failed ({}){end}", output.status);
    }
    Ok(())
}
