//! The options of `xtink completions`.

use clap::Args;
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  xtink completions bash > ~/.local/share/bash-completion/completions/xtink
  xtink completions fish > ~/.config/fish/completions/xtink.fish";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Completions {
    /// The shell
    pub shell: Shell,
}
