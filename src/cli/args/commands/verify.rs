//! The options of `xtink verify`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::AnyPath;

use crate::cli::args::Named;
use crate::cli::args::shared::{AtOption, FolderOptions, UnlockOptions};
use crate::cli::report::json::Shape;

const EXAMPLES: &str = "\
Examples:
  xtink verify movie.mp4.xtk
  xtink verify -k backup.key --json --recursive mirror";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Verify {
    /// The files, vaults or URLs to check; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub at: AtOption,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub tree: FolderOptions,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl Verify {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.inputs(&self.files);
        named.reads_all = true;
        named.keys(&self.open.secrets, false);
        named.json(self.json, Shape::Damage);
        named
    }
}
