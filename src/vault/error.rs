//! What can go wrong with a vault.

use std::io;
use std::path::{Path, PathBuf};

use super::storage::is_missing;
use super::version::{Id, Origin, VersionId};
use crate::{Error, ErrorKind};

/// Why a vault can't be used as it was asked to be. Each message follows a path.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("can't remove: {0}")]
    Remove(io::Error),
    #[error("can't flush to disk: {0}")]
    Flush(io::Error),
    #[error("can't lock: {0}")]
    Lock(io::Error),
    #[error("has been unmounted, moved or replaced since it was opened")]
    Gone,
    #[error("there is no home folder, and XDG_STATE_HOME is not set")]
    NoStateFolder,
    #[error("is not a vault")]
    NotVault,
    #[error("is a vault already")]
    IsVault,
    #[error("has other files in it, so it can't become a vault")]
    NotEmpty,
    /// With the files in the state folder that say so.
    #[error("is not the vault that was here before: its key is another")]
    Replaced(Vec<PathBuf>),
    #[error("has no version yet")]
    NoVersions,
    #[error(
        "is in a store, where only the wait of a week keeps a prune from what a running backup needs"
    )]
    NeedsWait,
    #[error("has no such version")]
    NoSuchVersion,
    #[error("has several versions with that number")]
    Ambiguous(Vec<VersionId>),
    #[error("has no key with the ID {0}")]
    NoSuchKey(Id),
    #[error("would be left with no key")]
    LastKey,
    #[error("has been rekeyed since it was opened; run this again")]
    KeysChanged,
    #[error("is inside the vault")]
    SourceInVault,
    #[error("has the same name as another source")]
    SameName,
    #[error("its last version has a source that this backup leaves out")]
    SourceLeftOut(Origin),
    #[error("has no files, though the last version has")]
    EmptySource,
    #[error("had a disk mounted on it at the last backup, and has none now")]
    SourceUnmounted,
    /// With the host and the path that the last version came from, and the name of one such file.
    #[error("lacks files of the last version, or has older ones")]
    SourceIsBehind { host: Vec<u8>, path: Vec<u8>, example: Vec<u8> },
    #[error("{0}")]
    Limit(&'static str),
}

impl Error {
    pub(super) fn read(path: impl AsRef<Path>, error: io::Error) -> Self {
        Self::at(path, Self::reading(error))
    }

    pub(super) fn write(path: impl AsRef<Path>, error: io::Error) -> Self {
        Self::at(path, Self::Write(error))
    }

    pub(super) fn damaged(path: impl AsRef<Path>, cause: impl ToString) -> Self {
        Self::at(path, Self::DamagedVault(cause.to_string()))
    }

    /// A failure to open one of the vault's files. If it isn't there, or the vault's key doesn't
    /// open it, that is damage to the vault.
    pub(super) fn of_file(path: &Path, error: Self) -> Self {
        match error {
            Self::Read(error) if is_missing(&error) => Self::damaged(path, "is missing"),
            // A vault's key file would say so if it had files in a later format.
            Self::TooNew(_) => Self::damaged(path, "has a damaged header"),
            _ if error.kind() == ErrorKind::WrongKey => {
                Self::damaged(path, "is not this vault's: the vault's key doesn't open it")
            }
            _ => Self::at(path, error),
        }
    }

    /// Whether the file is at fault, rather than the system. A later format isn't damage.
    pub(crate) fn is_damage(&self) -> bool {
        self.kind() == ErrorKind::BadFile && !matches!(self.cause(), Self::TooNew(_))
    }
}
