//! The files of a folder that its archive doesn't hold faithfully.

use std::io;
use std::path::PathBuf;

/// A file that isn't in the archive, or isn't in it as it really is.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct Omission {
    /// The file, under the folder's path as it was given.
    pub path: PathBuf,
    /// What became of it.
    pub fate: Fate,
    /// Why.
    pub cause: io::Error,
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
