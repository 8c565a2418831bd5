//! A folder on disk, as a tree.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::backend::Backend;
use super::file::File;
use crate::entries::{Entry, Kind, WalkedFile};

pub(super) struct Folder {
    /// An absolute path with no symlinks in it.
    pub top: PathBuf,
}

impl Folder {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let top = Path::new(".").join(path).canonicalize()?;
        fs::read_dir(&top)?;
        Ok(Self { top })
    }

    /// Where a path really leads, relative to the top. Anywhere outside counts as not found.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let real = self.top.join(path).canonicalize().map_err(|error| match error.kind() {
            io::ErrorKind::PermissionDenied => error,
            _ => io::ErrorKind::NotFound.into(),
        })?;
        real.strip_prefix(&self.top).map(Into::into).map_err(|_| io::ErrorKind::NotFound.into())
    }

    pub(super) fn is_folder(&self, path: &Path) -> bool {
        self.resolve(path).is_ok_and(|real| self.top.join(real).is_dir())
    }

    /// Opens a regular file. A symlink is followed only if it stays inside.
    pub(super) fn open_regular(&self, path: &Path) -> io::Result<fs::File> {
        let open = |path: &Path| {
            WalkedFile { path: self.top.join(path), depth: path.iter().count() }.open()
        };
        let file = open(path).or_else(|_| open(&self.resolve(path)?))?;
        if !file.metadata()?.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(file)
    }
}

impl Backend for Folder {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(self.top.join(self.resolve(folder)?))? {
            let entry = entry?;
            names.push((entry.file_name(), Kind::of(entry.file_type()?)));
        }
        Ok(names)
    }

    fn stat(&self, path: &Path) -> io::Result<Entry> {
        let mut real = self.top.join(self.resolve(path.parent().unwrap_or(path))?);
        real.extend(path.file_name());
        Entry::on_disk(path, &real, &real.symlink_metadata()?)
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        if self.is_folder(path) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        File::plain(self.open_regular(path)?)
    }
}
