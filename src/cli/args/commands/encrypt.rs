//! The options of `xtink encrypt`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{AnyPath, FilePath, Other};

use crate::SegmentSize;
use crate::cli::args::Named;
use crate::cli::args::help::BUCKETS;
use crate::cli::args::shared::{
    FOLDERS, FolderOptions, FramingOptions, KEYS, KdfOptions, KeyOptions, OutputOptions,
};
use crate::cli::input::Location;
use crate::cli::parse;
use crate::parity::Percent;

const EXAMPLES: &str = "\
Examples:
  xtink encrypt report.pdf        # asks for a passphrase, writes report.pdf.xtk
  xtink encrypt photos            # a whole folder, as photos.tar.xtk
  xtink encrypt -R friend.pub report.pdf     # for a friend's public key
  tar c docs | xtink encrypt -k backup.key > docs.tar.xtk
  xtink encrypt movie.mp4 -o s3://bucket/movie.mp4.xtk
  xtink encrypt -k backup.key --recursive --update --delete photos -o mirror
  xtink encrypt data etc notes.txt --archive -o all.tar.xtk
  xtink encrypt -R team.txt -o docs.tar.xtk --from-command -- tar c docs";

#[derive(Args)]
#[command(before_help = EXAMPLES, after_help = BUCKETS)]
pub struct Encrypt {
    /// The files to encrypt, or a folder to pack as one archive; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub out: OutputOptions,
    /// Write text that can be pasted into a message
    #[arg(short, long)]
    pub armor: bool,
    /// Add 1% to 100% of parity, which repairs damage
    #[arg(long, value_name = "N%", value_hint = Other)]
    pub parity: Option<Percent>,
    #[command(flatten)]
    pub framing: FramingOptions,
    /// Run the command after --, and keep its encrypted output only if it succeeds
    #[arg(long, requires = "files", conflicts_with_all = ["recursive", "update", "rm", "exclude"])]
    pub from_command: bool,
    /// An exit status of that command that also counts as success (repeatable)
    #[arg(long, value_name = "N", value_hint = Other, requires = "from_command")]
    pub ok_status: Vec<u8>,
    /// For a recording: write the output as it comes, and finish it at Ctrl-C
    ///
    /// Each full segment is written at once, so `xtink recover` gets all but the tail after a
    /// crash. At the first SIGINT, SIGTERM or SIGHUP, xtink reads on until the input ends or 5
    /// seconds pass, finishes the file and exits with 0. A second signal ends the wait.
    #[arg(long, conflicts_with_all = ["recursive", "update", "rm", "compress", "level", "pad"])]
    pub live: bool,
    /// The size of the pieces that decrypt alone: a power of two, 1K to 4M [default: 64K]
    #[arg(long, value_name = "SIZE", value_hint = Other, value_parser = parse::segment_size)]
    pub segment_size: Option<SegmentSize>,
    #[command(flatten)]
    pub tree: FolderOptions,
    /// Pack all the files and folders as one archive, each under its own name
    #[arg(long, help_heading = FOLDERS, requires = "files")]
    #[arg(conflicts_with_all = ["recursive", "update", "rm", "live", "from_command"])]
    pub archive: bool,
    /// Encrypt only what is new or has changed
    #[arg(long, help_heading = FOLDERS, conflicts_with = "stdout")]
    pub update: bool,
    /// With --recursive --update, remove the outputs whose inputs are gone
    ///
    /// Only .xtk files that this run's key opens are removed, and the folders that this empties.
    /// What --exclude covers stays, and after any failure everything does. It takes one source. If
    /// that is empty, or lacks a disk that was mounted in it, --force is needed.
    #[arg(long, help_heading = FOLDERS, requires_all = ["recursive", "update"])]
    #[arg(conflicts_with = "rm")]
    pub delete: bool,
    /// With --update, keep the outputs whose inputs are gone, and don't exit with 1 for them
    #[arg(long, help_heading = FOLDERS, requires = "update", conflicts_with = "delete")]
    pub keep_deleted: bool,
    /// Finish an archive even if some files can't be read or change; list them and exit with 1
    #[arg(long, help_heading = FOLDERS)]
    pub keep_going: bool,
    #[command(flatten, next_help_heading = KEYS)]
    pub secrets: KeyOptions,
    /// Encrypt to an age or SSH public key
    ///
    /// It can be given several times, and then each of them opens the file.
    #[arg(short, long = "recipient", value_name = "KEY", value_hint = Other)]
    #[arg(conflicts_with_all = ["keys", "passphrase", "passphrase_file"])]
    pub recipients: Vec<String>,
    /// Encrypt to the public keys in a file
    ///
    /// It can be given several times.
    #[arg(short = 'R', long = "recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(conflicts_with_all = ["keys", "passphrase", "passphrase_file"])]
    pub recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = KEYS)]
    pub cost: KdfOptions,
}

impl Encrypt {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        if self.from_command {
            named.runs_command = true;
            named.inputs.push(Location::Path(self.files[0].clone()));
            // The command is likely to read the files that it names, and its stdin.
            named.also_read = self.files.iter().cloned().map(Location::Path).collect();
            named.also_read.push(Location::Stdin);
        } else {
            named.inputs(&self.files);
        }
        named.keys(&self.secrets, self.has_recipients());
        named.secret_files(&self.recipients_files);
        named.output(&self.out, self.from_command);
        named.may_write_to_store = true;
        named
    }

    pub fn has_recipients(&self) -> bool {
        !self.recipients.is_empty() || !self.recipients_files.is_empty()
    }
}
