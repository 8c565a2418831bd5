//! The options of `xtink protect`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{AnyPath, Other};

use crate::cli::args::Named;
use crate::cli::args::shared::FolderOptions;
use crate::cli::report::json::Shape;
use crate::parity::Percent;

const EXAMPLES: &str = "\
Examples:
  xtink protect movie.mp4.xtk      # adds 5% parity
  xtink protect --parity 20% --recursive mirror";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Protect {
    /// The files to change
    #[arg(value_name = "FILE", required = true, value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    /// How much parity: 1% to 100% [default: 5%]
    #[arg(long, value_name = "N%", value_hint = Other)]
    pub parity: Option<Percent>,
    /// Take the parity off
    #[arg(long, conflicts_with = "parity")]
    pub remove: bool,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub tree: FolderOptions,
}

impl Protect {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.inputs(&self.files);
        named.may_write_in_vaults = true;
        named.json(self.json, Shape::Outcome);
        named
    }
}
