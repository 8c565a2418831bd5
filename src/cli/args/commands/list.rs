//! The options of `xtink list`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{AnyPath, Other};

use crate::cli::args::Named;
use crate::cli::args::shared::{AtOption, MemberOptions, UnlockOptions};
use crate::cli::parse;
use crate::cli::report::json::Shape;
use crate::vault::At;

const EXAMPLES: &str = "\
Examples:
  xtink list photos.tar.xtk
  xtink list mirror/photos         # a folder of .xtk files
  xtink list photos.tar.xtk --include '*.jpg' --exclude drafts/
  xtink list --versions vault
  xtink list --versions vault --include budget.ods
  xtink list vault --since yesterday
  xtink list -l https://example.com/photos.tar.xtk photos/2024";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct List {
    /// An archive, a mirror or a vault; an archive may be a URL, or - for stdin
    #[arg(value_hint = AnyPath)]
    pub archive: PathBuf,
    #[command(flatten)]
    pub members: MemberOptions,
    #[command(flatten)]
    pub at: AtOption,
    /// List a vault's versions
    ///
    /// Each has its number, time, host and size, the files added, changed and removed, and its ID.
    /// If names or patterns choose some files, it lists the versions that have any of those, and
    /// which of them changed in each.
    #[arg(long, conflicts_with = "at")]
    pub versions: bool,
    /// List what has changed since this version
    ///
    /// Each line is "+ NAME", "~ NAME" or "- NAME", for a file that was added, changed or removed
    /// between that version and the newest, or the one that --at picks. It takes what --at takes.
    #[arg(long, value_name = "VERSION", value_hint = Other, value_parser = parse::at)]
    #[arg(conflicts_with_all = ["versions", "long"])]
    pub since: Option<At>,
    /// Also show each file's mode, size and time
    #[arg(short, long)]
    pub long: bool,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl List {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.input(&self.archive);
        named.keys(&self.open.secrets, false);
        named.json(self.json, Shape::Description);
        named
    }
}
