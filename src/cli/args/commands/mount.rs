//! The options of `xtink mount`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{AnyPath, DirPath};

use crate::cli::args::Named;
use crate::cli::args::shared::{AtOption, UnlockOptions};

const EXAMPLES: &str = "\
Examples:
  xtink mount photos.tar.xtk view  # until Ctrl-C
  xtink mount -k backup.key --background mirror view
  xtink mount -k backup.key --versions vault view
  xtink mount https://example.com/movie.mp4.xtk view";

const UNMOUNTING: &str = "\
Unmounting:
  Press Ctrl-C, send SIGTERM, or run `fusermount3 -u DIR`.
  If that says it is busy, close the programs that use it, or run `fusermount3 -uz DIR`.
  That also clears a mount that SIGKILL has left behind.";

#[derive(Args)]
#[command(before_help = EXAMPLES, after_help = UNMOUNTING)]
pub struct Mount {
    /// A file or an archive, on disk or at a URL, a mirror or a vault
    #[arg(value_hint = AnyPath)]
    pub source: PathBuf,
    /// The empty folder to show it in
    #[arg(value_name = "DIR", value_hint = DirPath)]
    pub folder: PathBuf,
    #[command(flatten)]
    pub at: AtOption,
    /// Show all of a vault's versions
    ///
    /// Each is in a folder named by its number and date.
    #[arg(long, conflicts_with = "at")]
    pub versions: bool,
    /// Return once it is ready, and keep it mounted
    #[arg(long)]
    pub background: bool,
    /// Let other users of this machine look inside
    #[arg(long)]
    pub allow_other: bool,
    /// Read zeros where segments are lost, instead of failing there
    #[arg(long)]
    pub salvage: bool,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl Mount {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.input(&self.source);
        named.keys(&self.open.secrets, false);
        named
    }
}
