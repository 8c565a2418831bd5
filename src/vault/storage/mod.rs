//! Where a vault's files are kept: in a folder, or under a prefix in a bucket. Every call that a
//! vault makes for its own files is here, and [`layout`](super::layout) says what they are called.

mod bucket;
mod folder;

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

pub use self::bucket::is_vault_in_store;
use super::version::Time;
use super::{Cause, Error, Result};
use crate::file::OpenSource;
use crate::output;
use crate::store::{Reads, Upload, is_in_store};

/// Lists, reads, adds and removes a vault's files. Every path starts with its
/// [folder](Place::folder). It has the methods of its [`Place`] too.
pub struct Storage(Box<dyn Place>);

/// What a folder and a bucket each do in their own way.
pub trait Place: Send + Sync {
    /// As the user named it.
    fn folder(&self) -> &Path;

    /// What the place is called wherever it is named from, if it exists: an absolute path without
    /// symlinks, or a URL.
    fn real_folder(&self) -> Option<PathBuf>;

    fn open_folder(&self) -> Result<()>;

    fn create_folder(&self) -> Result<()>;

    /// Fails unless the path still leads to the folder that was opened.
    fn check_still_there(&self) -> Result<()> {
        Ok(())
    }

    fn is_vault(&self) -> Result<bool>;

    fn has_readme(&self) -> Result<bool>;

    /// What is in a folder. One that is missing is empty, since some tools don't copy empty folders.
    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>>;

    /// Makes the next listing show what other runs have done. A bucket is otherwise listed once.
    fn refresh(&self) {}

    /// This doesn't open the file, which a cloud client might have to fetch.
    fn info(&self, path: &Path) -> Result<FileInfo>;

    fn open_for(&self, path: &Path, reads: Reads) -> Result<OpenSource<'static>>;

    /// Starts a file, which has no name until it is [committed](Self::commit).
    fn create(&self, path: &Path) -> Result<NewFile>;

    fn commit(&self, file: NewFile) -> Result<()>;

    /// Makes a subfolder, which on a disk appears whole or not at all. `fill` writes its files in
    /// the folder that it is given.
    fn write_folder(&self, path: &Path, fill: &mut dyn FnMut(&Path) -> Result<()>) -> Result<()>;

    /// Removes a file. [`flush_folders`](Self::flush_folders) makes that last.
    fn remove(&self, path: &Path) -> Result<()>;

    fn flush_folders(&self) -> Result<()> {
        Ok(())
    }

    /// Flushes files and their names, which an earlier run or another program may not have done.
    fn flush_existing(&self, _files: &[PathBuf]) -> Result<()> {
        Ok(())
    }

    /// What the runs on this machine lock, to take turns.
    fn open_lock_file(&self) -> io::Result<File>;
}

pub struct FileInfo {
    pub size: u64,
    pub modified: Time,
}

/// A file that is being written. Dropping it leaves nothing.
pub enum NewFile {
    OnDisk(output::NewFile),
    InBucket(PathBuf, Upload),
}

/// What a run does while it holds a vault's lock.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// It needs the vault to stay as it is, and other such runs may go on beside it.
    Read,
    Write,
}

/// Makes other runs on this machine wait, until it is dropped.
pub struct Lock {
    _file: Option<File>,
}

impl Storage {
    /// The folder need not exist. To change anything, first [open](Place::open_folder) or
    /// [create](Place::create_folder) it.
    pub fn new(folder: &Path, sync: bool) -> Self {
        if is_in_store(folder) {
            Self(Box::new(bucket::Bucket::new(folder)))
        } else {
            Self(Box::new(folder::Folder::new(folder, sync)))
        }
    }

    pub fn is_in_store(&self) -> bool {
        is_in_store(self.folder())
    }

    /// Whether an error is a failure of the store that the vault is in. Unlike a disk's, that says
    /// nothing about the file that was wanted, so it must end the run.
    pub fn is_store_failure(&self, error: &Error) -> bool {
        self.is_in_store() && matches!(error.cause(), Error::Read(error) if !is_missing(error))
    }

    /// Opens a file that is going to be read in order.
    pub fn open(&self, path: &Path) -> Result<OpenSource<'static>> {
        self.open_for(path, Reads::Whole)
    }

    /// The first `limit` bytes of a file.
    pub fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)?.take(limit).read_to_end(&mut bytes).map_err(Error::Read)?;
        Ok(bytes)
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = self.create(path)?;
        file.write_all(bytes).map_err(|error| Error::write(path, error))?;
        self.commit(file)
    }

    /// Waits for the runs that are in the way, and calls `on_wait` first if there are any.
    pub fn lock(&self, access: Access, on_wait: impl FnOnce()) -> Result<Lock> {
        let failed = |error| Error::at(self.folder(), Cause::Lock(error));
        let file = match self.open_lock_file() {
            Ok(file) => file,
            // A vault in a bucket may be shared with other machines anyway.
            Err(_) if self.is_in_store() => return Ok(Lock { _file: None }),
            Err(error) if access == Access::Read && is_read_only(&error) => {
                return Ok(Lock { _file: None });
            }
            Err(error) => return Err(failed(error)),
        };
        let attempt = match access {
            Access::Read => file.try_lock_shared(),
            Access::Write => file.try_lock(),
        };
        match attempt {
            Ok(()) => {}
            // Without locks, only prune's one-week delay protects concurrent backups.
            Err(TryLockError::Error(error)) if output::is_unsupported(&error) => {}
            Err(TryLockError::Error(error)) => return Err(failed(error)),
            Err(TryLockError::WouldBlock) => {
                on_wait();
                let locked = match access {
                    Access::Read => file.lock_shared(),
                    Access::Write => file.lock(),
                };
                locked.map_err(failed)?;
                self.refresh();
            }
        }
        Ok(Lock { _file: Some(file) })
    }
}

impl Deref for Storage {
    type Target = dyn Place;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl NewFile {
    pub fn written(&self) -> u64 {
        match self {
            Self::OnDisk(file) => file.written(),
            Self::InBucket(_, upload) => upload.written(),
        }
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        match self {
            Self::OnDisk(file) => file.write_vectored(slices),
            Self::InBucket(_, upload) => upload.write_vectored(slices),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn is_read_only(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
}
