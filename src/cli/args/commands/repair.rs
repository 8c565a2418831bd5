//! The options of `xtink repair`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::AnyPath;

use crate::cli::args::Named;
use crate::cli::args::shared::FolderOptions;
use crate::cli::output::Destination;
use crate::cli::report::json::Shape;

const EXAMPLES: &str = "\
Examples:
  xtink repair movie.mp4.xtk
  xtink repair --check --recursive mirror
  xtink repair /media/dvd/movie.mp4.xtk -o movie.mp4.xtk";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Repair {
    /// The files to repair; with --check or -o, also URLs, and - for stdin
    #[arg(value_name = "FILE", required = true, value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    /// Change nothing; exit with 4 if there is damage
    #[arg(long, conflicts_with = "output")]
    pub check: bool,
    /// Write the repaired file here, and not in place
    ///
    /// With several inputs, this is a folder.
    #[arg(short, long, value_name = "PATH", value_hint = AnyPath)]
    pub output: Option<PathBuf>,
    /// Replace an existing output
    #[arg(short, long)]
    pub force: bool,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub tree: FolderOptions,
}

impl Repair {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.inputs(&self.files);
        named.target = self.output.clone();
        named.writes_stdout =
            self.output.is_some() && Destination::named(self.output.as_deref()).is_stdout();
        named.may_write_in_vaults = true;
        named.may_write_to_store = true;
        named.force = self.force;
        named.json(self.json, Shape::Outcome);
        named
    }
}
