//! The commands. Each has a file with its examples, its options, and what it reads and writes.

mod backup;
mod completions;
mod decrypt;
mod edit;
mod encrypt;
mod extract;
mod inspect;
mod join;
mod keygen;
mod list;
mod mount;
mod play;
mod protect;
mod prune;
mod recover;
mod rekey;
mod repair;
mod serve;
mod split;
mod verify;

use clap::Subcommand;

use super::Named;
pub use backup::Backup;
pub use completions::Completions;
pub use decrypt::Decrypt;
pub use edit::Edit;
pub use encrypt::Encrypt;
pub use extract::Extract;
pub use inspect::Inspect;
pub use join::Join;
pub use keygen::Keygen;
pub use list::List;
pub use mount::Mount;
pub use play::Play;
pub use protect::Protect;
pub use prune::{Keep, Prune};
pub use recover::Recover;
pub use rekey::Rekey;
pub use repair::Repair;
pub use serve::Serve;
pub use split::Split;
pub use verify::Verify;

// Building every command's options would take half of the time of a small job.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Encrypt FILE to FILE.xtk, a folder to FOLDER.tar.xtk, or stdin to stdout
    Encrypt(Encrypt),
    /// Decrypt FILE.xtk to FILE, or stdin to stdout, or just a part
    Decrypt(Decrypt),
    /// Change an encrypted file in your editor, or write a new one
    Edit(Edit),
    /// List what is in an archive, a mirror or a vault
    List(List),
    /// Restore all or part of an archive, a mirror or a vault
    Extract(Extract),
    /// Show the plaintext as a read-only folder, for any program
    Mount(Mount),
    /// Add a version of a folder to a vault, storing only what has changed
    Backup(Backup),
    /// Remove old versions from a vault, and free their space
    Prune(Prune),
    /// Play encrypted videos, with no plaintext on disk
    Play(Play),
    /// Serve the plaintext at private URLs, for browsers and players
    Serve(Serve),
    /// Make a key file, or a key pair
    Keygen(Keygen),
    /// Change the keys that open a file, without encrypting it again
    Rekey(Rekey),
    /// Check every tag and list the damage, writing no plaintext
    Verify(Verify),
    /// Add parity to encrypted files, change it or remove it, with no key
    Protect(Protect),
    /// Mend files from their parity, with no key
    Repair(Repair),
    /// Save every authentic segment of damaged files or parts
    Recover(Recover),
    /// Show what a header says, with no key
    Inspect(Inspect),
    /// Cut a file into a header and parts, with no key
    Split(Split),
    /// Decrypt a header and all of its parts, in any order
    Join(Join),
    /// Print the completion script for a shell
    Completions(Completions),
}

impl Command {
    pub fn named(&self) -> Named {
        match self {
            Self::Encrypt(args) => args.named(),
            Self::Decrypt(args) => args.named(),
            Self::Edit(args) => args.named(),
            Self::List(args) => args.named(),
            Self::Extract(args) => args.named(),
            Self::Mount(args) => args.named(),
            Self::Backup(args) => args.named(),
            Self::Prune(args) => args.named(),
            Self::Play(args) => args.named(),
            Self::Serve(args) => args.named(),
            Self::Keygen(args) => args.named(),
            Self::Rekey(args) => args.named(),
            Self::Verify(args) => args.named(),
            Self::Protect(args) => args.named(),
            Self::Repair(args) => args.named(),
            Self::Recover(args) => args.named(),
            Self::Inspect(args) => args.named(),
            Self::Split(args) => args.named(),
            Self::Join(args) => args.named(),
            Self::Completions(_) => Named::default(),
        }
    }
}
