//! The options of `xtink backup`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ValueHint::{AnyPath, FilePath, Other};
use clap::{Args, value_parser};

use crate::CompressionLevel;
use crate::cli::args::Named;
use crate::cli::args::help::BUCKETS;
use crate::cli::args::shared::{KEYS, KdfOptions, UnlockOptions};
use crate::cli::report::json::Shape;
use crate::parity::Percent;
use crate::vault::Settings;

const EXAMPLES: &str = "\
Examples:
  xtink backup --init docs vault           # the first time
  xtink backup docs vault                  # every time after that
  xtink backup --init docs s3://bucket/vault -k backup.key
  xtink list --versions vault
  xtink extract vault docs/a.txt --at 3 -o old      # gets a file back
  xtink backup /etc /home vault --exclude '*.tmp'
  xtink backup vault --name app.sql --from-command -- pg_dump app";

const USAGE: &str = "xtink backup [OPTIONS] [SOURCE]... <VAULT> [--from-command -- COMMAND...]";

const LEAVING_OUT: &str = "What to leave out";

#[derive(Args)]
#[command(before_help = EXAMPLES, after_help = BUCKETS, override_usage = USAGE)]
pub struct Backup {
    /// The folders or files, and then the vault
    #[arg(value_name = "PATH", value_hint = AnyPath, required_unless_present = "command")]
    paths: Vec<PathBuf>,
    /// With --from-command, the program to run
    #[arg(last = true, value_hint = Other)]
    command: Vec<PathBuf>,
    /// Make the vault, the first time
    ///
    /// It remembers its keys and --parity.
    #[arg(long)]
    pub init: bool,
    /// Add 1% to 100% of parity, which repairs damage
    #[arg(long, value_name = "N%", value_hint = Other)]
    pub parity: Option<Percent>,
    /// Compress from now on, as a new vault does
    #[arg(short = 'z', long)]
    pub compress: bool,
    /// Compress at this level from now on
    ///
    /// 0 is not at all, 1 is fastest, and 19 is smallest. A new vault has 3.
    #[arg(long, value_name = "N", value_hint = Other, value_parser = value_parser!(u8).range(0..=19))]
    pub level: Option<u8>,
    /// Also save what the command after -- prints
    ///
    /// Its output never reaches the disk unencrypted. If it fails, there is no new version.
    #[arg(long, requires_all = ["name", "command", "paths"])]
    pub from_command: bool,
    /// What to call that output in the vault
    #[arg(long, value_name = "NAME", value_hint = Other, requires = "from_command")]
    pub name: Option<OsString>,
    /// Accept this exit status of that command too
    #[arg(long, value_name = "N", value_hint = Other, requires = "from_command")]
    pub ok_status: Vec<u8>,
    /// Read even the files that seem unchanged
    ///
    /// On FAT, on some FUSE mounts and through a memory mapping, a file can change while its size
    /// and times stay the same.
    #[arg(long)]
    pub reread: bool,
    /// Go on only if the vault has this fingerprint, which `xtink inspect` shows
    #[arg(long, value_name = "HEX", value_hint = Other, conflicts_with = "init")]
    pub fingerprint: Option<String>,
    /// Go on though it looks like a mistake
    ///
    /// That is when a source of the last version is left out, is empty, lacks a disk that was mounted
    /// in it, or lacks what another machine has backed up; or when the arguments look reversed.
    #[arg(short, long)]
    pub force: bool,
    /// Print what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the outcome as a JSON object
    #[arg(long)]
    pub json: bool,
    /// Leave out what matches, as in '*.tmp'
    ///
    /// A slash at the end, as in cache/, matches only folders. It can be given several times. Later
    /// backups use the same patterns, unless they are given others.
    #[arg(long, value_name = "GLOB", value_hint = Other, help_heading = LEAVING_OUT)]
    pub exclude: Vec<String>,
    /// Take such patterns from a file, one a line
    ///
    /// Blank lines, and those that start with #, are ignored.
    #[arg(long, value_name = "FILE", value_hint = FilePath, help_heading = LEAVING_OUT)]
    pub exclude_from: Vec<PathBuf>,
    /// Leave out what is in tagged cache folders
    ///
    /// Those are the folders with a CACHEDIR.TAG file. Later backups do so too.
    #[arg(long, help_heading = LEAVING_OUT)]
    pub exclude_caches: bool,
    /// Stay on each source's own file system
    ///
    /// Later backups do so too.
    #[arg(long, help_heading = LEAVING_OUT)]
    pub one_file_system: bool,
    /// Forget what the last backup left out
    #[arg(long, help_heading = LEAVING_OUT)]
    pub no_exclude: bool,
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
        let vault = self.arguments().last().expect("one path is required");
        named.input(vault);
        named.keys(&self.open.secrets, self.has_recipients());
        named.secret_files(&self.recipients_files);
        named.target = Some(vault.clone());
        named.vault = Some(vault.clone());
        named.may_write_to_store = true;
        named.is_dry_run = self.dry_run;
        named.json(self.json, Shape::Outcome);
        named
    }

    /// The sources, and then the vault. Without --from-command, `--` only ends the options.
    fn arguments(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().chain(self.command.iter().filter(|_| !self.from_command))
    }

    pub fn sources(&self) -> Vec<PathBuf> {
        let mut sources: Vec<_> = self.arguments().cloned().collect();
        sources.pop();
        sources
    }

    /// The program of --from-command, and its arguments.
    pub fn program(&self) -> Option<(&PathBuf, &[PathBuf])> {
        self.command.split_first().filter(|_| self.from_command)
    }

    pub fn has_recipients(&self) -> bool {
        !self.recipients.is_empty() || !self.recipients_files.is_empty()
    }

    /// The settings for a new vault.
    pub fn settings(&self) -> Settings {
        let level = match self.level {
            Some(level) => CompressionLevel::new(level).ok(),
            None => Some(CompressionLevel::default()),
        };
        Settings { parity: self.parity, level }
    }
}
