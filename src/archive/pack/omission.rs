//! The files of a folder that its archive doesn't hold faithfully.

use std::io;
use std::path::{Path, PathBuf};

/// A file that isn't in the archive, or isn't in it as it really is.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Omission {
    pub(super) path: PathBuf,
    pub(super) fate: Fate,
    pub(super) cause: io::Error,
}

/// What became of a file that couldn't simply be packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It holds no data to keep, being a socket, say. This is never an error.
    Skipped,
    /// It couldn't be read, and is not in the archive. For a folder, its contents aren't.
    Missing,
    /// It changed or failed while it was read. What the archive has may be a mixture, or end in zeros.
    Doubtful,
}

impl Omission {
    /// The file, under the folder's path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What became of it.
    pub fn fate(&self) -> Fate {
        self.fate
    }

    /// Why.
    pub fn cause(&self) -> &io::Error {
        &self.cause
    }
}
