//! The options of the commands for parity, parts and damaged files.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{AnyPath, DirPath, FilePath, Other};

use super::shared::{Open, Tree};
use crate::cli::parse;
use crate::parity::Percent;

#[derive(Args)]
pub struct Repair {
    /// The files to mend; with --check or -o, also URLs, and - for stdin
    #[arg(value_name = "FILE", required = true, value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    /// Change nothing, and exit with 4 if there is damage
    #[arg(long, conflicts_with = "output")]
    pub check: bool,
    /// Write the mended file here rather than in its place. With several inputs, a folder
    #[arg(short, long, value_name = "PATH", value_hint = AnyPath)]
    pub output: Option<PathBuf>,
    /// Replace an existing output
    #[arg(short, long)]
    pub force: bool,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub tree: Tree,
}

#[derive(Args)]
pub struct Protect {
    /// The files to change
    #[arg(value_name = "FILE", required = true, value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    /// How much parity: 1% to 100% [default: 5%]
    #[arg(long, value_name = "N%", value_hint = Other)]
    pub parity: Option<Percent>,
    /// Take the parity off, which gives a file that the first release reads
    #[arg(long, conflicts_with = "parity")]
    pub remove: bool,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub tree: Tree,
}

#[derive(Args)]
pub struct Split {
    /// The file to split; - is stdin
    #[arg(value_hint = FilePath)]
    pub file: PathBuf,
    /// The folder for the header and the parts; made if it is missing
    #[arg(short, long, value_name = "DIR", value_hint = DirPath)]
    pub output: PathBuf,
    /// Put as many whole records in a part as fit this size [default: one]
    #[arg(long, value_name = "SIZE", value_hint = Other, value_parser = parse::size)]
    pub part_size: Option<u64>,
    /// Replace existing parts
    #[arg(short, long)]
    pub force: bool,
}

#[derive(Args)]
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
    /// Use this header or header backup, rather than one among the inputs
    #[arg(long, value_name = "HEADER", value_hint = FilePath)]
    pub header: Option<PathBuf>,
    #[command(flatten)]
    pub open: Open,
}

#[derive(Args)]
pub struct Recover {
    /// Print the gaps as a JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub join: Join,
}
