//! The options that several commands have.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ValueHint::{FilePath, Other};
use clap::{Args, value_parser};

use crate::Excludes;
use crate::cli::parse;
use crate::cli::report::Problem;
use crate::entries::Selection;
use crate::entries::os::typed_name;
use crate::format::Framing;
use crate::vault::At;
use crate::{CompressionLevel, CreateOptions};

pub(super) const KEYS: &str = "Keys";
pub(super) const NEW_KEYS: &str = "New keys";
pub(super) const FOLDERS: &str = "Folders";

#[derive(Args)]
pub struct OutputOptions {
    /// Where to write; - is stdout
    ///
    /// With several inputs, this is an existing folder.
    #[arg(short, long, value_name = "PATH", value_hint = FilePath)]
    output: Option<PathBuf>,
    /// Write to stdout, as `-o -` does
    #[arg(short = 'c', long, conflicts_with = "output")]
    stdout: bool,
    /// Replace an existing output
    ///
    /// An input or a key is never replaced.
    #[arg(short, long)]
    pub force: bool,
    /// Remove each input once its output is on disk
    ///
    /// Removing is not erasing: the old bytes stay on the disk until they are overwritten.
    #[arg(long)]
    pub rm: bool,
    /// Print what would be written, replaced and removed, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print one JSON object for each input
    #[arg(long)]
    pub json: bool,
}

impl OutputOptions {
    /// What `-o` or `-c` names.
    pub fn output(&self) -> Option<&Path> {
        if self.stdout { Some(Path::new("-")) } else { self.output.as_deref() }
    }
}

#[derive(Args, Default)]
pub struct FolderOptions {
    /// Go through folders file by file
    #[arg(long, help_heading = FOLDERS)]
    pub recursive: bool,
    /// Leave out the paths in a folder that match, as in '*.tmp' or cache/ (repeatable)
    #[arg(long, value_name = "GLOB", value_hint = Other, help_heading = FOLDERS)]
    pub exclude: Vec<String>,
}

#[derive(Args, Default)]
pub struct MemberOptions {
    /// Only these files and folders
    #[arg(value_name = "MEMBER", value_hint = Other)]
    pub members: Vec<OsString>,
    /// Only what matches, as in '*.jpg' (repeatable)
    #[arg(long, value_name = "GLOB", value_hint = Other)]
    pub include: Vec<String>,
    /// Leave out what matches (repeatable)
    #[arg(long, value_name = "GLOB", value_hint = Other)]
    pub exclude: Vec<String>,
}

impl MemberOptions {
    pub fn selection(&self) -> Result<Selection, Problem> {
        let mut selection = Selection::new(self.members.iter().map(|name| typed_name(name)));
        selection.include = Excludes::new(&self.include).map_err(Problem::usage)?;
        selection.exclude = Excludes::new(&self.exclude).map_err(Problem::usage)?;
        Ok(selection)
    }

    /// Whether they choose every member.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty() && self.include.is_empty() && self.exclude.is_empty()
    }
}

#[derive(Args, Default)]
pub struct AtOption {
    /// A vault's version, by its number or date
    ///
    /// A date or a time picks the newest version made by then. A version's ID works too.
    #[arg(long, value_name = "VERSION", value_hint = Other, value_parser = parse::at)]
    pub at: Option<At>,
}

#[derive(Args, Default)]
pub struct KeyOptions {
    /// Use a key file instead of a passphrase
    ///
    /// To open a file, this may also be an age identity or a private SSH key. It can be given
    /// several times.
    #[arg(short, long = "key", value_name = "FILE", value_hint = FilePath)]
    pub keys: Vec<PathBuf>,
    /// The same as --key; when encrypting, an identity stands for its public key, as in age
    #[arg(short, long = "identity", value_name = "FILE", value_hint = FilePath)]
    pub identities: Vec<PathBuf>,
    /// Ask for a passphrase as well as using --key
    #[arg(short, long)]
    pub passphrase: bool,
    /// Read the passphrase from a file; - is stdin
    ///
    /// The passphrase is its first line.
    #[arg(long, value_name = "FILE", value_hint = FilePath, conflicts_with = "passphrase")]
    pub passphrase_file: Option<PathBuf>,
    /// Bind the file to this text, which isn't stored and is needed again to open it
    #[arg(long, value_name = "TEXT", value_hint = Other)]
    pub context: Option<OsString>,
}

impl KeyOptions {
    pub fn context(&self) -> &[u8] {
        self.context.as_deref().unwrap_or_default().as_encoded_bytes()
    }

    /// The key files that options name.
    pub fn key_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.keys.iter().chain(&self.identities)
    }

    /// Whether an option says what locks or opens the files.
    pub fn names_any(&self) -> bool {
        self.key_files().next().is_some() || self.passphrase || self.passphrase_file.is_some()
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = KEYS)]
pub struct UnlockOptions {
    #[command(flatten)]
    pub secrets: KeyOptions,
    /// The most memory to spend on checking a file's passphrase [default: 1G]
    #[arg(long, value_name = "SIZE", value_hint = Other, value_parser = parse::size)]
    pub max_kdf_memory: Option<u64>,
}

#[derive(Args, Clone, Copy)]
pub struct FramingOptions {
    /// Compress with zstd
    ///
    /// Seeking still works, and decrypting needs no option. Damage then costs 2 MiB of plaintext at
    /// a time, and the file's size says something about its contents.
    #[arg(short = 'z', long)]
    pub compress: bool,
    /// Compress at this level: 1 is fastest, and 19 smallest [default: 3]
    #[arg(long, value_name = "N", value_hint = Other)]
    pub level: Option<CompressionLevel>,
    /// Round the size up, so that the file can't be recognised by its length
    #[arg(long)]
    pub pad: bool,
}

impl FramingOptions {
    /// Adds these to `options`. What they don't say is as in `old`, the file that is replaced.
    pub fn apply<'a>(self, options: CreateOptions<'a>, old: Framing) -> CreateOptions<'a> {
        let level = compression(self.compress, self.level.or(old.level));
        options.compress(level).pad(self.pad || old.is_padded)
    }
}

/// The level that `-z` and `--level` come to. Either one turns compression on.
pub(super) fn compression(
    compress: bool,
    level: Option<CompressionLevel>,
) -> Option<CompressionLevel> {
    if compress { Some(level.unwrap_or_default()) } else { level }
}

#[derive(Args, Clone, Copy)]
pub struct KdfOptions {
    /// The memory that each guess at the passphrase will take [default: 256M]
    #[arg(long, value_name = "SIZE", value_hint = Other, value_parser = parse::size)]
    pub kdf_memory: Option<u64>,
    /// How many times each guess must go through that memory [default: 3]
    #[arg(long, value_name = "N", value_hint = Other, value_parser = value_parser!(u32).range(1..))]
    pub kdf_passes: Option<u32>,
}
