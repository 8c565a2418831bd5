//! The options of `xtink backup`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{DirPath, FilePath, Other};

use crate::CompressionLevel;
use crate::cli::args::Named;
use crate::cli::args::shared::{KEYS, KdfOptions, UnlockOptions, compression};
use crate::cli::report::json::Shape;
use crate::parity::Percent;
use crate::vault::Settings;

const EXAMPLES: &str = "\
Examples:
  xtink backup --init docs cloud/docs      # the first time
  xtink backup docs cloud/docs --exclude '*.tmp'
  xtink list --versions cloud/docs
  xtink extract cloud/docs docs/a.txt --at 3 -o old";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Backup {
    /// The folder to back up
    #[arg(value_name = "FOLDER", value_hint = DirPath)]
    pub source: PathBuf,
    /// The vault to add a version to
    #[arg(value_hint = DirPath)]
    pub vault: PathBuf,
    /// Make the vault, the first time
    ///
    /// It remembers its keys, --parity and -z.
    #[arg(long)]
    pub init: bool,
    /// Add 1% to 100% of parity, which repairs damage
    #[arg(long, value_name = "N%", value_hint = Other)]
    pub parity: Option<Percent>,
    /// Compress with zstd
    #[arg(short = 'z', long)]
    pub compress: bool,
    /// Compress at this level: 1 is fastest, and 19 smallest [default: 3]
    #[arg(long, value_name = "N", value_hint = Other)]
    pub level: Option<CompressionLevel>,
    /// Leave out what matches, as in '*.tmp'
    ///
    /// A slash at the end, as in cache/, matches only folders. It can be given several times.
    #[arg(long, value_name = "GLOB", value_hint = Other)]
    pub exclude: Vec<String>,
    /// Go on only if the vault has this fingerprint, which `xtink inspect` shows
    #[arg(long, value_name = "HEX", value_hint = Other, conflicts_with = "init")]
    pub fingerprint: Option<String>,
    /// Go on though the folder is empty, lacks a disk, or lacks what another machine has backed up
    #[arg(short, long)]
    pub force: bool,
    /// Print what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the outcome as a JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub open: UnlockOptions,
    /// With --init, an age or SSH public key that also opens the vault (repeatable)
    #[arg(short, long = "recipient", value_name = "KEY", value_hint = Other, help_heading = KEYS)]
    pub recipients: Vec<String>,
    /// With --init, a file of such public keys (repeatable)
    #[arg(short = 'R', long = "recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(help_heading = KEYS)]
    pub recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = KEYS)]
    pub cost: KdfOptions,
}

impl Backup {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.input(&self.vault);
        named.keys(&self.open.secrets, self.has_recipients());
        named.secret_files(&self.recipients_files);
        named.target = Some(self.vault.clone());
        named.may_write_to_store = true;
        named.is_dry_run = self.dry_run;
        named.json(self.json, Shape::Outcome);
        named
    }

    pub fn has_recipients(&self) -> bool {
        !self.recipients.is_empty() || !self.recipients_files.is_empty()
    }

    pub fn settings(&self) -> Settings {
        Settings { parity: self.parity, level: compression(self.compress, self.level) }
    }
}
