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
mod open;
mod play;
mod protect;
mod prune;
mod recover;
mod rekey;
mod repair;
mod serve;
mod share;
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
pub use open::Open;
pub use play::Play;
pub use protect::Protect;
pub use prune::{Keep, Prune};
pub use recover::Recover;
pub use rekey::Rekey;
pub use repair::Repair;
pub use serve::Serve;
pub use share::Share;
pub use split::Split;
pub use verify::Verify;

// Building every command's options would take half of the time of a small job.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Encrypt a file, a folder, or stdin to stdout
    Encrypt(Encrypt),
    /// Decrypt a file, a part of one, or stdin to stdout
    Decrypt(Decrypt),
    /// Change an encrypted file in your editor, or write a new one
    Edit(Edit),
    /// Encrypt files for someone who has only a web browser
    Share(Share),
    /// List the files in an archive, a mirror or a vault
    List(List),
    /// Get files back from an archive, a mirror or a vault
    Extract(Extract),
    /// Show encrypted files as a read-only folder, for any program
    Mount(Mount),
    /// Back up folders to a vault, which keeps every version
    Backup(Backup),
    /// Remove old versions from a vault, and free their space
    Prune(Prune),
    /// Play encrypted videos, with no plaintext on disk
    Play(Play),
    /// Show files in a browser or a player, at a private URL
    Serve(Serve),
    /// Make a key file, or a key pair
    Keygen(Keygen),
    /// Change the passphrase or the keys of a file or a vault
    Rekey(Rekey),
    /// Check that files are intact, and write nothing
    Verify(Verify),
    /// Add parity, so that damage can be repaired; needs no key
    Protect(Protect),
    /// Repair damaged files from their parity; needs no key
    Repair(Repair),
    /// Decrypt whatever is left of a damaged file
    Recover(Recover),
    /// Show how a file was encrypted; needs no key
    Inspect(Inspect),
    /// Cut an encrypted file into parts; needs no key
    Split(Split),
    /// Decrypt the parts of a file, given in any order
    Join(Join),
    /// Print the completion script for a shell
    Completions(Completions),
    /// Decrypt a file, or unpack an archive
    // Nobody need type its name: see `shorthand`.
    #[command(hide = true)]
    Open(Open),
}

impl Command {
    pub fn named(&self) -> Named {
        match self {
            Self::Encrypt(args) => args.named(),
            Self::Decrypt(args) => args.named(),
            Self::Edit(args) => args.named(),
            Self::Share(args) => args.named(),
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
            Self::Open(args) => args.named(),
            Self::Completions(_) => Named::default(),
        }
    }
}
