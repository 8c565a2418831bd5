//! The options of `xtink edit`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{FilePath, Other};

use crate::cli::args::Named;
use crate::cli::args::shared::{FramingOptions, KEYS, KdfOptions, UnlockOptions};
use crate::parity::Percent;

const EXAMPLES: &str = "\
Examples:
  xtink edit notes.txt.xtk         # runs $VISUAL or $EDITOR
  EDITOR='code --wait' xtink edit -k backup.key config.yaml.xtk
  xtink edit -i identity.key -R team.txt passwords.md.xtk";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Edit {
    /// The encrypted file; it is made if there is none
    #[arg(value_name = "FILE", value_hint = FilePath)]
    pub file: PathBuf,
    /// Save it as text, to paste into a message
    ///
    /// Without this, the file stays in the form that it has.
    #[arg(short, long)]
    pub armor: bool,
    /// Save it with this much parity: 1% to 100% [default: as it is]
    #[arg(long, value_name = "N%", value_hint = Other)]
    pub parity: Option<Percent>,
    #[command(flatten)]
    pub framing: FramingOptions,
    #[command(flatten)]
    pub open: UnlockOptions,
    /// An age or SSH public key that the file is for
    ///
    /// It can be given several times.
    #[arg(short, long = "recipient", value_name = "KEY", value_hint = Other, help_heading = KEYS)]
    pub recipients: Vec<String>,
    /// A file of public keys that the file is for
    ///
    /// It can be given several times.
    #[arg(short = 'R', long = "recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(help_heading = KEYS)]
    pub recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = KEYS)]
    pub cost: KdfOptions,
}

impl Edit {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        let is_new = !self.file_exists();
        named.input(&self.file);
        named.keys(&self.open.secrets, self.has_recipients() && is_new);
        named.secret_files(&self.recipients_files);
        if is_new {
            named.target = Some(self.file.clone());
        }
        named
    }

    pub fn has_recipients(&self) -> bool {
        !self.recipients.is_empty() || !self.recipients_files.is_empty()
    }

    pub fn file_exists(&self) -> bool {
        self.file.symlink_metadata().is_ok()
    }
}
