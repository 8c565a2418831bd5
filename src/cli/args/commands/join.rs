//! The options of `xtink join`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{AnyPath, FilePath};

use crate::cli::args::Named;
use crate::cli::args::shared::UnlockOptions;
use crate::cli::input::Location;
use crate::cli::output::Destination;
use crate::cli::report::json::Shape;

const EXAMPLES: &str = "\
Examples:
  xtink join parts -o movie.mp4";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Join {
    /// Files, or folders of them, under any names and in any order
    #[arg(value_name = "INPUT", required = true, value_hint = AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// Where to write the plaintext; - is stdout
    #[arg(short, long, value_name = "PATH", value_hint = FilePath)]
    pub output: PathBuf,
    /// Replace an existing output
    #[arg(short, long)]
    pub force: bool,
    /// Use this header, or header backup
    ///
    /// By default the header is looked for among the inputs.
    #[arg(long, value_name = "HEADER", value_hint = FilePath)]
    pub header: Option<PathBuf>,
    /// Print the outcome as a JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl Join {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.inputs(&self.inputs);
        named.header = self.header.as_deref().map(Location::of);
        named.keys(&self.open.secrets, false);
        named.target = Some(self.output.clone());
        named.writes_stdout = Destination::named(Some(&self.output)).is_stdout();
        named.force = self.force;
        named.json(self.json, Shape::Outcome);
        named
    }
}
