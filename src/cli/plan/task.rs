//! The things that a run has to do.

use std::ffi::OsString;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::cli::input::{Location, SUFFIX};
use crate::cli::os;
use crate::cli::output::Destination;
use crate::cli::report::Problem;
use crate::entries::{Unreadable, WalkedFile};
use crate::format::Framing;
use crate::layers::Layers;
use crate::output::Stamp;
use crate::{KdfCost, SegmentSize};

/// The most bytes in a name, on nearly every disk.
const MAX_NAME: usize = 255;

/// One thing that a run has to do, or to report.
pub enum Task {
    File(Job),
    /// A folder to make, before the files that go in it.
    Folder(Folder),
    Skipped(Skip),
    /// Something in a tree that couldn't even be listed.
    Failed(Location, Problem),
    Orphan(Orphan),
}

impl Task {
    pub fn unread(Unreadable { path, cause }: Unreadable) -> Self {
        let location = Location::Path(path);
        let problem = Problem::io(&location.name(), "read", cause);
        Self::Failed(location, problem)
    }
}

/// A file or a folder in a mirror, whose input is gone.
pub struct Orphan {
    pub found: WalkedFile,
    /// A file as it was when it was checked. `None` for a folder.
    pub file: Option<Stamp>,
    /// Whether it is to go, once the new outputs are safe.
    pub is_removed: bool,
}

impl Orphan {
    pub fn location(&self) -> Location {
        Location::Found(self.found.clone())
    }
}

/// What `--update` has found where a job's output goes.
#[derive(Clone, Copy)]
pub enum OutputState {
    /// Nothing, or nothing that is xtink's to replace. Without that option it is always this.
    Unknown,
    Stale(Old),
    Current,
}

/// How an output that is to be replaced was made.
#[derive(Clone, Copy, Default)]
pub struct Old {
    pub layers: Layers,
    pub segment_size: SegmentSize,
    pub framing: Framing,
    pub cost: Option<KdfCost>,
    /// Whether it is newer than its input.
    pub is_newer: bool,
}

/// One file to work on.
pub struct Job {
    pub input: Location,
    /// The size and the time of an input that was a regular file when it was listed.
    pub size: Option<u64>,
    pub modified: Option<SystemTime>,
    pub is_executable: bool,
    pub output_state: OutputState,
    /// The problem is boxed because `--update` holds every job at once, and few have one.
    destination: Option<Result<Destination, Box<Problem>>>,
}

impl Job {
    /// A job whose output doesn't follow from its input's name.
    pub fn new(input: Location, destination: Destination) -> Self {
        Self::listed(input, None, Some(Ok(destination)))
    }

    pub(super) fn listed(
        input: Location,
        metadata: Option<Metadata>,
        destination: Option<Result<Destination, Problem>>,
    ) -> Self {
        let metadata = metadata.filter(Metadata::is_file);
        Self {
            input,
            size: metadata.as_ref().map(Metadata::len),
            is_executable: metadata.as_ref().is_some_and(os::is_executable),
            modified: metadata.and_then(|metadata| metadata.modified().ok()),
            output_state: OutputState::Unknown,
            destination: destination.map(|destination| destination.map_err(Box::new)),
        }
    }

    /// Where the output goes. Ask after opening the input, since a fault there says more.
    pub fn destination(&self) -> Result<&Destination, Problem> {
        let destination = self.destination.as_ref().expect("the listing was given a target");
        destination.as_ref().map_err(|problem| Problem::clone(problem))
    }

    /// Where the output goes, if the job has one and nothing is wrong with its name.
    pub fn sound_destination(&self) -> Option<&Destination> {
        self.destination.as_ref()?.as_ref().ok()
    }

    /// The output that this one replaces under `--update`.
    pub fn old(&self) -> Option<Old> {
        if let OutputState::Stale(old) = self.output_state { Some(old) } else { None }
    }

    /// A notice, if an output that is newer than its input `is` replaced, or `would be`.
    pub fn notice_if_newer(&self, is: &str) -> Option<String> {
        let output = self.sound_destination().filter(|_| self.old().is_some_and(|o| o.is_newer))?;
        Some(format!("{}: {is} replaced, though {} is older", output.name(), self.input.name()))
    }

    /// Adds a hint to a failure to create the output, if the suffix made its name too long.
    pub fn explain(&self, problem: Problem) -> Problem {
        let output = self.sound_destination().and_then(|to| to.path()?.file_name());
        let has_fitted = self.input.file_name().is_some_and(|name| name.len() <= MAX_NAME);
        match output.filter(|name| has_fitted && name.len() > MAX_NAME) {
            None => problem,
            Some(_) => problem.hint(format_args!(
                "with {SUFFIX} a name must fit in {MAX_NAME} bytes; shorten it, leave it out with \
                 --exclude, or pack its folder as an archive"
            )),
        }
    }

    pub fn refuse_destination(&mut self, problem: Problem) {
        self.destination = Some(Err(problem.into()));
    }
}

/// A folder to make in a mirror.
pub struct Folder {
    pub path: PathBuf,
    pub mode: u32,
    pub modified: Option<SystemTime>,
}

/// Why something in a tree is passed over.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Unchanged,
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
    pub(super) fn apply(self, input: &Location) -> Option<OsString> {
        match self {
            Self::AddSuffix => input.file_name().map(|mut name| {
                name.push(SUFFIX);
                name
            }),
            Self::RemoveSuffix => input.plain_name(),
            Self::Same => input.file_name(),
        }
    }
}
