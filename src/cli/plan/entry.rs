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

/// One file to work on.
pub struct Job {
    pub input: Location,
    /// The input as it was listed.
    pub metadata: Option<Metadata>,
    pub(super) destination: Option<Result<Destination, Problem>>,
}

impl Job {
    /// A job whose output doesn't follow from its input's name.
    pub fn new(input: Location, destination: Destination) -> Self {
        Self { input, metadata: None, destination: Some(Ok(destination)) }
    }

    /// Where the output goes. Ask after opening the input, since a fault there says more.
    pub fn destination(&self) -> Result<&Destination, Problem> {
        let destination = self.destination.as_ref().expect("the listing was given a target");
        destination.as_ref().map_err(Problem::clone)
    }

    /// The size of an input that is a regular file.
    pub fn size(&self) -> Option<u64> {
        self.metadata.as_ref().filter(|metadata| metadata.is_file()).map(Metadata::len)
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
