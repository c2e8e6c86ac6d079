//! A small generator in each language. They are those under `examples/`, so CI runs and lints them.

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

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Language {
    #[value(alias = "py")]
    Python,
    #[value(alias = "js")]
    Javascript,
    #[value(alias = "godot")]
    Gdscript,
    Godot3,
    Godot4,
    #[value(alias = "c#")]
    Csharp,
    Rust,
}

/// A file's name and its text.
type File = (&'static str, &'static str);

pub(super) struct Starter {
    /// The file in which users put their own code.
    pub generator: File,
    /// What a compiler needs beside it.
    pub project: Option<File>,
    pub build: Option<&'static str>,
    pub exec: &'static str,
    /// What it needs that the name of the language does not tell.
    pub note: Option<&'static str>,
}

impl Language {
    pub fn starter(self) -> Starter {
        let script =
            |name, text, exec| Starter { generator: (name, text), project: None, build: None, exec, note: None };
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
            Self::Gdscript if is_installed("godot3-server") && !is_installed("godot") && !is_installed("godot4") => {
                let note = "It is for Godot 3, the only one on the PATH; `--lang godot4` writes one for Godot 4.";
                Starter { note: Some(note), ..Self::Godot3.starter() }
            }
            Self::Godot3 => script(
                "generator.gd",
                include_str!("../../../examples/gdscript3/generator.gd"),
                "godot3-server --script generator.gd",
            ),
            Self::Gdscript | Self::Godot4 => {
                let exec = if is_installed("godot4") {
                    "godot4 --headless --script generator.gd"
                } else {
                    "godot --headless --script generator.gd"
                };
                let note = "It is for Godot 4; if yours has another name or is not on the PATH, change pcgkit.toml.";
                let generator = script("generator.gd", include_str!("../../../examples/gdscript/generator.gd"), exec);
                Starter { note: Some(note), ..generator }
            }
            Self::Csharp if is_installed("mcs") && !is_installed("dotnet") => Starter {
                generator: csharp,
                project: None,
                build: Some("mcs -debug -codepage:utf8 Generator.cs"),
                exec: "mono --debug Generator.exe",
                note: None,
            },
            Self::Csharp => Starter {
                generator: csharp,
                project: Some(("Generator.csproj", include_str!("../../../examples/csharp/Generator.csproj"))),
                build: Some("dotnet build Generator.csproj --output bin"),
                exec: "dotnet bin/Generator.dll",
                note: None,
            },
            Self::Rust => Starter {
                generator: ("generator/src/main.rs", include_str!("../../../examples/rust-worker/generator.rs")),
                project: Some(("generator/Cargo.toml", CARGO_TOML)),
                build: Some("cargo build --release --manifest-path generator/Cargo.toml"),
                exec: "cargo run --quiet --release --manifest-path generator/Cargo.toml",
                note: None,
            },
        }
    }
}

fn is_installed(program: &str) -> bool {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(&name).is_file())
}
