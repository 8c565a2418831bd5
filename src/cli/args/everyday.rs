//! The options of the commands that encrypt, decrypt and check.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ValueHint::{AnyPath, DirPath, FilePath, Other};
use clap::{ArgGroup, Args};

use super::shared::{Cost, FOLDERS, KEYS, Open, Out, Secrets, Tree};
use crate::SegmentSize;
use crate::cli::parse::{self, Offset, Segments};
use crate::parity::Percent;

#[derive(Args)]
pub struct Encrypt {
    /// The files to encrypt, or a folder to pack as one archive; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub out: Out,
    /// Write text that can be pasted into a message
    #[arg(short, long)]
    pub armor: bool,
    /// Add parity that mends damage with no key: 1% to 100%
    #[arg(long, value_name = "N%", value_hint = Other)]
    pub parity: Option<Percent>,
    /// Run the arguments after -- as a command, and seal its output only if it succeeds
    #[arg(long, requires = "files", conflicts_with_all = ["recursive", "update", "rm", "exclude"])]
    pub from_command: bool,
    /// An exit status of that command that also counts as success (repeatable)
    #[arg(long, value_name = "N", value_hint = Other, requires = "from_command")]
    pub ok_status: Vec<u8>,
    /// For a recording: name the output from the start, and seal it at Ctrl-C
    ///
    /// Each full segment is written at once, so `xtink recover` gets all but the tail after a
    /// crash. At the first SIGINT, SIGTERM or SIGHUP, xtink reads on until the input ends or 5
    /// seconds pass, seals the file and exits with 0. A second signal seals at once.
    #[arg(long, conflicts_with_all = ["recursive", "update", "rm"])]
    pub live: bool,
    /// The unit of seeking and of damage: a power of two, 1K to 4M [default: 64K]
    #[arg(long, value_name = "SIZE", value_hint = Other, value_parser = parse::segment_size)]
    pub segment_size: Option<SegmentSize>,
    #[command(flatten)]
    pub tree: Tree,
    /// Encrypt only what is new or has changed, by size and time
    #[arg(long, help_heading = FOLDERS, conflicts_with = "stdout")]
    pub update: bool,
    /// With --recursive --update, remove the outputs whose inputs are gone
    ///
    /// Only .xtk files that this run's key opens are removed, and the folders that this empties.
    /// What --exclude covers stays, and so does all below a folder that can't be read. An empty
    /// input is refused without --force.
    #[arg(long, help_heading = FOLDERS, requires_all = ["recursive", "update"])]
    #[arg(conflicts_with = "rm")]
    pub delete: bool,
    /// Seal an archive even if some files can't be read or change; list them and exit with 1
    #[arg(long, help_heading = FOLDERS)]
    pub keep_going: bool,
    #[command(flatten, next_help_heading = KEYS)]
    pub secrets: Secrets,
    /// Encrypt to an age or SSH public key (repeatable)
    #[arg(short, long = "recipient", value_name = "KEY", value_hint = Other)]
    #[arg(conflicts_with_all = ["keys", "passphrase", "passphrase_file"])]
    pub recipients: Vec<String>,
    /// Encrypt to the public keys in a file (repeatable)
    #[arg(short = 'R', long = "recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(conflicts_with_all = ["keys", "passphrase", "passphrase_file"])]
    pub recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = KEYS)]
    pub cost: Cost,
}

#[derive(Args)]
#[command(group = ArgGroup::new("part").multiple(true).conflicts_with_all(["rm", "recursive"]))]
pub struct Decrypt {
    /// The files or URLs to decrypt; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub out: Out,
    /// Start at this byte; a negative one counts from the end
    #[arg(long, value_name = "N", value_hint = Other, value_parser = parse::offset)]
    #[arg(allow_hyphen_values = true, group = "part")]
    pub offset: Option<Offset>,
    /// Stop after this many bytes
    #[arg(long, value_name = "N", value_hint = Other, value_parser = parse::size, group = "part")]
    pub length: Option<u64>,
    /// Decrypt these segments in this order, as in 7,2,10-12
    #[arg(long, value_name = "LIST", value_hint = Other, value_parser = parse::segments)]
    #[arg(group = "part", conflicts_with_all = ["offset", "length"])]
    pub segments: Option<Segments>,
    /// Take each FILE as a part that belongs to this header, in the order given
    #[arg(long, value_name = "HEADER", value_hint = FilePath)]
    #[arg(group = "part", conflicts_with_all = ["offset", "length", "segments"])]
    pub header: Option<PathBuf>,
    #[command(flatten)]
    pub tree: Tree,
    #[command(flatten)]
    pub open: Open,
}

#[derive(Args)]
pub struct List {
    /// The archive: a file or a URL; - is stdin
    #[arg(value_hint = FilePath)]
    pub archive: PathBuf,
    /// Only these members and folders
    #[arg(value_name = "MEMBER", value_hint = Other)]
    pub members: Vec<OsString>,
    /// Also show each member's mode, size and time
    #[arg(short, long)]
    pub long: bool,
    /// Print one JSON object for each member
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub open: Open,
}

#[derive(Args)]
pub struct Extract {
    /// The archive: a file or a URL; - is stdin
    #[arg(value_hint = FilePath)]
    pub archive: PathBuf,
    /// Only these members and folders
    #[arg(value_name = "MEMBER", value_hint = Other)]
    pub members: Vec<OsString>,
    /// The folder to write into, made if it is missing; - writes the files' bytes to stdout
    #[arg(short, long, value_name = "DIR", value_hint = DirPath)]
    pub output: Option<PathBuf>,
    /// Replace existing files, though never the archive or a key
    #[arg(short, long)]
    pub force: bool,
    /// Print what would be written and replaced, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Give each member its stored owner and group, which usually takes root
    #[arg(long)]
    pub same_owner: bool,
    #[command(flatten)]
    pub open: Open,
}

#[derive(Args)]
pub struct Verify {
    /// The files or URLs to check; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = FilePath)]
    pub files: Vec<PathBuf>,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub tree: Tree,
    #[command(flatten)]
    pub open: Open,
}

#[derive(Args)]
pub struct Inspect {
    /// The files or URLs to describe; none, or -, is stdin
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
    pub tree: Tree,
}
