//! `pcgkit init`. The generators that it writes are those under `examples/`, so CI runs and lints them.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use pcgkit_core::words;

use crate::cli::Job;
use crate::report::Report;
use crate::source::settings::shell_word;
use crate::{Error, Result, bail};

const EXAMPLES: &str = "\
Examples:
  pcgkit init --lang python && pcgkit smoothness mine
  pcgkit init --lang gdscript tools/pcgkit";

const CARGO_TOML: &str = r#"[package]
name = "generator"
version = "0.1.0"
edition = "2024"

[dependencies]
fastrand = "2"
serde_json = "1"

# It stands alone, even inside another workspace.
[workspace]
"#;

/// Write a small generator in your language, and a pcgkit.toml that names it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The folder to write to [default: the current one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The generator's language
    #[arg(long, value_name = "LANGUAGE", default_value = "python", ignore_case = true)]
    lang: Language,
    #[arg(from_global)]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    #[value(alias = "py")]
    Python,
    #[value(alias = "js")]
    Javascript,
    #[value(alias = "godot")]
    Gdscript,
    #[value(alias = "c#")]
    Csharp,
    Rust,
}

struct Starter {
    /// The generator comes first.
    files: Vec<(&'static str, &'static str)>,
    build: Option<&'static str>,
    exec: &'static str,
}

impl Language {
    fn starter(self) -> Starter {
        let script = |name, text, exec| Starter { files: vec![(name, text)], build: None, exec };
        let csharp = ("Generator.cs", include_str!("../../../examples/csharp/Generator.cs"));
        match self {
            Self::Python => script(
                "generator.py",
                include_str!("../../../examples/python/generator.py"),
                if cfg!(windows) { "python generator.py" } else { "python3 generator.py" },
            ),
            Self::Javascript => script(
                "generator.mjs",
                include_str!("../../../examples/javascript/generator.mjs"),
                "node generator.mjs",
            ),
            Self::Gdscript => script(
                "generator.gd",
                include_str!("../../../examples/gdscript/generator.gd"),
                "godot3-server --script generator.gd",
            ),
            Self::Csharp if is_installed("mcs") && !is_installed("dotnet") => {
                Starter { files: vec![csharp], build: Some("mcs Generator.cs"), exec: "mono Generator.exe" }
            }
            Self::Csharp => Starter {
                files: vec![csharp, ("Generator.csproj", include_str!("../../../examples/csharp/Generator.csproj"))],
                build: Some("dotnet build Generator.csproj --output bin"),
                exec: "dotnet bin/Generator.dll",
            },
            Self::Rust => Starter {
                files: vec![
                    ("generator/src/main.rs", include_str!("../../../examples/rust-worker/generator.rs")),
                    ("generator/Cargo.toml", CARGO_TOML),
                ],
                build: Some("cargo build --release --manifest-path generator/Cargo.toml"),
                exec: "cargo run --quiet --release --manifest-path generator/Cargo.toml",
            },
        }
    }
}

fn is_installed(program: &str) -> bool {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(&name).is_file())
}

impl Args {
    pub fn prepare(self) -> Result<Job> {
        let (folder, Starter { files, build, exec }) =
            (self.folder.or(self.out).unwrap_or_default(), self.lang.starter());
        let config = format!("version = 1\n\n[sources.mine]\nsource = \"exec:{exec}\"\n");
        let generator = files[0].0;
        let files = files.into_iter().chain([("pcgkit.toml", config.as_str())]);
        let files: Vec<(PathBuf, String)> = files.map(|(name, text)| (folder.join(name), text.into())).collect();
        let taken = files.iter().filter(|(path, _)| path.symlink_metadata().is_ok());
        let taken = words::list(taken.map(|(path, _)| format!("`{}`", path.display())));
        if !taken.is_empty() {
            bail!("nothing was written, so as not to overwrite {taken}; name another folder, as in `pcgkit init new/`");
        }
        Ok(Box::new(move || {
            files.iter().try_for_each(|(path, text)| create(path, text))?;
            let names: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
            let mut report =
                Report::new(&serde_json::json!({ "files": names, "source": "mine", "build": build }), &[])?;
            let enter = (folder != Path::new("")).then(|| format!("cd {}", shell_word(&folder.to_string_lossy())));
            let tries = ["pcgkit generate mine", "pcgkit smoothness mine --param fill --metric density"];
            let steps = enter.as_deref().into_iter().chain(build).chain(tries);
            report.say(format!("Wrote {}. Try it, and then put your own code in {generator}:", words::list(&names)));
            report.say(steps.map(|step| format!("  {step}\n")).collect::<String>());
            Ok(report)
        }))
    }
}

fn create(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let written = folder.and_then(|()| File::create_new(path)?.write_all(text.as_bytes()));
    written.map_err(|error| Error::new(format_args!("cannot write `{}`: {error}", path.display())))
}
