//! The options of `xtink inspect`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::FilePath;

use crate::cli::args::Named;
use crate::cli::args::shared::{FolderOptions, UnlockOptions};
use crate::cli::report::json::Shape;

const EXAMPLES: &str = "\
Examples:
  xtink inspect movie.mp4.xtk
  xtink inspect --save-header movie.header movie.mp4.xtk";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Inspect {
    /// The files, vaults or URLs to describe; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = FilePath)]
    pub files: Vec<PathBuf>,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    /// Write a backup of the header
    #[arg(long, value_name = "PATH", value_hint = FilePath, conflicts_with = "recursive")]
    pub save_header: Option<PathBuf>,
    /// Replace an existing backup
    #[arg(short, long)]
    pub force: bool,
    #[command(flatten)]
    pub tree: FolderOptions,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl Inspect {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.inputs(&self.files);
        named.keys(&self.open.secrets, false);
        named.target = self.save_header.clone();
        named.force = self.force;
        named.json(self.json, Shape::Description);
        named
    }
}
