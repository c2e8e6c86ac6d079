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
}

impl Language {
    pub fn starter(self) -> Starter {
        let script = |name, text, exec| Starter { generator: (name, text), project: None, build: None, exec };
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
            Self::Csharp if is_installed("mcs") && !is_installed("dotnet") => Starter {
                generator: csharp,
                project: None,
                build: Some("mcs Generator.cs"),
                exec: "mono Generator.exe",
            },
            Self::Csharp => Starter {
                generator: csharp,
                project: Some(("Generator.csproj", include_str!("../../../examples/csharp/Generator.csproj"))),
                build: Some("dotnet build Generator.csproj --output bin"),
                exec: "dotnet bin/Generator.dll",
            },
            Self::Rust => Starter {
                generator: ("generator/src/main.rs", include_str!("../../../examples/rust-worker/generator.rs")),
                project: Some(("generator/Cargo.toml", CARGO_TOML)),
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
