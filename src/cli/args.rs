//! The command line. Help, the man pages and the completions all come from this one definition.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::ValueHint::{AnyPath, CommandName, DirPath, FilePath, Other};
use clap::{Args, Parser, Subcommand, value_parser};
use xtink::SegmentSize;

use crate::help;
use crate::parse::{self, Offset, Segments};

const KEYS: &str = "Keys";
const NEW_KEYS: &str = "New keys";

/// Encrypt files and pipes; seek in them, verify them, recover them
#[derive(Parser)]
#[command(name = "xtink", bin_name = "xtink", version, max_term_width = 100)]
#[command(help_template = help::TEMPLATE, before_help = help::XTINK, after_long_help = help::REFERENCE)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Subcommand)]
pub enum Command {
    /// Encrypt FILE to FILE.xtk, or stdin to stdout
    #[command(help_template = help::TEMPLATE, before_help = help::ENCRYPT)]
    Encrypt(Encrypt),
    /// Decrypt FILE.xtk to FILE, or stdin to stdout, or just a part
    #[command(help_template = help::TEMPLATE, before_help = help::DECRYPT)]
    Decrypt(Decrypt),
    /// Check every tag and list the damage, writing no plaintext
    #[command(help_template = help::TEMPLATE, before_help = help::VERIFY)]
    Verify(Verify),
    /// Show what a header says, with no key
    #[command(help_template = help::TEMPLATE, before_help = help::INSPECT)]
    Inspect(Inspect),
    /// Cut a file into a header and parts, with no key
    #[command(help_template = help::TEMPLATE, before_help = help::SPLIT)]
    Split(Split),
    /// Decrypt a header and all of its parts, in any order
    #[command(help_template = help::TEMPLATE, before_help = help::JOIN)]
    Join(Join),
    /// Save every authentic segment of damaged files or parts
    #[command(help_template = help::TEMPLATE, before_help = help::RECOVER)]
    Recover(Recover),
    /// Serve the plaintext at private URLs, for players that seek
    #[command(help_template = help::TEMPLATE, before_help = help::SERVE)]
    Serve(Serve),
    /// Play an encrypted video, with no plaintext on disk
    #[command(help_template = help::TEMPLATE, before_help = help::PLAY)]
    Play(Play),
    /// Make a key file, or a key pair
    #[command(help_template = help::TEMPLATE, before_help = help::KEYGEN)]
    Keygen(Keygen),
    /// Change the keys that open a file, without encrypting it again
    #[command(help_template = help::TEMPLATE, before_help = help::REKEY, after_help = help::NO_REVOKING)]
    Rekey(Rekey),
    /// Print the completion script for a shell
    #[command(help_template = help::TEMPLATE, before_help = help::COMPLETIONS)]
    Completions(Completions),
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "General")]
pub struct Global {
    /// Threads to use [default: one for each core, up to 4]
    #[arg(short = 'j', long, global = true, value_name = "N", value_hint = Other)]
    pub threads: Option<usize>,
    /// Skip the flush to disk that otherwise precedes success
    #[arg(long, global = true)]
    pub no_sync: bool,
    /// Show no progress or notices
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct Encrypt {
    /// The files to encrypt; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = FilePath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub out: Out,
    /// Run the arguments after -- as a command, and seal its output only if it succeeds
    #[arg(long, requires = "files")]
    pub from_command: bool,
    /// The unit of seeking and of damage: a power of two, 1K to 4M [default: 64K]
    #[arg(long, value_name = "SIZE", value_hint = Other, value_parser = parse::segment_size)]
    pub segment_size: Option<SegmentSize>,
    #[command(flatten, next_help_heading = KEYS)]
    pub secrets: Secrets,
    /// Encrypt to an age public key (repeatable)
    #[arg(short, long = "recipient", value_name = "KEY", value_hint = Other)]
    #[arg(conflicts_with_all = ["keys", "passphrase", "passphrase_file"])]
    pub recipients: Vec<String>,
    /// Encrypt to the public keys in a file (repeatable)
    #[arg(short = 'R', long = "recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(conflicts_with_all = ["keys", "passphrase", "passphrase_file"])]
    pub recipients_files: Vec<PathBuf>,
    #[command(flatten)]
    pub cost: Cost,
}

#[derive(Args)]
pub struct Decrypt {
    /// The files or URLs to decrypt; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = FilePath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub out: Out,
    /// Start at this byte; a negative one counts from the end
    #[arg(long, value_name = "N", value_hint = Other, value_parser = parse::offset)]
    #[arg(allow_hyphen_values = true)]
    pub offset: Option<Offset>,
    /// Stop after this many bytes
    #[arg(long, value_name = "N", value_hint = Other, value_parser = parse::size)]
    pub length: Option<u64>,
    /// Decrypt these segments in this order, as in 7,2,10-12
    #[arg(long, value_name = "LIST", value_hint = Other, value_parser = parse::segments)]
    #[arg(conflicts_with_all = ["offset", "length"])]
    pub segments: Option<Segments>,
    /// Take each FILE as a part that belongs to this header, in the order given
    #[arg(long, value_name = "HEADER", value_hint = FilePath)]
    #[arg(conflicts_with_all = ["offset", "length", "segments"])]
    pub header: Option<PathBuf>,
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
    #[arg(long, value_name = "PATH", value_hint = FilePath)]
    pub save_header: Option<PathBuf>,
    /// Replace an existing backup
    #[arg(short, long)]
    pub force: bool,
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

#[derive(Args)]
pub struct Serve {
    /// The files or URLs to serve
    #[arg(value_name = "FILE", required = true, value_hint = FilePath)]
    pub files: Vec<PathBuf>,
    /// The address to listen on, with or without a port
    #[arg(long, value_name = "ADDR", value_hint = Other, value_parser = parse::address)]
    #[arg(default_value = "127.0.0.1")]
    pub listen: SocketAddr,
    #[command(flatten)]
    pub open: Open,
}

#[derive(Args)]
pub struct Play {
    /// The file or URL to play
    #[arg(value_hint = FilePath)]
    pub file: PathBuf,
    /// Arguments for the player
    #[arg(value_name = "PLAYER_ARG", last = true, value_hint = Other)]
    pub player_args: Vec<OsString>,
    /// The program to run [default: mpv, VLC or ffplay]
    #[arg(long, value_name = "CMD", value_hint = CommandName)]
    pub player: Option<PathBuf>,
    #[command(flatten)]
    pub open: Open,
}

#[derive(Args)]
pub struct Keygen {
    /// Where to write the secret [default: stdout]
    #[arg(short, long, value_name = "PATH", value_hint = FilePath)]
    pub output: Option<PathBuf>,
    /// Replace an existing file, unless it holds a key
    #[arg(short, long)]
    pub force: bool,
    /// Make a post-quantum age identity, and print its public key on stderr
    #[arg(long)]
    pub public: bool,
}

#[derive(Args)]
pub struct Rekey {
    /// The files to change
    #[arg(value_name = "FILE", required = true, value_hint = FilePath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub open: Open,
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
    /// A new age public key (repeatable)
    #[arg(long = "new-recipient", value_name = "KEY", value_hint = Other, help_heading = NEW_KEYS)]
    #[arg(conflicts_with_all = ["new_keys", "new_passphrase", "new_passphrase_file"])]
    pub new_recipients: Vec<String>,
    /// A file of new public keys (repeatable)
    #[arg(long = "new-recipients-file", value_name = "FILE", value_hint = FilePath)]
    #[arg(help_heading = NEW_KEYS)]
    #[arg(conflicts_with_all = ["new_keys", "new_passphrase", "new_passphrase_file"])]
    pub new_recipients_files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = NEW_KEYS)]
    pub cost: Cost,
}

#[derive(Args)]
pub struct Completions {
    /// The shell
    pub shell: clap_complete::Shell,
}

#[derive(Args)]
pub struct Out {
    /// Where to write; - is stdout. With several inputs, an existing folder
    #[arg(short, long, value_name = "PATH", value_hint = FilePath)]
    pub output: Option<PathBuf>,
    /// Replace an existing output, though never an input or a key
    #[arg(short, long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Secrets {
    /// A key file; for opening, also an age identity file (repeatable)
    #[arg(short, long = "key", value_name = "FILE", value_hint = FilePath)]
    pub keys: Vec<PathBuf>,
    /// Ask for a passphrase as well as using --key
    #[arg(short, long)]
    pub passphrase: bool,
    /// Take the passphrase from the first line of a file; - is stdin
    #[arg(long, value_name = "FILE", value_hint = FilePath, conflicts_with = "passphrase")]
    pub passphrase_file: Option<PathBuf>,
    /// Associated data: not stored, and needed again to open the file
    #[arg(long, value_name = "TEXT", value_hint = Other)]
    pub context: Option<OsString>,
}

impl Secrets {
    pub fn context(&self) -> &[u8] {
        self.context.as_deref().unwrap_or_default().as_encoded_bytes()
    }
}

#[derive(Args)]
#[command(next_help_heading = KEYS)]
pub struct Open {
    #[command(flatten)]
    pub secrets: Secrets,
    /// The most memory that a file's passphrase may cost [default: 1G]
    #[arg(long, value_name = "SIZE", value_hint = Other, value_parser = parse::size)]
    pub max_kdf_memory: Option<u64>,
}

#[derive(Args, Clone, Copy)]
pub struct Cost {
    /// The memory that Argon2 spends on the passphrase [default: 256M]
    #[arg(long, value_name = "SIZE", value_hint = Other, value_parser = parse::size)]
    pub kdf_memory: Option<u64>,
    /// The passes that Argon2 makes over it [default: 3]
    #[arg(long, value_name = "N", value_hint = Other, value_parser = value_parser!(u32).range(1..))]
    pub kdf_passes: Option<u32>,
}
