//! The options of `xtink FILE.xtk`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{AnyPath, FilePath};

use crate::cli::args::Named;
use crate::cli::args::shared::UnlockOptions;

const EXAMPLES: &str = "\
Examples:
  xtink report.pdf.xtk             # writes report.pdf
  xtink photos.tar.xtk             # writes photos/
  xtink -k backup.key *.xtk";

#[derive(Args)]
#[command(before_help = EXAMPLES, override_usage = "xtink [OPTIONS] <FILE.xtk>...")]
pub struct Open {
    /// The files or URLs to decrypt or unpack
    #[arg(value_name = "FILE", required = true, value_hint = FilePath)]
    pub files: Vec<PathBuf>,
    /// The file to write, or the folder to write into
    #[arg(short, long, value_name = "PATH", value_hint = AnyPath)]
    pub output: Option<PathBuf>,
    /// Replace existing files
    #[arg(short, long)]
    pub force: bool,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl Open {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.inputs(&self.files);
        named.reads_all = true;
        named.keys(&self.open.secrets, false);
        named.target = self.output.clone();
        named.force = self.force;
        named
    }
}
