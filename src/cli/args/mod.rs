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
const FORMATS: &str = "file formats 1 and 2, archive index 1, and vaults 1 and 2";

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
    let xtink = Cli::command().version(version);
    let arguments = shorthand::to_command(std::env::args_os().collect(), &xtink);
    let definition = complete(xtink, |command| arguments.iter().any(|word| word == command));
    let template = help::overview(&definition);
    let mut definition = definition.help_template(template);
    if arguments.len() <= 1 || arguments.iter().any(|word| word == "-h") {
        definition = brief_help::shorten(definition);
    }
    let matches = definition.try_get_matches_from(arguments)?;
    Cli::from_arg_matches(&matches)
}

/// Gives the commands what they all have. That takes a tenth of the time of a small job, so it is
/// done only for those that may be wanted.
fn complete(xtink: clap::Command, is_wanted: impl Fn(&str) -> bool) -> clap::Command {
    let general: Vec<_> = xtink.get_arguments().cloned().collect();
    xtink.mut_args(|option| option.hide(true)).mut_subcommands(|command| {
        if !is_wanted(command.get_name()) {
            return command;
        }
        general::list_those_used(command, &general).help_template(help::TEMPLATE)
    })
}

/// The command line with only the options that it lists.
fn listed() -> clap::Command {
    complete(Cli::command(), |_| true).mut_args(|option| option.global(false))
}

pub fn completion_script(shell: Shell) -> Vec<u8> {
    // This goes into memory, because `generate` panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut listed(), "xtink", &mut script);
    script
}
