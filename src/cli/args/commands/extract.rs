//! The options of `xtink extract`.

use std::path::{Path, PathBuf};

use clap::ValueHint::{AnyPath, DirPath, Other};
use clap::{ArgGroup, Args};

use crate::cli::args::Named;
use crate::cli::args::shared::{AtOption, MemberOptions, UnlockOptions};
use crate::cli::output::Destination;
use crate::cli::parse::{self, Offset};
use crate::cli::report::json::Shape;

const EXAMPLES: &str = "\
Examples:
  xtink extract photos.tar.xtk     # writes photos/
  xtink extract photos.tar.xtk photos/2024/beach.jpg -o restored
  xtink extract docs.tar.xtk docs/notes.txt -o - | less
  xtink extract vault docs/notes.txt -o old      # from the latest backup
  xtink extract vault --at 2026-03-31 -o old     # all, as it was that day
  xtink extract mirror/photos 2024/beach.jpg -o restored
  xtink extract logs.tar.xtk logs/app.log --offset -1M | less";

const NOT_FOR_A_RANGE: [&str; 5] = ["include", "exclude", "dry_run", "same_owner", "salvage"];

#[derive(Args, Default)]
#[command(before_help = EXAMPLES)]
#[command(group = ArgGroup::new("range").multiple(true).conflicts_with_all(NOT_FOR_A_RANGE))]
pub struct Extract {
    /// An archive, a mirror or a vault; an archive may be a URL, or - for stdin
    #[arg(value_hint = AnyPath)]
    pub archive: PathBuf,
    #[command(flatten)]
    pub members: MemberOptions,
    #[command(flatten)]
    pub at: AtOption,
    /// The folder to write into; - is stdout
    ///
    /// The folder is made if it is missing. To stdout go the files' bytes, one file after another.
    #[arg(short, long, value_name = "DIR", value_hint = DirPath)]
    pub output: Option<PathBuf>,
    /// Replace existing files
    ///
    /// The archive itself is never replaced, and a key that is in the way is renamed and kept.
    #[arg(short, long)]
    pub force: bool,
    /// Print what would be written, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the outcome as a JSON object
    #[arg(long)]
    pub json: bool,
    /// In one member, start at this byte; -N counts from the end
    ///
    /// With this or --length, the bytes go to stdout, or to the file that -o names.
    #[arg(long, value_name = "N", value_hint = Other, value_parser = parse::offset)]
    #[arg(allow_hyphen_values = true, group = "range")]
    pub offset: Option<Offset>,
    /// In one member, stop after this many bytes
    #[arg(long, value_name = "N", value_hint = Other, value_parser = parse::size, group = "range")]
    pub length: Option<u64>,
    /// Restore owners, set-ID bits and capabilities, which usually takes root
    ///
    /// Root does so by default for an archive or a vault that a passphrase or a key file opens.
    /// Anyone can make one for a public key, so use this only if you know who made it.
    #[arg(long, overrides_with = "no_same_owner")]
    pub same_owner: bool,
    /// Restore no owners, set-ID bits or capabilities, even as root
    #[arg(long, overrides_with = "same_owner")]
    pub no_same_owner: bool,
    /// Also write an archive's members that may be forged
    ///
    /// Those are the members that its index contradicts, and those that are found past damage and
    /// that no index confirms. The exit status is still 4.
    #[arg(long)]
    pub salvage: bool,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl Extract {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.input(&self.archive);
        named.reads_all = self.members.is_empty();
        named.keys(&self.open.secrets, false);
        named.target = self.output.clone();
        named.force = self.force;
        named.is_dry_run = self.dry_run;
        if self.output.is_some() || self.is_range() {
            named.writes_stdout = Destination::named(self.output.as_deref()).is_stdout();
        }
        named.json(self.json, Shape::Outcome);
        named
    }

    pub fn folder(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("."))
    }

    pub fn is_range(&self) -> bool {
        self.offset.is_some() || self.length.is_some()
    }
}
