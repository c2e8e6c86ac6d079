//! `pcgkit completions`.

use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  pcgkit completions bash > ~/.local/share/bash-completion/completions/pcgkit
  pcgkit completions fish > ~/.config/fish/completions/pcgkit.fish";

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Options {
    /// The shell
    #[arg(default_value = "bash")]
    shell: Shell,
}

impl Options {
    pub fn script(&self) -> String {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::parser::grammar(), "pcgkit", &mut script);
        String::from_utf8_lossy(&script).into_owned()
    }
}
