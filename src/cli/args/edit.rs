//! The options of `edit`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{FilePath, Other};

use super::shared::{Cost, KEYS, Open};
use crate::parity::Percent;

#[derive(Args)]
pub struct Edit {
    /// The encrypted file; it is made if there is none
    #[arg(value_name = "FILE", value_hint = FilePath)]
    pub file: PathBuf,
    /// Save it as text that can be pasted into a message [default: as it is]
    #[arg(short, long)]
    pub armor: bool,
    /// Save it with this much parity: 1% to 100% [default: as it is]
    #[arg(long, value_name = "N%", value_hint = Other)]
    pub parity: Option<Percent>,
    #[command(flatten)]
    pub open: Open,
    /// An age or SSH public key that the file is for (repeatable)
    #[arg(short, long = "recipient", value_name = "KEY", value_hint = Other, help_heading = KEYS)]
    pub recipients: Vec<String>,
    /// A file of public keys that the file is for (repeatable)
    #[arg(short = 'R', long = "recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(help_heading = KEYS)]
    pub recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = KEYS)]
    pub cost: Cost,
}

impl Edit {
    pub fn has_recipients(&self) -> bool {
        !self.recipients.is_empty() || !self.recipients_files.is_empty()
    }

    pub fn file_exists(&self) -> bool {
        self.file.symlink_metadata().is_ok()
    }
}
