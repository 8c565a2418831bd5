//! One file, as a tree.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::backend::Backend;
use super::file::File;
use super::open::Opener;
use crate::entries::{Entry, Kind};
use crate::output::PRIVATE;

pub(super) struct Single {
    name: OsString,
    contents: Contents,
}

enum Contents {
    Open(File),
    /// It is opened each time that it is wanted.
    AtPath(PathBuf, Arc<Opener>),
}

impl Single {
    pub(super) fn kept_open(name: OsString, file: File) -> Self {
        Self { name, contents: Contents::Open(file) }
    }

    pub(super) fn at_path(name: OsString, path: PathBuf, opener: Arc<Opener>) -> Self {
        Self { name, contents: Contents::AtPath(path, opener) }
    }

    /// The encrypted file that holds `path`, if it is opened each time.
    pub(super) fn stored_as(&self, path: &Path) -> Option<&Path> {
        self.stored().filter(|_| path == self.name)
    }

    pub(super) fn stored(&self) -> Option<&Path> {
        match &self.contents {
            Contents::Open(_) => None,
            Contents::AtPath(stored, _) => Some(stored),
        }
    }
}

impl Backend for Single {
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
        let entry = match self.stored_as(path) {
            Some(stored) => Entry::on_disk(path, stored, &stored.metadata()?)?,
            None => Entry::named(path, Kind::File)?,
        };
        // It gets the mode that `decrypt` would give it.
        Ok(Entry { size, mode: PRIVATE | entry.mode & 0o100, ..entry })
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        if path != self.name {
            self.list(path)?;
            return Err(io::ErrorKind::IsADirectory.into());
        }
        match &self.contents {
            Contents::Open(file) => Ok(file.clone()),
            Contents::AtPath(stored, opener) => {
                File::decrypt(fs::File::open(stored)?, stored, opener)
            }
        }
    }
}
