//! The options of `keygen` and `rekey`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{FilePath, Other};

use super::shared::{Cost, Open, Tree};

const NEW_KEYS: &str = "New keys";

#[derive(Args)]
pub struct Keygen {
    /// Where to write the key [default: stdout]
    #[arg(short, long, value_name = "PATH", value_hint = FilePath)]
    pub output: Option<PathBuf>,
    /// Replace an existing file, unless it holds a key
    #[arg(short, long)]
    pub force: bool,
    /// Make a post-quantum age identity, and print its public key on stderr
    #[arg(long)]
    pub public: bool,
    /// With --public, make a short X25519 pair, which isn't post-quantum
    #[arg(long, requires = "public")]
    pub classic: bool,
    /// Print the public key of each identity or SSH key in FILE; without FILE, in stdin
    #[arg(short = 'y', value_name = "FILE", value_hint = FilePath, conflicts_with = "public")]
    #[arg(num_args = 0..=1, default_missing_value = "-")]
    pub public_key_of: Option<PathBuf>,
}

#[derive(Args)]
pub struct Rekey {
    /// The files to change
    #[arg(value_name = "FILE", required = true, value_hint = FilePath)]
    pub files: Vec<PathBuf>,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub tree: Tree,
    #[command(flatten)]
    pub open: Open,
    /// Keep the keys that the file has, and add the new ones
    #[arg(long, help_heading = NEW_KEYS)]
    pub keep: bool,
    /// Ask for a new passphrase; the default when no new key is named
    #[arg(long, help_heading = NEW_KEYS)]
    pub new_passphrase: bool,
    /// Take the new passphrase from the first line of a file
    #[arg(long, value_name = "FILE", value_hint = FilePath, help_heading = NEW_KEYS)]
    #[arg(conflicts_with = "new_passphrase")]
    pub new_passphrase_file: Option<PathBuf>,
    /// A new key file (repeatable)
    #[arg(long = "new-key", value_name = "FILE", value_hint = FilePath, help_heading = NEW_KEYS)]
    pub new_keys: Vec<PathBuf>,
    /// A new age or SSH public key (repeatable)
    #[arg(long = "new-recipient", value_name = "KEY", value_hint = Other, help_heading = NEW_KEYS)]
    #[arg(conflicts_with_all = ["new_keys", "new_passphrase", "new_passphrase_file"])]
    pub new_recipients: Vec<String>,
    /// A file of new public keys (repeatable)
    #[arg(long = "new-recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(help_heading = NEW_KEYS)]
    #[arg(conflicts_with_all = ["new_keys", "new_passphrase", "new_passphrase_file"])]
    pub new_recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = NEW_KEYS)]
    pub cost: Cost,
}
