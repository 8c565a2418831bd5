//! Why an output was refused, or failed.

use std::io;
use std::path::PathBuf;

use crate::Error;

pub const IMPOSSIBLE_NAME: &str = "this system can't have such a name";

/// Why an output was refused, or failed. Each message follows the output's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Fault {
    #[error("already exists")]
    Exists,
    #[error("is a folder")]
    IsFolder,
    #[error("is not the name of a file, or of an existing folder")]
    NotAFileName,
    #[error("{IMPOSSIBLE_NAME}")]
    ImpossibleName,
    #[error("looks like a URL or another machine, and xtink doesn't write to URLs or over SSH")]
    NotLocal,
    #[error("is in an object store, and this command can't write to one")]
    InStore,
    #[error("is a vault or is in one, and only `xtink backup` writes there")]
    InVault,
    #[error("is the same file as an input, a key or a passphrase file")]
    IsInput,
    #[error("already exists and holds a key, which is never replaced")]
    HoldsKey,
    #[error("is the output of an earlier file of the same name")]
    Clash,
    #[error("is the output of an earlier file, whose name this disk doesn't tell apart")]
    Alias,
    #[error("was changed or replaced by another program meanwhile, and is left as that made it")]
    Superseded,
    #[error("can't create: {0}")]
    Create(io::Error),
    #[error("can't write: {0}")]
    Write(io::Error),
    /// With `replaced`, the new file is whole and has its name, but may not survive a crash.
    #[error("can't flush to disk: {error}")]
    Flush { error: io::Error, replaced: bool },
    #[error("can't replace it, and the old one may be gone: {error}; all is kept in {kept:?}")]
    ReplaceFailed { error: io::Error, kept: PathBuf },
    /// With `saved`, the old header couldn't be put back either, and its one sound copy is there.
    #[error("can't write the new header: {error}")]
    HeaderNotWritten { error: io::Error, saved: Option<PathBuf> },
    #[error("can't remove: {0}")]
    OldHeaderKept(io::Error),
    #[error("is in the way, and isn't this file's header")]
    NotOwnHeader,
}

impl Fault {
    pub(super) fn flush(error: io::Error) -> io::Error {
        Self::Flush { error, replaced: false }.into()
    }

    /// Says that a call failed while creating or naming a file, unless the error says more.
    pub(super) fn create(error: io::Error) -> io::Error {
        if Error::inside(&error).is_some() {
            error
        } else if error.kind() == io::ErrorKind::AlreadyExists {
            Self::Exists.into()
        } else {
            Self::Create(error).into()
        }
    }

    pub(crate) fn io_kind(&self) -> io::ErrorKind {
        match self {
            Self::Exists | Self::HoldsKey | Self::Clash | Self::Alias | Self::NotOwnHeader => {
                io::ErrorKind::AlreadyExists
            }
            Self::IsFolder => io::ErrorKind::IsADirectory,
            Self::NotAFileName | Self::NotLocal | Self::InStore | Self::InVault | Self::IsInput => {
                io::ErrorKind::InvalidInput
            }
            Self::ImpossibleName => io::ErrorKind::InvalidFilename,
            Self::Superseded => io::ErrorKind::Other,
            Self::Create(error)
            | Self::Write(error)
            | Self::OldHeaderKept(error)
            | Self::HeaderNotWritten { error, .. }
            | Self::Flush { error, .. }
            | Self::ReplaceFailed { error, .. } => error.kind(),
        }
    }
}

impl From<Fault> for io::Error {
    fn from(fault: Fault) -> Self {
        Error::Output(fault).into()
    }
}
