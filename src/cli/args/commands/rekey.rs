//! The options of `xtink rekey`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{FilePath, Other};

use crate::cli::args::Named;
use crate::cli::args::shared::{FolderOptions, KdfOptions, NEW_KEYS, UnlockOptions};
use crate::cli::parse;
use crate::cli::report::json::Shape;
use crate::vault::Id;

const EXAMPLES: &str = "\
Examples:
  xtink rekey movie.mp4.xtk        # asks for the old passphrase, then a new one
  xtink rekey -k old.key --new-key new.key --recursive mirror
  xtink rekey --keep --new-key spare.key movie.mp4.xtk
  xtink rekey --keep --new-recipients-file bob.pub cloud/docs";

const NO_REVOKING: &str = "\
Caveat:
  Without --keep, the new keys replace all of the old ones; dropping
  one that you haven't given needs --force. In a vault they replace
  only the keys that you have given.
  A rekey of a file does not revoke access. Whoever kept the old
  header, an old copy or the file key can still read it. To lock them
  out, decrypt it and encrypt it again.
  In a vault, a key that is dropped or replaced opens no later version.
  That takes every passphrase and key file that stays.";

#[derive(Args)]
#[command(before_help = EXAMPLES, after_help = NO_REVOKING)]
pub struct Rekey {
    /// The files or vaults to change
    #[arg(value_name = "FILE", required = true, value_hint = FilePath)]
    pub files: Vec<PathBuf>,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub tree: FolderOptions,
    #[command(flatten)]
    pub open: UnlockOptions,
    /// Keep the old keys, and add the new ones
    ///
    /// A file has at most one passphrase, so a new one replaces the old.
    #[arg(long, help_heading = NEW_KEYS)]
    pub keep: bool,
    /// Also drop the keys that you haven't given
    #[arg(short, long, help_heading = NEW_KEYS)]
    pub force: bool,
    /// Remove one of a vault's keys (repeatable)
    ///
    /// `xtink inspect` shows each key's ID.
    #[arg(long, value_name = "ID", value_hint = Other, value_parser = parse::id, help_heading = NEW_KEYS)]
    #[arg(conflicts_with_all = ["keep", "new_passphrase", "new_passphrase_file", "new_keys"])]
    #[arg(conflicts_with_all = ["new_recipients", "new_recipients_files"])]
    pub drop: Vec<Id>,
    /// Ask for a new passphrase
    ///
    /// This is the default when no new key is named.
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
    pub new_recipients: Vec<String>,
    /// A file of new public keys (repeatable)
    #[arg(long = "new-recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(help_heading = NEW_KEYS)]
    pub new_recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = NEW_KEYS)]
    pub cost: KdfOptions,
}

impl Rekey {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.inputs(&self.files);
        named.keys(&self.open.secrets, false);
        named.secret_files(&self.new_keys);
        named.secret_files(&self.new_passphrase_file);
        named.secret_files(&self.new_recipients_files);
        named.json(self.json, Shape::Outcome);
        named
    }

    pub fn has_new_recipients(&self) -> bool {
        !self.new_recipients.is_empty() || !self.new_recipients_files.is_empty()
    }
}
