//! The command line. Help, the man pages and the completions all come from this one definition.

mod commands;
mod general;
mod gzip_flags;
mod help;
#[cfg(test)]
mod manual;
mod shared;
mod usage;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;
pub use commands::*;
pub use general::Global;
pub use shared::*;
pub use usage::show;

/// The versions of everything in docs/format.md.
const FORMATS: &str = "file formats 1 and 2, archive index 1 and vault 1";

/// Encrypt files, folders and pipes; seek in them, verify them, mend them
#[derive(Parser)]
#[command(name = "xtink", bin_name = "xtink", version, max_term_width = 100)]
#[command(before_help = help::XTINK)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

// Building every command's options would take half of the time of a small job.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Encrypt FILE to FILE.xtk, a folder to FOLDER.tar.xtk, or stdin to stdout
    #[command(help_template = help::TEMPLATE, before_help = help::ENCRYPT)]
    Encrypt(Encrypt),
    /// Decrypt FILE.xtk to FILE, or stdin to stdout, or just a part
    #[command(help_template = help::TEMPLATE, before_help = help::DECRYPT)]
    Decrypt(Decrypt),
    /// Change an encrypted file in your editor, or write a new one
    #[command(help_template = help::TEMPLATE, before_help = help::EDIT)]
    Edit(Edit),
    /// List what is in an archive, a mirror or a vault
    #[command(help_template = help::TEMPLATE, before_help = help::LIST)]
    List(List),
    /// Restore all or part of an archive, a mirror or a vault
    #[command(help_template = help::TEMPLATE, before_help = help::EXTRACT)]
    Extract(Extract),
    /// Show the plaintext as a read-only folder, for any program
    #[command(help_template = help::TEMPLATE, before_help = help::MOUNT, after_help = help::UNMOUNTING)]
    Mount(Mount),
    /// Add a version of a folder to a vault, storing only what has changed
    #[command(help_template = help::TEMPLATE, before_help = help::BACKUP)]
    Backup(Backup),
    /// Remove old versions from a vault, and free their space
    #[command(help_template = help::TEMPLATE, before_help = help::PRUNE)]
    Prune(Prune),
    /// Play encrypted videos, with no plaintext on disk
    #[command(help_template = help::TEMPLATE, before_help = help::PLAY)]
    Play(Play),
    /// Serve the plaintext at private URLs, for browsers and players
    #[command(help_template = help::TEMPLATE, before_help = help::SERVE)]
    Serve(Serve),
    /// Make a key file, or a key pair
    #[command(help_template = help::TEMPLATE, before_help = help::KEYGEN)]
    Keygen(Keygen),
    /// Change the keys that open a file, without encrypting it again
    #[command(help_template = help::TEMPLATE, before_help = help::REKEY, after_help = help::NO_REVOKING)]
    Rekey(Rekey),
    /// Check every tag and list the damage, writing no plaintext
    #[command(help_template = help::TEMPLATE, before_help = help::VERIFY)]
    Verify(Verify),
    /// Add parity to encrypted files, change it or remove it, with no key
    #[command(help_template = help::TEMPLATE, before_help = help::PROTECT)]
    Protect(Protect),
    /// Mend files from their parity, with no key
    #[command(help_template = help::TEMPLATE, before_help = help::REPAIR)]
    Repair(Repair),
    /// Save every authentic segment of damaged files or parts
    #[command(help_template = help::TEMPLATE, before_help = help::RECOVER)]
    Recover(Recover),
    /// Show what a header says, with no key
    #[command(help_template = help::TEMPLATE, before_help = help::INSPECT)]
    Inspect(Inspect),
    /// Cut a file into a header and parts, with no key
    #[command(help_template = help::TEMPLATE, before_help = help::SPLIT)]
    Split(Split),
    /// Decrypt a header and all of its parts, in any order
    #[command(help_template = help::TEMPLATE, before_help = help::JOIN)]
    Join(Join),
    /// Print the completion script for a shell
    #[command(help_template = help::TEMPLATE, before_help = help::COMPLETIONS)]
    Completions(Completions),
}

/// Reads this process's arguments. `backend` is the name that `--version` gives for the cipher's.
pub fn parse(backend: &str) -> Result<Cli, clap::Error> {
    let version = format!("{} ({backend}) reads {FORMATS}", env!("CARGO_PKG_VERSION"));
    let definition = general::list_where_used(Cli::command()).version(version);
    let arguments = gzip_flags::to_command(std::env::args_os().collect(), &definition);
    let template = help::overview(&definition);
    let matches = definition.help_template(template).try_get_matches_from(arguments)?;
    Cli::from_arg_matches(&matches)
}

/// The command line with only the options that it lists.
fn listed() -> clap::Command {
    general::list_where_used(Cli::command()).mut_args(|option| option.global(false))
}

pub fn completion_script(shell: Shell) -> Vec<u8> {
    // This goes into memory, because `generate` panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut listed(), "xtink", &mut script);
    script
}
