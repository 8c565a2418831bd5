//! One file, as a tree.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::backend::Backend;
use super::file::File;
use crate::entries::{Entry, Kind};
use crate::output::PRIVATE;

pub(super) struct Single<F> {
    name: OsString,
    /// The path that it is opened from each time, unless it stays open.
    stored: Option<PathBuf>,
    open: F,
}

impl<F> Single<F> {
    pub(super) fn new(name: OsString, stored: Option<PathBuf>, open: F) -> Self {
        Self { name, stored, open }
    }
}

impl<F: Fn() -> io::Result<File> + Send + Sync> Backend for Single<F> {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        if !folder.as_os_str().is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(vec![(self.name.clone(), Kind::File)])
    }

    fn stat(&self, path: &Path) -> io::Result<Entry> {
        if path.as_os_str().is_empty() {
            return Entry::named(path, Kind::Folder);
        }
        let size = self.open(path)?.size;
        let entry = match &self.stored {
            Some(stored) => Entry::on_disk(path, stored, &stored.metadata()?)?,
            None => Entry::named(path, Kind::File)?,
        };
        // It gets the mode that `decrypt` would give it.
        Ok(Entry { size, mode: PRIVATE | entry.mode & 0o100, ..entry })
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        if path == self.name {
            return (self.open)();
        }
        self.list(path).and(Err(io::ErrorKind::IsADirectory.into()))
    }

    fn stored_as(&self, path: &Path) -> Option<PathBuf> {
        self.stored.clone().filter(|_| path == self.name)
    }

    fn may_change(&self) -> bool {
        self.stored.is_some()
    }
}
