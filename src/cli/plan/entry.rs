//! The things that a run has to do.

use std::ffi::OsString;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::input::{Location, SUFFIX};
use crate::output::Destination;
use crate::report::Problem;

pub enum Entry {
    File(Job),
    /// A folder to make, before the files that go in it.
    Folder(Folder),
    Skipped(Skip),
    /// Something in a tree that couldn't even be listed.
    Failed(Location, Problem),
}

/// What `--update` has found where a job's output goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputState {
    /// Nothing, or nothing that is xtink's to replace. Without that option it is always this.
    Unknown,
    Stale,
    Current,
}

/// One file to work on.
pub struct Job {
    pub input: Location,
    /// The size and the time of an input that was a regular file when it was listed.
    pub size: Option<u64>,
    pub modified: Option<SystemTime>,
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

    pub fn refuse_destination(&mut self, problem: Problem) {
        self.destination = Some(Err(problem.into()));
    }
}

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
