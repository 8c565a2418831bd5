//! The folder that holds a vault. Every call that a vault makes to the file system for its own
//! files is here, and [`layout`](super::layout) says what those files are called.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use same_file::Handle;

use super::version::Time;
use super::{Cause, Error, Result};
use crate::Outputs;
use crate::output::{self, NewFile, Temporary};

/// Lists, reads, adds and removes a vault's files. Every path starts with its [folder](Self::folder).
pub struct Storage {
    folder: PathBuf,
    outputs: Outputs,
    /// The folder that was at that path when the vault was opened. Once its disk is unmounted, the
    /// path leads to the bare mount point, or nowhere.
    opened: OnceLock<Handle>,
}

pub struct FileInfo {
    pub size: u64,
    pub modified: Time,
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
    /// The folder need not exist. To change anything, first [open](Self::open_folder) or
    /// [create](Self::create_folder) it.
    pub fn new(folder: &Path, sync: bool) -> Self {
        let outputs = Outputs::new().sync(sync).allow_vaults();
        Self { folder: folder.into(), outputs, opened: OnceLock::new() }
    }

    pub fn open_folder(&self) -> Result<()> {
        let handle = Handle::from_path(&self.folder);
        let handle = handle.map_err(|error| Error::read(&self.folder, error))?;
        self.opened.get_or_init(|| handle);
        Ok(())
    }

    pub fn create_folder(&self) -> Result<()> {
        self.outputs
            .create_folder(&self.folder, 0o777)
            .map_err(|error| Error::write(&self.folder, error))?;
        self.open_folder()
    }

    /// Fails unless the path still leads to the folder that was opened.
    pub fn check_still_there(&self) -> Result<()> {
        match Handle::from_path(&self.folder) {
            Ok(handle) if self.opened.get() == Some(&handle) => Ok(()),
            Err(error) if !is_missing(&error) => Err(Error::read(&self.folder, error)),
            _ => Err(Error::new(&self.folder, Cause::Gone)),
        }
    }

    /// As the user named it.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder's absolute path without symlinks, if it exists.
    pub fn real_folder(&self) -> Option<PathBuf> {
        self.folder.canonicalize().ok()
    }

    pub fn is_vault(&self) -> bool {
        output::is_vault(&self.folder)
    }

    pub fn has_readme(&self) -> bool {
        output::has_vault_readme(&self.folder)
    }

    /// What is in a folder. One that is missing is empty, since some tools don't copy empty folders.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let paths = |entries: fs::ReadDir| entries.map(|entry| Ok(entry?.path())).collect();
        match fs::read_dir(folder).and_then(paths) {
            Ok(paths) => Ok(paths),
            Err(error) if is_missing(&error) => Ok(Vec::new()),
            Err(error) => Err(Error::read(folder, error)),
        }
    }

    /// This doesn't open the file, which a cloud client might have to fetch.
    pub fn info(&self, path: &Path) -> crate::Result<FileInfo> {
        let metadata = fs::metadata(path).map_err(crate::Error::Read)?;
        let modified = metadata.modified().map_err(crate::Error::Read)?;
        Ok(FileInfo { size: metadata.len(), modified: modified.into() })
    }

    pub fn open(&self, path: &Path) -> crate::Result<File> {
        File::open(path).map_err(crate::Error::Read)
    }

    /// The first `limit` bytes of a file.
    pub fn read(&self, path: &Path, limit: u64) -> crate::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)?.take(limit).read_to_end(&mut bytes).map_err(crate::Error::Read)?;
        Ok(bytes)
    }

    /// Starts a file, which has no name until it is [committed](Self::commit).
    pub fn create(&self, path: &Path) -> Result<NewFile> {
        self.check_still_there()?;
        self.create_subfolders(path)
            .and_then(|()| self.outputs.create(path, output::USUAL))
            .map_err(|error| Error::write(path, error))
    }

    /// Makes the folders between the vault's own and a file. The vault's own is never made again.
    fn create_subfolders(&self, file: &Path) -> io::Result<()> {
        let folders: Vec<_> = self.subfolders_above(file).collect();
        for folder in folders.into_iter().rev() {
            match fs::create_dir(folder) {
                Ok(()) => self.outputs.note_changed(folder.parent().unwrap_or(&self.folder)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// The folders between a file and the vault's own, from the bottom up.
    fn subfolders_above<'a>(&self, file: &'a Path) -> impl Iterator<Item = &'a Path> {
        file.ancestors().skip(1).take_while(|folder| *folder != self.folder)
    }

    pub fn commit(&self, file: NewFile) -> Result<()> {
        let path = file.path().to_owned();
        self.check_still_there()?;
        self.outputs.commit(file).map_err(|error| Error::write(path, error))
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = self.create(path)?;
        file.write_all(bytes).map_err(|error| Error::write(path, error))?;
        self.commit(file)
    }

    /// Makes a subfolder that appears whole or not at all. `fill` writes its files in the hidden
    /// folder that it is given.
    pub fn write_folder(&self, path: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let created = Temporary::new(&self.folder, "", |hidden| fs::create_dir(hidden));
        let ((), hidden) = created.map_err(|error| Error::write(&self.folder, error))?;
        fill(hidden.path())?;
        fs::rename(hidden.path(), path).map_err(|error| Error::write(path, error))?;
        self.outputs.note_changed(&self.folder);
        self.flush_folders()
    }

    /// Removes a file. [`flush_folders`](Self::flush_folders) makes that last.
    pub fn remove(&self, path: &Path) -> Result<()> {
        self.outputs.remove(path).map_err(|error| Error::new(path, Cause::Remove(error)))
    }

    pub fn flush_folders(&self) -> Result<()> {
        self.outputs.flush_folders().map_err(|error| Error::write(&self.folder, error))?;
        self.check_still_there()
    }

    /// Flushes files and their names, which an earlier run or another program may not have done.
    pub fn flush_existing(&self, files: &[PathBuf]) -> Result<()> {
        let mut paths: BTreeSet<_> = files.iter().map(PathBuf::as_path).collect();
        // Windows flushes no folders, and only files that are open for writing.
        if cfg!(unix) {
            paths.extend(files.iter().flat_map(|file| self.subfolders_above(file)));
            paths.insert(&self.folder);
        }
        for path in paths {
            let opened = File::options().read(true).write(cfg!(windows)).open(path);
            opened
                .and_then(|file| output::flush(&file))
                .map_err(|error| Error::new(path, Cause::Flush(error)))?;
        }
        Ok(())
    }

    /// Waits for the runs that are in the way, and calls `on_wait` first if there are any.
    pub fn lock(&self, access: Access, on_wait: impl FnOnce()) -> Result<Lock> {
        let failed = |error| Error::new(&self.folder, Cause::Lock(error));
        let file = match self.open_lock_file() {
            Ok(file) => file,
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
            }
        }
        Ok(Lock { _file: Some(file) })
    }

    /// Locking a folder adds nothing to the vault. Windows can't do that, and its locks keep readers
    /// out, so there the lock is on an empty file that nothing reads.
    fn open_lock_file(&self) -> io::Result<File> {
        if cfg!(windows) {
            File::options().write(true).create(true).truncate(false).open(self.folder.join(".lock"))
        } else {
            File::open(self.keys_folder())
        }
    }
}

pub fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn is_read_only(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
}
