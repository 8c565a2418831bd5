//! The options of each command.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::ValueHint::{AnyPath, CommandName, DirPath, FilePath, Other};
use clap::{ArgGroup, Args};
use clap_complete::Shell;
use jiff::Span;

use super::shared::{
    AtOption, FOLDERS, FolderOptions, FramingOptions, KEYS, KdfOptions, KeyOptions, MemberOptions,
    NEW_KEYS, OutputOptions, UnlockOptions,
};
use crate::cli::parse::{self, Offset, Segments};
use crate::parity::Percent;
use crate::vault::{Id, Settings};
use crate::{CompressionLevel, SegmentSize};

#[derive(Args)]
pub struct Encrypt {
    /// The files to encrypt, or a folder to pack as one archive; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub out: OutputOptions,
    /// Write text that can be pasted into a message
    #[arg(short, long)]
    pub armor: bool,
    /// Add parity that mends damage with no key: 1% to 100%
    #[arg(long, value_name = "N%", value_hint = Other)]
    pub parity: Option<Percent>,
    #[command(flatten)]
    pub framing: FramingOptions,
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
    #[arg(long, conflicts_with_all = ["recursive", "update", "rm", "compress", "level", "pad"])]
    pub live: bool,
    /// The unit of seeking and of damage: a power of two, 1K to 4M [default: 64K]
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
    /// Seal an archive even if some files can't be read or change; list them and exit with 1
    #[arg(long, help_heading = FOLDERS)]
    pub keep_going: bool,
    #[command(flatten, next_help_heading = KEYS)]
    pub secrets: KeyOptions,
    /// Encrypt to an age or SSH public key (repeatable)
    #[arg(short, long = "recipient", value_name = "KEY", value_hint = Other)]
    #[arg(conflicts_with_all = ["keys", "passphrase", "passphrase_file"])]
    pub recipients: Vec<String>,
    /// Encrypt to the public keys in a file (repeatable)
    #[arg(short = 'R', long = "recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(conflicts_with_all = ["keys", "passphrase", "passphrase_file"])]
    pub recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = KEYS)]
    pub cost: KdfOptions,
}

#[derive(Args)]
#[command(group = ArgGroup::new("part").multiple(true).conflicts_with_all(["rm", "recursive"]))]
pub struct Decrypt {
    /// The files or URLs to decrypt; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub out: OutputOptions,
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
    pub tree: FolderOptions,
    #[command(flatten)]
    pub open: UnlockOptions,
}

#[derive(Args)]
pub struct List {
    /// An archive, a mirror or a vault; an archive may be a URL, or - for stdin
    #[arg(value_hint = AnyPath)]
    pub archive: PathBuf,
    #[command(flatten)]
    pub members: MemberOptions,
    #[command(flatten)]
    pub at: AtOption,
    /// List a vault's versions: number, time, host, size, files added, changed and removed, and ID
    #[arg(long, conflicts_with_all = ["members", "include", "exclude", "at"])]
    pub versions: bool,
    /// Also show each member's mode, size and time
    #[arg(short, long)]
    pub long: bool,
    /// Print one JSON object for each member
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub open: UnlockOptions,
}

#[derive(Args)]
pub struct Extract {
    /// An archive, a mirror or a vault; an archive may be a URL, or - for stdin
    #[arg(value_hint = AnyPath)]
    pub archive: PathBuf,
    #[command(flatten)]
    pub members: MemberOptions,
    #[command(flatten)]
    pub at: AtOption,
    /// The folder to write into, made if it is missing; - writes the files' bytes to stdout
    #[arg(short, long, value_name = "DIR", value_hint = DirPath)]
    pub output: Option<PathBuf>,
    /// Replace existing files, though never the archive; a key is renamed and kept
    #[arg(short, long)]
    pub force: bool,
    /// Print what would be written and replaced, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Restore owners, set-ID bits and capabilities, which usually takes root
    ///
    /// Root does so by default for an archive or a vault that a passphrase or a key file opens.
    /// Anyone can make one for a public key, so use this only if you know who made it.
    #[arg(long, overrides_with = "no_same_owner")]
    pub same_owner: bool,
    /// Restore no owners, set-ID bits or capabilities, even as root
    #[arg(long, overrides_with = "same_owner")]
    pub no_same_owner: bool,
    /// Also write an archive's members that may be forged
    ///
    /// Those are the members that its index contradicts, and those that are found past damage and
    /// that no index confirms. The exit status is still 4.
    #[arg(long)]
    pub salvage: bool,
    #[command(flatten)]
    pub open: UnlockOptions,
}

#[derive(Args)]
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

#[derive(Args)]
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

#[derive(Args)]
pub struct Edit {
    /// The encrypted file; it is made if there is none
    #[arg(value_name = "FILE", value_hint = FilePath)]
    pub file: PathBuf,
    /// Save it as text that can be pasted into a message [default: as it is]
    #[arg(short, long)]
    pub armor: bool,
    /// Save it with this much parity: 1% to 100% [default: as it is]
    #[arg(long, value_name = "N%", value_hint = Other)]
    pub parity: Option<Percent>,
    #[command(flatten)]
    pub framing: FramingOptions,
    #[command(flatten)]
    pub open: UnlockOptions,
    /// An age or SSH public key that the file is for (repeatable)
    #[arg(short, long = "recipient", value_name = "KEY", value_hint = Other, help_heading = KEYS)]
    pub recipients: Vec<String>,
    /// A file of public keys that the file is for (repeatable)
    #[arg(short = 'R', long = "recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(help_heading = KEYS)]
    pub recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = KEYS)]
    pub cost: KdfOptions,
}

impl Edit {
    pub fn has_recipients(&self) -> bool {
        !self.recipients.is_empty() || !self.recipients_files.is_empty()
    }

    pub fn file_exists(&self) -> bool {
        self.file.symlink_metadata().is_ok()
    }
}

#[derive(Args)]
pub struct Mount {
    /// A file or an archive, on disk or at a URL, a mirror or a vault
    #[arg(value_hint = AnyPath)]
    pub source: PathBuf,
    /// The empty folder to show it in
    #[arg(value_name = "DIR", value_hint = DirPath)]
    pub folder: PathBuf,
    #[command(flatten)]
    pub at: AtOption,
    /// Show all of a vault's versions, each in a folder named by its number and date
    #[arg(long, conflicts_with = "at")]
    pub versions: bool,
    /// Return once the folder is ready, and keep it mounted in the background
    #[arg(long)]
    pub background: bool,
    /// Let other users of this machine look inside
    #[arg(long)]
    pub allow_other: bool,
    /// Read zeros where segments are lost, instead of failing there
    #[arg(long)]
    pub salvage: bool,
    #[command(flatten)]
    pub open: UnlockOptions,
}

#[derive(Args)]
pub struct Backup {
    /// The folder to back up
    #[arg(value_name = "FOLDER", value_hint = DirPath)]
    pub source: PathBuf,
    /// The vault to add a version to
    #[arg(value_hint = DirPath)]
    pub vault: PathBuf,
    /// Make the vault, which remembers its keys, --parity and -z
    #[arg(long)]
    pub init: bool,
    /// Add parity that mends damage with no key: 1% to 100%
    #[arg(long, value_name = "N%", value_hint = Other)]
    pub parity: Option<Percent>,
    /// Compress with zstd
    #[arg(short = 'z', long)]
    pub compress: bool,
    /// Compress at this level: 1 is fastest, and 19 smallest [default: 3]
    #[arg(long, value_name = "N", value_hint = Other)]
    pub level: Option<CompressionLevel>,
    /// Leave out the paths that match, as in '*.tmp' or cache/ (repeatable)
    #[arg(long, value_name = "GLOB", value_hint = Other)]
    pub exclude: Vec<String>,
    /// Go on only if the vault has this fingerprint, which `xtink inspect` shows
    #[arg(long, value_name = "HEX", value_hint = Other, conflicts_with = "init")]
    pub fingerprint: Option<String>,
    /// Go on though the folder is empty, lacks a disk, or lacks what another machine has backed up
    #[arg(short, long)]
    pub force: bool,
    /// Print what would be added, changed and removed, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the outcome as a JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub open: UnlockOptions,
    /// With --init, an age or SSH public key that also opens the vault (repeatable)
    #[arg(short, long = "recipient", value_name = "KEY", value_hint = Other, help_heading = KEYS)]
    pub recipients: Vec<String>,
    /// With --init, a file of such public keys (repeatable)
    #[arg(short = 'R', long = "recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(help_heading = KEYS)]
    pub recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = KEYS)]
    pub cost: KdfOptions,
}

impl Backup {
    pub fn has_recipients(&self) -> bool {
        !self.recipients.is_empty() || !self.recipients_files.is_empty()
    }

    pub fn settings(&self) -> Settings {
        Settings { parity: self.parity, level: self.level.or(self.compress.then(Default::default)) }
    }
}

#[derive(Args)]
pub struct Prune {
    /// The vault
    #[arg(value_hint = DirPath)]
    pub vault: PathBuf,
    /// Free the space at once, not after a week. Only for a vault that one machine writes
    #[arg(long)]
    pub now: bool,
    /// Print the versions that would be removed, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the outcome as a JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub keep: Keep,
    #[command(flatten)]
    pub open: UnlockOptions,
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Versions to keep (with none of these, all)")]
pub struct Keep {
    /// The newest N
    #[arg(long, value_name = "N", value_hint = Other)]
    pub keep_last: Option<usize>,
    /// Those that are no older than this: 12h, 30d, 8w, 6mo, 1y
    #[arg(long, value_name = "TIME", value_hint = Other, value_parser = parse::span)]
    pub keep_within: Option<Span>,
    /// The last of each day, for the latest N days that have any
    #[arg(long, value_name = "N", value_hint = Other)]
    pub keep_daily: Option<usize>,
    /// The last of each month, for the latest N months that have any
    #[arg(long, value_name = "N", value_hint = Other)]
    pub keep_monthly: Option<usize>,
}

#[derive(Args)]
pub struct Serve {
    /// The files, folders or URLs to serve
    #[arg(value_name = "FILE", required = true, value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    /// The address to listen on, with or without a port
    #[arg(long, value_name = "ADDR", value_hint = Other, value_parser = parse::address)]
    #[arg(default_value = "127.0.0.1")]
    pub listen: SocketAddr,
    /// Open the first URL's page in a browser: the one that BROWSER names, or else the system's
    #[arg(long = "open")]
    pub opens_browser: bool,
    /// Serve an archive's members, with a page for each folder
    #[arg(long)]
    pub browse: bool,
    /// Keep the URL's secret in this file, so that it stays the same; made if it is missing
    #[arg(long, value_name = "FILE", value_hint = FilePath)]
    pub token_file: Option<PathBuf>,
    /// Play a cut or damaged file, with zeros where segments are lost
    #[arg(long)]
    pub salvage: bool,
    #[command(flatten)]
    pub at: AtOption,
    #[command(flatten)]
    pub open: UnlockOptions,
}

#[derive(Args)]
pub struct Play {
    /// The files, folders, archives or URLs to play
    #[arg(value_name = "FILE", required = true, value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    /// Arguments for the player
    #[arg(value_name = "PLAYER_ARG", last = true, value_hint = Other)]
    pub player_args: Vec<OsString>,
    /// The program to run [default: mpv, VLC or ffplay]
    #[arg(long, value_name = "CMD", value_hint = CommandName)]
    pub player: Option<PathBuf>,
    /// Play this member, or folder of members, from an archive or a vault (repeatable)
    #[arg(long = "member", value_name = "NAME", value_hint = Other)]
    pub members: Vec<OsString>,
    /// Play a cut or damaged file, with zeros where segments are lost
    #[arg(long)]
    pub salvage: bool,
    #[command(flatten)]
    pub at: AtOption,
    #[command(flatten)]
    pub open: UnlockOptions,
}

#[derive(Args)]
pub struct Keygen {
    /// Where to write the key [default: stdout]
    #[arg(short, long, value_name = "PATH", value_hint = FilePath)]
    pub output: Option<PathBuf>,
    /// Replace an existing file, unless it holds a key
    #[arg(short, long)]
    pub force: bool,
    /// Make a post-quantum age identity, and print its public key on stderr
    #[arg(long)]
    pub public: bool,
    /// With --public, make a short X25519 pair, which isn't post-quantum
    #[arg(long, requires = "public")]
    pub classic: bool,
    /// Print the public key of each identity or SSH key in FILE; without FILE, in stdin
    #[arg(short = 'y', value_name = "FILE", value_hint = FilePath, conflicts_with = "public")]
    #[arg(num_args = 0..=1, default_missing_value = "-")]
    pub public_key_of: Option<PathBuf>,
}

#[derive(Args)]
pub struct Rekey {
    /// The files or vaults to change
    #[arg(value_name = "FILE", required = true, value_hint = FilePath)]
    pub files: Vec<PathBuf>,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub tree: FolderOptions,
    #[command(flatten)]
    pub open: UnlockOptions,
    /// Keep the file's keys and add the new ones; a new passphrase replaces the old
    #[arg(long, help_heading = NEW_KEYS)]
    pub keep: bool,
    /// Also drop the keys that you haven't given
    #[arg(short, long, help_heading = NEW_KEYS)]
    pub force: bool,
    /// Remove a vault's way in, by the ID that `xtink inspect` shows (repeatable)
    #[arg(long, value_name = "ID", value_hint = Other, value_parser = parse::id, help_heading = NEW_KEYS)]
    #[arg(conflicts_with_all = ["keep", "new_passphrase", "new_passphrase_file", "new_keys"])]
    #[arg(conflicts_with_all = ["new_recipients", "new_recipients_files"])]
    pub drop: Vec<Id>,
    /// Ask for a new passphrase; the default when no new key is named
    #[arg(long, help_heading = NEW_KEYS)]
    pub new_passphrase: bool,
    /// Take the new passphrase from the first line of a file
    #[arg(long, value_name = "FILE", value_hint = FilePath, help_heading = NEW_KEYS)]
    #[arg(conflicts_with = "new_passphrase")]
    pub new_passphrase_file: Option<PathBuf>,
    /// A new key file (repeatable)
    #[arg(long = "new-key", value_name = "FILE", value_hint = FilePath, help_heading = NEW_KEYS)]
    pub new_keys: Vec<PathBuf>,
    /// A new age or SSH public key (repeatable)
    #[arg(long = "new-recipient", value_name = "KEY", value_hint = Other, help_heading = NEW_KEYS)]
    pub new_recipients: Vec<String>,
    /// A file of new public keys (repeatable)
    #[arg(long = "new-recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(help_heading = NEW_KEYS)]
    pub new_recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = NEW_KEYS)]
    pub cost: KdfOptions,
}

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
    pub tree: FolderOptions,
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
    pub tree: FolderOptions,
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
    pub open: UnlockOptions,
}

#[derive(Args)]
pub struct Recover {
    /// Print the gaps as a JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub join: Join,
}

#[derive(Args)]
pub struct Completions {
    /// The shell
    pub shell: Shell,
}
