//! The command line. Help, the man pages and the completions all come from this one definition.

mod brief_help;
mod commands;
mod general;
mod help;
#[cfg(test)]
mod manual;
mod named;
mod shared;
mod shorthand;
mod usage;

use clap::{CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;
pub use commands::*;
pub use general::Global;
pub use named::Named;
pub use shared::*;
pub use usage::show;

/// The versions of everything in docs/format.md.
const FORMATS: &str = "file formats 1 and 2, archive index 1 and vault 1";

/// Fast encryption for files, folders, videos and pipes
#[derive(Parser)]
#[command(name = "xtink", bin_name = "xtink", version, max_term_width = 100)]
#[command(before_help = help::EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

/// Reads this process's arguments. `backend` is the name that `--version` gives for the cipher's.
pub fn parse(backend: &str) -> Result<Cli, clap::Error> {
    let version = format!("{} ({backend}) reads {FORMATS}", env!("CARGO_PKG_VERSION"));
    let definition = definition().version(version);
    let arguments = shorthand::to_command(std::env::args_os().collect(), &definition);
    let template = help::overview(&definition);
    let mut definition = definition.help_template(template);
    if arguments.len() <= 1 || arguments.iter().any(|word| word == "-h") {
        definition = brief_help::shorten(definition);
    }
    let matches = definition.try_get_matches_from(arguments)?;
    Cli::from_arg_matches(&matches)
}

fn definition() -> clap::Command {
    let xtink = general::list_where_used(Cli::command());
    xtink.mut_subcommands(|command| command.help_template(help::TEMPLATE))
}

/// The command line with only the options that it lists.
fn listed() -> clap::Command {
    definition().mut_args(|option| option.global(false))
}

pub fn completion_script(shell: Shell) -> Vec<u8> {
    // This goes into memory, because `generate` panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut listed(), "xtink", &mut script);
    script
}
