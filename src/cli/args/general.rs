//! The options that every command accepts, before its name or after it.

use std::num::NonZeroUsize;

use clap::ValueHint::Other;
use clap::{Arg, Args, Command};

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "General")]
pub struct Global {
    /// Threads to use [default: one for each core, up to 4]
    #[arg(short = 'j', long, global = true, value_name = "N", value_hint = Other)]
    pub threads: Option<usize>,
    /// The most connections for reading a URL [default: 8]
    #[arg(long, global = true, value_name = "N", value_hint = Other)]
    pub connections: Option<NonZeroUsize>,
    /// Don't wait for the output to reach the disk
    #[arg(long, global = true)]
    pub no_sync: bool,
    /// Show no progress or notices
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

/// Whether an option does nothing for a command.
fn is_ignored(option: &str, command: &str) -> bool {
    match option {
        _ if command == "completions" => true,
        "threads" => matches!(command, "keygen" | "share" | "split"),
        "connections" => {
            ["encrypt", "edit", "backup", "prune", "keygen", "rekey", "protect"].contains(&command)
        }
        "no_sync" => matches!(command, "list" | "mount" | "play" | "verify"),
        _ => false,
    }
}

/// Gives a command a visible copy of each of these options that it uses, since they are hidden at the
/// top. clap passes a global option down only to the commands that lack one of that name, and shares
/// their values.
pub(super) fn list_those_used(command: Command, options: &[Arg]) -> Command {
    let name = command.get_name().to_owned();
    command.args(options.iter().filter(|option| !is_ignored(option.get_id().as_str(), &name)))
}
