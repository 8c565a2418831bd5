//! The things that a run has to do.

use std::ffi::OsString;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::cli::input::{Location, SUFFIX};
use crate::cli::output::Destination;
use crate::cli::report::Problem;
use crate::entries::Unreadable;
use crate::format::Framing;
use crate::layers::Layers;
use crate::mirror::{InputState, Orphan};
use crate::tree::LINK_SUFFIX;
use crate::{KdfCost, SegmentSize};

/// The most bytes in a name, on nearly every disk.
const MAX_NAME: usize = 255;

/// One thing that a run has to do, or to report.
pub enum Task {
    File(Job),
    /// A folder to make, before the files that go in it.
    Folder(Folder),
    Skipped(Skip),
    /// Something that failed before it could become a job.
    Failed(Location, Problem),
    Orphan(Orphan),
}

impl Task {
    pub fn unreadable(Unreadable { path, cause }: Unreadable) -> Self {
        let location = Location::Path(path);
        let problem = Problem::io(&location.name(), "read", cause);
        Self::Failed(location, problem)
    }
}

/// One file to work on.
pub struct Job {
    pub input: Location,
    pub kind: InputKind,
    /// Present for a regular file and for a symlink.
    pub input_state: Option<InputState>,
    pub output_state: OutputState,
    /// `None` for a command that writes no new files. The problem is boxed because `--update` holds
    /// every job at once, and few have one.
    destination: Option<Result<Destination, Box<Problem>>>,
}

/// What a job's input was when it was listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputKind {
    File,
    Folder,
    /// A symlink in a folder that is being encrypted.
    Symlink,
    /// The `.xtklink` file that stands for a symlink in a mirror.
    StoredLink,
    Missing,
    /// stdin, a URL, a pipe, a device or a program.
    Stream,
}

impl InputKind {
    pub(super) fn of(metadata: &Metadata) -> Self {
        if metadata.is_file() {
            Self::File
        } else if metadata.is_dir() {
            Self::Folder
        } else if metadata.is_symlink() {
            Self::Symlink
        } else {
            Self::Stream
        }
    }
}

/// What `--update` has found where a job's output goes.
#[derive(Clone, Copy)]
pub enum OutputState {
    /// Nothing, or nothing that is xtink's to replace. Without that option it is always this.
    Unknown,
    Stale(OldSettings),
    Current,
    /// In a dry run, an orphan that the real run would move out of the way.
    Cleared,
}

/// How an output that is to be replaced was made.
#[derive(Clone, Copy, Default)]
pub struct OldSettings {
    pub layers: Layers,
    pub segment_size: SegmentSize,
    pub framing: Framing,
    pub cost: Option<KdfCost>,
    /// Whether it was made from a newer input than the one that replaces it.
    pub is_newer: bool,
}

impl Job {
    /// A job whose output doesn't follow from its input's name.
    pub fn new(input: Location, destination: Destination) -> Self {
        let mut job = Self::listed(input, InputKind::Stream, None);
        job.set_destination(Ok(destination));
        job
    }

    /// A job that has no destination yet.
    pub(super) fn listed(input: Location, kind: InputKind, metadata: Option<&Metadata>) -> Self {
        let metadata = metadata.filter(|metadata| metadata.is_file() || metadata.is_symlink());
        Self {
            input,
            kind,
            input_state: metadata.map(InputState::of),
            output_state: OutputState::Unknown,
            destination: None,
        }
    }

    /// The size that the input had when it was listed, if it has one.
    pub fn size(&self) -> Option<u64> {
        self.input_state.map(|state| state.size)
    }

    /// Whether the command writes a new file for it.
    pub fn has_destination(&self) -> bool {
        self.destination.is_some()
    }

    /// Where the output goes. Ask after opening the input, since a failure there says more.
    pub fn destination(&self) -> Result<&Destination, Problem> {
        let destination = self.destination.as_ref().expect("the listing was given a target");
        destination.as_ref().map_err(|problem| Problem::clone(problem))
    }

    /// Where the output goes, if the job has one and it has not been refused.
    pub fn accepted_destination(&self) -> Option<&Destination> {
        self.destination.as_ref()?.as_ref().ok()
    }

    /// The path of the [`accepted_destination`](Self::accepted_destination).
    pub fn output_path(&self) -> Option<&Path> {
        self.accepted_destination()?.path()
    }

    pub fn set_destination(&mut self, destination: Result<Destination, Problem>) {
        self.destination = Some(destination.map_err(Box::new));
    }

    /// The output that this one replaces under `--update`.
    pub fn old_settings(&self) -> Option<OldSettings> {
        match self.output_state {
            OutputState::Stale(old) => Some(old),
            _ => None,
        }
    }

    /// A notice, if the output is replaced from an older input. `verb` is "is" or "would be".
    pub fn notice_if_older(&self, verb: &str) -> Option<String> {
        if !self.old_settings()?.is_newer {
            return None;
        }
        let output = self.accepted_destination()?.name();
        Some(format!("{output}: {verb} replaced, though {} is older", self.input.name()))
    }

    /// Adds a hint to a failure to create the output, if the suffix made its name too long.
    pub fn hint_if_too_long(&self, problem: Problem) -> Problem {
        let input_len = self.input.file_name().unwrap_or_default().len();
        let output_len = self.output_path().and_then(Path::file_name).unwrap_or_default().len();
        if input_len > MAX_NAME || output_len <= MAX_NAME {
            return problem;
        }
        let suffix = if self.kind == InputKind::Symlink { LINK_SUFFIX } else { SUFFIX };
        problem.hint(format_args!(
            "with {suffix} a name must fit in {MAX_NAME} bytes; shorten it, leave it out with \
             --exclude, or pack its folder as an archive"
        ))
    }
}

/// A folder to make in a mirror.
pub struct Folder {
    pub input: PathBuf,
    pub path: PathBuf,
    pub mode: u32,
    /// Whether its input has an ACL, which a mirror doesn't keep.
    pub loses_acl: bool,
    pub modified: Option<SystemTime>,
}

/// Why something in a tree is passed over.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Unchanged,
    /// A symlink among encrypted files.
    Link,
    /// A device, a socket or a FIFO.
    Special,
    Encrypted,
    NotEncrypted,
    /// It is named like the hidden files that xtink works in.
    Temporary,
    AppleDouble,
}

/// Where a command that writes a new file for each input puts it.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// What `-o` names.
    pub output: Option<&'a Path>,
    pub rename: Rename,
}

impl Target<'_> {
    pub(super) fn is_stdout(&self) -> bool {
        self.output.is_some() && Destination::named(self.output).is_stdout()
    }
}

/// How an output's name follows from its input's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rename {
    AddSuffix,
    RemoveSuffix,
    Same,
}

impl Rename {
    pub(super) fn apply(self, input: &Location, kind: InputKind) -> Option<OsString> {
        let mut name = input.file_name()?;
        match (self, kind) {
            (Self::AddSuffix, InputKind::Symlink) => name.push(LINK_SUFFIX),
            (Self::AddSuffix, _) => name.push(SUFFIX),
            (Self::RemoveSuffix, InputKind::StoredLink) => {
                name = Path::new(&name).file_stem()?.into();
            }
            // This is how `xtink share` names a page.
            (Self::RemoveSuffix, _) if Path::new(&name).extension() == Some("html".as_ref()) => {
                name = Path::new(&name).file_stem()?.into();
            }
            (Self::RemoveSuffix, _) => name = input.plain_name()?,
            (Self::Same, _) => {}
        }
        Some(name)
    }
}
