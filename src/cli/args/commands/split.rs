//! The options of `xtink split`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{DirPath, FilePath, Other};

use crate::cli::args::Named;
use crate::cli::parse;
use crate::cli::report::json::Shape;

const EXAMPLES: &str = "\
Examples:
  xtink split movie.mp4.xtk -o parts --part-size 100M";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Split {
    /// The file to split; - is stdin
    #[arg(value_hint = FilePath)]
    pub file: PathBuf,
    /// The folder for the header and the parts
    ///
    /// It is made if it is missing.
    #[arg(short, long, value_name = "DIR", value_hint = DirPath)]
    pub output: PathBuf,
    /// The largest size of a part
    ///
    /// By default each part has one segment, which is usually 64K.
    #[arg(long, value_name = "SIZE", value_hint = Other, value_parser = parse::size)]
    pub part_size: Option<u64>,
    /// Replace existing parts
    #[arg(short, long)]
    pub force: bool,
    /// Print the outcome as a JSON object
    #[arg(long)]
    pub json: bool,
}

impl Split {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.input(&self.file);
        named.target = Some(self.output.clone());
        named.force = self.force;
        named.json(self.json, Shape::Outcome);
        named
    }
}
