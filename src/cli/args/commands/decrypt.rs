//! The options of `xtink decrypt`.

use std::path::PathBuf;

use clap::ValueHint::{AnyPath, FilePath, Other};
use clap::{ArgGroup, Args};

use crate::cli::args::Named;
use crate::cli::args::shared::{FolderOptions, OutputOptions, UnlockOptions};
use crate::cli::input::Location;
use crate::cli::parse::{self, Offset, Segments};

const EXAMPLES: &str = "\
Examples:
  xtink decrypt report.pdf.xtk     # writes report.pdf
  xtink decrypt -k backup.key < docs.tar.xtk | tar x
  xtink decrypt -k backup.key --recursive mirror -o photos
  xtink decrypt -k backup.key --offset -1M app.log.xtk | less
  xtink decrypt --header parts/header parts/0000000007.part";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
#[command(group = ArgGroup::new("part").multiple(true).conflicts_with_all(["rm", "recursive"]))]
pub struct Decrypt {
    /// The files or URLs to decrypt; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub out: OutputOptions,
    /// Start at this byte; -N counts from the end
    #[arg(long, value_name = "N", value_hint = Other, value_parser = parse::offset)]
    #[arg(allow_hyphen_values = true, group = "part")]
    pub offset: Option<Offset>,
    /// Stop after this many bytes
    #[arg(long, value_name = "N", value_hint = Other, value_parser = parse::size, group = "part")]
    pub length: Option<u64>,
    /// Decrypt these segments in this order, as in 7,2,10-12; 44- runs to the end
    #[arg(long, value_name = "LIST", value_hint = Other, value_parser = parse::segments)]
    #[arg(group = "part", conflicts_with_all = ["offset", "length"])]
    pub segments: Option<Segments>,
    /// Take each FILE as a part that belongs to this header, in the order given
    #[arg(long, value_name = "HEADER", value_hint = FilePath)]
    #[arg(group = "part", conflicts_with_all = ["offset", "length", "segments"])]
    pub header: Option<PathBuf>,
    #[command(flatten)]
    pub tree: FolderOptions,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl Decrypt {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        let is_range = self.offset.is_some() || self.length.is_some() || self.segments.is_some();
        let is_partial = is_range || self.header.is_some();
        named.inputs(&self.files);
        named.reads_all = !is_partial;
        named.header = self.header.as_deref().map(Location::of);
        named.keys(&self.open.secrets, false);
        named.output(&self.out, is_partial);
        named
    }
}
